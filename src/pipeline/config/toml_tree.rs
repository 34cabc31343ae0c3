//! TOML text as a tree of values with their places.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use crate::model::spec::Value;
use crate::pipeline::nodes::{Checked, Entry, Item, Node, Place};

/// What a whole number with an exponent, such as `1e3`, is taken for.
#[derive(Clone, Copy, PartialEq)]
pub enum Exponents {
    /// As TOML has it.
    Float,
    /// For a command, which is sent the value as text and may refuse "1000.0".
    Whole,
}

pub fn parse_document(text: &str, exponents: Exponents) -> Checked<Node> {
    let table = DeTable::parse(text)
        .map_err(|error| Place::Span(error.span().unwrap_or(0..0)).fault(error.message().trim()))?;
    convert(
        &DeValue::Table(table.into_inner()),
        Place::START,
        &Place::Span,
        exponents,
    )
}

/// The value of a flag: TOML, or else a bare word, or a list of words that lost their quotes.
pub fn parse_flag(text: &str, place: &Place, exponents: Exponents) -> Node {
    let parsed = DeValue::parse(text).ok().and_then(|value| {
        convert(
            value.get_ref(),
            place.clone(),
            &|_| place.clone(),
            exponents,
        )
        .ok()
    });
    parsed.unwrap_or_else(|| {
        let item = match text
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            Some(list) if !list.contains('[') => Item::List(
                list.split(',')
                    .map(|word| parse_flag(word.trim(), place, exponents))
                    .collect(),
            ),
            _ => Item::Value(Value::Text(text.to_owned())),
        };
        Node {
            place: place.clone(),
            item,
        }
    })
}

fn convert(
    value: &DeValue,
    place: Place,
    at: &dyn Fn(Range<usize>) -> Place,
    exponents: Exponents,
) -> Checked<Node> {
    let inner =
        |value: &toml::Spanned<DeValue>| convert(value.get_ref(), at(value.span()), at, exponents);
    let item = match value {
        DeValue::String(text) => Item::Value(Value::Text(text.to_string())),
        DeValue::Boolean(flag) => Item::Value(Value::Flag(*flag)),
        DeValue::Integer(int) => match i64::from_str_radix(int.as_str(), int.radix()) {
            Ok(int) => Item::Value(Value::Int(int)),
            Err(_) => return Err(place.fault("this number is too large")),
        },
        DeValue::Float(text) => match text.as_str().parse::<f64>() {
            Ok(float)
                if exponents == Exponents::Whole
                    && text.as_str().contains(['e', 'E'])
                    && float.fract() == 0.0
                    && float.abs() < i64::MAX as f64 =>
            {
                Item::Value(Value::Int(float as i64))
            }
            Ok(float) if float.is_finite() => Item::Value(Value::Float(float)),
            _ => return Err(place.fault("a number must be finite")),
        },
        DeValue::Datetime(_) => return Err(place.fault("put a date or a time in quotes")),
        DeValue::Array(items) => Item::List(items.iter().map(inner).collect::<Checked<_>>()?),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                Ok(Entry {
                    key: key.get_ref().to_string(),
                    place: at(key.span()),
                    node: inner(value)?,
                })
            });
            Item::Table(entries.collect::<Checked<_>>()?)
        }
    };
    Ok(Node { place, item })
}
