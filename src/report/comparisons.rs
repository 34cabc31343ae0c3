//! Choosing which cells to compare, and comparing them trial by trial.

use super::results::Results;
use crate::spec::{Metric, Role, Study};
use crate::stats::paired::{self, Difference};

/// In a larger group, names are compared with the first alone, not each with each.
const MAX_ALL_PAIRS: usize = 100;

/// Two cells that differ only in the treatment `over`.
#[derive(Clone, Copy)]
pub struct Pair {
    pub over: usize,
    pub a: usize,
    pub b: usize,
}

pub struct Comparison<'a> {
    pub pair: Pair,
    pub metric: &'a Metric,
    pub difference: Difference,
}

pub fn compare<'a>(results: &'a Results) -> Vec<Comparison<'a>> {
    let metrics =
        || results.metrics.iter().filter(|metric| !metric.is_measured() && !metric.is_derived());
    let mut comparisons = Vec::new();
    for pair in pairs(results.study, &results.varying) {
        for metric in metrics() {
            let column = |cell: usize| {
                let rows = results.cells[cell]
                    .rows
                    .as_ref()
                    .filter(|_| results.digest(cell, &metric.name).is_some())?;
                Some(rows.columns.get(&metric.name).map_or(&[][..], Vec::as_slice))
            };
            if let (Some(a), Some(b)) = (column(pair.a), column(pair.b)) {
                comparisons.push(Comparison { pair, metric, difference: paired::compare(a, b) });
            }
        }
    }
    for metric in metrics() {
        let of_metric =
            comparisons.iter_mut().filter(|comparison| comparison.metric.name == metric.name);
        paired::correct(
            of_metric.filter_map(|comparison| comparison.difference.p_value.as_mut()).collect(),
        );
    }
    comparisons
}

fn pairs(study: &Study, varying: &[usize]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for &over in
        varying.iter().filter(|&&factor| study.rows && study.factors[factor].role != Role::World)
    {
        let takes_part =
            |&cell: &usize| !study.cells[cell].is_batch && study.cells[cell].level(over).is_some();
        let cells: Vec<usize> = study.all_cells().into_iter().filter(takes_part).collect();
        // Two agents have different settings, so those cannot be asked to match.
        let is_over_agents = study.factors[over].role == Role::Agent;
        let (settings, fixed): (Vec<usize>, Vec<usize>) = (study.factors_but(over).into_iter())
            .partition(|&factor| is_over_agents && study.factors[factor].role == Role::Setting);
        let differ_only_in_over = |&(a, b): &(usize, usize)| {
            let (a, b) = (&study.cells[a], &study.cells[b]);
            let agree = |&setting: &usize| {
                a.level(setting).zip(b.level(setting)).is_none_or(|(a, b)| a == b)
            };
            a.level(over) != b.level(over) && settings.iter().all(agree)
        };
        for group in study.group(&cells, &fixed) {
            let candidates = candidates(study, group, over).into_iter().filter(differ_only_in_over);
            pairs.extend(candidates.map(|(a, b)| Pair { over, a, b }));
        }
    }
    pairs
}

fn candidates(study: &Study, mut group: Vec<usize>, over: usize) -> Vec<(usize, usize)> {
    let number = |&cell: &usize| study.cells[cell].number(over);
    if group.iter().all(|cell| number(cell).is_some()) {
        group.sort_by(|a, b| number(a).partial_cmp(&number(b)).expect("levels are finite"));
        return group.windows(2).map(|neighbours| (neighbours[0], neighbours[1])).collect();
    }
    let firsts = if group.len() > MAX_ALL_PAIRS { 1 } else { group.len() };
    let group = &group;
    (0..firsts)
        .flat_map(|first| group[first + 1..].iter().map(move |&second| (group[first], second)))
        .collect()
}
