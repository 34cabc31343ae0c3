//! The fallback: a route that is sure to reach the apple, and to leave a safe snake safe.
//!
//! Giving each of two partners a different exit splits the board into loops. The exits are chosen
//! so that one loop holds the body and a path from the head to the tail, avoiding the apple if any
//! path does. The snake can follow that loop for ever. Where the head's partner lies on another
//! loop, swapping their exits splices the two loops into one.
//!
//! The tour splices in every loop that it meets, but leaves the apple's loop until a whole lap is
//! done. A lap has at most as many steps as the board has squares, so the snake eats within twice
//! that. By then either every empty square is reachable, or the apple could not be avoided and the
//! snake has walked through every spare square before it, as the [`safety`](super::safety) check
//! assumes.

use super::lattice::{Lattice, STAY, Site};
use super::route::LatticeSnake;

/// The state of the loop that a site lies on.
#[derive(Clone, Copy, PartialEq)]
enum LoopLabel {
    /// The loop is the one that the snake follows.
    Joined,
    /// The loop is spliced in when the head meets it.
    Separate,
    /// The loop holds the apple, and is not spliced in during the first lap.
    Deferred,
}

/// Plans fallback routes, reusing its buffers between calls.
pub(super) struct Tour {
    /// The chosen exit of each site.
    next: Vec<Site>,
    loops: Vec<LoopLabel>,
    /// The parent of each site in the search for a path to the tail.
    came_from: Vec<Option<Site>>,
    /// A buffer that holds the queue of that search, and afterwards the route.
    sites: Vec<Site>,
}

impl Tour {
    /// The maximum length of a tour, as a multiple of the board's area.
    pub const MAX_LAPS: usize = 2;

    pub fn new(lattice: &Lattice) -> Self {
        Self {
            next: lattice.table(0),
            loops: lattice.table(LoopLabel::Separate),
            came_from: lattice.table(None),
            sites: Vec::with_capacity(Self::MAX_LAPS * lattice.sites.len()),
        }
    }

    /// Returns a route from the head to `apple`, first step first.
    pub fn plan(&mut self, position: &LatticeSnake, apple: Site) -> &[Site] {
        let lattice = &position.lattice;
        let head = position.head().site;
        self.close_loop(position, apple);
        self.loops.fill(LoopLabel::Separate);
        self.label(apple, LoopLabel::Deferred);
        self.label(head, LoopLabel::Joined);
        self.sites.clear();
        let mut site = head;
        while site != apple {
            if let Some(partner) = lattice[site].partner
                && self.loops[usize::from(partner)] == LoopLabel::Separate
            {
                self.label(partner, LoopLabel::Joined);
                self.next.swap(site.into(), partner.into());
            }
            site = self.next[usize::from(site)];
            self.sites.push(site);
            if site == head && self.loops[usize::from(apple)] == LoopLabel::Deferred {
                self.label(apple, LoopLabel::Separate);
            }
        }
        &self.sites
    }

    /// Chooses exits so that the body and a path from the head to the tail form one loop.
    fn close_loop(&mut self, position: &LatticeSnake, apple: Site) {
        let lattice = &position.lattice;
        let head = position.head().site;
        for &site in &lattice.sites {
            self.next[usize::from(site)] = lattice.exits(site)[STAY];
        }
        for pair in position.body.windows(2) {
            self.link(lattice, pair[0].site, pair[1].site);
        }
        // With no way through empty squares, the head is right behind a tail that vacates.
        let path_end = self
            .find_path_to_tail(position, Some(apple))
            .or_else(|| self.find_path_to_tail(position, None));
        let mut site = path_end.unwrap_or(head);
        self.link(lattice, site, position.tail());
        while let Some(before) = self.came_from[usize::from(site)] {
            self.link(lattice, before, site);
            site = before;
        }
    }

    /// Searches for a shortest path through empty squares from the head to the tail. Returns its
    /// last site, from which `came_from` leads back to the head.
    fn find_path_to_tail(
        &mut self,
        position: &LatticeSnake,
        avoiding: Option<Site>,
    ) -> Option<Site> {
        self.came_from.fill(None);
        self.sites.clear();
        self.sites.push(position.head().site);
        let mut done = 0;
        while let Some(&site) = self.sites.get(done) {
            for exit in position.lattice.exits(site) {
                if exit == position.tail() && done > 0 {
                    return Some(site);
                }
                let is_usable = position.empty_route.opens_at(exit) == 0 && Some(exit) != avoiding;
                if is_usable && self.came_from[usize::from(exit)].is_none() {
                    self.came_from[usize::from(exit)] = Some(site);
                    self.sites.push(exit);
                }
            }
            done += 1;
        }
        None
    }

    /// Makes `to` the chosen exit of `from`, and gives the partner of `from` the other exit.
    fn link(&mut self, lattice: &Lattice, from: Site, to: Site) {
        if let Some(partner) = lattice[from].partner
            && self.next[usize::from(from)] != to
        {
            self.next.swap(from.into(), partner.into());
        }
    }

    /// Labels every site of the loop through `start`.
    fn label(&mut self, start: Site, label: LoopLabel) {
        let mut site = start;
        while self.loops[usize::from(site)] != label {
            self.loops[usize::from(site)] = label;
            site = self.next[usize::from(site)];
        }
    }
}
