//! Undo, hints, resignation and saving in the terminal's `play`.

use crate::common::{Lab, Ran, require_tools};

fn play(lab: &Lab, arguments: &str, typed: &str) -> Ran {
    let arguments: Vec<&str> = ["play"].into_iter().chain(arguments.split(' ')).collect();
    lab.piped(&arguments, typed)
}

/// The moves of a saved game of Hex.
fn sgf_moves(lab: &Lab, file: &str) -> String {
    lab.read(file).lines().last().unwrap().to_owned()
}

#[test]
fn undo_takes_back_a_persons_move_and_the_agents_reply() {
    let lab = Lab::new();
    let typed = "undo\nc3\nsave first\nundo\nsave none\nc3\nsave again\n";
    play(&lab, "hex human random --set side=5 --seed 1", typed)
        .exits(0)
        .prints("no move … take back")
        .prints("2 moves … taken back");
    assert_eq!(sgf_moves(&lab, "none.sgf"), ")");
    assert!(sgf_moves(&lab, "first.sgf").starts_with(";B[c3];W["));
    assert_eq!(sgf_moves(&lab, "again.sgf"), sgf_moves(&lab, "first.sgf"));
}

#[test]
fn undo_between_two_people_takes_back_one_move_and_never_the_opening() {
    let lab = Lab::new();
    lab.write("book", "a1 b1");
    let typed = "c1\nc2\nundo\nsave one\nundo\nundo\nsave two\n";
    play(&lab, "hex human human --set opening=book", typed).exits(0);
    assert_eq!(sgf_moves(&lab, "one.sgf"), ";B[a1];W[b1];B[c1])");
    assert_eq!(sgf_moves(&lab, "two.sgf"), ";B[a1];W[b1])");
}

#[cfg(unix)]
#[test]
fn after_an_undo_an_outside_agent_is_told_only_the_moves_that_remain() {
    require_tools!("python3");
    let lab = Lab::new();
    let spy = "import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message['type'] == 'move':
        print(' '.join(message['moves']), file=open('seen', 'a'), flush=True)
        print(json.dumps({'move': message['legal'][-1]}), flush=True)";
    lab.write("spy.py", spy)
        .write("x.toml", "[agents.spy]\ncommand = ['python3', 'spy.py']");
    let typed = "9-13\n10-14\nundo\n5-9\n";
    play(&lab, "checkers human spy --config x.toml", typed).exits(0);
    assert_eq!(lab.read("seen"), "9-13\n9-13 24-20 10-14\n9-13 24-20 5-9\n");
}

#[test]
fn a_hint_finds_a_winning_move_and_plays_nothing() {
    let lab = Lab::new();
    lab.write("book", "a1 b1 a2 b2 c1 b3");
    let ran = play(
        &lab,
        "hex human human --set side=3 --set opening=book",
        "hint\n",
    );
    ran.exits(0)
        .prints("hint … expert … a3")
        .prints("unfinished");
}

#[test]
fn a_hint_does_not_change_the_opponents_play() {
    let lab = Lab::new();
    let arguments = "hex human random --set side=5 --seed 4";
    play(&lab, arguments, "c3\nsave plain\n").exits(0);
    play(&lab, arguments, "hint\nc3\nsave hinted\n").exits(0);
    assert_eq!(sgf_moves(&lab, "hinted.sgf"), sgf_moves(&lab, "plain.sgf"));
}

#[test]
fn the_side_that_resigns_loses() {
    let ran = play(&Lab::new(), "checkers human human", "11-15\nRESIGN\n");
    ran.exits(0).prints("White resigns");
    assert_eq!(ran.last_line(), "Black wins");
}

#[test]
fn saving_replaces_no_file_of_the_users_and_the_game_goes_on() {
    let lab = Lab::new();
    lab.write("mine.pdn", "my notes")
        .write("checkers-1.pdn", "more notes");
    let typed = "11-15\nsave mine.pdn\nsave a.sgf\nsave\n22-18\nsave \"my game.pdn\"\n";
    play(&lab, "checkers human human", typed)
        .exits(0)
        .prints("mine.pdn … exists … --force")
        .prints("try save a.pdn")
        .prints("saved … checkers-2.pdn");
    assert_eq!(lab.read("mine.pdn"), "my notes");
    assert_eq!(lab.read("checkers-1.pdn"), "more notes");
    assert!(lab.read("my game.pdn").ends_with("\n1. 11-15 22-18 *\n"));
    assert!(lab.read("my game.pdn").contains("[Result \"*\"]"));
    assert_eq!(lab.count_legal_games("my game.pdn"), 1);
    play(
        &lab,
        "checkers human human --force",
        "9-13\nsave mine.pdn\n",
    )
    .exits(0);
    assert_eq!(lab.count_legal_games("mine.pdn"), 1);
}

#[test]
fn a_game_replaces_its_own_save_but_not_an_earlier_games() {
    let lab = Lab::new();
    play(&lab, "hex human human", "a1\nsave game\nb2\nsave game\n").exits(0);
    play(&lab, "hex human human", "c3\nsave game\n")
        .exits(0)
        .prints("game.sgf … exists … --force");
    assert_eq!(sgf_moves(&lab, "game.sgf"), ";B[a1];W[b2])");
}

#[cfg(unix)]
#[test]
fn a_tilde_in_a_saved_name_is_the_home_folder() {
    let lab = Lab::new();
    lab.write("typed", "a1\nsave ~/game\n");
    let mut command = lab.command(&["play", "hex", "human", "human"]);
    command
        .env("HOME", lab.path("home"))
        .stdin(std::fs::File::open(lab.path("typed")).unwrap());
    Ran::of(&mut command).exits(0);
    assert_eq!(sgf_moves(&lab, "home/game.sgf"), ";B[a1])");
}

#[test]
fn a_command_that_a_race_lacks_does_not_roll_the_dice() {
    let ran = play(&Lab::new(), "ladders human --set order=fixed", "undo\n");
    ran.exits(0).prints("only … two-sided … undo");
    assert!(!ran.stdout.contains(" rolls "));
}
