//! `--stat`, the fitted formula, and `--at`.

use serde_json::Value;

use crate::{fit, fit_json, sweep};

/// The low end, the value and the high end of the first group's prediction.
fn prediction(csv: &str, flags: &[&str]) -> [f64; 3] {
    let prediction = &fit_json(csv, flags)[0]["prediction"];
    ["low", "value", "high"].map(|key| prediction[key].as_f64().unwrap())
}

#[test]
fn the_median_and_the_minimum_ignore_a_disturbed_repeat() {
    let csv = sweep("n,steps", |n| {
        let repeats = [2 * n, 3 * n, 5 * n, 9 * n * n];
        repeats.map(|steps| format!("{n},{steps}")).join("\n")
    });
    for (stat, formula) in [("min", "2*n"), ("median", "4*n"), ("max", "9*n^2")] {
        assert_eq!(fit_json(&csv, &["--stat", stat])[0]["formula"], formula);
    }
    fit(
        &sweep("n,steps", |n| format!("{n},{n}")),
        &["--stat", "min"],
    )
    .exits(0)
    .warns("only one value … changes nothing");
}

#[test]
fn an_exact_count_is_predicted_exactly() {
    let csv = sweep("n,steps", |n| format!("{n},{}", n * (n - 1) / 2));
    let truth = 1e6 * (1e6 - 1.0) / 2.0;
    for at in ["1000000", "1e6", "1,000,000", "1M", "10^6"] {
        let [low, _, high] = prediction(&csv, &["--at", at]);
        assert!(low <= truth && truth <= high && high < 1.001 * low, "{at}");
    }
    fit(&csv, &["--at", "1e6"])
        .prints("Best fit: 0.5·n²")
        .prints("Predicted at n = 1,000,000: 500,000,000,000");
}

#[test]
fn the_range_allows_for_every_plausible_class() {
    let csv = "n,time\n1000,1 ms\n2000,2.1 ms\n4000,4.3 ms\n8000,9 ms\n16000,18.5 ms\n";
    let plausible = &fit_json(csv, &[])[0]["plausible"];
    assert_eq!(plausible, &Value::from(vec!["n", "n log n"]));
    let [low, value, high] = prediction(csv, &["--at", "16000000"]);
    let if_linear = 18.5;
    let if_n_log_n = if_linear * 16e6_f64.ln() / 16e3_f64.ln();
    assert!(low < if_linear && if_n_log_n < high && (low..high).contains(&value));
    assert!(high < 10.0 * low);
}

#[test]
fn a_prediction_that_cannot_be_made_is_null_with_its_reason() {
    let doubling = (1..=9)
        .map(|n| format!("{n},{}\n", 1 << n))
        .collect::<String>();
    for (csv, reason) in [("1,1\n2,4\n", "no curve"), (&doubling, "too far")] {
        let ran = fit(csv, &["--at", "5000", "--json"]);
        let groups = ran.exits(0).json();
        assert!(ran.stderr.contains(reason), "{}", ran.stderr);
        assert_eq!(groups[0].get("prediction"), Some(&Value::Null));
    }
    fit(&doubling, &["--at", "0"]).exits(2).warns("above 0");
    fit(
        "a,b,y\n1,1,1\n",
        &["--x", "a", "--x", "b", "--y", "y", "--at", "9"],
    )
    .exits(2)
    .warns("--at … one column of sizes");
}
