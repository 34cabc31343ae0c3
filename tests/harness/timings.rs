//! Timings that were taken by different runs, or on a busy machine. The programs report their own
//! times, or the journal is forged, so no verdict here depends on the real machine.

use serde_json::json;

use crate::common::{Lab, Row, assert_line_with, assert_mentions, has_line_with};
use crate::program::{logged_trials, shell};

const REPORT: [&str; 2] = ["report", "results/x"];

/// Runs a trivial program once at each size from 1 to 64, under the claim that its time is O(n).
fn lab_with_seven_sizes() -> Lab {
    let lab = Lab::new();
    let rest = "trials = 1\n[params]\nn = { from = 1, to = 64, factor = 2 }\n\
                [[claims]]\nmetric = 'time'\nover = 'n'\nis = 'O(n)'";
    lab.run(&shell(&lab, "true", rest), &[]).exits(0);
    lab
}

/// Replaces the timings of [`lab_with_seven_sizes`] by functions of n, in seconds.
fn forge_timings(lab: &Lab, wall: impl Fn(f64) -> f64, cpu: impl Fn(f64) -> f64) {
    let manifest = lab.manifest();
    let cells = manifest["config"]["cells"].as_array().unwrap();
    let sizes = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
    lab.edit_journal(|record| {
        if let Some(load) = record.topic("load") {
            load["wall"] = json!(sizes.map(&wall).iter().sum::<f64>());
            load["cpu"] = json!(sizes.map(&cpu).iter().sum::<f64>());
        } else if let Some(rows) = record.topic("rows") {
            rows["packed"] = json!(false);
            let cell = cells
                .iter()
                .position(|cell| cell["id"] == record.head["cell"]);
            let n = sizes[cell.unwrap()];
            record.body = json!([["time", [wall(n)]], ["cpu", [cpu(n)]], ["rss", [2e6]]]);
        }
    });
}

#[test]
fn sizes_timed_by_a_later_run_hold_back_the_verdict() {
    let lab = Lab::new();
    let judge = |max_size: u32, flags: &[&str]| {
        let rest = format!(
            "trials = 2\n[params]\nn = {{ from = 1, to = {max_size}, factor = 2 }}\n[[claims]]\nmetric = 'time'\nover = 'n'\nis = 'O(n^2)'"
        );
        let ran = lab.run(&shell(&lab, r#"echo "{\"time\": ${1}e-7}""#, &rest), flags);
        (ran, lab.row("claims.csv", &[]).text("verdict").to_owned())
    };
    assert_eq!(judge(64, &[]).1, "supported");
    assert_eq!(
        judge(64, &["--trials", "3"]).1,
        "supported",
        "more trials affect all sizes equally"
    );
    let (ran, verdict) = judge(256, &[]);
    ran.warns("timed in different runs … --fresh");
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
fn a_run_stores_the_total_wall_and_cpu_time_of_its_trials() {
    let lab = lab_with_seven_sizes();
    let samples = lab.table("samples.csv");
    let total = |metric| samples.iter().map(|row| row.number(metric)).sum::<f64>();
    let mut loads = Vec::new();
    lab.edit_journal(|record| loads.extend(record.topic("load").cloned()));
    assert_eq!(loads.len(), 1);
    let excess = |field, metric| loads[0][field].as_f64().unwrap() - total(metric);
    assert!(excess("wall", "time").abs() < 1e-6, "{loads:?}");
    // A fixed allowance for starting each of the seven processes counts as CPU time.
    assert!((0.0..0.05).contains(&excess("cpu", "cpu")), "{loads:?}");
}

#[test]
fn wall_time_far_above_cpu_time_is_warned_of() {
    let lab = lab_with_seven_sizes();
    forge_timings(&lab, |n| 0.3 * n, |n| 0.1 * n);
    lab.ludometer(&REPORT)
        .exits(0)
        .warns("3× … CPU time … busy");
    assert_line_with(&lab.caveats(), "busy");

    forge_timings(&lab, |n| 0.11 * n, |n| 0.1 * n);
    lab.ludometer(&REPORT).exits(0);
    assert!(!has_line_with(&lab.caveats(), "busy"));
}

#[test]
fn a_verdict_on_a_busy_machine_is_held_back_where_cpu_time_gives_another() {
    let lab = lab_with_seven_sizes();
    // The wall time is always linear, and far above the CPU time.
    let claim_with_cpu_time = |cpu: fn(f64) -> f64| -> Row {
        forge_timings(&lab, |n| 0.02 * n, cpu);
        lab.ludometer(&REPORT).exits(0);
        lab.row("claims.csv", &[])
    };
    let cubic = claim_with_cpu_time(|n| 0.001 + 2e-6 * n.powi(3));
    assert_eq!(cubic.text("verdict"), "inconclusive");
    assert_mentions(cubic.text("note"), "busy");
    let linear = claim_with_cpu_time(|n| 0.005 * n);
    assert_eq!(linear.text("verdict"), "supported");
    let only_waiting = claim_with_cpu_time(|_| 0.001);
    assert_eq!(only_waiting.text("verdict"), "supported");
}

#[test]
fn no_cell_always_goes_first() {
    let lab = Lab::new();
    let config = shell(
        &lab,
        "echo $3 $1 >> seen",
        "trials = 40\n[params]\nn = [1, 2]",
    );
    lab.run(&config, &[]).exits(0);
    let seen = logged_trials(&lab, "seen");
    assert_eq!(seen.len(), 80);
    let mut rounds_led_by_the_first = 0;
    for (round, trial) in seen.chunks(2).zip(1..) {
        let first = format!("{trial} 1");
        let second = format!("{trial} 2");
        assert!(
            round.contains(&first) && round.contains(&second),
            "{seen:?}"
        );
        rounds_led_by_the_first += u32::from(round[0] == first);
    }
    assert!((12..=28).contains(&rounds_led_by_the_first), "{seen:?}");
}
