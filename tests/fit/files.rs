//! Standard input, workbooks, transposed tables, and the less usual exports.

use serde_json::{Value, json};

use crate::common::{Lab, in_repo};
use crate::{classes, fit, fit_json, two_sorts};

#[test]
fn standard_input_is_read_like_a_file() {
    let flags = ["--x", "n", "--y", "steps", "--by", "sort"];
    let piped = Lab::new().piped(
        &[&["fit", "-", "--json"], &flags[..]].concat(),
        &two_sorts(),
    );
    assert_eq!(piped.exits(0).json(), fit_json(&two_sorts(), &flags));
    Lab::new()
        .piped(&["fit", "-"], "n,y\n1,2\n2,fast\n")
        .exits(2)
        .warns("standard input … line 3");
}

/// The sheet "Notes" has no table, "bubble" has durations of 1.125 s × (n/100)² from cell B4, and
/// "across" has 1.001 × n/800 with its sizes in a row.
#[test]
fn each_sheet_of_a_workbook_is_a_group() {
    for name in ["sorts.xlsx", "sorts.ods"] {
        let path = in_repo("tests/fixtures/workbooks").join(name);
        let path = path.to_str().unwrap();
        let ran = Lab::new().ludometer(&["fit", path, "--at", "3200", "--json"]);
        let groups = ran.exits(0).warns("left out the sheet \"Notes\"").json();
        for (index, (sheet, class, at_3200)) in [("bubble", "n^2", 1152.0), ("across", "n", 4.004)]
            .into_iter()
            .enumerate()
        {
            let group = &groups[index];
            assert_eq!(
                (&group["group"], &group["best"]),
                (&json!(sheet), &json!(class))
            );
            let predicted = group["prediction"]["value"].as_f64().unwrap();
            assert!((predicted / at_3200 - 1.0).abs() < 1e-3, "{name}: {group}");
        }
        Lab::new()
            .ludometer(&["fit", path, "--y", "steps"])
            .exits(2)
            .warns("sheet \"bubble\" … \"steps\" … line 4 … \"n\", \"time\"");
    }
}

#[test]
fn a_damaged_workbook_is_refused() {
    let whole = std::fs::read(in_repo("tests/fixtures/workbooks/sorts.xlsx")).unwrap();
    Lab::new()
        .write("half.xlsx", &whole[..whole.len() / 2])
        .ludometer(&["fit", "half.xlsx"])
        .exits(2)
        .warns("half.xlsx … not a workbook");
}

const ACROSS: &str = "Size,1000,2000,4000,8000,16000,32000
bubble,2 ms,8 ms,32 ms,128 ms,512 ms,2048 ms
counting,1 ms,2 ms,4 ms,8 ms,16 ms,32 ms
";

#[test]
fn sizes_may_run_across_the_header() {
    let markdown = ACROSS.replace(',', " | ").replacen('\n', "\n---|---\n", 1);
    for file in [
        ACROSS,
        &markdown,
        &ACROSS.replace("Size", ""),
        &ACROSS.replace("Size", "Algorithm").replace(',', "\t"),
        &ACROSS.replace("000", "k").replace(',', " "),
        &format!("Times,,,,,,\n\n{ACROSS}").replace('\n', "\r\n"),
    ] {
        assert_eq!(classes(file, &[]), ["bubble: n^2", "counting: n"], "{file}");
    }
    assert_eq!(classes(ACROSS, &["--y", "counting"]), [": n"]);
    let two_tables = format!("Random\n{ACROSS}\nSorted\n{ACROSS}");
    assert_eq!(
        classes(&two_tables, &["--y", "bubble"]),
        ["Random: n^2", "Sorted: n^2"]
    );
    fit(&ACROSS.replace("128 ms", "slow"), &[])
        .exits(2)
        .warns("across line 1 … \"slow\" … \"bubble\" … not a number");
}

#[test]
fn measurements_or_the_numbers_of_repeats_are_not_taken_for_sizes() {
    for file in [
        "bubble sort,2,8,32,128\nmerge sort,1,2,4,8\n",
        "algorithm,1,2,3,4\nbubble,50,51,49,50\n",
    ] {
        fit(file, &[]).exits(2).warns("if line 1 has the sizes");
    }
}

#[test]
fn a_markdown_table_may_separate_thousands() {
    let table = "| N | Add |\n|---|---|\n| 100 | 30 us |\n| 1000 | 400 us |\n| 10000 | 5,200 us |\n\
                 | 100000 | 66,000 us |\n| 1000000 | 800,000 us |\n";
    fit(table, &[]).exits(0).prints("1,000,000 … 800 ms");
}

#[test]
fn google_benchmarks_json_may_hold_infinity() {
    let runs = [8, 16, 32, 64, 128].map(|n| {
        let time = n * n;
        format!(r#"{{"name": "BM_Infinity: NaN/{n}", "real_time": {time}, "cpu_time": 0, "rate":Infinity, "gap": -Infinity, "cv": NaN}}"#)
    });
    let file = format!(r#"{{"benchmarks": [{}]}}"#, runs.join(","));
    let flags = ["--where", "name=BM_Infinity: NaN/{n}"];
    assert_eq!(classes(&file, &flags), [": n^2"]);
}

fn pytest_benchmark(function: &str, n: u64, [min, median, mean]: [u64; 3]) -> Value {
    json!({
        "name": format!("test_sort[{function}-{n}]"),
        "fullname": format!("test_sorts.py::test_sort[{function}-{n}]"),
        "params": {"sort": format!("UNSERIALIZABLE[<function {function} at 0x7f{n}>]"), "n": n},
        "stats": {"min": min, "median": median, "mean": mean, "max": mean, "rounds": 5},
    })
}

#[test]
fn pytest_benchmarks_json_gives_a_group_for_each_function_and_the_chosen_statistic() {
    let mut benchmarks = Vec::new();
    for n in [10, 40, 160, 640, 2_560] {
        benchmarks.push(pytest_benchmark("slow", n, [n, n * n, n * n * n]));
        benchmarks.push(pytest_benchmark("quick", n, [n; 3]));
    }
    let file = json!({"machine_info": {}, "benchmarks": benchmarks}).to_string();
    for (stat, class) in [("min", "n"), ("median", "n^2"), ("mean", "n^3")] {
        let slow = format!("test_sort, sort = slow: {class}");
        let expected = [&slow, "test_sort, sort = quick: n"];
        assert_eq!(classes(&file, &["--stat", stat]), expected);
    }
    assert_eq!(
        classes(&file, &["--from", "pytest-benchmark"]),
        classes(&file, &[])
    );
}

#[test]
fn a_log_may_have_colours_and_any_line_ends_or_spaces() {
    let mut log = "[info] Benchmark (n) Mode Cnt Score Error Units\n".to_owned();
    for n in [100, 200, 400, 800, 1600, 3200] {
        log += &format!("[info] S.sort {n} avgt 5 {} ± 1 us/op\n", n * n);
    }
    let as_sbt_colours_it = log.replace("[info]", "\x1b[0m[\x1b[0minfo\x1b[0m]\x1b[0J");
    let as_a_browser_copies_it = log.replace(' ', "\u{a0}");
    for file in [
        as_sbt_colours_it,
        as_a_browser_copies_it,
        log.replace('\n', "\r"),
    ] {
        assert_eq!(classes(&file, &[]), [": n^2"]);
    }
}
