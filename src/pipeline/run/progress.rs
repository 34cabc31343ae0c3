//! Lets the caller show how far a run has come.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

/// How far some work has come.
#[derive(Default)]
pub struct Meter {
    /// The number of items finished.
    pub done: AtomicU64,
    /// How near a `[stop]` rule is to a decision, in words.
    pub evidence: Mutex<Option<String>>,
}

/// Shows how far a run has come.
pub trait Watcher {
    /// Does `work`, which counts up to `total` of `noun`.
    fn watch<T>(&self, total: u64, noun: &str, work: impl FnOnce(&Meter) -> T) -> T;
}

/// A watcher that shows nothing.
pub struct Unwatched;

impl Watcher for Unwatched {
    fn watch<T>(&self, _: u64, _: &str, work: impl FnOnce(&Meter) -> T) -> T {
        work(&Meter::default())
    }
}
