//! The library, as another crate uses it.

#[path = "../common/keywords.rs"]
#[allow(dead_code)]
mod keywords;

// The example's tests run here. With `test = true` in Cargo.toml, `cargo test` would not build the
// example as a program, which the harness tests start.
#[path = "../../examples/connect4/main.rs"]
#[allow(dead_code)]
mod connect4;

mod agents;
mod games;
mod kinds;
mod pipeline;
mod released;

use std::path::Path;
use std::sync::{Mutex, Once};

use ludometer::{Design, Execution, Plan, Registry, Results, RunOptions, execute};

fn run(design: &Design, registry: &Registry, folder: impl AsRef<Path>) -> (Execution, Results) {
    let plan = Plan::new(design, registry).unwrap();
    (
        execute(&plan, &folder, RunOptions::default().jobs(2)).unwrap(),
        Results::read(folder).unwrap(),
    )
}

fn folder() -> tempfile::TempDir {
    tempfile::tempdir().unwrap()
}

/// The warnings of all tests since the first call.
fn warnings() -> String {
    static HEARD: Mutex<String> = Mutex::new(String::new());
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        ludometer::on_warning(|warning| *HEARD.lock().unwrap() += &format!("{warning}\n"))
    });
    HEARD.lock().unwrap().clone()
}
