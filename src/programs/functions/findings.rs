//! What a run shows about each of its functions: the class of each case, and where the growth is.

use rayon::prelude::*;

use super::caveats::{has_big_integers, hidden_work};
use super::{allowances, metrics};
use crate::model::spec::{CellId, FactorId, Metric, Study};
use crate::pipeline::analysis::find_growth;
use crate::pipeline::extension::NoExtension;
use crate::pipeline::results::Results;
use crate::programs::profile::Hotspots;
use crate::stats::growth::{Claim, Finding, Measurement, Size, Stat, worst_case};
use crate::support::error::Result;
use crate::support::threads;

/// The parameters of the kind. Any other parameter of a run is a size.
const DECLARED: [&str; 5] = ["function", "args", "setup", "case", "valgrind"];

pub struct FunctionFindings {
    /// The function as `FILE:FUNCTION`.
    pub target: String,
    /// Its arguments, or the call of its set-up.
    pub arguments: String,
    pub sizes: Vec<String>,
    pub cells: Vec<CellId>,
    /// The name of each case.
    pub cases: Vec<String>,
    pub time: ResourceFindings,
    pub space: ResourceFindings,
    /// Where the time of the worst case goes.
    pub hotspots: Hotspots,
    /// The size and the seconds of the largest call in the worst case for time.
    pub largest_call: Option<(f64, f64)>,
    /// The size and the depth of the deepest recursion in the worst case for space.
    pub deepest_call: Option<(f64, f64)>,
    /// A sentence that names a line whose work the steps leave out.
    pub hidden_work: Option<String>,
    pub has_big_integers: bool,
}

/// How a function's time, or its space, grows.
pub struct ResourceFindings {
    pub metric: Metric,
    /// A finding for each case, with a verdict if the run has a claim about the metric.
    pub cases: Vec<Finding>,
    /// The index of the worst case.
    pub worst: usize,
}

impl ResourceFindings {
    pub fn worst(&self) -> &Finding {
        &self.cases[self.worst]
    }
}

impl FunctionFindings {
    /// The findings for each function of a run, in the order of the config.
    pub fn read(results: &Results) -> Result<Vec<Self>> {
        let study = &results.study;
        let identifying = ["function", "args", "setup", "valgrind"].map(|name| study.factor(name));
        let identifying: Vec<FactorId> = identifying.into_iter().flatten().collect();
        let mut functions = study.group(&study.all_cells(), &identifying);
        functions.retain(|cells| !size_factors(study, cells[0]).is_empty());
        threads::install(None, || {
            functions
                .into_par_iter()
                .map(|cells| Self::new(results, cells))
                .collect()
        })
    }

    fn new(results: &Results, cells: Vec<CellId>) -> Result<Self> {
        let study = &results.study;
        let first = cells[0];
        let sizes = size_factors(study, first);
        let case_factor: Vec<FactorId> = study.factor("case").into_iter().collect();
        let cases = study.group(&cells, &case_factor);
        let is_recorded = |metric: &Metric| results.summary(first, &metric.name).is_some();
        let time_metric = [metrics::steps(), metrics::instructions()]
            .into_iter()
            .find(is_recorded);
        let space_metric = [metrics::memory()].into_iter().find(is_recorded);
        let (time, space) = rayon::join(
            || {
                fit_cases(
                    results,
                    &cases,
                    &sizes,
                    time_metric.unwrap_or_else(Metric::time),
                )
            },
            || {
                fit_cases(
                    results,
                    &cases,
                    &sizes,
                    space_metric.unwrap_or_else(metrics::allocated),
                )
            },
        );

        let (line, growth) = time.worst().steepest();
        let slowest = cells_on_steepest_line(study, &cases[time.worst], &sizes, time.worst());
        let roomiest = cells_on_steepest_line(study, &cases[space.worst], &sizes, space.worst());
        let last_value = |cells: &[CellId], finding: &Finding, metric| {
            let &cell = cells.last()?;
            study.cells[cell]
                .number(sizes[finding.steepest().0.axis])
                .zip(results.mean(cell, metric))
        };
        let is_counted_in_steps = time.metric == metrics::steps();
        let setup = text_of(study, first, "setup");
        Ok(Self {
            target: text_of(study, first, "function"),
            arguments: match text_of(study, first, "args") {
                _ if !setup.is_empty() => format!("{setup}({})", study.names(&sizes).join(", ")),
                arguments => arguments,
            },
            sizes: study.names(&sizes),
            cases: cases
                .iter()
                .map(|cells| text_of(study, cells[0], "case"))
                .collect(),
            hotspots: Hotspots::read(results, &slowest, sizes[line.axis], &time.metric, growth)?,
            largest_call: last_value(&slowest, time.worst(), "time"),
            deepest_call: last_value(&roomiest, space.worst(), "depth"),
            hidden_work: is_counted_in_steps
                .then(|| hidden_work(results, &cells, &sizes, time.worst()))
                .flatten(),
            has_big_integers: has_big_integers(results, &cells),
            cells,
            time,
            space,
        })
    }
}

/// The functions that could not be measured. `growth` stores each as a cell with no size.
pub fn unmeasured_functions(study: &Study) -> Vec<String> {
    let mut cells = study.all_cells();
    cells.retain(|&cell| size_factors(study, cell).is_empty());
    let target = |&cell| text_of(study, cell, "function");
    cells.iter().map(target).collect()
}

/// Fits curves to the measurements of one case, and judges `claim` if there is one.
pub fn fit(
    mut measurements: Vec<Measurement>,
    metric: &Metric,
    sizes: &[String],
    claim: Option<&Claim>,
) -> Finding {
    let sizes: Vec<Size> = sizes.iter().map(|name| Size::named(name)).collect();
    allowances::adjust(metric, &mut measurements);
    find_growth(measurements, metric, &NoExtension, &sizes, claim)
}

fn fit_cases(
    results: &Results,
    cases: &[Vec<CellId>],
    sizes: &[FactorId],
    metric: Metric,
) -> ResourceFindings {
    let study = &results.study;
    let names = study.names(sizes);
    let spec = study.claims.iter().find(|spec| {
        spec.metric == metric.name
            && spec.over == sizes
            && study.cells[cases[0][0]].passes(&spec.only)
    });
    let claim = spec.and_then(|spec| Claim::parse(&spec.text, &names).ok());
    let fit_case = |cells: &Vec<CellId>| {
        let complete = cells
            .iter()
            .filter(|&&cell| results.cells[cell].is_complete());
        let measurements =
            complete.filter_map(|&cell| results.measurement(cell, sizes, &metric.name, Stat::Mean));
        fit(measurements.collect(), &metric, &names, claim.as_ref())
    };
    let cases: Vec<Finding> = cases.par_iter().map(fit_case).collect();
    ResourceFindings {
        worst: worst_case(&cases.iter().collect::<Vec<_>>()),
        cases,
        metric,
    }
}

/// The sizes that a cell has, in the order of a claim about them if there is one.
fn size_factors(study: &Study, cell: CellId) -> Vec<FactorId> {
    let is_size = |&factor: &FactorId| {
        !DECLARED.contains(&study.factors[factor].name.as_str())
            && study.cells[cell].number(factor).is_some()
    };
    let sizes: Vec<FactorId> = study.factors.keys().filter(is_size).collect();
    let mut orders = study.claims.iter().map(|claim| &claim.over);
    let claimed = orders.find(|over| over.len() == sizes.len() && over.iter().all(is_size));
    claimed.cloned().unwrap_or(sizes)
}

/// The cells along which `finding` grows fastest, from the smallest size up.
fn cells_on_steepest_line(
    study: &Study,
    cells: &[CellId],
    sizes: &[FactorId],
    finding: &Finding,
) -> Vec<CellId> {
    let (line, _) = finding.steepest();
    let sizes_of = |cell: CellId| -> Vec<f64> {
        sizes
            .iter()
            .map(|&size| study.cells[cell].number(size).unwrap_or(0.0))
            .collect()
    };
    let mut on_line = cells.to_vec();
    on_line.retain(|&cell| line.members.contains(&sizes_of(cell)));
    on_line.sort_by(|&a, &b| sizes_of(a)[line.axis].total_cmp(&sizes_of(b)[line.axis]));
    on_line
}

/// A cell's value of a parameter as text, which is empty if the run has no such parameter.
fn text_of(study: &Study, cell: CellId, name: &str) -> String {
    let value = study
        .factor(name)
        .and_then(|factor| study.cells[cell].values[factor].as_ref());
    value.map(ToString::to_string).unwrap_or_default()
}
