//! Says in plain sentences what the analysis of a series found.

use super::analysis::{FEWEST_SIZES, Growth, LEAST_SPAN, Remark};
use super::class::Class;
use super::series::{Noise, Series};

impl Growth {
    /// What `series`, whose analysis this is, grows like; or why that is unknown.
    pub fn describe(&self, series: &Series) -> String {
        let points = series.positive_tail();
        let classes = self.list_plausible();
        match self.remark {
            None if self.plausible == [Class::Constant] => match series.noise {
                Noise::Count => "The data is constant, or levels off.".to_owned(),
                Noise::Timing => {
                    "The time is constant, unless a fixed overhead hides its growth.".to_owned()
                }
            },
            Some(Remark::Falling) => "The values fall as n grows.".to_owned(),
            None => format!("The data grows like {classes}."),
            Some(Remark::FittedFrom(n)) => {
                format!("From n = {n} on, the data grows like {classes}.")
            }
            Some(Remark::Shifting) => {
                format!("The data grows like {classes}; its larger sizes behave unlike the rest.")
            }
            Some(Remark::Power(power)) if self.plausible.is_empty() => {
                format!("No class fits: the data grows like n^{power:.2}.")
            }
            Some(Remark::Power(power)) => {
                format!("The data follows n^{power:.2}, so its class is near {classes}.")
            }
            Some(Remark::AllZero) => "Every value is 0.".to_owned(),
            Some(Remark::NoClassFits) => "No class fits the data.".to_owned(),
            Some(Remark::TooNarrow) => {
                let (smallest, largest) = (points[0].n, points[points.len() - 1].n);
                format!(
                    "Sizes from {smallest} to {largest} are too narrow a range; add sizes up to {} or beyond.",
                    smallest * LEAST_SPAN
                )
            }
            Some(Remark::TooFewSizes) => {
                let has_values = series.points().iter().any(|point| point.mean != 0.0);
                let zeros = has_values && points.len() < series.points().len();
                let count = if has_values { points.len() } else { series.points().len() };
                format!(
                    "Too few sizes: {count}{}, where {FEWEST_SIZES} is the least; add more, such as eight that each double the last.",
                    if zeros { " after the last zero or negative value" } else { "" }
                )
            }
        }
    }

    /// Such as `n, n log n or n^1.5`.
    fn list_plausible(&self) -> String {
        let name = |class: &Class| match (class, &self.bases) {
            (Class::Exponential, Some(bases)) => {
                let base = self.base.map_or(String::new(), |base| format!("{base:.2}, "));
                format!(
                    "an exponential (base {base}between {:.2} and {:.2})",
                    bases.start(),
                    bases.end()
                )
            }
            (Class::Constant, _) => "a constant".to_owned(),
            _ => class.to_string(),
        };
        let mut names: Vec<String> = self.plausible.iter().map(name).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
    }
}
