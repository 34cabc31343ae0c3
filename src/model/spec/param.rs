//! The declaration of a parameter, or of an agent's setting.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use clap::ValueEnum;

use super::value::{Value, Values, choice_name};

/// Something that a config can set or sweep.
///
/// A parameter shapes the *world* unless it is marked as a [treatment](Self::treatment).
///
/// ```
/// use ludometer::{Kind, Param};
///
/// let kind = Kind::new("maze", "Ways out of a maze")
///     .param(Param::int("side", 20, 2..=1_000).about("Cells along a wall"))
///     .param(Param::float("walls", 0.3, 0.0..=1.0))
///     .param(Param::text("file", "maze.txt"))
///     .param(Param::choice("search", &["bfs", "dfs"]).treatment())
///     .param(Param::flag("diagonals", false).added_later());
/// ```
#[derive(Clone, Debug)]
pub struct Param {
    pub(crate) name: String,
    pub(crate) about: String,
    /// What a number counts, in the singular. It may be empty.
    pub(crate) unit: String,
    /// What each choice means, where that is known.
    pub(crate) meanings: BTreeMap<String, String>,
    pub(crate) domain: Domain,
    pub(crate) is_treatment: bool,
    pub(crate) is_added_later: bool,
    /// The names that a text parameter accepts in any letter case.
    pub(crate) known_names: Vec<String>,
    is_budget: bool,
    pub(crate) is_clock: bool,
    default: DefaultValue,
}

/// The values that a parameter can take.
#[derive(Clone, Debug)]
pub enum Domain {
    Flag,
    Int(RangeInclusive<i64>),
    Float(RangeInclusive<f64>),
    Choice(Vec<String>),
    Text,
    /// A whole number from 0 up to the given maximum, or else the name of a file.
    CountOrFile(i64),
    /// The name of an agent: one of the kind's, or one that the config defines.
    Agent,
    /// Any single value, for a parameter of the user's own program.
    Any,
}

/// The value that a parameter has if the config gives none.
#[derive(Clone, Debug)]
enum DefaultValue {
    Fixed(Value),
    /// A value computed from earlier parameters, with a description of the rule for `ludometer
    /// list`.
    Derived(&'static str, fn(&Values) -> i64),
}

impl Param {
    fn new(name: &str, domain: Domain, default: Value) -> Self {
        Self {
            name: name.into(),
            about: String::new(),
            unit: String::new(),
            meanings: BTreeMap::new(),
            domain,
            is_treatment: false,
            is_added_later: false,
            known_names: Vec::new(),
            is_budget: false,
            is_clock: false,
            default: DefaultValue::Fixed(default),
        }
    }

    /// Declares a parameter that is `true` or `false`.
    pub fn flag(name: &str, default: bool) -> Self {
        Self::new(name, Domain::Flag, Value::Flag(default))
    }

    /// Declares a whole number within `limits`.
    pub fn int(name: &str, default: i64, limits: RangeInclusive<i64>) -> Self {
        Self::new(name, Domain::Int(limits), Value::Int(default))
    }

    /// Declares a number within `limits`.
    pub fn float(name: &str, default: f64, limits: RangeInclusive<f64>) -> Self {
        Self::new(name, Domain::Float(limits), Value::Float(default))
    }

    /// Declares a choice among `options`, of which the first is the default.
    ///
    /// # Panics
    /// If there are no options.
    pub fn choice(name: &str, options: &[&str]) -> Self {
        let domain = Domain::Choice(options.iter().map(|&option| option.into()).collect());
        Self::new(name, domain, Value::Text(options[0].into()))
    }

    /// Declares a parameter that is any text, such as a path for
    /// [`Cell::read_file`](crate::Cell::read_file).
    pub fn text(name: &str, default: &str) -> Self {
        Self::new(name, Domain::Text, Value::Text(default.into()))
    }

    /// Lists names that a text parameter accepts in any letter case, beside any other text.
    pub(crate) fn with_known_names(self, names: &[&str]) -> Self {
        Self {
            known_names: names.iter().map(|&name| name.into()).collect(),
            ..self
        }
    }

    /// Declares a parameter that is a whole number up to `max`, or the name of a file.
    pub(crate) fn count_or_file(name: &str, default: i64, max: i64) -> Self {
        Self::new(name, Domain::CountOrFile(max), Value::Int(default))
    }

    /// Marks a whole number that limits an agent's search. A clock takes the place of its default.
    pub(crate) fn budget(self) -> Self {
        Self {
            is_budget: true,
            ..self
        }
    }

    /// Marks the seconds that agents have for a move. A cell in which this parameter is above 0
    /// has a clock, which replaces the agents' default [budgets](Self::budget). Each agent also
    /// takes it as a setting, which gives that agent a clock of its own.
    pub(crate) fn clock(self) -> Self {
        Self {
            is_clock: true,
            ..self
        }
    }

    /// The value that replaces the default when agents play against a clock. A budget is raised to
    /// its maximum, and other parameters give `None`.
    pub(crate) fn under_a_clock(&self) -> Option<Value> {
        if !self.is_budget {
            return None;
        }
        self.max_value().map(|max| Value::Int(max as i64))
    }

    /// A choice among the variants of `E`, of which the first is the default.
    /// [`Values::choice`] reads it. A report shows each variant's doc comment as its meaning.
    pub(crate) fn variant_of<E: ValueEnum>(name: &str) -> Self {
        let names: Vec<String> = E::value_variants().iter().map(choice_name).collect();
        let mut param = Self::choice(name, &names.iter().map(String::as_str).collect::<Vec<_>>());
        for choice in E::value_variants().iter().filter_map(E::to_possible_value) {
            if let Some(meaning) = choice.get_help() {
                param = param.meaning(choice.get_name(), &meaning.to_string());
            }
        }
        param
    }

    /// Says what one named value means, for the report.
    pub(crate) fn meaning(mut self, value: &str, meaning: &str) -> Self {
        self.meanings.insert(value.into(), meaning.into());
        self
    }

    /// Says what a number counts, in the singular, so that a report can say "for each further ply".
    pub(crate) fn unit(self, unit: &str) -> Self {
        Self {
            unit: unit.into(),
            ..self
        }
    }

    /// Replaces the default, in a declaration that several kinds share.
    pub(crate) fn defaulting_to(self, default: &impl ValueEnum) -> Self {
        Self {
            default: DefaultValue::Fixed(Value::Text(choice_name(default))),
            ..self
        }
    }

    /// The name of an agent, which is always a treatment.
    pub(crate) fn agent(name: &str, default: &str) -> Self {
        Self::new(name, Domain::Agent, Value::Text(default.into())).treatment()
    }

    /// A name that the user made up, for a program of their own.
    pub(crate) fn any(name: &str) -> Self {
        Self::new(name, Domain::Any, Value::Text(String::new())).treatment()
    }

    /// A whole number whose default, described by `rule`, follows from earlier parameters.
    pub(crate) fn derived_int(
        name: &str,
        rule: &'static str,
        default: fn(&Values) -> i64,
        limits: RangeInclusive<i64>,
    ) -> Self {
        Self {
            default: DefaultValue::Derived(rule, default),
            ..Self::int(name, 0, limits)
        }
    }

    /// Sets the description that `ludometer list` and the report show.
    pub fn about(self, about: &str) -> Self {
        Self {
            about: about.into(),
            ..self
        }
    }

    /// Marks the parameter as something under test, such as an algorithm. Cells that differ only in
    /// treatments meet the same random worlds, and are compared in pairs.
    pub fn treatment(self) -> Self {
        Self {
            is_treatment: true,
            ..self
        }
    }

    /// Marks a parameter that the kind or agent did not always have, and whose default keeps the
    /// earlier behaviour. At that default, stored results are still reused and no random stream
    /// changes. The parameter has a column only if a config gives it.
    pub fn added_later(self) -> Self {
        Self {
            is_added_later: true,
            ..self
        }
    }

    /// The default, given the values of the parameters that are declared `earlier`.
    pub(crate) fn default_value(&self, earlier: &Values) -> Value {
        match &self.default {
            DefaultValue::Fixed(value) => value.clone(),
            DefaultValue::Derived(_, rule) => Value::Int(rule(earlier)),
        }
    }

    pub(crate) fn names_an_agent(&self) -> bool {
        matches!(self.domain, Domain::Agent)
    }

    /// The greatest value that a number can take.
    pub(crate) fn max_value(&self) -> Option<f64> {
        match &self.domain {
            Domain::Int(limits) => Some(*limits.end() as f64),
            Domain::Float(limits) => Some(*limits.end()).filter(|max| max.is_finite()),
            _ => None,
        }
    }

    pub(crate) fn has_derived_default(&self) -> bool {
        matches!(self.default, DefaultValue::Derived(..))
    }

    /// The default, or its rule, as `ludometer list` shows it.
    pub(crate) fn default_text(&self) -> String {
        match &self.default {
            DefaultValue::Fixed(value) => value.to_string(),
            DefaultValue::Derived(rule, _) => (*rule).to_owned(),
        }
    }
}

impl Values {
    /// Whether these values set a [clock](Param::clock) among `params`.
    pub(crate) fn has_clock(&self, params: &[Param]) -> bool {
        params
            .iter()
            .filter(|param| param.is_clock)
            .filter_map(|param| self.find(&param.name)?.number())
            .any(|seconds| seconds > 0.0)
    }

    /// The default value of each of `params`.
    pub(crate) fn defaults(params: &[Param]) -> Self {
        let mut values = Self::default();
        for param in params {
            values.push(&param.name, param.default_value(&values));
        }
        values
    }

    /// The values that results depend on: all but those of [later additions](Param::added_later)
    /// that are at their defaults.
    pub(crate) fn significant(&self, params: &[Param]) -> Self {
        let is_unchanged_addition = |name: &str, value: &Value| {
            let mut additions = params.iter().filter(|param| param.is_added_later);
            additions.any(|param| {
                param.name == name && param.default_value(self).canonical() == value.canonical()
            })
        };
        self.iter()
            .filter(|(name, value)| !is_unchanged_addition(name, value))
            .collect()
    }
}
