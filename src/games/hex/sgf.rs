//! Writes a game as SGF, in HexGui's dialect, where Red is Black and Blue is White.

use super::position::Move;
use super::state::Hex;
use crate::matches::{GameRecord, Outcome, Side};

/// The letters for Red and Blue, in both SGF and GTP.
pub const COLOURS: [&str; 2] = ["B", "W"];
/// The name of the swap move, in both SGF and GTP.
pub const SWAP: &str = "swap-pieces";

/// The game as an SGF document.
pub fn write(record: &GameRecord<Hex>) -> String {
    let winner = COLOURS[usize::from(record.outcome != Outcome::Win(Side::First))];
    let [black, white, verdict] = [
        &record.players[0],
        &record.players[1],
        &record.verdict_by_side(),
    ]
    .map(|text| escaped(text));
    let side = record.start.side();
    let trial = record.trial;
    let mut text = format!(
        "(;FF[4]CA[UTF-8]GM[11]SZ[{side}]GN[trial {trial}]PB[{black}]PW[{white}]RE[{winner}+]GC[{verdict}]\n"
    );
    for (played, colour) in record.moves.iter().zip(COLOURS.iter().cycle()) {
        text += &match played {
            Move::Stone(hexagon) => format!(";{colour}[{hexagon}]"),
            Move::Swap => format!(";{colour}[{SWAP}]"),
        };
    }
    text + ")"
}

/// Escapes text for use as the value of an SGF property.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace(']', "\\]")
        .replace(char::is_control, " ")
}
