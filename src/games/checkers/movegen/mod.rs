//! Move generation: finds and counts legal moves with bitboards, for all of a side's pieces at once
//! and without allocating.

use std::hint::select_unpredictable;
use std::num::NonZero;
use std::ops::ControlFlow::{self, Continue};

use super::board::{Diagonal, Squares};
use super::position::{BlackToMove, Colour, Move, Position, SideToMove, WhiteToMove};
use crate::games::cpu::with_wide_vectors;

/// The variant of the rules, which decides the legal moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CheckersRules {
    /// Captures are forced, and go on for as long as the piece can jump.
    English,
    /// Captures are optional, and a move is at most one jump.
    Simple,
}

/// The pieces that can move along each of two diagonals. The two sets are packed into the halves of
/// one word, so that one loop or one population count handles both.
#[derive(Clone, Copy)]
struct Movers {
    pieces: u64,
    directions: [Diagonal; 2],
}

impl Movers {
    /// Packs the sets that `pieces_along` returns for the two diagonals.
    #[inline(always)]
    fn new(directions: [Diagonal; 2], pieces_along: impl Fn(Diagonal) -> Squares) -> Movers {
        let pieces =
            u64::from(pieces_along(directions[0])) | u64::from(pieces_along(directions[1])) << 32;
        Movers { pieces, directions }
    }

    /// Removes one piece, and returns it with whether it moves along the first diagonal.
    #[inline(always)]
    fn pop(&mut self) -> Option<(Squares, bool)> {
        let bit = NonZero::new(self.pieces)?.trailing_zeros();
        self.pieces &= self.pieces - 1;
        Some((1 << (bit % 32), bit < 32))
    }

    /// Removes one piece and returns its step.
    #[inline(always)]
    fn pop_step(&mut self) -> Option<Move> {
        let (from, uses_first) = self.pop()?;
        let [first_diagonal, second_diagonal] = self.directions;
        Some(Move::step(
            from,
            select_unpredictable(
                uses_first,
                first_diagonal.shift(from),
                second_diagonal.shift(from),
            ),
        ))
    }

    /// Removes one piece and returns its first jump.
    #[inline(always)]
    fn pop_jump(&mut self) -> Option<Move> {
        let (from, uses_first) = self.pop()?;
        let [first_diagonal, second_diagonal] = self.directions;
        Some(if uses_first {
            Move::jump(from, first_diagonal)
        } else {
            Move::jump(from, second_diagonal)
        })
    }
}

impl<T: SideToMove> Position<T> {
    /// The pieces that can step forwards, and the kings that can step backwards.
    #[inline(always)]
    fn steppers(self) -> [Movers; 2] {
        self.movers(|direction| direction.open_steps(self.empty()))
    }

    /// The pieces that can jump forwards, and the kings that can jump backwards.
    #[inline(always)]
    fn jumpers(self) -> [Movers; 2] {
        self.movers(|direction| direction.open_jumps(self.enemy, self.empty()))
    }

    /// The pieces that can move forwards and the kings that can move backwards, given a function
    /// that returns the squares from which a move along a diagonal is possible.
    #[inline(always)]
    fn movers(self, open: impl Fn(Diagonal) -> Squares) -> [Movers; 2] {
        [
            Movers::new(self.turn.side().forward(), |diagonal| {
                self.own & open(diagonal)
            }),
            Movers::new(self.turn.side().other().forward(), |diagonal| {
                self.own & self.kings & open(diagonal)
            }),
        ]
    }

    /// For each forward diagonal, the squares from which a piece could jump if it stood there.
    #[inline(always)]
    fn open_jumps_forwards(self) -> [Squares; 2] {
        let [first_diagonal, second_diagonal] = self.turn.side().forward();
        [
            first_diagonal.open_jumps(self.enemy, self.empty()),
            second_diagonal.open_jumps(self.enemy, self.empty()),
        ]
    }

    /// Whether the side to move can capture.
    #[inline(always)]
    pub(super) fn can_capture(self) -> bool {
        let [forwards, backwards] = self.jumpers();
        forwards.pieces != 0 || self.own & self.kings != 0 && backwards.pieces != 0
    }

    /// Whether the side to move has a move, which is the same under both rules.
    #[inline(always)]
    pub(super) fn can_move(self) -> bool {
        let [forwards, backwards] = self.steppers();
        forwards.pieces != 0 || backwards.pieces != 0 || self.can_capture()
    }

    /// A quick test that the enemy will still have a move after any step by the side to move. A
    /// step fills one square, so it is enough that the enemy can step to two. `false` proves
    /// nothing.
    #[inline(always)]
    pub(super) fn enemy_can_move_after_any_step(self) -> bool {
        let [first_diagonal, second_diagonal] = self.turn.side().other().forward();
        let reached =
            |diagonal: Diagonal| diagonal.shift(self.enemy & diagonal.open_steps(self.empty()));
        let squares = reached(first_diagonal) | reached(second_diagonal);
        squares & squares.wrapping_sub(1) != 0
    }

    /// Calls `visit` with each legal move, captures first, until it returns `Break`.
    #[inline(always)]
    pub(super) fn try_moves(
        self,
        rules: CheckersRules,
        mut visit: impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.can_capture() {
            self.try_captures(rules, &mut visit)?;
            if rules == CheckersRules::English {
                return Continue(());
            }
        }
        let [mut forwards, mut backwards] = self.steppers();
        while let Some(step) = forwards.pop_step() {
            visit(step)?;
        }
        while let Some(step) = backwards.pop_step() {
            visit(step)?;
        }
        Continue(())
    }

    /// Calls `visit` with each legal capture, until it returns `Break`.
    #[inline(always)]
    pub(super) fn try_captures(
        self,
        rules: CheckersRules,
        visit: &mut impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [mut forwards, mut backwards] = self.jumpers();
        let [left, right] = self.open_jumps_forwards();
        while let Some(jump) = forwards.pop_jump() {
            // A man can continue only by jumping forwards. A king is always checked in full.
            let may_continue = (jump.to & (left | right)) | (jump.from & self.kings) != 0;
            if rules == CheckersRules::English && may_continue {
                self.try_completions(jump, visit)?;
            } else {
                visit(jump)?;
            }
        }
        while let Some(jump) = backwards.pop_jump() {
            match rules {
                CheckersRules::English => self.try_completions(jump, visit)?,
                CheckersRules::Simple => visit(jump)?,
            }
        }
        Continue(())
    }

    /// Calls `visit` with each way to complete `capture`. A man is not crowned until its move is
    /// over, so a man that reaches the king row has no further jump.
    fn try_completions(
        self,
        capture: Move,
        visit: &mut impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let enemies = self.enemy & !capture.captured;
        let empty = self.empty() | capture.from;
        let is_king = self.kings & capture.from != 0;
        let directions = if is_king {
            &Diagonal::ALL[..]
        } else {
            &self.turn.side().forward()[..]
        };
        let mut is_complete = true;
        for &direction in directions {
            if capture.to & direction.open_jumps(enemies, empty) != 0 {
                is_complete = false;
                self.try_completions(capture.then_jump(direction), visit)?;
            }
        }
        if is_complete {
            visit(capture)
        } else {
            Continue(())
        }
    }

    /// Calls `visit` with every legal move.
    #[inline(always)]
    pub(super) fn for_each_move(self, rules: CheckersRules, mut visit: impl FnMut(Move)) {
        let _never_breaks = self.try_moves(
            rules,
            #[inline(always)]
            |legal| {
                visit(legal);
                Continue(())
            },
        );
    }

    /// The legal moves, in the generator's order.
    pub(super) fn moves(self, rules: CheckersRules) -> Vec<Move> {
        let mut moves = Vec::with_capacity(16);
        self.for_each_move(rules, |legal| moves.push(legal));
        moves
    }

    /// The number of legal moves, nearly always without listing them.
    #[inline(always)]
    pub(super) fn count_moves(self, rules: CheckersRules) -> u32 {
        let [steps, steps_back] = self.steppers().map(|movers| movers.pieces);
        let [jumps, jumps_back] = self.jumpers().map(|movers| movers.pieces);
        if rules == CheckersRules::Simple {
            // A piece cannot both step and jump in one direction.
            return (steps | jumps).count_ones() + (steps_back | jumps_back).count_ones();
        }
        // A man's capture counts as one move however long it is, unless its path can branch.
        let [left, right] = self.open_jumps_forwards();
        if left & right & self.empty() != 0 && jumps != 0 {
            return self.count_one_by_one();
        }
        // Whether there is a capture is hard to predict, so a branch here would often be
        // mispredicted.
        let forwards = select_unpredictable(jumps != 0, jumps, steps).count_ones();
        let own_kings = self.own & self.kings;
        if own_kings == 0 {
            forwards
        } else if own_kings & (left | right) != 0 || jumps_back != 0 {
            self.count_one_by_one()
        } else {
            let backwards = if jumps == 0 {
                steps_back.count_ones()
            } else {
                0
            };
            forwards + backwards
        }
    }

    /// Counts the legal moves under the English rules by generating each one.
    #[cold]
    fn count_one_by_one(self) -> u32 {
        let mut count = 0;
        self.for_each_move(CheckersRules::English, |_| count += 1);
        count
    }
}

/// The number of ways to play `depth` moves from a position, with no hashing.
pub fn perft(position: Position, rules: CheckersRules, depth: u32) -> u64 {
    match position.turn {
        Colour::Black => count_leaves(position.typed(BlackToMove), rules, depth),
        Colour::White => count_leaves(position.typed(WhiteToMove), rules, depth),
    }
}

/// [`perft`] for a side to move that is known at compile time.
fn count_leaves<T: SideToMove>(position: Position<T>, rules: CheckersRules, depth: u32) -> u64 {
    match (depth, rules) {
        (0, _) => 1,
        (1, _) => position.count_moves(rules).into(),
        (2, CheckersRules::English) => count_replies::<_, true>(position),
        (2, CheckersRules::Simple) => count_replies::<_, false>(position),
        _ => {
            let mut sum = 0;
            position.for_each_move(rules, |legal| {
                sum += count_leaves(position.after(legal), rules, depth - 1)
            });
            sum
        }
    }
}

/// Counts the last two plies of [`perft`], which take nearly all of its time.
#[inline(always)]
fn count_replies<T: SideToMove, const IS_ENGLISH: bool>(position: Position<T>) -> u64 {
    with_wide_vectors(
        true,
        #[inline(always)]
        move || {
            let rules = if IS_ENGLISH {
                CheckersRules::English
            } else {
                CheckersRules::Simple
            };
            let mut replies = 0;
            position.for_each_move(
                rules,
                #[inline(always)]
                |legal| replies += position.after(legal).count_moves(rules),
            );
            replies.into()
        },
    )
}

#[cfg(test)]
mod tests;
