//! Expanding a value, a list or a range into the checked values that a parameter is swept over.

use std::collections::HashSet;

use super::node::{Node, NodeContent, pick};
use super::place::{Checked, Fault, Place};
use super::range;
use crate::model::spec::{Domain, Param, Value};
use crate::support::console::grouped;

/// The limit on a study's cells, which stops a mistyped range before it fills the memory.
pub const MAX_CELLS: usize = 100_000;

/// One value of a sweep, with the place where it was written.
#[derive(Clone, Debug)]
pub struct Level {
    pub value: Value,
    pub place: Place,
}

/// The levels that a design gives to some parameters or settings, each under its column's name.
pub type Sweeps = Vec<(String, Vec<Level>)>;

/// The values that `node` gives to `param`. `agents` are the names that an agent may have.
pub fn levels(node: &Node, param: &Param, agents: &[&str]) -> Checked<Vec<Level>> {
    let mut levels = Vec::new();
    let mut seen = HashSet::new();
    for item in node.one_or_many() {
        let singles = match item.item {
            NodeContent::Table(_) => range::values(item, MAX_CELLS + 1)?,
            _ => vec![item.clone()],
        };
        if singles.len() > MAX_CELLS {
            return Err(too_many_cells(&item.place));
        }
        for single in singles {
            let value =
                checked_value(&single, param, agents).map_err(|fault| fault.about(&param.name))?;
            if !seen.insert(value.canonical()) {
                return Err(single
                    .place
                    .fault(format!("{value} is repeated in `{}`", param.name)));
            }
            levels.push(Level {
                value,
                place: single.place,
            });
        }
        if levels.len() > MAX_CELLS {
            return Err(too_many_cells(&node.place));
        }
    }
    if levels.is_empty() {
        return Err(node.place.fault(format!(
            "the list for `{}` is empty; give a value",
            param.name
        )));
    }
    Ok(levels)
}

/// The single value in `node`, if it is in the domain of `param`. Names get their declared
/// spelling.
fn checked_value(node: &Node, param: &Param, agents: &[&str]) -> Checked<Value> {
    Ok(match (&param.domain, &node.item) {
        (Domain::Flag, _) => Value::Flag(node.flag()?),
        (Domain::Int(limits), _) => Value::Int(node.int(limits.clone())?),
        (Domain::Float(limits), NodeContent::Value(as_typed)) => {
            node.number(limits.clone())?;
            as_typed.clone()
        }
        (Domain::Choice(options), _) => {
            Value::Text(options[pick(node, &param.name, options)?].clone())
        }
        (Domain::Agent, _) => Value::Text(agents[pick(node, "agent", agents)?].to_owned()),
        (Domain::CountOrFile(_), NodeContent::Value(file @ Value::Text(_))) => file.clone(),
        (Domain::CountOrFile(max), _) => Value::Int(node.int(0..=*max)?),
        (Domain::Text, _) => {
            let text = node.text()?;
            let mut names = param.known_names.iter();
            match names.find(|name| name.eq_ignore_ascii_case(text)) {
                Some(name) => Value::Text(name.clone()),
                None => text.into(),
            }
        }
        (Domain::Any, NodeContent::Value(Value::Float(float))) if !float.is_finite() => {
            return Err(node.expected("a finite number"));
        }
        (Domain::Any, NodeContent::Value(value)) => value.clone(),
        (Domain::Any | Domain::Float(_), _) => return Err(node.expected("a single value")),
    })
}

/// The Cartesian product of `sweeps`, with the last one changing fastest.
pub fn combinations<'a>(sweeps: &[&'a [Level]], place: &Place) -> Checked<Vec<Vec<&'a Level>>> {
    let count = sweeps
        .iter()
        .try_fold(1usize, |count, sweep| count.checked_mul(sweep.len()));
    let count = count
        .filter(|&count| count <= MAX_CELLS)
        .ok_or_else(|| too_many_cells(place))?;
    let mut combinations = Vec::with_capacity(count);
    for index in 0..count {
        let mut stride = count;
        let mut combination = Vec::new();
        for sweep in sweeps {
            stride /= sweep.len();
            combination.push(&sweep[index / stride % sweep.len()]);
        }
        combinations.push(combination);
    }
    Ok(combinations)
}

pub fn too_many_cells(place: &Place) -> Fault {
    place.fault(format!(
        "this sweep exceeds the limit of {} cells; use fewer values",
        grouped(MAX_CELLS as u64)
    ))
}
