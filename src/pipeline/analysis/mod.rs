//! What follows from the results: comparisons, ratios, verdicts and caveats. Data goes in, and data comes out.

mod caveats;
mod checks;
mod claims;
mod comparisons;
mod count_coverage;
mod counts;
mod gate;
mod omissions;
mod pairs;
mod ratios;
mod side_by_side;
mod standings;
mod stops;
mod two_runs;

use crate::model::spec::{ByCell, CellId, ClaimSpec, StopRule};
use crate::pipeline::results::{Decision, Results};
use crate::stats::growth::Verdict;
use crate::support::error::Result;
use crate::support::threads;
pub use caveats::{Caveat, messages as caveat_messages, of_run as find_caveats};
pub use checks::CheckVerdict;
pub use claims::{ClaimVerdict, find_growth};
pub use comparisons::Comparison;
pub use count_coverage::{
    Reading, heap_misses_memory, instructions_miss_work, rss_exceeds_counts, rss_hides_growth,
};
pub use gate::{Conclusion, objection};
pub use pairs::Pair;
pub use ratios::CellRatio;
pub use standings::{Standings, find as find_standings};
pub use stops::StopVerdict;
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
    pub(crate) standings: Vec<Standings>,
    pub(crate) stops: ByCell<StopVerdict>,
    /// The messages of the run's caveats, and then notes on what the analysis had to leave out.
    pub(crate) caveats: Vec<String>,
}

impl<'a> Analysis<'a> {
    /// Compares the cells and judges the claims. It writes nothing.
    pub fn of(results: &'a Results) -> Result<Self> {
        let pairing = pairs::choose(&results.study, &results.varying);
        let standings = standings::find(results)?;
        Ok(Self {
            results,
            comparisons: threads::install(None, || comparisons::compare(results, &pairing.pairs))?,
            verdicts: claims::judge(results)?,
            ratios: threads::install(None, || ratios::find(results, &pairing.pairs))?,
            checks: checks::judge(results)?,
            stops: stops::judge(results),
            caveats: [
                caveats::messages(&caveats::of_run(results)),
                omissions::find(results, &pairing, &standings),
            ]
            .concat(),
            standings,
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

    /// Whether every claim and check is supported and every SPRT has passed, as `--check` requires.
    pub(crate) fn passes(&self) -> bool {
        let is_sprt = matches!(self.results.study.stop, Some(StopRule::Sprt(_)));
        self.verdicts
            .iter()
            .all(|claim| claim.verdict() == Verdict::Supported)
            && self
                .checks
                .iter()
                .all(|check| check.verdict == Verdict::Supported)
            && (!is_sprt
                || self
                    .stops
                    .iter()
                    .all(|it| it.stop.decision == Decision::Stronger))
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
