//! How deep a recursion goes into the stack.

/// The deepest point that has been marked since the gauge was made.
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

    /// Call it in each recursive function. Stacks grow downwards wherever Rust runs.
    #[inline(always)]
    pub fn mark(&mut self) {
        self.lowest = self.lowest.min(position());
    }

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
