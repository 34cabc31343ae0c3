//! The [`Game`] trait: the rules of a game of two sides.

use super::extras::GameExtras;
use super::state::{GameState, Outcome, Side};
use crate::model::experiment::Cell;
use crate::model::scene::Picture;
use crate::model::spec::Kind;
use crate::support::error::Result;
use crate::support::random::Stream;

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

impl Outcome {
    /// The outcome in words, such as "Red wins".
    pub(crate) fn describe<G: Game>(self) -> String {
        match self {
            Self::Win(side) => format!("{} wins", G::SIDES[side as usize]),
            Self::Draw => "Draw".to_owned(),
        }
    }
}
