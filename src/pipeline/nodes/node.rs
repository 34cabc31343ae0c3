//! A tree of config values, in which each node knows where the user wrote it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::place::{Checked, Fault, Place};
use crate::model::spec::Value;
use crate::support::error::{position, unknown};

/// A value, a list or a table of a config, with the place where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub item: NodeContent,
}

/// The contents of a [`Node`].
#[derive(Clone, Debug)]
pub enum NodeContent {
    Value(Value),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

/// One key of a table, with its value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

/// Whether `text` is a list of numbers that lacks its brackets: `6,8` is one, but `1,000` is not.
fn is_bare_list(text: &str) -> bool {
    let is_item = |item: &str| item.trim().parse::<f64>().is_ok() && !item.starts_with("00");
    text.contains(',') && text.split(',').all(is_item)
}

impl Node {
    pub fn value(value: impl Into<Value>, place: &Place) -> Self {
        Self {
            place: place.clone(),
            item: NodeContent::Value(value.into()),
        }
    }

    pub fn empty_table(place: &Place) -> Self {
        Self {
            place: place.clone(),
            item: NodeContent::Table(Vec::new()),
        }
    }

    /// Sets `key` in a table, replacing any value that the key had in any letter case.
    pub fn put(&mut self, key: &str, node: Self) {
        if let NodeContent::Table(entries) = &mut self.item {
            match position(key, entries.iter().map(|entry| entry.key.as_str())) {
                Some(index) => entries[index].node = node,
                None => entries.push(Entry {
                    key: key.to_owned(),
                    place: node.place.clone(),
                    node,
                }),
            }
        }
    }

    /// The error "expected `what`, not …", which describes this node and points at it.
    pub fn expected(&self, what: impl Display) -> Fault {
        let found = match &self.item {
            NodeContent::Value(Value::Text(text)) if is_bare_list(text) => {
                format!("the text {text:?}; a list needs brackets, as in [{text}]")
            }
            NodeContent::Value(Value::Text(text)) => format!("the text {text:?}"),
            NodeContent::Value(value) => value.to_string(),
            NodeContent::List(_) => "a list".to_owned(),
            NodeContent::Table(_) => "a table".to_owned(),
        };
        self.place.fault(format!("expected {what}, not {found}"))
    }

    pub fn text(&self) -> Checked<&str> {
        match &self.item {
            NodeContent::Value(Value::Text(text)) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub fn flag(&self) -> Checked<bool> {
        match self.item {
            NodeContent::Value(Value::Flag(flag)) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    /// The node as a whole number within `limits`. A whole float, such as `1e6`, is accepted.
    pub fn int(&self, limits: RangeInclusive<i64>) -> Checked<i64> {
        let int = match self.item {
            NodeContent::Value(Value::Int(int)) => Some(int),
            NodeContent::Value(Value::Float(float)) if float as i64 as f64 == float => {
                Some(float as i64)
            }
            _ => None,
        };
        if let Some(int) = int
            && limits.contains(&int)
        {
            return Ok(int);
        }
        Err(match limits.into_inner() {
            (i64::MIN, i64::MAX) => self.expected("a whole number"),
            (min, i64::MAX) => self.expected(format!("a whole number from {min} up")),
            (min, max) => self.expected(format!("a whole number from {min} to {max}")),
        })
    }

    /// The node as a number within `limits`.
    pub fn number(&self, limits: RangeInclusive<f64>) -> Checked<f64> {
        if let NodeContent::Value(value) = &self.item
            && let Some(number) = value.number()
            && limits.contains(&number)
        {
            return Ok(number);
        }
        let (min, max) = limits.into_inner();
        Err(self.expected(format!("a number from {min} to {max}")))
    }

    /// The node as a finite number.
    pub fn any_number(&self) -> Checked<f64> {
        self.number(f64::MIN..=f64::MAX)
            .map_err(|_| self.expected("a number"))
    }

    /// The items of a list, or else the node itself.
    pub fn one_or_many(&self) -> &[Self] {
        match &self.item {
            NodeContent::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> Checked<&[Entry]> {
        match &self.item {
            NodeContent::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// A table's values for `keys`, which match in any letter case. Any other key is an error that
    /// calls it an unknown `what`.
    pub fn fields<const N: usize>(
        &self,
        what: &str,
        keys: [&str; N],
    ) -> Checked<[Option<&Self>; N]> {
        let found = select(self.entries()?, what, &keys)?;
        Ok(std::array::from_fn(|index| found[index]))
    }

    /// Unwraps `found`, the value of a required `key`. If it is missing, the error points at this
    /// table.
    pub fn needs<'a>(&self, key: &str, found: Option<&'a Self>) -> Checked<&'a Self> {
        found.ok_or_else(|| self.place.fault(format!("`{key}` is missing here")))
    }
}

/// The values of `keys` among `entries`, like [`Node::fields`] but for any number of keys.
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

/// The index of the node's text among `names`, in any letter case. `what` is the noun for the
/// error, such as "agent".
pub fn pick<S: AsRef<str>>(node: &Node, what: &str, names: &[S]) -> Checked<usize> {
    let name = node.text()?;
    position(name, names.iter().map(AsRef::as_ref))
        .ok_or_else(|| node.place.fault(unknown(what, name, names)))
}
