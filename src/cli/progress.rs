//! Showing how far a run has come: a bar on a terminal, and an occasional line in a log.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::console::{counted, grouped, note};
use crate::threads;

const REDRAW_EVERY: Duration = Duration::from_millis(200);
const LOG_EVERY: Duration = Duration::from_secs(15);

/// Does `work` while showing how many of `total` trials are `done`.
pub fn watch<T>(total: u64, done: &AtomicU64, work: impl FnOnce() -> T) -> T {
    let bar = ProgressBar::new(total).with_style(style());
    let mut logged = Instant::now();
    let redraw = || {
        bar.set_position(done.load(Ordering::Relaxed));
        if bar.is_hidden() && logged.elapsed() >= LOG_EVERY {
            note!("  {}", status(bar.position(), total, bar.elapsed()));
            logged = Instant::now();
        }
    };
    let result = threads::every(REDRAW_EVERY, redraw, work);
    bar.finish_and_clear();
    result
}

/// The line ends in room for the `^C` that a terminal echoes, which would otherwise wrap it.
fn style() -> ProgressStyle {
    let style =
        ProgressStyle::with_template("  [{wide_bar}] {status}   ").expect("the template is valid");
    style.progress_chars("=> ").with_key(
        "status",
        |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&status(state.pos(), state.len().unwrap_or(0), state.elapsed()));
        },
    )
}

/// Cells take turns, so the rate so far is the best guess of the rate to come.
fn status(done: u64, total: u64, elapsed: Duration) -> String {
    let rate = done as f64 / elapsed.as_secs_f64();
    let counts = format!("{}% of {}", 100 * done / total.max(1), counted(total, "trial"));
    match Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate) {
        Ok(left) if rate >= 10.0 => {
            format!("{counts}, {}/s, {} left", grouped(rate as u64), HumanDuration(left))
        }
        Ok(left) => format!("{counts}, {rate:.2}/s, {} left", HumanDuration(left)),
        Err(_) => counts,
    }
}
