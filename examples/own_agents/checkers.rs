//! Counts the captures that each move leads to.

use ludometer::checkers::{Checkers, Move};
use ludometer::{Agent, AgentKind, Game, GameState, Param, Stream};

pub fn kind() -> AgentKind<Checkers> {
    let depth = Param::int("depth", 3, 1..=8).about("Plies to look ahead");
    AgentKind::new(
        "mine",
        "Takes more pieces than it gives",
        |_, settings, stream| Trader {
            depth: settings.get("depth"),
            stream,
        },
    )
    .setting(depth)
}

struct Trader {
    depth: u32,
    stream: Stream,
}

impl Agent<Checkers> for Trader {
    fn choose(&mut self, game: &Checkers) -> Move {
        // Ties are broken by the agent's own stream, so its games vary and yet can be repeated.
        let mut legal = game.legal_moves();
        self.stream.shuffle(&mut legal);
        legal
            .into_iter()
            .max_by_key(|&each| gain(game, each, self.depth))
            .expect("there is a legal move")
    }
}

/// The pieces taken minus the pieces lost within `depth` plies, if both sides take all they can.
fn gain(game: &Checkers, chosen: Move, depth: u32) -> i32 {
    let taken = chosen.captures() as i32;
    if depth == 1 {
        return taken;
    }
    let mut after = game.clone();
    after.play(chosen);
    let replies = if after.outcome().is_none() {
        after.legal_moves()
    } else {
        Vec::new()
    };
    taken
        - replies
            .into_iter()
            .map(|reply| gain(&after, reply, depth - 1))
            .max()
            .unwrap_or(0)
}
