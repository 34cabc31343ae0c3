//! The time limits of an outside agent.

use std::time::Duration;

use crate::support::error::TimeLimit;

/// What an outside agent is allowed. A game lost under a lower limit is played again.
#[derive(Clone, Debug)]
pub struct AgentLimits {
    pub agent: String,
    pub timeout: Duration,
    pub start_timeout: Duration,
}

impl AgentLimits {
    pub(crate) fn is_above(&self, agent: &str, limit: TimeLimit) -> bool {
        let own = if limit.is_for_start {
            self.start_timeout
        } else {
            self.timeout
        };
        self.agent == agent && own > limit.allowed
    }
}
