//! The built-in players: one that moves at random, and one for each search.

use clap::ValueEnum;

use super::game::Checkers;
use super::params;
use super::position::Move;
use super::search::{Algorithm, Search, Searcher};
use crate::arena::{Agent, Game};
use crate::random::Stream;
use crate::spec::{AgentKind, Param, Values};

pub(super) fn kinds() -> [AgentKind; 4] {
    let searching = |name, about| {
        let quiescence =
            Param::flag("quiescence", false).about("Play out captures past the horizon");
        AgentKind::new(name, about)
            .setting(params::depth())
            .setting(params::eval())
            .setting(quiescence)
    };
    [
        AgentKind::new("random", "Plays any legal move"),
        searching("minimax", "Searches every line"),
        searching("alphabeta", "Plays as minimax does, skipping lines that cannot matter"),
        searching("tuned", "Plays as minimax does, with deepening, move ordering and a table")
            .setting(params::table_mb()),
    ]
}

/// The agent that [`kinds`] declares as `name`.
pub(super) fn new(name: &str, settings: &Values, stream: Stream) -> Box<dyn Agent<Checkers>> {
    match Algorithm::from_str(name, false) {
        Ok(algorithm) => {
            Box::new(Searching { algorithm, settings: settings.clone(), searcher: None, stream })
        }
        Err(_) => Box::new(Random(stream)),
    }
}

struct Random(Stream);

impl Agent<Checkers> for Random {
    fn choose(&mut self, game: &Checkers) -> Move {
        let moves = game.legal_moves();
        moves[self.0.below(moves.len())]
    }
}

struct Searching {
    algorithm: Algorithm,
    settings: Values,
    /// Made at the first move, when the rules are known.
    searcher: Option<Searcher>,
    stream: Stream,
}

impl Agent<Checkers> for Searching {
    fn choose(&mut self, game: &Checkers) -> Move {
        let searcher = self.searcher.get_or_insert_with(|| {
            let mut search = Search::new(self.algorithm, game.rules, self.settings.get("depth"));
            search.eval = params::chosen(&self.settings, "eval");
            search.quiescence = self.settings.get("quiescence");
            if self.algorithm == Algorithm::Tuned {
                search.table_mb = self.settings.get("table_mb");
            }
            Searcher::new(search)
        });
        // The first best move of a shuffled list is any of the best with equal chance.
        let mut moves = game.legal_moves();
        self.stream.shuffle(&mut moves);
        searcher.first_best(game.position, &moves)
    }
}
