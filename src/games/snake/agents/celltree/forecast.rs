//! Estimates the cost of reaching the apple from every site at every time, by dynamic programming
//! backwards from a horizon.
//!
//! The forecast accounts exactly for the current body as it moves on, but ignores the squares that
//! the route itself blocks. So it serves as the heuristic of the beam search, and is not a plan.

use super::costs::CostModel;
use super::lattice::{CROSS, LANES, Lattice, PLANES, STAY, Site, SiteVector, VectorStart, vector};
use super::route::LatticeSnake;
use super::window::{TimeRange, TimeWindows};
use crate::games::cpu::{prefetch, with_wide_vectors};

/// The cost at a site and time from which the apple cannot be reached by the horizon.
const UNREACHABLE: i16 = i16::MAX;

/// How many layers ahead of its work the forecast asks for memory. The same phase comes round after
/// four.
const PREFETCHED_LAYERS: usize = 4;

/// The table of remaining costs, with the buffers that are needed to compute it.
pub(super) struct Forecast {
    /// The remaining costs, in one layer for each time. A layer holds only the phase that the head
    /// is in at that time.
    costs: Vec<i16>,
    /// The time at which the cheapest continuation eats the apple, laid out like `costs`.
    arrivals: Vec<i16>,
    /// For each plane, the vectors that a route could pass through.
    useful_vectors: [Vec<UsefulVector>; PLANES],
    pub windows: TimeWindows,
    /// The number of sites in a layer, which is two planes.
    layer_len: usize,
    head_phase: usize,
}

/// What stays the same, from one time to the next, for a vector of sites.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct UsefulVector {
    exits: [ExitVector; 2],
    /// The index of the vector's first site in a layer.
    offset: usize,
    times: TimeRange,
}

/// The times that matter at the sites that one exit leads to.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct ExitVector {
    opens_at: SiteVector,
    latest: SiteVector,
    face_opens_at: SiteVector,
}

/// The forecast for a vector of sites at one time.
#[derive(Clone, Copy)]
struct Estimates {
    costs: SiteVector,
    arrivals: SiteVector,
}

impl Forecast {
    pub fn new(lattice: &Lattice, max_horizon: usize) -> Self {
        let layer_len = 2 * lattice.plane_len;
        let layers = || vec![0; (max_horizon + 1) * layer_len];
        Self {
            costs: layers(),
            arrivals: layers(),
            useful_vectors: std::array::from_fn(|_| Vec::with_capacity(lattice.plane_len / LANES)),
            windows: TimeWindows::new(lattice),
            layer_len,
            head_phase: 0,
        }
    }

    /// Works out which sites and times a route could pass through, so that the rest can be skipped.
    #[inline(always)]
    fn restrict_to_windows(
        &mut self,
        position: &LatticeSnake,
        cost_model: &CostModel,
        apple: Site,
        horizon: usize,
    ) {
        self.head_phase = usize::from(position.head().site) / self.layer_len;
        self.windows.compute_latest(position, apple, horizon);
        let lattice = &position.lattice;
        for plane in 0..PLANES {
            self.useful_vectors[plane].clear();
            for index in (lattice.margin..lattice.plane_len - lattice.margin).step_by(LANES) {
                let start = VectorStart {
                    plane,
                    site: plane * lattice.plane_len + index,
                };
                let Some(times) = self.windows.times_of_vector(start.site) else {
                    continue;
                };
                let exits = [
                    self.exit_vector(position, cost_model, start, STAY),
                    self.exit_vector(position, cost_model, start, CROSS),
                ];
                self.useful_vectors[plane].push(UsefulVector {
                    exits,
                    offset: plane % 2 * lattice.plane_len + index,
                    times,
                });
            }
        }
    }

    /// Describes the sites that `exit` leads to from the vector at `start`.
    #[inline(always)]
    fn exit_vector(
        &self,
        position: &LatticeSnake,
        cost_model: &CostModel,
        start: VectorStart,
        exit: usize,
    ) -> ExitVector {
        let route = &position.empty_route;
        let beyond = position.lattice.vector_beyond(start, exit);
        let mut face_opens_at = route.face_opens_at(&position.lattice, exit, beyond);
        for time in &mut face_opens_at {
            *time -= cost_model.grace;
        }
        ExitVector {
            opens_at: vector(&route.opens_at, beyond.site),
            latest: vector(&self.windows.latest, beyond.site),
            face_opens_at,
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
        with_wide_vectors(
            true,
            #[inline(always)]
            || self.compute_layers(position, cost_model, apple, horizon),
        );
    }

    #[inline(always)]
    fn compute_layers(
        &mut self,
        position: &LatticeSnake,
        cost_model: &CostModel,
        apple: Site,
        horizon: usize,
    ) {
        self.restrict_to_windows(position, cost_model, apple, horizon);
        for time in (1..=horizon).rev() {
            if time < horizon {
                self.step_back(&position.lattice, *cost_model, time);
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
    fn step_back(&mut self, lattice: &Lattice, cost_model: CostModel, time: usize) {
        let layer_len = self.layer_len;
        let phase_shift = self.first_site(time) as isize - self.first_site(time + 1) as isize;
        let (costs, next_costs) =
            self.costs[time * layer_len..][..2 * layer_len].split_at_mut(layer_len);
        let (arrivals, next_arrivals) =
            self.arrivals[time * layer_len..][..2 * layer_len].split_at_mut(layer_len);
        let next_estimates = |offset| Estimates {
            costs: vector(next_costs, offset),
            arrivals: vector(next_arrivals, offset),
        };
        for colour in 0..2 {
            let plane = 2 * ((self.head_phase + time) % 4) + colour;
            let cross_shift = lattice.cross_offset[plane] + phase_shift;
            let time = time as i16;
            for useful in &self.useful_vectors[plane] {
                if (time < useful.times.earliest) | (useful.times.latest < time) {
                    continue;
                }
                let offset = useful.offset;
                // On a large board the layers do not fit in the cache.
                prefetch(costs, offset.wrapping_sub(PREFETCHED_LAYERS * layer_len));
                prefetch(arrivals, offset.wrapping_sub(PREFETCHED_LAYERS * layer_len));
                let beyond = [
                    next_estimates(offset),
                    next_estimates(offset.wrapping_add_signed(cross_shift)),
                ];
                let best = better_exit(&useful.exits, &beyond, time + 1, cost_model);
                costs[offset..][..LANES].copy_from_slice(&best.costs);
                arrivals[offset..][..LANES].copy_from_slice(&best.arrivals);
            }
        }
    }
}

/// The estimates through the cheaper exit, for each site of a vector. `beyond` holds the estimates
/// at the two exits. Most of the agent's time is spent here, so it uses masks in place of branches
/// to allow vectorisation.
#[inline(always)]
fn better_exit(
    exits: &[ExitVector; 2],
    beyond: &[Estimates; 2],
    time: i16,
    cost_model: CostModel,
) -> Estimates {
    let mut costs = [0; LANES];
    let mut arrivals = [0; LANES];
    let mask = |condition: bool| -i16::from(condition);
    for site in 0..LANES {
        let blocked_for = exits[STAY].opens_at[site].max(exits[CROSS].opens_at[site]) - time;
        let cost_via = |exit: usize| {
            let overdue = exits[exit].face_opens_at[site] - beyond[exit].arrivals[site];
            let seal = CostModel::estimated_seal_cost(overdue) & !mask(blocked_for > 0);
            let is_closed = (exits[exit].opens_at[site] > time) | (exits[exit].latest[site] < time);
            beyond[exit].costs[site].saturating_add(seal) | (UNREACHABLE & mask(is_closed))
        };
        let staying = cost_via(STAY);
        let crossing = cost_via(CROSS);
        let crosses = mask(staying > crossing);
        costs[site] = staying
            .min(crossing)
            .saturating_add(cost_model.step_cost(blocked_for));
        arrivals[site] =
            (beyond[CROSS].arrivals[site] & crosses) | (beyond[STAY].arrivals[site] & !crosses);
    }
    Estimates { costs, arrivals }
}
