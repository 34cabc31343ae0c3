//! Processor-specific speed-ups for the games' hot loops: vector instructions and prefetching.
//! Neither changes a result.

/// Whether the processor has every feature that [`with_wide_vectors`] enables.
#[cfg(target_arch = "x86_64")]
static HAS_FEATURES: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
});

/// Runs `work`, compiled for AVX2 and the bit-manipulation instructions if `allowed` is true and
/// the processor has them. Only code that is inlined into `work` benefits.
#[inline(always)]
pub fn with_wide_vectors<T>(allowed: bool, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if allowed && *HAS_FEATURES {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has each of these features.
        return unsafe { with_avx2(work) };
    }
    let _ = allowed;
    work()
}

/// Hints that `items[index]` will be read soon.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch never faults, whatever its address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}
