//! A generator's input and Valgrind's files, when the temporary folder is full or the run is killed.

use std::fs;
use std::process::Command;

use crate::common::{Lab, Ran, require_tools};
use crate::processes::{recorded, wait_until};

fn left_in_tmp(lab: &Lab) -> usize {
    fs::read_dir(lab.path("tmp")).unwrap().count()
}

fn lab_with_tmp(config: &str) -> Lab {
    let lab = Lab::new();
    lab.write("x.toml", format!("kind = 'program'\ntrials = 1\n{config}"));
    fs::create_dir(lab.path("tmp")).unwrap();
    lab
}

/// Kills the run once the program has started `starts` times, and waits for the folder to empty.
fn kill_and_see_tmp_emptied(lab: &Lab, starts: usize) {
    let mut run = lab
        .command(&["run", "x.toml"])
        .env("TMPDIR", lab.path("tmp"))
        .spawn()
        .unwrap();
    wait_until("the program has started", || recorded(lab).len() == starts);
    assert_eq!(left_in_tmp(lab), 1);
    run.kill().unwrap();
    run.wait().unwrap();
    wait_until("the temporary folder is empty", || left_in_tmp(lab) == 0);
}

#[test]
fn an_input_that_cannot_be_stored_whole_fails_the_trial() {
    // Like many generators, this one ignores a failed write.
    let lab = lab_with_tmp(
        "command = ['wc', '-c']\ngenerator = ['sh', '-c', 'head -c 9000000 /dev/zero; true']",
    );
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        r#"ulimit -f 4000; exec "$0" run x.toml"#,
        env!("CARGO_BIN_EXE_ludometer"),
    ]);
    Ran::of(
        limited
            .current_dir(lab.path(""))
            .env("TMPDIR", lab.path("tmp")),
    )
    .exits(1);
    assert!(
        lab.row("failures.csv", &[])
            .text("error")
            .contains("TMPDIR")
    );
    assert_eq!((lab.table("samples.csv").len(), left_in_tmp(&lab)), (0, 0));
}

#[test]
fn a_killed_run_leaves_no_input_behind() {
    let lab = lab_with_tmp(
        "command = ['sh', '-c', 'echo $$ >> pids; exec sleep 600']\ngenerator = ['echo', 'input']",
    );
    kill_and_see_tmp_emptied(&lab, 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_run_leaves_none_of_valgrinds_files_behind() {
    require_tools!("valgrind");
    // The timed run ends at once, and the counted one never.
    let script = "echo $$ >> pids; while [ -e timed ]; do :; done; : > timed";
    let lab = lab_with_tmp(&format!(
        "command = ['sh', '-c', '{script}']\nmeasure = 'heap'"
    ));
    kill_and_see_tmp_emptied(&lab, 2);
}
