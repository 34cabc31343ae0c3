//! The `compare` command.

use serde_json::Value;

use crate::checks::VERSIONS;
use crate::common::Lab;
use crate::program::shell;

/// The object of one metric, where the runs in `a` and `b` share one cell.
fn change(lab: &Lab, metric: &str) -> Value {
    let ran = lab.ludometer(&["compare", "a/x", "b/x", "--json"]);
    let rows: Vec<Value> = serde_json::from_value(ran.exits(0).json()).unwrap();
    rows.into_iter()
        .find(|row| row["metric"] == metric)
        .unwrap()
}

fn numbers<const N: usize>(row: &Value, names: [&str; N]) -> [f64; N] {
    names.map(|name| row[name].as_f64().unwrap())
}

#[test]
fn two_versions_of_a_program_are_paired_by_trial() {
    let lab = Lab::new();
    for (out, version, sizes) in [("a", "old", "[1, 2]"), ("b", "new", "[2, 3]")] {
        let script = format!("set -- {version} $2 $3\n{VERSIONS}");
        let config = shell(&lab, &script, &format!("trials = 4\n[params]\nn = {sizes}"));
        lab.run(&config, &["--out", out]).exits(0);
    }
    let time = change(&lab, "time");
    assert_eq!(time["cell"]["n"], 2);
    let found = numbers(&time, ["a", "b", "difference", "ratio"]);
    for (found, right) in found.into_iter().zip([25e-6, 12.5e-6, -12.5e-6, 0.5]) {
        assert!((found / right - 1.0).abs() < 1e-9, "{time}");
    }
    lab.ludometer(&["compare", "a/x", "b/x"])
        .exits(0)
        .prints("0.50 (0.43 to 0.58)")
        .prints("same … bytes")
        .prints("only … A … n = 1")
        .prints("only … B … n = 3");
}

#[test]
fn pairing_agrees_with_a_comparison_within_a_run_and_needs_one_seed() {
    let lab = Lab::new();
    let config = |agents: &str| format!("kind = 'snake.scores'\ntrials = 50\n{agents}");
    lab.run(&config("[params]\nagent = ['greedy', 'astar']"), &[])
        .exits(0);
    let within = lab.row("comparisons.csv", &[("metric", "score")]);
    let mine = |base| {
        config(&format!(
            "[params]\nagent = 'mine'\n[agents.mine]\nbase = '{base}'"
        ))
    };
    lab.run(&mine("greedy"), &["--out", "a"]).exits(0);
    lab.run(&mine("astar"), &["--out", "b"]).exits(0);
    let columns = ["difference", "ci_low", "ci_high"];
    for (across, column) in numbers(&change(&lab, "score"), columns)
        .into_iter()
        .zip(columns)
    {
        assert!((across - within.number(column)).abs() < 1e-9, "{column}");
    }
    lab.run(&mine("astar"), &["--out", "b", "--seed", "2"])
        .exits(0);
    lab.ludometer(&["compare", "a/x", "b/x"])
        .prints("seeds … not paired");
}

#[test]
fn runs_with_nothing_in_common_are_refused_with_the_cause() {
    let lab = Lab::new();
    let hex = |side| format!("kind = 'hex.random'\ntrials = 5\n[params]\nside = {side}");
    lab.run(&hex(3), &["--out", "a"]).exits(0);
    lab.run(&hex(4), &["--out", "b"]).exits(0);
    lab.ludometer(&["compare", "a/x", "b/x"])
        .exits(2)
        .warns("no cell … side = 4");
    lab.ludometer(&["compare", "a/x", "absent"])
        .exits(2)
        .warns("absent");
}
