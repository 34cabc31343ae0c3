//! Ratios between cells, and `[[checks]]`.

use crate::common::{Lab, assert_line_with};
use crate::program::shell;

/// `old` reports the times 10, 20, 30 and 40, and `new` reports 6, 9, 16 and 19, in microseconds.
pub const VERSIONS: &str = r#"[ "$1" = old ] && t=$(($3 * 10)) || t=$(($3 * 5 + $3 % 2 * 2 - 1))
echo "{\"time\": ${t}e-6, \"bytes\": $(($3 + 100))}""#;

fn versions(lab: &Lab, checks: &str) -> String {
    shell(
        lab,
        VERSIONS,
        &format!("trials = 4\n[params]\nn = ['old', 'new']\n{checks}"),
    )
}

#[test]
fn a_ratio_has_its_interval_in_the_table_the_terminal_and_the_report() {
    let lab = Lab::new();
    let speed = "2.00 (1.73 to 2.32) times as fast as";
    lab.run(&versions(&lab, ""), &[]).exits(0).prints(speed);
    assert_line_with(&lab.report_text("findings"), speed);
    assert_line_with(&lab.report_text("tables"), "time … 0.50 (0.43 to 0.58)");
    let header = "n,metric,over,level_a,level_b,count,ratio,ci_low,ci_high,p_value\n";
    assert!(lab.read("results/x/ratios.csv").starts_with(header));
    let row = lab.row(
        "ratios.csv",
        &[("metric", "time"), ("level_a", "old"), ("level_b", "new")],
    );
    // The residuals are ±1, and Student's quantile for three degrees of freedom is 3.182446.
    let factor = (3.182446 * (4.0f64 / 3.0 / 4.0).sqrt() / 12.5).exp();
    for (column, right) in [
        ("ratio", 0.5),
        ("ci_low", 0.5 / factor),
        ("ci_high", 0.5 * factor),
    ] {
        assert!((row.number(column) - right).abs() < 1e-6, "{row:?}");
    }
}

#[test]
fn a_check_passes_only_if_its_whole_interval_does() {
    let lab = Lab::new();
    let judge = |keys: &str| {
        let config = versions(
            &lab,
            &format!("[[checks]]\nwhere = {{ n = 'new' }}\n{keys}"),
        );
        let status = lab.run(&config, &["--check"]).status.unwrap();
        format!(
            "{status} {}",
            lab.row("checks.csv", &[("n", "new")]).text("verdict")
        )
    };
    let ratio = |limit| {
        judge(&format!(
            "metric = 'time'\nagainst = {{ n = 'old' }}\n{limit}"
        ))
    };
    assert_eq!(ratio("at_most = 0.6"), "0 supported");
    assert_eq!(ratio("at_most = 0.55"), "3 inconclusive");
    assert_eq!(ratio("at_most = 0.4"), "3 refuted");
    assert_eq!(ratio("at_least = 0.6\nat_most = 2"), "3 refuted");
    assert_eq!(judge("metric = 'bytes'\nat_least = 100"), "0 supported");
    assert_eq!(judge("metric = 'bytes'\nat_least = 101"), "3 inconclusive");
    let header = "n,metric,check,verdict,value,ci_low,ci_high\n";
    assert!(lab.read("results/x/checks.csv").starts_with(header));
    lab.ludometer(&["report", "results/x", "--check"]).exits(3);
}

#[test]
fn a_check_gates_a_score_of_a_game_and_a_contradictory_one_is_refused() {
    let lab = Lab::new();
    let config = |keys: &str| {
        format!(
            "kind = 'snake.scores'\ntrials = 20\n[params]\nsize = 6\nagent = ['random', 'hamilton']\n[[checks]]\n{keys}"
        )
    };
    lab.run(&config("metric = 'score'\nat_least = 20"), &["--check"])
        .exits(3);
    let verdict = |agent| {
        lab.row("checks.csv", &[("agent", agent)])
            .text("verdict")
            .to_owned()
    };
    assert_eq!(
        ["random", "hamilton"].map(verdict),
        ["refuted", "supported"]
    );
    for (keys, message) in [
        ("metric = 'score'", "at_most … at_least"),
        ("metric = 'scor'\nat_most = 1", r#"did you mean "score""#),
        (
            "metric = 'score'\nat_most = 1\nat_least = 2",
            "x.toml … nothing … pass",
        ),
        (
            "metric = 'score'\nat_most = 1\nagainst = { agent = 'greedy' }",
            "greedy",
        ),
    ] {
        lab.run(&config(keys), &[]).exits(2).warns(message);
    }
}
