//! The methods of [`Registry`] that add games, agents and protocols.

use std::sync::Arc;

use super::agent::AgentKind;
use super::agents;
use super::game::Game;
use super::kind::Match;
use super::protocol::ProtocolKind;
use super::state::GameState;
use crate::model::experiment::{Playable, RegisteredAgent};
use crate::pipeline::registry::Registry;

impl Registry {
    /// Adds a game of two sides: the kind `NAME.match`, `play NAME`, and the agents `random`,
    /// `mcts` and `alphabeta`. Agents in other languages can then play it too.
    ///
    /// # Panics
    /// As [`with`](Self::with) does.
    pub fn with_game<G: Game>(mut self) -> Self {
        for generic in agents::kinds::<G>() {
            self.add_agent_if_absent(generic.into());
        }
        self.with_kind(Match::<G>::registered())
            .with_playable(Playable::two_sided::<G>())
    }

    /// Adds an agent for Snake, checkers, Hex or a game of your own, as [`AgentKind`] shows.
    /// It replaces any other agent of that game with the same name.
    ///
    /// # Panics
    /// If the agent is named `human`, which is a person's seat in `play`.
    pub fn with_agent<S: GameState>(mut self, agent: AgentKind<S>) -> Self {
        let added = RegisteredAgent::from(agent);
        assert!(
            !added.name.eq_ignore_ascii_case("human"),
            "give the agent \"human\" another name"
        );
        self.add_agent(added);
        self
    }

    /// Adds agents that ship with ludometer. See [`AgentKind::builtin`].
    pub(crate) fn with_builtin_agents<S: GameState>(
        self,
        agents: impl IntoIterator<Item = AgentKind<S>>,
    ) -> Self {
        agents
            .into_iter()
            .map(AgentKind::builtin)
            .fold(self, Self::with_agent)
    }

    /// Adds a protocol that the external agents of one game can choose with the key `protocol`.
    pub(crate) fn with_protocol<S: GameState>(mut self, protocol: ProtocolKind<S>) -> Self {
        self.protocols.push(Arc::new(protocol.into()));
        self
    }
}
