//! Whether a cell's trials are the same few, over and over.

use std::collections::HashMap;

use super::source::CellSource;
use crate::model::experiment::PLAY_HASH;
use crate::support::error::Result;

/// The first trials of a cell, as far as they only repeat those of its first cycle.
#[derive(Clone, Copy)]
pub struct Repeats {
    cycle: u64,
    /// The first trial that was played differently from an earlier one with its start.
    variation: u64,
}

impl Repeats {
    pub(super) fn of(source: CellSource) -> Result<Self> {
        let CellSource { journal, spec, .. } = source;
        let Some(cycle) = spec.cycle.filter(|&cycle| cycle < spec.trials) else {
            return Ok(Self {
                cycle: u64::MAX,
                variation: 0,
            });
        };
        let mut first = HashMap::new();
        for rows in journal.rows(&spec.id, spec.all_trials(), Some(PLAY_HASH)) {
            let rows = rows?;
            let hashes = rows
                .trials
                .clone()
                .zip(rows.column(PLAY_HASH).unwrap_or_default());
            for (trial, &hash) in hashes.filter(|(_, hash)| !hash.is_nan()) {
                // A chance fault is no sign that the agents vary their play.
                let has_fault = journal.has_fault(&spec.id, rows.run, trial);
                // Format 2 also marked a fault by the sign of the hash.
                let hash = hash.abs();
                if *first.entry((trial % cycle, has_fault)).or_insert(hash) != hash {
                    return Ok(Self {
                        cycle,
                        variation: trial,
                    });
                }
            }
        }
        // Tallies show only whether the trials of a block are all alike, and so one start at most.
        let block = source
            .groups()
            .find(|block| journal.block(&spec.id, block).is_some());
        let hashes = block
            .map(|block| source.tallies_of(block, Some(PLAY_HASH)))
            .transpose()?;
        let range = hashes.and_then(|hashes| hashes.by_metric.get(PLAY_HASH)?.range());
        let has_varied = range.is_some_and(|(least, most)| least != most);
        Ok(Self {
            cycle,
            variation: if has_varied { 0 } else { u64::MAX },
        })
    }

    /// How many of the first `trials` differ, if not all do.
    pub fn distinct(self, trials: u64) -> Option<u64> {
        (self.cycle < trials && trials < self.variation).then_some(self.cycle)
    }
}
