//! Says what the compared parameters and their values mean.

use itertools::Itertools;
use maud::{Markup, html};

use crate::model::spec::{CellId, Factor, FactorId, Role};
use crate::model::wording::as_sentence;
use crate::pipeline::results::Results;

/// A longer list would push the findings out of sight.
const MAX_TERMS: usize = 16;

/// A list of the values that the run compares, as far as their meanings are known.
pub fn meanings(results: &Results) -> Markup {
    let study = &results.study;
    let mut factors = results.varying.clone();
    // The answer names an agent even if it is the same in every cell.
    factors.extend(study.seats());
    factors.sort_by_key(|&factor| {
        let Factor { role, meanings, .. } = &study.factors[factor];
        (meanings.is_empty(), *role == Role::World)
    });
    let terms = factors.iter().flat_map(|&factor| terms(results, factor));
    let terms: Vec<(String, String)> = terms.unique().take(MAX_TERMS).collect();
    html! {
        @if !terms.is_empty() {
            dl #meanings {
                @for (term, meaning) in &terms { dt { code { (term) } } dd { (meaning) } }
            }
        }
    }
}

/// Each value of `factor` that has a meaning, with that meaning. If none has, the factor's own.
fn terms(results: &Results, id: FactorId) -> Vec<(String, String)> {
    let study = &results.study;
    let factor = &study.factors[id];
    let mut terms = Vec::new();
    for cells in study.group(&study.all_cells(), &[id]) {
        let Some(value) = study.cells[cells[0]].level(id).map(ToString::to_string) else {
            continue;
        };
        let mut sentences =
            Vec::from_iter(factor.meanings.get(&value).map(|text| as_sentence(text)));
        if factor.role == Role::Agent {
            sentences.extend(fixed_settings(results, &value, cells[0]));
        }
        if !sentences.is_empty() {
            terms.push((value, sentences.join(" ")));
        }
    }
    if terms.is_empty() && !factor.about.is_empty() && factor.role != Role::Agent {
        terms.push((factor.name.clone(), as_sentence(&factor.about)));
    }
    terms
}

/// A sentence with the settings that `agent` has throughout the run, if the config gives any.
fn fixed_settings(results: &Results, agent: &str, cell: CellId) -> Option<String> {
    let study = &results.study;
    let mut settings = Vec::new();
    for id in study.factors_but(&results.varying) {
        let factor = &study.factors[id];
        if factor.role == Role::Setting
            && let Some(setting) = factor.name.strip_prefix(&format!("{agent}."))
            && let Some(value) = study.cells[cell].level(id)
        {
            settings.push(format!("{setting} = {value}"));
        }
    }
    (!settings.is_empty()).then(|| format!("It has {}.", settings.join(", ")))
}
