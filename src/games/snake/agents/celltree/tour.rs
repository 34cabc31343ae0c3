//! The fallback: a route that is sure to reach the apple, and to leave a safe snake safe.
//!
//! Give each pair of partners one exit each, and the board falls into loops. Choose them so that one
//! loop holds the body and a way from the head to the tail, avoiding the apple if any way does.
//! The snake can go round that loop for ever. Where its head's partner lies on another loop,
//! swapping their exits splices the two into one.
//!
//! The tour splices in every loop that it meets, but leaves the apple's own until a whole lap is done.
//! A lap has at most as many steps as the board has squares, so it eats within twice that. By then
//! either every empty square is within reach, or the apple could not be avoided and the snake has
//! walked through every spare square before it, as [`safety`](super::safety) counts on.

use super::lattice::{Lattice, STAY, Site};
use super::trail::Present;

#[derive(Clone, Copy, PartialEq)]
enum Loop {
    Ours,
    Apart,
    /// The apple's, during the first lap.
    Saved,
}

pub(super) struct Tour {
    next: Vec<Site>,
    loops: Vec<Loop>,
    came_from: Vec<Option<Site>>,
    /// First the queue of a search, and then the route.
    sites: Vec<Site>,
}

impl Tour {
    /// No route has more steps than this many times the squares of the board.
    pub const MAX_LAPS: usize = 2;

    pub fn new(lattice: &Lattice) -> Self {
        Self {
            next: lattice.table(0),
            loops: lattice.table(Loop::Apart),
            came_from: lattice.table(None),
            sites: Vec::with_capacity(Self::MAX_LAPS * lattice.sites.len()),
        }
    }

    pub fn plan(&mut self, present: &Present, apple: Site) -> &[Site] {
        let (lattice, head) = (&present.lattice, present.head().site);
        self.close_loop(present, apple);
        self.loops.fill(Loop::Apart);
        self.label(apple, Loop::Saved);
        self.label(head, Loop::Ours);
        self.sites.clear();
        let mut site = head;
        while site != apple {
            if let Some(partner) = lattice[site].partner
                && self.loops[usize::from(partner)] == Loop::Apart
            {
                self.label(partner, Loop::Ours);
                self.next.swap(site.into(), partner.into());
            }
            site = self.next[usize::from(site)];
            self.sites.push(site);
            if site == head && self.loops[usize::from(apple)] == Loop::Saved {
                self.label(apple, Loop::Apart);
            }
        }
        &self.sites
    }

    fn close_loop(&mut self, present: &Present, apple: Site) {
        let (lattice, head) = (&present.lattice, present.head().site);
        for &site in &lattice.sites {
            self.next[usize::from(site)] = lattice[site].exits[STAY];
        }
        for pair in present.body.windows(2) {
            self.link(lattice, pair[0].site, pair[1].site);
        }
        // With no way through empty squares, the head is right behind a tail that vacates.
        let way = self
            .find_way(present, Some(apple))
            .or_else(|| self.find_way(present, None));
        let mut site = way.unwrap_or(head);
        self.link(lattice, site, present.tail());
        while let Some(before) = self.came_from[usize::from(site)] {
            self.link(lattice, before, site);
            site = before;
        }
    }

    /// The last site of a shortest way through empty squares from the head to the tail.
    fn find_way(&mut self, present: &Present, avoiding: Option<Site>) -> Option<Site> {
        self.came_from.fill(None);
        self.sites.clear();
        self.sites.push(present.head().site);
        let mut done = 0;
        while let Some(&site) = self.sites.get(done) {
            for exit in present.lattice[site].exits {
                if exit == present.tail() && done > 0 {
                    return Some(site);
                }
                let is_usable = present.start.opens(exit) == 0 && Some(exit) != avoiding;
                if is_usable && self.came_from[usize::from(exit)].is_none() {
                    self.came_from[usize::from(exit)] = Some(site);
                    self.sites.push(exit);
                }
            }
            done += 1;
        }
        None
    }

    fn link(&mut self, lattice: &Lattice, from: Site, to: Site) {
        if let Some(partner) = lattice[from].partner
            && self.next[usize::from(from)] != to
        {
            self.next.swap(from.into(), partner.into());
        }
    }

    fn label(&mut self, start: Site, label: Loop) {
        let mut site = start;
        while self.loops[usize::from(site)] != label {
            self.loops[usize::from(site)] = label;
            site = self.next[usize::from(site)];
        }
    }
}
