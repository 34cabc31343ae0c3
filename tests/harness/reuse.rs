//! Stored results of a user's code are reused only on evidence that they still hold.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::common::{Lab, Ran, require_tools};

/// An agent for any game that plays the first legal move, or the last if `LAST` names a file that exists.
pub const FIRST_MOVE_BOT: &str = r#"
import json, os, sys
index = -1 if os.path.exists(os.environ.get("LAST", "")) else 0
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        print(json.dumps({"move": message["legal"][index]}), flush=True)
"#;

/// A shell command that reports a time of one microsecond.
const REPORT_FIXED_TIME: &str = r#"echo '{{"time": 1e-6}}'"#;

/// A config that runs `script` in a shell. Where a test expects reuse, the script reports a fixed
/// `time`, since a real one that a busy machine has stretched would count as a change.
fn program(script: &str, trials: u32) -> String {
    format!("kind = 'program'\ntrials = {trials}\ncommand = ['sh', '-c', {script:?}]\n")
}

fn mean_of_x(lab: &Lab) -> f64 {
    lab.row("summary.csv", &[("metric", "x")]).number("mean")
}

/// The lines that the program has added to `calls` since the last call of this function.
fn take_calls(lab: &Lab) -> Vec<String> {
    let calls = lab.read("calls").lines().map(str::to_owned).collect();
    lab.write("calls", "");
    calls
}

/// The number of different trials in [`take_calls`]. A trial runs twice if the machine stalls in it.
fn take_distinct_calls(lab: &Lab) -> usize {
    take_calls(lab).iter().collect::<BTreeSet<_>>().len()
}

#[test]
fn a_change_that_no_file_nearby_shows_is_found_by_repeating_trials() {
    let lab = Lab::new();
    let elsewhere = Lab::new();
    lab.write("where", elsewhere.path("x.json").to_str().unwrap());
    let config = program("cat $(cat where)", 20);
    for x in [10, 999, 10] {
        elsewhere.write("x.json", format!(r#"{{"x": {x}, "time": 1e-6}}"#));
        lab.run(&config, &[]).exits(0).reused(0);
        assert_eq!(mean_of_x(&lab), f64::from(x));
        lab.run(&config, &[]).exits(0).reused(20);
    }
    assert!(lab.journal_files().len() >= 3);
}

#[test]
fn a_change_shows_through_a_programs_own_randomness() {
    let lab = Lab::new();
    let elsewhere = Lab::new();
    lab.write("where", elsewhere.path("x").to_str().unwrap());
    let script = r#"echo "{{\"time\": 1e-6, \"x\": $(cat $(cat where)).$(od -An -N4 -tu4 /dev/urandom | tr -d ' ')}}""#;
    let config = program(script, 20);
    elsewhere.write("x", "10");
    lab.run(&config, &[]).exits(0);
    lab.run(&config, &[]).reused(20);
    elsewhere.write("x", "999");
    lab.run(&config, &[]).reused(0);
    assert_eq!(mean_of_x(&lab).floor(), 999.0);
}

#[test]
fn checking_an_unchanged_run_repeats_at_most_five_trials_in_a_hundred() {
    let lab = Lab::new();
    let config = program(
        r#"echo {n} {trial} >> calls; echo "{{\"x\": {seed}, \"n2\": {n}}}""#,
        5,
    ) + "parallel = true\nparams.n = { from = 1, to = 400 }";
    lab.run(&config, &["--shard", "1/1"]).exits(0);
    assert_eq!(take_distinct_calls(&lab), 2_000);
    lab.run(&config, &["--shard", "1/1"]).exits(0).reused(2_000);
    assert!((1..=100).contains(&take_calls(&lab).len()));
}

#[test]
fn timings_are_measured_again_after_any_sign_of_a_change() {
    let lab = Lab::new();
    let config = program(
        r#"echo >> calls; true -cp ../build $MODE < access.log; echo '{{"time": 1e-6}}'"#,
        6,
    );
    lab.write("old/x.toml", &config)
        .write("new/x.toml", &config);
    lab.write("build/a/B.class", "1")
        .write("old/access.log", "1")
        .write("new/access.log", "0")
        .write("older", "0");
    let run = |config: &str, mode: &str| Ran::of(lab.command(&["run", config]).env("MODE", mode));
    let reused = || run("old/x.toml", "a").exits(0).trial_counts().reused;
    assert_eq!(reused(), 0);
    lab.write("old/notes.md", "Slow!")
        .write("old/y.toml", &config)
        .write("old/calls", "");
    assert_eq!(reused(), 6);

    for file in ["build/a/B.class", "old/access.log"] {
        lab.write(file, "2");
        assert_eq!(reused(), 0);
        assert_eq!(reused(), 6);
    }
    fs::rename(lab.path("older"), lab.path("old/access.log")).unwrap();
    assert_eq!(reused(), 0);
    run("old/x.toml", "b").reused(0);
    run("new/x.toml", "b").reused(0);
    run("new/x.toml", "b").reused(6);
}

#[test]
fn check_judges_only_new_timings_and_reuse_overrides_that_openly() {
    let lab = Lab::new();
    let config = program("echo {trial} >> calls", 5) + "[[checks]]\nmetric = 'time'\nat_most = 1e3";
    for _ in 0..2 {
        lab.run(&config, &["--check"]).exits(0);
        assert_eq!(take_distinct_calls(&lab), 5);
    }
    assert!(!lab.read("results/x/report.html").contains("--reuse"));
    lab.write("data", "new")
        .run(&config, &["--check", "--reuse"])
        .exits(0)
        .warns("--reuse");
    assert_eq!(take_distinct_calls(&lab), 0);
    for page in ["results/x/report.html", "results/index.html"] {
        assert!(lab.read(page).contains("--reuse"), "{page}");
    }
    lab.ludometer(&["table", "results/x"]).prints("--reuse");
}

#[test]
fn an_agent_that_plays_differently_loses_its_own_stored_games_and_no_one_elses() {
    require_tools!("python3");
    let lab = Lab::new();
    let elsewhere = Lab::new();
    lab.write("bot.py", FIRST_MOVE_BOT);
    let config = format!(
        "kind = 'hex.match'\ntrials = 4\nplayers = ['a', 'b', 'random']\nparams.side = 3
         agents.a.command = ['env', 'LAST={}', 'python3', 'bot.py']
         agents.b.command = ['python3', 'bot.py']",
        elsewhere.path("deep/switch").display()
    );
    lab.run(&config, &[]).exits(0);
    lab.write("unrelated.txt", "1").run(&config, &[]).reused(12);
    // The switch is a folder, so that it is no part of the agent's identity.
    elsewhere.write("deep/switch/on", "");
    lab.run(&config, &[]).exits(0).ran(8).reused(4);
    lab.run(&config, &["--out", "anew"]).exits(0);
    assert_eq!(lab.reproducible("results/x"), lab.reproducible("anew/x"));
}

#[test]
fn shards_of_a_random_program_merge_whatever_their_environments() {
    let lab = Lab::new();
    let config = program(r#"echo "{{\"x\": $(od -An -N4 -tu4 /dev/urandom)}}""#, 30);
    lab.write("x.toml", config);
    for shard in ["1/3", "2/3", "3/3"] {
        lab.write(&format!("{}.log", &shard[..1]), shard);
        Ran::of(
            lab.command(&["run", "x.toml", "--shard", shard])
                .env("TASK", shard),
        )
        .exits(0);
    }
    lab.ludometer(&["report", "results/x"]).exits(0);
    assert_eq!(
        lab.row("summary.csv", &[("metric", "x")]).number("count"),
        30.0
    );
}

/// A lab with `config` as `p/x.toml`, so that other folders lie outside the config's.
fn project(config: &str) -> Lab {
    let lab = Lab::new();
    lab.write("p/x.toml", config).write("p/bot.py", MOODY_BOT);
    lab
}

/// Writes `setting` to a file outside the config's folder, and runs the config.
fn run_project(lab: &Lab, setting: &str, flags: &[&str]) -> Ran {
    lab.write("far/setting", setting)
        .ludometer(&[&["run", "p/x.toml"], flags].concat())
}

/// An agent that moves at random without its seed, unless a file far from it says to make illegal moves.
const MOODY_BOT: &str = r#"
import json, random, sys
is_broken = open("../far/setting").read() == "broken"
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        print(json.dumps({"move": "z9" if is_broken else random.choice(message["legal"])}), flush=True)
"#;

#[test]
fn an_agent_that_does_not_repeat_itself_is_played_again_under_check_and_its_collapse_is_noticed() {
    require_tools!("python3");
    for clock in ["", "params.move_time = 30"] {
        let lab = project(&format!(
            "kind = 'hex.match'\ntrials = 40\nparams.side = 3\nparams.agent = 'mine'\n{clock}
             params.opponent = 'random'\nagents.mine.command = ['python3', 'bot.py']
             checks = [{{ metric = 'score', at_least = 0.05 }}]"
        ));
        run_project(&lab, "sound", &[]).exits(0);
        run_project(&lab, "sound", &["--check"]).exits(0).reused(0);
        assert_ne!(run_project(&lab, "broken", &["--check"]).status, Some(0));
        run_project(&lab, "sound", &[]).reused(0);
    }
}

#[test]
fn a_shift_within_a_programs_own_spread_is_noticed() {
    let script = r#"echo "{{\"x\": $(($(cat $PWD/../far/setting) + $(od -An -N1 -tu1 /dev/urandom) / 8))}}""#;
    let lab = project(&(program(script, 60) + "checks = [{ metric = 'x', at_most = 200 }]"));
    run_project(&lab, "80", &[]).exits(0);
    run_project(&lab, "112", &[]).exits(0).reused(0);
    assert!(mean_of_x(&lab) >= 112.0);
    run_project(&lab, "113", &["--check"]).exits(0).reused(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_rebuilt_library_outside_the_configs_folder_is_a_sign_of_change() {
    let lab = project("kind = 'program'\ntrials = 3\ncommand = ['./main']");
    let compile = |args: &str| {
        Ran::of(
            Command::new("cc")
                .args(args.split(' '))
                .current_dir(lab.path("p")),
        )
        .exits(0);
    };
    let build_library = |work: u32| {
        lab.write(
            "lib/f.c",
            format!("void f(void) {{ for (volatile int i = 0; i < {work}; i++); }}"),
        );
        compile("-shared -fPIC ../lib/f.c -o ../lib/libf.so");
    };
    build_library(10);
    lab.write("p/main.c", r#"void f(void); int puts(const char *); int main(void) { f(); puts("{\"time\": 1e-6}"); }"#);
    compile("main.c -o main -L../lib -lf -Wl,-rpath,../lib");
    run_project(&lab, "", &[]).exits(0);
    run_project(&lab, "", &[]).reused(3);
    build_library(100);
    run_project(&lab, "", &[])
        .prints("libf.so … changed")
        .reused(0);
}

#[test]
fn our_own_output_and_a_new_terminal_cost_no_results() {
    let lab = Lab::new();
    lab.write(
        "x.toml",
        program(&format!("{REPORT_FIXED_TIME}; true $MODE < input.csv"), 8),
    )
    .write("input.csv", "1");
    let redirected = |args: &str, file: &str, terminal: &str| {
        let mut command = lab.command(&args.split(' ').collect::<Vec<_>>());
        command.stdout(fs::File::create(lab.path(file)).unwrap());
        let ran = Ran::of(
            command
                .env("MODE", "a")
                .env("KITTY_PID", terminal)
                .env(terminal, "1"),
        );
        ran.exits(0);
        Ran {
            stdout: lab.read(file),
            ..ran
        }
    };
    redirected("run x.toml --shard 1/2", "first.log", "TAB_ONE");
    redirected("table results/x", "t.csv", "TAB_ONE");
    redirected("run x.toml --shard 2/2", "shard_two", "TAB_TWO");
    lab.write("t.csv", "another table")
        .write("first.log", "another log");
    redirected("run x.toml", "third.txt", "TAB_THREE").reused(8);
    // The program does read this variable.
    lab.ludometer(&["run", "x.toml"])
        .prints("no longer set")
        .reused(0);
}

#[test]
fn a_project_keeps_its_results_when_it_is_moved_or_copied() {
    let lab = Lab::new();
    lab.write(
        "a/x.toml",
        program(
            &format!("{REPORT_FIXED_TIME}; true -cp classes < 'model.bin'"),
            4,
        ),
    )
    .write("a/classes/Main.class", "1")
    .write("a/model.bin", vec![0; 100_000]);
    let run_in = |folder: &str| {
        Ran::of(
            lab.command(&["run", "x.toml"])
                .current_dir(lab.path(folder)),
        )
    };
    run_in("a").exits(0);
    fs::rename(lab.path("a"), lab.path("b")).unwrap();
    run_in("b").reused(4);
    Ran::of(
        Command::new("cp")
            .args(["-a", "b", "c"])
            .current_dir(lab.path("")),
    )
    .exits(0);
    run_in("c").reused(4);
    lab.write("c/model.bin", vec![1; 100_000]);
    run_in("c").prints("model.bin … changed").reused(0);
}
