//! The checks that every format of board shares.

use std::fmt::Display;

use super::track::{MAX_GOAL, Square, Track};

/// What is wrong with a board, and where.
#[derive(Debug)]
pub struct Fault {
    pub line: Option<usize>,
    pub message: String,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self { line: None, message: message.to_string() }
    }

    pub fn on_line(line: usize, message: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }

    /// At a byte `offset` into `text`.
    pub fn at(text: &str, offset: usize, message: impl Display) -> Self {
        Self::on_line(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count(), message)
    }
}

/// A track whose jumps are checked as they are added.
pub struct Draft {
    track: Track,
    has_jump: Vec<bool>,
}

impl Draft {
    pub fn new(start: i64, goal: i64) -> Result<Self, String> {
        if !(1..=MAX_GOAL.into()).contains(&goal) {
            return Err(format!("the goal must be from 1 to 1,000,000, not {goal}"));
        }
        if !(0..goal).contains(&start) {
            return Err(format!(
                "the start must be from 0 to {}, before the goal, not {start}",
                goal - 1
            ));
        }
        let track = Track::plain(start as Square, goal as Square);
        Ok(Self { track, has_jump: vec![false; goal as usize + 1] })
    }

    pub fn add_jump(&mut self, from: i64, to: i64) -> Result<(), String> {
        let (first, goal) = (i64::from(self.track.start.min(1)), i64::from(self.track.goal()));
        if [from, to].iter().any(|square| !(first..=goal).contains(square)) {
            return Err(format!(
                "the jump from {from} to {to} is off the board, whose squares are {first} to {goal}"
            ));
        }
        if from == goal && to != goal {
            return Err(format!("a jump from the goal, {goal}, can never be taken; remove it"));
        }
        if std::mem::replace(&mut self.has_jump[from as usize], true) {
            let earlier = self.track.leads_to(from as Square);
            return Err(format!("square {from} has two jumps, to {earlier} and to {to}; keep one"));
        }
        self.track.set_jump(from as Square, to as Square);
        Ok(())
    }

    pub fn finish(self) -> Track {
        self.track
    }
}
