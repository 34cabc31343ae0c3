//! The numbers in some rows, gathered by size.

use super::columns::Named;
use crate::import::table::unit::Measure;
use crate::import::table::{Column, Row};
use crate::support::error::Result;

/// Rows with their numbers, from the smallest sizes up.
pub struct Samples<'a> {
    /// Those of each row, one after another.
    sizes: Vec<f64>,
    values: Vec<(Row<'a>, f64)>,
}

impl<'a> Samples<'a> {
    pub fn read(rows: &[Row<'a>], sizes: &[Named], y: Column, measure: Measure) -> Result<Self> {
        let magnitude = |row: &Row, column: Column| match row.quantity(column)? {
            (..0.0, _) => Err(row.error(column, "is negative; sizes and costs are 0 or more")),
            quantity => Ok(quantity),
        };
        let (mut all_sizes, mut values) = (Vec::new(), Vec::new());
        for row in rows {
            for (_, x) in sizes {
                all_sizes.push(magnitude(row, *x)?.0);
            }
            match magnitude(row, y)? {
                (value, own) if own == measure || value == 0.0 => values.push((*row, value)),
                _ => return Err(row.error(y, "has not the kind of unit that the first row has; give every value a unit, or none")),
            }
        }
        let of_row = |index: usize| &all_sizes[index * sizes.len()..][..sizes.len()];
        let mut order: Vec<(f64, usize)> = (0..rows.len())
            .map(|index| (of_row(index)[0], index))
            .collect();
        let rest = |index: usize| &of_row(index)[1..];
        order.sort_by(|a, b| {
            (a.0, rest(a.1))
                .partial_cmp(&(b.0, rest(b.1)))
                .expect("they are finite")
        });
        Ok(Samples {
            sizes: order
                .iter()
                .flat_map(|&(_, index)| of_row(index))
                .copied()
                .collect(),
            values: order.iter().map(|&(_, index)| values[index]).collect(),
        })
    }

    pub fn by_size(&self) -> impl Iterator<Item = (&[f64], &[(Row<'a>, f64)])> {
        let mut sizes = self
            .sizes
            .chunks(self.sizes.len() / self.values.len())
            .peekable();
        let mut rest = &self.values[..];
        std::iter::from_fn(move || {
            let size = sizes.next()?;
            let count = 1 + std::iter::from_fn(|| sizes.next_if_eq(&size)).count();
            Some((size, rest.split_off(..count)?))
        })
    }
}
