//! The promise that a stored run opens, and goes on, in every later version.

use std::fs;

use crate::common::Lab;
use crate::reproducible::{KINDS, config};

/// The fixture was written by version 0.1.0. Never write it again: add a folder for a new format.
fn format_1() -> Lab {
    let lab = Lab::new();
    lab.copy_in("tests/fixtures/format-1", ".");
    lab
}

#[test]
fn run_folders_of_format_1_open_whole_and_can_be_extended() {
    let lab = format_1();
    for (name, more, reused) in [
        ("rows", "5", "reused 6"),
        ("tallies", "3000", "reused 2,000"),
        ("timed", "3", "reused 10"),
    ] {
        let (folder, config) = (format!("results/{name}"), format!("{name}.toml"));
        let stored = lab.reproducible(&folder);
        lab.ludometer(&["report", &folder]).exits(0);
        assert_eq!(lab.reproducible(&folder), stored, "{name}");
        lab.ludometer(&["run", &config, "--trials", more]).exits(0).prints(reused);
        lab.ludometer(&["run", &config, "--trials", more, "--out", "anew"]).exits(0);
        assert_eq!(lab.reproducible(&folder), lab.reproducible(&format!("anew/{name}")), "{name}");
    }
    assert!(lab.read("results/rows/report.html").contains("replay-data"));
}

#[test]
fn a_folder_of_a_newer_format_is_refused_by_name_and_left_alone() {
    let lab = format_1();
    lab.write("results/rows/manifest.json", r#"{"format": 2}"#);
    for args in
        [&["report", "results/rows"][..], &["run", "rows.toml"], &["run", "rows.toml", "--fresh"]]
    {
        lab.ludometer(args).exits(2).warns("format 2");
    }
    assert_eq!(fs::read_dir(lab.path("results/rows/journal")).unwrap().count(), 1);
}

#[test]
fn timings_from_two_hosts_are_not_pooled_silently() {
    let lab = format_1();
    lab.ludometer(&["run", "timed.toml", "--trials", "3"])
        .exits(0)
        .warns("The timings pool 2 hosts (elsewhere and ");
    let claims = lab.csv("results/timed/claims.csv");
    assert!(
        claims[0].text("verdict") == "inconclusive"
            && claims[0].text("note").contains("several hosts")
    );
}

/// If one of these changes, stored results of that kind no longer match new ones. Where that is
/// meant, raise the kind's revision, and then change the digest.
#[test]
fn each_kind_still_gives_the_results_of_its_revision() {
    let digest = |(kind, tables, trials): (&str, &str, u64)| {
        let lab = Lab::new();
        lab.run(&config(kind, tables, trials), &[]).exits(0);
        format!(
            "{kind} {:016x}\n",
            xxhash_rust::xxh3::xxh3_64(lab.read("results/x/trials.csv").as_bytes())
        )
    };
    assert_eq!(KINDS.map(digest).concat(), include_str!("../fixtures/digests.txt"));
}
