//! Rolls and outcomes in words, for the terminal and for replays.

use std::collections::BTreeSet;

use super::board::Board;
use super::board::graph::{BONUS_PIPS, Piece, PowerUp, Rest};
use super::exact::means::Means;
use super::model::{Roll, Status};
use super::phase::Effect;
use super::rules::MAX_PLAYERS;
use super::setup::Setup;
use crate::model::spec::choice_name;
use crate::support::console::{counted, grouped, listed, listed_up_to};

const MAX_TRAPS_NAMED: usize = 6;

/// In the order of the report's colours. Each has its own initial.
pub(super) const SEATS: [&str; MAX_PLAYERS] = [
    "Blue", "Red", "Green", "Purple", "Orange", "Sky", "Charcoal", "Wine",
];

/// One roll, as an onlooker sees it.
pub(super) struct Walk {
    pub from: Piece,
    pub die: u8,
    pub effect: Effect,
    /// Up to the stop, before any jump. It is empty if the piece cannot move.
    pub route: Vec<u32>,
    pub rest: Rest,
}

impl Walk {
    pub fn of(setup: &Setup, Roll { from, throw, taken }: Roll) -> Self {
        let effect = setup.allowed.phase(from).effect(throw, &setup.rules);
        let (from, rest) = (
            setup.piece(from),
            Rest {
                piece: setup.piece(taken.to),
                wait: taken.wait,
            },
        );
        let route = (effect == Effect::Walks)
            .then(|| setup.board.route(from, throw, setup.rules.finish, rest));
        Self {
            from,
            die: throw.pips,
            effect,
            route: route.unwrap_or_default(),
            rest,
        }
    }

    /// The space where the piece stopped, if a snake or a ladder then took it elsewhere.
    fn jumped_from(&self) -> Option<u32> {
        self.route
            .last()
            .copied()
            .filter(|&stop| stop != self.rest.piece.place)
    }

    /// Such as "3 + 2", where a bonus is spent.
    pub fn pips(&self) -> String {
        if self.from.bonus {
            format!("{} + {BONUS_PIPS}", self.die)
        } else {
            self.die.to_string()
        }
    }

    /// Such as "1 → 4, up a ladder to 14". `victims` are the seats that it captures.
    pub fn tell(&self, board: &Board, victims: &[usize]) -> String {
        let (from, to) = (
            board.name(self.from.place),
            board.name(self.rest.piece.place),
        );
        let mut parts = vec![match (self.effect, self.route.last()) {
            (Effect::Walks, Some(&stop)) => format!("{from} → {}", board.name(stop)),
            (Effect::Walks, None) if from != to => format!("{from} → {to}"),
            (Effect::Walks, None) => format!("cannot move from {from}"),
            (Effect::Waits, _) => "waits to enter".to_owned(),
            (Effect::Enters, _) => "enters".to_owned(),
            (Effect::Void, _) => format!("the third in this turn, so back to {to}"),
        }];
        let picked_up = self.route.iter().filter_map(|&place| board.power_up(place));
        parts.extend(picked_up.map(|power_up| match power_up {
            PowerUp::Shield => "picks up a shield".to_owned(),
            PowerUp::Bonus => "picks up a bonus".to_owned(),
            PowerUp::ExtraRoll => "picks up an extra roll".to_owned(),
        }));
        parts.extend(
            self.route
                .last()
                .and_then(|&stop| board.jump(stop))
                .map(|jump| match self.jumped_from() {
                    None => "the shield stops a snake".to_owned(),
                    Some(_) if jump.is_snake => format!("down a snake to {to}"),
                    Some(_) => format!("up a ladder to {to}"),
                }),
        );
        if !victims.is_empty() {
            let names = Vec::from_iter(victims.iter().map(|&seat| SEATS[seat].to_owned()));
            parts.push(format!("captures {}", listed(&names)));
        }
        match self.rest.wait {
            _ if board.is_goal(self.rest.piece.place) => {}
            0 => parts.push("rolls again".to_owned()),
            2 => parts.push("loses a turn".to_owned()),
            _ => {}
        }
        parts.join(", ")
    }
}

pub(super) fn inventory(piece: Piece) -> Vec<&'static str> {
    [
        piece.shield.then_some("shield"),
        piece.bonus.then_some("bonus"),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The board and its rules.
pub(super) fn summary(Setup { board, rules, .. }: &Setup) -> String {
    let jumps = board.jumps();
    let snakes = jumps.iter().filter(|jump| jump.is_snake).count() as u64;
    let (extent, finish) = match board {
        Board::Track(track) => (
            format!(
                "squares {} to {}",
                track.start,
                grouped(track.goal().into())
            ),
            Some(format!("{} finish", choice_name(&rules.finish))),
        ),
        Board::Graph(graph) => (counted(graph.spaces.len() as u64, "space"), None),
    };
    let parts = [
        extent,
        counted(jumps.len() as u64 - snakes, "ladder"),
        counted(snakes, "snake"),
    ];
    Vec::from_iter(parts.into_iter().chain(rules.words()).chain(finish)).join(", ")
}

/// Why a game may never end, if it may not.
pub(super) fn ending_in_doubt(setup: &Setup, means: Option<Means>) -> Option<String> {
    if setup.allowed.status(setup.allowed.start) == Status::Trapped {
        return Some("The goal is unreachable.".to_owned());
    }
    let model = setup.played();
    if !model.has_traps() {
        return None;
    }
    let places = BTreeSet::from_iter(
        model
            .pits()
            .concat()
            .iter()
            .map(|&state| model.place(state)),
    );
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
            " A lone player finishes with chance {}.",
            figures(means.won)
        )
    });
    Some(format!(
        "A piece can be trapped for ever on {names}{unless}.{}",
        chance.unwrap_or_default()
    ))
}

/// A count as an integer, while a float holds it exactly.
pub(super) fn whole(count: f64) -> serde_json::Value {
    if count < (1u64 << 53) as f64 {
        (count as u64).into()
    } else {
        count.into()
    }
}

/// A number to six significant figures.
pub(super) fn figures(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        size @ 1e-4..1e6 => format!("{number:.*}", (5.0 - libm::log10(size).floor()) as usize),
        _ => format!("{number:.5e}"),
    }
}

pub(super) fn count(number: f64) -> String {
    whole(number)
        .as_u64()
        .map_or_else(|| figures(number), grouped)
}
