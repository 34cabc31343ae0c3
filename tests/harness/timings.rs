//! Timings that were paused, kept waiting, or taken by different runs.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::common::{Lab, Ran};
use crate::processes::{recorded, signal, wait_until};
use crate::program::shell;

/// The first attempt waits to be let go, and each reports which attempt it is.
const ATTEMPTS: &str = r#"echo $$ >> pids; until [ -e go ]; do sleep 0.01; done
echo "{\"attempt\": $(wc -l < pids)}""#;

/// Runs `x.toml`, and stops the harness or its first child for `seconds`.
fn paused(lab: &Lab, stops_the_harness: bool, seconds: u64) -> Ran {
    let mut run = lab.command(&["run", "x.toml"]);
    let run = run
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the child has started", || !recorded(lab).is_empty());
    let pid = if stops_the_harness {
        run.id().to_string()
    } else {
        recorded(lab).remove(0)
    };
    signal("STOP", &pid);
    sleep(Duration::from_secs(seconds));
    signal("CONT", &pid);
    lab.write("go", "");
    run.wait_with_output().unwrap().into()
}

#[test]
fn a_paused_sample_is_taken_again() {
    for stops_the_harness in [true, false] {
        let lab = Lab::new();
        lab.write(
            "x.toml",
            shell(&lab, ATTEMPTS, "trials = 1\n[params]\nn = 1"),
        );
        paused(&lab, stops_the_harness, 1)
            .exits(0)
            .warns("took 1 sample again");
        assert!(lab.row("trials.csv", &[]).number("attempt") >= 2.0);
    }
}

#[test]
fn a_pause_does_not_time_an_agent_out() {
    let lab = Lab::new();
    let agent = "echo $$ >> pids; until [ -e go ]; do sleep 0.01; done; exec python3 -S snake.py";
    lab.copy_in("examples/agents", ".").write("agent.sh", agent);
    let config = "kind = 'snake.scores'\ntrials = 1\n[params]\nsize = 4\nagent = 'mine'
        [agents.mine]\ncommand = ['sh', 'agent.sh']\ntimeout = 4";
    paused(lab.write("x.toml", config), true, 5).exits(0);
}

#[test]
fn sizes_timed_by_a_later_run_hold_back_the_verdict() {
    let lab = Lab::new();
    let judge = |most: u32, flags: &[&str]| {
        let rest = format!(
            "trials = 2\n[params]\nn = {{ from = 1, to = {most}, factor = 2 }}\n[[claims]]\nmetric = 'time'\nover = 'n'\nis = 'O(n^2)'"
        );
        let ran = lab.run(&shell(&lab, r#"echo "{\"time\": ${1}e-7}""#, &rest), flags);
        (ran, lab.row("claims.csv", &[]).text("verdict").to_owned())
    };
    assert_eq!(judge(64, &[]).1, "supported");
    assert_eq!(
        judge(64, &["--trials", "3"]).1,
        "supported",
        "more trials hit all sizes alike"
    );
    let (ran, verdict) = judge(256, &[]);
    ran.warns("Some cells were timed apart from others");
    assert_eq!(verdict, "inconclusive");
    let run = |n| {
        lab.row("samples.csv", &[("n", n), ("trial", "1")])
            .text("run")
            .to_owned()
    };
    assert!(run("1") == run("64") && run("64") != run("128"));
    assert_eq!(judge(256, &["--fresh"]).1, "supported");
}

#[test]
fn wall_time_far_above_cpu_time_is_warned_of() {
    let lab = Lab::new();
    let config = "kind = 'program'\ntrials = 2\ncommand = ['sleep', '0.2']";
    lab.run(config, &[]).exits(0).warns("the machine was busy");
    assert!(
        lab.read("results/x/report.html")
            .contains("the machine was busy")
    );
}

#[test]
fn a_verdict_on_a_busy_machine_is_held_back_where_cpu_time_gives_another() {
    let lab = Lab::new();
    let judge = |steps: &str| {
        let spin = format!("i=$(({steps})); while [ $i -gt 0 ]; do i=$((i - 1)); done");
        let script = format!(r#"t=$(($1 * 2))e-2; sleep $t; {spin}; echo "{{\"time\": $t}}""#);
        let rest = "trials = 1\n[params]\nn = { from = 1, to = 64, factor = 2 }\n\
                    [[claims]]\nmetric = 'time'\nover = 'n'\nis = 'O(n)'";
        lab.run(&shell(&lab, &script, rest), &[])
    };
    judge("$1 * $1 * $1")
        .prints("inconclusive: ")
        .prints("may have been busy");
    judge("1").prints("supported: ");
}

#[test]
fn no_cell_always_goes_first() {
    let lab = Lab::new();
    lab.run(
        &shell(
            &lab,
            "printf $1 >> seen",
            "trials = 40\n[params]\nn = [1, 2]",
        ),
        &[],
    )
    .exits(0);
    let seen = lab.read("seen");
    let rounds = |order: &[u8]| {
        seen.as_bytes()
            .chunks(2)
            .filter(|round| *round == order)
            .count()
    };
    assert!(
        rounds(b"12") + rounds(b"21") == 40 && (12..=28).contains(&rounds(b"12")),
        "{seen}"
    );
}
