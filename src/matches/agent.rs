//! The trait that an agent in Rust implements, and the declaration that registers one.

use std::any::TypeId;
use std::time::Duration;

use super::state::GameState;
use crate::model::experiment::RegisteredAgent;
use crate::model::spec::{Param, Values};
use crate::support::random::Stream;

/// A player in one seat of one game. An [`AgentKind`] makes a new agent for each game.
///
/// ```
/// use ludometer::hex::{Hex, Hexagon, Move};
/// use ludometer::{Agent, GameState};
///
/// /// Answers each stone with its mirror image, where that cell is free.
/// struct Mirror(Option<Move>);
///
/// impl Agent<Hex> for Mirror {
///     fn observe(&mut self, _: &Hex, played: Move) {
///         if let Move::Stone(Hexagon { row, column }) = played {
///             self.0 = Some(Move::Stone(Hexagon { row: column, column: row }));
///         }
///     }
///
///     fn choose(&mut self, game: &Hex) -> Move {
///         let legal = game.legal_moves();
///         self.0.filter(|answer| legal.contains(answer)).unwrap_or(legal[0])
///     }
/// }
///
/// assert_eq!(Mirror(None).choose(&Hex::new(3, false)).to_string(), "a1");
/// ```
pub trait Agent<S: GameState> {
    /// Chooses a legal move. It is called only when one exists. An illegal move loses the game.
    fn choose(&mut self, state: &S) -> S::Move;

    /// Chooses a legal move within `time`, in a match that has a clock. An agent loses the game
    /// if it overruns often, or once by more than 10% plus 0.1 s. By default, the clock is ignored.
    fn choose_within(&mut self, state: &S, _time: Duration) -> S::Move {
        self.choose(state)
    }

    /// Called just before each move in a game of two sides: the agent's own moves, its
    /// opponent's and those of the opening.
    fn observe(&mut self, _before: &S, _played: S::Move) {}

    /// The number of nodes that the agent has expanded so far. Snake records it as `nodes`.
    fn nodes(&self) -> u64 {
        0
    }
}

/// A function that makes an agent from a game's starting state, the settings and a random stream.
pub(super) type AgentFactory<S> =
    Box<dyn Fn(&S, &Values, Stream) -> Box<dyn Agent<S>> + Send + Sync>;

/// The declaration of an [`Agent`]: its name in configs, its settings and how one is made.
///
/// ```
/// use ludometer::checkers::{Checkers, Move};
/// use ludometer::{Agent, AgentKind, GameState, Param, Registry, Stream};
///
/// struct Cautious {
///     among: usize,
///     stream: Stream,
/// }
///
/// impl Agent<Checkers> for Cautious {
///     fn choose(&mut self, game: &Checkers) -> Move {
///         let legal = game.legal_moves();
///         legal[self.stream.below(legal.len().min(self.among))]
///     }
/// }
///
/// let cautious = AgentKind::new("cautious", "One of the first few moves", |_, settings, stream| {
///     Cautious { among: settings.get("among"), stream }
/// });
/// let cautious = cautious.setting(Param::int("among", 2, 1..=10)).revision(3);
/// let registry = Registry::builtin().with_agent(cautious);
/// ```
pub struct AgentKind<S: GameState> {
    name: String,
    about: String,
    settings: Vec<Param>,
    revision: u32,
    is_builtin: bool,
    make: AgentFactory<S>,
}

impl<S: GameState> AgentKind<S> {
    /// Declares an agent. `about` is one line for `ludometer list`. `make` is called for each
    /// game with its starting state, the agent's settings, and the stream that all of the agent's
    /// randomness must come from.
    pub fn new<A: Agent<S> + 'static>(
        name: &str,
        about: &str,
        make: impl Fn(&S, &Values, Stream) -> A + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            settings: Vec::new(),
            revision: 1,
            is_builtin: false,
            make: Box::new(move |start, settings, stream| Box::new(make(start, settings, stream))),
        }
    }

    /// Adds a setting that a config can set or sweep under `[agents.NAME]`.
    pub fn setting(mut self, setting: Param) -> Self {
        self.settings.push(setting);
        self
    }

    /// Sets the agent's revision, which starts at 1. Raise it whenever a change to the code
    /// changes the agent's play. Its stored results are then not reused, while other agents' are.
    pub fn revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    /// Marks an agent that ships with ludometer. Its moves are not checked, and a user's agent of
    /// the same name never reuses its results.
    pub(crate) fn builtin(self) -> Self {
        Self {
            is_builtin: true,
            ..self
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Makes an agent with the default settings.
    pub(crate) fn make_default(&self, start: &S, stream: Stream) -> Box<dyn Agent<S>> {
        (self.make)(start, &Values::defaults(&self.settings), stream)
    }
}

impl<S: GameState> From<AgentKind<S>> for RegisteredAgent {
    fn from(kind: AgentKind<S>) -> Self {
        let AgentKind {
            name,
            about,
            settings,
            revision,
            is_builtin,
            make,
        } = kind;
        Self {
            name,
            about,
            settings,
            revision,
            is_builtin,
            game: TypeId::of::<S>(),
            factory: Box::new(make),
        }
    }
}
