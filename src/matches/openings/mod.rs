//! Chooses the opening of each pair of games in a match: seeded random moves, or one from a file.

mod file;
mod index_column;
mod line;
mod opening;

use super::game::Game;
use crate::model::experiment::Cell;
use crate::model::spec::{Param, Value};
use crate::support::error::{Error, Result};
use crate::support::random::Stream;
use file::BookFormat;
pub use opening::Opening;

const PARAM: &str = "opening";
/// The attempts at a random opening that a cell gets when its length is checked.
const MAX_ATTEMPTS_IN_CHECK: usize = 200;
/// The attempts that a trial gets. There are so many more that a length which passed the check
/// will not fail in a trial.
const MAX_ATTEMPTS_IN_TRIAL: usize = 100_000;

/// The source of a cell's openings.
pub enum Openings<G: Game> {
    /// The openings that [`Game::opening`] makes.
    GameDefault,
    /// Random openings of this many plies.
    Random(usize),
    /// The openings of a file, shuffled by the config's seed. The list is never empty. Trials take
    /// the openings in turn, and repeat them in the same order when they run out.
    File(Vec<Opening<G>>),
}

impl<G: Game> Openings<G> {
    /// The declaration of the match parameter `opening`.
    pub fn param() -> Param {
        Param::count_or_file(PARAM, G::EXTRAS.opening_plies, G::EXTRAS.max_opening_plies)
            .about("Random plies before each pair of games, or a file of openings")
            .added_later()
    }

    /// Reads and checks the openings that `cell` asks for.
    pub fn of(cell: &Cell, start: &G) -> Result<Self> {
        match cell.values.find(PARAM) {
            Some(Value::Text(file_name)) => Self::from_file(cell, file_name, start),
            Some(&Value::Int(plies)) if plies != G::EXTRAS.opening_plies => {
                let plies = plies as usize;
                random_moves(start, plies, &mut Stream::new(0), MAX_ATTEMPTS_IN_CHECK)
                    .map_err(|error| cell.reject(PARAM, error))?;
                Ok(Self::Random(plies))
            }
            _ => Ok(Self::GameDefault),
        }
    }

    fn from_file(cell: &Cell, file_name: &str, start: &G) -> Result<Self> {
        let book = file::read(&cell.read_file(PARAM)?, start)
            .map_err(|reason| cell.reject(PARAM, format!("{file_name}{reason}")))?;
        match book.format {
            BookFormat::Lines => {}
            BookFormat::IndexedLines => cell.revise("index column of openings"),
            BookFormat::GameRecords => cell.revise("openings from game records"),
        }
        let mut openings = book.openings;
        // Books are often sorted, and a short run or an SPRT sees only the first trials.
        if openings.len() > 1 {
            Stream::new(cell.seed).shuffle(&mut openings);
            cell.revise("shuffled openings");
        }
        Ok(Self::File(openings))
    }

    /// The opening of a trial, whose random stream is `world`.
    pub fn for_trial(&self, start: &G, trial: u64, mut world: Stream) -> Result<Opening<G>> {
        Ok(match self {
            Self::GameDefault => Opening::from_moves(start.opening(&mut world)),
            Self::Random(plies) => Opening::from_moves(random_moves(
                start,
                *plies,
                &mut world,
                MAX_ATTEMPTS_IN_TRIAL,
            )?),
            Self::File(openings) => {
                let index = trial.saturating_sub(1) as usize % openings.len();
                openings[index].clone()
            }
        })
    }

    /// The number of different openings, or `None` if they are random.
    pub fn count(&self, start: &G) -> Option<u64> {
        match self {
            Self::GameDefault if start.opening(&mut Stream::new(0)).is_empty() => Some(1),
            Self::Random(0) => Some(1),
            Self::GameDefault | Self::Random(_) => None,
            Self::File(openings) => Some(openings.len() as u64),
        }
    }
}

/// Draws random openings of `plies` moves until one leaves the game unfinished.
fn random_moves<G: Game>(
    start: &G,
    plies: usize,
    stream: &mut Stream,
    max_attempts: usize,
) -> Result<Vec<G::Move>> {
    for _ in 0..max_attempts {
        if let Some(moves) = (G::EXTRAS.random_opening)(start, plies, stream) {
            return Ok(moves);
        }
    }
    Err(Error::new(format!(
        "{plies} random plies rarely give a playable opening in this game; use fewer"
    )))
}
