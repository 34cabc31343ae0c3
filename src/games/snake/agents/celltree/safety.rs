//! The proof that a route leaves the snake able to win, wherever the apples fall.
//!
//! On the lattice, partners share their exits, so a head always has an exit unless it has come
//! right up behind the tail. Where the tail vacates, it can follow, and so never dies. Where the
//! tail blocks, it dies only by eating all the empty squares that it can reach while others are
//! sealed off in pockets. A pocket opens when the tail passes it, but the tail stands still whenever
//! the snake eats. So the question is how many steps the snake can be sure to take without eating.
//!
//! Call an empty square within reach *spare* if some way from the head to the tail avoids it.
//! An apple on a spare square or in a pocket need not be eaten until every pocket is open. On the
//! way to any other apple, the snake can walk through every spare square before it, and each moves
//! the tail. So it is safe if each pocket opens before the spare squares are used up, counting those
//! of the pockets that open earlier. [`tour`](super::tour) plays that strategy, and keeps it true.
//!
//! One thing spoils the count. If spare squares join the way only where it meets the tail, a snake fed
//! all the way there must turn into them, and can be fed once round a face. That can happen once to
//! the squares within reach and once to each pocket, so each pays a toll of one face.

use super::lattice::{Lattice, Site};
use super::trail::Present;

/// Values of [`Inspector::marks`]. A positive one is 1 more than the steps that reached the site.
const SOLID: i16 = -1;
const UNSEEN: i16 = 0;

pub(super) struct Inspector {
    empty_board: Vec<i16>,
    marks: Vec<i16>,
    queue: Vec<Site>,
}

impl Inspector {
    pub fn new(lattice: &Lattice) -> Self {
        let mut empty_board = lattice.table(SOLID);
        lattice
            .sites
            .iter()
            .for_each(|&site| empty_board[usize::from(site)] = UNSEEN);
        Self {
            marks: empty_board.clone(),
            empty_board,
            queue: lattice.table(0),
        }
    }

    /// Whether the snake is safe once it has followed `route` and eaten with its last step.
    pub fn is_safe_after(
        &mut self,
        present: &Present,
        route: impl Iterator<Item = Site> + Clone,
    ) -> bool {
        let lattice = &present.lattice;
        let vacated = route.clone().count() - 1;
        let body = present
            .body
            .iter()
            .map(|step| step.site)
            .chain(route)
            .skip(vacated);
        self.marks.copy_from_slice(&self.empty_board);
        let mut head = 0;
        body.clone()
            .for_each(|site| (self.marks[usize::from(site)], head) = (SOLID, site));

        let within_reach = self.flood(lattice, head);
        let mut sealed = lattice.sites.len() - (present.body.len() + 1) - within_reach;
        if sealed == 0 {
            return true;
        }
        let tail = body.clone().next().expect("a snake has a tail");
        let Some(shortest_way) = self.squares_on_way_to(lattice, tail) else {
            return false;
        };
        let is_rim_empty = body.clone().all(|site| lattice[site].along_rim.is_none());
        let toll = if is_rim_empty {
            4 * lattice.sites.len().isqrt()
        } else {
            4
        };
        let mut spare = (within_reach - shortest_way).saturating_sub(toll);
        for site in body {
            if spare == 0 || sealed == 0 {
                break;
            }
            let opened = self.flood(lattice, site);
            (spare, sealed) = (spare - 1 + opened.saturating_sub(toll), sealed - opened);
        }
        sealed == 0
    }

    /// Marks the unseen sites that can be reached from `start`, and counts them.
    fn flood(&mut self, lattice: &Lattice, start: Site) -> usize {
        (self.queue[0], self.marks[usize::from(start)]) = (start, 1);
        let (mut done, mut found) = (0, 1);
        while done < found {
            let site = self.queue[done];
            let mark = self.marks[usize::from(site)] + 1;
            for exit in lattice[site].exits {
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

    /// How many squares the shortest way from the flooded head to the tail has, leaving at least one.
    fn squares_on_way_to(&self, lattice: &Lattice, tail: Site) -> Option<usize> {
        let marks = lattice
            .entrances(tail)
            .map(|site| self.marks[usize::from(site)]);
        marks
            .filter(|&mark| mark > 1)
            .min()
            .map(|mark| mark as usize - 1)
    }
}
