//! The statistical comparison of two cells, from one run or from two.
//!
//! The comparisons within a run, checks against a baseline and `ludometer compare` all get their
//! numbers here, so they choose the same method for the same data.

use std::collections::HashMap;

use crate::model::spec::{CellId, Metric, Scale};
use crate::pipeline::results::{CellResults, Results, Summary};
use crate::stats::interval::Estimate;
use crate::stats::paired::{self, Difference};
use crate::stats::ratio::{self, PairedSums, Ratio};
use crate::stats::shares::{self, Share};
use crate::stats::tally::Tally;
use crate::stats::unpaired::{self, SampledMean};
use crate::support::error::Result;

/// Two cells to compare: `b` against the baseline `a`.
#[derive(Clone, Copy)]
pub struct TwoCells<'a> {
    pub a: CellResults<'a>,
    pub b: CellResults<'a>,
}

/// How one metric differs between two cells: b ÷ a for a measured metric, and otherwise b − a.
#[derive(Clone, Copy)]
pub struct Effect {
    /// The number of trials, or pairs of trials, behind the estimate.
    pub count: u64,
    pub estimate: Estimate,
    /// The two-sided p-value, or `None` if there is nothing to test.
    pub p_value: Option<f64>,
}

/// An [`Effect`] with the two means that it compares.
pub struct MeansAndEffect {
    /// The means of a and of b. If trials are paired, they cover only the trials that both have.
    pub means: [f64; 2],
    pub effect: Effect,
}

/// Whether trials with the same number met the same world in both runs, and their values were kept.
pub fn can_pair(a: &Results, b: &Results) -> bool {
    a.study.seed == b.study.seed && a.study.keeps_rows() && b.study.keeps_rows()
}

/// Applies Holm's correction to the p-values of the `effects`, separately for each metric.
pub fn correct_p_values<'a>(effects: impl Iterator<Item = (&'a Metric, &'a mut Effect)>) {
    let mut families = HashMap::<&str, Vec<&mut f64>>::new();
    for (metric, effect) in effects {
        let family = families.entry(&metric.name).or_default();
        family.extend(effect.p_value.as_mut());
    }
    families.into_values().for_each(paired::correct);
}

impl<'a> TwoCells<'a> {
    /// Two cells of the same run.
    pub fn within(results: &'a Results, a: CellId, b: CellId) -> Self {
        Self {
            a: CellResults { results, id: a },
            b: CellResults { results, id: b },
        }
    }

    /// Whether the cells' values pair up: trials by their number, or replicates by their value.
    pub fn is_paired(self) -> bool {
        match (self.a.replicate_values(), self.b.replicate_values()) {
            (None, None) => can_pair(self.a.results, self.b.results),
            (a, b) => a == b,
        }
    }

    /// Whether the values of `metric` are yes or no in both cells. Means of replicates are not.
    fn is_yes_no(self, metric: &Metric) -> bool {
        let has_replicates = self
            .a
            .replicate_values()
            .or(self.b.replicate_values())
            .is_some();
        metric.scale == Scale::YesNo && !has_replicates
    }

    /// The effect on each of `metrics`. If the cells pair up, it is over the trials in which both
    /// have a value. It is `None` for a metric that either cell lacks.
    pub fn effects(self, metrics: &[&Metric]) -> Result<Vec<Option<Effect>>> {
        if !self.is_paired() {
            let effect = |metric: &&Metric| Some(self.unpaired(metric)?.effect);
            return Ok(metrics.iter().map(effect).collect());
        }
        let mut sums = vec![self.empty_sums(); metrics.len()];
        let mut differences = vec![Tally::default(); metrics.len()];
        self.scan(metrics, |index, first_trial, a, b| {
            if metrics[index].is_measured() {
                sums[index].add(first_trial, a, b);
            } else {
                paired::tally(&mut differences[index], a, b);
            }
        })?;
        let mut effects = Vec::new();
        for (index, metric) in metrics.iter().enumerate() {
            effects.push(match self.summaries(metric) {
                None => None,
                Some(_) if metric.is_measured() => Some(sums[index].ratio().into()),
                Some(summaries) => {
                    let test = self.paired_test(metric, &differences[index], summaries);
                    Some(test.into())
                }
            });
        }
        Ok(effects)
    }

    /// The means and the effect for each of `metrics`: paired if any trials pair up, and otherwise
    /// as independent samples. It is `None` for a metric that has no mean in either cell.
    pub fn means_and_effects(self, metrics: &[&Metric]) -> Result<Vec<Option<MeansAndEffect>>> {
        if !self.is_paired() {
            return Ok(metrics.iter().map(|metric| self.unpaired(metric)).collect());
        }
        let sums = self.paired_sums(metrics)?;
        let effects = self.effects(metrics)?;
        let mut compared = Vec::new();
        for (index, metric) in metrics.iter().enumerate() {
            compared.push(match (sums[index].means(), effects[index]) {
                (Some((a, b)), Some(effect)) => Some(MeansAndEffect {
                    means: [a, b],
                    effect,
                }),
                _ => self.unpaired(metric),
            });
        }
        Ok(compared)
    }

    /// The ratio b ÷ a for any metric, with an interval that a verdict may rest on.
    pub fn ratio_for_verdicts(self, metric: &Metric) -> Result<Estimate> {
        // Pairs of replicates do not show the luck that they all share, which the means allow for.
        let has_shared_luck = self
            .a
            .shared_error(metric)
            .or(self.b.shared_error(metric))
            .is_some();
        let is_paired = !has_shared_luck
            && self.is_paired()
            && !self.is_yes_no(metric)
            && metric.evidence(self.distinct()).is_none();
        if is_paired {
            let paired = self.paired_sums(&[metric])?[0].ratio().estimate;
            // A ratio that was the same in every trial so far need not be so in the next.
            let has_no_width = paired.low.is_some() && paired.low == paired.high;
            if !has_no_width || matches!(metric.scale, Scale::Memory | Scale::Work) {
                return Ok(paired);
            }
        }
        Ok(ratio::of_estimates(
            self.a.mean_for_verdicts(metric),
            self.b.mean_for_verdicts(metric),
        ))
    }

    /// The correlation between the paired values of `metric`. It is 0 where it cannot be worked out.
    pub(super) fn correlation(self, metric: &Metric) -> Result<f64> {
        let mut differences = Tally::default();
        self.scan(&[metric], |_, _, a, b| {
            paired::tally(&mut differences, a, b)
        })?;
        let differences = differences.moments();
        if let Some([a, b]) = self.summaries(metric)
            && [a.count, b.count] == [differences.count; 2]
            && let (Some(a), Some(b), Some(between)) = (a.sd(), b.sd(), differences.sd())
            && a * b > 0.0
        {
            let covariance = (a * a + b * b - between * between) / 2.0;
            return Ok((covariance / (a * b)).clamp(-1.0, 1.0));
        }
        Ok(0.0)
    }

    /// Compares the two cells as independent samples.
    pub(super) fn unpaired(self, metric: &Metric) -> Option<MeansAndEffect> {
        let [a, b] = self.summaries(metric)?;
        let means = [a.mean()?, b.mean()?];
        let sample_a = a.sampled(metric.evidence(self.a.distinct()));
        let sample_b = b.sampled(metric.evidence(self.b.distinct()));
        let effect = match sample_a.zip(sample_b) {
            Some((a, b)) if metric.is_measured() => unpaired::ratio(a, b).into(),
            Some((a, b)) if self.is_yes_no(metric) => {
                shares::unpaired(as_share(a), as_share(b)).into()
            }
            Some((a, b)) => unpaired::difference(a, b).into(),
            // A single value has no standard error, so there is no interval and no test.
            None if metric.is_measured() => Ratio::without_interval(1, means[0], means[1]).into(),
            None => Effect {
                count: 1,
                estimate: Estimate::new(Some(means[1] - means[0]), None),
                p_value: None,
            },
        };
        Some(MeansAndEffect { means, effect })
    }

    /// McNemar's test for a yes/no metric, and Student's paired test for any other.
    fn paired_test(
        self,
        metric: &Metric,
        differences: &Tally,
        summaries: [&Summary; 2],
    ) -> Difference {
        if self.is_yes_no(metric) {
            return mcnemar_test(differences, self.distinct());
        }
        let mut magnitude: f64 = 0.0;
        for (min, max) in summaries.into_iter().filter_map(Summary::range) {
            magnitude = magnitude.max(min.abs()).max(max.abs());
        }
        paired::test(differences, magnitude, self.distinct())
    }

    fn summaries(self, metric: &Metric) -> Option<[&'a Summary; 2]> {
        Some([self.a.summary(&metric.name)?, self.b.summary(&metric.name)?])
    }

    /// The number of distinct pairs of trials, if the trials of either cell repeat.
    pub(super) fn distinct(self) -> Option<u64> {
        self.a.distinct().into_iter().chain(self.b.distinct()).min()
    }

    fn empty_sums(self) -> PairedSums {
        PairedSums::new(self.a.source().trials().min(self.b.source().trials()))
    }

    /// The sums of each of `metrics` over the trials in which both cells have a value.
    fn paired_sums(self, metrics: &[&Metric]) -> Result<Vec<PairedSums>> {
        let mut sums = vec![self.empty_sums(); metrics.len()];
        self.scan(metrics, |index, first_trial, a, b| {
            sums[index].add(first_trial, a, b)
        })?;
        Ok(sums)
    }

    /// Reads the rows of both cells in step, although the journal may have cut them at different
    /// trials. `visit` gets a metric's index, a trial, and the values of a and b from that trial on.
    fn scan(
        self,
        metrics: &[&Metric],
        mut visit: impl FnMut(usize, u64, &[f64], &[f64]),
    ) -> Result<()> {
        let mut streams = [self.a, self.b].map(|cell| cell.source().rows(None));
        let mut current = [
            streams[0].next().transpose()?,
            streams[1].next().transpose()?,
        ];
        while let [Some(a), Some(b)] = &current {
            let first_trial = a.trials.start.max(b.trials.start);
            for (index, metric) in metrics.iter().enumerate() {
                let [a, b] = [a, b].map(|rows| {
                    let skipped = (first_trial - rows.trials.start) as usize;
                    let column = rows.column(&metric.name).unwrap_or_default();
                    column.get(skipped..).unwrap_or_default()
                });
                visit(index, first_trial, a, b);
            }
            let behind = usize::from(b.trials.end < a.trials.end);
            current[behind] = streams[behind].next().transpose()?;
        }
        Ok(())
    }
}

impl From<Ratio> for Effect {
    fn from(ratio: Ratio) -> Self {
        Self {
            count: ratio.count,
            estimate: ratio.estimate,
            p_value: ratio.p_value,
        }
    }
}

impl From<Difference> for Effect {
    fn from(difference: Difference) -> Self {
        Self {
            count: difference.count,
            estimate: Estimate::new(difference.mean, difference.interval),
            p_value: difference.p_value,
        }
    }
}

fn as_share(sample: SampledMean) -> Share {
    Share {
        yes: (sample.mean * sample.count as f64).round() as u64,
        count: sample.count,
    }
}

/// McNemar's test on paired `differences` of −1, 0 or 1, of which only `distinct` are independent.
fn mcnemar_test(differences: &Tally, distinct: Option<u64>) -> Difference {
    let moments = differences.moments();
    let effective_count = moments.with_effective_count(distinct).count;
    let mut gains = 0;
    let mut losses = 0;
    for bin in differences.bins() {
        if bin.low > 0.0 {
            gains += bin.count;
        } else if bin.low < 0.0 {
            losses += bin.count;
        }
    }
    let scale_down =
        |pairs: u64| (pairs as f64 / moments.count as f64 * effective_count as f64).round() as u64;
    let gains = scale_down(gains);
    let losses = scale_down(losses).min(effective_count - gains);
    let test = shares::paired(gains, losses, effective_count);
    Difference {
        count: moments.count,
        mean: test.mean.and(Some(moments.mean)),
        ..test
    }
}
