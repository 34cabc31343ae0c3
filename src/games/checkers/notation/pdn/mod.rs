//! Reads and writes games in Portable Draughts Notation.

#[cfg(test)]
mod tests;
mod tokens;

use std::fmt::{self, Write};
use std::iter::Peekable;

use serde::Serialize;

use super::super::movegen::Rules;
use super::super::position::{Colour, Move, Position};
use super::messages::{ONLY_ON_TEN_BY_TEN, excerpt};
use super::moves::read_move;
use tokens::{Token, Tokens};

/// How deep variations may nest.
const MAX_NESTING: usize = 1_000;
const ENGLISH_GAME_TYPE: &str = "21";
const LINE_WIDTH: usize = 79;

/// A legal game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub rules: Rules,
    pub start: Position,
    pub moves: Vec<Move>,
}

/// Why a game of a file cannot be replayed. Games and plies count from 1.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub game: usize,
    /// Nothing, where the fault is in a tag.
    pub ply: Option<usize>,
    #[serde(rename = "move")]
    pub text: Option<String>,
    pub reason: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "game {}", self.game)?;
        if let Some(ply) = self.ply {
            write!(f, ", ply {ply}")?;
        }
        if let Some(text) = &self.text {
            write!(f, " ({text})")?;
        }
        write!(f, ": {}", self.reason)
    }
}

/// Each game in `text`. A bad game does not disturb those after it.
pub fn read(text: &str) -> impl Iterator<Item = Result<Record, Problem>> {
    let mut tokens = Tokens::new(text).peekable();
    let drafts =
        std::iter::from_fn(move || tokens.peek().is_some().then(|| Draft::take(&mut tokens)));
    drafts.filter(Draft::is_game).zip(1..).map(|(draft, number)| draft.replay(number))
}

/// The text of one game, not yet checked.
#[derive(Default)]
struct Draft<'a> {
    tagged: bool,
    numbered: bool,
    fen: Option<&'a str>,
    game_type: Option<&'a str>,
    rules: Option<&'a str>,
    /// The main line, as far as it could be read.
    words: Vec<&'a str>,
    fault: Option<String>,
}

impl<'a> Draft<'a> {
    /// Takes tags and then moves, up to a result or the next game's tags.
    fn take(tokens: &mut Peekable<Tokens<'a>>) -> Draft<'a> {
        let mut draft = Draft::default();
        draft.take_tags(tokens);
        let mut nesting = 0;
        while let Some(token) = tokens.next_if(|token| !matches!(token, Token::Tag { .. })) {
            match token {
                Token::VariationStart if nesting == MAX_NESTING => {
                    draft.fail(&format!("variations are nested more than {MAX_NESTING} deep"));
                }
                Token::VariationStart => nesting += 1,
                Token::VariationEnd if nesting == 0 => draft.fail("a ) closes no variation"),
                Token::VariationEnd => nesting -= 1,
                Token::Broken(reason) => draft.fail(reason),
                _ if nesting > 0 => {}
                Token::Result => break,
                Token::MoveNumber => draft.numbered = true,
                Token::Word(word) if draft.fault.is_none() => draft.words.push(word),
                Token::Word(_) | Token::Tag { .. } => {}
            }
        }
        if nesting > 0 {
            draft.fail("a variation is opened with ( and never closed");
        }
        draft
    }

    fn take_tags(&mut self, tokens: &mut Peekable<Tokens<'a>>) {
        let mut has_event = false;
        while let Some(&Token::Tag { name, value }) = tokens.peek() {
            let is = |wanted| name.eq_ignore_ascii_case(wanted);
            // In a collection of set-up positions, nothing but their tags divides the games.
            if self.fen.is_some() && (is("FEN") || is("Event") && has_event) {
                return;
            }
            has_event |= is("Event");
            let value = Some(value).filter(|value| !value.is_empty());
            if is("FEN") {
                self.fen = value;
            } else if is("GameType") {
                self.game_type = value;
            } else if is("Rules") {
                self.rules = value;
            }
            self.tagged = true;
            tokens.next();
        }
    }

    fn fail(&mut self, reason: &str) {
        self.fault.get_or_insert_with(|| reason.to_owned());
    }

    /// False for a title or a remark between games.
    fn is_game(&self) -> bool {
        let is_move = |word: &&str| {
            squares_in(word).count() >= 2
                && word.chars().filter(|c| c.is_alphabetic() && *c != 'x').count() <= 2
        };
        self.tagged
            || self.words.first().is_some_and(is_move)
            || self.numbered && self.words.iter().any(is_move)
    }

    fn replay(self, game: usize) -> Result<Record, Problem> {
        let in_tags = |reason| Problem { game, ply: None, text: None, reason };
        if let Some(other) = self.other_game() {
            return Err(in_tags(format!("this is {other}; only English checkers on 8×8 is read")));
        }
        let start = self.fen.map_or(Ok(Position::START), str::parse);
        let start = start.map_err(|reason| in_tags(format!("in the FEN tag, {reason}")))?;
        let simple = self.rules.is_some_and(|rules| rules.eq_ignore_ascii_case("simple"));
        let rules = if simple { Rules::Simple } else { Rules::English };

        let (mut position, mut moves) = (start, Vec::with_capacity(self.words.len()));
        for word in self.words {
            let ply = Some(moves.len() + 1);
            let problem = |reason| Problem { game, ply, text: Some(excerpt(word)), reason };
            let played = read_move(position, rules, word).map_err(problem)?;
            position = position.after(played);
            moves.push(played);
        }
        match self.fault {
            Some(reason) => Err(Problem { game, ply: Some(moves.len() + 1), text: None, reason }),
            None => Ok(Record { rules, start, moves }),
        }
    }

    /// The name of the game, if it is not ours.
    fn other_game(&self) -> Option<String> {
        let Some(game_type) = self.game_type else {
            // One such square may be a slip of the pen.
            let squares = self.words.iter().flat_map(|word| squares_in(word));
            let large = squares.filter(|square| ONLY_ON_TEN_BY_TEN.contains(square)).count();
            return (large > 1)
                .then(|| "10×10 draughts, to judge by its squares above 32".to_owned());
        };
        let code = game_type.split(',').next().unwrap_or_default().trim();
        let name = match code {
            ENGLISH_GAME_TYPE => return None,
            "20" => "10×10 international draughts",
            "22" => "Italian draughts",
            "23" => "pool checkers",
            "24" => "Spanish draughts",
            "25" => "Russian draughts",
            "26" => "Brazilian draughts",
            "27" => "12×12 Canadian draughts",
            "40" => "10×10 Frisian draughts",
            _ => "another game",
        };
        Some(format!("{name} (GameType {})", excerpt(code)))
    }
}

fn squares_in(word: &str) -> impl Iterator<Item = u8> {
    word.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

impl Record {
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &played| position.after(played))
    }

    /// The game as PDN, with `tags` first. The result is `1-0` where Black, who moves first, wins.
    pub fn write(&self, tags: &[(&str, &str)], result: &str) -> String {
        let fen = self.start.to_string();
        let mut tags = [tags, &[("Result", result), ("GameType", ENGLISH_GAME_TYPE)]].concat();
        if self.rules == Rules::Simple {
            tags.push(("Rules", "simple"));
        }
        if self.start != Position::START {
            tags.push(("FEN", &fen));
        }
        let mut text = String::new();
        for (name, value) in tags {
            // Many readers know no escapes, so a value is given nothing that needs one.
            let value = value.replace('"', "'").replace(|c: char| c.is_control() || c == '\\', " ");
            let _infallible = writeln!(text, "[{name} \"{value}\"]");
        }

        let mut line_start = text.len();
        for word in self.numbered_moves().chain([result.to_owned()]) {
            if text.len() - line_start + word.len() >= LINE_WIDTH {
                text.push('\n');
                line_start = text.len();
            } else if text.len() > line_start {
                text.push(' ');
            }
            text.push_str(&word);
        }
        text + "\n"
    }

    fn numbered_moves(&self) -> impl Iterator<Item = String> {
        let first = usize::from(self.start.turn == Colour::White);
        self.moves.iter().zip(first..).map(move |(played, ply)| match ply % 2 {
            0 => format!("{}. {played}", ply / 2 + 1),
            _ if ply == first => format!("1... {played}"),
            _ => played.to_string(),
        })
    }
}
