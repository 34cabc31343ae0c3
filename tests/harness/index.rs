//! `index.html` lists every run from stored data, whatever its page holds.

use crate::common::{Lab, assert_mentions};

const CONFIG: &str = "kind = 'hex.random'\ntitle = 'First run'\ntrials = 7";

#[test]
fn a_run_is_listed_with_its_answer_without_reading_its_page() {
    let lab = Lab::new();
    lab.run(CONFIG, &[]).exits(0);
    let answer = lab.report_text("answer");
    lab.write("results/x/report.html", "not a page")
        .write("other.toml", "kind = 'hex.random'\ntrials = 2");
    lab.ludometer(&["run", "other.toml"]).exits(0);
    let index = lab.index_text();
    assert!(index.contains("First run"), "{index}");
    assert!(index.contains(answer.trim()), "{index}");
}

#[test]
fn folders_from_earlier_releases_are_listed() {
    for fixture in ["format-1", "format-2"] {
        let lab = Lab::new();
        lab.copy_in(&format!("tests/fixtures/{fixture}"), ".");
        // The fixtures leave out their pages, to stay small.
        lab.write("results/rows/report.html", "a page");
        lab.run(CONFIG, &[]).exits(0);
        let index = lab.read("results/index.html");
        assert!(index.contains(r#"href="rows/report.html""#), "{fixture}");
    }
}

#[test]
fn runs_are_grouped_by_game_in_natural_order_with_a_picture_and_a_date() {
    let lab = Lab::new();
    lab.write("run10.toml", CONFIG)
        .write("run9.toml", CONFIG)
        .write("a.toml", "kind = 'snake.scores'\ntrials = 2");
    lab.ludometer(&["run", "a.toml", "run10.toml", "run9.toml"])
        .exits(0);
    let index = lab.read("results/index.html");
    let places =
        ["<h2>Hex", "run9/", "run10/", "<h2>Snake", "\"a/"].map(|text| index.find(text).unwrap());
    assert!(places.is_sorted(), "{places:?}");
    assert_eq!(index.matches("<img src=\"data:image/").count(), 3);
    assert_eq!(index.matches("<time datetime=\"2").count(), 3);
    assert!(!index.contains("Interrupted"));
}

#[test]
fn a_run_whose_report_is_missing_or_behind_is_listed_as_interrupted() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntitle = 'Long run'\ntrials = 8";
    let refresh_index = || {
        lab.write("other.toml", CONFIG)
            .ludometer(&["run", "other.toml"])
            .exits(0);
        lab.index_text()
    };
    lab.run(config, &["--shard", "1/2"]).exits(0);
    assert_mentions(&refresh_index(), "Long run … Interrupted");
    lab.run(config, &[]).exits(0);
    assert!(!refresh_index().contains("Interrupted"));
    lab.run(config, &["--trials", "40", "--shard", "2/2"])
        .exits(0);
    assert_mentions(&refresh_index(), "Interrupted");
}

#[cfg(unix)]
#[test]
fn failed_trials_are_counted() {
    let lab = Lab::new();
    let config =
        "kind = 'program'\ncommand = ['test', '{n}', '=', '1']\ntrials = 3\n[params]\nn = [1, 2]";
    lab.run(config, &[]).exits(1);
    assert_mentions(&lab.index_text(), "3 trials failed");
}
