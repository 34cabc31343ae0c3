//! Single trials that a search runs to decide what to run next.
//!
//! A probe's results are held in memory, because the search may not keep it. Those that it keeps are
//! stored at the end, and make an ordinary run folder.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use super::failures::FailureWatch;
use super::guarded_writer::GuardedWriter;
use super::reuse::store_snapshot;
use super::runner::{Concurrency, IncrementalRunner};
use super::sink::{JournalSink, Sink, UnitResults};
use super::timings::Timings;
use super::unit::ReadyCell;
use crate::model::experiment::{Experiment, MetricColumn};
use crate::model::spec::{CellId, Metric};
use crate::pipeline::plan::Plan;
use crate::pipeline::store::{Journal, Manifest, Publisher, Record, RunFolder};
use crate::support::error::{Error, Result};
use crate::support::measure::Load;
use crate::support::panics;

/// One finished trial that has not been stored yet.
#[derive(Default)]
pub struct Probe {
    trial: u64,
    metrics: Vec<Metric>,
    results: UnitResults,
    is_unseeded: bool,
    /// The wall time and CPU time of the measured work. An extra pass has none.
    pub load: Load,
    /// The time that the whole trial took, including the making of its input.
    pub seconds: f64,
    /// Whether the trial was run again because the machine was paused.
    pub was_retaken: bool,
}

impl Probe {
    /// Runs one trial of `experiment`, which stands in for the first cell of `plan` and shares its
    /// seeds. With `extra_pass`, the trial is run for that one metric.
    pub fn run(
        plan: &Plan,
        experiment: Arc<dyn Experiment>,
        trial: u64,
        extra_pass: Option<&str>,
    ) -> Result<Self> {
        panics::install();
        let cell = ReadyCell {
            extra_pass: extra_pass.map(str::to_owned),
            ..ReadyCell::new(plan, CellId(0), experiment)
        };
        let sink = ProbeSink::default();
        let timings = Timings::default();
        let runner = IncrementalRunner {
            plan,
            sink: &sink,
            failures: &FailureWatch::new(&plan.study, &Journal::default()),
            concurrency: Concurrency::Serial,
            timings: extra_pass.is_none().then_some(&timings),
            done: &AtomicU64::new(0),
        };
        let start = Instant::now();
        runner.step(std::iter::once(Ok(cell.single_trial(trial))))?;
        let probe = std::mem::take(&mut *sink.probe());
        if probe.results.trials.is_empty() {
            return Err(Error::failure("the trial was interrupted"));
        }
        let totals = timings.finish();
        Ok(Self {
            trial,
            load: totals.load,
            seconds: start.elapsed().as_secs_f64(),
            was_retaken: totals.retaken > 0,
            ..probe
        })
    }

    /// The value that the trial recorded under `name`, which is a metric or a hidden column.
    pub fn value(&self, name: &str) -> Option<f64> {
        let index = self.metrics.iter().position(|metric| metric.name == name)?;
        match self.results.columns.get(index)? {
            MetricColumn::Values(values) if !values[0].is_nan() => Some(values[0]),
            _ => None,
        }
    }

    /// The names of the metrics and hidden columns that the trial recorded.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.metrics.iter().map(|metric| metric.name.as_str());
        names.filter(|name| self.value(name).is_some())
    }
}

/// Stores `probes` in an empty folder, each as a trial of the cell of `plan` that comes with it.
/// `failures` are the errors of cells whose first trial failed.
pub fn store_probes(
    plan: &Plan,
    folder: &RunFolder,
    probes: &[(CellId, &Probe)],
    failures: &[(CellId, &Error)],
) -> Result<()> {
    let study = &plan.study;
    let manifest = Manifest::new(study.clone());
    Publisher::of(folder, false)?.write_manifest(&manifest)?;
    let writer = GuardedWriter::new(folder.writer(study), plan, manifest.redactor.clone());
    store_snapshot(plan, &writer)?;
    let host = &manifest.provenance.host.name;
    let sink = JournalSink {
        study,
        writer: &writer,
        host,
    };
    let mut load = Load::default();
    for &(cell, probe) in probes {
        if probe.is_unseeded && probe.trial == 1 {
            sink.store_unseeded(cell)?;
        }
        sink.write(cell, &probe.metrics, &probe.results)?;
        load += probe.load;
    }
    for &(cell, error) in failures {
        sink.store_failure(cell, 1, error)?;
    }
    writer.append(&Record::load(load))?;
    writer.close()
}

/// Holds the results of one trial. A failed trial ends the step with its own error.
#[derive(Default)]
struct ProbeSink(Mutex<Probe>);

impl ProbeSink {
    fn probe(&self) -> MutexGuard<'_, Probe> {
        self.0.lock().expect("storing does not panic")
    }
}

impl Sink for ProbeSink {
    fn store(&self, _: CellId, metrics: &[Metric], results: UnitResults) -> Result<()> {
        if !results.trials.is_empty() {
            let mut probe = self.probe();
            probe.metrics = metrics.to_vec();
            probe.results = results;
        }
        Ok(())
    }

    fn store_failure(&self, _: CellId, _: u64, error: &Error) -> Result<()> {
        Err(error.clone())
    }

    fn store_unseeded(&self, _: CellId) -> Result<()> {
        self.probe().is_unseeded = true;
        Ok(())
    }
}
