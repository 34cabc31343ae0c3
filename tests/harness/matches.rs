//! Matches with users' agents: faults, repeats, openings, clocks and an agent's own numbers.

use serde_json::Value;

use crate::agents::{CHECKERS, HEX, lab_with};
use crate::common::{Lab, Ran, Row, assert_line_with, has_line_with, html_text, require_tools};

const RUN: [&str; 2] = ["run", "x.toml"];
const SELF_PLAY: &str = "kind = 'hex.match'\n[params]\nside = 4\nagent = 'mine'\nopponent = 'mine'";

fn summary(lab: &Lab, metric: &str) -> Row {
    lab.row("summary.csv", &[("metric", metric)])
}

fn total(lab: &Lab, metric: &str) -> f64 {
    lab.table("trials.csv")
        .iter()
        .map(|row| row.number(metric))
        .sum()
}

fn with(lab: &Lab, flags: &[&str]) -> Ran {
    lab.ludometer(&[&RUN[..], flags].concat())
}

#[test]
fn a_crash_loses_its_game_for_good_whatever_the_order_of_trials() {
    require_tools!("python3");
    let lab = lab_with(HEX, "fault = 'crash'\none_in = 2");
    with(&lab, &["--jobs", "1"])
        .exits(1)
        .warns("the run continues")
        .warns("out of ideas");
    let faults = total(&lab, "faults");
    let first = lab.reproducible("results/x");
    assert!(
        faults > 5.0 && faults <= total(&lab, "losses") && total(&lab, "opponent_faults") == 0.0
    );
    assert_eq!(lab.table("failures.csv").len() as f64, faults);
    assert_eq!(
        ["count", "failed"].map(|column| summary(&lab, "score").number(column)),
        [12.0, 0.0]
    );
    lab.ludometer(&RUN).exits(1).ran(0);
    lab.ludometer(&["report", "results/x"])
        .exits(1)
        .warns("lost … crash");
    with(&lab, &["--fresh", "--jobs", "4"]).exits(1);
    assert_eq!(lab.reproducible("results/x"), first);
    // Some of these shares have only a trial in which it crashes at once.
    for shard in 1..=12 {
        with(
            &lab,
            &[
                "--shard",
                &format!("{shard}/12"),
                "--out",
                &format!("shard{shard}"),
            ],
        );
    }
    let merged = Lab::new();
    for shard in 1..=12 {
        merged.copy_in(
            lab.path(&format!("shard{shard}")).to_str().unwrap(),
            "results",
        );
    }
    merged.ludometer(&["report", "results/x"]).exits(1);
    assert_eq!(merged.reproducible("results/x"), first);
}

#[test]
fn a_child_that_makes_an_illegal_move_may_be_a_reply_behind_and_is_replaced() {
    require_tools!("python3");
    for fault in ["lag", "cheat"] {
        let lab = lab_with(HEX, &format!("fault = '{fault}'"));
        with(&lab, &["--jobs", "1", "--trials", "3"])
            .exits(0)
            .warns("illegal … trial 1");
        assert_eq!(total(&lab, "forfeits"), 6.0);
        assert_eq!(lab.read("pids").lines().count(), 6, "{fault}");
        assert_line_with(
            &html_text(&lab.read("results/x/report.html")),
            "mine against",
        );
    }
}

#[test]
fn a_reply_too_many_at_the_end_of_a_game_does_not_spoil_the_next() {
    require_tools!("python3");
    let game = "kind = 'hex.match'\n[params]\nside = 1\nagent = 'mine'\nopponent = 'random'";
    let lab = lab_with(game, "fault = 'stutter'");
    with(&lab, &["--jobs", "1", "--trials", "3"])
        .exits(0)
        .warns("mine … more replies");
    assert_eq!(
        ["wins", "faults", "forfeits"].map(|metric| total(&lab, metric)),
        [3.0, 0.0, 0.0]
    );
}

#[test]
fn an_agent_that_is_always_a_little_late_loses_every_game() {
    require_tools!("python3");
    let game = "kind = 'hex.match'\n[params]\nside = 5\nagent = 'mine'\nopponent = 'random'";
    let lab = lab_with(&format!("{game}\nmove_time = 0.001"), "fault = 'overrun'");
    with(&lab, &["--trials", "2"])
        .exits(1)
        .warns("mine … move_time");
    assert_eq!(
        ["losses", "faults"].map(|metric| total(&lab, metric)),
        [4.0, 4.0]
    );
}

#[test]
fn trials_before_an_agents_first_move_are_played_again_once_it_has_made_one() {
    require_tools!("python3");
    let lab = lab_with(HEX, "");
    let script = "echo >> starts; [ $(wc -l < starts) -gt 4 ] && exec python3 bot.py";
    let config = lab.read("x.toml").replace(
        "'python3', '-E', 'bot.py'",
        &format!("'sh', '-c', '{script}'"),
    );
    lab.run(&config, &["--jobs", "1"]).exits(0).ran(12);
    assert_eq!(lab.table("failures.csv"), []);
}

#[test]
fn an_agent_that_never_moves_is_a_failure_and_no_loser() {
    require_tools!("python3");
    let lab = lab_with(HEX, "fault = 'crash'");
    with(&lab, &["--trials", "500"])
        .exits(1)
        .warns("gave up … mine");
    assert_eq!(summary(&lab, "score").number("count"), 0.0);
}

#[test]
fn only_a_raised_limit_plays_a_time_out_again() {
    require_tools!("python3");
    let lab = lab_with(HEX, "fault = 'wait'\none_in = 8\ntimeout = 0.5");
    lab.ludometer(&RUN).exits(1).warns("timeout … 0.5 s");
    let late = lab
        .table("trials.csv")
        .iter()
        .filter(|row| row.number("faults") > 0.0)
        .count();
    assert!(late > 0);
    // Without --reuse, a check of the stored games would have to meet the short limit too.
    with(
        &lab,
        &[
            "--reuse",
            "--set",
            "mine.timeout=0.4",
            "--set",
            "mine.start_timeout=200",
        ],
    )
    .exits(1)
    .ran(0);
    lab.write("go", "");
    with(&lab, &["--set", "mine.timeout=300"])
        .exits(0)
        .ran(late as u64);
    assert_eq!(total(&lab, "faults"), 0.0);
    lab.ludometer(&["report", "results/x"]).exits(0);
}

#[test]
fn each_side_has_its_own_forfeits_and_may_resign() {
    require_tools!("python3");
    let game = "kind = 'hex.match'\n[params]\nside = 3\nagent = 'random'\nopponent = 'mine'";
    let lab = lab_with(game, "fault = 'cheat'");
    lab.ludometer(&RUN).exits(0);
    assert_eq!(
        ["forfeits", "opponent_forfeits", "first_wins"].map(|metric| total(&lab, metric)),
        [0.0, 24.0, 12.0]
    );
    let score = summary(&lab, "score");
    assert!(score.number("ci_high") == 1.0 && (0.7..0.8).contains(&score.number("ci_low")));
    with(&lab, &["--set", "mine.fault=resign"]).exits(0);
    assert_eq!(
        ["wins", "opponent_forfeits"].map(|metric| total(&lab, metric)),
        [24.0, 0.0]
    );
}

#[test]
fn one_pair_played_over_and_over_is_one_pair_of_evidence() {
    require_tools!("python3");
    let has_repeats = |lab: &Lab| has_line_with(&lab.caveats(), "distinct");
    let lab = lab_with(SELF_PLAY, "[stop]\nsprt = { elo0 = 0, elo1 = 50 }");
    with(&lab, &["--trials", "200"])
        .exits(0)
        .warns("1 distinct pair … `opening`");
    assert!(has_repeats(&lab));
    let elo = summary(&lab, "elo");
    let stop = lab.row("stops.csv", &[]);
    assert!(
        elo.number("count") == 200.0 && elo.number("ci_high") > 400.0,
        "{elo:?}"
    );
    assert_eq!(
        [stop.text("decision"), stop.text("pairs")],
        ["undecided", "0 0 1 0 0"]
    );

    lab.write("book", "a1\nb2 c3\nd4\n");
    with(&lab, &["--trials", "30", "--set", "opening=book"]).warns("3 distinct pairs");
    let frail = lab_with(SELF_PLAY, "fault = 'crash'\none_in = 2");
    frail.ludometer(&RUN).exits(1);
    assert!(!has_repeats(&frail), "the agent's seed varies these games");
    // Seeded openings coincide on so small a board, and so do seeded agents' games.
    with(&lab, &["--trials", "50", "--set", "opening=1"]).exits(0);
    assert!(!has_repeats(&lab));
    lab.run(
        "kind = 'hex.match'\n[params]\nside = 2\nopponent = 'mcts'",
        &[],
    )
    .exits(0)
    .warns_of_nothing();
}

#[test]
fn a_second_pass_through_a_file_of_positions_narrows_no_interval() {
    let lab = Lab::new();
    lab.write(
        "fens",
        "B:W21-32:B1-12\nB:W18,24,27:B6,9,12\nW:WK1,30:B9,10,K20\n",
    );
    let config = "kind = 'checkers.search'\n[params]\ndepth = [3, 4]\nposition = 'fens'";
    let found = |trials| {
        let ran = lab.run(config, &["--trials", trials]);
        let nodes = lab.row("summary.csv", &[("metric", "nodes"), ("depth", "4")]);
        let p_value = lab
            .row("comparisons.csv", &[("metric", "nodes")])
            .number("p_value");
        (ran, nodes.number("ci_low"), p_value)
    };
    let once = found("3");
    let often = found("30");
    often.0.warns("3 distinct positions");
    assert!((once.1 - often.1).abs() < 1e-6 && (once.2 - often.2).abs() < 1e-6);
}

#[test]
fn a_file_of_openings_is_read_as_people_write_it() {
    let lab = Lab::new();
    let config = "kind = 'checkers.match'\ntrials = 3\ngames = 'all'\n[params]\nagent = 'random'\nopening = 'book'";
    let games = |book: &str| {
        lab.write("book", book).run(config, &[]).exits(0);
        let lines = lab.read("results/x/games.pdn");
        lines
            .lines()
            .filter(|line| line.starts_with('1') || line.starts_with("[FEN"))
            .map(|line| line[..9].to_owned())
            .collect::<Vec<_>>()
    };
    let starts = games("11-15 23-19\nW:W21-32:B1-8\n");
    assert!(starts.contains(&"1. 11-15 ".to_owned()) && starts.contains(&"[FEN \"W:W".to_owned()));
    assert_eq!(lab.count_legal_games("results/x/games.pdn"), 6);
    assert_eq!(
        games("\u{feff}# Old Faithful\r\n1. 11-15, 23-19,\r\n\r\n11-15 23-19\r\n\"W:W21-32:B1-8\"")
            [0],
        starts[0]
    );
    lab.write("book", "11-15\n\n11-15 11-16")
        .run(config, &[])
        .exits(2)
        .warns("x.toml:6: … book … line 3 … move 2");
    lab.run("kind = 'hex.match'\n[params]\nside = 3\nopening = 9", &[])
        .exits(2)
        .warns("x.toml:4:11 … 9 … fewer");
}

#[test]
fn a_sweep_of_both_seats_is_warned_of_and_a_base_may_be_a_program() {
    require_tools!("python3");
    let lab = lab_with(SELF_PLAY, "fault = ['none', 'resign']");
    let remedy = "base = \"mine\"";
    with(&lab, &["--dry-run"]).warns(&format!("both sides … {remedy}"));
    let game = SELF_PLAY.replace("agent = 'mine'", "agent = 'new'");
    let lab = lab_with(
        &game,
        "count = 'nodes'\n[agents.new]\nbase = 'mine'\nfault = 'resign'",
    );
    assert!(!lab.ludometer(&RUN).exits(0).stderr.contains(remedy));
    assert_eq!(
        ["losses", "agent_nodes"].map(|metric| total(&lab, metric)),
        [24.0, 48.0]
    );
}

#[test]
fn an_agents_numbers_are_summed_and_its_standard_error_is_kept() {
    require_tools!("python3");
    let lab = lab_with(
        HEX,
        "fault = 'mutter'\ncount = 'nodes time'\n[[charts]]\nmetric = 'agent_nodes'",
    );
    with(&lab, &["--logs"])
        .exits(0)
        .warns("agent_time … left out");
    let log = lab.read("results/x/logs/mine.log");
    assert_eq!(total(&lab, "agent_nodes"), 2.0 * log.lines().count() as f64);
    assert!(
        log.contains("[trial 7] move 2\n") && lab.path("results/x/charts/agent_nodes.svg").exists()
    );
    let header = "side,swap,agent,opponent,mine.fault,mine.count,trial,score,wins,draws,losses,forfeits,plies,\
                  faults,opponent_forfeits,opponent_faults,first_wins,agent_nodes\n";
    assert!(lab.read("results/x/trials.csv").starts_with(header));
}

#[test]
fn an_agent_is_told_its_trial_seat_time_and_the_moves_so_far() {
    require_tools!("python3");
    let lab = lab_with(&format!("{CHECKERS}\nmove_time = 30"), "");
    Ran::of(
        lab.command(&["run", "x.toml", "--trials", "1"])
            .env("TRANSCRIPT", "told"),
    )
    .exits(0)
    .prints("clock … repeated");
    let told: Vec<Value> = lab
        .read("told")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let seats = told
        .iter()
        .filter(|message| message["type"] == "start" && message["trial"] == 1)
        .map(|message| &message["seat"]);
    assert_eq!(seats.collect::<Vec<_>>(), [0, 1]);
    assert!(told[1]["time"] == 30.0 && told[1]["moves"].as_array().unwrap().len() == 8);
}

#[test]
fn an_agents_own_clock_takes_the_place_of_the_shared_one_on_both_sides() {
    require_tools!("python3");
    for (shared, own, expected) in [
        ("", "move_time = 20", Some(20.0)),
        ("move_time = 30", "move_time = 20", Some(20.0)),
        ("move_time = 30", "move_time = 0", None),
        ("[agents.random]\nmove_time = 30", "", None),
    ] {
        let game = "kind = 'hex.match'\n[params]\nside = 3\nagent = 'mine'";
        let lab = lab_with(&format!("{game}\n{shared}"), own);
        let mut command = lab.command(&["run", "x.toml", "--trials", "1"]);
        Ran::of(command.env("TRANSCRIPT", "told"))
            .exits(0)
            .prints("time odds");
        let told = lab.read("told");
        let messages = told.lines().map(|line| serde_json::from_str(line).unwrap());
        let requests: Vec<Value> = messages
            .filter(|message: &Value| message["type"] == "move")
            .collect();
        assert!(requests.len() >= 4);
        for request in requests {
            assert_eq!(request["time"].as_f64(), expected, "{shared} {own}");
        }
    }
}

#[test]
fn a_built_in_agents_own_clock_is_swept_and_reruns_no_other_cell() {
    let lab = Lab::new();
    let config = "kind = 'hex.match'\ntrials = 1\n[params]\nside = 5\nagent = ['mcts', 'random']";
    lab.run(config, &[]).exits(0).ran(2);
    let with_odds = format!("{config}\n[agents.mcts]\nmove_time = [0.001, 0.04]");
    lab.run(&with_odds, &[]).exits(0).ran(2).reused(1);
    // Load can only lengthen a search, so a lower bound on its time is safe.
    let slow = [("metric", "agent_time"), ("mcts.move_time", "0.04")];
    assert!(lab.row("measurements.csv", &slow).number("mean") > 0.015);
    lab.run(&with_odds.replace("0.04", "-1"), &[]).exits(2);
}

#[test]
fn a_new_or_changed_checkpoint_runs_only_its_own_cells() {
    require_tools!("python3");
    let game = "kind = 'hex.match'\n[params]\nside = 3\nagent = 'mine'";
    let lab = lab_with(game, "inputs = 'models/{side}-{seed}.pt'\nseed = [1, 2]");
    lab.write("models/3-1.pt", "a").write("models/3-2.pt", "b");
    with(&lab, &["--trials", "2"]).exits(0).ran(4);
    let three = ["--trials", "2", "--set", "mine.seed=[1,2,3]"];
    with(&lab, &three).exits(2).warns("3-3.pt");
    lab.write("models/3-3.pt", "c");
    with(&lab, &three).exits(0).ran(2).reused(4);
    lab.write("models/3-1.pt", "retrained");
    with(&lab, &three).exits(0).ran(2).reused(4);
}

#[test]
fn a_state_that_lists_the_moves_is_not_sent_with_a_second_copy() {
    require_tools!("python3");
    let lab = lab_with(
        "kind = 'hex.match'\n[params]\nside = 3\nopening = 2\nagent = 'mine'",
        "",
    );
    Ran::of(
        lab.command(&["run", "x.toml", "--trials", "1"])
            .env("TRANSCRIPT", "told"),
    )
    .exits(0);
    let transcript = lab.read("told");
    let requests: Vec<Value> = transcript
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|message| message["type"] == "move")
        .collect();
    assert_eq!(requests[0]["state"]["moves"].as_array().unwrap().len(), 2);
    assert!(requests.iter().all(|request| request["moves"].is_null()));
}

#[test]
fn a_clock_replaces_the_default_budget_of_a_search() {
    let lab = Lab::new();
    let seconds_per_move = |game: &str, params: &str| {
        let config = format!("kind = '{game}.match'\ntrials = 1\n[params]\n{params}");
        let ran = lab.run(&config, &["--fresh"]);
        // A busy machine can make a move late, but nothing else may go wrong.
        let failures = lab.table("failures.csv");
        ran.exits(i32::from(!failures.is_empty()));
        for failure in failures {
            assert_line_with(failure.text("error"), "move_time");
        }
        assert_eq!(total(&lab, "forfeits"), 0.0, "{params}");
        lab.row("measurements.csv", &[("metric", "agent_time")])
            .number("mean")
    };
    // These searches have no other limit, so they end only because the clock stops them.
    // Load can only lengthen them, so a lower bound on their time is safe.
    for agent in ["minimax", "alphabeta", "tuned", "mcts"] {
        let params = format!("agent = '{agent}'\nmove_time = 0.02");
        assert!(seconds_per_move("checkers", &params) > 0.002, "{agent}");
    }
    assert!(seconds_per_move("hex", "side = 6\nmove_time = 0.05") > 0.02);
}

#[test]
fn a_search_under_a_clock_keeps_a_limit_that_the_config_gives_and_plays_well() {
    for (game, agent, limit) in [
        ("checkers", "minimax", "depth = 4"),
        ("checkers", "alphabeta", "depth = 4"),
        ("checkers", "tuned", "depth = 4"),
        ("checkers", "mcts", "playouts = 100"),
        ("hex", "mcts", "playouts = 500"),
    ] {
        // If the clock replaced the limit, each move would take 50 minutes.
        let config = format!(
            "kind = '{game}.match'\ntrials = 1\nagents.{agent}.{limit}
             params = {{ agent = '{agent}', move_time = 3_000 }}"
        );
        let lab = Lab::new();
        lab.run(&config, &[]).exits(0);
        assert!(summary(&lab, "score").number("mean") >= 0.5, "{config}");
    }
}

#[test]
fn an_agent_that_overruns_its_clock_and_its_reserve_loses() {
    require_tools!("python3");
    let lab = lab_with(&format!("{HEX}\nmove_time = 0.1"), "fault = 'wait'");
    with(&lab, &["--trials", "1"])
        .exits(1)
        .warns("move_time … 0.21 s");
    assert_eq!(total(&lab, "faults"), 2.0);
}

#[test]
fn a_sweep_of_a_setting_names_its_best_as_a_pick_and_has_the_others_as_level_lines() {
    let lab = Lab::new();
    let config =
        "kind = 'hex.match'\ntrials = 10\n[params]\nside = [3, 4]\nagent = ['mcts', 'alphabeta']
        opponent = 'random'\n[agents.mcts]\nplayouts = [2, 4, 8]
        [[charts]]\nmetric = 'score'\nx = 'mcts.playouts'\nseries = 'side'";
    lab.run(config, &[]).exits(0).prints("best of 4");
    let chart = lab.read("results/x/charts/score.svg");
    assert_line_with(&chart, "flat line");
    assert_line_with(&chart, "side = 4, alphabeta");
}
