//! How the sizes of a sweep are spaced.

use super::extrapolate::extrapolate;
use super::search::SizeSearch;
use super::upper_size::{has_found_limit, load_at};

/// A range with fewer doublings than this is cut into equal steps, which suit an exponential.
const MIN_DOUBLINGS: u32 = 5;
/// An equal step is no more than this fraction of the top size, and leaves room for [`MIN_STEPS`].
const STEPS_TO_THE_TOP: u64 = 12;
const MIN_STEPS: u64 = 6;
/// A program that never gets slow is seen over the whole range of sizes, in this many steps.
const STEPS_OVER_WHOLE_RANGE: u32 = 7;
/// The lowest size is at most this fraction of the top one, so that it shows the start-up.
const TOP_TO_LOWEST: u64 = 5;
/// The number of sizes between two timed ones at which the work is predicted.
const SUBDIVISIONS: u64 = 32;
/// Work below this share of the target is lost in noise.
const NOISE_SHARE: f64 = 1.0 / 50.0;

/// Sizes at equal steps or equal ratios.
pub struct SizeSequence {
    first: u64,
    /// The largest size that is known to be quick enough.
    top: u64,
    spacing: Spacing,
}

enum Spacing {
    /// The ratio is a power of two, so that a buffer which doubles is equally full at every size.
    Ratio(u64),
    Step(u64),
}

impl SizeSequence {
    /// Sizes up to where the timings so far predict about `target` seconds beyond start-up.
    pub fn new(search: &SizeSearch, target: f64) -> Self {
        let first = search.request.first_size;
        let loads: Vec<(u64, f64)> = search
            .timed
            .keys()
            .map(|&n| (n, load_at(search, n).max(target * NOISE_SHARE)))
            .collect();
        let largest_quick = loads
            .iter()
            .rfind(|&&(_, load)| load <= target)
            .map_or(first, |&(n, _)| n);
        // Between two timed sizes an exponential can rise a thousandfold, so look between them too.
        let gap = search.largest_timed() - largest_quick;
        let mut top = largest_quick;
        for part in 1..=SUBDIVISIONS {
            let n = largest_quick
                + (u128::from(gap) * u128::from(part) / u128::from(SUBDIVISIONS)) as u64;
            if extrapolate(loads.iter().copied(), n) > target {
                break;
            }
            top = n;
        }
        let last = *search.request.sizes.end();
        // Equal steps are for a program that has been seen to grow steeply.
        if !has_found_limit(search, target) {
            top = top.max(first.saturating_mul(1 << MIN_DOUBLINGS)).min(last);
        }
        Self::between(first, top, top == last)
    }

    fn between(first: u64, top: u64, is_whole_range: bool) -> Self {
        let doublings = (top / first).ilog2();
        if doublings < MIN_DOUBLINGS {
            let step = (top / STEPS_TO_THE_TOP)
                .min((top - first) / MIN_STEPS)
                .max(1);
            return Self {
                first,
                top,
                spacing: Spacing::Step(step),
            };
        }
        let doublings_per_step = if is_whole_range {
            (doublings / STEPS_OVER_WHOLE_RANGE).max(1)
        } else {
            1
        };
        Self {
            first,
            top: first << doublings,
            spacing: Spacing::Ratio(1 << doublings_per_step),
        }
    }

    /// At most `count` sizes in rising order, ending at the top.
    pub fn sizes(&self, count: usize) -> Vec<u64> {
        let descending = std::iter::successors(Some(self.top), |&n| self.before(n));
        let mut sizes: Vec<u64> = descending
            .take_while(|&n| n >= self.first)
            .take(count)
            .collect();
        sizes.reverse();
        sizes[0] = sizes[0].min((self.top / TOP_TO_LOWEST).max(self.first));
        sizes
    }

    fn before(&self, n: u64) -> Option<u64> {
        match self.spacing {
            Spacing::Ratio(ratio) => Some(n / ratio),
            Spacing::Step(step) => n.checked_sub(step),
        }
    }

    pub fn has_equal_steps(&self) -> bool {
        matches!(self.spacing, Spacing::Step(_))
    }

    /// The size that follows `n`.
    pub fn after(&self, n: u64) -> u64 {
        match self.spacing {
            Spacing::Ratio(ratio) => n.saturating_mul(ratio),
            Spacing::Step(step) => n.saturating_add(step),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polynomial_doubles_an_exponential_steps_and_a_constant_spans_the_range() {
        let sizes = |top, is_whole_range| SizeSequence::between(4, top, is_whole_range).sizes(7);
        assert_eq!(sizes(3_000, false), [32, 64, 128, 256, 512, 1_024, 2_048]);
        assert_eq!(sizes(25, false), [5, 15, 17, 19, 21, 23, 25]);
        assert_eq!(sizes(9, false), [4, 5, 6, 7, 8, 9]);
        assert_eq!(sizes(4, false), [4]);
        assert_eq!(
            sizes(1 << 30, true),
            [6, 10, 14, 18, 22, 26, 30].map(|power| 1 << power)
        );
    }
}
