//! Computes everything that `ladders solve` reports.

use crate::games::ladders::effects::{JumpEffect, jump_effects};
use crate::games::ladders::exact::curve::{FinishCurve, LengthUnit};
use crate::games::ladders::exact::elimination::eliminate;
use crate::games::ladders::exact::means::SoloMeans;
use crate::games::ladders::exact::shortest::ShortestGames;
use crate::games::ladders::leads::LeadStats;
use crate::games::ladders::race_summary::{PERCENTILES, RaceSummary, SampleStats};
use crate::games::ladders::setup::RaceSetup;

/// The maximum number of races that are simulated where there is no exact method.
const SAMPLE_RACES: u64 = 200_000;

/// The results for one board. Except for `shortest`, a field is `None` if it exceeded its work
/// budget, or if no race finishes.
pub struct BoardSolution {
    /// The shortest games, or `None` if the goal is unreachable.
    pub shortest: Option<ShortestGames>,
    pub means: Option<SoloMeans>,
    /// A lone player's rolls at each of the `PERCENTILES`, or `None` for one that is never reached.
    pub percentiles: Option<[Option<f64>; PERCENTILES.len()]>,
    pub race: Option<RaceSummary>,
    pub leads: Option<LeadEstimate>,
    pub effects: Option<Vec<JumpEffect>>,
}

/// Lead statistics, with their source.
#[derive(Clone, Copy)]
pub struct LeadEstimate {
    pub stats: LeadStats,
    /// The simulation that the statistics come from, or `None` if they are exact.
    pub sample: Option<SampleStats>,
}

impl LeadEstimate {
    fn from_summary(summary: &RaceSummary) -> Option<Self> {
        Some(Self {
            stats: summary.leads?,
            sample: summary.sample,
        })
    }
}

impl BoardSolution {
    pub fn solve(setup: &RaceSetup, players: usize) -> Self {
        let model = setup.played();
        let shortest = ShortestGames::find(&setup.allowed);
        let by_turns = FinishCurve::compute(model, LengthUnit::Turns);
        let means = eliminate(model)
            .means
            .or_else(|| by_turns.as_ref().map(FinishCurve::means));
        let can_end = shortest.is_some();
        let pieces_interact = setup.rules.capture && players > 1 && can_end;
        let race = if pieces_interact {
            joint_summary(setup, players, means)
        } else {
            by_turns
                .as_ref()
                .map(|curve| RaceSummary::from_curve(setup, curve, players))
        };
        let mut leads = race.as_ref().and_then(LeadEstimate::from_summary);
        // A lone piece's curve says nothing about the lead, which needs the pieces together.
        if leads.is_none() && can_end && !pieces_interact {
            leads = joint_summary(setup, players, means)
                .as_ref()
                .and_then(LeadEstimate::from_summary);
        }
        let by_rolls = if model.is_one_roll_per_turn() {
            by_turns
        } else {
            FinishCurve::compute(model, LengthUnit::Rolls)
        };
        let percentiles =
            by_rolls.map(|curve| PERCENTILES.map(|share| curve.quantile(f64::from(share) / 100.0)));
        let effects = means.and_then(|means| jump_effects(setup, means));
        Self {
            shortest,
            means,
            percentiles,
            race,
            leads,
            effects,
        }
    }

    /// Lists the results that were too expensive to compute, or returns `None` if there are none.
    pub fn left_out(&self) -> Option<String> {
        let can_end = self.shortest.is_some();
        let mut missing = Vec::new();
        if self.race.is_none() {
            missing.push("the seats' chances");
        }
        if can_end && self.race.as_ref().is_none_or(|race| race.lengths.is_none()) {
            missing.push("the length of a race");
        }
        if can_end && self.leads.is_none() {
            missing.push("the changes of lead");
        }
        if self.effects.is_none() {
            missing.push("the effect of each jump");
        }
        if self.means.is_none() {
            missing.push("the mean");
        }
        if self.percentiles.is_none() {
            missing.push("the percentiles");
        }
        if let Some(shortest) = &self.shortest
            && shortest.sequences.is_none()
        {
            missing.push("the number of shortest games");
        }
        if missing.is_empty() {
            None
        } else {
            Some(missing.join(", "))
        }
    }
}

/// Analyses all the pieces together: exactly for two players if feasible, and otherwise by
/// simulation. `means` are those of a lone piece.
fn joint_summary(
    setup: &RaceSetup,
    players: usize,
    means: Option<SoloMeans>,
) -> Option<RaceSummary> {
    if players == 2
        && let Some(exact) = RaceSummary::exact_two_player(setup)
    {
        return Some(exact);
    }
    RaceSummary::sampled(setup, players, SAMPLE_RACES, means?.rolls)
}
