//! The CSV files: their columns, and their numbers against a plain computation from `trials.csv`.

use crate::common::Lab;

const SUMMARY: &str =
    "metric,unit,count,failed,mean,sd,ci_low,ci_high,min,p05,p25,median,p75,p95,max,exact";

#[test]
fn every_table_has_its_header_even_with_no_rows() {
    let lab = Lab::new();
    lab.run("kind = 'hex.random'\ntrials = 1", &[]).exits(0);
    let headers = [
        ("summary", SUMMARY),
        ("trials", "trial,moves,red_wins"),
        ("histogram", "metric,low,high,count,exact_share"),
        ("facts", "fact,value"),
        (
            "comparisons",
            "metric,over,level_a,level_b,count,difference,ci_low,ci_high,p_value",
        ),
        ("measurements", SUMMARY),
        ("samples", "trial,host"),
        (
            "claims",
            "metric,over,claim,verdict,best,plausible,exponent,base,note",
        ),
        ("failures", "trial,error"),
    ];
    for (table, header) in headers {
        assert_eq!(
            lab.read(&format!("results/x/{table}.csv"))
                .lines()
                .next()
                .unwrap(),
            format!("side,{header}")
        );
    }
    assert_eq!(
        lab.row("summary.csv", &[("metric", "moves")]).text("sd"),
        ""
    );
}

#[test]
fn summaries_and_paired_differences_follow_from_the_trials() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 21\n[params]\nagent = ['greedy', 'astar']\n[agents.astar]\nnode_cap = [1000, 2, 30]";
    lab.run(config, &[]).exits(0);
    let trials = lab.table("trials.csv");
    let scores = |cap: &str| -> Vec<f64> {
        trials
            .iter()
            .filter(|row| row.text("astar.node_cap") == cap)
            .map(|row| row.number("score"))
            .collect()
    };
    // Student's t at 20 degrees of freedom.
    let interval = |values: &[f64]| {
        let mean = values.iter().sum::<f64>() / 21.0;
        let sd = (values
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
            / 20.0)
            .sqrt();
        [
            mean,
            mean - 2.085_963 * sd / 21f64.sqrt(),
            mean + 2.085_963 * sd / 21f64.sqrt(),
        ]
    };
    let assert_close = |row: &crate::common::Row, columns: [&str; 3], expected: [f64; 3]| {
        assert!(
            columns
                .iter()
                .zip(expected)
                .all(|(column, value)| (row.number(column) - value).abs() < 1e-5),
            "{row:?} {expected:?}"
        );
    };

    let mut greedy = scores("");
    let differences: Vec<f64> = scores("30")
        .iter()
        .zip(&greedy)
        .map(|(b, a)| b - a)
        .collect();
    let compared = lab.row(
        "comparisons.csv",
        &[
            ("metric", "score"),
            ("over", "agent"),
            ("astar.node_cap", "30"),
        ],
    );
    assert_eq!(
        ["agent", "level_a", "level_b"].map(|column| compared.text(column)),
        ["", "greedy", "astar"]
    );
    assert_close(
        &compared,
        ["difference", "ci_low", "ci_high"],
        interval(&differences),
    );

    let summary = lab.row("summary.csv", &[("metric", "score"), ("agent", "greedy")]);
    assert_close(&summary, ["mean", "ci_low", "ci_high"], interval(&greedy));
    greedy.sort_by(f64::total_cmp);
    assert_close(
        &summary,
        ["p05", "median", "max"],
        [greedy[1], greedy[10], greedy[20]],
    );

    let over_cap = lab
        .table("comparisons.csv")
        .into_iter()
        .filter(|row| row.text("over") == "astar.node_cap" && row.text("metric") == "score");
    let neighbours: Vec<_> = over_cap
        .map(|row| (row.number("level_a"), row.number("level_b")))
        .collect();
    assert_eq!(neighbours, [(2.0, 30.0), (30.0, 1000.0)]);
}

#[test]
fn treatments_meet_the_same_worlds_and_heap_is_measured() {
    let lab = Lab::new();
    lab.run(
        "kind = 'hex.scaling'\ntrials = 5\n[params]\nside = [10, 100]\nsets = ['compress', 'rem']",
        &[],
    )
    .exits(0);
    let same = lab.row("comparisons.csv", &[("metric", "moves"), ("side", "100")]);
    assert_eq!(
        ["difference", "ci_high", "p_value"].map(|column| same.text(column)),
        ["0", "0", ""]
    );
    let heap = |side| {
        lab.row(
            "measurements.csv",
            &[("metric", "heap"), ("sets", "rem"), ("side", side)],
        )
        .number("mean")
    };
    assert!((40.0..150.0).contains(&(heap("100") / heap("10"))));
    assert_eq!(lab.table("samples.csv").len(), 20);
}

#[test]
fn a_cell_whose_trials_all_failed_has_no_footnote_on_its_mean() {
    let lab = Lab::new();
    let config = "kind = 'program'\ntrials = 2\ncommand = ['test', '{n}', '=', '1']
        [params]\nn = [1, 2]";
    lab.run(config, &[]).exits(1);
    let table = lab.ludometer(&["table", "results/x", "--metric", "time"]);
    let row = table.stdout.lines().nth(3).unwrap();
    let fields: Vec<&str> = row.split('|').map(str::trim).collect();
    assert_eq!(fields, ["", "2", "–", ""]);
}
