//! Turning a panic in an experiment's or an agent's code into an error.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::support::error::{Error, Result};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Keeps panics under [`catch_panic`] off the terminal. Others are printed as ever.
pub fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                return usual(panic);
            }
            let place = panic
                .location()
                .map(|place| format!(" at {place}"))
                .unwrap_or_default();
            LAST_PANIC.set(format!(
                "panicked{place}: {}",
                panic.payload_as_str().unwrap_or("no message")
            ));
        }));
    });
}

#[inline(always)]
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.unwrap_or_else(|_| Err(last_panic()))
}

/// A panic that came from another thread, or past another hook, has printed its own message.
#[cold]
fn last_panic() -> Error {
    let message = LAST_PANIC.take();
    Error::failure(if message.is_empty() {
        "panicked".to_owned()
    } else {
        message
    })
}
