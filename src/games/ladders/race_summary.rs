//! Summary statistics of a race: its length, each seat's chance of winning and the changes of lead.
//! They are exact where that is feasible, and otherwise come from simulated races.

use super::exact::curve::FinishCurve;
use super::exact::curve_cache::curve_in_turns;
use super::exact::odds::{IndependentRace, RaceLengths};
use super::exact::shortest::fewest_turns;
use super::exact::two_player::TwoPlayerRace;
use super::leads::{LeadStats, LeadTracker, ranks};
use super::model::PackedMoves;
use super::setup::RaceSetup;
use super::state::{RaceLength, RaceState, pick};
use crate::support::random::Stream;

/// The percentiles of game length that are reported.
pub(super) const PERCENTILES: [u8; 6] = [5, 25, 50, 75, 95, 99];
/// The budget for a simulation, in rolls. It takes under a second, so long races get smaller
/// samples.
const SAMPLE_ROLLS: u64 = 30_000_000;
/// The minimum number of finished races for a simulation to be worth reporting.
const MIN_RACES: u64 = 100;
/// Keeps rounding from moving a percentile by a turn when the cumulative probability equals it.
const PERCENTILE_TOLERANCE: f64 = 1e-12;
/// A smaller probability of no winner may be only the races that were too long to follow.
const MIN_UNFINISHED: f64 = 1e-10;

/// The summary statistics of a race for a given number of players.
pub(super) struct RaceSummary {
    /// Each seat's probability of winning.
    pub win: Vec<f64>,
    /// Each seat's probability of winning in the fewest possible turns.
    pub win_in_min: Vec<f64>,
    /// The probability that no piece wins.
    pub unfinished: f64,
    /// The race's length. `None` if no race finishes, or if races are too long to sum.
    pub lengths: Option<RaceLengths>,
    /// The winner's turns at each of the `PERCENTILES`.
    pub percentiles: Option<[f64; PERCENTILES.len()]>,
    /// The lead statistics, if the method that was used gives them.
    pub leads: Option<LeadStats>,
    /// The simulation that these values come from, or `None` if they are exact.
    pub sample: Option<SampleStats>,
}

/// The size and spread of a simulation, from which confidence intervals are computed.
#[derive(Clone, Copy)]
pub(super) struct SampleStats {
    pub races: u64,
    /// The number of races that had a winner.
    pub won: u64,
    /// The standard deviation of the winner's turns.
    pub turns_sd: f64,
    /// The standard deviation of the number of lead changes.
    pub changes_sd: f64,
}

impl RaceSummary {
    /// Computes the exact summary. Returns `None` if that exceeds the work budget, or if more than
    /// two pieces can capture each other.
    pub fn exact(setup: &RaceSetup, players: usize) -> Option<Self> {
        match players {
            2 if setup.rules.capture => Self::exact_two_player(setup),
            3.. if setup.rules.capture => None,
            _ => {
                let curve = curve_in_turns(setup.played())?;
                Some(Self::from_curve(setup, &curve, players))
            }
        }
    }

    /// The exact summary for pieces that do not interact, from a lone piece's `curve`.
    pub fn from_curve(setup: &RaceSetup, curve: &FinishCurve, players: usize) -> Self {
        let odds = IndependentRace { curve, players };
        let min_turns = fewest_turns(&setup.allowed);
        let win: Vec<_> = (0..players).map(|seat| odds.win(seat)).collect();
        let finished: f64 = win.iter().sum();
        let percentile =
            |&percent: &u8| turns_at_percentile(curve, players, percent, finished).map(f64::ceil);
        let percentiles: Option<Vec<f64>> = PERCENTILES.iter().map(percentile).collect();
        Self {
            win,
            win_in_min: (0..players)
                .map(|seat| min_turns.map_or(0.0, |turns| odds.win_on(turns, seat)))
                .collect(),
            unfinished: (0..players).map(|_| curve.means().trapped).product(),
            lengths: odds.lengths(),
            percentiles: percentiles.and_then(|all| all.try_into().ok()),
            leads: (players == 1).then(LeadStats::default),
            sample: None,
        }
    }

    /// The exact summary for two players, including the lead. Returns `None` if over the work
    /// budget.
    pub fn exact_two_player(setup: &RaceSetup) -> Option<Self> {
        let TwoPlayerRace {
            wins,
            mean_rolls,
            leads,
        } = TwoPlayerRace::solve(setup.played(), &ranks(&setup.board))?;
        Some(Self::from_wins(setup, 2, &wins, mean_rolls, leads))
    }

    /// Estimates the summary from up to `max_races` races with fixed seeds. Returns `None` if too
    /// few races finish, or if a lone player's `mean_rolls` shows in advance that too few would.
    pub fn sampled(
        setup: &RaceSetup,
        players: usize,
        max_races: u64,
        mean_rolls: f64,
    ) -> Option<Self> {
        if mean_rolls * MIN_RACES as f64 > SAMPLE_ROLLS as f64 {
            return None;
        }
        let totals = SimulatedRaces::play(setup, players, max_races);
        let won: f64 = totals.wins_by_turn.iter().sum();
        if won < MIN_RACES as f64 {
            return None;
        }
        let leads = LeadStats {
            changes: totals.changes / won,
            comeback: totals.comebacks / won,
        };
        let wins: Vec<f64> = totals
            .wins_by_turn
            .iter()
            .map(|count| count / totals.races as f64)
            .collect();
        let mut summary = Self::from_wins(setup, players, &wins, totals.rolls / won, leads);
        let mean_turns = summary.lengths.as_ref()?.mean_turns;
        let mut squared_deviations = 0.0;
        for (all_turns, count) in totals.wins_by_turn.iter().enumerate() {
            squared_deviations += count * (all_turns.div_ceil(players) as f64 - mean_turns).powi(2);
        }
        let changes_variance = totals.squared_changes / won - leads.changes.powi(2);
        summary.sample = Some(SampleStats {
            races: totals.races,
            won: won as u64,
            turns_sd: (squared_deviations / won).sqrt(),
            changes_sd: changes_variance.max(0.0).sqrt(),
        });
        Some(summary)
    }

    /// Builds a summary from `wins`, the probability that the race is won after each number of
    /// turns by all seats together, starting from 0.
    fn from_wins(
        setup: &RaceSetup,
        players: usize,
        wins: &[f64],
        mean_rolls: f64,
        leads: LeadStats,
    ) -> Self {
        let finished: f64 = wins.iter().sum();
        let shares: Vec<_> = wins.iter().map(|win| win / finished).collect();
        let mut mean_turns = 0.0;
        let mut mean_all_turns = 0.0;
        for (all_turns, share) in shares.iter().enumerate() {
            mean_turns += share * all_turns.div_ceil(players) as f64;
            mean_all_turns += share * all_turns as f64;
        }
        let percentile = |percent| percentile_index(&shares, percent).div_ceil(players) as f64;
        let earliest_win =
            fewest_turns(&setup.allowed).map(|turns| 1 + players * (turns as usize - 1));
        let in_min = |seat: usize| wins.get(earliest_win? + seat).copied();
        let is_ever_won = finished > 0.0;
        let has_unfinished = setup.played().has_traps() && finished < 1.0 - MIN_UNFINISHED;
        Self {
            win: (1..=players)
                .map(|seat| wins.iter().skip(seat).step_by(players).sum())
                .collect(),
            win_in_min: (0..players)
                .map(|seat| in_min(seat).unwrap_or(0.0))
                .collect(),
            unfinished: if has_unfinished { 1.0 - finished } else { 0.0 },
            percentiles: is_ever_won.then(|| PERCENTILES.map(percentile)),
            lengths: is_ever_won.then(|| RaceLengths {
                mean_turns,
                mean_all_turns,
                mean_rolls: Some(mean_rolls),
                all_turns: Some(shares.clone()),
            }),
            leads: is_ever_won.then_some(leads),
            sample: None,
        }
    }
}

/// The number of turns by which `percent` of the finished races are over, interpolated within the
/// last turn. `finished` is the probability that a race finishes.
pub(super) fn turns_at_percentile(
    curve: &FinishCurve,
    players: usize,
    percent: u8,
    finished: f64,
) -> Option<f64> {
    // A race is over once any piece has won.
    let over = f64::from(percent) / 100.0 * finished;
    if finished > 0.0 {
        curve.crossing(-libm::expm1(libm::log1p(-over) / players as f64))
    } else {
        None
    }
}

/// The first index at which the cumulative sum of `shares` reaches `percent`.
fn percentile_index(shares: &[f64], percent: u8) -> usize {
    let mut remaining = f64::from(percent) / 100.0 - PERCENTILE_TOLERANCE;
    for (index, share) in shares.iter().enumerate() {
        remaining -= share;
        if remaining <= 0.0 {
            return index;
        }
    }
    shares.len()
}

/// Totals over simulated races. All fields except `races` cover only the races that had a winner.
#[derive(Default)]
struct SimulatedRaces {
    races: u64,
    /// The number of races that were won after each number of turns by all seats together.
    wins_by_turn: Vec<f64>,
    rolls: f64,
    comebacks: f64,
    changes: f64,
    squared_changes: f64,
}

impl SimulatedRaces {
    /// Plays `max_races` races, or as many as the budget of rolls allows.
    fn play(setup: &RaceSetup, players: usize, max_races: u64) -> Self {
        let model = setup.played();
        let ranks = ranks(&setup.board);
        let packed = PackedMoves::new(model);
        let mut dice = Stream::new(1);
        let mut choices = Stream::new(2);
        let mut totals = Self::default();
        let mut rolls_left = SAMPLE_ROLLS;
        while totals.races < max_races && rolls_left > 0 {
            let mut race = RaceState::new(model.start, players, 0);
            race.max_rolls = SAMPLE_ROLLS;
            let mut lead = LeadTracker::default();
            let watch = |race: &RaceState, _| lead.watch(race, players, model, &ranks);
            let choose = |from, throw| match &packed {
                Some(packed) => packed.get(from, throw),
                None => pick(model.moves(from, throw), &mut choices),
            };
            let ending = race.play_out_with(model, |_| model.roll(&mut dice), choose, watch);
            if let Some(ending) = ending {
                totals.add_win(ending, race.mover, &lead);
            }
            totals.races += 1;
            rolls_left = rolls_left.saturating_sub(race.so_far.rolls);
        }
        totals
    }

    fn add_win(&mut self, ending: RaceLength, winner: usize, lead: &LeadTracker) {
        let all_turns = ending.all_turns as usize;
        if self.wins_by_turn.len() <= all_turns {
            self.wins_by_turn.resize(all_turns + 1, 0.0);
        }
        self.wins_by_turn[all_turns] += 1.0;
        self.rolls += ending.rolls as f64;
        self.comebacks += f64::from(lead.leader.is_some_and(|leader| leader != winner));
        self.changes += lead.changes as f64;
        self.squared_changes += (lead.changes as f64).powi(2);
    }
}
