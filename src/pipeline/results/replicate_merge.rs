//! Summarises the cells that differ only in their replicate as one cell, by their means.

use std::collections::{BTreeMap, BTreeSet};

use super::merge::{MergedCell, ReportedMetric};
use super::replicate_group::ReplicateGroup;
use super::run::Results;
use super::summary::Summary;
use crate::model::spec::{CellId, Metric, Role, Scale};
use crate::stats::replicates::shared_variance;
use crate::stats::tally::Tally;
use crate::support::error::Result;

/// This many trials estimate well enough how far replicates vary together.
const MAX_TRIALS_FOR_COVARIANCE: usize = 10_000;
/// An error that the replicates share matters from this share of the standard error between them.
/// Leaving it out then makes a 95% interval cover in under about 90% of runs.
const MIN_SHARED_ERROR_RATIO: f64 = 0.7;

/// Merges the `members`, which are cells of `each` in the order of their replicate's values.
pub(super) fn merge(each: &Results, members: &[CellId]) -> Result<MergedCell> {
    let values = members
        .iter()
        .filter_map(|&cell| each.study.replicate_value(cell));
    let mut group = ReplicateGroup {
        values: values.map(|value| value.canonical()).collect(),
        means: BTreeMap::new(),
        shared_errors: BTreeMap::new(),
    };
    let mut cell = MergedCell::default();
    cell.declared.resize(each.study.metrics.len(), None);
    let mut tallies = BTreeMap::new();
    for metric in &each.metrics {
        let summaries: Vec<&Summary> = members
            .iter()
            .filter_map(|&member| each.summary(member, &metric.name))
            .collect();
        if summaries.is_empty() {
            continue;
        }
        let mean = |&member: &CellId| each.mean(member, metric.recorded_name());
        let means: Vec<f64> = members.iter().filter_map(mean).collect();
        let summary = Summary::over_replicates(metric, &means, &summaries);
        if !metric.is_rating() {
            let column = members
                .iter()
                .map(|member| mean(member).unwrap_or(f64::NAN));
            group.means.insert(metric.name.clone(), column.collect());
            tallies.insert(metric.name.clone(), means.into_iter().collect::<Tally>());
            let shared = shared_error(each, members, metric)?;
            let between = summary.sampled(None).map(|mean| mean.error);
            if between.is_some_and(|between| shared > MIN_SHARED_ERROR_RATIO * between) {
                group.shared_errors.insert(metric.name.clone(), shared);
            }
        }
        if let Some(index) = each.declared_index(&metric.name) {
            cell.declared[index] = Some(summary);
        } else {
            let is_yes_no = metric.scale == Scale::YesNo;
            let in_members = members
                .iter()
                .filter_map(|&member| each.cells[member].reported.get(&metric.name));
            let position = in_members.filter_map(|reported| reported.position).max();
            let reported = ReportedMetric {
                is_yes_no,
                position,
                summary,
            };
            cell.reported.insert(metric.name.clone(), reported);
        }
    }
    for &member in members {
        let member = &each.cells[member];
        cell.failed += member.failed;
        cell.failures.extend(member.failures.iter().cloned());
        cell.missing.extend(member.missing.iter().cloned());
    }
    cell.tallies = Some(tallies);
    cell.replicates = Some(Box::new(group));
    Ok(cell)
}

/// The standard error of the mean of `metric` that all the `members` have in common.
fn shared_error(each: &Results, members: &[CellId], metric: &Metric) -> Result<f64> {
    let study = &each.study;
    let mut factors = study.replicate_factors().into_iter();
    if factors.any(|factor| study.factors[factor].role == Role::World) {
        return Ok(0.0);
    }
    let mut counts = BTreeSet::new();
    let mut variances = Vec::new();
    let mut series = Vec::new();
    for &member in members {
        let Some(summary) = each.summary(member, &metric.name) else {
            continue;
        };
        let Some(sd) = summary.sd() else { continue };
        let distinct = metric.evidence(each.cells[member].distinct);
        counts.insert(distinct.unwrap_or(summary.count));
        variances.push(sd * sd);
        series.push(first_values(each, member, metric)?);
    }
    let Some(&count) = counts.first() else {
        return Ok(0.0);
    };
    let variance = if study.keeps_rows() {
        shared_variance(&series)
    } else {
        // Without rows, all of a replicate's variation may be shared.
        variances.iter().sum::<f64>() / variances.len() as f64
    };
    Ok((variance / count as f64).sqrt())
}

/// The values of `metric` in a cell's first trials, with NaN for a trial that has none.
fn first_values(each: &Results, cell: CellId, metric: &Metric) -> Result<Vec<f64>> {
    let mut values = Vec::new();
    for rows in each.source(cell).rows(Some(&metric.name)) {
        let rows = rows?;
        let skipped = rows.trials.start as usize - 1;
        if skipped >= MAX_TRIALS_FOR_COVARIANCE {
            break;
        }
        values.resize(skipped, f64::NAN);
        values.extend(rows.column(&metric.name).unwrap_or_default());
    }
    values.truncate(MAX_TRIALS_FOR_COVARIANCE);
    Ok(values)
}
