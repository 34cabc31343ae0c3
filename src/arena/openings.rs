//! Where the pairs of a match start: after seeded random moves, or as the lines of a file say.

use super::game::Game;
use crate::error::{Error, Result};
use crate::experiment::Cell;
use crate::random::Stream;
use crate::spec::{Param, Value};

const PARAM: &str = "opening";
/// A length that passes its check within the first number of tries will not fail in the second.
const TRIES: [usize; 2] = [200, 100_000];

pub enum Openings<G: Game> {
    /// As [`Game::opening`] has them.
    Own,
    Random(usize),
    /// Never empty. Trials take them in turn.
    File(Vec<Opening<G>>),
}

#[derive(Clone)]
pub struct Opening<G: Game> {
    /// A position other than the start, with the text that gave it.
    pub position: Option<Box<(G, String)>>,
    pub moves: Vec<G::Move>,
}

impl<G: Game> Openings<G> {
    pub fn param() -> Param {
        Param::count_or_file(PARAM, G::OPENING_PLIES.0, G::OPENING_PLIES.1)
            .about("Random plies before each pair of games, or a file with an opening on each line")
            .added_later()
    }

    pub fn of(cell: &Cell, start: &G) -> Result<Self> {
        match cell.values.find(PARAM) {
            Some(Value::Text(name)) => {
                let read = read(&cell.read_file(PARAM)?, start);
                read.map(Self::File).map_err(|fault| cell.reject(PARAM, format!("{name}{fault}")))
            }
            Some(&Value::Int(plies)) if plies != G::OPENING_PLIES.0 => {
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
        Ok(Opening { position: None, moves })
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
    (0..tries).find_map(|_| start.random_opening(plies, stream)).ok_or_else(|| {
        Error::new(format!("{plies} random plies seldom leave a game to play here; give fewer"))
    })
}

/// A fault is worded to follow the file's name. A line that is there twice is taken once.
fn read<G: Game>(text: &str, start: &G) -> Result<Vec<Opening<G>>, String> {
    let (mut openings, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for (line, number) in text.split(['\n', '\r']).zip(1..) {
        let line = line.split('#').next().unwrap_or_default();
        let line = line.trim_matches(|sign: char| is_separator(sign) || sign == '"');
        if line.is_empty() {
            continue;
        }
        let (opening, spelling) =
            read_line(line, start).map_err(|reason| format!(", line {number}: {reason}"))?;
        openings.extend(seen.insert(spelling).then_some(opening));
    }
    if openings.is_empty() {
        return Err(" has no opening; give one on each line, as moves between spaces".to_owned());
    }
    Ok(openings)
}

fn is_separator(sign: char) -> bool {
    sign.is_whitespace() || sign == ',' || sign == ';'
}

/// Also gives a spelling that is the same however the line was written.
fn read_line<G: Game>(line: &str, start: &G) -> Result<(Opening<G>, String), String> {
    let unfinished = |game: &G| match game.outcome() {
        Some(_) => Err("that ends the game, so there is nothing left to play".to_owned()),
        None => Ok(()),
    };
    if let Some(position) = start.position_from(line).transpose()? {
        unfinished(&position)?;
        let spelling = serde_json::to_string(&position.protocol_state()).unwrap_or_default();
        let position = Some(Box::new((position, line.to_owned())));
        return Ok((Opening { position, moves: Vec::new() }, spelling));
    }
    let (mut game, mut moves, mut spelling) = (start.clone(), Vec::new(), String::new());
    for word in line.split(is_separator).map(without_number).filter(|word| !word.is_empty()) {
        let chosen = game
            .parse_move(word)
            .map_err(|reason| format!("move {}: {reason}", moves.len() + 1))?;
        spelling += &format!("{}\n", game.move_name(chosen));
        game.play(chosen);
        moves.push(chosen);
        unfinished(&game)?;
    }
    Ok((Opening { position: None, moves }, spelling))
}

/// Less any number before it, as in `1.11-15`.
fn without_number(word: &str) -> &str {
    match word.split_once('.') {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim_start_matches('.'),
        _ => word.trim_matches('"'),
    }
}
