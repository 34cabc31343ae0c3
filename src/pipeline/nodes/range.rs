//! The values of a range: `{ from, to }`, with a `step` or a `factor`.

use std::iter::successors;

use super::node::{Item, Node};
use super::place::Checked;
use crate::model::spec::Value;

/// The first `most` of them.
pub fn values(range: &Node, most: usize) -> Checked<Vec<Node>> {
    let [from, to, step, factor] =
        range.fields("key of a range", ["from", "to", "step", "factor"])?;
    let (from, to) = (range.needs("from", from)?, range.needs("to", to)?);
    if let Some((_, factor)) = step.zip(factor) {
        return Err(factor.place.fault("give `step` or `factor`, not both"));
    }
    let parts = [Some(from), Some(to), step, factor];
    let values = match parts
        .iter()
        .flatten()
        .all(|node| node.int(i64::MIN..=i64::MAX).is_ok())
    {
        true => whole(from, to, step, factor, most)?,
        false => fractional(from, to, step, factor, most)?,
    };
    Ok(values
        .into_iter()
        .map(|value| Node::value(value, &range.place))
        .collect())
}

fn whole(
    from: &Node,
    to: &Node,
    step: Option<&Node>,
    factor: Option<&Node>,
    most: usize,
) -> Checked<Vec<Value>> {
    let from = from.int(if factor.is_some() { 1 } else { i64::MIN }..=i64::MAX)?;
    let to = to.int(from..=i64::MAX)?;
    let (step, factor) = match factor {
        Some(factor) => (0, above(factor, 1.0).and(factor.int(2..=i64::MAX))?),
        None => (
            step.map_or(Ok(1), |step| above(step, 0.0).and(step.int(1..=i64::MAX)))?,
            1,
        ),
    };
    let values = successors(Some(from), |last| {
        last.checked_mul(factor)?.checked_add(step)
    });
    Ok(values
        .take_while(|&value| value <= to)
        .take(most)
        .map(Value::Int)
        .collect())
}

fn fractional(
    from_node: &Node,
    to_node: &Node,
    step: Option<&Node>,
    factor: Option<&Node>,
    most: usize,
) -> Checked<Vec<Value>> {
    let (from, to) = (from_node.any_number()?, to_node.any_number()?);
    if to < from {
        return Err(to_node.expected(format!("a number from {from} up")));
    }
    let step = step.map_or(Ok(1.0), |step| above(step, 0.0))?;
    let factor = factor
        .map(|factor| above(from_node, 0.0).and(above(factor, 1.0)))
        .transpose()?;
    // Rounding gives the numbers as a person would write them: 0.3, and not 0.30000000000000004.
    let places = decimals(from).max(decimals(step));
    let value = |index: f64| match factor {
        Some(factor) => format!("{:.11e}", from * libm::pow(factor, index)),
        None => format!("{:.places$}", from + index * step),
    };
    let values = (0..most).filter_map(|index| value(index as f64).parse::<f64>().ok());
    // Sizes that grow by half each time are still sizes.
    let is_whole = matches!(from_node.item, Item::Value(Value::Int(_))) && step.fract() == 0.0;
    let typed = |value: f64| match is_whole && value.abs() < i64::MAX as f64 {
        true => Value::Int(value.round() as i64),
        false => Value::Float(value + 0.0),
    };
    let mut values: Vec<Value> = values.take_while(|&value| value <= to).map(typed).collect();
    if values.len() < most {
        values.dedup();
    }
    Ok(values)
}

fn above(node: &Node, bound: f64) -> Checked<f64> {
    let number = node.any_number().ok().filter(|&number| number > bound);
    number.ok_or_else(|| node.expected(format!("a number above {bound}")))
}

fn decimals(number: f64) -> usize {
    number
        .to_string()
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len())
}
