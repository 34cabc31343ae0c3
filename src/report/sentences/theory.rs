//! Sentences on what theory says, and on whether the simulation agrees.

use super::narrator::Narrator;
use crate::model::spec::CellId;
use crate::model::wording::{self, MAX_NAMED, listed};
use crate::report::findings::{Deviation, KnownFact, TheoryAgreement};
use crate::stats::interval::Estimate;
use crate::support::console::{counted, grouped};

impl Narrator<'_> {
    pub(super) fn theory_note(&self, note: &str, cells: &[CellId]) -> String {
        if cells.len() == self.results.cells.len() {
            return note.to_owned();
        }
        let first = self.results.label(cells[0]);
        match cells.len() as u64 - 1 {
            0 => format!("With {first}: {note}"),
            others => format!(
                "With {first}, and in {}: {note}",
                counted(others, "more cell")
            ),
        }
    }

    pub(super) fn facts(&self, facts: &[KnownFact]) -> String {
        let sentences: Vec<String> = facts.iter().map(|fact| self.fact(fact)).collect();
        sentences.join(" ")
    }

    fn fact(&self, fact: &KnownFact) -> String {
        if let [shared] = fact.values[..] {
            return format!("{}: {shared}.", fact.label);
        }
        let mut values = Vec::new();
        for (cell, value) in self.results.cells.keys().zip(&fact.values) {
            let name = self.results.study.nickname(cell, &self.results.varying);
            values.push(format!("{value} for {name}"));
        }
        format!("{}: {}.", fact.label, listed(&values))
    }

    pub(super) fn agreement(&self, agreement: &TheoryAgreement) -> String {
        let misses = &agreement.misses;
        let count = match agreement.hits + misses.len() {
            1 if misses.is_empty() => "the interval contains the exact value".to_owned(),
            1 => "the interval misses the exact value".to_owned(),
            total => format!(
                "{} of {} intervals contain the exact value",
                grouped(agreement.hits as u64),
                grouped(total as u64)
            ),
        };
        let heading = match misses.len() {
            0 => return format!("The simulation agrees with theory: {count}."),
            1 => "The miss",
            2..=MAX_NAMED => "The misses",
            _ => "The largest misses",
        };
        let widest = misses.iter().take(MAX_NAMED);
        let widest: Vec<String> = widest.map(|miss| self.deviation(miss)).collect();
        let is_chance = !misses.iter().any(|miss| miss.summary.is_implausible);
        let opening = if is_chance && agreement.hits > misses.len() {
            "The simulation agrees with theory:"
        } else {
            "Compared with theory,"
        };
        let verdict = if is_chance {
            "By chance alone about 1 interval in 20 misses, and every miss here is small enough \
             to be chance."
        } else {
            "That is too far to be explained by chance."
        };
        format!(
            "{opening} {count}. {heading}: {}. {verdict}",
            widest.join("; ")
        )
    }

    fn deviation(&self, deviation: &Deviation) -> String {
        let metric = deviation.metric;
        let estimate = deviation.summary.estimate();
        // The gap gets one more decimal place than the mean.
        let size = wording::justify(deviation.gap.abs(), estimate.map(|value| value / 10.0));
        format!(
            "{}{} is {}, which is {} {} {}",
            metric.name,
            self.results.place(deviation.cell),
            wording::estimate(metric, estimate),
            wording::gap(metric, Estimate::new(Some(size), None)),
            if deviation.gap > 0.0 {
                "above"
            } else {
                "below"
            },
            wording::exact(metric, deviation.exact, estimate),
        )
    }
}
