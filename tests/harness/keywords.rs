//! The matcher that the other tests apply to messages. If it matched too much, they could not fail.

use crate::common::{Ran, has_line_with, mentions};

#[test]
fn every_key_word_must_be_there_in_any_order_and_case() {
    let message = "Unknown agent \"astr\" in x.toml:3:20";
    assert!(mentions(message, "3:20 … unknown … astr"));
    assert!(!mentions(message, "3:20 … unknown … astar"));
    assert!(!has_line_with("first\nsecond", "first … second"));
}

#[test]
fn part_of_a_word_or_of_a_number_does_not_match() {
    for part in ["step", "steps", "1", "200", "3", "5"] {
        assert!(!mentions("steps_to_fill is 1,200 ± 3.5", part), "{part}");
    }
    assert!(mentions("It took 1,200.", "1200"));
}

#[test]
fn a_quoted_line_of_a_config_is_no_part_of_a_message() {
    let ran = Ran {
        status: Some(2),
        stdout: String::new(),
        stderr: "warning: one\nerror: two\n  |\n2 | size = 0\n  |        ^\nthree\n".to_owned(),
    };
    assert_eq!(ran.warnings(), ["warning: one", "error: two\nthree"]);
}
