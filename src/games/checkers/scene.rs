//! Turns a finished game into an animated replay for the report, and into a PDN transcript.

use super::board::DarkSquare;
use super::notation::pdn;
use super::position::{Colour, Move, Piece, Position};
use super::state::Checkers;
use crate::matches::{GameRecord, Outcome, Side};
use crate::model::scene::{Change, Look, Moment, PieceId, Replay, Shape, Spot};

/// The width of the frame that holds the row letters and column numbers. A square's side is 1.
const MARGIN: f32 = 0.45;
const LIGHT_SQUARE: &str = "#f0dcb8";
const DARK_SQUARE: &str = "#a5774f";
const FRAME: &str = "#5b3d26";
const GOLD: &str = "#e6a800";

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

/// The replay of a game, with one frame for the start and one for each ply.
pub(super) fn replay(record: &GameRecord<Checkers>) -> Replay {
    let opening = record.opening;
    Replay {
        title: record.title(),
        size: [8.0 + 2.0 * MARGIN; 2],
        board: board(),
        spots: DarkSquare::all().map(centre).collect(),
        looks: LOOKS.map(shapes).into(),
        frames: frames(
            record.start.position,
            &record.moves,
            opening,
            &draw_caption(record).unwrap_or(record.verdict()),
        ),
        pace: 2.0,
        moment: Some(Moment {
            label: "End of the opening".into(),
            frame: opening,
        }),
        ..Replay::default()
    }
}

/// A sentence that names the rule that drew the game, or `None` if no rule did.
fn draw_caption(record: &GameRecord<Checkers>) -> Option<String> {
    let mut end = record.start.clone();
    for &played in &record.moves {
        end.advance(played);
    }
    end.draw_rule().map(|rule| format!("Draw by {rule}"))
}

/// The game as PDN.
pub(super) fn transcript(record: &GameRecord<Checkers>) -> String {
    let verdict = &draw_caption(record).unwrap_or(record.verdict_by_side());
    let result = match record.outcome {
        Outcome::Win(Side::First) => "1-0",
        Outcome::Win(Side::Second) => "0-1",
        Outcome::Draw => "1/2-1/2",
    };
    let [black, white] = &record.players;
    let trial = record.trial.to_string();
    let tags = [
        ("Event", "checkers.match"),
        ("Round", &trial),
        ("Black", black),
        ("White", white),
        ("Termination", verdict),
    ];
    let game = pdn::PdnGame {
        rules: record.start.rules,
        start: record.start.position,
        moves: record.moves.clone(),
    };
    game.write(&tags, result)
}

/// The changes that each frame makes. The first `opening` plies are captioned as given, and the
/// last caption ends with `verdict`.
fn frames(
    mut position: Position,
    moves: &[Move],
    opening: usize,
    verdict: &str,
) -> Vec<Vec<Change>> {
    // Black's moves open each numbered pair, so a game that White starts skips one ply.
    let skipped = usize::from(position.turn == Colour::White);
    // A piece's id is the index of the spot that it started on.
    let mut piece_on: [PieceId; 32] = std::array::from_fn(PieceId);
    let mut frames = vec![first_frame(position)];
    for (ply, &played) in moves.iter().enumerate() {
        let mut caption = format!(
            "{}. {} plays {played}",
            (ply + skipped) / 2 + 1,
            position.turn
        );
        if ply + 1 == moves.len() {
            caption += &format!(". {verdict}");
        } else if ply < opening {
            caption += " (given opening)";
        }
        let mut frame = vec![Change::Say(caption)];
        let from = DarkSquare::from_bit(played.from);
        let to = DarkSquare::from_bit(played.to);
        let piece = piece_on[spot(from).0];
        if played.is_capture() {
            for jump in played.path().windows(2) {
                let over = DarkSquare {
                    row: jump[0].row.midpoint(jump[1].row),
                    column: jump[0].column.midpoint(jump[1].column),
                };
                frame.extend([
                    Change::Hop(piece, spot(jump[1])),
                    Change::Remove(piece_on[spot(over).0]),
                ]);
            }
        } else {
            frame.push(Change::Slide(piece, spot(to)));
        }
        piece_on[spot(to).0] = piece;
        let before = position.piece_on(from);
        position = position.after(played);
        if let Some(after) = position.piece_on(to)
            && Some(after) != before
        {
            // The man has been crowned.
            frame.push(Change::Place(piece, look(after), spot(to)));
        }
        frames.push(frame);
    }
    frames
}

/// The frame that places the pieces of the starting position.
fn first_frame(position: Position) -> Vec<Change> {
    let mut frame = Vec::new();
    for square in DarkSquare::all() {
        if let Some(piece) = position.piece_on(square) {
            let spot = spot(square);
            frame.push(Change::Place(PieceId(spot.0), look(piece), spot));
        }
    }
    frame.push(Change::Say(format!("{} moves first", position.turn)));
    frame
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

fn centre(square: DarkSquare) -> [f32; 2] {
    [square.column, square.row].map(|line| MARGIN + f32::from(line) + 0.5)
}

/// The empty board, with its square numbers and its row and column labels.
fn board() -> Vec<Shape> {
    let mut shapes = vec![
        Shape::rect([0.0; 2], [8.0 + 2.0 * MARGIN; 2]).fill(FRAME),
        Shape::rect([MARGIN; 2], [8.0; 2]).fill(LIGHT_SQUARE),
    ];
    for square in DarkSquare::all() {
        let [x, y] = centre(square);
        shapes.push(Shape::rect([x - 0.5, y - 0.5], [1.0; 2]).fill(DARK_SQUARE));
        shapes.push(Shape::text([x - 0.37, y - 0.39], 0.18, square.to_string()).fill("#fff8ec"));
    }
    for line in 0..8 {
        let along = MARGIN + f32::from(line) + 0.5;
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
        Colour::Black => ("#26221f", "#6b635c"),
        Colour::White => ("#fbf7ee", "#b9ae9a"),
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
