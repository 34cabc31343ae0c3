//! The built-in agents: their names, their settings, and how each is made.

mod astar;
mod celltree;
mod cycle;
mod dead_end;
mod greedy;
mod loop_replay;
mod region;
mod search;
mod tail_chase;

use std::sync::LazyLock;

use self::astar::AStar;
use self::celltree::CellTree;
use self::cycle::CycleAgent;
pub(super) use self::dead_end::DeadEndChecker;
use self::greedy::{GreedyAgent, RandomAgent, TieBreak};
use self::loop_replay::LoopReplay;
use self::tail_chase::{LongPath, TailChase};
use super::board::Board;
use crate::matches::{Agent, AgentKind};
use crate::model::experiment::AgentSpec;
use crate::model::spec::Param;
use crate::support::random::Stream;

/// The upper limit of the settings `node_cap` and `forward_cap`, which bounds the time and memory
/// of one move.
const MAX_NODES: i64 = 1_000_000;

static KINDS: LazyLock<[AgentKind<Board>; 8]> = LazyLock::new(kinds);

/// The built-in agents. Each allocates all its memory when it is created, and none during a game.
pub(super) fn kinds() -> [AgentKind<Board>; 8] {
    type SnakeAgentKind = AgentKind<Board>;
    let node_cap = Param::int("node_cap", 1_000, 1..=MAX_NODES)
        .about("Nodes that A* may expand before it falls back on greedy for that move");
    let forward_cap = Param::int("forward_cap", 1_000, 1..=MAX_NODES)
        .about("A position whose whole tree of moves has at most this many nodes is a dead end");
    let tie_break = Param::variant_of::<TieBreak>("tie_break")
        .about("Which of two moves that end equally near the apple to take");
    let long_path =
        Param::variant_of::<LongPath>("long_path").about("How the long way to the tail is found");
    [
        SnakeAgentKind::new(
            "random",
            "Any move that does not kill at once",
            |_, _, stream| RandomAgent(stream),
        ),
        SnakeAgentKind::new(
            "greedy",
            "The move that ends nearest the apple",
            |_, settings, stream| GreedyAgent {
                tie_break: settings.choice("tie_break"),
                stream,
            },
        )
        .setting(tie_break),
        SnakeAgentKind::new(
            "astar",
            "A shortest route, with the tail moving on as it searches",
            |start, settings, stream| {
                AStar::new(&start.snake, settings.get("node_cap"), None, stream)
            },
        )
        .setting(node_cap.clone()),
        SnakeAgentKind::new(
            "astar-forward",
            "A*, refusing routes that end in a dead end",
            |start, settings, stream| {
                let forward = DeadEndChecker::new(&start.snake, settings.get("forward_cap"));
                let node_cap = settings.get("node_cap");
                let agent = AStar::new(&start.snake, node_cap, Some(forward), stream);
                LoopReplay::new(agent, &start.snake)
            },
        )
        .setting(node_cap)
        .setting(forward_cap),
        SnakeAgentKind::new(
            "tail-chase",
            "Eats if it can reach its tail afterwards, or else follows it",
            |start, settings, stream| {
                let agent = TailChase::new(&start.snake, settings.choice("long_path"), stream);
                LoopReplay::new(agent, &start.snake)
            },
        )
        .setting(long_path),
        SnakeAgentKind::new(
            "hamilton",
            "One fixed cycle through the board",
            |start, _, _| CycleAgent::new(start.snake.grid(), false),
        ),
        SnakeAgentKind::new(
            "shortcut",
            "The fixed cycle, cutting across it until the board is half full",
            |start, _, _| CycleAgent::new(start.snake.grid(), true),
        ),
        SnakeAgentKind::new(
            "celltree",
            "The record agent, which always wins; even sizes only",
            |start, _, _| CellTree::new(&start.snake),
        )
        .revision(2),
    ]
}

/// An error message if `agent` cannot play on a board of this size.
pub(super) fn size_error(agent: &AgentSpec, size: usize) -> Option<String> {
    if agent.source.builtin_name() != Some("celltree") || size.is_multiple_of(2) {
        return None;
    }
    Some(format!(
        "agent {:?} needs an even size, since it divides the board into 2×2 blocks; \
             use {} or {}, or \"shortcut\", which plays odd boards too",
        agent.name,
        size - 1,
        size + 1
    ))
}

/// The names of the built-in agents, for benchmarks.
pub fn agent_names() -> Vec<&'static str> {
    KINDS.iter().map(AgentKind::name).collect()
}

/// A built-in agent with its default settings, for benchmarks.
pub fn default_agent(name: &str, start: &Board, stream: Stream) -> Box<dyn Agent<Board>> {
    let kind = KINDS.iter().find(|kind| kind.name() == name);
    kind.expect("the name is one of `agent_names`")
        .make_default(start, stream)
}

#[cfg(test)]
mod tests;
