//! The time limits of an external agent.

use std::time::Duration;

use crate::support::error::TimeLimit;

/// The time limits of one external agent. A game that it lost under a lower limit is played again.
#[derive(Clone, Debug)]
pub struct AgentLimits {
    pub agent: String,
    /// The limit for one reply.
    pub timeout: Duration,
    /// The limit for starting up.
    pub start_timeout: Duration,
}

impl AgentLimits {
    /// Whether these are the limits of `agent`, and allow more time than the `limit` that it once
    /// exceeded.
    pub(crate) fn is_above(&self, agent: &str, limit: TimeLimit) -> bool {
        let current = if limit.is_for_start {
            self.start_timeout
        } else {
            self.timeout
        };
        self.agent == agent && current > limit.allowed
    }
}
