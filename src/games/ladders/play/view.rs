//! A race as the browser shows it.

use std::rc::Rc;

use itertools::Itertools;

use super::chances::WinChances;
use super::race::{DieRoll, LiveRace, Stage};
use crate::games::ladders::game::Fork;
use crate::games::ladders::narration::{SEATS, end_notes, inventory, summary};
use crate::games::ladders::scene::{self, LiveBoard};
use crate::model::scene::{PALETTE, Spot};
use crate::model::session::{Choice, Inset, PlayerCard, Stop, View};

pub const HOPELESS: &str = "Nobody can reach the goal, so nobody wins.";
const TOO_LARGE: &str =
    "This board is too large to draw. The list of players shows where each piece is.";

/// The parts of a race's page that are costly to make, and last for the whole race.
pub struct RacePage {
    /// The picture of the board, unless it is too large.
    board: Option<LiveBoard>,
    chances: Option<WinChances>,
    help: String,
}

impl RacePage {
    pub fn new(race: &LiveRace) -> Self {
        Self {
            board: LiveBoard::new(&race.setup, race.racers.len()),
            chances: WinChances::new(race),
            help: format!(
                "The first piece to reach the goal wins. One that stops at the foot of a ladder climbs it, and one that \
                 stops on a snake's head slides down. At a fork, click the road to take. This game has {}.",
                summary(&race.setup)
            ),
        }
    }

    pub fn view(&self, race: &LiveRace) -> View {
        let chances = self.chances.as_ref().and_then(|chances| chances.now(race));
        let mut view = View {
            status: status(race),
            help: self.help.clone(),
            inset: race.last_roll.map(die),
            choices: self.choices(race),
            ..View::with_log(&race.log)
        };
        for seat in 0..race.racers.len() {
            view.players.push(PlayerCard {
                chance: chances.as_ref().map(|chances| chances[seat]),
                ..player_card(race, seat)
            });
        }
        if let Stage::AtFork(fork) = &race.stage {
            view.detail = format!(
                "{} rolls {}, and has {} left to walk",
                SEATS[fork.seat], fork.throw.pips, fork.walker.pips_left
            );
        }
        if chances.is_some() {
            view.chances_note = self.chances.as_ref().map(|chances| chances.note(race));
        }
        match &self.board {
            Some(board) => {
                view.board = Some(Rc::clone(&board.replay));
                view.spot_outline = Some(board.tile_outline());
                view.before = scene::placements(&race.places_before);
                view.latest = race.latest_changes.clone();
            }
            None => view.text = Some(TOO_LARGE.to_owned()),
        }
        view
    }

    fn choices(&self, race: &LiveRace) -> Vec<Choice> {
        if !race.mover().is_some_and(|seat| race.racers[seat].is_person) {
            return Vec::new();
        }
        match &race.stage {
            Stage::AtFork(fork) => fork
                .ways()
                .iter()
                .map(|&way| self.road_choice(fork, way))
                .collect(),
            Stage::Ordering(_) => vec![Choice::button("roll", "Roll for the turn order")],
            _ => vec![Choice::button("roll", "Roll")],
        }
    }

    /// The choice of the road to the space `way`. Its button says where the roll can then end.
    fn road_choice(&self, fork: &Fork, way: u32) -> Choice {
        let name = fork.name(way);
        let ends = fork.ends();
        let mut described = ends.iter().filter(|end| end.way == name).map(|end| {
            match end_notes(&end.inventory, end.wait).join(", ") {
                notes if notes.is_empty() => end.space.to_owned(),
                notes => format!("{} ({notes})", end.space),
            }
        });
        let text = match described.join(" or ") {
            only_end if only_end == name => format!("Go to {name}"),
            ends => format!("Go by {name} to {ends}"),
        };
        let mut choice = Choice::button(name, text);
        if let Some(board) = &self.board {
            choice.road = Some(board.road(fork.graph(), fork.walker.piece.place, way));
            choice.stops.push(Stop {
                spot: Spot(way as usize),
                name: name.to_owned(),
            });
        }
        choice
    }
}

fn status(race: &LiveRace) -> String {
    match &race.stage {
        Stage::Ordering(rolls) => format!("{} rolls for the turn order", SEATS[rolls[0].seat]),
        Stage::Rolling => format!("{} to roll", SEATS[race.state.mover]),
        Stage::AtFork(fork) => format!("{} chooses a road", SEATS[fork.seat]),
        Stage::Won(seat) => format!("{} wins", SEATS[*seat]),
        Stage::Hopeless => HOPELESS.to_owned(),
    }
}

fn die(DieRoll { seat, pips }: DieRoll) -> Inset {
    Inset {
        shapes: scene::die(pips, [0.5; 2], 0.88, PALETTE[seat]),
        description: format!("{} rolled {pips}", SEATS[seat]),
    }
}

fn player_card(race: &LiveRace, seat: usize) -> PlayerCard {
    let racer = &race.racers[seat];
    let state = race.state.states[seat];
    let piece = race.piece(seat);
    let mut facts = vec![format!("on {}", race.setup.board.name(piece.place))];
    facts.extend(inventory(piece).into_iter().map(str::to_owned));
    if race.setup.allowed.phase(state).is_outside {
        facts.push("waiting to enter".to_owned());
    }
    if race.state.sits_out[seat] {
        facts.push("loses a turn".to_owned());
    }
    if racer.has_forfeited {
        facts.push("forfeited".to_owned());
    }
    PlayerCard {
        side: SEATS[seat].to_owned(),
        name: racer.name.clone(),
        colour: Some(PALETTE[seat].to_owned()),
        is_active: race.mover() == Some(seat)
            || matches!(race.stage, Stage::Won(winner) if winner == seat),
        facts,
        chance: None,
    }
}
