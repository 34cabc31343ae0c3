//! Passes warnings that arise during work to a listener.

use std::sync::RwLock;

type Listener = Box<dyn Fn(&str) + Send + Sync>;

static LISTENER: RwLock<Option<Listener>> = RwLock::new(None);

/// Calls `listener` with each warning as it arises, on any thread. Examples are a likely mistake in
/// a plan, a damaged journal and an agent's illegal move. Without a listener, warnings are dropped.
/// [`main`](crate::main) installs one that prints them.
///
/// ```
/// ludometer::on_warning(|warning| eprintln!("warning: {warning}"));
/// ```
pub fn on_warning(listener: impl Fn(&str) + Send + Sync + 'static) {
    *LISTENER.write().expect("storing cannot panic") = Some(Box::new(listener));
}

/// Passes `warning` to the listener, if there is one.
pub fn raise(warning: &str) {
    if let Some(listener) = &*LISTENER.read().expect("storing cannot panic") {
        listener(warning);
    }
}

/// Raises a warning, written as for `format!`.
macro_rules! warning {
    ($($arg:tt)*) => { $crate::support::warnings::raise(&format!($($arg)*)) };
}

pub(crate) use warning;
