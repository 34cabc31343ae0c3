use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::*;
use crate::config::{Overrides, Plan};
use crate::store::RunFolder;
use crate::{Cell, Experiment, Kind, Metric, Registry, Trial};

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
            _ if !IS_BROKEN.load(Ordering::Relaxed) => {}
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
    // Without rows, the whole of a block with a failure is run again.
    for (rows, retried) in [(true, 4), (false, 2_000)] {
        let scratch = tempfile::tempdir().unwrap();
        let folder = RunFolder::new(scratch.path().join("x"));
        let config = format!("kind = 'fragile'\ntrials = 3000\nrows = {rows}");
        let registry = Registry::empty().with::<Fragile>();
        let plan =
            Plan::parse(&config, Path::new("x.toml"), &registry, &Overrides::default()).unwrap();
        let manifest = Manifest::new(plan.study);
        let run = |is_broken| {
            IS_BROKEN.store(is_broken, Ordering::Relaxed);
            let (publisher, journal) = (folder.publisher().unwrap(), folder.journal().unwrap());
            let schedule = Schedule::new(&manifest.study, &journal, Shard::WHOLE);
            let effort =
                execute(&manifest, &plan.cells, false, &schedule, &folder.writer()).unwrap();
            let standing = crate::report::publish(&publisher, &manifest).unwrap();
            (effort.trials, effort.failures, standing.is_complete)
        };
        let read = |name| std::fs::read_to_string(folder.path.join(name)).unwrap();

        assert_eq!(run(true), (3_000, 4, false));
        assert!(read("summary.csv").contains("\ndraw,,2996,4,0."));
        for error in [
            "5,panicked at src/run/tests.rs",
            "on purpose",
            "did you mean",
            "cannot be inf",
            "1500,invalid digit",
        ] {
            assert!(read("failures.csv").contains(error), "{error}");
        }
        assert_eq!(run(false), (retried, 0, true));
        assert!(read("summary.csv").contains("\ndraw,,3000,0,0."));
    }
}
