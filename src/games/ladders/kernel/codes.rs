//! Throws as bytes.
//!
//! A throw's code is its pips less the fewest that a roll can have. With several dice, one that
//! rolls again has the `span` of pips added, so that in every case those have the highest codes.

use crate::games::ladders::rules::{Rules, Throw};

pub struct Codes {
    /// By code. Some may be of no throw.
    pub throws: Vec<Option<Throw>>,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub least_pips: u8,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub span: u8,
    /// What a throw that rolls again has added: 0, or the span.
    pub offset: u8,
    /// The least code that rolls again, if any does.
    pub first_again: Option<u8>,
    /// Of a die, or of the spinner.
    pub faces: u8,
    pub dice: u8,
    /// The code of each of a spinner's values.
    pub spinner: Vec<u8>,
}

impl Codes {
    /// `None` if they would not fit a byte.
    pub fn new(rules: &Rules, all: &[Throw]) -> Option<Self> {
        let least_pips = all[0].pips;
        let span = all[all.len() - 1].pips - least_pips + 1;
        let offset = if rules.dice > 1 && rules.extra_roll {
            span
        } else {
            0
        };
        let mut throws = vec![None; span.checked_add(offset)?.into()];
        let code =
            |throw: &Throw| throw.pips - least_pips + if throw.rolls_again { offset } else { 0 };
        all.iter()
            .for_each(|throw| throws[usize::from(code(throw))] = Some(*throw));
        Some(Self {
            throws,
            least_pips,
            span,
            offset,
            first_again: all.iter().filter(|throw| throw.rolls_again).map(code).min(),
            faces: if rules.spinner.is_empty() {
                rules.faces
            } else {
                rules.spinner.len() as u8
            },
            dice: rules.dice,
            spinner: rules.spinner.iter().map(|pips| pips - least_pips).collect(),
        })
    }
}
