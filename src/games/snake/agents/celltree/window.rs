//! The times at which the head could be on each site, on its way to the apple.
//!
//! They are bounds, found as if the snake could wait where it likes and had no trail.

use super::lattice::{Lattice, Site};
use super::trail::Present;

const NOT_REACHED: i16 = i16::MAX;

pub(super) struct Windows {
    /// The head cannot be on a site before this.
    pub earliest: Vec<i16>,
    /// From a site after this, it cannot reach the apple by the horizon.
    pub latest: Vec<i16>,
    /// The sites whose window is not empty.
    pub useful: Vec<Site>,
    reached: Vec<Site>,
    /// How many of those have had their exits tried, and the time that the rest were reached.
    searched: usize,
    time: i16,
}

impl Windows {
    pub fn new(lattice: &Lattice) -> Self {
        let (earliest, latest) = (lattice.table(NOT_REACHED), lattice.table(0));
        let [useful, reached] = [(); 2].map(|()| Vec::with_capacity(lattice.sites.len()));
        Self {
            earliest,
            latest,
            useful,
            reached,
            searched: 0,
            time: 0,
        }
    }

    pub fn start(&mut self, present: &Present) {
        self.reached
            .drain(..)
            .for_each(|site| self.earliest[usize::from(site)] = NOT_REACHED);
        self.reached.push(present.head().site);
        self.earliest[usize::from(present.head().site)] = 0;
        (self.searched, self.time) = (0, 0);
    }

    /// The earliest time on `site`, if that is by `horizon`.
    pub fn arrival(&mut self, present: &Present, site: Site, horizon: usize) -> Option<usize> {
        while self.earliest[usize::from(site)] == NOT_REACHED && self.time < horizon as i16 {
            self.spread(present);
        }
        Some(self.earliest[usize::from(site)] as usize).filter(|&time| time <= horizon)
    }

    /// One more step of a breadth-first search, into the empty sites and the one that the tail leaves.
    fn spread(&mut self, present: &Present) {
        let (lattice, frontier) = (&present.lattice, self.searched..self.reached.len());
        (self.searched, self.time) = (frontier.end, self.time + 1);
        if let Some(site) = present.opening_at(self.time)
            && lattice
                .entrances(site)
                .any(|from| self.earliest[usize::from(from)] < self.time)
        {
            self.reach(site);
        }
        for index in frontier {
            for exit in lattice[self.reached[index]].exits {
                if present.start.opens(exit) <= self.time {
                    self.reach(exit);
                }
            }
        }
    }

    fn reach(&mut self, site: Site) {
        if self.earliest[usize::from(site)] == NOT_REACHED {
            self.earliest[usize::from(site)] = self.time;
            self.reached.push(site);
        }
    }

    /// Works back from the apple, through the sites that can be reached in time.
    pub fn close(&mut self, present: &Present, apple: Site, horizon: usize) {
        while self.time < horizon as i16 {
            self.spread(present);
        }
        self.useful
            .drain(..)
            .for_each(|site| self.latest[usize::from(site)] = 0);
        self.useful.push(apple);
        self.latest[usize::from(apple)] = horizon as i16;
        let mut done = 0;
        while let Some(&site) = self.useful.get(done) {
            let time = self.latest[usize::from(site)] - 1;
            for from in present.lattice.entrances(site).map(usize::from) {
                if self.latest[from] == 0 && self.earliest[from].max(1) <= time {
                    self.latest[from] = time;
                    self.useful.push(from as Site);
                }
            }
            done += 1;
        }
    }
}
