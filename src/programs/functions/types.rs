//! Reads the type of a parameter, as Python, Java or JSDoc writes it, and makes values fit it.

use serde::Deserialize;
use serde_json::{Value, json};

/// A parameter as a driver describes it.
#[derive(Clone, Debug, Deserialize)]
pub struct Parameter {
    pub name: String,
    /// The type as it is written. It is empty if the function declares none.
    #[serde(rename = "type")]
    pub type_text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ValueType {
    /// No type is declared, or one such as `T` that any value fits.
    Any,
    Int,
    Float,
    Bool,
    Char,
    Text,
    /// A collection of items. The name is that of Python's type for it.
    Collection(&'static str, Box<ValueType>),
    /// A class of the user's, or anything else that cannot be generated.
    Other,
}

impl Parameter {
    pub fn value_type(&self) -> ValueType {
        ValueType::parse(&self.type_text)
    }
}

impl ValueType {
    pub fn parse(text: &str) -> Self {
        let text = first_alternative(text).trim().trim_matches(['\'', '"']);
        if let Some(item) = text.strip_suffix("[]") {
            return Self::Collection("list", Box::new(Self::parse(item)));
        }
        let (outer, inner) = match text.split_once(['[', '<']) {
            Some((outer, inner)) => (outer, inner.strip_suffix([']', '>']).unwrap_or(inner)),
            None => (text, ""),
        };
        let name = outer
            .trim_end_matches('.')
            .rsplit(['.', ' '])
            .next()
            .unwrap_or_default();
        let parts = top_level_parts(inner, ',');
        let collection =
            |python_type, item: &str| Self::Collection(python_type, Box::new(Self::parse(item)));
        match name.to_lowercase().as_str() {
            "optional" | "union" | "annotated" => Self::parse(parts[0]),
            "int" | "integer" | "long" | "number" => Self::Int,
            "float" | "double" => Self::Float,
            "bool" | "boolean" => Self::Bool,
            "char" | "character" => Self::Char,
            "str" | "string" | "charsequence" => Self::Text,
            "list" | "array" | "arraylist" | "linkedlist" | "sequence" | "mutablesequence"
            | "iterable" | "collection" | "vector" | "stack" | "queue" => {
                collection("list", parts[0])
            }
            "tuple" => collection("tuple", parts[0]),
            "set" | "hashset" | "treeset" => collection("set", parts[0]),
            "deque" | "arraydeque" => collection("deque", parts[0]),
            "ndarray" => collection("ndarray", ""),
            "dict" | "defaultdict" | "mapping" | "map" | "hashmap" | "treemap" => {
                collection("dict", parts[parts.len() - 1])
            }
            "" | "any" | "object" | "comparable" | "*" | "?" => Self::Any,
            _ if is_type_variable(name) => Self::Any,
            _ => Self::Other,
        }
    }

    /// The type of a collection's items.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::Collection(_, item) => Some(item),
            _ => None,
        }
    }

    /// Turns `value` into this type where that is natural: text into a list of letters, or a number
    /// into its digits. With `marks_collections`, a list that should be another collection says so.
    pub fn conform(&self, value: Value, marks_collections: bool) -> Value {
        match (self, value) {
            (Self::Text, Value::Number(number)) => number.to_string().into(),
            (Self::Char, Value::Number(number)) => {
                (number.as_u64().unwrap_or(0) % 10).to_string().into()
            }
            (Self::Bool, Value::Number(number)) => (number.as_u64().unwrap_or(0) % 2 == 1).into(),
            (Self::Collection(..), Value::String(text)) => text.chars().map(String::from).collect(),
            (Self::Collection(python_type, item), Value::Array(items)) => {
                let items: Value = items
                    .into_iter()
                    .map(|value| item.conform(value, marks_collections))
                    .collect();
                if marks_collections && *python_type != "list" {
                    json!({ "#as": python_type, "items": items })
                } else {
                    items
                }
            }
            (_, value) => value,
        }
    }
}

/// Whether `name` is one such as `T`, or Python's `~T`.
fn is_type_variable(name: &str) -> bool {
    name.starts_with(['~', '+']) || (name.len() <= 2 && name.starts_with(char::is_uppercase))
}

/// The first type of a union such as `None | list[int]` that is not `None`.
fn first_alternative(text: &str) -> &str {
    let mut alternatives = top_level_parts(text, '|').into_iter();
    alternatives
        .find(|part| !["None", "null"].contains(&part.trim()))
        .unwrap_or_default()
}

/// Splits `text` at each `separator` that is outside all brackets. There is at least one part.
fn top_level_parts(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_top_level_separator = |letter: char| {
        match letter {
            '[' | '<' | '(' => depth += 1,
            ']' | '>' | ')' => depth -= 1,
            _ => {}
        }
        letter == separator && depth == 0
    };
    text.split(is_top_level_separator).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_own_way_to_write_a_list_of_integers() {
        for text in [
            "List[int]",
            "Optional[typing.List[int]]",
            "None | list[int | float]",
            "int[]",
            "java.util.List<java.lang.Integer>",
            "java.util.List<? extends java.lang.Number>",
            "number[]",
            "Array.<number>",
        ] {
            let expected = ValueType::Collection("list", Box::new(ValueType::Int));
            assert_eq!(ValueType::parse(text), expected, "{text}");
        }
        assert_eq!(ValueType::parse("T[]").item(), Some(&ValueType::Any));
        assert_eq!(ValueType::parse("Optional[TreeNode]"), ValueType::Other);
    }

    #[test]
    fn values_are_made_to_fit_their_parameters() {
        let conform = |text, value| ValueType::parse(text).conform(value, true);
        assert_eq!(conform("List[str]", json!("ab")), json!(["a", "b"]));
        assert_eq!(conform("char[][]", json!([[1, 0]])), json!([["1", "0"]]));
        assert_eq!(
            conform("dict[int, list[int]]", json!([[1], [0]])),
            json!({ "#as": "dict", "items": [[1], [0]] })
        );
    }
}
