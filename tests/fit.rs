//! `fit`, from a file on disk to what the user reads.

mod common;

use common::{Lab, Ran, in_repo};
use serde_json::{Value, json};

fn fit(csv: &str, args: &[&str]) -> Ran {
    Lab::new().write("data.csv", csv).ludometer(&[&["fit", "data.csv"], args].concat())
}

fn fit_json(csv: &str, args: &[&str]) -> Value {
    serde_json::from_str(&fit(csv, &[args, &["--json"]].concat()).exits(0).stdout).unwrap()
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
    fit(&two_sorts(), &BY_SORT)
        .exits(0)
        .prints("divided by n log n")
        .prints("O(n log n) is refuted. The data grows like n^2. That is faster than n log n.");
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
    fit(&csv, &args).prints("is refuted").warns("add --timing");
    fit(&csv, &[&args[..], &["--timing"]].concat())
        .prints("is inconclusive")
        .prints("rises from here");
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
    let args = ["--x", "n", "--y", "y", "--claim", "O(n)", "--json"];
    let ran = fit("n,y\n1,1\n2,\n10,10\n100,100\n", &args);
    ran.prints(r#""verdict": "inconclusive""#).warns("Too few sizes: 3").warns("line 3");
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
        let ran = fit(csv, &["--x", "n", "--y", "y", "--claim", claim]);
        assert_eq!(ran.exits(2).warns(message).stdout, "");
    }
}

#[cfg(unix)]
#[test]
fn the_sorting_examples_counts_support_its_claims_and_fit_agrees() {
    let (lab, example) = (Lab::new(), in_repo("examples/sorts"));
    let sizes = "n=[16, 32, 64, 128, 256, 512, 1024]";
    lab.ludometer(&["run", example.to_str().unwrap(), "--trials", "3", "--set", sizes]).exits(0);
    let mut claims = lab.csv("results/sorts/claims.csv");
    claims.retain(|claim| claim.text("metric") == "comparisons");
    let verdicts: Vec<_> =
        claims.iter().map(|claim| [claim.text("best"), claim.text("verdict")]).collect();
    assert_eq!(verdicts, [["n^2", "supported"], ["n log n", "supported"]]);

    let trials = lab.read("results/sorts/trials.csv");
    let groups = fit_json(&trials, &["--x", "n", "--y", "comparisons", "--by", "sort"]);
    assert_eq!([&groups[0]["best"], &groups[1]["best"]], ["n^2", "n log n"]);
}

#[test]
fn two_things_pooled_for_want_of_by_are_warned_of() {
    let lab = Lab::new();
    let rows = [8, 16, 32, 64, 128].map(|n| format!("slow,{n},{}\nfast,{n},{n}\n", n * n));
    lab.write("f.csv", format!("sort,n,steps\n{}", rows.concat()));
    let fit = ["fit", "f.csv", "--x", "n", "--y", "steps", "--by", "sort"];
    lab.ludometer(&fit[..6]).exits(0).warns("--by");
    assert_eq!(lab.ludometer(&fit).exits(0).stderr, "");
}
