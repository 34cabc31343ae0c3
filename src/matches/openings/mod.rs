//! Where the pairs of a match start: after seeded random moves, or from a file of openings.

mod file;
mod index_column;
mod line;
mod opening;

use super::game::Game;
use crate::model::experiment::Cell;
use crate::model::spec::{Param, Value};
use crate::support::error::{Error, Result};
use crate::support::random::Stream;
use file::Format;
pub use opening::Opening;

const PARAM: &str = "opening";
/// A length that passes its check within the first number of tries will not fail in the second.
const TRIES: [usize; 2] = [200, 100_000];

pub enum Openings<G: Game> {
    /// As [`Game::opening`] has them.
    Own,
    Random(usize),
    /// Never empty, and shuffled by the config's seed. Trials take them in turn, and keep the same
    /// order when they start again.
    File(Vec<Opening<G>>),
}

impl<G: Game> Openings<G> {
    pub fn param() -> Param {
        Param::count_or_file(PARAM, G::EXTRAS.opening_plies, G::EXTRAS.max_opening_plies)
            .about("Random plies before each pair of games, or a file of openings")
            .added_later()
    }

    pub fn of(cell: &Cell, start: &G) -> Result<Self> {
        match cell.values.find(PARAM) {
            Some(Value::Text(name)) => {
                let book = file::read(&cell.read_file(PARAM)?, start)
                    .map_err(|fault| cell.reject(PARAM, format!("{name}{fault}")))?;
                match book.format {
                    Format::Lines => {}
                    Format::IndexedLines => cell.revise("index column of openings"),
                    Format::GameRecords => cell.revise("openings from game records"),
                }
                let mut openings = book.openings;
                // Books are often sorted, and a short run or an SPRT sees only the first trials.
                if openings.len() > 1 {
                    Stream::new(cell.seed).shuffle(&mut openings);
                    cell.revise("shuffled openings");
                }
                Ok(Self::File(openings))
            }
            Some(&Value::Int(plies)) if plies != G::EXTRAS.opening_plies => {
                let found = random(start, plies as usize, &mut Stream::new(0), TRIES[0]);
                found
                    .map(|_| Self::Random(plies as usize))
                    .map_err(|error| cell.reject(PARAM, error))
            }
            _ => Ok(Self::Own),
        }
    }

    pub fn for_trial(&self, start: &G, trial: u64, mut world: Stream) -> Result<Opening<G>> {
        let moves = match self {
            Self::Own => start.opening(&mut world),
            Self::Random(plies) => random(start, *plies, &mut world, TRIES[1])?,
            Self::File(all) => return Ok(all[(trial.max(1) - 1) as usize % all.len()].clone()),
        };
        Ok(Opening {
            position: None,
            moves,
        })
    }

    /// How many there are, unless chance makes them.
    pub fn count(&self, start: &G) -> Option<u64> {
        match self {
            Self::Own => start.opening(&mut Stream::new(0)).is_empty().then_some(1),
            Self::Random(plies) => (*plies == 0).then_some(1),
            Self::File(all) => Some(all.len() as u64),
        }
    }
}

fn random<G: Game>(
    start: &G,
    plies: usize,
    stream: &mut Stream,
    tries: usize,
) -> Result<Vec<G::Move>> {
    (0..tries)
        .find_map(|_| (G::EXTRAS.random_opening)(start, plies, stream))
        .ok_or_else(|| {
            Error::new(format!(
                "{plies} random plies seldom leave a game to play here; give fewer"
            ))
        })
}
