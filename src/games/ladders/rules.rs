//! The rules that a board leaves open: the dice, the finish and the house rules.

use std::collections::BTreeMap;

use crate::support::console::{counted, listed};

pub(super) const MAX_FACES: u8 = 100;
pub(super) const MAX_DICE: u8 = 3;
/// Of one roll. With a bonus it still fits a byte.
pub(super) const MAX_PIPS: u8 = 250;
pub(super) const MAX_PLAYERS: usize = 8;

/// What a roll that would pass the last square does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Finish {
    /// It is forfeited.
    Exact,
    /// It wins.
    Overshoot,
    /// The piece walks back by the pips left over.
    Bounce,
}

/// What befalls a turn's third roll that would earn another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ThreeSixes {
    /// It is played like any other.
    Off,
    /// It ends the turn, and sends the piece to the start.
    Restart,
    /// It ends the turn, and puts the piece back where the turn began.
    Cancel,
}

#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub finish: Finish,
    pub faces: u8,
    pub dice: u8,
    /// Equally likely values, in rising order. Any take the place of the dice.
    pub spinner: Vec<u8>,
    /// The top value rolls again in the same turn, or with several dice, a roll of all alike.
    pub extra_roll: bool,
    /// What a piece must roll before it can move, unless this is 0.
    pub enter: u8,
    pub three_sixes: ThreeSixes,
    pub capture: bool,
}

/// What a roll shows, as far as it matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Throw {
    /// Its place among [`Rules::throws`].
    pub index: u16,
    pub pips: u8,
    pub rolls_again: bool,
    /// How many of the equally likely ways for the dice to fall give it.
    pub ways: u16,
}

/// Why some rules make no sense, and the parameter to change.
pub(super) type Objection = (&'static str, String);

impl Rules {
    pub const STANDARD: Self = Self {
        finish: Finish::Exact,
        faces: 6,
        dice: 1,
        spinner: Vec::new(),
        extra_roll: false,
        enter: 0,
        three_sixes: ThreeSixes::Off,
        capture: false,
    };

    pub fn checked(self) -> Result<Self, Objection> {
        let (has_spinner, most) = (
            !self.spinner.is_empty(),
            u16::from(self.dice) * u16::from(self.faces),
        );
        if has_spinner && (self.dice, self.faces) != (1, Self::STANDARD.faces) {
            let reason = "a spinner takes the place of the dice, so leave out `dice` and `faces`";
            return Err(("spinner", reason.to_owned()));
        } else if most > MAX_PIPS.into() {
            return Err((
                "dice",
                format!("these dice can show {most}, and a roll is limited to {MAX_PIPS}"),
            ));
        } else if self.three_sixes != ThreeSixes::Off && !self.extra_roll {
            let reason = "three sixes are rolls of one turn, so this rule needs `extra_roll`";
            return Err(("three_sixes", reason.to_owned()));
        }
        let values = self.values();
        if self.enter > 0 && !values.contains(&self.enter) {
            let values = match self.spinner[..] {
                [] => format!("{} to {most}", self.dice),
                _ => listed(&Vec::from_iter(values.iter().map(u8::to_string))),
            };
            let reason = format!(
                "no piece could enter, since rolls are {values}, and never {}",
                self.enter
            );
            Err(("enter", reason))
        } else if self.capture && values.len() == 1 {
            let reason =
                "every roll is the same, so each piece would capture the one before for ever";
            Err(("capture", reason.to_owned()))
        } else {
            Ok(self)
        }
    }

    /// Whether a track needs no states but its squares, and a roll is one die.
    pub fn is_plain(&self) -> bool {
        let is_one_die = self.dice == 1 && self.spinner.is_empty();
        is_one_die && self.enter == 0 && self.three_sixes == ThreeSixes::Off && !self.capture
    }

    /// From the fewest pips to the most.
    pub fn throws(&self) -> Vec<Throw> {
        let mut counts = BTreeMap::<(u8, bool), u16>::new();
        let faces = if self.spinner.is_empty() {
            (1..=self.faces).collect()
        } else {
            self.spinner.clone()
        };
        // Each total so far, with the face that all its dice show, if they are alike.
        let mut totals = Vec::from_iter(faces.iter().map(|&face| ((face, Some(face)), 1)));
        for _ in 1..self.dice {
            let mut more = BTreeMap::new();
            for ((pips, alike), ways) in totals {
                for &face in &faces {
                    *more
                        .entry((pips + face, alike.filter(|&it| it == face)))
                        .or_insert(0) += ways;
                }
            }
            totals = more.into_iter().collect();
        }
        for ((pips, alike), ways) in totals {
            let earns = if self.dice > 1 {
                alike.is_some()
            } else {
                Some(&pips) == faces.last()
            };
            *counts.entry((pips, self.extra_roll && earns)).or_default() += ways;
        }
        let throw = |(index, ((pips, rolls_again), ways))| Throw {
            index,
            pips,
            rolls_again,
            ways,
        };
        (0..).zip(counts).map(throw).collect()
    }

    /// The pips that a roll can have, in rising order.
    pub fn values(&self) -> Vec<u8> {
        let mut values = Vec::from_iter(self.throws().iter().map(|throw| throw.pips));
        values.dedup();
        values
    }

    /// Each rule in a few words, but for the finish, which only a track has.
    pub fn words(&self) -> Vec<String> {
        let (faces, values) = (counted(self.faces.into(), "face"), self.values());
        let spinner = spaced(&self.spinner);
        let earner = match self.dice {
            1 => format!("a {}", values[values.len() - 1]),
            2 => "doubles".to_owned(),
            _ => "triples".to_owned(),
        };
        let words = [
            Some(match self.dice {
                _ if !spinner.is_empty() => format!("a spinner of {spinner}"),
                1 => format!("a die of {faces}"),
                dice => format!("{dice} dice of {faces}"),
            }),
            (self.enter > 0).then(|| format!("a {} to enter", self.enter)),
            self.extra_roll
                .then(|| format!("an extra roll on {earner}")),
            (self.three_sixes == ThreeSixes::Restart)
                .then(|| "a restart for three in a turn".to_owned()),
            (self.three_sixes == ThreeSixes::Cancel)
                .then(|| "a turn cancelled by three".to_owned()),
            self.capture.then(|| "capture".to_owned()),
        ];
        words.into_iter().flatten().collect()
    }
}

/// "1 2 2 3".
pub(super) fn spaced(pips: &[u8]) -> String {
    Vec::from_iter(pips.iter().map(u8::to_string)).join(" ")
}

/// The values in a text such as "1 2 2 3". An empty text, or "none", is no spinner.
pub(super) fn spinner(text: &str) -> Result<Vec<u8>, String> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Vec::new());
    }
    let value = |word: &str| {
        word.parse::<u8>().ok().filter(|&pips| pips <= MAX_PIPS).ok_or_else(|| {
            format!("{word:?} cannot be on a spinner; give whole numbers from 0 to {MAX_PIPS}, such as \"1 2 2 3 5 8\"")
        })
    };
    let words = text.split(|sign: char| sign.is_whitespace() || ",;[]".contains(sign));
    let mut values: Vec<u8> = words
        .filter(|word| !word.is_empty())
        .map(value)
        .collect::<Result<_, _>>()?;
    values.sort_unstable();
    match values.len() > MAX_FACES.into() {
        true => Err(format!("a spinner is limited to {MAX_FACES} values")),
        false => Ok(values),
    }
}
