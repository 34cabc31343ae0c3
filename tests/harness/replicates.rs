//! Replicates: results that are taken over the values of a parameter or an agent's setting.

use std::fs;

use ludometer::{
    Cell, Design, Experiment, Kind, Metric, Param, Plan, Registry, Results, RunOptions, Stream,
    Trial, execute,
};

use crate::common::{Lab, Row, assert_line_with, html_text};

/// Student's quantile for three degrees of freedom, from the tables.
const T_3: f64 = 3.182_446;

/// A command whose `y` is `step` × `run`², and a trial's own 0 or 1. It says `odd` in odd runs.
const CURVE: &str = r#"kind = 'program'
trials = 4
replicates = 'run_id'
command = ['sh', '-c', 'o=false; [ $(({run_id} % 2)) = 1 ] && o=true; echo "{{\"y\": $(({step} * {run_id} * {run_id} + {trial} % 2)), \"odd\": $o}}"']
[params]
run_id = [1, 2, 3, 4]
step = [10, 20]
"#;

/// Snake with a baseline, and an agent whose setting stands for a training seed.
const SNAKE: &str = "kind = 'snake.scores'\ntrials = 10\nreplicates = 'astar.node_cap'
[params]\nsize = 6\nagent = ['greedy', 'astar']\n[agents.astar]\nnode_cap = [1, 2, 4, 50]\n";

fn mean_and_error(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0) / count).sqrt())
}

/// Asserts that `row` has the mean of four `values` in `column`, with Student's interval.
#[track_caller]
fn assert_students(row: &Row, column: &str, values: [f64; 4]) {
    let (mean, error) = mean_and_error(&values);
    assert_eq!(row.number("count"), 4.0);
    for (column, expected) in [
        (column, mean),
        ("ci_low", mean - T_3 * error),
        ("ci_high", mean + T_3 * error),
    ] {
        assert!((row.number(column) - expected).abs() < 1e-4, "{row:?}");
    }
}

fn column_of(rows: &[Row], column: &str, is_wanted: impl Fn(&Row) -> bool) -> Vec<f64> {
    let wanted = rows.iter().filter(|row| is_wanted(row));
    wanted.map(|row| row.number(column)).collect()
}

#[test]
fn means_and_paired_differences_are_students_over_the_replicates() {
    let lab = Lab::new();
    lab.run(CURVE, &[]).exits(0).ran(32);
    let y = lab.row("summary.csv", &[("metric", "y"), ("step", "10")]);
    assert_students(&y, "mean", [10.5, 40.5, 90.5, 160.5]);
    assert!(!y.0.contains_key("run_id"));
    let gap = lab.row("comparisons.csv", &[("metric", "y")]);
    assert_students(&gap, "difference", [10.0, 40.0, 90.0, 160.0]);

    // Eight yeses of sixteen trials would have given 28% to 72%.
    let odd = lab.row("summary.csv", &[("metric", "odd"), ("step", "10")]);
    assert_eq!(
        ["ci_low", "mean", "ci_high"].map(|column| odd.number(column)),
        [0.0, 0.5, 1.0]
    );

    let one = [("metric", "y"), ("step", "20"), ("run_id", "3")];
    assert_eq!(lab.row("replicates.csv", &one).number("mean"), 180.5);
    assert_eq!(lab.table("trials.csv").len(), 32);
    assert_line_with(&lab.read("results/x/charts/y.svg"), "4 replicates");
    assert_line_with(
        &html_text(&lab.read("results/x/report.html")),
        "run_id … replicates",
    );
}

#[test]
fn a_baseline_keeps_its_trials_and_is_compared_as_an_independent_sample() {
    let lab = Lab::new();
    let ran = lab.run(SNAKE, &[]);
    assert!(
        !ran.exits(0).stdout.contains("node_cap ="),
        "{}",
        ran.stdout
    );
    let is_score_of_astar =
        |row: &Row| row.text("metric") == "score" && row.text("agent") == "astar";
    let (astar, astar_error) = mean_and_error(&column_of(
        &lab.table("replicates.csv"),
        "mean",
        is_score_of_astar,
    ));
    let is_greedy = |row: &Row| row.text("agent") == "greedy";
    let (greedy, greedy_error) =
        mean_and_error(&column_of(&lab.table("trials.csv"), "score", is_greedy));
    let baseline = lab.row("summary.csv", &[("metric", "score"), ("agent", "greedy")]);
    assert_eq!(baseline.number("count"), 10.0);

    // Welch's degrees of freedom are from 3 to 12 here.
    let gap = lab.row("comparisons.csv", &[("metric", "score")]);
    assert!((gap.number("difference") - (astar - greedy)).abs() < 1e-9);
    let quantile =
        (gap.number("ci_high") - gap.number("difference")) / astar_error.hypot(greedy_error);
    assert!((2.178..3.183).contains(&quantile), "{quantile}");
    let replay = [
        "replay",
        "results/x",
        "--trial",
        "1",
        "--where",
        "astar.node_cap=4",
    ];
    lab.ludometer(&replay).exits(0);
}

#[test]
fn the_key_and_a_new_value_change_no_stored_trial() {
    let lab = Lab::new();
    let plain = SNAKE.replace("replicates = 'astar.node_cap'", "");
    lab.run(&plain, &[]).exits(0).ran(50);
    let before = lab.reproducible("results/x");
    let trials = lab.read("results/x/trials.csv");
    lab.run(SNAKE, &[]).exits(0).ran(0);
    assert_eq!(lab.read("results/x/trials.csv"), trials);
    assert_eq!(Some(lab.read("results/x/replicates.csv")), before[0]);
    lab.run(&SNAKE.replace("50]", "50, 3]"), &[])
        .exits(0)
        .ran(10);
    lab.run(&plain, &[]).exits(0).ran(0);
    assert_eq!(lab.reproducible("results/x"), before);
    assert!(fs::metadata(lab.path("results/x/replicates.csv")).is_err());
}

#[test]
fn checks_and_claims_rest_on_the_replicates() {
    let lab = Lab::new();
    let judged = "[[checks]]\nmetric = 'y'\nwhere = { step = 10 }\nat_least = 5
        [[checks]]\nmetric = 'y'\nwhere = { step = 20 }\nagainst = { step = 10 }\nat_least = 1.9
        [[claims]]\nmetric = 'y'\nover = 'step'\nis = 'O(n^2)'";
    let config = CURVE.replace("[10, 20]", "[10, 20, 40, 80, 160, 320]") + judged;
    lab.run(&config, &["--check"]).exits(3);
    // Every trial is above 5, but the next replicate need not be.
    let checks = lab.table("checks.csv");
    let verdicts: Vec<&str> = checks.iter().map(|row| row.text("verdict")).collect();
    assert_eq!(verdicts, ["inconclusive", "supported"]);
    assert_eq!(lab.row("claims.csv", &[]).text("over"), "step");
}

#[test]
fn a_failed_trial_of_one_replicate_is_named_and_holds_back_a_pass() {
    let lab = Lab::new();
    let config = CURVE.replace("o=false;", "[ {run_id}{trial} = 23 ] && exit 1; o=false;");
    lab.run(&(config + "[[checks]]\nmetric = 'y'\nat_most = 1e6"), &[])
        .exits(1)
        .warns("Failed … run_id = 2");
    assert_eq!(
        lab.row("checks.csv", &[("step", "10")]).text("verdict"),
        "inconclusive"
    );
    let y = lab.row("summary.csv", &[("metric", "y"), ("step", "10")]);
    assert_eq!([y.number("count"), y.number("failed")], [4.0, 1.0]);
}

#[test]
fn luck_that_all_replicates_share_is_a_caveat_and_widens_a_check() {
    // A cap that is never reached has no effect, so all three replicates play the same games.
    let config = SNAKE
        .replace("[1, 2, 4, 50]", "[1000, 2000, 3000]")
        .replace("'greedy', ", "");
    let lab = Lab::new();
    lab.run(
        &(config + "[[checks]]\nmetric = 'score'\nat_least = 0"),
        &[],
    )
    .exits(0)
    .warns("same random trials");
    let scores = column_of(&lab.table("trials.csv"), "score", |row| {
        row.text("astar.node_cap") == "1000"
    });
    let (mean, error) = mean_and_error(&scores);
    let check = lab.row("checks.csv", &[]);
    assert!(
        (check.number("ci_high") - mean - 1.96 * error).abs() < 0.01,
        "{check:?}"
    );
}

#[test]
fn a_curve_over_replicates_has_a_band_in_place_of_error_bars() {
    let lab = Lab::new();
    lab.run(CURVE, &["--set", "step=[10, 20, 30, 40]"]).exits(0);
    let chart = lab.read("results/x/charts/y.svg");
    assert!(chart.contains("shaded band") && !chart.contains("Bars are"));
    let band = chart.lines().find(|line| line.contains("opacity=\"0.15\""));
    // The outline passes through both ends of each of the four intervals.
    assert_eq!(band.unwrap().matches(',').count(), 8);
}

#[test]
fn table_plot_and_compare_are_over_the_replicates() {
    let lab = Lab::new();
    lab.run(CURVE, &["--out", "a"]).exits(0);
    let reordered = CURVE
        .replace("[1, 2, 3, 4]", "[4, 1, 3, 2]")
        .replace("% 2)), ", "% 2 + {run_id})), ");
    lab.run(&reordered, &["--out", "b"]).exits(0);
    lab.run(
        &CURVE.replace("[1, 2, 3, 4]", "[1, 2, 3, 5]"),
        &["--out", "c"],
    )
    .exits(0);
    let half_width = |other: &str| {
        let changes = lab
            .ludometer(&["compare", "a/x", other, "--json"])
            .exits(0)
            .json();
        let mut changes = changes.as_array().unwrap().iter();
        let y = changes.find(|change| change["metric"] == "y").unwrap();
        y["ci_high"].as_f64().unwrap() - y["difference"].as_f64().unwrap()
    };
    let (_, error) = mean_and_error(&[1.0, 2.0, 3.0, 4.0]);
    assert!((half_width("b/x") - T_3 * error).abs() < 1e-4);
    assert!(half_width("c/x") > 100.0);

    let table = lab
        .ludometer(&["table", "a/x", "--metric", "y", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(table.as_array().unwrap().len(), 2);
    let plot = |x| {
        lab.ludometer(&[
            "plot", "a/x", "c/x", "--metric", "y", "--x", x, "--to", "y.svg",
        ])
    };
    plot("step").exits(0);
    plot("run_id").exits(2).warns("replicates.csv");
}

#[test]
fn a_player_with_replicates_has_one_rating_whose_interval_spans_them() {
    let config = "kind = 'hex.match'\ntrials = 40\nplayers = ['random', 'mcts']\nanchor = 'random'
        replicates = 'playouts'\n[params]\nside = 4\n[agents.mcts]\nplayouts = [1, 2, 8, 200]";
    let lab = Lab::new();
    lab.run(config, &[]).exits(0);
    assert_eq!(lab.table("ratings.csv").len(), 2);
    let rating = lab.row("ratings.csv", &[("player", "mcts")]);
    assert_eq!(rating.number("games"), 320.0);
    let scores = column_of(&lab.table("replicates.csv"), "mean", |row| {
        row.text("metric") == "score"
    });
    let (score, error) = mean_and_error(&scores);
    let elo_per_score = 400.0 / 10f64.ln() / (score * (1.0 - score));
    assert!((rating.number("elo") - 400.0 * ((1.0 - score) / score).log10()).abs() < 1e-6);
    assert!(rating.number("ci_high") - rating.number("elo") > 0.9 * T_3 * error * elo_per_score);
}

#[test]
fn two_agents_with_replicates_meet_value_by_value() {
    let config = "kind = 'hex.match'\ntrials = 2\nreplicates = 'mcts.playouts'
        params = { side = 3, agent = 'mcts', opponent = 'twin' }
        agents.mcts.playouts = [2, 3, 4]\nagents.twin = { base = 'mcts', playouts = [4, 3, 2] }";
    let lab = Lab::new();
    lab.run(config, &[]).exits(0).ran(6);
    assert_eq!(
        lab.row("summary.csv", &[("metric", "score")])
            .number("count"),
        3.0
    );
    lab.run(&config.replace("[4, 3, 2]", "[4, 5]"), &[])
        .exits(2)
        .warns("same values");
}

#[test]
fn designs_that_could_give_no_honest_interval_are_refused() {
    let named = |name: &str| SNAKE.replace("'astar.node_cap'", name);
    for (config, message) in [
        (SNAKE.replace("[1, 2, 4, 50]", "4"), "only one value"),
        (named("'size'"), "only one value"),
        (named("'astar.node_cup'"), "astar.node_cap"),
        (named("'agent'"), "player"),
        (named("5"), "name of a swept"),
        (SNAKE.replace(", 'astar']", "]"), "no cell"),
        (
            format!("{SNAKE}[stop]\nmetric = 'score'\nwithin = 1"),
            "[stop]",
        ),
        (
            format!("{SNAKE}[[charts]]\nmetric = 'score'\nx = 'astar.node_cap'"),
            "is a replicate",
        ),
        (
            format!("{SNAKE}[[checks]]\nmetric = 'score'\nwhere.astar.node_cap = 4\nat_least = 1"),
            "is a replicate",
        ),
    ] {
        Lab::new().run(&config, &[]).exits(2).warns(message);
    }
}

/// A learner whose true mean is 0. Its skill varies between training seeds five times as much as
/// one trial varies about it.
struct Learner {
    skill: f64,
}

/// A number that is close to normal, with a mean of 0 and a standard deviation of 1.
fn normal(stream: &mut Stream) -> f64 {
    (0..12).map(|_| stream.unit() - 0.5).sum()
}

impl Experiment for Learner {
    fn kind() -> Kind {
        Kind::new("learner", "Agents that were trained from different seeds")
            .param(Param::int("study", 0, 0..=10_000))
            .param(Param::int("train_seed", 0, 0..=9).treatment())
            .metric(Metric::number("reward", "Reward", ""))
    }

    fn prepare(cell: &Cell) -> ludometer::Result<Self> {
        let mut training =
            Stream::new(10 * cell.get::<u64>("study") + cell.get::<u64>("train_seed"));
        Ok(Self {
            skill: 5.0 * normal(&mut training),
        })
    }

    fn trial(&self, trial: &mut Trial) -> ludometer::Result<()> {
        let luck = normal(&mut trial.world());
        trial.record("reward", self.skill + luck);
        Ok(())
    }
}

#[test]
fn intervals_cover_the_truth_where_those_of_single_replicates_do_not() {
    let design = Design::new("learner")
        .param("study", 1..=1_000)
        .param("train_seed", 1..=5)
        .replicates("train_seed")
        .trials(10);
    let plan = Plan::new(&design, &Registry::builtin().with::<Learner>()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    execute(&plan, &folder, RunOptions::default()).unwrap();
    let results = Results::read(&folder).unwrap();
    let coverage = |results: &Results| {
        let intervals = results
            .cells()
            .map(|cell| cell.summary("reward").unwrap().interval().unwrap());
        let covering = intervals.filter(|&(low, high)| low <= 0.0 && 0.0 <= high);
        covering.count() as f64 / results.cells().len() as f64
    };
    let [merged, single] = [&results, results.per_replicate()].map(coverage);
    assert!(
        (0.93..0.97).contains(&merged) && single < 0.2,
        "{merged}, {single}"
    );
}
