//! `checkers.search`: what one search costs in nodes, time and memory.

use std::sync::Arc;

use crate::games::checkers::position::Position;
use crate::games::checkers::search::{MinimaxConfig, MinimaxSearcher, MinimaxVariant};
use crate::games::checkers::suite::PositionSuite;
use crate::games::checkers::{openings, params};
use crate::model::experiment::{Cell, CellProperties, Experiment, Trial};
use crate::model::spec::{Chart, Kind, Metric, Param, Theory};
use crate::support::error::Result;

pub struct SearchCost {
    search: MinimaxConfig,
    roots: Roots,
}

/// Where each trial's position comes from.
enum Roots {
    One(Position),
    Midgames,
    File(Arc<PositionSuite>),
}

impl Experiment for SearchCost {
    fn kind() -> Kind {
        let by_depth = |metric| Chart::mean(metric).x("depth").log_y();
        let algorithm = Param::variant_of::<MinimaxVariant>("algorithm")
            .about("The search; all find the same value");
        let position = Param::text("position", "start")
            .about("start, midgame, a FEN, or a file of FENs or PDN games");
        Kind::new(
            "checkers.search",
            "The cost of searching a checkers position to a depth",
        )
        .trials(5)
        .param(params::depth().treatment())
        .param(algorithm.treatment())
        .param(params::eval().treatment())
        .param(position)
        .param(params::rules())
        .param(params::table_mb().treatment())
        .metric(Metric::number("value", "Value for Black", "points"))
        .metric(
            Metric::count("nodes", "Search size", "nodes")
                .lower_is_better()
                .headline(),
        )
        .metric(Metric::time().headline())
        .metric(Metric::heap())
        .metric(Metric::stack())
        .chart(by_depth("nodes").rate("effective branching factor"))
        .chart(by_depth("time"))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let values = &cell.values;
        let search = MinimaxConfig {
            algorithm: values.choice("algorithm"),
            rules: values.choice("rules"),
            depth: cell.get("depth"),
            eval: values.choice("eval"),
            quiescence: false,
            table_mb: cell.get("table_mb"),
        };
        Ok(SearchCost {
            search,
            roots: Roots::of(cell)?,
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let root = match &self.roots {
            Roots::One(position) => *position,
            Roots::Midgames => openings::midgame(self.search.rules, &mut trial.world()),
            Roots::File(suite) => suite.for_trial(trial.number()),
        };
        let (value, nodes, stack) = trial.measure(|| {
            let mut searcher = MinimaxSearcher::new(self.search);
            (searcher.value(root), searcher.nodes(), searcher.stack())
        });
        trial.record("value", value);
        trial.record("nodes", nodes);
        trial.record("stack", stack);
        Ok(())
    }

    fn properties(&self) -> CellProperties {
        let cycle = if let Roots::File(suite) = &self.roots {
            Some(suite.count())
        } else {
            None
        };
        CellProperties {
            cycle,
            ..CellProperties::default()
        }
    }

    fn theory(&self) -> Theory {
        match &self.roots {
            Roots::File(suite) => Theory::default().note(suite.summary()),
            Roots::One(_) | Roots::Midgames => Theory::default(),
        }
    }
}

impl Roots {
    fn of(cell: &Cell) -> Result<Roots> {
        let name = cell.get::<&str>("position").trim();
        let reject = |reason| cell.reject("position", reason);
        if name.eq_ignore_ascii_case("start") {
            Ok(Roots::One(Position::START))
        } else if name.eq_ignore_ascii_case("midgame") {
            Ok(Roots::Midgames)
        } else if name.contains(':') && !name.contains(['/', '\\']) {
            name.parse().map(Roots::One).map_err(reject)
        } else {
            let text = cell.read_file("position").map_err(|error| {
                reject(format!(
                    "{error}; a position is start, midgame, a FEN or a file"
                ))
            })?;
            let suite =
                PositionSuite::shared(name, text, cell.seed, cell.fixed_trials).map_err(reject)?;
            if suite.is_shuffled() {
                cell.revise("shuffled positions");
            }
            Ok(Roots::File(suite))
        }
    }
}
