//! The one small table of means that shows a run in the terminal.

use crate::model::spec::{CellId, FactorId, Metric, Study};
use crate::model::table::{Field, Tabular};
use crate::model::wording;
use crate::pipeline::results::{MissingData, Results};
use crate::report::findings::{Findings, Focus};
use crate::report::leading_metric::leading_metric;
use crate::report::table::run_files::CsvFile;
use crate::report::table::summary::SummaryRow;
use crate::report::table::sweep;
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

/// A table, with the cell that each of its first rows is about, as far as rows are cells.
pub struct MeansTable {
    pub table: Tabular,
    pub row_cells: Vec<CellId>,
}

impl From<Tabular> for MeansTable {
    fn from(table: Tabular) -> Self {
        Self {
            table,
            row_cells: Vec::new(),
        }
    }
}

pub fn table(findings: &Findings) -> MeansTable {
    let results = findings.analysis.results;
    let mut metrics = results.headlines();
    let is_varying = |metric: &&&Metric| results.constant(metric).is_none();
    let varying_metrics = metrics.iter().filter(is_varying).count();
    metrics.truncate(varying_metrics.clamp(1, MAX_METRICS));
    let cells = results.cells.len();
    let is_tall = cells <= MAX_CELLS_AS_COLUMNS && varying_metrics > MAX_METRICS;
    let mut means = if cells == 1 || is_tall {
        column_per_cell(results).into()
    } else if let Some(table) = two_way(results) {
        table.into()
    } else if let Some(found) = &findings.sweep
        && cells > MAX_LISTED_CELLS
    {
        MeansTable {
            table: sweep::ranking(results, found),
            row_cells: vec![found.ranked[0]],
        }
    } else {
        row_per_cell(results, &metrics)
    };
    means.table = means.table.shortened();
    means
}

/// The table, with the keys to its marks as notes.
pub fn with_keys(findings: &Findings) -> Tabular {
    let mut table = table(findings).table;
    let shown = table.texts().concat().concat();
    table
        .notes
        .extend(keys_to_marks(findings.analysis.results, &shown));
    table
}

/// The explanations of the missing-data marks that appear in the `shown` text.
pub fn keys_to_marks(results: &Results, shown: &str) -> Vec<String> {
    let cells = results.study.all_cells();
    let missing_data: MissingData = results
        .headlines()
        .iter()
        .map(|metric| results.missing_data_of(&cells, metric))
        .sum();
    let mut keys = missing_data.keys();
    // Each key starts with its mark.
    keys.retain(|key| key.starts_with(|mark| shown.contains(mark)));
    keys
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
        if results.cells.len() == 1 {
            table.headings.extend([String::new(), String::new()]);
        } else {
            let name = results.study.nickname(cell, &results.varying);
            table.headings.extend([name, "exactly".to_owned()]);
        }
    }
    for metric in results.headlines() {
        let mut row = vec![Field::text(&metric.name)];
        for cell in results.cells.keys() {
            let mut exact = exact(results, cell, metric);
            if exact.number.is_some() && results.cells.len() == 1 {
                exact.text.insert_str(0, "exactly ");
            }
            row.extend([mean(results, cell, metric), exact]);
        }
        table.rows.push(row);
    }
    table.without_empty_columns()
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

/// The cells that get a row. If there are too many, those are the cells of the largest size, or else
/// cells from all along the sweep.
fn listed_cells(results: &Results) -> Vec<CellId> {
    if results.cells.len() <= MAX_ROWS_ON_SCREEN {
        return results.study.all_cells();
    }
    let cells = Focus::new(results).cells;
    if cells.len() <= MAX_ROWS_ON_SCREEN {
        return cells;
    }
    let evenly_spaced = |row: usize| cells[row * (cells.len() - 1) / (MAX_ROWS_ON_SCREEN - 1)];
    (0..MAX_ROWS_ON_SCREEN).map(evenly_spaced).collect()
}

/// A row for each cell that fits. Each metric has a column of means, and the first has one of exact values.
fn row_per_cell(results: &Results, metrics: &[&Metric]) -> MeansTable {
    let cells = listed_cells(results);
    let mut headings: Vec<&str> = metrics.iter().map(|metric| metric.name.as_str()).collect();
    headings.insert(headings.len().min(1), "exactly");
    let mut table = Tabular::with_factors(&results.study, &results.varying, headings);
    for &cell in &cells {
        let mut row = Field::levels(&results.study, cell, &results.varying);
        let mut metrics = metrics.iter();
        match metrics.next() {
            Some(first) => row.extend([mean(results, cell, first), exact(results, cell, first)]),
            None => row.push(Field::default()),
        }
        row.extend(metrics.map(|metric| mean(results, cell, metric)));
        table.rows.push(row);
    }
    if results.cells.len() > cells.len() {
        let file = |metric: &&Metric| CsvFile::summarising(metric).name().to_owned();
        let mut files: Vec<String> = metrics.iter().map(file).collect();
        files.sort();
        files.dedup();
        let more = counted((results.cells.len() - cells.len()) as u64, "more cell");
        table
            .notes
            .push(format!("… and {more} in {}", wording::listed(&files)));
    }
    MeansTable {
        table: table.without_empty_columns(),
        row_cells: cells,
    }
}
