//! Runs that are paused, as by Ctrl-Z or a suspend. The harness notices its own pause as a gap in
//! its clock, so these tests move that clock instead of waiting.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::common::{Lab, Ran, assert_line_with, in_repo, mentions, require_tools};
use crate::processes::{recorded, signal, wait_until};
use crate::program::shell;

const ONE_TRIAL: &str = "trials = 1\n[params]\nn = 1";

/// A command that runs `x.toml`. Its clocks jump an hour ahead once the file `jump` exists.
fn run_with_clock_jump(lab: &Lab) -> Command {
    let library = lab.path("clock_jump.so");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o"]).arg(&library);
    Ran::of(
        compiler
            .arg(in_repo("tests/fixtures/clock_jump.c"))
            .arg("-ldl"),
    )
    .exits(0);
    let mut command = lab.command(&["run", "x.toml"]);
    command
        .env("LD_PRELOAD", library)
        .env("CLOCK_JUMP_FILE", lab.path("jump"));
    command
}

/// A script that runs `commands`, and then reports how many times it has been started.
fn counting_attempts(commands: &str) -> String {
    format!(r#"echo $$ >> pids; {commands}; echo "{{\"attempt\": $(wc -l < pids)}}""#)
}

#[track_caller]
fn assert_sample_was_retaken(lab: &Lab, ran: &Ran) {
    assert_line_with(&ran.exits(0).stderr, "1 sample … again");
    assert!(lab.row("trials.csv", &[]).number("attempt") >= 2.0);
}

/// The fields of `/proc/PID/stat` after the name. The first is the state, and the second the parent.
fn process_status(pid: &str) -> Vec<String> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let (_, fields) = stat.rsplit_once(") ").unwrap();
    fields.split(' ').map(str::to_owned).collect()
}

/// Whether every thread of a process is blocked, and so has dealt with whatever woke it.
fn is_idle(pid: &str) -> bool {
    let mut threads = fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
    threads.all(|thread| process_status(thread.file_name().to_str().unwrap())[0] == "S")
}

#[test]
fn a_sample_during_which_the_harness_was_paused_is_taken_again() {
    let lab = Lab::new();
    lab.write(
        "x.toml",
        shell(&lab, &counting_attempts("touch jump"), ONE_TRIAL),
    );
    assert_sample_was_retaken(&lab, &Ran::of(&mut run_with_clock_jump(&lab)));
}

#[test]
fn a_sample_during_which_the_program_was_stopped_is_taken_again() {
    let lab = Lab::new();
    let script = counting_attempts("[ -e resumed ] || kill -STOP $$");
    lab.write("x.toml", shell(&lab, &script, ONE_TRIAL));
    let mut command = lab.command(&["run", "x.toml"]);
    let run = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the program has started", || !recorded(&lab).is_empty());
    let program = recorded(&lab).remove(0);
    wait_until("the program has stopped", || {
        process_status(&program)[0] == "T"
    });
    let supervisor = process_status(&program).remove(1);
    wait_until("its parent has seen it stop", || is_idle(&supervisor));
    lab.write("resumed", "");
    signal("CONT", &program);
    assert_sample_was_retaken(&lab, &run.wait_with_output().unwrap().into());
}

#[test]
fn a_long_silence_gets_a_hint_and_a_pause_does_not_time_an_agent_out() {
    require_tools!("python3");
    let lab = Lab::new();
    // Once it has been asked for a move, the agent makes the clock jump, and waits to be let go.
    let agent = r#"read start; read move; touch jump
        until [ -e go ]; do sleep 0.01; done
        { echo "$start"; echo "$move"; cat; } | python3 -S snake.py"#;
    let config = "kind = 'snake.scores'\ntrials = 1\n[params]\nsize = 4\nagent = 'mine'
        [agents.mine]\ncommand = ['sh', 'agent.sh']\nstart_timeout = 600";
    lab.copy_in("examples/agents", ".")
        .write("agent.sh", agent)
        .write("x.toml", config);
    let log = Lab::new();
    let mut run = run_with_clock_jump(&lab)
        .stdout(Stdio::null())
        .stderr(File::create(log.path("stderr")).unwrap())
        .spawn()
        .unwrap();
    // The hint names this setting, and so would the error if the agent timed out.
    wait_until("the harness has seen the jump", || {
        lab.path("jump").exists() && mentions(&log.read("stderr"), "start_timeout")
    });
    lab.write("go", "");
    assert!(run.wait().unwrap().success(), "{}", log.read("stderr"));
    assert_line_with(&log.read("stderr"), "mine … 600 s … start_timeout … flush");
    assert_eq!(lab.table("failures.csv"), []);
    assert_eq!(lab.table("trials.csv").len(), 1);
}
