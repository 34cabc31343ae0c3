//! Counting a program if that can be done, and timing it if not.

use std::path::Path;

use super::question::Aspect;
use super::survey::{Survey, Sweep};
use super::{counting, timing};
use crate::console::grouped;
use crate::error::{Cause, Error, Result};
use crate::measure::pauses;
use crate::program::{check_valgrind, rss_metric};
use crate::spec::{Counter, Metric};
use crate::{child, threads};

/// These compile a program as it runs, and collect its garbage from a heap of their own.
const MANAGED_RUNTIMES: [&str; 8] =
    ["java", "node", "nodejs", "deno", "bun", "dotnet", "julia", "pypy3"];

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
    let program = Path::new(&survey.question.command[0]).file_stem().unwrap_or_default();
    let drawback = if let Some(runtime) = MANAGED_RUNTIMES.iter().find(|&&name| program == name) {
        format!(
            "{runtime} compiles a program as it runs, which bends a count as much as a timing, so it was timed. \
             Its memory shows its collector's policy as well as the program's needs."
        )
    } else {
        match check_valgrind().and_then(|()| counting::count(survey)) {
            Ok(sweep) => {
                let (time, space) =
                    (Counter::Instructions.metric(), counting::space_metric(survey, &sweep));
                return Ok(Answer { sweep, time, space, drawback: None });
            }
            Err(error) => format!(
                "This goes by time and rss, which seldom show a log factor or a small heap. \
                 Instructions and heap bytes counted by Valgrind would, but {error}"
            ),
        }
    };
    // What failed only under Valgrind may still be timed.
    survey.failed.retain(|n, _| !survey.timed.contains_key(n));
    let sweep = timing::time(survey);
    Ok(Answer { sweep, time: Metric::time(), space: rss_metric(), drawback: Some(drawback) })
}

fn try_first_size(survey: &mut Survey) -> Result<()> {
    let first = *survey.question.sizes.start();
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
