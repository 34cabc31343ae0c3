//! Snake from the outside: configs, agents in other languages, and `play`.

mod common;

use common::{Lab, assert_line_with, in_repo, require_tools};

fn config(trials: u32, rest: &str) -> String {
    format!("kind = \"snake.scores\"\ntrials = {trials}\n[params]\n{rest}\n")
}

fn mean(lab: &Lab, cell: (&str, &str), metric: &str) -> f64 {
    lab.row("summary.csv", &[cell, ("metric", metric)])
        .number("mean")
}

#[test]
fn every_game_ends_in_just_one_way() {
    let lab = Lab::new();
    lab.run(
        &config(
            60,
            "size = 6\nagent = [\"greedy\", \"astar-forward\", \"celltree\"]",
        ),
        &[],
    )
    .exits(0);
    let mut totals = [0.0; 3];
    for game in lab.table("trials.csv") {
        let endings = ["won", "died", "looped"].map(|ending| game.number(ending));
        assert_eq!(endings.iter().sum::<f64>(), 1.0);
        let won = game.number("score") == 35.0;
        assert_eq!(endings[0] == 1.0, won);
        assert_eq!(
            game.text("steps_to_fill"),
            if won { game.text("steps") } else { "" }
        );
        for (total, ending) in totals.iter_mut().zip(endings) {
            *total += ending;
        }
    }
    assert!(totals.iter().all(|&total| total > 0.0), "{totals:?}");
}

#[test]
fn the_fixed_cycle_has_its_exact_mean_beside_it_where_theory_holds() {
    let lab = Lab::new();
    lab.run(&config(200, "size = [9, 10]\nagent = \"hamilton\""), &[])
        .exits(0);
    let steps = |size| lab.row("summary.csv", &[("size", size), ("metric", "steps")]);
    assert_eq!(
        (steps("10").number("exact"), steps("9").text("exact")),
        (2_524.5, "")
    );
    assert!((steps("10").number("mean") - 2_524.5).abs() < 40.0);
}

#[test]
fn whether_greedy_starts_optimally_depends_on_its_tie_break() {
    let lab = Lab::new();
    // The shares of games with a longer route, from an independent implementation.
    let expected = [
        ("longer-axis", 0.0),
        ("fixed", 0.014),
        ("random", 0.035),
        ("straight", 0.092),
    ];
    let ties = expected.map(|(tie_break, _)| tie_break);
    lab.run(
        &config(4_000, &format!("[agents.greedy]\ntie_break = {ties:?}")),
        &[],
    )
    .exits(0);
    for (tie_break, share) in expected {
        let longer = 1.0 - mean(&lab, ("greedy.tie_break", tie_break), "first_four_optimal");
        assert!(
            (longer - share).abs() <= 3.0 * (share / 4_000.0).sqrt(),
            "{tie_break}: {longer}"
        );
    }
}

#[test]
fn astar_capped_at_one_node_plays_the_very_games_that_greedy_does() {
    let lab = Lab::new();
    lab.run(
        &config(
            50,
            "agent = [\"greedy\", \"astar\"]\n[agents.astar]\nnode_cap = 1",
        ),
        &[],
    )
    .exits(0);
    let games = lab.table("trials.csv");
    let (greedy, astar) = games.split_at(50);
    for (greedy, astar) in greedy.iter().zip(astar) {
        assert_eq!(greedy.text("steps"), astar.text("steps"));
        assert_eq!(astar.text("nodes"), astar.text("steps"));
    }
}

#[test]
fn following_the_tail_by_the_largest_f_scores_less_than_by_a_stretched_path() {
    let lab = Lab::new();
    let rest =
        "agent = \"tail-chase\"\n[agents.tail-chase]\nlong_path = [\"stretched\", \"largest-f\"]";
    lab.run(&config(40, rest), &[]).exits(0);
    let [stretched, largest_f] =
        ["stretched", "largest-f"].map(|path| mean(&lab, ("tail-chase.long_path", path), "score"));
    assert!(
        stretched > 96.0 && (55.0..90.0).contains(&largest_f),
        "{stretched} and {largest_f}"
    );
}

#[test]
fn boards_that_cannot_be_played_are_refused_before_any_trial() {
    let lab = Lab::new();
    let odd = config(
        1,
        "size = [8, 9]\nagent = \"mine\"\n[agents.mine]\nbase = \"celltree\"",
    );
    lab.run(&odd, &[]).exits(2).warns("x.toml:4: … even");
    lab.run(&config(1, "size = 129"), &[]).exits(2).warns("128");
    assert!(!lab.path("results/x/summary.csv").exists());
    lab.ludometer(&["play", "snake", "celltree", "--set", "size=9"])
        .exits(2)
        .warns("8 … 10");
}

#[cfg(unix)]
mod external {
    use super::*;

    fn run_agent(lab: &Lab, trials: u32, params: &str, script: &str) {
        let rest = format!("{params}\n[agents.mine]\ncommand = [\"python3\", \"agent.py\"]");
        lab.write("agent.py", script)
            .run(&config(trials, &rest), &["--jobs", "1"])
            .exits(0);
    }

    /// A program that logs what it is sent, and answers with a Python expression.
    fn answering(expression: &str) -> String {
        format!(
            "import json, sys\n\
             for line in sys.stdin:\n \
              print(line, end='', file=open('log', 'a'))\n \
              sent = json.loads(line)\n \
              if sent['type'] == 'move': print(json.dumps({{'move': {expression}}}), flush=True)\n"
        )
    }

    #[test]
    fn the_example_agent_beats_greedy() {
        require_tools!("python3");
        let lab = Lab::new();
        let script = std::fs::read_to_string(in_repo("examples/agents/snake.py")).unwrap();
        run_agent(
            &lab,
            15,
            "size = 8\nagent = [\"greedy\", \"mine\"]",
            &script,
        );
        let [greedy, mine] = ["greedy", "mine"].map(|agent| mean(&lab, ("agent", agent), "score"));
        assert!(mine > greedy + 3.0, "{mine} against {greedy}");
        assert_eq!(mean(&lab, ("agent", "mine"), "forfeits"), 0.0);
    }

    #[test]
    fn a_program_with_greedys_rule_plays_greedys_games() {
        require_tools!("python3");
        let lab = Lab::new();
        let nearest = "min(sent['legal'], key=lambda move: sum(abs(at + step - goal) for at, step, goal in zip(\
             sent['state']['body'][0], dict(up=(0, -1), right=(1, 0), down=(0, 1), left=(-1, 0))[move], \
             sent['state']['apple'])))";
        let params =
            "size = 6\nagent = [\"greedy\", \"mine\"]\n[agents.greedy]\ntie_break = \"fixed\"";
        run_agent(&lab, 10, params, &answering(nearest));
        let games = lab.table("trials.csv");
        let results = |games: &[common::Row]| -> Vec<_> {
            games
                .iter()
                .map(|game| (game.number("score"), game.number("steps")))
                .collect()
        };
        assert_eq!(results(&games[..10]), results(&games[10..]));

        let log = lab.read("log");
        assert!(
            log.lines()
                .next()
                .unwrap()
                .contains(r#""params":{"size":6,"tail":"vacates""#),
            "{log}"
        );
        let end = format!(
            r#"{{"type":"end","outcome":"died","score":{}}}"#,
            games[10].text("score")
        );
        assert_eq!(
            log.lines().find(|line| line.contains("end")),
            Some(end.as_str())
        );
    }

    #[test]
    fn an_illegal_move_loses_the_game_and_is_counted() {
        require_tools!("python3");
        for expression in ["'up'", "'sideways'", "7"] {
            let lab = Lab::new();
            run_agent(&lab, 3, "agent = \"mine\"", &answering(expression));
            for metric in ["died", "forfeits"] {
                assert_eq!(mean(&lab, ("agent", "mine"), metric), 1.0, "{expression}");
            }
        }
    }
}

#[test]
fn an_agent_watched_through_a_pipe_plays_to_the_end() {
    let ran = Lab::new().ludometer(&["play", "snake", "celltree", "--set", "size=6"]);
    assert_line_with(ran.exits(0).last_line(), "wins … 35 apples");
}

#[test]
fn a_typed_illegal_move_says_why_and_costs_nothing() {
    let lab = Lab::new();
    let play = |moves: &str| lab.piped(&["play", "snake", "--set", "size=2", "--seed", "1"], moves);
    // On this board two of the four moves are legal, and clockwise is always one of them.
    let won = play(&" UP \r\nright\r\ndown\r\nleft\r\n".repeat(4));
    won.exits(0).prints("wins … 3 apples");
    play("up\nup\n")
        .exits(0)
        .prints("wall")
        .prints("legal moves")
        .prints("unfinished");
    play("north\n")
        .exits(0)
        .prints("north … direction")
        .prints("0 apples … 0 steps");
}
