//! The players that come with checkers: one for each search.

use std::time::Duration;

use super::params;
use super::position::Move;
use super::search::{Algorithm, Search, Searcher};
use super::state::Checkers;
use crate::matches::{Agent, AgentKind};
use crate::model::spec::{Param, Values, choice_name};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

pub(super) fn kinds() -> [AgentKind<Checkers>; 3] {
    let searching = |algorithm, about| {
        let make = move |start: &Checkers, settings: &Values, stream| {
            Searching::new(algorithm, start, settings, stream)
        };
        AgentKind::new(&choice_name(&algorithm), about, make)
            .setting(params::depth().budget())
            .setting(params::eval())
            .setting(Param::flag("quiescence", false).about("Play out captures past the horizon"))
    };
    [
        searching(Algorithm::Minimax, "Searches every line"),
        searching(
            Algorithm::Alphabeta,
            "Plays as minimax does, skipping lines that cannot matter",
        ),
        searching(
            Algorithm::Tuned,
            "Plays as minimax does, with deepening, move ordering and a table",
        )
        .setting(params::table_mb()),
    ]
}

struct Searching {
    searcher: Searcher,
    stream: Stream,
}

impl Searching {
    fn new(algorithm: Algorithm, start: &Checkers, settings: &Values, stream: Stream) -> Self {
        let mut search = Search::new(algorithm, start.rules, settings.get("depth"));
        search.eval = settings.choice("eval");
        search.quiescence = settings.get("quiescence");
        if algorithm == Algorithm::Tuned {
            search.table_mb = settings.get("table_mb");
        }
        Self {
            searcher: Searcher::new(search),
            stream,
        }
    }

    /// The first best move of a shuffled list is any of the best with equal chance.
    fn shuffled(&mut self, game: &Checkers) -> Vec<Move> {
        let mut moves = game.sorted_moves();
        self.stream.shuffle(&mut moves);
        moves
    }
}

impl Agent<Checkers> for Searching {
    fn choose(&mut self, game: &Checkers) -> Move {
        let moves = self.shuffled(game);
        self.searcher.first_best(game.position, &moves)
    }

    fn choose_within(&mut self, game: &Checkers, time: Duration) -> Move {
        let moves = self.shuffled(game);
        self.searcher
            .first_best_by(Deadline::after(time), game.position, &moves)
    }
}
