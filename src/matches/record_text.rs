//! Describes a game, by its rules and its names for sides and moves.

use super::game::Game;
use super::record::Scoresheet;
use super::state::Outcome;

impl<G: Game> Scoresheet<'_, G> {
    /// The players and their sides, such as "mcts (Red) against random (Blue)".
    pub fn title(&self) -> String {
        let [first, second] = self.players;
        let [first_side, second_side] = G::SIDES;
        format!("{first} ({first_side}) against {second} ({second_side})")
    }

    /// The outcome, or `None` if the game is unfinished.
    pub fn outcome(&self) -> Option<Outcome> {
        self.result.as_ref().map(|&(outcome, _)| outcome)
    }

    /// The result with the winner's label, such as "mcts (Red) wins".
    pub fn verdict(&self) -> String {
        let Some(Outcome::Win(winner)) = self.outcome() else {
            return self.verdict_by_side();
        };
        let player = self.players[winner as usize];
        let side = G::SIDES[winner as usize];
        self.with_ending(format!("{player} ({side}) wins"))
    }

    /// The result without labels, such as "Red wins", for a text that names the players elsewhere.
    pub fn verdict_by_side(&self) -> String {
        match self.outcome() {
            Some(outcome) => self.with_ending(outcome.describe::<G>()),
            None => "Unfinished".to_owned(),
        }
    }

    /// The name of each move, in order.
    pub fn move_names(&self) -> Vec<String> {
        let mut game = self.start.clone();
        let mut names = Vec::new();
        for &played in self.moves {
            names.push(game.move_name(played).to_string());
            game.play(played);
        }
        names
    }

    /// The position after the last move.
    pub fn final_position(&self) -> G {
        let mut game = self.start.clone();
        for &played in self.moves {
            game.play(played);
        }
        game
    }

    fn with_ending(&self, outcome: String) -> String {
        match self.result.as_ref().and_then(|(_, ending)| ending.phrase()) {
            Some(phrase) => format!("{outcome} {phrase}"),
            None => outcome,
        }
    }
}
