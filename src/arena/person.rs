//! Asking a person at the terminal for a move.

use super::game::GameState;
use crate::console::{outln, prompt};

/// More would push the board off a small screen.
const MAX_LIST_LINES: usize = 7;
const LINE_WIDTH: usize = 76;

pub struct Question {
    /// Shown once, before the first prompt.
    pub briefing: Option<String>,
    pub prompt: String,
}

/// Asks until the move is legal. `None` is the end of input, or a wish to stop.
pub fn ask<S: GameState>(state: &S, question: &Question) -> Option<S::Move> {
    if let Some(briefing) = &question.briefing {
        outln!("{briefing}");
    }
    loop {
        let text = prompt(&question.prompt)?;
        match state.parse_move(&text) {
            Ok(chosen) => return Some(chosen),
            Err(_) if text.eq_ignore_ascii_case("quit") => return None,
            Err(_) if text.is_empty() => {}
            Err(reason) => outln!("Illegal move: {reason}"),
        }
        outln!("{}", listing(state));
    }
}

fn listing<S: GameState>(state: &S) -> String {
    let mut lines = vec!["Legal moves:".to_owned()];
    for label in state.legal_moves().into_iter().map(|each| state.move_label(each)) {
        match lines.last_mut().filter(|line| line.len() + label.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(" {label},"),
            None => lines.push(format!("{label},")),
        }
    }
    if lines.len() > MAX_LIST_LINES {
        lines.splice(MAX_LIST_LINES.., ["and more".to_owned()]);
    }
    lines.join("\n").trim_end_matches(',').to_owned()
}
