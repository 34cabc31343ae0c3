//! Parsing TOML text into a tree of nodes that know their places.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::masked_secrets;
use crate::model::spec::Value;
use crate::pipeline::nodes::{Checked, Entry, Node, NodeContent, Place};
use crate::support::privacy::MASK;

/// The type that a whole number with an exponent, such as `1e3`, is read as.
#[derive(Clone, Copy, PartialEq)]
pub enum Exponents {
    /// A float, as TOML specifies.
    Float,
    /// An integer. A command gets its values as text, and may refuse "1000.0".
    Whole,
}

pub fn parse_document(text: &str, exponents: Exponents) -> Checked<Node> {
    let table = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        // A masked number has no quotes, so it is not valid TOML.
        let is_mask = text
            .get(span.start..)
            .is_some_and(|rest| rest.starts_with(MASK));
        let message = if is_mask {
            masked_secrets::MESSAGE
        } else {
            error.message().trim()
        };
        Place::Span(span).fault(message)
    })?;
    convert(
        &DeValue::Table(table.into_inner()),
        Place::START,
        &Place::Span,
        exponents,
    )
}

/// Parses the value of a command-line option: TOML, a bare word, or a list of words whose quotes
/// the shell has removed.
pub fn parse_flag(text: &str, place: &Place, exponents: Exponents) -> Node {
    if let Ok(value) = DeValue::parse(text)
        && let Ok(node) = convert(
            value.get_ref(),
            place.clone(),
            &|_| place.clone(),
            exponents,
        )
    {
        return node;
    }
    let in_brackets = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let item = match in_brackets {
        Some(list) if !list.contains('[') => NodeContent::List(
            list.split(',')
                .map(|word| parse_flag(word.trim(), place, exponents))
                .collect(),
        ),
        _ => NodeContent::Value(Value::Text(text.to_owned())),
    };
    Node {
        place: place.clone(),
        item,
    }
}

/// Converts a TOML value at `place` to a node. `place_of` gives the place of a span within it.
fn convert(
    value: &DeValue,
    place: Place,
    place_of: &dyn Fn(Range<usize>) -> Place,
    exponents: Exponents,
) -> Checked<Node> {
    let convert_child = |value: &toml::Spanned<DeValue>| {
        convert(value.get_ref(), place_of(value.span()), place_of, exponents)
    };
    let item = match value {
        DeValue::String(text) => NodeContent::Value(Value::Text(text.to_string())),
        DeValue::Boolean(flag) => NodeContent::Value(Value::Flag(*flag)),
        DeValue::Integer(int) => match i64::from_str_radix(int.as_str(), int.radix()) {
            Ok(int) => NodeContent::Value(Value::Int(int)),
            Err(_) => return Err(place.fault("this number is too large")),
        },
        DeValue::Float(text) => match text.as_str().parse::<f64>() {
            Ok(float)
                if exponents == Exponents::Whole
                    && text.as_str().contains(['e', 'E'])
                    && float.fract() == 0.0
                    && float.abs() < i64::MAX as f64 =>
            {
                NodeContent::Value(Value::Int(float as i64))
            }
            Ok(float) if float.is_finite() => NodeContent::Value(Value::Float(float)),
            _ => return Err(place.fault("a number must be finite")),
        },
        DeValue::Datetime(_) => return Err(place.fault("put a date or a time in quotes")),
        DeValue::Array(items) => {
            NodeContent::List(items.iter().map(convert_child).collect::<Checked<_>>()?)
        }
        DeValue::Table(table) => {
            let mut entries = Vec::new();
            for (key, value) in table {
                entries.push(Entry {
                    key: key.get_ref().to_string(),
                    place: place_of(key.span()),
                    node: convert_child(value)?,
                });
            }
            NodeContent::Table(entries)
        }
    };
    Ok(Node { place, item })
}
