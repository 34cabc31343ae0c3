//! TOML as a tree whose every part knows where the user wrote it.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use toml::de::{DeTable, DeValue};

pub(super) use crate::error::position;
use crate::error::{Error, unknown};
use crate::spec::Value;

/// A longer line is not quoted in an error.
const MAX_QUOTED_CHARS: usize = 160;

#[derive(Clone, Debug)]
pub enum Place {
    /// Bytes of the config.
    Span(Range<usize>),
    /// An argument of the command.
    Flag(String),
}

#[derive(Debug)]
pub struct Fault {
    place: Place,
    message: String,
}

pub type Checked<T> = Result<T, Fault>;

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

impl Place {
    pub const START: Self = Self::Span(0..0);

    pub fn fault(&self, message: impl Display) -> Fault {
        Fault { place: self.clone(), message: message.to_string() }
    }
}

impl Fault {
    /// Names the key that a wrong value was given for.
    pub fn about(self, key: &str) -> Self {
        match self.message.strip_prefix("expected ") {
            Some(rest) => Self { message: format!("`{key}` takes {rest}"), ..self },
            None => self,
        }
    }

    /// `file:line:column: message`, above the line itself.
    pub fn locate(self, path: &Path, text: &str) -> Error {
        let (path, message) = (path.display(), self.message);
        let span = match self.place {
            Place::Flag(flag) if text.is_empty() => {
                return Error::new(format!("{flag}: {message}"));
            }
            Place::Flag(flag) => return Error::new(format!("{path}: {flag}: {message}")),
            Place::Span(span) => span,
        };
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let line = before.matches('\n').count() + 1;
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.lines().next().unwrap_or_default();
        let column = lead.chars().count() + 1;
        let mut shown = format!("{path}:{line}:{column}: {message}");
        let quoted = format!("{lead}{rest}").replace(char::is_control, " ");
        if span.end > 0 && quoted.chars().count() <= MAX_QUOTED_CHARS {
            let width = rest[..rest.floor_char_boundary(span.len())].chars().count().max(1);
            shown += &format!("\n  | {quoted}\n  |{}{}", " ".repeat(column), "^".repeat(width));
        }
        Error::new(shown)
    }
}

impl Node {
    pub fn parse_document(text: &str) -> Checked<Self> {
        let table = DeTable::parse(text).map_err(|error| {
            Place::Span(error.span().unwrap_or(0..0)).fault(error.message().trim())
        })?;
        Self::convert(&DeValue::Table(table.into_inner()), Place::START, &Place::Span)
    }

    /// The value of a flag: TOML, or else a bare word, or a list of words that lost their quotes.
    pub fn parse_flag(text: &str, place: &Place) -> Self {
        let parsed = DeValue::parse(text).ok().and_then(|value| {
            Self::convert(value.get_ref(), place.clone(), &|_| place.clone()).ok()
        });
        parsed.unwrap_or_else(|| {
            let item = match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(list) if !list.contains('[') => Item::List(
                    list.split(',').map(|word| Self::parse_flag(word.trim(), place)).collect(),
                ),
                _ => Item::Value(Value::Text(text.to_owned())),
            };
            Self { place: place.clone(), item }
        })
    }

    fn convert(value: &DeValue, place: Place, at: &dyn Fn(Range<usize>) -> Place) -> Checked<Self> {
        let inner =
            |value: &toml::Spanned<DeValue>| Self::convert(value.get_ref(), at(value.span()), at);
        let item = match value {
            DeValue::String(text) => Item::Value(Value::Text(text.to_string())),
            DeValue::Boolean(flag) => Item::Value(Value::Flag(*flag)),
            DeValue::Integer(int) => match i64::from_str_radix(int.as_str(), int.radix()) {
                Ok(int) => Item::Value(Value::Int(int)),
                Err(_) => return Err(place.fault("this number is too large")),
            },
            DeValue::Float(float) => match float.as_str().parse::<f64>() {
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
        Ok(Self { place, item })
    }

    pub fn expected(&self, what: impl Display) -> Fault {
        let found = match &self.item {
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
        int.filter(|int| limits.contains(int)).ok_or_else(|| match limits.into_inner() {
            (i64::MIN, i64::MAX) => self.expected("a whole number"),
            (least, i64::MAX) => self.expected(format!("a whole number from {least} up")),
            (least, most) => self.expected(format!("a whole number from {least} to {most}")),
        })
    }

    pub fn number(&self, limits: RangeInclusive<f64>) -> Checked<f64> {
        let number = if let Item::Value(value) = &self.item { value.number() } else { None };
        number.filter(|number| limits.contains(number)).ok_or_else(|| {
            self.expected(format!("a number from {} to {}", limits.start(), limits.end()))
        })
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
            return Err(entry.place.fault(format!("{:?} is given twice", keys[index])));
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
