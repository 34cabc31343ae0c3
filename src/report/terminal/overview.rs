//! The one small table of means that shows a run in the terminal.

use crate::model::spec::{CellId, FactorId, Metric, Study};
use crate::model::table::{Field, Tabular};
use crate::model::wording;
use crate::pipeline::results::{MissingData, Results};
use crate::report::leading_metric::leading_metric;
use crate::report::table::run_files::CsvFile;
use crate::report::table::summary::SummaryRow;
use crate::support::console::MAX_ROWS_ON_SCREEN;
use crate::support::console::counted;

/// No more metrics than this fit across a terminal, beside the factors.
const MAX_METRICS: usize = 3;
/// If there are too many metrics and at most this many cells, the cells become the columns.
const MAX_CELLS_AS_COLUMNS: usize = 3;
/// More cells than this are shown as a two-way table, if they make one that fits.
const MAX_LISTED_CELLS: usize = 12;
/// No more columns than this of a two-way table fit across a terminal.
const MAX_TWO_WAY_COLUMNS: usize = 7;

pub fn table(results: &Results) -> Tabular {
    let mut metrics = results.headlines();
    let is_varying = |metric: &&&Metric| results.constant(metric).is_none();
    let varying_metrics = metrics.iter().filter(is_varying).count();
    metrics.truncate(varying_metrics.clamp(1, MAX_METRICS));
    let cells = results.cells.len();
    let table = if cells == 1 || (cells <= MAX_CELLS_AS_COLUMNS && varying_metrics > MAX_METRICS) {
        column_per_cell(results)
    } else {
        two_way(results).unwrap_or_else(|| row_per_cell(results, &metrics))
    };
    let mut table = table.shortened();
    table.notes.extend(footnotes(results, &table));
    table
}

/// The explanations of the missing-data marks that appear in `table`.
fn footnotes(results: &Results, table: &Tabular) -> Vec<String> {
    let cells = results.study.all_cells();
    let missing_data: MissingData = results
        .headlines()
        .iter()
        .map(|metric| results.missing_data_of(&cells, metric))
        .sum();
    let text = table.texts().concat().concat();
    let mut footnotes = missing_data.keys();
    // Each footnote starts with its mark.
    footnotes.retain(|footnote| footnote.starts_with(|mark| text.contains(mark)));
    footnotes
}

fn mean(results: &Results, cell: CellId, metric: &Metric) -> Field {
    match SummaryRow::new(results, cell, metric) {
        Some(row) if row.has_values() => row.marked_mean(),
        Some(row) => row.mean(),
        None => Field::default(),
    }
}

fn exact(results: &Results, cell: CellId, metric: &Metric) -> Field {
    SummaryRow::new(results, cell, metric)
        .map(|row| row.exact())
        .unwrap_or_default()
}

/// A row for each headline metric. Each cell has a column of means and one of exact values.
fn column_per_cell(results: &Results) -> Tabular {
    let mut table = Tabular::default();
    table.headings.push(String::new());
    for cell in results.cells.keys() {
        let name = if results.cells.len() > 1 {
            results.study.nickname(cell, &results.varying)
        } else {
            String::new()
        };
        table.headings.extend([name, String::new()]);
    }
    for metric in results.headlines() {
        let mut row = vec![Field::text(&metric.name)];
        for cell in results.cells.keys() {
            let mut exact = exact(results, cell, metric);
            if exact.number.is_some() {
                exact.text.insert_str(0, "exactly ");
            }
            row.extend([mean(results, cell, metric), exact]);
        }
        table.rows.push(row);
    }
    table
}

/// One side of a two-way table: a factor, and the cells at each of its levels.
struct TableSide {
    factor: FactorId,
    levels: Vec<Vec<CellId>>,
}

impl TableSide {
    fn new(study: &Study, factor: FactorId) -> Self {
        let levels = study.group(&study.all_cells(), &[factor]);
        Self { factor, levels }
    }
}

/// The leading metric by two factors, if there are just two and they give many cells that fit.
fn two_way(results: &Results) -> Option<Tabular> {
    let study = &results.study;
    let &[first, second] = &results.varying[..] else {
        return None;
    };
    let metric = leading_metric(results)?;
    let mut sides = [first, second].map(|factor| TableSide::new(study, factor));
    // A factor with named levels goes across, or else the one with fewer levels.
    sides.sort_by_key(|side| {
        let is_numeric = study.cells[CellId(0)].number(side.factor).is_some();
        (is_numeric, side.levels.len())
    });
    let [across, mut down] = sides;
    if study.cells.len() <= MAX_LISTED_CELLS
        || across.levels.len() > MAX_TWO_WAY_COLUMNS
        || down.levels.len() > MAX_ROWS_ON_SCREEN
    {
        return None;
    }
    let number = |cells: &[CellId]| study.cells[cells[0]].number(down.factor);
    down.levels.sort_by(|a, b| {
        number(a)
            .partial_cmp(&number(b))
            .expect("levels are finite")
    });

    let mut table = Tabular::default();
    table.headings.push(metric.name.clone());
    for column in &across.levels {
        table
            .headings
            .push(study.nickname(column[0], &[across.factor]));
    }
    for row in &down.levels {
        let mut fields = vec![Field::text(study.nickname(row[0], &[down.factor]))];
        for column in &across.levels {
            fields.push(match row.iter().find(|cell| column.contains(cell)) {
                Some(&cell) => mean(results, cell, metric),
                None => Field::default(),
            });
        }
        table.rows.push(fields);
    }
    Some(table)
}

/// A row for each of the first cells. Each metric has a column of means and one of exact values.
fn row_per_cell(results: &Results, metrics: &[&Metric]) -> Tabular {
    let headings = metrics
        .iter()
        .flat_map(|metric| [metric.name.as_str(), "exactly"]);
    let mut table = Tabular::with_factors(&results.study, &results.varying, headings);
    for cell in results.cells.keys().take(MAX_ROWS_ON_SCREEN) {
        let mut row = Field::levels(&results.study, cell, &results.varying);
        for metric in metrics {
            row.extend([mean(results, cell, metric), exact(results, cell, metric)]);
        }
        table.rows.push(row);
    }
    if results.cells.len() > MAX_ROWS_ON_SCREEN {
        let file = |metric: &&Metric| CsvFile::summarising(metric).name().to_owned();
        let mut files: Vec<String> = metrics.iter().map(file).collect();
        files.sort();
        files.dedup();
        let more = counted(
            (results.cells.len() - MAX_ROWS_ON_SCREEN) as u64,
            "more cell",
        );
        table
            .notes
            .push(format!("… and {more} in {}", wording::listed(&files)));
    }
    table.without_empty_columns()
}
