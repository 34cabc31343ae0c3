//! One game's tags and moves as they are written, and their replay.

use std::iter::Peekable;

use super::super::super::movegen::Rules;
use super::super::super::position::{Colour, Position};
use super::super::messages::{ONLY_ON_TEN_BY_TEN, excerpt};
use super::super::moves::{first_square, has_chess_coordinates, read_move};
use super::record::{ENGLISH_GAME_TYPE, Problem, Record};
use super::tokens::{Token, Tokens};

/// How deep variations may nest.
pub(super) const MAX_NESTING: usize = 1_000;

/// The text of one game, not yet checked.
#[derive(Default)]
pub(super) struct Draft<'a> {
    tagged: bool,
    numbered: bool,
    fen: Option<&'a str>,
    game_type: Option<&'a str>,
    rules: Option<&'a str>,
    /// The main line, as far as it could be read.
    words: Vec<&'a str>,
    /// Each FEN that stands among those words, with how many come before it.
    setups: Vec<(usize, &'a str)>,
    fault: Option<String>,
}

impl<'a> Draft<'a> {
    /// Takes tags and then moves, up to a result or the next game's tags.
    pub fn take(tokens: &mut Peekable<Tokens<'a>>) -> Draft<'a> {
        let mut draft = Draft::default();
        draft.take_tags(tokens);
        let mut nesting = 0;
        while let Some(token) = tokens.next_if(|token| !matches!(token, Token::Tag { .. })) {
            match token {
                Token::VariationStart if nesting == MAX_NESTING => {
                    draft.fail(&format!(
                        "variations are nested more than {MAX_NESTING} deep"
                    ));
                }
                Token::VariationStart => nesting += 1,
                Token::VariationEnd if nesting == 0 => draft.fail("a ) closes no variation"),
                Token::VariationEnd => nesting -= 1,
                Token::Broken(reason) => draft.fail(reason),
                _ if nesting > 0 => {}
                Token::Result => break,
                Token::MoveNumber => draft.numbered = true,
                Token::Word(word) if draft.fault.is_none() => draft.words.push(word),
                Token::Setup(fen) if draft.fault.is_none() => {
                    draft.setups.push((draft.words.len(), fen))
                }
                Token::Word(_) | Token::Setup(_) | Token::Tag { .. } => {}
            }
        }
        if nesting > 0 {
            draft.fail("a variation is opened with ( and never closed");
        }
        draft
    }

    fn take_tags(&mut self, tokens: &mut Peekable<Tokens<'a>>) {
        let mut names: Vec<&str> = Vec::new();
        while let Some(&Token::Tag { name, value }) = tokens.peek() {
            let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
            // Games with no moves are divided by nothing but their tags, which then begin again.
            let begins_again = names.len() > 1 && is(names[0])
                || self.fen.is_some() && is("FEN")
                || names.len() > 1 && is("Event") && names.iter().any(|it| is(it));
            if begins_again {
                return;
            }
            names.push(name);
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
    pub fn is_game(&self) -> bool {
        let is_move = |word: &&str| {
            squares_in(word).count() >= 2
                && word
                    .chars()
                    .filter(|c| c.is_alphabetic() && *c != 'x')
                    .count()
                    <= 2
        };
        self.tagged
            || !self.setups.is_empty()
            || self.words.first().is_some_and(is_move)
            || self.numbered && self.words.iter().any(is_move)
    }

    pub fn replay(&self, game: usize) -> Result<Record, Problem> {
        let in_tags = |reason| Problem {
            game,
            ply: None,
            text: None,
            reason,
        };
        if let Some(other) = self.other_game() {
            return Err(in_tags(format!(
                "this is {other}; only English checkers on 8×8 is read"
            )));
        }
        let start = self.fen.map_or(Ok(Position::START), |fen| {
            self.set_up(fen, 0, Position::START)
        });
        let mut start = start.map_err(|reason| in_tags(format!("in the FEN tag, {reason}")))?;
        let simple = self
            .rules
            .is_some_and(|rules| rules.eq_ignore_ascii_case("simple"));
        let rules = if simple {
            Rules::Simple
        } else {
            Rules::English
        };

        let (mut position, mut moves) = (start, Vec::with_capacity(self.words.len()));
        let mut setups = self.setups.iter().peekable();
        for index in 0..=self.words.len() {
            let problem = |text: Option<&str>, reason| Problem {
                game,
                ply: Some(index + 1),
                text: text.map(excerpt),
                reason,
            };
            while let Some((_, fen)) = setups.next_if(|setup| setup.0 == index) {
                let set_up = self.set_up(fen, index, position);
                start =
                    set_up.map_err(|reason| problem(None, format!("in the set-up, {reason}")))?;
                (position, moves) = (start, Vec::new());
            }
            if let Some(word) = self.words.get(index) {
                let played =
                    read_move(position, rules, word).map_err(|it| problem(Some(word), it))?;
                position = position.after(played);
                moves.push(played);
            } else if let Some(reason) = &self.fault {
                return Err(problem(None, reason.clone()));
            }
        }
        Ok(Record {
            rules,
            start,
            moves,
        })
    }

    /// The position of a FEN that stands before the word at `index`. Where it has `?` as the side
    /// to move, that move shows whose it is. One with no pieces, `B::`, only passes the turn.
    fn set_up(&self, fen: &str, index: usize, before: Position) -> Result<Position, String> {
        if fen.trim_end_matches(['"', ' ']).ends_with("::") && fen.matches(':').count() == 2 {
            let turn = if fen.contains('W') {
                Colour::White
            } else {
                Colour::Black
            };
            return Ok(with_turn(before, turn));
        }
        let position: Position = fen.replacen("?:", "B:", 1).parse()?;
        let moved = self
            .words
            .get(index)
            .and_then(|word| position.piece_on(first_square(word)?));
        let turn = moved
            .filter(|_| fen.contains("?:"))
            .map_or(position.turn, |piece| piece.side);
        Ok(with_turn(position, turn))
    }

    /// Whether it ends on a FEN that does not say who is to move.
    pub fn leaves_turn_open(&self) -> bool {
        let last = self.setups.last().copied().or(self.fen.map(|fen| (0, fen)));
        last.is_some_and(|(index, fen)| index == self.words.len() && fen.contains("?:"))
    }

    /// The name of the game, if it is not ours.
    fn other_game(&self) -> Option<String> {
        let Some(game_type) = self.game_type else {
            if self
                .words
                .first()
                .copied()
                .into_iter()
                .chain(self.fen)
                .any(has_chess_coordinates)
            {
                let name = "probably another game, such as Russian draughts";
                return Some(format!("{name}, to judge by its chess-style coordinates"));
            }
            // One such square may be a slip of the pen.
            let squares = self.words.iter().flat_map(|word| squares_in(word));
            let large = squares
                .filter(|square| ONLY_ON_TEN_BY_TEN.contains(square))
                .count();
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

fn with_turn(position: Position, turn: Colour) -> Position {
    let (own, enemy) = (position.pieces(turn), position.pieces(turn.other()));
    Position {
        own,
        enemy,
        turn,
        ..position
    }
}

fn squares_in(word: &str) -> impl Iterator<Item = u8> {
    word.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
}
