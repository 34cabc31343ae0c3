//! Names the class of one part of a cost, such as one line of a function.
//!
//! A function has many lines, and a full fit of each would be slow. A part is instead given the
//! class whose slope is nearest to its own, and never one above the class of the whole.

use libm::log;

use super::analysis::Growth;
use super::class::{self, GrowthCurve, Prior};
use super::fit::slope_of;
use super::series::SeriesPoint;
use super::trend::{self, MIN_SIZES};

/// A part that is this share of the whole at the largest size has the class of the whole.
const MIN_DOMINANT_SHARE: f64 = 0.5;

impl Growth {
    /// The class of a `part` of this growth, which was measured at the same sizes.
    pub fn class_of_part(&self, part: &[SeriesPoint]) -> String {
        let whole = self.curves.first();
        let part = trend::larger_sizes(trend::positive(part), MIN_SIZES);
        let [_, .., last] = part else {
            return "1".to_owned();
        };
        if let Some(whole) = whole
            && let Some(total) = self.points.last()
            && last.value - part[0].value >= MIN_DOMINANT_SHARE * total.value
        {
            return self.name_of(whole);
        }

        let mut candidates = class::classes().to_vec();
        candidates.retain(|class| {
            let is_below =
                |whole: &GrowthCurve| class.formula.growth_against(&whole.formula).is_lt();
            class.prior == Prior::Common && whole.is_none_or(is_below)
        });
        candidates.extend(whole.cloned());
        let slope = trend::slope(part, log);
        let gap = |curve: &GrowthCurve| (slope_of(&curve.formula, part) - slope).abs();
        let nearest = candidates.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.map_or("1".to_owned(), |curve| self.name_of(curve))
    }

    /// The name of a curve's class. The curve that fits best has the name that the whole is given.
    fn name_of(&self, curve: &GrowthCurve) -> String {
        match &self.best {
            Some(best) if self.curves.first() == Some(curve) => best.clone(),
            _ => curve.class().unwrap_or(&curve.name).to_owned(),
        }
    }
}
