//! Counts by the real Valgrind, of programs whose work is known.

use std::process::Command;

use crate::common::{Lab, Ran, in_repo};

/// It has the program `./work`.
pub fn lab_with_work() -> Lab {
    let lab = Lab::new();
    let source = in_repo("tests/fixtures/work.c");
    Ran::of(Command::new("cc").arg(source).arg("-o").arg(lab.path("work"))).exits(0);
    lab
}

fn config(command: &str, counter: &str, sizes: &str) -> String {
    format!(
        "kind = 'program'\ntrials = 1\ncommand = {command}\nmeasure = '{counter}'\n[params]\nn = {sizes}"
    )
}

/// How much a count rises from one size to another.
fn rise(lab: &Lab, command: &str, counter: &str, [small, large]: [u32; 2]) -> f64 {
    lab.run(&config(command, counter, &format!("[{small}, {large}]")), &[]).exits(0);
    let count = |n: u32| {
        lab.row("measurements.csv", &[("metric", counter), ("n", &n.to_string())]).number("mean")
    };
    count(large) - count(small)
}

#[test]
fn instructions_are_summed_over_children_and_a_fork_counts_nothing_twice() {
    let lab = lab_with_work();
    let steps = |command| rise(&lab, command, "instructions", [1_000_000, 2_000_000]) / 1e6;
    let alone = steps("['./work', 'spin', '{n}']");
    assert!(alone.fract() == 0.0 && (3.0..12.0).contains(&alone), "{alone}");
    for twice in ["['sh', '-c', './work spin {n}; ./work spin {n}']", "['./work', 'fork', '{n}']"] {
        assert!((steps(twice) - 2.0 * alone).abs() < 0.01, "{twice}");
    }
}

#[test]
fn the_heap_is_right_to_the_byte_and_recursion_is_on_the_stack() {
    let lab = lab_with_work();
    assert_eq!(rise(&lab, "['./work', 'hold', '{n}']", "heap", [1_001, 5_004]), 4.0 * 4_003.0);
    assert_eq!(rise(&lab, "['./work', 'descend', '{n}']", "heap", [100, 200]), 0.0);
    let frame = rise(&lab, "['./work', 'descend', '{n}']", "stack", [100, 200]) / 100.0;
    assert!((1_000.0..1_100.0).contains(&frame), "{frame}");
}

#[test]
fn pythons_small_objects_are_on_the_heap() {
    let command = "['python3', '-S', '-c', 'held = [x + 0.5 for x in range({n})]']";
    let each = rise(&Lab::new(), command, "heap", [50_000, 100_000]) / 50_000.0;
    // A float takes 24 bytes, and its place in the list 8 and a little to spare.
    assert!((31.0..35.0).contains(&each), "{each}");
}

#[test]
fn counts_are_added_to_stored_timings_and_never_pass_for_them() {
    let lab = lab_with_work();
    let counted = config("['./work', 'spin', '{n}']", "heap", "1");
    lab.run(&counted.replace("measure = 'heap'", ""), &[]).exits(0);
    let timed = lab.row("samples.csv", &[]);
    // Valgrind takes longer than this to start.
    lab.run(&format!("timeout = 0.2\n{counted}"), &[]).exits(0);
    let both = lab.row("samples.csv", &[]);
    assert_eq!([both.text("time"), both.text("heap")], [timed.text("time"), "0"]);
}

#[test]
fn without_valgrind_a_config_is_refused_with_the_remedy() {
    let lab = lab_with_work();
    lab.write("x.toml", config("['./work', 'spin', '{n}']", "instructions", "1"));
    Ran::of(lab.command(&["run", "x.toml"]).env("PATH", lab.path("")))
        .exits(2)
        .warns("x.toml:4:11")
        .warns("apt install valgrind");
}
