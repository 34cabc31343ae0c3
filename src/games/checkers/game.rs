//! A game under way: a position, and the history that the draw rules need.

use serde::Serialize;

use super::board::Square;
use super::movegen::Rules;
use super::position::{Move, Position, Side};
use super::{agents, notation, scene, text};
use crate::arena::{self, Agent, Game, Outcome, Record};
use crate::random::Stream;
use crate::scene::Replay;
use crate::spec::Values;

/// Forty moves each with no capture and no man's move draw the game.
const MAX_IDLE_PLIES: usize = 80;

#[derive(Clone)]
pub(super) struct Checkers {
    pub rules: Rules,
    pub position: Position,
    /// Every move so far.
    pub moves: Vec<Move>,
    /// The earlier positions that could still come round again: those since the last capture or
    /// man's move.
    idle: Vec<Position>,
}

impl Checkers {
    pub fn new(rules: Rules) -> Checkers {
        Checkers { rules, position: Position::START, moves: Vec::new(), idle: Vec::new() }
    }

    /// The rule that has drawn the game, if one has.
    pub fn draw_rule(&self) -> Option<&'static str> {
        if !self.position.can_move() {
            None
        } else if self.idle.iter().filter(|&&earlier| earlier == self.position).count() >= 2 {
            Some("threefold repetition")
        } else {
            (self.idle.len() >= MAX_IDLE_PLIES).then_some("the 40-move rule")
        }
    }
}

impl Game for Checkers {
    type Move = Move;

    const NAME: &'static str = "checkers";
    const SIDES: [&'static str; 2] = ["Black", "White"];

    fn to_move(&self) -> arena::Side {
        match self.position.turn {
            Side::Black => arena::Side::First,
            Side::White => arena::Side::Second,
        }
    }

    /// In order of their squares, which is the order that a person looks for them in.
    fn legal_moves(&self) -> Vec<Move> {
        let mut moves = self.position.moves(self.rules);
        moves.sort_by_key(|legal| (Square::of(legal.from), Square::of(legal.to)));
        moves
    }

    fn play(&mut self, chosen: Move) {
        if chosen.is_capture() || chosen.from & self.position.kings == 0 {
            self.idle.clear();
        } else {
            self.idle.push(self.position);
        }
        self.position = self.position.after(chosen);
        self.moves.push(chosen);
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.position.can_move() {
            self.draw_rule().map(|_| Outcome::Draw)
        } else {
            Some(Outcome::Win(self.to_move().other()))
        }
    }

    fn move_name(&self, chosen: Move) -> impl std::fmt::Display {
        chosen
    }

    fn move_label(&self, chosen: Move) -> String {
        format!("{chosen} ({})", chosen.written(Square::grid_name))
    }

    fn parse_move(&self, text: &str) -> Result<Move, String> {
        notation::read_move(self.position, self.rules, text)
    }

    fn state(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct State {
            fen: String,
        }
        State { fen: self.position.to_string() }
    }

    fn draw(&self) -> String {
        text::draw(self)
    }

    fn builtin_agent(name: &str, settings: &Values, stream: Stream) -> Box<dyn Agent<Self>> {
        agents::new(name, settings, stream)
    }

    fn replay(record: &Record<Self>) -> Replay {
        scene::replay(record)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::position;
    use super::*;

    fn game_at(fen: &str) -> Checkers {
        Checkers { position: position(fen), ..Checkers::new(Rules::English) }
    }

    fn play(game: &mut Checkers, text: &str) {
        assert_eq!(game.outcome(), None, "before {text}");
        game.play(game.parse_move(text).unwrap());
    }

    /// Plays kings' steps that never repeat a position and never offer a capture.
    fn wander(game: &mut Checkers, plies: usize) {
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
        assert_eq!(game_at("W:W29:B21,22,25").outcome(), Some(Outcome::Win(arena::Side::First)));
        assert_eq!(game_at("B:W29:B").outcome(), Some(Outcome::Win(arena::Side::Second)));
        assert_eq!(game_at("B:W29:B21,22,25").outcome(), None);
    }

    #[test]
    fn the_third_sight_of_a_position_draws() {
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
        wander(&mut game, 80);
        assert_eq!(game.outcome(), Some(Outcome::Draw));
        assert_eq!(game.draw_rule(), Some("the 40-move rule"));
    }

    #[test]
    fn a_mans_move_or_a_capture_restarts_the_count() {
        for (fen, text, idle) in
            [("B:WK32:BK1,4", "1-5", 80), ("B:WK32:BK1,4", "4-8", 0), ("B:WK6,K32:BK1", "1x10", 0)]
        {
            let mut game = Checkers { idle: vec![Position::START; 79], ..game_at(fen) };
            play(&mut game, text);
            assert_eq!(game.idle.len(), idle, "{text}");
        }
    }
}
