//! The `table` command.

use base64::prelude::{BASE64_STANDARD, Engine};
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
    assert!(latex.contains("With size = 8."));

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
    assert!(table(&lab, "html").contains(r">=50% a_b &amp; {c}|&lt;i&gt;\x</td>"));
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

/// The fields of each row of the Markdown table that `flags` give, starting with the headings.
fn markdown_rows(lab: &Lab, flags: &str) -> Vec<Vec<String>> {
    let words: Vec<&str> = ["table", "results/x"]
        .into_iter()
        .chain(flags.split(' '))
        .collect();
    let ran = lab.ludometer(&words);
    let mut rows = Vec::new();
    for line in ran.exits(0).stdout.lines() {
        if line.starts_with("| ") && !line.starts_with("| --") {
            let fields = line.trim_matches('|').split(" | ");
            rows.push(fields.map(|field| field.trim().to_owned()).collect());
        }
    }
    rows
}

/// The mean in a field such as "1,234.5 ± 0.6".
fn mean_in(field: &str) -> f64 {
    let mean = field.split([' ', '†']).next().unwrap();
    mean.replace(',', "").parse().unwrap()
}

#[test]
fn a_pivot_has_each_mean_under_its_column_and_beside_its_row() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 100\n[params]\nsize = [8, 6]\nagent = ['greedy', 'astar', 'random']";
    lab.run(config, &[]).exits(0);
    let stored = |size: &str, agent: &str| {
        let cell = [("metric", "score"), ("size", size), ("agent", agent)];
        lab.row("summary.csv", &cell).number("mean")
    };
    let rows = markdown_rows(&lab, "--columns agent");
    assert_eq!(rows[0], ["size", "greedy", "astar", "random"]);
    assert_eq!([&rows[1][0], &rows[2][0]], ["6", "8"]);
    for row in &rows[1..] {
        for (agent, field) in rows[0].iter().zip(row).skip(1) {
            assert!((mean_in(field) - stored(&row[0], agent)).abs() < 0.051);
        }
    }
    assert_eq!(rows, markdown_rows(&lab, "--rows size"));

    let sorted = markdown_rows(&lab, "--rows agent --sort score");
    let agents: Vec<&String> = sorted.iter().map(|row| &row[0]).collect();
    assert_eq!(agents, ["agent", "astar", "greedy", "random"]);

    let csv = lab.ludometer(&["table", "results/x", "--columns=agent", "--format=csv"]);
    let row = &lab
        .write("pivot.csv", &csv.exits(0).stdout)
        .csv("pivot.csv")[1];
    assert_eq!([row.text("size"), row.text("unit")], ["8", "apples"]);
    assert!((row.number("astar") - stored("8", "astar")).abs() < 0.051);
    lab.ludometer(&["table", "results/x", "--rows=size", "--columns=size"])
        .exits(2)
        .warns("size … twice");
}

#[test]
fn a_column_of_times_has_one_unit_and_sorts_the_quickest_first() {
    let lab = Lab::new();
    let config = "kind = 'program'\ntrials = 2\ncommand = ['echo', '{{\"time\": {t}}}']
        [params]\nt = [0.0002, 0.000003, 0.0000005]";
    lab.run(config, &[]).exits(0);
    let rows = markdown_rows(&lab, "--metric time --sort time");
    assert!(rows[0][1].ends_with("(µs)"), "{rows:?}");
    let means: Vec<f64> = rows[1..].iter().map(|row| mean_in(&row[1])).collect();
    assert_eq!(means, [0.5, 3.0, 200.0]);
}

#[test]
fn a_round_robins_table_names_both_players_and_finds_one_in_either_seat() {
    let lab = Lab::new();
    let config = "kind = 'hex.match'\ntrials = 2\nplayers = ['random', 'alphabeta', 'mcts']
        [params]\nside = 3\n[agents.alphabeta]\ndepth = 1\n[agents.mcts]\nplayouts = [2, 4]";
    lab.run(config, &[]).exits(0);
    let pairings = |flags: &str| -> Vec<String> {
        let rows = markdown_rows(&lab, flags);
        assert_eq!(rows[0][..2], ["agent", "opponent"]);
        rows[1..].iter().map(|row| row[..2].join(" v ")).collect()
    };
    assert_eq!(
        pairings("--where mcts.playouts=4"),
        ["random v alphabeta", "random v mcts", "alphabeta v mcts"]
    );
    assert_eq!(
        pairings("--where agent=mcts --where mcts.playouts=4"),
        ["random v alphabeta", "random v mcts", "alphabeta v mcts"][1..]
    );
    assert_eq!(
        pairings("--where agent=alphabeta --where opponent=random"),
        ["random v alphabeta"]
    );
    let headings = &markdown_rows(&lab, "--columns agent")[0];
    assert!(headings.contains(&"random, mcts.playouts = 2".to_owned()));
}

/// The text of the file that the report's link saves under this `name`.
fn saved_from_report(lab: &Lab, name: &str) -> String {
    let page = lab.read("results/x/report.html");
    let (_, link) = page.split_once(&format!("download=\"{name}\"")).unwrap();
    let (_, data) = link.split_once("base64,").unwrap();
    let bytes = BASE64_STANDARD.decode(data.split('"').next().unwrap());
    String::from_utf8(bytes.unwrap()).unwrap()
}

#[test]
fn a_table_that_is_saved_from_the_report_says_what_it_holds() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 20\n[params]\nsize = [6, 8]\nagent = 'greedy'";
    lab.run(config, &[]).exits(0);
    let latex = saved_from_report(&lab, "score-table.tex");
    for words in ["Score (apples)", r"95\%", "agent = greedy"] {
        assert!(latex.contains(words), "{latex}");
    }
    let csv = saved_from_report(&lab, "score-table.csv");
    let rows = lab.write("saved.csv", csv).csv("saved.csv");
    let stored = lab.row("summary.csv", &[("metric", "score"), ("size", "8")]);
    for column in ["size", "metric", "unit", "mean", "ci_low"] {
        assert_eq!(rows[1].text(column), stored.text(column));
    }
    assert!(rows[0].text("notes").contains("agent = greedy"));
}
