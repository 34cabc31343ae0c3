//! What `growth` is asked to measure.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;

use crate::model::spec::Metric;
use crate::pipeline::plan::{Design, Plan};
use crate::pipeline::registry::Registry;
use crate::programs::counter::Counter;
use crate::stats::growth::Claim;
use crate::support::console::quoted;
use crate::support::error::Result;

pub struct GrowthRequest {
    pub command: Vec<String>,
    pub generator: Option<Vec<String>>,
    /// The working directory of the command and the generator.
    pub folder: PathBuf,
    /// The function of a compiled program inside which instructions are counted.
    pub function: Option<String>,
    /// The number that the program prints, by which its time is judged.
    pub printed_metric: Option<String>,
    pub time_claim: Option<Claim>,
    pub space_claim: Option<Claim>,
    /// The sizes that may be tried.
    pub sizes: RangeInclusive<u64>,
    /// The size to start at. Smaller sizes are often special cases, so they are a last resort.
    pub first_size: u64,
    pub budget: Duration,
}

/// What a complexity claim is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Resource {
    Time,
    Space,
}

impl GrowthRequest {
    pub fn claim(&self, resource: Resource) -> Option<&Claim> {
        match resource {
            Resource::Time => self.time_claim.as_ref(),
            Resource::Space => self.space_claim.as_ref(),
        }
    }

    /// Whether time is judged by the instructions of the whole program, if they can be counted.
    pub fn judges_whole_count(&self) -> bool {
        self.function.is_none() && self.printed_metric.is_none()
    }

    /// The metric that time is judged by, unless the program has to be timed.
    pub fn counted_time_metric(&self) -> Metric {
        match &self.printed_metric {
            Some(name) => Metric::reported(name),
            None => Counter::Instructions.metric_in(self.function.as_deref()),
        }
    }

    /// The command as a user would type it. Placeholders such as `{n}` are left unquoted.
    pub fn command_line(&self) -> String {
        let quote_if_needed = |word: &String| {
            if word.contains([' ', '"', '\'']) {
                quoted(word)
            } else {
                word.clone()
            }
        };
        self.command.iter().map(quote_if_needed).join(" ")
    }

    /// A plan of the command at its first size. Making it checks the command as a config's is checked.
    pub fn plan(&self, registry: &Registry) -> Result<Plan> {
        let mut design = Design::new("program")
            .command(self.command.clone())
            .param("n", [self.first_size as i64])
            .timeout(self.budget.as_secs_f64());
        if let Some(generator) = &self.generator {
            design = design.generator(generator.clone());
        }
        Plan::new(&design, registry)
    }
}
