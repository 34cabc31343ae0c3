//! A leaderboard as lines for the terminal.

use super::overview::MAX_ROWS;
use crate::model::wording;
use crate::pipeline::extension::{Leaderboard, Ranking};
use crate::support::console::{columns, counted};

/// More optional columns than this are too wide for a terminal.
const MAX_OPTIONAL_COLUMNS: usize = 8;
const MAX_RANKINGS: usize = 4;
const MAX_FIELD_WIDTH: usize = 32;

pub fn lines(leaderboard: &Leaderboard) -> Vec<String> {
    let more_in_file = |count: usize, noun: &str| {
        format!(
            "  … and {} in {}.csv",
            counted(count as u64, &format!("more {noun}")),
            leaderboard.name
        )
    };
    let mut lines = Vec::new();
    for ranking in leaderboard.rankings.iter().take(MAX_RANKINGS) {
        if !ranking.label.is_empty() {
            lines.push(format!("  {}", ranking.label));
        }
        lines.extend(columns(&fields(ranking)));
        if let Some(more @ 1..) = ranking.entries.len().checked_sub(MAX_ROWS) {
            lines.push(more_in_file(more, leaderboard.entrant));
        }
        lines.push(format!("  {}", ranking.origin));
    }
    if let Some(more @ 1..) = leaderboard.rankings.len().checked_sub(MAX_RANKINGS) {
        lines.push(more_in_file(more, "table"));
    }
    lines
}

/// The headings and as many rows and columns as fit.
fn fields(ranking: &Ranking) -> Vec<Vec<String>> {
    let mut rows = ranking.table.texts();
    rows.truncate(MAX_ROWS + 1);
    for row in &mut rows {
        if ranking.optional_columns > MAX_OPTIONAL_COLUMNS {
            row.truncate(row.len() - ranking.optional_columns);
        }
        for field in row {
            *field = wording::shortened(field, MAX_FIELD_WIDTH);
        }
    }
    rows
}
