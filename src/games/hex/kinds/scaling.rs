//! The kind `hex.scaling`: the work, time and memory of each union-find on the same random games.

use crate::games::hex::board::Hexagon;
use crate::games::hex::params::{MAX_SIDE, is_won_by_red, moves, red_wins, side};
use crate::games::hex::sets::{Uncounted, WinDetection};
use crate::model::experiment::{Cell, Experiment, Trial};
use crate::model::spec::{Chart, Kind, Metric, Param};
use crate::support::error::Result;

/// The largest side for `naive` and `flood`, whose cost for each move grows with the board. At this
/// side a game takes seconds.
const MAX_SLOW_SIDE: usize = 512;

/// One cell of `hex.scaling`.
pub struct UnionFindScaling {
    side: usize,
    sets: WinDetection,
}

impl Experiment for UnionFindScaling {
    fn kind() -> Kind {
        let about = format!(
            "The algorithm that detects a win; naive and flood go up to side {MAX_SLOW_SIDE}"
        );
        let sets = Param::variant_of::<WinDetection>("sets").about(&about);
        let by_side = |metric| Chart::mean(metric).x("side").log_x().log_y();
        Kind::new(
            "hex.scaling",
            "What each union-find costs on the same random games of Hex",
        )
        .trials(30)
        .param(side(MAX_SIDE))
        .param(sets.treatment())
        .metric(moves())
        .metric(red_wins())
        .metric(Metric::count("steps", "Work for a game", "steps").lower_is_better())
        .metric(
            Metric::count("steps_per_move", "Work for a move", "steps")
                .lower_is_better()
                .headline(),
        )
        .metric(Metric::time().headline())
        .metric(Metric::heap().headline())
        .chart(by_side("steps_per_move"))
        .chart(by_side("time").per("moves"))
        .chart(by_side("steps"))
        .chart(by_side("time"))
        .chart(by_side("heap"))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let side: usize = cell.get("side");
        let name: &str = cell.get("sets");
        let sets = cell.values.choice("sets");
        if matches!(sets, WinDetection::Naive | WinDetection::Flood) && side > MAX_SLOW_SIDE {
            let message = format!(
                "{name:?} is too slow for side {side}: its limit is {MAX_SLOW_SIDE}. \
                 Give it a [[params]] table of its own, with a shorter range"
            );
            return Err(cell.reject("side", message));
        }
        Ok(Self { side, sets })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let Self { side, sets } = *self;
        let order = Hexagon::shuffled(side, &mut trial.world());
        let moves = trial.measure(|| sets.play(side, &order, &mut Uncounted));
        // Steps are counted in a second pass, so that counting does not slow the timed one.
        let mut steps = 0;
        sets.play(side, &order, &mut steps);
        trial.record("moves", moves);
        trial.record("red_wins", is_won_by_red(moves));
        trial.record("steps", steps);
        trial.record("steps_per_move", steps as f64 / moves as f64);
        Ok(())
    }
}
