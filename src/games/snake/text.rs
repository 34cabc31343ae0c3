//! The board as lines of text, two characters to a square.

use std::ops::Range;

use crossterm::style::Color;

use super::grid::Direction::{self, Down, Left, Right, Up};
use super::state::Board;
use crate::support::console::paint;

pub(super) fn whole(board: &Board) -> String {
    draw(board, [usize::MAX; 2]).join("\n")
}

/// The framed board. Where `room`, in characters across and lines down, is too little for all of
/// it, this is the part round the head, with a dotted frame where the board goes on.
pub(super) fn draw(board: &Board, room: [usize; 2]) -> Vec<String> {
    let (snake, grid) = (&board.snake, board.snake.grid());
    let mut glyphs = grid.table(("· ", Color::DarkGrey));
    glyphs[board.apple.index()] = ("● ", Color::Red);
    let body = snake.body();
    for (index, &square) in body.iter().enumerate() {
        let towards = |other: usize| body.get(other).map(|&next| grid.direction(square, next));
        glyphs[square.index()] = match index.checked_sub(1).and_then(towards) {
            Some(front) => (
                segment(front, towards(index + 1).unwrap_or(front)),
                Color::Green,
            ),
            None if towards(1) == Some(Right) => ("@━", Color::Yellow),
            None => ("@ ", Color::Yellow),
        };
    }

    let [x, y] = grid.xy(snake.head());
    let columns = window(x, room[0].saturating_sub(3) / 2, grid.size());
    let rows = window(y, room[1].saturating_sub(2), grid.size());
    let across = |is_wall| (if is_wall { "─" } else { "┄" }).repeat(2 * columns.len() + 1);
    let [left, right] = [columns.start == 0, columns.end == grid.size()]
        .map(|is_wall| if is_wall { '│' } else { '┆' });
    let mut lines = vec![format!("┌{}┐", across(rows.start == 0))];
    for y in rows.clone() {
        let squares = columns.clone().map(|x| glyphs[grid.square([x, y]).index()]);
        let row: String = squares
            .map(|(glyph, colour)| paint(glyph, colour))
            .collect();
        lines.push(format!("{left} {row}{right}"));
    }
    lines.push(format!("└{}┘", across(rows.end == grid.size())));
    lines
}

fn segment(front: Direction, back: Direction) -> &'static str {
    match [Up, Right, Down, Left].map(|way| way == front || way == back) {
        [true, true, _, _] => "┗━",
        [true, _, true, _] => "┃ ",
        [true, _, _, true] => "┛ ",
        [_, true, true, _] => "┏━",
        [_, true, _, true] => "━━",
        [_, _, true, true] => "┓ ",
        [true, ..] => "╹ ",
        [_, true, ..] => "╺━",
        [.., true, _] => "╻ ",
        _ => "╸ ",
    }
}

/// At most `room` places out of `size`, as nearly centred on one as the edges allow.
fn window(centre: usize, room: usize, size: usize) -> Range<usize> {
    let length = room.clamp(1, size);
    let start = centre.saturating_sub(length / 2).min(size - length);
    start..start + length
}
