//! Draws a game, as a replay for the report and as a view for play in the browser, and writes it as
//! PDN.

use std::rc::Rc;

use super::board::DarkSquare;
use super::notation::pdn;
use super::position::{Colour, Move, Piece, Position};
use super::state::Checkers;
use crate::matches::{GameRecord, Outcome, Scoresheet, Side};
use crate::model::scene::{Change, Look, Moment, PieceId, Replay, Shape, Spot};
use crate::model::session::{Choice, Stop, View};

/// The width of the frame that holds the row letters and column numbers. A square's side is 1.
const MARGIN: f32 = 0.45;
const LIGHT_SQUARE: &str = "#f0dcb8";
const DARK_SQUARE: &str = "#a5774f";
const FRAME: &str = "#5b3d26";
const GOLD: &str = "#e6a800";
/// The colours of Black's and White's pieces.
pub(super) const PIECE_COLOURS: [&str; 2] = ["#26221f", "#fbf7ee"];
/// Moves in play are animated faster than in a replay, because a person is waiting for them.
const LIVE_PACE: f32 = 3.5;

const BROWSER_HELP: &str = "Win by leaving the other side no move. Men go diagonally forward, kings both ways, and a jump captures. \
    Click a marked piece and then each square that it lands on, or drag it.";

/// The four kinds of piece. A [`Look`] is an index into this array.
const LOOKS: [Piece; 4] = [
    Piece {
        side: Colour::Black,
        king: false,
    },
    Piece {
        side: Colour::Black,
        king: true,
    },
    Piece {
        side: Colour::White,
        king: false,
    },
    Piece {
        side: Colour::White,
        king: true,
    },
];

/// The side whose first row is at the bottom of the picture. Diagrams have White there.
#[derive(Clone, Copy)]
struct Orientation {
    bottom: Colour,
}

impl Orientation {
    /// The distance from the picture's top or left edge to the middle of a row or a column.
    fn offset(self, line: u8) -> f32 {
        let line = match self.bottom {
            Colour::White => line,
            Colour::Black => 7 - line,
        };
        MARGIN + f32::from(line) + 0.5
    }

    fn centre(self, square: DarkSquare) -> [f32; 2] {
        [square.column, square.row].map(|line| self.offset(line))
    }
}

/// The replay of a game, with one frame for the start and one for each ply.
pub(super) fn replay(record: &GameRecord<Checkers>) -> Replay {
    let sheet = record.scoresheet();
    let opening = record.opening;
    Replay {
        title: sheet.title(),
        frames: frames(
            record.start.position,
            &record.moves,
            opening,
            &draw_caption(&sheet).unwrap_or(sheet.verdict()),
        ),
        moment: Some(Moment {
            label: "End of the opening".into(),
            frame: opening,
        }),
        ..empty_replay(Orientation {
            bottom: Colour::White,
        })
    }
}

/// Adds the board to a view of a game under way, with the side of `viewer` at the bottom, and the
/// legal moves too if `offers_moves`.
pub(super) fn draw(
    sheet: &Scoresheet<Checkers>,
    viewer: Option<Side>,
    offers_moves: bool,
    view: &mut View,
) {
    let bottom = match viewer {
        Some(Side::First) => Colour::Black,
        Some(Side::Second) | None => Colour::White,
    };
    view.board = Some(Rc::new(Replay {
        pace: LIVE_PACE,
        ..empty_replay(Orientation { bottom })
    }));
    view.help = BROWSER_HELP.to_owned();
    view.spot_outline = Some(Shape::rect([-0.5; 2], [1.0; 2]));
    if let Some(caption) = draw_caption(sheet) {
        view.status = caption;
    }
    let mut pieces = PieceTracker::new(sheet.start.position);
    if let Some((&latest, earlier)) = sheet.moves.split_last() {
        for &played in earlier {
            pieces.play(played);
        }
        view.before = pieces.placements();
        view.latest = pieces.play(latest);
        view.highlights = latest.path().into_iter().map(spot).collect();
    } else {
        view.before = pieces.placements();
    }
    if offers_moves {
        for legal in sheet.final_position().sorted_moves() {
            view.choices.push(Choice {
                name: legal.to_string(),
                stops: legal.path().into_iter().map(stop).collect(),
                preview: pieces.clone().play(legal),
                ..Choice::default()
            });
        }
    }
}

fn stop(square: DarkSquare) -> Stop {
    Stop {
        spot: spot(square),
        name: square.to_string(),
    }
}

/// A replay with the board and the looks of the pieces, but no frames yet.
fn empty_replay(orientation: Orientation) -> Replay {
    Replay {
        size: [8.0 + 2.0 * MARGIN; 2],
        board: board(orientation),
        spots: DarkSquare::all()
            .map(|square| orientation.centre(square))
            .collect(),
        looks: LOOKS.map(shapes).into(),
        pace: 2.0,
        ..Replay::default()
    }
}

/// A sentence that names the rule that drew the game, or `None` if no rule did.
fn draw_caption(sheet: &Scoresheet<Checkers>) -> Option<String> {
    let rule = sheet.final_position().draw_rule()?;
    Some(format!("Draw by {rule}"))
}

/// The game as PDN.
pub(super) fn transcript(sheet: &Scoresheet<Checkers>) -> String {
    let verdict = draw_caption(sheet).unwrap_or(sheet.verdict_by_side());
    let result = match sheet.outcome() {
        Some(Outcome::Win(Side::First)) => "1-0",
        Some(Outcome::Win(Side::Second)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    };
    let round = sheet.trial.map(|trial| trial.to_string());
    let mut tags = match &round {
        Some(round) => vec![("Event", "checkers.match"), ("Round", round)],
        None => vec![("Event", "Casual game")],
    };
    let [black, white] = sheet.players;
    tags.extend([
        ("Black", black),
        ("White", white),
        ("Termination", &verdict),
    ]);
    let game = pdn::PdnGame {
        rules: sheet.start.rules,
        start: sheet.start.position,
        moves: sheet.moves.to_vec(),
    };
    game.write(&tags, result)
}

/// The changes that each frame makes. The first `opening` plies are captioned as given, and the
/// last caption ends with `verdict`.
fn frames(start: Position, moves: &[Move], opening: usize, verdict: &str) -> Vec<Vec<Change>> {
    // Black's moves open each numbered pair, so a game that White starts skips one ply.
    let skipped = usize::from(start.turn == Colour::White);
    let mut pieces = PieceTracker::new(start);
    let mut first_frame = pieces.placements();
    first_frame.push(Change::Say(format!("{} moves first", start.turn)));
    let mut frames = vec![first_frame];
    for (ply, &played) in moves.iter().enumerate() {
        let number = (ply + skipped) / 2 + 1;
        let mut caption = format!("{number}. {} plays {played}", pieces.position.turn);
        if ply + 1 == moves.len() {
            caption += &format!(". {verdict}");
        } else if ply < opening {
            caption += " (given opening)";
        }
        frames.push([vec![Change::Say(caption)], pieces.play(played)].concat());
    }
    frames
}

/// Follows each piece through a game. A piece's id is the index of the spot that it started on.
#[derive(Clone)]
struct PieceTracker {
    position: Position,
    /// For each spot, the piece that last stood on it.
    piece_on: [PieceId; 32],
}

impl PieceTracker {
    fn new(position: Position) -> Self {
        Self {
            position,
            piece_on: std::array::from_fn(PieceId),
        }
    }

    /// The changes that place every piece on an empty board.
    fn placements(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for square in DarkSquare::all() {
            if let Some(piece) = self.position.piece_on(square) {
                let spot = spot(square);
                changes.push(Change::Place(self.piece_on[spot.0], look(piece), spot));
            }
        }
        changes
    }

    /// Makes a move, and returns the changes that animate it.
    fn play(&mut self, played: Move) -> Vec<Change> {
        let from = DarkSquare::from_bit(played.from);
        let to = DarkSquare::from_bit(played.to);
        let piece = self.piece_on[spot(from).0];
        let mut changes = Vec::new();
        if played.is_capture() {
            for jump in played.path().windows(2) {
                let over = DarkSquare {
                    row: jump[0].row.midpoint(jump[1].row),
                    column: jump[0].column.midpoint(jump[1].column),
                };
                changes.push(Change::Hop(piece, spot(jump[1])));
                changes.push(Change::Remove(self.piece_on[spot(over).0]));
            }
        } else {
            changes.push(Change::Slide(piece, spot(to)));
        }
        self.piece_on[spot(to).0] = piece;
        let before = self.position.piece_on(from);
        self.position = self.position.after(played);
        if let Some(after) = self.position.piece_on(to)
            && Some(after) != before
        {
            // The man has been crowned.
            changes.push(Change::Place(piece, look(after), spot(to)));
        }
        changes
    }
}

/// A square's index among the replay's spots.
fn spot(square: DarkSquare) -> Spot {
    Spot(usize::from(square.number() - 1))
}

/// A piece's index in [`LOOKS`].
fn look(piece: Piece) -> Look {
    Look(
        LOOKS
            .iter()
            .position(|&look| look == piece)
            .expect("every piece has a look"),
    )
}

/// The empty board, with its square numbers and its row and column labels.
fn board(orientation: Orientation) -> Vec<Shape> {
    let mut shapes = vec![
        Shape::rect([0.0; 2], [8.0 + 2.0 * MARGIN; 2]).fill(FRAME),
        Shape::rect([MARGIN; 2], [8.0; 2]).fill(LIGHT_SQUARE),
    ];
    for square in DarkSquare::all() {
        let [x, y] = orientation.centre(square);
        shapes.push(Shape::rect([x - 0.5, y - 0.5], [1.0; 2]).fill(DARK_SQUARE));
        shapes.push(Shape::text([x - 0.37, y - 0.39], 0.18, square.to_string()).fill("#fff8ec"));
    }
    for line in 0..8 {
        let along = orientation.offset(line);
        let label =
            |at, name: u8| Shape::text(at, 0.28, char::from(name + line)).fill(LIGHT_SQUARE);
        shapes.extend([
            label([MARGIN / 2.0, along], b'A'),
            label([along, MARGIN / 2.0], b'1'),
        ]);
    }
    shapes
}

/// The shapes that draw one piece, centred on the origin.
fn shapes(piece: Piece) -> Vec<Shape> {
    let (fill, ridge) = match piece.side {
        Colour::Black => (PIECE_COLOURS[0], "#6b635c"),
        Colour::White => (PIECE_COLOURS[1], "#b9ae9a"),
    };
    let top = if piece.king {
        Shape::path("M-.19 .13L-.22-.12-.1-.02 0-.18 .1-.02 .22-.12 .19 .13Z")
            .fill(GOLD)
            .stroke(FRAME, 0.015)
    } else {
        Shape::circle([0.0; 2], 0.23).stroke(ridge, 0.025)
    };
    vec![
        Shape::circle([0.0; 2], 0.36)
            .fill(fill)
            .stroke("#1a1410", 0.025),
        top,
    ]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::super::movegen::CheckersRules;
    use super::super::testing::random_game;
    use super::*;

    #[test]
    fn every_frame_shows_the_position_of_its_ply() {
        for seed in 0..50 {
            let moves = random_game(CheckersRules::English, Position::START, seed);
            let mut position = Position::START;
            let mut shown = BTreeMap::new();
            for (ply, frame) in frames(position, &moves, 0, "").into_iter().enumerate() {
                for change in frame {
                    match change {
                        Change::Place(piece, look, spot) => _ = shown.insert(piece, (spot, look)),
                        Change::Hop(piece, spot) | Change::Slide(piece, spot) => {
                            shown.get_mut(&piece).unwrap().0 = spot
                        }
                        Change::Remove(piece) => _ = shown.remove(&piece).unwrap(),
                        _ => {}
                    }
                }
                let mut seen: Vec<_> = shown.values().copied().collect();
                seen.sort_unstable();
                let real = DarkSquare::all()
                    .filter_map(|at| Some((spot(at), look(position.piece_on(at)?))));
                assert_eq!(seen, real.collect::<Vec<_>>(), "seed {seed}, ply {ply}");
                position = moves
                    .get(ply)
                    .map_or(position, |&played| position.after(played));
            }
        }
    }
}
