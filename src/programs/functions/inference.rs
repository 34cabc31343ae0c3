//! Works out a function's arguments from the types and the names of its parameters.

use itertools::Itertools;
use serde_json::Value;

use super::arguments::Arguments;
use super::literals::{alphabets_in, compared_numbers};
use super::types::{Parameter, ValueType};
use crate::stats::growth::Claim;
use crate::support::error::{Error, Result};

// The usual names of parameters that play a certain part, in lower case and without underscores.
const GRAPH_NAMES: &str = "graph adj adjacency adjlist adjacencylist neighbours neighbors g";
const EDGE_NAMES: &str = "edges prerequisites connections roads trust relations";
const PAIR_NAMES: &str = "intervals points pairs envelopes meetings ranges events coordinates";
const TRIPLE_NAMES: &str = "triplets triples";
const GRID_NAMES: &str = "grid matrix mat board";
const LETTERS_NAMES: &str = "s chars letters tasks";
const SIZE_NAMES: &str = "n size length len";
const FIRST_INDEX_NAMES: &str =
    "lo low left l start begin first i idx index source src p node vertex";
const LAST_INDEX_NAMES: &str = "hi high right r end last goal dest destination dst";
const SOUGHT_NAMES: &str = "target key x val value item element needle";

pub const SETUP_ADVICE: &str = "For trees and other objects, name a function that builds them from n, as in --setup make_input";

/// What a parameter is given.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A value from the generator with this name.
    Sequence(&'static str),
    Grid,
    /// A list of rows that each have this many numbers.
    Rows(u8),
    Graph(&'static str),
    Number,
    Fixed(&'static str),
}

/// What one parameter could be given, as `--args` would write it.
#[derive(Default)]
pub struct Choices {
    pub usual: String,
    /// Values that may make the function work harder.
    pub harder: Vec<String>,
    /// Values to try if the function fails on all the others.
    pub fallbacks: Vec<String>,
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
    /// What each parameter could be given.
    pub fn choices(&self) -> Result<Vec<Choices>> {
        let mut roles = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            roles.push(role(parameter, index).ok_or_else(|| self.cannot_infer(parameter))?);
        }
        let sizes = self.assign_sizes(&roles)?;
        if sizes.iter().all(Vec::is_empty) {
            return Err(self.ask_for_args("the function has no parameter whose size can be varied"));
        }
        Ok((0..roles.len())
            .map(|index| self.choices_for(index, &roles, &sizes))
            .collect())
    }

    /// The usual value of each parameter.
    pub fn usual_arguments(&self) -> Result<Arguments> {
        Arguments::parse(
            &self
                .choices()?
                .iter()
                .map(|choices| &choices.usual)
                .join(", "),
        )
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

    fn choices_for(&self, index: usize, roles: &[Role], sizes: &[Vec<String>]) -> Choices {
        let own = sizes[index].join(", ");
        let with = |generator: &str, option: &str| format!("{generator}({own}, {option})");
        let mut choices = Choices::default();
        match roles[index] {
            Role::Number => return self.number_choices(index, roles, sizes),
            Role::Fixed(text) => choices.usual = text.to_owned(),
            Role::Sequence(generator @ ("text" | "words")) => {
                choices.usual = format!("{generator}({own})");
                let alphabets = alphabets_in(self.source).into_iter();
                choices.harder = alphabets
                    .map(|letters| with(generator, &Value::from(letters).to_string()))
                    .collect();
                if generator == "text" {
                    // A match that fails only at its last letter is the worst case of most searches.
                    choices.harder.push(with("text", r#""ab", "c""#));
                    if sizes[..index].contains(&sizes[index]) {
                        choices.harder.push(format!(r#"text({own}/2, "ab", "c")"#));
                    }
                }
                choices.fallbacks = [r#""01""#, r#""ABCDEFGHIJKLMNOPQRSTUVWXYZ""#]
                    .map(|letters| with(generator, letters))
                    .to_vec();
            }
            Role::Sequence("ints") => {
                choices.usual = format!("ints({own})");
                choices
                    .harder
                    .extend(compared_numbers(self.source).map(|numbers| with("ints", &numbers)));
                choices.fallbacks = vec![with("ints", "indices"), with("ints", "signed")];
            }
            Role::Sequence(generator) => choices.usual = format!("{generator}({own})"),
            Role::Graph(generator) => {
                choices.usual = format!("{generator}({own})");
                choices.fallbacks.push(with(generator, "weighted"));
                if sizes[index].len() == 1 {
                    choices.fallbacks.push(with(generator, &format!("{own}-1")));
                }
            }
            Role::Grid if sizes[index].len() > 1 => choices.usual = format!("grid({own})"),
            Role::Grid => {
                choices.usual = format!("grid({own})");
                // A maze needs open cells.
                choices.harder.push(with("grid", "[0,1]"));
                choices.fallbacks = vec![
                    with("grid", "2"),
                    with("grid", "3"),
                    with("edges", &format!("{own}-1")),
                    with("edges", "weighted"),
                    format!("graph({own})"),
                ];
            }
            Role::Rows(width) => {
                choices.usual = with("grid", &width.to_string());
                choices.fallbacks = vec![with("grid", "3"), format!("grid({own})")];
            }
        }
        choices
    }

    fn number_choices(&self, index: usize, roles: &[Role], sizes: &[Vec<String>]) -> Choices {
        let name = self.parameters[index].name.as_str();
        let own = sizes[index].join(", ");
        let n = sizes.iter().flatten().next().map_or("n", String::as_str);
        let half = format!("{n}/2");
        let is_in_graph = roles.iter().any(|role| matches!(role, Role::Graph(_)));
        let is_among_numbers = !roles.iter().any(|role| role.has_items());
        let is_first_number = !roles[..index].contains(&Role::Number);
        let last = format!("{n}-1");
        let random = format!("number({n})");
        let values: &[&str] =
            if is_among_numbers && own == n && !is_first_number && !is_among(name, SIZE_NAMES) {
                &[n, &half, "2", "1", &random]
            } else if is_among_numbers
                && own == n
                && roles.get(index + 1) == Some(&Role::Number)
                && is_among(name, FIRST_INDEX_NAMES)
            {
                &[n, "1"]
            } else if !own.is_empty() {
                &[&own]
            } else if is_among(name, SIZE_NAMES)
                || (is_in_graph && (name == "V" || name.starts_with("num")))
            {
                &[n]
            } else if is_among(name, FIRST_INDEX_NAMES) {
                &["0"]
            } else if is_among(name, LAST_INDEX_NAMES) || (is_in_graph && name == "target") {
                &[&last]
            } else if is_among(name, SOUGHT_NAMES) {
                // No usual number is negative, so a search for -1 goes on to the end.
                &["-1", &half, "1"]
            } else {
                &[&half, "2", n]
            };
        Choices {
            usual: values[0].to_owned(),
            harder: values[1..].iter().map(|&value| value.to_owned()).collect(),
            fallbacks: Vec::new(),
        }
    }

    fn cannot_infer(&self, parameter: &Parameter) -> Error {
        let Parameter { name, type_text } = parameter;
        if type_text.is_empty() {
            return self.ask_for_args(&format!("the parameter `{name}` has no type"));
        }
        let type_text = type_text.replace("ludometer_driver.fresh_modules.", "");
        Error::new(format!(
            "cannot generate a value of the type {type_text} for the parameter `{name}`. \
             {SETUP_ADVICE}. For lists, text and numbers, give the arguments, as in {}",
            self.example()
        ))
    }

    fn ask_for_args(&self, reason: &str) -> Error {
        Error::new(format!(
            "{reason}. Give the arguments, as in {}. Write n for a number, and grid(n) for a matrix. {SETUP_ADVICE}",
            self.example()
        ))
    }

    /// An example of `--args` with an argument for each parameter.
    fn example(&self) -> String {
        let mut example = vec!["ints(n)", "ints(m)"];
        example.resize(self.parameters.len().max(1), "0");
        format!("--args \"{}\"", example.join(", "))
    }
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
        ValueType::Text => return Some(Role::Sequence("text")),
        ValueType::Other => return None,
        ValueType::Collection("dict", item) => {
            let is_graph = item
                .item()
                .is_some_and(|neighbour| *neighbour != ValueType::Other)
                || (*item == ValueType::Any && is_among(name, GRAPH_NAMES));
            return is_graph.then_some(Role::Graph("graph"));
        }
        ValueType::Collection(_, item) => *item,
    };
    match item {
        ValueType::Any => Some(nested_role(name).unwrap_or(Role::Sequence("ints"))),
        ValueType::Int | ValueType::Bool => Some(Role::Sequence("ints")),
        ValueType::Float => Some(Role::Sequence("floats")),
        ValueType::Char => Some(Role::Sequence("text")),
        ValueType::Text if is_among(name, LETTERS_NAMES) => Some(Role::Sequence("text")),
        ValueType::Text => Some(Role::Sequence("words")),
        ValueType::Collection(python_type, cell)
            if cell.item().is_none() && *cell != ValueType::Other =>
        {
            let usual = if python_type == "tuple" {
                Role::Rows(2)
            } else {
                Role::Grid
            };
            Some(nested_role(name).unwrap_or(usual))
        }
        // The neighbours of each vertex may be pairs of a vertex and a weight.
        ValueType::Collection(..) if is_among(name, GRAPH_NAMES) => Some(Role::Graph("graph")),
        _ => None,
    }
}

/// The role of a list of lists, if its name gives one.
fn nested_role(name: &str) -> Option<Role> {
    let roles = [
        (GRAPH_NAMES, Role::Graph("graph")),
        (EDGE_NAMES, Role::Graph("edges")),
        (PAIR_NAMES, Role::Rows(2)),
        (TRIPLE_NAMES, Role::Rows(3)),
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The usual arguments for parameters written as `name: type; name: type`.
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
        match inference.usual_arguments() {
            Ok(arguments) => arguments.to_string(),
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
