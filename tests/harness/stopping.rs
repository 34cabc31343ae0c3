//! The `[stop]` table, which ends a cell early by an SPRT or by the width of its interval.

use crate::common::Lab;

fn sprt(playouts: &str, trials: u32) -> String {
    format!(
        "kind = 'hex.match'\ntrials = {trials}\n[params]\nside = 4\nagent = 'new'\nopponent = 'mcts'
         [agents.new]\nbase = 'mcts'\nplayouts = {playouts}\n[agents.mcts]\nplayouts = 30
         [stop]\nsprt = {{ elo0 = 0, elo1 = 40 }}"
    )
}

#[test]
fn an_sprt_stops_each_cell_at_the_first_checkpoint_past_a_bound() {
    let lab = Lab::new();
    lab.run(&sprt("[20, 60]", 20_000), &["--check"])
        .exits(3)
        .prints("biased");
    for (playouts, decision, sign) in [("20", "not_stronger", -1.0), ("60", "stronger", 1.0)] {
        let stop = lab.row(
            "stops.csv",
            &[("new.playouts", playouts), ("decision", decision)],
        );
        let mut trials = lab.table("trials.csv");
        trials.retain(|row| row.text("new.playouts") == playouts);
        let pairs = [0.0, 0.25, 0.5, 0.75, 1.0].map(|score| {
            trials
                .iter()
                .filter(|row| row.number("score") == score)
                .count()
                .to_string()
        });
        assert_eq!(
            (stop.text("pairs"), stop.number("count")),
            (&*pairs.join(" "), trials.len() as f64)
        );
        assert!(sign * stop.number("llr") >= 2.944 && trials.len() < 1_000);
        let sooner = sprt(playouts, trials.len() as u32 - 10);
        lab.run(&sooner, &["--out", "sooner", "--check"]).exits(3);
        assert_eq!(
            lab.csv("sooner/x/stops.csv")[0].text("decision"),
            "undecided"
        );
    }
    lab.run(&sprt("60", 20_000), &["--check"]).exits(0).ran(0);
    let dry_run = lab.run(&sprt("60", 20_000), &["--dry-run"]);
    assert_eq!(dry_run.planned_trials().to_run, 0);
}

#[test]
fn the_tables_are_the_same_on_any_threads_after_a_split_and_after_a_shorter_run() {
    let within = |kind: &str, trials: &str, metric: &str, within: f64| {
        format!(
            "kind = '{kind}'\ntrials = {trials}\n[stop]\nmetric = '{metric}'\nwithin = {within}"
        )
    };
    for config in [
        sprt("[25, 40, 60]", 1_500),
        within("snake.scores", "3_000", "score", 0.8),
        within("ladders.race", "3_000_000", "turns", 0.1),
    ] {
        let lab = Lab::new();
        lab.run(&config, &["--out", "one", "--jobs", "1"]).exits(0);
        let stops = lab.csv("one/x/stops.csv");
        assert!(!stops.is_empty() && stops.iter().all(|row| row.text("decision") != "undecided"));
        lab.run(&config, &["--out", "many", "--jobs", "7", "--trials", "35"])
            .exits(0);
        lab.run(&config, &["--out", "many", "--jobs", "7"]).exits(0);
        for shard in ["2/3", "3/3", "1/3"] {
            lab.run(&config, &["--shard", shard]).exits(0);
        }
        lab.ludometer(&["report", "results/x"]).exits(0);
        for folder in ["many/x", "results/x"] {
            assert_eq!(
                lab.reproducible(folder),
                lab.reproducible("one/x"),
                "{folder} {config}"
            );
        }
    }
}

#[test]
fn an_interval_is_narrowed_just_as_far_as_asked() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 100_000\n[stop]\nmetric = 'score'\nwithin = 0.8";
    let half_width = |flags: &[&str]| {
        lab.run(config, flags).exits(0);
        let row = lab.row("summary.csv", &[("metric", "score")]);
        (
            row.number("ci_high") - row.number("mean"),
            row.number("count"),
        )
    };
    let (narrow, count) = half_width(&[]);
    assert!(
        narrow <= 0.8
            && lab
                .row("stops.csv", &[("decision", "precise")])
                .number("count")
                == count
    );
    assert!(half_width(&["--trials", &(count - 10.0).to_string()]).0 > 0.8);
}

#[test]
fn an_invalid_stop_rule_is_refused() {
    for (kind, rule, message) in [
        (
            "snake.scores",
            "sprt = { elo0 = 0, elo1 = 5 }",
            "snake.scores … sprt … metric, within",
        ),
        (
            "hex.match",
            "sprt = { elo0 = 5, elo1 = 5 }",
            "elo1 … above … elo0",
        ),
        (
            "hex.match",
            "sprt = { elo0 = 0, elo1 = 5, alpha = 5 }",
            "0.49",
        ),
        ("hex.match", "within = 1", "sprt … metric … within"),
        (
            "hex.match",
            "metric = 'scor'\nwithin = 1",
            "did you mean \"score\"",
        ),
        ("hex.match", "metric = 'elo'\nwithin = 0", "above 0"),
    ] {
        Lab::new()
            .run(&format!("kind = '{kind}'\n[stop]\n{rule}"), &[])
            .exits(2)
            .warns(message);
    }
}

#[cfg(unix)]
#[test]
fn a_rule_that_has_nothing_to_go_by_says_why() {
    let lab = Lab::new();
    let config = r#"kind = 'program'
        trials = 60
        command = ['echo', '{{"nodes": 1}}']
        stop = { metric = 'nods', within = 1 }"#;
    lab.run(config, &[])
        .warns("nods … name")
        .prints("did you mean \"nodes\"?");
    lab.run(&sprt("60", 100), &["--shard", "2/2", "--out", "half"])
        .exits(0);
    lab.ludometer(&["report", "half/x"])
        .exits(1)
        .prints("undecided … missing");
}
