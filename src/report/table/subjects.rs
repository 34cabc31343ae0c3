//! The output of `table --summary`: a row for each function, or for each player, of some runs.

use itertools::Itertools;

use super::means::TableFormat;
use crate::model::table::{Field, Tabular};
use crate::pipeline::analysis::Analysis;
use crate::report::files::write_to_string;
use crate::support::error::{Error, Result};

const COMPLEXITY_TITLE: &str = "Time and space complexity";

/// The summary tables of `analyses`, one below the other.
pub fn subjects_table(analyses: &[Analysis], format: TableFormat) -> Result<String> {
    let mut title = COMPLEXITY_TITLE;
    let mut parts = Vec::new();
    for analysis in analyses {
        let folder = analysis.results.folder.path.display();
        if let Some(subjects) = &analysis.contribution.subjects {
            parts.push(subjects.clone());
        } else if let Some(leaderboard) = analysis.contribution.leaderboards.first() {
            title = leaderboard.title;
            for ranking in &leaderboard.rankings {
                let mut table = ranking.table.clone();
                table.notes = vec![ranking.origin.clone()];
                if !ranking.label.is_empty() {
                    add_first_column(&mut table, "parameters", &ranking.label);
                }
                if analyses.len() > 1 {
                    add_first_column(&mut table, "run", &folder.to_string());
                }
                parts.push(table);
            }
        } else {
            return Err(Error::new(format!(
                "--summary needs a run that measures functions or rates players, and {folder} \
                 does neither; leave the flag out to get a table of means"
            )));
        }
    }
    let table = stacked(&parts);
    match format {
        TableFormat::Latex => Ok(table.latex(title)),
        TableFormat::Markdown => Ok(table.markdown(title)),
        TableFormat::Html => Ok(table.html(title)),
        TableFormat::Csv => write_to_string(|out| table.csv(out)),
        TableFormat::Json => Err(Error::new(
            "--summary cannot be printed as JSON; use --format csv",
        )),
    }
}

fn add_first_column(table: &mut Tabular, heading: &str, text: &str) {
    table.headings.insert(0, heading.to_owned());
    for row in &mut table.rows {
        row.insert(0, Field::text(text));
    }
}

/// One table with the rows of all the `parts`. A row is empty in the columns that its part lacks.
fn stacked(parts: &[Tabular]) -> Tabular {
    let headings = parts.iter().flat_map(|part| part.headings.clone());
    let notes = parts.iter().flat_map(|part| part.notes.clone());
    let mut table = Tabular {
        headings: headings.unique().collect(),
        notes: notes.unique().collect(),
        rows: Vec::new(),
    };
    for part in parts {
        for row in &part.rows {
            let field = |heading: &String| {
                let column = part.headings.iter().position(|own| own == heading);
                column.map_or_else(Field::default, |column| row[column].clone())
            };
            table.rows.push(table.headings.iter().map(field).collect());
        }
    }
    table
}
