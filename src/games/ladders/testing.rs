//! Boards and checks that the tests share.

use super::board::graph::{Jump, PowerUp, Space, SpaceEvent, SpaceGraph};
use super::board::track::Track;
use super::board::{LaddersBoard, file};
use super::policy::Policy;
use super::rules::{Finish, RaceRules, ThreeSixes};
use super::setup::RaceSetup;
use crate::support::error::Result;
use crate::support::random::Stream;

pub(super) const POLICIES: [Policy; 3] = [Policy::Optimal, Policy::Greedy, Policy::Random];
pub(super) const FINISHES: [Finish; 3] = [Finish::Exact, Finish::Overshoot, Finish::Bounce];

/// The board that a file of this name and text holds, or a built-in one.
pub(super) fn load(name: &str, text: &str) -> Result<LaddersBoard> {
    Ok(file::load(name, None, || Ok(text))?.board)
}

pub(super) fn built_in(name: &str) -> LaddersBoard {
    load(name, "").unwrap()
}

pub(super) fn track(start: u32, goal: u32, jumps: &[(u32, u32)]) -> LaddersBoard {
    let mut track = Track::plain(start, goal);
    for &(from, to) in jumps {
        track.set_jump(from, to);
    }
    LaddersBoard::Track(track)
}

/// A graph board from the inline tables of its spaces.
pub(super) fn graph(spaces: &str) -> LaddersBoard {
    load("board.toml", &format!("spaces = [{spaces}]")).unwrap()
}

pub(super) fn standard(board: LaddersBoard) -> RaceSetup {
    RaceSetup::new(board, RaceRules::STANDARD, Policy::Optimal).unwrap()
}

/// Random rules with one die of up to `max_faces` faces, and no house rule except extra rolls.
pub(super) fn random_rules(stream: &mut Stream, max_faces: usize) -> RaceRules {
    RaceRules {
        finish: FINISHES[stream.below(3)],
        faces: 1 + stream.below(max_faces) as u8,
        extra_roll: stream.below(3) == 0,
        ..RaceRules::STANDARD
    }
}

/// A random valid combination of house rules, with small dice.
pub(super) fn random_house_rules(stream: &mut Stream) -> RaceRules {
    loop {
        let mut rules = RaceRules {
            extra_roll: stream.below(2) == 0,
            ..random_rules(stream, 5)
        };
        match stream.below(4) {
            0 => rules.dice = 2 + stream.below(2) as u8,
            1 => {
                rules.faces = 6;
                rules.spinner = (0..2 + stream.below(4))
                    .map(|_| stream.below(7) as u8)
                    .collect();
            }
            _ => {}
        }
        rules.spinner.sort_unstable();
        rules.enter = stream.below(9).saturating_sub(4) as u8;
        rules.three_sixes =
            [ThreeSixes::Off, ThreeSixes::Restart, ThreeSixes::Cancel][stream.below(3)];
        rules.capture = stream.below(3) == 0;
        if let Ok(rules) = rules.checked() {
            return rules;
        }
    }
}

/// Asserts that the mean of `samples` is within 4.5 standard errors of `exact`.
#[track_caller]
pub(super) fn assert_mean(
    samples: impl Iterator<Item = f64>,
    exact: f64,
    context: &dyn std::fmt::Debug,
) {
    let samples: Vec<f64> = samples.collect();
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples
        .iter()
        .map(|sample| (sample - mean).powi(2))
        .sum::<f64>()
        / count;
    // The second term allows for outcomes too rare to have shown in the variance.
    let allowed = 4.5 * (variance / count).sqrt() + 8.0 / count;
    assert!(
        (mean - exact).abs() <= allowed,
        "{mean} is not {exact}: {context:?}"
    );
}

/// A random track of up to `max_goal` squares, which often has traps.
pub(super) fn random_track(stream: &mut Stream, max_goal: usize) -> LaddersBoard {
    let goal = 2 + stream.below(max_goal - 1) as u32;
    let mut track = super::kinds::bfs::random_track(goal, 0.3 * stream.unit(), stream);
    track.start = stream.below(2) as u32;
    LaddersBoard::Track(track)
}

/// A random graph: a line of spaces with some extra roads, jumps, power-ups and events.
pub(super) fn random_graph(stream: &mut Stream) -> LaddersBoard {
    let count = 4 + stream.below(12);
    let power_ups = [PowerUp::Shield, PowerUp::Bonus, PowerUp::ExtraRoll];
    let mut space = |place: u32| {
        let road = stream.below(3 * count);
        let end = stream.below(5 * count);
        let is_detour = road < count && road as u32 != place + 1;
        let jump = Jump {
            from: place,
            to: end as u32,
            is_snake: (end as u32) < place,
        };
        Space {
            next: [place + 1]
                .into_iter()
                .chain(is_detour.then_some(road as u32))
                .collect(),
            jump: (end < count && end as u32 != place).then_some(jump),
            power_up: power_ups.get(stream.below(12)).copied(),
            event: (stream.below(6) == 0).then_some(SpaceEvent::LoseTurn),
            ..Space::default()
        }
    };
    let mut spaces: Vec<Space> = (0..count as u32 - 1).map(&mut space).collect();
    spaces.push(Space {
        is_goal: true,
        ..Space::default()
    });
    LaddersBoard::Graph(SpaceGraph { spaces, start: 0 })
}

/// An endless series of random setups that alternates tracks and graphs, and cycles through the
/// policies.
pub(super) fn random_setups(seed: u64) -> impl Iterator<Item = RaceSetup> {
    let mut stream = Stream::new(seed);
    (0..).map(move |index: usize| {
        let board = if index.is_multiple_of(2) {
            random_track(&mut stream, 20)
        } else {
            random_graph(&mut stream)
        };
        RaceSetup::new(board, random_rules(&mut stream, 4), POLICIES[index % 3]).unwrap()
    })
}

/// Asserts that `found` equals `wanted` to within a `relative` error.
#[track_caller]
pub(super) fn assert_near(found: f64, wanted: f64, relative: f64) {
    assert!(
        (found - wanted).abs() <= relative * wanted.abs(),
        "{found} is not {wanted}"
    );
}
