//! Running stored trials again, and telling a change in the code from its own randomness.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::measured_cells::is_clocked;
use super::sample::{StoredTrial, TrialSample};
use super::sign_test::SignTest;
use crate::model::scene::KeptGame;
use crate::model::spec::{CellId, Keep, Metric, MetricRole, Scale};
use crate::pipeline::plan::{OutsideCode, Plan};
use crate::pipeline::run::again::play_again;
use crate::pipeline::run::options::RunOptions;
use crate::pipeline::store::Journal;
use crate::support::error::Result;
use crate::support::interrupt;
use crate::support::threads;

/// A trial that differs from its stored result is run this many times in all, to see if it is steady.
const ATTEMPTS: usize = 5;
/// The most trials of the same code that are run [`ATTEMPTS`] times.
const MAX_INVESTIGATIONS: usize = 3;
/// A measurement has changed if it is off by this factor plus its margin. Smaller differences can
/// come from the machine.
const MEASUREMENT_FACTOR: f64 = 2.0;
/// The margin for wall time, which other processes can stretch.
const WALL_MARGIN_SECONDS: f64 = 0.05;
/// The margin for CPU time, which other processes hardly affect.
const CPU_MARGIN_SECONDS: f64 = 0.001;
/// The margin for a peak of memory in bytes, and for a count of instructions.
const SIZE_MARGIN: f64 = 8e6;
/// A random number has changed if every attempt misses the stored range by this many times its width.
const RANGE_WIDTHS: f64 = 2.0;
/// The stored range comes from this many trials on each side of the one that is repeated.
const NEIGHBOURS: u64 = 50;
/// The name under which the moves of a trial's games are compared.
const GAMES: &str = "#games";

/// Everything that one attempt at a trial recorded, by name. A failed attempt has nothing.
type Observation = BTreeMap<String, f64>;

/// What repeating its trials showed about some outside code.
#[derive(Clone, Copy, PartialEq)]
pub enum RepeatOutcome {
    /// Every trial that was run again gave its stored result.
    Same,
    /// The code has randomness of its own, and shows no change beyond that.
    Varies,
    Changed,
}

/// What repeating a whole sample showed.
pub struct RepeatOutcomes {
    /// The outcome for each combination of outside code that had a trial in the sample.
    pub by_code: BTreeMap<Vec<OutsideCode>, RepeatOutcome>,
    pub trials_run: u64,
}

impl RepeatOutcomes {
    /// The combinations of code that had this outcome.
    pub fn combinations_with(
        &self,
        wanted: RepeatOutcome,
    ) -> impl Iterator<Item = &Vec<OutsideCode>> {
        self.by_code
            .iter()
            .filter(move |&(_, &outcome)| outcome == wanted)
            .map(|(code, _)| code)
    }

    /// The pieces of code that had a part in any combination with this outcome.
    pub fn code_with(&self, wanted: RepeatOutcome) -> BTreeSet<&OutsideCode> {
        self.combinations_with(wanted).flatten().collect()
    }
}

/// A stored trial, and what it recorded when it was run again.
struct RepeatedTrial {
    trial: StoredTrial,
    observation: Observation,
}

/// Runs the trials of `sample` again and compares them with their stored results. `done` counts them.
pub fn compare(
    plan: &Plan,
    journal: &Journal,
    sample: &TrialSample,
    options: RunOptions,
    done: &AtomicU64,
) -> Result<RepeatOutcomes> {
    let comparer = Comparer {
        plan,
        journal,
        sample,
        options,
        trials_run: AtomicU64::new(0),
    };
    let repeat = |&trial: &StoredTrial| {
        let observation = comparer.attempt(trial);
        done.fetch_add(1, Relaxed);
        RepeatedTrial { trial, observation }
    };
    let repeats: Vec<RepeatedTrial> = if plan.is_serial() {
        sample.trials.iter().map(repeat).collect()
    } else {
        threads::install(options.jobs, || {
            Ok(sample.trials.par_iter().map(repeat).collect())
        })?
    };

    let mut repeats_by_code: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for repeat in repeats {
        let code = plan.outside_code(repeat.trial.cell);
        repeats_by_code.entry(code).or_default().push(repeat);
    }
    let mut by_code = BTreeMap::new();
    for (code, repeats) in repeats_by_code {
        let mut outcome = comparer.judge_trial_by_trial(&repeats)?;
        if outcome == RepeatOutcome::Varies && comparer.has_shifted(&code, &repeats)? {
            outcome = RepeatOutcome::Changed;
        }
        by_code.insert(code, outcome);
    }
    Ok(RepeatOutcomes {
        by_code,
        trials_run: comparer.trials_run.into_inner(),
    })
}

/// Runs trials again, and compares them with the journal.
struct Comparer<'a> {
    plan: &'a Plan,
    journal: &'a Journal,
    sample: &'a TrialSample,
    options: RunOptions,
    trials_run: AtomicU64,
}

impl Comparer<'_> {
    /// Looks among the `repeats` of one combination of code for a trial that has clearly changed:
    /// one that steadily gives another result, or that is far outside the stored range.
    fn judge_trial_by_trial(&self, repeats: &[RepeatedTrial]) -> Result<RepeatOutcome> {
        let mut random_names = BTreeSet::new();
        let mut investigations = 0;
        let mut steady_differences = 0;
        let mut has_clocked_trial = false;
        for &RepeatedTrial {
            trial,
            ref observation,
        } in repeats
        {
            // Under a clock, the machine's load can change any one game, even steadily.
            if is_clocked(&self.plan.study, trial.cell) {
                has_clocked_trial = true;
                continue;
            }
            let mut attempts = vec![observation.clone()];
            let mut differing = differences(&self.stored(trial)?, observation);
            let mut out_of_range = self.out_of_range(trial, &differing, &attempts)?;
            differing.retain(|name| !self.is_measured(name) && !random_names.contains(name));
            if differing.is_empty() && out_of_range.is_empty() {
                continue;
            }
            if investigations == MAX_INVESTIGATIONS {
                if random_names.is_empty() && !differing.is_empty() {
                    return Ok(RepeatOutcome::Changed);
                }
                continue;
            }
            investigations += 1;
            while attempts.len() < ATTEMPTS && !(differing.is_empty() && out_of_range.is_empty()) {
                let next = self.attempt(trial);
                let unsteady = differences(observation, &next);
                random_names.extend(unsteady.into_iter().filter(|name| !self.is_measured(name)));
                attempts.push(next);
                differing.retain(|name| !random_names.contains(name));
                out_of_range = self.out_of_range(trial, &out_of_range, &attempts)?;
            }
            // Random code can repeat a value by chance, but hardly in trial after trial.
            steady_differences += usize::from(!differing.is_empty());
            let needed = if random_names.is_empty() {
                1
            } else {
                MAX_INVESTIGATIONS
            };
            if steady_differences >= needed || !out_of_range.is_empty() {
                return Ok(RepeatOutcome::Changed);
            }
        }
        if random_names.is_empty() && !has_clocked_trial {
            Ok(RepeatOutcome::Same)
        } else {
            Ok(RepeatOutcome::Varies)
        }
    }

    /// Whether a number of random `code` has shifted, by a sign test over its `repeats`.
    /// While a test is undecided, more trials are repeated: up to the sample's budget, or beyond
    /// it for as long as a shift looks likely.
    fn has_shifted(&self, code: &[OutsideCode], repeats: &[RepeatedTrial]) -> Result<bool> {
        let mut tests = BTreeMap::new();
        for repeat in repeats {
            self.add_to_sign_tests(repeat, &mut tests)?;
        }
        let mut reserve = self.sample.reserve(self.plan, code).into_iter();
        loop {
            if tests.values().any(SignTest::shows_shift) {
                return Ok(true);
            }
            if tests.values().all(SignTest::rules_out_shift) || interrupt::requested() {
                return Ok(false);
            }
            let Some(trial) = reserve.next() else {
                return Ok(
                    self.sample.is_exhaustive() && tests.values().any(SignTest::is_unanimous)
                );
            };
            let is_over_budget = self.trials_run.load(Relaxed) >= self.sample.budget;
            if is_over_budget && !tests.values().any(SignTest::suggests_shift) {
                return Ok(false);
            }
            let observation = self.attempt(trial);
            self.add_to_sign_tests(&RepeatedTrial { trial, observation }, &mut tests)?;
        }
    }

    fn add_to_sign_tests(
        &self,
        repeat: &RepeatedTrial,
        tests: &mut BTreeMap<String, SignTest>,
    ) -> Result<()> {
        let is_clocked = is_clocked(&self.plan.study, repeat.trial.cell);
        for (name, stored) in self.stored(repeat.trial)? {
            let is_tested = if is_clocked {
                // The other numbers of a game under a clock follow the machine's speed.
                self.metric(&name)
                    .is_some_and(|metric| metric.role == MetricRole::Score)
            } else {
                is_quantity(&name) && !self.is_measured(&name)
            };
            if is_tested && let Some(&repeated) = repeat.observation.get(&name) {
                tests.entry(name).or_default().add(stored, repeated);
            }
        }
        Ok(())
    }

    /// Runs `trial` once more.
    fn attempt(&self, trial: StoredTrial) -> Observation {
        if interrupt::requested() {
            return Observation::new();
        }
        self.trials_run.fetch_add(1, Relaxed);
        let Ok((row, _)) = play_again(self.plan, trial.cell, trial.number, true) else {
            return Observation::new();
        };
        let names = row.metrics.iter().map(|metric| metric.name.clone());
        let games = if self.keeps_all_games(trial.cell) {
            &row.games[..]
        } else {
            &[]
        };
        self.observation(names.zip(row.values.iter().copied()), games)
    }

    /// What the journal holds of `trial`.
    fn stored(&self, trial: StoredTrial) -> Result<Observation> {
        let id = &self.plan.study.cells[trial.cell].id;
        let trials = trial.number..trial.number + 1;
        let rows = self
            .journal
            .rows(id, trials.clone(), None)
            .next()
            .transpose()?;
        let columns = rows.map(|rows| rows.columns).unwrap_or_default();
        let mut games = Vec::new();
        if self.keeps_all_games(trial.cell) {
            let stored_games = self.journal.games(id, trials, Keep::All).next();
            games = stored_games.transpose()?.unwrap_or_default();
        }
        let values = columns.into_iter().map(|(name, values)| (name, values[0]));
        Ok(self.observation(values, &games))
    }

    /// A trial's values and a hash of its games. The hidden columns, which hold timings, are left out.
    fn observation(
        &self,
        values: impl Iterator<Item = (String, f64)>,
        games: &[KeptGame],
    ) -> Observation {
        let mut observation: Observation = values.filter(|(_, value)| !value.is_nan()).collect();
        observation.retain(|name, _| !self.plan.study.hidden_columns.contains(name));
        if !games.is_empty() {
            let moves: Vec<&str> = games.iter().map(|game| game.moves.as_str()).collect();
            observation.insert(
                GAMES.to_owned(),
                xxh3_64(moves.join("\n\n").as_bytes()) as f64,
            );
        }
        observation
    }

    fn keeps_all_games(&self, cell: CellId) -> bool {
        self.plan.study.cells[cell].is_unrepeatable
    }

    fn metric(&self, name: &str) -> Option<&Metric> {
        self.plan
            .study
            .metrics
            .iter()
            .find(|metric| metric.name == name)
    }

    fn is_measured(&self, name: &str) -> bool {
        self.metric(name).is_some_and(Metric::is_measured)
    }

    /// The `names` for which all the `attempts` lie far to one side of the cell's stored values.
    fn out_of_range(
        &self,
        trial: StoredTrial,
        names: &BTreeSet<String>,
        attempts: &[Observation],
    ) -> Result<BTreeSet<String>> {
        // Shards may share a machine, or run on different ones.
        let compares_measurements = self.options.shard.is_none();
        let mut out_of_range = BTreeSet::new();
        for name in names.iter().filter(|name| is_quantity(name)) {
            let new = ValueRange::spanning(
                attempts
                    .iter()
                    .filter_map(|attempt| attempt.get(name).copied()),
            );
            let (Some(new), Some(old)) = (new, self.stored_range(trial, name)?) else {
                continue;
            };
            let (lower, higher) = if new.max < old.min {
                (new, old)
            } else {
                (old, new)
            };
            let is_far = match self.metric(name).and_then(measurement_margin) {
                Some(margin) => {
                    compares_measurements && higher.min > MEASUREMENT_FACTOR * lower.max + margin
                }
                None => higher.min - lower.max > RANGE_WIDTHS * lower.width().max(higher.width()),
            };
            if is_far {
                out_of_range.insert(name.clone());
            }
        }
        Ok(out_of_range)
    }

    /// The range of a metric among the stored trials around `trial`.
    fn stored_range(&self, trial: StoredTrial, name: &str) -> Result<Option<ValueRange>> {
        let id = &self.plan.study.cells[trial.cell].id;
        let around = trial.number.saturating_sub(NEIGHBOURS).max(1)..trial.number + NEIGHBOURS;
        let mut values = Vec::new();
        for rows in self.journal.rows(id, around, Some(name)) {
            values.extend_from_slice(rows?.column(name).unwrap_or_default());
        }
        Ok(ValueRange::spanning(
            values.into_iter().filter(|value| !value.is_nan()),
        ))
    }
}

/// The names whose values differ between two observations, or that only one of them has.
fn differences(a: &Observation, b: &Observation) -> BTreeSet<String> {
    a.keys()
        .chain(b.keys())
        .filter(|&name| a.get(name) != b.get(name))
        .cloned()
        .collect()
}

/// Whether a column holds numbers that have an order. Names that begin with `#` hold hashes and flags.
fn is_quantity(name: &str) -> bool {
    !name.starts_with('#')
}

/// How far a measured metric may be off by chance. Other metrics have no margin.
fn measurement_margin(metric: &Metric) -> Option<f64> {
    match metric.scale {
        Scale::Time if metric.role == MetricRole::CpuTime => Some(CPU_MARGIN_SECONDS),
        Scale::Time => Some(WALL_MARGIN_SECONDS),
        Scale::Memory | Scale::Work => Some(SIZE_MARGIN),
        _ => None,
    }
}

/// The least and the greatest of some values.
#[derive(Clone, Copy)]
struct ValueRange {
    min: f64,
    max: f64,
}

impl ValueRange {
    fn spanning(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        Some(Self {
            min: values.clone().reduce(f64::min)?,
            max: values.reduce(f64::max)?,
        })
    }

    fn width(self) -> f64 {
        self.max - self.min
    }
}
