//! The games of one stored trial: as they were kept or, failing that, played again.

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

/// There is at least one.
pub fn games(
    results: &Results,
    cell: CellId,
    trial: u64,
    registry: &Registry,
) -> Result<Vec<Replay>> {
    let (study, spec) = (&results.study, &results.study.cells[cell]);
    if !spec.all_trials().contains(&trial) {
        return Err(Error::new(format!(
            "there is no trial {trial}; they go from 1 to {}",
            grouped(spec.trials)
        )));
    }
    let kind = registry.entry(&study.kind).map_err(|unknown| {
        Error::new(format!(
            "use the program that made this run, since this one has an {unknown}"
        ))
    })?;
    let review = |games: &[KeptGame]| -> Result<Vec<Replay>> {
        let cell = stored_cell(&kind.kind, study, cell);
        games
            .iter()
            .map(|game| (kind.review)(&cell, game))
            .collect()
    };
    let kept = |sort| {
        results
            .journal
            .games(&spec.id, trial..trial + 1, sort)
            .next()
            .transpose()
    };
    if let Some(games) = kept(Keep::All)?.filter(|games| !games.is_empty()) {
        return review(&games);
    }
    let again =
        again(results, cell, trial, registry).and_then(|(row, shown)| match &row.games[..] {
            [] if shown.is_empty() => Err(Error::new(format!(
                "a trial of {} has no game to show here",
                study.kind
            ))),
            [] => Ok(shown),
            games => review(games),
        });
    // What was kept of it may be less, but needs nothing else.
    match (
        kept(Keep::Lost)?.unwrap_or_default(),
        samples(results, cell, trial)?,
    ) {
        _ if again.is_ok() => again,
        (_, samples) if !samples.is_empty() => Ok(samples),
        (lost, _) if !lost.is_empty() => review(&lost),
        _ => again,
    }
}

/// Those of the trial's replays that the report shows.
fn samples(results: &Results, cell: CellId, trial: u64) -> Result<Vec<Replay>> {
    let (study, journal) = (&results.study, &results.journal);
    let records = journal.records(&study.cells[cell].id).iter();
    let of_trial = records
        .filter(|it| matches!(it.content, Content::Replay { .. }) && it.trials.start == trial);
    of_trial
        .take(study.seats().len().max(1))
        .map(|stored| journal.body(stored))
        .collect()
}

fn again(
    results: &Results,
    cell: CellId,
    trial: u64,
    registry: &Registry,
) -> Result<(TrialValues, Vec<Replay>)> {
    let (study, spec) = (&results.study, &results.study.cells[cell]);
    let refuse = |reason: &dyn std::fmt::Display| {
        Error::new(format!(
            "trial {trial} was not kept, and cannot be played again: {reason}"
        ))
    };
    if spec.is_batch {
        return Err(refuse(
            &"these games are played in bulk, and have no dice of their own",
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
    let twin = twin(results, cell, &plan).ok_or_else(|| {
        refuse(&"its agent, its files or the way ludometer plays it have changed since")
    })?;
    let (row, shown) = play_again(&plan, twin, trial, true)?;
    match agrees(results, cell, trial, &row)? {
        true => Ok((row, shown)),
        false => Err(refuse(
            &"it comes out differently, so its agent has changed or does not keep to its seed",
        )),
    }
}

/// The same cell in a new plan. A new revision of the kind changes identities, and often no game.
fn twin(results: &Results, cell: CellId, plan: &Plan) -> Option<CellId> {
    let (spec, cells) = (&results.study.cells[cell], &plan.study.cells);
    let is_revised = results.study.revision.unwrap_or(1) != plan.kind().revision;
    cells.position(|other| other.id == spec.id || is_revised && other.values == spec.values)
}

/// With the stored row, if there is one.
fn agrees(results: &Results, cell: CellId, trial: u64, row: &TrialValues) -> Result<bool> {
    let id = &results.study.cells[cell].id;
    let Some(stored) = results
        .journal
        .rows(id, trial..trial + 1, None)
        .next()
        .transpose()?
    else {
        return Ok(true);
    };
    let mut declared = row.metrics.iter().zip(&row.values).filter(|(metric, _)| {
        !metric.is_measured()
            && metric.role != MetricRole::Alarm
            && results.study.metrics.contains(metric)
    });
    Ok(declared.all(|(metric, value)| {
        stored
            .column(&metric.name)
            .is_none_or(|stored| stored[0] == *value || value.is_nan() && stored[0].is_nan())
    }))
}
