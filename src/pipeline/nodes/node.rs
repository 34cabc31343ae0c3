//! Values as a user gave them: a tree whose every part knows where it was written.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::place::{Checked, Fault, Place};
use crate::model::spec::Value;
use crate::support::error::{position, unknown};

#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub item: Item,
}

#[derive(Clone, Debug)]
pub enum Item {
    Value(Value),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

/// Such as `6,8`, but not `1,000`.
fn is_bare_list(text: &str) -> bool {
    let is_item = |item: &str| item.trim().parse::<f64>().is_ok() && !item.starts_with("00");
    text.contains(',') && text.split(',').all(is_item)
}

impl Node {
    pub fn value(value: impl Into<Value>, place: &Place) -> Self {
        Self {
            place: place.clone(),
            item: Item::Value(value.into()),
        }
    }

    pub fn empty_table(place: &Place) -> Self {
        Self {
            place: place.clone(),
            item: Item::Table(Vec::new()),
        }
    }

    /// Gives a table's `key` this value, in place of any that it had.
    pub fn put(&mut self, key: &str, node: Self) {
        if let Item::Table(entries) = &mut self.item {
            match position(key, entries.iter().map(|each| each.key.as_str())) {
                Some(index) => entries[index].node = node,
                None => entries.push(Entry {
                    key: key.to_owned(),
                    place: node.place.clone(),
                    node,
                }),
            }
        }
    }

    pub fn expected(&self, what: impl Display) -> Fault {
        let found = match &self.item {
            Item::Value(Value::Text(text)) if is_bare_list(text) => {
                format!("the text {text:?}; a list needs brackets, as in [{text}]")
            }
            Item::Value(Value::Text(text)) => format!("the text {text:?}"),
            Item::Value(value) => value.to_string(),
            Item::List(_) => "a list".to_owned(),
            Item::Table(_) => "a table".to_owned(),
        };
        self.place.fault(format!("expected {what}, not {found}"))
    }

    pub fn text(&self) -> Checked<&str> {
        match &self.item {
            Item::Value(Value::Text(text)) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub fn flag(&self) -> Checked<bool> {
        match self.item {
            Item::Value(Value::Flag(flag)) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    /// `1e6` will do for a million.
    pub fn int(&self, limits: RangeInclusive<i64>) -> Checked<i64> {
        let int = match self.item {
            Item::Value(Value::Int(int)) => Some(int),
            Item::Value(Value::Float(float)) if float as i64 as f64 == float => Some(float as i64),
            _ => None,
        };
        int.filter(|int| limits.contains(int))
            .ok_or_else(|| match limits.into_inner() {
                (i64::MIN, i64::MAX) => self.expected("a whole number"),
                (least, i64::MAX) => self.expected(format!("a whole number from {least} up")),
                (least, most) => self.expected(format!("a whole number from {least} to {most}")),
            })
    }

    pub fn number(&self, limits: RangeInclusive<f64>) -> Checked<f64> {
        let number = if let Item::Value(value) = &self.item {
            value.number()
        } else {
            None
        };
        number
            .filter(|number| limits.contains(number))
            .ok_or_else(|| {
                self.expected(format!(
                    "a number from {} to {}",
                    limits.start(),
                    limits.end()
                ))
            })
    }

    pub fn any_number(&self) -> Checked<f64> {
        self.number(f64::MIN..=f64::MAX)
            .map_err(|_| self.expected("a number"))
    }

    /// The items of a list, or else the node itself.
    pub fn one_or_many(&self) -> &[Self] {
        match &self.item {
            Item::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> Checked<&[Entry]> {
        match &self.item {
            Item::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// A table's values for `keys`, in any letter case. Any other key is an unknown `what`.
    pub fn fields<const N: usize>(
        &self,
        what: &str,
        keys: [&str; N],
    ) -> Checked<[Option<&Self>; N]> {
        let found = select(self.entries()?, what, &keys)?;
        Ok(std::array::from_fn(|index| found[index]))
    }

    /// A value that this table must have.
    pub fn needs<'a>(&self, key: &str, found: Option<&'a Self>) -> Checked<&'a Self> {
        found.ok_or_else(|| self.place.fault(format!("`{key}` is missing here")))
    }
}

/// As [`Node::fields`], for keys that are not known beforehand.
pub fn select<'a>(
    entries: &'a [Entry],
    what: &str,
    keys: &[&str],
) -> Checked<Vec<Option<&'a Node>>> {
    let mut found = vec![None; keys.len()];
    for entry in entries {
        let index = position(&entry.key, keys.iter().copied())
            .ok_or_else(|| entry.place.fault(unknown(what, &entry.key, keys)))?;
        if found[index].replace(&entry.node).is_some() {
            return Err(entry
                .place
                .fault(format!("{:?} is given twice", keys[index])));
        }
    }
    Ok(found)
}

/// The one of `names` that a node's text means.
pub fn pick<S: AsRef<str>>(node: &Node, what: &str, names: &[S]) -> Checked<usize> {
    let name = node.text()?;
    position(name, names.iter().map(AsRef::as_ref))
        .ok_or_else(|| node.place.fault(unknown(what, name, names)))
}
