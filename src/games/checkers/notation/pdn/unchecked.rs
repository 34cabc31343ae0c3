//! Collects one game's tags and moves from PDN tokens, and checks the game by replaying it.

use std::iter::Peekable;

use super::super::super::movegen::CheckersRules;
use super::super::super::position::{Colour, Position};
use super::super::messages::{ONLY_ON_TEN_BY_TEN, excerpt};
use super::super::moves::{first_square, has_chess_coordinates, read_move};
use super::record::{ENGLISH_GAME_TYPE, PdnError, PdnGame};
use super::tokens::{PdnLexer, PdnToken};

/// The deepest nesting of variations that is accepted.
pub(super) const MAX_NESTING: usize = 1_000;

/// A FEN among a game's moves, which puts a new position on the board.
#[derive(Clone, Copy)]
struct SetupFen<'a> {
    /// The number of words of the main line that come before the FEN.
    words_before: usize,
    fen: &'a str,
}

/// The text of one game, before its moves have been checked.
#[derive(Default)]
pub(super) struct UncheckedGame<'a> {
    has_tags: bool,
    has_move_numbers: bool,
    fen: Option<&'a str>,
    game_type: Option<&'a str>,
    rules: Option<&'a str>,
    /// The words of the main line, up to the first syntax error. Each should be a move.
    words: Vec<&'a str>,
    /// The FENs among those words, in order.
    setups: Vec<SetupFen<'a>>,
    /// The first syntax error in the game.
    syntax_error: Option<String>,
}

impl<'a> UncheckedGame<'a> {
    /// Consumes one game's tags and moves, up to its result or the next game's tags.
    pub fn take(tokens: &mut Peekable<PdnLexer<'a>>) -> UncheckedGame<'a> {
        let mut game = UncheckedGame::default();
        game.take_tags(tokens);
        let mut nesting = 0;
        while let Some(token) = tokens.next_if(|token| !matches!(token, PdnToken::Tag { .. })) {
            match token {
                PdnToken::VariationStart if nesting == MAX_NESTING => {
                    game.fail(&format!(
                        "variations are nested more than {MAX_NESTING} deep"
                    ));
                }
                PdnToken::VariationStart => nesting += 1,
                PdnToken::VariationEnd if nesting == 0 => game.fail("a ) has no matching ("),
                PdnToken::VariationEnd => nesting -= 1,
                PdnToken::Broken(reason) => game.fail(reason),
                _ if nesting > 0 => {}
                PdnToken::Result => break,
                PdnToken::MoveNumber => game.has_move_numbers = true,
                PdnToken::Word(word) if game.syntax_error.is_none() => game.words.push(word),
                PdnToken::Setup(fen) if game.syntax_error.is_none() => game.setups.push(SetupFen {
                    words_before: game.words.len(),
                    fen,
                }),
                PdnToken::Word(_) | PdnToken::Setup(_) | PdnToken::Tag { .. } => {}
            }
        }
        if nesting > 0 {
            game.fail("a variation is opened with ( and never closed");
        }
        game
    }

    /// Consumes the game's tags, and keeps the values of `FEN`, `GameType` and `Rules`.
    fn take_tags(&mut self, tokens: &mut Peekable<PdnLexer<'a>>) {
        let mut names: Vec<&str> = Vec::new();
        while let Some(&PdnToken::Tag { name, value }) = tokens.peek() {
            let is_named = |wanted: &str| name.eq_ignore_ascii_case(wanted);
            // A game may have no moves, so a repeated tag is the only sign that the next game has
            // begun.
            let repeats_first_tag = names.len() > 1 && is_named(names[0]);
            let repeats_fen = self.fen.is_some() && is_named("FEN");
            let repeats_event = names.len() > 1
                && is_named("Event")
                && names.iter().any(|earlier| is_named(earlier));
            if repeats_first_tag || repeats_fen || repeats_event {
                return;
            }
            names.push(name);
            let value = if value.is_empty() { None } else { Some(value) };
            if is_named("FEN") {
                self.fen = value;
            } else if is_named("GameType") {
                self.game_type = value;
            } else if is_named("Rules") {
                self.rules = value;
            }
            self.has_tags = true;
            tokens.next();
        }
    }

    /// Records a syntax error, unless the game already has one.
    fn fail(&mut self, reason: &str) {
        self.syntax_error.get_or_insert_with(|| reason.to_owned());
    }

    /// Whether this text is a game, as opposed to a title or a remark between games.
    pub fn is_game(&self) -> bool {
        self.has_tags
            || !self.setups.is_empty()
            || self.words.first().is_some_and(|word| looks_like_move(word))
            || (self.has_move_numbers && self.words.iter().any(|word| looks_like_move(word)))
    }

    /// Checks the game by playing its moves. `game` is its number in the file, which errors quote.
    pub fn replay(&self, game: usize) -> Result<PdnGame, PdnError> {
        let tag_error = |reason| PdnError {
            game,
            ply: None,
            text: None,
            reason,
        };
        if let Some(other) = self.other_variant() {
            return Err(tag_error(format!(
                "this is {other}; only English checkers on 8×8 is read"
            )));
        }
        let mut start = match self.fen {
            Some(fen) => self
                .read_setup(fen, 0, Position::START)
                .map_err(|reason| tag_error(format!("in the FEN tag, {reason}")))?,
            None => Position::START,
        };
        let simple = self
            .rules
            .is_some_and(|rules| rules.eq_ignore_ascii_case("simple"));
        let rules = if simple {
            CheckersRules::Simple
        } else {
            CheckersRules::English
        };

        let mut position = start;
        let mut moves = Vec::with_capacity(self.words.len());
        let mut setups = self.setups.iter().peekable();
        for index in 0..=self.words.len() {
            let problem = |text: Option<&str>, reason| PdnError {
                game,
                ply: Some(index + 1),
                text: text.map(excerpt),
                reason,
            };
            while let Some(setup) = setups.next_if(|setup| setup.words_before == index) {
                start = self
                    .read_setup(setup.fen, index, position)
                    .map_err(|reason| problem(None, format!("in the set-up, {reason}")))?;
                position = start;
                moves.clear();
            }
            if let Some(word) = self.words.get(index) {
                let played = read_move(position, rules, word)
                    .map_err(|reason| problem(Some(word), reason))?;
                position = position.after(played);
                moves.push(played);
            } else if let Some(reason) = &self.syntax_error {
                return Err(problem(None, reason.clone()));
            }
        }
        Ok(PdnGame {
            rules,
            start,
            moves,
        })
    }

    /// Parses a FEN that comes just before the word at `index`. If its side to move is `?`, that
    /// word's move decides the side. A FEN with no pieces, such as `B::`, keeps the pieces of
    /// `before` and only sets the side to move.
    fn read_setup(&self, fen: &str, index: usize, before: Position) -> Result<Position, String> {
        if fen.trim_end_matches(['"', ' ']).ends_with("::") && fen.matches(':').count() == 2 {
            let turn = if fen.contains('W') {
                Colour::White
            } else {
                Colour::Black
            };
            return Ok(with_turn(before, turn));
        }
        let position: Position = fen.replacen("?:", "B:", 1).parse()?;
        if fen.contains("?:")
            && let Some(word) = self.words.get(index)
            && let Some(square) = first_square(word)
            && let Some(piece) = position.piece_on(square)
        {
            return Ok(with_turn(position, piece.side));
        }
        Ok(position)
    }

    /// Whether the game ends on a FEN whose side to move is `?`, with no later move to decide it.
    pub fn leaves_turn_open(&self) -> bool {
        let tag = self.fen.map(|fen| SetupFen {
            words_before: 0,
            fen,
        });
        let last = self.setups.last().copied().or(tag);
        last.is_some_and(|setup| setup.words_before == self.words.len() && setup.fen.contains("?:"))
    }

    /// A description of the draughts variant, if the game is not English checkers.
    fn other_variant(&self) -> Option<String> {
        let Some(game_type) = self.game_type else {
            return self.guess_other_variant();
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

    /// Recognises another variant by its squares, for a game that has no `GameType` tag.
    fn guess_other_variant(&self) -> Option<String> {
        let first_word = self.words.first().copied();
        if first_word.is_some_and(has_chess_coordinates)
            || self.fen.is_some_and(has_chess_coordinates)
        {
            let name = "probably another game, such as Russian draughts";
            return Some(format!("{name}, to judge by its chess-style coordinates"));
        }
        let squares = self.words.iter().flat_map(|word| numbers_in(word));
        let off_board = squares
            .filter(|square| ONLY_ON_TEN_BY_TEN.contains(square))
            .count();
        // A single square above 32 may be a typo.
        if off_board > 1 {
            Some("10×10 draughts, to judge by its squares above 32".to_owned())
        } else {
            None
        }
    }
}

/// A copy of `position` that has `turn` to move.
fn with_turn(position: Position, turn: Colour) -> Position {
    let own = position.pieces(turn);
    let enemy = position.pieces(turn.other());
    Position {
        own,
        enemy,
        turn,
        ..position
    }
}

/// Whether a word has two or more numbers, and no more letters than two grid names have.
fn looks_like_move(word: &str) -> bool {
    let letters = word.chars().filter(|&c| c.is_alphabetic() && c != 'x');
    numbers_in(word).count() >= 2 && letters.count() <= 2
}

/// The numbers in a word, which in a move are its squares.
fn numbers_in(word: &str) -> impl Iterator<Item = u8> {
    word.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
}
