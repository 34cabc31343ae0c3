//! `ludometer play snake`: in real time, or one typed move at a time through a pipe.

use std::collections::VecDeque;
use std::rc::Rc;

use super::board::Board;
use super::grid::Direction;
use super::referee::SnakeReferee;
use super::{agents, params, recorder, text};
use crate::matches::{GameState, Player, describe_legal_moves, example_move};
use crate::model::experiment::{PlaySetup, Seat};
use crate::model::scene::{PALETTE, Replay};
use crate::model::session::{Interface, MovePrompt, PlayerCard, RealTime, Session, Turn, View};
use crate::support::console::grouped;
use crate::support::error::{Error, Result};

/// Two quick key presses make a U-turn. More than that come from a key being held down.
const MAX_TURNS_QUEUED: usize = 2;
const AIM: &str = "Steer the snake to each apple, and keep it off the walls and its own body.";

struct SnakeSession<'a> {
    game: SnakeReferee,
    name: &'a str,
    is_person: bool,
    /// The agent that steers, until the game is over.
    agent: Option<Player<Board>>,
    is_real_time: bool,
    /// The turns that a person has asked for, which the next steps will make.
    queued_turns: VecDeque<Direction>,
    /// The way that a person's snake is going, once it has started.
    heading: Option<Direction>,
    board: Rc<Replay>,
}

pub(super) fn start(setup: &PlaySetup, interface: Interface) -> Result<Box<dyn Session + '_>> {
    let rules = params::rules(&setup.cell);
    let seat = &setup.seats[0];
    if let Seat::Agent(agent) = seat
        && let Some(size_error) = agents::size_error(agent, rules.size)
    {
        return Err(Error::new(size_error));
    }
    let game = SnakeReferee::new(rules, setup.world());
    Ok(Box::new(SnakeSession {
        name: seat.name(),
        is_person: seat.is_person(),
        agent: setup.player(0, game.board())?,
        is_real_time: interface != Interface::Pipe,
        queued_turns: VecDeque::new(),
        heading: None,
        board: Rc::new(recorder::empty_replay(game.snake().grid())),
        game,
    }))
}

impl SnakeSession<'_> {
    fn steer(&mut self, direction: Direction) {
        let is_a_turn = self.queued_turns.back().copied().or(self.heading) != Some(direction);
        if is_a_turn && self.queued_turns.len() < MAX_TURNS_QUEUED {
            self.queued_turns.push_back(direction);
        }
    }

    /// The direction of a person's next step. A turn back into the snake's neck is ignored.
    fn next_heading(&mut self) -> Option<Direction> {
        if let Some(turn) = self.queued_turns.pop_front()
            && !self.game.snake().is_reversal(turn)
        {
            self.heading = Some(turn);
        }
        self.heading
    }
}

impl Session for SnakeSession<'_> {
    fn turn(&self) -> Turn {
        let is_moving = self.heading.is_some() || !self.queued_turns.is_empty();
        if self.game.ending().is_some() {
            Turn::Over
        } else if self.is_person && !is_moving {
            Turn::Person
        } else {
            Turn::Automatic
        }
    }

    fn play(&mut self, text: &str) -> Result<(), String> {
        match Direction::parse(text) {
            Some(direction) if self.is_real_time => self.steer(direction),
            _ => self.game.play(Some(self.game.board().parse_move(text)?)),
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        let choice = match &mut self.agent {
            Some(agent) => agent.choose(self.game.board())?.chosen(),
            None => self.next_heading(),
        };
        self.game.play(choice);
        if let Some(ending) = self.game.ending()
            && let Some(agent) = self.agent.take()
        {
            agent.end(ending.name(), self.game.score());
        }
        Ok(())
    }

    fn latest_text(&self) -> Option<String> {
        None
    }

    fn prompt(&self) -> MovePrompt {
        let board = self.game.board();
        MovePrompt {
            briefing: Some(text::draw_whole(board)),
            prompt: format!(
                "Score {}. Your move (such as {}, or help): ",
                self.game.score(),
                example_move(board)
            ),
            help: format!("{AIM}\nType up, down, left or right for each step."),
            legal_moves: Some(describe_legal_moves(board)),
        }
    }

    fn final_text(&self) -> String {
        format!(
            "{}\n{}",
            text::draw_whole(self.game.board()),
            self.game.summary()
        )
    }

    fn view(&mut self) -> View {
        let status = match self.turn() {
            Turn::Person => "Press an arrow to start".to_owned(),
            Turn::Automatic => format!("Score {}", self.game.score()),
            Turn::Over => self.game.summary(),
        };
        let player = PlayerCard {
            side: "Snake".to_owned(),
            name: self.name.to_owned(),
            colour: Some(PALETTE[0].to_owned()),
            facts: vec![format!("step {}", grouped(self.game.steps()))],
            ..PlayerCard::default()
        };
        View {
            board: Some(Rc::clone(&self.board)),
            before: recorder::position_changes(&self.game),
            status,
            help: AIM.to_owned(),
            players: vec![player],
            ..View::default()
        }
    }

    fn real_time(&self) -> Option<&dyn RealTime> {
        if self.is_real_time { Some(self) } else { None }
    }
}

impl RealTime for SnakeSession<'_> {
    fn status(&self) -> String {
        let steps = grouped(self.game.steps());
        format!("{}   score {}   step {steps}", self.name, self.game.score())
    }

    fn screen(&self, space: [usize; 2]) -> Vec<String> {
        text::draw(self.game.board(), space)
    }
}
