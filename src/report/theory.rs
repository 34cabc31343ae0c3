//! What theory says of a run, and whether the simulation bears it out, in plain sentences.

use super::findings::MAX_NAMED;
use super::results::Results;
use super::wording::listed;
use crate::console::{counted, grouped};

const MAX_FACT_CHARS: usize = 80;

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

pub fn agreement(results: &Results) -> Option<String> {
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
