//! Counts by the real Valgrind, of programs whose work is known.

use std::process::Command;

use crate::common::{Lab, Ran, in_repo, require_tools};

/// A lab with the program `./work`.
pub fn lab_with_work() -> Lab {
    lab_with_work_built(&[])
}

/// A lab with the program `./work`, built with these compiler flags.
pub fn lab_with_work_built(flags: &[&str]) -> Lab {
    let lab = Lab::new();
    let source = in_repo("tests/fixtures/work.c");
    Ran::of(
        Command::new("cc")
            .args(flags)
            .arg(source)
            .arg("-o")
            .arg(lab.path("work")),
    )
    .exits(0);
    lab
}

fn config(command: &str, counter: &str, sizes: &str) -> String {
    format!(
        "kind = 'program'\ntrials = 1\ncommand = {command}\nmeasure = '{counter}'\n[params]\nn = {sizes}"
    )
}

/// How much a count rises from one size to another.
fn rise(lab: &Lab, command: &str, counter: &str, [small, large]: [u32; 2]) -> f64 {
    lab.run(
        &config(command, counter, &format!("[{small}, {large}]")),
        &[],
    )
    .exits(0);
    let count = |n: u32| {
        lab.row(
            "measurements.csv",
            &[("metric", counter), ("n", &n.to_string())],
        )
        .number("mean")
    };
    count(large) - count(small)
}

#[test]
fn instructions_are_summed_over_children_and_a_fork_counts_nothing_twice() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    let steps = |command| instructions_per_step(&lab, command);
    let alone = steps("['./work', 'spin', '{n}']");
    assert!(
        alone.fract() == 0.0 && (3.0..12.0).contains(&alone),
        "{alone}"
    );
    for twice in [
        "['sh', '-c', './work spin {n}; ./work spin {n}']",
        "['./work', 'fork', '{n}']",
    ] {
        assert!((steps(twice) - 2.0 * alone).abs() < 0.01, "{twice}");
    }
}

/// How many more instructions `command` runs for each unit of n.
fn instructions_per_step(lab: &Lab, command: &str) -> f64 {
    rise(lab, command, "instructions", [1_000_000, 2_000_000]) / 1e6
}

#[test]
fn work_before_an_exec_and_in_a_terminated_or_abandoned_worker_is_counted() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    let alone = instructions_per_step(&lab, "['./work', 'spin', '{n}']");
    for (command, spins) in [
        ("['bash', '-c', './work spin {n}; ./work exec {n}']", 3.0),
        ("['./work', 'terminate', '{n}']", 1.0),
        ("['./work', 'abandon', '{n}']", 1.0),
    ] {
        assert!(
            (instructions_per_step(&lab, command) - spins * alone).abs() < 0.01,
            "{command}"
        );
    }
}

#[test]
fn a_fork_counts_nothing_twice_in_a_program_without_symbols() {
    require_tools!("valgrind");
    let lab = lab_with_work_built(&["-static", "-s"]);
    let alone = instructions_per_step(&lab, "['./work', 'spin', '{n}']");
    assert!((instructions_per_step(&lab, "['./work', 'fork', '{n}']") - 2.0 * alone).abs() < 0.01);
}

#[test]
fn a_large_frame_and_a_peak_that_is_never_freed_are_seen() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    assert_eq!(
        rise(
            &lab,
            "['./work', 'frame', '{n}']",
            "stack",
            [1_600_000, 4_800_000]
        ),
        3.2e6
    );
    assert_eq!(
        rise(
            &lab,
            "['./work', 'late', '{n}']",
            "heap",
            [1_000, 9_000_000]
        ),
        8_999_000.0
    );
}

#[test]
fn a_users_valgrind_options_change_no_count() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    lab.write(
        "x.toml",
        config("['./work', 'hold', '{n}']", "heap", "1000"),
    );
    Ran::of(
        lab.command(&["run", "x.toml"])
            .env("VALGRIND_OPTS", "--massif:pages-as-heap=yes"),
    )
    .exits(0);
    assert_eq!(lab.row("samples.csv", &[]).number("heap"), 4_000.0);
}

#[test]
fn a_killed_worker_and_a_static_programs_heap_support_no_claim() {
    require_tools!("valgrind");
    let verdict = |lab: &Lab, command: &str, counter: &str| {
        let config = config(command, counter, "{ from = 1000, to = 32000, factor = 2 }");
        let claim = format!("[[claims]]\nmetric = '{counter}'\nover = 'n'\nis = 'O(1)'");
        lab.run(&format!("{config}\n{claim}"), &["--check"])
            .exits(3);
        lab.row("claims.csv", &[]).text("verdict").to_owned()
    };
    let lab = lab_with_work_built(&["-static"]);
    assert_eq!(
        verdict(&lab, "['./work', 'kill', '{n}']", "instructions"),
        "inconclusive"
    );
    // The shell's own heap is seen, so the count is not 0.
    assert_eq!(
        verdict(&lab, "['sh', '-c', './work hold {n}; :']", "heap"),
        "inconclusive"
    );
}

#[test]
fn counts_stored_by_an_earlier_method_are_read_and_then_taken_again() {
    require_tools!("valgrind");
    let lab = Lab::new();
    lab.copy_in("tests/fixtures/counted", ".");
    let counted = |column| lab.row("samples.csv", &[]).number(column);
    lab.ludometer(&["report", "results/x"]).exits(0);
    // That method lost the loop before the `exec`.
    let stored = counted("instructions");
    lab.ludometer(&["run", "x.toml"]).exits(0);
    assert!(counted("instructions") > 10.0 * stored);
}

#[test]
fn the_heap_is_right_to_the_byte_and_recursion_is_on_the_stack() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    assert_eq!(
        rise(&lab, "['./work', 'hold', '{n}']", "heap", [1_001, 5_004]),
        4.0 * 4_003.0
    );
    assert_eq!(
        rise(&lab, "['./work', 'descend', '{n}']", "heap", [100, 200]),
        0.0
    );
    let frame = rise(&lab, "['./work', 'descend', '{n}']", "stack", [100, 200]) / 100.0;
    assert!((1_000.0..1_100.0).contains(&frame), "{frame}");
}

#[test]
fn pythons_small_objects_are_on_the_heap() {
    require_tools!("python3", "valgrind");
    let command = "['python3', '-S', '-c', 'held = [x + 0.5 for x in range({n})]']";
    let each = rise(&Lab::new(), command, "heap", [50_000, 100_000]) / 50_000.0;
    // A float takes 24 bytes, and its place in the list 8 and a little to spare.
    assert!((31.0..35.0).contains(&each), "{each}");
}

#[test]
fn counts_are_added_to_stored_timings_and_never_pass_for_them() {
    require_tools!("valgrind");
    let lab = lab_with_work();
    let counted = config("['./work', 'spin', '{n}']", "heap", "1");
    lab.run(&counted.replace("measure = 'heap'", ""), &[])
        .exits(0);
    let timed = lab.row("samples.csv", &[]);
    // Valgrind takes longer than this limit to start. With --reuse, no timed run has to meet it.
    lab.run(&format!("timeout = 0.2\n{counted}"), &["--reuse"])
        .exits(0);
    let both = lab.row("samples.csv", &[]);
    assert_eq!(
        [both.text("time"), both.text("heap")],
        [timed.text("time"), "0"]
    );
}

#[test]
fn without_valgrind_a_config_is_refused_with_the_remedy() {
    let lab = lab_with_work();
    lab.write(
        "x.toml",
        config("['./work', 'spin', '{n}']", "instructions", "1"),
    );
    Ran::of(lab.command(&["run", "x.toml"]).env("PATH", lab.path("")))
        .exits(2)
        .warns("x.toml:4:11 … apt install valgrind");
}
