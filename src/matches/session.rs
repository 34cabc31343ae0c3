//! A game of two sides in `ludometer play`, with its undo, hints, resignation and record.

use super::game::Game;
use super::game_records;
use super::kind::Match;
use super::openings::{Opening, Openings};
use super::person::{describe_legal_moves, example_move};
use super::player::Player;
use super::player_interface::PlayerContext;
use super::record::{GameEnding, Scoresheet};
use super::referee::Referee;
use super::seating::TRIAL;
use super::state::{Outcome, Side};
use crate::model::experiment::{Experiment, PlaySetup, Playable};
use crate::model::scene::Transcript;
use crate::model::session::{
    Hint, Interface, MatchControls, MovePrompt, PlayerCard, Session, Turn, View,
};
use crate::support::error::{Error, Result};

const SIDES: [Side; 2] = [Side::First, Side::Second];

impl Playable {
    /// The entry for `G`, in which by default a person plays [`Game::OPPONENT`].
    pub fn two_sided<G: Game>() -> Self {
        Self {
            name: G::NAME,
            title: G::EXTRAS.title.unwrap_or(G::NAME),
            kind: Match::<G>::kind(),
            default_seats: vec!["human", G::OPPONENT],
            min_seats: 2,
            max_seats: 2,
            adviser: Some(G::EXTRAS.adviser.unwrap_or(G::OPPONENT)),
            start: TwoSidedSession::<G>::start,
        }
    }
}

/// The last thing that happened in a session.
#[derive(Clone, Copy)]
enum LatestEvent {
    Start,
    Move,
    /// A resignation, a forfeit or a fault, which ends the game without a move.
    Loss,
    /// An undo of this many moves.
    Undo(usize),
}

struct TwoSidedSession<'a, G: Game> {
    setup: &'a PlaySetup,
    start: G,
    /// The number of moves that came from the opening. They cannot be taken back.
    opening: usize,
    referee: Referee<G>,
    latest: LatestEvent,
}

/// A move that has been made.
struct PastMove {
    mover: Side,
    name: String,
    label: String,
}

impl<'a, G: Game> TwoSidedSession<'a, G> {
    fn start(setup: &PlaySetup, _: Interface) -> Result<Box<dyn Session + '_>> {
        let usual_start = G::start(&setup.cell)?;
        let opening = requested_opening(setup, &usual_start)?;
        let start = opening.start(&usual_start).clone();
        Ok(Box::new(TwoSidedSession {
            setup,
            opening: opening.moves.len(),
            referee: seat_players(setup, &start, &opening.moves)?,
            start,
            latest: LatestEvent::Start,
        }))
    }

    fn is_person(&self, side: Side) -> bool {
        self.setup.seats[side as usize].is_person()
    }

    fn player_name(&self, side: Side) -> &'a str {
        self.setup.seats[side as usize].name()
    }

    fn history(&self) -> Vec<PastMove> {
        let mut game = self.start.clone();
        let mut history = Vec::new();
        for &played in &self.referee.moves {
            history.push(PastMove {
                mover: game.to_move(),
                name: game.move_name(played).to_string(),
                label: game.move_label(played),
            });
            game.play(played);
        }
        history
    }

    /// The number of moves that an undo would leave, or `None` if there is nothing to undo.
    fn undo_target(&self) -> Option<usize> {
        if let Some((Outcome::Win(winner), GameEnding::Resignation)) = self.referee.result
            && self.is_person(winner.other())
        {
            return Some(self.referee.moves.len());
        }
        let history = self.history();
        let last_by_person = history
            .iter()
            .rposition(|past| self.is_person(past.mover))?;
        (last_by_person >= self.opening).then_some(last_by_person)
    }

    /// The side that a resignation is for, or `None` if no person is playing.
    fn resigning_side(&self) -> Option<Side> {
        let mover = self.referee.game.to_move();
        [mover, mover.other()]
            .into_iter()
            .find(|&side| self.is_person(side))
    }

    fn scoresheet(&self) -> Scoresheet<'_, G> {
        Scoresheet {
            trial: None,
            start: &self.start,
            moves: &self.referee.moves,
            players: SIDES.map(|side| self.player_name(side)),
            result: self.referee.result.clone(),
        }
    }

    /// The board for the terminal, between blank lines. It is empty if the game draws none.
    fn board_text(&self) -> String {
        let board = self.referee.game.text();
        if board.is_empty() {
            board
        } else {
            format!("\n\n{board}\n")
        }
    }

    /// The reason that a game ended without a move, unless it was a fault. A fault's error is shown
    /// in full instead.
    fn loss_text(&self) -> Option<String> {
        let (Outcome::Win(winner), ending) = self.referee.result.as_ref()? else {
            return None;
        };
        let loser = side_name::<G>(winner.other());
        match ending {
            GameEnding::Forfeit(reason) => {
                Some(format!("{loser} forfeits by an illegal move: {reason}"))
            }
            GameEnding::Resignation => Some(format!("{loser} resigns")),
            GameEnding::ByTheRules | GameEnding::Otherwise(_) => None,
        }
    }

    /// The page's line that says whose turn it is, or how the game ended.
    fn status(&self) -> String {
        let mover = self.referee.game.to_move();
        let side = side_name::<G>(mover);
        match self.turn() {
            Turn::Over => self.result_headline(),
            Turn::Automatic => format!("{} ({side}) is thinking…", self.player_name(mover)),
            Turn::Person if self.is_person(mover.other()) => format!("{side} to move"),
            Turn::Person => format!("Your move, as {side}"),
        }
    }

    fn result_headline(&self) -> String {
        let Some((Outcome::Win(winner), _)) = self.referee.result else {
            return self.final_text();
        };
        let side = side_name::<G>(winner);
        if !self.is_person(winner) {
            format!("{} ({side}) wins", self.player_name(winner))
        } else if self.is_person(winner.other()) {
            format!("{side} wins")
        } else {
            format!("You win, as {side}")
        }
    }

    fn player_card(&self, side: Side) -> PlayerCard {
        let is_active = match self.referee.result {
            Some((outcome, _)) => outcome == Outcome::Win(side),
            None => self.referee.game.to_move() == side,
        };
        PlayerCard {
            side: side_name::<G>(side).to_owned(),
            name: self.player_name(side).to_owned(),
            colour: G::EXTRAS.colours.map(|all| all[side as usize].to_owned()),
            is_active,
            ..PlayerCard::default()
        }
    }
}

impl<G: Game> Session for TwoSidedSession<'_, G> {
    fn turn(&self) -> Turn {
        if self.referee.result.is_some() {
            Turn::Over
        } else if self.is_person(self.referee.game.to_move()) {
            Turn::Person
        } else {
            Turn::Automatic
        }
    }

    fn play(&mut self, text: &str) -> Result<(), String> {
        let chosen = self.referee.game.parse_move(text)?;
        self.referee.make_move(chosen);
        self.latest = LatestEvent::Move;
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        let moves_before = self.referee.moves.len();
        self.referee.ask_mover(false)?;
        self.latest = if self.referee.moves.len() > moves_before {
            LatestEvent::Move
        } else {
            LatestEvent::Loss
        };
        self.referee.fault.take().map_or(Ok(()), Err)
    }

    fn latest_text(&self) -> Option<String> {
        let announce =
            |past: &PastMove| format!("{} plays {}", side_name::<G>(past.mover), past.label);
        let words = match self.latest {
            LatestEvent::Start => {
                let seats = SIDES
                    .map(|side| format!("{}: {}", side_name::<G>(side), self.player_name(side)));
                let opening: Vec<String> = self.history().iter().map(announce).collect();
                [&seats[..], &opening].concat().join("\n")
            }
            LatestEvent::Move => announce(self.history().last()?),
            LatestEvent::Loss => return self.loss_text(),
            LatestEvent::Undo(0) => "The resignation is taken back.".to_owned(),
            LatestEvent::Undo(1) => "1 move is taken back.".to_owned(),
            LatestEvent::Undo(moves) => format!("{moves} moves are taken back."),
        };
        Some(words + &self.board_text())
    }

    fn prompt(&self) -> MovePrompt {
        let game = &self.referee.game;
        MovePrompt {
            briefing: None,
            prompt: format!(
                "{} to move (such as {}, or help): ",
                side_name::<G>(game.to_move()),
                example_move(game)
            ),
            help: G::HELP.to_owned(),
            legal_moves: Some(describe_legal_moves(game)),
        }
    }

    fn final_text(&self) -> String {
        match self.referee.result {
            Some((outcome, _)) => outcome.describe::<G>(),
            None => "The game was left unfinished.".to_owned(),
        }
    }

    fn view(&mut self) -> View {
        let log: Vec<String> = self
            .history()
            .iter()
            .map(|past| format!("{} plays {}", side_name::<G>(past.mover), past.name))
            .collect();
        let mut view = View {
            status: self.status(),
            help: G::HELP.to_owned(),
            players: SIDES.map(|side| self.player_card(side)).into(),
            ..View::with_log(&log)
        };
        if let Some(reason) = self.loss_text() {
            view.detail = reason;
        }
        let viewer = SIDES.into_iter().find(|&side| self.is_person(side));
        let offers_moves = self.turn() == Turn::Person;
        (G::EXTRAS.draw)(&self.scoresheet(), viewer, offers_moves, &mut view);
        if !matches!(self.latest, LatestEvent::Move) {
            view.before.append(&mut view.latest);
        }
        view
    }

    fn match_controls(&mut self) -> Option<&mut dyn MatchControls> {
        Some(self)
    }
}

impl<G: Game> MatchControls for TwoSidedSession<'_, G> {
    fn can_undo(&self) -> bool {
        self.undo_target().is_some()
    }

    /// No protocol can take a move back, so the agents begin a new game and are told the moves that
    /// remain, as they would be told an opening.
    fn undo(&mut self) -> Result<()> {
        let Some(kept) = self.undo_target() else {
            return Err(Error::new("there is no move of yours to take back"));
        };
        let taken_back = self.referee.moves.len() - kept;
        self.referee = seat_players(self.setup, &self.start, &self.referee.moves[..kept])?;
        self.latest = LatestEvent::Undo(taken_back);
        Ok(())
    }

    fn can_hint(&self) -> bool {
        self.turn() == Turn::Person && self.setup.adviser.is_some()
    }

    fn hint(&mut self) -> Result<Hint> {
        let adviser = match &self.setup.adviser {
            Some(adviser) if self.can_hint() => adviser,
            _ => return Err(Error::new("there is no hint to give")),
        };
        let game = &self.referee.game;
        // The adviser has a stream of its own, so that a hint does not change the opponent's play.
        let stream = self.setup.agent_stream(SIDES.len());
        let seat = game.to_move() as usize;
        let context = PlayerContext::new(&self.setup.cell.world, TRIAL, seat, stream);
        let mut player = Player::start(adviser, &self.start, context)?;
        let mut earlier = self.start.clone();
        for &played in &self.referee.moves {
            player.observe(&earlier, played);
            earlier.play(played);
        }
        let Some(chosen) = player.choose(game)?.chosen() else {
            return Err(Error::failure(format!(
                "{} has no legal move to suggest",
                adviser.name
            )));
        };
        Ok(Hint {
            name: game.move_name(chosen).to_string(),
            text: format!("{} would play {}", adviser.name, game.move_label(chosen)),
        })
    }

    fn can_resign(&self) -> bool {
        self.turn() != Turn::Over && self.resigning_side().is_some()
    }

    fn resign(&mut self) {
        if let Some(side) = self.resigning_side()
            && self.can_resign()
        {
            self.referee.resign(side);
            self.latest = LatestEvent::Loss;
        }
    }

    fn transcript(&self) -> Transcript {
        game_records::transcript(&self.scoresheet())
    }
}

/// Starts the agents in a game that has begun with `moves`.
fn seat_players<G: Game>(setup: &PlaySetup, start: &G, moves: &[G::Move]) -> Result<Referee<G>> {
    let players = [setup.player(0, start)?, setup.player(1, start)?];
    Ok(Referee::new(start, moves, players))
}

/// The opening of a game. Unlike a match, it has none unless the user sets `opening`.
fn requested_opening<G: Game>(setup: &PlaySetup, start: &G) -> Result<Opening<G>> {
    match Openings::of(&setup.cell, start)? {
        Openings::GameDefault if !setup.cell.is_given("opening") => {
            Ok(Opening::from_moves(Vec::new()))
        }
        openings => openings.for_trial(start, TRIAL, setup.world()),
    }
}

fn side_name<G: Game>(side: Side) -> &'static str {
    G::SIDES[side as usize]
}
