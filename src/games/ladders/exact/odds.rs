//! A race between several pieces: who wins it and how long it lasts, from a lone piece's curve.

use super::curve::{Curve, Turn};

/// The longest race whose mean is summed, in turns of each seat.
const MAX_TURNS: usize = 2_000_000;
/// The longest distribution that is kept.
const MAX_SHARES: usize = 100_000;
/// A distribution ends where no feasible number of games would reach.
const FAR_TAIL: f64 = 1e-13;

/// A turn of the lone piece, with its chance of not having won before it and after it.
#[derive(Clone, Copy)]
struct Round {
    turn: Turn,
    before: f64,
    after: f64,
}

/// The lengths of the races that finish.
pub struct Lengths {
    /// Of the winner's own turns.
    pub mean_turns: f64,
    /// Of all seats' turns together.
    pub mean_all_turns: f64,
    /// Of all seats' rolls together. The chain of a lone piece gives it only where there is no trap.
    pub mean_rolls: Option<f64>,
    /// The chance of each total of all seats' turns, from 0, unless there are too many to list.
    pub all_turns: Option<Vec<f64>>,
}

/// Seats count from 0, in the order of play.
pub struct Odds<'a> {
    pub curve: &'a Curve,
    pub players: usize,
}

impl Odds<'_> {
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

    /// `None` if no race finishes, or if races are too long to sum.
    pub fn lengths(&self) -> Option<Lengths> {
        let finished: f64 = (0..self.players).map(|seat| self.win(seat)).sum();
        let (mut mean_turns, mut mean_all_turns, mut mean_rolls) = (0.0, 0.0, 0.0);
        let mut shares = vec![0.0];
        let mut is_listed = false;
        for (earlier, round) in self
            .rounds()
            .take(MAX_TURNS)
            .take_while(|_| finished > 0.0)
            .enumerate()
        {
            for seat in 0..self.players {
                let share = self.wins_in(round, seat) / finished;
                mean_turns += share * (earlier + 1) as f64;
                mean_all_turns += share * (earlier * self.players + seat + 1) as f64;
                mean_rolls += round.turn.rolls * self.is_still_open(round, seat);
                if !is_listed && shares.len() <= MAX_SHARES {
                    shares.push(share);
                }
            }
            // No more than this share of the finished races goes on.
            let rest =
                self.players as f64 * round.turn.live * self.is_still_open(round, 0) / finished;
            is_listed |= rest < FAR_TAIL && shares.len() <= MAX_SHARES;
            if rest < 1e-17 {
                let all_turns = is_listed.then_some(shares);
                let mean_rolls = (self.curve.means().trapped == 0.0).then_some(mean_rolls);
                return Some(Lengths {
                    mean_turns,
                    mean_all_turns,
                    mean_rolls,
                    all_turns,
                });
            }
        }
        None
    }

    fn rounds(&self) -> impl Iterator<Item = Round> {
        self.curve
            .turns()
            .scan((1.0, 0.0), |(not_won, trapped), turn| {
                *trapped += turn.trapped;
                let after = turn.live + *trapped;
                Some(Round {
                    turn,
                    before: std::mem::replace(not_won, after),
                    after,
                })
            })
    }

    /// The chance that nobody else has won when a seat's turn comes in this round.
    fn is_still_open(&self, round: Round, seat: usize) -> f64 {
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

    fn wins_in(&self, round: Round, seat: usize) -> f64 {
        round.turn.won * self.is_still_open(round, seat)
    }

    /// With x = (1 − hazard)ᵗ, the chance of winning t rounds into the tail is a polynomial in x,
    /// and each of its powers sums as a geometric series.
    fn wins_in_tail(&self, seat: usize) -> f64 {
        let hazard = self.curve.last().hazard();
        let (to_win, never) = (self.curve.tail().won, self.curve.means().trapped);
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
