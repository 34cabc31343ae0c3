//! What follows from the results: comparisons, ratios, verdicts and caveats. Data goes in, and data comes out.

mod caveats;
mod checks;
mod claims;
mod comparisons;
mod gate;
mod omissions;
mod pairs;
mod ratios;
mod side_by_side;
mod stops;
mod two_runs;

use crate::model::spec::{ByCell, CellId, ClaimSpec, StopRule};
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
pub use gate::Gate;
pub use pairs::Pair;
pub use ratios::CellRatio;
pub use stops::{StopVerdict, judge as judge_stop_rule, sentences as stop_sentences};
pub use two_runs::{Change, TwoRuns};

/// All that is drawn from a run's [`Results`].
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
/// for each in analysis.comparisons().iter().filter(|each| each.metric() == "score") {
///     let (a, b) = each.cells();
///     println!("{} minus {}: {:?}, p = {:?}", b.label(), a.label(), each.interval(), each.p_value());
///     assert!(each.difference() > Some(0.0));
/// }
/// let of_hamilton = &analysis.verdicts()[1];
/// println!("{}: {}", of_hamilton.statement(), of_hamilton.note());
/// assert_eq!(of_hamilton.verdict(), Verdict::Supported);
/// // Ten games of `random` are too few for a sound interval.
/// assert!(analysis.caveats()[0].starts_with("Skewed"));
/// # Ok::<(), ludometer::Error>(())
/// ```
pub struct Analysis<'a> {
    pub(crate) results: &'a Results,
    pub(crate) comparisons: Vec<Comparison<'a>>,
    pub(crate) verdicts: Vec<ClaimVerdict<'a>>,
    pub(crate) ratios: Vec<CellRatio<'a>>,
    pub(crate) checks: Vec<CheckVerdict<'a>>,
    pub(crate) gate: Gate<'a>,
    /// What the kind's extension adds to the report.
    pub(crate) contribution: Contribution,
    pub(crate) stops: ByCell<StopVerdict>,
    /// The messages of the run's caveats, and then notes on what the analysis had to leave out.
    pub(crate) caveats: Vec<String>,
}

impl<'a> Analysis<'a> {
    /// Analyses `results`, with the help of the `extension` that their kind names.
    pub(crate) fn new(results: &'a Results, extension: &'a dyn Extension) -> Result<Self> {
        let gate = Gate { results, extension };
        let pairing = pairs::choose(&results.study, &results.varying);
        let contribution = extension.contribute(results)?;
        let mut caveats = caveats::messages(&gate.caveats());
        caveats.extend(omissions::find(results, &pairing));
        caveats.extend(contribution.omissions.iter().cloned());
        Ok(Self {
            results,
            comparisons: threads::install(None, || comparisons::compare(results, &pairing.pairs))?,
            verdicts: claims::judge(gate)?,
            ratios: threads::install(None, || ratios::find(results, &pairing.pairs))?,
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
        let has_test = matches!(self.results.study.stop, Some(StopRule::Test(_)));
        self.verdicts
            .iter()
            .all(|claim| claim.verdict() == Verdict::Supported)
            && self
                .checks
                .iter()
                .all(|check| check.verdict == Verdict::Supported)
            && (!has_test
                || self
                    .stops
                    .iter()
                    .all(|it| it.stop.decision == Decision::Passed))
    }

    /// That of two cells, in either order.
    pub(crate) fn comparison(&self, metric: &str, [a, b]: [CellId; 2]) -> Option<&Comparison<'a>> {
        let is_theirs = |each: &&Comparison| [(a, b), (b, a)].contains(&(each.pair.a, each.pair.b));
        self.comparisons
            .iter()
            .filter(is_theirs)
            .find(|each| each.metric.name == metric)
    }

    /// Those on one of the study's claims.
    pub(crate) fn verdicts_on(&self, spec: &ClaimSpec) -> Vec<&ClaimVerdict<'_>> {
        self.verdicts
            .iter()
            .filter(|each| std::ptr::eq(each.spec, spec))
            .collect()
    }
}
