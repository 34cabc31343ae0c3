//! Several runs as one sweep, in which the run is one more parameter.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::run::Results;
use super::selection::Selection;
use crate::model::spec::{
    CellSpec, Factor, FactorId, Metric, Param, Role, Scale, Study, Value, Values,
};
use crate::support::error::{Error, Result, unknown_among};

const RUN: &str = "run";

pub struct Joined {
    pub runs: Vec<Results>,
    /// With every factor, metric and cell of theirs.
    pub study: Study,
}

impl Joined {
    /// Reads at least one folder. It changes nothing there. `params_of` gives those of a kind.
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
                    "{} is of the kind {} and {} of {}, so they measure different things; show each alone",
                    folders[0].display(),
                    study.kind,
                    run.folder.path.display(),
                    run.study.kind
                )));
            }
            let factors = run
                .study
                .factors
                .iter()
                .filter(|it| study.factor(&it.name).is_none());
            study.factors.extend(Vec::from_iter(factors.cloned()));
            let is_new = |metric: &&Metric| study.metrics.iter().all(|it| it.name != metric.name);
            study
                .metrics
                .extend(Vec::from_iter(run.metrics.iter().filter(is_new).cloned()));
        }
        for run in &runs {
            let cells = run
                .study
                .cells
                .iter()
                .map(|cell| restated(cell, &run.study, &study));
            study.cells.extend(Vec::from_iter(cells));
        }
        let mut joined = Self { runs, study };
        joined.fill_in_defaults(params_of(&joined.study.kind));
        if folders.len() > 1 {
            joined.add_run_factor(names(folders)?);
        }
        Ok(joined)
    }

    /// A run has no column for one of its kind's `params` that was added later and that it left
    /// alone. Beside a run that has, its cells get the default.
    fn fill_in_defaults(&mut self, params: &[Param]) {
        let defaults = Values::defaults(params);
        for param in params.iter().filter(|param| param.is_added_later) {
            let Some(factor) = self.study.factor(&param.name) else {
                continue;
            };
            for cell in self.study.cells.iter_mut() {
                cell.values[factor].get_or_insert_with(|| param.default_value(&defaults));
            }
        }
    }

    pub fn whole(&self) -> Selection<'_> {
        Selection::of(&self.runs, &self.study)
    }

    /// Refuses a metric that a run lacks, or that is not the same thing in all.
    pub fn share(&self, metric: &Metric) -> Result<()> {
        for run in &self.runs {
            let reason = match run.metric(&metric.name) {
                None => unknown_among(
                    "metric",
                    &metric.name,
                    run.metrics.iter().map(|it| &it.name),
                ),
                Some(its) if (its.scale == Scale::YesNo) != (metric.scale == Scale::YesNo) => {
                    format!(
                        "`{}` is a yes or no in one run and a number in another, so they cannot be shown together",
                        metric.name
                    )
                }
                Some(its) if (&its.unit, &its.scale) != (&metric.unit, &metric.scale) => format!(
                    "`{}` is in {:?} here and in {:?} in another run, so they cannot be shown together",
                    metric.name, its.unit, metric.unit
                ),
                Some(_) => continue,
            };
            return Err(Error::new(reason).at(run.folder.path.display()));
        }
        Ok(())
    }

    /// Refuses a parameter that a run lacks. An agent's setting is that agent's alone.
    pub fn share_axis(&self, factor: FactorId) -> Result<()> {
        let Factor { name, role } = &self.study.factors[factor];
        let is_of_all = *role != Role::Setting && Some(factor) != self.run_factor();
        let has_gaps = self
            .study
            .cells
            .iter()
            .any(|cell| cell.level(factor).is_none());
        let lacks_it = |run: &&Results| is_of_all && has_gaps && run.study.factor(name).is_none();
        match self.runs.iter().find(lacks_it) {
            Some(run) => {
                let reason =
                    format!("there is no parameter `{name}` here, so it cannot share that axis");
                Err(Error::new(reason).at(run.folder.path.display()))
            }
            None => Ok(()),
        }
    }

    /// The parameter that says which run a cell is of, where there are several.
    pub fn run_factor(&self) -> Option<FactorId> {
        self.study
            .factors
            .last_key()
            .filter(|_| self.runs.len() > 1)
    }

    /// Leaves the runs' names out of labels if some parameter, such as the agent, says as much.
    /// Measurements keep them, since each run may be of another program or machine.
    pub fn imply_run(&mut self) {
        let Some(run) = self.run_factor().filter(|_| !self.study.is_measured()) else {
            return;
        };
        let by_run = self.study.group(&self.study.all_cells(), &[run]);
        let tells_runs_apart = |factor: FactorId| {
            let mut seen = HashSet::new();
            by_run.iter().all(|cells| {
                let groups = self.study.group(cells, &[factor]);
                groups.iter().all(|group| {
                    self.study.cells[group[0]]
                        .level(factor)
                        .is_some_and(|level| {
                            (groups.len() == 1 || level.number().is_none())
                                && seen.insert(level.canonical())
                        })
                })
            })
        };
        if self
            .study
            .factors_but(&[run])
            .into_iter()
            .any(tells_runs_apart)
        {
            self.study
                .cells
                .iter_mut()
                .for_each(|cell| cell.implied.push(run));
        }
    }

    fn add_run_factor(&mut self, names: Vec<String>) {
        let mut name = RUN.to_owned();
        while self.study.factor(&name).is_some() {
            name += "_dir";
        }
        self.study.factors.push(Factor {
            name,
            role: Role::Treatment,
        });
        let of_cells = self
            .runs
            .iter()
            .zip(names)
            .flat_map(|(run, name)| vec![name; run.cells.len()]);
        for (cell, name) in self.study.cells.iter_mut().zip(of_cells) {
            cell.values.push(Some(Value::Text(name)));
        }
    }
}

/// A cell of `own`, with the factors of `joined`.
fn restated(cell: &CellSpec, own: &Study, joined: &Study) -> CellSpec {
    let value = |factor: &Factor| cell.values[own.factor(&factor.name)?].clone();
    let implied = cell
        .implied
        .iter()
        .filter_map(|&it| joined.factor(&own.factors[it].name));
    CellSpec {
        values: joined.factors.iter().map(value).collect(),
        implied: implied.collect(),
        ..cell.clone()
    }
}

/// The parts of their paths that differ: `old/sort` and `new/sort` are "old" and "new".
fn names(folders: &[PathBuf]) -> Result<Vec<String>> {
    let parts = |folder: &PathBuf| {
        let path = folder.canonicalize().map_err(Error::io("find", folder))?;
        Ok(Vec::from_iter(
            path.iter().map(|part| part.to_string_lossy().into_owned()),
        ))
    };
    let paths: Vec<Vec<String>> = folders.iter().map(parts).collect::<Result<_>>()?;
    if let Some(again) = (1..paths.len()).find(|&index| paths[..index].contains(&paths[index])) {
        return Err(Error::new(format!(
            "{} is given twice",
            folders[again].display()
        )));
    }
    let shortest = paths.iter().map(Vec::len).min().unwrap_or(0);
    let from_the_end = |count: usize, skipped: usize| -> Vec<String> {
        let part = |path: &Vec<String>| {
            let kept = &path[path.len().saturating_sub(count + skipped)..path.len() - skipped];
            kept.iter()
                .map(Path::new)
                .collect::<PathBuf>()
                .display()
                .to_string()
        };
        paths.iter().map(part).collect()
    };
    let is_shared = |&skipped: &usize| {
        from_the_end(1, skipped)
            .windows(2)
            .all(|two| two[0] == two[1])
    };
    let skipped = (0..shortest).take_while(is_shared).count();
    let are_distinct =
        |names: &Vec<String>| names.iter().collect::<HashSet<_>>().len() == names.len();
    Ok((1..)
        .map(|count| from_the_end(count, skipped))
        .find(are_distinct)
        .expect("the paths differ"))
}
