//! Whether a count by Valgrind saw all of a program's work or memory.
//!
//! A count must agree with what the operating system measured in the timed run: `instructions`
//! with the CPU time, and `heap` with the resident memory. The tests are generous, so that cache
//! misses and a busy machine do not make an honest count fail them.

use crate::model::spec::{CellId, Metric, MetricRole};
use crate::pipeline::results::Results;
use crate::programs::counter::{
    Counter, INCOMPLETE_COLUMN, KERNEL_TIME_COLUMN, is_inside_function,
};

/// No instruction takes longer on average, even if each one misses every cache.
const MAX_SECONDS_PER_INSTRUCTION: f64 = 200e-9;
/// Instructions that take less than this on average account for their time, however it varies.
const USUAL_SECONDS_PER_INSTRUCTION: f64 = 2e-9;
/// The kernel's work for the first touch of a page, on a slow virtual machine.
const MAX_SECONDS_PER_PAGE_FAULT: f64 = 10e-6;
const PAGE_BYTES: f64 = 4096.0;
/// Less CPU time than this may be process start-up, or one hiccup of a busy machine.
const MIN_MISSED_SECONDS: f64 = 0.015;
/// Two runs of the same short program differ by about this much CPU time.
const CPU_NOISE_SECONDS: f64 = 0.001;
/// The count does not describe a single cell that spends more than this share of its CPU time in
/// the kernel.
const MAX_KERNEL_SHARE: f64 = 0.8;
/// Work counts as mostly the kernel's above this share of its CPU time.
const MOSTLY_KERNEL_SHARE: f64 = 0.5;
/// How much the time per instruction may rise over a range of sizes if most of it is spent in the
/// kernel. A busy machine changes CPU time by up to a factor of two.
const MAX_SLOWDOWN_IN_KERNEL: f64 = 3.0;
/// How much the time per instruction may rise if the data fits in the processor's caches.
const MAX_SLOWDOWN_IN_CACHE: f64 = 10.0;
/// Data up to this size fits in the caches of any usual processor.
const CACHE_BYTES: f64 = 1e6;

/// malloc takes up to this many times the bytes of a small block.
const MALLOC_OVERHEAD: f64 = 5.0;
/// Resident memory moves by less than this with no change in what a program holds.
const RESIDENT_NOISE_BYTES: f64 = 2e6;
/// The resident code and libraries of a small C or C++ program take up to this much memory.
const MIN_CODE_BYTES: f64 = 2e6;
/// The resident code and libraries of an interpreter take up to this much memory.
const MAX_CODE_BYTES: f64 = 8e6;
/// A larger runtime also allocates more as it starts, so each byte of heap allows for this much
/// more code. Perl starts with about 0.2 MB of heap and 5 MB resident, and Python with 1 MB and 8 MB.
const CODE_BYTES_PER_HEAP_BYTE: f64 = 5.0;

/// A heap this large at every size is an interpreter's, which peaks during start-up. That peak hides
/// some tens of kilobytes of the program's own.
const MIN_INTERPRETER_HEAP_BYTES: f64 = 5e5;
/// An interpreter's peak moves by less than this share with no change in what a program holds.
const INTERPRETER_HEAP_NOISE: f64 = 1e-3;
/// From this size on, eight bytes for each element rise above an interpreter's peak.
const MIN_SIZE_ABOVE_START_UP: f64 = 8000.0;

/// The sentence with which a caveat asks for sizes that would show in resident memory.
pub const ADD_HUGE_SIZES: &str = "Add sizes in the millions.";
/// The sentence with which a caveat asks for sizes that would show in an interpreter's heap.
pub const ADD_LARGE_SIZES: &str = "Add sizes above ten thousand.";

/// What a count failed to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissedCost {
    Work,
    Memory,
    /// Memory that stays below the peak of start-up.
    SmallMemory,
}

impl MissedCost {
    /// Why a verdict on `metric` is held back and what to do, worded to follow that verdict's note.
    pub fn explanation(self, metric: &str) -> String {
        let text = match (self, metric) {
            (Self::Work, _) => {
                "the count has missed work, such as work in the kernel or in a process that was \
                 killed. Use the metric `cpu` or `time` instead."
            }
            (Self::SmallMemory, _) => &format!(
                "the memory used at start-up hides growth of some tens of kilobytes, so these \
                 sizes are too small to tell. {ADD_LARGE_SIZES}"
            ),
            (Self::Memory, "rss") => &format!(
                "resident memory cannot show growth of less than a few megabytes, so these \
                 sizes are too small to tell. {ADD_HUGE_SIZES}"
            ),
            (Self::Memory, "stack") => {
                "Valgrind cannot see the stack of a Go program, of coroutines or of a killed \
                 process. Use the metric `rss` instead."
            }
            (Self::Memory, _) => {
                "Valgrind saw little or none of the program's memory. The metric `heap` leaves out \
                 the stack, static arrays, mapped pages, killed processes, and the heap of a \
                 statically linked or Go program. Use the metric `rss` or `stack` instead."
            }
        };
        text.to_owned()
    }
}

/// What the timed and the counted runs of one cell measured.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// The largest of the cell's sizes.
    pub size: f64,
    /// The CPU seconds of the fastest trial.
    pub cpu: f64,
    /// The part of `cpu` that was spent in the kernel, or 0 if that was not stored.
    pub kernel: f64,
    /// The mean peak of resident memory, in bytes.
    pub rss: f64,
    pub instructions: f64,
    pub heap: f64,
    /// The peak stack in bytes, or 0 if it was not counted.
    pub stack: f64,
    /// Whether Valgrind is known to have lost part of the count, such as that of a killed process.
    pub is_incomplete: bool,
}

/// Whether `metric` failed to see much of what the program did in `cells`, which are either a
/// single cell or one program at a range of sizes.
///
/// The result is `None` for metrics other than the counts and `rss`, and for cells that have no results.
pub fn missed_by_count(results: &Results, metric: &Metric, cells: &[CellId]) -> Option<MissedCost> {
    // CPU time is of the whole program, so it says nothing about a count inside one function.
    if is_inside_function(metric) {
        return None;
    }
    let counter = Counter::of(metric);
    if counter.is_none() && metric.role != MetricRole::PeakResidentMemory {
        return None;
    }
    let mut cells = cells.to_vec();
    cells.sort_by(|&a, &b| {
        sizes(results, a)
            .partial_cmp(&sizes(results, b))
            .expect("parameters are finite")
    });
    let readings: Vec<Reading> = cells
        .iter()
        .filter_map(|&cell| read_cell(results, cell, counter))
        .collect();
    match counter {
        None => rss_hides_growth(&readings).then_some(MissedCost::Memory),
        Some(Counter::Instructions) => {
            instructions_miss_work(&readings).then_some(MissedCost::Work)
        }
        Some(Counter::Heap) if heap_misses_memory(&readings) => Some(MissedCost::Memory),
        Some(Counter::Heap) => heap_hides_growth(&readings).then_some(MissedCost::SmallMemory),
        Some(Counter::Stack) => is_any_incomplete(&readings).then_some(MissedCost::Memory),
    }
}

/// The cell's values of the numeric parameters that the config sweeps.
fn sizes(results: &Results, cell: CellId) -> Vec<f64> {
    results
        .varying
        .iter()
        .filter_map(|&factor| results.study.cells[cell].number(factor))
        .collect()
}

/// The measurements of one cell. It is `None` unless the cell has a timing, and also a count by
/// `counter` if one is given.
fn read_cell(results: &Results, cell: CellId, counter: Option<Counter>) -> Option<Reading> {
    let count = |counter: Counter| {
        Counter::of(results.metric(counter.name())?)?;
        results.mean(cell, counter.name())
    };
    if let Some(counter) = counter {
        count(counter)?;
    }
    // An error is not expected here, since the journal has been read once already to make `results`.
    let kernel = results
        .source(cell)
        .values(KERNEL_TIME_COLUMN, 1)
        .unwrap_or_default();
    Some(Reading {
        size: sizes(results, cell).into_iter().fold(0.0, f64::max),
        cpu: results.summary(cell, "cpu")?.range()?.0,
        kernel: kernel.into_iter().reduce(f64::min).unwrap_or(0.0),
        rss: results.mean(cell, "rss")?,
        instructions: count(Counter::Instructions).unwrap_or(0.0),
        heap: count(Counter::Heap).unwrap_or(0.0),
        stack: count(Counter::Stack).unwrap_or(0.0),
        is_incomplete: counter.is_some_and(|counter| is_marked_incomplete(results, cell, counter)),
    })
}

/// Whether Valgrind is known to have lost part of the count in any trial of the cell.
fn is_marked_incomplete(results: &Results, cell: CellId, counter: Counter) -> bool {
    let spec = &results.study.cells[cell];
    let metric = results.metric(counter.name());
    let Some(id) = metric.and_then(|metric| metric.extra_pass_id(&spec.id)) else {
        return false;
    };
    let mut counts = results.journal.rows(&id, spec.all_trials(), None).flatten();
    counts.any(|rows| rows.column(INCOMPLETE_COLUMN).is_some())
}

/// Whether CPU time is, or grows by, clearly more than the instructions can explain. The
/// `readings` are in order of size.
pub fn instructions_miss_work(readings: &[Reading]) -> bool {
    if is_any_incomplete(readings) {
        return true;
    }
    match readings {
        [] => false,
        [only] => is_too_slow(only) || kernel_share(only) > MAX_KERNEL_SHARE,
        [smaller @ .., largest] => {
            let start_up = start_up_reading(readings);
            let growth = largest.minus(&start_up);
            // Beside a slow start-up, a small rise may be chance.
            growth.cpu > start_up.cpu
                && (is_too_slow(&growth) || slows_down(smaller, &growth, &start_up))
        }
    }
}

/// Whether the heap count saw nothing, lost a part, or is far below the resident memory.
pub fn heap_misses_memory(readings: &[Reading]) -> bool {
    let saw_nothing = !readings.is_empty() && readings.iter().all(|reading| reading.heap == 0.0);
    saw_nothing || is_any_incomplete(readings) || rss_exceeds_counts(readings)
}

/// Whether resident memory is, or grows by, clearly more than the heap and the stack explain.
pub fn rss_exceeds_counts(readings: &[Reading]) -> bool {
    let explained = |heap: f64, stack: f64| MALLOC_OVERHEAD * heap + stack + RESIDENT_NOISE_BYTES;
    match readings {
        [] => false,
        [only] => {
            let code = (MIN_CODE_BYTES + CODE_BYTES_PER_HEAP_BYTE * only.heap).min(MAX_CODE_BYTES);
            only.rss > explained(only.heap, only.stack) + code
        }
        _ => {
            let heap = rise(readings, |reading| reading.heap);
            let stack = rise(readings, |reading| reading.stack);
            rise(readings, |reading| reading.rss) > explained(heap, stack)
        }
    }
}

/// Whether resident memory, the fallback for a heap that Valgrind cannot see, is level at sizes so
/// small that a byte for each element would not show in it.
pub fn rss_hides_growth(readings: &[Reading]) -> bool {
    readings.len() > 1
        && rise(readings, |reading| reading.rss) < RESIDENT_NOISE_BYTES
        && readings
            .iter()
            .all(|reading| reading.size < RESIDENT_NOISE_BYTES)
}

/// Whether the heap stays at an interpreter's start-up peak, at sizes so small that eight bytes for
/// each element would not rise above it.
pub fn heap_hides_growth(readings: &[Reading]) -> bool {
    let start_up = minimum(readings, |reading| reading.heap);
    readings.len() > 1
        && start_up > MIN_INTERPRETER_HEAP_BYTES
        && rise(readings, |reading| reading.heap) < INTERPRETER_HEAP_NOISE * start_up
        && readings
            .iter()
            .all(|reading| reading.size < MIN_SIZE_ABOVE_START_UP)
}

fn is_any_incomplete(readings: &[Reading]) -> bool {
    readings.iter().any(|reading| reading.is_incomplete)
}

/// Whether even the slowest instructions would take less CPU time.
fn is_too_slow(reading: &Reading) -> bool {
    reading.cpu - page_fault_seconds(reading)
        > MIN_MISSED_SECONDS + MAX_SECONDS_PER_INSTRUCTION * reading.instructions
}

/// Whether the time per instruction is far higher at the largest size than at one of the `smaller`
/// ones, for a reason other than cache misses. `growth` is the largest size's, beyond `start_up`.
fn slows_down(smaller: &[Reading], growth: &Reading, start_up: &Reading) -> bool {
    let seconds = growth.cpu - page_fault_seconds(growth);
    if seconds < MIN_MISSED_SECONDS + USUAL_SECONDS_PER_INSTRUCTION * growth.instructions {
        return false;
    }
    let max_slowdown = if kernel_share(growth) > MOSTLY_KERNEL_SHARE {
        MAX_SLOWDOWN_IN_KERNEL
    } else if growth.rss < CACHE_BYTES {
        MAX_SLOWDOWN_IN_CACHE
    } else {
        return false;
    };
    let noise = CPU_NOISE_SECONDS.max(start_up.cpu / 2.0);
    smaller
        .iter()
        .map(|reading| reading.minus(start_up))
        .any(|earlier| {
            let slowest_earlier_pace = (earlier.cpu + noise) / earlier.instructions;
            seconds / growth.instructions > max_slowdown * slowest_earlier_pace
        })
}

/// The share of the CPU time that the kernel took, apart from start-up and page faults.
fn kernel_share(reading: &Reading) -> f64 {
    (reading.kernel - page_fault_seconds(reading) - MIN_MISSED_SECONDS / 2.0) / reading.cpu
}

/// The longest that touching the resident pages can have taken. Each touch takes an instruction.
fn page_fault_seconds(reading: &Reading) -> f64 {
    MAX_SECONDS_PER_PAGE_FAULT * (reading.rss / PAGE_BYTES).min(reading.instructions)
}

/// The maximum of `field` over the readings, less its minimum.
fn rise(readings: &[Reading], field: fn(&Reading) -> f64) -> f64 {
    readings.iter().map(field).fold(0.0, f64::max) - minimum(readings, field)
}

fn minimum(readings: &[Reading], field: fn(&Reading) -> f64) -> f64 {
    readings.iter().map(field).fold(f64::INFINITY, f64::min)
}

/// The minimum time, instructions and resident memory at any size, which stand for start-up.
fn start_up_reading(readings: &[Reading]) -> Reading {
    Reading {
        cpu: minimum(readings, |reading| reading.cpu),
        kernel: minimum(readings, |reading| reading.kernel),
        rss: minimum(readings, |reading| reading.rss),
        instructions: minimum(readings, |reading| reading.instructions),
        ..Reading::default()
    }
}

impl Reading {
    /// The time, instructions and resident memory that this reading has more of than `start_up`.
    fn minus(&self, start_up: &Self) -> Self {
        Self {
            cpu: self.cpu - start_up.cpu,
            kernel: self.kernel - start_up.kernel,
            rss: self.rss - start_up.rss,
            instructions: self.instructions - start_up.instructions,
            ..*self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A C program that does nothing.
    const IDLE: Reading = Reading {
        size: 0.0,
        cpu: 0.0006,
        kernel: 0.0,
        rss: 1.5e6,
        instructions: 160e3,
        heap: 4096.0,
        stack: 0.0,
        is_incomplete: false,
    };

    /// Readings at the seven sizes that double up to `largest`.
    fn sweep(largest: f64, at: impl Fn(f64) -> Reading) -> Vec<Reading> {
        let sizes = (0..7)
            .rev()
            .map(|halvings| largest / f64::from(1 << halvings));
        sizes.map(|size| Reading { size, ..at(size) }).collect()
    }

    fn working(instructions: f64, user: f64, kernel: f64) -> Reading {
        Reading {
            instructions: IDLE.instructions + instructions,
            cpu: IDLE.cpu + user + kernel,
            kernel,
            ..IDLE
        }
    }

    fn holding(heap: f64, resident: f64) -> Reading {
        Reading {
            heap,
            rss: IDLE.rss + resident,
            ..IDLE
        }
    }

    #[test]
    fn quadratic_time_beside_a_flat_or_linear_count_is_missed_work() {
        let flat = sweep(8192.0, |n| working(0.0, 1e-9 * n * n, 0.0));
        let reads = sweep(2048.0, |n| working(20.0 * n, 0.0, 3e-8 * n * n));
        let interpreted = sweep(4096.0, |n| working(3e7 + 2e3 * n, 0.02, 3e-8 * n * n));
        for readings in [flat, reads, interpreted] {
            assert!(instructions_miss_work(&readings));
            assert!(instructions_miss_work(&readings[6..]));
            assert!(!instructions_miss_work(&readings[..2]));
        }
    }

    #[test]
    fn missed_work_shows_beside_a_large_count_by_its_rising_pace() {
        assert!(instructions_miss_work(&sweep(4096.0, |n| {
            working(2e4 * n, 6e-6 * n, 3e-8 * n * n)
        })));
        assert!(instructions_miss_work(&sweep(4096.0, |n| working(
            2e4 * n,
            1e-7 * n * n,
            0.0
        ))));
    }

    #[test]
    fn cache_misses_page_faults_and_steady_system_calls_are_not_missed_work() {
        let pointer_chase = sweep(6.4e7, |n| {
            let step = if n > 4e6 { 150e-9 } else { 2e-9 };
            Reading {
                rss: IDLE.rss + 8.0 * n,
                ..working(3.0 * n, step * n, 0.0)
            }
        });
        let page_touches = sweep(1e5, |n| Reading {
            rss: IDLE.rss + PAGE_BYTES * n,
            ..working(4.0 * n, 0.0, 3e-6 * n)
        });
        for readings in [pointer_chase, page_touches] {
            assert!(!instructions_miss_work(&readings));
            assert!(!instructions_miss_work(&readings[6..]));
        }
        assert!(!instructions_miss_work(&sweep(1e6, |n| working(
            15.0 * n,
            1e-7 * n,
            9e-7 * n
        ))));
    }

    #[test]
    fn a_busy_machine_is_not_missed_work() {
        for slow in 0..7 {
            let mut growing = sweep(1e6, |n| working(15.0 * n, 1e-7 * n, 9e-7 * n));
            growing[slow].cpu *= 2.0;
            growing[slow].kernel *= 2.0;
            let mut constant = sweep(1e6, |_| IDLE);
            constant[slow].cpu += 0.01;
            let mut slow_start = sweep(1e6, |_| working(1e9, 0.3, 0.0));
            slow_start[slow].cpu *= 1.9;
            assert!(
                ![growing, constant, slow_start]
                    .iter()
                    .any(|readings| instructions_miss_work(readings))
            );
        }
    }

    #[test]
    fn memory_outside_malloc_is_missed_and_mallocs_overhead_is_not() {
        let mapped = sweep(1e7, |n| holding(4096.0, 4.0 * n));
        assert!(heap_misses_memory(&mapped) && heap_misses_memory(&mapped[6..]));
        let small_blocks = sweep(1e7, |n| holding(8.0 * n, 32.0 * n));
        let recursion = sweep(1e5, |n| Reading {
            stack: 80.0 * n,
            ..holding(4096.0, 80.0 * n)
        });
        for readings in [small_blocks, recursion, sweep(1e7, |_| IDLE)] {
            assert!(!heap_misses_memory(&readings) && !heap_misses_memory(&readings[6..]));
        }
    }

    #[test]
    fn a_few_mapped_megabytes_are_missed_in_one_cell_and_a_runtimes_code_is_not() {
        let is_missed = |heap, rss| heap_misses_memory(&[Reading { heap, rss, ..IDLE }]);
        // C and C++ programs that map 3 MB and 6 MB.
        assert!(is_missed(4096.0, 4.5e6) && is_missed(4096.0, 7.5e6) && is_missed(74e3, 6.4e6));
        // Idle C, C++, Perl and Python programs.
        for (heap, rss) in [(4096.0, 2.8e6), (74e3, 3.4e6), (0.2e6, 5e6), (1e6, 8.4e6)] {
            assert!(!is_missed(heap, rss), "{heap} {rss}");
        }
    }

    #[test]
    fn a_heap_of_zero_has_seen_nothing_and_nor_has_level_rss_at_small_sizes() {
        let small = sweep(16_384.0, |n| holding(0.0, 4.0 * n));
        assert!(heap_misses_memory(&small) && heap_misses_memory(&small[..1]));
        assert!(rss_hides_growth(&small));
        assert!(!rss_hides_growth(&sweep(1e8, |_| holding(0.0, 0.0))));
        assert!(!rss_hides_growth(&sweep(4096.0, |n| holding(0.0, n * n))));
    }

    #[test]
    fn an_interpreters_level_heap_shows_nothing_at_small_sizes() {
        let table = |n: f64| holding((1e6 + 8.0 * n * n).max(1.05e6), 0.0);
        assert!(heap_hides_growth(&sweep(34.0, table)));
        assert!(!heap_hides_growth(&sweep(512.0, table)));
        assert!(!heap_hides_growth(&sweep(1e5, |_| holding(1.05e6, 0.0))));
        assert!(!heap_hides_growth(&sweep(34.0, |_| IDLE)));
    }

    #[test]
    fn a_count_that_lost_a_process_has_missed_something() {
        let readings = [
            IDLE,
            Reading {
                is_incomplete: true,
                ..IDLE
            },
        ];
        assert!(instructions_miss_work(&readings) && heap_misses_memory(&readings));
    }
}
