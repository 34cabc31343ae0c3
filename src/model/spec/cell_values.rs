//! A cell's value for each factor of its study.

use std::ops::Index;

use super::ids::FactorId;
use super::value::Value;

/// A cell's value for each factor, which is `None` for a setting of an agent that does not play.
///
/// Only the values that exist are stored. In a round robin each player may add a factor, and a cell
/// has values for only two players.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CellValues {
    /// In the order of the factors. Each value is `Some`, so that indexing can lend an `Option`.
    present: Vec<(FactorId, Option<Value>)>,
    factor_count: usize,
}

impl CellValues {
    /// The values of a cell that has none yet.
    pub fn empty(factor_count: usize) -> Self {
        Self {
            present: Vec::new(),
            factor_count,
        }
    }

    pub fn factor_count(&self) -> usize {
        self.factor_count
    }

    pub fn set(&mut self, factor: FactorId, value: Option<Value>) {
        match (self.search(factor), value.is_some()) {
            (Ok(index), true) => self.present[index].1 = value,
            (Ok(index), false) => _ = self.present.remove(index),
            (Err(index), true) => self.present.insert(index, (factor, value)),
            (Err(_), false) => {}
        }
    }

    /// Adds the value of one more factor.
    pub fn push(&mut self, value: Option<Value>) {
        self.set(FactorId(self.factor_count), value);
        self.factor_count += 1;
    }

    /// The value of every factor, in order.
    pub fn iter(&self) -> impl Iterator<Item = Option<&Value>> {
        let mut present = self.present.iter().peekable();
        (0..self.factor_count).map(move |index| {
            let (_, value) = present.next_if(|(factor, _)| factor.0 == index)?;
            value.as_ref()
        })
    }

    /// The factors that have a value, with that value.
    pub fn present(&self) -> impl Iterator<Item = (FactorId, &Value)> {
        let present = self.present.iter();
        present.filter_map(|(factor, value)| Some((*factor, value.as_ref()?)))
    }

    pub fn present_mut(&mut self) -> impl Iterator<Item = (FactorId, &mut Value)> {
        let present = self.present.iter_mut();
        present.filter_map(|(factor, value)| Some((*factor, value.as_mut()?)))
    }

    fn search(&self, factor: FactorId) -> Result<usize, usize> {
        // Most cells have every value, or at least the first ones.
        match self.present.get(factor.0) {
            Some((stored, _)) if *stored == factor => Ok(factor.0),
            _ => self.present.binary_search_by_key(&factor, |entry| entry.0),
        }
    }
}

impl Index<FactorId> for CellValues {
    type Output = Option<Value>;

    fn index(&self, factor: FactorId) -> &Option<Value> {
        match self.search(factor) {
            Ok(index) => &self.present[index].1,
            Err(_) => &None,
        }
    }
}

impl FromIterator<Option<Value>> for CellValues {
    fn from_iter<I: IntoIterator<Item = Option<Value>>>(values: I) -> Self {
        let mut collected = Self::default();
        for value in values {
            collected.push(value);
        }
        collected.present.shrink_to_fit();
        collected
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    #[test]
    fn the_values_behave_as_a_plain_list_does() {
        let mut stream = Stream::keyed(1, 1);
        let mut plain: Vec<Option<Value>> = vec![None; 6];
        let mut values = CellValues::empty(plain.len());
        for _ in 0..500 {
            let factor = (stream.next_u64() % 6) as usize;
            let number = (stream.next_u64() % 3) as i64;
            plain[factor] = (number > 0).then_some(Value::Int(number));
            values.set(FactorId(factor), plain[factor].clone());
            assert!(values.iter().eq(plain.iter().map(Option::as_ref)));
            assert!((0..6).all(|index| values[FactorId(index)] == plain[index]));
            assert_eq!(values, plain.iter().cloned().collect());
        }
    }
}
