//! What the kind `function` adds to the pipeline: its config keys, its caveats and its report.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::findings::{FunctionFindings, unmeasured_functions};
use super::kind::{KEYS, LoadedFunctions, NAME};
use super::metrics::HIDDEN_COLUMNS;
use super::{allowances, caveats, sentences};
use crate::model::spec::{Metric, Study};
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::extension::{AgentOutline, ConfigView, Contribution, Extension, Setup};
use crate::pipeline::nodes::{Checked, Node};
use crate::pipeline::plan::seconds;
use crate::pipeline::results::Results;
use crate::programs::time_limit::DEFAULT_TIMEOUT_SECONDS;
use crate::stats::growth::Measurement;
use crate::support::error::Result;

pub struct FunctionExtension;

/// What a run folder stores of the config's own keys.
#[derive(Default, Serialize, Deserialize)]
struct FunctionSettings {
    notes: Vec<String>,
}

impl Extension for FunctionExtension {
    fn name(&self) -> &'static str {
        NAME
    }

    fn key_descriptions(&self) -> &'static [[&'static str; 2]] {
        &[
            ["timeout = 60", "The time limit for one trial, in seconds"],
            [
                "notes",
                "Sentences for the report, such as why an input is left out",
            ],
        ]
    }

    fn read_config(&self, config: ConfigView) -> Checked<Setup> {
        let [timeout, notes] = config.keys.fields("key", KEYS)?;
        let timeout = seconds(timeout, DEFAULT_TIMEOUT_SECONDS)?;
        let notes = notes.map_or(&[][..], Node::one_or_many).iter();
        let notes = notes
            .map(|note| Ok(note.text()?.to_owned()))
            .collect::<Checked<_>>()?;
        Ok(Setup {
            settings: json!(FunctionSettings { notes }),
            hidden_columns: HIDDEN_COLUMNS.map(str::to_owned).to_vec(),
            summarises_cells: true,
            grids_set_trials: true,
            shared: Some(Arc::new(LoadedFunctions::new(
                config.files.folder.clone(),
                timeout,
            ))),
            ..Setup::default()
        })
    }

    /// Marks how a function is called as implied by the function, unless the config sweeps that.
    fn finish_study(&self, study: &mut Study, _agents: &[AgentOutline]) -> Vec<String> {
        let function: Vec<_> = study.factor("function").into_iter().collect();
        let functions = study.group(&study.all_cells(), &function);
        for name in ["args", "setup", "valgrind"] {
            if let Some(factor) = study.factor(name)
                && functions
                    .iter()
                    .all(|cells| study.group(cells, &[factor]).len() == 1)
            {
                study
                    .cells
                    .iter_mut()
                    .for_each(|cell| cell.implied.push(factor));
            }
        }
        Vec::new()
    }

    fn adjust_measurements(&self, metric: &Metric, measurements: &mut [Measurement]) {
        allowances::adjust(metric, measurements);
    }

    fn caveats(&self, results: &Results, conclusion: Option<Conclusion>) -> Vec<Caveat> {
        conclusion
            .and_then(|conclusion| caveats::for_claim(results, conclusion))
            .into_iter()
            .collect()
    }

    fn contribute(&self, results: &Results) -> Result<Contribution> {
        let functions = FunctionFindings::read(results)?;
        let failed = unmeasured_functions(&results.study);
        let mut contribution = sentences::contribution(&functions, &failed);
        let FunctionSettings { notes } = results.study.extension_settings();
        contribution.findings.extend(notes);
        Ok(contribution)
    }
}
