//! What theory says of a run, and whether the simulation bears it out, in plain sentences.

use crate::console::{counted, grouped};
use crate::results::Results;
use crate::spec::CellId;
use crate::wording::{MAX_NAMED, listed};

const MAX_FACT_CHARS: usize = 80;

/// The notes that theory gives, each once, and its facts where a few words can hold them.
pub fn known(results: &Results) -> Vec<String> {
    let cells = &results.study.cells;
    let mut notes: Vec<&String> = Vec::new();
    for note in cells.iter().flat_map(|cell| &cell.theory.notes) {
        notes.extend((notes.len() < 2 * MAX_NAMED && !notes.contains(&note)).then_some(note));
    }
    let qualified = |note: &String| {
        let concerned: Vec<CellId> =
            cells.keys().filter(|&cell| cells[cell].theory.notes.contains(note)).collect();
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
            format!("{value} for {}", results.study.nickname(CellId(cell), &results.varying))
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
    let summaries = || results.cells.iter().flat_map(|cell| cell.summaries());
    let covers = summaries().filter(|summary| summary.sd() > Some(0.0)).filter_map(|summary| {
        Some((summary.estimate().low?..=summary.estimate().high?).contains(&summary.exact()?))
    });
    let (covered, all) =
        covers.fold((0, 0), |(covered, all), covers| (covered + u64::from(covers), all + 1));
    (all > 1 && !summaries().any(|summary| summary.is_implausible)).then(|| {
        let (covered, all) = (grouped(covered), grouped(all));
        format!("The simulation agrees with theory: {covered} of {all} intervals hold the exact value, and none misses it by more than chance allows.")
    })
}
