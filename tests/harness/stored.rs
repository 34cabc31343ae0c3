//! The promise that a stored run opens, and goes on, in every later version.

use std::fs;

use ludometer::Stream;

use crate::common::{Lab, Ran, Row, assert_line_with, assert_mentions, require_tools};
use crate::reproducible::{KINDS, config, lab_for_kinds};

/// A lab with the stored run folders of one format. Never rewrite those: add a folder for a new format.
fn lab_with_format(number: u32) -> Lab {
    let lab = Lab::new();
    lab.copy_in(&format!("tests/fixtures/format-{number}"), ".");
    lab
}

#[test]
fn run_folders_of_every_format_open_whole_and_can_be_extended() {
    for number in [1, 2] {
        open_and_extend(&lab_with_format(number));
    }
}

fn open_and_extend(lab: &Lab) {
    for (name, more, reused) in [
        ("rows", "5", 6),
        ("tallies", "3000", 2_000),
        ("timed", "3", 10),
    ] {
        let folder = format!("results/{name}");
        let config = format!("{name}.toml");
        let stored = lab.reproducible(&folder);
        lab.ludometer(&["report", &folder]).exits(0);
        assert_eq!(lab.reproducible(&folder), corrected(stored), "{name}");
        lab.ludometer(&["run", &config, "--trials", more])
            .exits(0)
            .reused(reused);
        lab.ludometer(&["run", &config, "--trials", more, "--out", "anew"])
            .exits(0);
        assert_eq!(
            lab.reproducible(&folder),
            lab.reproducible(&format!("anew/{name}")),
            "{name}"
        );
    }
    assert!(lab.read("results/rows/report.html").contains("replay-data"));
}

/// Earlier versions were sure that three equal pairs of a yes/no metric meant no difference at all.
/// Bonett and Price's interval is ± 1.96 √(2/25).
fn corrected(tables: Vec<Option<String>>) -> Vec<Option<String>> {
    let half_width = 1.959_963_984_540_054 * (0.4_f64 / 5.0).sqrt();
    let correct = |table: String| {
        table.replace(
            ",3,0,0,0,\n",
            &format!(",3,0,-{half_width},{half_width},\n"),
        )
    };
    tables.into_iter().map(|table| table.map(correct)).collect()
}

/// The rows of a table. A summary's intervals are left out, since later versions have corrected some.
fn stable_columns(lab: &Lab, path: &str) -> Vec<Row> {
    let mut rows = lab.csv(path);
    if path.ends_with("summary.csv") {
        for row in &mut rows {
            row.0.retain(|column, _| !column.starts_with("ci_"));
        }
    }
    rows
}

#[test]
fn round_robins_sequential_tests_and_counts_open_whole() {
    for number in [2, 3] {
        let lab = lab_with_format(number);
        for (name, tables) in [
            ("round-robin", &["ratings.csv", "summary.csv", "trials.csv"]),
            ("sprt", &["stops.csv", "summary.csv", "trials.csv"]),
            ("counts", &["measurements.csv", "ratios.csv", "trials.csv"]),
        ] {
            let folder = format!("results/{name}");
            let paths = tables.map(|table| format!("{folder}/{table}"));
            let stored = paths.each_ref().map(|path| stable_columns(&lab, path));
            for path in &paths {
                fs::remove_file(lab.path(path)).unwrap();
            }
            lab.ludometer(&["report", &folder]).exits(0);
            assert_eq!(
                paths.map(|path| stable_columns(&lab, &path)),
                stored,
                "{name}"
            );
        }
        lab.ludometer(&["run", "round-robin.toml"])
            .exits(0)
            .reused(18);
        lab.ludometer(&["run", "sprt.toml"]).exits(0).reused(10);
    }
}

#[test]
fn a_match_of_an_earlier_revision_reports_and_replays_and_its_games_stay_the_same() {
    let lab = lab_with_format(1);
    let trials = || lab.csv("results/match/trials.csv");
    let stored = trials();
    lab.ludometer(&["report", "results/match"]).exits(0);
    assert_eq!(trials(), stored);
    let summary = lab.csv("results/match/summary.csv");
    assert!(summary[0].number("ci_high") < 1.0 && summary[1].number("ci_high") == 2.0);
    lab.ludometer(&["replay", "results/match", "--trial", "5"])
        .exits(0)
        .prints("moves");
    lab.ludometer(&["run", "match.toml"]).exits(0).reused(0);
    assert_eq!(trials().len(), stored.len());
    for (old, new) in stored.iter().zip(trials()) {
        assert!(
            old.0
                .iter()
                .all(|(column, value)| new.text(column) == value)
        );
    }
}

#[test]
fn a_folder_of_a_newer_format_is_refused_by_name_and_left_alone() {
    let lab = lab_with_format(1);
    lab.write("results/rows/manifest.json", r#"{"format": 99}"#);
    for args in [
        &["report", "results/rows"][..],
        &["run", "rows.toml"],
        &["run", "rows.toml", "--fresh"],
    ] {
        lab.ludometer(args).exits(2).warns("format 99");
    }
    assert_eq!(
        fs::read_dir(lab.path("results/rows/journal"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn timings_from_two_hosts_are_not_pooled_silently() {
    let lab = lab_with_format(1);
    lab.ludometer(&["run", "timed.toml", "--trials", "3"])
        .exits(0)
        .warns("2 hosts … host-");
    let claims = lab.csv("results/timed/claims.csv");
    assert_eq!(claims[0].text("verdict"), "inconclusive");
    assert_mentions(claims[0].text("note"), "hosts");
}

fn digest(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

/// Stored results are reused while a cell's identity stands, so new results need a new revision of
/// the kind or of the agent. The file only gains lines: a second digest for one revision fails.
#[test]
fn each_kind_still_gives_the_results_of_its_revision() {
    require_tools!("python3");
    let recorded: Vec<Vec<&str>> = include_str!("../fixtures/digests.txt")
        .lines()
        .map(|line| line.splitn(3, ' ').collect())
        .collect();
    let mut unrecorded = String::new();
    for (kind, tables, trials) in KINDS {
        let lab = lab_for_kinds();
        lab.run(&config(kind, tables, trials), &[]).exits(0);
        let manifest = lab.manifest();
        let revision = &manifest["config"]["revision"];
        let cells = &manifest["config"]["cells"];
        let ids: String = cells
            .as_array()
            .unwrap()
            .iter()
            .map(|cell| cell["id"].as_str().unwrap())
            .collect();
        let version = format!("revision {revision} cells {}", digest(&ids));
        let results = digest(&lab.read("results/x/trials.csv"));
        let mut known = recorded
            .iter()
            .filter(|line| line[0] == kind && line[2] == version)
            .peekable();
        if known.peek().is_none() {
            unrecorded += &format!("{kind} {results} {version}\n");
        }
        assert!(
            known.all(|line| line[1] == results),
            "{kind} has new results; raise its revision"
        );
    }
    assert!(
        unrecorded.is_empty(),
        "if their stored results are meant to lapse, add to digests.txt:\n{unrecorded}"
    );
}

#[test]
fn a_large_report_is_made_again_only_when_something_has_changed() {
    let lab = Lab::new();
    let config = "kind = 'hex.random'\ntrials = 100_000\n[params]\nside = 3";
    let written = || {
        fs::metadata(lab.path("results/x/trials.csv"))
            .unwrap()
            .modified()
            .unwrap()
    };
    let report = |ran: &Ran| ran.exits(0).stdout.split_once("\n\n").unwrap().1.to_owned();
    let first = report(&lab.run(config, &[]));
    let files = lab.reproducible("results/x");
    let when = written();
    assert_eq!((report(&lab.run(config, &[])), written()), (first, when));

    lab.write("results/x/summary.csv", "edited")
        .run(config, &["--force"])
        .exits(0);
    assert_eq!(lab.reproducible("results/x"), files);
    fs::remove_file(lab.path("results/x/charts/moves-histogram.png")).unwrap();
    lab.run(config, &[]).exits(0);
    assert!(lab.path("results/x/charts/moves-histogram.png").exists());
    lab.run(&format!("title = 'Renamed'\n{config}"), &[])
        .exits(0);
    assert!(lab.read("results/x/report.html").contains("<h1>Renamed"));
    lab.run(config, &["--trials", "100001"]).exits(0);
    assert_ne!(lab.reproducible("results/x"), files);
}

#[test]
fn the_index_lists_a_run_without_reading_its_manifest() {
    let lab = Lab::new();
    lab.write(
        "big.toml",
        "kind = 'hex.random'\ntitle = 'A <b> & c'\ntrials = 7",
    );
    lab.ludometer(&["run", "big.toml"]).exits(0);
    lab.write("results/big/manifest.json", "unread")
        .write("results/theirs/report.html", "<h1>Theirs</h1>");
    lab.run("kind = 'hex.random'\ntrials = 2", &[]).exits(0);
    let index = lab.read("results/index.html");
    assert!(index.contains(">A &lt;b&gt; &amp; c</h3>") && !index.contains("theirs"));
    assert_line_with(&lab.index_text(), "big … hex.random … 7 trials");
}

#[test]
fn whatever_damage_a_journal_takes_the_next_run_gives_the_same_tables() {
    let lab = Lab::new();
    let mut stream = Stream::new(1);
    let config = "kind = 'snake.scores'\ntrials = 6\n[params]\nsize = [3, 4, 5]";
    lab.run(config, &[]).exits(0);
    let sound = lab.reproducible("results/x");
    for _ in 0..12 {
        for file in lab.journal_files() {
            let mut bytes = fs::read(&file).unwrap();
            let start = stream.below(bytes.len() + 1);
            let end = (start + stream.below(300)).min(bytes.len());
            let scraps: [&[u8]; 6] = [b"", b"\n", b"\t", b"7", b"\0\0\0", b"\xff\r\n"];
            bytes.splice(start..end, scraps[stream.below(scraps.len())].to_vec());
            fs::write(file, bytes).unwrap();
        }
        lab.run(config, &[]).exits(0);
        assert_eq!(lab.reproducible("results/x"), sound);
    }
}

#[test]
fn a_record_with_a_sound_checksum_and_an_unsound_body_is_refused() {
    let faults = [
        (r#"["steps""#, r#"["score""#, "score … twice"),
        (r#""width":1"#, r#""width":3"#, "journal … rows"),
    ];
    for (sound, unsound, reason) in faults {
        let lab = Lab::new();
        lab.run("kind = 'snake.scores'\ntrials = 1\nparams.size = 3", &[])
            .exits(0);
        lab.edit_journal(|record| {
            let forged = record.body.to_string().replace(sound, unsound);
            record.body = serde_json::from_str(&forged).unwrap();
        });
        lab.ludometer(&["report", "results/x"])
            .exits(1)
            .warns(reason);
    }
}
