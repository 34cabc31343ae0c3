//! What a config says of its trials beside their number: when to stop, who meets whom, what to keep.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::stats::sprt::Sprt;
use crate::support::error::TimeLimit;

/// A `[stop]` table.
#[derive(Clone, Debug)]
pub enum StopRule {
    Sprt(Sprt),
    /// The 95% interval of the metric reaches at most this far on each side.
    Within {
        metric: String,
        within: f64,
    },
}

#[derive(Clone, Debug)]
pub struct RoundRobin {
    /// The player who is rated 0.
    pub anchor: Option<String>,
}

/// Which games of a match are kept. The journal has these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    #[default]
    Sample,
    Lost,
    All,
}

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
