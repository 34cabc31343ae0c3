//! Choosing which stored trials to run again.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::model::spec::CellId;
use crate::pipeline::plan::Plan;
use crate::pipeline::run::schedule::Shard;
use crate::pipeline::store::Journal;
use crate::support::random::Stream;

/// The share of the stored trials that is run again.
const SHARE: f64 = 0.03;
/// A change that affects 3 trials in 100 is all but sure to show in this many.
const MAX_TRIALS: u64 = 200;
const MIN_TRIALS: u64 = 3;
/// Up to this many cells get a trial each, even if that is more than the usual share.
const MAX_CELLS_COVERED: u64 = 25;
/// Where something suggests a change, the sample is this many times as large, and covers every cell.
const FACTOR_UNDER_SUSPICION: u64 = 3;

#[derive(Clone, Copy)]
pub struct StoredTrial {
    pub cell: CellId,
    pub number: u64,
}

/// A sample that is spread evenly over `cells`, and over the trials of each.
pub fn choose(
    plan: &Plan,
    journal: &Journal,
    cells: &[CellId],
    is_suspect: bool,
    shard: Option<Shard>,
) -> Vec<StoredTrial> {
    // Each later run checks other trials.
    let mut stream = Stream::new(journal.all_runs().len() as u64);
    let mut stored: Vec<StoredCell> = cells
        .iter()
        .map(|&cell| StoredCell::read(plan, journal, cell))
        .collect();
    stored.retain(|cell| cell.count > 0);
    stream.shuffle(&mut stored);
    let covering = move_new_code_to_the_front(plan, &mut stored);

    let cell_count = stored.len() as u64;
    let total: u64 = stored.iter().map(|cell| cell.count).sum();
    let mut size = ((total as f64 * SHARE) as u64)
        .clamp(MIN_TRIALS, MAX_TRIALS)
        .max(cell_count.min(MAX_CELLS_COVERED));
    if is_suspect {
        size = cell_count.max(size * FACTOR_UNDER_SUSPICION);
    }
    let size = size
        .div_ceil(shard.map_or(1, |shard| shard.count as u64))
        .max(covering);

    let mut trials = Vec::new();
    for (position, cell) in (0..).zip(&stored) {
        let wanted = size / cell_count + u64::from(position < size % cell_count);
        trials.extend(cell.spread(wanted.min(cell.count), &mut stream));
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
            front.push(cell)
        } else {
            back.push(cell)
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
            let (start, end) = (part * self.count / parts, (part + 1) * self.count / parts);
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
