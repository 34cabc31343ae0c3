//! Choosing which stored trials to run again.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::model::spec::CellId;
use crate::pipeline::plan::{OutsideCode, Plan};
use crate::pipeline::run::schedule::Shard;
use crate::pipeline::store::Journal;
use crate::support::random::Stream;

/// The share of the stored trials that is run again.
const SHARE: f64 = 0.03;
/// A change that affects 3 trials in 100 is all but sure to show in this many.
const MAX_TRIALS: u64 = 200;
/// The smallest sample, so that even a small run is checked by more than one trial.
const MIN_TRIALS: u64 = 3;
/// Up to this many cells get a trial each, even if that is more than the usual share.
const MAX_CELLS_COVERED: u64 = 25;
/// Where something suggests a change, the sample is this many times as large, and covers every cell.
const FACTOR_UNDER_SUSPICION: u64 = 3;
/// The share of the stored trials that a check may repeat in all while a sign test is undecided.
const BUDGET_SHARE: f64 = 0.05;
/// The budget of a small run. It is about what a sign test needs to find a moderate shift.
const MIN_BUDGET: u64 = 40;

/// One trial that has a row in the journal.
#[derive(Clone, Copy, PartialEq)]
pub struct StoredTrial {
    pub cell: CellId,
    pub number: u64,
}

/// The stored trials that a check runs again.
pub struct TrialSample {
    /// The trials that are always repeated, spread evenly over the cells and over each cell's trials.
    pub trials: Vec<StoredTrial>,
    /// How many trials the check may run in all, with those of the [reserve](Self::reserve), unless
    /// they suggest a change.
    pub budget: u64,
    cells: Vec<StoredCell>,
    seed: u64,
}

impl TrialSample {
    /// Samples the stored trials of `cells`. `is_suspect` says that something suggests a change.
    pub fn choose(
        plan: &Plan,
        journal: &Journal,
        cells: &[CellId],
        is_suspect: bool,
        shard: Option<Shard>,
    ) -> Self {
        // Each later run checks other trials.
        let seed = journal.all_runs().len() as u64;
        let mut stream = Stream::new(seed);
        let mut cells: Vec<StoredCell> = cells
            .iter()
            .map(|&cell| StoredCell::read(plan, journal, cell))
            .collect();
        cells.retain(|cell| cell.count > 0);
        stream.shuffle(&mut cells);
        let cells_with_new_code = move_new_code_to_the_front(plan, &mut cells);

        let cell_count = cells.len() as u64;
        let total: u64 = cells.iter().map(|cell| cell.count).sum();
        let mut size = ((total as f64 * SHARE) as u64)
            .clamp(MIN_TRIALS, MAX_TRIALS)
            .max(cell_count.min(MAX_CELLS_COVERED));
        if is_suspect {
            size = cell_count.max(size * FACTOR_UNDER_SUSPICION);
        }
        let shard_count = shard.map_or(1, |shard| shard.count as u64);
        let size = size.div_ceil(shard_count).max(cells_with_new_code);
        let budget = ((total as f64 * BUDGET_SHARE) as u64).max(MIN_BUDGET);
        Self {
            trials: spread_over_cells(&cells.iter().collect::<Vec<_>>(), size, &mut stream),
            budget: budget / shard_count,
            cells,
            seed,
        }
    }

    /// Further trials of the cells that run just `code`, in random order.
    pub fn reserve(&self, plan: &Plan, code: &[OutsideCode]) -> Vec<StoredTrial> {
        let mut cells: Vec<&StoredCell> = self.cells.iter().collect();
        cells.retain(|cell| plan.outside_code(cell.id) == code);
        let mut stream = Stream::new(self.seed);
        let mut reserve = spread_over_cells(&cells, MAX_TRIALS, &mut stream);
        reserve.retain(|trial| !self.trials.contains(trial));
        stream.shuffle(&mut reserve);
        reserve
    }

    /// Whether the run is so small that the budget allows every stored trial to be repeated.
    pub fn is_exhaustive(&self) -> bool {
        self.cells.iter().map(|cell| cell.count).sum::<u64>() <= self.budget
    }
}

/// Up to `size` trials, shared equally among `cells`. The first cells take the remainder.
fn spread_over_cells(cells: &[&StoredCell], size: u64, stream: &mut Stream) -> Vec<StoredTrial> {
    let cell_count = cells.len() as u64;
    let mut trials = Vec::new();
    for (position, cell) in (0..).zip(cells) {
        let wanted = size / cell_count + u64::from(position < size % cell_count);
        trials.extend(cell.spread(wanted.min(cell.count), stream));
    }
    trials
}

/// Puts first the cells that run code which no earlier cell does. Returns how many those are.
fn move_new_code_to_the_front(plan: &Plan, cells: &mut Vec<StoredCell>) -> u64 {
    let mut seen = BTreeSet::new();
    let mut front = Vec::new();
    let mut back = Vec::new();
    for cell in cells.drain(..) {
        let known = seen.len();
        seen.extend(plan.outside_code(cell.id));
        if seen.len() > known {
            front.push(cell);
        } else {
            back.push(cell);
        }
    }
    let count = front.len() as u64;
    cells.extend(front.into_iter().chain(back));
    count
}

/// The trials of one cell that have rows and that the plan asks for.
struct StoredCell {
    id: CellId,
    ranges: Vec<Range<u64>>,
    count: u64,
}

impl StoredCell {
    fn read(plan: &Plan, journal: &Journal, id: CellId) -> Self {
        let spec = &plan.study.cells[id];
        let wanted = [spec.all_trials()].into_iter().collect();
        let ranges = journal.coverage(&spec.id).and(&wanted).into_stretches();
        let count = ranges.iter().map(|range| range.end - range.start).sum();
        Self { id, ranges, count }
    }

    /// One trial at random from each of `parts` equal parts of the stored trials.
    fn spread(&self, parts: u64, stream: &mut Stream) -> Vec<StoredTrial> {
        let mut trials = Vec::new();
        for part in 0..parts {
            let start = part * self.count / parts;
            let end = (part + 1) * self.count / parts;
            let position = start as usize + stream.below((end - start) as usize);
            let number = self.ranges.iter().cloned().flatten().nth(position);
            trials.extend(number.map(|number| StoredTrial {
                cell: self.id,
                number,
            }));
        }
        trials
    }
}
