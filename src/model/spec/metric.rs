//! The declaration of a number that trials record.

/// A number that trials record.
///
/// ```
/// use ludometer::{Kind, Metric};
///
/// let steps = Metric::number("steps", "The walk", "steps").at_least(0.0).lower_is_better();
/// let kind = Kind::new("walk", "A random walk home")
///     .metric(steps.headline())
///     .metric(Metric::yes_no("lost", "The walker gives up").marks_capped())
///     .metric(Metric::time())
///     .metric(Metric::heap());
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) unit: String,
    pub(crate) scale: Scale,
    pub(crate) role: MetricRole,
    pub(crate) direction: MetricDirection,
    pub(crate) is_headline: bool,
    /// The least value that a trial can record, if the kind declares one.
    pub(crate) min: Option<f64>,
    /// The greatest value that a trial can record, if the kind declares one.
    pub(crate) max: Option<f64>,
    /// The name of the pass, for a metric that is taken by running each trial once more. The
    /// journal stores those results under the cell's id followed by this name, so they can be added
    /// to a run later.
    pub(crate) extra_pass: Option<String>,
    pub(crate) fallback: Option<Fallback>,
}

/// The sort of quantity that a metric is, which decides its interval and its units.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Number,
    YesNo,
    /// Seconds. Like memory and work, time is *measured*: it depends on the machine as well as the seed.
    Time,
    /// Bytes.
    Memory,
    /// Processor instructions.
    Work,
    /// A rating that is never recorded, but is derived from the mean of the named score.
    Rating(String),
}

/// What a metric means to the harness, beyond being a number to summarise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MetricRole {
    #[default]
    Plain,
    /// A share of the points, from 0 to 1, from which a rating is derived.
    Score,
    /// A yes means that a budget cut the trial short, so its other numbers are too low.
    MarksCapped,
    /// A yes means that the trial would never end, so it has no length.
    MarksUnfinished,
    /// Any value but 0 is a problem that the reader must be warned of.
    Alarm,
    /// Counts crashes and time-outs of an agent that did not fail the trial. Any makes the run exit with 1.
    CountsFaults,
    WallTime,
    CpuTime,
    PeakHeap,
    PeakStack,
    PeakResidentMemory,
    /// The memory of a managed runtime's objects, where the cost of an item changes in steps.
    ObjectMemory,
}

/// Which way a metric improves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MetricDirection {
    #[default]
    Neither,
    HigherIsBetter,
    LowerIsBetter,
}

/// A second source for a metric's values, used in every trial once any trial discredits the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Fallback {
    /// The hidden column that holds the other values.
    pub column: String,
    /// The hidden column in which a trial marks that the first source is not to be trusted.
    pub trigger: String,
}

impl Metric {
    pub(crate) fn new(name: &str, label: &str, unit: &str, scale: Scale) -> Self {
        let direction = match scale {
            Scale::Time | Scale::Memory | Scale::Work => MetricDirection::LowerIsBetter,
            Scale::Rating(_) => MetricDirection::HigherIsBetter,
            Scale::Number | Scale::YesNo => MetricDirection::Neither,
        };
        Self {
            name: name.into(),
            label: label.into(),
            unit: unit.into(),
            scale,
            role: MetricRole::Plain,
            direction,
            is_headline: false,
            min: None,
            max: None,
            extra_pass: None,
            fallback: None,
        }
    }

    /// Declares a count or other number. `label` titles an axis and fits "… averages 52.5 rolls",
    /// where `unit` is the last word: `Metric::number("rolls", "Game length", "rolls")`.
    pub fn number(name: &str, label: &str, unit: &str) -> Self {
        Self::new(name, label, unit, Scale::Number)
    }

    /// Declares an event that happens or not. `label` fits "… 51% of the time":
    /// `Metric::yes_no("red_wins", "Red wins")`.
    pub fn yes_no(name: &str, label: &str) -> Self {
        Self::new(name, label, "share", Scale::YesNo)
    }

    /// The `time` that [`Trial::measure`](crate::Trial::measure) records.
    /// The trials of a kind that declares it run one at a time.
    pub fn time() -> Self {
        Self::new("time", "Time", "s", Scale::Time).role(MetricRole::WallTime)
    }

    /// The peak `heap` that [`Trial::measure`](crate::Trial::measure) records.
    pub fn heap() -> Self {
        Self::new("heap", "Peak heap", "bytes", Scale::Memory).role(MetricRole::PeakHeap)
    }

    /// The peak depth of the stack, in bytes.
    pub(crate) fn stack() -> Self {
        Self::new("stack", "Peak stack", "bytes", Scale::Memory).role(MetricRole::PeakStack)
    }

    /// A count of something, which cannot be negative.
    pub(crate) fn count(name: &str, label: &str, unit: &str) -> Self {
        Self::number(name, label, unit).at_least(0.0)
    }

    /// A number that a user's program reports, of which only the name is known.
    pub(crate) fn reported(name: &str) -> Self {
        Self::number(name, name, "")
    }

    /// Declares the least value that the metric can have. Bounds let a check be judged when every
    /// trial so far has given the same value.
    pub fn at_least(mut self, min: f64) -> Self {
        self.min = Some(min);
        self
    }

    /// Declares the greatest value that the metric can have. See [`at_least`](Self::at_least).
    pub fn at_most(mut self, max: f64) -> Self {
        self.max = Some(max);
        self
    }

    /// Declares that more of the metric is better, as with a score.
    pub fn higher_is_better(mut self) -> Self {
        self.direction = MetricDirection::HigherIsBetter;
        self
    }

    /// Declares that less of the metric is better, as with a cost. Time and memory are so already.
    pub fn lower_is_better(mut self) -> Self {
        self.direction = MetricDirection::LowerIsBetter;
        self
    }

    /// Puts the metric in the terminal's table and in the report's findings.
    /// A kind that marks no metric this way has all of them there.
    pub fn headline(mut self) -> Self {
        self.is_headline = true;
        self
    }

    /// Declares that a yes means a trial cut short by a budget, whose other numbers are too low.
    /// Claims leave out cells with such trials, and checks on them are held back.
    pub fn marks_capped(self) -> Self {
        self.role(MetricRole::MarksCapped)
    }

    pub(crate) fn role(mut self, role: MetricRole) -> Self {
        self.role = role;
        self
    }

    /// Whether the metric depends on the machine as well as on the seed.
    pub(crate) fn is_measured(&self) -> bool {
        matches!(self.scale, Scale::Time | Scale::Memory | Scale::Work)
    }

    /// Whether the metric is a rating, which is computed from a score and never recorded itself.
    pub(crate) fn is_rating(&self) -> bool {
        matches!(self.scale, Scale::Rating(_))
    }

    /// The name under which trials record the values that the metric is computed from.
    pub(crate) fn recorded_name(&self) -> &str {
        match &self.scale {
            Scale::Rating(score) => score,
            _ => &self.name,
        }
    }

    /// The id under which the journal stores the metric's extra pass for the cell `cell_id`.
    pub(crate) fn extra_pass_id(&self, cell_id: &str) -> Option<String> {
        Some(format!("{cell_id}/{}", self.extra_pass.as_ref()?))
    }

    /// The number of a cell's values that are independent, given that only `distinct` of its trials
    /// differ. `None` means all of them: the timings of one trial, run over and over, still differ.
    pub(crate) fn evidence(&self, distinct: Option<u64>) -> Option<u64> {
        if distinct == Some(1) && self.is_measured() {
            return None;
        }
        distinct
    }
}

/// The id of the cell that an [extra pass](Metric::extra_pass_id) belongs to. Other ids give `None`.
pub fn cell_of_extra_pass(journal_id: &str) -> Option<&str> {
    Some(journal_id.split_once('/')?.0)
}
