//! Shows how far a run has come: a bar on a terminal, and an occasional line in a log.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::pipeline::run::{Meter, Watcher};
use crate::support::console::{counted, grouped, note};
use crate::support::{events, interrupt, threads};

/// The resolution of the bar.
const BAR_STEPS: u64 = 1_000;
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
/// The time between progress lines when the output is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(15);
/// From this many trials a second, the rate is shown without decimals.
const MIN_WHOLE_RATE: f64 = 10.0;

/// Shows the progress of a run on standard error.
pub struct Progress;

impl Watcher for Progress {
    fn watch<T>(&self, total: u64, noun: &str, work: impl FnOnce(&Meter) -> T) -> T {
        let meter = Meter::default();
        let start = Instant::now();
        let state = || state_of(&meter, total, noun, start.elapsed());
        show(state, LOG_INTERVAL, || work(&meter))
    }
}

/// The share of a run that is done, and a line that describes it.
fn state_of(meter: &Meter, total: u64, noun: &str, elapsed: Duration) -> (f64, String) {
    let done = meter.done.load(Ordering::Relaxed);
    let message = match &*meter.evidence.lock().expect("storing cannot panic") {
        Some(evidence) => format!(
            "{} of at most {}; {evidence}",
            grouped(done),
            counted(total, noun)
        ),
        None => rate_and_time_left(done, total, noun, elapsed),
    };
    (done as f64 / total.max(1) as f64, message)
}

/// Does `work` while showing its `state`, which is the share that is done and a message.
pub fn show<T>(
    state: impl Fn() -> (f64, String) + Sync,
    log_interval: Duration,
    work: impl FnOnce() -> T,
) -> T {
    // The line ends in room for the `^C` that a terminal echoes, which would otherwise wrap it.
    let style =
        ProgressStyle::with_template("  [{wide_bar}] {msg}   ").expect("the template is valid");
    let bar = ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("=> "));
    let mut last_logged = Instant::now();
    let redraw = || {
        let (share, message) = state();
        if events::is_enabled() {
            if events::send_progress(share, &message).is_err() {
                // The Python process was killed, as when a notebook's kernel is restarted.
                interrupt::die();
            }
            return;
        }
        if bar.is_hidden() && last_logged.elapsed() >= log_interval {
            note!("  {message}");
            last_logged = Instant::now();
        }
        bar.set_position((share * BAR_STEPS as f64) as u64);
        bar.set_message(message);
    };
    let result = threads::every(REDRAW_INTERVAL, redraw, work);
    bar.finish_and_clear();
    result
}

/// Describes the progress so far. Cells take turns, so the past rate is a fair guess of the future one.
fn rate_and_time_left(done: u64, total: u64, noun: &str, elapsed: Duration) -> String {
    let counts = format!("{}% of {}", 100 * done / total.max(1), counted(total, noun));
    let rate = done as f64 / elapsed.as_secs_f64();
    let Ok(time_left) = Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate)
    else {
        return counts;
    };
    let rate = if rate >= MIN_WHOLE_RATE {
        grouped(rate as u64)
    } else {
        format!("{rate:.2}")
    };
    format!("{counts}, {rate}/s, {} left", HumanDuration(time_left))
}
