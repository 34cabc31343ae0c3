//! `--check` does not pass on values that a program left out, that were equal only by chance, or
//! that a count failed to see.

use std::process::Command;

use crate::common::{Lab, Ran, require_tools};

/// Runs `script` as `sh p.sh {n} ARGUMENT` with `--check`, and returns the verdict in `table`, which
/// the exit status must agree with.
fn verdict(lab: &Lab, script: &str, argument: &str, config: &str, table: &str) -> String {
    let command = format!("command = ['sh', 'p.sh', '{{n}}', '{argument}']");
    let config = format!("kind = 'program'\n{command}\n{config}");
    let ran = lab.write("p.sh", script).run(&config, &["--check"]);
    let verdict = lab.row(table, &[]).text("verdict").to_owned();
    ran.exits(if verdict == "supported" { 0 } else { 3 });
    verdict
}

fn check(lab: &Lab, script: &str, argument: &str, config: &str) -> String {
    let config = format!("params.n = 1\n{config}");
    verdict(lab, script, argument, &config, "checks.csv")
}

fn assert_every_output_says(lab: &Lab, text: &str) {
    for output in [
        lab.ludometer(&["report", "results/x"]).stderr,
        lab.read("results/x/report.html"),
        lab.read("results/index.html"),
        lab.ludometer(&["table", "results/x"]).stdout,
    ] {
        assert!(output.contains(text), "{output}");
    }
}

/// A script that prints `cost`, except that even trials run `otherwise`.
fn cost_in_odd_trials(otherwise: &str) -> String {
    format!(r#"if [ $(($2 % 2)) = 0 ]; then {otherwise}; else echo "{{\"cost\": $2}}"; fi"#)
}

#[test]
fn trials_with_no_value_hold_back_a_pass_in_every_output() {
    let config = "trials = 10\nchecks = [{ metric = 'cost', at_most = 50 }]";
    for otherwise in [
        r#"echo '{"cost": 9999}'; echo 'did not converge'"#,
        r#"echo '{"cost": null}'"#,
    ] {
        let lab = Lab::new();
        let script = cost_in_odd_trials(otherwise);
        assert_eq!(check(&lab, &script, "{trial}", config), "inconclusive");
        assert_every_output_says(&lab, "5 of 10 trials did not report");
    }
    let complete = cost_in_odd_trials(r#"echo '{"cost": 3}'"#);
    assert_eq!(
        check(&Lab::new(), &complete, "{trial}", config),
        "supported"
    );
}

#[test]
fn trials_with_no_value_leave_a_stop_rule_undecided_and_a_refutation_standing() {
    let lab = Lab::new();
    let config = "trials = 70\nstop = { metric = 'cost', within = 50 }
                  checks = [{ metric = 'cost', at_most = 1 }]";
    let script = cost_in_odd_trials("true");
    assert_eq!(check(&lab, &script, "{trial}", config), "refuted");
    assert_eq!(lab.row("stops.csv", &[]).text("decision"), "undecided");
}

#[test]
fn sizes_with_no_value_hold_back_a_claim() {
    let script = r#"if [ $1 -gt $2 ]; then echo 'gave up'; else echo "{\"ops\": $1}"; fi"#;
    let config = "trials = 2\nparams.n = [10, 20, 40, 80, 160, 320]
                  claims = [{ metric = 'ops', over = 'n', is = 'O(n)' }]";
    let claim = |lab: &Lab, largest| verdict(lab, script, largest, config, "claims.csv");
    assert_eq!(claim(&Lab::new(), "320"), "supported");
    let lab = Lab::new();
    assert_eq!(claim(&lab, "160"), "inconclusive");
    assert_every_output_says(&lab, "No value with n = 320");
}

#[test]
fn a_value_that_a_kind_omits_by_design_can_pass() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 200\nparams = { size = 4, agent = 'greedy' }
                  checks = [{ metric = 'steps_to_fill', at_most = 1000 }]";
    lab.run(config, &["--check"]).exits(0);
    let summary = lab.row("summary.csv", &[("metric", "steps_to_fill")]);
    assert!(summary.number("count") < 200.0);
}

#[test]
fn equal_values_without_a_seed_are_exact_only_if_nothing_else_varies() {
    let rules = "trials = 30\nstop = { metric = 'bad', within = 1 }
                 checks = [{ metric = 'bad', at_most = 0.001 }]";
    // `$$` is the shell's process id, which differs between trials.
    for (generator, other_number, expected, decision) in [
        ("echo 1", "1", "supported", "precise"),
        ("echo $$", "1", "inconclusive", "undecided"),
        ("echo 1", "$$", "inconclusive", "undecided"),
    ] {
        let lab = Lab::new();
        let script = format!(r#"echo "{{\"bad\": 0, \"other\": {other_number}}}""#);
        let config = format!("generator = ['sh', '-c', '{generator}']\n{rules}");
        assert_eq!(check(&lab, &script, "fixed", &config), expected);
        assert_eq!(lab.row("stops.csv", &[]).text("decision"), decision);
    }
}

#[test]
fn a_check_on_one_player_of_a_round_robin_covers_all_its_pairings() {
    let lab = Lab::new();
    let run = |players: &str, only: &str| {
        let config = format!(
            "kind = 'hex.match'\nplayers = [{players}]\ntrials = 30\nparams.side = 4\n\
             [[checks]]\nmetric = 'score'\nwhere = {{ {only} }}\nat_least = 0.6"
        );
        lab.run(&config, &["--check"])
    };
    // `alphabeta` beats `random`, and loses to `expert`.
    let in_the_middle = "'expert', 'alphabeta', 'random'";
    run(in_the_middle, "agent = 'alphabeta'")
        .exits(2)
        .warns("skip … agent = expert, opponent = alphabeta … first in `players`");
    run(in_the_middle, "agent = 'alphabeta', opponent = 'random'").exits(0);
    run("'alphabeta', 'expert', 'random'", "agent = 'alphabeta'").exits(3);
    let checks = lab.table("checks.csv");
    let verdicts: Vec<&str> = checks.iter().map(|row| row.text("verdict")).collect();
    assert_eq!(verdicts, ["refuted", "supported"]);
}

#[test]
fn a_heap_that_misses_mapped_memory_at_one_size_passes_no_check_at_another() {
    require_tools!("valgrind");
    let source = "#include <stdlib.h>\n#include <string.h>\n#include <sys/mman.h>
        int main(int count, char **words) {
            long n = atol(words[1]);
            char *held = malloc(1000);
            memset(mmap(0, n, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, n);
            return !held;
        }";
    let lab = Lab::new();
    lab.write("map.c", source);
    Ran::of(
        Command::new("cc")
            .arg(lab.path("map.c"))
            .arg("-o")
            .arg(lab.path("map")),
    )
    .exits(0);
    let run = |sizes: &str| {
        let config = format!(
            "kind = 'program'\ntrials = 2\ncommand = ['./map', '{{n}}']\nmeasure = 'heap'
             params.n = {sizes}
             checks = [{{ metric = 'heap', at_most = 100_000, where = {{ n = 1000 }} }}]"
        );
        lab.run(&config, &["--check"])
    };
    run("[1000]").exits(0);
    run("[1000, 6_000_000]").exits(3);
    assert_every_output_says(&lab, "is not to be trusted here");
}
