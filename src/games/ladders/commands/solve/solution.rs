//! The answers that `solve` gives.

use crate::games::ladders::board::graph::Jump;
use crate::games::ladders::effects;
use crate::games::ladders::exact::curve::{Clock, Curve};
use crate::games::ladders::exact::elimination::eliminate;
use crate::games::ladders::exact::means::{Length, Means};
use crate::games::ladders::exact::shortest::Shortest;
use crate::games::ladders::leads::Leads;
use crate::games::ladders::outlook::{Outlook, PERCENTILES, Sample};
use crate::games::ladders::setup::Setup;

const SAMPLE_RACES: u64 = 200_000;

/// Apart from `shortest`, a part that is `None` was over its budget of work, or has no race to be of.
pub struct Solution {
    /// `None` if the goal is unreachable.
    pub shortest: Option<Shortest>,
    pub means: Option<Means>,
    /// A lone player's rolls at each of the `PERCENTILES`, or `None` for one that is never reached.
    pub percentiles: Option<[Option<f64>; PERCENTILES.len()]>,
    pub race: Option<Outlook>,
    /// With the sample that they are from, unless they are exact.
    pub leads: Option<(Leads, Option<Sample>)>,
    pub effects: Option<Vec<(Jump, Length)>>,
}

impl Solution {
    pub fn of(setup: &Setup, players: usize) -> Self {
        let model = setup.played();
        let shortest = Shortest::of(&setup.allowed);
        let by_turns = Curve::of(model, Clock::Turns);
        let means = eliminate(model)
            .0
            .or_else(|| by_turns.as_ref().map(Curve::means));
        let together = || {
            let exact = (players == 2).then(|| Outlook::of_duel(setup)).flatten();
            exact.or_else(|| Outlook::sampled(setup, players, SAMPLE_RACES, means?.rolls))
        };
        let leads_of = |outlook: &Outlook| Some((outlook.leads?, outlook.sample));
        let (race, leads) = if setup.rules.capture && players > 1 && shortest.is_some() {
            let race = together();
            let leads = race.as_ref().and_then(leads_of);
            (race, leads)
        } else {
            let race = by_turns
                .as_ref()
                .map(|curve| Outlook::of_curve(setup, curve, players));
            let leads = race.as_ref().and_then(leads_of);
            (
                race,
                leads.or_else(|| leads_of(&shortest.as_ref().and_then(|_| together())?)),
            )
        };
        let by_rolls = if model.is_one_roll_a_turn() {
            by_turns
        } else {
            Curve::of(model, Clock::Rolls)
        };
        let percentiles =
            by_rolls.map(|curve| PERCENTILES.map(|share| curve.quantile(f64::from(share) / 100.0)));
        let effects = means.and_then(|means| effects::of(setup, means));
        Self {
            shortest,
            means,
            percentiles,
            race,
            leads,
            effects,
        }
    }

    pub fn left_out(&self) -> Option<String> {
        let can_end = self.shortest.is_some();
        let parts = [
            (self.race.is_none(), "the seats' chances"),
            (
                can_end && self.race.as_ref().is_none_or(|it| it.lengths.is_none()),
                "the length of a race",
            ),
            (can_end && self.leads.is_none(), "the changes of lead"),
            (self.effects.is_none(), "the effect of each jump"),
            (self.means.is_none(), "the mean"),
            (self.percentiles.is_none(), "the percentiles"),
            (
                self.shortest
                    .as_ref()
                    .is_some_and(|game| game.sequences.is_none()),
                "the number of shortest games",
            ),
        ];
        let missing: Vec<&str> = parts
            .iter()
            .filter(|part| part.0)
            .map(|part| part.1)
            .collect();
        (!missing.is_empty()).then(|| missing.join(", "))
    }
}
