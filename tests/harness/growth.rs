//! The `growth` command. The time budgets here are ample, so `--to` or the program ends the search.

use crate::common::{Lab, Ran, require_tools};
use crate::counting::{lab_with_work, lab_with_work_built};
use crate::processes::{press_ctrl_c, recorded, start, survivors, wait_until};

pub fn growth(lab: &Lab, line: &str) -> Ran {
    let words = shlex::split(&format!("growth --budget 300 {line}")).unwrap();
    lab.ludometer(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The metric, best class and verdict of time, and then of space.
pub fn found(ran: &Ran) -> [String; 2] {
    let json = ran.json();
    ["time", "space"].map(|aspect| {
        let field = |name| json[aspect][name].as_str().unwrap_or("-");
        ["metric", "best", "verdict"].map(field).join(", ")
    })
}

#[test]
fn growth_stops_below_a_failing_size_and_leaves_a_run_that_its_config_repeats() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    growth(
        &lab,
        "--time 'Theta(n log n)' --space 'O(n)' --check -- ./work passes {n}",
    )
    .exits(0)
    .prints("time … instructions … Theta(n log n) … supported")
    .prints("space … heap … O(n) … supported")
    .prints("left out … signal 6")
    .prints("results/growth-work-passes/report.html");
    let folder = "results/growth-work-passes";
    let verdicts = lab.csv(&format!("{folder}/claims.csv"));
    let best: Vec<_> = verdicts
        .iter()
        .map(|row| [row.text("metric"), row.text("best")])
        .collect();
    assert_eq!(best, [["instructions", "n log n"], ["heap", "n"]]);
    let claims = lab.read(&format!("{folder}/claims.csv"));
    lab.ludometer(&[
        "run",
        &format!("{folder}/growth-work-passes.toml"),
        "--check",
        "--reuse",
    ])
    .exits(0)
    .ran(0);
    assert_eq!(lab.read(&format!("{folder}/claims.csv")), claims);
}

#[test]
fn a_constant_a_recursion_and_an_exponential_get_their_classes() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    let constant = growth(&lab, "--json --time 'Theta(1)' -- ./work nothing {n}");
    assert_eq!(
        found(constant.exits(0)),
        ["instructions, 1, supported", "rss, 1, -"]
    );
    let deep = growth(
        &lab,
        "--json --to 2048 --space 'O(1)' --check -- ./work descend {n}",
    );
    assert_eq!(
        found(deep.exits(3)),
        ["instructions, n, -", "stack, n, refuted"]
    );
    let doubling = growth(&lab, "--json --to 18 --time 'O(n^3)' -- ./work branch {n}");
    assert_eq!(
        found(doubling.exits(0))[0],
        "instructions, exponential, refuted"
    );
}

#[test]
fn what_valgrind_cannot_see_is_timed_or_left_unknown() {
    require_tools!("valgrind");
    let lab = lab_with_work_built(&["-static"]);
    let killed = growth(&lab, "--json --to 4096 -- ./work kill {n}");
    assert!(found(killed.exits(0).warns("missed work"))[0].starts_with("cpu, "));
    let unseen = growth(
        &lab,
        "--json --to 4096 --space 'O(1)' --check -- ./work hold {n}",
    );
    assert_eq!(found(unseen.exits(3))[1], "rss, -, inconclusive");
}

#[test]
fn a_program_that_reads_its_input_is_counted_without_its_generator() {
    require_tools!("valgrind");
    let lab = Lab::new();
    lab.write(
        "make.sh",
        "i=0; while [ $i -lt $1 ]; do echo line; i=$((i + 1)); done",
    );
    let ran = growth(
        &lab,
        "--json --from 64 --to 4096 --generator 'sh make.sh {n}' -- true",
    );
    assert_eq!(found(ran.exits(0))[0], "instructions, 1, -");
    let ran = growth(
        &lab,
        "--json --from 64 --to 4096 --generator 'sh make.sh {n}' -- cat -n",
    );
    assert_eq!(found(ran.exits(0))[0], "instructions, n, -");
}

#[test]
fn without_valgrind_growth_uses_timings_and_suggests_installing_it() {
    let lab = lab_with_work();
    let args = [
        "growth", "--json", "--to", "4096", "--", "./work", "spin", "{n}",
    ];
    let ran = Ran::of(lab.command(&args).env("PATH", lab.path("")));
    ran.exits(0)
        .warns("log factor")
        .warns("apt install valgrind");
    let [time, space] = found(&ran);
    assert!(time.starts_with("time, ") && space.starts_with("rss, "));
}

/// A script that prints how many pairs n things make, after running `first`.
fn lab_with_pairs(first: &str) -> Lab {
    let lab = Lab::new();
    let print = r#"echo "{\"pairs\": $(($1 * ($1 - 1) / 2)), \"things\": $1}""#;
    lab.write("pairs.sh", format!("{first}\n{print}"));
    lab
}

#[test]
fn a_printed_number_is_judged_without_valgrind_and_its_config_repeats_it() {
    let lab = lab_with_pairs("");
    let line = "growth --json --to 4096 --metric pairs --time O(n) -- /bin/sh pairs.sh {n}";
    let args: Vec<&str> = line.split(' ').collect();
    let ran = Ran::of(lab.command(&args).env("PATH", lab.path("")));
    assert_eq!(found(ran.exits(0)), ["pairs, n^2, refuted", "rss, -, -"]);
    let json = ran.json();
    assert_eq!(json["target"], "/bin/sh pairs.sh {n}");
    assert!(
        json["time"]["formula"]
            .as_str()
            .unwrap()
            .starts_with("0.5*n^2")
    );
    assert_eq!(json["cases"], serde_json::json!({}));
    assert_eq!(json["hotspots"], serde_json::json!([]));

    let config = "results/growth-sh-pairs/growth-sh-pairs.toml";
    lab.ludometer(&["run", config, "--check", "--fresh"])
        .exits(3);
    let claim = &lab.csv("results/growth-sh-pairs/claims.csv")[0];
    assert_eq!([claim.text("metric"), claim.text("best")], ["pairs", "n^2"]);
}

#[test]
fn a_number_that_is_not_printed_gets_a_list_of_those_that_are() {
    let lab = lab_with_pairs("");
    for name in ["pears", "time", "rss"] {
        growth(&lab, &format!("--metric {name} -- sh pairs.sh {{n}}"))
            .exits(2)
            .warns(&format!("{name} … pairs, things"));
    }
    growth(&lab, "--metric pairs -- echo {n}")
        .exits(2)
        .warns("JSON");
}

#[test]
fn a_machine_that_turns_busy_or_stalls_does_not_narrow_the_sizes() {
    let turns_busy = "if [ $1 -ge 16 ]; then touch busy; fi; if [ -e busy ]; then sleep 0.12; fi";
    let stalls_once = "if [ $1 = 32 ] && [ ! -e stalled ]; then touch stalled; sleep 100; fi";
    for disturbance in [turns_busy, stalls_once] {
        let lab = lab_with_pairs(disturbance);
        let line = "growth --to 128 --metric pairs -- sh pairs.sh {n}";
        lab.ludometer(&line.split(' ').collect::<Vec<_>>()).exits(0);
        let samples = lab.csv("results/growth-sh-pairs/samples.csv");
        let largest = samples
            .iter()
            .map(|row| row.number("n"))
            .fold(0.0, f64::max);
        assert_eq!(largest, 128.0, "{disturbance}");
    }
}

#[test]
fn memory_that_start_up_hides_gets_no_class_and_the_advice_names_a_flag() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    let ran = growth(&lab, "--json --to 34 --space 'O(1)' -- ./work table {n}");
    assert_eq!(found(ran.exits(0))[1], "heap, -, inconclusive");
    assert!(ran.stderr.contains("raise --to") && ran.stderr.contains("--function"));
    assert!(!ran.stderr.to_lowercase().contains("add sizes"));
    let folder = std::fs::read_dir(lab.path("results")).unwrap().flatten();
    let claims = folder.map(|entry| entry.path().join("claims.csv"));
    let claims: String = claims.flat_map(std::fs::read_to_string).collect();
    assert!(claims.contains("raise --to") && !claims.to_lowercase().contains("add sizes"));
    let wider = growth(&lab, "--json --from 512 --to 4096 -- ./work table {n}");
    assert_eq!(found(wider.exits(0))[1], "heap, n^2, -");
}

#[test]
fn what_cannot_be_measured_gets_a_clear_error_and_no_folder() {
    let lab = Lab::new();
    growth(&lab, "-- echo 5").exits(2).warns("command … {n}");
    growth(&lab, "--time 'O(n m)' -- echo {n}")
        .exits(2)
        .warns("one size");
    growth(&lab, "--from 9 --to 9 -- echo {n}")
        .exits(2)
        .warns("--to … above");
    growth(&lab, "-- ./absent {n}").exits(2).warns("./absent");
    growth(&lab, "-- sh -c 'echo no {n} >&2; exit 7'")
        .exits(1)
        .warns("n = 4 … status 7 … no 4");
    assert_eq!(
        std::fs::read_dir(lab.path("results"))
            .into_iter()
            .flatten()
            .count(),
        0
    );
}

#[test]
fn ctrl_c_during_growth_leaves_no_process() {
    let lab = Lab::new();
    let mut run = start(
        &lab,
        &["growth", "--", "sh", "-c", "echo $$ >> pids; sleep {n}00"],
    );
    wait_until("the program has started", || !recorded(&lab).is_empty());
    press_ctrl_c(&run);
    crate::processes::dies_of_ctrl_c(&mut run);
    assert!(survivors(&lab).is_empty());
}
