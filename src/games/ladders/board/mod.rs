//! Boards of either shape, and the states that a piece can have on one.

mod count_line;
mod csv_file;
mod doubts;
mod draft;
pub mod file;
pub mod graph;
mod json_file;
mod matrix;
#[cfg(test)]
mod tests;
mod toml_file;
pub mod track;
mod words;

use std::ops::Range;

use super::rules::{Finish, Throw};
use graph::{Graph, Jump, Piece, PowerUp, Rest, Walker};
use track::Track;

/// A piece's place and inventory, as an index.
pub type State = u32;

/// With and without each of a shield and a bonus.
const INVENTORIES: u32 = 4;

/// A *place* is a square of a track or the index of a graph's space.
#[derive(Clone, Debug)]
pub enum Board {
    Track(Track),
    Graph(Graph),
}

impl Board {
    pub fn places(&self) -> u32 {
        match self {
            Self::Track(track) => track.goal() + 1,
            Self::Graph(graph) => graph.spaces.len() as u32,
        }
    }

    pub fn start(&self) -> Piece {
        match self {
            Self::Track(track) => Piece::on(track.start),
            Self::Graph(graph) => Piece::on(graph.start),
        }
    }

    pub fn is_goal(&self, place: u32) -> bool {
        match self {
            Self::Track(track) => place == track.goal(),
            Self::Graph(graph) => graph.space(place).is_goal,
        }
    }

    /// The last square, or the id of a graph's one goal if that is a number.
    pub fn goal(&self) -> Option<u32> {
        match self {
            Self::Track(track) => Some(track.goal()),
            Self::Graph(graph) => {
                match Vec::from_iter(graph.spaces.iter().filter(|it| it.is_goal))[..] {
                    [only] => only
                        .name
                        .parse()
                        .ok()
                        .filter(|id| (1..=track::MAX_GOAL).contains(id)),
                    _ => None,
                }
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

    /// The column and row where a place is drawn. A track's square 0 is below its first.
    /// With `columns`, the places of any board zigzag in so many.
    pub fn position(&self, place: u32, columns: Option<u32>) -> [f32; 2] {
        match (self, columns) {
            (Self::Track(_), _) if place == 0 => [0.0, self.position(1, columns)[1] + 1.0],
            (Self::Track(track), _) => zigzag_in(
                columns.unwrap_or(usual_columns(track.goal())),
                place - 1,
                track.goal(),
            ),
            (Self::Graph(_), Some(columns)) => zigzag_in(columns, place, self.places()),
            (Self::Graph(graph), None) => graph.space(place).at,
        }
    }

    /// The places that are part of the board, which a track's square 0 is only if play starts there.
    pub fn drawn_places(&self) -> Range<u32> {
        match self {
            Self::Track(track) => track.start.min(1)..self.places(),
            Self::Graph(_) => 0..self.places(),
        }
    }

    pub fn without(&self, jump: Jump) -> Self {
        let mut board = self.clone();
        match &mut board {
            Self::Track(track) => track.set_jump(jump.from, jump.from),
            Self::Graph(graph) => graph.spaces[jump.from as usize].jump = None,
        }
        board
    }

    /// The states of each place.
    pub fn inventories(&self) -> u32 {
        match self {
            Self::Track(_) => 1,
            Self::Graph(_) => INVENTORIES,
        }
    }

    pub fn state(&self, piece: Piece) -> State {
        match self {
            Self::Track(_) => piece.place,
            Self::Graph(_) => {
                piece.place * INVENTORIES + 2 * State::from(piece.shield) + State::from(piece.bonus)
            }
        }
    }

    pub fn piece(&self, state: State) -> Piece {
        match self {
            Self::Track(_) => Piece::on(state),
            Self::Graph(_) => Piece {
                place: state / INVENTORIES,
                shield: state & 2 != 0,
                bonus: state & 1 != 0,
            },
        }
    }

    /// Gives `each` every way that a roll can end, and its chance if forks are taken at random.
    pub fn rests(
        &self,
        piece: Piece,
        throw: Throw,
        finish: Finish,
        mut each: impl FnMut(Rest, f64),
    ) {
        let wait = u8::from(!throw.rolls_again);
        match self {
            _ if throw.pips == 0 && !piece.bonus => each(Rest { piece, wait }, 1.0),
            Self::Track(track) => each(
                Rest {
                    piece: Piece::on(track.after(piece.place, throw.pips, finish)),
                    wait,
                },
                1.0,
            ),
            Self::Graph(graph) => {
                let rests = graph.rests(Walker::new(piece, throw.pips, throw.rolls_again));
                rests
                    .into_iter()
                    .for_each(|(rest, chance)| each(rest, chance));
            }
        }
    }

    /// The places that a piece walks through, up to its stop and before any jump, to end in `rest`.
    pub fn route(&self, piece: Piece, throw: Throw, finish: Finish, rest: Rest) -> Vec<u32> {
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
                graph.route(Walker::new(piece, throw.pips, throw.rolls_again), rest)
            }
        }
    }
}

/// Column and row, from the top left, of the `index`-th of `count` places that zigzag upwards
/// from the bottom left to fill a square.
pub fn zigzag(index: u32, count: u32) -> [f32; 2] {
    zigzag_in(usual_columns(count), index, count)
}

pub fn usual_columns(count: u32) -> u32 {
    (count - 1).isqrt() + 1
}

/// The same in so many `columns`.
fn zigzag_in(columns: u32, index: u32, count: u32) -> [f32; 2] {
    let (row, along) = (index / columns, index % columns);
    let column = if row.is_multiple_of(2) {
        along
    } else {
        columns - 1 - along
    };
    [column as f32, ((count - 1) / columns - row) as f32]
}
