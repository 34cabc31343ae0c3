//! How a race goes: its length, each seat's chances and its lead. Exactly where that can be done,
//! and otherwise from a sample of races.

use super::exact::curve::{Clock, Curve};
use super::exact::duel::Duel;
use super::exact::odds::{Lengths, Odds};
use super::exact::shortest::fewest_turns;
use super::leads::{Leads, Onlooker, ranks};
use super::setup::Setup;
use super::state::RaceState;
use crate::support::random::Stream;

pub(super) const PERCENTILES: [u8; 6] = [5, 25, 50, 75, 95, 99];
/// Under a second. Fewer races are played where they are long.
const SAMPLE_ROLLS: u64 = 30_000_000;
const MIN_RACES: u64 = 100;

pub(super) struct Outlook {
    /// By seat.
    pub win: Vec<f64>,
    /// The same, on the turn of the shortest game.
    pub win_in_min: Vec<f64>,
    pub unfinished: f64,
    /// `None` if no race finishes, or if races are too long to sum.
    pub lengths: Option<Lengths>,
    /// The winner's turns at each of the `PERCENTILES`.
    pub percentiles: Option<[f64; PERCENTILES.len()]>,
    /// Where they came with the rest.
    pub leads: Option<Leads>,
    /// `None` if all is exact.
    pub sample: Option<Sample>,
}

/// How sure a sample is.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub races: u64,
    /// Those of them that somebody won.
    pub won: u64,
    /// The standard deviations of one race's.
    pub turns_sd: f64,
    pub changes_sd: f64,
}

impl Outlook {
    /// `None` is over the budget of work, or of more than two pieces that capture.
    pub fn exact(setup: &Setup, players: usize) -> Option<Self> {
        match players {
            2 if setup.rules.capture => Self::of_duel(setup),
            3.. if setup.rules.capture => None,
            _ => Some(Self::of_curve(
                setup,
                &Curve::of(setup.played(), Clock::Turns)?,
                players,
            )),
        }
    }

    /// For pieces that never meet.
    pub fn of_curve(setup: &Setup, curve: &Curve, players: usize) -> Self {
        let (odds, min_turns) = (Odds { curve, players }, fewest_turns(&setup.allowed));
        let win = Vec::from_iter((0..players).map(|seat| odds.win(seat)));
        let finished: f64 = win.iter().sum();
        let percentile =
            |&percent: &u8| turns_until(curve, players, percent, finished).map(f64::ceil);
        let percentiles: Option<Vec<f64>> = PERCENTILES.iter().map(percentile).collect();
        Self {
            win,
            win_in_min: (0..players)
                .map(|seat| min_turns.map_or(0.0, |it| odds.win_on(it, seat)))
                .collect(),
            unfinished: (0..players).map(|_| curve.means().trapped).product(),
            lengths: odds.lengths(),
            percentiles: percentiles.and_then(|all| all.try_into().ok()),
            leads: (players == 1).then(Leads::default),
            sample: None,
        }
    }

    /// For two players.
    pub fn of_duel(setup: &Setup) -> Option<Self> {
        let Duel {
            wins,
            mean_rolls,
            leads,
        } = Duel::of(setup.played(), &ranks(&setup.board))?;
        Some(Self::of_wins(setup, 2, &wins, mean_rolls, leads))
    }

    /// Always of the same races, up to the `most`. `None` if too few of them end, as a lone player's `mean_rolls` may foretell.
    pub fn sampled(setup: &Setup, players: usize, most: u64, mean_rolls: f64) -> Option<Self> {
        if mean_rolls * MIN_RACES as f64 > SAMPLE_ROLLS as f64 {
            return None;
        }
        let (model, ranks) = (setup.played(), ranks(&setup.board));
        let (mut dice, mut choices) = (Stream::new(1), Stream::new(2));
        let (mut races, mut rolls_left, mut counts) = (0, SAMPLE_ROLLS, Vec::<f64>::new());
        let [mut rolls, mut comebacks, mut changes, mut squares] = [0.0; 4];
        while races < most && rolls_left > 0 {
            let (mut race, mut onlooker) =
                (RaceState::new(model.start, players, 0), Onlooker::default());
            race.most_rolls = SAMPLE_ROLLS;
            let watch = |race: &RaceState, _| onlooker.watch(race, players, model, &ranks);
            if let Some(ending) =
                race.play_out(model, |_| model.roll(&mut dice), &mut choices, watch)
            {
                counts.resize(counts.len().max(ending.all_turns as usize + 1), 0.0);
                counts[ending.all_turns as usize] += 1.0;
                rolls += ending.rolls as f64;
                comebacks += f64::from(onlooker.leader.is_some_and(|leader| leader != race.mover));
                changes += onlooker.changes as f64;
                squares += (onlooker.changes as f64).powi(2);
            }
            (races, rolls_left) = (races + 1, rolls_left.saturating_sub(race.so_far.rolls));
        }
        let won = Some(counts.iter().sum::<f64>()).filter(|&won| won >= MIN_RACES as f64)?;
        let leads = Leads {
            changes: changes / won,
            comeback: comebacks / won,
        };
        let wins = Vec::from_iter(counts.iter().map(|count| count / races as f64));
        let outlook = Self::of_wins(setup, players, &wins, rolls / won, leads);
        let mean_turns = outlook.lengths.as_ref()?.mean_turns;
        let square = |(all_turns, count): (usize, &f64)| {
            count * (all_turns.div_ceil(players) as f64 - mean_turns).powi(2)
        };
        let turns_sd = (counts.iter().enumerate().map(square).sum::<f64>() / won).sqrt();
        let changes_sd = (squares / won - leads.changes.powi(2)).max(0.0).sqrt();
        Some(Self {
            sample: Some(Sample {
                races,
                won: won as u64,
                turns_sd,
                changes_sd,
            }),
            ..outlook
        })
    }

    /// `wins` is the chance of a win on each turn of any seat, from 0.
    fn of_wins(setup: &Setup, players: usize, wins: &[f64], mean_rolls: f64, leads: Leads) -> Self {
        let finished: f64 = wins.iter().sum();
        let shares = Vec::from_iter(wins.iter().map(|win| win / finished));
        let mean = |length: &dyn Fn(usize) -> usize| {
            shares
                .iter()
                .enumerate()
                .map(|(all_turns, share)| share * length(all_turns) as f64)
                .sum()
        };
        let percentile = |percent: u8| {
            let mut left = f64::from(percent) / 100.0 - 1e-12;
            let is_reached = |share: &f64| {
                left -= share;
                left <= 0.0
            };
            shares
                .iter()
                .position(is_reached)
                .unwrap_or(shares.len())
                .div_ceil(players) as f64
        };
        let first_of_min =
            fewest_turns(&setup.allowed).map(|turns| 1 + players * (turns as usize - 1));
        let in_min = |seat: usize| wins.get(first_of_min? + seat).copied();
        let is_ever_won = finished > 0.0;
        // Less than this may be only the races that were too long to follow.
        let has_unfinished = setup.played().has_traps() && finished < 1.0 - 1e-10;
        Self {
            win: (1..=players)
                .map(|seat| wins.iter().skip(seat).step_by(players).sum())
                .collect(),
            win_in_min: (0..players)
                .map(|seat| in_min(seat).unwrap_or(0.0))
                .collect(),
            unfinished: if has_unfinished { 1.0 - finished } else { 0.0 },
            percentiles: is_ever_won.then(|| PERCENTILES.map(percentile)),
            lengths: is_ever_won.then(|| Lengths {
                mean_turns: mean(&|all_turns| all_turns.div_ceil(players)),
                mean_all_turns: mean(&|all_turns| all_turns),
                mean_rolls: Some(mean_rolls),
                all_turns: Some(shares.clone()),
            }),
            leads: is_ever_won.then_some(leads),
            sample: None,
        }
    }
}

/// By which this `percent` of the `finished` races are over, with the part of the last turn that it takes.
pub(super) fn turns_until(
    curve: &Curve,
    players: usize,
    percent: u8,
    finished: f64,
) -> Option<f64> {
    // A race is over once any piece has won.
    let over = f64::from(percent) / 100.0 * finished;
    curve
        .crossing(-libm::expm1(libm::log1p(-over) / players as f64))
        .filter(|_| finished > 0.0)
}
