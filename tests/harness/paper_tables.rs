//! The `table` command.

use serde_json::Value;

use crate::common::Lab;

const NAME: &str = r"=50% a_b & {c}|<i>\x";

fn lab() -> Lab {
    let lab = Lab::new();
    let config = format!(
        "kind = 'snake.scores'\ntrials = 200\n[params]\nsize = [6, 8]\nagent = ['astar', '{NAME}']\n[agents.'{NAME}']\nbase = 'greedy'"
    );
    lab.run(&config, &[]).exits(0);
    lab
}

fn table(lab: &Lab, format: &str) -> String {
    let ran = lab.ludometer(&[
        "table",
        "results/x",
        "--metric",
        "score",
        "--where",
        "size=8",
        "--format",
        format,
    ]);
    ran.exits(0).stdout.clone()
}

#[test]
fn each_format_has_the_summary_to_the_digits_that_its_interval_justifies() {
    let lab = lab();
    let stored = lab.row(
        "summary.csv",
        &[("metric", "score"), ("size", "8"), ("agent", "astar")],
    );
    let mean = stored.number("mean");
    let half_width = stored.number("ci_high") - mean;
    assert!((0.3..3.0).contains(&half_width));
    assert!(table(&lab, "markdown").contains(&format!(" {mean:.1} ± {half_width:.1} |")));
    let latex = table(&lab, "latex");
    assert!(latex.contains(&format!(r" {mean:.1} $\pm$ {half_width:.1} \\")));
    assert!(latex.contains("\\begin{tabular}{lr}\n\\toprule\nagent"));

    let objects: Value = serde_json::from_str(&table(&lab, "json")).unwrap();
    let rows = lab.write("table.csv", table(&lab, "csv")).csv("table.csv");
    assert!(objects[0].as_object().unwrap().keys().eq(stored.0.keys()));
    assert!(rows[0].0.keys().eq(stored.0.keys()));
    for column in ["mean", "ci_low", "ci_high"] {
        let rounded: f64 = format!("{:.1}", stored.number(column)).parse().unwrap();
        assert_eq!(
            (objects[0][column].as_f64(), rows[0].number(column)),
            (Some(rounded), rounded)
        );
    }
    assert_eq!(
        (&objects[0]["size"], &objects[0]["count"]),
        (&8.into(), &200.into())
    );
}

#[test]
fn a_name_stays_text_in_each_format() {
    let lab = lab();
    let latex = r"=50\% a\_b \& \{c\}\textbar{}\textless{}i\textgreater{}\textbackslash{}x &";
    assert!(table(&lab, "latex").contains(latex));
    assert!(table(&lab, "markdown").contains(r"| =50% a_b &amp; {c}\|&lt;i>\\x |"));
    assert!(table(&lab, "csv").contains(&format!(",'{NAME},")));
    assert_eq!(
        serde_json::from_str::<Value>(&table(&lab, "json")).unwrap()[1]["agent"],
        NAME
    );
}

#[test]
fn several_runs_share_a_table_under_the_parts_of_their_paths_that_differ() {
    let lab = lab();
    lab.ludometer(&["run", "x.toml", "--seed", "2", "--out", "again"])
        .exits(0);
    let steps = |runs: &[&str]| {
        let words = [
            &["table"],
            runs,
            &["--where", "size=6,8", "--metric", "steps"],
        ]
        .concat();
        lab.ludometer(&words)
            .exits(0)
            .prints("| size | agent ")
            .stdout
            .clone()
    };
    assert_eq!(
        steps(&["results/x", "again/x", "--where", "run=again"]),
        steps(&["again/x"])
    );
    lab.ludometer(&["table", "results/x", "again/x"])
        .exits(0)
        .prints("| results |")
        .prints("| again   |");
    lab.ludometer(&["table", "results/x", "--metric", "apples"])
        .exits(2)
        .warns("apples … score, steps");
}
