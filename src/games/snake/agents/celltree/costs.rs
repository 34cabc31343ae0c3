//! The planner's cost function: the cost of each step, with penalties for spreading the body out
//! and for sealing off pockets of empty squares.
//!
//! The constants were tuned on 10×10 and 30×30 boards, using a random generator that no config can
//! select.

use crate::games::snake::body::{Snake, Tail};

/// The cost of an average step.
pub(super) const STEP_COST: i16 = 24;

/// The number of fixed-point fraction bits in [`CostModel::reward_per_step`].
const FRACTION_BITS: u32 = 6;

/// The forecast cannot know a pocket's size, so it charges this for each step that one stays
/// sealed.
const ESTIMATED_SEAL_COST_PER_STEP: i16 = 16;
/// The forecast charges for at most this many steps of a pocket, to keep its costs within 16 bits.
const MAX_ESTIMATED_SEAL_STEPS: i16 = 250;

/// The largest reward for a step along the body, when the snake is at its shortest.
const MIN_COMPACTNESS: usize = 16;
/// The reward for a step along the body rises by 1 each time the snake grows by this much.
const LENGTH_PER_COMPACTNESS: usize = 7;
/// The limit of that reward, which keeps the cost of every step positive.
const MAX_COMPACTNESS: usize = 46;

/// The grace period is the snake's length times the empty share of the board, divided by this.
const GRACE_DIVISOR: usize = 6;

/// A pocket is charged as if it had this many more squares, so that small ones are not free.
const POCKET_OVERHEAD: i64 = 6;

/// The cost, in steps, of each step by which a pocket stays sealed for dangerously long.
const DANGER_WEIGHT: i64 = 4;

/// The cost function for one plan, which depends on the snake's length.
#[derive(Clone, Copy)]
pub(super) struct CostModel {
    /// The cost of a step for which both exits were open.
    free_step_cost: i16,
    /// A step whose other exit is blocked runs along the body, which keeps the empty squares
    /// together. It earns this reward for each step that the two will lie side by side, up to
    /// `max_rewarded_steps`.
    reward_per_step: i16,
    max_rewarded_steps: i16,
    /// The grace period: a pocket costs nothing if it opens within this many steps after the apple
    /// is eaten.
    pub grace: i16,
    size: i64,
    empty_squares: i64,
    tail: Tail,
}

impl CostModel {
    pub fn new(snake: &Snake) -> Self {
        let length = snake.length();
        let area = snake.grid().area();
        // The longer the snake, the longer it has to live with its shape.
        let compactness = (MIN_COMPACTNESS + length / LENGTH_PER_COMPACTNESS).min(MAX_COMPACTNESS);
        let reward_per_step = ((compactness << FRACTION_BITS) / (3 * length / 4 + 1)).max(1);
        Self {
            free_step_cost: STEP_COST + compactness as i16 / 2,
            reward_per_step: reward_per_step as i16,
            max_rewarded_steps: ((compactness << FRACTION_BITS) / reward_per_step) as i16,
            grace: (length * (area - length) / (GRACE_DIVISOR * area)) as i16,
            size: snake.grid().size() as i64,
            empty_squares: (area - length) as i64,
            tail: snake.tail_rule(),
        }
    }

    /// The cost of a step whose other exit stays blocked for `blocked_for` more steps. Zero or less
    /// means that the other exit is open.
    #[inline]
    pub fn step_cost(&self, blocked_for: i16) -> i16 {
        self.free_step_cost
            - ((blocked_for.max(0).min(self.max_rewarded_steps) * self.reward_per_step)
                >> FRACTION_BITS)
    }

    /// The cost of sealing off a pocket of unknown size until `overdue` steps after the grace
    /// period.
    #[inline]
    pub fn estimated_seal_cost(overdue: i16) -> i16 {
        overdue.clamp(0, MAX_ESTIMATED_SEAL_STEPS) * ESTIMATED_SEAL_COST_PER_STEP
    }

    /// The cost of sealing off a pocket of `squares` until `sealed_for` steps after the apple is
    /// eaten.
    pub fn seal_cost(&self, squares: i32, sealed_for: i16) -> i64 {
        let squares = i64::from(squares).min(self.empty_squares);
        let sealed_for = i64::from(sealed_for);
        let overdue = (sealed_for - i64::from(self.grace)).max(0);
        // Each apple to come falls inside with chance squares / empty, and is then waited for.
        // Both the wait and the number of those apples grow with the time.
        let exposure = (squares + POCKET_OVERHEAD) * overdue * (self.size + overdue);
        let waiting = i64::from(STEP_COST) * exposure / (self.size * self.empty_squares);
        // Penalise early the routes that the safety check would reject at their end.
        let danger = match self.tail {
            Tail::Blocks => {
                (sealed_for + squares + 2 * self.size / 3 - self.empty_squares).clamp(0, sealed_for)
            }
            Tail::Vacates => 0,
        };
        waiting + DANGER_WEIGHT * i64::from(STEP_COST) * danger
    }
}
