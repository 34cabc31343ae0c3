//! A beam search for the cheapest safe route to the apple, with the forecast as its guide.

use super::costs::{CostModel, STEP_COST};
use super::forecast::Forecast;
use super::lattice::{CROSS, STAY, Site};
use super::route::{LatticeSnake, PartialRoute};
use super::safety::SafetyChecker;
use crate::games::snake::body::{Snake, Tail};
use crate::games::snake::grid::GridSquare;

/// The number of routes kept at each time. Each doubling saves only about 1% of the steps.
const BEAM_WIDTH: usize = 6;

/// The maximum length of a planned route. Beyond this, the forecast's costs would not fit 16 bits.
const MAX_HORIZON: usize = 1_200;

/// The horizon is not doubled once the board's area times the horizon exceeds this. On a large
/// board, a second forecast seldom finds a route that the first missed.
const MAX_WORK_TO_DOUBLE: usize = 3_000_000;

/// A pocket holds at least one face, whatever the estimate of its size says.
const MIN_POCKET_SIZE: i32 = 4;

/// A route in the beam, or a candidate that extends such a route by one step.
#[derive(Clone, Copy)]
struct BeamEntry {
    /// The index of the route in [`Planner::routes`].
    route: usize,
    end: Site,
    cost_so_far: i64,
    /// The cost so far plus the forecast of the remaining cost.
    estimated_total: i64,
}

/// Plans routes by beam search, reusing its buffers between calls.
pub(super) struct Planner {
    forecast: Forecast,
    safety: SafetyChecker,
    max_horizon: usize,
    routes: [PartialRoute; BEAM_WIDTH],
    /// For each pair of routes, the length of their common prefix.
    shared_steps: [[usize; BEAM_WIDTH]; BEAM_WIDTH],
    beam: Vec<BeamEntry>,
    /// The best one-step extensions of the beam, best first. No two end on the same site.
    candidates: Vec<BeamEntry>,
    /// The cheapest safe route to the apple found so far.
    best: Vec<Site>,
    best_cost: i64,
    /// The number of nodes expanded in all plans so far.
    pub nodes: u64,
}

/// The inputs that stay fixed during one plan.
struct PlanContext<'a> {
    position: &'a LatticeSnake,
    cost_model: CostModel,
    apple: Site,
    tail: Tail,
}

impl Planner {
    pub fn new(position: &LatticeSnake) -> Self {
        let lattice = &position.lattice;
        let max_horizon = MAX_HORIZON.min(2 * lattice.sites.len());
        Self {
            forecast: Forecast::new(lattice, max_horizon),
            safety: SafetyChecker::new(lattice),
            max_horizon,
            routes: std::array::from_fn(|_| PartialRoute::new(lattice, max_horizon)),
            shared_steps: [[0; BEAM_WIDTH]; BEAM_WIDTH],
            beam: Vec::with_capacity(BEAM_WIDTH),
            candidates: Vec::with_capacity(BEAM_WIDTH + 1),
            best: Vec::with_capacity(max_horizon),
            best_cost: 0,
            nodes: 0,
        }
    }

    /// Returns a complete route to the apple that leaves the snake safe, if the search finds one.
    pub fn plan(
        &mut self,
        position: &LatticeSnake,
        snake: &Snake,
        apple: GridSquare,
    ) -> Option<&[Site]> {
        let cost_model = CostModel::new(snake);
        let context = PlanContext {
            position,
            cost_model,
            apple: position.lattice.site(apple),
            tail: snake.tail_rule(),
        };
        self.forecast.windows.start(position);
        let earliest =
            self.forecast
                .windows
                .earliest_arrival(position, context.apple, self.max_horizon)?;
        let size = snake.grid().size();
        let area = snake.grid().area();
        // A route that costs more than this does more harm than the tour.
        let max_cost = i64::from(STEP_COST) * (area as i64 / 2 + 100);
        self.best_cost = max_cost;
        // Leave room for detours. The horizon doubles below if that was too little.
        let mut horizon = 3 * earliest / 2 + size + 12;
        loop {
            horizon = horizon.min(self.max_horizon);
            self.forecast
                .compute(position, &cost_model, context.apple, horizon);
            self.search(&context, horizon);
            let is_found = self.best_cost < max_cost;
            // A route that is longer than the horizon is unlikely to cost less than this.
            let is_good_enough = self.best_cost <= horizon as i64 * i64::from(STEP_COST) * 5 / 4;
            if (is_found && is_good_enough)
                || horizon == self.max_horizon
                || horizon * area > MAX_WORK_TO_DOUBLE
            {
                return is_found.then_some(&self.best);
            }
            horizon *= 2;
        }
    }

    /// Runs one beam search of up to `horizon` steps, and updates `best` if it finds a cheaper
    /// route.
    fn search(&mut self, context: &PlanContext, horizon: usize) {
        for route in &mut self.routes {
            route.copy_from(&context.position.empty_route);
        }
        self.shared_steps = [[0; BEAM_WIDTH]; BEAM_WIDTH];
        self.beam.clear();
        self.beam.push(BeamEntry {
            route: 0,
            end: context.position.head().site,
            cost_so_far: 0,
            estimated_total: 0,
        });
        for time in 1..=horizon {
            self.nodes += self.beam.len() as u64;
            for index in 0..self.beam.len() {
                for exit in [STAY, CROSS] {
                    match self.try_step(context, self.beam[index], exit, time) {
                        Some(candidate) if candidate.end == context.apple => {
                            self.accept_if_safe(context, candidate)
                        }
                        Some(candidate) => self.add_candidate(candidate),
                        None => {}
                    }
                }
            }
            if self.candidates.is_empty() {
                return;
            }
            self.advance_beam(context.position);
        }
    }

    /// Extends `entry` through `exit`, if that step is legal and could still beat the best route.
    #[inline]
    fn try_step(
        &self,
        context: &PlanContext,
        entry: BeamEntry,
        exit: usize,
        time: usize,
    ) -> Option<BeamEntry> {
        let lattice = &context.position.lattice;
        let route = &self.routes[entry.route];
        let exits = lattice.exits(entry.end);
        let end = exits[exit];
        if route.opens_at(end) > time as i16 {
            return None;
        }
        let (remaining_cost, arrival) = self.forecast.estimate(end, time)?;
        let blocked_for = route.opens_at(exits[1 - exit]) - time as i16;
        let mut cost_so_far =
            entry.cost_so_far + i64::from(context.cost_model.step_cost(blocked_for));
        if blocked_for <= 0 {
            let touched = route.last_on_face(lattice, exit, end);
            let sealed_for = route.opens_at(touched) - arrival;
            if sealed_for > 0 {
                let squares = route.pocket_size(context.position, exit, end, touched);
                cost_so_far += context
                    .cost_model
                    .seal_cost(squares.max(MIN_POCKET_SIZE), sealed_for);
            }
        }
        let estimated_total = cost_so_far + i64::from(remaining_cost);
        (estimated_total < self.best_cost).then_some(BeamEntry {
            route: entry.route,
            end,
            cost_so_far,
            estimated_total,
        })
    }

    /// Makes `candidate`, which ends on the apple, the best route if it leaves the snake safe.
    fn accept_if_safe(&mut self, context: &PlanContext, candidate: BeamEntry) {
        let route = self.routes[candidate.route]
            .steps
            .iter()
            .map(|step| step.site)
            .chain([candidate.end]);
        if context.tail == Tail::Vacates
            || self.safety.is_safe_after(context.position, route.clone())
        {
            self.best.clear();
            self.best.extend(route);
            self.best_cost = candidate.cost_so_far;
        }
    }

    /// Inserts `candidate` into the sorted list of candidates. Keeping only the best route to each
    /// site stops the beam from filling with near copies.
    #[inline]
    fn add_candidate(&mut self, candidate: BeamEntry) {
        let candidates = &mut self.candidates;
        let mut index = match candidates
            .iter()
            .position(|rival| rival.end == candidate.end)
        {
            Some(rival) if candidates[rival].estimated_total <= candidate.estimated_total => return,
            Some(rival) => rival,
            None => {
                candidates.push(candidate);
                candidates.len() - 1
            }
        };
        while index > 0 && candidates[index - 1].estimated_total > candidate.estimated_total {
            candidates[index] = candidates[index - 1];
            index -= 1;
        }
        candidates[index] = candidate;
        candidates.truncate(BEAM_WIDTH);
    }

    /// Makes the candidates the new beam. A route is copied only if both of its extensions survive.
    fn advance_beam(&mut self, position: &LatticeSnake) {
        let mut children = [0; BEAM_WIDTH];
        for candidate in &self.candidates {
            children[candidate.route] += 1;
        }
        for candidate in &mut self.candidates {
            if children[candidate.route] > 1 {
                let unused = children
                    .iter()
                    .position(|&count| count == 0)
                    .expect("there is a route for each candidate");
                let [from, to] = self
                    .routes
                    .get_disjoint_mut([candidate.route, unused])
                    .expect("the two routes differ");
                to.copy_suffix_from(from, self.shared_steps[candidate.route][unused]);
                self.shared_steps[candidate.route][candidate.route] = from.steps.len();
                self.shared_steps[unused] = self.shared_steps[candidate.route];
                for row in &mut self.shared_steps {
                    row[unused] = row[candidate.route];
                }
                children[candidate.route] = 1;
                children[unused] = 1;
                candidate.route = unused;
            }
            self.routes[candidate.route].extend(position, candidate.end);
        }
        self.beam.clear();
        self.beam.append(&mut self.candidates);
    }
}
