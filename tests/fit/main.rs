//! `fit`, from a file on disk to what the user reads.

#[path = "../common/mod.rs"]
mod common;
mod exports;
mod files;
mod predictions;

use common::{Lab, Ran, assert_line_with, in_repo, require_tools};
use serde_json::{Value, json};

fn fit(csv: &str, args: &[&str]) -> Ran {
    Lab::new()
        .write("data.csv", csv)
        .ludometer(&[&["fit", "data.csv"], args].concat())
}

fn fit_json(csv: &str, args: &[&str]) -> Value {
    fit(csv, &[args, &["--json"]].concat()).exits(0).json()
}

/// The values of `keys` in each group of the JSON that `fit` prints.
fn fields<'a, const N: usize>(groups: &'a Value, keys: [&str; N]) -> Vec<[&'a Value; N]> {
    let groups = groups.as_array().unwrap().iter();
    groups.map(|group| keys.map(|key| &group[key])).collect()
}

#[track_caller]
fn assert_is_square(file: &str, args: &[&str]) {
    let groups = fit_json(file, &[args, &["--claim", "Theta(n^2)"]].concat());
    let found = fields(&groups, ["best", "verdict"]);
    assert_eq!(found, [["n^2", "supported"]], "{file}");
    assert!(
        (groups[0]["exponent"].as_f64().unwrap() - 2.0).abs() < 0.01,
        "{file}"
    );
}

/// Each group's name and best class, as "name: class".
fn classes(file: &str, args: &[&str]) -> Vec<String> {
    let groups = fit_json(file, args);
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    fields(&groups, ["group", "best"])
        .iter()
        .map(|[name, class]| format!("{}: {}", text(name), text(class)))
        .collect()
}

/// A header, then the rows for each size from 16 to 16,384.
fn sweep(header: &str, rows: impl Fn(u64) -> String) -> String {
    (4..=14).fold(format!("{header}\n"), |csv, power| {
        csv + &rows(1 << power) + "\n"
    })
}

fn two_sorts() -> String {
    sweep("sort,n,steps", |n| {
        let merge = n * u64::from(n.ilog2()) - n + 1;
        format!(
            "merge,{n},{merge}\nbubble,{n},{}\nmerge,{n},{merge}",
            n * (n - 1) / 2
        )
    })
}

const BY_SORT: [&str; 8] = [
    "--x",
    "n",
    "--y",
    "steps",
    "--by",
    "sort",
    "--claim",
    "O(n log n)",
];

#[test]
fn each_group_gets_its_class_and_verdict() {
    let mut groups = fit_json(&two_sorts(), &BY_SORT);
    for (index, slope) in [1.14, 2.0].into_iter().enumerate() {
        assert!((groups[index]["exponent"].take().as_f64().unwrap() - slope).abs() < 0.01);
    }
    let expected = json!([
        {"group": "merge", "best": "n log n", "plausible": ["n log n"], "exponent": null, "base": null, "formula": "n*log2(n) - n", "verdict": "supported"},
        {"group": "bubble", "best": "n^2", "plausible": ["n^2"], "exponent": null, "base": null, "formula": "0.5*n^2", "verdict": "refuted"},
    ]);
    assert_eq!(groups, expected);
}

#[test]
fn the_plain_output_gives_the_verdict_and_its_reason() {
    fit(&two_sorts(), &BY_SORT)
        .exits(0)
        .prints("divided … n log n")
        .prints("O(n log n) … refuted … n^2 … higher order");
}

#[test]
fn a_spreadsheets_export_gives_the_same_answer() {
    let exported = format!(
        "\u{feff}Sorting\n\n{}",
        two_sorts().replacen("steps", "Steps ", 1)
    );
    let exported = exported.replace(',', ";").replace('\n', "\r\n");
    assert_eq!(
        fit_json(&exported, &BY_SORT),
        fit_json(&two_sorts(), &BY_SORT)
    );
}

#[test]
fn an_exponential_has_a_base_and_no_exponent() {
    let csv = (1..=9).fold("depth,nodes\n".to_owned(), |csv, depth| {
        format!("{csv}{depth},{}\n", 5_u64.pow(depth))
    });
    let group = &fit_json(&csv, &["--x", "depth", "--y", "nodes"])[0];
    assert_eq!(group["best"], "exponential");
    assert!((group["base"].as_f64().unwrap() - 5.0).abs() < 0.01);
    assert!(
        ["group", "exponent", "verdict"]
            .iter()
            .all(|key| group[key].is_null())
    );
}

#[test]
fn timings_need_more_evidence_than_counts_to_refute_a_claim() {
    let csv = sweep("n,time", |n| format!("{n},{}", n * u64::from(n.ilog2())));
    let args = ["--x", "n", "--y", "time", "--claim", "O(n)"];
    assert_eq!(fit_json(&csv, &args)[0]["verdict"], "refuted");
    fit(&csv, &args).warns("--timing");
    fit(&csv.replace("time", "Zeit (s)"), &["--claim", "O(n)"]).warns("--timing");
    let as_timings = [&args[..], &["--timing"]].concat();
    assert_eq!(fit_json(&csv, &as_timings)[0]["verdict"], "inconclusive");
    fit(&csv, &as_timings).prints("rises");
}

#[test]
fn too_few_sizes_are_inconclusive_and_empty_values_are_named() {
    let args = ["--x", "n", "--y", "y", "--claim", "O(n)", "--json"];
    let ran = fit("n,y\n1,1\n2,\n10,10\n100,100\n", &args);
    assert_eq!(ran.json()[0]["verdict"], "inconclusive");
    ran.warns("few sizes … 3").warns("line 3");
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let cases = [
        (
            "size,cost\n1,2\n",
            "O(n)",
            "column … \"n\" … line 1 … \"size\", \"cost\"",
        ),
        (
            "n,y\n1,2\n2,fast\n",
            "O(n)",
            "data.csv … line 3 … \"fast\" … \"y\" … number",
        ),
        ("n,y\n1,NaN\n", "O(n)", "line 2 … \"NaN\""),
        (
            "n,y\n1,2\n\n2,-4\n",
            "O(n)",
            "line 4 … \"-4\" … \"y\" … negative",
        ),
        ("n,y\n", "O(n)", "no values"),
        (
            "n,y\n1,2 kB\n2,1e308 GB\n",
            "O(n)",
            "line 3 … \"1e308 GB\" … \"y\" … large",
        ),
        (
            "n,y\n1,0\n2,1 ms\n3,4\n",
            "O(n)",
            "line 4 … \"4\" … \"y\" … unit",
        ),
        ("n,y\n1,2\n", "O(n*m)", "n … m … one size"),
        (
            "n,y\n1,2 ms\n2,4\n",
            "O(n)",
            "line 3 … \"4\" … \"y\" … unit",
        ),
        (
            "sort,10,20,40,80\nslow,1,4,16,64\n",
            "O(n)",
            "sizes run across line 1 … \"y\" … \"slow\"",
        ),
        ("{\"n\": [1, 2]}", "O(n)", "export … --from"),
    ];
    for (csv, claim, message) in cases {
        let ran = fit(csv, &["--x", "n", "--y", "y", "--claim", claim]);
        assert_eq!(ran.exits(2).warns(message).stdout, "");
    }
}

#[cfg(unix)]
#[test]
fn the_sorting_examples_counts_support_its_claims_and_fit_agrees() {
    require_tools!("python3");
    let lab = Lab::new();
    let example = in_repo("examples/sorts");
    let sizes = "n=[16, 32, 64, 128, 256, 512, 1024]";
    lab.ludometer(&[
        "run",
        example.to_str().unwrap(),
        "--trials",
        "3",
        "--set",
        sizes,
    ])
    .exits(0);
    let mut claims = lab.csv("results/sorts/claims.csv");
    claims.retain(|claim| claim.text("metric") == "comparisons");
    let verdicts: Vec<_> = claims
        .iter()
        .map(|claim| [claim.text("best"), claim.text("verdict")])
        .collect();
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
    lab.ludometer(&fit).exits(0).warns_of_nothing();
}

fn two_inputs() -> String {
    sweep("sort,input,n,steps,bytes", |n| {
        format!(
            "insertion,shuffled,{n},{},{n}\ninsertion,ascending,{n},{n},{n}",
            n * n
        )
    })
}

#[test]
fn a_column_that_splits_the_repeats_is_named_and_can_be_grouped_or_chosen_by() {
    let by_sort = ["--x", "n", "--y", "steps", "--by", "sort"];
    fit(&two_inputs(), &by_sort)
        .exits(0)
        .warns("\"input\" … repeats");
    let groups = fit_json(
        &two_inputs(),
        &[&by_sort[..], &["--by", "2", "--y", "bytes"]].concat(),
    );
    let found = fields(&groups, ["group", "best"]);
    assert_eq!(
        found[..3],
        [
            ["insertion, shuffled, steps", "n^2"],
            ["insertion, ascending, steps", "n"],
            ["insertion, shuffled, bytes", "n"],
        ]
    );
    assert_is_square(
        &two_inputs(),
        &[&by_sort[..], &["--where", "input=Shuffled"]].concat(),
    );
    assert_is_square(&two_inputs(), &[&by_sort[..], &["--stat", "max"]].concat());
}

#[test]
fn check_fails_unless_every_group_is_supported_and_a_chart_is_drawn_either_way() {
    let lab = Lab::new();
    lab.write("f.csv", two_sorts());
    let fit =
        |more: &[&str]| lab.ludometer(&[&["fit", "f.csv", "--check"], &BY_SORT[..], more].concat());
    fit(&["--chart", "both.svg"]).exits(3);
    fit(&["--where", "sort=merge"]).exits(0);
    fit(&["--chart", "both.gif"])
        .exits(2)
        .warns(".svg … .png … .pdf");
    assert_line_with(&lab.read("both.svg"), "bubble … refuted … n²");
}
