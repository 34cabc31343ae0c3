//! The arguments of a function as `--args` writes them, such as `ints(n, sorted), n/2, -1`.

use std::fmt;

use clap::ValueEnum;
use itertools::Itertools;
use serde_json::Value;

use crate::model::spec::choice_name;
use crate::support::error::{Error, Result, unknown};

/// With more sizes than this, growing each alone would take too long.
const MAX_SIZES: usize = 4;
/// The cases of arguments that are all sizes. Much code is quick on an even number.
pub const PLAIN_CASE: &str = "plain";
pub const PRIME_CASE: &str = "prime";
/// The only case of arguments that a set-up builds.
pub const SETUP_CASE: &str = "setup";

#[derive(Clone, Debug, PartialEq)]
pub struct Arguments {
    pub list: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Literal(Value),
    Size(SizeExpression),
    Generated(Generated),
}

/// A size, perhaps changed by a number, as in `n - 1`; or a number alone.
#[derive(Clone, Debug, PartialEq)]
pub enum SizeExpression {
    Fixed(u64),
    Named {
        name: String,
        change: Option<(char, u64)>,
    },
}

/// A call of a generator.
#[derive(Clone, Debug, PartialEq)]
pub struct Generated {
    pub generator: Generator,
    pub sizes: Vec<SizeExpression>,
    /// The letters to draw text from, if they are not a to z.
    pub alphabet: Option<String>,
    /// The letters that each text ends in, after those that are drawn.
    pub ending: Option<String>,
    /// The numbers to use in place of 1 to n.
    pub numbers: Option<Numbers>,
    /// Whether each edge of a graph has a weight.
    pub is_weighted: bool,
    /// The shape that the call fixes, whatever the case.
    pub shape: Option<Shape>,
}

/// Which numbers a list or a grid holds, where it is not those from 1 to n.
#[derive(Clone, Debug, PartialEq)]
pub enum Numbers {
    /// From 0 to n - 1.
    Indices,
    /// From -n/2 to n/2, without 0.
    Signed,
    /// Only these.
    Among(Vec<i64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Generator {
    Number,
    Ints,
    Floats,
    Text,
    Words,
    Grid,
    Graph,
    Edges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Shape {
    Random,
    Sorted,
    Reversed,
    Equal,
    Few,
    Path,
    Acyclic,
}

impl Generator {
    pub fn shapes(self) -> &'static [Shape] {
        use Shape::{Acyclic, Equal, Few, Path, Random, Reversed, Sorted};
        match self {
            Self::Ints | Self::Floats | Self::Grid => &[Random, Sorted, Reversed, Equal, Few],
            Self::Number => &[Random],
            Self::Text | Self::Words => &[Random, Equal, Few],
            Self::Graph | Self::Edges => &[Random, Path, Acyclic],
        }
    }

    pub fn makes_a_graph(self) -> bool {
        matches!(self, Self::Graph | Self::Edges)
    }

    fn max_sizes(self) -> usize {
        if self == Self::Grid || self.makes_a_graph() {
            2
        } else {
            1
        }
    }
}

impl Arguments {
    pub fn parse(text: &str) -> Result<Self> {
        let list = Parser { rest: text }.arguments();
        let list = list.map_err(|reason| {
            Error::new(format!("cannot read the arguments {text:?}: {reason}"))
        })?;
        let arguments = Self { list };
        match arguments.size_names().len() {
            0 => Err(Error::new(format!(
                "the arguments {text:?} have no size, so nothing can grow; write one, as in ints(n)"
            ))),
            1..=MAX_SIZES => Ok(arguments),
            _ => Err(Error::new(format!(
                "the arguments {text:?} have more than {MAX_SIZES} sizes"
            ))),
        }
    }

    /// The arguments of a set-up whose parameters have these names.
    pub fn of_sizes(names: &[String]) -> Self {
        let size = |name: &String| {
            Argument::Size(SizeExpression::Named {
                name: name.clone(),
                change: None,
            })
        };
        Self {
            list: names.iter().map(size).collect(),
        }
    }

    pub fn generated(&self) -> impl Iterator<Item = &Generated> {
        self.list.iter().filter_map(|argument| match argument {
            Argument::Generated(generated) => Some(generated),
            _ => None,
        })
    }

    /// The names of the sizes, in order of appearance.
    pub fn size_names(&self) -> Vec<String> {
        let mut sizes = Vec::new();
        for argument in &self.list {
            match argument {
                Argument::Literal(_) => {}
                Argument::Size(size) => sizes.push(size),
                Argument::Generated(generated) => sizes.extend(&generated.sizes),
            }
        }
        sizes
            .into_iter()
            .filter_map(SizeExpression::name)
            .unique()
            .map(str::to_owned)
            .collect()
    }

    /// The names of the cases to try: each shape that some generator is free to take.
    pub fn cases(&self) -> Vec<String> {
        let free = self
            .generated()
            .filter(|generated| generated.shape.is_none());
        let shapes = free.flat_map(|generated| generated.generator.shapes());
        let cases: Vec<String> = shapes.sorted().dedup().map(choice_name).collect();
        if !cases.is_empty() {
            return cases;
        }
        match self.generated().find_map(|generated| generated.shape) {
            Some(fixed) => vec![choice_name(&fixed)],
            None => vec![PLAIN_CASE.to_owned(), PRIME_CASE.to_owned()],
        }
    }
}

impl SizeExpression {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Fixed(_) => None,
            Self::Named { name, .. } => Some(name),
        }
    }
}

impl fmt::Display for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.list.iter().format(", "))
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generated = match self {
            Self::Literal(value) => return write!(f, "{value}"),
            Self::Size(size) => return write!(f, "{size}"),
            Self::Generated(generated) => generated,
        };
        let mut parts: Vec<String> = generated.sizes.iter().map(ToString::to_string).collect();
        for letters in generated.alphabet.iter().chain(&generated.ending) {
            parts.push(Value::from(letters.as_str()).to_string());
        }
        parts.extend(generated.numbers.as_ref().map(|numbers| match numbers {
            Numbers::Indices => "indices".to_owned(),
            Numbers::Signed => "signed".to_owned(),
            Numbers::Among(values) => Value::from(values.clone()).to_string(),
        }));
        if generated.is_weighted {
            parts.push("weighted".to_owned());
        }
        parts.extend(generated.shape.as_ref().map(choice_name));
        write!(
            f,
            "{}({})",
            choice_name(&generated.generator),
            parts.join(", ")
        )
    }
}

impl fmt::Display for SizeExpression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(number) => write!(f, "{number}"),
            Self::Named { name, change: None } => write!(f, "{name}"),
            Self::Named {
                name,
                change: Some((operator, number)),
            } => write!(f, "{name}{operator}{number}"),
        }
    }
}

type Parsed<T> = std::result::Result<T, String>;

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        let mut list = vec![self.argument()?];
        while self.take(",") && !self.rest.trim().is_empty() {
            list.push(self.argument()?);
        }
        if self.rest.trim().is_empty() {
            Ok(list)
        } else {
            Err(self.expected("a comma"))
        }
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let Some(word) = self.word() else {
            return self.literal().map(Argument::Literal);
        };
        match word.to_lowercase().as_str() {
            "true" => Ok(Argument::Literal(true.into())),
            "false" => Ok(Argument::Literal(false.into())),
            "null" | "none" => Ok(Argument::Literal(Value::Null)),
            _ if self.take("(") => self.generated(word).map(Argument::Generated),
            _ => self.named_size(word).map(Argument::Size),
        }
    }

    /// Reads JSON, or text in single quotes, which are easier to type inside a shell's double ones.
    fn literal(&mut self) -> Parsed<Value> {
        if self.take("'") {
            let (text, rest) = self.rest.split_once('\'').ok_or("a quote is not closed")?;
            self.rest = rest;
            return Ok(text.into());
        }
        // A stream reads one value, but wants more than a bracket after a number.
        let is_number = self
            .rest
            .starts_with(|first: char| first == '-' || first.is_ascii_digit());
        let length = match self.rest.find([',', ')']) {
            Some(end) if is_number => end,
            _ => self.rest.len(),
        };
        let mut values = serde_json::Deserializer::from_str(&self.rest[..length]).into_iter();
        let Some(Ok(value)) = values.next() else {
            return Err(
                self.expected("a generator such as ints(n), a size such as n or n-1, or JSON")
            );
        };
        self.rest = &self.rest[values.byte_offset()..];
        Ok(value)
    }

    /// Reads what follows the opening bracket of a generator's call.
    fn generated(&mut self, name: &str) -> Parsed<Generated> {
        let generator = Generator::from_str(name, true).map_err(|_| {
            unknown(
                "generator",
                name,
                Generator::value_variants().iter().map(choice_name),
            )
        })?;
        let shapes = generator.shapes();
        let mut call = Generated {
            generator,
            sizes: Vec::new(),
            alphabet: None,
            ending: None,
            numbers: None,
            is_weighted: false,
            shape: None,
        };
        loop {
            let takes_a_size = call.sizes.len() < generator.max_sizes();
            let has_numbers = matches!(generator, Generator::Ints | Generator::Grid);
            match self.word() {
                Some("indices") if has_numbers => call.numbers = Some(Numbers::Indices),
                Some("weighted") if generator.makes_a_graph() => call.is_weighted = true,
                Some("signed") if has_numbers => call.numbers = Some(Numbers::Signed),
                Some(word) => match Shape::from_str(word, true) {
                    Ok(shape) if shapes.contains(&shape) => call.shape = Some(shape),
                    Err(_) if takes_a_size => call.sizes.push(self.named_size(word)?),
                    _ => return Err(unknown("shape", word, shapes.iter().map(choice_name))),
                },
                None => match self.literal()? {
                    Value::Number(number) if takes_a_size && let Some(size) = number.as_u64() => {
                        call.sizes.push(SizeExpression::Fixed(size));
                    }
                    Value::String(letters)
                        if !letters.is_empty()
                            && matches!(generator, Generator::Text | Generator::Words) =>
                    {
                        match call.alphabet {
                            None => call.alphabet = Some(letters),
                            Some(_) => call.ending = Some(letters),
                        }
                    }
                    Value::Array(items)
                        if has_numbers && !items.is_empty() && items.iter().all(Value::is_i64) =>
                    {
                        call.numbers = Some(Numbers::Among(
                            items.iter().filter_map(Value::as_i64).collect(),
                        ));
                    }
                    other => return Err(format!("{name} cannot take {other}")),
                },
            }
            if !self.take(",") {
                break;
            }
        }
        if !self.take(")") {
            return Err(self.expected("a closing bracket"));
        }
        if call.sizes.is_empty() {
            return Err(format!("{name} needs a size, as in {name}(n)"));
        }
        Ok(call)
    }

    fn named_size(&mut self, name: &str) -> Parsed<SizeExpression> {
        let mut change = None;
        if let Some(operator) = ["+", "-", "*", "//", "/"]
            .into_iter()
            .find(|operator| self.take(operator))
        {
            let start = self.rest;
            let Some(number @ 1..) = self.literal().ok().and_then(|number| number.as_u64()) else {
                self.rest = start;
                return Err(self.expected("a whole number from 1 up"));
            };
            change = operator.chars().next().map(|operator| (operator, number));
        }
        Ok(SizeExpression::Named {
            name: name.to_owned(),
            change,
        })
    }

    fn word(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start();
        if !self
            .rest
            .starts_with(|first: char| first.is_ascii_alphabetic())
        {
            return None;
        }
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let length = self
            .rest
            .find(|letter| !is_in_word(letter))
            .unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(word)
    }

    fn take(&mut self, symbol: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(symbol);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at {rest:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_read_the_same_however_they_are_typed() {
        let tidy = r#"ints(n, sorted), text(m, "()"), grid(n, 2, [0,1]), n-1, m/2, -1, [1,"a,b"], true, "x""#;
        let untidy = r#" INTS( n ,Sorted ) ,text(m,'()'),grid(n,2,[0, 1]), n - 1, m // 2,-1,[1, "a,b"],True,'x',"#;
        let arguments = Arguments::parse(untidy).unwrap();
        assert_eq!(arguments.to_string(), tidy);
        assert_eq!(arguments, Arguments::parse(tidy).unwrap());
        assert_eq!(arguments.size_names(), ["n", "m"]);
    }

    #[test]
    fn the_cases_are_the_shapes_that_are_left_free() {
        let cases = |text| Arguments::parse(text).unwrap().cases();
        assert_eq!(
            cases("text(n), ints(n, sorted)"),
            ["random", "equal", "few"]
        );
        assert_eq!(cases("ints(n, sorted), -1"), ["sorted"]);
        assert_eq!(cases("n"), ["plain", "prime"]);
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, expected) in [
            ("int(n)", r#"did you mean "ints"?"#),
            ("ints(n, sortd)", r#"did you mean "sorted"?"#),
            ("ints(n", "closing bracket"),
            ("ints(n) 3", "a comma"),
            ("n/0", "from 1 up"),
            ("ints(5)", "no size"),
            ("", "a generator"),
        ] {
            let error = Arguments::parse(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
