//! Keeps one game between two players, and decides how it ended. Matches and `play` both use it.

use std::time::Instant;

use super::game::Game;
use super::player::Player;
use super::player_interface::{AgentMetrics, PlayerAction};
use super::record::{GameEnding, GameRecord};
use super::state::{Outcome, Side};
use crate::support::error::{Cause, Error, Result};
use crate::support::interrupt;

/// A game about to be played.
pub struct GameSetup<'a, G: Game> {
    pub trial: u64,
    pub start: &'a G,
    /// The moves that are made before the players take over.
    pub opening: &'a [G::Move],
    /// The players' labels, indexed by side.
    pub labels: [&'a str; 2],
    /// Whether to measure the time of each move.
    pub is_timed: bool,
}

/// A finished game, with what the referee saw of its players.
pub struct PlayedGame<G: Game> {
    pub record: GameRecord<G>,
    /// The loser's crash or time-out, if that ended the game.
    pub fault: Option<Error>,
    /// The players' statistics, indexed by side.
    pub stats: [PlayerStats; 2],
}

/// Statistics of one player over one game.
#[derive(Default)]
pub struct PlayerStats {
    /// Whether the player answered at least once without a fault.
    pub has_answered: bool,
    /// The number of moves that were timed.
    pub timed_moves: u32,
    /// The total time of the `timed_moves`.
    pub seconds: f64,
    pub metrics: AgentMetrics,
}

/// A game under way.
pub struct Referee<G: Game> {
    pub game: G,
    pub moves: Vec<G::Move>,
    /// The outcome and its reason, once the game is over.
    pub result: Option<(Outcome, GameEnding)>,
    /// The loser's crash or time-out, if that ended the game.
    pub fault: Option<Error>,
    /// The players, indexed by side. A person's seat is empty, and so are both once the game is over.
    players: [Option<Player<G>>; 2],
    stats: [PlayerStats; 2],
}

/// Plays a game to its end. `players` are indexed by side.
pub fn play<G: Game>(setup: GameSetup<G>, players: [Player<G>; 2]) -> Result<PlayedGame<G>> {
    let mut referee = Referee::new(setup.start, setup.opening, players.map(Some));
    let (outcome, ending) = loop {
        match referee.result.take() {
            Some(result) => break result,
            None => referee.ask_mover(setup.is_timed)?,
        }
    };
    let record = GameRecord {
        trial: setup.trial,
        start: setup.start.clone(),
        opening: setup.opening.len().min(referee.moves.len()),
        moves: referee.moves,
        players: setup.labels.map(str::to_owned),
        outcome,
        ending,
    };
    Ok(PlayedGame {
        record,
        fault: referee.fault,
        stats: referee.stats,
    })
}

impl<G: Game> Referee<G> {
    /// Begins a game at `start`, and makes the moves of `opening` for as long as the game lasts.
    pub fn new(start: &G, opening: &[G::Move], players: [Option<Player<G>>; 2]) -> Self {
        let mut referee = Self {
            game: start.clone(),
            moves: Vec::new(),
            result: None,
            fault: None,
            players,
            stats: Default::default(),
        };
        referee.end_if_decided();
        for &opening_move in opening {
            if referee.result.is_none() {
                referee.make_move(opening_move);
            }
        }
        referee
    }

    /// Asks the agent whose turn it is, and acts on its answer. An agent's fault loses it the game,
    /// and is no error.
    #[inline]
    pub fn ask_mover(&mut self, is_timed: bool) -> Result<()> {
        let mover = self.game.to_move();
        let player = self.players[mover as usize]
            .as_mut()
            .expect("an agent is to move");
        let stats = &mut self.stats[mover as usize];
        match ask(player, &self.game, is_timed, stats) {
            Ok(PlayerAction::Move(chosen)) => self.make_move(chosen),
            Ok(PlayerAction::Illegal(reason)) => {
                self.end(Outcome::Win(mover.other()), GameEnding::Forfeit(reason));
            }
            Ok(PlayerAction::Resign) => self.resign(mover),
            Err(error) if is_agent_fault(&error) => {
                let ending = GameEnding::from_fault(&error);
                self.fault = Some(error);
                self.end(Outcome::Win(mover.other()), ending);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Makes a move that is known to be legal.
    #[inline]
    pub fn make_move(&mut self, chosen: G::Move) {
        for player in self.players.iter_mut().flatten() {
            player.observe(&self.game, chosen);
        }
        self.game.play(chosen);
        self.moves.push(chosen);
        self.end_if_decided();
    }

    pub fn resign(&mut self, loser: Side) {
        self.end(Outcome::Win(loser.other()), GameEnding::Resignation);
    }

    #[inline]
    fn end_if_decided(&mut self) {
        if let Some(outcome) = self.game.outcome() {
            self.end(outcome, GameEnding::ByTheRules);
        }
    }

    /// Records the result, and tells it to the players.
    fn end(&mut self, outcome: Outcome, ending: GameEnding) {
        self.result = Some((outcome, ending));
        for side in [Side::First, Side::Second] {
            let Some(mut player) = self.players[side as usize].take() else {
                continue;
            };
            self.stats[side as usize].metrics = player.take_metrics();
            match outcome {
                Outcome::Win(winner) if winner == side => player.end("won", 1),
                // The process of a program with a fault has already been stopped.
                Outcome::Win(_) if self.fault.is_some() => {}
                Outcome::Win(_) => player.end("lost", 0),
                Outcome::Draw => player.end("drawn", 0.5),
            }
        }
    }
}

/// Whether `error` loses the agent its game. An agent that Ctrl-C stopped is not at fault.
fn is_agent_fault(error: &Error) -> bool {
    !interrupt::requested() && matches!(error.cause, Cause::Agent { .. })
}

/// Asks `player` for a move, and updates its `stats`.
#[inline]
fn ask<G: Game>(
    player: &mut Player<G>,
    game: &G,
    is_timed: bool,
    stats: &mut PlayerStats,
) -> Result<PlayerAction<G::Move>> {
    let start = (is_timed && player.has_moved()).then(Instant::now);
    let action = player.choose(game);
    if let Some(start) = start {
        stats.timed_moves += 1;
        stats.seconds += start.elapsed().as_secs_f64();
    }
    stats.has_answered |= action.is_ok();
    action
}
