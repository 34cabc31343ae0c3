//! Statistical analysis of a run's results: comparisons, verdicts and caveats. Nothing here writes a file.

mod caveats;
mod checks;
mod claims;
mod comparisons;
mod contrasts;
mod gate;
mod omissions;
mod overview;
mod pairs;
mod stops;
mod two_cells;
mod two_runs;

use crate::model::spec::{ByCell, CellId, ClaimSpec, Metric, StopRule};
use crate::pipeline::extension::{Contribution, Extension};
use crate::pipeline::results::{Decision, Results};
use crate::stats::growth::Verdict;
use crate::support::error::Result;
use crate::support::threads;
pub use caveats::messages as caveat_messages;
pub use caveats::timings::busy_machine;
pub use checks::CheckVerdict;
pub use claims::{ClaimVerdict, find_growth};
pub use comparisons::Comparison;
pub use contrasts::{Contrast, SIGNIFICANCE_LEVEL};
pub use gate::Gate;
pub use pairs::Pair;
pub use stops::{StopVerdict, judge as judge_stop_rule, sentences as stop_sentences};
pub use two_runs::{MetricChange, TwoRuns};

/// The comparisons, verdicts and caveats that follow from a run's [`Results`].
///
/// ```
/// use ludometer::{Analysis, Design, Plan, Registry, Results, RunOptions, Verdict, execute};
///
/// # let folder = tempfile::tempdir()?;
/// let design = Design::new("snake.scores")
///     .param("size", [4, 6, 8, 12, 16, 20])
///     .param("agent", ["random", "hamilton"])
///     .claim("score", "size", "O(n^3)")
///     .trials(10);
/// execute(&Plan::new(&design, &Registry::builtin())?, &folder, RunOptions::default())?;
/// let results = Results::read(&folder)?;
/// let analysis = Analysis::of(&results)?;
///
/// for row in analysis.comparisons().iter().filter(|row| row.metric() == "score") {
///     let (a, b) = row.cells();
///     println!("{} minus {}: {:?}, p = {:?}", b.label(), a.label(), row.interval(), row.p_value());
///     assert!(row.difference() > Some(0.0));
/// }
/// let hamilton = &analysis.verdicts()[1];
/// println!("{}: {}", hamilton.statement(), hamilton.note());
/// assert_eq!(hamilton.verdict(), Verdict::Supported);
/// // Ten games of `random` are too few for a sound interval.
/// assert!(analysis.caveats()[0].starts_with("Skewed"));
/// # Ok::<(), ludometer::Error>(())
/// ```
pub struct Analysis<'a> {
    pub(crate) results: &'a Results,
    /// Paired differences in the metrics that depend on the seed alone.
    pub(crate) comparisons: Vec<Comparison<'a>>,
    /// The verdicts on claims.
    pub(crate) verdicts: Vec<ClaimVerdict<'a>>,
    /// Paired ratios of the measured metrics.
    pub(crate) ratios: Vec<Comparison<'a>>,
    pub(crate) checks: Vec<CheckVerdict<'a>>,
    pub(crate) gate: Gate<'a>,
    /// What the kind's extension adds to the report.
    pub(crate) contribution: Contribution,
    /// The verdict of the `[stop]` rule in each cell. It is empty if the study has no rule.
    pub(crate) stops: ByCell<StopVerdict>,
    /// The messages of the run's caveats, and then notes on what the analysis had to leave out.
    pub(crate) caveats: Vec<String>,
}

impl<'a> Analysis<'a> {
    /// Analyses `results`, with the help of the `extension` that their kind names.
    pub(crate) fn new(results: &'a Results, extension: &'a dyn Extension) -> Result<Self> {
        let gate = Gate { results, extension };
        let chosen = pairs::choose(&results.study, &results.varying);
        let verdicts = claims::judge(gate)?;
        let mut contribution = extension.contribute(results)?;
        overview::add_verdicts(&mut contribution, &verdicts);
        let mut caveats = caveats::messages(&gate.caveats());
        caveats.extend(omissions::notes(results, &chosen));
        caveats.extend(contribution.omissions.iter().cloned());
        Ok(Self {
            results,
            comparisons: threads::install(None, || {
                comparisons::differences(results, &chosen.pairs)
            })?,
            verdicts,
            ratios: threads::install(None, || comparisons::ratios(results, &chosen.pairs))?,
            checks: checks::judge(gate)?,
            stops: stops::judge(gate),
            caveats,
            gate,
            contribution,
        })
    }

    /// The rows of `comparisons.csv`. A run that keeps no rows has none.
    pub fn comparisons(&self) -> &[Comparison<'a>] {
        &self.comparisons
    }

    /// The rows of `claims.csv`.
    pub fn verdicts(&self) -> &[ClaimVerdict<'a>] {
        &self.verdicts
    }

    /// What a reader must know before trusting the numbers, in sentences.
    pub fn caveats(&self) -> &[String] {
        &self.caveats
    }

    /// Whether every claim and check is supported and every sequential test has passed, as `--check` requires.
    pub(crate) fn passes(&self) -> bool {
        let is_supported = |verdict| verdict == Verdict::Supported;
        let claims_pass = self
            .verdicts
            .iter()
            .map(ClaimVerdict::verdict)
            .all(is_supported);
        let checks_pass = self.checks.iter().all(|check| is_supported(check.verdict));
        let has_test = matches!(self.results.study.stop, Some(StopRule::Test(_)));
        let has_passed = |verdict: &StopVerdict| verdict.stop.decision == Decision::Passed;
        claims_pass && checks_pass && (!has_test || self.stops.iter().all(has_passed))
    }

    /// Compares `cell` with `baseline`, where that pair was picked from so many `candidates`.
    pub(crate) fn contrast(
        &self,
        metric: &Metric,
        cell: CellId,
        baseline: CellId,
        candidates: usize,
    ) -> Result<Option<Contrast>> {
        let tabulated = if metric.is_measured() {
            &self.ratios
        } else {
            &self.comparisons
        };
        Contrast::between(
            self.results,
            tabulated,
            metric,
            [cell, baseline],
            candidates,
        )
    }

    /// The verdicts on one of the study's claims: one for each group of cells.
    pub(crate) fn verdicts_on(&self, spec: &ClaimSpec) -> Vec<&ClaimVerdict<'_>> {
        self.verdicts
            .iter()
            .filter(|verdict| std::ptr::eq(verdict.spec, spec))
            .collect()
    }
}
