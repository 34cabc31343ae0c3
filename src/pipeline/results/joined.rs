//! Several runs as one sweep, in which the run is one more parameter.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::run::Results;
use super::selection::Selection;
use crate::model::spec::{
    CellId, CellSpec, Factor, FactorId, Metric, Param, Role, Scale, Study, Value, Values,
};
use crate::support::error::{Error, Result, unknown_among};

/// The name of the factor that says which run a cell comes from.
const RUN_FACTOR: &str = "run";

/// The results of several runs of one kind, with a study that covers them all.
pub struct Joined {
    pub runs: Vec<Results>,
    /// A study with every factor, metric and cell of the runs.
    pub study: Study,
}

impl Joined {
    /// Reads one or more run folders, without changing them. `params_of` gives the parameters of a
    /// kind.
    pub fn read<'a>(folders: &[PathBuf], params_of: impl Fn(&str) -> &'a [Param]) -> Result<Self> {
        let runs: Vec<Results> = folders.iter().map(Results::read).collect::<Result<_>>()?;
        let mut study = Study {
            cells: Default::default(),
            metrics: Vec::new(),
            ..runs[0].study.clone()
        };
        for run in &runs {
            if run.study.kind != study.kind {
                return Err(Error::new(format!(
                    "{} is a run of {} and {} is a run of {}, so they measure different things; \
                     show them separately",
                    folders[0].display(),
                    study.kind,
                    run.folder.path.display(),
                    run.study.kind
                )));
            }
            for factor in &run.study.factors {
                if study.factor(&factor.name).is_none() {
                    study.factors.push(factor.clone());
                }
            }
            for name in &run.study.replicates {
                if !study.replicates.contains(name) {
                    study.replicates.push(name.clone());
                }
            }
            for metric in &run.metrics {
                if study.metrics.iter().all(|known| known.name != metric.name) {
                    study.metrics.push(metric.clone());
                }
            }
        }
        for run in &runs {
            for cell in &run.study.cells {
                let cell = with_joined_factors(cell, &run.study, &study);
                study.cells.push(cell);
            }
        }
        let mut joined = Self { runs, study };
        joined.fill_in_defaults(params_of(&joined.study.kind));
        if folders.len() > 1 {
            joined.add_run_factor(distinct_names(folders)?);
        }
        Ok(joined)
    }

    /// Gives the default to cells that have no value for a parameter that was added to the kind
    /// later. A run that left such a parameter alone has no column for it.
    fn fill_in_defaults(&mut self, params: &[Param]) {
        let defaults = Values::defaults(params);
        for param in params.iter().filter(|param| param.is_added_later) {
            let Some(factor) = self.study.factor(&param.name) else {
                continue;
            };
            for cell in self.study.cells.iter_mut() {
                if cell.values[factor].is_none() {
                    cell.values
                        .set(factor, Some(param.default_value(&defaults)));
                }
            }
        }
    }

    /// The selection of every cell of every run.
    pub fn whole(&self) -> Selection<'_> {
        Selection::all_cells(&self.runs, &self.study)
    }

    /// Fails if a run lacks `metric`, or has it with another scale or unit.
    pub fn share(&self, metric: &Metric) -> Result<()> {
        for run in &self.runs {
            let reason = match run.metric(&metric.name) {
                None => unknown_among(
                    "metric",
                    &metric.name,
                    run.metrics.iter().map(|known| &known.name),
                ),
                Some(in_run)
                    if (in_run.scale == Scale::YesNo) != (metric.scale == Scale::YesNo) =>
                {
                    format!(
                        "`{}` is a yes/no metric in one run and a number in another, so they \
                         cannot be shown together",
                        metric.name
                    )
                }
                Some(in_run) if (&in_run.unit, &in_run.scale) != (&metric.unit, &metric.scale) => {
                    format!(
                        "`{}` is in {:?} here and in {:?} in another run, so they cannot be shown together",
                        metric.name, in_run.unit, metric.unit
                    )
                }
                Some(_) => continue,
            };
            return Err(Error::new(reason).at(run.folder.path.display()));
        }
        Ok(())
    }

    /// Fails if a run lacks the parameter `factor`. An agent's setting is exempt, since other
    /// agents do not have it.
    pub fn share_axis(&self, factor: FactorId) -> Result<()> {
        let Factor { name, role, .. } = &self.study.factors[factor];
        let is_set_in_every_cell = self
            .study
            .cells
            .iter()
            .all(|cell| cell.level(factor).is_some());
        if *role == Role::Setting || Some(factor) == self.run_factor() || is_set_in_every_cell {
            return Ok(());
        }
        for run in &self.runs {
            if run.study.factor(name).is_none() {
                let reason = format!(
                    "this run has no parameter `{name}`, so it cannot share that axis \
                        with the other runs"
                );
                return Err(Error::new(reason).at(run.folder.path.display()));
            }
        }
        Ok(())
    }

    /// The factor that says which run a cell comes from, if there are several runs.
    pub fn run_factor(&self) -> Option<FactorId> {
        if self.runs.len() > 1 {
            self.study.factors.last_key()
        } else {
            None
        }
    }

    /// Leaves the runs' names out of labels if another parameter, such as the agent, tells the runs
    /// apart. Measurements keep the names, since each run may be of another program or machine.
    pub fn imply_run(&mut self) {
        let Some(run) = self.run_factor() else {
            return;
        };
        if self.study.is_measured() {
            return;
        }
        let cells_by_run = self.study.group(&self.study.all_cells(), &[run]);
        let mut others = self.study.factors_but(&[run]).into_iter();
        if others.any(|factor| tells_runs_apart(&self.study, &cells_by_run, factor)) {
            for cell in self.study.cells.iter_mut() {
                cell.implied.push(run);
            }
        }
    }

    /// Adds a last factor, whose level in each cell is the name of its run.
    fn add_run_factor(&mut self, names: Vec<String>) {
        let mut name = RUN_FACTOR.to_owned();
        while self.study.factor(&name).is_some() {
            name += "_dir";
        }
        self.study.factors.push(Factor::new(name, Role::Treatment));
        let name_of_each_cell = self
            .runs
            .iter()
            .zip(names)
            .flat_map(|(run, name)| vec![name; run.cells.len()]);
        for (cell, name) in self.study.cells.iter_mut().zip(name_of_each_cell) {
            cell.values.push(Some(Value::Text(name)));
        }
    }
}

/// Whether each level of `factor` occurs in only one run. A number that a run sweeps does not count,
/// since it may be an axis and not a label.
fn tells_runs_apart(study: &Study, cells_by_run: &[Vec<CellId>], factor: FactorId) -> bool {
    let mut seen = HashSet::new();
    for cells in cells_by_run {
        let cells_by_level = study.group(cells, &[factor]);
        for group in &cells_by_level {
            let Some(level) = study.cells[group[0]].level(factor) else {
                return false;
            };
            let is_swept_number = cells_by_level.len() > 1 && level.number().is_some();
            if is_swept_number || !seen.insert(level.canonical()) {
                return false;
            }
        }
    }
    true
}

/// A cell of the study `own`, with its values rearranged to match the factors of `joined`.
fn with_joined_factors(cell: &CellSpec, own: &Study, joined: &Study) -> CellSpec {
    let value = |factor: &Factor| cell.values[own.factor(&factor.name)?].clone();
    let implied = cell
        .implied
        .iter()
        .filter_map(|&factor| joined.factor(&own.factors[factor].name));
    CellSpec {
        values: joined.factors.iter().map(value).collect(),
        implied: implied.collect(),
        ..cell.clone()
    }
}

/// A short name for each folder, from the parts of the paths that differ: `old/sort` and `new/sort`
/// are "old" and "new".
fn distinct_names(folders: &[PathBuf]) -> Result<Vec<String>> {
    let mut paths: Vec<PathBuf> = Vec::new();
    for folder in folders {
        let path = folder.canonicalize().map_err(Error::io("find", folder))?;
        if paths.contains(&path) {
            return Err(Error::new(format!("{} is given twice", folder.display())));
        }
        paths.push(path);
    }
    // Drop the last parts while all the paths share them. The paths differ, so this ends.
    while paths
        .iter()
        .all(|path| path.file_name() == paths[0].file_name())
    {
        for path in &mut paths {
            path.pop();
        }
    }
    let mut part_count = 1;
    loop {
        let names: Vec<PathBuf> = paths
            .iter()
            .map(|path| last_parts(path, part_count))
            .collect();
        if names.iter().collect::<HashSet<_>>().len() == names.len() {
            return Ok(names
                .iter()
                .map(|name| name.display().to_string())
                .collect());
        }
        part_count += 1;
    }
}

/// The last `count` components of `path`, or all of them if it has fewer.
fn last_parts(path: &Path, count: usize) -> PathBuf {
    let skipped = path.iter().count().saturating_sub(count);
    path.iter().skip(skipped).collect()
}
