//! Letting the caller show how far a run has come.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

/// How far some work has come.
#[derive(Default)]
pub struct Meter {
    pub done: AtomicU64,
    /// For a rule that may stop it early.
    pub evidence: Mutex<Option<String>>,
}

/// Shows how far a run has come.
pub trait Watcher {
    /// Does `work`, which counts up to `total` of `noun`.
    fn watch<T>(&self, total: u64, noun: &str, work: impl FnOnce(&Meter) -> T) -> T;
}

/// Shows nothing.
pub struct Unwatched;

impl Watcher for Unwatched {
    fn watch<T>(&self, _: u64, _: &str, work: impl FnOnce(&Meter) -> T) -> T {
        work(&Meter::default())
    }
}
