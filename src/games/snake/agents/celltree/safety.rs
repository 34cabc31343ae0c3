//! Checks that a route leaves the snake able to win, wherever the apples appear.
//!
//! On the lattice, partners share their exits, so the head always has an exit unless it is right
//! behind the tail. If the tail vacates its square, the head can follow it, so the snake never
//! dies. If the tail blocks, the snake dies only by eating on all the empty squares that it can
//! reach while others are sealed off in pockets. A pocket opens when the tail passes it, but the
//! tail stands still whenever the snake eats. So the question is how many steps the snake can be
//! sure to take without eating.
//!
//! Call a reachable empty square *spare* if some path from the head to the tail avoids it. An apple
//! on a spare square or in a pocket need not be eaten until every pocket is open. On the way to any
//! other apple, the snake can first walk through every spare square before it, and each such step
//! moves the tail. So the snake is safe if each pocket opens before the spare squares are used up,
//! counting the squares of pockets that open earlier. The [`tour`](super::tour) follows that
//! strategy, and preserves this condition.
//!
//! The count needs one correction. If spare squares join the path only where it meets the tail, a
//! snake that eats at every step up to there must turn into them, and may then have to eat all the
//! way around one face. That can happen once for the reachable squares and once for each pocket, so
//! each of them is charged a penalty of one face.

use super::lattice::{Lattice, Site};
use super::route::LatticeSnake;

/// The mark of a site that is off the board or covered by the body.
const BLOCKED: i16 = -1;
/// The mark of an empty site that no flood fill has reached.
const UNSEEN: i16 = 0;

/// Runs the safety check, reusing its buffers between calls.
pub(super) struct SafetyChecker {
    /// The marks of a board without a snake.
    empty_board: Vec<i16>,
    /// For each site, [`BLOCKED`], [`UNSEEN`], or 1 plus its distance from the start of a flood
    /// fill.
    marks: Vec<i16>,
    queue: Vec<Site>,
}

impl SafetyChecker {
    pub fn new(lattice: &Lattice) -> Self {
        let mut empty_board = lattice.table(BLOCKED);
        for &site in &lattice.sites {
            empty_board[usize::from(site)] = UNSEEN;
        }
        Self {
            marks: empty_board.clone(),
            empty_board,
            queue: lattice.table(0),
        }
    }

    /// Whether the snake is safe once it has followed `route` and eaten with its last step.
    pub fn is_safe_after(
        &mut self,
        position: &LatticeSnake,
        route: impl Iterator<Item = Site> + Clone,
    ) -> bool {
        let lattice = &position.lattice;
        let vacated = route.clone().count() - 1;
        let body = position
            .body
            .iter()
            .map(|step| step.site)
            .chain(route)
            .skip(vacated);
        self.marks.copy_from_slice(&self.empty_board);
        let mut head = 0;
        body.clone().for_each(|site| {
            self.marks[usize::from(site)] = BLOCKED;
            head = site;
        });

        let reachable = self.flood_fill(lattice, head);
        let mut sealed = lattice.sites.len() - (position.body.len() + 1) - reachable;
        if sealed == 0 {
            return true;
        }
        let tail = body.clone().next().expect("a snake has a tail");
        let Some(shortest_path) = self.path_length_to(lattice, tail) else {
            return false;
        };
        let is_rim_empty = body.clone().all(|site| !lattice.is_on_rim(site));
        // The penalty is the size of the largest face that can be empty: the rim, or four squares.
        let penalty = if is_rim_empty {
            4 * lattice.sites.len().isqrt()
        } else {
            4
        };
        let mut spare = (reachable - shortest_path).saturating_sub(penalty);
        for site in body {
            if spare == 0 || sealed == 0 {
                break;
            }
            let opened = self.flood_fill(lattice, site);
            spare = spare - 1 + opened.saturating_sub(penalty);
            sealed -= opened;
        }
        sealed == 0
    }

    /// Marks the unseen sites that can be reached from `start`, and counts them.
    fn flood_fill(&mut self, lattice: &Lattice, start: Site) -> usize {
        self.queue[0] = start;
        self.marks[usize::from(start)] = 1;
        let mut done = 0;
        let mut found = 1;
        while done < found {
            let site = self.queue[done];
            let mark = self.marks[usize::from(site)] + 1;
            for exit in lattice.exits(site) {
                // Whether a site is new cannot be predicted, so this does not branch on it.
                let old = &mut self.marks[usize::from(exit)];
                let is_new = *old == UNSEEN;
                *old += mark * i16::from(is_new);
                self.queue[found] = exit;
                found += usize::from(is_new);
            }
            done += 1;
        }
        found - 1
    }

    /// The number of empty squares on the shortest path from the head to `tail` that has at least
    /// one. Needs the marks of a flood fill from the head.
    fn path_length_to(&self, lattice: &Lattice, tail: Site) -> Option<usize> {
        let marks = lattice
            .entrances(tail)
            .map(|site| self.marks[usize::from(site)]);
        marks
            .into_iter()
            .filter(|&mark| mark > 1)
            .min()
            .map(|mark| mark as usize - 1)
    }
}
