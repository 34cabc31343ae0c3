//! Decides whether the several tables of a file are one series or several.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::groups::RowGroup;
use super::mixed::MIN_DISTINCT_RATIO;
use super::named_column::NamedColumn;
use super::samples::Samples;
use crate::import::table::unit::Measure;
use crate::import::table::{InputColumn, InputRow, InputTable};
use crate::stats::growth::Stat;
use crate::support::error::Result;
use crate::support::group_by::group_by;

/// Splits groups of rows by the table that they came from. The fields say which columns to compare.
pub struct TableSplitter<'a> {
    pub table: &'a InputTable,
    pub sizes: &'a [NamedColumn],
    pub y: InputColumn,
    pub measure: Measure,
    pub stat: Stat,
}

/// The mean value at each size in one table. Sizes are stored as bits, since floats cannot be keys.
type MeansBySize = BTreeMap<Vec<u64>, f64>;

impl TableSplitter<'_> {
    /// Splits each group whose rows come from tables that measure different things.
    pub fn split<'a>(&self, groups: Vec<RowGroup<'a>>) -> Result<Vec<RowGroup<'a>>> {
        if self.table.sections.len() < 2 {
            return Ok(groups);
        }
        let mut split = Vec::new();
        for RowGroup { name, rows } in groups {
            let tables = group_by(rows.iter().copied(), |row| row.section());
            if !self.are_different(&tables)? {
                split.push(RowGroup { name, rows });
                continue;
            }
            let prefix = name.map_or(String::new(), |name| format!("{name}, "));
            for (label, rows) in self.labels(&tables).into_iter().zip(tables) {
                split.push(RowGroup {
                    name: Some(format!("{prefix}{label}")),
                    rows,
                });
            }
        }
        Ok(split)
    }

    /// Whether the tables measure different things, going by the file's layout and by their values.
    fn are_different(&self, tables: &[Vec<InputRow>]) -> Result<bool> {
        let means: Vec<MeansBySize> = tables
            .iter()
            .map(|rows| self.means(rows))
            .collect::<Result<_>>()?;
        // Tables of one size each are the points of one series, whatever their titles.
        if tables.len() < 2 || means.iter().all(|means| means.len() == 1) {
            return Ok(false);
        }
        if tables[1..]
            .iter()
            .any(|rows| self.table.sections[rows[0].section()].is_set_apart)
        {
            return Ok(true);
        }
        // With `max`, different inputs at one size are expected: the user wants the worst.
        Ok(self.stat != Stat::Max && disagree(&means))
    }

    fn means(&self, rows: &[InputRow]) -> Result<MeansBySize> {
        let samples = Samples::read(rows, self.sizes, self.y, self.measure)?;
        let mut means = MeansBySize::new();
        for (size, repeats) in samples.by_size() {
            let sum: f64 = repeats.iter().map(|repeat| repeat.value).sum();
            means.insert(
                size.iter().map(|size| size.to_bits()).collect(),
                sum / repeats.len() as f64,
            );
        }
        Ok(means)
    }

    /// A label for each table: its title, with its number if the title is missing or not unique.
    fn labels(&self, tables: &[Vec<InputRow>]) -> Vec<String> {
        let title = |rows: &Vec<InputRow>| self.table.sections[rows[0].section()].title.as_deref();
        let titles: Vec<Option<&str>> = tables.iter().map(title).collect();
        let uses = titles.iter().counts();
        let label = |(title, number): (&Option<&str>, usize)| match title {
            Some(text) if uses[title] == 1 => (*text).to_owned(),
            Some(text) => format!("{text} (table {number})"),
            None => format!("table {number}"),
        };
        titles.iter().zip(1..).map(label).collect()
    }
}

/// Whether the tables' means are too far apart to be repeats at two or more sizes. A gap at just
/// one size may be noise.
fn disagree(tables: &[MeansBySize]) -> bool {
    let mut by_size: BTreeMap<&[u64], Vec<f64>> = BTreeMap::new();
    for (size, &mean) in tables.iter().flatten() {
        by_size.entry(size).or_default().push(mean);
    }
    let is_far_apart = |means: &&Vec<f64>| {
        let range = means.iter().minmax().into_option();
        range.is_some_and(|(lowest, highest)| *highest > MIN_DISTINCT_RATIO * lowest)
    };
    by_size.values().filter(is_far_apart).count() > 1
}
