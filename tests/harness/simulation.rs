//! The kind `simulation`, on Python functions and on commands.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Lab, Ran, assert_mentions, in_repo, require_tools};
use crate::processes::{dies_of_ctrl_c, press_ctrl_c, recorded, start, survivors, wait_until};

/// A config for the function `play` in `code`.
fn function(lab: &Lab, code: &str, rest: &str) -> String {
    lab.write("sim.py", code);
    format!("kind = 'simulation'\nfunction = 'sim.py:play'\n{rest}")
}

/// A config for a command that runs `body` for each request, with `trial`, `seed` and `params` set.
fn command(lab: &Lab, body: &str, rest: &str) -> String {
    let head = "import json, os, select, sys\n\
                def say(reply): print(json.dumps(reply), flush=True)\n\
                for line in sys.stdin:\n    \
                trial, seed, params = json.loads(line).values()\n";
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    lab.write("sim.py", format!("{head}{body}"));
    format!("kind = 'simulation'\ncommand = ['python3', 'sim.py']\n{rest}")
}

fn column(lab: &Lab, name: &str) -> Vec<f64> {
    lab.table("trials.csv")
        .iter()
        .map(|row| row.number(name))
        .collect()
}

/// Asserts that each cell failed in `trial` alone with its own error, and that every other trial's
/// metric `n` is its own number.
#[track_caller]
fn assert_fails_alone(lab: &Lab, trial: u64, trials: usize, errors: &[(&str, &str)]) {
    for (fault, error) in errors {
        let failure = lab.row("failures.csv", &[("fault", fault)]);
        assert_eq!(failure.number("trial"), trial as f64, "{fault}");
        assert_mentions(failure.text("error"), error);
    }
    assert_eq!(lab.table("failures.csv").len(), errors.len());
    let numbers = column(lab, "trial");
    assert_eq!(numbers.len(), errors.len() * (trials - 1));
    assert_eq!(numbers, column(lab, "n"));
}

fn fault_sweep(errors: &[(&str, &str)]) -> String {
    let faults: Vec<&str> = errors.iter().map(|(fault, _)| *fault).collect();
    format!("[params]\nfault = {faults:?}")
}

#[test]
fn the_example_agrees_with_the_exact_answer_to_the_gamblers_ruin() {
    require_tools!("python3");
    let lab = Lab::new();
    lab.copy_in("examples/ruin", ".");
    lab.run(&lab.read("ruin.toml"), &[])
        .exits(0)
        .warns_of_nothing();
    for p in [0.45f64, 0.47, 0.49, 0.5] {
        let odds = (1.0 - p) / p;
        let (ruined, bets) = if p == 0.5 {
            (0.5, 100.0)
        } else {
            let wins = (1.0 - odds.powi(10)) / (1.0 - odds.powi(20));
            (1.0 - wins, (10.0 - 20.0 * wins) / (1.0 - 2.0 * p))
        };
        for (metric, exact) in [("ruined", ruined), ("bets", bets)] {
            let row = lab.row("summary.csv", &[("p", &p.to_string()), ("metric", metric)]);
            let error = row.number("sd") / row.number("count").sqrt();
            assert!(
                (row.number("mean") - exact).abs() < 4.0 * error,
                "{metric} at {p}"
            );
        }
    }
    assert_mentions(&lab.report_text("answer"), "ruined");
    assert!(
        lab.read("results/x/trials.csv")
            .starts_with("p,stake,goal,trial,ruined,bets\n")
    );
    assert!(lab.table("measurements.csv").is_empty());

    let page = fs::read_to_string(in_repo("docs/guides/simulations.md")).unwrap();
    assert!(page.contains(lab.read("ruin.py").split_once("\n\n").unwrap().1));
}

#[test]
fn a_function_and_a_command_get_the_same_seeds_in_every_cell() {
    require_tools!("python3");
    let lab = Lab::new();
    let rest = "trials = 1500\n[params]\nk = [1, 2.0, 'é\"', true]";
    let code = "import random\ndef play(k, seed):\n    print('noise')\n    \
                return {'got': seed, 'size': len(str(k)), 'draw': random.gauss(0, 1)}";
    lab.run(&function(&lab, code, rest), &["--jobs", "3"])
        .exits(0);
    let seeds = column(&lab, "got");
    assert!(seeds.chunks(1500).all(|cell| cell == &seeds[..1500]));
    assert_eq!(
        seeds
            .iter()
            .map(|&seed| seed as u64)
            .collect::<BTreeSet<_>>()
            .len(),
        1500
    );
    let sizes: Vec<f64> = column(&lab, "size").into_iter().step_by(1500).collect();
    assert_eq!(sizes, [1.0, 3.0, 2.0, 4.0]);

    let of_the_function = lab.reproducible("results/x");
    let body = "import random\n\
                say({'got': seed, 'size': len(str(params['k'])), 'draw': random.Random(seed).gauss(0, 1)})";
    lab.run(&command(&lab, body, rest), &["--jobs", "2"])
        .exits(0)
        .reused(0);
    assert_eq!(lab.reproducible("results/x"), of_the_function);
}

#[test]
fn numpy_is_seeded_however_late_it_is_imported_and_its_scalars_are_numbers() {
    require_tools!("python3");
    let lab = Lab::new();
    // A stand-in with the parts of numpy that the driver meets.
    lab.write(
        "numpy/__init__.py",
        "class bool_:\n    def tolist(self): return True",
    )
    .write(
        "numpy/random.py",
        "last = None\ndef seed(value):\n    global last\n    last = value",
    );
    let code = "import fractions\ndef play(seed):\n    import numpy.random\n    return \
                {'off': numpy.random.last - seed, 'yes': numpy.bool_(), 'part': fractions.Fraction(1, 4)}";
    lab.run(&function(&lab, code, "trials = 20"), &[]).exits(0);
    assert_eq!(column(&lab, "off"), [0.0; 20]);
    assert_eq!(column(&lab, "part"), [0.25; 20]);
    assert_eq!(
        lab.row("summary.csv", &[("metric", "yes")]).text("unit"),
        "share"
    );
}

#[test]
fn a_lone_number_is_the_value_and_nan_is_no_value() {
    require_tools!("python3");
    let lab = Lab::new();
    let code = "def play(trial): return float('nan') if trial == 2 else trial";
    lab.run(&function(&lab, code, "trials = 4"), &[])
        .warns("1 of 4 … value");
    let row = lab.row("summary.csv", &[("metric", "value")]);
    assert_eq!(
        [row.number("count"), row.number("failed"), row.number("max")],
        [3.0, 0.0, 4.0]
    );
}

#[test]
fn each_fault_of_a_function_fails_only_its_own_trial() {
    require_tools!("python3");
    let lab = Lab::new();
    let code = "import ctypes, os, sys\n\
                def play(fault, trial):\n    return eval(fault) if trial == 700 else {'n': trial}";
    let errors = [
        ("1/0", "Traceback … sim.py … ZeroDivisionError"),
        ("sys.exit(4)", "SystemExit"),
        ("os._exit(3)", "status 3"),
        ("ctypes.string_at(0)", "signal … sim.py … play"),
        ("None", "null"),
        ("[1, 2]", "[1,2]"),
        ("{}", "no metrics"),
        ("dict(n='a')", "not a number"),
        ("dict(n={1})", "set"),
        ("dict(n=-1e999)", "infinite"),
        ("dict(n=1e200)", "1e200"),
        ("dict(n=1, trial=3)", "rename"),
    ];
    let config = function(
        &lab,
        code,
        &format!("trials = 1000\n{}", fault_sweep(&errors)),
    );
    lab.run(&config, &[]).exits(1);
    assert_fails_alone(&lab, 700, 1000, &errors);
}

#[test]
fn each_fault_of_a_command_fails_only_its_own_trial() {
    require_tools!("python3");
    // The first extra line ends a command's batches, so each fault gets a run of its own.
    for (fault, error) in [
        ("print('debug')", "more than one line … debug"),
        ("print(end='debug ')", "not JSON"),
        ("say({'n': 700})", "more than one line"),
        (
            "say({'n': 700}); select.select([], [], [], 0.02)",
            "more than one line",
        ),
        ("1/0", "Traceback … ZeroDivisionError"),
        ("say([1]); continue", "[1]"),
    ] {
        let lab = Lab::new();
        let body = format!("if trial == 700:\n    {fault}\nsay({{'n': trial}})");
        let config = command(&lab, &body, "trials = 6000\n[params]\nfault = 'it'");
        lab.run(&config, &[]).exits(1);
        assert_fails_alone(&lab, 700, 6000, &[("it", error)]);
    }
}

#[test]
fn a_hang_or_a_missing_reply_times_out_alone() {
    require_tools!("python3");
    let lab = Lab::new();
    let rest = "trials = 4000\ntimeout = 1\n[params]\nfault = 'it'";
    let code = "import signal\ndef play(fault, trial):\n    if trial == 701: signal.pause()\n    return {'n': trial}";
    lab.run(&function(&lab, code, rest), &[]).exits(1);
    assert_fails_alone(&lab, 701, 4000, &[("it", "timed out … timeout")]);
    lab.run(
        &command(&lab, "if trial != 701: say({'n': trial})", rest),
        &[],
    )
    .exits(1);
    assert_fails_alone(&lab, 701, 4000, &[("it", "timed out … timeout")]);
}

#[test]
fn an_extra_line_and_a_missing_reply_do_not_cancel_out() {
    require_tools!("python3");
    let slow_down = "if 2900 < trial < 3010: select.select([], [], [], 0.002)";
    for (pause, extra) in [("pass", "print('debug')"), (slow_down, "say({'n': trial})")] {
        let lab = Lab::new();
        let body =
            format!("{pause}\nif trial == 3001: {extra}\nif trial != 3003: say({{'n': trial}})");
        let config = command(&lab, &body, "trials = 6000\ntimeout = 1");
        lab.run(&config, &["--jobs", "1"]).exits(1);
        assert_eq!(column(&lab, "trial"), column(&lab, "n"));
        assert_eq!(column(&lab, "n").len(), 5998);
    }
}

#[test]
fn a_program_that_can_answer_nothing_is_named_and_given_up_on() {
    require_tools!("python3");
    let lab = Lab::new();
    let given_up = |ran: Ran, error| {
        ran.exits(1).warns(error);
        assert!(lab.table("failures.csv").len() <= 2);
        fs::remove_dir_all(lab.path("results")).unwrap();
    };
    let run = |config: String| lab.run(&config, &["--jobs", "2"]);
    given_up(run(function(&lab, "def play(:", "")), "SyntaxError");
    given_up(
        run(function(&lab, "def plays(): pass", "")),
        "no 'play' … plays",
    );
    // awk buffers its output to a pipe.
    let unflushed = "kind = 'simulation'\ncommand = ['awk', '{ print 1 }']\ntimeout = 600";
    given_up(run(unflushed.to_owned()), "flush");
}

#[test]
fn mistakes_in_a_config_are_refused_before_any_trial() {
    let lab = Lab::new();
    lab.write("sim.py", "");
    for (keys, error) in [
        ("", "function … command"),
        ("function = 'sim.py'", "FILE:FUNCTION"),
        ("function = 'gone.py:play'", "no file … gone.py"),
        ("function = 'Sim.java:play'", "Python … command"),
        ("function = 'sim.py:play'\ncommand = ['cat']", "not both"),
        (
            "command = ['cat', '--p={p}']\n[params]\np = 1",
            "{p} … request",
        ),
        ("command = ['cat']\ninputs = 'gone.csv'", "gone.csv"),
        ("command = ['cat']\nmeasure = 'heap'", "heap … time"),
    ] {
        lab.run(&format!("kind = 'simulation'\n{keys}"), &[])
            .exits(2)
            .warns(error);
    }
}

#[test]
fn stored_trials_are_reused_until_the_code_or_its_data_changes() {
    require_tools!("python3");
    let lab = Lab::new();
    lab.write("rules.py", "BONUS = 1")
        .write("a.txt", "10")
        .write("b.txt", "20");
    let code = "import rules\ndef play(name): return rules.BONUS + int(open(name + '.txt').read())\n\
                def other(name): return 0";
    let config = function(
        &lab,
        code,
        "trials = 5\ninputs = '{name}.txt'\n[params]\nname = ['a', 'b']",
    );
    let mean = |name| lab.row("summary.csv", &[("name", name)]).number("mean");
    lab.run(&config, &[]).exits(0).ran(10);
    lab.run(&config, &["--trials", "6"])
        .exits(0)
        .ran(2)
        .reused(10);
    lab.write("b.txt", "30")
        .run(&config, &[])
        .exits(0)
        .ran(5)
        .reused(5);
    assert_eq!([mean("a"), mean("b")], [11.0, 31.0]);
    lab.write("rules.py", "BONUS = 22")
        .run(&config, &[])
        .exits(0)
        .reused(0);
    assert_eq!(mean("a"), 32.0);
    lab.run(&config.replace(":play", ":other"), &["--reuse"])
        .exits(0)
        .reused(0);
}

#[test]
fn a_stop_rule_a_check_and_a_claim_judge_the_metrics() {
    require_tools!("python3");
    let lab = Lab::new();
    let code = "import random\ndef play(n): return {'heads': random.random() < 0.5, 'pairs': n * (n - 1) // 2}";
    let rest = "trials = 100_000\n[params]\nn = [8, 16, 32, 64, 128, 256, 512]\n\
                [stop]\nmetric = 'heads'\nwithin = 0.05\n\
                [[checks]]\nmetric = 'heads'\nat_least = 0.3\n\
                [[claims]]\nmetric = 'pairs'\nover = 'n'\nis = 'Theta(n^2)'";
    let config = function(&lab, code, rest);
    lab.run(&config, &["--check"]).exits(0);
    let count = lab
        .row("summary.csv", &[("n", "8"), ("metric", "heads")])
        .number("count");
    assert!((380.0..2_000.0).contains(&count), "{count}");
    lab.run(&config.replace("n^2", "n"), &["--check"]).exits(3);
    lab.run(&config.replace("0.3", "0.7"), &["--check"])
        .exits(3);
}

#[test]
fn time_is_measured_only_when_asked_for() {
    require_tools!("python3");
    let lab = Lab::new();
    let config = function(&lab, "def play(): return {'time': 7}", "trials = 3");
    lab.run(&config, &[]).exits(0);
    assert_eq!(column(&lab, "time"), [7.0; 3]);
    assert!(lab.table("measurements.csv").is_empty());

    let config = function(&lab, "def play(): return 7", "trials = 3");
    lab.run(&config, &[]).exits(0);
    lab.run(&format!("{config}\nmeasure = 'time'"), &[])
        .exits(0)
        .reused(0);
    let time = lab.row("measurements.csv", &[("metric", "time")]);
    assert!(time.number("count") == 3.0 && time.number("min") > 0.0);
}

#[test]
fn slow_trials_run_side_by_side_and_ctrl_c_leaves_no_process() {
    require_tools!("python3");
    let lab = Lab::new();
    let code = "import os, signal, subprocess\ndef play():\n    \
                child = subprocess.Popen(['sleep', '1000'])\n    \
                with open('pids', 'a') as pids: pids.write(f'{os.getpid()}\\n{child.pid}\\n')\n    \
                signal.pause()";
    lab.write("x.toml", function(&lab, code, "trials = 3"));
    let mut run = start(&lab, &["run", "x.toml", "--jobs", "3"]);
    wait_until("three workers are in their trials", || {
        recorded(&lab).len() == 6
    });
    press_ctrl_c(&run);
    dies_of_ctrl_c(&mut run);
    wait_until("the workers are gone", || survivors(&lab).is_empty());
}
