//! Users' own agents, well behaved and not.

use std::time::Duration;

use crate::common::{Lab, Ran, assert_line_with, assert_mentions, in_repo, require_tools};
use crate::processes::{
    dies_of_ctrl_c, press_ctrl_c, recorded, signal, start, survivors, wait_until,
};

const SNAKE: &str = "kind = 'snake.scores'\n[params]\nsize = 5\nagent = ['greedy', 'mine']";
pub const HEX: &str = "kind = 'hex.match'\n[params]\nside = 3\nagent = 'mine'\nopponent = 'random'";
pub const CHECKERS: &str = "kind = 'checkers.match'\n[params]\nagent = 'mine'\nopponent = 'random'";

pub fn lab_with(game: &str, settings: &str) -> Lab {
    let lab = Lab::new();
    lab.write(
        "bot.py",
        std::fs::read(in_repo("tests/fixtures/unruly_agent.py")).unwrap(),
    );
    // -E keeps PYTHONUNBUFFERED from flushing for the agent.
    lab.write(
        "x.toml",
        format!(
            "trials = 12\n{game}\n[agents.mine]\ncommand = ['python3', '-E', 'bot.py']\n{settings}"
        ),
    );
    lab
}

fn run(lab: &Lab) -> Ran {
    lab.ludometer(&["run", "x.toml", "--jobs", "2"])
}

#[test]
fn each_thread_keeps_one_agent_process_and_editing_the_agent_reruns_only_its_trials() {
    require_tools!("python3");
    let lab = lab_with(SNAKE, "");
    run(&lab).exits(0);
    assert!((1..=2).contains(&recorded(&lab).len()) && survivors(&lab).is_empty());
    let first = lab.reproducible("results/x");
    lab.write("bot.py", lab.read("bot.py") + "# edited\n");
    lab.ludometer(&["run", "x.toml", "--jobs", "1"])
        .exits(0)
        .ran(12)
        .reused(12);
    assert_eq!(lab.reproducible("results/x"), first);
}

#[test]
fn an_illegal_move_loses_that_game_and_is_counted() {
    require_tools!("python3");
    for (game, metric, mean) in [
        (HEX, "forfeits", 2.0),
        (CHECKERS, "losses", 2.0),
        (SNAKE, "died", 1.0),
    ] {
        let lab = lab_with(game, "fault = 'cheat'");
        run(&lab)
            .exits(0)
            .warns("mine … illegal … nowhere")
            .warns("12 trials");
        assert_eq!(
            lab.row("summary.csv", &[("agent", "mine"), ("metric", metric)])
                .number("mean"),
            mean
        );
    }
}

#[test]
fn a_broken_agent_fails_its_trial_and_is_restarted() {
    require_tools!("python3");
    let faults = [
        ("fault = 'crash'", "RuntimeError: out of ideas"),
        ("fault = 'babble'", "thinking..."),
        ("fault = 'endless'", "1 MiB"),
        ("fault = 'stall'\ntimeout = 1", "timeout … 1 s"),
    ];
    for (fault, error) in faults {
        let lab = lab_with(SNAKE, &format!("{fault}\none_in = 4"));
        run(&lab).exits(1).prints("* … failed");
        assert_line_with(&lab.report_text("tables"), "failed");
        let row = lab.row("summary.csv", &[("agent", "mine"), ("metric", "score")]);
        let failures = lab.table("failures.csv");
        assert!(
            row.number("count") > 0.0 && row.number("count") + failures.len() as f64 == 12.0,
            "{row:?}"
        );
        assert!(!failures.is_empty());
        for failure in &failures {
            assert_mentions(failure.text("error"), error);
        }
        assert_eq!(survivors(&lab), [""; 0]);
    }
}

#[test]
fn an_agent_that_always_fails_is_given_up_on_early_with_the_reason() {
    require_tools!("python3");
    for (settings, reason) in [
        ("fault = 'no-flush'\nstart_timeout = 0.25", "flush"),
        ("fault = 'crash'", "out of ideas"),
    ] {
        let lab = lab_with(SNAKE, settings);
        lab.ludometer(&["run", "x.toml", "--jobs", "2", "--trials", "500"])
            .exits(1)
            .warns("gave up … mine")
            .warns(reason);
        assert!(recorded(&lab).len() <= 12);
        assert_eq!(
            lab.row("summary.csv", &[("agent", "greedy"), ("metric", "score")])
                .number("count"),
            500.0
        );
    }
}

#[test]
fn the_time_limit_for_a_move_does_not_apply_while_the_agent_starts() {
    require_tools!("python3");
    // No Python starts in a millisecond. On a board of one cell, its first move is its only one.
    let lab = lab_with(HEX, "timeout = 0.001");
    lab.ludometer(&["run", "x.toml", "--trials", "1", "--set", "side=1"])
        .exits(0);
    let pair = lab.row("trials.csv", &[]);
    assert_eq!([pair.number("wins"), pair.number("faults")], [1.0, 0.0]);
}

#[test]
fn ctrl_c_leaves_no_orphan_and_blames_no_agent() {
    require_tools!("python3");
    let lab = lab_with(SNAKE, "fault = 'stall'\ntimeout = 600");
    let mut run = start(&lab, &["run", "x.toml", "--jobs", "1"]);
    wait_until("the agent has a child of its own", || {
        recorded(&lab).len() == 2
    });
    press_ctrl_c(&run);
    dies_of_ctrl_c(&mut run);
    wait_until("both are gone", || survivors(&lab).is_empty());
    lab.ludometer(&["report", "results/x"])
        .exits(1)
        .warns("Missing");
    assert_eq!(lab.table("failures.csv"), []);
}

#[test]
fn an_agent_loses_no_game_when_a_scheduler_cancels_the_job() {
    require_tools!("python3");
    // The agent signals one process of the job, and a moment later the run gets its own signal.
    for fault in ["terminate", "exit-143", "terminate-parent"] {
        let lab = lab_with(HEX, &format!("fault = '{fault}'"));
        let mut run = start(&lab, &["run", "x.toml", "--jobs", "1"]);
        wait_until("the agent is being stopped", || {
            lab.path("stopped").exists()
        });
        std::thread::sleep(Duration::from_millis(200));
        signal("TERM", &run.id().to_string());
        dies_of_ctrl_c(&mut run);
        lab.ludometer(&["run", "x.toml"]).exits(0).ran(12);
        assert_eq!(lab.table("failures.csv"), [], "{fault}");
    }
}

#[test]
fn an_agent_that_is_terminated_alone_loses_its_game() {
    require_tools!("python3");
    let lab = lab_with(HEX, "fault = 'terminate'");
    lab.ludometer(&["run", "x.toml", "--jobs", "1"])
        .exits(1)
        .warns("1 game … signal 15");
}

#[test]
fn a_configs_agent_can_take_a_seat_in_play() {
    require_tools!("python3");
    let lab = lab_with(HEX, "fault = 'cheat'");
    let played = lab.ludometer(&["play", "hex", "random", "mine", "--config", "x.toml"]);
    assert!(
        played
            .exits(0)
            .prints("Blue forfeits")
            .stdout
            .ends_with("Red wins\n")
    );
    lab.ludometer(&["play", "hex", "mien", "--config", "x.toml"])
        .exits(2)
        .warns("did you mean \"mine\"?");
}

#[test]
fn a_cell_that_has_ever_worked_is_never_given_up_on() {
    require_tools!("python3");
    let lab = lab_with(SNAKE, "fault = 'crash'\none_in = [3, 1]");
    for trials in ["45", "50"] {
        lab.ludometer(&["run", "x.toml", "--jobs", "1", "--trials", trials])
            .exits(1)
            .warns("gave up");
    }
    let row = lab.row("summary.csv", &[("mine.one_in", "3"), ("metric", "score")]);
    assert!(
        row.number("failed") > 10.0 && row.number("count") + row.number("failed") == 50.0,
        "{row:?}"
    );
}

#[test]
fn settings_that_reach_the_child_differently_are_different_cells() {
    require_tools!("python3");
    let lab = lab_with(SNAKE, "k = 1");
    run(&lab).exits(0);
    for (set, stored) in [("mine.k=1", 24), ("mine.k=1.0", 12), ("mine.k='1'", 12)] {
        let dry_run = lab.ludometer(&["run", "x.toml", "--dry-run", "--set", set]);
        assert_eq!(dry_run.planned_trials().stored, stored, "{set}");
    }
}
