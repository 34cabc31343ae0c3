//! Flat Monte Carlo: random games after each legal move, with no tree.

use ludometer::hex::{Hex, Move};
use ludometer::{Agent, AgentKind, Game, GameState, Outcome, Param, Stream};

pub fn kind() -> AgentKind<Hex> {
    let games = Param::int("games", 10, 1..=100_000).about("Random games after each legal move");
    AgentKind::new(
        "mine",
        "Plays the move that wins the most random games",
        |_, settings, stream| Flat {
            games: settings.get("games"),
            stream,
        },
    )
    .setting(games)
}

struct Flat {
    games: u32,
    stream: Stream,
}

impl Agent<Hex> for Flat {
    fn choose(&mut self, game: &Hex) -> Move {
        let win = Some(Outcome::Win(game.to_move()));
        let wins = |&first: &Move| {
            (0..self.games)
                .filter(|_| random_game(game, first, &mut self.stream) == win)
                .count()
        };
        game.legal_moves()
            .into_iter()
            .max_by_key(wins)
            .expect("there is a legal move")
    }
}

fn random_game(start: &Hex, first: Move, stream: &mut Stream) -> Option<Outcome> {
    let mut game = start.clone();
    game.play(first);
    let mut stones = game.legal_moves();
    stones.retain(|&each| each != Move::Swap);
    stream.shuffle(&mut stones);
    while let (None, Some(stone)) = (game.outcome(), stones.pop()) {
        game.play(stone);
    }
    game.outcome()
}
