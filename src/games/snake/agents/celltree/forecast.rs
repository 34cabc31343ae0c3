//! Estimates the cost of reaching the apple from every site at every time, by dynamic programming
//! backwards from a horizon.
//!
//! The forecast accounts exactly for the current body as it moves on, but ignores the squares that
//! the route itself blocks. So it serves as the heuristic of the beam search, and is not a plan.

use super::costs::CostModel;
use super::lattice::{CROSS, LANES, Lattice, PLANES, STAY, Site};
use super::route::LatticeSnake;
use super::window::TimeWindows;
use crate::games::cpu::with_wide_vectors;

/// The cost at a site and time from which the apple cannot be reached by the horizon.
const UNREACHABLE: i16 = i16::MAX;

/// The table of remaining costs, with the buffers that are needed to compute it.
pub(super) struct Forecast {
    /// The remaining costs, in one layer for each time. A layer holds only the phase that the head
    /// is in at that time.
    costs: Vec<i16>,
    /// The time at which the cheapest continuation eats the apple, laid out like `costs`.
    arrivals: Vec<i16>,
    /// For each exit and site, the time at which the face that the head enters opens, minus the
    /// grace period.
    face_opens_at: [Vec<i16>; 2],
    /// For each plane and each vector in it, the times at which the vector must be computed.
    active_times: [Vec<ActiveTimes>; PLANES],
    pub windows: TimeWindows,
    /// The number of sites in a layer, which is two planes.
    layer_len: usize,
    head_phase: usize,
}

/// One value for each of the sites that are processed together.
type SiteVector = [i16; LANES];

/// The range of times that covers the windows of all the sites in a vector.
#[derive(Clone, Copy)]
struct ActiveTimes {
    earliest: i16,
    latest: i16,
}

const UNUSED: ActiveTimes = ActiveTimes {
    earliest: i16::MAX,
    latest: 0,
};

/// The tables for the sites that one of the two exits leads to, for each vector of a plane.
#[derive(Clone, Copy)]
struct ExitTables<'a> {
    costs: &'a [SiteVector],
    arrivals: &'a [SiteVector],
    opens_at: &'a [SiteVector],
    latest: &'a [SiteVector],
    face_opens_at: &'a [SiteVector],
}

impl Forecast {
    pub fn new(lattice: &Lattice, max_horizon: usize) -> Self {
        let layer_len = 2 * lattice.plane_len;
        let layers = || vec![0; (max_horizon + 1) * layer_len];
        let face_opens_at = [lattice.table(0), lattice.table(0)];
        Self {
            costs: layers(),
            arrivals: layers(),
            face_opens_at,
            active_times: std::array::from_fn(|_| {
                vec![UNUSED; (lattice.plane_len - 2 * lattice.margin) / LANES]
            }),
            windows: TimeWindows::new(lattice),
            layer_len,
            head_phase: 0,
        }
    }

    /// Works out which sites and times a route could pass through, so that the rest can be skipped.
    fn restrict_to_windows(
        &mut self,
        position: &LatticeSnake,
        cost_model: &CostModel,
        apple: Site,
        horizon: usize,
    ) {
        let LatticeSnake {
            lattice,
            empty_route,
            ..
        } = position;
        self.head_phase = usize::from(position.head().site) / self.layer_len;
        self.windows.compute_latest(position, apple, horizon);
        for plane in &mut self.active_times {
            plane.fill(UNUSED);
        }
        for &site in &self.windows.useful {
            let index = usize::from(site);
            for exit in [STAY, CROSS] {
                self.face_opens_at[exit][index] = empty_route
                    .opens_at(empty_route.last_on_face(lattice, exit, site))
                    - cost_model.grace;
            }
            let plane = site / lattice.plane_len as Site;
            let offset = site % lattice.plane_len as Site;
            let active = &mut self.active_times[usize::from(plane)]
                [(usize::from(offset) - lattice.margin) / LANES];
            active.earliest = active.earliest.min(self.windows.earliest[index]);
            active.latest = active.latest.max(self.windows.latest[index]);
        }
    }

    /// Fills in the forecast for all times up to `horizon`.
    pub fn compute(
        &mut self,
        position: &LatticeSnake,
        cost_model: &CostModel,
        apple: Site,
        horizon: usize,
    ) {
        self.restrict_to_windows(position, cost_model, apple, horizon);
        for time in (1..=horizon).rev() {
            if time < horizon {
                with_wide_vectors(
                    true,
                    #[inline(always)]
                    || self.step_back(position, cost_model, time),
                );
            }
            let first_site = self.first_site(time);
            if (first_site..first_site + self.layer_len).contains(&apple.into()) {
                let index = self.index(apple, time);
                self.costs[index] = 0;
                self.arrivals[index] = time as i16;
            }
        }
    }

    /// The remaining cost and the time of eating, for a head that enters `site` at `time`. `None`
    /// if the apple cannot be reached from there by the horizon.
    #[inline]
    pub fn estimate(&self, site: Site, time: usize) -> Option<(i16, i16)> {
        let index = self.index(site, time);
        let is_in_time = time as i16 <= self.windows.latest[usize::from(site)];
        if is_in_time && self.costs[index] < UNREACHABLE {
            Some((self.costs[index], self.arrivals[index]))
        } else {
            None
        }
    }

    /// The first site of the phase that the head is in at `time`.
    fn first_site(&self, time: usize) -> usize {
        (self.head_phase + time) % 4 * self.layer_len
    }

    fn index(&self, site: Site, time: usize) -> usize {
        time * self.layer_len + usize::from(site) - self.first_site(time)
    }

    /// Computes the layer for `time` from the next layer. It skips the vectors that the head cannot
    /// be on at that time, which nothing reads.
    #[inline(always)]
    fn step_back(&mut self, position: &LatticeSnake, cost_model: &CostModel, time: usize) {
        let Lattice {
            plane_len,
            margin,
            cross_offset,
            ..
        } = position.lattice;
        let first = self.first_site(time);
        let next_first = self.first_site(time + 1);
        let (costs, next_costs) = self.costs[time * self.layer_len..].split_at_mut(self.layer_len);
        let (arrivals, next_arrivals) =
            self.arrivals[time * self.layer_len..].split_at_mut(self.layer_len);
        for colour in 0..2 {
            let index = 2 * ((self.head_phase + time) % 4) + colour;
            let start = colour * plane_len + margin;
            let active_times = &self.active_times[index];
            let count = active_times.len();
            let crossed = (first + start).wrapping_add_signed(cross_offset[index]);
            let exit_tables = |exit: usize, site: usize| ExitTables {
                costs: vectors(next_costs, site - next_first, count),
                arrivals: vectors(next_arrivals, site - next_first, count),
                opens_at: vectors(&position.empty_route.opens_at, site, count),
                latest: vectors(&self.windows.latest, site, count),
                face_opens_at: vectors(&self.face_opens_at[exit], site, count),
            };
            let stay = exit_tables(STAY, next_first + start);
            let cross = exit_tables(CROSS, crossed);
            let costs = &mut costs[start..].as_chunks_mut().0[..count];
            let arrivals = &mut arrivals[start..].as_chunks_mut().0[..count];
            let time = time as i16;
            let cost_model = *cost_model;
            for vector in 0..count {
                if (active_times[vector].earliest <= time) & (time <= active_times[vector].latest) {
                    (costs[vector], arrivals[vector]) =
                        better_exit(stay, cross, vector, time + 1, cost_model);
                }
            }
        }
    }
}

/// Views `count` vectors of `table` from `start`. Slices of equal length let the compiler remove
/// bounds checks.
#[inline(always)]
fn vectors(table: &[i16], start: usize, count: usize) -> &[SiteVector] {
    &table[start..].as_chunks().0[..count]
}

/// The costs and arrival times through the cheaper exit, for each site of a vector. Most of the
/// agent's time is spent here, so it uses masks in place of branches to allow vectorisation.
#[inline(always)]
fn better_exit(
    stay: ExitTables,
    cross: ExitTables,
    vector: usize,
    time: i16,
    cost_model: CostModel,
) -> (SiteVector, SiteVector) {
    let mut costs = [0; LANES];
    let mut arrivals = [0; LANES];
    let mask = |condition: bool| -i16::from(condition);
    for site in 0..LANES {
        let blocked_for = stay.opens_at[vector][site].max(cross.opens_at[vector][site]) - time;
        let cost_via = |exit: ExitTables| {
            let seal = CostModel::estimated_seal_cost(
                exit.face_opens_at[vector][site] - exit.arrivals[vector][site],
            );
            let cost = exit.costs[vector][site].saturating_add(seal & !mask(blocked_for > 0));
            cost | (UNREACHABLE
                & mask((exit.opens_at[vector][site] > time) | (exit.latest[vector][site] < time)))
        };
        let staying = cost_via(stay);
        let crossing = cost_via(cross);
        let crosses = mask(staying > crossing);
        costs[site] = staying
            .min(crossing)
            .saturating_add(cost_model.step_cost(blocked_for));
        arrivals[site] =
            (cross.arrivals[vector][site] & crosses) | (stay.arrivals[vector][site] & !crosses);
    }
    (costs, arrivals)
}
