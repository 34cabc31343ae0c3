//! Heads for the apple, but keeps out of pockets.

use std::collections::HashSet;

use ludometer::snake::{Board, Direction};
use ludometer::{Agent, AgentKind, GameState, Param};

const DIRECTIONS: [Direction; 4] = [
    Direction::Up,
    Direction::Right,
    Direction::Down,
    Direction::Left,
];

pub fn kind() -> AgentKind<Board> {
    let room = Param::int("room", 50, 0..=20_000).about("Empty squares to keep within reach");
    AgentKind::new(
        "mine",
        "Heads for the apple, but keeps out of pockets",
        |_, settings, _| Wary {
            room: settings.get("room"),
        },
    )
    .setting(room)
}

struct Wary {
    room: usize,
}

impl Agent<Board> for Wary {
    fn choose(&mut self, board: &Board) -> Direction {
        let cost = |&direction: &Direction| {
            let square = board.next_to(board.head(), direction)?;
            let distance: usize = [0, 1]
                .map(|axis| square[axis].abs_diff(board.apple()[axis]))
                .iter()
                .sum();
            Some((
                self.room.saturating_sub(self.reach(board, square)),
                distance,
            ))
        };
        board
            .legal_moves()
            .into_iter()
            .min_by_key(cost)
            .expect("there is a legal move")
    }
}

impl Wary {
    /// How many empty squares can be reached from `start`, counting no further than needed.
    fn reach(&self, board: &Board, start: [usize; 2]) -> usize {
        let (mut seen, mut stack) = (HashSet::from([start]), vec![start]);
        while let Some(square) = stack.pop().filter(|_| seen.len() < self.room) {
            let around = DIRECTIONS
                .iter()
                .filter_map(|&direction| board.next_to(square, direction));
            stack.extend(around.filter(|&next| board.is_empty(next) && seen.insert(next)));
        }
        seen.len()
    }
}
