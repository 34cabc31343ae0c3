//! Implements [`Session`] for a race, with its text for the terminal.

use itertools::Itertools;

use super::race::{LiveRace, Stage};
use super::view::{HOPELESS, RacePage};
use crate::games::ladders::text::{self, seat_name};
use crate::matches::GameState;
use crate::model::experiment::PlaySetup;
use crate::model::session::{Interface, MovePrompt, Session, Turn, TypedCommand, View};
use crate::support::error::Result;

struct RaceSession {
    race: LiveRace,
    has_begun: bool,
    /// The browser's picture of the race. It is made when first needed.
    page: Option<RacePage>,
}

pub fn start(setup: &PlaySetup, interface: Interface) -> Result<Box<dyn Session + '_>> {
    let mut race = LiveRace::new(setup)?;
    // In the terminal, nobody is asked to roll for the turn order.
    while interface != Interface::Browser && matches!(race.stage, Stage::Ordering(_)) {
        race.roll();
    }
    Ok(Box::new(RaceSession {
        race,
        has_begun: false,
        page: None,
    }))
}

impl RaceSession {
    /// The seats, and the rolls for the turn order.
    fn introduction(&self) -> String {
        let mut lines = Vec::new();
        for (seat, racer) in self.race.racers.iter().enumerate() {
            lines.push(format!("{}: {}", seat_name(seat), racer.name));
        }
        if let Some(rounds) = &self.race.ordering_rounds {
            for round in rounds {
                let mut rolls = round
                    .iter()
                    .map(|roll| format!("{} {}", seat_name(roll.seat), roll.pips));
                lines.push(format!("Rolling to start: {}", rolls.join(", ")));
            }
            lines.push(format!("{} starts", seat_name(self.race.state.mover)));
        }
        lines.join("\n")
    }

    fn board_text(&self) -> String {
        let states = &self.race.state.states[..self.race.racers.len()];
        format!("\n{}\n", text::draw(&self.race.setup, states))
    }
}

impl Session for RaceSession {
    fn turn(&self) -> Turn {
        match self.race.mover() {
            Some(seat) if self.race.racers[seat].is_person => Turn::Person,
            Some(_) => Turn::Automatic,
            None => Turn::Over,
        }
    }

    /// Any answer but a command rolls the dice.
    fn play(&mut self, text: &str) -> Result<(), String> {
        match &self.race.stage {
            Stage::AtFork(fork) => self.race.take_road(fork.parse_move(text)?),
            _ if TypedCommand::parse(text).is_some() => return Err("it is time to roll".to_owned()),
            _ => self.race.roll(),
        }
        self.has_begun = true;
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        self.has_begun = true;
        self.race.step_agent()
    }

    fn latest_text(&self) -> Option<String> {
        if !self.has_begun {
            return Some(self.introduction());
        }
        let event = self.race.latest_event.as_ref()?;
        Some(format!("{} {}", seat_name(event.seat), event.phrase))
    }

    fn prompt(&self) -> MovePrompt {
        if let Stage::AtFork(fork) = &self.race.stage {
            return text::question(fork);
        }
        MovePrompt {
            briefing: Some(self.board_text()),
            prompt: format!(
                "{} to roll (Enter, help or quit): ",
                seat_name(self.race.state.mover)
            ),
            help: text::help(&self.race.setup),
            legal_moves: None,
        }
    }

    fn final_text(&self) -> String {
        match self.race.stage {
            Stage::Won(seat) => format!("{}\n{} wins", self.board_text(), seat_name(seat)),
            Stage::Hopeless => format!("{}\n{HOPELESS}", self.board_text()),
            _ => "The game was left unfinished.".to_owned(),
        }
    }

    fn view(&mut self) -> View {
        let page = self.page.get_or_insert_with(|| RacePage::new(&self.race));
        page.view(&self.race)
    }
}
