//! The columns of a paired comparison of two cells, for the CSV files and the page.

use std::io::{self, Write};

use super::csv::{CsvWriter, FactorFields};
use crate::model::spec::{CellId, Value};
use crate::model::table::WARNING_HEADING;
use crate::model::table::{Field, TableColumn};
use crate::model::wording;
use crate::pipeline::analysis::{Comparison, Pair};
use crate::pipeline::results::Results;

/// Whether a table has differences or ratios.
#[derive(Clone, Copy)]
pub enum EffectKind {
    Difference,
    Ratio,
}

pub struct ComparisonRow<'a> {
    pub results: &'a Results,
    pub comparison: &'a Comparison<'a>,
}

type ComparisonColumn<'a> = TableColumn<ComparisonRow<'a>>;

impl EffectKind {
    fn heading(self) -> &'static str {
        match self {
            Self::Difference => "difference",
            Self::Ratio => "ratio",
        }
    }

    /// The columns of `comparisons.csv` or `ratios.csv`.
    fn data_columns<'a>(self) -> Vec<ComparisonColumn<'a>> {
        vec![
            metric_column(),
            ComparisonColumn::text("over", ComparisonRow::factor_name),
            ComparisonColumn::text("level_a", |row| row.level(row.comparison.pair.a)),
            ComparisonColumn::text("level_b", |row| row.level(row.comparison.pair.b)),
            ComparisonColumn::count("count", |row| row.comparison.effect.count),
            ComparisonColumn::number(self.heading(), |row| row.comparison.effect.estimate.value),
            ComparisonColumn::number("ci_low", |row| row.comparison.effect.estimate.low),
            ComparisonColumn::number("ci_high", |row| row.comparison.effect.estimate.high),
            ComparisonColumn::number("p_value", |row| row.comparison.p_value()),
        ]
    }

    /// The columns of the page's table, which follow the factors of cell b.
    pub fn page_columns<'a>(self) -> Vec<ComparisonColumn<'a>> {
        let operator = match self {
            Self::Difference => "minus",
            Self::Ratio => "divided by",
        };
        let effect = match self {
            Self::Difference => ComparisonRow::difference,
            Self::Ratio => ComparisonRow::ratio,
        };
        vec![
            ComparisonColumn::text(operator, ComparisonRow::baseline),
            metric_column(),
            ComparisonColumn::formatted(self.heading(), effect),
            ComparisonColumn::formatted("chance", ComparisonRow::p_value),
            ComparisonColumn::text(WARNING_HEADING, ComparisonRow::warnings),
        ]
    }
}

fn metric_column<'a>() -> ComparisonColumn<'a> {
    ComparisonColumn::text("metric", |row| row.comparison.metric.name.clone())
}

impl ComparisonRow<'_> {
    fn cells(&self) -> [CellId; 2] {
        [self.comparison.pair.a, self.comparison.pair.b]
    }

    /// The name of the factor in which the two cells differ.
    fn factor_name(&self) -> String {
        self.results.study.factors[self.comparison.pair.over]
            .name
            .clone()
    }

    /// The value in `cell` of the factor in which the two cells differ.
    fn level(&self, cell: CellId) -> String {
        let level = self.results.study.cells[cell].level(self.comparison.pair.over);
        level.map(Value::to_string).unwrap_or_default()
    }

    /// What sets cell a apart from cell b.
    fn baseline(&self) -> String {
        let study = &self.results.study;
        study.describe(self.comparison.pair.a, &study.varying(&self.cells()))
    }

    fn difference(&self) -> Field {
        Field::estimate(self.comparison.metric, self.comparison.effect.estimate)
    }

    fn ratio(&self) -> Field {
        let estimate = self.comparison.effect.estimate;
        Field::interval(wording::ratio(estimate), estimate)
    }

    fn p_value(&self) -> Field {
        Field::number(self.comparison.p_value(), wording::p_value)
    }

    fn warnings(&self) -> String {
        let metric = self.comparison.metric;
        self.results.missing_data_of(&self.cells(), metric).words()
    }
}

pub fn write_csv(
    results: &Results,
    kind: EffectKind,
    comparisons: &[Comparison],
    out: &mut dyn Write,
) -> io::Result<()> {
    let columns = kind.data_columns();
    let mut writer = CsvWriter::new(out, &results.study, &columns)?;
    for comparison in comparisons {
        let Pair { over, a, b } = comparison.pair;
        let factors = FactorFields::shared_by(&results.study, &[a, b], &[over]);
        writer.write_row(
            &factors,
            &columns,
            &ComparisonRow {
                results,
                comparison,
            },
        )?;
    }
    writer.finish()
}
