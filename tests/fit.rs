//! `fit`, from a file on disk to what the user reads.

use std::process::Command;

use serde_json::{Value, json};

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

fn fit(csv: &str, args: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data.csv"), csv).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ludometer"));
    let output =
        command.current_dir(&folder).args(["fit", "data.csv"]).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn fit_json(csv: &str, args: &[&str]) -> Value {
    let outcome = fit(csv, &[args, &["--json"]].concat());
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

/// A header, then the rows for each size from 16 to 16,384.
fn sweep(header: &str, rows: impl Fn(u64) -> String) -> String {
    (4..=14).fold(format!("{header}\n"), |csv, power| csv + &rows(1 << power) + "\n")
}

fn two_sorts() -> String {
    sweep("sort,n,steps", |n| {
        let merge = n * u64::from(n.ilog2()) - n + 1;
        format!("merge,{n},{merge}\nbubble,{n},{}\nmerge,{n},{merge}", n * (n - 1) / 2)
    })
}

const BY_SORT: [&str; 8] = ["--x", "n", "--y", "steps", "--by", "sort", "--claim", "O(n log n)"];

#[test]
fn each_group_gets_its_class_and_verdict() {
    let mut groups = fit_json(&two_sorts(), &BY_SORT);
    for (index, slope) in [1.14, 2.0].into_iter().enumerate() {
        assert!((groups[index]["exponent"].take().as_f64().unwrap() - slope).abs() < 0.01);
    }
    let expected = json!([
        {"group": "merge", "best": "n log n", "plausible": ["n log n"], "exponent": null, "base": null, "verdict": "supported"},
        {"group": "bubble", "best": "n^2", "plausible": ["n^2"], "exponent": null, "base": null, "verdict": "refuted"},
    ]);
    assert_eq!(groups, expected);
}

#[test]
fn the_plain_output_gives_the_verdict_and_its_reason() {
    let stdout = fit(&two_sorts(), &BY_SORT).stdout;
    assert!(stdout.contains("divided by n log n"), "{stdout}");
    assert!(stdout.ends_with(
        "O(n log n) is refuted. The data grows like n^2. That is faster than n log n.\n"
    ));
}

#[test]
fn a_spreadsheets_export_gives_the_same_answer() {
    let exported = format!("\u{feff}Sorting\n\n{}", two_sorts().replacen("steps", "Steps ", 1));
    let exported = exported.replace(',', ";").replace('\n', "\r\n");
    assert_eq!(fit_json(&exported, &BY_SORT), fit_json(&two_sorts(), &BY_SORT));
}

#[test]
fn an_exponential_has_a_base_and_no_exponent() {
    let csv = (1..=9).fold("depth,nodes\n".to_owned(), |csv, depth| {
        format!("{csv}{depth},{}\n", 5_u64.pow(depth))
    });
    let group = &fit_json(&csv, &["--x", "depth", "--y", "nodes"])[0];
    assert_eq!(group["best"], "exponential");
    assert!((group["base"].as_f64().unwrap() - 5.0).abs() < 0.01);
    assert!(["group", "exponent", "verdict"].iter().all(|key| group[key].is_null()));
}

#[test]
fn timings_need_more_evidence_than_counts_to_refute_a_claim() {
    let csv = sweep("n,time", |n| format!("{n},{}", n * u64::from(n.ilog2())));
    let args = ["--x", "n", "--y", "time", "--claim", "O(n)"];
    let as_counts = fit(&csv, &args);
    assert!(as_counts.stdout.contains("is refuted") && as_counts.stderr.contains("add --timing"));
    let as_timings = fit(&csv, &[&args[..], &["--timing"]].concat()).stdout;
    assert!(
        as_timings.contains("is inconclusive") && as_timings.contains("rises from here"),
        "{as_timings}"
    );
}

#[test]
fn hyperfines_commands_are_kept_apart() {
    let csv = sweep("command,mean,stddev,median,user,system,min,max,parameter_n", |n| {
        let row =
            |command: &str, time: u64| format!("{command} -w16 {n},{time}e-9,0,0,0,0,0,0,{n}");
        format!("{}\n{}", row("scan", 50 * n), row("pairs", n * n))
    });
    for columns in [&["--x", "n"][..], &["--x", "parameter_n", "--by", "command"]] {
        let groups = fit_json(&csv, &[columns, &["--y", "mean", "--claim", "O(n)"]].concat());
        let verdicts: Vec<_> =
            groups.as_array().unwrap().iter().map(|it| [&it["group"], &it["verdict"]]).collect();
        assert_eq!(verdicts, [["scan -w16 {n}", "supported"], ["pairs -w16 {n}", "refuted"]]);
    }
}

#[test]
fn too_few_sizes_are_inconclusive_and_empty_values_are_named() {
    let outcome = fit(
        "n,y\n1,1\n2,\n10,10\n100,100\n",
        &["--x", "n", "--y", "y", "--claim", "O(n)", "--json"],
    );
    assert!(outcome.stdout.contains(r#""verdict": "inconclusive""#));
    assert!(
        outcome.stderr.contains("Too few sizes: 3") && outcome.stderr.contains("line 3"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let cases = [
        (
            "size,cost\n1,2\n",
            "O(n)",
            r#"no column is named "n"; the header on line 1 has "size", "cost""#,
        ),
        ("n,y\n1,2\n2,fast\n", "O(n)", r#"data.csv: line 3: "fast" in column "y" is not a number"#),
        ("n,y\n1,NaN\n", "O(n)", r#"line 2: "NaN""#),
        ("n,y\n1,2\n\n2,-4\n", "O(n)", r#"line 4: "-4" in column "y" is negative"#),
        ("n,y\n", "O(n)", "there are no values"),
        ("n,y\n1,2\n", "O(n!)", "n log n, n^1.5, n^2"),
    ];
    for (csv, claim, message) in cases {
        let outcome = fit(csv, &["--x", "n", "--y", "y", "--claim", claim]);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(2), ""));
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}
