//! The built-in agents: one for each policy.

use super::board::graph::Landing;
use super::game::Fork;
use super::policy::Policy;
use super::state::pick;
use crate::matches::{Agent, AgentKind};
use crate::model::spec::choice_name;
use crate::support::random::Stream;

/// The registry entries of the built-in agents.
pub(super) fn kinds() -> [AgentKind<Fork>; 3] {
    [
        (
            Policy::Optimal,
            "At forks, minimises the mean number of turns to the goal",
        ),
        (Policy::Greedy, "Ends each roll as near the goal as it can"),
        (Policy::Random, "Takes forks at random"),
    ]
    .map(|(policy, about)| {
        AgentKind::new(&choice_name(&policy), about, |_, _, stream| {
            PolicyAgent::new(stream)
        })
    })
}

/// An agent that follows the policy of its seat's [`Fork::setup`].
pub(super) struct PolicyAgent {
    stream: Stream,
    /// The branches to take at the remaining forks of the current roll, in reverse order.
    planned: Vec<u32>,
}

impl PolicyAgent {
    pub fn new(stream: Stream) -> Self {
        Self {
            stream,
            planned: Vec::new(),
        }
    }

    /// Plans every branch of the current roll. A policy chooses where the whole roll ends, so the
    /// choice at the first fork determines the later ones.
    fn plan(&mut self, fork: &Fork) {
        let setup = &fork.setup;
        let graph = fork.graph();
        let taken = pick(
            setup.played().moves(fork.from, fork.throw),
            &mut self.stream,
        );
        let mut walker = fork.walker;
        let target = Landing {
            piece: setup.piece(taken.to),
            wait: taken.wait,
        };
        for way in graph.route(walker, target) {
            if graph.ways(walker).len() > 1 {
                self.planned.push(way);
            }
            walker = graph.step(walker, way);
        }
        self.planned.reverse();
    }
}

impl Agent<Fork> for PolicyAgent {
    fn choose(&mut self, fork: &Fork) -> u32 {
        if self.planned.is_empty() {
            self.plan(fork);
        }
        self.planned
            .pop()
            .expect("a route from a fork begins with a choice")
    }
}
