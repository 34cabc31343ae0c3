//! The declaration of something that a trial records.

use serde::{Deserialize, Serialize};

/// A number that trials record.
///
/// ```
/// use ludometer::{Kind, Metric};
///
/// let kind = Kind::new("walk", "A random walk home")
///     .metric(Metric::number("steps", "The walk", "steps").at_least(0.0).headline())
///     .metric(Metric::yes_no("lost", "The walker gives up").marks_capped())
///     .metric(Metric::time())
///     .metric(Metric::heap());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) unit: String,
    pub(crate) scale: Scale,
    pub(crate) is_headline: bool,
    pub(crate) marks_capped: bool,
    /// Any value but 0 is a fault that the reader must be warned of.
    pub(crate) is_alarm: bool,
    /// The least and the greatest value that a trial can record, where the kind declares them.
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    Number,
    YesNo,
    /// Time, memory and work are measured: they depend on the machine, and not on the seed alone.
    Time,
    Memory,
    /// Instructions of the processor.
    Work,
    /// Never recorded, but derived from the named metric: a score from 0 to 1.
    Elo(String),
}

impl Metric {
    pub(crate) fn new(name: &str, label: &str, unit: &str, scale: Scale) -> Self {
        let (name, label, unit) = (name.into(), label.into(), unit.into());
        Self {
            name,
            label,
            unit,
            scale,
            is_headline: false,
            marks_capped: false,
            is_alarm: false,
            min: None,
            max: None,
        }
    }

    /// A count or other number. `label` titles an axis and fits "… averages 52.5 rolls", where
    /// `unit` is the last word: `Metric::number("rolls", "Game length", "rolls")`.
    pub fn number(name: &str, label: &str, unit: &str) -> Self {
        Self::new(name, label, unit, Scale::Number)
    }

    /// Something that happens or not. `label` fits "… 51% of the time":
    /// `Metric::yes_no("red_wins", "Red wins")`.
    pub fn yes_no(name: &str, label: &str) -> Self {
        Self::new(name, label, "share", Scale::YesNo)
    }

    /// The `time` that [`Trial::measure`](crate::Trial::measure) records.
    /// The trials of a kind that declares it run one at a time.
    pub fn time() -> Self {
        Self::new("time", "Time", "s", Scale::Time)
    }

    /// The peak `heap` that [`Trial::measure`](crate::Trial::measure) records.
    pub fn heap() -> Self {
        Self::new("heap", "Peak heap", "bytes", Scale::Memory)
    }

    /// A metric that counts games among the two of a pair.
    pub(crate) fn games(name: &str, label: &str) -> Self {
        Self::number(name, label, "games of 2")
            .at_least(0.0)
            .at_most(2.0)
    }

    /// A count of something, which cannot be negative.
    pub(crate) fn count(name: &str, label: &str, unit: &str) -> Self {
        Self::number(name, label, unit).at_least(0.0)
    }

    /// Declares the least value that the metric can have. Bounds let a check be judged when every
    /// trial so far has given the same value.
    pub fn at_least(self, min: f64) -> Self {
        Self {
            min: Some(min),
            ..self
        }
    }

    /// Declares the greatest value that the metric can have, as [`at_least`](Self::at_least) does the least.
    pub fn at_most(self, max: f64) -> Self {
        Self {
            max: Some(max),
            ..self
        }
    }

    /// A number that a user's program reports, of which only the name is known.
    pub(crate) fn reported(name: &str) -> Self {
        Self::number(name, name, "")
    }

    /// Puts it in the terminal's table and in the report's findings.
    /// A kind that marks no metric so has all of them there.
    pub fn headline(self) -> Self {
        Self {
            is_headline: true,
            ..self
        }
    }

    /// Says that a yes here means a trial cut short by a budget, whose other numbers are too low.
    /// Claims leave out cells with such trials.
    pub fn marks_capped(self) -> Self {
        Self {
            marks_capped: true,
            ..self
        }
    }

    pub(crate) fn alarm(self) -> Self {
        Self {
            is_alarm: true,
            ..self
        }
    }

    pub(crate) fn is_measured(&self) -> bool {
        matches!(self.scale, Scale::Time | Scale::Memory | Scale::Work)
    }

    /// How many of a cell's values are evidence, if it has only `distinct` trials. A timing of one
    /// trial, over and over, still differs each time.
    pub(crate) fn evidence(&self, distinct: Option<u64>) -> Option<u64> {
        distinct.filter(|&distinct| distinct > 1 || !self.is_measured())
    }

    pub(crate) fn is_derived(&self) -> bool {
        matches!(self.scale, Scale::Elo(_))
    }
}
