//! What the data says, in plain sentences.

use super::Analysis;
use super::comparisons::Comparison;
use super::digest::Estimate;
use super::results::Results;
use super::wording::{self, listed};
use crate::console::grouped;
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
    /// Such as "At size = 30: ".
    opening: String,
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
                opening: String::new(),
                compared: results.varying.clone(),
            };
        }
        Self {
            opening: format!("At {}: ", study.describe(largest[0], &settings)),
            cells: largest,
            compared: rivals,
        }
    }

    fn headline(&self, results: &Results, metric: &Metric) -> Option<String> {
        let digests = self.cells.iter().filter_map(|&cell| {
            Some((cell, results.digest(cell, &metric.name).filter(|digest| digest.count > 0)?))
        });
        let mut digests: Vec<_> = digests.collect();
        let are_extremes = digests.len() > MAX_NAMED;
        if are_extremes {
            // A clean sweep has a bound and no value, and lies beyond every value.
            let rank = |estimate: Estimate| {
                estimate.value.unwrap_or(if estimate.low.is_some() { f64::MAX } else { f64::MIN })
            };
            digests.sort_by(|a, b| rank(a.1.estimate).total_cmp(&rank(b.1.estimate)));
            digests.drain(1..digests.len() - 1);
        }
        let (verb, mut unit) = match metric.scale {
            Scale::YesNo => ("", " of the time".to_owned()),
            Scale::Elo(_) => (" is", wording::unit_word(metric)),
            _ => (" averages", wording::unit_word(metric)),
        };
        let mut parts = Vec::new();
        for (cell, digest) in &digests {
            let estimate = wording::estimate(metric, digest.estimate) + &std::mem::take(&mut unit);
            let exact = digest.exact.map(|exact| wording::exact(metric, exact, digest.estimate));
            parts.push(match (results.study.describe(*cell, &self.compared).as_str(), exact) {
                ("", Some(exact)) => format!("{estimate}; exactly {exact}"),
                ("", None) => estimate,
                (label, Some(exact)) => format!("{estimate} with {label} (exactly {exact})"),
                (label, None) => format!("{estimate} with {label}"),
            });
        }
        let values = if are_extremes {
            format!("from {}, to {}", parts[0], parts[1])
        } else {
            parts.join("; ")
        };
        (!parts.is_empty()).then(|| format!("{}{}{verb} {values}.", self.opening, metric.label))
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
            let [higher, lower] =
                [higher, lower].map(|cell| results.study.describe(cell, &self.compared));
            let verdict = if p_value < 0.05 { "a real difference" } else { "which may be chance" };
            Some(format!(
                "{}On the same seeds, {} is higher by {}{} with {higher} than with {lower}: {verdict} ({}).",
                self.opening,
                metric.name,
                wording::estimate(metric, estimate),
                wording::unit_word(metric),
                wording::p_value(p_value)
            ))
        };
        ranked.windows(2).take(MAX_NAMED - 1).filter_map(sentence).collect()
    }
}

/// The notes and facts that theory gives, where a few sentences can hold them.
pub fn known(results: &Results) -> Vec<String> {
    let study = results.study;
    let facts = |cell: usize| {
        let known = study
            .facts
            .iter()
            .filter_map(|(name, label)| Some((label, study.cells[cell].theory.facts.get(name)?)));
        let brief = known.filter(|(_, value)| value.len() <= MAX_FACT_CHARS);
        Vec::from_iter(Some(
            brief.map(|(label, value)| format!("{label}: {value}.")).collect::<Vec<_>>().join(" "),
        ))
    };
    let mut sentences = by_cells(results, |cell| study.cells[cell].theory.notes.clone());
    sentences.truncate(2 * MAX_NAMED);
    sentences.extend(
        Some(by_cells(results, facts)).filter(|facts| facts.len() <= MAX_NAMED).unwrap_or_default(),
    );
    sentences
}

/// Each sentence once, after the cells that it is true of unless that is all of them.
fn by_cells(results: &Results, sentences: impl Fn(usize) -> Vec<String>) -> Vec<String> {
    let mut found: Vec<(String, Vec<usize>)> = Vec::new();
    for cell in 0..results.cells.len() {
        for sentence in sentences(cell).into_iter().filter(|sentence| !sentence.is_empty()) {
            match found.iter().position(|(each, _)| *each == sentence) {
                Some(index) => found[index].1.push(cell),
                None if found.len() <= 2 * MAX_NAMED => found.push((sentence, vec![cell])),
                None => {}
            }
        }
    }
    let qualified = |(sentence, cells): (String, Vec<usize>)| match cells.len() {
        all if all == results.cells.len() => sentence,
        1..=2 => format!(
            "With {}: {sentence}",
            cells.iter().map(|&cell| results.label(cell)).collect::<Vec<_>>().join(" or ")
        ),
        many => format!("With {} and {} more cells: {sentence}", results.label(cells[0]), many - 1),
    };
    found.into_iter().map(qualified).collect()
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
                format!("{rate} with {}", study.describe(cells[0], &others))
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
