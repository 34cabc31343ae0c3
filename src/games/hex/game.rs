//! Implements [`GameState`] and [`Game`] for Hex, so that agents can play matches of it.

use std::fmt::Display;

use serde::Serialize;

use super::board::{Colour, Hexagon};
use super::position::{MAX_SIDE, Move};
use super::state::Hex;
use super::{params, scene, sgf, text};
use crate::matches::{AsText, Game, GameExtras, GameState, Outcome, Scoresheet, Side};
use crate::model::experiment::Cell;
use crate::model::scene::Transcript;
use crate::model::spec::{Kind, Param};
use crate::support::error::Result;

fn side_of(colour: Colour) -> Side {
    match colour {
        Colour::Red => Side::First,
        Colour::Blue => Side::Second,
    }
}

/// The game as it is sent to an external agent.
#[derive(Serialize)]
struct HexProtocolState {
    side: usize,
    moves: Vec<AsText<Move>>,
}

impl GameState for Hex {
    type Move = Move;

    const NAME: &'static str = "hex";

    fn legal_moves(&self) -> Vec<Move> {
        self.position()
            .all_moves()
            .filter(|&candidate| self.position().allows(candidate))
            .collect()
    }

    fn move_name(&self, chosen: Move) -> impl Display {
        chosen
    }

    fn parse_move(&self, text: &str) -> Result<Move, String> {
        if text.trim().eq_ignore_ascii_case("swap") {
            return if self.position().allows(Move::Swap) {
                Ok(Move::Swap)
            } else if self.position().has_swap_rule() {
                Err("only Blue's first move can be a swap".to_owned())
            } else {
                Err("the swap rule is off (the parameter is `swap`)".to_owned())
            };
        }
        let hexagon = Hexagon::parse(text, self.position().side())?;
        match self.position().stone(hexagon) {
            None => Ok(Move::Stone(hexagon)),
            Some(colour) => Err(format!("{hexagon} is already taken by {}", colour.name())),
        }
    }

    fn protocol_state(&self) -> Option<impl Serialize> {
        let moves = self.moves.iter().copied().map(AsText).collect();
        Some(HexProtocolState {
            side: self.side(),
            moves,
        })
    }
}

impl Game for Hex {
    const SIDES: [&'static str; 2] = Colour::NAMES;
    const HELP: &'static str = "Take turns to put a stone on any empty cell. Red wins by joining top to bottom, and Blue left to right.\n\
        Type a cell's name, such as a1 for the top left, or its number. Where the swap rule is on, Blue's first move may be swap.";
    const EXTRAS: GameExtras<Self> = GameExtras {
        replay: |record| Some(scene::replay(record)),
        transcript: sgf_transcript,
        title: Some("Hex"),
        adviser: Some("expert"),
        colours: Some(scene::STONE_COLOURS),
        draw: |sheet, _, offers_moves, view| scene::draw(sheet, offers_moves, view),
        ..GameExtras::DEFAULT
    };

    fn declare(kind: Kind) -> Kind {
        let about = "Two Hex agents in colour-swapped pairs of games, with Elo".into();
        Kind { about, ..kind }
            .param(params::side(MAX_SIDE))
            .param(Param::flag("swap", false).about("Whether Blue may take over Red's first move"))
    }

    fn start(cell: &Cell) -> Result<Self> {
        Ok(Self::new(cell.get("side"), cell.get("swap")))
    }

    fn to_move(&self) -> Side {
        side_of(self.position().mover())
    }

    fn play(&mut self, chosen: Move) {
        self.place(chosen);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.winner.map(|winner| Outcome::Win(side_of(winner)))
    }

    fn text(&self) -> String {
        text::draw(self)
    }
}

/// The game as an SGF file.
fn sgf_transcript(sheet: &Scoresheet<Hex>) -> Option<Transcript> {
    Some(Transcript {
        extension: "sgf".into(),
        text: sgf::write(sheet),
    })
}

#[cfg(test)]
impl Hex {
    /// The game after `moves`, which are separated by spaces.
    pub(super) fn after(side: usize, has_swap_rule: bool, moves: &str) -> Self {
        let mut game = Self::new(side, has_swap_rule);
        for name in moves.split_whitespace() {
            game.play(game.parse_move(name).unwrap());
        }
        game
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::hex::chain::winning_chain;
    use crate::support::random::Stream;

    #[test]
    fn a_swap_mirrors_the_stone_and_frees_its_cell() {
        let game = Hex::after(3, true, "c1 swap");
        assert_eq!(game.to_move(), Side::First);
        assert_eq!(
            game.parse_move("a3").unwrap_err(),
            "a3 is already taken by Blue"
        );
        assert_eq!(game.legal_moves().len(), 8);
        // Red's lifted stone on c1 would have completed this chain.
        assert_eq!(Hex::after(3, true, "c1 swap c2 a1 c3").outcome(), None);
        let won = Hex::after(3, true, "c1 swap a1 b2 b1 c1");
        assert_eq!(won.outcome(), Some(Outcome::Win(Side::Second)));
    }

    #[test]
    fn only_the_second_move_can_be_a_swap_and_only_under_the_rule() {
        for (rule, moves) in [
            (true, ""),
            (true, "a1 b1"),
            (true, "a1 swap b1"),
            (false, "a1"),
        ] {
            let game = Hex::after(3, rule, moves);
            assert!(game.parse_move("swap").is_err() && !game.legal_moves().contains(&Move::Swap));
        }
        assert!(
            Hex::after(3, true, "a1")
                .legal_moves()
                .contains(&Move::Swap)
        );
    }

    #[test]
    fn a_game_ends_just_when_there_is_a_chain() {
        let mut stream = Stream::new(4);
        for side in (1..=6).cycle().take(1_200) {
            let mut game = Hex::new(side, true);
            while game.outcome().is_none() {
                let legal = game.legal_moves();
                let mover = game.position().mover();
                assert_eq!(legal.len(), game.position().allowed_count());
                game.play(legal[stream.below(legal.len())]);
                assert_eq!(
                    game.winner,
                    winning_chain(game.position(), mover).map(|_| mover)
                );
            }
        }
    }

    #[test]
    fn any_text_is_a_legal_move_or_refused() {
        let pieces = [
            "a",
            "B",
            "z",
            "0",
            "1",
            "3",
            "99999999999",
            " ",
            "-",
            "+",
            "é",
            "\0",
            "swap",
        ];
        let game = Hex::after(3, true, "a1");
        let mut stream = Stream::new(5);
        for length in (0..6).cycle().take(20_000) {
            let text: String = (0..length)
                .map(|_| pieces[stream.below(pieces.len())])
                .collect();
            if let Ok(chosen) = game.parse_move(&text) {
                assert!(game.legal_moves().contains(&chosen), "{text:?}");
            }
        }
    }
}
