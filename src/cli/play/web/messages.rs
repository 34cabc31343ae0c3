//! The JSON that passes between the page and the game.

use serde::{Deserialize, Serialize};

use crate::model::session::{Hint, View};

/// Everything that the page shows, apart from the board's picture.
#[derive(Serialize)]
pub struct PageState<'a> {
    pub title: &'a str,
    pub seed: String,
    #[serde(flatten)]
    pub view: &'a View,
    pub offer: &'a Offer,
    pub has_person: bool,
    pub is_over: bool,
    /// Whether a fault has stopped the game.
    pub is_halted: bool,
    pub is_finding_hint: bool,
    pub is_real_time: bool,
    pub hint: Option<&'a Hint>,
    /// An agent's crash, or why an action failed.
    pub problem: Option<&'a str>,
    pub is_paused: bool,
    pub speed_names: Vec<String>,
    pub speed_index: usize,
    pub speed: f64,
}

/// What the page may ask for in the present position.
#[derive(Default, Serialize)]
pub struct Offer {
    /// The number of games before this one.
    pub game: u64,
    /// A number that changes whenever the position does.
    pub step: u64,
    /// The names of the moves that a person can make. The page has them in [`View::choices`].
    #[serde(skip)]
    pub moves: Vec<String>,
    pub steer: bool,
    pub pause: bool,
    pub swap_sides: bool,
    /// Whether the game has a record, and with it undo, hints and resignation at some times.
    pub record: bool,
    pub undo: bool,
    pub hint: bool,
    pub resign: bool,
}

/// An action, with the game and the position that the page showed when it was chosen.
#[derive(Deserialize)]
pub struct ActionRequest {
    pub game: u64,
    pub step: u64,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Clone, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    Move {
        name: String,
    },
    Steer {
        direction: String,
    },
    Undo,
    Hint,
    Resign,
    NewGame(NewGame),
    Pause {
        is_paused: bool,
    },
    /// Makes one automatic move of a paused game.
    Step,
    Speed {
        index: usize,
    },
}

#[derive(Clone, Copy, Deserialize)]
pub struct NewGame {
    pub swaps_sides: bool,
}

impl Action {
    /// Whether the action answers one position, so that it is refused in any other, and a second
    /// answer is refused too.
    pub fn answers_the_position(&self) -> bool {
        matches!(
            self,
            Self::Move { .. } | Self::Undo | Self::Hint | Self::Resign
        )
    }
}

impl Offer {
    pub fn allows(&self, action: &Action) -> bool {
        match action {
            Action::Move { name } => self.moves.contains(name),
            Action::Steer { direction } => {
                self.steer && ["up", "right", "down", "left"].contains(&direction.as_str())
            }
            Action::Undo => self.undo,
            Action::Hint => self.hint,
            Action::Resign => self.resign,
            Action::NewGame(new_game) => self.swap_sides || !new_game.swaps_sides,
            Action::Pause { .. } | Action::Step => self.pause,
            Action::Speed { .. } => true,
        }
    }
}
