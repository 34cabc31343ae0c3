//! The declaration of a protocol that one game offers to external agents, beside the default JSON.

use std::any::TypeId;
use std::sync::Arc;

use super::player_interface::{ExternalAgent, PlayerContext};
use super::state::GameState;
use crate::model::experiment::RegisteredProtocol;
use crate::model::spec::Values;
use crate::support::child::Pool;
use crate::support::error::Result;

/// Starts one game's conversation with a program from `pool`.
pub type Connect<S> = fn(
    pool: &Arc<Pool>,
    setup: &[String],
    settings: &Values,
    context: PlayerContext,
) -> Result<Box<dyn ExternalAgent<S, <S as GameState>::Move>>>;

/// A protocol for the game whose state is `S`. [`RegisteredProtocol`] describes the fields.
pub struct ProtocolKind<S: GameState> {
    pub name: &'static str,
    pub title: &'static str,
    pub revisions: &'static [&'static str],
    pub is_setup_command: fn(&str) -> bool,
    pub connect: Connect<S>,
}

impl<S: GameState> From<ProtocolKind<S>> for RegisteredProtocol {
    fn from(kind: ProtocolKind<S>) -> Self {
        Self {
            name: kind.name,
            title: kind.title,
            game: TypeId::of::<S>(),
            revisions: kind.revisions,
            is_setup_command: kind.is_setup_command,
            connect: Box::new(kind.connect),
        }
    }
}
