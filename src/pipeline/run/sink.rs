//! Where the workers' results go.

use std::ops::Range;

use super::guarded_writer::GuardedWriter;
use crate::model::experiment::{MetricColumn, OfferedReplay};
use crate::model::scene::KeptGame;
use crate::model::spec::{CellId, Keep, Metric, Study};
use crate::pipeline::store::Record;
use crate::support::error::{Error, Result};

/// The results of some consecutive trials of one cell.
#[derive(Default)]
pub struct UnitResults {
    pub trials: Range<u64>,
    /// The failed trials among them. Only tallies have any, since rows end at a failure.
    pub failed: u64,
    /// Whether the columns hold each trial's values, and not tallies of them.
    pub are_rows: bool,
    /// The metric that the trials were run again for, if this is an extra pass.
    pub extra_pass: Option<String>,
    /// One column for each metric, in the order of the metrics that come with the results.
    pub columns: Vec<MetricColumn>,
    pub replays: Vec<OfferedReplay>,
    pub games: Vec<KeptGame>,
    /// Each trial that attached some data, with that data.
    pub attachments: Vec<(u64, serde_json::Value)>,
    /// Each trial in which an agent crashed or ran out of time, with the error.
    pub faults: Vec<(u64, Error)>,
}

/// Receives results from the workers. An error ends the run.
pub trait Sink: Sync {
    fn store(&self, cell: CellId, metrics: &[Metric], results: UnitResults) -> Result<()>;

    fn store_failure(&self, cell: CellId, trial: u64, error: &Error) -> Result<()>;

    /// Notes that the cell's trials never asked for their number or for a random stream.
    fn store_unseeded(&self, cell: CellId) -> Result<()>;

    /// Called a few times a second while trials run.
    fn heartbeat(&self) {}
}

/// Writes results to a run folder's journal.
pub struct JournalSink<'a> {
    pub study: &'a Study,
    pub writer: &'a GuardedWriter<'a>,
    /// The label of this machine.
    pub host: &'a str,
}

impl JournalSink<'_> {
    pub fn write(&self, cell: CellId, metrics: &[Metric], results: &UnitResults) -> Result<()> {
        let spec = &self.study.cells[cell];
        let id = &self.journal_id(cell, results.extra_pass.as_deref());
        // Replays go first: once the trials are stored, nothing would offer them again.
        for offered in &results.replays {
            self.writer.append(&Record::replay(
                id,
                offered.trial,
                offered.badness,
                &offered.replay,
            ))?;
        }
        if results.trials.is_empty() {
            return Ok(());
        }
        let mut details = Vec::new();
        for (trial, fault) in &results.faults {
            details.push(Record::fault(
                id,
                *trial,
                fault,
                &self.writer.message(fault),
            ));
        }
        for (trial, attachment) in &results.attachments {
            let shareable = self.writer.redacted(attachment);
            details.push(Record::attachment(id, *trial, &shareable));
        }
        let keep = self.study.kept(spec);
        if keep > Keep::Sample {
            details.push(Record::games(
                id,
                results.trials.clone(),
                keep,
                &results.games,
            ));
        }
        self.writer
            .append(&self.values_record(id, metrics, results).after(details))
    }

    /// The id under which the journal files a cell's results, or those of one of its extra passes.
    fn journal_id(&self, cell: CellId, extra_pass: Option<&str>) -> String {
        let cell_id = &self.study.cells[cell].id;
        let Some(name) = extra_pass else {
            return cell_id.clone();
        };
        let metric = self.study.metrics.iter().find(|metric| metric.name == name);
        metric
            .and_then(|metric| metric.extra_pass_id(cell_id))
            .expect("the study declares each metric that gets an extra pass")
    }

    fn values_record(&self, id: &str, metrics: &[Metric], results: &UnitResults) -> Record {
        let mut rows = Vec::new();
        let mut tallies = Vec::new();
        for (metric, column) in metrics.iter().zip(&results.columns) {
            match column {
                MetricColumn::Values(values) if values.iter().all(|value| value.is_nan()) => {}
                MetricColumn::Values(values) => {
                    rows.push((metric.name.as_str(), values.as_slice()))
                }
                MetricColumn::Tally(tally) => tallies.push((metric.name.as_str(), tally)),
            }
        }
        if results.are_rows {
            Record::rows(id, results.trials.clone(), self.host, &rows)
        } else {
            Record::tallies(id, results.trials.clone(), results.failed, &tallies)
        }
    }
}

impl Sink for JournalSink<'_> {
    fn store(&self, cell: CellId, metrics: &[Metric], results: UnitResults) -> Result<()> {
        self.write(cell, metrics, &results)
    }

    fn store_failure(&self, cell: CellId, trial: u64, error: &Error) -> Result<()> {
        self.writer.append_failure(cell, trial, error)
    }

    fn store_unseeded(&self, cell: CellId) -> Result<()> {
        self.writer
            .append(&Record::unseeded(&self.study.cells[cell].id))
    }

    fn heartbeat(&self) {
        self.writer.heartbeat();
    }
}
