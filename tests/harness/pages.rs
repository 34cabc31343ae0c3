//! Charts and pages, as far as they can be judged without a browser.

use std::fs;

use crate::common::{Lab, assert_line_with, element_text, has_line_with, html_text};

fn charts(lab: &Lab) -> Vec<String> {
    let files = fs::read_dir(lab.path("results/x/charts"))
        .unwrap()
        .flatten()
        .map(|file| file.path());
    let svgs = files.filter(|path| path.extension().unwrap() == "svg");
    svgs.map(|path| {
        assert!(
            fs::read(path.with_extension("png"))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
        assert!(
            fs::read(path.with_extension("pdf"))
                .unwrap()
                .starts_with(b"%PDF")
        );
        fs::read_to_string(path).unwrap()
    })
    .collect()
}

/// The words by which an answer declares the winner of a match.
pub const IS_STRONGER: &str = "is stronger";

#[test]
fn the_page_opens_with_the_answer_to_what_its_config_asks() {
    let hex = "kind = 'hex.match'\ntrials = 60\n[params]\nside = 5\nopponent = 'random'";
    let claim = "[[claims]]\nmetric = 'steps'\nover = 'size'\nis = 'O(n^2)'";
    let mcts_wins = format!("mcts {IS_STRONGER} … random");
    let cases = [
        (
            format!("{hex}\nagent = 'mcts'\n[agents.mcts]\nplayouts = 50"),
            &*mcts_wins,
        ),
        (format!("{hex}\nagent = 'random'"), "cannot tell … random"),
        (
            format!("{hex}\nagent = 'mcts'\n[agents.mcts]\nplayouts = [4, 8, 16, 32]"),
            "Elo … doubling",
        ),
        (
            "kind = 'snake.scores'\n[params]\nsize = [6, 7, 8]\nagent = ['greedy', 'astar']"
                .to_owned(),
            "size = 8 … score … highest … astar",
        ),
        (
            format!(
                "kind = 'snake.scores'\ntrials = 5\n[params]\nagent = 'hamilton'\nsize = [4, 6, 8, 12, 16, 24]\n{claim}"
            ),
            "game length … O(n²) … refuted … n⁴",
        ),
    ];
    for (config, expected) in cases {
        let lab = Lab::new();
        lab.run(&config, &[]).exits(0);
        let answer = lab.report_text("answer");
        assert_line_with(&answer, expected);
        assert!(lab.index_text().contains(&answer));
    }
}

#[test]
fn capped_trials_are_marked_wherever_their_numbers_are_quoted() {
    let lab = Lab::new();
    let config =
        "kind = 'snake.scores'\ntrials = 20\n[params]\npatience = 12\nagent = ['greedy', 'astar']";
    lab.run(config, &[])
        .exits(0)
        .prints("astar … †")
        .prints("† … capped");
    let page = lab.read("results/x/report.html");
    let capped = 20.0
        * lab
            .row("summary.csv", &[("metric", "looped"), ("agent", "astar")])
            .number("mean");
    for section in ["answer", "findings", "tables"] {
        assert_line_with(&lab.report_text(section), &format!("{capped} capped"));
    }
    assert!(charts(&lab).iter().any(|svg| svg.contains("capped")));
    for word in ["cell", "trial", "capped", "world", "paired"] {
        assert!(page.contains(&format!("<dfn>{word}</dfn>")), "{word}");
    }
}

#[test]
fn a_mean_says_what_it_leaves_out_and_a_late_parameter_has_its_default_beside_other_runs() {
    let lab = Lab::new();
    let race = "kind = 'ladders.race'\ntrials = 500\n";
    lab.write("one.toml", race)
        .write("two.toml", format!("{race}[params]\ndice = [1, 2]"));
    lab.ludometer(&["run", "one.toml", "two.toml"]).exits(0);
    let answer = element_text(&lab.read("results/two/report.html"), "answer").unwrap();
    assert_line_with(&answer, "unfinished");
    let table = |condition| {
        let runs = ["results/one", "results/two"];
        let ran = lab.ludometer(
            &[
                &["table", "--metric", "turns", "--where", condition],
                &runs[..],
            ]
            .concat(),
        );
        ran.exits(0).stdout.clone()
    };
    assert_line_with(&table("dice=2"), "§ … never end");
    assert!(table("dice=1").contains("| one") && !table("dice=1").contains('§'));
}

#[cfg(unix)]
#[test]
fn a_series_whose_trials_all_failed_is_named_where_it_would_have_been() {
    let lab = Lab::new();
    lab.write("p.sh", r#"test "$1" = good && echo "{\"ops\": $2}""#);
    let config = "kind = 'program'\ncommand = ['sh', 'p.sh', '{algo}', '{n}']\ntrials = 2\n\
                  [params]\nalgo = ['good', 'bad']\nn = [1, 2]\n[[charts]]\nmetric = 'ops'";
    lab.run(config, &[]).exits(1);
    let failed_series = "failed … algo = bad";
    assert_line_with(&lab.report_text("answer"), failed_series);
    assert_line_with(&lab.read("results/x/charts/ops.svg"), "bad");
    lab.ludometer(&["table", "results/x"]).prints(failed_series);
}

#[test]
fn an_interval_that_misses_theory_is_named_with_the_size_of_the_miss() {
    let lab = Lab::new();
    lab.run(
        "kind = 'hex.random'\ntrials = 5_000\n[params]\nside = 2",
        &[],
    )
    .exits(0);
    let mean = lab
        .row("summary.csv", &[("metric", "moves")])
        .number("mean");
    let moved = format!("\"moves\": {}", mean + 0.02);
    lab.write(
        "results/x/manifest.json",
        lab.read("results/x/manifest.json")
            .replace("\"moves\": 3.5", &moved),
    );
    lab.ludometer(&["report", "results/x"]).exits(0);
    assert_line_with(
        &lab.report_text("findings"),
        "1 of 2 … exact … 0.02 moves below",
    );
}

#[test]
fn the_page_leads_with_findings_and_the_index_links_it() {
    let lab = Lab::new();
    lab.write("a b#.toml", "kind = 'ladders.race'\ntrials = 2_000_000")
        .ludometer(&["run", "a b#.toml", "--seed", "3"])
        .exits(0);
    let page = lab.read("results/a b#/report.html");
    let answer = element_text(&page, "answer").unwrap();
    assert_line_with(&answer, "seat 1 … wins");
    assert!(answer.contains(" 50."), "{answer}");
    assert_line_with(&html_text(&page), "theory … 50.780%");
    assert!(page.contains("ludometer run 'a b#.toml' --seed 3"));
    assert_eq!(element_text(&page, "caveats"), None);
    assert!(
        lab.read("results/index.html")
            .contains(r#"href="a%20b%23/report.html""#)
    );
}

#[test]
fn a_value_far_from_the_exact_one_stands_out() {
    let lab = Lab::new();
    lab.run(
        "kind = 'hex.random'\ntrials = 5_000\n[params]\nside = 2",
        &[],
    )
    .exits(0);
    lab.write(
        "results/x/manifest.json",
        lab.read("results/x/manifest.json")
            .replace("\"moves\": 3.5", "\"moves\": 3.6"),
    );
    lab.ludometer(&["report", "results/x"])
        .warns("implausible … moves … exact");
    assert_line_with(&lab.report_text("tables"), "far … exact");
}

#[test]
fn charts_survive_one_point_equal_values_and_zeros_on_a_log_axis() {
    let own =
        "[[charts]]\nmetric = 'red_wins'\nx = 'side'\nlog_x = true\nlog_y = true\ntitle = 'Mine'";
    for (sides, trials) in [("1", 1), ("[1]", 50), ("[1, 2, 4, 6, 8, 10]", 1)] {
        let lab = Lab::new();
        lab.run(
            &format!("kind = 'hex.random'\ntrials = {trials}\n[params]\nside = {sides}\n{own}"),
            &[],
        )
        .exits(0);
        let charts = charts(&lab);
        assert!(
            charts
                .iter()
                .all(|svg| !svg.contains("NaN") && !svg.contains("2147483647"))
        );
        let mine = charts.iter().find(|svg| svg.contains("Mine")).unwrap();
        assert_eq!(has_line_with(mine, "0 … log scale"), sides.contains(','));
    }
}

#[test]
fn two_long_sweeps_make_a_heat_map() {
    let lab = Lab::new();
    lab.run("kind = 'ladders.bfs'\ntrials = 1\n[params]\nside = { from = 3, to = 14 }\ndensity = [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5]", &[]).exits(0);
    assert!(
        charts(&lab)
            .iter()
            .any(|svg| has_line_with(svg, "side and density") && svg.contains("#FDE725"))
    );
}

#[test]
fn a_configs_text_stays_text() {
    let lab = Lab::new();
    let nasty = "=</script><svg onload=alert(1)>&\u{1}";
    let name = nasty.replace('\u{1}', "\\u0001");
    let config = format!(
        "kind = 'snake.scores'\ntitle = \"{name}\"\ntrials = 2\n[params]\nsize = 4\nagent = ['greedy', \"{name}\"]
        [agents.\"{name}\"]\nbase = 'astar'\nnode_cap = 9\n[[charts]]\nmetric = 'score'\ntitle = \"{name}\""
    );
    lab.run(&config, &[]).exits(0);
    for text in charts(&lab).into_iter().chain([
        lab.read("results/x/report.html"),
        lab.read("results/index.html"),
    ]) {
        assert!(!text.contains("<svg onload"));
    }
    assert!(lab.read("results/index.html").contains("&lt;/script&gt;"));
    let row = lab.row(
        "comparisons.csv",
        &[("metric", "score"), (&format!("'{nasty}.node_cap"), "9")],
    );
    assert_eq!(row.text("level_b"), format!("'{nasty}"));
}

#[test]
fn the_first_screen_has_the_answer_and_its_chart_and_leaves_definitions_to_the_end() {
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 3\n[params]\nagent = 'hamilton'\nsize = [6, 8, 12, 16, 24]\n\
                  [[claims]]\nmetric = 'score'\nover = 'size'\nis = 'Theta(n^2)'";
    lab.run(config, &[]).exits(0);
    let page = lab.read("results/x/report.html");
    let (first_screen, rest) = page.split_once("</header>").unwrap();
    assert_eq!(first_screen.matches("<figure>").count(), 1);
    assert!(first_screen.contains("Claim: score is Θ(n²)") && !rest.contains("Claim: score"));
    assert!(page.find("<dfn>") > page.find("id=\"tables\""));
    let (before_the_config, _) = page.split_once("id=\"reproduce\"").unwrap();
    let (_, shown) = before_the_config.split_once("<main>").unwrap();
    assert!(!html_text(shown).contains("n^2") && !html_text(shown).contains("Theta"));
    assert!(!page.contains("data:image/png"));

    let tables = lab.report_text("tables");
    assert_line_with(&tables, "0 in every trial … died … looped");
    assert!(!tables.contains("The snake dies"));

    // The score is n² − 1, which drifts by 3% against n². Its axis still runs from a half to 2.
    let chart = lab.read("results/x/charts/claim-score.svg");
    let labels: Vec<&str> = chart.lines().collect();
    assert!(
        labels.contains(&"2.0") || labels.contains(&"2"),
        "{labels:?}"
    );
}
