use std::sync::atomic::AtomicBool;

use super::*;
use crate::model::spec::CellId;
use crate::{Analysis, Cell, Design, Experiment, Kind, Metric, Registry, Results, Trial, present};

static IS_BROKEN: AtomicBool = AtomicBool::new(true);

/// While broken, it fails one trial in each way that a trial can.
struct Fragile;

impl Experiment for Fragile {
    fn kind() -> Kind {
        Kind::new("fragile", "").metric(Metric::number("draw", "Draw", ""))
    }

    fn prepare(_: &Cell) -> Result<Self> {
        Ok(Self)
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        trial.record("draw", trial.world().unit());
        match trial.number() {
            _ if !IS_BROKEN.load(Relaxed) => {}
            5 => panic!("on purpose"),
            6 => trial.record("drew", 1),
            7 => trial.record("draw", f64::INFINITY),
            1_500 => _ = "five".parse::<u8>()?,
            _ => {}
        }
        Ok(())
    }
}

#[test]
fn a_trial_that_fails_or_panics_lets_the_rest_finish_and_is_tried_again() {
    // In a large run without rows, the whole of a block with a failure is run again.
    for (trials, rows, retried) in [
        (3_000, true, 4),
        (3_000, false, 4),
        (1_001_000, false, 2_000),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let design = Design::new("fragile").trials(trials).rows(rows);
        let plan = Plan::new(&design, &Registry::empty().with::<Fragile>()).unwrap();
        let run = |is_broken| {
            IS_BROKEN.store(is_broken, Relaxed);
            let execution = execute(&plan, &folder, RunOptions::default()).unwrap();
            let results = Results::read(&folder).unwrap();
            present(&Analysis::of(&results).unwrap()).unwrap();
            (execution.ran, execution.failed, results.is_complete())
        };
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();

        assert_eq!(run(true), (trials, 4, false));
        assert!(read("summary.csv").contains(&format!("\ndraw,,{},4,0.", trials - 4)));
        for error in [
            concat!("5,panicked at ", file!()),
            "on purpose",
            "did you mean",
            "cannot be inf",
            "1500,invalid digit",
        ] {
            assert!(read("failures.csv").contains(error), "{error}");
        }
        assert_eq!(run(false), (retried, 0, true));
        assert!(read("summary.csv").contains(&format!("\ndraw,,{trials},0,0.")));
    }
}

#[test]
fn each_cell_runs_and_stores_its_own_count_of_trials() {
    for (kind, param, rows) in [
        ("hex.random", "side", false),
        ("snake.scores", "size", true),
    ] {
        let means = |counts: [u64; 2]| {
            let design = Design::new(kind).param(param, [3, 4]).rows(rows);
            let mut plan = Plan::new(&design, &Registry::builtin()).unwrap();
            (0..2).for_each(|cell| plan.study.cells[CellId(cell)].trials = counts[cell]);
            let folder = tempfile::tempdir().unwrap();
            let shard = |index| execute(&plan, &folder, RunOptions::default().shard(index, 3));
            let ran: u64 = (1..=3).map(|index| shard(index).unwrap().ran).sum();
            let results = Results::read(&folder).unwrap();
            assert!(results.is_complete() && ran == counts[0] + counts[1]);
            let summary = |cell| {
                results
                    .summary(CellId(cell), &results.metrics[0].name)
                    .unwrap()
            };
            assert_eq!([0, 1].map(|cell| summary(cell).count()), counts);
            [0, 1].map(|cell| summary(cell).mean())
        };
        assert_eq!(
            means([7, 2_500]),
            [means([7, 7])[0], means([2_500, 2_500])[1]],
            "{kind}"
        );
    }
}
