//! Tests the PDN reader and writer on the notation that people really use, and on malformed files.

use super::super::super::position::Move;
use super::super::super::testing::{RULES, garbled, random_game, random_positions};
use super::record::LINE_WIDTH;
use super::unchecked::MAX_NESTING;
use super::*;

const ANNOTATED: &str = r#"[Event "A \"friendly\" [1]"]
[GameType "21,B,8,8,N1,0"]
{Before the game (or so)} 1.11x15! 22-18 $1 ; to the end of the line 1-0
2. 15-22* (2. 8-11 {worse} (2. 9-13 1-0) 18-14) 2... 25 x 18 ?!
% an escaped line
3. 8- 11(?) 1/2-1/2
"#;

/// For each game in `text`, its moves or its error message.
fn games(text: &str) -> Vec<String> {
    let moves = |record: PdnGame| {
        record
            .moves
            .iter()
            .map(Move::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    };
    read(text)
        .map(|game| game.map_or_else(|problem| problem.to_string(), moves))
        .collect()
}

#[test]
fn comments_variations_and_annotations_are_passed_over() {
    for line_end in ["\n", "\r\n", "\r", " \n\n"] {
        assert_eq!(
            games(&ANNOTATED.replace('\n', line_end)),
            ["11-15 22-18 15x22 25x18 8-11"]
        );
    }
}

#[test]
fn a_game_ends_at_a_result_or_at_the_next_tag() {
    let text = "11-15 1-0 1. 9-13 *\n[Event \"a\"][Event \"b\"] 1. 10-14\n[event \"c\"] 1. C2-D1";
    assert_eq!(games(text), ["11-15", "9-13", "10-14", "9-13"]);
}

#[test]
fn a_title_or_a_remark_between_games_is_no_game() {
    let text = "Club games, 2020-21\n[Event \"a\"] 1. 9-13 1-0 Well played.\n[Event \"b\"] 1. 9-14";
    assert_eq!(games(text), ["9-13", "9-14"]);
}

#[test]
fn a_remark_run_into_a_move_is_dropped() {
    assert_eq!(games("1. 9-13 22-18Whitelostontime. 1-0"), ["9-13 22-18"]);
}

#[test]
fn set_up_positions_need_no_moves_to_divide_them() {
    let text =
        "[Event \"a\"][FEN \"W:W21:B1.\"][Event \"b\"][SetUp \"1\"][FEN \"W:W22:B1\"] 1... 22-18";
    assert_eq!(games(text), ["", "22-18"]);
}

#[test]
fn games_with_no_moves_end_where_their_tags_begin_again() {
    let tags = "[Event \"a\"]\n[Black \"A\"]\n[Result \"*\"]\n\n";
    let found = games(&format!("{tags}{tags}1. 9-18 *"));
    assert!(
        found.len() == 2 && found[1].starts_with("game 2, ply 1 (9-18)"),
        "{found:?}"
    );
}

#[test]
fn a_tag_may_hold_escaped_quotes_and_brackets() {
    for tag in [
        r#"[Event "6\" ] board"]"#,
        r#"[Site "C:\\"]"#,
        r#"[Event "a \"b\" \"]c"]"#,
    ] {
        assert_eq!(
            games(&format!("{tag} [FEN \"B:W21:B1\"] 1. 1-5 *")),
            ["1-5"],
            "{tag}"
        );
    }
}

#[test]
fn a_set_up_among_the_moves_puts_a_new_position_on_the_board() {
    for setup in [
        " /FEN \"W:W30:B2\"/ ",
        "/W:W30:B2/",
        "\n/FEN \"?:W30:B2\"/ 2...",
    ] {
        assert_eq!(
            games(&format!("1. 9-13 22-18{setup} 30-25 2-6 1/2-1/2")),
            ["30-25 2-6"]
        );
    }
    assert_eq!(
        games("1. 9-13 (/FEN \"W:W30:B2\"/ 30-25) 22-18"),
        ["9-13 22-18"]
    );
    assert_eq!(games("1. 9-13 /FEN \"B::\"/ 13-17"), ["13-17"]);
    assert!(games("1. 9-13 /FEN \"B:W30:B2\"/ 2-6 22-18")[0].starts_with("game 1, ply 3 (22-18)"));
}

#[test]
fn the_first_move_shows_whose_turn_a_question_mark_is() {
    let text = "[FEN \"?:W21:B1\"] 21-17 * [FEN \"?:W21:B1\"] 1-5 * [FEN \"?:W21:B1\"] *";
    assert_eq!(games(text), ["21-17", "1-5", ""]);
    let ends: Vec<_> = read_final_positions(text)
        .map(|end| end.map(|position| position.to_string()).ok())
        .collect();
    assert_eq!(
        ends,
        [
            Some("B:W17:B1".to_owned()),
            Some("W:W21:B5".to_owned()),
            None
        ]
    );
}

#[test]
fn a_bad_game_is_named_and_the_next_is_still_read() {
    let deep = format!("1. 9-13 {}", "(".repeat(MAX_NESTING + 1));
    for (bad, problem) in [
        (
            "1. 11-15 22-18 2. 9-13",
            "game 1, ply 3 (9-13): Black must capture: 15x22",
        ),
        (
            "1. 11-15 22-l8",
            "game 1, ply 2 (22-l8): \"22-l8\" is not a move",
        ),
        (
            "1. 1l-15 22-18",
            "game 1, ply 1 (1l-15): \"1l-15\" is not a move",
        ),
        (
            "[FEN \"B:W6,7,14,15:B2\"] 1. 2x18",
            "game 1, ply 1 (2x18): it is ambiguous",
        ),
        (
            "[FEN \"B:W6,77:B2\"] *",
            "game 1: in the FEN tag, there is no square 77",
        ),
        (
            "[GameType \"20\"] 1. 32-28",
            "game 1: this is 10×10 international draughts",
        ),
        (
            "1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 4. 41-37",
            "game 1: this is 10×10",
        ),
        (
            "1. g3-h4 b6-a5",
            "game 1: this is probably another game, such as Russian draughts, to judge by its chess-style",
        ),
        (
            "[FEN \"W:Wa1,Kc3:Bh8\"]*",
            "game 1: this is probably another game",
        ),
        (
            "1. 9-13 /FEN \"W:W77:B1\"/",
            "game 1, ply 2: in the set-up, there is no square 77",
        ),
        (
            "1. 9-13 /FEN \"W:W21:B1\"",
            "game 1, ply 2: a set-up is opened",
        ),
        ("1. 9-13 {oh 22-18", "game 1, ply 2: a comment is opened"),
        (
            "1. 9-13 (1. 9-14 22-18 *",
            "game 1, ply 2: a variation is opened",
        ),
        ("1. 9-13 ) 22-18", "game 1, ply 2: a ) has no matching ("),
        (
            &deep,
            "game 1, ply 2: variations are nested more than 1000 deep",
        ),
    ] {
        let games = games(&format!("{bad}\n[Event \"next\"] 1. 9-14 {{fine}} *"));
        assert!(games[0].starts_with(problem), "{}", games[0]);
        assert_eq!(games[1..], ["9-14"], "{bad}");
    }
}

#[test]
fn a_game_is_written_with_short_captures_unless_ambiguous_and_ends_with_an_asterisk() {
    for (fen, typed, written) in [
        ("B:W11,19,27:B7", "7x16x23x32", "1. 7x32 *"),
        ("B:W6,7,14,15:B2", "2x11x18", "1. 2x11x18 *"),
        ("W:W21:B1", "21-17", "1... 21-17 *"),
    ] {
        let game = read(&format!("[FEN \"{fen}\"] {typed}")).next().unwrap();
        let text = game.unwrap().write(&[], "1-0");
        assert!(text.contains("[Result \"1-0\"]"), "{text}");
        assert_eq!(text.lines().last(), Some(written));
    }
}

#[test]
fn games_survive_a_round_trip() {
    let starts = random_positions(150).flat_map(|start| [start, Position::START]);
    let records: Vec<_> = (0..)
        .zip(starts)
        .map(|(seed, start)| {
            let rules = RULES[seed as usize / 2 % 2];
            PdnGame {
                rules,
                start,
                moves: random_game(rules, start, seed),
            }
        })
        .collect();
    let text: String = records
        .iter()
        .map(|record| record.write(&[("Black", "a \"b\"]\n")], "*"))
        .collect();
    assert!(
        text.lines()
            .all(|line| line.starts_with('[') || line.len() <= LINE_WIDTH)
    );
    assert_eq!(read(&text).collect::<Result<Vec<_>, _>>().unwrap(), records);
}

#[test]
fn garbled_text_gives_legal_games_or_problems() {
    let set_up = "[FEN \"?:W21:B1\"] 1-5/FEN \"W:W30:B2\"/ 30-25 /W::/ c3-d4";
    for text in garbled(ANNOTATED, 20_000).chain(garbled(set_up, 10_000)) {
        for record in read(&text).flatten() {
            assert_eq!(
                read(&record.write(&[], "*")).next(),
                Some(Ok(record)),
                "{text}"
            );
        }
    }
}
