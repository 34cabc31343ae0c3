//! The cost of reaching the apple from every square at every time, worked backwards from a horizon.
//!
//! It is exact about the body as it lies now, moving on, and blind to the route's own trail.
//! That makes it the beam's guide, and no plan in itself.

use super::costs::Costs;
use super::lattice::{CROSS, Lattice, STAY, Site};
use super::trail::Present;

/// The cost from where the apple cannot be reached by the horizon.
const HOPELESS: i16 = i16::MAX;

pub(super) struct Forecast {
    /// A layer for each time, holding just the phase that the head is then in.
    costs: Vec<i16>,
    /// When the best way on eats the apple.
    arrivals: Vec<i16>,
    /// For each exit and site: when the face reached opens, less the grace.
    face_opens: [Vec<i16>; 2],
    layer: usize,
    head_phase: usize,
}

/// What lies beyond one of the two exits, for a run of sites.
struct Beyond<'a> {
    costs: &'a [i16],
    arrivals: &'a [i16],
    opens: &'a [i16],
    face_opens: &'a [i16],
}

impl Beyond<'_> {
    /// Cutting all to one length spares a bounds check for each site.
    #[inline]
    fn first(&self, sites: usize) -> Self {
        Self {
            costs: &self.costs[..sites],
            arrivals: &self.arrivals[..sites],
            opens: &self.opens[..sites],
            face_opens: &self.face_opens[..sites],
        }
    }
}

impl Forecast {
    pub fn new(lattice: &Lattice, longest_horizon: usize) -> Self {
        let layer = 2 * lattice.plane;
        let layers = || vec![0; (longest_horizon + 1) * layer];
        let face_opens = [lattice.table(0), lattice.table(0)];
        Self { costs: layers(), arrivals: layers(), face_opens, layer, head_phase: 0 }
    }

    pub fn observe(&mut self, present: &Present, prices: &Costs) {
        let Present { lattice, start, .. } = present;
        self.head_phase = usize::from(present.head().site) / self.layer;
        for &site in &lattice.sites {
            for exit in [STAY, CROSS] {
                let opens = start.opens(start.last_on_face(lattice, exit, site));
                self.face_opens[exit][usize::from(site)] = opens - prices.grace;
            }
        }
    }

    pub fn compute(&mut self, present: &Present, prices: &Costs, apple: Site, horizon: usize) {
        self.costs[horizon * self.layer..][..self.layer].fill(HOPELESS);
        for time in (1..=horizon).rev() {
            if time < horizon {
                self.step_back(present, prices, time);
            }
            if (self.first_site(time)..self.first_site(time) + self.layer).contains(&apple.into()) {
                let index = self.index(apple, time);
                (self.costs[index], self.arrivals[index]) = (0, time as i16);
            }
        }
    }

    /// The cost still to pay and the time of eating, for a head that enters `site` at `time`.
    #[inline]
    pub fn at(&self, site: Site, time: usize) -> Option<(i16, i16)> {
        let index = self.index(site, time);
        (self.costs[index] < HOPELESS).then(|| (self.costs[index], self.arrivals[index]))
    }

    fn first_site(&self, time: usize) -> usize {
        (self.head_phase + time) % 4 * self.layer
    }

    fn index(&self, site: Site, time: usize) -> usize {
        time * self.layer + usize::from(site) - self.first_site(time)
    }

    /// Fills in the layer for `time` from the next.
    fn step_back(&mut self, present: &Present, prices: &Costs, time: usize) {
        let Lattice { plane, margin, cross_offset, .. } = present.lattice;
        let (first, next_first) = (self.first_site(time), self.first_site(time + 1));
        let (costs, next_costs) = self.costs[time * self.layer..].split_at_mut(self.layer);
        let (arrivals, next_arrivals) = self.arrivals[time * self.layer..].split_at_mut(self.layer);
        for colour in 0..2 {
            let run = colour * plane + margin..(colour + 1) * plane - margin;
            let beyond = |exit: usize, site: usize| Beyond {
                costs: &next_costs[site - next_first..],
                arrivals: &next_arrivals[site - next_first..],
                opens: &present.start.opens[site..],
                face_opens: &self.face_opens[exit][site..],
            };
            let offset = cross_offset[2 * ((self.head_phase + time) % 4) + colour];
            let stay = beyond(STAY, next_first + run.start);
            let cross = beyond(CROSS, (first + run.start).wrapping_add_signed(offset));
            let (costs, arrivals) = (&mut costs[run.clone()], &mut arrivals[run]);
            take_better_exit(costs, arrivals, [stay, cross], time as i16 + 1, *prices);
        }
    }
}

/// Most of the agent's time goes here. It has masks in place of branches, and is kept out of line
/// so that the compiler knows the slices apart: it then works on eight sites at once.
#[inline(never)]
fn take_better_exit(
    costs: &mut [i16],
    arrivals: &mut [i16],
    exits: [Beyond; 2],
    time: i16,
    prices: Costs,
) {
    let sites = costs.len();
    let arrivals = &mut arrivals[..sites];
    let (stay, cross) = (exits[STAY].first(sites), exits[CROSS].first(sites));
    let mask = |condition: bool| -i16::from(condition);
    for site in 0..sites {
        let taken_for = stay.opens[site].max(cross.opens[site]) - time;
        let by = |exit: &Beyond| {
            let seal = Costs::guess_at_seal(exit.face_opens[site] - exit.arrivals[site]);
            let cost = exit.costs[site].saturating_add(seal & !mask(taken_for > 0));
            cost | (HOPELESS & mask(exit.opens[site] > time))
        };
        let (staying, crossing) = (by(&stay), by(&cross));
        let crosses = mask(staying > crossing);
        costs[site] = staying.min(crossing).saturating_add(prices.step(taken_for));
        arrivals[site] = (cross.arrivals[site] & crosses) | (stay.arrivals[site] & !crosses);
    }
}
