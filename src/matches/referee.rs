//! Taking two players through one game.

use std::time::Instant;

use super::game::{Game, GameEnding, GameRecord, Outcome, Side};
use super::player::Player;
use super::seating::{AgentMetrics, PlayerAction};
use crate::support::error::{Cause, Error, Result};
use crate::support::interrupt;

pub struct PlayedGame<G: Game> {
    pub record: GameRecord<G>,
    /// How the loser broke down, if it did.
    pub fault: Option<Error>,
    /// By side.
    pub efforts: [PlayerStats; 2],
}

/// What one player did.
#[derive(Default)]
pub struct PlayerStats {
    pub has_answered: bool,
    /// The moves that were timed, and the seconds that they took.
    pub timed: u32,
    pub seconds: f64,
    pub numbers: AgentMetrics,
}

/// A game about to be played.
pub struct GameSetup<'a, G: Game> {
    pub trial: u64,
    pub start: &'a G,
    /// The moves that are made before the players take over.
    pub opening: &'a [G::Move],
    /// By side.
    pub labels: [&'a str; 2],
    pub is_timed: bool,
}

/// `players` are by side, and `watch` sees each decision before it takes effect. `None` is a game
/// that a person left.
pub fn play<G: Game>(
    GameSetup {
        trial,
        start,
        opening,
        labels,
        is_timed,
    }: GameSetup<G>,
    mut players: [Player<G>; 2],
    mut watch: impl FnMut(&G, &PlayerAction<G::Move>),
) -> Result<Option<PlayedGame<G>>> {
    let (mut game, mut moves) = (start.clone(), Vec::new());
    let (mut efforts, mut fault) = (<[PlayerStats; 2]>::default(), None);
    let (outcome, ending) = loop {
        if let Some(outcome) = game.outcome() {
            break (outcome, GameEnding::ByTheRules);
        }
        let (side, lost) = (
            game.to_move() as usize,
            Outcome::Win(game.to_move().other()),
        );
        let decision = match opening.get(moves.len()) {
            Some(&given) => PlayerAction::Move(given),
            None => match ask(&mut players[side], &game, is_timed, &mut efforts[side]) {
                Ok(decision) => decision,
                // Ctrl-C is no fault of the agent's.
                Err(error) if interrupt::requested() => return Err(error),
                Err(
                    error @ Error {
                        cause: Cause::Agent { .. },
                        ..
                    },
                ) => {
                    let ending = GameEnding::by_default(&error);
                    fault = Some(error);
                    break (lost, ending);
                }
                Err(error) => return Err(error),
            },
        };
        watch(&game, &decision);
        match decision {
            PlayerAction::Move(chosen) => {
                players
                    .iter_mut()
                    .for_each(|player| player.observe(&game, chosen));
                game.play(chosen);
                moves.push(chosen);
            }
            PlayerAction::Illegal(reason) => break (lost, GameEnding::Forfeit(reason)),
            PlayerAction::Resign => {
                break (lost, GameEnding::Otherwise("by resignation".to_owned()));
            }
            PlayerAction::Quit => return Ok(None),
        }
    };
    for (mut player, side) in players.into_iter().zip([Side::First, Side::Second]) {
        efforts[side as usize].numbers = player.take_numbers();
        match outcome {
            Outcome::Win(winner) if winner == side => player.end("won", 1),
            // Its child has been stopped.
            Outcome::Win(_) if fault.is_some() => {}
            Outcome::Win(_) => player.end("lost", 0),
            Outcome::Draw => player.end("drawn", 0.5),
        }
    }
    let (opening, players) = (opening.len().min(moves.len()), labels.map(str::to_owned));
    let record = GameRecord {
        trial,
        start: start.clone(),
        moves,
        opening,
        players,
        outcome,
        ending,
    };
    Ok(Some(PlayedGame {
        record,
        fault,
        efforts,
    }))
}

#[inline]
fn ask<G: Game>(
    player: &mut Player<G>,
    game: &G,
    is_timed: bool,
    effort: &mut PlayerStats,
) -> Result<PlayerAction<G::Move>> {
    let start = (is_timed && player.is_loaded()).then(Instant::now);
    let decision = player.choose(game);
    if let Some(start) = start {
        effort.timed += 1;
        effort.seconds += start.elapsed().as_secs_f64();
    }
    effort.has_answered |= decision.is_ok();
    decision
}
