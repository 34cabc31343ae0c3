//! The encoding of throws as bytes.
//!
//! A throw's *code* is its pips minus the lowest possible pips. With several dice, a throw that
//! rolls again also has `span` added. So under any rules, the throws that roll again have the
//! highest codes.

use crate::games::ladders::rules::{RaceRules, Throw};

/// The codes of all throws under one set of rules.
pub struct Codes {
    /// The throw for each code, or `None` for an unused code.
    pub throws: Vec<Option<Throw>>,
    /// The lowest total that a roll can show.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub min_pips: u8,
    /// The number of totals from the lowest to the highest, inclusive.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub span: u8,
    /// The amount added to the code of a throw that rolls again: either 0 or `span`.
    pub offset: u8,
    /// The lowest code that rolls again, if any does.
    pub first_extra_roll_code: Option<u8>,
    /// The number of faces on a die, or of values on the spinner.
    pub faces: u8,
    pub dice: u8,
    /// The code of each of a spinner's values.
    pub spinner: Vec<u8>,
}

impl Codes {
    /// Assigns codes to `all` the throws. Returns `None` if they do not fit in a byte.
    pub fn new(rules: &RaceRules, all: &[Throw]) -> Option<Self> {
        let min_pips = all[0].pips;
        let span = all[all.len() - 1].pips - min_pips + 1;
        let offset = if rules.dice > 1 && rules.extra_roll {
            span
        } else {
            0
        };
        let mut throws = vec![None; span.checked_add(offset)?.into()];
        let code =
            |throw: &Throw| throw.pips - min_pips + if throw.rolls_again { offset } else { 0 };
        for throw in all {
            throws[usize::from(code(throw))] = Some(*throw);
        }
        Some(Self {
            throws,
            min_pips,
            span,
            offset,
            first_extra_roll_code: all.iter().filter(|throw| throw.rolls_again).map(code).min(),
            faces: if rules.spinner.is_empty() {
                rules.faces
            } else {
                rules.spinner.len() as u8
            },
            dice: rules.dice,
            spinner: rules.spinner.iter().map(|pips| pips - min_pips).collect(),
        })
    }
}
