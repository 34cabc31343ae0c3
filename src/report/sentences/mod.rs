//! Puts a run's [findings](super::findings) into words, for the page, the index and the terminal.
//!
//! Backticks in a sentence mark code.

mod comparisons;
mod means;
mod narrator;
mod theory;
mod verdicts;

use super::findings::{Findings, Focus, RunFinding};
use crate::pipeline::analysis::Analysis;
use crate::support::error::Result;
pub use narrator::MissingDataStyle;
use narrator::Narrator;
pub use verdicts::WordedVerdict;

/// An answer is read at a glance, so it is cut off after this many findings.
const MAX_ANSWER_FINDINGS: usize = 2;

/// The sentences that state the `findings`.
pub fn describe(
    analysis: &Analysis,
    findings: &[RunFinding],
    missing_data_style: MissingDataStyle,
) -> Vec<String> {
    let narrator = Narrator {
        analysis,
        results: analysis.results,
        focus: Focus::new(analysis.results),
        missing_data_style,
    };
    findings
        .iter()
        .flat_map(|finding| narrator.sentences(finding))
        .collect()
}

/// The run's answer to its question, in a few sentences.
pub fn answer(findings: &Findings) -> Result<String> {
    let analysis = findings.analysis;
    let first_of = |findings: &[RunFinding]| {
        let mut sentences = describe(analysis, findings, MissingDataStyle::Words);
        sentences.truncate(MAX_ANSWER_FINDINGS);
        sentences
    };
    if let Some(answer) = &analysis.contribution.answer {
        let mut sentences = first_of(&[RunFinding::Claims(&analysis.verdicts)]);
        sentences.push(answer.clone());
        return Ok(sentences.join(" "));
    }
    let mut sentences = first_of(&findings.answer()?);
    if sentences.is_empty() {
        sentences.push("No trial has a result, so there is no answer yet.".to_owned());
    }
    sentences.extend(analysis.results.whole().all_failed());
    Ok(sentences.join(" "))
}

impl Narrator<'_> {
    fn sentences(&self, finding: &RunFinding) -> Vec<String> {
        let sentence = match *finding {
            RunFinding::Claims(verdicts) => return self.claims(verdicts),
            RunFinding::PrecisionStop { metric, within } => {
                return self.precision_stop(metric, within);
            }
            RunFinding::FromExtension(sentence) => sentence.to_owned(),
            RunFinding::Constant { metric, value } => means::constant(metric, value),
            RunFinding::Means { metric, ref cells } => self.means(metric, cells),
            RunFinding::MeanRange {
                metric,
                lowest,
                highest,
            } => self.mean_range(metric, lowest, highest),
            RunFinding::Extremes {
                metric,
                highest,
                lowest,
            } => self.extremes(metric, highest, lowest),
            RunFinding::Family { cell, ref metrics } => self.family(cell, metrics),
            RunFinding::Trend(ref trend) => self.trend(trend),
            RunFinding::Ranking(ref ranking) => self.ranking(ranking),
            RunFinding::Gap(ref gap) => self.gap(gap),
            RunFinding::SelectionBias(ref ranking) => self.selection_bias(ranking),
            RunFinding::Effects(sweep) => return Vec::from_iter(self.effects(sweep)),
            RunFinding::Ratios(ref ratios) => self.ratios(ratios),
            RunFinding::GrowthRates(ref rates) => self.growth_rates(rates),
            RunFinding::TheoryNote { note, ref cells } => self.theory_note(note, cells),
            RunFinding::Facts(ref facts) => self.facts(facts),
            RunFinding::TheoryAgreement(ref agreement) => self.agreement(agreement),
            RunFinding::Checks {
                total,
                passed,
                example,
            } => verdicts::checks(total, passed, example),
        };
        vec![sentence]
    }
}
