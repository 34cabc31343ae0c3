//! What theory says of a run, and whether the simulation bears it out, in plain sentences.

use crate::model::spec::{CellId, Metric};
use crate::model::wording::{self, MAX_NAMED, listed};
use crate::pipeline::results::{Results, Summary};
use crate::stats::interval::Estimate;
use crate::support::console::{counted, grouped};

const MAX_FACT_CHARS: usize = 80;

/// The notes that theory gives, each once, and its facts where a few words can hold them.
pub fn known(results: &Results) -> Vec<String> {
    let cells = &results.study.cells;
    let mut notes: Vec<&String> = Vec::new();
    for note in cells.iter().flat_map(|cell| &cell.theory.notes) {
        notes.extend((notes.len() < 2 * MAX_NAMED && !notes.contains(&note)).then_some(note));
    }
    let qualified = |note: &String| {
        let concerned: Vec<CellId> = cells
            .keys()
            .filter(|&cell| cells[cell].theory.notes.contains(note))
            .collect();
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
        let values = cells.iter().map(|cell| {
            cell.theory
                .facts
                .get(name)
                .filter(|value| value.len() <= MAX_FACT_CHARS)
        });
        let values: Vec<&String> = values.collect::<Option<_>>()?;
        if values.iter().all(|&value| value == values[0]) {
            return Some(format!("{label}: {}.", values[0]));
        }
        let part = |(cell, value)| {
            format!(
                "{value} for {}",
                results.study.nickname(CellId(cell), &results.varying)
            )
        };
        (cells.len() < MAX_NAMED).then(|| {
            format!(
                "{label}: {}.",
                listed(&values.iter().enumerate().map(part).collect::<Vec<_>>())
            )
        })
    };
    let facts: Vec<String> = results.study.facts.iter().filter_map(fact).collect();
    notes
        .into_iter()
        .map(qualified)
        .chain((!facts.is_empty()).then(|| facts.join(" ")))
        .collect()
}

/// How many intervals hold the exact value, and which do not.
pub fn agreement(results: &Results) -> Option<String> {
    let all = results.cells.keys().flat_map(|cell| {
        results
            .metrics
            .iter()
            .filter_map(move |metric| Deviation::of(results, cell, metric))
    });
    let (held, mut misses): (Vec<_>, Vec<_>) = all.partition(|each| each.reaches.abs() <= 1.0);
    let all = held.len() + misses.len();
    if all == 0 {
        return None;
    }
    misses.sort_by(|a, b| b.reaches.abs().total_cmp(&a.reaches.abs()));
    let count = match all {
        1 if misses.is_empty() => "the interval holds the exact value".to_owned(),
        1 => "the interval misses the exact value".to_owned(),
        _ => format!(
            "{} of {} intervals hold the exact value",
            grouped(held.len() as u64),
            grouped(all as u64)
        ),
    };
    if misses.is_empty() {
        return Some(format!("The simulation agrees with theory: {count}."));
    }
    let named = Vec::from_iter(
        misses
            .iter()
            .take(MAX_NAMED)
            .map(|miss| miss.words(results)),
    );
    let which = match misses.len() {
        1 => "The miss",
        ..=MAX_NAMED => "The misses",
        _ => "The widest misses",
    };
    let is_chance = !misses.iter().any(|miss| miss.summary.is_implausible);
    let lead = if is_chance && held.len() > misses.len() {
        "The simulation agrees with theory:"
    } else {
        "Set beside theory,"
    };
    let verdict = match is_chance {
        true => {
            "By chance alone about 1 interval in 20 misses, and no miss here is too wide for chance."
        }
        false => "That is further than chance allows.",
    };
    Some(format!(
        "{lead} {count}. {which}: {}. {verdict}",
        named.join("; ")
    ))
}

/// A simulated mean beside the exact one.
struct Deviation<'a> {
    cell: CellId,
    metric: &'a Metric,
    summary: &'a Summary,
    exact: f64,
    /// How far the mean is above the exact value.
    gap: f64,
    /// The same, in lengths of the interval on that side.
    reaches: f64,
}

impl<'a> Deviation<'a> {
    fn of(results: &'a Results, cell: CellId, metric: &'a Metric) -> Option<Self> {
        let summary = results
            .summary(cell, &metric.name)
            .filter(|it| it.sd() > Some(0.0))?;
        let (mean, (low, high), exact) = (summary.mean()?, summary.interval()?, summary.exact()?);
        let reach = if exact < mean {
            mean - low
        } else {
            high - mean
        };
        Some(Self {
            cell,
            metric,
            summary,
            exact,
            gap: mean - exact,
            reaches: (mean - exact) / reach,
        })
    }

    fn words(&self, results: &Results) -> String {
        let Self {
            cell, metric, gap, ..
        } = *self;
        let estimate = self.summary.estimate();
        let size = wording::justify(gap.abs(), estimate.map(|value| value / 10.0));
        format!(
            "{}{} is {}, which is {} {} {}",
            metric.name,
            results.place(cell),
            wording::estimate(metric, estimate),
            wording::gap(metric, Estimate::new(Some(size), None)),
            if gap > 0.0 { "above" } else { "below" },
            wording::exact(metric, self.exact, estimate),
        )
    }
}
