//! `index.html` lists every run from stored data, whatever its page holds.

use crate::common::Lab;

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
