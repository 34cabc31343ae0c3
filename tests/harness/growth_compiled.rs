//! Counts inside one function of a program in C, C++ or Rust, by the real compilers and Valgrind.

use std::process::Command;

use crate::common::{Lab, Ran, in_repo, require_tools};
use crate::growth::{found, growth};

/// A lab with the program `./prog`, which the command `compile` builds from the fixture that it ends in.
fn lab_with_program(compile: &str) -> Lab {
    let lab = Lab::new();
    let words: Vec<&str> = compile.split(' ').collect();
    let source = words[words.len() - 1];
    let original = in_repo(&format!("tests/fixtures/compiled/{source}"));
    lab.write(source, std::fs::read(original).unwrap());
    let mut compiler = Command::new(words[0]);
    compiler.args(&words[1..]).args(["-o", "prog"]);
    Ran::of(compiler.current_dir(lab.path(""))).exits(0);
    lab
}

/// How many more instructions `function` runs for each unit of n, in a run that may reuse the last one's results.
fn instructions_per_step(lab: &Lab, function: &str) -> f64 {
    let config = format!(
        "kind = 'program'\ntrials = 1\ncommand = ['./prog', '{{n}}']\nfunction = '{function}'\n\
         [params]\nn = [16000, 32000]"
    );
    lab.run(&config, &["--reuse"]).exits(0);
    let count = |n| {
        let row = lab.row("measurements.csv", &[("metric", "instructions"), ("n", n)]);
        row.number("mean")
    };
    (count("32000") - count("16000")) / 16000.0
}

#[test]
fn a_binary_search_shows_its_logarithm_although_its_input_takes_linear_time() {
    require_tools!("valgrind");
    let lab = lab_with_program("cc -g -O2 -pthread search.c");
    let ran = growth(
        &lab,
        "--json --to 4e6 --function binary_search --time 'Theta(log n)' -- ./prog binary_search {n}",
    );
    assert_eq!(
        found(ran.exits(0)),
        ["instructions, log n, supported", "heap, n, -"]
    );
    let folder = "results/growth-prog-binary-search";
    let config = format!("{folder}/growth-prog-binary-search.toml");
    lab.ludometer(&["run", &config, "--check", "--reuse"])
        .exits(0)
        .ran(0);
    assert!(
        lab.read(&format!("{folder}/report.html"))
            .contains("is_less")
    );
}

#[test]
fn the_hotspot_is_the_callee_that_grows_and_its_calls_from_main_are_left_out() {
    require_tools!("valgrind");
    let lab = lab_with_program("cc -g -pthread search.c");
    let ran = growth(
        &lab,
        "--json --to 256 --function sum_ranks -- ./prog sum_ranks {n}",
    );
    let json = ran.exits(0).json();
    let hotspots = json["hotspots"].as_array().unwrap();
    let described = hotspots
        .iter()
        .map(|hotspot| ["file", "function", "best"].map(|key| hotspot[key].as_str().unwrap()));
    assert_eq!(
        described.collect::<Vec<_>>(),
        [
            ["search.c", "count_below", "n^2"],
            ["search.c", "sum_ranks", "n"]
        ]
    );
    assert!(hotspots[0]["line"].is_null());
    let shares: f64 = hotspots
        .iter()
        .map(|hotspot| hotspot["share"].as_f64().unwrap())
        .sum();
    assert!((shares - 1.0).abs() < 1e-9);
}

#[test]
fn overloads_templates_generics_and_recursion_count_each_instruction_once() {
    require_tools!("c++", "valgrind");
    for compile in [
        "c++ spin.cpp",
        "c++ -O3 spin.cpp",
        "rustc spin.rs",
        "rustc -O -C symbol-mangling-version=v0 spin.rs",
    ] {
        let lab = lab_with_program(compile);
        // The loop runs eight times in all: six inside `repeat`, and twice inside `twice`.
        let one_loop = instructions_per_step(&lab, "once") / 8.0;
        assert!(one_loop >= 3.0, "{compile}");
        for (function, loops) in [("repeat", 6.0), ("Spinner::twice", 2.0)] {
            let counted = instructions_per_step(&lab, function);
            assert_eq!(counted, loops * one_loop, "{function} after {compile}");
        }
    }
}

#[test]
fn a_function_that_cannot_be_counted_gets_an_error_that_says_what_to_do() {
    require_tools!("valgrind");
    let lab = lab_with_program("cc -pthread search.c");
    let count = |lab: &Lab, function: &str| {
        growth(
            lab,
            &format!("--to 64 --function {function} -- ./prog start_thread {{n}}"),
        )
    };
    count(&lab, "sum_ranks")
        .exits(1)
        .warns("sum_ranks … count_below")
        .warns("noinline");
    count(&lab, "start_thread").exits(1).warns("starts threads");
    let stripped = lab_with_program("cc -s -pthread search.c");
    count(&stripped, "count_below").exits(1).warns("stripped");

    growth(&lab, "--function f -- python3 sort.py {n}")
        .exits(2)
        .warns("growth sort.py:f");
    growth(&lab, "--function f --metric m -- ./prog {n}")
        .exits(2)
        .warns("only one");
    let args = ["growth", "--function", "main", "--", "./prog", "{n}"];
    Ran::of(lab.command(&args).env("PATH", lab.path("")))
        .exits(2)
        .warns("apt install valgrind");
}
