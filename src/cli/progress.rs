//! Showing how far a run has come: a bar on a terminal, and an occasional line in a log.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::pipeline::run::{Meter, Watcher};
use crate::support::console::{counted, grouped, note};
use crate::support::threads;

const STEPS: u64 = 1_000;
const REDRAW_EVERY: Duration = Duration::from_millis(200);
const LOG_EVERY: Duration = Duration::from_secs(15);

pub struct Progress;

impl Watcher for Progress {
    fn watch<T>(&self, total: u64, noun: &str, work: impl FnOnce(&Meter) -> T) -> T {
        let (meter, start) = (Meter::default(), Instant::now());
        let state = || {
            let done = meter.done.load(Ordering::Relaxed);
            let words = match &*meter.evidence.lock().expect("storing cannot panic") {
                Some(evidence) => {
                    format!(
                        "{} of at most {}; {evidence}",
                        grouped(done),
                        counted(total, noun)
                    )
                }
                None => status(done, total, noun, start.elapsed()),
            };
            (done as f64 / total.max(1) as f64, words)
        };
        show(state, LOG_EVERY, || work(&meter))
    }
}

/// Does `work` while showing its `state`: the share that is done, and some words.
pub fn show<T>(
    state: impl Fn() -> (f64, String) + Sync,
    log_every: Duration,
    work: impl FnOnce() -> T,
) -> T {
    // The line ends in room for the `^C` that a terminal echoes, which would otherwise wrap it.
    let style =
        ProgressStyle::with_template("  [{wide_bar}] {msg}   ").expect("the template is valid");
    let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("=> "));
    let mut logged = Instant::now();
    let redraw = || {
        let (share, words) = state();
        if bar.is_hidden() && logged.elapsed() >= log_every {
            note!("  {words}");
            logged = Instant::now();
        }
        bar.set_position((share * STEPS as f64) as u64);
        bar.set_message(words);
    };
    let result = threads::every(REDRAW_EVERY, redraw, work);
    bar.finish_and_clear();
    result
}

/// Cells take turns, so the rate so far is the best guess of the rate to come.
fn status(done: u64, total: u64, noun: &str, elapsed: Duration) -> String {
    let rate = done as f64 / elapsed.as_secs_f64();
    let counts = format!("{}% of {}", 100 * done / total.max(1), counted(total, noun));
    match Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate) {
        Ok(left) if rate >= 10.0 => {
            format!(
                "{counts}, {}/s, {} left",
                grouped(rate as u64),
                HumanDuration(left)
            )
        }
        Ok(left) => format!("{counts}, {rate:.2}/s, {} left", HumanDuration(left)),
        Err(_) => counts,
    }
}
