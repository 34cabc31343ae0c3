//! Links that save a table of the page. A saved table is read without the page, so it says what it
//! holds.

use maud::{Markup, html};

use super::downloads::{CSV, LATEX, download};
use crate::model::table::{Field, Quantity, Tabular};
use crate::pipeline::results::Results;
use crate::report::files::{file_stem, write_to_string};

/// A table, with the words that stand around it in the page.
pub struct SavedTable {
    table: Tabular,
    title: String,
}

impl SavedTable {
    pub fn new(table: &Tabular, title: &str) -> Self {
        Self {
            table: table.clone(),
            title: title.to_owned(),
        }
    }

    /// Adds a note, unless it is empty.
    pub fn with_note(mut self, note: &str) -> Self {
        if !note.is_empty() {
            self.table.notes.push(note.to_owned());
        }
        self
    }

    /// Adds a note with the agents that no column names, because every cell has them.
    pub fn with_fixed_agents(self, results: &Results) -> Self {
        let study = &results.study;
        let mut seats = study.seats();
        seats.retain(|seat| !results.varying.contains(seat));
        match study
            .cells
            .keys()
            .next()
            .map(|cell| study.describe(cell, &seats))
        {
            Some(agents) if !agents.is_empty() => self.with_note(&format!("With {agents}.")),
            _ => self,
        }
    }

    /// Links that save the whole table, in files that are named after `name`.
    pub fn links(self, name: &str) -> Markup {
        let stem = file_stem(name);
        let csv = write_to_string(|out| self.for_csv().csv(out)).expect("a string takes any text");
        html! {
            p.downloads {
                "Save as"
                (download("CSV", &format!("{stem}.csv"), CSV, csv))
                (download("LaTeX", &format!("{stem}.tex"), LATEX, self.latex()))
            }
        }
    }

    fn latex(mut self) -> String {
        let has_intervals = self.table.rows.iter().flatten().any(Field::has_interval);
        if has_intervals && !self.table.notes.iter().any(|note| note.contains("95%")) {
            self.table.notes.insert(0, "Intervals are 95%.".to_owned());
        }
        self.table.latex(&self.title)
    }

    /// The table with further columns: the metric and the unit of its estimates, and then its notes.
    /// The notes share the first row, so that the file is still one plain table.
    fn for_csv(&self) -> Tabular {
        let mut table = self.table.clone();
        let has_quantity = |&column: &usize| {
            let mut fields = self.table.column(column);
            fields.any(|field| field.quantity.is_some())
        };
        let columns: Vec<usize> = (0..table.headings.len()).filter(has_quantity).collect();
        for &column in &columns {
            let mut add = |heading: String, text: fn(&Quantity) -> &String| {
                if !table.headings.contains(&heading) {
                    let fields = self.table.column(column);
                    let texts = fields.map(|field| field.quantity.as_ref().map(text).cloned());
                    add_column(&mut table, heading, texts.map(Option::unwrap_or_default));
                }
            };
            if columns.len() == 1 {
                add("metric".to_owned(), |quantity| &quantity.metric);
                add("unit".to_owned(), |quantity| &quantity.unit);
            } else {
                let heading = format!("unit of {}", self.table.headings[column]);
                add(heading, |quantity| &quantity.unit);
            }
        }
        if !self.table.notes.is_empty() {
            let notes = self.table.notes.join(" ");
            add_column(&mut table, "notes".to_owned(), [notes].into_iter());
        }
        table
    }
}

/// Adds a last column. Any rows beyond the `texts` get an empty field.
fn add_column(table: &mut Tabular, heading: String, mut texts: impl Iterator<Item = String>) {
    table.headings.push(heading);
    for row in &mut table.rows {
        row.push(Field::text(texts.next().unwrap_or_default()));
    }
}
