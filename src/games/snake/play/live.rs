//! A game in real time on the terminal's alternate screen, steered by keys or by an agent.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

use crate::games::snake::grid::Direction;
use crate::games::snake::state::{Board, Referee};
use crate::games::snake::text;
use crate::matches::Player;
use crate::support::console::{grouped, out, output_error};
use crate::support::error::{Exit, Result};
use crate::support::interrupt;

/// In steps a second.
const PACES: [u32; 13] = [1, 2, 4, 6, 8, 12, 20, 30, 60, 150, 450, 1_500, 6_000];
const HUMAN_PACE: usize = 3;
const AGENT_PACE: usize = 6;
const MAX_FRAMES_A_SECOND: u32 = 30;

/// Two quick keys make a tight turn; more are a key held down.
const MAX_TURNS_QUEUED: usize = 2;

/// How often a wait for keys looks for a signal to stop.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Raw mode and the alternate screen, given up however the game ends.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            cursor::Hide,
            terminal::DisableLineWrap
        )?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A terminal that has gone away needs no restoring.
        let _ = execute!(
            io::stdout(),
            terminal::EnableLineWrap,
            cursor::Show,
            LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

struct Live<'a> {
    game: &'a mut Referee,
    /// A person steers where there is none.
    player: Option<&'a mut Player<Board>>,
    name: &'a str,
    turns: VecDeque<Direction>,
    heading: Option<Direction>,
    pace: usize,
    is_paused: bool,
}

/// Plays until the game ends or the user stops it.
pub(super) fn play(
    game: &mut Referee,
    player: Option<&mut Player<Board>>,
    name: &str,
) -> Result<Exit> {
    interrupt::watch("Interrupted.");
    let _screen = Screen::enter()?;
    let is_paused = player.is_none();
    let pace = if player.is_none() {
        HUMAN_PACE
    } else {
        AGENT_PACE
    };
    let mut live = Live {
        game,
        player,
        name,
        turns: VecDeque::new(),
        heading: None,
        pace,
        is_paused,
    };
    let mut due = Instant::now() + live.frame().0;
    live.draw();
    while live.game.ending().is_none() && output_error().is_none() {
        if interrupt::requested() {
            return Ok(Exit::Interrupted);
        }
        let wait = if live.is_paused {
            LONGEST_WAIT
        } else {
            due.saturating_duration_since(Instant::now())
        };
        if event::poll(wait.min(LONGEST_WAIT))? {
            if let Some(exit) = live.handle(event::read()?) {
                return Ok(exit);
            }
            live.draw();
        }
        if !live.is_paused && Instant::now() >= due {
            let (length, steps) = live.frame();
            due = Instant::now() + length;
            (0..steps).try_for_each(|_| live.step())?;
            live.draw();
        }
    }
    Ok(Exit::Done)
}

impl Live<'_> {
    /// How long a frame lasts, and how many steps it holds.
    fn frame(&self) -> (Duration, u32) {
        let frames = PACES[self.pace].min(MAX_FRAMES_A_SECOND);
        (Duration::from_secs(1) / frames, PACES[self.pace] / frames)
    }

    /// Gives the exit status if the user wants to stop.
    fn handle(&mut self, event: Event) -> Option<Exit> {
        let KeyEvent {
            code, modifiers, ..
        } = event.as_key_press_event()?;
        let is_control = modifiers.contains(KeyModifiers::CONTROL);
        match code {
            KeyCode::Char('c') if is_control => return Some(Exit::Interrupted),
            KeyCode::Char('d') if is_control => return Some(Exit::Done),
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Some(Exit::Done),
            KeyCode::Char(' ') => self.is_paused = !self.is_paused || self.awaits_first_key(),
            KeyCode::Char('+' | '=') => self.pace = (self.pace + 1).min(PACES.len() - 1),
            KeyCode::Char('-') => self.pace = self.pace.saturating_sub(1),
            KeyCode::Up => self.steer(Direction::Up),
            KeyCode::Right => self.steer(Direction::Right),
            KeyCode::Down => self.steer(Direction::Down),
            KeyCode::Left => self.steer(Direction::Left),
            _ => {}
        }
        None
    }

    fn awaits_first_key(&self) -> bool {
        self.player.is_none() && self.heading.is_none() && self.turns.is_empty()
    }

    fn steer(&mut self, direction: Direction) {
        if self.player.is_none() {
            self.is_paused = false;
            let is_a_turn = self.turns.back().copied().or(self.heading) != Some(direction);
            if is_a_turn && self.turns.len() < MAX_TURNS_QUEUED {
                self.turns.push_back(direction);
            }
        }
    }

    fn step(&mut self) -> Result<()> {
        if self.game.ending().is_some() {
            return Ok(());
        }
        let choice = match &mut self.player {
            Some(player) => player.choose(self.game.board())?.chosen(),
            None => {
                let turn = self
                    .turns
                    .pop_front()
                    .filter(|&turn| !self.game.snake().is_reversal(turn));
                self.heading = turn.or(self.heading);
                self.heading
            }
        };
        self.game.play(choice);
        Ok(())
    }

    fn draw(&self) {
        let (score, steps) = (self.game.score(), grouped(self.game.steps()));
        let motion = match (self.awaits_first_key(), self.is_paused) {
            (true, _) => "press an arrow key to start".to_owned(),
            (_, true) => "paused".to_owned(),
            _ => format!("{} a second", grouped(PACES[self.pace].into())),
        };
        let status = format!("{}   score {score}   step {steps}   {motion}", self.name);
        let steering = if self.player.is_none() {
            "arrows steer   "
        } else {
            ""
        };
        let keys = format!("{steering}space pauses   + - speed   q quits");
        // Some terminals do not know their size, and say 0.
        let (columns, rows) = terminal::size()
            .ok()
            .filter(|size| size.1 > 0)
            .unwrap_or((80, 24));
        let board = text::draw(
            self.game.board(),
            [columns.into(), usize::from(rows).saturating_sub(2)],
        );
        let line_end = format!("{}\r\n", Clear(ClearType::UntilNewLine));
        let lines = [vec![status], board, vec![keys]].concat().join(&line_end);
        out!(
            "{}{lines}{}",
            cursor::MoveTo(0, 0),
            Clear(ClearType::FromCursorDown)
        );
    }
}
