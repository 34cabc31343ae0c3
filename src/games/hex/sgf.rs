//! Writes a game as SGF, in HexGui's dialect, where Red is Black and Blue is White.

use super::position::Move;
use super::state::Hex;
use crate::matches::{Outcome, Scoresheet};

/// The letters for Red and Blue, in both SGF and GTP.
pub const COLOURS: [&str; 2] = ["B", "W"];
/// The name of the swap move, in both SGF and GTP.
pub const SWAP: &str = "swap-pieces";

/// The game as an SGF document.
pub fn write(sheet: &Scoresheet<Hex>) -> String {
    let [black, white] = sheet.players.map(escaped);
    let verdict = escaped(&sheet.verdict_by_side());
    let side = sheet.start.side();
    let name = match sheet.trial {
        Some(trial) => format!("GN[trial {trial}]"),
        None => String::new(),
    };
    let result = match sheet.outcome() {
        Some(Outcome::Win(winner)) => format!("RE[{}+]", COLOURS[winner as usize]),
        _ => String::new(),
    };
    let mut text = format!(
        "(;FF[4]CA[UTF-8]GM[11]SZ[{side}]{name}PB[{black}]PW[{white}]{result}GC[{verdict}]\n"
    );
    for (played, colour) in sheet.moves.iter().zip(COLOURS.iter().cycle()) {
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
