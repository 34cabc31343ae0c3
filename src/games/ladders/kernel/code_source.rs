//! Generates the codes of throws in bulk, by summing fair dice or looking them up on a spinner.

use super::codes::Codes;
use super::dice::{Dice, ROWS};
use super::lanes::{DiceRow, LANES};
use crate::support::random::Stream;

/// A source of codes, a row for each roll.
pub struct CodeSource<'a> {
    codes: &'a Codes,
    pub dice: Dice,
    rows: [DiceRow; ROWS],
    /// For each roll, 1 if its dice so far are all equal, and otherwise 0.
    all_equal: [DiceRow; ROWS],
}

impl<'a> CodeSource<'a> {
    pub fn new(codes: &'a Codes, mut stream: Stream) -> Self {
        let blank = [[0; LANES]; ROWS];
        Self {
            codes,
            dice: Dice::new(codes.faces, &mut stream),
            rows: blank,
            all_equal: blank,
        }
    }

    /// Generates the next block of codes.
    #[inline]
    pub fn roll(&mut self) -> &[DiceRow] {
        match (self.codes.dice, self.codes.spinner.is_empty()) {
            (1, true) => return self.dice.roll(),
            (1, false) => self.spin(),
            _ => self.add_up(),
        }
        &self.rows
    }

    /// Fills `rows` from the spinner.
    fn spin(&mut self) {
        let spinner = &self.codes.spinner;
        let codes = self.rows.as_flattened_mut();
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = self.dice.vectors
            && spinner.len() <= super::avx2::SHUFFLE_ENTRIES
        {
            return proof.look_up(spinner, self.dice.roll().as_flattened(), codes);
        }
        let dice = self.dice.roll().as_flattened();
        codes
            .iter_mut()
            .zip(dice)
            .for_each(|(code, &die)| *code = spinner[usize::from(die)]);
    }

    /// Fills `rows` with sums of several dice. Each loop is simple enough for the compiler to
    /// vectorise.
    fn add_up(&mut self) {
        let Codes {
            dice: count,
            offset,
            ..
        } = *self.codes;
        let totals = self.rows.as_flattened_mut();
        let all_equal = self.all_equal.as_flattened_mut();
        totals.copy_from_slice(self.dice.roll().as_flattened());
        if offset > 0 {
            all_equal.fill(1);
        }
        for earlier in 1..count {
            let dice = self.dice.roll().as_flattened();
            if offset > 0 {
                let all = all_equal.iter_mut().zip(&*totals).zip(dice);
                all.for_each(|((all_equal, &total), &die)| {
                    *all_equal &= u8::from(total == earlier * die)
                });
            }
            totals
                .iter_mut()
                .zip(dice)
                .for_each(|(total, die)| *total += die);
        }
        if offset > 0 {
            totals
                .iter_mut()
                .zip(&*all_equal)
                .for_each(|(total, all_equal)| *total += all_equal * offset);
        }
    }
}
