//! Draws a game, as a replay for the report and as a view for play in the browser. Neighbouring cells
//! are one unit apart.

use std::rc::Rc;

use super::board::{Colour, Hexagon, column_name};
use super::position::Move;
use super::state::Hex;
use crate::matches::{GameRecord, GameState, Scoresheet};
use crate::model::scene::{Change, Look, Moment, PALETTE, PieceId, Replay, Shape, Spot};
use crate::model::session::{Choice, Stop, View};

/// The vertical distance between rows, which is √3 / 2.
const ROW_HEIGHT: f32 = 0.866;
/// The distance along each axis from the top left of the picture to the centre of `a1`.
const MARGIN: f32 = 1.4;
/// A cell's corners from its centre, clockwise from the top.
const CORNERS: [[f32; 2]; 6] = [
    [0.0, -0.577],
    [0.5, -0.289],
    [0.5, 0.289],
    [0.0, 0.577],
    [-0.5, 0.289],
    [-0.5, -0.289],
];

/// The colours in which Red's and Blue's stones are drawn.
pub const STONE_COLOURS: [&str; 2] = [PALETTE[1], PALETTE[0]];
const WOOD: &str = "#f3ead7";
const GRID: &str = "#b9ad94";
const WHITE: &str = "#ffffff";

/// The path of a cell's outline, from its top corner.
const OUTLINE: &str = "l.5 .289v.577l-.5 .289l-.5-.289v-.577z";

const BROWSER_HELP: &str = "Take turns to put a stone on any empty cell. Red wins by joining top to bottom, and Blue left to right. \
    Where the swap rule is on, Blue may take over Red's first stone, which is then mirrored.";

// A stone's `Look` is one of these, plus 0 for Red or 1 for Blue.
const PLAIN: usize = 0;
const IN_CHAIN: usize = 2;
const LATEST: usize = 4;

/// The replay of a game, with frames for the empty board, for each move and for the winning chain.
pub fn replay(record: &GameRecord<Hex>) -> Replay {
    let sheet = record.scoresheet();
    let mut frames = move_frames(&sheet);
    let mut last_frame = chain_changes(&sheet.final_position());
    last_frame.push(Change::Say(sheet.verdict()));
    frames.push(last_frame);
    Replay {
        title: sheet.title(),
        moment: Some(Moment {
            label: "The end".to_owned(),
            frame: frames.len() - 1,
        }),
        frames,
        ..empty_replay(record.start.side())
    }
}

/// Adds the board to a view of a game under way, and the legal moves too if `offers_moves`.
pub fn draw(sheet: &Scoresheet<Hex>, offers_moves: bool, view: &mut View) {
    let game = sheet.final_position();
    view.board = Some(Rc::new(empty_replay(game.side())));
    view.help = BROWSER_HELP.to_owned();
    for (player, aim) in view
        .players
        .iter_mut()
        .zip(["top to bottom", "left to right"])
    {
        player.facts.push(aim.to_owned());
    }
    view.before = [move_frames(sheet).concat(), chain_changes(&game)].concat();
    view.before
        .retain(|change| !matches!(change, Change::Say(_)));
    view.spot_outline = Some(Shape::path(format!("M0 {}{OUTLINE}", CORNERS[0][1])));
    if offers_moves {
        view.new_piece = Some(Look(PLAIN + game.mover() as usize));
        let legal = game.legal_moves().into_iter();
        view.choices = legal.map(|chosen| choice(chosen, game.side())).collect();
    }
}

fn choice(chosen: Move, side: usize) -> Choice {
    let name = chosen.to_string();
    match chosen {
        Move::Swap => Choice::button(name, "Swap: take over the first stone"),
        Move::Stone(hexagon) => Choice {
            stops: vec![Stop {
                spot: Spot(hexagon.index(side)),
                name: name.clone(),
            }],
            name,
            ..Choice::default()
        },
    }
}

/// A replay with the board and the looks of the stones, but no frames yet.
fn empty_replay(side: usize) -> Replay {
    let far_corner = centre(Hexagon {
        row: side as u16 - 1,
        column: side as u16 - 1,
    });
    let stone = |fill| Shape::circle([0.0; 2], 0.4).fill(fill);
    let ring = || Shape::circle([0.0; 2], 0.22).stroke(WHITE, 0.11);
    let mut looks: Vec<_> = STONE_COLOURS.map(|fill| vec![stone(fill)]).into();
    looks.extend(STONE_COLOURS.map(|fill| vec![stone(fill).stroke("#222222", 0.09), ring()]));
    looks.extend(
        STONE_COLOURS.map(|fill| vec![stone(fill), Shape::circle([0.0; 2], 0.11).fill(WHITE)]),
    );
    Replay {
        size: far_corner.map(|length| length + MARGIN),
        board: board(side),
        spots: Hexagon::all(side).map(centre).collect(),
        looks,
        pace: 3.0,
        ..Replay::default()
    }
}

/// The change that shows a stone with one of its looks. Its piece id is the index of its cell.
fn show_stone(look: usize, (colour, hexagon): (Colour, Hexagon), side: usize) -> Change {
    let index = hexagon.index(side);
    Change::Place(PieceId(index), Look(look + colour as usize), Spot(index))
}

/// The changes that mark the winning chain. There are none until the game is won.
fn chain_changes(game: &Hex) -> Vec<Change> {
    let Some(winner) = game.winner else {
        return Vec::new();
    };
    let chain = game.chain().into_iter();
    chain
        .map(|hexagon| show_stone(IN_CHAIN, (winner, hexagon), game.side()))
        .collect()
}

/// The frames for the empty board and for each move.
fn move_frames(sheet: &Scoresheet<Hex>) -> Vec<Vec<Change>> {
    let mut game = sheet.start.clone();
    let side = game.side();
    let mut frames = vec![vec![Change::Say(
        "Red joins top to bottom, Blue left to right".into(),
    )]];
    let mut latest = None;
    for (number, &chosen) in (1..).zip(sheet.moves) {
        let mover = game.position().mover();
        let stone = (mover, game.place(chosen));
        let mut frame = Vec::new();
        if let Some((colour, hexagon)) = latest.replace(stone) {
            frame.push(match chosen {
                Move::Swap => Change::Remove(PieceId(hexagon.index(side))),
                Move::Stone(_) => show_stone(PLAIN, (colour, hexagon), side),
            });
        }
        frame.push(show_stone(LATEST, stone, side));
        frame.push(Change::Say(format!(
            "{number}. {} plays {chosen}",
            mover.name()
        )));
        frames.push(frame);
    }
    frames
}

fn centre(Hexagon { row, column }: Hexagon) -> [f32; 2] {
    [
        MARGIN + f32::from(column) + f32::from(row) / 2.0,
        MARGIN + f32::from(row) * ROW_HEIGHT,
    ]
}

/// The point at an offset from a cell's centre.
fn from_centre(hexagon: Hexagon, [right, down]: [f32; 2]) -> [f32; 2] {
    let [x, y] = centre(hexagon);
    [x + right, y + down]
}

/// The empty board, with its coloured edges and its row and column labels.
fn board(side: usize) -> Vec<Shape> {
    let outlines = Hexagon::all(side).map(|hexagon| {
        let [x, y] = from_centre(hexagon, CORNERS[0]);
        format!("M{x:.1} {y:.3}{OUTLINE}")
    });
    let mut shapes = vec![
        Shape::path(outlines.collect::<String>())
            .fill(WOOD)
            .stroke(GRID, 0.04),
    ];

    let last = side as u16 - 1;
    let row = |row| (0..=last).map(move |column| Hexagon { row, column });
    let column = |column| row(column).map(Hexagon::mirrored);
    shapes.extend([
        edge(column(0), [5, 4, 3], Colour::Blue),
        edge(column(last), [0, 1, 2], Colour::Blue),
        edge(row(0), [5, 0, 1], Colour::Red),
        edge(row(last), [4, 3, 2], Colour::Red),
    ]);

    let label = |at, text: String| Shape::text(at, 0.42, text).fill("#777777");
    for top in row(0) {
        shapes.push(label(
            from_centre(top, [-0.45, -0.9]),
            column_name(top.column),
        ));
        shapes.push(label(
            from_centre(top.mirrored(), [-1.0, 0.0]),
            (top.column + 1).to_string(),
        ));
    }
    shapes
}

/// One edge of the board: the zigzag through the outer `corners` of a line of cells.
fn edge(cells: impl Iterator<Item = Hexagon>, corners: [usize; 3], colour: Colour) -> Shape {
    let points = cells.flat_map(|cell| corners.map(|corner| from_centre(cell, CORNERS[corner])));
    Shape::line(points).stroke(STONE_COLOURS[colour as usize], 0.14)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::matches::{Game, Outcome, Side};

    #[test]
    fn the_last_frame_shows_the_stones_after_a_swap_with_the_chain_marked() {
        let start = Hex::new(3, true);
        let mut game = start.clone();
        let moves = ["c1", "swap", "a1", "b2", "c3", "c2"].map(|name| {
            let chosen = game.parse_move(name).unwrap();
            game.play(chosen);
            chosen
        });
        let players = ["a", "b"].map(String::from);
        let outcome = Outcome::Win(Side::Second);
        let replay = replay(&GameRecord {
            trial: 1,
            start,
            moves: moves.into(),
            opening: 0,
            players,
            outcome,
            ending: crate::matches::GameEnding::ByTheRules,
        });

        let mut pieces = BTreeMap::new();
        for change in replay.frames.concat() {
            match change {
                Change::Place(piece, Look(look), Spot(spot)) => pieces.insert(piece, (spot, look)),
                Change::Remove(piece) => pieces.remove(&piece),
                _ => None,
            };
        }
        let mut shown: Vec<_> = pieces.into_values().collect();
        shown.sort();
        let red = Colour::Red as usize;
        let chain = IN_CHAIN + Colour::Blue as usize;
        assert_eq!(
            shown,
            [(0, red), (4, chain), (5, chain), (6, chain), (8, red)]
        );
        assert_eq!(
            replay.frames.concat().last(),
            Some(&Change::Say("b (Blue) wins".into()))
        );
    }
}
