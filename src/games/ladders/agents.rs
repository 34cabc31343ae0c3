//! The players that come with snakes and ladders: one for each policy.

use super::board::graph::Rest;
use super::game::Fork;
use super::policy::Policy;
use super::state::pick;
use crate::matches::{Agent, AgentKind};
use crate::model::spec::choice_name;
use crate::support::random::Stream;

pub(super) fn kinds() -> [AgentKind<Fork>; 3] {
    [
        (
            Policy::Optimal,
            "Takes the forks that need the fewest turns on average",
        ),
        (Policy::Greedy, "Ends each roll as near the goal as it can"),
        (Policy::Random, "Takes forks at random"),
    ]
    .map(|(policy, about)| {
        AgentKind::new(&choice_name(&policy), about, |_, _, stream| {
            ByPolicy::new(stream)
        })
    })
}

/// Plays the policy that its seat's [`Fork::setup`] was made with.
pub(super) struct ByPolicy {
    stream: Stream,
    /// The ways to take at the later forks of the roll under way, last first.
    planned: Vec<u32>,
}

impl ByPolicy {
    pub fn new(stream: Stream) -> Self {
        Self {
            stream,
            planned: Vec::new(),
        }
    }

    /// A policy chooses where a whole roll ends, so the first fork settles all the rest.
    fn plan(&mut self, fork: &Fork) {
        let (setup, graph) = (&fork.setup, fork.graph());
        let taken = pick(
            setup.played().moves(fork.from, fork.throw),
            &mut self.stream,
        );
        let mut walker = fork.walker;
        for way in graph.route(
            walker,
            Rest {
                piece: setup.piece(taken.to),
                wait: taken.wait,
            },
        ) {
            self.planned
                .extend((graph.ways(walker).len() > 1).then_some(way));
            walker = graph.step(walker, way);
        }
        self.planned.reverse();
    }
}

impl Agent<Fork> for ByPolicy {
    fn choose(&mut self, fork: &Fork) -> u32 {
        if self.planned.is_empty() {
            self.plan(fork);
        }
        self.planned
            .pop()
            .expect("a route from a fork begins with a choice")
    }
}
