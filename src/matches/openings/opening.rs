//! One opening: a position to start from, and moves to make from there.

use crate::matches::game::{Game, WrittenOpening};

#[derive(Clone)]
pub struct Opening<G: Game> {
    /// A position other than the start, with the text that gave it.
    pub position: Option<Box<(G, String)>>,
    pub moves: Vec<G::Move>,
}

/// Checks an opening by playing it under the rules of `start`.
pub fn play<G: Game>(written: &WrittenOpening, start: &G) -> Result<Opening<G>, String> {
    let mut opening = Opening {
        position: None,
        moves: Vec::new(),
    };
    let mut game = start.clone();
    if let Some(text) = &written.position
        && let Some(position) = (G::EXTRAS.parse_position)(start, text)
    {
        game = position?;
        check_unfinished(&game)?;
        opening.position = Some(Box::new((game.clone(), text.clone())));
    }
    for (name, number) in written.moves.iter().zip(1..) {
        let chosen = game
            .parse_move(name)
            .map_err(|reason| format!("move {number}: {reason}"))?;
        game.play(chosen);
        opening.moves.push(chosen);
        check_unfinished(&game)?;
    }
    Ok(opening)
}

fn check_unfinished(game: &impl Game) -> Result<(), String> {
    match game.outcome() {
        Some(_) => Err("that ends the game, so there is nothing left to play".to_owned()),
        None => Ok(()),
    }
}

/// A text for an opening that is the same however the file wrote it.
pub fn spelling<G: Game>(opening: &Opening<G>, start: &G) -> String {
    let (mut game, mut text) = (start.clone(), String::new());
    if let Some(position) = &opening.position {
        game = position.0.clone();
        text = serde_json::to_string(&game.protocol_state()).unwrap_or_default();
    }
    for &chosen in &opening.moves {
        text += &format!("\n{}", game.move_name(chosen));
        game.play(chosen);
    }
    text
}
