//! The result of analysing one set of measurements: how they grow, and the verdict on a claim.

use std::cmp::Ordering;

use super::analysis::Growth;
use super::claim::Claim;
use super::class::{GrowthCurve, Prior};
use super::lines::{self, Line, Lines};
use super::series::{Measurement, Noise, SeriesPoint, Size};
use super::verdict::{Reason, Verdict};
use super::{trend, wording};

/// How some measurements grow, and what follows for a claim.
#[derive(Clone)]
pub struct Finding {
    /// The series that were judged: one if there is one size. The note is about the first.
    pub lines: Vec<(Line, Growth)>,
    pub verdict: Option<Verdict>,
    /// The reason in plain sentences and, if the verdict is inconclusive, what to add.
    pub note: String,
    /// The words of the note that say what to measure next, if it has any.
    remedy: Option<String>,
    /// Why the first line gets its verdict.
    reason: Option<Reason>,
}

/// One line, with what it shows.
struct JudgedLine {
    line: Line,
    growth: Growth,
    reason: Option<Reason>,
}

impl Finding {
    pub fn of(
        measurements: &[Measurement],
        noise: Noise,
        sizes: &[Size],
        claim: Option<&Claim>,
    ) -> Finding {
        let names: Vec<&str> = sizes.iter().map(|size| size.name.as_str()).collect();
        let formula = claim.and_then(|claim| claim.formula.as_ref());
        let Lines {
            lines,
            sizes_vary_apart,
        } = lines::through(measurements, &names, formula, noise);
        let mut judged: Vec<_> = lines
            .into_iter()
            .map(|line| JudgedLine::new(line, claim))
            .collect();
        judged.sort_by_key(|line| match line.verdict() {
            Some(Verdict::Refuted) if line.reason.is_some_and(Reason::exceeds_claim) => 0,
            Some(Verdict::Refuted) => 1,
            Some(Verdict::Inconclusive) => 2,
            _ => 3,
        });
        let mut verdict = judged[0].verdict();
        let advice = wording::ask_for_larger_sizes(sizes, measurements);
        let mut note = note(&judged, claim, advice.as_deref());
        if verdict == Some(Verdict::Supported) && !sizes_vary_apart {
            verdict = Some(Verdict::Inconclusive);
            note += " The claim holds for these measurements, but the sizes always change together; let each grow while the others stay fixed.";
        }
        let reason = judged[0].reason;
        let remedy = wording::remedy(&judged[0].line, &judged[0].growth, advice.as_deref());
        let remedy = [
            Some(remedy),
            advice,
            Some(wording::ADD_MORE_SIZES.to_owned()),
        ]
        .into_iter()
        .flatten()
        .find(|remedy| note.to_lowercase().contains(remedy));
        let lines = judged
            .into_iter()
            .map(|judged| (judged.line, judged.growth))
            .collect();
        Finding {
            lines,
            verdict,
            note,
            remedy,
            reason,
        }
    }

    /// Withdraws the verdict, and puts `note` in place of the reason for it.
    pub fn without_verdict(self, note: String) -> Finding {
        Finding {
            verdict: Some(Verdict::Inconclusive),
            note,
            remedy: None,
            ..self
        }
    }

    /// Puts `advice` in place of what the note says to measure next. That suits a reader who did
    /// not choose the sizes. The advice is a clause such as "raise --budget".
    pub fn advise(&mut self, advice: &str) {
        if let Some(remedy) = self.remedy.take() {
            self.note = wording::replace_remedy(&self.note, &remedy, advice);
        }
    }

    /// Whether the data refutes the claim by growing faster, and not by growing more slowly.
    pub fn exceeds_claim(&self) -> bool {
        self.reason.is_some_and(Reason::exceeds_claim)
    }

    /// The line along which the measurements grow fastest.
    pub fn steepest(&self) -> &(Line, Growth) {
        let mut steepest = &self.lines[0];
        for line in &self.lines[1..] {
            let is_steeper = match (line.1.curves.first(), steepest.1.curves.first()) {
                (Some(new), Some(old)) => match new.formula.growth_against(&old.formula) {
                    Ordering::Equal => line.0.largest_value() > steepest.0.largest_value(),
                    order => order.is_gt(),
                },
                (new, _) => new.is_some(),
            };
            if is_steeper {
                steepest = line;
            }
        }
        steepest
    }

    /// The growth of the line that decided the verdict.
    pub fn growth(&self) -> &Growth {
        &self.lines[0].1
    }
}

impl JudgedLine {
    fn new(line: Line, claim: Option<&Claim>) -> JudgedLine {
        let name = match claim {
            Some(claim) if line.label.is_empty() => claim.curve(),
            _ => "the claimed curve",
        };
        let claimed = line
            .claimed
            .clone()
            .map(|formula| GrowthCurve::new(name, formula, Prior::Claimed));
        let growth = Growth::of(&line.series, claimed.as_ref());
        let reason = claim.map(|claim| claim.judge(claimed.as_ref(), &growth, line.series.noise));
        JudgedLine {
            line,
            growth,
            reason,
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        self.reason.map(Reason::verdict)
    }
}

/// The note for `judged`, whose first line decides the verdict.
fn note(judged: &[JudgedLine], claim: Option<&Claim>, advice: Option<&str>) -> String {
    let first = &judged[0];
    // One line is enough to explain why a claim fails, but it holds only by all of them.
    let described = match first.verdict() {
        None | Some(Verdict::Supported) => judged,
        Some(_) => &judged[..1],
    };
    let mut sentences: Vec<String> = described
        .iter()
        .map(|line_result| wording::describe(&line_result.line, &line_result.growth, advice))
        .collect();
    if let Some((claim, reason)) = claim.zip(first.reason)
        && described
            .iter()
            .all(|line_result| line_result.reason == first.reason)
    {
        sentences.extend(wording::explain(
            claim,
            reason,
            &first.line,
            &first.growth,
            advice,
        ));
    }
    sentences.join(" ")
}

impl Line {
    /// The value of each size at the point `n` of the line.
    pub fn sizes_at(&self, n: f64) -> Vec<f64> {
        self.path
            .iter()
            .map(|size| libm::exp(size.ln_at(&[n])))
            .collect()
    }

    fn largest_value(&self) -> f64 {
        trend::max_value(self.series.points())
    }

    /// The natural logarithm of the claimed curve at `n`, if one was claimed.
    pub fn ln_claimed(&self, n: f64) -> Option<f64> {
        self.claimed.as_ref().map(|claimed| claimed.ln_at(&[n]))
    }

    /// The points, less any fixed part, divided by the claimed curve or else by the exponential
    /// that was fitted, on a scale that makes the first 1.
    pub fn ratios(&self, growth: &Growth) -> Vec<SeriesPoint> {
        let points = self.series.sized();
        let work = self
            .fixed_part(growth)
            .map_or(points.to_vec(), |fixed| trend::above(points, fixed));
        match (&self.claimed, growth.base) {
            (Some(claimed), _) => trend::divided_by(&work, |n| claimed.ln_at(&[n])),
            (None, Some(base)) => trend::divided_by(&work, |n| n * libm::log(base)),
            (None, None) => Vec::new(),
        }
    }

    /// The fixed part of a close fit, such as start-up, if it is most of the smallest value.
    pub fn fixed_part(&self, growth: &Growth) -> Option<f64> {
        if growth.scatter.is_none() || growth.curves.first()?.formula.is_number() {
            return None;
        }
        let fixed_part = growth.fit.as_ref()?.fixed_part;
        (fixed_part > trend::min_value(self.series.sized()) / 2.0).then_some(fixed_part)
    }

    /// The size from which the ratios of a timing stay well above their lowest, as they do once the
    /// data outgrows a cache.
    pub fn bend(&self, growth: &Growth) -> Option<f64> {
        if self.series.noise == Noise::Timing {
            trend::bend(&self.ratios(growth))
        } else {
            None
        }
    }
}
