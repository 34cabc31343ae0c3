//! Counting a program if that can be done, and timing it if not.

use super::question::Aspect;
use super::survey::{Survey, Sweep};
use super::{counting, timing};
use crate::model::spec::Metric;
use crate::programs::counter::Counter;
use crate::programs::{check_valgrind, cpu_metric, managed_runtime, rss_metric};
use crate::support::child;
use crate::support::console::grouped;
use crate::support::error::{Cause, Error, Result};
use crate::support::measure::pauses;
use crate::support::threads;

/// What was measured, and which metrics to go by.
pub struct Answer {
    pub sweep: Sweep,
    time: Metric,
    space: Metric,
    /// Why nothing was counted, and what that costs.
    pub drawback: Option<String>,
}

impl Answer {
    pub fn metric(&self, aspect: Aspect) -> &Metric {
        match aspect {
            Aspect::Time => &self.time,
            Aspect::Space => &self.space,
        }
    }
}

pub fn search(survey: &mut Survey) -> Result<Answer> {
    let answer = pauses::watching(|| threads::install(None, || measure(survey)));
    child::dismiss_supervisors();
    answer
}

fn measure(survey: &mut Survey) -> Result<Answer> {
    try_first_size(survey)?;
    let mut time = Metric::time();
    let drawback = if let Some(runtime) = managed_runtime(&survey.question.command) {
        format!(
            "{runtime} compiles a program as it runs, which bends a count as much as a timing, so it was timed. \
             Its memory shows its collector's policy as well as the program's needs."
        )
    } else {
        match check_valgrind().and_then(|()| counting::count(survey)) {
            Ok(Some(sweep)) => {
                let (time, space) = (
                    Counter::Instructions.metric(),
                    counting::space_metric(survey, &sweep),
                );
                return Ok(Answer {
                    sweep,
                    time,
                    space,
                    drawback: None,
                });
            }
            Ok(None) => {
                time = cpu_metric();
                "This goes by cpu and rss, which seldom show a log factor or a small heap. \
                 Valgrind's count of instructions missed work that the program does, \
                 such as work in the kernel or in a process that is killed."
                    .to_owned()
            }
            Err(error) => format!(
                "This goes by time and rss, which seldom show a log factor or a small heap. \
                 Instructions and heap bytes counted by Valgrind would, but {error}"
            ),
        }
    };
    survey.goes_by_cpu = false;
    // What failed only under Valgrind may still be timed.
    survey.failed.retain(|n, _| !survey.timed.contains_key(n));
    let sweep = timing::time(survey);
    Ok(Answer {
        sweep,
        time,
        space: rss_metric(),
        drawback: Some(drawback),
    })
}

fn try_first_size(survey: &mut Survey) -> Result<()> {
    let first = survey.question.first;
    survey.time(first, survey.left() / 2.0).map_err(|error| {
        let place = format!("at the first size, n = {}", grouped(first));
        Error::failure(match error.cause {
            Cause::Timeout => format!(
                "{place}, the program took over half of the budget; raise --budget, or lower --from"
            ),
            _ => format!("{place} (see --from), {error}"),
        })
    })
}
