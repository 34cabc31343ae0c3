//! Expanding a range, `{ from, to }` with a `step` or a `factor`, into its values.

use std::iter::successors;

use super::node::{Node, NodeContent};
use super::place::Checked;
use crate::model::spec::Value;

/// The keys of a range. At most one of `step` and `factor` is given.
struct RangeKeys<'a> {
    from: &'a Node,
    to: &'a Node,
    step: Option<&'a Node>,
    factor: Option<&'a Node>,
}

/// The first `max_count` values of `range`.
pub fn values(range: &Node, max_count: usize) -> Checked<Vec<Node>> {
    let [from, to, step, factor] =
        range.fields("key of a range", ["from", "to", "step", "factor"])?;
    let keys = RangeKeys {
        from: range.needs("from", from)?,
        to: range.needs("to", to)?,
        step,
        factor,
    };
    if let (Some(_), Some(factor)) = (step, factor) {
        return Err(factor.place.fault("give `step` or `factor`, not both"));
    }
    let mut given = [from, to, step, factor].into_iter().flatten();
    let values = if given.all(|node| node.int(i64::MIN..=i64::MAX).is_ok()) {
        integer_values(&keys, max_count)?
    } else {
        fractional_values(&keys, max_count)?
    };
    Ok(values
        .into_iter()
        .map(|value| Node::value(value, &range.place))
        .collect())
}

/// The values of a range whose keys are all whole numbers.
fn integer_values(keys: &RangeKeys, max_count: usize) -> Checked<Vec<Value>> {
    let min_from = if keys.factor.is_some() { 1 } else { i64::MIN };
    let from = keys.from.int(min_from..=i64::MAX)?;
    let to = keys.to.int(from..=i64::MAX)?;
    let mut step = 1;
    let mut factor = 1;
    if let Some(node) = keys.factor {
        number_above(node, 1.0)?;
        factor = node.int(2..=i64::MAX)?;
        step = 0;
    } else if let Some(node) = keys.step {
        number_above(node, 0.0)?;
        step = node.int(1..=i64::MAX)?;
    }
    let values = successors(Some(from), |last| {
        last.checked_mul(factor)?.checked_add(step)
    });
    Ok(values
        .take_while(|&value| value <= to)
        .take(max_count)
        .map(Value::Int)
        .collect())
}

/// The values of a range that has a fraction among its keys.
fn fractional_values(keys: &RangeKeys, max_count: usize) -> Checked<Vec<Value>> {
    let from = keys.from.any_number()?;
    let to = keys.to.any_number()?;
    if to < from {
        return Err(keys.to.expected(format!("a number from {from} up")));
    }
    let step = keys.step.map_or(Ok(1.0), |step| number_above(step, 0.0))?;
    let mut factor = None;
    if let Some(node) = keys.factor {
        number_above(keys.from, 0.0)?;
        factor = Some(number_above(node, 1.0)?);
    }
    let places = decimal_places(from).max(decimal_places(step));
    // A range that starts at an integer is one of sizes, even if they grow by a factor of 1.5.
    let is_whole =
        matches!(keys.from.item, NodeContent::Value(Value::Int(_))) && step.fract() == 0.0;

    let mut values = Vec::new();
    for index in 0..max_count {
        // Rounding through text gives 0.3, as a person would write it, and not 0.30000000000000004.
        let rounded = match factor {
            Some(factor) => format!("{:.11e}", from * libm::pow(factor, index as f64)),
            None => format!("{:.places$}", from + index as f64 * step),
        };
        let value: f64 = rounded.parse().expect("a formatted number parses");
        if value > to {
            break;
        }
        if is_whole && value.abs() < i64::MAX as f64 {
            values.push(Value::Int(value.round() as i64));
        } else {
            // Adding 0 turns -0 into 0.
            values.push(Value::Float(value + 0.0));
        }
    }
    // A range that was cut off keeps its full length, so that the caller refuses it as too long.
    if values.len() < max_count {
        values.dedup();
    }
    Ok(values)
}

fn number_above(node: &Node, bound: f64) -> Checked<f64> {
    match node.any_number() {
        Ok(number) if number > bound => Ok(number),
        _ => Err(node.expected(format!("a number above {bound}"))),
    }
}

fn decimal_places(number: f64) -> usize {
    number
        .to_string()
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len())
}
