//! The traits that a game implements: [`GameState`] for its moves, and [`Game`] for the rules of a
//! game of two sides.

use std::fmt::Display;

use serde::Serialize;

use super::extras::GameExtras;
use crate::model::experiment::Cell;
use crate::model::scene::Picture;
use crate::model::spec::Kind;
use crate::support::error::{Result, position};
use crate::support::random::Stream;

/// An error quotes at most this much of a bad move, which may be any text that a program printed.
const MAX_QUOTED_CHARS: usize = 40;

/// One of the two players of a [`Game`]. As an index, `First` is 0 and `Second` is 1.
///
/// ```
/// # use ludometer::Side;
/// assert_eq!(["Red", "Blue"][Side::First.other() as usize], "Blue");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side that moves first from the starting position.
    First,
    /// The side that moves second.
    Second,
}

impl Side {
    /// The opposing side.
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// How a [`Game`] ended.
///
/// ```
/// # use ludometer::{Outcome, Side};
/// assert_eq!(Outcome::Win(Side::First).score(Side::Second), 0.0);
/// assert_eq!(Outcome::Draw.score(Side::Second), 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The given side won.
    Win(Side),
    /// Neither side won.
    Draw,
}

impl Outcome {
    /// The score of `side`: 1 for a win, 0.5 for a draw and 0 for a loss.
    pub fn score(self, side: Side) -> f64 {
        match self {
            Self::Win(winner) => f64::from(winner == side),
            Self::Draw => 0.5,
        }
    }

    /// The outcome in words, such as "Red wins".
    pub(crate) fn describe<G: Game>(self) -> String {
        match self {
            Self::Win(side) => format!("{} wins", G::SIDES[side as usize]),
            Self::Draw => "Draw".to_owned(),
        }
    }
}

/// What a player sees when it is to move, and the moves that it may answer with.
///
/// [`Game`] has an example that implements this trait. The example below calls it:
///
/// ```
/// use ludometer::{GameState, hex::Hex};
///
/// let board = Hex::new(3, false);
/// let centre = board.parse_move("B2").unwrap();
/// assert!(board.legal_moves().contains(&centre));
/// assert_eq!(board.move_name(centre).to_string(), "b2");
/// assert_eq!(board.move_label(centre), "b2");
/// ```
pub trait GameState: Sized + 'static {
    /// A choice that a player makes.
    type Move: Copy + PartialEq + Send + Sync;

    /// The game's name in `NAME.match`, `play NAME` and the agent protocol.
    const NAME: &'static str;

    /// The legal moves, of which there is at least one until the game ends. Equal states must
    /// list them in the same order.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// The name of a legal move, which people type and outside agents are sent.
    fn move_name(&self, chosen: Self::Move) -> impl Display;

    /// The text that shows a legal move to a person. By default, the move's name.
    fn move_label(&self, chosen: Self::Move) -> String {
        self.move_name(chosen).to_string()
    }

    /// The legal move that `text` means, or why there is none.
    /// By default, `text` is matched against the moves' names in any letter case.
    fn parse_move(&self, text: &str) -> Result<Self::Move, String> {
        let text = text.trim();
        let legal = self.legal_moves();
        let names: Vec<String> = legal
            .iter()
            .map(|&legal_move| self.move_name(legal_move).to_string())
            .collect();
        match position(text, names.iter().map(String::as_str)) {
            Some(index) => Ok(legal[index]),
            None => {
                let quoted: String = text.chars().take(MAX_QUOTED_CHARS).collect();
                Err(format!("{quoted:?} is not among the legal moves"))
            }
        }
    }

    /// The legal move that an outside agent's reply means, or why there is none. By default,
    /// replies are read by [`parse_move`](Self::parse_move). Override this if people may type
    /// shortcuts that programs may not, or if a program's author needs a different explanation.
    fn parse_reply(&self, text: &str) -> Result<Self::Move, String> {
        self.parse_move(text)
    }

    /// The `state` that outside agents are sent, as anything that serde can write.
    /// With `None`, the default, they get `{"moves": [...]}`: the names of the moves so far.
    fn protocol_state(&self) -> Option<impl Serialize> {
        None::<()>
    }
}

/// The rules of a game of two sides, with no chance and nothing hidden. Every game must end.
///
/// [`Registry::with_game`](crate::Registry::with_game) turns one into `NAME.match` and `play NAME`,
/// and [`check_game`](crate::check_game) tests it.
///
/// ```
/// use ludometer::{Cell, Design, Game, GameState, Kind, Outcome, Param, Result, Side};
///
/// /// Take one to three counters. Whoever takes the last wins.
/// #[derive(Clone)]
/// struct Nim {
///     left: u32,
///     mover: Side,
/// }
///
/// impl GameState for Nim {
///     type Move = u32;
///     const NAME: &str = "nim";
///
///     fn legal_moves(&self) -> Vec<u32> {
///         (1..=self.left.min(3)).collect()
///     }
///
///     fn move_name(&self, taken: u32) -> impl std::fmt::Display {
///         taken
///     }
/// }
///
/// impl Game for Nim {
///     const SIDES: [&str; 2] = ["Ann", "Bob"];
///
///     fn declare(kind: Kind) -> Kind {
///         kind.param(Param::int("counters", 21, 1..=1_000))
///     }
///
///     fn start(cell: &Cell) -> Result<Self> {
///         Ok(Self { left: cell.get("counters"), mover: Side::First })
///     }
///
///     fn to_move(&self) -> Side {
///         self.mover
///     }
///
///     fn play(&mut self, taken: u32) {
///         *self = Self { left: self.left - taken, mover: self.mover.other() };
///     }
///
///     fn outcome(&self) -> Option<Outcome> {
///         (self.left == 0).then_some(Outcome::Win(self.mover.other()))
///     }
///
///     fn text(&self) -> String {
///         "o".repeat(self.left as usize)
///     }
/// }
///
/// ludometer::check_game::<Nim>(Design::new("nim.match").param("counters", [1, 21]))?;
/// # Ok::<(), ludometer::Error>(())
/// ```
pub trait Game: GameState + Clone + Send + Sync {
    /// The names of the two sides, such as "Red" and "Blue".
    const SIDES: [&'static str; 2];

    /// The agent that a person plays against in `play`, unless they name another.
    const OPPONENT: &'static str = "mcts";

    /// The text that a person gets by typing `help` in `play`: the aim of the game, and how to
    /// type a move.
    const HELP: &'static str = "The two sides take turns. Type one of the legal moves.";

    /// The features that only built-in games customise.
    #[doc(hidden)]
    const EXTRAS: GameExtras<Self> = GameExtras::DEFAULT;

    /// Adds the game's parameters to the kind `NAME.match`. Raise the kind's
    /// [`revision`](Kind::revision) here whenever a change to the rules changes results.
    fn declare(kind: Kind) -> Kind {
        kind
    }

    /// The starting position for a cell's parameter values.
    fn start(cell: &Cell) -> Result<Self>;

    /// Moves to make from the start before the agents take over, so that the games of a match
    /// differ. Both games of a pair get the same moves. By default there are none. If a config
    /// sets the parameter `opening`, its random moves or its file are used instead.
    fn opening(&self, _stream: &mut Stream) -> Vec<Self::Move> {
        Vec::new()
    }

    /// The side to move. A side may move several times in a row.
    fn to_move(&self) -> Side;

    /// Makes a move that is known to be legal.
    fn play(&mut self, chosen: Self::Move);

    /// The result of the game, or `None` if it is not over.
    fn outcome(&self) -> Option<Outcome>;

    /// A heuristic value of an unfinished game for the side to move, in any unit. The `alphabeta`
    /// agent maximises it, and with the default of 0 sees only wins and losses.
    fn evaluate(&self) -> i32 {
        0
    }

    /// The board as text for `play`, with no trailing newline. By default only the moves are shown.
    fn text(&self) -> String {
        String::new()
    }

    /// The board as a picture for the report's replays. By default there are no replays.
    fn picture(&self) -> Option<Picture> {
        None
    }
}
