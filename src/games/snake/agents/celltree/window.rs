//! The times at which the head could be on each site, on its way to the apple.
//!
//! The windows are only bounds: they assume that the snake can wait anywhere, and that its route
//! does not block itself.

use std::hint::select_unpredictable;

use super::lattice::{LANES, Lattice, Site, vector};
use super::route::LatticeSnake;

const NOT_REACHED: i16 = i16::MAX;

/// On a board with fewer sites, working out the windows takes longer than they save, so every
/// window covers all times.
const MIN_SITES_FOR_WINDOWS: usize = 2_000;

/// The times from `earliest` to `latest`, inclusive.
#[derive(Clone, Copy)]
pub(super) struct TimeRange {
    pub earliest: i16,
    pub latest: i16,
}

/// The earliest and latest useful time for the head to be on each site.
pub(super) struct TimeWindows {
    /// For each site, the earliest time at which the head can be there.
    earliest: Vec<i16>,
    /// For each site, the latest time from which the head can still reach the apple by the horizon.
    pub latest: Vec<i16>,
    /// The queue of the breadth-first search back from the apple.
    useful: SiteQueue,
    /// The queue of the breadth-first search from the head.
    reached: SiteQueue,
    /// The number of sites in `reached` that have been expanded.
    searched: usize,
    /// The time at which the sites that are not yet expanded were reached.
    time: i16,
}

/// The queue of a breadth-first search.
struct SiteQueue {
    /// The first `len` entries are in the queue.
    sites: Vec<Site>,
    len: usize,
}

impl SiteQueue {
    fn new(lattice: &Lattice) -> Self {
        Self {
            sites: vec![0; lattice.sites.len() + 1],
            len: 0,
        }
    }

    /// Leaves `first` as the only site.
    fn restart(&mut self, first: Site) {
        self.sites[0] = first;
        self.len = 1;
    }
}

impl TimeWindows {
    pub fn new(lattice: &Lattice) -> Self {
        let earliest = lattice.table(NOT_REACHED);
        let latest = lattice.table(0);
        Self {
            earliest,
            latest,
            useful: SiteQueue::new(lattice),
            reached: SiteQueue::new(lattice),
            searched: 0,
            time: 0,
        }
    }

    /// The range of times that covers the windows of the vector of sites at `start`, or `None` if
    /// all of them are empty.
    #[inline(always)]
    pub fn times_of_vector(&self, start: usize) -> Option<TimeRange> {
        let earliest = vector(&self.earliest, start);
        let latest = vector(&self.latest, start);
        let mut range = TimeRange {
            earliest: NOT_REACHED,
            latest: 0,
        };
        for lane in 0..LANES {
            let first = if latest[lane] > 0 {
                earliest[lane]
            } else {
                NOT_REACHED
            };
            range.earliest = range.earliest.min(first);
            range.latest = range.latest.max(latest[lane]);
        }
        if self.is_small_board() {
            range.earliest = 0;
        }
        (range.latest > 0).then_some(range)
    }

    fn is_small_board(&self) -> bool {
        self.useful.sites.len() < MIN_SITES_FOR_WINDOWS
    }

    /// Restarts the search from the head of `position`.
    pub fn start(&mut self, position: &LatticeSnake) {
        self.earliest.fill(NOT_REACHED);
        self.reached.restart(position.head().site);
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
        let frontier = self.searched..self.reached.len;
        self.searched = frontier.end;
        self.time += 1;
        let time = self.time;
        let earliest = self.earliest.as_mut_slice();
        let opens_at = &position.empty_route.opens_at[..earliest.len()];
        let queue = self.reached.sites.as_mut_slice();
        let mut found = self.reached.len;
        if let Some(site) = position.opening_at(time)
            && earliest[usize::from(site)] == NOT_REACHED
            && lattice
                .entrances(site)
                .iter()
                .any(|&from| earliest[usize::from(from)] < time)
        {
            earliest[usize::from(site)] = time;
            queue[found] = site;
            found += 1;
        }
        for index in frontier {
            for exit in lattice.exits(queue[index]) {
                // Whether a site is new cannot be predicted, so this does not branch on it.
                let old = earliest[usize::from(exit)];
                let is_new = (opens_at[usize::from(exit)] <= time) & (old == NOT_REACHED);
                earliest[usize::from(exit)] = select_unpredictable(is_new, time, old);
                queue[found] = exit;
                found += usize::from(is_new);
            }
        }
        self.reached.len = found;
    }

    /// Fills in `latest`, working back from the apple through the sites that can be
    /// reached in time.
    pub fn compute_latest(&mut self, position: &LatticeSnake, apple: Site, horizon: usize) {
        if self.is_small_board() {
            self.latest.fill(horizon as i16 - 1);
            self.latest[usize::from(apple)] = horizon as i16;
            return;
        }
        while self.time < horizon as i16 {
            self.expand_frontier(position);
        }
        let latest = self.latest.as_mut_slice();
        let earliest = &self.earliest[..latest.len()];
        latest.fill(0);
        latest[usize::from(apple)] = horizon as i16;
        self.useful.restart(apple);
        let queue = self.useful.sites.as_mut_slice();
        let mut done = 0;
        let mut found = 1;
        while done < found {
            let time = latest[usize::from(queue[done])] - 1;
            for from in position.lattice.entrances(queue[done]) {
                let old = latest[usize::from(from)];
                let is_new = (old == 0) & (earliest[usize::from(from)].max(1) <= time);
                latest[usize::from(from)] = select_unpredictable(is_new, time, old);
                queue[found] = from;
                found += usize::from(is_new);
            }
            done += 1;
        }
    }
}
