//! One game, as the referee's reply describes it.

use std::cmp::Ordering;
use std::fmt::Display;

use serde_json::{Map, Value};

use crate::model::experiment::MAX_VALUE;
use crate::programs::json_metrics::{MAX_METRICS, as_number, is_valid_name};
use crate::programs::workers::{parse_reply, quoted};
use crate::support::error::{Error, Result, unknown};

const KEYS: [&str; 4] = ["scores", "faults", "record", "metrics"];

pub struct PlayedGame {
    /// The index of the player in each seat.
    pub players: Vec<usize>,
    /// The score of each seat.
    pub scores: Vec<f64>,
    /// The seats that crashed or ran out of time.
    pub faults: Vec<usize>,
    pub record: Option<String>,
    pub metrics: Vec<GameMetric>,
}

/// A number that the referee reports about a game.
pub struct GameMetric {
    pub name: String,
    /// The index of the player that the number is about, if the referee gave one for each seat.
    pub player: Option<usize>,
    pub value: f64,
}

impl PlayedGame {
    /// Reads the reply to a game in which `players` had the seats.
    pub fn parse(line: &[u8], players: Vec<usize>) -> Result<Self> {
        let mut fields = match parse_reply(line)? {
            Value::Object(fields) => fields,
            scores => Map::from_iter([("scores".to_owned(), scores)]),
        };
        let [scores, faults, record, metrics] =
            KEYS.map(|key| fields.remove(key).unwrap_or_default());
        let wrong = |problem: &dyn Display| {
            Error::failure(format!("{problem}; the reply was {}", quoted(line)))
        };
        // A command may repeat the parts of its request.
        let is_of_request =
            |key: &&String| ["trial", "seed", "params", "players"].contains(&key.as_str());
        if let Some(key) = fields.keys().find(|key| !is_of_request(key)) {
            let problem = unknown("key of a reply", key, KEYS);
            return Err(wrong(&format!(
                "{problem} (a referee's own numbers go under `metrics`)"
            )));
        }
        let seats = players.len();
        Ok(Self {
            scores: read_scores(&scores, seats).map_err(|problem| wrong(&problem))?,
            faults: read_faults(&faults, seats).map_err(|problem| wrong(&problem))?,
            record: match record {
                Value::String(text) => Some(text),
                Value::Null => None,
                _ => return Err(wrong(&"`record` must be the game as text")),
            },
            metrics: read_metrics(metrics, &players).map_err(|problem| wrong(&problem))?,
            players,
        })
    }

    pub fn seat_of(&self, player: usize) -> usize {
        let seat = self.players.iter().position(|&seated| seated == player);
        seat.expect("each player of a table has a seat")
    }

    pub fn has_fault(&self, player: usize) -> bool {
        self.faults.contains(&self.seat_of(player))
    }

    /// Whether `seat` finished ahead of `other`. A seat with a fault is behind every seat without one.
    pub fn compare(&self, seat: usize, other: usize) -> Ordering {
        let result = |seat: usize| (!self.faults.contains(&seat), self.scores[seat]);
        result(seat)
            .partial_cmp(&result(other))
            .expect("scores are finite")
    }

    /// 1 if `seat` finished ahead of `other`, a half if they tied, and otherwise 0.
    pub fn points(&self, seat: usize, other: usize) -> f64 {
        match self.compare(seat, other) {
            Ordering::Greater => 1.0,
            Ordering::Equal => 0.5,
            Ordering::Less => 0.0,
        }
    }

    /// A seat's rank, from 1. Seats that tie have the mean of their places.
    pub fn rank(&self, seat: usize) -> f64 {
        let others = (0..self.players.len()).filter(|&other| other != seat);
        1.0 + others.map(|other| self.points(other, seat)).sum::<f64>()
    }

    /// A seat's share of the win, which those who tie for first place divide.
    pub fn win_share(&self, seat: usize) -> f64 {
        let results = (0..self.players.len()).map(|other| self.compare(seat, other));
        if results.clone().any(Ordering::is_lt) {
            return 0.0;
        }
        1.0 / results.filter(|result| result.is_eq()).count() as f64
    }

    /// The seat that won, unless first place was tied.
    pub fn winner(&self) -> Option<usize> {
        (0..self.players.len()).find(|&seat| self.win_share(seat) == 1.0)
    }
}

fn read_scores(scores: &Value, seats: usize) -> Result<Vec<f64>, String> {
    let Some(scores) = scores.as_array().filter(|scores| scores.len() == seats) else {
        return Err(format!(
            "the referee must give a list of {seats} `scores`, one for each seat"
        ));
    };
    let mut numbers = Vec::with_capacity(seats);
    for (seat, score) in scores.iter().enumerate() {
        let problem = if score.is_null() {
            "NaN or null (None)"
        } else {
            "not a number"
        };
        numbers.push(as_number(score).ok_or_else(|| format!("`scores[{seat}]` is {problem}"))?);
    }
    Ok(numbers)
}

fn read_faults(faults: &Value, seats: usize) -> Result<Vec<usize>, String> {
    if faults.is_null() {
        return Ok(Vec::new());
    }
    let problem = || {
        format!(
            "`faults` must be a list of seats, each from 0 to {}",
            seats - 1
        )
    };
    let mut faulty = Vec::new();
    for item in faults.as_array().ok_or_else(problem)? {
        let seat = (0..seats).find(|&seat| item.as_f64() == Some(seat as f64));
        faulty.push(seat.ok_or_else(problem)?);
    }
    faulty.sort_unstable();
    faulty.dedup();
    Ok(faulty)
}

fn read_metrics(metrics: Value, players: &[usize]) -> Result<Vec<GameMetric>, String> {
    let entries = match metrics {
        Value::Null => return Ok(Vec::new()),
        Value::Object(entries) if entries.len() <= MAX_METRICS => entries,
        _ => {
            return Err(format!(
                "`metrics` must be a dict (a JSON object) of at most {MAX_METRICS} numbers"
            ));
        }
    };
    let mut read = Vec::new();
    for (name, value) in &entries {
        if !is_valid_name(name) {
            return Err(format!("a metric cannot be called {name:?}"));
        }
        let values: Vec<(Option<usize>, &Value)> = match value.as_array() {
            Some(list) if list.len() == players.len() => {
                players.iter().copied().map(Some).zip(list).collect()
            }
            _ => vec![(None, value)],
        };
        for (player, value) in values.into_iter().filter(|(_, value)| !value.is_null()) {
            let Some(number) = as_number(value).filter(|number| number.abs() <= MAX_VALUE) else {
                return Err(format!(
                    "the metric `{name}` must be a number within ±{MAX_VALUE:e}, or a list with one for each seat"
                ));
            };
            read.push(GameMetric {
                name: name.clone(),
                player,
                value: number,
            });
        }
    }
    Ok(read)
}
