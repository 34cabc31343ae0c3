//! The agents that a design may seat.

use std::collections::{BTreeSet, HashMap};
use std::ops::Deref;

use super::agents::ConfiguredAgent;

/// The agents of a design, as a list that is also indexed by name. A round robin has hundreds.
pub struct Lineup {
    agents: Vec<ConfiguredAgent>,
    positions: HashMap<String, usize>,
}

impl Lineup {
    pub fn new(agents: Vec<ConfiguredAgent>) -> Self {
        let names = agents.iter().map(|agent| agent.name.clone());
        Self {
            positions: names.zip(0..).collect(),
            agents,
        }
    }

    pub fn named(&self, name: &str) -> Option<&ConfiguredAgent> {
        Some(&self.agents[*self.positions.get(name)?])
    }

    /// The agents that have these `names`, once each and in the order of the list.
    pub fn in_order<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
    ) -> impl Iterator<Item = &ConfiguredAgent> {
        let positions: BTreeSet<usize> = names.map(|name| self.positions[name]).collect();
        positions.into_iter().map(|position| &self.agents[position])
    }
}

impl Deref for Lineup {
    type Target = [ConfiguredAgent];

    fn deref(&self) -> &[ConfiguredAgent] {
        &self.agents
    }
}
