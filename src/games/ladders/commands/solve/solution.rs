//! The exact answers that `solve` gives.

use crate::games::ladders::board::graph::Jump;
use crate::games::ladders::effects;
use crate::games::ladders::exact::curve::{Clock, Curve};
use crate::games::ladders::exact::elimination::eliminate;
use crate::games::ladders::exact::means::{Length, Means};
use crate::games::ladders::exact::odds::Odds;
use crate::games::ladders::exact::shortest::Shortest;
use crate::games::ladders::setup::Setup;

pub const PERCENTILES: [u8; 6] = [5, 25, 50, 75, 95, 99];

/// Apart from `shortest`, a part that is `None` was over its budget of work.
pub struct Solution {
    /// `None` if the goal is unreachable.
    pub shortest: Option<Shortest>,
    pub means: Option<Means>,
    /// A lone player's rolls at each of the `PERCENTILES`, or `None` for one that is never reached.
    pub percentiles: Option<[Option<f64>; PERCENTILES.len()]>,
    pub seats: Option<Vec<Chances>>,
    pub effects: Option<Vec<(Jump, Length)>>,
}

pub struct Chances {
    pub win: f64,
    pub win_in_min: f64,
}

impl Solution {
    pub fn of(setup: &Setup, players: usize) -> Self {
        let model = setup.played();
        let shortest = Shortest::of(&setup.allowed);
        let by_turns = Curve::of(model, Clock::Turns);
        let means = eliminate(model).0.or_else(|| by_turns.as_ref().map(Curve::means));
        let seats = by_turns.as_ref().map(|curve| {
            let odds = Odds { curve, players };
            let in_min = |seat| shortest.as_ref().map_or(0.0, |game| odds.win_on(game.turns, seat));
            (0..players)
                .map(|seat| Chances { win: odds.win(seat), win_in_min: in_min(seat) })
                .collect()
        });
        let by_rolls =
            if model.is_one_roll_a_turn() { by_turns } else { Curve::of(model, Clock::Rolls) };
        let percentiles =
            by_rolls.map(|curve| PERCENTILES.map(|share| curve.quantile(f64::from(share) / 100.0)));
        let effects = means.and_then(|means| effects::of(setup, means));
        Self { shortest, means, percentiles, seats, effects }
    }

    pub fn left_out(&self) -> Option<String> {
        let parts = [
            (
                self.shortest.as_ref().is_some_and(|game| game.sequences.is_none()),
                "the number of shortest games",
            ),
            (self.means.is_none(), "the mean"),
            (self.percentiles.is_none(), "the percentiles"),
            (self.seats.is_none(), "the seats' chances"),
            (self.effects.is_none(), "the effect of each jump"),
        ];
        let missing: Vec<&str> = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
        (!missing.is_empty()).then(|| missing.join(", "))
    }
}
