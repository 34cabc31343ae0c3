//! Builds a track from a file's jumps, with the checks that all file formats share.

use super::loaded::LoadedBoard;
use super::track::{MAX_GOAL, Track, TrackSquare};
use super::vocabulary::JumpKind;
use super::{LaddersBoard, warnings};

/// The maximum number of warnings that are kept for one file.
const MAX_WARNINGS: usize = 6;

/// A track under construction, whose jumps are checked as they are added.
pub struct TrackBuilder {
    track: Track,
    has_jump: Vec<bool>,
    /// Whether the goal is the user's or the default, because the file has none.
    is_goal_given: bool,
    warnings: Vec<String>,
}

impl TrackBuilder {
    /// Starts a track whose file gives its goal.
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
        let track = Track::plain(start as TrackSquare, goal as TrackSquare);
        Ok(Self {
            track,
            has_jump: vec![false; goal as usize + 1],
            is_goal_given: false,
            warnings: Vec::new(),
        })
    }

    /// Starts a track whose file has no goal, so that errors can suggest setting one.
    pub fn with_goal_given(start: i64, goal: TrackSquare) -> Result<Self, String> {
        Ok(Self {
            is_goal_given: true,
            ..Self::new(start, goal.into())?
        })
    }

    /// Adds a jump, or explains why it is invalid. `kind` is what the file calls the jump.
    pub fn add(&mut self, from: i64, to: i64, kind: Option<JumpKind>) -> Result<(), String> {
        let first = i64::from(self.track.start.min(1));
        let goal = i64::from(self.track.goal());
        if [from, to]
            .iter()
            .any(|square| !(first..=goal).contains(square))
        {
            let remedy = if self.is_goal_given && from.max(to) > goal {
                "; for a larger board, set the goal (`--goal`, or `goal` in a config)"
            } else {
                ""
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
            let earlier = self.track.leads_to(from as TrackSquare);
            return Err(format!(
                "square {from} has two jumps, to {earlier} and to {to}; keep one"
            ));
        }
        if from != to && kind.is_some_and(|kind| (kind == JumpKind::Snake) != (to < from)) {
            self.warn(warnings::backward_jump(
                to > from,
                &from.to_string(),
                &to.to_string(),
            ));
        }
        self.track.set_jump(from as TrackSquare, to as TrackSquare);
        Ok(())
    }

    /// Records a warning, unless there are already `MAX_WARNINGS`.
    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    pub fn finish(self) -> LoadedBoard {
        LoadedBoard {
            warnings: self.warnings,
            ..LoadedBoard::new(LaddersBoard::Track(self.track))
        }
    }
}
