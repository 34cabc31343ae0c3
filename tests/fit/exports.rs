//! `fit` on the exports and logs of benchmark tools, and on files with several tables.

use serde_json::{Value, json};

use crate::{assert_is_square, classes, fields, fit, fit_json, sweep};

#[test]
fn hyperfines_commands_are_kept_apart() {
    let csv = sweep(
        "command,mean,stddev,median,user,system,min,max,parameter_n",
        |n| {
            let row =
                |command: &str, time: u64| format!("{command} -w16 {n},{time}e-9,0,0,0,0,0,0,{n}");
            format!("{}\n{}", row("scan", 50 * n), row("pairs", n * n))
        },
    );
    for columns in [
        &["--x", "n"][..],
        &["--x", "parameter_n", "--by", "command"],
    ] {
        let groups = fit_json(
            &csv,
            &[columns, &["--y", "mean", "--claim", "O(n)"]].concat(),
        );
        let verdicts = fields(&groups, ["group", "verdict"]);
        assert_eq!(
            verdicts,
            [
                ["scan -w16 {n}", "supported"],
                ["pairs -w16 {n}", "refuted"]
            ]
        );
    }
}

#[test]
fn joined_exports_of_hyperfine_with_other_sizes_are_kept_apart_too() {
    let rows = |command: &str, sizes: [u64; 4], power| {
        sizes
            .map(|n| format!("{command} {n},{},0,0,0,0,0,0,{n}\n", n.pow(power)))
            .concat()
    };
    let header = "command,mean,stddev,median,user,system,min,max,parameter_n\n";
    let csv = [
        header,
        &rows("slow", [1, 2, 4, 8], 2),
        &rows("fast -w32", [4, 8, 16, 32], 1),
    ];
    let groups = fit_json(&csv.concat(), &[]);
    let names = fields(&groups, ["group"]).concat();
    assert_eq!(names, ["slow {n}", "fast -w32 {n}"]);
}

const SIZES: [u64; 5] = [1000, 2000, 4000, 8000, 16_000];

/// A row for each size, with a cost of n² units.
fn rows(row: impl Fn(u64, u64) -> String) -> String {
    SIZES.map(|n| row(n, n * n / 1_000_000) + "\n").concat()
}

fn list(row: impl Fn(u64, u64) -> Value) -> Vec<Value> {
    SIZES.map(|n| row(n, n * n / 1_000_000)).into()
}

#[test]
fn a_table_may_have_no_header_or_spaces_or_bars_or_units() {
    let files = [
        rows(|n, cost| format!("{n},{cost}")),
        format!("n     ms\n{}", rows(|n, cost| format!("{n:<5} {cost}"))),
        format!(
            "Some prose, 1, 2, 3.\n\n| n | ms |\n|---|---|\n{}",
            rows(|n, cost| format!("| {n} | {cost} |"))
        ),
        "n,t\n1k,250 us\n2k,1 ms\n4k,4ms\n8k,0.016 s\n16k,64 ms\n".to_owned(),
    ];
    assert_is_square(
        &format!("steps,N,\n{}", rows(|n, cost| format!("{cost},{n},"))),
        &[],
    );
    for file in files {
        assert_is_square(&file, &[]);
        assert_is_square(&file, &["--x", "1", "--y", "2"]);
    }
}

#[test]
fn each_tools_export_is_read_with_its_name_or_without() {
    let google = |name: String, time: u64, unit: &str| json!({"name": name, "real_time": time, "time_unit": unit});
    let google_rows = list(|n, cost| match n {
        1000 => google(format!("BM_pairs/{n}/threads:2"), cost * 1000, "us"),
        _ => google(format!("BM_pairs/{n}/threads:2"), cost, "ms"),
    });
    let aggregates = list(|n, _| google(format!("BM_pairs/{n}/threads:2_stddev"), 900, "ms"));
    let jmh_json = list(|n, cost| {
        json!({"benchmark": "a.B.run", "mode": "avgt", "params": {"size": n.to_string()},
               "primaryMetric": {"score": cost, "scoreError": "NaN", "scoreUnit": "us/op"}})
    });
    let hyperfine_json =
        |result: fn(u64, u64) -> Value| json!({"results": list(result)}).to_string();
    let exports = [
        ("hyperfine", "command,mean,stddev,median,user,system,min,max,parameter_n\nbaseline,9,0,9,9,0,9,9,\n".to_owned()
            + &rows(|n, cost| format!("work {n},{cost},0,1,1,0,1,1,{n}"))),
        ("hyperfine", "command,time_wall_clock_unit,time_wall_clock_mean,time_wall_clock_stddev,time_wall_clock_median,parameter_n\n".to_owned()
            + &rows(|n, cost| format!("work {n},ms,{cost},,1,{n}"))),
        ("hyperfine", hyperfine_json(|n, cost| json!({"command": format!("w {n}"), "mean": cost, "parameters": {"n": n.to_string()}}))),
        ("hyperfine", hyperfine_json(|n, cost| {
            json!({"command": format!("w {n}"), "summary": {"time_wall_clock": {"mean": cost}}, "parameters": {"n": {"value": n.to_string()}}})
        })),
        ("google-benchmark", json!({"benchmarks": ([google_rows, aggregates].concat())}).to_string()),
        ("google-benchmark", "Run on (2 X 2 MHz CPU s)\nname,iterations,real_time,cpu_time,time_unit\n".to_owned()
            + &rows(|n, cost| format!("\"BM_pairs<int, 2>/{n}_mean\",3,{cost},1,ns\n\"BM_pairs<int, 2>/{n}_cv\",3,0.1,1,ns"))),
        ("google-benchmark", "Benchmark  Time  CPU  Iterations\n---\n".to_owned()
            + &rows(|n, cost| format!("BM_pairs/{n}  {cost} ns  1 ns  70")) + "BM_pairs_BigO  0.5 N^2  0.5 N^2\n"),
        ("jmh", "\"Benchmark\";\"Mode\";\"Score\";\"Unit\";\"Param: size\"\n".to_owned()
            + &rows(|n, cost| format!("a.B.run;thrpt;{},000000;ops/s;{n}\na.B.run:gc.count;thrpt;7;counts;{n}", 256 / cost))),
        ("jmh", json!(jmh_json).to_string()),
        ("jmh", "# Run complete.\n\nBenchmark  (size)  Mode  Cnt  Score  Error  Units\n".to_owned()
            + &rows(|n, cost| format!("B.run  {n}  thrpt  5  {}.000 ± 0.1  ops/ms", 256 / cost))),
        ("go", format!("goos: linux\n{}PASS\n", rows(|n, cost| format!("BenchmarkPairs/size={n}-4 \t 50\t {cost} ns/op\t 8 B/op")))),
        ("go", rows(|n, cost| format!("BenchmarkPairs/size-{n} \t 50\t {cost} ns/op"))),
        ("criterion", "group,function,value,sample_measured_value,unit,iteration_count\n".to_owned()
            + &rows(|n, cost| format!("demo,pairs,{n},256,ns,{}", 256 / cost))),
        ("criterion", rows(|n, cost| format!("a_long_group/pairs/{n}\n      time:   [1 ns {cost} µs 9 s]\n  change: time:   [-1% +0% +1%]"))),
    ];
    for (tool, export) in exports {
        assert_is_square(&export, &["--from", tool]);
        assert_is_square(&export, &[]);
    }
}

#[test]
fn an_exports_own_column_names_give_costs_and_not_rates_or_totals() {
    let jmh = rows(|n, cost| format!("a.B.run,thrpt,{},ops/s,{n}", 256 / cost));
    assert_is_square(
        &format!("Benchmark,Mode,Score,Unit,Param: side\n{jmh}"),
        &["--x", "Param: side", "--y", "Score"],
    );
    let raw = rows(|n, cost| format!("demo,pairs,{n},256,ns,{}", 256 / cost));
    let raw = format!("group,function,value,sample_measured_value,unit,iteration_count\n{raw}");
    assert_is_square(
        &raw,
        &[
            "--x",
            "value",
            "--y",
            "sample_measured_value",
            "--by",
            "function",
        ],
    );
}

#[test]
fn an_exports_other_parameters_make_groups() {
    let go = rows(|n, cost| {
        format!("BenchmarkSort/k=1/{n}-4 9 {n} ns/op\nBenchmarkSort/k=2/{n}-4 9 {cost} ns/op")
    });
    let groups = fit_json(&go, &[]);
    let found = fields(&groups, ["group", "best"]);
    assert_eq!(
        found,
        [
            ["BenchmarkSort/k=1/{n}", "n"],
            ["BenchmarkSort/k=2/{n}", "n^2"]
        ]
    );
    assert_is_square(&go, &["--where", "k=2"]);
    fit(&go, &["--where", "k=3"]).exits(2).warns("k … 3");
}

#[test]
fn each_table_of_a_file_is_a_group() {
    for separator in [" ", "   ", "\t", ",", ";"] {
        let square = rows(|n, cost| format!("{n}_{cost}ms"));
        let linear = rows(|n, _| format!("{n}_{}ms", n / 1000));
        let swapped = rows(|n, _| format!("{}ms_{n}", n / 1000));
        let larger = rows(|n, _| format!("{}_{}ms", 100 * n, n / 1000));
        let titled = ["slow: n^2", "fast: n"];
        let numbered = ["table 1: n^2", "table 2: n"];
        let files = [
            (
                format!("slow\n\nn_time\n{square}\nfast\n\nn_time\n{linear}"),
                titled,
            ),
            (
                format!("slow:\nn_time\n{square}fast:\nn_time\n{larger}"),
                titled,
            ),
            (
                format!("slow\nn_time\n{square}\nfast\ntime_n\n{swapped}"),
                titled,
            ),
            (format!("n_time\nslow\n{square}fast\n{linear}"), titled),
            (
                format!("Sort 1\nn_time\n{square}\nSort 2\nn_time\n{linear}"),
                ["Sort 1: n^2", "Sort 2: n"],
            ),
            (format!("n_time\n{square}n_time\n{linear}"), numbered),
            (format!("n_time\n{square}\nn_time\n{larger}"), numbered),
            (format!("n_time\n{square}\n\n{linear}"), numbered),
        ];
        for (file, expected) in files {
            let file = file.replace('_', separator);
            assert_eq!(classes(&file, &[]), expected, "{file}");
            assert_eq!(
                classes(&file, &["--x", "n", "--y", "time"]),
                expected,
                "{file}"
            );
        }
        let headless = format!("# slow\n{square}\n# fast\n{linear}").replace('_', separator);
        assert_eq!(classes(&headless, &[]), titled, "{headless}");
    }
}

#[test]
fn markdown_tables_with_the_wanted_columns_are_groups() {
    let table = |title: &str, column: &str, power| {
        let rows = rows(|n, _| format!("| {n} | {} |", n.pow(power)));
        format!("## {title}\n\nSome prose.\n\n| n | {column} |\n|---|---|\n{rows}\n")
    };
    let page = [
        table("slow", "steps", 2),
        table("space", "bytes", 3),
        table("fast", "steps", 1),
    ]
    .concat();
    assert_eq!(
        classes(&page, &["--x", "n", "--y", "steps"]),
        ["slow: n^2", "fast: n"]
    );
    fit(&page, &["--x", "n", "--y", "steps"]).warns("table … line 17");
    assert_eq!(
        classes(&page, &[]),
        ["slow: n^2", "space (n, bytes): n^3", "fast: n"]
    );
}

#[test]
fn joined_files_of_one_series_stay_one_series() {
    let square = rows(|n, cost| format!("{n},{cost}"));
    assert_is_square(&format!("n,steps\n{square}n,steps\n{square}"), &[]);
    assert_is_square(&rows(|n, cost| format!("n,steps\n{n},{cost}")), &[]);
    assert_is_square(
        &rows(|n, cost| format!("Size {n}\nn,steps\n{n},{cost}\n")),
        &[],
    );
    assert_is_square(&format!("n,steps\n{square}32000,NA\n"), &[]);
}

#[test]
fn every_table_of_a_jmh_log_is_read() {
    let table = |name: &str, power| {
        let rows = rows(|n, _| format!("{name}  {n}  avgt  5  {} ± 0.1  ns/op", n.pow(power)));
        format!("Benchmark  (size)  Mode  Cnt  Score  Error  Units\n{rows}")
    };
    let failure = "# Benchmark: B.slow\n# Parameters: (size = 32000)\nIteration 1: <failure>\n";
    let start = format!(
        "# JMH version: 1.37\n{}{failure}",
        "Iteration 1: 5 ns/op\n".repeat(600)
    );
    let log = format!(
        "{start}{}\n# Run complete.\n{}",
        table("B.slow", 2),
        table("B.fast", 1)
    );
    assert_eq!(classes(&log, &[]), ["B.slow: n^2", "B.fast: n"]);
    fit(&log, &[]).warns("B.slow (size = 32000)");
    let sbt = log
        .lines()
        .map(|line| format!("[info] {line}\n"))
        .collect::<String>();
    assert_eq!(classes(&sbt, &[]), classes(&log, &[]));
    assert_eq!(
        classes(&(table("B.a", 2) + &table("B.a", 1)), &[]),
        ["table 1: n^2", "table 2: n"]
    );
}

#[test]
fn commands_that_hyperfine_saw_fail_are_left_out() {
    let result = |n: u64, mean: u64, runs: (&str, Value)| json!({"command": format!("w {n}"), "mean": mean, runs.0: runs.1, "parameters": {"n": n.to_string()}});
    for runs in [
        ("exit_codes", json!([0, 1])),
        ("exit_codes", json!([null])),
        ("measurements", json!([{"exit_code": 139}])),
    ] {
        let mut results = list(|n, cost| result(n, cost, ("exit_codes", json!([0, 0]))));
        results.push(result(32_000, 1, runs));
        let export = json!({"results": results}).to_string();
        assert_is_square(&export, &[]);
        fit(&export, &[]).warns("\"w 32000\"");
    }
}

#[test]
fn a_parameter_or_a_package_that_no_name_shows_makes_groups() {
    let header = "command,mean,stddev,median,user,system,min,max,parameter_kind,parameter_n\n";
    let kinds =
        rows(|n, cost| format!("w {n},{cost},0,0,0,0,0,0,quad,{n}\nw {n},{n},0,0,0,0,0,0,lin,{n}"));
    assert_eq!(
        classes(&(header.to_owned() + &kinds), &[]),
        ["w {n}, kind = quad: n^2", "w {n}, kind = lin: n"]
    );
    let package = |name: &str, power| {
        format!(
            "pkg: {name}\n{}",
            rows(|n, _| format!("BenchmarkS/{n}-8 \t 9\t {} ns/op", n.pow(power)))
        )
    };
    assert_eq!(
        classes(&(package("a", 1) + &package("b", 2)), &[]),
        ["BenchmarkS/{n}, pkg = a: n", "BenchmarkS/{n}, pkg = b: n^2"]
    );
}

#[test]
fn go_results_are_found_among_a_benchmarks_own_output_and_failures_are_named() {
    let output = "goos: linux\n\
        BenchmarkS/1000-8 \tloaded 1000 keys\nBenchmarking now\n      50\t  1 ns/op\n\
        BenchmarkS/2000-8 \t....      50\t  4 ns/op\t 8 B/op\n\
        warming upBenchmarkS/4000-8 \t 50\t 16 ns/op\n\
        BenchmarkS/8000\nBenchmarkS/8000-8 \t 50\t 64 ns/op\n\
        BenchmarkS/16000-8 \t2024/01/01 log line\n 50\t 256 ns/op\n\
        BenchmarkS/32000-8 \t--- FAIL: BenchmarkS/32000-8\n    s_test.go:9: wrong\n\
        --- FAIL: BenchmarkS\n\
        BenchmarkS/64000-8 \tpanic: out of memory\n";
    assert_is_square(output, &[]);
    let ran = fit(output, &[]);
    ran.warns("BenchmarkS/32000-8 … failed")
        .warns("BenchmarkS/64000-8 … never");
    assert_eq!(
        ran.stdout
            .lines()
            .filter(|line| line.ends_with(" ns"))
            .count(),
        5
    );
}

#[test]
fn sizes_in_names_may_be_powers_or_have_separators() {
    let powers = (8..=14).map(|power| {
        format!(
            "BenchmarkS/size=2^{power}-8 \t9\t {} ns/op\n",
            1 << (2 * power)
        )
    });
    assert_is_square(&powers.collect::<String>(), &[]);
    let grouped = rows(|n, cost| format!("walk/{}_000  time:   [1 ns {cost} ns 999 ns]", n / 1000));
    assert_is_square(&grouped, &[]);
}
