//! An allocator that keeps each thread's peak of live bytes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::sync::OnceLock;

thread_local! {
    /// The net bytes allocated since counting began. Freeing older memory can make this negative.
    static LIVE: Cell<isize> = const { Cell::new(0) };
    /// The highest value of `LIVE` since counting began.
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

/// The system's allocator with the counters that the `heap` metric needs.
///
/// ```
/// #[global_allocator]
/// static HEAP: ludometer::CountingAllocator = ludometer::CountingAllocator;
/// ```
pub struct CountingAllocator;

#[inline]
fn change_by(bytes: isize) {
    let live = LIVE.get().wrapping_add(bytes);
    LIVE.set(live);
    PEAK.set(PEAK.get().max(live));
}

// SAFETY: every call goes unchanged to `System`. The counters have no destructor and a constant
// initialiser, so touching them never allocates or fails, even while a thread ends.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        change_by(layout.size() as isize);
        // SAFETY: the caller's contract is `System`'s.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        change_by(layout.size() as isize);
        // SAFETY: the caller's contract is `System`'s.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        change_by(-(layout.size() as isize));
        // SAFETY: the caller's contract is `System`'s.
        unsafe { System.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        change_by(size as isize - layout.size() as isize);
        // SAFETY: the caller's contract is `System`'s.
        unsafe { System.realloc(block, layout, size) }
    }
}

pub(super) fn start_counting() {
    LIVE.set(0);
    PEAK.set(0);
}

pub(super) fn peak() -> u64 {
    PEAK.get() as u64
}

/// Whether [`CountingAllocator`] is this program's global allocator.
pub fn heap_is_counted() -> bool {
    static COUNTED: OnceLock<bool> = OnceLock::new();
    *COUNTED.get_or_init(|| {
        start_counting();
        drop(black_box(Box::new(0u8)));
        peak() > 0
    })
}

/// Returns freed memory to the system. The GNU C library otherwise keeps it for the thread that
/// allocated it, so the next stage of a large run, on other threads, could not use it.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` has no preconditions, and touches no memory that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::measure::cost_of;

    #[global_allocator]
    static HEAP: CountingAllocator = CountingAllocator;

    #[test]
    fn the_peak_counts_what_is_live_at_once_and_a_resize_once() {
        let ((), cost) = cost_of(|| {
            drop(black_box(vec![1u8; 5_000]));
            let mut growing = black_box(Vec::<u8>::with_capacity(4_000));
            growing.reserve_exact(6_000);
            black_box((&growing, vec![0u8; 1_000]));
        });
        assert_eq!(cost.heap, Some(7_000));
    }
}
