//! `play`: what a game offers at the terminal, and how any game of two sides is played there.

use super::clock::MoveClock;
use super::game::{Game, GameState};
use super::kind::Match;
use super::openings::Openings;
use super::person::{MovePrompt, example_move};
use super::player::Player;
use super::referee::{self, GameSetup, PlayedGame};
use super::seating::{PlayerAction, PlayerContext};
use crate::model::experiment::{Experiment, PlaySetup, Playable, Seat};
use crate::support::console::outln;
use crate::support::error::{Exit, Result};

impl Playable {
    pub fn two_sided<G: Game>() -> Self {
        Self {
            name: G::NAME,
            kind: Match::<G>::kind(),
            default_seats: vec!["human", G::OPPONENT],
            min_seats: 2,
            max_seats: 2,
            play: play_two_sided::<G>,
        }
    }
}

impl PlaySetup {
    /// Whoever has `seat`. If that is a person, they are asked with `question`.
    pub fn player<S: GameState>(
        &self,
        seat: usize,
        start: &S,
        question: fn(&S) -> MovePrompt,
    ) -> Result<Player<S>> {
        match &self.seats[seat] {
            Seat::Human => Ok(Player::Person(question)),
            Seat::Agent(agent) => {
                let seating =
                    PlayerContext::new(&self.cell.world, 1, seat, self.agent_stream(seat));
                // Only a match has an opponent.
                let is_two_sided = self.cell.values.find("opponent").is_some();
                let clock = MoveClock::of(&self.cell.values);
                Player::start(
                    agent,
                    start,
                    PlayerContext {
                        clock,
                        is_two_sided,
                        ..seating
                    },
                )
            }
        }
    }
}

fn play_two_sided<G: Game>(setup: &PlaySetup) -> Result<Exit> {
    let start = G::start(&setup.cell)?;
    let (start, opening) = match Openings::of(&setup.cell, &start)? {
        Openings::Own if !setup.cell.is_given("opening") => (start, Vec::new()),
        given => {
            let opening = given.for_trial(&start, 1, setup.world())?;
            (
                opening.position.map_or(start, |position| position.0),
                opening.moves,
            )
        }
    };
    let labels = [0, 1].map(|seat| setup.seats[seat].name());
    let player = |seat: usize| {
        outln!("{}: {}", G::SIDES[seat], labels[seat]);
        setup.player(seat, &start, |game| MovePrompt {
            briefing: None,
            prompt: format!(
                "{} to move (such as {}, or help): ",
                mover(game),
                example_move(game)
            ),
            help: G::HELP.to_owned(),
        })
    };
    let players = [player(0)?, player(1)?];
    show(&start);
    let fixture = GameSetup {
        trial: 1,
        start: &start,
        opening: &opening,
        labels,
        is_timed: false,
    };
    match referee::play(fixture, players, announce)? {
        Some(PlayedGame {
            fault: Some(fault), ..
        }) => return Err(fault),
        Some(PlayedGame { record, .. }) => outln!("{}", record.outcome.describe::<G>()),
        None => outln!("The game was left unfinished."),
    }
    Ok(Exit::Done)
}

fn announce<G: Game>(game: &G, decision: &PlayerAction<G::Move>) {
    match decision {
        &PlayerAction::Move(chosen) => {
            outln!("{} plays {}", mover(game), game.move_label(chosen));
            let mut after = game.clone();
            after.play(chosen);
            show(&after);
        }
        PlayerAction::Illegal(reason) => {
            outln!("{} forfeits by an illegal move: {reason}", mover(game))
        }
        PlayerAction::Resign => outln!("{} resigns", mover(game)),
        PlayerAction::Quit => {}
    }
}

fn mover<G: Game>(game: &G) -> &'static str {
    G::SIDES[game.to_move() as usize]
}

fn show(game: &impl Game) {
    let board = game.text();
    if !board.is_empty() {
        outln!("\n{board}\n");
    }
}
