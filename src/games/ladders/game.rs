//! The game state that agents see: a roll that has reached a fork and needs a choice.

use std::rc::Rc;

use serde::Serialize;

use super::board::graph::{SpaceGraph, Walker};
use super::board::{LaddersBoard, StateId};
use super::narration::inventory;
use super::rules::Throw;
use super::setup::RaceSetup;
use crate::matches::GameState;
use crate::support::error::position;

/// A roll that is part of the way through its walk. Tracks have no forks, so agents are consulted
/// only on graphs.
pub struct Fork {
    /// The board and rules, with the policy of this piece's player.
    pub setup: Rc<RaceSetup>,
    pub seat: usize,
    /// The piece's state before the roll.
    pub from: StateId,
    pub throw: Throw,
    pub walker: Walker,
    /// The spaces walked so far.
    pub route: Vec<u32>,
}

/// A fork as it is sent to an external agent.
#[derive(Serialize)]
struct ForkJson<'a> {
    space: &'a str,
    pips_left: u8,
    inventory: Vec<&'static str>,
    ends: Vec<RollEnd<'a>>,
}

/// One way that the roll can end.
#[derive(Serialize)]
pub struct RollEnd<'a> {
    /// The next space on the route to this end.
    pub way: &'a str,
    /// The space where the roll ends.
    pub space: &'a str,
    pub inventory: Vec<&'static str>,
    /// The number of turns until the piece's next roll.
    pub wait: u8,
    pips_to_goal: Option<u32>,
}

impl Fork {
    /// Starts a roll that has not yet taken its first step.
    pub fn new(setup: Rc<RaceSetup>, seat: usize, from: StateId, throw: Throw) -> Self {
        let walker = Walker::new(setup.piece(from), throw.pips, throw.rolls_again);
        Self {
            setup,
            seat,
            from,
            throw,
            walker,
            route: Vec::new(),
        }
    }

    /// The board, which must be a graph.
    pub fn graph(&self) -> &SpaceGraph {
        let LaddersBoard::Graph(graph) = &self.setup.board else {
            unreachable!("a track has no forks")
        };
        graph
    }

    /// The id of the space at `place`.
    pub fn name(&self, place: u32) -> &str {
        &self.graph().space(place).name
    }

    /// The spaces that the next step can go to. There are none once the walk is over.
    pub fn ways(&self) -> &[u32] {
        self.graph().ways(self.walker)
    }

    /// Moves one pip, to the space `way`.
    pub fn step(&mut self, way: u32) {
        self.walker = self.graph().step(self.walker, way);
        self.route.push(way);
    }

    /// Every way that the roll can end from here, grouped by the next step.
    pub fn ends(&self) -> Vec<RollEnd<'_>> {
        let graph = self.graph();
        let pips = graph.pips_to_goal();
        let mut ends = Vec::new();
        for &way in self.ways() {
            let landings = graph.landings(graph.step(self.walker, way));
            ends.extend(landings.into_iter().map(|(rest, _)| RollEnd {
                way: self.name(way),
                space: self.name(rest.piece.place),
                inventory: inventory(rest.piece),
                wait: rest.wait,
                pips_to_goal:
                    Some(pips[rest.piece.place as usize]).filter(|&pips| pips != u32::MAX),
            }));
        }
        ends
    }
}

impl GameState for Fork {
    /// The space to step to.
    type Move = u32;

    const NAME: &'static str = "ladders";

    fn legal_moves(&self) -> Vec<u32> {
        self.ways().to_vec()
    }

    fn move_name(&self, way: u32) -> impl std::fmt::Display {
        self.name(way)
    }

    /// Parses a person's answer. An empty answer chooses the first branch.
    fn parse_move(&self, text: &str) -> Result<u32, String> {
        if text.is_empty() {
            Ok(self.ways()[0])
        } else {
            self.parse_reply(text)
        }
    }

    fn parse_reply(&self, text: &str) -> Result<u32, String> {
        let found = position(text, self.ways().iter().map(|&way| self.name(way)));
        let here = self.name(self.walker.piece.place);
        found
            .map(|index| self.ways()[index])
            .ok_or_else(|| format!("{here} does not lead to {text:?}"))
    }

    fn protocol_state(&self) -> Option<impl Serialize> {
        if !matches!(self.setup.board, LaddersBoard::Graph(_)) {
            return None;
        }
        let piece = self.walker.piece;
        Some(ForkJson {
            space: self.name(piece.place),
            pips_left: self.walker.pips_left,
            inventory: inventory(piece),
            ends: self.ends(),
        })
    }
}
