//! Measures the time and memory that work takes, and describes the machine.

mod deadline;
mod heap;
mod host;
mod load;
pub mod pauses;
mod stack;

use std::hint::black_box;
use std::time::Instant;

pub use deadline::Deadline;
pub use heap::{CountingAllocator, heap_is_counted, release_freed_memory};
pub use host::Host;
pub use load::Load;
pub use stack::StackGauge;

/// The time and memory that one call took.
pub struct Cost {
    pub seconds: f64,
    /// The peak heap use in bytes, or `None` if the counting allocator is not installed.
    pub heap: Option<u64>,
}

/// Runs `work` once on this thread, and measures it.
pub fn cost_of<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    let counted = heap_is_counted();
    heap::start_counting();
    let start = Instant::now();
    let result = black_box(black_box(work)());
    let seconds = start.elapsed().as_secs_f64();
    let heap = counted.then(heap::peak);
    (result, Cost { seconds, heap })
}
