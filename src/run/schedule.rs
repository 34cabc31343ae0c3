//! The units of work that a study needs and that the journal lacks.
//!
//! Resuming, adding trials, adding a sweep value and sharding are all this one thing.

use std::ops::Range;
use std::str::FromStr;

use crate::spec::{Study, blocks};
use crate::store::{Coverage, Journal, Topic};

/// Rows are the same however they are cut, so a run that keeps them is cut into about this many
/// units: enough to keep every core and shard busy, and few enough for a short journal.
const UNITS_OF_ROWS: u64 = 4_096;

pub struct Unit {
    pub cell: usize,
    pub trials: Range<u64>,
}

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write it as I/N, with I from 1 to N"),
        }
    }
}

pub struct Schedule<'a> {
    study: &'a Study,
    journal: &'a Journal,
    shard: Shard,
    coverage: Vec<Coverage>,
    batch_cuts: Vec<Range<u64>>,
    trial_cuts: Vec<Range<u64>>,
}

impl<'a> Schedule<'a> {
    pub fn new(study: &'a Study, journal: &'a Journal, shard: Shard) -> Self {
        let trials = study.trials;
        let trial_cuts = if study.journals_rows() {
            let length = (study.total_trials() / UNITS_OF_ROWS).max(1);
            (1..=trials)
                .step_by(length as usize)
                .map(|first| first..(first + length).min(trials + 1))
                .collect()
        } else {
            blocks(trials, false).collect()
        };
        let coverage = study.cells.iter().map(|cell| journal.coverage(&cell.id)).collect();
        Self {
            study,
            journal,
            shard,
            coverage,
            batch_cuts: blocks(trials, true).collect(),
            trial_cuts,
        }
    }

    /// This shard's units, stored or not. Cells take turns, so that drift hits all alike.
    fn share(&self) -> impl Iterator<Item = Unit> {
        let rounds = 0..self.batch_cuts.len().max(self.trial_cuts.len());
        rounds.flat_map(move |round| {
            self.study.cells.iter().enumerate().filter_map(move |(cell, spec)| {
                let cuts = if spec.is_batch { &self.batch_cuts } else { &self.trial_cuts };
                // Dealt cell by cell, every shard gets a part of every cell, cheap or dear.
                let is_ours =
                    (cell * cuts.len() + round) % self.shard.count == self.shard.index - 1;
                cuts.get(round)
                    .filter(|_| is_ours)
                    .map(|trials| Unit { cell, trials: trials.clone() })
            })
        })
    }

    pub fn pending(&self) -> impl Iterator<Item = Unit> {
        self.share().flat_map(|unit| {
            let cell = unit.cell;
            self.missing(unit).into_iter().map(move |trials| Unit { cell, trials })
        })
    }

    fn missing(&self, Unit { cell, trials }: Unit) -> Vec<Range<u64>> {
        let spec = &self.study.cells[cell];
        let gaps = self.coverage[cell].gaps(&trials);
        let keeps_rows = self.study.journals_rows();
        if gaps.is_empty() || keeps_rows && !spec.is_batch {
            return gaps;
        }
        let is_tallied =
            !keeps_rows && matches!(self.journal.block(&spec.id, &trials), Some((_, 0)));
        if is_tallied { Vec::new() } else { vec![trials] }
    }

    /// Whether any trial of the cell has succeeded before.
    pub fn has_results(&self, cell: usize) -> bool {
        self.journal.records(&self.study.cells[cell].id).iter().any(|stored| match stored.topic {
            Topic::Rows { .. } => true,
            Topic::Tallies { failed } => failed < stored.trials.end - stored.trials.start,
            _ => false,
        })
    }

    pub fn trials_in_share(&self) -> u64 {
        self.share().map(|unit| unit.len()).sum()
    }

    pub fn trials_pending(&self) -> u64 {
        self.pending().map(|unit| unit.len()).sum()
    }
}

impl Unit {
    pub fn len(&self) -> u64 {
        self.trials.end - self.trials.start
    }
}
