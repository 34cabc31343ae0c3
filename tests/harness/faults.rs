//! After a kill, a full disk or a damaged file, stored results stay valid and the next run gives the
//! right bytes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use ludometer::Stream;

use crate::common::{Lab, Ran};
use crate::processes::{press_ctrl_c, start, wait_until};

const RUN: [&str; 2] = ["run", "x.toml"];
const SMALL: &str = "kind = 'hex.random'\ntrials = 9_000\n[params]\nside = [4, 5]";
const WITH_ROWS: &str =
    "kind = 'snake.scores'\ntrials = 1_500\n[params]\nagent = ['greedy', 'astar']";
const WITHOUT_ROWS: &str = "kind = 'ladders.race'\ntrials = 30_000_000";

/// A lab with `config` saved, and the files that a straight run of it gives.
fn prepared(config: &str) -> (Lab, Vec<Option<String>>) {
    let lab = Lab::new();
    lab.run(config, &["--out", "straight"]).exits(0);
    let expected = lab.reproducible("straight/x");
    (lab, expected)
}

fn journalled_bytes(lab: &Lab) -> u64 {
    lab.journal_files()
        .iter()
        .map(|path| path.metadata().unwrap().len())
        .sum()
}

#[test]
fn killed_at_many_random_moments_a_run_still_gives_the_same_bytes() {
    let mut random = Stream::new(9);
    for config in [WITH_ROWS, WITHOUT_ROWS] {
        let (lab, expected) = prepared(config);
        let mut killed_midway = 0;
        for round in 0..24 {
            let before = journalled_bytes(&lab);
            // Later rounds last long enough to be killed while writing the report.
            let was_killed = kill_after_writes(&lab, random.below(2 + round));
            if was_killed && journalled_bytes(&lab) > before {
                killed_midway += 1;
            } else if !was_killed && killed_midway == 0 {
                // The run outpaced this test. Give the next one its work back.
                fs::remove_dir_all(lab.path("results")).unwrap();
            }
        }
        assert!(killed_midway > 0);
        lab.ludometer(&RUN).exits(0);
        assert_eq!(lab.reproducible("results/x"), expected);
    }
}

/// Starts a run, and kills it once its folder has been seen to change `writes` times.
/// Returns false if the run ended first.
fn kill_after_writes(lab: &Lab, mut writes: usize) -> bool {
    let snapshot = || {
        let modified = |folder| {
            lab.path(folder)
                .metadata()
                .and_then(|data| data.modified())
                .ok()
        };
        (
            journalled_bytes(lab),
            ["results/x", "results/x/charts"].map(modified),
        )
    };
    let mut last = snapshot();
    let mut run = start(lab, &RUN);
    wait_until("the run has written enough, or ended", || {
        let current = snapshot();
        if current != last {
            writes = writes.saturating_sub(1);
            last = current;
        }
        writes == 0 || run.try_wait().unwrap().is_some()
    });
    run.kill().unwrap();
    run.wait().unwrap().code().is_none()
}

#[test]
fn a_run_that_ctrl_c_ended_is_resumed_by_the_same_command() {
    let (lab, expected) = prepared(WITH_ROWS);
    let mut run = start(&lab, &["run", "x.toml", "--trials", "400000"]);
    wait_until("some trials are stored", || {
        lab.journal_files()
            .iter()
            .any(|path| fs::read_to_string(path).unwrap().contains("\"rows\""))
    });
    press_ctrl_c(&run);
    crate::processes::dies_of_ctrl_c(&mut run);
    assert!(lab.ludometer(&RUN).exits(0).trial_counts().reused > 0);
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn under_nohup_a_hangup_does_not_stop_the_run() {
    let lab = Lab::new();
    lab.write("hang-up.sh", "kill -HUP $(cat pid)");
    lab.write(
        "x.toml",
        "kind = 'program'\ntrials = 30\ncommand = ['sh', 'hang-up.sh']",
    );
    let script = "echo $$ > pid; exec nohup \"$0\" run x.toml";
    Ran::of(
        Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_ludometer")])
            .current_dir(lab.path("")),
    )
    .exits(0)
    .ran(30);
}

#[test]
fn a_journal_cut_short_or_with_a_flipped_byte_is_mended_with_one_warning() {
    let (lab, expected) = prepared(SMALL);
    let mut random = Stream::new(3);
    lab.ludometer(&RUN).exits(0);
    for round in 0..6 {
        let path = lab
            .journal_files()
            .into_iter()
            .max_by_key(|path| path.metadata().unwrap().len())
            .unwrap();
        let mut bytes = fs::read(&path).unwrap();
        let at = random.below(bytes.len());
        if round % 2 == 0 {
            bytes[at] ^= 1 << random.below(8)
        } else {
            bytes.truncate(at)
        }
        fs::write(path, bytes).unwrap();
        lab.ludometer(&RUN).exits(0).warns("journal … damaged");
        assert_eq!(lab.reproducible("results/x"), expected);
        let dry_run = lab.ludometer(&["run", "x.toml", "--dry-run"]);
        assert_eq!(dry_run.warns_of_nothing().planned_trials().to_run, 0);
    }
}

#[test]
fn two_runs_into_one_folder_lose_nothing_and_leave_whole_files() {
    let (lab, expected) = prepared(WITH_ROWS);
    let runs = [&RUN[..], &RUN, &["run", "x.toml", "--seed", "2"]].map(|args| start(&lab, args));
    for mut run in runs {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(lab.table("trials.csv").len(), 3_000);
    let other_seed = lab.ludometer(&["run", "x.toml", "--seed", "2", "--dry-run"]);
    assert_eq!(other_seed.planned_trials().stored, 3_000);
    lab.ludometer(&RUN).exits(0).ran(0);
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn a_full_disk_is_named_and_what_was_stored_stays_good() {
    let (lab, expected) = prepared(SMALL);
    // With its signal ignored, a limit on file size fails a write just as a full disk does.
    let cramped = || {
        let script = "trap '' XFSZ; ulimit -f 40; exec \"$0\" run x.toml";
        Ran::of(
            Command::new("sh")
                .args(["-c", script, env!("CARGO_BIN_EXE_ludometer")])
                .current_dir(lab.path("")),
        )
    };
    cramped().exits(1).warns("error: … write … .journal");
    assert!(lab.ludometer(&RUN).exits(0).trial_counts().reused > 0);
    cramped().exits(1).warns("error: … write");
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn an_unwritable_folder_is_named() {
    let lab = Lab::new();
    lab.write("x.toml", SMALL).write("taken", "a file");
    lab.ludometer(&["run", "x.toml", "--out", "taken"])
        .exits(1)
        .warns("error: … taken");
    // Root may write anywhere, so it runs a copy of the binary as nobody.
    fs::copy(env!("CARGO_BIN_EXE_ludometer"), lab.path("ludometer")).unwrap();
    let mut command = Command::new(lab.path("ludometer"));
    if std::os::unix::fs::MetadataExt::uid(&lab.path("x.toml").metadata().unwrap()) == 0 {
        command.uid(65_534);
    }
    fs::set_permissions(lab.path(""), fs::Permissions::from_mode(0o555)).unwrap();
    command.args(RUN).current_dir(lab.path(""));
    // Another test's fork may hold the fresh copy open for a moment.
    let mut ran = None;
    wait_until("the copy can be run", || {
        ran = command.output().ok().map(Ran::from);
        ran.is_some()
    });
    fs::set_permissions(lab.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    ran.unwrap().exits(1).warns("error: … results/x");
}

#[test]
fn a_deleted_manifest_costs_no_trial() {
    let (lab, expected) = prepared(SMALL);
    lab.ludometer(&RUN).exits(0);
    fs::remove_file(lab.path("results/x/manifest.json")).unwrap();
    lab.ludometer(&["report", "results/x"])
        .exits(2)
        .warns("results/x … manifest.json");
    lab.ludometer(&RUN).exits(0).ran(0);
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let (lab, expected) = prepared(SMALL);
    let commands: [&[&str]; 7] = [
        &RUN,
        &["list"],
        &["init"],
        &["completions", "bash"],
        &["--help"],
        &["ladders", "solve", "classic"],
        &["play", "hex", "random", "random", "--seed", "1"],
    ];
    for args in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Ran::of(lab.command(args).stdout(writer).stderr(Stdio::piped()))
                .exits(0)
                .stderr,
            ""
        );
    }
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn fresh_deletes_only_what_we_wrote() {
    let lab = Lab::new();
    let theirs = [
        "results/x/notes.txt",
        "results/x/charts/mine.png",
        "results/x/journal/README",
        "results/index.html",
    ];
    for name in theirs {
        lab.write(name, "mine");
    }
    lab.run(SMALL, &[])
        .exits(0)
        .warns("index.html … not written by ludometer");
    let other_kind = "kind = 'snake.scores'\ntrials = 2";
    lab.run(other_kind, &[])
        .exits(2)
        .warns("results/x … hex.random");
    lab.run(other_kind, &["--fresh"]).exits(0);
    assert!(theirs.iter().all(|name| lab.read(name) == "mine"));
    assert!(!lab.path("results/x/charts/moves.png").exists());
    assert_eq!(lab.journal_files().len(), 2, "the README and one journal");
}
