//! The small verbs, and a program of someone else's that calls our `main`.

use crate::common::{Lab, in_repo};

#[test]
fn init_writes_configs_that_are_sound_and_overwrites_nothing() {
    let lab = Lab::new();
    lab.write("experiments/hex-scaling.toml", "kind = 'hex.random' # mine");
    lab.ludometer(&["init"]).exits(0).prints("kept  experiments/hex-scaling.toml");
    assert!(lab.read("experiments/hex-scaling.toml").ends_with("# mine"));
    lab.ludometer(&["init", "other"]).exits(0);
    lab.ludometer(&["run", "other", "other/long", "--dry-run"])
        .exits(0)
        .prints("ladders-race: ladders.race");
    assert!(!lab.path("results").exists());
}

#[test]
fn list_shows_defaults_limits_agents_and_metrics() {
    let lab = Lab::new();
    lab.ludometer(&["list", "snake.scores"])
        .exits(0)
        .prints("size = 10")
        .prints("to 128")
        .prints("astar.node_cap")
        .prints("steps_to_fill");
    lab.ludometer(&["list", "snake.score"]).exits(2).warns("did you mean");
    lab.ludometer(&["completions", "zsh"]).exits(0).prints("--shard").prints("perft");
}

#[test]
fn the_birthday_example_has_sweeps_claims_and_reports() {
    let lab = Lab::new();
    assert!(
        std::fs::read_to_string(in_repo("examples/birthday/main.rs")).unwrap().lines().count() < 60
    );
    lab.copy_in("examples/birthday", "birthday");
    lab.example("birthday", &["run", "birthday", "--check"]).exits(0).prints("supported");
    let year = lab
        .csv("results/birthday/summary.csv")
        .into_iter()
        .find(|row| row.text("days") == "365")
        .unwrap();
    // Knuth gives 24.61659 for this.
    assert!(
        (year.number("exact") - 24.616_59).abs() < 1e-5
            && (year.number("mean") - 24.616_59).abs() < 0.7
    );
    assert!(lab.read("results/birthday/report.html").contains("agrees with theory"));
}
