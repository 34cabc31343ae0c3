//! Works out a function's arguments from the types and the names of its parameters.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;
use serde_json::Value;

use super::arguments::Arguments;
use super::types::{Parameter, ValueType};
use crate::stats::growth::Claim;
use crate::support::error::{Error, Result};

// The usual names of parameters that play a certain part, in lower case and without underscores.
const GRAPH_NAMES: &str = "graph adj adjacency adjlist adjacencylist neighbours neighbors g";
const EDGE_NAMES: &str = "edges prerequisites connections roads trust relations";
const PAIR_NAMES: &str = "intervals points pairs envelopes meetings ranges events coordinates";
const GRID_NAMES: &str = "grid matrix mat board";
const LETTERS_NAMES: &str = "s chars letters tasks";
const SIZE_NAMES: &str = "n size length len";
const FIRST_INDEX_NAMES: &str = "lo low left l start begin first i idx index source src p";
const LAST_INDEX_NAMES: &str = "hi high right r end last goal dest destination dst";
const SOUGHT_NAMES: &str = "target key x val value item element needle";

/// What a parameter is given.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A value from the generator with this name.
    Sequence(&'static str),
    Text,
    Grid,
    Pairs,
    Graph(&'static str),
    Number,
    Fixed(&'static str),
}

/// The function's parameters, and what is known about its input.
pub struct Inference<'a> {
    pub parameters: &'a [Parameter],
    /// The claims as they were typed. Their letters name the sizes.
    pub claims: Vec<&'a str>,
    /// The text of the function's file.
    pub source: &'a str,
}

impl Inference<'_> {
    /// The arguments that are worth trying, the most usual first.
    pub fn candidates(&self) -> Result<Vec<Arguments>> {
        let mut roles = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            roles.push(role(parameter, index).ok_or_else(|| self.cannot_infer(parameter))?);
        }
        let sizes = self.assign_sizes(&roles)?;
        let mut alphabets = vec![None];
        if roles.contains(&Role::Text) {
            alphabets.extend(alphabets_in(self.source).into_iter().map(Some));
        }
        let mut texts = Vec::new();
        for alphabet in &alphabets {
            for variant in 0..NUMBER_VARIANTS {
                let argument =
                    |index| self.argument(index, &roles, &sizes, alphabet.as_deref(), variant);
                texts.push((0..roles.len()).map(argument).join(", "));
            }
        }
        let parse = |text: String| Arguments::parse(&text).map_err(|_| self.nothing_grows());
        texts.into_iter().unique().map(parse).collect()
    }

    /// The sizes of each parameter. A number that is no size of its own has none.
    fn assign_sizes(&self, roles: &[Role]) -> Result<Vec<Vec<String>>> {
        let names: Vec<String> = self
            .parameters
            .iter()
            .map(|one| one.name.to_lowercase())
            .collect();
        let letters = self
            .claims
            .iter()
            .flat_map(|claim| Claim::size_names(claim, &names));
        let mut letters: Vec<String> = letters.unique().collect();
        letters.sort_by_key(|letter| !["v", "n"].contains(&letter.as_str()));
        let has_graph = roles.iter().any(|role| matches!(role, Role::Graph(_)));
        if letters.is_empty() && has_graph {
            letters = vec!["v".to_owned(), "e".to_owned()];
        }
        let mut growing: Vec<usize> = (0..roles.len())
            .filter(|&index| roles[index].has_items())
            .collect();
        if growing.is_empty() {
            growing = (0..roles.len())
                .filter(|&index| roles[index] == Role::Number)
                .collect();
        }
        let mut sizes = vec![Vec::new(); roles.len()];
        if letters.len() < 2 {
            for index in growing {
                sizes[index].push("n".to_owned());
            }
            return Ok(sizes);
        }

        // A parameter that is named in a claim has that size. The letters that are left go in order.
        let mut unused = letters.clone();
        for (index, name) in names.iter().enumerate() {
            let is_length = is_among(name, SIZE_NAMES) && !growing.contains(&index);
            if letters.contains(name) && !is_length {
                sizes[index].push(name.clone());
                unused.retain(|letter| letter != name);
            }
        }
        growing.retain(|&index| sizes[index].is_empty());
        let is_ambiguous = growing.len() > 1 && unused.len() > 1 && !has_graph;
        if is_ambiguous && !self.are_claims_symmetric(&letters) {
            return Err(
                self.ask_for_args("the claim does not say which size belongs to which parameter")
            );
        }
        let mut unused = unused.into_iter();
        for &index in &growing {
            sizes[index].push(unused.next().unwrap_or(letters[0].clone()));
            if matches!(roles[index], Role::Graph(_))
                || (roles[index] == Role::Grid && growing.len() == 1)
            {
                sizes[index].extend(unused.next());
            }
        }
        for index in 0..roles.len() {
            let is_length = is_among(&names[index], SIZE_NAMES);
            if roles[index] == Role::Number && sizes[index].is_empty() && !is_length {
                sizes[index].extend(unused.next());
            }
        }
        match unused.next() {
            Some(letter) => {
                Err(self.ask_for_args(&format!("no parameter has the claim's size {letter}")))
            }
            None => Ok(sizes),
        }
    }

    fn are_claims_symmetric(&self, letters: &[String]) -> bool {
        let is_symmetric =
            |text: &&str| Claim::parse(text, letters).is_ok_and(|claim| claim.is_symmetric());
        letters.len() == 2 && self.claims.iter().all(is_symmetric)
    }

    /// The text of one argument. `variant` chooses among the values that a number could have.
    fn argument(
        &self,
        index: usize,
        roles: &[Role],
        sizes: &[Vec<String>],
        alphabet: Option<&str>,
        variant: usize,
    ) -> String {
        let own = sizes[index].join(", ");
        match roles[index] {
            Role::Sequence(generator) | Role::Graph(generator) => format!("{generator}({own})"),
            Role::Text => match alphabet {
                Some(letters) => format!("text({own}, {})", Value::from(letters)),
                None => format!("text({own})"),
            },
            Role::Grid => format!("grid({own})"),
            Role::Pairs => format!("grid({own}, 2)"),
            Role::Fixed(text) => text.to_owned(),
            Role::Number => {
                let name = &self.parameters[index].name;
                let n = sizes.iter().flatten().next().map_or("n", String::as_str);
                if !roles.iter().any(|role| role.has_items()) {
                    let is_first = !roles[..index].contains(&Role::Number);
                    let is_free = !is_first && own == n && !is_among(name, SIZE_NAMES);
                    return if is_free {
                        among_sizes(n, variant)
                    } else {
                        own
                    };
                }
                let is_in_graph = roles.iter().any(|role| matches!(role, Role::Graph(_)));
                if own.is_empty() {
                    beside_a_collection(name, n, is_in_graph, variant)
                } else {
                    own
                }
            }
        }
    }

    fn cannot_infer(&self, parameter: &Parameter) -> Error {
        let Parameter { name, type_text } = parameter;
        if type_text.is_empty() {
            return self.ask_for_args(&format!("the parameter `{name}` has no type"));
        }
        let type_text = type_text.replace("ludometer_driver.fresh_modules.", "");
        self.ask_for_args(&format!(
            "no generator makes a {type_text}, which `{name}` is"
        ))
    }

    fn nothing_grows(&self) -> Error {
        self.ask_for_args("no parameter can grow")
    }

    fn ask_for_args(&self, reason: &str) -> Error {
        let mut example = vec!["ints(n)", "ints(m)", "0"];
        example.resize(self.parameters.len().max(1), "0");
        Error::new(format!(
            "{reason}. Give the arguments, as in --args \"{}\"; or name a function that builds them from n, as in --setup make_input",
            example.join(", ")
        ))
    }
}

/// How many values are tried for a number whose part is not clear.
const NUMBER_VARIANTS: usize = 3;

/// A number beside a collection of the size `n`.
fn beside_a_collection(name: &str, n: &str, is_in_graph: bool, variant: usize) -> String {
    let half = format!("{n}/2");
    if is_among(name, SIZE_NAMES) || (is_in_graph && (name == "V" || name.starts_with("num"))) {
        n.to_owned()
    } else if is_among(name, FIRST_INDEX_NAMES) {
        "0".to_owned()
    } else if is_among(name, LAST_INDEX_NAMES) || (is_in_graph && name == "target") {
        format!("{n}-1")
    } else if is_among(name, SOUGHT_NAMES) {
        // No generated number is negative, so a search for -1 goes on to the end.
        ["-1".to_owned(), half, "1".to_owned()][variant].clone()
    } else {
        [half, "2".to_owned(), "1".to_owned()][variant].clone()
    }
}

/// A further number of a function that takes only numbers.
fn among_sizes(n: &str, variant: usize) -> String {
    [n.to_owned(), format!("{n}/2"), "2".to_owned()][variant].clone()
}

impl Role {
    fn has_items(self) -> bool {
        !matches!(self, Self::Number | Self::Fixed(_))
    }
}

/// The role of the parameter at `index`, or `None` if nothing can be generated for it.
fn role(parameter: &Parameter, index: usize) -> Option<Role> {
    let name = parameter.name.as_str();
    let item = match parameter.value_type() {
        ValueType::Any => return role_by_name(name, index),
        ValueType::Int => return Some(Role::Number),
        ValueType::Float if is_among(name, SIZE_NAMES) => return Some(Role::Number),
        ValueType::Float => return Some(Role::Fixed("1.0")),
        ValueType::Bool => return Some(Role::Fixed("false")),
        ValueType::Char => return Some(Role::Fixed(r#""z""#)),
        ValueType::Text => return Some(Role::Text),
        ValueType::Other => return None,
        ValueType::Collection("dict", item) => {
            let is_graph = matches!(item.item(), Some(ValueType::Int | ValueType::Any))
                || (*item == ValueType::Any && is_among(name, GRAPH_NAMES));
            return is_graph.then_some(Role::Graph("graph"));
        }
        ValueType::Collection(_, item) => *item,
    };
    match item {
        ValueType::Any => Some(nested_role(name).unwrap_or(Role::Sequence("ints"))),
        ValueType::Int | ValueType::Bool => Some(Role::Sequence("ints")),
        ValueType::Float => Some(Role::Sequence("floats")),
        ValueType::Char => Some(Role::Text),
        ValueType::Text if is_among(name, LETTERS_NAMES) => Some(Role::Text),
        ValueType::Text => Some(Role::Sequence("words")),
        ValueType::Collection(python_type, cell)
            if cell.item().is_none() && *cell != ValueType::Other =>
        {
            let usual = if python_type == "tuple" {
                Role::Pairs
            } else {
                Role::Grid
            };
            Some(nested_role(name).unwrap_or(usual))
        }
        _ => None,
    }
}

/// The role of a list of lists, if its name gives one.
fn nested_role(name: &str) -> Option<Role> {
    let roles = [
        (GRAPH_NAMES, Role::Graph("graph")),
        (EDGE_NAMES, Role::Graph("edges")),
        (PAIR_NAMES, Role::Pairs),
        (GRID_NAMES, Role::Grid),
    ];
    roles
        .into_iter()
        .find(|(names, _)| is_among(name, names))
        .map(|(_, role)| role)
}

/// The role of a parameter that has no type. The first is a list of integers, unless its name says otherwise.
fn role_by_name(name: &str, index: usize) -> Option<Role> {
    let numbers = [
        SIZE_NAMES,
        FIRST_INDEX_NAMES,
        LAST_INDEX_NAMES,
        SOUGHT_NAMES,
        "k",
    ];
    if index == 0 && !is_among(name, "n num number") {
        Some(nested_role(name).unwrap_or(Role::Sequence("ints")))
    } else if index == 0 || numbers.iter().any(|names| is_among(name, names)) {
        Some(Role::Number)
    } else {
        nested_role(name)
    }
}

fn is_among(name: &str, names: &str) -> bool {
    let plain = name.replace('_', "").to_lowercase();
    names.split(' ').any(|usual| usual == plain)
}

/// Alphabets for code that looks for letters other than a to z, such as brackets or digits.
///
/// The shape `equal` repeats an alphabet's first letter, so each of the first letters leads once.
fn alphabets_in(source: &str) -> Vec<String> {
    const MAX_LEADING_LETTERS: usize = 3;
    static QUOTED_LETTER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"'([!-~])'|"([!-~])""#).expect("the pattern is valid"));
    let quoted = QUOTED_LETTER
        .captures_iter(source)
        .filter_map(|found| found[0].chars().nth(1));
    let mut letters: Vec<char> = quoted
        .filter(|letter| !letter.is_ascii_lowercase())
        .unique()
        .collect();
    let mut alphabets = Vec::new();
    for _ in 0..letters.len().min(MAX_LEADING_LETTERS) {
        alphabets.push(letters.iter().collect());
        letters.rotate_left(1);
    }
    let reads_digits = ["int(", "isdigit", "isDigit", "parseInt", "Number("]
        .iter()
        .any(|word| source.contains(word));
    if reads_digits || letters.iter().any(char::is_ascii_digit) {
        alphabets.push("1234567890".to_owned());
    }
    alphabets
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first candidate for parameters written as `name: type; name: type`.
    fn infer(signature: &str, claim: &str) -> String {
        let parameter = |text: &str| {
            let (name, type_text) = text.split_once(": ").unwrap_or((text, ""));
            Parameter {
                name: name.to_owned(),
                type_text: type_text.to_owned(),
            }
        };
        let parameters: Vec<Parameter> = signature.split("; ").map(parameter).collect();
        let inference = Inference {
            parameters: &parameters,
            claims: vec![claim],
            source: "",
        };
        match inference.candidates() {
            Ok(candidates) => candidates[0].to_string(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn arguments_follow_from_types_names_and_the_claim() {
        for (signature, claim, expected) in [
            ("items", "O(n)", "ints(n)"),
            ("n", "", "n"),
            ("nums: List[int]; target: int", "O(n)", "ints(n), -1"),
            (
                "a: int[]; lo: int; hi: int",
                "O(n log n)",
                "ints(n), 0, n-1",
            ),
            ("nums: List[int]; k: int", "O(n log k)", "ints(n), k"),
            ("coins: list[int]; amount: int", "O(n * t)", "ints(n), t"),
            ("a: str; b: str", "Theta(n*m)", "text(n), text(m)"),
            ("a: str; b: str", "O(n^2)", "text(n), text(n)"),
            ("m: int; n: int", "O(mn)", "m, n"),
            ("grid: List[List[str]]", "O(m * n)", "grid(n, m)"),
            ("graph; start", "O(E + V)", "graph(v, e), 0"),
            ("n: int; edges: List[List[int]]", "", "v, edges(v, e)"),
        ] {
            assert_eq!(infer(signature, claim), expected, "{signature}");
        }
    }

    #[test]
    fn what_cannot_be_inferred_gets_an_example() {
        for (signature, claim) in [
            ("root: TreeNode", ""),
            ("a; b", ""),
            ("a: str; b: str", "O(n log m)"),
        ] {
            assert!(
                infer(signature, claim).contains("--args \"ints(n)"),
                "{signature}"
            );
        }
    }
}
