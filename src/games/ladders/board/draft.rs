//! The checks that every format of board shares.

use std::fmt::Display;

use super::track::{MAX_GOAL, Square, Track};
use super::words::JumpKind;
use super::{Board, doubts};
use crate::games::ladders::rules::Rules;

const MAX_DOUBTS: usize = 6;

/// A board as a file gives it.
#[derive(Debug)]
pub struct Found {
    pub board: Board,
    /// The name of a change to the reader that bears on this file, for `Cell::revise`.
    pub revision: Option<&'static str>,
    pub(super) name: String,
    pub(super) doubts: Vec<String>,
}

impl Found {
    pub(super) fn new(board: Board) -> Self {
        Self {
            board,
            revision: None,
            name: String::new(),
            doubts: Vec::new(),
        }
    }

    /// What its user should be warned of.
    pub fn doubts(&self, rules: &Rules) -> Vec<String> {
        let all = self
            .doubts
            .iter()
            .cloned()
            .chain(doubts::of(&self.board, rules));
        all.map(|doubt| format!("{}: {doubt}", self.name)).collect()
    }
}

/// What is wrong with a board, and where.
#[derive(Debug)]
pub struct Fault {
    pub line: Option<usize>,
    pub message: String,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self {
            line: None,
            message: message.to_string(),
        }
    }

    pub fn on_line(line: usize, message: impl Display) -> Self {
        Self {
            line: Some(line),
            ..Self::new(message)
        }
    }

    /// At a byte `offset` into `text`.
    pub fn at(text: &str, offset: usize, message: impl Display) -> Self {
        Self::on_line(
            1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count(),
            message,
        )
    }
}

/// A track whose jumps are checked as they are added.
pub struct Draft {
    track: Track,
    has_jump: Vec<bool>,
    /// By the user, since the file has none.
    is_goal_given: bool,
    doubts: Vec<String>,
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
        Ok(Self {
            track,
            has_jump: vec![false; goal as usize + 1],
            is_goal_given: false,
            doubts: Vec::new(),
        })
    }

    pub fn with_goal_given(start: i64, goal: Square) -> Result<Self, String> {
        Ok(Self {
            is_goal_given: true,
            ..Self::new(start, goal.into())?
        })
    }

    /// `kind` is what the file calls the jump.
    pub fn add(&mut self, from: i64, to: i64, kind: Option<JumpKind>) -> Result<(), String> {
        let (first, goal) = (
            i64::from(self.track.start.min(1)),
            i64::from(self.track.goal()),
        );
        if [from, to]
            .iter()
            .any(|square| !(first..=goal).contains(square))
        {
            let remedy = match self.is_goal_given && from.max(to) > goal {
                true => "; for a larger board, set the goal (`--goal`, or `goal` in a config)",
                false => "",
            };
            return Err(format!(
                "the jump from {from} to {to} is off the board, whose squares are {first} to {goal}{remedy}"
            ));
        }
        if from == goal && to != goal {
            return Err(format!(
                "a jump from the goal, {goal}, can never be taken; remove it"
            ));
        }
        if std::mem::replace(&mut self.has_jump[from as usize], true) {
            let earlier = self.track.leads_to(from as Square);
            return Err(format!(
                "square {from} has two jumps, to {earlier} and to {to}; keep one"
            ));
        }
        if from != to && kind.is_some_and(|kind| (kind == JumpKind::Snake) != (to < from)) {
            self.doubt(doubts::backward_jump(
                to > from,
                &from.to_string(),
                &to.to_string(),
            ));
        }
        self.track.set_jump(from as Square, to as Square);
        Ok(())
    }

    pub fn doubt(&mut self, doubt: String) {
        self.doubts
            .extend((self.doubts.len() < MAX_DOUBTS).then_some(doubt));
    }

    pub fn finish(self) -> Found {
        Found {
            doubts: self.doubts,
            ..Found::new(Board::Track(self.track))
        }
    }
}
