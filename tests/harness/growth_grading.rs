//! `growth` on many functions at once, as when grading submissions.

use serde_json::Value;

use crate::common::{Lab, assert_line_with, element_text, require_tools};
use crate::growth_functions::{SORTS, growth, lab_with};

#[test]
fn one_submission_that_fails_or_hangs_does_not_stop_the_rest() {
    require_tools!("python3");
    let lab = Lab::new();
    let submissions = [
        ("a_good.py", "def sort(a): return sorted(a)"),
        (
            "b_slow.py",
            "def sort(a): return [a.pop(a.index(min(a))) for _ in a[:]]",
        ),
        ("c_syntax.py", "def sort(a) return a"),
        (
            "d_endless.py",
            "def sort(a):\n    while True:\n        try: pass\n        except: pass",
        ),
        ("e_exits.py", "import os\ndef sort(a): os._exit(3)"),
        (
            "f_hangs_on_equal.py",
            "def sort(a):\n    while a[0] == a[1] == a[2] == a[3] == 1: pass\n    return sorted(a)",
        ),
        (
            "g_raises_on_equal.py",
            "def sort(a): return sorted(a, key=lambda x: x / (max(a[:4]) - min(a[:4])))",
        ),
    ];
    for (file, source) in submissions {
        lab.write(file, source);
    }
    let files = submissions.map(|(file, _)| file).join(" ");
    let ran = growth(
        &lab,
        &format!("{files} --function sort --time 'O(n log n)' --to 256 --json --check"),
    );
    let json = ran.exits(3).json();
    let verdicts: Vec<&Value> = json
        .as_array()
        .unwrap()
        .iter()
        .map(|one| &one["time"]["verdict"])
        .collect();
    assert_eq!(
        verdicts,
        [
            "supported",
            "refuted",
            "inconclusive",
            "inconclusive",
            "inconclusive",
            "inconclusive",
            "supported"
        ]
    );
    assert!(json[2]["error"].as_str().unwrap().contains("SyntaxError"));
    assert!(
        json[6]["notes"][0]
            .as_str()
            .unwrap()
            .contains("ZeroDivisionError")
    );
    assert!(json[6]["cases"].get("equal").is_none());
    assert!(
        lab.path("results/growth-7-functions/charts/growth-steps.svg")
            .exists()
    );
    let failures = lab.read("results/growth-7-functions/failures.csv");
    for file in ["c_syntax.py", "d_endless.py", "e_exits.py"] {
        assert!(failures.contains(file), "{failures}");
    }
    let page = lab.read("results/growth-7-functions/report.html");
    let summary = element_text(&page, "summary").unwrap();
    assert_line_with(&summary, "function … time claim … verdict on time");
    assert_line_with(&summary, "a_good.py … supported");
    assert_line_with(&summary, "b_slow.py … refuted");
}

#[test]
fn a_summary_table_has_a_row_for_every_function_of_several_runs() {
    require_tools!("python3");
    let lab = lab_with("sorts.py", SORTS);
    lab.write("total.py", "def total(items):\n    return sum(items)")
        .write("broken.py", "import sys\nsys.exit(0)");
    growth(&lab, "sorts.py:insertion_sort --time 'O(n)'").exits(0);
    growth(&lab, "total.py broken.py --function total --space 'O(1)'").exits(1);
    let runs = [
        "results/growth-sorts-insertion-sort",
        "results/growth-2-functions",
    ];
    let table = lab.ludometer(&["table", runs[0], runs[1], "--summary", "--format", "csv"]);
    assert_eq!(
        table.exits(0).stdout.lines().collect::<Vec<_>>(),
        [
            "function,arguments,time,worst input,space,time claim,verdict on time,space claim,verdict on space",
            "sorts.py:insertion_sort,ints(n),n²,\"random, reversed, few\",1,O(n),refuted,,",
            "total.py:total,ints(n),n,any,1,,,O(1),supported",
            "broken.py:total,,failed,,failed,,,,",
        ]
    );
    let page = lab.read("results/growth-2-functions/report.html");
    assert!(page.contains("1 function could not be measured"));
    assert!(page.contains("(SystemExit: 0)"));
}

#[test]
fn a_folder_in_place_of_its_files_gets_a_pattern_to_use() {
    let lab = lab_with("submissions/a.py", "");
    growth(&lab, "submissions --function sort")
        .exits(2)
        .warns("is a folder … submissions/*.py");
}
