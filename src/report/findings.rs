//! What the data says, in plain sentences.

use super::focus::{Focus, is_rival};
use super::theory::{agreement, known};
use super::{ratios, stops};
use crate::model::spec::{CellId, Chart, FactorId, Metric, Role, Scale};
use crate::model::wording::{self, MAX_NAMED, listed};
use crate::pipeline::analysis::{Analysis, Comparison};
use crate::pipeline::results::{Results, Summary};
use crate::stats::growth::{Growth, GrowthSeries, Noise, Stat};

pub fn all(analysis: &Analysis) -> Vec<String> {
    let results = analysis.results;
    let (focus, mut findings) = (Focus::new(results), of_the_rules(analysis));
    // A leaderboard says more than any one of its cells.
    let headlines = if analysis.contribution.leaderboard.is_some() {
        Vec::new()
    } else {
        results.headlines()
    };
    findings.extend(
        headlines
            .iter()
            .filter_map(|metric| focus.headline(results, metric)),
    );
    findings.extend(differences(analysis));
    findings.extend(ratios::sentences(analysis));
    findings.extend(rates(results));
    findings.extend(known(results));
    findings.extend(agreement(results));
    findings
}

/// A cell's mean as a sentence gives it, with whatever is amiss with its trials.
pub fn quote(results: &Results, cell: CellId, metric: &Metric, has_unit: bool) -> String {
    let estimate = results
        .summary(cell, &metric.name)
        .map(Summary::estimate)
        .unwrap_or_default();
    let unit = if has_unit {
        unit(metric)
    } else {
        String::new()
    };
    wording::estimate(metric, estimate) + &unit + &results.missing_data(cell, metric).aside()
}

fn unit(metric: &Metric) -> String {
    if metric.scale == Scale::YesNo {
        " of the time".to_owned()
    } else {
        wording::unit_word(metric)
    }
}

/// What a stop rule decided, and what the kind's extension found.
pub fn of_the_rules(analysis: &Analysis) -> Vec<String> {
    [
        stops::sentences(analysis),
        analysis.contribution.findings.clone(),
    ]
    .concat()
}

/// Which of the treatments is ahead, in the first headline metric.
pub fn differences(analysis: &Analysis) -> Vec<String> {
    let first = analysis.results.headlines().first().copied();
    let Some(metric) = first.filter(|_| analysis.contribution.leaderboard.is_none()) else {
        return Vec::new();
    };
    let focus = Focus::new(analysis.results);
    focus
        .differences(analysis, metric)
        .into_iter()
        .chain(focus.selection_bias(analysis.results))
        .collect()
}

impl Focus {
    /// The highest of several noisy means owes some of its height to luck.
    fn selection_bias(&self, results: &Results) -> Option<String> {
        let metric = &results
            .metrics
            .iter()
            .find(|metric| metric.is_headline)?
            .name;
        let ranked = self.ranked(results, metric);
        let [(best, _), (second, _), _, ..] = ranked[..] else {
            return None;
        };
        let [(low, high), (_, runner_up)] = [
            results.summary(best, metric)?.interval()?,
            results.summary(second, metric)?.interval()?,
        ];
        let is_a_pick = |&factor: &FactorId| match results.study.factors[factor].role {
            Role::Setting => results.study.cells[best].level(factor).is_some() || low < runner_up,
            Role::Agent => low < runner_up,
            Role::World | Role::Treatment => false,
        };
        (low < high && self.compared.iter().any(is_a_pick)).then(|| {
            format!(
                "The highest {metric}{}, for {}, was picked as the best of {}, so luck may flatter it; \
                 confirm it with another --seed.",
                self.setting,
                self.name(results, best),
                ranked.len()
            )
        })
    }

    pub(super) fn headline(&self, results: &Results, metric: &Metric) -> Option<String> {
        let (label, setting) = (&metric.label, &self.setting);
        let is_share = metric.scale == Scale::YesNo;
        if let Some(value) = results.constant(metric) {
            return Some(match is_share {
                true => format!(
                    "{label} in {} trial.",
                    if value == 1.0 { "every" } else { "no" }
                ),
                false => {
                    format!(
                        "{label} is {}{} in every trial.",
                        wording::amount(metric, value),
                        unit(metric)
                    )
                }
            });
        }
        let found = self
            .cells
            .iter()
            .filter_map(|&cell| Some((cell, results.summary(cell, &metric.name)?)));
        let mut found: Vec<_> = found.filter(|(_, summary)| summary.count > 0).collect();
        let part = |&(cell, summary): &(CellId, &Summary), has_unit: bool| {
            let estimate = quote(results, cell, metric, has_unit);
            let exact = summary
                .exact()
                .filter(|&exact| Some(exact) != summary.mean() || summary.sd() > Some(0.0));
            match (
                self.name(results, cell).as_str(),
                exact.map(|exact| wording::exact(metric, exact, summary.estimate())),
            ) {
                ("", Some(exact)) => format!("{estimate}; theory gives {exact}"),
                ("", None) => estimate,
                (name, Some(exact)) => format!("{estimate} for {name} (theory gives {exact})"),
                (name, None) => format!("{estimate} for {name}"),
            }
        };
        if found.len() > MAX_NAMED {
            found.sort_by(|a, b| a.1.estimate().rank().total_cmp(&b.1.estimate().rank()));
            let (least, most) = (part(&found[0], true), part(&found[found.len() - 1], false));
            return Some(format!(
                "{label}{} from {least} to {most}{setting}.",
                if is_share { "" } else { " ranges" }
            ));
        }
        let verb = match metric.scale {
            Scale::YesNo => "",
            Scale::Rating(_) => " is",
            _ => " averages",
        };
        let parts = found
            .iter()
            .enumerate()
            .map(|(index, each)| part(each, index == 0));
        (!found.is_empty()).then(|| {
            format!(
                "{label}{verb} {}{setting}.",
                listed(&parts.collect::<Vec<_>>())
            )
        })
    }

    /// The paired differences between cells that are next to each other in rank, from the top:
    /// those of the user's own agents, if any plays. Cells that lack trials are left out.
    fn differences(&self, analysis: &Analysis, metric: &Metric) -> Vec<String> {
        let results = analysis.results;
        let ranked = self.ranked(results, &metric.name);
        let sentence = |pair: &[(CellId, f64)]| {
            let (higher, lower) = (pair[0].0, pair[1].0);
            let comparison = analysis.comparison(&metric.name, [higher, lower]);
            let comparison = comparison.filter(|each| is_rival(&results.study, each.pair.over))?;
            let p_value = comparison.p_value()?;
            let (low, high) = comparison.interval()?;
            let estimate = comparison.estimate_for(higher);
            let aside = results.missing_data_of(&[higher, lower], metric).aside();
            let [higher, lower] = [higher, lower].map(|cell| self.name(results, cell));
            let gap = wording::gap(metric, estimate);
            let verdict = if p_value < 0.05 {
                "more than chance would explain"
            } else {
                "which may be chance"
            };
            let tested = |each: &&Comparison| each.metric == metric && each.p_value().is_some();
            let is_at_odds = p_value >= 0.05 && (low > 0.0 || high < 0.0);
            let correction = match analysis.comparisons.iter().filter(tested).count() {
                _ if !is_at_odds => String::new(),
                _ if metric.scale == Scale::YesNo => {
                    "; the test is stricter than the interval".to_owned()
                }
                1 => String::new(),
                all => format!(
                    " once corrected for {all} comparisons; the interval is of this one alone"
                ),
            };
            Some(format!(
                "On the same seeds{}, {} is {gap} higher for {higher} than for {lower}{aside}, {verdict} ({}{correction}).",
                self.setting,
                metric.name,
                wording::p_value(p_value)
            ))
        };
        let study = &results.study;
        let is_own = |&(cell, _): &(CellId, f64)| {
            self.compared
                .iter()
                .any(|&factor| study.cells[cell].has_one_of(factor, &study.own_agents))
        };
        let has_own = ranked.iter().any(is_own);
        let neighbours = ranked
            .windows(2)
            .filter(|pair| !has_own || pair.iter().any(is_own));
        neighbours
            .take(MAX_NAMED - 1)
            .filter_map(sentence)
            .collect()
    }
}

/// The growth factors that the kind's charts name, such as an effective branching factor.
pub fn rates(results: &Results) -> Vec<String> {
    let study = &results.study;
    let sentence = |chart: &Chart| {
        let (name, x) = (chart.rate.as_ref()?, study.factor(chart.x.as_ref()?)?);
        let others = results.varying_but(&[x]);
        let part = |cells: &Vec<CellId>| {
            let rate = wording::rounded(rate(results, cells, x, chart.metrics.first()?)?, 3);
            Some(if others.is_empty() {
                rate
            } else {
                format!("{rate} for {}", study.nickname(cells[0], &others))
            })
        };
        let parts: Vec<String> = study
            .group(&study.all_cells(), &others)
            .iter()
            .take(2 * MAX_NAMED)
            .filter_map(part)
            .collect();
        (!parts.is_empty()).then(|| format!("The {} is {}.", name.to_lowercase(), listed(&parts)))
    };
    study.charts.iter().filter_map(sentence).collect()
}

/// The base that a claim would be given, or failing that the mean factor from first to last.
fn rate(results: &Results, cells: &[CellId], x: FactorId, metric: &str) -> Option<f64> {
    let point = |&cell: &CellId| {
        let mean = results.measurement(cell, &[x], metric, Stat::Mean)?;
        Some(mean.at(mean.sizes[0]))
    };
    let series = GrowthSeries::new(cells.iter().filter_map(point).collect(), Noise::Count);
    let [first, .., last] = series.points() else {
        return None;
    };
    Growth::of(&series, None)
        .base
        .or(Some(
            (last.value / first.value).powf(1.0 / (last.n - first.n)),
        ))
        .filter(|rate| rate.is_finite())
}
