//! The time and peak memory of large jobs, as whole commands, measured by the kind `program`.
#![expect(clippy::print_stdout)]

use std::fs;
use std::path::Path;

use ludometer::{Design, Plan, Registry, Result, Results, RunOptions, execute};

const ROWS: &str = "kind = 'ladders.race'\ntrials = 1e7\nrows = true\n[params]\nplayers = 4";
const CELLS: &str = "kind = 'snake.scores'\ntrials = 2\n[params]\nsize = 4\nagent = 'greedy'\n\
                     patience = { from = 1, to = 100_000 }";
const RULES: &str = "kind = 'ladders.race'\ntrials = 1_000\n[params]\nboard = 'long.csv'\n\
                     goal = 100_000\nplayers = [1, 2, 3, 4]\nfaces = [4, 5, 6, 8, 10, 12]\n\
                     finish = ['exact', 'overshoot', 'bounce']\nextra_roll = [false, true]";

/// Each with its config and its flags. A job without `--fresh` goes on from the one before.
const JOBS: [(&str, &str, &str); 6] = [
    ("10^7 rows", ROWS, "--fresh"),
    ("10^7 rows, a second time", ROWS, ""),
    ("5 x 10^7 rows", ROWS, "--fresh --trials 5e7"),
    ("100,000 cells", CELLS, "--fresh"),
    ("144 rule sets, dry run", RULES, "--fresh --dry-run"),
    ("144 rule sets", RULES, "--fresh"),
];

/// A snake or a ladder in every hundred squares.
fn long_board() -> String {
    let jump = |hundred: i32| {
        let from = 100 * hundred + 37;
        format!(
            "{from},{}\n",
            from + if hundred % 2 == 0 { 40 } else { -25 }
        )
    };
    format!("from,to\n{}", (1..999).map(jump).collect::<String>())
}

/// Seconds, seconds of CPU, and bytes.
fn measure(folder: &Path, config: &str, flags: &str) -> Result<[f64; 3]> {
    let [path, out] = ["x.toml", "results"].map(|name| folder.join(name).display().to_string());
    fs::write(&path, config)?;
    let words = [env!("CARGO_BIN_EXE_ludometer"), "run", &path, "--out", &out];
    let design = Design::new("program").command(words.into_iter().chain(flags.split_whitespace()));
    let plan = Plan::new(&design.timeout(3_600.0).trials(1), &Registry::builtin())?;
    execute(
        &plan,
        folder.join("costs"),
        RunOptions::default().fresh(true),
    )?;
    let results = Results::read(folder.join("costs"))?;
    let cell = results.cells().next().expect("there is one cell");
    assert!(cell.is_complete(), "{:?}", cell.failures());
    Ok(["time", "cpu", "rss"].map(|name| cell.summary(name).and_then(|cost| cost.mean()).unwrap()))
}

fn main() -> Result<()> {
    ludometer::supervise_children();
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("long.csv"), long_board())?;
    for (name, config, flags) in JOBS {
        let [time, cpu, bytes] = measure(folder.path(), config, flags)?;
        println!(
            "{name:<26} {time:6.2} s {cpu:6.2} s of CPU {:5.0} MB",
            bytes / 1e6
        );
    }
    Ok(())
}
