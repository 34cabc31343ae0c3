//! Tests of how pieces move, and of the board file parsers.

use super::*;
use crate::games::ladders::rules::{Finish, RaceRules};
use crate::games::ladders::testing::{built_in, graph, load, track};
use crate::support::random::Stream;

fn throw(die: u8) -> Throw {
    RaceRules::STANDARD.throws()[usize::from(die) - 1]
}

fn landings(board: &LaddersBoard, piece: PieceState, die: u8) -> Vec<(Landing, f64)> {
    let mut landings = Vec::new();
    board.for_each_landing(piece, throw(die), Finish::Exact, |landing, chance| {
        landings.push((landing, chance))
    });
    landings
}

fn only_landing(board: &LaddersBoard, piece: PieceState, die: u8) -> Landing {
    let [(landing, 1.0)] = landings(board, piece, die)[..] else {
        panic!("there is a choice")
    };
    landing
}

fn as_track(board: LaddersBoard) -> Track {
    let LaddersBoard::Track(track) = board else {
        panic!("not a track")
    };
    track
}

#[test]
fn a_jump_fires_after_a_bounce_but_not_after_a_forfeited_roll() {
    let track = as_track(track(0, 10, &[(2, 8), (8, 3)]));
    assert_eq!(track.after(9, 3, Finish::Bounce), 3);
    assert_eq!(track.after(8, 3, Finish::Exact), 8);
    assert_eq!(track.after(8, 3, Finish::Overshoot), 10);
}

#[test]
fn a_bounce_never_leaves_the_board() {
    assert_eq!(Track::plain(0, 3).after(2, 20, Finish::Bounce), 0);
    assert_eq!(Track::plain(1, 3).after(2, 20, Finish::Bounce), 1);
}

#[test]
fn a_route_shows_each_square_of_a_bounce() {
    let landing = Landing {
        piece: PieceState::on(8),
        wait: 1,
    };
    assert_eq!(
        track(0, 10, &[]).route(PieceState::on(8), throw(4), Finish::Bounce, landing),
        [9, 10, 9, 8]
    );
}

#[test]
fn a_shield_is_picked_up_in_passing_and_stops_one_snake() {
    let board = graph(
        "{id=0}, {id=1, power_up='shield'}, {id=2, snake=0}, {id=3, snake=0}, {id=4, goal=true}",
    );
    assert_eq!(
        only_landing(&board, PieceState::on(0), 2).piece,
        PieceState::on(2)
    );
    assert_eq!(
        only_landing(&board, PieceState::on(2), 1).piece,
        PieceState::on(0)
    );
}

#[test]
fn a_bonus_lengthens_the_next_roll_and_is_spent() {
    let board =
        graph("{id=0}, {id=1, power_up='bonus'}, {id=2}, {id=3}, {id=4}, {id=5, goal=true}");
    let holding = only_landing(&board, PieceState::on(0), 1).piece;
    assert_eq!(
        holding,
        PieceState {
            bonus: true,
            ..PieceState::on(1)
        }
    );
    assert_eq!(only_landing(&board, holding, 1).piece, PieceState::on(4));
}

#[test]
fn a_turn_is_lost_only_by_stopping_and_an_extra_roll_cancels_it() {
    let board = graph(
        "{id=0}, {id=1, event='lose-turn'}, {id=2, power_up='extra-roll'}, \
         {id=3, event='lose-turn'}, {id=4}, {id=5, goal=true}",
    );
    assert_eq!(
        [1, 2, 3, 4].map(|die| only_landing(&board, PieceState::on(0), die).wait),
        [2, 0, 1, 0]
    );
}

#[test]
fn a_goal_ends_the_walk_wherever_it_is_reached() {
    let board = graph("{id=0}, {id=1, goal=true, next=[2]}, {id=2, next=[]}");
    assert_eq!(
        only_landing(&board, PieceState::on(0), 6).piece,
        PieceState::on(1)
    );
}

#[test]
fn each_fork_halves_the_chance_of_a_random_walker() {
    let board = graph(
        "{id=0, next=[1,2]}, {id=1, next=[3,4]}, {id=2, next=[4]}, {id=3}, {id=4}, {id=5, goal=true}",
    );
    let ends: Vec<_> = landings(&board, PieceState::on(0), 2)
        .iter()
        .map(|(landing, chance)| (landing.piece.place, *chance))
        .collect();
    assert_eq!(ends, [(3, 0.25), (4, 0.75)]);
}

#[test]
fn the_three_formats_give_the_same_track() {
    let wanted = as_track(track(1, 9, &[(2, 8), (4, 7), (6, 1)]));
    let toml = "goal = 9\nstart = 1\n[jumps]\n2 = 8\n\"4\" = 7\n6 = 1\n";
    let matrix = "[[-1,-1,-1],\r\n [1,-1,7],\r\n [-1.0,8.0,-1]]\r\n";
    for (name, text) in [
        ("b.toml", toml),
        ("B.JSON", matrix),
        ("b.txt", toml),
        ("b.txt", matrix),
    ] {
        assert_eq!(as_track(load(name, text).unwrap()), wanted, "{name}");
    }
    for csv in [
        "from,to\n2,8\n60,1\n",
        "My board\r\n\r\n To ;Note;FROM\r\n8.0;up; 2\r\n;;\r\n1;;60\r\n",
    ] {
        assert_eq!(
            as_track(load("b.csv", csv).unwrap()),
            as_track(track(0, 100, &[(2, 8), (60, 1)]))
        );
    }
}

#[test]
fn a_board_loads_in_the_shapes_that_people_keep_it_in() {
    let wanted = as_track(track(0, 100, &[(3, 12), (8, 17), (15, 4), (19, 7)]));
    let tables = [
        "Start,End\n3,12\n8,17\n15,4\n19,7",
        "3,12\n8,17\n15,4\n19,7",
        "3 12\r\n8 17\r\n\r\n15  4\r\n19 7\r\n",
        "L,3,12\nL,8,17\nS,15,4\nS,19,7",
        "My board\nid;Destination square;Source square\n1;12;3\n2;17;8\n3;4;15\n4;7;19",
        "type\ttop\tbottom\nLadder\t12\t3\nLadder\t17\t8\nChute\t15\t4\nChute\t19\t7",
        "snake_head,snake_tail,ladder_bottom,ladder_top\n15,4,3,12\n19,7,,\n,,8,17",
        "from,to,from,to\n3,12,15,4\n8,17,19,7",
        "from,to,from.1,to.1\n3,12,15,4\n8,17,19,7",
        "from,to,from_row,to_row\n3,12,1,2\n8,17,1,2\n15,4,2,1\n19,7,2,1",
        "Snakes,,Ladders,\nStart,End,Start,End\n15,4,3,12\n19,7,8,17",
        "Snakes and ladders\n3 12\n8 17\n15 4\n19 7",
        "Snakes\n15 4\n19 7\n\nLadders:\n3 12\n8 17",
        "Ladders\nfrom to\n3 12\n8 17\n\nSnakes\nfrom to\n15 4\n19 7",
        "goal,100\nfrom,to\n3,12\n8,17\n15,4\n19,7",
    ];
    let others = [
        r#"[{"start": 3, "end": 12}, {"start": 8, "end": 17}, {"start": 15, "end": 4}, {"start": 19, "end": 7}]"#,
        r#"{"snakes": {"15": "4", "19": "7"}, "ladders": {"3": "12", "8": "17"}}"#,
        r#"{"snakes": [[15, 4], [19, 7]], "ladders": [[3, 12], [8, 17]]}"#,
        r#"{"3": 12, "8": 17, "15": 4, "19": 7}"#,
        "[[3, 12], [8, 17], [15, 4], [19, 7]]",
        r#"{"size": 10, "cellSize": 60, "jumps": [{"from_row": 1, "to_row": 2, "from": 3, "to": 12}, [8, 17], [15, 4], [19, 7]]}"#,
        r#"{"name": "x", "boardSize": 10, "board": {"Snakes": [{"head": 15, "tail": 4}, {"startPos": 19, "endPos": 7}],
            "Ladders": [{"bottom": 3, "top": 12}, ["L", 8, 17]]}}"#,
        "goal = 100\n[snakes]\n15 = 4\n19 = 7\n[ladders]\n3 = 12\n8 = 17",
    ];
    let lists = [
        "Ladders (up):\n* 3 -> 12\n* 8 -> 17\n\nSnakes (down):\n* 15 -> 4\n* 19 -> 7",
        "Ladders: 3-12, 8-17\r\nSnakes: 15–4, 19-7\r\n",
        "Snakes (2): 15→4; 19→7. Ladders (2): 3 to 12 and 8 to 17",
        "Ladder 1: 3 => 12\nLadder 2: 8 => 17\nSnake 1: 15 => 4\nSnake 2: 19 => 7",
        "1. 3->12 (ladder)\n2. 15->4 (snake)\n3. 8->17 (ladder)\n4. 19->7 (snake)",
        "snakes = {15: 4, 19: 7}\nladders = [(3, 12), (8, 17)]",
        "2\n15 4\n19 7\n2\n3 12\n8 17\n",
        "1\n2\n3 12\n8 17\n2\n15 4\n19 7\n2\nAda\nBob\n",
    ];
    for text in tables.into_iter().chain(others).chain(lists) {
        let found = file::load("b.txt", None, || Ok(text))
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(found.warnings(&RaceRules::STANDARD), [""; 0], "{text}");
        assert_eq!(as_track(found.board), wanted, "{text}");
    }
    let two_pairs = load("b.json", "[[3, 12], [15, 4]]").unwrap();
    assert_eq!(
        as_track(two_pairs),
        as_track(track(0, 100, &[(3, 12), (15, 4)]))
    );
}

#[test]
fn a_likely_mistake_gets_a_warning() {
    let wall: String = (11..=16).map(|square| format!("{square},1\n")).collect();
    let cases = [
        ("S,4,15\nL,3,12", "the snake from 4 to 15 goes up"),
        (
            r#"{"ladders": [[12, 3]]}"#,
            "the ladder from 12 to 3 goes down",
        ),
        (
            "Ladders\n3 12\n8 17\nSnakes\n4 15",
            "the snake from 4 to 15 goes up",
        ),
        (
            r#"{"snakes": {"head": 15}, "ladders": [[3, 12]]}"#,
            r#"ignoring "head", which a board does not use"#,
        ),
        (
            "goal = 100\nstart = 1\n[jumps]\n1 = 38",
            "the jump on square 1 is never taken",
        ),
        (
            "2 1\n13 22\n18 27\n15 4",
            "line 1 is read as the numbers of ladders and snakes",
        ),
        (
            "3 0\n13 22\n18 27\n15 4",
            "line 1 is read as a jump from 3 to 0",
        ),
        (
            "30 2\n13 22\n15 4",
            "if it is a count of the 2 jumps below it",
        ),
        ("von,nach\n3,12", r#"from column "von" to column "nach""#),
        ("goal,30\nfrom,to\n3,12", "line 1 looks like a goal"),
        ("30\n3 12\n15 4", "line 1 looks like a goal"),
        (
            "spaces = [{ id = 1, at = [0, 0] }, { id = 2, goal = true }]",
            "space 2 has no `at`",
        ),
        (
            "spaces = [{ id = 1, at = [0, 0] }, { id = 2, at = [0, 0], goal = true }]",
            "spaces 1 and 2 have the same `at`",
        ),
        (
            &wall,
            "squares 17, 18, 19, 20, 21, 22 and 78 more can never be reached",
        ),
        (
            "spaces = [{id=0, next=[2]}, {id='lost'}, {id=2, goal=true}]",
            "space lost can never be reached",
        ),
        (
            "spaces = [{id=0}, {id=1, snake=2}, {id=2}, {id=3, goal=true}]",
            "the snake from 1 to 2 goes up",
        ),
    ];
    for (text, expected) in cases {
        let warnings = file::load("b.txt", None, || Ok(text))
            .unwrap()
            .warnings(&RaceRules::STANDARD);
        assert!(
            warnings.len() == 1 && warnings[0].contains(expected),
            "{warnings:?}"
        );
    }
    for name in file::names() {
        assert_eq!(
            file::load(name, None, || Ok(""))
                .unwrap()
                .warnings(&RaceRules::STANDARD),
            [""; 0]
        );
    }
}

#[test]
fn a_bad_board_is_refused_with_its_line_and_the_cause() {
    let spaces = |middle| {
        format!(
            "[[spaces]]\nid = 'start'\n[[spaces]]\n{middle}\n[[spaces]]\nid = 'home'\ngoal = true"
        )
    };
    let cases: [(&str, &str, &str); _] = [
        ("b.toml:3:", "goal = 10\n[jumps]\n2 = 11", "off the board"),
        ("b.toml:3:", "goal = 10\n[jumps]\n-1 = 3", "off the board"),
        (
            "b.toml:4:",
            "goal = 10\n[jumps]\n2 = 5\n2 = 6",
            "square 2 has two jumps",
        ),
        (
            "b.toml:4:",
            "goal = 10\n[jumps]\n2 = 5\n02 = 6",
            "square 2 has two jumps",
        ),
        ("b.toml:3:", "goal = 10\n[jumps]\n10 = 3", "from the goal"),
        (
            "b.toml:4:",
            "goal = 10\n[jumps]\n2 = 3\nstart = 1",
            "put other keys above",
        ),
        ("b.toml:2:", "goal = 10\nstart = 10", "before the goal"),
        ("b.toml:1:", "goal = 99999999999", "1,000,000"),
        (
            "b.toml:2:",
            "goal = 10\n[jump]\n2 = 3",
            "unknown field `jump`",
        ),
        ("b.toml:", "", "needs a last square"),
        ("b.csv:3:", "from,to\n2,5\n3,101", "--goal"),
        ("b.csv:3:", "from,to\n2,5\n2,6", "two jumps, to 5 and to 6"),
        ("b.csv: line 2:", "from,to\n2.5,5", "not a whole number"),
        ("b.json:2:", "[[-1,-1],\n[-1]]", "must be square"),
        (
            "b.json:4:",
            "[[-1,\n-1],\n[-1,\n5]]",
            "row 2, column 2: the jump from 2 to 5 is off",
        ),
        ("b.json:1:", "[[1,-1],\n[-1,-1]]", "from the goal"),
        ("b.json:2:", "[[-1,-1],\n[-1,0.5]]", "not a whole number"),
        (
            "b.json:2:",
            "[[-1,-1],\n[-1,null]]",
            "matrix of whole numbers",
        ),
        (
            "b.json:",
            r#"{"goal": 30.5, "snakes": [[9, 2]]}"#,
            "needs a whole number",
        ),
        (
            "b.json:",
            r#"[{"snake_head": 15, "snake_tail": 4, "ladder_bottom": 3, "ladder_top": 12}]"#,
            "more than one start and end",
        ),
        ("b.json:", "[]", "no jump was found; JSON can hold"),
        ("b.json:", r#"{"tiles": [{"id": 1}]}"#, "no jump was found"),
        (
            "b.json:",
            r#"{"snakes": {"9": 2, "9": 3}}"#,
            "square 9 has two jumps",
        ),
        (
            "b.json:",
            r#"{"snakes": [[9, 2], [8]]}"#,
            "item 2 of a list is not two whole numbers",
        ),
        ("b.json:", r#"[{"top": 9, "bottom": 2}]"#, "add its type"),
        ("b.json:", "[[3, 12], [8, 170]]", "--goal"),
        (
            "b.json:",
            r#"{"snakes": {"from": [27], "to": [1]}}"#,
            "no jump was found",
        ),
        ("b.csv:", "from,3,27\nto,22,1", "needs a row for each"),
        ("b.csv:", "1,3,12\n2,8,17", "has numbers in 3 columns"),
        (
            "b.csv:",
            "L,n/a,12\nL,8,17\nS,15,4",
            "the first row has one square",
        ),
        ("b.csv: line 2:", "S,15,4\nL,3,x\nL,8,17", "not a number"),
        (
            "b.toml:5:",
            &spaces("id = 1\nnext = ['hom']"),
            "unknown successor \"hom\"; did you mean \"home\"?",
        ),
        (
            "b.toml:4:",
            &spaces("id = 1\nsnake = 'start'\nladder = 'home'"),
            "two jumps",
        ),
        (
            "b.toml:4:",
            &spaces("id = 1\ngoal = true\nsnake = 'start'"),
            "is a goal",
        ),
        (
            "b.toml:4:",
            &spaces("id = 'start'"),
            "two spaces have the id",
        ),
        ("b.toml:4:", &spaces("id = 1\nat = [nan, 0]"), "coordinates"),
        (
            "b.toml:5:",
            &spaces("id = 1\npower_up = 'sword'"),
            "expected one of `shield`",
        ),
        ("b.toml:", "spaces = []", "no space is a goal"),
        (
            "b.txt:2:",
            "Ladders: 3-12\nSnakes: 15-4, 19",
            "not part of a jump",
        ),
        ("b.txt:2:", "Ladders: 3-12\nSnakes: 150-4", "off the board"),
        (
            "b.txt:3:",
            "1\n3 12\n2\n15 4",
            "a count of 2, but the list below it has 1",
        ),
        (
            "b.txt:1:",
            "30\n1\n3 12\n1\n15 4",
            "a number of boards or a goal",
        ),
    ];
    for (place, text, cause) in cases {
        let message = load(place.split(':').next().unwrap(), text)
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(place) && message.contains(cause),
            "{text}\n{message}"
        );
    }
}

#[test]
fn no_damage_to_a_file_makes_a_parser_panic() {
    let samples = [
        ("b.toml", include_str!("classic.toml")),
        ("b.toml", include_str!("forks.toml")),
        ("b.json", "[[-1,-1,-1],\n [1,-1,7],\n [-1,8,-1]]"),
        ("b.csv", "from,to\n2,8\n60,1\n"),
        ("b.csv", "L 2 8\nS 60 1\n"),
        (
            "b.json",
            r#"{"size": 10, "snakes": {"60": 1}, "ladders": [[2, 8], {"from": 3, "to": 9}]}"#,
        ),
    ];
    let fragments = [
        "",
        "0",
        "-",
        "99999999999",
        "[",
        "]",
        "[]",
        ",",
        "\n",
        "=",
        "\"",
        "é",
        ".",
        "e9",
    ];
    let mut stream = Stream::new(1);
    let mut accepted = 0;
    for (name, sample) in samples.into_iter().cycle().take(8_000) {
        let mut text = sample.to_owned();
        for _ in 0..=stream.below(3) {
            let start = text.floor_char_boundary(stream.below(text.len()));
            let end = text.ceil_char_boundary(start + stream.below(4));
            text.replace_range(start..end, fragments[stream.below(fragments.len())]);
        }
        accepted += usize::from(load(name, &text).is_ok());
    }
    assert!((100..7_000).contains(&accepted), "{accepted}");
}

#[test]
fn the_forks_board_shows_every_feature() {
    let LaddersBoard::Graph(graph) = built_in("forks") else {
        panic!("it is a graph")
    };
    let has = |feature: &dyn Fn(&graph::Space) -> bool| graph.spaces.iter().any(feature);
    assert!(has(&|space| space.next.len() > 1) && has(&|space| space.event.is_some()));
    for is_snake in [true, false] {
        assert!(has(&|space| space
            .jump
            .is_some_and(|jump| jump.is_snake == is_snake)));
    }
    for power_up in [PowerUp::Shield, PowerUp::Bonus, PowerUp::ExtraRoll] {
        assert!(has(&|space| space.power_up == Some(power_up)));
    }
}
