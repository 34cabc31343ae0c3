//! What a game is to the harness: its moves, and for two sides its rules. It lists no agents.

use std::fmt::Display;

use serde::Serialize;

use super::extras::GameExtras;
use crate::model::experiment::Cell;
use crate::model::scene::Picture;
use crate::model::spec::Kind;
use crate::support::error::{Error, Result};
use crate::support::random::Stream;

const MAX_QUOTED_CHARS: usize = 40;

/// One of the two players of a [`Game`]. `First` moves first, and as an index is 0.
///
/// ```
/// # use ludometer::Side;
/// assert_eq!(["Red", "Blue"][Side::First.other() as usize], "Blue");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first from the start.
    First,
    /// The other.
    Second,
}

impl Side {
    /// The opponent.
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
    /// This side won.
    Win(Side),
    /// Neither did.
    Draw,
}

impl Outcome {
    /// What `side` earns: 1, 0.5 or 0.
    pub fn score(self, side: Side) -> f64 {
        match self {
            Self::Win(winner) => f64::from(winner == side),
            Self::Draw => 0.5,
        }
    }

    /// Such as "Red wins".
    pub(crate) fn describe<G: Game>(self) -> String {
        match self {
            Self::Win(side) => format!("{} wins", G::SIDES[side as usize]),
            Self::Draw => "Draw".to_owned(),
        }
    }
}

/// What a player sees when it is to move, and the moves that it may answer with.
///
/// [`Game`] has an example that implements it. This one uses it:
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

    /// Not empty while the game goes on. The same state must give the same order.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// A legal move as people type it and outside agents are told it.
    fn move_name(&self, chosen: Self::Move) -> impl Display;

    /// A legal move as it is shown to a person. By default, its name.
    fn move_label(&self, chosen: Self::Move) -> String {
        self.move_name(chosen).to_string()
    }

    /// The legal move that `text` means, or why there is none.
    /// By default, the move of that name, in any letter case.
    fn parse_move(&self, text: &str) -> Result<Self::Move, String> {
        let (legal, text) = (self.legal_moves(), text.trim());
        let names: Vec<String> = legal
            .iter()
            .map(|&each| self.move_name(each).to_string())
            .collect();
        crate::support::error::position(text, names.iter().map(String::as_str))
            .map(|index| legal[index])
            .ok_or_else(|| {
                let quoted: String = text.chars().take(MAX_QUOTED_CHARS).collect();
                format!("{quoted:?} is not among the legal moves")
            })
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
    /// What the sides are called, such as "Red" and "Blue".
    const SIDES: [&'static str; 2];

    /// The agent that a person meets in `play`, unless they name another.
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

    /// The position that games start from, for a cell's values.
    fn start(cell: &Cell) -> Result<Self>;

    /// Moves to make from the start before the agents take over, so that the games of a match
    /// differ. Both games of a pair get the same. By default there are none. A config that gives
    /// the parameter `opening` gets so many random moves, or those of its file, instead.
    fn opening(&self, _stream: &mut Stream) -> Vec<Self::Move> {
        Vec::new()
    }

    /// Whose turn it is. A side may move several times running.
    fn to_move(&self) -> Side;

    /// Makes a move that is known to be legal.
    fn play(&mut self, chosen: Self::Move);

    /// `None` while the game goes on.
    fn outcome(&self) -> Option<Outcome>;

    /// How good an unfinished game looks for the side to move, in any unit, for `alphabeta`.
    /// With the default of 0, that agent sees only wins and losses.
    fn evaluate(&self) -> i32 {
        0
    }

    /// The board for `play`, with no line end after it. By default only the moves are shown.
    fn text(&self) -> String {
        String::new()
    }

    /// The board for the report's replays. By default there are none.
    fn picture(&self) -> Option<Picture> {
        None
    }
}

/// An opening as a file gives it, not yet checked against the rules of a match.
pub struct WrittenOpening {
    /// A text for [`GameExtras::parse_position`], unless the opening begins at the usual start.
    pub position: Option<String>,
    pub moves: Vec<String>,
}

/// A finished game.
pub struct GameRecord<G: Game> {
    pub trial: u64,
    pub start: G,
    /// All from the start.
    pub moves: Vec<G::Move>,
    /// How many of them were the given opening.
    pub opening: usize,
    /// The agents' labels, by side.
    pub players: [String; 2],
    pub outcome: Outcome,
    pub ending: GameEnding,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GameEnding {
    ByTheRules,
    /// Why the loser's last move was illegal.
    Forfeit(String),
    /// In words that follow "Red wins".
    Otherwise(String),
}

impl GameEnding {
    /// The loser has crashed or run out of time. Its last words are left to `failures.csv`.
    pub(super) fn by_default(fault: &Error) -> Self {
        Self::Otherwise(format!("by default: {}", fault.gist()))
    }

    pub(super) fn words(&self) -> Option<String> {
        match self {
            Self::ByTheRules => None,
            Self::Forfeit(reason) => Some(format!("by forfeit: {reason}")),
            Self::Otherwise(words) => Some(words.clone()),
        }
    }
}

impl<G: Game> GameRecord<G> {
    /// Such as "mcts (Red) against random (Blue)".
    pub fn title(&self) -> String {
        let ([first, second], sides) = (&self.players, G::SIDES);
        format!("{first} ({}) against {second} ({})", sides[0], sides[1])
    }

    /// Such as "mcts (Red) wins".
    pub fn verdict(&self) -> String {
        match self.outcome {
            Outcome::Win(side) => {
                let (player, side) = (&self.players[side as usize], G::SIDES[side as usize]);
                self.with_ending(format!("{player} ({side}) wins"))
            }
            Outcome::Draw => self.verdict_by_side(),
        }
    }

    /// Such as "Red wins", for a record that names the players elsewhere.
    pub fn verdict_by_side(&self) -> String {
        self.with_ending(self.outcome.describe::<G>())
    }

    fn with_ending(&self, outcome: String) -> String {
        self.ending
            .words()
            .map_or(outcome.clone(), |words| format!("{outcome} {words}"))
    }
}
