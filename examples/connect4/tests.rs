use ludometer::{Design, check_game};

use super::*;

#[test]
fn the_rules_are_sound() {
    let sizes = Design::new("connect4.match")
        .param("width", [4, 7, 9])
        .param("height", [4, 6]);
    check_game::<Connect4>(sizes).unwrap();
}

fn sequences(game: &Connect4, plies: u32) -> u64 {
    let after = |column| {
        let mut next = game.clone();
        next.play(column);
        sequences(&next, plies - 1)
    };
    match plies {
        0 => 1,
        _ if game.outcome().is_some() => 0,
        _ => game.legal_moves().into_iter().map(after).sum(),
    }
}

/// OEIS A090224. Columns first fill at the sixth ply, and games first end at the seventh.
#[test]
fn there_are_as_many_openings_as_published() {
    assert_eq!(
        [7, 8].map(|plies| sequences(&Connect4::new(7, 6), plies)),
        [823_536, 5_673_234]
    );
}
