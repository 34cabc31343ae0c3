//! What `growth` is asked to measure.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use crate::pipeline::plan::{Design, Plan};
use crate::pipeline::registry::Registry;
use crate::stats::growth::Claim;
use crate::support::error::Result;

pub struct GrowthRequest {
    pub command: Vec<String>,
    pub generator: Option<Vec<String>>,
    /// The working directory of the command and the generator.
    pub folder: PathBuf,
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
