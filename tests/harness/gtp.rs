//! Hex over GTP, as a client of mock engines and as a server.

use crate::common::{Lab, Ran, in_repo, require_tools};

fn against(lab: &Lab, manner: &str, params: &str, keys: &str) -> Ran {
    let engine = in_repo("tests/fixtures/mock_engine.py");
    let config = format!(
        "kind = 'hex.match'\ntrials = 2\n[params]\nagent = 'engine'\n{params}
         [agents.engine]\ncommand = ['python3', {engine:?}, '{manner}']\nprotocol = 'gtp'\n{keys}"
    );
    lab.run(&config, &["--jobs", "1"])
}

fn mean(lab: &Lab, metric: &str) -> f64 {
    lab.row("summary.csv", &[("metric", metric)]).number("mean")
}

#[test]
fn an_engine_that_resigns_stalls_refuses_or_dies_loses_that_game() {
    require_tools!("python3");
    for (manner, faults, words) in [
        ("resign", 0, None),
        ("stall", 2, Some("timeout … 0.5 s")),
        ("refuse", 2, Some("genmove w … no idea")),
        ("die", 2, Some("out of memory")),
    ] {
        let lab = Lab::new();
        let limit = if manner == "stall" {
            "timeout = 0.5"
        } else {
            ""
        };
        let ran = against(&lab, manner, "side = 5", limit);
        ran.exits(faults / 2);
        if let Some(words) = words {
            ran.warns(words);
        }
        assert_eq!(
            ["losses", "faults", "forfeits"].map(|metric| mean(&lab, metric)),
            [2.0, faults.into(), 0.0]
        );
    }
    let lab = Lab::new();
    against(&lab, "resign", "side = 14", "")
        .exits(1)
        .warns("boardsize 14 14 … unacceptable size");
    assert_eq!(lab.table("trials.csv"), []);
}

#[test]
fn an_engine_is_set_up_once_and_keeps_its_board_through_chatter_and_swaps() {
    require_tools!("python3");
    let lab = Lab::new();
    let keys = "setup = ['param_mock depth {depth}']\ndepth = 3";
    against(
        &lab,
        "chatter",
        "side = 5\nswap = true\nopening = 1\nmove_time = 20",
        keys,
    )
    .exits(0);
    assert_eq!(
        ["faults", "forfeits"].map(|metric| mean(&lab, metric)),
        [0.0; 2]
    );
    let heard = lab.read("heard");
    let greeting = "protocol_version\ntime_settings 0 20 1\nparam_mohex max_time 20\nparam_mohex extend_unstable_search 0\nparam_mock depth 3\nboardsize 5 5\nclear_board\n";
    assert!(
        heard.starts_with(greeting) && heard.matches("param_mock").count() == 1,
        "{heard}"
    );
    assert!(
        heard.contains("genmove w\nclear_board\nparam_game allow_swap 0\nplay w "),
        "{heard}"
    );
    assert!(
        lab.read("results/x/games.sgf")
            .contains(";W[swap-pieces];B[")
    );
}

#[test]
fn a_reply_that_comes_twice_changes_no_game_and_the_engine_is_restarted() {
    require_tools!("python3");
    let play = |manner: &str| {
        let lab = Lab::new();
        against(&lab, manner, "side = 5", "").exits(0);
        (
            lab.table("trials.csv"),
            lab.read("heard").matches("boardsize").count(),
        )
    };
    let (games, starts) = play("chatter");
    assert_eq!(starts, 1);
    for manner in ["stutter", "stutter', 'no-ids"] {
        let (other_games, starts) = play(manner);
        assert_eq!((&other_games, starts), (&games, 4), "{manner}");
    }
    assert_eq!(play("chatter', 'no-ids"), (games, 1));
}

#[test]
fn our_server_plays_our_client() {
    let lab = Lab::new();
    let config = format!(
        "kind = 'hex.match'\ntrials = 10\n[params]\nside = 5\nswap = true\nagent = 'served'\nopponent = 'mcts'
         [agents.served]\ncommand = [{:?}, 'hex', 'gtp', 'mcts', '--seed', '1']\nprotocol = 'gtp'\n[agents.mcts]\nplayouts = 20",
        env!("CARGO_BIN_EXE_ludometer")
    );
    lab.run(&config, &[]).exits(0);
    assert!(mean(&lab, "score") > 0.7 && mean(&lab, "forfeits") == 0.0);
}

#[test]
fn the_server_takes_moves_out_of_turn_and_refuses_nonsense() {
    let talk = [
        ("1 protocol_version", "=1 2"),
        ("boardsize 3 4", "? unacceptable size"),
        ("boardsize 3 3 # as HexGui sends it", "= "),
        ("hexgui-analyze_commands", "= "),
        ("play W a2", "= "),
        ("play white B2\r", "= "),
        ("play b b2", "? illegal move"),
        ("play b d1", "? \"d1\" is not a cell"),
        ("play b c1", "= "),
        ("genmove w", "= c2"),
        ("final_score", "= W+"),
        ("genmove b", "= resign"),
        ("undo", "= "),
        ("final_score", "? cannot score"),
        ("clear_board", "= "),
        ("undo", "? cannot undo"),
        ("param_game allow_swap 1", "= "),
        ("play b b2", "= "),
        ("genmove w", "= swap-pieces"),
        ("genmove", "? syntax error"),
        ("7 dance", "?7 unknown command"),
        ("quit", "= "),
    ];
    let commands = talk.map(|(command, _)| command).join("\n\n");
    let ran = Lab::new().piped(
        &["hex", "gtp", "--seed", "1", "--set", "playouts=5000"],
        &commands,
    );
    let replies: Vec<&str> = ran.exits(0).stdout.split_terminator("\n\n").collect();
    assert_eq!(replies.len(), talk.len(), "{replies:?}");
    for (reply, (command, right)) in replies.into_iter().zip(talk) {
        assert!(reply.starts_with(right), "{command}: {reply}");
    }
}

#[test]
fn the_server_answers_any_line_once() {
    const COMMANDS: &str =
        "play play play genmove reg_genmove undo boardsize showboard final_score";
    const WORDS: &str = "b w b w a1 b1 a2 b2 c3 swap-pieces resign 1 2 3 -1 99999999999999999999 é";
    let mut stream = ludometer::Stream::new(1);
    let mut pick = |words: &'static str| {
        let words: Vec<&str> = words.split(' ').collect();
        words[stream.below(words.len())]
    };
    let line = |id| {
        let words: Vec<&str> = (0..id % 3).map(|_| pick(WORDS)).collect();
        format!("{id} {} {}\n", pick(COMMANDS), words.join(" "))
    };
    let lines: String = (0..20_000).map(line).collect();
    let lab = Lab::new();
    let mut server = lab.command(&["hex", "gtp", "random", "--seed", "1", "--set", "swap=true"]);
    let input = std::fs::File::open(lab.write("in", lines).path("in")).unwrap();
    let ran = Ran::of(server.stdin(input));
    let replies: Vec<&str> = ran
        .exits(0)
        .stdout
        .lines()
        .filter(|line| line.starts_with(['=', '?']))
        .collect();
    assert_eq!(replies.len(), 20_000);
    assert!(
        replies
            .iter()
            .enumerate()
            .all(|(id, reply)| reply[1..].starts_with(&format!("{id} ")))
    );
    assert!(replies.iter().any(|reply| reply.ends_with(" B+")));
}

#[test]
fn a_protocol_must_be_one_of_the_games_and_setup_needs_one_that_sends_it() {
    require_tools!("python3");
    let run = |kind: &str, keys: &str| {
        let config = format!(
            "kind = '{kind}'\ntrials = 1\n[params]\nagent = 'mine'\n\
             [agents.mine]\ncommand = ['python3', 'mine.py']\n{keys}"
        );
        Lab::new().write("mine.py", "").run(&config, &[])
    };
    run("hex.match", "protocol = 'gpt'")
        .exits(2)
        .warns("\"json\" … \"gtp\"");
    run("checkers.match", "protocol = 'gtp'")
        .exits(2)
        .warns("protocol … \"gtp\"");
    for keys in ["setup = 'x'", "protocol = 'JSON'\nsetup = []"] {
        run("hex.match", keys).exits(2).warns("protocol = \"gtp\"");
    }
    run("snake.scores", "setup = 3")
        .exits(2)
        .warns("no … `setup`");
    run("hex.match", "protocol = 'gtp'\nsetup = '# comment'")
        .exits(2)
        .warns("one command … GTP");
}

#[test]
fn naming_the_default_protocol_keeps_stored_results() {
    require_tools!("python3");
    let agent = in_repo("examples/agents/hex_shortest_path.py");
    let config = format!(
        "kind = 'hex.match'\ntrials = 2\n[params]\nside = 3\nagent = 'mine'\n\
         [agents.mine]\ncommand = ['python3', {agent:?}]\n"
    );
    let lab = Lab::new();
    lab.run(&config, &[]).exits(0);
    lab.run(&format!("{config}protocol = 'json'"), &[])
        .exits(0)
        .reused(2);
}
