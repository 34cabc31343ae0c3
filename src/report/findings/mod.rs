//! What a run's data shows, as data. [`sentences`](super::sentences) puts it into words.

mod answer;
mod comparisons;
mod finding;
mod focus;
mod means;
mod rates;
mod sweep;
mod theory;

use super::leading_metric::{answer_metric, leading_metric_among};
use crate::model::spec::{CellId, Metric, StopRule};
use crate::pipeline::analysis::Analysis;
use crate::support::error::Result;
pub use finding::{
    CostRatios, Deviation, Gap, GrowthRates, KnownFact, RivalRanking, RunFinding, SweepStep,
    TheoryAgreement, Trend,
};
pub use focus::Focus;
use focus::VaryingFactors;
pub use sweep::{ParameterEffect, Sweep};

/// The terminal gives the gaps of a ranking that has at most this many cells.
const MAX_TOLD_BY_GAPS: usize = 8;

/// What the page, the index and the terminal choose their findings from.
pub struct Findings<'a> {
    pub analysis: &'a Analysis<'a>,
    /// The rankings by the metric that the answer is about.
    rankings: Vec<RivalRanking<'a>>,
    /// The rankings by the leading measured metric, if that is another.
    cost_rankings: Vec<RivalRanking<'a>>,
    /// Whether the answer's metric only rises or only falls along one swept number.
    has_trend: bool,
    pub sweep: Option<Sweep<'a>>,
}

impl<'a> Findings<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Result<Self> {
        let results = analysis.results;
        let mut findings = Self {
            analysis,
            rankings: Vec::new(),
            cost_rankings: Vec::new(),
            has_trend: false,
            sweep: None,
        };
        let Some(metric) = answer_metric(results) else {
            return Ok(findings);
        };
        if !results.study.compares_cells || analysis.contribution.replaces_means() {
            return Ok(findings);
        }
        findings.has_trend = means::trend(analysis, metric)?.is_some();
        findings.rankings = rankings_worth_stating(analysis, metric)?;
        findings.sweep = Sweep::new(analysis, metric)?;
        if !metric.is_measured()
            && !results.study.has_clock()
            && let Some(cost) = leading_metric_among(results, Metric::is_measured)
        {
            findings.cost_rankings = rankings_worth_stating(analysis, cost)?;
        }
        Ok(findings)
    }

    /// The findings that answer the run's question, the most direct first.
    pub fn answer(&self) -> Result<Vec<RunFinding<'_>>> {
        answer::answer(self.analysis, self.sweep.as_ref())
    }

    /// The findings that the page lists.
    pub fn for_page(&self) -> Result<Vec<RunFinding<'_>>> {
        let results = self.analysis.results;
        let mut findings = self.decisions();
        findings.extend(comparisons::gaps(self.analysis, &self.rankings)?);
        findings.extend(comparisons::gaps(self.analysis, &self.cost_rankings)?);
        findings.extend(self.selection_bias());
        if !self.analysis.contribution.replaces_means() {
            let focus = Focus::new(results);
            for metric in results.headlines() {
                findings.extend(means::overview(results, &focus, metric));
            }
        }
        findings.extend(rates::growth_rates(results));
        findings.extend(theory::notes(results));
        findings.extend(theory::facts(results));
        findings.extend(theory::agreement(results));
        Ok(findings)
    }

    /// The conclusions that the terminal shows, below a table that already has the means.
    pub fn for_terminal(&self) -> Result<Vec<RunFinding<'_>>> {
        let results = self.analysis.results;
        let contribution = &self.analysis.contribution;
        let mut findings = Vec::new();
        if contribution.replaces_means() {
            // A leaderboard does not show whether its first place is more than chance.
            if contribution.overview.is_none() {
                findings.extend(
                    contribution
                        .answer
                        .as_deref()
                        .map(RunFinding::FromExtension),
                );
            }
        } else if contribution.answer.is_none() {
            findings.extend(self.answer()?.into_iter().filter(is_said_nowhere_else));
        }
        findings.extend(self.decisions());
        let rankings = if self.has_trend {
            &[]
        } else {
            &self.rankings[..]
        };
        for ranking in rankings {
            if is_told_by_gaps(ranking) {
                findings.extend(comparisons::gaps(
                    self.analysis,
                    std::slice::from_ref(ranking),
                )?);
            } else {
                findings.push(RunFinding::Ranking(ranking.clone()));
            }
        }
        findings.extend(comparisons::gaps(self.analysis, &self.cost_rankings)?);
        findings.extend(self.sweep.as_ref().map(RunFinding::Effects));
        findings.extend(self.selection_bias());
        findings.extend(rates::growth_rates(results));
        // Further notes tend to be the same one for other cells, and are left to the page.
        findings.extend(theory::notes(results).into_iter().take(1));
        findings.extend(theory::facts(results));
        Ok(findings)
    }

    /// The cells that are clearly the best of their rankings.
    pub fn winners(&self) -> Vec<CellId> {
        let rankings = self.rankings.iter();
        rankings.filter_map(RivalRanking::clear_winner).collect()
    }

    /// What a stop rule decided, and what the kind's extension found.
    fn decisions(&self) -> Vec<RunFinding<'_>> {
        let mut findings = Vec::new();
        if let Some(StopRule::Precision { metric, within }) = &self.analysis.results.study.stop {
            let within = *within;
            findings.push(RunFinding::PrecisionStop { metric, within });
        }
        for sentence in &self.analysis.contribution.findings {
            findings.push(RunFinding::FromExtension(sentence));
        }
        findings
    }

    /// Along a trend, the best is at one end whatever the luck.
    fn selection_bias(&self) -> Option<RunFinding<'_>> {
        if self.has_trend {
            return None;
        }
        comparisons::selection_bias(self.analysis.results, self.rankings.last()?)
    }
}

/// The rankings by `metric`. There are none where it would be no news that the smaller size costs less.
fn rankings_worth_stating<'a>(
    analysis: &Analysis,
    metric: &'a Metric,
) -> Result<Vec<RivalRanking<'a>>> {
    let results = analysis.results;
    let has_rivals = !VaryingFactors::new(results).rivals.is_empty();
    let is_news = has_rivals || means::trend(analysis, metric)?.is_none();
    if is_news && means::has_a_best(results, metric) && results.constant(metric).is_none() {
        return comparisons::rankings(analysis, metric);
    }
    Ok(Vec::new())
}

/// Whether the gaps of a ranking say enough in the terminal. The best of many cells is named instead.
fn is_told_by_gaps(ranking: &RivalRanking) -> bool {
    let is_short = ranking.cells.len() <= MAX_TOLD_BY_GAPS && ranking.compared.len() == 1;
    ranking.gap_to(1).is_some() && (is_short || ranking.metric.is_measured())
}

/// Whether a part of the answer says something that the terminal's rankings and verdicts do not.
fn is_said_nowhere_else(finding: &RunFinding) -> bool {
    matches!(
        finding,
        RunFinding::FromExtension(_)
            | RunFinding::Trend(_)
            | RunFinding::Extremes { .. }
            | RunFinding::Family { .. }
    )
}
