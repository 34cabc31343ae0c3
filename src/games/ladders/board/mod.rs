//! Boards of either shape, and the states that a piece can have on one.

mod count_line;
mod csv_file;
pub mod file;
pub mod graph;
mod json_file;
mod jump_list;
mod loaded;
mod matrix;
#[cfg(test)]
mod tests;
mod toml_file;
pub mod track;
mod track_builder;
mod vocabulary;
mod warnings;

use std::ops::Range;

use super::rules::{Finish, Throw};
use graph::{Jump, Landing, PieceState, PowerUp, SpaceGraph, Walker};
use track::Track;

/// A piece's place and inventory, encoded as an index. A model adds further indices for house
/// rules.
pub type StateId = u32;

/// The number of possible inventories on a graph: with or without a shield, and with or without a
/// bonus.
const INVENTORIES: u32 = 4;

/// A board of either shape. A *place* is a square of a track, or the index of a graph's space.
#[derive(Clone, Debug)]
pub enum LaddersBoard {
    Track(Track),
    Graph(SpaceGraph),
}

impl LaddersBoard {
    /// The number of places, including a track's square 0.
    pub fn places(&self) -> u32 {
        match self {
            Self::Track(track) => track.goal() + 1,
            Self::Graph(graph) => graph.spaces.len() as u32,
        }
    }

    pub fn start(&self) -> PieceState {
        match self {
            Self::Track(track) => PieceState::on(track.start),
            Self::Graph(graph) => PieceState::on(graph.start),
        }
    }

    /// Makes pieces start on the square `start`, or on the space of a graph that has that id.
    pub fn set_start(&mut self, start: u32) -> Result<(), String> {
        let name = start.to_string();
        let Some(place) = (0..self.places()).find(|&place| self.name(place) == name) else {
            return Err(format!("the board has no square {start}"));
        };
        if self.is_goal(place) {
            return Err(format!("{start} is the goal; start before it"));
        }
        let jump_to_zero = self
            .jumps()
            .into_iter()
            .find(|jump| jump.from == 0 || jump.to == 0);
        match self {
            Self::Track(track) => {
                if let Some(Jump { from, to, .. }) = jump_to_zero
                    && start > 0
                {
                    return Err(format!(
                        "the jump from {from} to {to} needs square 0, which only a board that starts there has"
                    ));
                }
                track.start = place;
            }
            Self::Graph(graph) => graph.start = place,
        }
        Ok(())
    }

    pub fn is_goal(&self, place: u32) -> bool {
        match self {
            Self::Track(track) => place == track.goal(),
            Self::Graph(graph) => graph.space(place).is_goal,
        }
    }

    /// A track's last square. For a graph, the id of its goal if there is only one and it is a
    /// number.
    pub fn goal(&self) -> Option<u32> {
        match self {
            Self::Track(track) => Some(track.goal()),
            Self::Graph(graph) => {
                let goals: Vec<_> = graph.spaces.iter().filter(|space| space.is_goal).collect();
                let [only] = goals[..] else { return None };
                let id = only.name.parse().ok()?;
                (1..=track::MAX_GOAL).contains(&id).then_some(id)
            }
        }
    }

    pub fn name(&self, place: u32) -> String {
        match self {
            Self::Track(_) => place.to_string(),
            Self::Graph(graph) => graph.space(place).name.clone(),
        }
    }

    pub fn power_up(&self, place: u32) -> Option<PowerUp> {
        match self {
            Self::Track(_) => None,
            Self::Graph(graph) => graph.space(place).power_up,
        }
    }

    /// The snake or ladder that starts on `from`, if there is one.
    pub fn jump(&self, from: u32) -> Option<Jump> {
        match self {
            Self::Track(track) => {
                let to = track.leads_to(from);
                (to != from).then_some(Jump {
                    from,
                    to,
                    is_snake: to < from,
                })
            }
            Self::Graph(graph) => graph.space(from).jump,
        }
    }

    pub fn jumps(&self) -> Vec<Jump> {
        (0..self.places())
            .filter_map(|place| self.jump(place))
            .collect()
    }

    /// The column and row where a place is drawn. A track's square 0 is below square 1. If
    /// `columns` is given, the places of either kind of board zigzag in that many columns.
    pub fn position(&self, place: u32, columns: Option<u32>) -> [f32; 2] {
        match (self, columns) {
            (Self::Track(_), _) if place == 0 => [0.0, self.position(1, columns)[1] + 1.0],
            (Self::Track(track), _) => zigzag_in(
                columns.unwrap_or(default_columns(track.goal())),
                place - 1,
                track.goal(),
            ),
            (Self::Graph(_), Some(columns)) => zigzag_in(columns, place, self.places()),
            (Self::Graph(graph), None) => graph.space(place).at,
        }
    }

    /// The places that are drawn. A track's square 0 is included only if play starts there.
    pub fn drawn_places(&self) -> Range<u32> {
        match self {
            Self::Track(track) => track.start.min(1)..self.places(),
            Self::Graph(_) => 0..self.places(),
        }
    }

    /// A copy of this board with one jump removed.
    pub fn without(&self, jump: Jump) -> Self {
        let mut board = self.clone();
        match &mut board {
            Self::Track(track) => track.set_jump(jump.from, jump.from),
            Self::Graph(graph) => graph.spaces[jump.from as usize].jump = None,
        }
        board
    }

    /// The number of states for each place.
    pub fn inventories(&self) -> u32 {
        match self {
            Self::Track(_) => 1,
            Self::Graph(_) => INVENTORIES,
        }
    }

    /// Encodes a piece as a state.
    pub fn state(&self, piece: PieceState) -> StateId {
        match self {
            Self::Track(_) => piece.place,
            Self::Graph(_) => {
                piece.place * INVENTORIES
                    + 2 * StateId::from(piece.shield)
                    + StateId::from(piece.bonus)
            }
        }
    }

    /// Decodes one of the board's own states.
    pub fn piece(&self, state: StateId) -> PieceState {
        match self {
            Self::Track(_) => PieceState::on(state),
            Self::Graph(_) => PieceState {
                place: state / INVENTORIES,
                shield: state & 2 != 0,
                bonus: state & 1 != 0,
            },
        }
    }

    /// Calls `visit` with each way that a roll can end, and its probability if forks are taken at
    /// random.
    pub fn for_each_landing(
        &self,
        piece: PieceState,
        throw: Throw,
        finish: Finish,
        mut visit: impl FnMut(Landing, f64),
    ) {
        let wait = u8::from(!throw.rolls_again);
        match self {
            _ if throw.pips == 0 && !piece.bonus => visit(Landing { piece, wait }, 1.0),
            Self::Track(track) => visit(
                Landing {
                    piece: PieceState::on(track.after(piece.place, throw.pips, finish)),
                    wait,
                },
                1.0,
            ),
            Self::Graph(graph) => {
                let landings = graph.landings(Walker::new(piece, throw.pips, throw.rolls_again));
                for (landing, chance) in landings {
                    visit(landing, chance);
                }
            }
        }
    }

    /// The places that a piece walks through to end in `landing`, up to its stop and before any
    /// jump.
    pub fn route(
        &self,
        piece: PieceState,
        throw: Throw,
        finish: Finish,
        landing: Landing,
    ) -> Vec<u32> {
        match self {
            Self::Track(track) => {
                let stop = |pips| track.stop(piece.place + u32::from(pips), finish);
                let mut route: Vec<u32> = (1..=throw.pips)
                    .map(stop)
                    .collect::<Option<_>>()
                    .unwrap_or_default();
                route.dedup();
                route
            }
            Self::Graph(graph) => {
                graph.route(Walker::new(piece, throw.pips, throw.rolls_again), landing)
            }
        }
    }
}

/// The column and row, from the top left, of place `index` out of `count` places that zigzag
/// upwards from the bottom left to fill a square.
pub fn zigzag(index: u32, count: u32) -> [f32; 2] {
    zigzag_in(default_columns(count), index, count)
}

/// The number of columns in the smallest square grid that holds `count` places.
pub fn default_columns(count: u32) -> u32 {
    (count - 1).isqrt() + 1
}

/// Like [`zigzag`], for a grid with the given number of `columns`.
fn zigzag_in(columns: u32, index: u32, count: u32) -> [f32; 2] {
    let row = index / columns;
    let along = index % columns;
    let column = if row.is_multiple_of(2) {
        along
    } else {
        columns - 1 - along
    };
    [column as f32, ((count - 1) / columns - row) as f32]
}
