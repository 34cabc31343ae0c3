//! The kind `match`, whose games a user's referee plays.

use std::collections::BTreeSet;

use crate::common::{Lab, assert_mentions, require_tools};

/// A referee whose players finish as their `elo` settings predict. The first seat gets `edge` more.
const RACE: &str = "import math, random\n\
    def play(players, seed, edge=0):\n    \
    luck = random.Random(f'{seed} {players}')\n    \
    elos = [p['settings'].get('elo', 0) for p in players]\n    \
    elos[0] += edge\n    \
    return [elo * math.log(10) / 400 - math.log(luck.expovariate(1)) for elo in elos]\n";
const A_AGAINST_B: &str = "[params]\nagent = 'a'\nopponent = 'b'\n";

fn config(lab: &Lab, referee: &str, rest: &str) -> String {
    lab.write("referee.py", referee);
    format!("kind = 'match'\nfunction = 'referee.py:play'\n{rest}")
}

fn mean(lab: &Lab, metric: &str) -> f64 {
    lab.row("summary.csv", &[("metric", metric)]).number("mean")
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[test]
fn two_players_swap_seats_on_one_seed() {
    require_tools!("python3");
    let lab = Lab::new();
    lab.write(
        "referee.py",
        "import json, sys\nfor line in sys.stdin:\n    \
         request = json.loads(line)\n    \
         assert request['params'] == {'size': 3}\n    \
         seed, powers = request['seed'], [p['settings'].get('power', 0) for p in request['players']]\n    \
         print(json.dumps({'scores': [seed % 2, 0.5], 'metrics': {'power': powers, 'first': powers[0]}}), flush=True)\n",
    );
    let config = format!(
        "kind = 'match'\ncommand = ['python3', 'referee.py']\n{A_AGAINST_B}size = 3\n[agents.a]\npower = 4"
    );
    lab.run(&config, &["--set", "a.power=6"]).exits(0);
    assert!(
        lab.table("trials.csv")
            .iter()
            .all(|row| row.number("wins") == 1.0 && row.number("losses") == 1.0)
    );
    let means = ["elo", "agent_power", "opponent_power", "first"].map(|metric| mean(&lab, metric));
    assert_eq!(means, [0.0, 6.0, 0.0, 3.0]);
}

#[test]
fn an_sprt_stops_early_with_the_right_decision() {
    require_tools!("python3");
    let lab = Lab::new();
    let rest = format!(
        "trials = 5000\n{A_AGAINST_B}[agents.a]\nelo = [-100, 150]\n[stop]\nsprt = {{ elo0 = 0, elo1 = 50 }}"
    );
    lab.run(&config(&lab, RACE, &rest), &[]).exits(0);
    for (elo, decision) in [("-100", "not_stronger"), ("150", "stronger")] {
        assert_eq!(
            lab.row("stops.csv", &[("a.elo", elo)]).text("decision"),
            decision
        );
    }
}

#[test]
fn ratings_recover_the_true_ones_and_a_new_player_reruns_nothing() {
    require_tools!("python3");
    for (seats, old_cells, new_cells) in [(2, 3, 3), (3, 1, 3)] {
        let lab = Lab::new();
        let rest = |players| {
            format!(
                "seats = {seats}\ntrials = 600\nanchor = 'b'\nplayers = {players}\n[agents.a]\nelo = 200\n[agents.c]\nelo = -100"
            )
        };
        lab.run(&config(&lab, RACE, &rest("['a', 'b', 'c']")), &[])
            .exits(0);
        lab.run(&config(&lab, RACE, &rest("['a', 'new', 'b', 'c']")), &[])
            .exits(0)
            .reused(600 * old_cells)
            .ran(600 * new_cells);
        for (player, elo) in [("a", 200.0), ("b", 0.0), ("c", -100.0), ("new", 0.0)] {
            let row = lab.row("ratings.csv", &[("player", player)]);
            assert_near(row.number("elo"), elo, 25.0);
            assert_eq!(row.number("games"), f64::from(3 * 600 * seats));
        }
    }
}

#[test]
fn a_seats_advantage_is_measured_and_favours_no_player() {
    require_tools!("python3");
    let lab = Lab::new();
    let rest = "seats = 4\ntrials = 1000\nplayers = ['a', 'b', 'c', 'd']\n[params]\nedge = 200";
    lab.run(&config(&lab, RACE, rest), &[]).exits(0);
    let first = lab.row("seats.csv", &[("seat", "1")]);
    let odds = 10f64.sqrt();
    assert_near(first.number("elo"), 150.0, 15.0);
    assert_near(first.number("win_share"), odds / (odds + 3.0), 0.025);
    assert_near(first.number("mean_rank"), 1.0 + 3.0 / (odds + 1.0), 0.05);
    for row in lab.table("ratings.csv") {
        assert_near(row.number("elo"), 0.0, 15.0);
    }
}

#[test]
fn ties_share_their_places_and_a_fault_comes_last() {
    require_tools!("python3");
    let lab = Lab::new();
    let referee = "def play(players):\n    \
        names = [p['name'] for p in players]\n    \
        return {'scores': [name != 'low' for name in names], 'faults': [names.index('broken')]}\n";
    for rows in [true, false] {
        let rest =
            format!("seats = 4\ntrials = 6\nrows = {rows}\nplayers = ['a', 'b', 'low', 'broken']");
        lab.run(&config(&lab, referee, &rest), &["--fresh"])
            .exits(1)
            .warns("24 games by broken");
        for (player, wins, rank) in [
            ("a", 0.5, 1.5),
            ("b", 0.5, 1.5),
            ("low", 0.0, 3.0),
            ("broken", 0.0, 4.0),
        ] {
            let row = lab.row("ratings.csv", &[("player", player)]);
            assert_eq!(
                (row.number("win_share"), row.number("mean_rank")),
                (wins, rank)
            );
        }
        assert!(
            lab.row("ratings.csv", &[("player", "low")])
                .number("ci_high")
                < 0.0
        );
    }
}

#[test]
fn a_large_field_plays_an_even_sample_which_a_new_player_only_adds_to() {
    require_tools!("python3");
    let lab = Lab::new();
    let rest = |count: u32| {
        let names: Vec<String> = (0..count).map(|player| format!("p{player}")).collect();
        format!("seats = 4\ntrials = 1\nplayers = {names:?}")
    };
    lab.run(&config(&lab, RACE, &rest(15)), &[])
        .exits(0)
        .ran(200);
    lab.run(&config(&lab, RACE, &rest(16)), &[])
        .exits(0)
        .ran(50);
    for row in lab.table("ratings.csv") {
        assert_near(row.number("games"), 200.0, 4.0);
    }
}

#[test]
fn ratings_over_replicates_allow_for_their_differences() {
    require_tools!("python3");
    let lab = Lab::new();
    let rest = "seats = 3\ntrials = 300\nplayers = ['a', 'b', 'c']\nanchor = 'b'\nreplicates = 'a.elo'\n[agents.a]\nelo = [-150, -50, 50, 150]";
    lab.run(&config(&lab, RACE, rest), &[]).exits(0);
    let row = lab.row("ratings.csv", &[("player", "a")]);
    assert_eq!(row.number("games"), 3600.0);
    assert!(row.number("ci_high") > 100.0 && row.number("win_share_high") > 0.5);
}

#[test]
fn a_reply_of_the_wrong_shape_fails_only_its_trial() {
    require_tools!("python3");
    let cases = [
        ("[1]", "list of 2 `scores`"),
        ("None", "list of 2 `scores`"),
        ("[1, float('nan')]", "`scores[1]` is NaN"),
        ("[1, float('inf')]", "infinite"),
        ("['1', 0]", "`scores[0]` is not a number"),
        ("{'score': [1, 0]}", "did you mean \"scores\""),
        ("{'scores': [1, 0], 'faults': [2]}", "from 0 to 1"),
        ("{'scores': [1, 0], 'record': 5}", "`record`"),
        ("{'scores': [1, 0], 'metrics': {'x': 'y'}}", "metric `x`"),
        ("{'scores': [1, 0], 'metrics': {'wins': 1}}", "rename it"),
        ("1 / 0", "ZeroDivisionError"),
    ];
    let lab = Lab::new();
    let referee =
        "def play(players, trial, reply):\n    return eval(reply) if trial == 7 else [1, 0]\n";
    let rest = format!(
        "trials = 20\n{A_AGAINST_B}reply = {:?}",
        cases.map(|case| case.0)
    );
    lab.run(&config(&lab, referee, &rest), &[]).exits(1);
    assert_eq!(lab.table("trials.csv").len(), 19 * cases.len());
    for (reply, message) in cases {
        let failure = lab.row("failures.csv", &[("reply", reply)]);
        assert_eq!(failure.number("trial"), 7.0);
        assert_mentions(failure.text("error"), message);
    }
}

#[test]
fn a_config_that_cannot_be_seated_is_refused() {
    let lab = Lab::new();
    for (rest, message) in [
        ("", "`agent` and `opponent`"),
        ("seats = 9", "from 2 to 8"),
        ("seats = 3\nplayers = ['a', 'b']", "at least 3"),
        (
            "seats = 3\nplayers = ['a', 'b', 'c']\n[params]\nagent = 'a'",
            "in place of `agent`",
        ),
        (
            "seats = 3\nplayers = ['a', 'b', 'c']\n[stop]\nsprt = { elo0 = 0, elo1 = 5 }",
            "two seats",
        ),
    ] {
        assert_mentions(
            &lab.run(&config(&lab, RACE, rest), &[]).exits(2).stderr,
            message,
        );
    }
}

#[test]
fn a_referee_that_ignores_its_seed_passes_no_test() {
    require_tools!("python3");
    let lab = Lab::new();
    let referee = "def play(players):\n    return {'scores': [p['name'] == 'a' for p in players], 'record': 'e4'}\n";
    let rest = format!("{A_AGAINST_B}[stop]\nsprt = {{ elo0 = 0, elo1 = 50 }}");
    lab.run(&config(&lab, referee, &rest), &[])
        .exits(0)
        .warns("same records");
    assert_eq!(lab.table("stops.csv")[0].text("decision"), "undecided");
}

/// Runs one of the example referees, into `results/x`.
fn example(name: &str, flags: &[&str]) -> Lab {
    let lab = Lab::new();
    lab.copy_in("examples/referees", ".");
    lab.run(&lab.read(&format!("{name}.toml")), flags)
        .exits(0)
        .warns_of_nothing();
    lab
}

#[test]
fn pig_is_rated_and_any_of_its_records_can_be_read() {
    require_tools!("python3");
    let lab = example("pig", &["--trials", "300"]);
    let elo = |player| lab.row("ratings.csv", &[("player", player)]).number("elo");
    assert!(elo("hold20") > elo("hold10"));
    assert!(lab.row("seats.csv", &[("seat", "1")]).number("ci_low") > 0.0);
    assert_eq!(
        lab.read("results/x/games.txt").matches("Trial ").count(),
        4 * 2 * 3
    );
    let replay = lab.ludometer(&[
        "replay",
        "results/x",
        "--trial",
        "77",
        "--where",
        "player_1=hold20",
    ]);
    let titles = replay
        .exits(0)
        .stdout
        .lines()
        .filter(|line| line.contains(" v. "));
    let firsts: BTreeSet<&str> = titles.filter_map(|title| title.split(' ').next()).collect();
    assert_eq!(firsts, ["hold20", "hold25", "random"].into());
}

#[test]
#[ignore = "needs Python with open_spiel; .ci/run installs it"]
fn open_spiel_plays_games_of_every_sort() {
    let lab = example("spiel", &["--trials", "40"]);
    assert!(lab.table("ratings.csv")[0].number("ci_low") > 0.0);
    let rest = "seats = 3\nplayers = ['a', 'b', 'c']\n[params]\ngame = ['kuhn_poker(players=3)', 'goofspiel(players=3)']";
    lab.run(
        &format!("kind = 'match'\nfunction = 'spiel.py:play'\n{rest}"),
        &[],
    )
    .exits(0);
    assert_eq!(lab.table("ratings.csv").len(), 6);
}

#[test]
#[ignore = "needs Debian's stockfish, and Python with chess; .ci/run installs them"]
fn stockfish_beats_itself_with_more_nodes() {
    let lab = example("uci", &["--trials", "3"]);
    assert!(mean(&lab, "score") > 0.5);
    assert_eq!(
        lab.read("results/x/games.pgn").matches("[Event ").count(),
        6
    );
}
