//! A caveat: a known reason to distrust some numbers, with the verdicts that it holds back.

use crate::model::spec::{CellId, ClaimSpec, Metric};
use crate::stats::growth::{Claim, Finding, Size};

/// One reason to distrust some numbers, with the results that it concerns.
#[derive(Clone, Debug)]
pub struct Caveat {
    pub kind: CaveatKind,
    /// The cell that the caveat concerns, or `None` if it concerns several together.
    pub cell: Option<CellId>,
    /// The metric that the caveat concerns, or `None` if it concerns every metric.
    pub metric: Option<String>,
    /// The caveat in full sentences, with its remedy.
    pub message: String,
}

/// What all the caveats of one kind have in common. Each kind is a constant beside the code that
/// finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CaveatKind {
    /// The kind as a noun phrase, such as "missing trials".
    pub name: &'static str,
    pub holds_back: HoldsBack,
    /// Why a verdict is held back, worded to follow "But". With `None`, the caveat's message serves.
    pub objection: Option<&'static str>,
}

/// The conclusions that a caveat undermines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HoldsBack {
    /// No conclusion. The intervals allow for the caveat, or another caveat covers its effect.
    Nothing,
    /// Passing verdicts, because the trials that are left out or distorted may be the ones that
    /// would fail.
    Passes,
    /// Failing verdicts, because the numbers may look worse than the code deserves.
    Failures,
    /// All conclusions except that the truth is above some value, because the numbers are too low.
    AllButLowerBounds,
    /// Verdicts that are close to a limit, because the intervals are a little too narrow.
    CloseCalls,
    /// Every conclusion, because the numbers do not measure what the verdict is about.
    Everything,
}

impl CaveatKind {
    /// A kind of caveat that holds back no verdict.
    pub const fn informative(name: &'static str) -> Self {
        Self {
            name,
            holds_back: HoldsBack::Nothing,
            objection: None,
        }
    }

    /// A kind of caveat that holds back some verdicts, with an `objection` worded to follow "But".
    pub const fn new(name: &'static str, holds_back: HoldsBack, objection: &'static str) -> Self {
        Self {
            name,
            holds_back,
            objection: Some(objection),
        }
    }
}

impl Caveat {
    /// A caveat on every metric of every cell.
    pub fn new(kind: CaveatKind, message: String) -> Self {
        Self {
            kind,
            cell: None,
            metric: None,
            message,
        }
    }

    /// Narrows the caveat to one cell.
    pub fn in_cell(mut self, cell: CellId) -> Self {
        self.cell = Some(cell);
        self
    }

    /// Narrows the caveat to one metric.
    pub fn on_metric(mut self, metric: &str) -> Self {
        self.metric = Some(metric.to_owned());
        self
    }

    /// Whether the caveat holds back `conclusion`, given that it concerns the same cells and
    /// metric.
    pub fn undermines(&self, conclusion: Conclusion) -> bool {
        match self.kind.holds_back {
            HoldsBack::Nothing => false,
            HoldsBack::Passes => conclusion.passes,
            HoldsBack::Failures => !conclusion.passes,
            HoldsBack::AllButLowerBounds => !conclusion.is_lower_bound,
            HoldsBack::CloseCalls => conclusion.is_close_call,
            HoldsBack::Everything => true,
        }
    }

    /// Why a verdict was held back, as a sentence that follows what the numbers seemed to show.
    pub fn as_objection(&self) -> String {
        format!("But {}", self.kind.objection.unwrap_or(&self.message))
    }
}

/// What some numbers seem to show, before any caveat is considered.
#[derive(Clone, Copy)]
pub struct Conclusion<'a> {
    pub metric: &'a Metric,
    /// The cells whose numbers the conclusion rests on.
    pub cells: &'a [CellId],
    /// Whether the conclusion is the one that the user hopes for, and that `--check` accepts.
    pub passes: bool,
    /// Whether the conclusion says only that the metric is above some value.
    pub is_lower_bound: bool,
    /// Whether an interval twice as wide would have given another verdict.
    pub is_close_call: bool,
    /// The claim and its fit, for a conclusion about how the metric grows across the cells.
    pub growth: Option<GrowthEvidence<'a>>,
}

/// A complexity claim, and what the fit made of it.
#[derive(Clone, Copy)]
pub struct GrowthEvidence<'a> {
    pub spec: &'a ClaimSpec,
    pub claim: &'a Claim,
    pub sizes: &'a [Size],
    pub finding: &'a Finding,
}

impl<'a> Conclusion<'a> {
    /// A conclusion about a mean, which is neither a lower bound nor a close call.
    pub fn new(metric: &'a Metric, cells: &'a [CellId], passes: bool) -> Self {
        Self {
            metric,
            cells,
            passes,
            is_lower_bound: false,
            is_close_call: false,
            growth: None,
        }
    }
}
