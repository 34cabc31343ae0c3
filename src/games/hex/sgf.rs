//! A game as SGF, as HexGui writes it. Red is Black there, and Blue is White.

use super::position::Move;
use super::state::Hex;
use crate::matches::{GameRecord, Outcome, Side};

/// GTP has these too.
pub const COLOURS: [&str; 2] = ["B", "W"];
pub const SWAP: &str = "swap-pieces";

pub fn write(record: &GameRecord<Hex>) -> String {
    let winner = COLOURS[usize::from(record.outcome != Outcome::Win(Side::First))];
    let [black, white, verdict] = [
        &record.players[0],
        &record.players[1],
        &record.verdict_by_side(),
    ]
    .map(|text| escaped(text));
    let (side, trial) = (record.start.side(), record.trial);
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

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace(']', "\\]")
        .replace(char::is_control, " ")
}
