//! No verdict passes on evidence that a caveat undermines, and every output says so.

use crate::common::{Lab, assert_line_with, assert_mentions, mentions};

use crate::pages::IS_STRONGER;

/// The verdict on the config's only check, which the exit status must agree with.
fn verdict(lab: &Lab, config: &str) -> String {
    let status = lab.run(config, &["--check"]).status;
    let verdict = lab.row("checks.csv", &[]).text("verdict").to_owned();
    assert_eq!(
        status,
        Some(if verdict == "supported" { 0 } else { 3 }),
        "{config}"
    );
    verdict
}

fn decision(lab: &Lab) -> String {
    lab.row("stops.csv", &[]).text("decision").to_owned()
}

#[test]
fn equal_values_of_a_bounded_metric_leave_room_for_three_in_n() {
    let lab = Lab::new();
    let config = |limit: f64| {
        format!(
            "kind = 'hex.match'\nseed = 20\ntrials = 10\nagents.mcts.playouts = 40
             params = {{ side = 5, agent = 'mcts', opponent = 'random' }}
             [[checks]]\nmetric = 'losses'\nat_most = {limit}"
        )
    };
    assert_eq!(verdict(&lab, &config(0.001)), "inconclusive");
    // No loss in 10 pairs has a chance of 5% if 25.89% of pairs lose, and a pair loses at most twice.
    for table in ["summary.csv", "checks.csv"] {
        let high = lab.row(table, &[("metric", "losses")]).number("ci_high");
        assert!((high - 2.0 * 0.258_866).abs() < 1e-5, "{table}");
    }
    assert_eq!(verdict(&lab, &config(0.6)), "supported");
}

#[test]
fn equal_values_of_an_unbounded_metric_settle_something_only_if_no_seed_is_involved() {
    for (argument, expected, decided) in [
        ("{seed}", "inconclusive", "undecided"),
        ("fixed", "supported", "precise"),
    ] {
        let lab = Lab::new();
        let config = format!(
            r#"kind = 'program'
               trials = 120
               command = ['sh', '-c', 'echo "{{{{\"x\": 7}}}}"', '{argument}']
               stop = {{ metric = 'x', within = 1 }}
               checks = [{{ metric = 'x', at_most = 8 }}]"#
        );
        assert_eq!(
            (verdict(&lab, &config), decision(&lab)),
            (expected.into(), decided.into())
        );
    }
}

#[test]
fn a_ratio_that_was_the_same_in_a_few_trials_is_not_certain() {
    let config = |trials: u32| {
        format!(
            "kind = 'snake.scores'\ntrials = {trials}\nagents.twin.base = 'greedy'
             params = {{ size = 6, agent = ['greedy', 'twin'] }}
             [[checks]]\nmetric = 'score'\nagainst = {{ agent = 'greedy' }}\nat_least = 0.9"
        )
    };
    assert_eq!(verdict(&Lab::new(), &config(3)), "inconclusive");
    assert_eq!(verdict(&Lab::new(), &config(1_000)), "supported");
}

#[test]
fn capped_trials_can_show_a_lower_bound_and_nothing_else() {
    let lab = Lab::new();
    let config = |rule: &str| {
        format!(
            "kind = 'ladders.bfs'\ntrials = 3\nparams = {{ side = 30, density = 0, search = 'tree' }}
             [[checks]]\nmetric = 'nodes'\n{rule}"
        )
    };
    assert_eq!(
        verdict(&lab, &config("at_most = 1_100_000")),
        "inconclusive"
    );
    assert_eq!(
        verdict(&lab, &config("at_least = 2_000_000")),
        "inconclusive"
    );
    assert_eq!(verdict(&lab, &config("at_least = 500_000")), "supported");
    assert_eq!(verdict(&lab, &config("at_most = 500_000")), "refuted");
}

#[test]
fn a_stop_rule_is_undecided_on_capped_trials() {
    let lab = Lab::new();
    let config =
        "kind = 'snake.scores'\ntrials = 40\nparams = { size = 10, agent = 'random', patience = 3 }
                  stop = { metric = 'steps', within = 100 }";
    lab.run(config, &[]).exits(0);
    assert_eq!(decision(&lab), "undecided");
}

#[test]
fn wins_by_the_opponents_illegal_moves_pass_nothing_in_any_output() {
    let lab = Lab::new();
    let bot = r#"while read line; do case $line in *'"type":"move"'*) echo '{"move": "z99"}';; esac; done"#;
    let config = "kind = 'hex.match'\ntrials = 200\nagents.broken.command = ['sh', 'bot.sh']
                  params = { side = 4, opening = 2, agent = 'random', opponent = 'broken' }
                  stop.sprt = { elo0 = 0, elo1 = 100 }
                  checks = [{ metric = 'score', at_least = 0.55 }]";
    assert_eq!(verdict(lab.write("bot.sh", bot), config), "inconclusive");
    assert_eq!(decision(&lab), "undecided");
    let outputs = [
        lab.ludometer(&["report", "results/x"]).stderr,
        lab.read("results/x/report.html"),
        lab.read("results/index.html"),
        lab.ludometer(&["table", "results/x"]).stdout,
        lab.ludometer(&["table", "results/x", "--format", "csv"])
            .stderr,
    ];
    for output in outputs {
        assert_mentions(&output, "unearned");
        assert!(!mentions(&output, IS_STRONGER), "{output}");
    }
}

#[test]
fn an_sprt_states_the_bound_that_it_has_ruled_out() {
    let lab = Lab::new();
    for (bounds, status, statement) in [
        (
            "elo0 = -100, elo1 = 0",
            0,
            "new … not weaker … mcts … 100 Elo",
        ),
        (
            "elo0 = 0, elo1 = 100",
            3,
            "new … not stronger … mcts … 100 Elo",
        ),
    ] {
        let config = format!(
            "kind = 'hex.match'\ntrials = 2_000\nstop.sprt = {{ {bounds} }}
             params = {{ side = 4, opening = 2, agent = 'new', opponent = 'mcts' }}
             agents = {{ mcts.playouts = 10, new = {{ base = 'mcts', playouts = 10 }} }}"
        );
        lab.run(&config, &["--check"])
            .exits(status)
            .prints("lead … Elo")
            .prints("5%");
        assert_line_with(&lab.index_text(), statement);
    }
}
