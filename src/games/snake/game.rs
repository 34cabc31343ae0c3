//! Snake as a player is asked about it.

use serde::Serialize;

use super::grid::Direction;
use super::state::Board;
use crate::matches::GameState;

#[derive(Serialize)]
struct ProtocolState {
    size: usize,
    body: Vec<[usize; 2]>,
    apple: [usize; 2],
}

impl GameState for Board {
    type Move = Direction;

    const NAME: &'static str = "snake";

    /// Those that do not kill at once.
    fn legal_moves(&self) -> Vec<Direction> {
        self.snake.legal_moves().collect()
    }

    fn move_name(&self, chosen: Direction) -> impl std::fmt::Display {
        chosen.name()
    }

    fn parse_move(&self, text: &str) -> Result<Direction, String> {
        match Direction::parse(text) {
            Some(direction) if self.snake.allows(direction) => Ok(direction),
            Some(direction) => Err(self.snake.hazard(direction).to_owned()),
            None => Err(format!("{text:?} is not a direction")),
        }
    }

    /// A program's author sees no board, and needs to be told what it replied.
    fn parse_reply(&self, text: &str) -> Result<Direction, String> {
        self.parse_move(text).map_err(|_| {
            let legal: Vec<&str> = self.snake.legal_moves().map(Direction::name).collect();
            format!("{text:?} is not among {}", legal.join(", "))
        })
    }

    fn protocol_state(&self) -> Option<impl Serialize> {
        Some(ProtocolState {
            size: self.size(),
            body: self.body().collect(),
            apple: self.apple(),
        })
    }
}
