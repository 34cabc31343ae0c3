//! Where a `[stop]` rule ends each cell.
//!
//! It looks only at fixed checkpoints, and at all the trials up to each, so the answer is the same
//! however the trials were run. Those past the deciding checkpoint stay out of the results.

use std::fmt;

use rayon::prelude::*;

use super::repeats::Repeats;
use super::source::CellSource;
use super::summary::{Sampling, Summary};
use crate::model::spec::{ByCell, CellSpec, Metric, Scale, StopRule, Study, blocks};
use crate::pipeline::store::{Content, Journal};
use crate::stats::interval::Estimate;
use crate::stats::sprt::Pentanomial;
use crate::stats::tally::Tally;
use crate::support::error::Result;

const SHORTEST_STEP: u64 = 10;
/// Fewer values say too little about their own spread.
const MIN_VALUES_FOR_A_WIDTH: u64 = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Decision {
    Stronger,
    NotStronger,
    Precise,
    #[default]
    Undecided,
}

/// The evidence at the deciding checkpoint, or else at the last that the trials reach.
#[derive(Clone, Copy, Default)]
pub struct Stop {
    pub count: u64,
    /// How many of those trials have a value.
    pub values: u64,
    pub decision: Decision,
    pub llr: Option<f64>,
    /// Of the distinct pairs, under an SPRT.
    pub pairs: Option<Pentanomial>,
    /// How far the interval reaches, on its longer side.
    pub reach: Option<f64>,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Stronger => "stronger",
            Self::NotStronger => "not_stronger",
            Self::Precise => "precise",
            Self::Undecided => "undecided",
        })
    }
}

impl Stop {
    pub fn is_decided(&self) -> bool {
        self.decision != Decision::Undecided
    }
}

/// It is empty if the study has no rule.
pub fn judge_stops(study: &Study, journal: &Journal) -> Result<ByCell<Stop>> {
    let Some(rule) = &study.stop else {
        return Ok(ByCell::new());
    };
    let judge = |spec| judge(rule, study, CellSource::new(journal, study, spec));
    Ok(study
        .cells
        .raw
        .par_iter()
        .map(judge)
        .collect::<Result<Vec<_>>>()?
        .into())
}

impl Study {
    /// Gives each cell that has been decided no more trials than that took.
    pub(crate) fn end_at(&mut self, stops: &ByCell<Stop>) {
        for (cell, stop) in self
            .cells
            .iter_mut()
            .zip(stops)
            .filter(|(_, stop)| stop.is_decided())
        {
            cell.trials = stop.count;
        }
    }

    /// The numbers of trials at which a cell is judged: every 10, and from 10,000 on, every 1% at most.
    /// Where trials are stored in blocks, they are the ends of those.
    pub(crate) fn checkpoints(&self, cell: &CellSpec) -> Box<dyn Iterator<Item = u64>> {
        let most = cell.trials;
        if cell.is_batch || !self.keeps_rows() {
            return Box::new(blocks(most, cell.is_batch).map(|block| block.end - 1));
        }
        let next = move |&done: &u64| {
            let step = 10u64.pow(done.checked_ilog10().unwrap_or(0)) / 100;
            (done < most).then(|| most.min(done + step.max(SHORTEST_STEP)))
        };
        Box::new(std::iter::successors(Some(0), next).skip(1))
    }
}

fn judge(rule: &StopRule, study: &Study, source: CellSource) -> Result<Stop> {
    let name = if let StopRule::Within { metric, .. } = rule {
        metric
    } else {
        "score"
    };
    let metric = study
        .metrics
        .iter()
        .find(|metric| metric.name == name)
        .cloned();
    let metric = match metric {
        Some(metric) => metric,
        None => source.tallies()?.reported(name),
    };
    let recorded = if let Scale::Elo(score) = &metric.scale {
        score
    } else {
        name
    };
    let tally_of = |trials| -> Result<_> {
        let mut tallies = source.tallies_of(trials, Some(recorded))?;
        Ok((
            tallies.by_metric.remove(recorded).unwrap_or_default(),
            tallies.absent,
        ))
    };
    let failures = source.journal.records(&source.spec.id).iter();
    let failures = failures.filter(|stored| stored.content == Content::Failure);
    let failed: Vec<u64> = failures.map(|stored| stored.trials.start).collect();
    let (repeats, mut tally, mut stop) = (Repeats::of(source)?, Tally::default(), Stop::default());
    for count in study.checkpoints(source.spec) {
        let (more, absent) = tally_of(stop.count + 1..count + 1)?;
        if absent
            .into_iter()
            .flatten()
            .any(|trial| failed.binary_search(&trial).is_err())
        {
            break;
        }
        tally.merge(&more);
        let (distinct, values) = (repeats.distinct(count), tally.moments().count);
        stop = match rule {
            StopRule::Sprt(sprt) => {
                let pairs = match (distinct, stop.pairs) {
                    (None, _) => pentanomial(&tally),
                    (Some(_), Some(known)) if repeats.distinct(stop.count).is_some() => known,
                    (Some(cycle), _) => pentanomial(&tally_of(1..cycle + 1)?.0),
                };
                let llr = if pairs == [0; 5] {
                    0.0
                } else {
                    sprt.llr(pairs)
                };
                let decision = match sprt.decide(llr) {
                    Some(true) => Decision::Stronger,
                    Some(false) => Decision::NotStronger,
                    None => Decision::Undecided,
                };
                Stop {
                    count,
                    values,
                    decision,
                    llr: Some(llr),
                    pairs: Some(pairs),
                    reach: None,
                }
            }
            StopRule::Within { within, .. } => {
                let reach = reach(&metric, study, &tally, source.sampling(name, distinct));
                let is_precise = reach.is_some_and(|reach| reach <= *within)
                    && tally.moments().resting_on(distinct).count >= MIN_VALUES_FOR_A_WIDTH;
                let decision = if is_precise {
                    Decision::Precise
                } else {
                    Decision::Undecided
                };
                Stop {
                    count,
                    values,
                    decision,
                    reach,
                    ..Stop::default()
                }
            }
        };
        if stop.is_decided() {
            break;
        }
    }
    Ok(stop)
}

fn pentanomial(scores: &Tally) -> Pentanomial {
    let mut pairs = [0; 5];
    for bin in scores.bins() {
        pairs[((4.0 * bin.low).round() as usize).min(4)] += bin.count;
    }
    pairs
}

/// How far the interval reaches on its longer side. Values that are equal by chance have no
/// interval, unless the metric's bounds give them one.
fn reach(metric: &Metric, study: &Study, tally: &Tally, sampling: Sampling) -> Option<f64> {
    let Estimate { value, low, high } = Summary::estimate_of(metric, study, tally, sampling);
    let reach = (value? - low?).max(high? - value?);
    if reach == 0.0 && sampling.is_equal_by_chance(metric, tally) {
        return None;
    }
    Some(reach)
}
