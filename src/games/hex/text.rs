//! Draws the board for a terminal, as a rhombus with each player's edges labelled in that player's
//! colour.

use crossterm::style::Color;

use super::board::{Colour, Hexagon, column_name};
use super::state::Hex;
use crate::support::console::paint;

/// The widest board that fits 80 columns when its cells are four characters apart.
const MAX_WIDELY_SPACED_SIDE: usize = 12;
/// The widest board whose columns all have one-letter names.
const MAX_ONE_LETTER_SIDE: usize = 26;

/// The board as text, followed by the players' goals or the winning chain.
pub fn draw(game: &Hex) -> String {
    let position = game.position();
    let chain = game.chain();
    let side = position.side();
    // The characters from one cell to the next. Two-letter column names need the wider spacing.
    let spacing = if (MAX_WIDELY_SPACED_SIDE + 1..=MAX_ONE_LETTER_SIDE).contains(&side) {
        2
    } else {
        4
    };
    let indent = |row: usize| " ".repeat(row * spacing / 2);
    let gap = " ".repeat(spacing - 1);
    let letters: String = (0..side as u16)
        .map(|column| format!("{:spacing$}", column_name(column)))
        .collect();
    let letters = tint(letters.trim_end(), Colour::Red);

    let mut lines = vec![format!("{}{letters}", " ".repeat(4 - spacing / 2))];
    for row in 0..side {
        let cells = (0..side as u16).map(|column| {
            let hexagon = Hexagon {
                row: row as u16,
                column,
            };
            match position.stone(hexagon) {
                None => "·".to_owned(),
                Some(colour) => tint(&colour.name()[..1], colour),
            }
        });
        let cells = cells.collect::<Vec<_>>().join(&gap);
        let number = tint(&format!("{:>2}", row + 1), Colour::Blue);
        let range = tint(
            &format!("{}–{}", row * side + 1, (row + 1) * side),
            Colour::Blue,
        );
        lines.push(format!("{}{number}  {cells}  {range}", indent(row)));
    }
    lines.push(format!("    {}{letters}", indent(side)));

    let [red, blue] = [Colour::Red, Colour::Blue].map(|colour| tint(colour.name(), colour));
    lines.push(if chain.is_empty() {
        format!("{red} joins top to bottom, {blue} left to right.")
    } else {
        let names: Vec<String> = chain.iter().map(Hexagon::to_string).collect();
        format!("Winning chain: {}", names.join(" "))
    });
    lines.join("\n")
}

/// Colours `text` in a player's colour, if the terminal supports it.
fn tint(text: &str, colour: Colour) -> String {
    paint(text, [Color::Red, Color::Blue][colour as usize])
}
