//! The units of work that a study needs and that the journal lacks.
//!
//! Resuming, adding trials, adding a sweep value and sharding are all this one thing.

use std::ops::Range;
use std::str::FromStr;

use crate::model::spec::{ByCell, CellId, Keep, Study, blocks};
use crate::pipeline::plan::ROWS_BY_DEFAULT;
use crate::pipeline::store::{Content, Coverage, Journal, Stored};
use crate::support::random::Stream;

/// Rows are the same however they are cut, so a run that keeps them is cut into about this many
/// units: enough to keep every core and shard busy, and few enough for a short journal.
const UNITS_OF_ROWS: u64 = 1_024;

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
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

/// The work of one shard, in rounds. Each round has at most one unit of each cell.
pub struct Schedule<'a> {
    study: &'a Study,
    shard: Shard,
    /// For each cell, the trials that need not be run.
    stored: ByCell<Coverage>,
    /// A small run journals rows even if its tables have none. They give the same tallies as blocks
    /// do, and let a few slow trials be shared among cores and kept one by one.
    is_small: bool,
    rows_in_a_unit: u64,
    /// The blocks of a cell that runs trial by trial, enough for the cell with the most trials.
    trial_blocks: Vec<Range<u64>>,
    /// The blocks of a cell that runs in batches.
    batch_blocks: Vec<Range<u64>>,
}

impl<'a> Schedule<'a> {
    pub fn new(study: &'a Study, journal: &Journal, shard: Shard) -> Self {
        let max_trials = study
            .cells
            .iter()
            .map(|cell| cell.trials)
            .max()
            .unwrap_or(0);
        let mut schedule = Self {
            study,
            shard,
            stored: ByCell::new(),
            is_small: study.total_trials() <= ROWS_BY_DEFAULT,
            rows_in_a_unit: (study.total_trials() / UNITS_OF_ROWS).max(1),
            trial_blocks: blocks(max_trials, false).collect(),
            batch_blocks: blocks(max_trials, true).collect(),
        };
        schedule.stored = study
            .cells
            .keys()
            .map(|cell| schedule.find_stored(cell, journal))
            .collect();
        schedule
    }

    /// The part of this shard's share that `journal` still lacks, without the cells that are skipped.
    pub fn remaining(&self, journal: &Journal, is_skipped: impl Fn(CellId) -> bool) -> Self {
        let mut skipped = ByCell::new();
        for (cell, spec) in self.study.cells.iter_enumerated() {
            skipped.push(if is_skipped(cell) { spec.trials } else { 0 });
        }
        Self::new(self.study, journal, self.shard).past(&skipped)
    }

    /// Leaves out the first trials of each cell, up to the number that `tried` gives for it.
    pub fn past(mut self, tried: &ByCell<u64>) -> Self {
        self.stored = self
            .stored
            .into_iter()
            .zip(tried)
            .map(|(stored, &last)| stored.or_up_to(last))
            .collect();
        self
    }

    /// Whether a cell's units are stored as rows, and not as tallies.
    pub fn journals_rows(&self, cell: CellId) -> bool {
        self.study.keeps_rows() || self.is_small && !self.study.cells[cell].is_batch
    }

    /// The units of `cells` that this shard has yet to run, each with its position in `cells`.
    /// Cells take turns, so that drift in the machine's speed affects all equally.
    pub fn pending(&self, cells: Vec<CellId>) -> impl Iterator<Item = (usize, Range<u64>)> {
        let rounds = cells
            .iter()
            .map(|&cell| self.unit_count(cell))
            .max()
            .unwrap_or(0);
        let is_measured = self.study.is_measured();
        let cell_count = cells.len();
        let turns = (0..rounds).flat_map(move |round| {
            let order = order_of_round(round, cell_count, is_measured);
            order.into_iter().map(move |index| (round, index))
        });
        turns.flat_map(move |(round, index)| {
            let missing = self.missing(cells[index], round);
            missing.into_iter().map(move |trials| (index, trials))
        })
    }

    /// How many of a cell's trials this shard has yet to run.
    pub fn pending_in(&self, cell: CellId) -> u64 {
        (0..self.unit_count(cell))
            .flat_map(|round| self.missing(cell, round))
            .map(length)
            .sum()
    }

    pub fn trials_pending(&self) -> u64 {
        self.study
            .cells
            .keys()
            .map(|cell| self.pending_in(cell))
            .sum()
    }

    /// The number of trials in this shard's share, stored or not.
    pub fn trials_in_share(&self) -> u64 {
        self.study
            .cells
            .keys()
            .flat_map(|cell| self.share(cell))
            .map(length)
            .sum()
    }

    /// This shard's units of a cell, stored or not.
    pub fn share(&self, cell: CellId) -> impl Iterator<Item = Range<u64>> {
        (0..self.unit_count(cell)).filter_map(move |round| self.unit(cell, round))
    }

    /// The trials of a cell whose stored results can be used.
    fn find_stored(&self, cell: CellId, journal: &Journal) -> Coverage {
        let spec = &self.study.cells[cell];
        let grid = self.blocks(cell);
        let is_usable = |stored: &&Stored| match stored.content {
            Content::Rows { .. } => true,
            Content::Tallies { failed: 0 } if !self.study.keeps_rows() => {
                let place = grid.binary_search_by_key(&stored.trials.start, |block| block.start);
                place.is_ok_and(|place| stored.trials.end == grid[place].end.min(spec.trials + 1))
            }
            _ => false,
        };
        let usable = journal.records(&spec.id).iter().filter(is_usable);
        let results: Coverage = usable.map(|stored| stored.trials.clone()).collect();
        match self.study.kept(spec) {
            Keep::Sample => results,
            keep => results.and(&journal.games_coverage(&spec.id, keep)),
        }
    }

    /// A cell's blocks of trials. The last block may reach past the cell's trials.
    fn blocks(&self, cell: CellId) -> &[Range<u64>] {
        let spec = &self.study.cells[cell];
        let all = if spec.is_batch {
            &self.batch_blocks
        } else {
            &self.trial_blocks
        };
        &all[..all.partition_point(|block| block.start <= spec.trials)]
    }

    /// Whether the cell's units are whole blocks. A batch draws a block from one random stream, and a
    /// tally cannot be split.
    fn runs_whole_blocks(&self, cell: CellId) -> bool {
        self.study.cells[cell].is_batch || !self.journals_rows(cell)
    }

    fn unit_count(&self, cell: CellId) -> usize {
        if self.runs_whole_blocks(cell) {
            self.blocks(cell).len()
        } else {
            self.study.cells[cell].trials.div_ceil(self.rows_in_a_unit) as usize
        }
    }

    /// The trials of a cell's unit in one round, if it has one and that unit is this shard's.
    fn unit(&self, cell: CellId, round: usize) -> Option<Range<u64>> {
        let count = self.unit_count(cell);
        // Units are dealt cell by cell, so every shard gets a part of every cell, cheap or expensive.
        let shard_index = (cell.0 * count + round) % self.shard.count + 1;
        if round >= count || shard_index != self.shard.index {
            return None;
        }
        let trials = if self.runs_whole_blocks(cell) {
            self.blocks(cell)[round].clone()
        } else {
            let first = 1 + round as u64 * self.rows_in_a_unit;
            first..first + self.rows_in_a_unit
        };
        Some(trials.start..trials.end.min(self.study.cells[cell].trials + 1))
    }

    /// The ranges of trials that must be run to complete a cell's unit in one round.
    fn missing(&self, cell: CellId, round: usize) -> Vec<Range<u64>> {
        let Some(unit) = self.unit(cell, round) else {
            return Vec::new();
        };
        let gaps = self.stored[cell].gaps(&unit);
        if !gaps.is_empty() && self.runs_whole_blocks(cell) {
            vec![unit]
        } else {
            gaps
        }
    }
}

/// The order in which cells take their turns in a round.
fn order_of_round(round: usize, cell_count: usize, is_measured: bool) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cell_count).collect();
    // Processes land on the cores in turn, so a fixed order could always give one cell the slower core.
    if is_measured && round > 0 {
        Stream::new(round as u64).shuffle(&mut order);
    }
    order
}

fn length(trials: Range<u64>) -> u64 {
    trials.end - trials.start
}
