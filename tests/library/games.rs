//! The conformance test: our games pass it, and each broken rule fails it.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ludometer::checkers::Checkers;
use ludometer::hex::Hex;
use ludometer::{
    Cell, Design, Game, GameState, Kind, Outcome, Param, Registry, Result, Side, Stream, check_game,
};

use crate::keywords::assert_mentions;
use crate::{folder, run};

#[test]
fn our_own_games_conform() {
    check_game::<Checkers>(Design::new("checkers.match").param("rules", ["english", "simple"]))
        .unwrap();
    check_game::<Hex>(
        Design::new("hex.match")
            .param("side", [1, 2, 7])
            .param("swap", [false, true]),
    )
    .unwrap();
}

/// Take one to three counters, and whoever takes the last wins. `flaw` names a mistake in the code.
#[derive(Clone)]
struct Nim {
    left: u32,
    mover: Side,
    flaw: String,
    shared: Arc<AtomicU32>,
}

impl GameState for Nim {
    type Move = u32;
    const NAME: &str = "nim";

    fn legal_moves(&self) -> Vec<u32> {
        match self.flaw.as_str() {
            "stuck" if self.left < 3 => Vec::new(),
            "twice" => vec![1, 1],
            _ => (1..=self.left.min(3)).collect(),
        }
    }

    fn move_name(&self, taken: u32) -> impl Display {
        if self.flaw == "names" {
            taken % 2
        } else {
            taken
        }
    }
}

impl Game for Nim {
    const SIDES: [&str; 2] = ["Ann", "Bob"];

    fn declare(kind: Kind) -> Kind {
        kind.param(Param::int("counters", 9, 1..=99))
            .param(Param::text("flaw", "none"))
    }

    fn start(cell: &Cell) -> Result<Self> {
        let flaw: String = cell.get("flaw");
        let mover = if flaw == "second" {
            Side::Second
        } else {
            Side::First
        };
        Ok(Self {
            left: cell.get("counters"),
            mover,
            flaw,
            shared: Arc::default(),
        })
    }

    fn opening(&self, _: &mut Stream) -> Vec<u32> {
        if self.flaw == "opening" {
            vec![4]
        } else {
            Vec::new()
        }
    }

    fn to_move(&self) -> Side {
        self.mover
    }

    fn play(&mut self, taken: u32) {
        static HIDDEN: AtomicU32 = AtomicU32::new(0);
        match self.flaw.as_str() {
            "endless" => {}
            "hidden" => self.left -= HIDDEN.fetch_add(1, Relaxed) % 2,
            "shared" => _ = self.shared.fetch_add(1, Relaxed),
            _ => self.left -= taken,
        }
        self.mover = self.mover.other();
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.left == 0).then_some(Outcome::Win(self.mover.other()))
    }

    fn text(&self) -> String {
        format!("{} {:?}", self.left, self.shared)
    }
}

#[test]
fn each_broken_rule_is_named() {
    check_game::<Nim>(Design::new("nim.match")).unwrap();
    for (flaw, message) in [
        ("second", "to_move … Side::First"),
        ("stuck", "no legal move"),
        ("twice", "\"1\" … twice"),
        ("names", "share … name"),
        ("opening", "opening … not legal"),
        ("endless", "100000 moves … not ended"),
        ("hidden", "same moves … different games"),
        ("shared", "clone … changed"),
    ] {
        let error = check_game::<Nim>(Design::new("nim.match").param("flaw", [flaw])).unwrap_err();
        assert_mentions(&error.to_string(), message);
    }
}

/// By Bouton's theory, the first side wins unless the counters are a multiple of four.
#[test]
fn the_generic_agents_find_the_winning_strategy() {
    let design = Design::new("nim.match")
        .param("counters", [8, 9, 10])
        .param("agent", ["alphabeta", "mcts"])
        .param("opponent", ["alphabeta"])
        .setting("alphabeta", "depth", [10])
        .trials(10);
    let (_, results) = run(
        &design,
        &Registry::builtin().with_game::<Nim>(),
        folder().path(),
    );
    for cell in results.cells() {
        assert_eq!(
            cell.summary("wins").unwrap().range(),
            Some((1.0, 1.0)),
            "{}",
            cell.label()
        );
    }
}
