//! Asks a person at the terminal for a move.

use super::state::GameState;
use crate::support::console::{listed, outln, prompt};

/// If there are more legal moves than this, only [`EXAMPLE_MOVES`] of them are shown.
const MAX_LISTED_MOVES: usize = 24;
const EXAMPLE_MOVES: usize = 4;
/// The list of legal moves is wrapped to fit a terminal of 80 columns.
const LINE_WIDTH: usize = 76;

/// The texts with which a person is asked for one move.
pub struct MovePrompt {
    /// A text that is shown once, before the first prompt.
    pub briefing: Option<String>,
    pub prompt: String,
    /// The answer to `help`: the aim of the game, and how to type a move.
    pub help: String,
}

/// Whether a person who typed `text` is asking for help.
pub fn is_help_request(text: &str) -> bool {
    ["help", "h", "?"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word))
}

/// The name of one legal move, to show a person how moves are typed.
pub fn example_move<S: GameState>(state: &S) -> String {
    let legal = state.legal_moves();
    state.move_name(legal[legal.len() / 2]).to_string()
}

/// Asks until the person types a legal move. Returns `None` at the end of input or on `quit`.
pub fn ask<S: GameState>(state: &S, texts: &MovePrompt) -> Option<S::Move> {
    if let Some(briefing) = &texts.briefing {
        outln!("{briefing}");
    }
    loop {
        let text = prompt(&texts.prompt)?;
        match state.parse_move(&text) {
            Ok(chosen) => return Some(chosen),
            Err(_) if text.eq_ignore_ascii_case("quit") => return None,
            Err(_) if is_help_request(&text) => outln!("{}\nType quit to stop.", texts.help),
            Err(_) if text.is_empty() => {}
            Err(reason) => outln!("Illegal move: {reason}"),
        }
        outln!("{}", describe_legal_moves(state));
    }
}

/// A wrapped list of the legal moves, or a few evenly spaced examples if there are many.
fn describe_legal_moves<S: GameState>(state: &S) -> String {
    let labels: Vec<String> = state
        .legal_moves()
        .into_iter()
        .map(|legal_move| state.move_label(legal_move))
        .collect();
    let count = labels.len();
    if count > MAX_LISTED_MOVES {
        let step = count.div_ceil(EXAMPLE_MOVES);
        let examples: Vec<String> = labels.into_iter().step_by(step).collect();
        return format!(
            "There are {count} legal moves, such as {}",
            listed(&examples)
        );
    }
    let mut lines = vec!["Legal moves:".to_owned()];
    for label in labels {
        match lines.last_mut() {
            Some(line) if line.len() + label.len() < LINE_WIDTH => *line += &format!(" {label},"),
            _ => lines.push(format!("{label},")),
        }
    }
    lines.join("\n").trim_end_matches(',').to_owned()
}
