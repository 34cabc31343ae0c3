//! A game in real time on the terminal's alternate screen, steered by keys or by an agent.

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

use super::pacing::Pacing;
use crate::model::session::{Session, Turn};
use crate::support::console::{out, output_error};
use crate::support::error::{Exit, Result};
use crate::support::interrupt;

/// The longest wait for a key before checking for an interrupt signal.
const MAX_KEY_WAIT: Duration = Duration::from_millis(100);

/// Puts the terminal in raw mode on the alternate screen, and restores it when dropped.
struct ScreenGuard;

impl ScreenGuard {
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

impl Drop for ScreenGuard {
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

/// A game on the screen, with the state of its controls.
struct LiveGame<'a> {
    session: &'a mut dyn Session,
    /// Whether a person steers with the keys.
    has_person: bool,
    pacing: Pacing,
}

/// Plays a session that runs in real time, until the game ends or the user stops it.
pub fn play(session: &mut dyn Session, has_person: bool) -> Result<Exit> {
    interrupt::watch("Interrupted.");
    let _screen = ScreenGuard::enter()?;
    let mut live = LiveGame {
        pacing: Pacing::new(session, has_person),
        session,
        has_person,
    };
    let mut next_frame_at = Instant::now() + live.pacing.frame_duration();
    live.draw();
    while live.session.turn() != Turn::Over && output_error().is_none() {
        if interrupt::requested() {
            return Ok(Exit::Interrupted);
        }
        let wait = if live.is_running() {
            next_frame_at.saturating_duration_since(Instant::now())
        } else {
            MAX_KEY_WAIT
        };
        if event::poll(wait.min(MAX_KEY_WAIT))? {
            if let Some(exit) = live.handle(event::read()?) {
                return Ok(exit);
            }
            live.draw();
        }
        if live.is_running() && Instant::now() >= next_frame_at {
            next_frame_at = Instant::now() + live.pacing.frame_duration();
            live.pacing.advance_frame(live.session)?;
            live.draw();
        }
    }
    Ok(Exit::Done)
}

impl LiveGame<'_> {
    fn is_running(&self) -> bool {
        self.session.turn() == Turn::Automatic && !self.pacing.is_paused
    }

    /// Handles a terminal event. Returns the exit status if the user asked to stop.
    fn handle(&mut self, event: Event) -> Option<Exit> {
        let KeyEvent {
            code, modifiers, ..
        } = event.as_key_press_event()?;
        let is_control = modifiers.contains(KeyModifiers::CONTROL);
        let speed_index = self.pacing.speed_index();
        match code {
            KeyCode::Char('c') if is_control => return Some(Exit::Interrupted),
            KeyCode::Char('d') if is_control => return Some(Exit::Done),
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Some(Exit::Done),
            KeyCode::Char(' ') => self.pacing.is_paused = !self.pacing.is_paused,
            KeyCode::Char('+' | '=') => self.pacing.set_speed_index(speed_index + 1),
            KeyCode::Char('-') => self.pacing.set_speed_index(speed_index.saturating_sub(1)),
            KeyCode::Up => self.steer("up"),
            KeyCode::Right => self.steer("right"),
            KeyCode::Down => self.steer("down"),
            KeyCode::Left => self.steer("left"),
            _ => {}
        }
        None
    }

    fn steer(&mut self, direction: &str) {
        if self.has_person && self.session.play(direction).is_ok() {
            self.pacing.is_paused = false;
        }
    }

    fn draw(&self) {
        let Some(game) = self.session.real_time() else {
            return;
        };
        let motion = if self.session.turn() == Turn::Person {
            "press an arrow key to start".to_owned()
        } else if self.pacing.is_paused {
            "paused".to_owned()
        } else {
            self.pacing
                .speed_names()
                .swap_remove(self.pacing.speed_index())
        };
        let status = format!("{}   {motion}", game.status());
        let steering = if self.has_person {
            "arrows steer   "
        } else {
            ""
        };
        let keys = format!("{steering}space pauses   + - speed   q quits");
        // Some terminals do not know their size, and say 0.
        let (columns, rows) = match terminal::size() {
            Ok((columns, rows)) if rows > 0 => (columns, rows),
            _ => (80, 24),
        };
        let board = game.screen([columns.into(), usize::from(rows).saturating_sub(2)]);
        let line_end = format!("{}\r\n", Clear(ClearType::UntilNewLine));
        let lines = [vec![status], board, vec![keys]].concat().join(&line_end);
        out!(
            "{}{lines}{}",
            cursor::MoveTo(0, 0),
            Clear(ClearType::FromCursorDown)
        );
    }
}
