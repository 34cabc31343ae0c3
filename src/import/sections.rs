//! Decides whether the several tables of a file are one series or several.

use std::collections::BTreeMap;

use super::columns::Named;
use super::groups::{Groups, SPLIT};
use super::samples::Samples;
use crate::import::table::unit::Measure;
use crate::import::table::{Column, Row, Table};
use crate::stats::growth::Stat;
use crate::support::error::Result;
use crate::support::group_by::group_by;

/// What is being read from a file's rows.
pub struct Series<'a> {
    pub table: &'a Table,
    pub sizes: &'a [Named],
    pub y: Column,
    pub measure: Measure,
    pub stat: Stat,
}

/// The mean value at each size of one table. A size is kept as the bits of its numbers.
type Means = BTreeMap<Vec<u64>, f64>;

impl Series<'_> {
    /// Splits each group whose rows come from tables that measure different things.
    pub fn split<'a>(&self, groups: Groups<'a>) -> Result<Groups<'a>> {
        if self.table.sections.len() < 2 {
            return Ok(groups);
        }
        let mut split = Vec::new();
        for (name, rows) in groups {
            let tables = group_by(rows.iter().copied(), |row| row.section());
            if !self.are_different(&tables)? {
                split.push((name, rows));
                continue;
            }
            let prefix = name.map_or(String::new(), |name| format!("{name}, "));
            for (label, rows) in self.labels(&tables).into_iter().zip(tables) {
                split.push((Some(format!("{prefix}{label}")), rows));
            }
        }
        Ok(split)
    }

    fn are_different(&self, tables: &[Vec<Row>]) -> Result<bool> {
        let means: Vec<Means> = tables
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
        // The worst case of several inputs is just what `max` is for.
        Ok(self.stat == Stat::Mean && disagree(&means))
    }

    fn means(&self, rows: &[Row]) -> Result<Means> {
        let samples = Samples::read(rows, self.sizes, self.y, self.measure)?;
        let mut means = Means::new();
        for (size, repeats) in samples.by_size() {
            let sum: f64 = repeats.iter().map(|(_, value)| value).sum();
            means.insert(
                size.iter().map(|it| it.to_bits()).collect(),
                sum / repeats.len() as f64,
            );
        }
        Ok(means)
    }

    /// Each table's title, or its number where it has no title of its own.
    fn labels(&self, tables: &[Vec<Row>]) -> Vec<String> {
        let title = |rows: &Vec<Row>| self.table.sections[rows[0].section()].title.as_deref();
        let titles: Vec<Option<&str>> = tables.iter().map(title).collect();
        let mut uses = BTreeMap::new();
        titles
            .iter()
            .for_each(|title| *uses.entry(title).or_insert(0) += 1);
        let label = |(title, number): (&Option<&str>, usize)| match title {
            Some(text) if uses[title] == 1 => (*text).to_owned(),
            Some(text) => format!("{text} (table {number})"),
            None => format!("table {number}"),
        };
        titles.iter().zip(1..).map(label).collect()
    }
}

/// Whether tables that share sizes are too far apart to be repeats. One such size may be noise.
fn disagree(tables: &[Means]) -> bool {
    let mut by_size: BTreeMap<&[u64], Vec<f64>> = BTreeMap::new();
    for (size, &mean) in tables.iter().flatten() {
        by_size.entry(size).or_default().push(mean);
    }
    let is_far_apart = |means: &&Vec<f64>| {
        let lowest = means.iter().copied().fold(f64::INFINITY, f64::min);
        means.iter().any(|&mean| mean > SPLIT * lowest)
    };
    by_size.values().filter(is_far_apart).count() > 1
}
