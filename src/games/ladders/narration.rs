//! Sentences that describe rolls, boards and traps, for the terminal and for replays.

use std::collections::BTreeSet;

use super::board::LaddersBoard;
use super::board::graph::{BONUS_PIPS, LOST_TURN_WAIT, Landing, PieceState, PowerUp};
use super::exact::means::SoloMeans;
use super::model::{Roll, StateStatus};
use super::numbers::six_figures;
use super::phase::RollEffect;
use super::rules::MAX_PLAYERS;
use super::setup::RaceSetup;
use crate::model::spec::choice_name;
use crate::support::console::{counted, grouped, listed, listed_up_to};

/// The maximum number of trap places that a sentence lists.
const MAX_TRAPS_NAMED: usize = 6;

/// The seats' names, in the order of the report's colours. Their initials are all different.
pub(super) const SEATS: [&str; MAX_PLAYERS] = [
    "Blue", "Red", "Green", "Purple", "Orange", "Sky", "Charcoal", "Wine",
];

/// The visible course of one roll: the places that the piece passes, and where it ends.
pub(super) struct Walk {
    pub from: PieceState,
    pub die: u8,
    pub effect: RollEffect,
    /// The places walked through, up to the stop and before any jump. Empty if the piece cannot
    /// move.
    pub route: Vec<u32>,
    pub landing: Landing,
}

impl Walk {
    pub fn new(setup: &RaceSetup, Roll { from, throw, taken }: Roll) -> Self {
        let effect = setup.allowed.phase(from).effect(throw, &setup.rules);
        let from = setup.piece(from);
        let landing = Landing {
            piece: setup.piece(taken.to),
            wait: taken.wait,
        };
        let route = if effect == RollEffect::Walks {
            setup.board.route(from, throw, setup.rules.finish, landing)
        } else {
            Vec::new()
        };
        Self {
            from,
            die: throw.pips,
            effect,
            route,
            landing,
        }
    }

    /// The roll's pips as text, such as "3", or "3 + 2" if a bonus is spent.
    pub fn pips(&self) -> String {
        if self.from.bonus {
            format!("{} + {BONUS_PIPS}", self.die)
        } else {
            self.die.to_string()
        }
    }

    /// Describes the move, such as "1 → 4, up a ladder to 14". `victims` are the captured seats.
    pub fn describe(&self, board: &LaddersBoard, victims: &[usize]) -> String {
        let from = board.name(self.from.place);
        let to = board.name(self.landing.piece.place);
        let mut parts = vec![match (self.effect, self.route.last()) {
            (RollEffect::Walks, Some(&stop)) => format!("{from} → {}", board.name(stop)),
            (RollEffect::Walks, None) if from != to => format!("{from} → {to}"),
            (RollEffect::Walks, None) => format!("cannot move from {from}"),
            (RollEffect::Waits, _) => "waits to enter".to_owned(),
            (RollEffect::Enters, _) => "enters".to_owned(),
            (RollEffect::Void, _) => format!("the third in this turn, so it goes back to {to}"),
        }];
        let picked_up = self.route.iter().filter_map(|&place| board.power_up(place));
        parts.extend(picked_up.map(|power_up| match power_up {
            PowerUp::Shield => "picks up a shield".to_owned(),
            PowerUp::Bonus => "picks up a bonus".to_owned(),
            PowerUp::ExtraRoll => "picks up an extra roll".to_owned(),
        }));
        if let Some(&stop) = self.route.last()
            && let Some(jump) = board.jump(stop)
        {
            parts.push(if stop == self.landing.piece.place {
                "the shield stops a snake".to_owned()
            } else if jump.is_snake {
                format!("down a snake to {to}")
            } else {
                format!("up a ladder to {to}")
            });
        }
        if !victims.is_empty() {
            let names: Vec<_> = victims.iter().map(|&seat| SEATS[seat].to_owned()).collect();
            parts.push(format!("captures {}", listed(&names)));
        }
        match self.landing.wait {
            _ if board.is_goal(self.landing.piece.place) => {}
            0 => parts.push("rolls again".to_owned()),
            LOST_TURN_WAIT => parts.push("loses a turn".to_owned()),
            _ => {}
        }
        parts.join(", ")
    }
}

/// The names of the power-ups that a piece holds.
pub(super) fn inventory(piece: PieceState) -> Vec<&'static str> {
    let mut names = Vec::new();
    if piece.shield {
        names.push("shield");
    }
    if piece.bonus {
        names.push("bonus");
    }
    names
}

/// What a piece gains and loses by one end of a roll: its `inventory`, and any change to its turns.
pub(super) fn end_notes(inventory: &[&'static str], wait: u8) -> Vec<&'static str> {
    let mut notes = inventory.to_vec();
    match wait {
        0 => notes.push("another roll"),
        LOST_TURN_WAIT => notes.push("a lost turn"),
        _ => {}
    }
    notes
}

/// Describes a board and its rules in one line.
pub(super) fn summary(RaceSetup { board, rules, .. }: &RaceSetup) -> String {
    let jumps = board.jumps();
    let snakes = jumps.iter().filter(|jump| jump.is_snake).count() as u64;
    let extent = match board {
        LaddersBoard::Track(track) => format!(
            "squares {} to {}",
            track.start,
            grouped(track.goal().into())
        ),
        LaddersBoard::Graph(graph) => counted(graph.spaces.len() as u64, "space"),
    };
    let mut parts = vec![
        extent,
        counted(jumps.len() as u64 - snakes, "ladder"),
        counted(snakes, "snake"),
    ];
    parts.extend(rules.phrases());
    if matches!(board, LaddersBoard::Track(_)) {
        parts.push(format!("{} finish", choice_name(&rules.finish)));
    }
    parts.join(", ")
}

/// Explains why a game may never end. Returns `None` if every game ends.
pub(super) fn trap_warning(setup: &RaceSetup, means: Option<SoloMeans>) -> Option<String> {
    if setup.allowed.status(setup.allowed.start) == StateStatus::Trapped {
        return Some("The goal is unreachable.".to_owned());
    }
    let model = setup.played();
    if !model.has_traps() {
        return None;
    }
    let pit_states = model.pits().concat();
    let places: BTreeSet<u32> = pit_states.iter().map(|&state| model.place(state)).collect();
    let names = listed_up_to(
        MAX_TRAPS_NAMED,
        places.iter().map(|&place| setup.board.name(place)),
    );
    let unless = if model.has_capture {
        ", unless it is captured"
    } else {
        ""
    };
    let chance = means.map(|means| {
        format!(
            " A single player finishes with chance {}.",
            six_figures(means.won)
        )
    });
    Some(format!(
        "A piece can be trapped for ever on {names}{unless}.{}",
        chance.unwrap_or_default()
    ))
}
