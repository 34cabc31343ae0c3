//! Whatever befalls a run, what was stored stays good and the next run gives the right bytes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use ludometer::Stream;

use crate::common::{Lab, Ran};
use crate::processes::{press_ctrl_c, start, wait_until};

const RUN: [&str; 2] = ["run", "x.toml"];
const BRIEF: &str = "kind = 'hex.random'\ntrials = 9_000\n[params]\nside = [4, 5]";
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

fn journals(lab: &Lab) -> Vec<PathBuf> {
    fs::read_dir(lab.path("results/x/journal"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|file| file.path())
        .collect()
}

fn journalled_bytes(lab: &Lab) -> u64 {
    journals(lab)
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
            let mut run = start(&lab, &RUN);
            if round % 2 == 0 {
                wait_until("the run stores something", || {
                    journalled_bytes(&lab) > before || run.try_wait().unwrap().is_some()
                });
            }
            // Later rounds are long enough to die while writing the report.
            std::thread::sleep(Duration::from_micros(
                random.below(1 + 500 * round * round) as u64
            ));
            run.kill().unwrap();
            killed_midway +=
                u32::from(run.wait().unwrap().code().is_none() && journalled_bytes(&lab) > before);
        }
        assert!(killed_midway > 0);
        lab.ludometer(&RUN).exits(0);
        assert_eq!(lab.reproducible("results/x"), expected);
    }
}

#[test]
fn ctrl_c_ends_it_and_the_same_command_goes_on() {
    let (lab, expected) = prepared(WITH_ROWS);
    let mut run = start(&lab, &["run", "x.toml", "--trials", "400000"]);
    wait_until("some trials are stored", || {
        journals(&lab)
            .iter()
            .any(|path| fs::read_to_string(path).unwrap().contains("\"rows\""))
    });
    press_ctrl_c(&run);
    crate::processes::dies_of_ctrl_c(&mut run);
    assert!(!lab.ludometer(&RUN).exits(0).stdout.contains("reused 0"));
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn under_nohup_a_hangup_does_not_stop_the_run() {
    let lab = Lab::new();
    lab.write("hang-up.sh", "kill -HUP $(cat pid); sleep 0.2");
    lab.write(
        "x.toml",
        "kind = 'program'\ntrials = 2\ncommand = ['sh', 'hang-up.sh']",
    );
    let script = "echo $$ > pid; exec nohup \"$0\" run x.toml";
    Ran::of(
        Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_ludometer")])
            .current_dir(lab.path("")),
    )
    .exits(0);
}

#[test]
fn a_journal_cut_short_or_with_a_flipped_byte_is_mended_with_one_warning() {
    let (lab, expected) = prepared(BRIEF);
    let mut random = Stream::new(3);
    lab.ludometer(&RUN).exits(0);
    for round in 0..6 {
        let path = journals(&lab)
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
        lab.ludometer(&RUN).exits(0).warns("damaged or cut short");
        assert_eq!(lab.reproducible("results/x"), expected);
        assert_eq!(
            lab.ludometer(&["run", "x.toml", "--dry-run"])
                .prints(", 0 to run")
                .stderr,
            ""
        );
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
    lab.ludometer(&["run", "x.toml", "--seed", "2", "--dry-run"])
        .prints("3,000 stored already");
    lab.ludometer(&RUN).exits(0).prints("ran 0 trials");
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn a_full_disk_is_named_and_what_was_stored_stays_good() {
    let (lab, expected) = prepared(BRIEF);
    // With its signal ignored, a limit on file size fails a write just as a full disk does.
    let cramped = || {
        let script = "trap '' XFSZ; ulimit -f 40; exec \"$0\" run x.toml";
        Ran::of(
            Command::new("sh")
                .args(["-c", script, env!("CARGO_BIN_EXE_ludometer")])
                .current_dir(lab.path("")),
        )
    };
    cramped()
        .exits(1)
        .warns("error: cannot write")
        .warns(".journal");
    assert!(!lab.ludometer(&RUN).exits(0).stdout.contains("reused 0"));
    cramped().exits(1).warns("error: cannot write");
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn an_unwritable_folder_is_named() {
    let lab = Lab::new();
    lab.write("x.toml", BRIEF).write("taken", "a file");
    lab.ludometer(&["run", "x.toml", "--out", "taken"])
        .exits(1)
        .warns("error: cannot")
        .warns("taken");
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
    ran.unwrap().exits(1).warns("error: cannot make results/x");
}

#[test]
fn a_deleted_manifest_costs_no_trial() {
    let (lab, expected) = prepared(BRIEF);
    lab.ludometer(&RUN).exits(0);
    fs::remove_file(lab.path("results/x/manifest.json")).unwrap();
    lab.ludometer(&["report", "results/x"])
        .exits(2)
        .warns("has no manifest.json");
    lab.ludometer(&RUN).exits(0).prints("ran 0 trials");
    assert_eq!(lab.reproducible("results/x"), expected);
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let (lab, expected) = prepared(BRIEF);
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
    theirs.iter().for_each(|name| _ = lab.write(name, "mine"));
    lab.run(BRIEF, &[])
        .exits(0)
        .warns("index.html is not ludometer's");
    let other_kind = "kind = 'snake.scores'\ntrials = 2";
    lab.run(other_kind, &[])
        .exits(2)
        .warns("holds results of hex.random");
    lab.run(other_kind, &["--fresh"]).exits(0);
    assert!(theirs.iter().all(|name| lab.read(name) == "mine"));
    assert!(!lab.path("results/x/charts/moves.png").exists());
    assert_eq!(journals(&lab).len(), 2, "the README and one journal");
}
