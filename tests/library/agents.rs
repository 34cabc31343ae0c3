//! Agents in Rust, registered from outside.

use std::time::Duration;

use ludometer::hex::{Hex, Hexagon, Move};
use ludometer::{Agent, AgentKind, Design, GameState, Param, Registry};

use crate::keywords::assert_mentions;
use crate::{folder, run};

/// Plays the first legal move, or insists on the corner.
struct Plain {
    is_stubborn: bool,
}

impl Agent<Hex> for Plain {
    fn choose(&mut self, game: &Hex) -> Move {
        if self.is_stubborn {
            Move::Stone(Hexagon { row: 0, column: 0 })
        } else {
            game.legal_moves()[0]
        }
    }
}

fn plain(name: &str) -> AgentKind<Hex> {
    AgentKind::new(name, "", |_, settings, _| Plain {
        is_stubborn: settings.get("stubborn"),
    })
    .setting(Param::flag("stubborn", false))
}

fn against_random(agents: &[&str]) -> Design {
    let design = Design::new("hex.match")
        .param("side", [3])
        .param("opponent", ["random"]);
    design.param("agent", agents.iter().copied()).trials(5)
}

#[test]
fn a_new_revision_or_a_namesake_reruns_that_agent_alone() {
    let folder = folder();
    let design = against_random(&["mine", "mcts"]);
    let ran = |registry: Registry| run(&design, &registry, &folder).0.ran;
    let with = |agent| Registry::builtin().with_agent(agent);
    assert_eq!(ran(with(plain("mine"))), 10);
    assert_eq!(
        ran(with(
            plain("mine").setting(Param::int("new", 1, 0..=9).added_later())
        )),
        0
    );
    assert_eq!(ran(with(plain("mine").revision(2))), 5);
    assert_eq!(ran(with(plain("mine")).with_agent(plain("mcts"))), 5);
}

#[test]
fn an_illegal_move_loses_the_game() {
    let folder = folder();
    let design = against_random(&["mine"]).setting("mine", "stubborn", [false, true]);
    let (_, results) = run(
        &design,
        &Registry::builtin().with_agent(plain("mine")),
        &folder,
    );
    let forfeits: Vec<_> = results
        .cells()
        .map(|cell| cell.summary("forfeits").unwrap().mean())
        .collect();
    assert_eq!(forfeits, [Some(0.0), Some(2.0)]);
}

#[test]
fn a_designs_own_agent_takes_the_name_of_a_registered_one() {
    let folder = folder();
    let registry = Registry::builtin();
    let plies = |design: Design| {
        let (_, results) = run(&design, &registry, &folder);
        results.cells().next().unwrap().values("plies").unwrap()
    };
    let shadowed = plies(against_random(&["alphabeta"]).variant("alphabeta", "random"));
    assert_eq!(shadowed, plies(against_random(&["random"])));
    assert_ne!(shadowed, plies(against_random(&["alphabeta"])));
}

/// An agent that fails from its second move on: by a panic or, under a clock, by overrunning it.
/// A busy machine can only make that overrun longer.
struct Frail(u32);

impl Agent<Hex> for Frail {
    fn choose(&mut self, game: &Hex) -> Move {
        self.0 += 1;
        assert!(self.0 < 2, "out of ideas");
        game.legal_moves()[0]
    }

    fn choose_within(&mut self, game: &Hex, time: Duration) -> Move {
        std::thread::sleep(3 * self.0 * time);
        self.0 += 1;
        game.legal_moves()[0]
    }
}

#[test]
fn a_panic_or_an_overrun_loses_the_game() {
    let folder = folder();
    let design = against_random(&["frail"])
        .param("move_time", [0.0, 0.1])
        .trials(1);
    let frail = AgentKind::new("frail", "", |_: &Hex, _, _| Frail(0));
    let (execution, results) = run(&design, &Registry::builtin().with_agent(frail), &folder);
    assert_eq!(execution.failed, 0);
    for (cell, words) in results.cells().zip(["out of ideas", "move_time"]) {
        assert_eq!(cell.summary("faults").unwrap().mean(), Some(2.0));
        assert_mentions(&cell.failures()[0].1, words);
    }
}
