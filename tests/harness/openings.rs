//! Files of openings and of positions: their formats, and the order in which trials take them.

use std::collections::BTreeSet;

use crate::common::Lab;

const HEX: &str = "kind = 'hex.match'\ngames = 'all'\n[params]\nside = 5\nopening = 'book'";

/// The first move of each pair, cell by cell.
fn first_moves(lab: &Lab, agents: &str, flags: &[&str]) -> Vec<String> {
    lab.run(
        &format!("{HEX}\nagent = {agents}"),
        &[flags, &["--fresh"]].concat(),
    )
    .exits(0);
    let games = lab.read("results/x/games.sgf");
    games
        .split("\n;B[")
        .skip(1)
        .step_by(2)
        .map(|moves| moves[..2].to_owned())
        .collect()
}

#[test]
fn a_sorted_book_is_shuffled_by_the_seed_alone_and_used_up_before_it_repeats() {
    let lab = Lab::new();
    let book = "abcde"
        .chars()
        .flat_map(|column| (1..=5).map(move |row| format!("{column}{row}")))
        .collect::<Vec<_>>();
    lab.write("book", book.join("\n"));
    let taken = first_moves(
        &lab,
        "['random', 'alphabeta']",
        &[
            "--trials",
            "50",
            "--jobs",
            "3",
            "--set",
            "alphabeta.depth=1",
        ],
    );
    let order = &taken[..25];
    assert_ne!(order, book);
    assert_eq!(BTreeSet::from_iter(order), BTreeSet::from_iter(&book));
    assert_eq!(taken, [order; 4].concat());
    assert_eq!(
        first_moves(&lab, "'random'", &["--trials", "7", "--jobs", "1"]),
        order[..7]
    );
    assert_ne!(
        first_moves(&lab, "'random'", &["--trials", "25", "--seed", "2"]),
        order
    );
}

#[test]
fn an_index_column_is_no_stone() {
    let lab = Lab::new();
    for (book, expected) in [
        ("1 c3 d4\n2 b2 a5", ["b2", "c3"]),
        ("0,c3\n1,b2", ["b2", "c3"]),
        ("17\tc3\n4\tb2", ["b2", "c3"]),
        ("1. c3 2. d4\n1. b2", ["b2", "c3"]),
        ("0 13\n1 7", ["b2", "c3"]),
        ("13 1\n7 2", ["b2", "c3"]),
        ("1\n2", ["a1", "b1"]),
    ] {
        let mut taken = first_moves(lab.write("book", book), "'random'", &["--trials", "2"]);
        taken.sort();
        assert_eq!(taken, expected, "{book}");
    }
    for ambiguous in ["1 13\n2 7\n3 9", "c3 d4 1\nb2 2"] {
        lab.write("book", ambiguous)
            .run(HEX, &[])
            .exits(2)
            .warns("delete … column");
    }
}

#[test]
fn each_game_of_a_pdn_file_is_an_opening() {
    let lab = Lab::new();
    let config = "kind = 'checkers.match'\ntrials = 4\ngames = 'all'\n[params]\nagent = 'random'\nopening = 'b.pdn'";
    let book = "[FEN \"B:W21-31:B1-11\"] *\n[FEN \"B:W22-32:B2-12\"] *\n\
                [Event \"Old Faithful\"]\n1. 11-15 {best}\n23-19 2. 8-11 *\n\
                [FEN \"W:W21-24:B1-4\"]\n1... 21-17 2. 1-5 *";
    lab.write("b.pdn", book).run(config, &[]).exits(0);
    let games = lab.read("results/x/games.pdn");
    for start in [
        ":B1,2,3,4,5,6,7,8,9,10,11\"]",
        ":B2,3,4,5,6,7,8,9,10,11,12\"]",
        "\n1. 11-15 23-19 2. 8-11 ",
        ":B1,2,3,4\"]\n1... 21-17 2. 1-5 ",
    ] {
        assert_eq!(games.matches(start).count(), 2, "{start} in {games}");
    }
    lab.write("b.pdn", "1. 11-15 *\n1. 11-20 *")
        .run(config, &[])
        .exits(2)
        .warns("b.pdn … game 2");
}

#[test]
fn a_short_search_of_a_sorted_file_sees_both_halves() {
    let lab = Lab::new();
    // Black is a man down in the first half, and a man up in the second.
    let behind = (1..=12).map(|square| format!("B:W31,32:B{square}\n"));
    let ahead = (21..=32).map(|square| format!("B:W{square}:B1,2\n"));
    lab.write("fens", behind.chain(ahead).collect::<String>());
    let config = "kind = 'checkers.search'\n[params]\ndepth = 1\nposition = 'fens'";
    let is_ahead = |trials| {
        lab.run(config, &["--trials", trials]).exits(0);
        lab.table("trials.csv")
            .iter()
            .map(|row| row.number("value") > 0.0)
            .collect::<Vec<_>>()
    };
    assert_eq!(BTreeSet::from_iter(is_ahead("10")).len(), 2);
    assert_eq!(is_ahead("24"), [[false; 12], [true; 12]].concat());
}
