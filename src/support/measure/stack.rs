//! Measures how much stack a recursion uses.

/// Tracks the deepest stack position that has been marked since the gauge was created.
pub struct StackGauge {
    top: usize,
    lowest: usize,
}

impl StackGauge {
    #[inline(always)]
    pub fn new() -> Self {
        let top = position();
        Self { top, lowest: top }
    }

    /// Records the current depth, and must be called in each recursive function. It assumes that
    /// the stack grows downwards, as it does wherever Rust runs.
    #[inline(always)]
    pub fn mark(&mut self) {
        self.lowest = self.lowest.min(position());
    }

    /// The greatest depth that was marked, in bytes.
    pub fn bytes(&self) -> u64 {
        (self.top - self.lowest) as u64
    }
}

/// The address of a variable in the caller's frame.
#[inline(always)]
fn position() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}
