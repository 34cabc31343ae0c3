//! The winner and the length of a race between pieces that do not interact, from a lone piece's
//! curve.

use super::curve::{FinishCurve, TurnProbabilities};
use super::distribution::NEGLIGIBLE;

/// The longest race whose mean is summed, in turns of each seat.
const MAX_TURNS: usize = 2_000_000;
/// The maximum number of entries in a length distribution.
const MAX_SHARES: usize = 100_000;
/// A distribution is cut off where the remaining probability is below this. No feasible number of
/// games would reach that far.
const FAR_TAIL: f64 = 1e-13;

/// One turn of the lone piece, with its probability of not having won before and after that turn.
#[derive(Clone, Copy)]
struct OddsRound {
    turn: TurnProbabilities,
    before: f64,
    after: f64,
}

/// The lengths of the races that finish.
pub struct RaceLengths {
    /// The mean of the winner's own turns.
    pub mean_turns: f64,
    /// The mean of all seats' turns together.
    pub mean_all_turns: f64,
    /// The mean of all seats' rolls together. A lone piece's chain gives it only if there are no
    /// traps.
    pub mean_rolls: Option<f64>,
    /// The probability of each total of all seats' turns, starting from 0, or `None` if there are
    /// too many to list.
    pub all_turns: Option<Vec<f64>>,
}

/// A race of `players` independent pieces with the same curve. Seats are numbered from 0, in the
/// order of play.
pub struct IndependentRace<'a> {
    pub curve: &'a FinishCurve,
    pub players: usize,
}

impl IndependentRace<'_> {
    /// The probability that `seat` wins.
    pub fn win(&self, seat: usize) -> f64 {
        let head = self.rounds().take(self.curve.head.len());
        head.map(|round| self.wins_in(round, seat)).sum::<f64>() + self.wins_in_tail(seat)
    }

    /// The chance that a seat wins on its own `turn`-th turn.
    pub fn win_on(&self, turn: u64, seat: usize) -> f64 {
        self.rounds()
            .nth(turn as usize - 1)
            .map_or(0.0, |round| self.wins_in(round, seat))
    }

    /// The lengths of finished races. Returns `None` if no race finishes, or if races are too long
    /// to sum.
    pub fn lengths(&self) -> Option<RaceLengths> {
        let finished: f64 = (0..self.players).map(|seat| self.win(seat)).sum();
        let mut mean_turns = 0.0;
        let mut mean_all_turns = 0.0;
        let mut mean_rolls = 0.0;
        let mut shares = vec![0.0];
        let mut is_listed = false;
        if finished <= 0.0 || finished.is_nan() {
            return None;
        }
        for (earlier, round) in self.rounds().take(MAX_TURNS).enumerate() {
            for seat in 0..self.players {
                let share = self.wins_in(round, seat) / finished;
                mean_turns += share * (earlier + 1) as f64;
                mean_all_turns += share * (earlier * self.players + seat + 1) as f64;
                mean_rolls += round.turn.rolls * self.chance_still_open(round, seat);
                if !is_listed && shares.len() <= MAX_SHARES {
                    shares.push(share);
                }
            }
            // An upper bound on the share of finished races that last beyond this round.
            let remaining =
                self.players as f64 * round.turn.live * self.chance_still_open(round, 0) / finished;
            is_listed |= remaining < FAR_TAIL && shares.len() <= MAX_SHARES;
            if remaining < NEGLIGIBLE {
                let all_turns = is_listed.then_some(shares);
                let mean_rolls = (self.curve.means().trapped == 0.0).then_some(mean_rolls);
                return Some(RaceLengths {
                    mean_turns,
                    mean_all_turns,
                    mean_rolls,
                    all_turns,
                });
            }
        }
        None
    }

    /// An endless iterator over the rounds, starting with the first.
    fn rounds(&self) -> impl Iterator<Item = OddsRound> {
        let mut not_won = 1.0;
        let mut trapped = 0.0;
        self.curve.turns().map(move |turn| {
            trapped += turn.trapped;
            let before = not_won;
            not_won = turn.live + trapped;
            OddsRound {
                turn,
                before,
                after: not_won,
            }
        })
    }

    /// The probability that no other piece has won when `seat` takes its turn in this round.
    fn chance_still_open(&self, round: OddsRound, seat: usize) -> f64 {
        (1..self.players)
            .map(|other| {
                if other <= seat {
                    round.after
                } else {
                    round.before
                }
            })
            .product()
    }

    /// The probability that `seat` wins in this round.
    fn wins_in(&self, round: OddsRound, seat: usize) -> f64 {
        round.turn.won * self.chance_still_open(round, seat)
    }

    /// The probability that `seat` wins in the curve's geometric tail.
    ///
    /// With x = (1 − hazard)ᵗ, the probability of winning t rounds into the tail is a polynomial in
    /// x, and each of its powers sums as a geometric series.
    fn wins_in_tail(&self, seat: usize) -> f64 {
        let hazard = self.curve.last().hazard();
        let to_win = self.curve.tail().won;
        let never = self.curve.means().trapped;
        let mut polynomial = vec![0.0, to_win * hazard];
        for other in 1..self.players {
            let yet_to_win = if other <= seat {
                to_win * (1.0 - hazard)
            } else {
                to_win
            };
            polynomial.push(0.0);
            for power in (1..polynomial.len()).rev() {
                polynomial[power] = polynomial[power] * never + polynomial[power - 1] * yet_to_win;
            }
        }
        let series = |power: usize| -1.0 / libm::expm1(power as f64 * libm::log1p(-hazard));
        polynomial
            .iter()
            .enumerate()
            .skip(1)
            .map(|(power, factor)| factor * series(power))
            .sum()
    }
}
