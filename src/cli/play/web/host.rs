//! Runs a game for the page: carries out its actions, makes the automatic moves on time, and
//! publishes each new state.

use std::rc::Rc;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::exchange::{BoardJson, Exchange, RecordFile, Snapshot};
use super::messages::{Action, NewGame, Offer, PageState};
use crate::cli::play::pacing::Pacing;
use crate::model::experiment::{PlaySetup, Playable};
use crate::model::scene::{Replay, Transcript};
use crate::model::session::{Hint, Session, Turn, View};
use crate::support::console::note;
use crate::support::error::{Error, Result};
use crate::support::interrupt;
use crate::support::panics::catch_panic;

/// The longest wait before checking for Ctrl-C, and for the first page to be opened.
const MAX_WAIT: Duration = Duration::from_millis(100);

/// What lasts from one game to the next.
pub struct Host<'a> {
    playable: &'a Playable,
    exchange: &'a Exchange,
    pacing: Pacing,
    has_person: bool,
    /// Whether one person plays one agent, so that they can change sides.
    can_swap_sides: bool,
    seed: u64,
    /// The numbers of the game and of its position, as in [`Offer`].
    game: u64,
    step: u64,
    position: Position,
    board: Option<BoardJson>,
    hint: Option<Hint>,
    is_finding_hint: bool,
    problem: Option<String>,
    /// Whether a fault has stopped the game's automatic moves.
    is_halted: bool,
    next_move_at: Instant,
}

/// What the session showed and allowed after its latest change.
#[derive(Default)]
struct Position {
    view: View,
    turn: Option<Turn>,
    is_real_time: bool,
    can_undo: bool,
    can_hint: bool,
    can_resign: bool,
    transcript: Option<Transcript>,
}

impl<'a> Host<'a> {
    /// Publishes the start of the first game.
    pub fn new(
        playable: &'a Playable,
        setup: &PlaySetup,
        session: &mut dyn Session,
        exchange: &'a Exchange,
    ) -> Self {
        let people = setup.seats.iter().filter(|seat| seat.is_person()).count();
        let mut host = Self {
            playable,
            exchange,
            pacing: Pacing::new(session, people > 0),
            has_person: people > 0,
            can_swap_sides: people == 1 && session.match_controls().is_some(),
            seed: setup.seed,
            game: 0,
            step: 0,
            position: Position::default(),
            board: None,
            hint: None,
            is_finding_hint: false,
            problem: None,
            is_halted: false,
            next_move_at: Instant::now(),
        };
        host.read_position(session);
        exchange.publish(host.snapshot());
        host
    }

    /// Answers a request for a new game with the game's start.
    pub fn begin_next_game(&mut self, session: &mut dyn Session, seed: u64) {
        self.game += 1;
        self.seed = seed;
        self.problem = None;
        self.is_halted = false;
        self.pacing.is_paused = false;
        self.read_position(session);
        self.exchange.finish_action(self.snapshot());
    }

    /// Runs a game until the page asks for a new one. Returns `None` after Ctrl-C.
    pub fn run(&mut self, session: &mut dyn Session) -> Option<NewGame> {
        while !interrupt::requested() {
            if !self.exchange.has_viewer() {
                self.schedule_next_move();
            }
            let wait = if self.is_running() {
                self.next_move_at.saturating_duration_since(Instant::now())
            } else {
                MAX_WAIT
            };
            match self.exchange.next_action(wait.min(MAX_WAIT)) {
                Some(Action::NewGame(new_game)) => return Some(new_game),
                Some(action) => {
                    if let Err(error) = catch_panic(|| self.carry_out(action, session)) {
                        self.report(&error);
                    }
                    self.exchange.finish_action(self.snapshot());
                }
                None if self.is_running() && Instant::now() >= self.next_move_at => {
                    self.advance(session, false);
                    self.exchange.publish(self.snapshot());
                }
                None => {}
            }
        }
        None
    }

    /// Shows why a new game could not begin, until the page asks again. Returns `None` after Ctrl-C.
    pub fn report_failed_start(&mut self, error: &Error) -> Option<NewGame> {
        self.report(error);
        self.is_halted = true;
        self.position = Position {
            view: std::mem::take(&mut self.position.view),
            transcript: self.position.transcript.take(),
            ..Position::default()
        };
        self.position.view.choices.clear();
        self.exchange.finish_action(self.snapshot());
        while !interrupt::requested() {
            match self.exchange.next_action(MAX_WAIT) {
                Some(Action::NewGame(new_game)) => return Some(new_game),
                Some(_) => self.exchange.finish_action(self.snapshot()),
                None => {}
            }
        }
        None
    }

    /// Whether an automatic move is to be made next.
    fn is_automatic(&self) -> bool {
        self.position.turn == Some(Turn::Automatic) && !self.is_halted
    }

    fn is_running(&self) -> bool {
        self.is_automatic() && !self.pacing.is_paused && self.exchange.has_viewer()
    }

    /// Carries out an action. One that had to wait for an agent may no longer apply, and is then
    /// passed over.
    fn carry_out(&mut self, action: Action, session: &mut dyn Session) -> Result<()> {
        match action {
            Action::Move { name } => {
                session.play(&name).map_err(Error::new)?;
                self.problem = None;
                self.read_position(session);
            }
            Action::Steer { direction } if self.position.turn != Some(Turn::Over) => {
                let was_running = self.is_running();
                session.play(&direction).map_err(Error::new)?;
                self.pacing.is_paused = false;
                if !was_running {
                    self.advance(session, true);
                }
            }
            Action::Undo if self.position.can_undo => {
                if let Some(controls) = session.match_controls() {
                    controls.undo()?;
                }
                self.problem = None;
                self.is_halted = false;
                self.read_position(session);
            }
            Action::Resign if self.position.can_resign => {
                if let Some(controls) = session.match_controls() {
                    controls.resign();
                }
                self.read_position(session);
            }
            Action::Hint if self.position.can_hint => {
                self.is_finding_hint = true;
                self.exchange.publish(self.snapshot());
                self.is_finding_hint = false;
                self.hint = session
                    .match_controls()
                    .map(|controls| controls.hint())
                    .transpose()?;
            }
            Action::Pause { is_paused } => self.pacing.is_paused = is_paused,
            Action::Step if self.is_automatic() => {
                self.pacing.is_paused = true;
                self.advance(session, true);
            }
            Action::Speed { index } => self.pacing.set_speed_index(index),
            _ => {}
        }
        Ok(())
    }

    /// Makes one automatic move, or a frame of them in real time unless `is_single_step`.
    fn advance(&mut self, session: &mut dyn Session, is_single_step: bool) {
        let began = Instant::now();
        let outcome = catch_panic(|| {
            if self.position.is_real_time && !is_single_step {
                self.pacing.advance_frame(session)
            } else {
                session.advance()
            }
        });
        self.read_position(session);
        if self.position.is_real_time {
            self.next_move_at = began + self.pacing.frame_duration();
        }
        if let Err(error) = outcome {
            self.is_halted = true;
            self.report(&error);
        }
    }

    fn report(&mut self, error: &Error) {
        // Ctrl-C also ends an agent's move with an error.
        if !interrupt::requested() {
            note!("error: {error}");
            self.problem = Some(error.to_string());
        }
    }

    /// Takes in a change of the session's position.
    fn read_position(&mut self, session: &mut dyn Session) {
        let mut position = Position {
            view: session.view(),
            turn: Some(session.turn()),
            is_real_time: session.real_time().is_some(),
            ..Position::default()
        };
        if let Some(controls) = session.match_controls() {
            position.can_undo = controls.can_undo();
            position.can_hint = controls.can_hint();
            position.can_resign = controls.can_resign();
            position.transcript = Some(controls.transcript());
        }
        let is_same_board = match (&self.position.view.board, &position.view.board) {
            (Some(old), Some(new)) => Rc::ptr_eq(old, new),
            _ => false,
        };
        if !is_same_board {
            self.board = position.view.board.as_deref().map(board_json);
        }
        self.position = position;
        self.step += 1;
        self.hint = None;
        self.schedule_next_move();
    }

    /// Leaves the page time to show the latest move before the next automatic one.
    fn schedule_next_move(&mut self) {
        let delay = if self.position.is_real_time {
            self.pacing.frame_duration()
        } else {
            Duration::from_secs_f64(self.position.view.animation_seconds() / self.pacing.speed())
        };
        self.next_move_at = Instant::now() + delay;
    }

    fn offer(&self) -> Offer {
        let position = &self.position;
        let is_under_way = !self.is_halted && position.turn != Some(Turn::Over);
        Offer {
            game: self.game,
            step: self.step,
            moves: position
                .view
                .choices
                .iter()
                .map(|choice| choice.name.clone())
                .collect(),
            steer: is_under_way && position.is_real_time && self.has_person,
            pause: self.is_automatic() && (position.is_real_time || !self.has_person),
            swap_sides: self.can_swap_sides,
            record: position.transcript.is_some(),
            undo: position.can_undo,
            hint: position.can_hint,
            resign: position.can_resign,
        }
    }

    fn snapshot(&self) -> Snapshot {
        let offer = self.offer();
        let state = PageState {
            title: self.playable.title,
            seed: self.seed.to_string(),
            view: &self.position.view,
            offer: &offer,
            has_person: self.has_person,
            is_over: self.position.turn == Some(Turn::Over),
            is_halted: self.is_halted,
            is_finding_hint: self.is_finding_hint,
            is_real_time: self.position.is_real_time,
            hint: self.hint.as_ref(),
            problem: self.problem.as_deref(),
            is_paused: self.pacing.is_paused,
            speed_names: self.pacing.speed_names(),
            speed_index: self.pacing.speed_index(),
            speed: self.pacing.speed(),
        };
        let record = self
            .position
            .transcript
            .as_ref()
            .map(|transcript| RecordFile {
                extension: transcript.extension.clone(),
                text: format!("{}\n", transcript.text.trim_end()),
            });
        Snapshot {
            state: serde_json::to_string(&state).expect("a state is plain data"),
            board: self.board.clone(),
            offer,
            record,
        }
    }
}

fn board_json(board: &Replay) -> BoardJson {
    let json = serde_json::to_string(board).expect("a board is plain data");
    BoardJson {
        id: format!("{:016x}", xxh3_64(json.as_bytes())),
        json: json.into(),
    }
}
