//! What the planner pays for a step, beside the step itself: for sprawling, and for sealing off.
//!
//! The constants were tuned on 10×10 and 30×30 boards, with a generator that no config can select.

use crate::games::snake::body::{Snake, Tail};

/// The cost of an average step.
pub(super) const STEP: i16 = 24;

/// Fixed-point places in [`Costs::slope`].
const SLOPE_BITS: u32 = 6;

/// The forecast cannot know a pocket's size, so it charges this for each step that one stays shut.
const GUESS_A_STEP: i16 = 16;
const LONGEST_GUESSED: i16 = 250;

/// The prices for one plan.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// Of a step that had a choice of exits.
    free_step: i16,
    /// A step whose other exit is taken runs along the body, which keeps the empty squares
    /// together. It earns this much for each step that the two will lie side by side, up to `life`.
    slope: i16,
    life: i16,
    /// A pocket that opens this soon after the apple is eaten is as good as open.
    pub grace: i16,
    size: i64,
    empty: i64,
    tail: Tail,
}

impl Costs {
    pub fn new(snake: &Snake) -> Self {
        let (length, area) = (snake.length(), snake.grid().area());
        // The longer the snake, the longer it has to live with its shape.
        let compactness = (16 + length / 7).min(46);
        let slope = ((compactness << SLOPE_BITS) / (3 * length / 4 + 1)).max(1);
        Self {
            free_step: STEP + compactness as i16 / 2,
            slope: slope as i16,
            life: ((compactness << SLOPE_BITS) / slope) as i16,
            grace: (length * (area - length) / (6 * area)) as i16,
            size: snake.grid().size() as i64,
            empty: (area - length) as i64,
            tail: snake.rule(),
        }
    }

    /// Of a step whose other exit stays taken for `taken_for` more steps, if that is above 0.
    #[inline]
    pub fn step(&self, taken_for: i16) -> i16 {
        self.free_step - ((taken_for.max(0).min(self.life) * self.slope) >> SLOPE_BITS)
    }

    /// Of sealing off a pocket of unknown size until `overdue` steps after the grace.
    #[inline]
    pub fn guess_at_seal(overdue: i16) -> i16 {
        overdue.clamp(0, LONGEST_GUESSED) * GUESS_A_STEP
    }

    /// Of sealing off `squares` until `shut_for` steps after the apple is eaten.
    pub fn seal(&self, squares: i32, shut_for: i16) -> i64 {
        let (squares, shut_for) = (i64::from(squares).min(self.empty), i64::from(shut_for));
        let overdue = (shut_for - i64::from(self.grace)).max(0);
        // Each apple to come falls inside with chance squares / empty, and is then waited for.
        // Both the wait and the number of those apples grow with the time.
        let exposure = (squares + 6) * overdue * (self.size + overdue);
        let waiting = i64::from(STEP) * exposure / (self.size * self.empty);
        // Steers clear of the routes that the proof of safety would turn down at their end.
        let danger = match self.tail {
            Tail::Blocks => {
                (shut_for + squares + 2 * self.size / 3 - self.empty).clamp(0, shut_for)
            }
            Tail::Vacates => 0,
        };
        waiting + 4 * i64::from(STEP) * danger
    }
}
