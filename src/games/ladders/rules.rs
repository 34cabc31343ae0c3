//! The rules that are independent of the board: the dice, the finish and the house rules.

use std::collections::BTreeMap;

use crate::support::console::{counted, listed};

/// The maximum number of faces on a die, or of values on a spinner.
pub(super) const MAX_FACES: u8 = 100;
/// The maximum number of dice that are summed in one roll.
pub(super) const MAX_DICE: u8 = 3;
/// The maximum total of one roll. It leaves room for a bonus within a byte.
pub(super) const MAX_PIPS: u8 = 250;
/// The maximum number of pieces in a race.
pub(super) const MAX_PLAYERS: usize = 8;

/// What a roll that would pass the last square does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Finish {
    /// A roll past the last square does not move the piece.
    Exact,
    /// A roll past the last square wins.
    Overshoot,
    /// The piece walks back from the last square by the pips left over.
    Bounce,
}

/// What happens on the third roll of a turn that would earn an extra roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ThreeSixes {
    /// A third six is played like any other roll.
    Off,
    /// A third six ends the turn, and sends the piece to the start.
    Restart,
    /// A third six ends the turn, and puts the piece back where the turn began.
    Cancel,
}

/// The dice, the finish and the house rules of a race.
#[derive(Clone, Debug)]
pub(super) struct RaceRules {
    pub finish: Finish,
    /// The number of faces on each die.
    pub faces: u8,
    /// The number of dice that are summed.
    pub dice: u8,
    /// A spinner's equally likely values, in ascending order. If not empty, it replaces the dice.
    pub spinner: Vec<u8>,
    /// Whether the highest value earns another roll in the same turn. With several dice, a roll in
    /// which all dice are equal earns it.
    pub extra_roll: bool,
    /// The value that a piece must roll before it can move, or 0 if it can move at once.
    pub enter: u8,
    pub three_sixes: ThreeSixes,
    /// Whether landing on another piece sends that piece back to the start.
    pub capture: bool,
}

/// One outcome of the dice. Outcomes that have the same effect count as one throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Throw {
    /// The index of this throw in [`RaceRules::throws`].
    pub index: u16,
    pub pips: u8,
    pub rolls_again: bool,
    /// The number of equally likely dice outcomes that give this throw.
    pub ways: u16,
}

/// The reason why a combination of rules is invalid.
#[derive(Debug)]
pub(super) struct RuleError {
    /// The parameter that the user should change.
    pub param: &'static str,
    pub reason: String,
}

impl RuleError {
    pub fn new(param: &'static str, reason: impl Into<String>) -> Self {
        Self {
            param,
            reason: reason.into(),
        }
    }
}

impl RaceRules {
    /// One six-sided die, an exact finish and no house rules.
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

    /// Returns these rules unchanged if they are consistent and playable.
    pub fn checked(self) -> Result<Self, RuleError> {
        let has_spinner = !self.spinner.is_empty();
        if has_spinner && (self.dice != 1 || self.faces != Self::STANDARD.faces) {
            let reason = "a spinner takes the place of the dice, so leave out `dice` and `faces`";
            return Err(RuleError::new("spinner", reason));
        }
        let max_total = u16::from(self.dice) * u16::from(self.faces);
        if max_total > MAX_PIPS.into() {
            let reason =
                format!("these dice can show {max_total}, and a roll is limited to {MAX_PIPS}");
            return Err(RuleError::new("dice", reason));
        }
        if self.three_sixes != ThreeSixes::Off && !self.extra_roll {
            let reason =
                "this rule needs `extra_roll`, because it counts the sixes rolled in one turn";
            return Err(RuleError::new("three_sixes", reason));
        }
        let values = self.values();
        if self.enter > 0 && !values.contains(&self.enter) {
            let possible = if has_spinner {
                listed(&values.iter().map(u8::to_string).collect::<Vec<_>>())
            } else {
                format!("{} to {max_total}", self.dice)
            };
            let reason = format!(
                "no piece could enter, since rolls are {possible}, and never {}",
                self.enter
            );
            return Err(RuleError::new("enter", reason));
        }
        if self.capture && values.len() == 1 {
            let reason = "every roll is the same, so the pieces would capture each other for ever";
            return Err(RuleError::new("capture", reason));
        }
        Ok(self)
    }

    /// Whether a roll is a single die, and a piece's state on a track is just its square.
    pub fn is_plain(&self) -> bool {
        let is_one_die = self.dice == 1 && self.spinner.is_empty();
        is_one_die && self.enter == 0 && self.three_sixes == ThreeSixes::Off && !self.capture
    }

    /// Every distinct throw, in ascending order of pips.
    pub fn throws(&self) -> Vec<Throw> {
        let faces = if self.spinner.is_empty() {
            (1..=self.faces).collect()
        } else {
            self.spinner.clone()
        };
        let mut counts = BTreeMap::<(u8, bool), u16>::new();
        for (total, ways) in count_totals(&faces, self.dice) {
            let earns_roll = if self.dice > 1 {
                total.common_face.is_some()
            } else {
                Some(&total.pips) == faces.last()
            };
            *counts
                .entry((total.pips, self.extra_roll && earns_roll))
                .or_default() += ways;
        }
        let mut throws = Vec::new();
        for (index, ((pips, rolls_again), ways)) in (0..).zip(counts) {
            throws.push(Throw {
                index,
                pips,
                rolls_again,
                ways,
            });
        }
        throws
    }

    /// The distinct totals that a roll can show, in ascending order.
    pub fn values(&self) -> Vec<u8> {
        let mut values: Vec<_> = self.throws().iter().map(|throw| throw.pips).collect();
        values.dedup();
        values
    }

    /// A short phrase for each rule in force. The finish is left out, because only tracks have one.
    pub fn phrases(&self) -> Vec<String> {
        let faces = counted(self.faces.into(), "face");
        let mut phrases = Vec::new();
        if !self.spinner.is_empty() {
            phrases.push(format!("a spinner of {}", spaced(&self.spinner)));
        } else if self.dice == 1 {
            phrases.push(format!("a die of {faces}"));
        } else {
            phrases.push(format!("{} dice of {faces}", self.dice));
        }
        if self.enter > 0 {
            phrases.push(format!("a {} to enter", self.enter));
        }
        if self.extra_roll {
            let values = self.values();
            let trigger = match self.dice {
                1 => format!("a {}", values[values.len() - 1]),
                2 => "doubles".to_owned(),
                _ => "triples".to_owned(),
            };
            phrases.push(format!("an extra roll on {trigger}"));
        }
        match self.three_sixes {
            ThreeSixes::Off => {}
            ThreeSixes::Restart => phrases.push("a restart after three in one turn".to_owned()),
            ThreeSixes::Cancel => {
                phrases.push("a cancelled turn after three in one turn".to_owned())
            }
        }
        if self.capture {
            phrases.push("capture".to_owned());
        }
        phrases
    }
}

/// The sum of one or more dice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DiceTotal {
    pips: u8,
    /// The face that every die shows, if they are all equal.
    common_face: Option<u8>,
}

/// Counts the ways to get each total from `dice` dice with the given faces.
fn count_totals(faces: &[u8], dice: u8) -> BTreeMap<DiceTotal, u16> {
    let mut totals = BTreeMap::new();
    for &face in faces {
        let total = DiceTotal {
            pips: face,
            common_face: Some(face),
        };
        *totals.entry(total).or_default() += 1;
    }
    for _ in 1..dice {
        for (total, ways) in std::mem::take(&mut totals) {
            for &face in faces {
                let next = DiceTotal {
                    pips: total.pips + face,
                    common_face: total.common_face.filter(|&common| common == face),
                };
                *totals.entry(next).or_default() += ways;
            }
        }
    }
    totals
}

/// Joins pips with spaces, as in "1 2 2 3".
pub(super) fn spaced(pips: &[u8]) -> String {
    pips.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
}

/// Parses a spinner such as "1 2 2 3" into sorted values. Empty text or "none" gives no values.
pub(super) fn parse_spinner(text: &str) -> Result<Vec<u8>, String> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Vec::new());
    }
    let words =
        text.split(|character: char| character.is_whitespace() || ",;[]".contains(character));
    let mut values: Vec<u8> = words
        .filter(|word| !word.is_empty())
        .map(parse_spinner_value)
        .collect::<Result<_, _>>()?;
    if values.len() > MAX_FACES.into() {
        return Err(format!("a spinner is limited to {MAX_FACES} values"));
    }
    values.sort_unstable();
    Ok(values)
}

fn parse_spinner_value(word: &str) -> Result<u8, String> {
    match word.parse() {
        Ok(pips) if pips <= MAX_PIPS => Ok(pips),
        _ => Err(format!(
            "{word:?} cannot be on a spinner; give whole numbers from 0 to {MAX_PIPS}, \
             such as \"1 2 2 3 5 8\""
        )),
    }
}
