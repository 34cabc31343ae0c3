//! The games of one stored trial, read from the journal or else played again.

use crate::model::experiment::TrialValues;
use crate::model::scene::{KeptGame, Replay};
use crate::model::spec::{CellId, Keep, MetricRole};
use crate::pipeline::config;
use crate::pipeline::plan::{Plan, stored_cell};
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Results;
use crate::pipeline::run::play_again;
use crate::pipeline::store::Content;
use crate::support::console::grouped;
use crate::support::error::{Error, Result};

/// The replays of one trial's games. There is at least one.
pub fn games(
    results: &Results,
    cell: CellId,
    trial: u64,
    registry: &Registry,
) -> Result<Vec<Replay>> {
    let study = &results.study;
    let spec = &study.cells[cell];
    if !spec.all_trials().contains(&trial) {
        return Err(Error::new(format!(
            "there is no trial {trial}; trials are numbered from 1 to {}",
            grouped(spec.trials)
        )));
    }
    let kind = registry.entry(&study.kind).map_err(|unknown| {
        Error::new(format!(
            "replay this run with the program that made it; this program reports an {unknown}"
        ))
    })?;
    let to_replays = |games: &[KeptGame]| -> Result<Vec<Replay>> {
        let cell = stored_cell(&kind.kind, study, cell);
        games
            .iter()
            .map(|game| (kind.replay_game)(&cell, game))
            .collect()
    };
    let all_games = kept_games(results, cell, trial, Keep::All)?;
    if !all_games.is_empty() {
        return to_replays(&all_games);
    }
    let replayed = rerun_trial(results, cell, trial, registry).and_then(|rerun| {
        if !rerun.games.is_empty() {
            to_replays(&rerun.games)
        } else if !rerun.replays.is_empty() {
            Ok(rerun.replays)
        } else {
            Err(Error::new(format!(
                "a trial of {} has no game to show here",
                study.kind
            )))
        }
    });
    if replayed.is_ok() {
        return replayed;
    }
    // The report's samples and the lost games may be only part of the trial, but need no agent.
    let samples = sample_replays(results, cell, trial)?;
    if !samples.is_empty() {
        return Ok(samples);
    }
    let lost_games = kept_games(results, cell, trial, Keep::Lost)?;
    if !lost_games.is_empty() {
        return to_replays(&lost_games);
    }
    replayed
}

/// What a trial gave to look at, when it was run again.
struct RerunTrial {
    games: Vec<KeptGame>,
    /// The replays that the trial offered to the report.
    replays: Vec<Replay>,
}

/// The games of a trial that the journal kept under the rule `keep`.
fn kept_games(results: &Results, cell: CellId, trial: u64, keep: Keep) -> Result<Vec<KeptGame>> {
    let id = &results.study.cells[cell].id;
    let mut records = results.journal.games(id, trial..trial + 1, keep);
    Ok(records.next().transpose()?.unwrap_or_default())
}

/// The trial's replays that were stored for the report to show.
fn sample_replays(results: &Results, cell: CellId, trial: u64) -> Result<Vec<Replay>> {
    let Results { study, journal, .. } = results;
    journal
        .records(&study.cells[cell].id)
        .iter()
        .filter(|record| {
            matches!(record.content, Content::Replay { .. }) && record.trials.start == trial
        })
        .take(study.seats().len().max(1))
        .map(|record| journal.body(record))
        .collect()
}

/// Runs a trial again from the stored config, and checks that it gives the stored result.
fn rerun_trial(
    results: &Results,
    cell: CellId,
    trial: u64,
    registry: &Registry,
) -> Result<RerunTrial> {
    let study = &results.study;
    let spec = &study.cells[cell];
    let refuse = |reason: &dyn std::fmt::Display| {
        Error::new(format!(
            "trial {trial} was not kept, and cannot be played again: {reason}"
        ))
    };
    if spec.is_batch {
        return Err(refuse(
            &"these games are simulated in bulk, so a single trial has no dice rolls of its own",
        ));
    }
    if study.seats().is_empty() && study.is_measured() {
        return Err(Error::new(format!(
            "a trial of {} is a measurement, and has no game to show",
            study.kind
        )));
    }
    if results.cells[cell]
        .missing
        .iter()
        .any(|trials| trials.contains(&trial))
    {
        return Err(Error::new(format!("trial {trial} has not been run yet")));
    }
    let source = study
        .source
        .as_ref()
        .ok_or_else(|| refuse(&"this run has no config"))?;
    let plan = config::reload(source, study.seed, registry).map_err(|error| refuse(&error))?;
    let planned_cell = matching_cell(results, cell, &plan).ok_or_else(|| {
        refuse(&"its agent, its files or the way ludometer plays it have changed since the run")
    })?;
    let (row, replays) = play_again(&plan, planned_cell, trial, true)?;
    if !matches_stored_row(results, cell, trial, &row)? {
        return Err(refuse(
            &"it now gives a different result, so its agent has changed or uses randomness that \
                does not come from its seed",
        ));
    }
    Ok(RerunTrial {
        games: row.games,
        replays,
    })
}

/// The cell of `plan` that corresponds to a stored cell. A new revision of the kind changes the ids
/// of cells, often without changing any game, so the cells are then matched by their values.
fn matching_cell(results: &Results, cell: CellId, plan: &Plan) -> Option<CellId> {
    let stored = &results.study.cells[cell];
    let is_revised = results.study.revision.unwrap_or(1) != plan.kind().revision;
    plan.study.cells.position(|planned| {
        planned.id == stored.id || (is_revised && planned.values == stored.values)
    })
}

/// Whether `row` has the stored value of each metric that depends on the seed alone. It is true if no
/// row was stored.
fn matches_stored_row(
    results: &Results,
    cell: CellId,
    trial: u64,
    row: &TrialValues,
) -> Result<bool> {
    let id = &results.study.cells[cell].id;
    let mut stored_rows = results.journal.rows(id, trial..trial + 1, None);
    let Some(stored) = stored_rows.next().transpose()? else {
        return Ok(true);
    };
    for (metric, &value) in row.metrics.iter().zip(&row.values) {
        let is_reproducible = !metric.is_measured()
            && metric.role != MetricRole::Alarm
            && results.study.metrics.contains(metric);
        if is_reproducible && let Some(&[stored_value, ..]) = stored.column(&metric.name) {
            let are_both_absent = value.is_nan() && stored_value.is_nan();
            if value != stored_value && !are_both_absent {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
