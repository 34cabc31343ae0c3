//! What a piece of work costs, and on what machine.

mod deadline;
mod heap;
mod host;
mod load;
pub mod pauses;
mod stack;

use std::hint::black_box;
use std::time::Instant;

pub use deadline::Deadline;
pub use heap::{CountingAllocator, heap_is_counted};
pub use host::Host;
pub use load::Load;
pub use stack::StackGauge;

pub struct Cost {
    pub seconds: f64,
    /// The most bytes that the work held at once, where the counting allocator is installed.
    pub heap: Option<u64>,
}

/// Does `work` once, on this thread.
pub fn cost_of<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    let counted = heap_is_counted();
    heap::start_counting();
    let start = Instant::now();
    let result = black_box(black_box(work)());
    let seconds = start.elapsed().as_secs_f64();
    (
        result,
        Cost {
            seconds,
            heap: counted.then(heap::peak),
        },
    )
}
