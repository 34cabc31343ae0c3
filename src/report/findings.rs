//! What the data says, in plain sentences.

use super::Analysis;
use super::comparisons::Comparison;
use super::digest::{Digest, Estimate};
use super::results::Results;
use super::wording::{self, listed};
use crate::console::{counted, grouped};
use crate::stats::growth::{Noise, Series, analyse};
use crate::study::{Chart, Metric, Role, Scale};

/// A sentence names this many cells at most. Of more, it gives the extremes.
const MAX_NAMED: usize = 4;
const MAX_FACT_CHARS: usize = 80;

pub fn all(analysis: &Analysis) -> Vec<String> {
    let results = analysis.results;
    let focus = Focus::new(results);
    let headlines = results.headlines();
    let mut findings: Vec<String> =
        headlines.iter().filter_map(|metric| focus.headline(results, metric)).collect();
    findings.extend(
        headlines.first().map(|metric| focus.differences(analysis, metric)).unwrap_or_default(),
    );
    findings.extend(rates(results));
    findings.extend(known(results));
    findings.extend(agreement(results));
    findings
}

/// The cells that the first sentences speak of. Where algorithms are compared over many worlds or
/// sizes, they are those of the last one that has the most of them.
struct Focus {
    cells: Vec<usize>,
    /// Such as ", at size = 30".
    setting: String,
    compared: Vec<usize>,
}

impl Focus {
    fn new(results: &Results) -> Self {
        let study = results.study;
        let is_rival = |&factor: &usize| match study.factors[factor].role {
            Role::World => false,
            Role::Treatment => study
                .cells
                .iter()
                .any(|cell| cell.level(factor).is_some_and(|level| level.number().is_none())),
            Role::Agent | Role::Setting => true,
        };
        let (rivals, settings): (Vec<usize>, Vec<usize>) =
            results.varying.iter().copied().partition(is_rival);
        let largest = study
            .group(&study.all_cells(), &settings)
            .into_iter()
            .max_by_key(Vec::len)
            .unwrap_or_default();
        if settings.is_empty() || largest.len() < 2 || study.cells.len() <= MAX_NAMED {
            return Self {
                cells: study.all_cells(),
                setting: String::new(),
                compared: results.varying.clone(),
            };
        }
        Self {
            setting: format!(", at {}", study.describe(largest[0], &settings)),
            cells: largest,
            compared: rivals,
        }
    }

    fn headline(&self, results: &Results, metric: &Metric) -> Option<String> {
        let (label, setting) = (&metric.label, &self.setting);
        let is_share = metric.scale == Scale::YesNo;
        let unit = if is_share { " of the time".to_owned() } else { wording::unit_word(metric) };
        if let Some(value) = results.constant(metric) {
            return Some(match is_share {
                true => format!("{label} in {} trial.", if value == 1.0 { "every" } else { "no" }),
                false => {
                    format!("{label} is {}{unit} in every trial.", wording::amount(metric, value))
                }
            });
        }
        let found =
            self.cells.iter().filter_map(|&cell| Some((cell, results.digest(cell, &metric.name)?)));
        let mut found: Vec<_> = found.filter(|(_, digest)| digest.count > 0).collect();
        let part = |&(cell, digest): &(usize, &Digest), unit: &str| {
            let estimate = wording::estimate(metric, digest.estimate) + unit;
            let exact =
                digest.exact.filter(|&exact| Some(exact) != digest.mean() || digest.sd > Some(0.0));
            match (
                self.name(results, cell).as_str(),
                exact.map(|exact| wording::exact(metric, exact, digest.estimate)),
            ) {
                ("", Some(exact)) => format!("{estimate}; exactly {exact}"),
                ("", None) => estimate,
                (name, Some(exact)) => format!("{estimate} for {name} (exactly {exact})"),
                (name, None) => format!("{estimate} for {name}"),
            }
        };
        if found.len() > MAX_NAMED {
            // A clean sweep has a bound and no value, and lies beyond every value.
            let rank = |Estimate { value, low, .. }| {
                value.unwrap_or(if low.is_some() { f64::MAX } else { f64::MIN })
            };
            found.sort_by(|a, b| rank(a.1.estimate).total_cmp(&rank(b.1.estimate)));
            let (least, most) = (part(&found[0], &unit), part(&found[found.len() - 1], ""));
            return Some(format!(
                "{label}{} from {least} to {most}{setting}.",
                if is_share { "" } else { " ranges" }
            ));
        }
        let verb = match metric.scale {
            Scale::YesNo => "",
            Scale::Elo(_) => " is",
            _ => " averages",
        };
        let parts = found
            .iter()
            .enumerate()
            .map(|(index, each)| part(each, if index == 0 { &unit } else { "" }));
        (!found.is_empty())
            .then(|| format!("{label}{verb} {}{setting}.", listed(&parts.collect::<Vec<_>>())))
    }

    fn name(&self, results: &Results, cell: usize) -> String {
        results.study.nickname(cell, &self.compared)
    }

    /// The paired differences between cells that are next to each other in rank, from the top.
    fn differences(&self, analysis: &Analysis, metric: &Metric) -> Vec<String> {
        let results = analysis.results;
        let mut ranked: Vec<(usize, f64)> = self
            .cells
            .iter()
            .filter_map(|&cell| Some((cell, results.mean(cell, &metric.name)?)))
            .collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let sentence = |pair: &[(usize, f64)]| {
            let (higher, lower) = (pair[0].0, pair[1].0);
            let is_theirs = |each: &&Comparison| {
                each.metric.name == metric.name
                    && [(higher, lower), (lower, higher)].contains(&(each.pair.a, each.pair.b))
            };
            let Comparison { pair, difference, .. } =
                analysis.comparisons.iter().find(is_theirs)?;
            let (p_value, interval) = (difference.p_value?, difference.interval?);
            let estimate = match pair.b == higher {
                true => Estimate::new(difference.mean, Some(interval)),
                false => Estimate {
                    value: difference.mean,
                    low: Some(interval.high),
                    high: Some(interval.low),
                }
                .map(|value| -value),
            };
            let [higher, lower] = [higher, lower].map(|cell| self.name(results, cell));
            let verdict =
                if p_value < 0.05 { "which is no accident" } else { "which may be chance" };
            Some(format!(
                "On the same seeds{}, {higher} exceeds {lower} in {} by {}{}, {verdict} ({}).",
                self.setting,
                metric.name,
                wording::estimate(metric, estimate),
                wording::unit_word(metric),
                wording::p_value(p_value)
            ))
        };
        ranked.windows(2).take(MAX_NAMED - 1).filter_map(sentence).collect()
    }
}

/// The notes that theory gives, each once, and its facts where a few words can hold them.
pub fn known(results: &Results) -> Vec<String> {
    let cells = &results.study.cells;
    let mut notes: Vec<&String> = Vec::new();
    for note in cells.iter().flat_map(|cell| &cell.theory.notes) {
        notes.extend((notes.len() < 2 * MAX_NAMED && !notes.contains(&note)).then_some(note));
    }
    let qualified = |note: &String| {
        let concerned: Vec<usize> =
            (0..cells.len()).filter(|&cell| cells[cell].theory.notes.contains(note)).collect();
        match concerned.len() - 1 {
            others if others + 1 == cells.len() => note.clone(),
            0 => format!("With {}: {note}", results.label(concerned[0])),
            others => format!(
                "With {}, and in {}: {note}",
                results.label(concerned[0]),
                counted(others as u64, "more cell")
            ),
        }
    };
    let fact = |(name, label): &(String, String)| {
        let values = cells
            .iter()
            .map(|cell| cell.theory.facts.get(name).filter(|value| value.len() <= MAX_FACT_CHARS));
        let values: Vec<&String> = values.collect::<Option<_>>()?;
        if values.iter().all(|&value| value == values[0]) {
            return Some(format!("{label}: {}.", values[0]));
        }
        let part = |(cell, value)| {
            format!("{value} for {}", results.study.nickname(cell, &results.varying))
        };
        (cells.len() < MAX_NAMED).then(|| {
            format!(
                "{label}: {}.",
                listed(&values.iter().enumerate().map(part).collect::<Vec<_>>())
            )
        })
    };
    let facts: Vec<String> = results.study.facts.iter().filter_map(fact).collect();
    notes.into_iter().map(qualified).chain((!facts.is_empty()).then(|| facts.join(" "))).collect()
}

/// The growth factors that the kind's charts name, such as an effective branching factor.
pub fn rates(results: &Results) -> Vec<String> {
    let study = results.study;
    let sentence = |chart: &Chart| {
        let (name, x) = (chart.rate.as_ref()?, study.factor(chart.x.as_ref()?)?);
        let others: Vec<usize> =
            results.varying.iter().copied().filter(|&factor| factor != x).collect();
        let part = |cells: &Vec<usize>| {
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
fn rate(results: &Results, cells: &[usize], x: usize, metric: &str) -> Option<f64> {
    let series = Series::of_means(
        cells.iter().filter_map(|&cell| results.point(cell, x, metric)).collect(),
        Noise::Count,
    );
    let [first, .., last] = series.points() else { return None };
    analyse(&series)
        .base
        .or(Some((last.mean / first.mean).powf(1.0 / (last.n - first.n))))
        .filter(|rate| rate.is_finite())
}

fn agreement(results: &Results) -> Option<String> {
    let digests = || results.cells.iter().flat_map(|cell| cell.digests.values());
    let covers = digests().filter(|digest| digest.sd > Some(0.0)).filter_map(|digest| {
        Some((digest.estimate.low?..=digest.estimate.high?).contains(&digest.exact?))
    });
    let (covered, all) =
        covers.fold((0, 0), |(covered, all), covers| (covered + u64::from(covers), all + 1));
    (all > 1 && !digests().any(|digest| digest.is_implausible)).then(|| {
        let (covered, all) = (grouped(covered), grouped(all));
        format!("The simulation agrees with theory: {covered} of {all} intervals hold the exact value, and none misses it by more than chance allows.")
    })
}
