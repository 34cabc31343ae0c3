//! The codes of throws, made in bulk from fair dice.

use super::codes::Codes;
use super::dice::{Dice, ROWS};
use super::lanes::{DiceRow, LANES};
use crate::support::random::Stream;

/// A source of codes, a row for each roll.
pub struct Thrower<'a> {
    codes: &'a Codes,
    pub dice: Dice,
    rows: [DiceRow; ROWS],
    /// 1 where the dice so far are alike, and else 0.
    alike: [DiceRow; ROWS],
}

impl<'a> Thrower<'a> {
    pub fn new(codes: &'a Codes, mut stream: Stream) -> Self {
        let blank = [[0; LANES]; ROWS];
        Self {
            codes,
            dice: Dice::new(codes.faces, &mut stream),
            rows: blank,
            alike: blank,
        }
    }

    #[inline]
    pub fn roll(&mut self) -> &[DiceRow] {
        match (self.codes.dice, self.codes.spinner.is_empty()) {
            (1, true) => return self.dice.roll(),
            (1, false) => self.spin(),
            _ => self.add_up(),
        }
        &self.rows
    }

    fn spin(&mut self) {
        let (spinner, codes) = (&self.codes.spinner, self.rows.as_flattened_mut());
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = self.dice.vectors.filter(|_| spinner.len() <= 16) {
            return proof.look_up(spinner, self.dice.roll().as_flattened(), codes);
        }
        let dice = self.dice.roll().as_flattened();
        codes
            .iter_mut()
            .zip(dice)
            .for_each(|(code, &die)| *code = spinner[usize::from(die)]);
    }

    /// Each loop is plain enough to compile to vectors.
    fn add_up(&mut self) {
        let Codes {
            dice: count,
            offset,
            ..
        } = *self.codes;
        let (totals, alike) = (self.rows.as_flattened_mut(), self.alike.as_flattened_mut());
        totals.copy_from_slice(self.dice.roll().as_flattened());
        if offset > 0 {
            alike.fill(1);
        }
        for earlier in 1..count {
            let dice = self.dice.roll().as_flattened();
            if offset > 0 {
                let all = alike.iter_mut().zip(&*totals).zip(dice);
                all.for_each(|((alike, &total), &die)| *alike &= u8::from(total == earlier * die));
            }
            totals
                .iter_mut()
                .zip(dice)
                .for_each(|(total, die)| *total += die);
        }
        if offset > 0 {
            totals
                .iter_mut()
                .zip(&*alike)
                .for_each(|(total, alike)| *total += alike * offset);
        }
    }
}
