//! Plays a game of two sides in the terminal, for `ludometer play`.

use super::clock::MoveClock;
use super::game::Game;
use super::kind::Match;
use super::openings::{Opening, Openings};
use super::person::{MovePrompt, example_move};
use super::player::Player;
use super::player_interface::{PlayerAction, PlayerContext};
use super::referee::{self, GameSetup};
use super::state::GameState;
use crate::model::experiment::{Experiment, PlaySetup, Playable, Seat};
use crate::support::console::outln;
use crate::support::error::{Exit, Result};

/// The trial number that a terminal game reports to its agents.
const TRIAL: u64 = 1;

impl Playable {
    /// The terminal game for `G`, in which by default a person plays [`Game::OPPONENT`].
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
    /// Creates the player in `seat`. A person is asked for moves with `prompt_for`.
    pub fn player<S: GameState>(
        &self,
        seat: usize,
        start: &S,
        prompt_for: fn(&S) -> MovePrompt,
    ) -> Result<Player<S>> {
        let Seat::Agent(agent) = &self.seats[seat] else {
            return Ok(Player::Person(prompt_for));
        };
        let context = PlayerContext {
            clock: MoveClock::of(agent, &self.cell.values),
            // Only a match has the parameter `opponent`.
            is_two_sided: self.cell.values.find("opponent").is_some(),
            ..PlayerContext::new(&self.cell.world, TRIAL, seat, self.agent_stream(seat))
        };
        Player::start(agent, start, context)
    }
}

fn play_two_sided<G: Game>(setup: &PlaySetup) -> Result<Exit> {
    let usual_start = G::start(&setup.cell)?;
    let opening = requested_opening(setup, &usual_start)?;
    let start = opening.start(&usual_start);
    let labels = [0, 1].map(|seat| setup.seats[seat].name());
    let player = |seat: usize| {
        outln!("{}: {}", G::SIDES[seat], labels[seat]);
        setup.player(seat, start, move_prompt)
    };
    let players = [player(0)?, player(1)?];
    print_board(start);
    let game_setup = GameSetup {
        trial: TRIAL,
        start,
        opening: &opening.moves,
        labels,
        is_timed: false,
    };
    let Some(played) = referee::play(game_setup, players, announce)? else {
        outln!("The game was left unfinished.");
        return Ok(Exit::Done);
    };
    if let Some(fault) = played.fault {
        return Err(fault);
    }
    outln!("{}", played.record.outcome.describe::<G>());
    Ok(Exit::Done)
}

/// The opening of a terminal game. Unlike a match, it has none unless the user sets `opening`.
fn requested_opening<G: Game>(setup: &PlaySetup, start: &G) -> Result<Opening<G>> {
    match Openings::of(&setup.cell, start)? {
        Openings::GameDefault if !setup.cell.is_given("opening") => {
            Ok(Opening::from_moves(Vec::new()))
        }
        openings => openings.for_trial(start, TRIAL, setup.world()),
    }
}

fn move_prompt<G: Game>(game: &G) -> MovePrompt {
    MovePrompt {
        briefing: None,
        prompt: format!(
            "{} to move (such as {}, or help): ",
            mover_name(game),
            example_move(game)
        ),
        help: G::HELP.to_owned(),
    }
}

/// Prints the action that the side to move has chosen, and the board after a move.
fn announce<G: Game>(game: &G, action: &PlayerAction<G::Move>) {
    let mover = mover_name(game);
    match action {
        &PlayerAction::Move(chosen) => {
            outln!("{mover} plays {}", game.move_label(chosen));
            let mut after = game.clone();
            after.play(chosen);
            print_board(&after);
        }
        PlayerAction::Illegal(reason) => outln!("{mover} forfeits by an illegal move: {reason}"),
        PlayerAction::Resign => outln!("{mover} resigns"),
        PlayerAction::Quit => {}
    }
}

fn mover_name<G: Game>(game: &G) -> &'static str {
    G::SIDES[game.to_move() as usize]
}

fn print_board(game: &impl Game) {
    let board = game.text();
    if !board.is_empty() {
        outln!("\n{board}\n");
    }
}
