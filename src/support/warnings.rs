//! Warnings that come up in the middle of work, handed to whoever listens.

use std::sync::RwLock;

type Listener = Box<dyn Fn(&str) + Send + Sync>;

static LISTENER: RwLock<Option<Listener>> = RwLock::new(None);

/// Has `listener` called with each warning as it comes up, on any thread: a likely slip in a plan,
/// a damaged journal, an agent's illegal move. With no listener they go unheard.
/// [`main`](crate::main) prints them.
///
/// ```
/// ludometer::on_warning(|warning| eprintln!("warning: {warning}"));
/// ```
pub fn on_warning(listener: impl Fn(&str) + Send + Sync + 'static) {
    *LISTENER.write().expect("storing cannot panic") = Some(Box::new(listener));
}

pub fn raise(warning: &str) {
    LISTENER
        .read()
        .expect("storing cannot panic")
        .iter()
        .for_each(|listener| listener(warning));
}

/// Raises a warning, written as for `format!`.
macro_rules! warning {
    ($($arg:tt)*) => { $crate::support::warnings::raise(&format!($($arg)*)) };
}

pub(crate) use warning;
