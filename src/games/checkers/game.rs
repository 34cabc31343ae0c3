//! Implements [`GameState`] and [`Game`] for checkers, so that agents can play matches of it.

use serde::Serialize;

use super::board::DarkSquare;
use super::position::{Colour, Move};
use super::search::Eval;
use super::state::Checkers;
use super::{notation, opening_book, openings, params, scene, text};
use crate::matches::{Game, GameExtras, GameState, Outcome, Scoresheet, Side};
use crate::model::experiment::Cell;
use crate::model::scene::Transcript;
use crate::model::spec::Kind;
use crate::support::error::Result;
use crate::support::random::Stream;

/// The position as it is sent to an external agent.
#[derive(Serialize)]
struct CheckersProtocolState {
    fen: String,
}

impl GameState for Checkers {
    type Move = Move;

    const NAME: &'static str = "checkers";

    fn legal_moves(&self) -> Vec<Move> {
        self.sorted_moves()
    }

    fn move_name(&self, chosen: Move) -> impl std::fmt::Display {
        chosen
    }

    fn move_label(&self, chosen: Move) -> String {
        format!("{chosen} ({})", chosen.format_path(DarkSquare::grid_name))
    }

    fn parse_move(&self, text: &str) -> Result<Move, String> {
        notation::read_move(self.position, self.rules, text)
    }

    fn protocol_state(&self) -> Option<impl Serialize> {
        Some(CheckersProtocolState { fen: self.fen() })
    }
}

impl Game for Checkers {
    const SIDES: [&'static str; 2] = ["Black", "White"];
    const HELP: &'static str = "Win by leaving the other side no move. Men go diagonally forward, kings both ways, and a jump captures.\n\
        Type the squares of a move by number or by name, such as 11-15 or 9x18x27.";
    const OPPONENT: &'static str = "tuned";
    const EXTRAS: GameExtras<Self> = GameExtras {
        default_agent: "alphabeta",
        opening_plies: openings::OPENING_PLIES as i64,
        max_opening_plies: 30,
        random_opening: |start, plies, stream| {
            Some(openings::opening(plies, start.rules, stream).moves)
        },
        parse_position: parse_fen,
        parse_game_records: |text| opening_book::is_pdn(text).then(|| opening_book::read(text)),
        replay: |record| Some(scene::replay(record)),
        transcript: pdn_transcript,
        title: Some("Checkers"),
        adviser: Some("expert"),
        colours: Some(scene::PIECE_COLOURS),
        draw: scene::draw,
    };

    fn declare(kind: Kind) -> Kind {
        Kind {
            about: "Checkers between two agents, in colour-swapped pairs of games".into(),
            ..kind
        }
        .param(params::rules())
    }

    fn start(cell: &Cell) -> Result<Self> {
        Ok(Self::new(cell.values.choice("rules")))
    }

    fn opening(&self, stream: &mut Stream) -> Vec<Move> {
        openings::opening(openings::OPENING_PLIES, self.rules, stream).moves
    }

    fn to_move(&self) -> Side {
        match self.position.turn {
            Colour::Black => Side::First,
            Colour::White => Side::Second,
        }
    }

    fn play(&mut self, chosen: Move) {
        self.advance(chosen);
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.position.can_move() {
            self.draw_rule().map(|_| Outcome::Draw)
        } else {
            Some(Outcome::Win(self.to_move().other()))
        }
    }

    /// The lead in material: 10 for a man and 20 for a king.
    fn evaluate(&self) -> i32 {
        Eval::Material.score(self.position)
    }

    fn text(&self) -> String {
        text::draw(self)
    }
}

/// Reads a line of an openings file as a FEN. Only a FEN has a colon.
fn parse_fen(start: &Checkers, line: &str) -> Option<Result<Checkers, String>> {
    if !line.contains(':') {
        return None;
    }
    Some(line.parse().map(|position| Checkers {
        position,
        ..Checkers::new(start.rules)
    }))
}

/// The game as a PDN file.
fn pdn_transcript(sheet: &Scoresheet<Checkers>) -> Option<Transcript> {
    Some(Transcript {
        extension: "pdn".into(),
        text: scene::transcript(sheet),
    })
}

#[cfg(test)]
mod tests {
    use super::super::movegen::CheckersRules;
    use super::super::position::Position;
    use super::super::testing::position;
    use super::*;

    fn game_at(fen: &str) -> Checkers {
        Checkers {
            position: position(fen),
            ..Checkers::new(CheckersRules::English)
        }
    }

    fn play(game: &mut Checkers, text: &str) {
        assert_eq!(game.outcome(), None, "before {text}");
        game.play(game.parse_move(text).unwrap());
    }

    /// Plays `plies` king moves that neither repeat a position nor allow a capture.
    fn play_idle_moves(game: &mut Checkers, plies: usize) {
        let mut stream = Stream::new(1);
        for _ in 0..plies {
            assert_eq!(game.outcome(), None);
            let mut moves = game.legal_moves();
            stream.shuffle(&mut moves);
            let idle = moves.into_iter().find(|&step| {
                let next = game.position.after(step);
                step.from & game.position.kings != 0
                    && !next.can_capture()
                    && !game.idle.contains(&next)
            });
            game.play(idle.unwrap());
        }
    }

    #[test]
    fn a_side_with_no_move_loses() {
        assert_eq!(
            game_at("W:W29:B21,22,25").outcome(),
            Some(Outcome::Win(Side::First))
        );
        assert_eq!(
            game_at("B:W29:B").outcome(),
            Some(Outcome::Win(Side::Second))
        );
        assert_eq!(game_at("B:W29:B21,22,25").outcome(), None);
    }

    #[test]
    fn the_third_occurrence_of_a_position_draws() {
        let mut game = game_at("B:WK32:BK1");
        for text in ["1-5", "32-28", "5-1", "28-32"].repeat(2) {
            play(&mut game, text);
        }
        assert_eq!(game.outcome(), Some(Outcome::Draw));
        assert_eq!(game.draw_rule(), Some("threefold repetition"));
    }

    #[test]
    fn forty_idle_moves_each_draw() {
        let mut game = game_at("B:WK31,K32:BK1,K2");
        play_idle_moves(&mut game, 80);
        assert_eq!(game.outcome(), Some(Outcome::Draw));
        assert_eq!(game.draw_rule(), Some("the 40-move rule"));
    }

    #[test]
    fn a_mans_move_or_a_capture_restarts_the_count() {
        for (fen, text, idle) in [
            ("B:WK32:BK1,4", "1-5", 80),
            ("B:WK32:BK1,4", "4-8", 0),
            ("B:WK6,K32:BK1", "1x10", 0),
        ] {
            let mut game = Checkers {
                idle: vec![Position::START; 79],
                ..game_at(fen)
            };
            play(&mut game, text);
            assert_eq!(game.idle.len(), idle, "{text}");
        }
    }
}
