//! The built-in agents: their names, their settings, and how each is made.

mod astar;
mod celltree;
mod cycle;
mod dead_end;
mod greedy;
mod search;
mod tail_chase;

use self::astar::AStar;
use self::celltree::CellTree;
use self::cycle::Cycle;
pub(super) use self::dead_end::DeadEnds;
use self::greedy::{Greedy, Random, TieBreak};
use self::tail_chase::{LongPath, TailChase};
use super::body::Snake;
use super::grid::{Direction, Square};
use crate::random::Stream;
use crate::spec::{AgentKind, Param, Values};

/// A player of one game. It allocates all that it needs when it is made.
pub trait Agent {
    /// Called for every step of the game, and only while some move is legal.
    fn choose(&mut self, snake: &Snake, apple: Square) -> Direction;

    /// How many nodes its searches have expanded so far.
    fn nodes(&self) -> u64 {
        0
    }
}

const MOST_NODES: i64 = 1_000_000;

pub(super) fn kinds() -> [AgentKind; 8] {
    let node_cap = Param::int("node_cap", 1_000, 1..=MOST_NODES)
        .about("Nodes that A* may expand before it falls back on greedy for that move");
    let forward_cap = Param::int("forward_cap", 1_000, 1..=MOST_NODES)
        .about("A position whose whole tree of moves has at most this many nodes is a dead end");
    let tie_break = Param::choice("tie_break", &["longer-axis", "fixed", "random", "straight"])
        .about("Which of two moves that end equally near the apple to take");
    let long_path = Param::choice("long_path", &["stretched", "largest-f"])
        .about("How the long way to the tail is found");
    [
        AgentKind::new("random", "Any move that does not kill at once"),
        AgentKind::new("greedy", "The move that ends nearest the apple").setting(tie_break),
        AgentKind::new("astar", "A shortest route, with the tail moving on as it searches")
            .setting(node_cap.clone()),
        AgentKind::new("astar-forward", "A*, refusing routes that end in a dead end")
            .setting(node_cap)
            .setting(forward_cap),
        AgentKind::new(
            "tail-chase",
            "Eats if it can reach its tail afterwards, or else follows it",
        )
        .setting(long_path),
        AgentKind::new("hamilton", "One fixed cycle through the board"),
        AgentKind::new(
            "shortcut",
            "The fixed cycle, cutting across it until the board is half full",
        ),
        AgentKind::new("celltree", "The record agent, which always wins; even sizes only"),
    ]
}

/// The agent that [`kinds`] declares as `name`, for the game that `snake` is starting.
pub(super) fn build(
    name: &str,
    settings: &Values,
    snake: &Snake,
    stream: Stream,
) -> Box<dyn Agent> {
    match name {
        "random" => Box::new(Random(stream)),
        "greedy" => Box::new(Greedy(match settings.get("tie_break") {
            "fixed" => TieBreak::Fixed,
            "random" => TieBreak::Random(stream),
            "straight" => TieBreak::Straight,
            _ => TieBreak::LongerAxis,
        })),
        "astar" => Box::new(AStar::new(snake, settings.get("node_cap"), None)),
        "astar-forward" => {
            let forward = DeadEnds::new(snake, settings.get("forward_cap"));
            Box::new(AStar::new(snake, settings.get("node_cap"), Some(forward)))
        }
        "tail-chase" => {
            let is_stretched = settings.get::<&str>("long_path") == "stretched";
            let long_path = if is_stretched { LongPath::Stretched } else { LongPath::LargestF };
            Box::new(TailChase::new(snake, long_path, stream))
        }
        "hamilton" => Box::new(Cycle::new(snake.grid(), false)),
        "shortcut" => Box::new(Cycle::new(snake.grid(), true)),
        "celltree" => Box::new(CellTree::new(snake)),
        _ => unreachable!("{name:?} is not declared"),
    }
}

/// The names of the built-in agents, for benchmarks.
pub fn agent_names() -> [&'static str; 8] {
    kinds().map(|kind| kind.name)
}

/// A built-in agent with its default settings, for benchmarks.
pub fn default_agent(name: &str, snake: &Snake, stream: Stream) -> Box<dyn Agent> {
    let mut settings = Values::default();
    for setting in kinds().iter().filter(|kind| kind.name == name).flat_map(|kind| &kind.settings) {
        settings.push(&setting.name, setting.default_value(&Values::default()));
    }
    build(name, &settings, snake, stream)
}

#[cfg(test)]
mod tests;
