//! One opening: a position to start from, and moves to make from there.

use crate::matches::extras::WrittenOpening;
use crate::matches::game::Game;

/// A legal opening that leaves the game unfinished.
#[derive(Clone)]
pub struct Opening<G: Game> {
    /// The starting position, or `None` for the game's usual start.
    position: Option<Box<StartPosition<G>>>,
    pub moves: Vec<G::Move>,
}

/// A starting position from an openings file.
#[derive(Clone)]
struct StartPosition<G> {
    game: G,
    /// The position as the file wrote it.
    text: String,
}

impl<G: Game> Opening<G> {
    /// An opening that plays `moves` from the game's usual start.
    pub fn from_moves(moves: Vec<G::Move>) -> Self {
        Self {
            position: None,
            moves,
        }
    }

    /// Checks a written opening by playing it under the rules of `usual_start`.
    pub fn from_written(written: &WrittenOpening, usual_start: &G) -> Result<Self, String> {
        let mut opening = Self::from_moves(Vec::new());
        let mut game = usual_start.clone();
        if let Some(text) = &written.position
            && let Some(position) = (G::EXTRAS.parse_position)(usual_start, text)
        {
            game = position?;
            check_unfinished(&game)?;
            opening.position = Some(Box::new(StartPosition {
                game: game.clone(),
                text: text.clone(),
            }));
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

    /// The position that the opening's moves start from.
    pub fn start<'a>(&'a self, usual_start: &'a G) -> &'a G {
        match &self.position {
            Some(position) => &position.game,
            None => usual_start,
        }
    }

    /// The starting position as the file wrote it, or `None` for the game's usual start.
    pub fn position_text(&self) -> Option<&str> {
        Some(&self.position.as_ref()?.text)
    }

    /// A text that identifies the opening, however the file wrote its position and moves.
    pub fn canonical_text(&self, usual_start: &G) -> String {
        let mut game = self.start(usual_start).clone();
        let mut text = String::new();
        if self.position.is_some() {
            text = serde_json::to_string(&game.protocol_state()).unwrap_or_default();
        }
        for &chosen in &self.moves {
            text += &format!("\n{}", game.move_name(chosen));
            game.play(chosen);
        }
        text
    }
}

fn check_unfinished(game: &impl Game) -> Result<(), String> {
    match game.outcome() {
        Some(_) => Err("that ends the game, so there is nothing left to play".to_owned()),
        None => Ok(()),
    }
}
