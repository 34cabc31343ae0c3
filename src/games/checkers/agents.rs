//! The built-in checkers agents `minimax`, `alphabeta` and `tuned`, one for each exact search.

use std::time::Duration;

use super::params;
use super::position::Move;
use super::search::{MinimaxConfig, MinimaxSearcher, MinimaxVariant};
use super::state::Checkers;
use crate::matches::{Agent, AgentKind};
use crate::model::spec::{Param, Values, choice_name};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// Declares the three agents.
pub(super) fn kinds() -> [AgentKind<Checkers>; 3] {
    [
        agent_kind(MinimaxVariant::Minimax, "Searches every sequence of moves, to a fixed depth"),
        agent_kind(
            MinimaxVariant::Alphabeta,
            "Chooses the same moves as minimax, with alpha-beta pruning",
        ),
        agent_kind(
            MinimaxVariant::Tuned,
            "Chooses the same moves as minimax, with iterative deepening, move ordering and a transposition table",
        )
        .setting(params::table_mb()),
    ]
}

/// Declares the agent for `algorithm`, with the settings that all three agents share.
fn agent_kind(algorithm: MinimaxVariant, about: &str) -> AgentKind<Checkers> {
    let make = move |start: &Checkers, settings: &Values, stream| {
        MinimaxAgent::new(algorithm, start, settings, stream)
    };
    AgentKind::new(&choice_name(&algorithm), about, make)
        .setting(params::depth().budget())
        .setting(params::eval())
        .setting(
            Param::flag("quiescence", false)
                .about("Keep searching captures beyond the depth limit"),
        )
}

/// An agent that plays a best move of an exact search, and breaks ties at random.
struct MinimaxAgent {
    searcher: MinimaxSearcher,
    stream: Stream,
}

impl MinimaxAgent {
    fn new(algorithm: MinimaxVariant, start: &Checkers, settings: &Values, stream: Stream) -> Self {
        let mut config = MinimaxConfig::new(algorithm, start.rules, settings.get("depth"));
        config.eval = settings.choice("eval");
        config.quiescence = settings.get("quiescence");
        if algorithm == MinimaxVariant::Tuned {
            config.table_mb = settings.get("table_mb");
        }
        Self {
            searcher: MinimaxSearcher::new(config),
            stream,
        }
    }

    /// The legal moves in random order. The search returns the first best move in the list, so all
    /// equally good moves have the same chance.
    fn shuffled_moves(&mut self, game: &Checkers) -> Vec<Move> {
        let mut moves = game.sorted_moves();
        self.stream.shuffle(&mut moves);
        moves
    }
}

impl Agent<Checkers> for MinimaxAgent {
    fn choose(&mut self, game: &Checkers) -> Move {
        let moves = self.shuffled_moves(game);
        self.searcher.first_best(game.position, &moves)
    }

    fn choose_within(&mut self, game: &Checkers, time: Duration) -> Move {
        let moves = self.shuffled_moves(game);
        self.searcher
            .first_best_before(Deadline::after(time), game.position, &moves)
    }
}
