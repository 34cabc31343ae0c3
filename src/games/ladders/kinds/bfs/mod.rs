//! `ladders.bfs`: what it costs to find the shortest game on a random board.

mod search;

use crate::games::ladders::board::track::Track;
use crate::model::experiment::{Cell, Experiment, Trial};
use crate::model::spec::{Chart, Kind, Metric, Param};
use crate::support::error::Result;
use crate::support::random::Stream;
use search::{BfsAnswer, BfsReport};

/// The maximum side of a board, which gives about four million squares.
const MAX_SIDE: i64 = 2048;

/// The search under test: with a visited set, or over the whole tree of dice sequences.
#[derive(Clone, Copy, clap::ValueEnum)]
enum BfsVariant {
    /// Breadth-first search that marks each square as visited, and so expands it only once.
    Visited,
    /// Breadth-first search that marks nothing, and so expands a square for every route to it.
    Tree,
}

/// One cell of `ladders.bfs`.
pub struct Bfs {
    side: u32,
    density: f64,
    search: fn(&Track) -> BfsReport,
}

impl Experiment for Bfs {
    fn kind() -> Kind {
        let growth = |metric| Chart::mean(metric).x("side").log_x().log_y();
        let density = "The fraction of squares that have a jump, each to a uniformly random square";
        let search = "Whether BFS marks visited squares (visited), or does not (tree, up to 1,000,000 nodes)";
        Kind::new(
            "ladders.bfs",
            "Snakes and ladders: the cost of finding the shortest game",
        )
        .param(Param::int("side", 10, 2..=MAX_SIDE).about("The board has side × side squares"))
        .param(Param::float("density", 0.1, 0.0..=1.0).about(density))
        .param(
            Param::variant_of::<BfsVariant>("search")
                .about(search)
                .treatment(),
        )
        .metric(Metric::count("min_rolls", "Shortest game", "rolls").headline())
        .metric(
            Metric::count("nodes", "Search work", "nodes")
                .lower_is_better()
                .headline(),
        )
        .metric(Metric::count("queue_peak", "Longest queue", "nodes").lower_is_better())
        .metric(Metric::yes_no("capped", "The search runs out of nodes").marks_capped())
        .metric(Metric::time().headline())
        .metric(Metric::heap().headline())
        .chart(growth("nodes"))
        .chart(growth("queue_peak"))
        .chart(growth("time"))
        .chart(growth("heap"))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let search = match cell.values.choice("search") {
            BfsVariant::Visited => search::visited,
            BfsVariant::Tree => search::tree,
        };
        Ok(Self {
            side: cell.get("side"),
            density: cell.get("density"),
            search,
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let goal = self.side * self.side;
        // A board with no jumps asks for no random stream, which shows that its counts are exact.
        let track = if self.density == 0.0 {
            Track::plain(1, goal)
        } else {
            random_track(goal, self.density, &mut trial.world())
        };
        let search = trial.measure(|| (self.search)(&track));
        if let BfsAnswer::Dice(dice) = &search.answer {
            trial.record("min_rolls", dice.len());
        }
        trial.record("nodes", search.nodes);
        trial.record("queue_peak", search.queue_peak);
        trial.record("capped", search.answer == BfsAnswer::Capped);
        Ok(())
    }
}

/// A random track that starts on square 1. Each square between the start and the goal has a jump
/// with probability `density`.
pub fn random_track(goal: u32, density: f64, stream: &mut Stream) -> Track {
    let mut track = Track::plain(1, goal);
    for square in 2..goal {
        if stream.unit() < density {
            track.set_jump(square, 1 + stream.below(goal as usize) as u32);
        }
    }
    track
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::ladders::board::LaddersBoard;
    use crate::games::ladders::exact::shortest::ShortestGames;
    use crate::games::ladders::testing::standard;

    #[test]
    fn both_searches_find_the_dice_that_the_exact_analysis_does() {
        let mut stream = Stream::new(1);
        for side in (2..=30).cycle().take(300) {
            let track = random_track(side * side, 0.9 * stream.unit(), &mut stream);
            let shortest =
                ShortestGames::find(&standard(LaddersBoard::Track(track.clone())).allowed);
            let wanted =
                shortest.map_or(BfsAnswer::Unreachable, |game| BfsAnswer::Dice(game.dice()));
            assert_eq!(search::visited(&track).answer, wanted);
            if matches!(&wanted, BfsAnswer::Dice(dice) if dice.len() <= 5) {
                assert_eq!(search::tree(&track).answer, wanted);
            }
        }
    }

    #[test]
    fn on_an_empty_board_one_search_meets_each_square_and_the_other_each_sequence() {
        let track = Track::plain(1, 25);
        assert_eq!(search::visited(&track).nodes, 25);
        assert_eq!(search::tree(&track).nodes, 1 + 6 + 36 + 216 + 1296);
    }

    #[test]
    fn the_tree_search_stops_at_its_budget() {
        let search = search::tree(&Track::plain(1, 100));
        assert_eq!(
            (search.answer, search.nodes),
            (BfsAnswer::Capped, 1_000_000)
        );
    }

    #[test]
    fn proper_search_handles_side_1000() {
        let BfsAnswer::Dice(dice) = search::visited(&Track::plain(1, 1_000_000)).answer else {
            panic!("it is reachable")
        };
        assert_eq!(dice.len(), 166_667);
    }
}
