//! A run never replaces what ludometer did not write, unless `--force` is given.

use crate::common::Lab;

const CONFIG: &str = "kind = 'hex.random'\ntrials = 5";

#[test]
fn a_first_run_leaves_the_users_files_alone() {
    for name in ["results/x/summary.csv", "results/x/report.html"] {
        let lab = Lab::new();
        lab.write(name, "mine")
            .run(CONFIG, &[])
            .exits(2)
            .warns("--force");
        assert_eq!(lab.read(name), "mine");
        assert!(!lab.path("results/x/manifest.json").exists());
        lab.run(CONFIG, &["--force"]).exits(0);
        assert_ne!(lab.read(name), "mine");
        lab.run(CONFIG, &[]).exits(0);
    }
}

#[test]
fn a_file_that_the_user_adds_later_is_safe_too() {
    let lab = Lab::new();
    lab.run(CONFIG, &["--shard", "1/1"]).exits(0);
    let chart = "results/x/charts/moves-histogram.svg";
    lab.write(chart, "mine")
        .ludometer(&["report", "results/x"])
        .exits(2)
        .warns("--force");
    assert_eq!(lab.read(chart), "mine");
    lab.ludometer(&["report", "results/x", "--force"]).exits(0);
    let with_check = format!("{CONFIG}\nchecks = [{{ metric = 'moves', at_least = 1 }}]");
    lab.write("results/x/checks.csv", "mine")
        .run(&with_check, &["--fresh"])
        .exits(2);
    assert_eq!(lab.read("results/x/checks.csv"), "mine");
}

#[test]
fn fresh_does_not_discard_the_results_of_another_config_of_the_same_name() {
    let lab = Lab::new();
    lab.write("a/test.toml", CONFIG)
        .write("b/test.toml", format!("seed = 2\n{CONFIG}"));
    let run = |args: &[&str]| lab.ludometer(&[&["run"], args].concat());
    run(&["a/test.toml"]).exits(0);
    run(&["a/test.toml", "--fresh"]).exits(0);
    run(&["b/test.toml", "--fresh"])
        .exits(2)
        .warns("a/test.toml");
    run(&["b/test.toml"]).exits(0);
    run(&["b/test.toml", "--fresh"]).exits(2);
    run(&["a/test.toml"]).reused(5);
    run(&["b/test.toml", "--fresh", "--force"]).exits(0);
    run(&["a/test.toml"]).reused(0);
}
