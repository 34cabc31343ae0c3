//! The values of parameters and settings.

use std::fmt::{self, Display};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// The value of a parameter, or of an agent's setting.
///
/// ```
/// # use ludometer::Value;
/// assert_eq!(Value::from(8).number(), Some(8.0));
/// assert_eq!(Value::from("astar").to_string(), "astar");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// A name, a path or other text.
    Text(String),
}

impl Value {
    /// The value, if it is a number.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Float(float) => Some(float),
            Self::Flag(_) | Self::Text(_) => None,
        }
    }

    /// The value as text that is equal for two values if and only if they mean the same, as 1 and
    /// 1.0 do.
    pub(crate) fn canonical(&self) -> String {
        match self {
            Self::Float(float) => float.to_string(),
            other => other.to_string(),
        }
    }
}

macro_rules! values_from {
    ($($plain:ty => $variant:ident),*) => {$(
        impl From<$plain> for Value {
            fn from(plain: $plain) -> Self {
                Self::$variant(plain.into())
            }
        }
    )*};
}
values_from!(bool => Flag, i32 => Int, u32 => Int, i64 => Int, f64 => Float, &str => Text, String => Text);

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        i64::try_from(count).map_or(Self::Float(count as f64), Self::Int)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// A type that a parameter can be read as: `bool`, `&str`, `String`, `f64` or an integer.
///
/// ```
/// fn read(cell: &ludometer::Cell) -> (usize, &str, bool) {
///     (cell.get("size"), cell.get("board"), cell.get("swap"))
/// }
/// ```
pub trait FromValue<'a>: Sized {
    #[doc(hidden)]
    fn from_value(value: &'a Value) -> Option<Self>;
}

impl FromValue<'_> for bool {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Flag(flag) = value {
            Some(*flag)
        } else {
            None
        }
    }
}

impl<'a> FromValue<'a> for &'a str {
    fn from_value(value: &'a Value) -> Option<Self> {
        if let Value::Text(text) = value {
            Some(text)
        } else {
            None
        }
    }
}

impl FromValue<'_> for String {
    fn from_value(value: &Value) -> Option<Self> {
        <&str>::from_value(value).map(str::to_owned)
    }
}

impl FromValue<'_> for f64 {
    fn from_value(value: &Value) -> Option<Self> {
        value.number()
    }
}

macro_rules! integers_from_values {
    ($($int:ty),*) => {$(
        impl FromValue<'_> for $int {
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::Int(int) = *value { Self::try_from(int).ok() } else { None }
            }
        }
    )*};
}
integers_from_values!(u8, u16, u32, u64, usize, i32, i64);

/// The name of an enum's variant in a config.
pub fn choice_name(variant: &impl ValueEnum) -> String {
    variant
        .to_possible_value()
        .expect("no variant is skipped")
        .get_name()
        .to_owned()
}

/// An agent's settings by name, each already checked against its declaration.
///
/// ```
/// fn depth(settings: &ludometer::Values) -> u32 {
///     settings.get("depth")
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(Vec<(String, Value)>);

impl Values {
    /// The value of a setting.
    ///
    /// # Panics
    /// If `name` is absent or does not fit `T`: a mistake in the declaration, not the user's.
    pub fn get<'a, T: FromValue<'a>>(&'a self, name: &str) -> T {
        let value = self
            .find(name)
            .unwrap_or_else(|| panic!("{name:?} is not declared"));
        T::from_value(value).unwrap_or_else(|| {
            panic!(
                "{name:?} is {value}, which is not of type {}",
                std::any::type_name::<T>()
            )
        })
    }

    /// The value of a [`Param::variant_of`](crate::Param::variant_of).
    pub(crate) fn choice<E: ValueEnum>(&self, name: &str) -> E {
        E::from_str(self.get(name), false).expect("the config was checked against the declaration")
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Value> {
        self.iter()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value)
    }

    pub(crate) fn push(&mut self, name: impl Into<String>, value: Value) {
        self.0.push((name.into(), value));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl<'a> FromIterator<(&'a str, &'a Value)> for Values {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a Value)>>(pairs: I) -> Self {
        Self(
            pairs
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value.clone()))
                .collect(),
        )
    }
}

impl Serialize for Values {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
