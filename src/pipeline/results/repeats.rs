//! Whether a cell's trials are independent draws, or repeat one another.
//!
//! Trials repeat in two ways. Deterministic agents play the same few games from a cycle of starting
//! positions, and a trial that never asks for its seed may give the same result every time. Both are
//! believed only up to the first trial that shows otherwise.

use std::collections::{BTreeMap, HashMap};

use super::source::CellSource;
use crate::model::experiment::PLAY_HASH;
use crate::model::spec::Sampling;
use crate::pipeline::store::Rows;
use crate::support::error::Result;

/// The trial at which variation first shows, if it never does.
const NEVER: u64 = u64::MAX;
/// The trial at which variation first shows, if the trials are known to vary.
const FROM_THE_START: u64 = 0;

/// How far the first trials of a cell repeat one another.
#[derive(Clone, Copy)]
pub struct Repeats<'a> {
    source: CellSource<'a>,
    /// The number of trials after which the starting positions repeat, if they do.
    cycle: Option<u64>,
    /// The first trial that was played differently from an earlier one with the same start.
    first_varied_play: u64,
    /// The first trial that shows the cell to be random, whether by its seed or by a source of its own.
    first_random_trial: u64,
}

impl<'a> Repeats<'a> {
    /// Reads the stored trials of a cell, as far as they repeat.
    pub(super) fn of(source: CellSource<'a>) -> Result<Self> {
        let spec = source.spec;
        let cycle = spec.cycle.filter(|&cycle| cycle < spec.trials);
        let first_varied_play = match cycle {
            Some(cycle) => first_varied_play(source, cycle)?,
            None => FROM_THE_START,
        };
        let first_random_trial = if !source.journal.is_unseeded(&spec.id) {
            FROM_THE_START
        } else if source.keeps_rows {
            first_varied_row(source)?
        } else {
            end_of_first_varied_block(source)?
        };
        Ok(Self {
            source,
            cycle,
            first_varied_play,
            first_random_trial,
        })
    }

    /// The number of distinct trials among the first `trials`, or `None` if all of them are distinct.
    pub fn distinct(self, trials: u64) -> Option<u64> {
        self.cycle
            .filter(|&cycle| cycle < trials && trials < self.first_varied_play)
    }

    /// How the values of `metric` in the first `trials` were drawn.
    pub(super) fn sampling(self, metric: &str, trials: u64) -> Sampling {
        Sampling {
            distinct: self.distinct(trials),
            is_deterministic: trials < self.first_random_trial,
            exact: self.source.spec.theory.means.get(metric).copied(),
        }
    }
}

/// The first trial whose play differs from that of an earlier trial at the same place in the `cycle`.
fn first_varied_play(source: CellSource, cycle: u64) -> Result<u64> {
    let CellSource { journal, spec, .. } = source;
    let mut first_hashes = HashMap::new();
    for rows in journal.rows(&spec.id, spec.all_trials(), Some(PLAY_HASH)) {
        let rows = rows?;
        let hashes = rows.column(PLAY_HASH).unwrap_or_default();
        for (trial, hash) in rows.trials.clone().zip(hashes) {
            if hash.is_nan() {
                continue;
            }
            // A chance fault is no sign that the agents vary their play.
            let has_fault = journal.has_fault(&spec.id, rows.run, trial);
            // Format 2 also marked a fault by the sign of the hash.
            let hash = hash.abs();
            let start = (trial % cycle, has_fault);
            if *first_hashes.entry(start).or_insert(hash) != hash {
                return Ok(trial);
            }
        }
    }
    // A tally shows only whether all its trials are equal, so it can confirm only a cycle of one.
    let mut blocks = source.groups();
    if let Some(block) = blocks.find(|block| journal.block(&spec.id, block).is_some()) {
        let tallies = source.tallies_of(block, Some(PLAY_HASH))?.by_metric;
        let range = tallies.get(PLAY_HASH).and_then(|hashes| hashes.range());
        if range.is_some_and(|(min, max)| min != max) {
            return Ok(FROM_THE_START);
        }
    }
    Ok(NEVER)
}

/// The first trial whose input or results, apart from measurements, differ from the first trial's.
fn first_varied_row(source: CellSource) -> Result<u64> {
    let CellSource { journal, spec, .. } = source;
    let mut first_values = None;
    for rows in journal.rows(&spec.id, spec.all_trials(), None) {
        let rows = rows?;
        for (index, trial) in rows.trials.clone().enumerate() {
            let values = unmeasured_values(source, &rows, index);
            let first_values: &BTreeMap<String, f64> = first_values.get_or_insert_with(|| {
                let owned = values.iter().map(|&(name, value)| (name.to_owned(), value));
                owned.collect()
            });
            let is_same = |(name, value): &(&str, f64)| first_values.get(*name) == Some(value);
            if values.len() != first_values.len() || !values.iter().all(is_same) {
                return Ok(trial);
            }
        }
    }
    Ok(NEVER)
}

/// The names and values in row `index` that would be the same in every deterministic trial.
fn unmeasured_values<'r>(source: CellSource, rows: &'r Rows, index: usize) -> Vec<(&'r str, f64)> {
    let mut values = Vec::new();
    for (name, column) in &rows.columns {
        if !column[index].is_nan() && !source.is_measured_column(name) {
            values.push((name.as_str(), column[index]));
        }
    }
    values
}

/// [`first_varied_row`] for a cell that keeps only tallies, which cannot name the trial within a block.
fn end_of_first_varied_block(source: CellSource) -> Result<u64> {
    let mut first_values = BTreeMap::new();
    for block in source.groups() {
        for (name, tally) in source.tallies_of(block.clone(), None)?.by_metric {
            if let Some((min, max)) = tally.range()
                && !source.is_measured_column(&name)
                && (min != max || *first_values.entry(name).or_insert(min) != min)
            {
                return Ok(block.end - 1);
            }
        }
    }
    Ok(NEVER)
}
