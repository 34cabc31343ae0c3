//! Lists the legal moves for a person at the terminal.

use super::state::GameState;
use crate::support::console::listed;

/// If there are more legal moves than this, only [`EXAMPLE_MOVES`] of them are shown.
const MAX_LISTED_MOVES: usize = 24;
const EXAMPLE_MOVES: usize = 4;
/// The list of legal moves is wrapped to fit a terminal of 80 columns.
const LINE_WIDTH: usize = 76;

/// The name of one legal move, to show a person how moves are typed.
pub fn example_move<S: GameState>(state: &S) -> String {
    let legal = state.legal_moves();
    state.move_name(legal[legal.len() / 2]).to_string()
}

/// A wrapped list of the legal moves, or a few evenly spaced examples if there are many.
pub fn describe_legal_moves<S: GameState>(state: &S) -> String {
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
