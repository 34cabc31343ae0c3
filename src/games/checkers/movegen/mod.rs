//! Finds and counts legal moves, for all of a side's pieces at once and with no allocation.

use std::hint::select_unpredictable;
use std::num::NonZero;
use std::ops::ControlFlow::{self, Continue};

use super::board::{Direction, Squares};
use super::position::{BlackToMove, Colour, Move, Position, Turn, WhiteToMove};
use crate::games::cpu::with_wide_vectors;

/// Which moves are legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Rules {
    /// Captures are forced, and go on for as long as the piece can jump.
    English,
    /// Captures are optional, and a move is at most one jump.
    Simple,
}

/// The pieces that can go each of two ways, side by side in a word, so that one loop or one
/// population count serves both.
#[derive(Clone, Copy)]
struct Movers {
    pieces: u64,
    directions: [Direction; 2],
}

impl Movers {
    #[inline(always)]
    fn new(directions: [Direction; 2], able: impl Fn(Direction) -> Squares) -> Movers {
        let pieces = u64::from(able(directions[0])) | u64::from(able(directions[1])) << 32;
        Movers { pieces, directions }
    }

    /// Takes out a piece, and tells whether it goes the first way.
    #[inline(always)]
    fn pop(&mut self) -> Option<(Squares, bool)> {
        let bit = NonZero::new(self.pieces)?.trailing_zeros();
        self.pieces &= self.pieces - 1;
        Some((1 << (bit % 32), bit < 32))
    }

    #[inline(always)]
    fn pop_step(&mut self) -> Option<Move> {
        let (from, first) = self.pop()?;
        let [one, other] = self.directions;
        Some(Move::step(
            from,
            select_unpredictable(first, one.shift(from), other.shift(from)),
        ))
    }

    #[inline(always)]
    fn pop_jump(&mut self) -> Option<Move> {
        let (from, first) = self.pop()?;
        let [one, other] = self.directions;
        Some(if first {
            Move::jump(from, one)
        } else {
            Move::jump(from, other)
        })
    }
}

impl<T: Turn> Position<T> {
    /// The steps forwards, and then the kings' steps backwards.
    #[inline(always)]
    fn steppers(self) -> [Movers; 2] {
        self.movers(|direction| direction.open_steps(self.empty()))
    }

    /// The first jumps forwards, and then the kings' first jumps backwards.
    #[inline(always)]
    fn jumpers(self) -> [Movers; 2] {
        self.movers(|direction| direction.open_jumps(self.enemy, self.empty()))
    }

    #[inline(always)]
    fn movers(self, open: impl Fn(Direction) -> Squares) -> [Movers; 2] {
        [
            Movers::new(self.turn.side().forward(), |way| self.own & open(way)),
            Movers::new(self.turn.side().other().forward(), |way| {
                self.own & self.kings & open(way)
            }),
        ]
    }

    /// For each way forwards, the squares from which a piece could jump if it stood there.
    #[inline(always)]
    fn open_jumps_forwards(self) -> [Squares; 2] {
        let [one, other] = self.turn.side().forward();
        [
            one.open_jumps(self.enemy, self.empty()),
            other.open_jumps(self.enemy, self.empty()),
        ]
    }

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

    /// A quick, sufficient test that the enemy will still have a move after any step of ours: a
    /// step fills one square, and the enemy has two to go to.
    #[inline(always)]
    pub(super) fn enemy_outlasts_any_step(self) -> bool {
        let [one, other] = self.turn.side().other().forward();
        let reached = |way: Direction| way.shift(self.enemy & way.open_steps(self.empty()));
        let squares = reached(one) | reached(other);
        squares & squares.wrapping_sub(1) != 0
    }

    /// Hands each legal move to `visit`, captures first, until it breaks.
    #[inline(always)]
    pub(super) fn try_moves(
        self,
        rules: Rules,
        mut visit: impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.can_capture() {
            self.try_captures(rules, &mut visit)?;
            if rules == Rules::English {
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

    /// Hands each capture to `visit`, until it breaks.
    #[inline(always)]
    pub(super) fn try_captures(
        self,
        rules: Rules,
        visit: &mut impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [mut forwards, mut backwards] = self.jumpers();
        let [left, right] = self.open_jumps_forwards();
        while let Some(jump) = forwards.pop_jump() {
            if rules == Rules::English && jump.to & (left | right) | jump.from & self.kings != 0 {
                self.try_ends_of(jump, visit)?;
            } else {
                visit(jump)?;
            }
        }
        while let Some(jump) = backwards.pop_jump() {
            match rules {
                Rules::English => self.try_ends_of(jump, visit)?,
                Rules::Simple => visit(jump)?,
            }
        }
        Continue(())
    }

    /// Hands `visit` each way to finish a capture. A man stays a man until the move is over, so one
    /// that reaches the king row has no jump left.
    fn try_ends_of(
        self,
        capture: Move,
        visit: &mut impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (prey, empty) = (self.enemy & !capture.captured, self.empty() | capture.from);
        let king = self.kings & capture.from != 0;
        let directions = if king {
            &Direction::ALL[..]
        } else {
            &self.turn.side().forward()[..]
        };
        let mut ended = true;
        for &direction in directions {
            if capture.to & direction.open_jumps(prey, empty) != 0 {
                ended = false;
                self.try_ends_of(capture.then_jump(direction), visit)?;
            }
        }
        if ended { visit(capture) } else { Continue(()) }
    }

    /// Hands every legal move to `visit`.
    #[inline(always)]
    pub(super) fn each_move(self, rules: Rules, mut visit: impl FnMut(Move)) {
        let _never_breaks = self.try_moves(
            rules,
            #[inline(always)]
            |legal| {
                visit(legal);
                Continue(())
            },
        );
    }

    /// The legal moves.
    pub(super) fn moves(self, rules: Rules) -> Vec<Move> {
        let mut moves = Vec::with_capacity(16);
        self.each_move(rules, |legal| moves.push(legal));
        moves
    }

    /// The number of legal moves, nearly always without listing them.
    #[inline(always)]
    pub(super) fn count_moves(self, rules: Rules) -> u32 {
        let [steps, steps_back] = self.steppers().map(|movers| movers.pieces);
        let [jumps, jumps_back] = self.jumpers().map(|movers| movers.pieces);
        if rules == Rules::Simple {
            // A piece cannot both step and jump in one direction.
            return (steps | jumps).count_ones() + (steps_back | jumps_back).count_ones();
        }
        // A man's capture is one move however long it is, unless it passes a fork.
        let [left, right] = self.open_jumps_forwards();
        if left & right & self.empty() != 0 && jumps != 0 {
            return self.count_one_by_one();
        }
        // Captures come and go unpredictably, so a branch here would often be missed.
        let forwards = select_unpredictable(jumps != 0, jumps, steps).count_ones();
        let own_kings = self.own & self.kings;
        if own_kings == 0 {
            forwards
        } else if own_kings & (left | right) != 0 || jumps_back != 0 {
            self.count_one_by_one()
        } else {
            forwards
                + if jumps == 0 {
                    steps_back.count_ones()
                } else {
                    0
                }
        }
    }

    #[cold]
    fn count_one_by_one(self) -> u32 {
        let mut count = 0;
        self.each_move(Rules::English, |_| count += 1);
        count
    }
}

/// The number of ways to play `depth` moves from a position, with no hashing.
pub fn perft(position: Position, rules: Rules, depth: u32) -> u64 {
    match position.turn {
        Colour::Black => leaves(position.typed(BlackToMove), rules, depth),
        Colour::White => leaves(position.typed(WhiteToMove), rules, depth),
    }
}

fn leaves<T: Turn>(position: Position<T>, rules: Rules, depth: u32) -> u64 {
    match (depth, rules) {
        (0, _) => 1,
        (1, _) => position.count_moves(rules).into(),
        (2, Rules::English) => count_replies::<_, true>(position),
        (2, Rules::Simple) => count_replies::<_, false>(position),
        _ => {
            let mut sum = 0;
            position.each_move(rules, |legal| {
                sum += leaves(position.after(legal), rules, depth - 1)
            });
            sum
        }
    }
}

/// The last two plies of [`perft`], where nearly all of its time goes.
#[inline(always)]
fn count_replies<T: Turn, const IS_ENGLISH: bool>(position: Position<T>) -> u64 {
    with_wide_vectors(
        true,
        #[inline(always)]
        move || {
            let rules = if IS_ENGLISH {
                Rules::English
            } else {
                Rules::Simple
            };
            let mut replies = 0;
            position.each_move(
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
