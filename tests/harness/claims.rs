//! Claims in a config, from the sweep to `claims.csv`.

use crate::common::{Lab, assert_line_with, html_text, in_repo};

#[test]
fn a_configs_claim_may_have_two_sizes_or_be_of_the_worst_case() {
    let lab = Lab::new();
    let config = |claim: &str| {
        format!(
            "kind = 'ladders.bfs'\ntrials = 1\n[params]\nside = [4, 8, 16, 32]\ndensity = [0.1, 0.2]\n[[claims]]\nmetric = 'nodes'\n{claim}"
        )
    };
    lab.write(
        "x.toml",
        config("over = ['side', 'density']\nis = 'O(n^2)'"),
    );
    lab.ludometer(&["run", "x.toml"])
        .exits(2)
        .warns("n … side, density");

    if cfg!(unix) {
        // One trial in three does v·e work, and the rest v + e.
        let script = r#"echo "{\"steps\": $(( $3 == 2 ? $1 * $2 : $1 + $2 ))}""#;
        let claim = |is: &str| {
            format!("[[claims]]\nmetric = 'steps'\nover = ['v', 'e']\nstat = 'max'\nis = '{is}'\n")
        };
        let program = "kind = 'program'\ncommand = ['sh', 'work.sh', '{v}', '{e}', '{trial}']\ntrials = 3\nparallel = true\n\
                       [params]\nv = [4, 8, 16, 32, 64]\ne = [4, 8, 16, 32, 64]\n";
        lab.write("work.sh", script).write(
            "y.toml",
            format!("{program}{}{}", claim("Theta(V E)"), claim("O(V + E)")),
        );
        let ran = lab.ludometer(&["run", "y.toml", "--check"]);
        ran.exits(3).prints("worst … steps … Θ(V E) … v and e");
        // Neither size is a rival, so no value of one is compared with another.
        assert!(!ran.stdout.contains("With v = 64"), "{}", ran.stdout);
        lab.ludometer(&["report", "results/y"]).exits(0);
        let claims = lab.csv("results/y/claims.csv");
        let found: Vec<_> = claims
            .iter()
            .map(|row| [row.text("over"), row.text("verdict")])
            .collect();
        assert_eq!(found, [["v|e", "supported"], ["v|e", "refuted"]]);
    }
}

#[test]
fn a_noisy_count_that_is_a_whole_power_above_its_claim_refutes_it() {
    // On a fixed cycle, the snake walks about a quarter of the board's n² cells for each of n² apples.
    let lab = Lab::new();
    let mut config = "kind = 'snake.scores'\ntrials = 20\n[params]\nagent = 'hamilton'\nsize = [4, 6, 8, 12, 16, 24, 32]\n".to_owned();
    for claim in ["O(n^3)", "Theta(n^4)"] {
        config += &format!("[[claims]]\nmetric = 'steps'\nover = 'size'\nis = '{claim}'\n");
    }
    lab.write("x.toml", config);
    lab.ludometer(&["run", "x.toml"]).exits(0);
    let claims = lab.csv("results/x/claims.csv");
    let verdicts: Vec<_> = claims.iter().map(|row| row.text("verdict")).collect();
    assert_eq!(verdicts, ["refuted", "supported"]);
}

#[test]
fn a_searchs_stack_grows_with_its_depth_and_its_empty_heap_refutes_nothing() {
    let lab = Lab::new();
    let shipped = std::fs::read_to_string(in_repo("experiments/checkers-space.toml")).unwrap();
    lab.write(
        "x.toml",
        shipped + "\n[[claims]]\nmetric = 'heap'\nover = 'depth'\nis = 'Theta(d)'\n",
    );
    lab.ludometer(&["run", "x.toml"])
        .exits(0)
        .prints("metric … `stack`");
    let claims = lab.csv("results/x/claims.csv");
    let verdicts: Vec<_> = claims.iter().map(|row| row.text("verdict")).collect();
    assert_eq!(
        verdicts,
        ["supported", "supported", "inconclusive", "inconclusive"]
    );
}

#[test]
fn the_shipped_counts_of_breadth_first_search_settle_its_claims() {
    let lab = Lab::new();
    let config = in_repo("experiments/ladders-bfs.toml");
    lab.ludometer(&["run", config.to_str().unwrap(), "--trials", "1"])
        .exits(0);
    let mut claims = lab.csv("results/ladders-bfs/claims.csv");
    claims.retain(|row| row.text("metric") != "time");
    let found: Vec<_> = claims
        .iter()
        .map(|row| [row.text("search"), row.text("verdict")])
        .collect();
    assert_eq!(
        found,
        [["visited", "supported"], ["tree", "refuted"]].repeat(2)
    );
}

#[test]
fn a_refuted_claim_is_shown_however_many_supported_ones_come_first() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 2\n[params]\nsize = [2, 4, 6, 8, 12]\n\
                  patience = { from = 1_000, to = 1_040 }\nagent = 'hamilton'\n\
                  [[claims]]\nmetric = 'score'\nover = 'size'\nis = 'O(n^2)'\n\
                  [[claims]]\nmetric = 'score'\nover = 'size'\nis = 'O(n)'\nwhere.patience = 1_040";
    lab.run(config, &["--check"])
        .exits(3)
        .prints("refuted … score … O(n)");
    assert_line_with(
        &html_text(&lab.read("results/x/report.html")),
        "40 … 41 … claims.csv",
    );
}
