//! The cost of reaching the apple from every square at every time, worked backwards from a horizon.
//!
//! It is exact about the body as it lies now, moving on, and blind to the route's own trail.
//! That makes it the beam's guide, and no plan in itself.

use super::costs::Costs;
use super::lattice::{CROSS, Lattice, STAY, Site, VECTOR};
use super::trail::Present;
use super::window::Windows;
use crate::games::cpu::with_wide_vectors;

/// The cost from where the apple cannot be reached by the horizon.
const HOPELESS: i16 = i16::MAX;

pub(super) struct Forecast {
    /// A layer for each time, holding just the phase that the head is then in.
    costs: Vec<i16>,
    /// When the best way on eats the apple.
    arrivals: Vec<i16>,
    /// For each exit and site: when the face reached opens, less the grace.
    face_opens: [Vec<i16>; 2],
    /// For each plane and run.
    spans: [Vec<Span>; 8],
    pub windows: Windows,
    layer: usize,
    head_phase: usize,
}

/// Sites that are worked on together.
type Run = [i16; VECTOR];

/// The times between which some site of a run matters.
#[derive(Clone, Copy)]
struct Span {
    earliest: i16,
    latest: i16,
}

const UNUSED: Span = Span {
    earliest: i16::MAX,
    latest: 0,
};

/// What lies beyond one of the two exits, for each run of a plane.
#[derive(Clone, Copy)]
struct Beyond<'a> {
    costs: &'a [Run],
    arrivals: &'a [Run],
    opens: &'a [Run],
    latest: &'a [Run],
    face_opens: &'a [Run],
}

impl Forecast {
    pub fn new(lattice: &Lattice, longest_horizon: usize) -> Self {
        let layer = 2 * lattice.plane;
        let layers = || vec![0; (longest_horizon + 1) * layer];
        let face_opens = [lattice.table(0), lattice.table(0)];
        Self {
            costs: layers(),
            arrivals: layers(),
            face_opens,
            spans: std::array::from_fn(|_| {
                vec![UNUSED; (lattice.plane - 2 * lattice.margin) / VECTOR]
            }),
            windows: Windows::new(lattice),
            layer,
            head_phase: 0,
        }
    }

    /// Prepares for the sites and times that a route could pass through.
    fn narrow(&mut self, present: &Present, prices: &Costs, apple: Site, horizon: usize) {
        let Present { lattice, start, .. } = present;
        self.head_phase = usize::from(present.head().site) / self.layer;
        self.windows.close(present, apple, horizon);
        self.spans.iter_mut().for_each(|spans| spans.fill(UNUSED));
        for &site in &self.windows.useful {
            let index = usize::from(site);
            for exit in [STAY, CROSS] {
                self.face_opens[exit][index] =
                    start.opens(start.last_on_face(lattice, exit, site)) - prices.grace;
            }
            let (plane, place) = (site / lattice.plane as Site, site % lattice.plane as Site);
            let span =
                &mut self.spans[usize::from(plane)][(usize::from(place) - lattice.margin) / VECTOR];
            span.earliest = span.earliest.min(self.windows.earliest[index]);
            span.latest = span.latest.max(self.windows.latest[index]);
        }
    }

    pub fn compute(&mut self, present: &Present, prices: &Costs, apple: Site, horizon: usize) {
        self.narrow(present, prices, apple, horizon);
        for time in (1..=horizon).rev() {
            if time < horizon {
                with_wide_vectors(
                    true,
                    #[inline(always)]
                    || self.step_back(present, prices, time),
                );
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
        let is_in_time = time as i16 <= self.windows.latest[usize::from(site)];
        (is_in_time && self.costs[index] < HOPELESS)
            .then(|| (self.costs[index], self.arrivals[index]))
    }

    fn first_site(&self, time: usize) -> usize {
        (self.head_phase + time) % 4 * self.layer
    }

    fn index(&self, site: Site, time: usize) -> usize {
        time * self.layer + usize::from(site) - self.first_site(time)
    }

    /// Fills in the layer for `time` from the next. It leaves out the runs that the head cannot be on
    /// by then, which nothing reads.
    #[inline(always)]
    fn step_back(&mut self, present: &Present, prices: &Costs, time: usize) {
        let Lattice {
            plane,
            margin,
            cross_offset,
            ..
        } = present.lattice;
        let (first, next_first) = (self.first_site(time), self.first_site(time + 1));
        let (costs, next_costs) = self.costs[time * self.layer..].split_at_mut(self.layer);
        let (arrivals, next_arrivals) = self.arrivals[time * self.layer..].split_at_mut(self.layer);
        for colour in 0..2 {
            let index = 2 * ((self.head_phase + time) % 4) + colour;
            let (start, spans) = (colour * plane + margin, &self.spans[index]);
            let count = spans.len();
            let crossed = (first + start).wrapping_add_signed(cross_offset[index]);
            let beyond = |exit: usize, site: usize| Beyond {
                costs: runs(next_costs, site - next_first, count),
                arrivals: runs(next_arrivals, site - next_first, count),
                opens: runs(&present.start.opens, site, count),
                latest: runs(&self.windows.latest, site, count),
                face_opens: runs(&self.face_opens[exit], site, count),
            };
            let (stay, cross) = (beyond(STAY, next_first + start), beyond(CROSS, crossed));
            let costs = &mut costs[start..].as_chunks_mut().0[..count];
            let arrivals = &mut arrivals[start..].as_chunks_mut().0[..count];
            let (time, prices) = (time as i16, *prices);
            for run in 0..count {
                if (spans[run].earliest <= time) & (time <= spans[run].latest) {
                    (costs[run], arrivals[run]) = better_exit(stay, cross, run, time + 1, prices);
                }
            }
        }
    }
}

/// Slices of one length spare the checks of bounds.
#[inline(always)]
fn runs(table: &[i16], start: usize, count: usize) -> &[Run] {
    &table[start..].as_chunks().0[..count]
}

/// The costs and the arrivals. Most of the agent's time goes here, so it has masks in place of
/// branches, and works on the whole run at once.
#[inline(always)]
fn better_exit(stay: Beyond, cross: Beyond, run: usize, time: i16, prices: Costs) -> (Run, Run) {
    let (mut costs, mut arrivals) = ([0; VECTOR], [0; VECTOR]);
    let mask = |condition: bool| -i16::from(condition);
    for site in 0..VECTOR {
        let taken_for = stay.opens[run][site].max(cross.opens[run][site]) - time;
        let by = |exit: Beyond| {
            let seal = Costs::guess_at_seal(exit.face_opens[run][site] - exit.arrivals[run][site]);
            let cost = exit.costs[run][site].saturating_add(seal & !mask(taken_for > 0));
            cost | (HOPELESS
                & mask((exit.opens[run][site] > time) | (exit.latest[run][site] < time)))
        };
        let (staying, crossing) = (by(stay), by(cross));
        let crosses = mask(staying > crossing);
        costs[site] = staying.min(crossing).saturating_add(prices.step(taken_for));
        arrivals[site] =
            (cross.arrivals[run][site] & crosses) | (stay.arrivals[run][site] & !crosses);
    }
    (costs, arrivals)
}
