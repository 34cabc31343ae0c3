//! `checkers.match`: two agents play each opening from both sides.

use super::movegen::Rules;
use super::{agents, openings, params};
use crate::arena::Contest;
use crate::error::Result;
use crate::experiment::{Cell, Experiment, Trial};
use crate::spec::{Kind, Param};

pub(super) struct Match {
    contest: Contest,
    rules: Rules,
}

impl Experiment for Match {
    fn kind() -> Kind {
        let kind = Kind::new(
            "checkers.match",
            "Checkers between two agents, in colour-swapped pairs of games",
        )
        .param(Param::agent("agent", "alphabeta").about("The player whose results are reported"))
        .param(Param::agent("opponent", "random").about("The player that it meets"))
        .param(params::rules());
        Contest::declare(agents::kinds().into_iter().fold(kind, Kind::agent))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        Ok(Match { contest: Contest::new(cell), rules: params::chosen(&cell.values, "rules") })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        self.contest.play_pair(&openings::opening(self.rules, &mut trial.world()), trial)
    }
}
