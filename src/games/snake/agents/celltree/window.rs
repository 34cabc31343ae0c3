//! The times at which the head could be on each site, on its way to the apple.
//!
//! The windows are only bounds: they assume that the snake can wait anywhere, and that its route
//! does not block itself.

use super::lattice::{Lattice, Site};
use super::route::LatticeSnake;

const NOT_REACHED: i16 = i16::MAX;

/// The earliest and latest useful time for the head to be on each site.
pub(super) struct TimeWindows {
    /// For each site, the earliest time at which the head can be there.
    pub earliest: Vec<i16>,
    /// For each site, the latest time from which the head can still reach the apple by the horizon.
    pub latest: Vec<i16>,
    /// The sites whose window is not empty.
    pub useful: Vec<Site>,
    /// The queue of the breadth-first search from the head.
    reached: Vec<Site>,
    /// The number of sites in `reached` that have been expanded.
    searched: usize,
    /// The time at which the sites that are not yet expanded were reached.
    time: i16,
}

impl TimeWindows {
    pub fn new(lattice: &Lattice) -> Self {
        let earliest = lattice.table(NOT_REACHED);
        let latest = lattice.table(0);
        let useful = Vec::with_capacity(lattice.sites.len());
        let reached = Vec::with_capacity(lattice.sites.len());
        Self {
            earliest,
            latest,
            useful,
            reached,
            searched: 0,
            time: 0,
        }
    }

    /// Restarts the search from the head of `position`.
    pub fn start(&mut self, position: &LatticeSnake) {
        for site in self.reached.drain(..) {
            self.earliest[usize::from(site)] = NOT_REACHED;
        }
        self.reached.push(position.head().site);
        self.earliest[usize::from(position.head().site)] = 0;
        self.searched = 0;
        self.time = 0;
    }

    /// The earliest time at which the head can be on `site`, or `None` if that is after `horizon`.
    pub fn earliest_arrival(
        &mut self,
        position: &LatticeSnake,
        site: Site,
        horizon: usize,
    ) -> Option<usize> {
        while self.earliest[usize::from(site)] == NOT_REACHED && self.time < horizon as i16 {
            self.expand_frontier(position);
        }
        let time = self.earliest[usize::from(site)] as usize;
        (time <= horizon).then_some(time)
    }

    /// Advances the breadth-first search by one step, into empty sites and the one that the tail
    /// leaves.
    fn expand_frontier(&mut self, position: &LatticeSnake) {
        let lattice = &position.lattice;
        let frontier = self.searched..self.reached.len();
        self.searched = frontier.end;
        self.time += 1;
        if let Some(site) = position.opening_at(self.time)
            && lattice
                .entrances(site)
                .any(|from| self.earliest[usize::from(from)] < self.time)
        {
            self.mark_reached(site);
        }
        for index in frontier {
            for exit in lattice[self.reached[index]].exits {
                if position.empty_route.opens_at(exit) <= self.time {
                    self.mark_reached(exit);
                }
            }
        }
    }

    fn mark_reached(&mut self, site: Site) {
        if self.earliest[usize::from(site)] == NOT_REACHED {
            self.earliest[usize::from(site)] = self.time;
            self.reached.push(site);
        }
    }

    /// Fills in `latest` and `useful`, working back from the apple through the sites that can be
    /// reached in time.
    pub fn compute_latest(&mut self, position: &LatticeSnake, apple: Site, horizon: usize) {
        while self.time < horizon as i16 {
            self.expand_frontier(position);
        }
        for site in self.useful.drain(..) {
            self.latest[usize::from(site)] = 0;
        }
        self.useful.push(apple);
        self.latest[usize::from(apple)] = horizon as i16;
        let mut done = 0;
        while let Some(&site) = self.useful.get(done) {
            let time = self.latest[usize::from(site)] - 1;
            for from in position.lattice.entrances(site).map(usize::from) {
                if self.latest[from] == 0 && self.earliest[from].max(1) <= time {
                    self.latest[from] = time;
                    self.useful.push(from as Site);
                }
            }
            done += 1;
        }
    }
}
