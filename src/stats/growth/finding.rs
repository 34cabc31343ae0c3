//! All that is made of one set of measurements: how they grow, and the verdict on a claim.

use super::analysis::Growth;
use super::claim::Claim;
use super::class::{Curve, Standing};
use super::lines::{self, Line};
use super::series::{Measurement, Noise, Point, Size};
use super::verdict::Verdict;
use super::{trend, wording};

pub struct Finding {
    /// One for a lone size. The first is the one that the note is about.
    pub lines: Vec<(Line, Growth)>,
    pub verdict: Option<Verdict>,
    /// The reason in plain sentences and, if the verdict is inconclusive, what to add.
    pub note: String,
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
        let (lines, can_support) = lines::through(measurements, &names, formula, noise);
        let advice = wording::larger_sizes(sizes, measurements);
        let examine = |line: Line| {
            let name = match claim {
                Some(claim) if sizes.len() == 1 => claim.curve(),
                _ => "the claimed curve",
            };
            let claimed =
                line.claimed.clone().map(|formula| Curve::new(name, formula, Standing::Claimed));
            let growth = Growth::of(&line.series, claimed.as_ref());
            let reason = claim.map(|claim| claim.judge(claimed.as_ref(), &line.series, &growth));
            (reason, (line, growth))
        };
        let mut judged: Vec<_> = lines.into_iter().map(examine).collect();
        judged.sort_by_key(|(reason, _)| match reason.map(|reason| reason.verdict()) {
            Some(Verdict::Refuted) => 0,
            Some(Verdict::Inconclusive) => 1,
            _ => 2,
        });
        let (reason, (line, growth)) = &judged[0];
        let mut verdict = reason.map(|reason| reason.verdict());
        // One line is enough to explain why a claim fails. It holds only by all of them.
        let told = if verdict.is_none_or(|verdict| verdict == Verdict::Supported) {
            judged.len()
        } else {
            1
        };
        let mut sentences: Vec<String> = judged[..told]
            .iter()
            .map(|(_, (line, growth))| wording::describe(line, growth, advice.as_deref()))
            .collect();
        if let Some((claim, reason)) = claim.zip(*reason) {
            let is_shared = judged[..told].iter().all(|(other, _)| *other == Some(reason));
            sentences.extend(
                wording::explain(claim, reason, line, growth, advice.as_deref())
                    .filter(|_| is_shared),
            );
        }
        if verdict == Some(Verdict::Supported) && !can_support {
            verdict = Some(Verdict::Inconclusive);
            sentences.push("The claim holds there, but the sizes never vary apart; let each grow while the others stay fixed.".to_owned());
        }
        Finding {
            lines: judged.into_iter().map(|(_, line)| line).collect(),
            verdict,
            note: sentences.join(" "),
        }
    }

    pub fn growth(&self) -> &Growth {
        &self.lines[0].1
    }
}

impl Line {
    /// The natural logarithm of the claimed curve at `n`, if one was claimed.
    pub fn ln_claimed(&self, n: f64) -> Option<f64> {
        self.claimed.as_ref().map(|claimed| claimed.ln_at(&[n]))
    }

    /// The points, less any fixed part, divided by the claimed curve or else by the exponential that
    /// was fitted, on a scale that makes the first 1.
    pub fn ratios(&self, growth: &Growth) -> Vec<Point> {
        let points = self.series.sized();
        let work =
            self.fixed_part(growth).map_or(points.to_vec(), |base| trend::above(points, base));
        match (&self.claimed, growth.base) {
            (Some(claimed), _) => trend::per_curve(&work, |n| claimed.ln_at(&[n])),
            (None, Some(base)) => trend::per_curve(&work, |n| n * libm::log(base)),
            (None, None) => Vec::new(),
        }
    }

    /// What a close fit finds at every size, such as start-up, if it is most of the least value.
    pub fn fixed_part(&self, growth: &Growth) -> Option<f64> {
        let is_rising = growth.is_close && !growth.curves.first()?.formula.is_number();
        let base = growth.fit.as_ref().filter(|_| is_rising)?.base;
        (base > trend::least(self.series.sized()) / 2.0).then_some(base)
    }

    /// The size from which the ratios of a timing stay well above their least, as they do once the
    /// data outgrows a cache.
    pub fn bend(&self, growth: &Growth) -> Option<f64> {
        trend::bend(&self.ratios(growth)).filter(|_| self.series.noise == Noise::Timing)
    }
}
