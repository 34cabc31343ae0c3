//! The questions that a person is asked in the terminal, and the words that they may answer with
//! in place of a move.

/// The texts with which a person is asked for one move.
pub struct MovePrompt {
    /// A text that is shown once, before the first prompt.
    pub briefing: Option<String>,
    pub prompt: String,
    /// The answer to `help`: the aim of the game, and how to type a move.
    pub help: String,
    /// A list of the legal moves, which is shown after a wrong answer.
    pub legal_moves: Option<String>,
}

/// An answer that is not a move.
#[derive(Debug, PartialEq)]
pub enum TypedCommand<'a> {
    Help,
    Quit,
    Undo,
    Hint,
    Resign,
    /// Saves the record, to the named file if there is one.
    Save(Option<&'a str>),
}

impl<'a> TypedCommand<'a> {
    /// The command that a trimmed line gives, in any letter case.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim().trim_matches(['"', '\'']);
        Some(match (word.to_ascii_lowercase().as_str(), rest) {
            ("help" | "h" | "?", "") => Self::Help,
            ("quit", "") => Self::Quit,
            ("undo", "") => Self::Undo,
            ("hint", "") => Self::Hint,
            ("resign", "") => Self::Resign,
            ("save", "") => Self::Save(None),
            ("save", file) => Self::Save(Some(file)),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_keeps_its_case_and_spaces_and_loses_its_quotes() {
        for line in ["save My game.sgf", "SAVE\t \"My game.sgf\""] {
            let saved = TypedCommand::Save(Some("My game.sgf"));
            assert_eq!(TypedCommand::parse(line), Some(saved));
        }
        assert_eq!(TypedCommand::parse("h 4"), None);
    }
}
