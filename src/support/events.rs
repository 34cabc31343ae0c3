//! Standard error as lines of JSON, for the Python package, which turns them into exceptions,
//! warnings and a progress bar of its own.
//!
//! A line is `{"note": text}`, or `{"progress": share, "message": text}`. The package and the binary
//! are installed together, so these lines are no public interface.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

static IS_ENABLED: AtomicBool = AtomicBool::new(false);

pub fn enable() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

pub fn is_enabled() -> bool {
    IS_ENABLED.load(Ordering::Relaxed)
}

/// Sends text that would otherwise be printed on standard error.
pub fn send_note(text: &str) -> io::Result<()> {
    send(&json!({ "note": text }))
}

/// Sends the share of the work that is done. An error means that the caller has gone.
pub fn send_progress(share: f64, message: &str) -> io::Result<()> {
    send(&json!({ "progress": share, "message": message }))
}

fn send(event: &Value) -> io::Result<()> {
    io::stderr().write_all(format!("{event}\n").as_bytes())
}
