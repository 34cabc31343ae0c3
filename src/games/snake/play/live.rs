//! A game in real time on the terminal's alternate screen, steered by keys or by an agent.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

use crate::games::snake::board::Board;
use crate::games::snake::grid::Direction;
use crate::games::snake::referee::SnakeReferee;
use crate::games::snake::text;
use crate::matches::Player;
use crate::support::console::{grouped, out, output_error};
use crate::support::error::{Exit, Result};
use crate::support::interrupt;

/// The speeds that `+` and `-` step through, in steps per second.
const SPEEDS: [u32; 13] = [1, 2, 4, 6, 8, 12, 20, 30, 60, 150, 450, 1_500, 6_000];
/// The starting speed for a person, as an index into [`SPEEDS`].
const HUMAN_SPEED_INDEX: usize = 3;
/// The starting speed for an agent, as an index into [`SPEEDS`].
const AGENT_SPEED_INDEX: usize = 6;
/// At higher speeds than this, each frame covers several steps.
const MAX_FRAMES_PER_SECOND: u32 = 30;

/// Two quick key presses make a U-turn. More than that come from a key being held down.
const MAX_TURNS_QUEUED: usize = 2;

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
    game: &'a mut SnakeReferee,
    /// The agent that steers, or `None` if a person steers with the keys.
    player: Option<&'a mut Player<Board>>,
    name: &'a str,
    queued_turns: VecDeque<Direction>,
    heading: Option<Direction>,
    speed_index: usize,
    is_paused: bool,
}

/// Plays until the game ends or the user stops it.
pub(super) fn play(
    game: &mut SnakeReferee,
    player: Option<&mut Player<Board>>,
    name: &str,
) -> Result<Exit> {
    interrupt::watch("Interrupted.");
    let _screen = ScreenGuard::enter()?;
    let is_paused = player.is_none();
    let speed_index = if player.is_none() {
        HUMAN_SPEED_INDEX
    } else {
        AGENT_SPEED_INDEX
    };
    let mut live = LiveGame {
        game,
        player,
        name,
        queued_turns: VecDeque::new(),
        heading: None,
        speed_index,
        is_paused,
    };
    let mut next_frame_at = Instant::now() + live.frame_duration();
    live.draw();
    while live.game.ending().is_none() && output_error().is_none() {
        if interrupt::requested() {
            return Ok(Exit::Interrupted);
        }
        let wait = if live.is_paused {
            MAX_KEY_WAIT
        } else {
            next_frame_at.saturating_duration_since(Instant::now())
        };
        if event::poll(wait.min(MAX_KEY_WAIT))? {
            if let Some(exit) = live.handle(event::read()?) {
                return Ok(exit);
            }
            live.draw();
        }
        if !live.is_paused && Instant::now() >= next_frame_at {
            next_frame_at = Instant::now() + live.frame_duration();
            for _ in 0..live.steps_per_frame() {
                live.step()?;
            }
            live.draw();
        }
    }
    Ok(Exit::Done)
}

impl LiveGame<'_> {
    fn frames_per_second(&self) -> u32 {
        SPEEDS[self.speed_index].min(MAX_FRAMES_PER_SECOND)
    }

    fn frame_duration(&self) -> Duration {
        Duration::from_secs(1) / self.frames_per_second()
    }

    fn steps_per_frame(&self) -> u32 {
        SPEEDS[self.speed_index] / self.frames_per_second()
    }

    /// Handles a terminal event. Returns the exit status if the user asked to stop.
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
            KeyCode::Char('+' | '=') => {
                self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1)
            }
            KeyCode::Char('-') => self.speed_index = self.speed_index.saturating_sub(1),
            KeyCode::Up => self.steer(Direction::Up),
            KeyCode::Right => self.steer(Direction::Right),
            KeyCode::Down => self.steer(Direction::Down),
            KeyCode::Left => self.steer(Direction::Left),
            _ => {}
        }
        None
    }

    fn awaits_first_key(&self) -> bool {
        self.player.is_none() && self.heading.is_none() && self.queued_turns.is_empty()
    }

    fn steer(&mut self, direction: Direction) {
        if self.player.is_none() {
            self.is_paused = false;
            let is_a_turn = self.queued_turns.back().copied().or(self.heading) != Some(direction);
            if is_a_turn && self.queued_turns.len() < MAX_TURNS_QUEUED {
                self.queued_turns.push_back(direction);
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
                if let Some(turn) = self.queued_turns.pop_front()
                    && !self.game.snake().is_reversal(turn)
                {
                    self.heading = Some(turn);
                }
                self.heading
            }
        };
        self.game.play(choice);
        Ok(())
    }

    fn draw(&self) {
        let score = self.game.score();
        let steps = grouped(self.game.steps());
        let motion = if self.awaits_first_key() {
            "press an arrow key to start".to_owned()
        } else if self.is_paused {
            "paused".to_owned()
        } else {
            format!("{} a second", grouped(SPEEDS[self.speed_index].into()))
        };
        let status = format!("{}   score {score}   step {steps}   {motion}", self.name);
        let steering = if self.player.is_none() {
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
