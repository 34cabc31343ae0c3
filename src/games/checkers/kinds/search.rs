//! The kind `checkers.search`, which measures the nodes, time and memory of one search.

use std::sync::Arc;

use crate::games::checkers::position::Position;
use crate::games::checkers::search::{MinimaxConfig, MinimaxSearcher, MinimaxVariant};
use crate::games::checkers::suite::PositionSuite;
use crate::games::checkers::{openings, params};
use crate::model::experiment::{Cell, CellProperties, Experiment, Trial};
use crate::model::spec::{Chart, Kind, Metric, Param, Theory};
use crate::support::error::Result;

/// One cell of `checkers.search`: the settings of a search, and the positions to run it on.
pub struct SearchCost {
    config: MinimaxConfig,
    positions: PositionSource,
}

/// The source of the position that each trial searches.
enum PositionSource {
    /// One position for every trial.
    One(Position),
    /// A random midgame position for each trial.
    Midgames,
    /// The positions of a user's file, one for each trial.
    File(Arc<PositionSuite>),
}

impl Experiment for SearchCost {
    fn kind() -> Kind {
        let by_depth = |metric| Chart::mean(metric).x("depth").log_y();
        let algorithm = Param::variant_of::<MinimaxVariant>("algorithm")
            .about("The search algorithm; all of them find the same value");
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
        let config = MinimaxConfig {
            algorithm: values.choice("algorithm"),
            rules: values.choice("rules"),
            depth: cell.get("depth"),
            eval: values.choice("eval"),
            quiescence: false,
            table_mb: cell.get("table_mb"),
        };
        Ok(SearchCost {
            config,
            positions: PositionSource::from_cell(cell)?,
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let root = match &self.positions {
            PositionSource::One(position) => *position,
            PositionSource::Midgames => openings::midgame(self.config.rules, &mut trial.world()),
            PositionSource::File(suite) => suite.for_trial(trial.number()),
        };
        let (value, nodes, stack) = trial.measure(|| {
            let mut searcher = MinimaxSearcher::new(self.config);
            (searcher.value(root), searcher.nodes(), searcher.stack())
        });
        trial.record("value", value);
        trial.record("nodes", nodes);
        trial.record("stack", stack);
        Ok(())
    }

    fn properties(&self) -> CellProperties {
        let cycle = if let PositionSource::File(suite) = &self.positions {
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
        match &self.positions {
            PositionSource::File(suite) => Theory::default().note(suite.summary()),
            PositionSource::One(_) | PositionSource::Midgames => Theory::default(),
        }
    }
}

impl PositionSource {
    /// Interprets the `position` parameter as `start`, `midgame`, a FEN or the name of a file.
    fn from_cell(cell: &Cell) -> Result<PositionSource> {
        let name = cell.get::<&str>("position").trim();
        let reject = |reason| cell.reject("position", reason);
        if name.eq_ignore_ascii_case("start") {
            Ok(PositionSource::One(Position::START))
        } else if name.eq_ignore_ascii_case("midgame") {
            Ok(PositionSource::Midgames)
        } else if name.contains(':') && !name.contains(['/', '\\']) {
            name.parse().map(PositionSource::One).map_err(reject)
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
            Ok(PositionSource::File(suite))
        }
    }
}
