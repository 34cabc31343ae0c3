//! What the harness does for a kind of someone else's.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use ludometer::{
    Analysis, Cell, Chart, Design, Experiment, Kind, Metric, Param, Registry, Result, Theory,
    Trial, present,
};
use rayon::prelude::*;

use crate::keywords::assert_line_with;
use crate::{folder, run, warnings};

/// A kind that draws a random number. Each `VERSION` is one state of its author's code.
struct Draw<const VERSION: u8> {
    scale: f64,
}

impl<const VERSION: u8> Experiment for Draw<VERSION> {
    fn kind() -> Kind {
        let kind = Kind::new("draw", "")
            .param(Param::text("name", "").treatment())
            .metric(Metric::number("draw", "Draw", ""));
        match VERSION {
            3 => kind.param(Param::float("scale", 1.0, 0.0..=9.0).added_later()),
            4 => kind
                .chart(Chart::mean("drew").x("nmae"))
                .fact("most", "Most"),
            _ => kind.chart(Chart::boxes("draw")),
        }
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let one = (0..100).into_par_iter().map(|_| 1.0).sum::<f64>() / 100.0;
        Ok(Self {
            scale: if VERSION == 3 { cell.get("scale") } else { one },
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        trial.record("draw", self.scale * trial.world().unit());
        Ok(())
    }

    fn theory(&self) -> Theory {
        match VERSION {
            1 => Theory::default().mean("draw", 0.4),
            4 => Theory::default().mean("draws", 0.5).fact("mots", 1),
            _ => Theory::default().mean("draw", self.scale / 2.0),
        }
    }
}

fn version<const VERSION: u8>() -> Registry {
    Registry::builtin().with::<Draw<VERSION>>()
}

#[test]
fn corrected_theory_shows_at_once_and_costs_no_trial() {
    let folder = folder();
    let design = Design::new("draw");
    for (registry, ran, exact) in [(version::<1>(), 100, 0.4), (version::<2>(), 0, 0.5)] {
        let (execution, results) = run(&design, &registry, &folder);
        let summary = results.cells().next().unwrap().summary("draw").unwrap();
        assert_eq!((execution.ran, summary.exact()), (ran, Some(exact)));
    }
}

#[test]
fn a_parameter_added_later_changes_nothing_at_its_default() {
    let folder = folder();
    let design = Design::new("draw");
    let (_, before) = run(&design, &version::<2>(), &folder);
    let (_, anew) = run(&design, &version::<3>(), crate::folder().path());
    let (execution, unswept) = run(&design, &version::<3>(), &folder);
    let mean = |results: &ludometer::Results| {
        results
            .cells()
            .next()
            .unwrap()
            .summary("draw")
            .unwrap()
            .mean()
    };
    assert_eq!((execution.ran, mean(&anew)), (0, mean(&before)));
    assert_eq!(unswept.cells().next().unwrap().value("scale"), None);

    let (execution, swept) = run(&design.param("scale", [1, 2]), &version::<3>(), &folder);
    assert_eq!((execution.reused, execution.ran), (100, 100));
    assert_eq!(
        swept.cells().next().unwrap().value("scale"),
        Some(&1.into())
    );
}

#[test]
fn a_misspelt_name_in_a_chart_or_in_theory_is_warned_of() {
    warnings();
    run(&Design::new("draw"), &version::<4>(), folder().path());
    for warning in [
        "chart … metric … drew … did you mean \"draw\"",
        "chart … parameter … nmae … did you mean \"name\"",
        "theory … metric … draws … did you mean \"draw\"",
        "theory … fact … mots … did you mean \"most\"",
    ] {
        assert_line_with(&warnings(), warning);
    }
}

#[test]
fn what_many_cells_leave_out_of_the_report_is_said() {
    let folder = folder();
    let names = (0..101).map(|number| format!("n{number}"));
    let (_, results) = run(
        &Design::new("draw").param("name", names).trials(2),
        &version::<2>(),
        &folder,
    );
    let analysis = Analysis::of(&results).unwrap();
    assert_eq!(analysis.comparisons().len(), 100);
    present(&analysis).unwrap();
    let page = std::fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert_line_with(&page, "compared only with the first");
    assert_line_with(&page, "box plots … 100 cells");
}

#[test]
fn percentiles_of_more_rows_than_are_ever_held_are_still_exact() {
    let folder = folder();
    let design = Design::new("draw").trials(1_100_001).rows(true);
    let (_, results) = run(&design, &version::<2>(), &folder);
    let cell = results.cells().next().unwrap();
    let mut values: Vec<f64> = cell
        .values("draw")
        .unwrap()
        .into_iter()
        .map(|row| row.1)
        .collect();
    values.sort_by(f64::total_cmp);
    assert_eq!(
        cell.summary("draw").unwrap().median(),
        Some(values[550_000])
    );
}

static ALIVE: AtomicUsize = AtomicUsize::new(0);
static MAX_ALIVE: AtomicUsize = AtomicUsize::new(0);

/// A kind that takes as long to prepare as one with large tables does. The harness judges the
/// size of a cell by that time, and a busy machine can only make it longer.
struct Heavy;

impl Experiment for Heavy {
    fn kind() -> Kind {
        Kind::new("heavy", "")
            .param(Param::int("n", 0, 0..=99))
            .metric(Metric::number("one", "One", ""))
    }

    fn prepare(_: &Cell) -> Result<Self> {
        std::thread::sleep(Duration::from_millis(55));
        MAX_ALIVE.fetch_max(ALIVE.fetch_add(1, SeqCst) + 1, SeqCst);
        Ok(Self)
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        trial.record("one", 1);
        Ok(())
    }
}

impl Drop for Heavy {
    fn drop(&mut self) {
        ALIVE.fetch_sub(1, SeqCst);
    }
}

#[test]
fn heavy_cells_are_held_only_while_they_run() {
    let design = Design::new("heavy").param("n", 0..10);
    let (execution, _) = run(
        &design,
        &Registry::builtin().with::<Heavy>(),
        folder().path(),
    );
    // The plan keeps its first cell, and each of the two threads has one.
    assert_eq!((execution.ran, ALIVE.load(SeqCst)), (1_000, 0));
    assert!(MAX_ALIVE.load(SeqCst) <= 3, "{MAX_ALIVE:?}");
}

/// A kind whose first trial ends only once the second has begun, which takes another thread.
struct Meeting;

impl Experiment for Meeting {
    fn kind() -> Kind {
        Kind::new("meeting", "").metric(Metric::yes_no("met", "Met"))
    }

    fn prepare(_: &Cell) -> Result<Self> {
        Ok(Self)
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        static BEGUN: (Mutex<u64>, Condvar) = (Mutex::new(0), Condvar::new());
        *BEGUN.0.lock().unwrap() += 1;
        BEGUN.1.notify_all();
        let waited =
            BEGUN
                .1
                .wait_timeout_while(BEGUN.0.lock().unwrap(), Duration::from_secs(30), |begun| {
                    *begun < 2
                });
        trial.record("met", !waited.unwrap().1.timed_out());
        Ok(())
    }
}

#[test]
fn a_few_trials_without_rows_are_shared_among_threads() {
    let folder = folder();
    let design = Design::new("meeting").trials(1_000).rows(false);
    let (_, results) = run(&design, &Registry::builtin().with::<Meeting>(), &folder);
    let cell = results.cells().next().unwrap();
    assert_eq!(cell.summary("met").unwrap().mean(), Some(1.0));
    assert!(cell.values("met").is_err());
}
