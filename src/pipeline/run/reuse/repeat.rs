//! Running stored trials again, and telling a change in the code from its own randomness.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::sample::StoredTrial;
use crate::model::scene::KeptGame;
use crate::model::spec::{Keep, Scale, Study};
use crate::pipeline::plan::{OutsideCode, Plan};
use crate::pipeline::run::again::play_again;
use crate::pipeline::run::options::RunOptions;
use crate::pipeline::store::Journal;
use crate::support::error::Result;
use crate::support::interrupt;
use crate::support::threads;

/// A trial that differs from its stored result is run this many times in all, to see if it is steady.
const ATTEMPTS: usize = 5;
/// The most trials of the same code that are looked into in that way.
const MAX_INVESTIGATIONS: usize = 3;
/// A timing or a peak of memory has changed if it is off by this factor, and by the margin below.
/// Smaller differences can come from the machine.
const MEASUREMENT_FACTOR: f64 = 2.0;
const MARGIN_SECONDS: f64 = 0.05;
const MARGIN_BYTES: f64 = 8e6;
/// A random number has changed if every attempt misses the stored range by this many times its width.
const RANGE_WIDTHS: f64 = 2.0;
/// The name under which the moves of a trial's games are compared.
const GAMES: &str = "#games";

/// Everything that one attempt at a trial recorded, by name. A failed attempt has nothing.
type Observation = BTreeMap<String, f64>;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    /// Every trial that was run again gave its stored result.
    Same,
    /// The code has randomness of its own, and shows no change beyond that.
    Varies,
    Changed,
}

pub struct Outcomes {
    /// For each combination of outside code that had a trial in the sample.
    pub by_code: BTreeMap<Vec<OutsideCode>, Outcome>,
    pub trials_run: u64,
}

impl Outcomes {
    /// The pieces of code that had a part in any combination with this outcome.
    pub fn code_with(&self, outcome: Outcome) -> BTreeSet<&OutsideCode> {
        self.by_code
            .iter()
            .filter(|(_, it)| **it == outcome)
            .flat_map(|(code, _)| code)
            .collect()
    }
}

/// Runs each of `trials` again and compares it with its stored result. `done` counts them.
pub fn compare(
    plan: &Plan,
    journal: &Journal,
    trials: &[StoredTrial],
    options: RunOptions,
    done: &AtomicU64,
) -> Result<Outcomes> {
    // Shards may share a machine, or run on unlike ones.
    let compares_measurements = options.shard.is_none();
    let comparer = Comparer {
        plan,
        journal,
        compares_measurements,
        trials_run: AtomicU64::new(0),
    };
    let attempt = |&trial: &StoredTrial| {
        let observation = comparer.attempt(trial);
        done.fetch_add(1, Relaxed);
        (trial, observation)
    };
    let attempts: Vec<(StoredTrial, Observation)> = if plan.is_serial() {
        trials.iter().map(attempt).collect()
    } else {
        threads::install(options.jobs, || {
            Ok(trials.par_iter().map(attempt).collect())
        })?
    };

    let mut attempts_by_code: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for attempt in attempts {
        attempts_by_code
            .entry(plan.outside_code(attempt.0.cell))
            .or_default()
            .push(attempt);
    }
    let mut by_code = BTreeMap::new();
    for (code, attempts) in attempts_by_code {
        by_code.insert(code, comparer.judge(attempts)?);
    }
    Ok(Outcomes {
        by_code,
        trials_run: comparer.trials_run.into_inner(),
    })
}

struct Comparer<'a> {
    plan: &'a Plan,
    journal: &'a Journal,
    compares_measurements: bool,
    trials_run: AtomicU64,
}

impl Comparer<'_> {
    /// The outcome for one combination of code, given a first attempt at each of its trials.
    fn judge(&self, first_attempts: Vec<(StoredTrial, Observation)>) -> Result<Outcome> {
        let mut random_names = BTreeSet::new();
        let mut investigations = 0;
        let mut steady_differences = 0;
        for (trial, first) in first_attempts {
            let stored = self.stored(trial)?;
            let mut attempts = vec![first];
            let mut differing = self.differences(&stored, &attempts[0]);
            let mut shifted = self.shifted_in_all(trial, &differing, &attempts)?;
            differing.retain(|name| self.margin(name).is_none() && !random_names.contains(name));
            if differing.is_empty() && shifted.is_empty() {
                continue;
            }
            if investigations == MAX_INVESTIGATIONS {
                if random_names.is_empty() && !differing.is_empty() {
                    return Ok(Outcome::Changed);
                }
                continue;
            }
            investigations += 1;
            while attempts.len() < ATTEMPTS && !(differing.is_empty() && shifted.is_empty()) {
                let next = self.attempt(trial);
                let unsteady = self.differences(&attempts[0], &next);
                random_names.extend(unsteady.into_iter().filter(|it| self.margin(it).is_none()));
                attempts.push(next);
                differing.retain(|name| !random_names.contains(name));
                shifted = self.shifted_in_all(trial, &shifted, &attempts)?;
            }
            // Random code can repeat a value by chance, but hardly in trial after trial.
            steady_differences += usize::from(!differing.is_empty());
            let needed = if random_names.is_empty() {
                1
            } else {
                MAX_INVESTIGATIONS
            };
            if steady_differences >= needed || !shifted.is_empty() {
                return Ok(Outcome::Changed);
            }
        }
        Ok(if random_names.is_empty() {
            Outcome::Same
        } else {
            Outcome::Varies
        })
    }

    fn attempt(&self, trial: StoredTrial) -> Observation {
        if interrupt::requested() {
            return Observation::new();
        }
        self.trials_run.fetch_add(1, Relaxed);
        let Ok((row, _)) = play_again(self.plan, trial.cell, trial.number, true) else {
            return Observation::new();
        };
        let names = row.metrics.iter().map(|metric| metric.name.clone());
        let games = if self.keeps_all_games(trial) {
            &row.games[..]
        } else {
            &[]
        };
        observation(
            &self.plan.study,
            names.zip(row.values.iter().copied()),
            games,
        )
    }

    fn stored(&self, trial: StoredTrial) -> Result<Observation> {
        let id = &self.plan.study.cells[trial.cell].id;
        let just_this = trial.number..trial.number + 1;
        let rows = self
            .journal
            .rows(id, just_this.clone(), None)
            .next()
            .transpose()?;
        let columns = rows.map(|rows| rows.columns).unwrap_or_default();
        let mut games = Vec::new();
        if self.keeps_all_games(trial) {
            games = self
                .journal
                .games(id, just_this, Keep::All)
                .next()
                .transpose()?
                .unwrap_or_default();
        }
        Ok(observation(
            &self.plan.study,
            columns.into_iter().map(|(name, values)| (name, values[0])),
            &games,
        ))
    }

    fn keeps_all_games(&self, trial: StoredTrial) -> bool {
        self.plan.study.cells[trial.cell].is_unrepeatable
    }

    /// The names whose values differ, or that only one of the two has.
    fn differences(&self, a: &Observation, b: &Observation) -> BTreeSet<String> {
        a.keys()
            .chain(b.keys())
            .filter(|&name| a.get(name) != b.get(name))
            .cloned()
            .collect()
    }

    /// How far a measured metric may be off for no reason. Other numbers have no such margin.
    fn margin(&self, name: &str) -> Option<f64> {
        match self
            .plan
            .study
            .metrics
            .iter()
            .find(|metric| metric.name == name)?
            .scale
        {
            Scale::Time => Some(MARGIN_SECONDS),
            Scale::Memory | Scale::Work => Some(MARGIN_BYTES),
            _ => None,
        }
    }

    /// Those of `names` for which all the `attempts` lie far to one side of all the cell's stored values.
    fn shifted_in_all(
        &self,
        trial: StoredTrial,
        names: &BTreeSet<String>,
        attempts: &[Observation],
    ) -> Result<BTreeSet<String>> {
        let mut shifted = BTreeSet::new();
        // Names that begin with # hold hashes and marks, which have no size.
        for name in names.iter().filter(|name| !name.starts_with('#')) {
            let new = Extremes::of(attempts.iter().filter_map(|it| it.get(name).copied()));
            let (Some(new), Some(old)) = (new, self.stored_extremes(trial, name)?) else {
                continue;
            };
            let (lower, higher) = if new.max < old.min {
                (new, old)
            } else {
                (old, new)
            };
            let is_shifted = match self.margin(name) {
                Some(margin) => {
                    self.compares_measurements
                        && higher.min > MEASUREMENT_FACTOR * lower.max + margin
                }
                None => higher.min - lower.max > RANGE_WIDTHS * lower.width().max(higher.width()),
            };
            if is_shifted {
                shifted.insert(name.clone());
            }
        }
        Ok(shifted)
    }

    /// The extremes of a metric among the stored trials around `trial`.
    fn stored_extremes(&self, trial: StoredTrial, name: &str) -> Result<Option<Extremes>> {
        const NEIGHBOURS: u64 = 50;
        let id = &self.plan.study.cells[trial.cell].id;
        let around = trial.number.saturating_sub(NEIGHBOURS).max(1)..trial.number + NEIGHBOURS;
        let mut values = Vec::new();
        for rows in self.journal.rows(id, around, Some(name)) {
            values.extend_from_slice(rows?.column(name).unwrap_or_default());
        }
        Ok(Extremes::of(
            values.into_iter().filter(|value| !value.is_nan()),
        ))
    }
}

/// What a trial recorded, less the hidden columns, which hold timings.
fn observation(
    study: &Study,
    values: impl Iterator<Item = (String, f64)>,
    games: &[KeptGame],
) -> Observation {
    let mut observation: Observation = values.filter(|(_, value)| !value.is_nan()).collect();
    observation.retain(|name, _| !study.hidden_columns.contains(name));
    if !games.is_empty() {
        let moves: Vec<&str> = games.iter().map(|game| game.moves.as_str()).collect();
        observation.insert(
            GAMES.to_owned(),
            xxh3_64(moves.join("\n\n").as_bytes()) as f64,
        );
    }
    observation
}

#[derive(Clone, Copy)]
struct Extremes {
    min: f64,
    max: f64,
}

impl Extremes {
    fn of(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        Some(Self {
            min: values.clone().reduce(f64::min)?,
            max: values.reduce(f64::max)?,
        })
    }

    fn width(self) -> f64 {
        self.max - self.min
    }
}
