//! Reads the sizes and values of some rows, and groups the repeats of each size.

use itertools::Itertools;

use super::named_column::NamedColumn;
use crate::import::table::unit::Measure;
use crate::import::table::{InputColumn, InputRow};
use crate::stats::growth::{Measurement, Stat};
use crate::support::error::Result;

/// A measured value and the row that it came from.
#[derive(Clone, Copy)]
pub struct RowValue<'a> {
    pub row: InputRow<'a>,
    pub value: f64,
}

/// The sizes and values of some rows, sorted by size.
pub struct Samples<'a> {
    /// The sizes of all rows in one flat list, with one entry per column of sizes for each row.
    sizes: Vec<f64>,
    values: Vec<RowValue<'a>>,
}

impl<'a> Samples<'a> {
    /// Reads the columns `sizes` and `y`. Every nonzero value must have a unit of `measure`.
    pub fn read(
        rows: &[InputRow<'a>],
        sizes: &[NamedColumn],
        y: InputColumn,
        measure: Measure,
    ) -> Result<Self> {
        let mut all_sizes = Vec::new();
        let mut values = Vec::new();
        for &row in rows {
            for size in sizes {
                let (size, _) = non_negative_quantity(row, size.column)?;
                all_sizes.push(size);
            }
            let (value, row_measure) = non_negative_quantity(row, y)?;
            if row_measure != measure && value != 0.0 {
                let problem = "has a different kind of unit from the first row; \
                               give every value a unit, or none";
                return Err(row.error(y, problem));
            }
            values.push(RowValue { row, value });
        }
        let row_sizes = |index: usize| &all_sizes[index * sizes.len()..][..sizes.len()];
        // The first size is copied beside each index, so that most comparisons need no lookup.
        let mut order: Vec<(f64, usize)> = (0..rows.len())
            .map(|index| (row_sizes(index)[0], index))
            .collect();
        let sort_key = |&(first, index): &(f64, usize)| (first, &row_sizes(index)[1..]);
        order.sort_by(|a, b| {
            sort_key(a)
                .partial_cmp(&sort_key(b))
                .expect("sizes are finite")
        });
        Ok(Samples {
            sizes: order
                .iter()
                .flat_map(|&(_, index)| row_sizes(index))
                .copied()
                .collect(),
            values: order.iter().map(|&(_, index)| values[index]).collect(),
        })
    }

    /// Each distinct combination of sizes with its repeats, from the smallest up.
    pub fn by_size(&self) -> impl Iterator<Item = (&[f64], &[RowValue<'a>])> {
        let sizes_per_row = self.sizes.len() / self.values.len();
        let mut rest = &self.values[..];
        self.sizes
            .chunks(sizes_per_row)
            .dedup_with_count()
            .map(move |(count, sizes)| {
                let (repeats, later) = rest.split_at(count);
                rest = later;
                (sizes, repeats)
            })
    }

    /// One measurement for each size, with its repeats combined by `stat`.
    pub fn measurements(&self, stat: Stat) -> Vec<Measurement> {
        self.by_size()
            .map(|(sizes, repeats)| {
                let values = repeats.iter().map(|repeat| repeat.value);
                Measurement::of(sizes.to_vec(), values, stat)
            })
            .collect()
    }

    /// Whether any value is not a whole number.
    pub fn has_fractions(&self) -> bool {
        self.values.iter().any(|repeat| repeat.value.fract() != 0.0)
    }
}

/// Reads a field as [`InputRow::quantity`] does, but rejects a negative number.
fn non_negative_quantity(row: InputRow, column: InputColumn) -> Result<(f64, Measure)> {
    let (amount, measure) = row.quantity(column)?;
    if amount < 0.0 {
        return Err(row.error(column, "is negative; sizes and costs are 0 or more"));
    }
    Ok((amount, measure))
}
