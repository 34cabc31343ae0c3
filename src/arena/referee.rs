//! Taking two players through one game.

use super::game::{Game, GameRecord, Outcome, Side};
use super::player::{Decision, Player};
use crate::error::Result;

/// Makes the `opening` moves from `start`, and lets the players go on to the end. `players` and
/// `labels` are by side, and `watch` sees each decision before it takes effect.
/// `None` is a game that a person left.
pub fn play<G: Game>(
    start: &G,
    opening: &[G::Move],
    mut players: [Player<G>; 2],
    labels: [&str; 2],
    mut watch: impl FnMut(&G, &Decision<G::Move>),
) -> Result<Option<GameRecord<G>>> {
    let (mut game, mut moves) = (start.clone(), Vec::new());
    let (outcome, forfeit) = loop {
        if let Some(outcome) = game.outcome() {
            break (outcome, None);
        }
        let side = game.to_move();
        let decision = match opening.get(moves.len()) {
            Some(&given) => Decision::Move(given),
            None => players[side as usize].choose(&game)?,
        };
        watch(&game, &decision);
        match decision {
            Decision::Move(chosen) => {
                players.iter_mut().for_each(|player| player.observe(&game, chosen));
                game.play(chosen);
                moves.push(chosen);
            }
            Decision::Illegal(reason) => break (Outcome::Win(side.other()), Some(reason)),
            Decision::Quit => return Ok(None),
        }
    };
    for (player, side) in players.into_iter().zip([Side::First, Side::Second]) {
        match outcome {
            Outcome::Win(winner) if winner == side => player.end("won", 1),
            Outcome::Win(_) => player.end("lost", 0),
            Outcome::Draw => player.end("drawn", 0.5),
        }
    }
    let (opening, players) = (opening.len().min(moves.len()), labels.map(str::to_owned));
    Ok(Some(GameRecord { start: start.clone(), moves, opening, players, outcome, forfeit }))
}
