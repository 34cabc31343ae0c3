//! Stores the calls of some functions as an ordinary run folder, with the config that would repeat them.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::function_search::MeasuredFunction;
use super::request::FunctionRequest;
use super::sweep::Sweep;
use crate::pipeline::registry::Registry;
use crate::pipeline::run::store_probes;
use crate::programs::functions::Target;
use crate::programs::functions::kind::NAME;
use crate::programs::growth_folder::{GrowthFolder, claim_table, config_line, config_start};
use crate::support::error::{Error, Result};
use crate::support::group_by::group_by;

/// One `[[params]]` table: some sizes of one case, which differ only in the last size.
struct SizeTable<'a> {
    function: &'a MeasuredFunction,
    sweep: &'a Sweep,
    points: Vec<&'a Vec<u64>>,
}

/// Makes a new run folder in `out`, and returns the path of the config in it. `notes` are sentences
/// for the report. Each of the `unmeasured` functions is stored as one failed trial.
pub fn save(
    functions: &[&MeasuredFunction],
    unmeasured: &[(&Target, &Error)],
    notes: &[String],
    request: &FunctionRequest,
    out: &Path,
    registry: &Registry,
) -> Result<PathBuf> {
    let tables: Vec<SizeTable> = functions
        .iter()
        .flat_map(|function| size_tables(function, request))
        .collect();
    let count = functions.len() + unmeasured.len();
    let (title, words) = match functions {
        [only] if count == 1 => (
            format!("How does {} grow?", only.target),
            vec![
                only.target.file.display().to_string(),
                only.target.name.replace('.', "-"),
            ],
        ),
        _ => (
            format!("How do {count} functions grow?"),
            vec![format!("{count}-functions")],
        ),
    };
    let mut text = config_start(NAME, &title);
    if !notes.is_empty() {
        text += &config_line("notes", notes.to_vec());
    }
    text.extend(tables.iter().map(|table| table.text(request)));
    // A config cannot name a file that does not exist.
    let mut unmeasured = unmeasured.to_vec();
    unmeasured.retain(|(target, _)| request.folder.join(&target.file).is_file());
    for (target, _) in &unmeasured {
        text += "\n[[params]]\n";
        text += &config_line("function", target.to_string());
        text += &config_line("trials", 1);
    }
    text += &claim_tables(functions, !unmeasured.is_empty(), request);
    let GrowthFolder {
        folder,
        config_path,
        plan,
    } = GrowthFolder::create(out, &words, &text, &request.folder, registry)?;

    let mut probes = Vec::new();
    let mut failures: Vec<(_, &Error)> = Vec::new();
    let points = tables
        .iter()
        .flat_map(|table| table.points.iter().map(|&sizes| (table.sweep, sizes)));
    let cells: Vec<_> = plan.study.cells.keys().collect();
    let (measured_cells, other_cells) = cells.split_at(cells.len() - unmeasured.len());
    for (&cell, &(_, error)) in other_cells.iter().zip(&unmeasured) {
        failures.push((cell, error));
    }
    for (&cell, (sweep, sizes)) in measured_cells.iter().zip_eq(points) {
        match sweep.points.get(sizes) {
            Some(trials) => {
                probes.extend(trials[..sweep.trials()].iter().map(|probe| (cell, probe)))
            }
            None => failures.push((cell, &sweep.failures[sizes].error)),
        }
    }
    store_probes(&plan, &folder, &probes, &failures)?;
    Ok(config_path)
}

fn size_tables<'a>(
    function: &'a MeasuredFunction,
    request: &FunctionRequest,
) -> Vec<SizeTable<'a>> {
    let has_claim = request.time_claim.is_some() || request.space_claim.is_some();
    let mut tables = Vec::new();
    for sweep in &function.sweeps {
        let points = sweep.points.keys().chain(sweep.unfinished_call(has_claim));
        for points in group_by(points, |sizes| sizes[..sizes.len() - 1].to_vec()) {
            tables.push(SizeTable {
                function,
                sweep,
                points,
            });
        }
    }
    tables
}

impl SizeTable<'_> {
    fn text(&self, request: &FunctionRequest) -> String {
        let function = self.function;
        let mut text = "\n[[params]]\n".to_owned();
        text += &config_line("function", function.target.to_string());
        text += &match &request.setup {
            Some(setup) => config_line("setup", setup.clone()),
            None => config_line("args", function.arguments.to_string()),
        };
        if function.uses_valgrind {
            text += &config_line("valgrind", true);
        }
        text += &config_line("case", self.sweep.case.clone());
        let names = function.arguments.size_names();
        for (index, name) in names.iter().enumerate() {
            text += &if index + 1 < names.len() {
                config_line(name, self.points[0][index] as i64)
            } else {
                config_line(
                    name,
                    self.points
                        .iter()
                        .map(|sizes| sizes[index] as i64)
                        .collect_vec(),
                )
            };
        }
        text + &config_line("trials", self.sweep.trials().max(1) as i64)
    }
}

/// What would help with an inconclusive verdict, since the sizes were not the user's choice.
fn advice(functions: &[&&MeasuredFunction], request: &FunctionRequest) -> &'static str {
    let sweeps = || functions.iter().flat_map(|function| &function.sweeps);
    let sizes = sweeps().flat_map(|sweep| sweep.points.keys()).flatten();
    let next_size = sizes.max().map_or(0, |largest| largest.saturating_mul(2));
    if sweeps().all(Sweep::is_limited_by_an_error) {
        "fix the error that stops the function on larger inputs"
    } else if request.to.is_some_and(|to| next_size > to) {
        "raise --to"
    } else {
        "raise --budget (a budget above 60 seconds also allows larger sizes)"
    }
}

/// The `[[claims]]` tables. Functions with the same metrics and sizes share them.
fn claim_tables(
    functions: &[&MeasuredFunction],
    has_unmeasured: bool,
    request: &FunctionRequest,
) -> String {
    let key = |function: &&&MeasuredFunction| {
        (
            function.metrics().time.name,
            function.arguments.size_names(),
            function.has_fixed_case,
        )
    };
    let groups = group_by(functions, key);
    let mut text = String::new();
    for group in &groups {
        let first = group[0];
        let metrics = first.metrics();
        for (metric, claim) in [
            (&metrics.time, &request.time_claim),
            (&metrics.space, &request.space_claim),
        ] {
            let Some(claim) = claim else { continue };
            let sizes = first.arguments.size_names();
            text += "\n";
            text += &claim_table(&metric.name, sizes, claim, advice(group, request));
            if !first.has_fixed_case {
                text += &config_line("worst_of", "case");
            }
            if groups.len() > 1 || has_unmeasured {
                text += &config_line(
                    "where.function",
                    group
                        .iter()
                        .map(|function| function.target.to_string())
                        .collect_vec(),
                );
            }
        }
    }
    text
}
