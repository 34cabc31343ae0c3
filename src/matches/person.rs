//! Asking a person at the terminal for a move.

use super::game::GameState;
use crate::support::console::{listed, outln, prompt};

/// Of more legal moves than this, a few stand for the rest.
const MAX_LISTED: usize = 24;
const EXAMPLES: usize = 4;
const LINE_WIDTH: usize = 76;

pub struct MovePrompt {
    /// Shown once, before the first prompt.
    pub briefing: Option<String>,
    pub prompt: String,
    /// The aim of the game, and how to type a move.
    pub help: String,
}

pub fn is_help_request(text: &str) -> bool {
    ["help", "h", "?"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word))
}

/// A legal move, as it is typed.
pub fn example_move<S: GameState>(state: &S) -> String {
    let legal = state.legal_moves();
    state.move_name(legal[legal.len() / 2]).to_string()
}

/// Asks until the move is legal. `None` is the end of input, or a wish to stop.
pub fn ask<S: GameState>(state: &S, question: &MovePrompt) -> Option<S::Move> {
    if let Some(briefing) = &question.briefing {
        outln!("{briefing}");
    }
    loop {
        let text = prompt(&question.prompt)?;
        match state.parse_move(&text) {
            Ok(chosen) => return Some(chosen),
            Err(_) if text.eq_ignore_ascii_case("quit") => return None,
            Err(_) if is_help_request(&text) => outln!("{}\nType quit to stop.", question.help),
            Err(_) if text.is_empty() => {}
            Err(reason) => outln!("Illegal move: {reason}"),
        }
        outln!("{}", listing(state));
    }
}

fn listing<S: GameState>(state: &S) -> String {
    let labels = Vec::from_iter(
        state
            .legal_moves()
            .into_iter()
            .map(|each| state.move_label(each)),
    );
    if labels.len() > MAX_LISTED {
        let some = labels.iter().step_by(labels.len().div_ceil(EXAMPLES));
        return format!(
            "There are {} legal moves, such as {}",
            labels.len(),
            listed(&Vec::from_iter(some.cloned()))
        );
    }
    let mut lines = vec!["Legal moves:".to_owned()];
    for label in labels {
        match lines
            .last_mut()
            .filter(|line| line.len() + label.len() < LINE_WIDTH)
        {
            Some(line) => *line += &format!(" {label},"),
            None => lines.push(format!("{label},")),
        }
    }
    lines.join("\n").trim_end_matches(',').to_owned()
}
