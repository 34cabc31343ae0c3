//! A run never replaces what the user wrote or edited, unless `--force` is given.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, SystemTime};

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

#[test]
fn an_edited_file_is_replaced_only_by_force() {
    let lab = Lab::new();
    lab.run(CONFIG, &[]).exits(0);
    for name in ["summary.csv", "report.html", "charts/moves-histogram.svg"] {
        let name = &format!("results/x/{name}");
        let edited = lab.read(name) + "a note";
        lab.write(name, &edited);
        lab.run(CONFIG, &[]).exits(2).warns("--force");
        lab.run(CONFIG, &["--fresh"]).exits(2);
        lab.ludometer(&["report", "results/x"]).exits(2);
        assert_eq!(lab.read(name), edited);
        lab.run(CONFIG, &["--force"]).exits(0);
        assert_ne!(lab.read(name), edited);
    }
    // Saving the same content again, as a copy does, is no edit.
    lab.write("results/x/summary.csv", lab.read("results/x/summary.csv"));
    lab.run(CONFIG, &[]).exits(0);
}

#[test]
fn edited_files_that_are_not_in_the_reports_way_are_kept() {
    let lab = Lab::new();
    let with_check = format!("{CONFIG}\nchecks = [{{ metric = 'moves', at_least = 1 }}]");
    lab.run(&with_check, &[]).exits(0);
    let manifest = lab.read("results/x/manifest.json") + "\n\n";
    lab.write("results/x/checks.csv", "mine")
        .write("results/x/manifest.json", &manifest);
    lab.run(CONFIG, &[]).exits(0).warns("manifest.edited");
    assert_eq!(lab.read("results/x/checks.csv"), "mine");
    let mut files = fs::read_dir(lab.path("results/x")).unwrap().flatten();
    assert!(files.any(|file| fs::read(file.path()).is_ok_and(|it| it == manifest.as_bytes())));
}

#[test]
fn a_folder_without_checksums_is_updated_unless_a_file_is_newer_than_the_rest() {
    for has_listing in [true, false] {
        let lab = Lab::new();
        let forget_checksums = || {
            let listing = lab.read("results/x/.written");
            let names = listing.lines().filter_map(|line| line.split('\t').next());
            let names: Vec<&str> = names.filter(|name| *name != "manifest.json").collect();
            lab.write("results/x/.written", names.join("\n") + "\n");
            if !has_listing {
                fs::remove_file(lab.path("results/x/.written")).unwrap();
            }
        };
        lab.write("results/x/notes.txt", "mine");
        lab.run(CONFIG, &[]).exits(0);
        forget_checksums();
        lab.run(CONFIG, &["--fresh"]).exits(0).warns_of_nothing();
        assert_eq!(lab.read("results/x/notes.txt"), "mine");

        forget_checksums();
        let mut file = File::create(lab.path("results/x/summary.csv")).unwrap();
        file.write_all(b"mine").unwrap();
        let later = SystemTime::now() + Duration::from_secs(3_600);
        file.set_modified(later).unwrap();
        lab.run(CONFIG, &[]).exits(2).warns("summary.csv");
        assert_eq!(lab.read("results/x/summary.csv"), "mine");
    }
}

#[test]
fn an_edited_index_is_left_as_it_is() {
    let lab = Lab::new();
    lab.run(CONFIG, &[]).exits(0);
    let edited = lab.read("results/index.html").replace("<h1>", "<h1>My ");
    lab.write("results/index.html", &edited);
    lab.run(CONFIG, &[]).exits(0).warns("index.html");
    assert_eq!(lab.read("results/index.html"), edited);
}
