//! Plays one game between two players, and decides how it ended.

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

/// Plays a game to its end, or returns `None` if a person quits. `players` are indexed by side,
/// and `watch` is called with each action before it takes effect.
pub fn play<G: Game>(
    setup: GameSetup<G>,
    mut players: [Player<G>; 2],
    mut watch: impl FnMut(&G, &PlayerAction<G::Move>),
) -> Result<Option<PlayedGame<G>>> {
    let mut game = setup.start.clone();
    let mut moves = Vec::new();
    let mut stats = <[PlayerStats; 2]>::default();
    let mut fault = None;
    let (outcome, ending) = loop {
        if let Some(outcome) = game.outcome() {
            break (outcome, GameEnding::ByTheRules);
        }
        let side = game.to_move() as usize;
        let mover_loses = Outcome::Win(game.to_move().other());
        let action = match setup.opening.get(moves.len()) {
            Some(&opening_move) => PlayerAction::Move(opening_move),
            None => match ask(&mut players[side], &game, setup.is_timed, &mut stats[side]) {
                Ok(action) => action,
                Err(error) if is_agent_fault(&error) => {
                    let ending = GameEnding::from_fault(&error);
                    fault = Some(error);
                    break (mover_loses, ending);
                }
                Err(error) => return Err(error),
            },
        };
        watch(&game, &action);
        match action {
            PlayerAction::Move(chosen) => {
                for player in &mut players {
                    player.observe(&game, chosen);
                }
                game.play(chosen);
                moves.push(chosen);
            }
            PlayerAction::Illegal(reason) => break (mover_loses, GameEnding::Forfeit(reason)),
            PlayerAction::Resign => {
                break (
                    mover_loses,
                    GameEnding::Otherwise("by resignation".to_owned()),
                );
            }
            PlayerAction::Quit => return Ok(None),
        }
    };
    for (mut player, side) in players.into_iter().zip([Side::First, Side::Second]) {
        stats[side as usize].metrics = player.take_metrics();
        match outcome {
            Outcome::Win(winner) if winner == side => player.end("won", 1),
            // The process of a program with a fault has already been stopped.
            Outcome::Win(_) if fault.is_some() => {}
            Outcome::Win(_) => player.end("lost", 0),
            Outcome::Draw => player.end("drawn", 0.5),
        }
    }
    let record = GameRecord {
        trial: setup.trial,
        start: setup.start.clone(),
        opening: setup.opening.len().min(moves.len()),
        moves,
        players: setup.labels.map(str::to_owned),
        outcome,
        ending,
    };
    Ok(Some(PlayedGame {
        record,
        fault,
        stats,
    }))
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
