//! Turns sentences into markup, for both pages.

use std::sync::LazyLock;

use maud::{Markup, html};
use regex_lite::Regex;

use crate::model::spec::{Study, trial_range};
use crate::support::console::counted;
use crate::support::pattern::pattern;

/// A study's kind and size, such as "hex.random · 3 combinations × 100 trials".
pub fn extent(study: &Study) -> String {
    let trials = trial_range(study.cells.iter().map(|cell| cell.trials));
    if study.cells.len() == 1 {
        return format!("{} · {trials}", study.kind);
    }
    let cells = counted(study.cells.len() as u64, "combination");
    format!("{} · {cells} × {trials}", study.kind)
}

/// Splits a sentence at its backticks, if they pair up. The parts at odd indices are code.
fn split_code(sentence: &str) -> impl Iterator<Item = &str> {
    let is_paired = sentence.matches('`').count().is_multiple_of(2);
    sentence.split(move |character| is_paired && character == '`')
}

pub fn without_code_marks(sentence: &str) -> String {
    split_code(sentence).collect()
}

/// A sentence as HTML, with the text between backticks as code.
pub fn prose(sentence: &str) -> Markup {
    html! {
        @for (index, part) in split_code(sentence).enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (with_raised_powers(part)) }
        }
    }
}

/// Raises the powers that Unicode has no letters for, such as that of `n^1.5`.
pub fn with_raised_powers(text: &str) -> Markup {
    static POWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\^(\d+\.\d+|[a-zA-Z]\b)"));
    let mut powers = POWER.find_iter(text);
    html! {
        @for plain in POWER.split(text) {
            (plain)
            @if let Some(power) = powers.next() { sup { (power.as_str()[1..]) } }
        }
    }
}

pub fn list(sentences: &[String]) -> Markup {
    html! { @if !sentences.is_empty() { ul { @for sentence in sentences { li { (prose(sentence)) } } } } }
}
