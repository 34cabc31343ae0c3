//! `manifest.json` in format 3. These structs are the format: a change to one needs a new format.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};

use crate::model::spec::{self, FactorId, Value};
use crate::stats::growth::Stat;

/// The whole file. Each struct here mirrors, and is documented by, the model type of the same name.
#[derive(Serialize, Deserialize)]
pub struct Manifest<Cells = Vec<Cell>> {
    pub format: u64,
    pub version: String,
    pub build: String,
    pub host: Host,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused_unchecked: bool,
    pub config: Study<Cells>,
}

#[derive(Serialize, Deserialize)]
pub struct Study<Cells = Vec<Cell>> {
    pub kind: String,
    pub revision: Option<u32>,
    pub title: String,
    pub seed: u64,
    pub rows: bool,
    pub source: Option<Source>,
    pub factors: Vec<Factor>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replicates: Vec<String>,
    pub own_agents: Vec<Value>,
    pub metrics: Vec<Metric>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_columns: Vec<String>,
    pub facts: Vec<(String, String)>,
    pub own_charts: Vec<Chart>,
    pub charts: Vec<Chart>,
    pub claims: Vec<Claim>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop: Option<StopRule>,
    pub compares_cells: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extension: Option<ExtensionData>,
    #[serde(default)]
    pub games: spec::Keep,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub agent_limits: Vec<AgentLimits>,
    pub cells: Cells,
}

/// Cells that are converted one by one as they are written, since there can be very many.
pub struct LazyCells<'a>(&'a spec::Study);

impl Serialize for LazyCells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.cells.iter().cloned().map(Cell::from))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Cell {
    pub id: String,
    pub trials: u64,
    pub values: Vec<Option<Value>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub implied: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<String>,
    pub is_batch: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycle: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unrepeatable: bool,
    pub theory: Theory,
}

impl From<spec::CellSpec> for Cell {
    fn from(cell: spec::CellSpec) -> Self {
        Self {
            id: cell.id,
            trials: cell.trials,
            values: cell.values.iter().map(|value| value.cloned()).collect(),
            implied: convert_all(cell.implied),
            lacks: cell.lacks,
            is_batch: cell.is_batch,
            cycle: cell.cycle,
            is_unrepeatable: cell.is_unrepeatable,
            theory: cell.theory.into(),
        }
    }
}

impl From<Cell> for spec::CellSpec {
    fn from(cell: Cell) -> Self {
        Self {
            id: cell.id,
            trials: cell.trials,
            values: cell.values.into_iter().collect(),
            implied: convert_all(cell.implied),
            lacks: cell.lacks,
            is_batch: cell.is_batch,
            cycle: cell.cycle,
            is_unrepeatable: cell.is_unrepeatable,
            theory: cell.theory.into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub metric: String,
    /// The index of each factor that is a size, with its greatest possible value if it has one.
    pub over: Vec<(usize, Option<f64>)>,
    pub text: String,
    pub is_of_max: bool,
    pub only: Filter,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worst_of: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

impl From<spec::ClaimSpec> for Claim {
    fn from(claim: spec::ClaimSpec) -> Self {
        let factors = claim.over.iter().map(|factor| factor.0);
        Self {
            metric: claim.metric,
            over: factors.zip(claim.limits).collect(),
            text: claim.text,
            advice: claim.advice,
            is_of_max: claim.stat == Stat::Max,
            worst_of: claim.worst_of.map(|factor| factor.0),
            only: convert_filter(claim.only),
        }
    }
}

impl From<Claim> for spec::ClaimSpec {
    fn from(claim: Claim) -> Self {
        Self {
            metric: claim.metric,
            over: claim
                .over
                .iter()
                .map(|&(factor, _)| FactorId(factor))
                .collect(),
            limits: claim.over.iter().map(|&(_, limit)| limit).collect(),
            text: claim.text,
            advice: claim.advice,
            worst_of: claim.worst_of.map(FactorId),
            stat: if claim.is_of_max {
                Stat::Max
            } else {
                Stat::Mean
            },
            only: convert_filter(claim.only),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Check {
    metric: String,
    only: Filter,
    against: Filter,
    at_least: Option<f64>,
    at_most: Option<f64>,
}

impl From<spec::CheckSpec> for Check {
    fn from(check: spec::CheckSpec) -> Self {
        Self {
            metric: check.metric,
            only: convert_filter(check.only),
            against: convert_filter(check.against),
            at_least: check.at_least,
            at_most: check.at_most,
        }
    }
}

impl From<Check> for spec::CheckSpec {
    fn from(check: Check) -> Self {
        Self {
            metric: check.metric,
            only: convert_filter(check.only),
            against: convert_filter(check.against),
            at_least: check.at_least,
            at_most: check.at_most,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopRule {
    Precision { metric: String, within: f64 },
    Test(SequentialTest),
}

impl From<spec::StopRule> for StopRule {
    fn from(model: spec::StopRule) -> Self {
        match model {
            spec::StopRule::Precision { metric, within } => Self::Precision { metric, within },
            spec::StopRule::Test(test) => Self::Test(test.into()),
        }
    }
}

impl From<StopRule> for spec::StopRule {
    fn from(stored: StopRule) -> Self {
        match stored {
            StopRule::Precision { metric, within } => Self::Precision { metric, within },
            StopRule::Test(test) => Self::Test(test.into()),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Metric {
    name: String,
    label: String,
    unit: String,
    scale: Scale,
    role: MetricRole,
    direction: MetricDirection,
    is_headline: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    min: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extra_pass: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fallback: Option<Fallback>,
}

impl From<spec::Metric> for Metric {
    fn from(metric: spec::Metric) -> Self {
        Self {
            name: metric.name,
            label: metric.label,
            unit: metric.unit,
            scale: metric.scale.into(),
            role: metric.role.into(),
            direction: metric.direction.into(),
            is_headline: metric.is_headline,
            min: metric.min,
            max: metric.max,
            extra_pass: metric.extra_pass,
            fallback: metric.fallback.map(Into::into),
        }
    }
}

impl From<Metric> for spec::Metric {
    fn from(metric: Metric) -> Self {
        Self {
            name: metric.name,
            label: metric.label,
            unit: metric.unit,
            scale: metric.scale.into(),
            role: metric.role.into(),
            direction: metric.direction.into(),
            is_headline: metric.is_headline,
            min: metric.min,
            max: metric.max,
            extra_pass: metric.extra_pass,
            fallback: metric.fallback.map(Into::into),
        }
    }
}

/// The index of each factor that is restricted, with the values that it may have.
type Filter = Vec<(usize, Vec<Value>)>;

/// Declares stored structs whose fields are today those of a model, with conversions both ways.
/// A field that the model gains or loses then fails to compile here.
macro_rules! stored_as {
    ($($(#[$derived:meta])* $model:path => $name:ident { $($(#[$note:meta])* $visibility:vis $field:ident: $type:ty,)* })*) => {$(
        #[derive(Serialize, Deserialize)]
        $(#[$derived])*
        pub struct $name {
            $($(#[$note])* $visibility $field: $type,)*
        }

        impl From<$model> for $name {
            fn from(model: $model) -> Self {
                Self { $($field: model.$field.into(),)* }
            }
        }

        impl From<$name> for $model {
            fn from(stored: $name) -> Self {
                Self { $($field: stored.$field.into(),)* }
            }
        }
    )*};
}

stored_as! {
    crate::support::measure::Host => Host {
        name: String,
        system: String,
        processor: Option<String>,
        cores: usize,
    }
    spec::Source => Source {
        file_name: String,
        text: String,
        flags: Vec<String>,
        /// The config's folder, relative to the run folder.
        #[serde(default)]
        pub folder: Option<PathBuf>,
    }
    spec::ExtensionData => ExtensionData {
        name: String,
        settings: serde_json::Value,
    }
    spec::SequentialTest => SequentialTest {
        metric: String,
        hypotheses: Hypotheses,
    }
    spec::Fallback => Fallback {
        column: String,
        trigger: String,
    }
    spec::AgentLimits => AgentLimits {
        agent: String,
        timeout: std::time::Duration,
        start_timeout: std::time::Duration,
    }
    crate::stats::sprt::Sprt => Hypotheses {
        elo0: f64,
        elo1: f64,
        alpha: f64,
        beta: f64,
        is_normalized: bool,
    }
    spec::Factor => Factor {
        name: String,
        role: Role,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        about: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        unit: String,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        meanings: BTreeMap<String, String>,
    }
    spec::Chart => Chart {
        form: Form,
        metrics: Vec<String>,
        title: Option<String>,
        x: Option<String>,
        series: Option<String>,
        log_x: bool,
        log_y: bool,
        per: Option<String>,
        mark: Option<String>,
        rate: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        only: Vec<(String, Vec<Value>)>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        x_label: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        y_label: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        look: ChartStyle,
    }
    #[derive(Default, PartialEq)]
    spec::ChartStyle => ChartStyle {
        width: Option<f64>,
        height: Option<f64>,
        is_grey: bool,
        is_bare: bool,
    }
    spec::Theory => Theory {
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        facts: BTreeMap<String, String>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        means: BTreeMap<String, f64>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        shares: BTreeMap<String, Vec<f64>>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        notes: Vec<String>,
    }
}

/// Declares stored enums whose variants are today those of a model, with conversions both ways.
macro_rules! stored_enums {
    ($($name:ident { $($variant:ident $(($inner:ident: $type:ty))?),* })*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($variant $(($type))?,)*
        }

        impl From<spec::$name> for $name {
            fn from(model: spec::$name) -> Self {
                match model {
                    $(spec::$name::$variant $(($inner))? => Self::$variant $(($inner))?,)*
                }
            }
        }

        impl From<$name> for spec::$name {
            fn from(stored: $name) -> Self {
                match stored {
                    $($name::$variant $(($inner))? => Self::$variant $(($inner))?,)*
                }
            }
        }
    )*};
}

stored_enums! {
    Role { World, Treatment, Agent, Setting }
    Scale { Number, YesNo, Time, Memory, Work, Rating(score: String) }
    MetricRole {
        Plain, Score, MarksCapped, MarksUnfinished, Alarm, CountsFaults,
        WallTime, CpuTime, PeakHeap, PeakStack, PeakResidentMemory, ObjectMemory
    }
    MetricDirection { Neither, HigherIsBetter, LowerIsBetter }
    Form { Means, Boxes, Histogram }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Converts each of `items`, from the model to its stored form or back.
fn convert_all<Item: Into<To>, To, List: FromIterator<To>>(
    items: impl IntoIterator<Item = Item>,
) -> List {
    items.into_iter().map(Into::into).collect()
}

/// Converts the factors of a filter, from ids to indices or back.
fn convert_filter<Id: Into<To>, To>(filter: Vec<(Id, Vec<Value>)>) -> Vec<(To, Vec<Value>)> {
    filter
        .into_iter()
        .map(|(factor, values)| (factor.into(), values))
        .collect()
}

impl<'a> From<&'a spec::Study> for Study<LazyCells<'a>> {
    fn from(study: &'a spec::Study) -> Self {
        Self {
            kind: study.kind.clone(),
            revision: study.revision,
            title: study.title.clone(),
            seed: study.seed,
            rows: study.rows,
            source: study.source.clone().map(Into::into),
            factors: convert_all(study.factors.clone()),
            replicates: study.replicates.clone(),
            own_agents: study.own_agents.clone(),
            metrics: convert_all(study.metrics.clone()),
            hidden_columns: study.hidden_columns.clone(),
            facts: study.facts.clone(),
            own_charts: convert_all(study.own_charts.clone()),
            charts: convert_all(study.charts.clone()),
            claims: convert_all(study.claims.clone()),
            checks: convert_all(study.checks.clone()),
            stop: study.stop.clone().map(Into::into),
            compares_cells: study.compares_cells,
            extension: study.extension.clone().map(Into::into),
            games: study.games,
            agent_limits: convert_all(study.agent_limits.clone()),
            cells: LazyCells(study),
        }
    }
}

impl From<Study> for spec::Study {
    fn from(study: Study) -> Self {
        Self {
            kind: study.kind,
            revision: study.revision,
            title: study.title,
            seed: study.seed,
            rows: study.rows,
            source: study.source.map(Into::into),
            factors: convert_all(study.factors),
            replicates: study.replicates,
            own_agents: study.own_agents,
            metrics: convert_all(study.metrics),
            hidden_columns: study.hidden_columns,
            facts: study.facts,
            own_charts: convert_all(study.own_charts),
            charts: convert_all(study.charts),
            claims: convert_all(study.claims),
            checks: convert_all(study.checks),
            stop: study.stop.map(Into::into),
            compares_cells: study.compares_cells,
            extension: study.extension.map(Into::into),
            games: study.games,
            agent_limits: convert_all(study.agent_limits),
            cells: convert_all(study.cells),
        }
    }
}
