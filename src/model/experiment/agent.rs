//! An agent as a config chooses it, whatever its game.

use std::any::{Any, TypeId};
use std::sync::Arc;

use crate::model::spec::{Param, Values};
use crate::support::child::Pool;

/// An [`AgentKind`](crate::AgentKind) with its game's type put aside.
pub struct RegisteredAgent {
    pub name: String,
    pub about: String,
    pub settings: Vec<Param>,
    pub revision: u32,
    pub is_builtin: bool,
    /// The type of the state that it plays from.
    pub game: TypeId,
    pub maker: Box<dyn Any + Send + Sync>,
}

/// An agent as a config chose and set it.
#[derive(Clone)]
pub struct AgentSpec {
    /// What the config calls it.
    pub name: String,
    /// The name, with the settings that the config gives: "tuned (depth 4)".
    pub label: String,
    pub source: AgentSource,
    /// An agent in Rust has every setting that it declares.
    pub settings: Values,
    /// The same, but for the budgets that a clock takes the place of.
    pub clocked_settings: Values,
}

#[derive(Clone)]
pub enum AgentSource {
    Rust(Arc<RegisteredAgent>),
    Program(Arc<Pool>, Protocol),
}

/// What a user's program speaks.
#[derive(Clone)]
pub enum Protocol {
    Json,
    /// With the commands that each child is sent first.
    Gtp(Arc<[String]>),
}

impl AgentSpec {
    pub fn settings(&self, is_clocked: bool) -> &Values {
        if is_clocked {
            &self.clocked_settings
        } else {
            &self.settings
        }
    }
}

impl RegisteredAgent {
    pub fn is_namesake_of(&self, other: &Self) -> bool {
        self.game == other.game && self.name.eq_ignore_ascii_case(&other.name)
    }

    /// What its play depends on, besides its settings.
    pub fn fingerprint(&self) -> Vec<String> {
        let mut parts = vec![self.name.clone()];
        parts.extend((!self.is_builtin).then(|| "registered".to_owned()));
        parts.extend((self.revision != 1).then(|| format!("revision {}", self.revision)));
        parts
    }
}

impl AgentSource {
    /// For one of ours, its own name, whatever the config calls it.
    pub fn builtin_name(&self) -> Option<&str> {
        match self {
            Self::Rust(agent) if agent.is_builtin => Some(&agent.name),
            _ => None,
        }
    }

    pub fn is_program(&self) -> bool {
        matches!(self, Self::Program(..))
    }
}
