//! Turns a panic in an experiment's or an agent's code into an error.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::support::error::{Error, Result};

thread_local! {
    /// Whether this thread is inside [`catch_panic`].
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Installs a panic hook that keeps panics inside [`catch_panic`] off the terminal. Other panics
/// are printed as usual.
pub fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                return previous_hook(panic);
            }
            let location = panic
                .location()
                .map(|location| format!(" at {location}"))
                .unwrap_or_default();
            LAST_PANIC.set(format!(
                "panicked{location}: {}",
                panic.payload_as_str().unwrap_or("no message")
            ));
        }));
    });
}

/// Runs `work`, and turns a panic into an error with its message and location.
#[inline(always)]
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.unwrap_or_else(|_| Err(last_panic()))
}

/// The error for the panic that was just caught. There is no message to add if the panic came from
/// another thread or went through another hook, which has already printed it.
#[cold]
fn last_panic() -> Error {
    let message = LAST_PANIC.take();
    Error::failure(if message.is_empty() {
        "panicked".to_owned()
    } else {
        message
    })
}
