//! A leaderboard as lines for the terminal.

use crate::model::table::Tabular;
use crate::pipeline::extension::{Leaderboard, Ranking};
use crate::support::console::MAX_ROWS_ON_SCREEN;
use crate::support::console::counted;

/// More optional columns than this are too wide for a terminal.
const MAX_OPTIONAL_COLUMNS: usize = 8;
/// More rankings than this would scroll the first ones out of sight.
const MAX_RANKINGS: usize = 4;

pub fn lines(leaderboard: &Leaderboard) -> Vec<String> {
    let more_in_file = |count: usize, noun: &str| {
        let more = counted(count as u64, &format!("more {noun}"));
        format!("  … and {more} in {}.csv", leaderboard.name)
    };
    let mut lines = Vec::new();
    for ranking in leaderboard.rankings.iter().take(MAX_RANKINGS) {
        if !ranking.label.is_empty() {
            lines.push(format!("  {}", ranking.label));
        }
        lines.extend(part_that_fits(ranking).text_lines());
        if ranking.entries.len() > MAX_ROWS_ON_SCREEN {
            lines.push(more_in_file(
                ranking.entries.len() - MAX_ROWS_ON_SCREEN,
                leaderboard.entrant,
            ));
        }
        lines.push(format!("  {}", ranking.origin));
    }
    if leaderboard.rankings.len() > MAX_RANKINGS {
        lines.push(more_in_file(
            leaderboard.rankings.len() - MAX_RANKINGS,
            "table",
        ));
    }
    lines
}

/// As many rows and columns of the ranking's table as fit in a terminal.
fn part_that_fits(ranking: &Ranking) -> Tabular {
    let mut width = ranking.table.headings.len();
    if ranking.optional_columns > MAX_OPTIONAL_COLUMNS {
        width -= ranking.optional_columns;
    }
    let rows = ranking.table.rows.iter().take(MAX_ROWS_ON_SCREEN);
    let table = Tabular {
        headings: ranking.table.headings[..width].to_vec(),
        rows: rows.map(|row| row[..width].to_vec()).collect(),
        notes: Vec::new(),
    };
    table.shortened()
}
