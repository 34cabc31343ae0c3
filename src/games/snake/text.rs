//! Draws the board as lines of text, two characters to a square.

use std::ops::Range;

use crossterm::style::Color;

use super::board::Board;
use super::grid::Direction::{self, Down, Left, Right, Up};
use crate::support::console::paint;

/// Draws the whole board, however large it is.
pub(super) fn draw_whole(board: &Board) -> String {
    draw(board, [usize::MAX; 2]).join("\n")
}

/// Draws the board in a frame, within `space`, which is `[characters, lines]`. If the board does
/// not fit, this draws the part around the head, with a dotted frame where it is cut off.
pub(super) fn draw(board: &Board, space: [usize; 2]) -> Vec<String> {
    let snake = &board.snake;
    let grid = board.snake.grid();
    let mut glyphs = grid.table(("· ", Color::DarkGrey));
    glyphs[board.apple.index()] = ("● ", Color::Red);
    let body = snake.body();
    for (index, &square) in body.iter().enumerate() {
        let direction_to = |other: usize| body.get(other).map(|&next| grid.direction(square, next));
        glyphs[square.index()] = match index.checked_sub(1).and_then(direction_to) {
            Some(front) => (
                body_glyph(front, direction_to(index + 1).unwrap_or(front)),
                Color::Green,
            ),
            None if direction_to(1) == Some(Right) => ("@━", Color::Yellow),
            None => ("@ ", Color::Yellow),
        };
    }

    let [x, y] = grid.xy(snake.head());
    let columns = visible_range(x, space[0].saturating_sub(3) / 2, grid.size());
    let rows = visible_range(y, space[1].saturating_sub(2), grid.size());
    let horizontal_frame =
        |is_wall| (if is_wall { "─" } else { "┄" }).repeat(2 * columns.len() + 1);
    let [left, right] = [columns.start == 0, columns.end == grid.size()]
        .map(|is_wall| if is_wall { '│' } else { '┆' });
    let mut lines = vec![format!("┌{}┐", horizontal_frame(rows.start == 0))];
    for y in rows.clone() {
        let squares = columns.clone().map(|x| glyphs[grid.square([x, y]).index()]);
        let row: String = squares
            .map(|(glyph, colour)| paint(glyph, colour))
            .collect();
        lines.push(format!("{left} {row}{right}"));
    }
    lines.push(format!("└{}┘", horizontal_frame(rows.end == grid.size())));
    lines
}

/// The glyph for a body segment whose neighbours lie in the directions `front` and `back`.
fn body_glyph(front: Direction, back: Direction) -> &'static str {
    match [Up, Right, Down, Left].map(|side| side == front || side == back) {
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

/// A range of at most `space` positions within `0..size`, as nearly centred on `centre` as the
/// edges allow.
fn visible_range(centre: usize, space: usize, size: usize) -> Range<usize> {
    let length = space.clamp(1, size);
    let start = centre.saturating_sub(length / 2).min(size - length);
    start..start + length
}
