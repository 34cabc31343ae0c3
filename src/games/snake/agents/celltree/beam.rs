//! A beam search for the cheapest safe route to the apple, with the forecast as its guide.

use super::costs::{Costs, STEP};
use super::forecast::Forecast;
use super::lattice::{CROSS, STAY, Site};
use super::safety::Inspector;
use super::trail::{Present, Trail};
use crate::games::snake::body::{Snake, Tail};
use crate::games::snake::grid::Square;

/// Routes kept at each time. Each doubling saves only about 1% of the steps.
const WIDTH: usize = 6;

/// Beyond this, the forecast's costs would not fit 16 bits.
const LONGEST_HORIZON: usize = 1_200;

/// In squares times steps. On a large board, a second forecast seldom finds what the first did not.
const LARGEST_DOUBLED: usize = 3_000_000;

/// A route in the beam, or one step on from one.
#[derive(Clone, Copy)]
struct Branch {
    /// Its place in [`Planner::trails`].
    trail: usize,
    end: Site,
    paid: i64,
    /// What it should cost in all.
    promise: i64,
}

pub(super) struct Planner {
    forecast: Forecast,
    inspector: Inspector,
    longest_horizon: usize,
    trails: [Trail; WIDTH],
    /// How many first steps each two trails share.
    common: [[usize; WIDTH]; WIDTH],
    beam: Vec<Branch>,
    /// The best steps on from the beam, each to a site of its own, best first.
    shoots: Vec<Branch>,
    best: Vec<Site>,
    best_cost: i64,
    /// Expanded in all plans so far.
    pub nodes: u64,
}

/// What one plan is for.
struct Task<'a> {
    present: &'a Present,
    prices: Costs,
    apple: Site,
    tail: Tail,
}

impl Planner {
    pub fn new(present: &Present) -> Self {
        let lattice = &present.lattice;
        let longest_horizon = LONGEST_HORIZON.min(2 * lattice.sites.len());
        Self {
            forecast: Forecast::new(lattice, longest_horizon),
            inspector: Inspector::new(lattice),
            longest_horizon,
            trails: std::array::from_fn(|_| Trail::new(lattice, longest_horizon)),
            common: [[0; WIDTH]; WIDTH],
            beam: Vec::with_capacity(WIDTH),
            shoots: Vec::with_capacity(WIDTH + 1),
            best: Vec::with_capacity(longest_horizon),
            best_cost: 0,
            nodes: 0,
        }
    }

    /// A whole route to the apple that leaves the snake safe, if it can find one.
    pub fn plan(&mut self, present: &Present, snake: &Snake, apple: Square) -> Option<&[Site]> {
        let prices = Costs::new(snake);
        let task = Task {
            present,
            prices,
            apple: present.lattice.site(apple),
            tail: snake.rule(),
        };
        self.forecast.windows.start(present);
        let soonest = self
            .forecast
            .windows
            .arrival(present, task.apple, self.longest_horizon)?;
        let (size, area) = (snake.grid().size(), snake.grid().area());
        // A route that costs more than this does more harm than the tour.
        let too_dear = i64::from(STEP) * (area as i64 / 2 + 100);
        self.best_cost = too_dear;
        let mut horizon = 3 * soonest / 2 + size + 12;
        loop {
            horizon = horizon.min(self.longest_horizon);
            self.forecast.compute(present, &prices, task.apple, horizon);
            self.search(&task, horizon);
            let is_found = self.best_cost < too_dear;
            let longer_cannot_pay = self.best_cost <= horizon as i64 * i64::from(STEP) * 5 / 4;
            if is_found && longer_cannot_pay
                || horizon == self.longest_horizon
                || horizon * area > LARGEST_DOUBLED
            {
                return is_found.then_some(&self.best);
            }
            horizon *= 2;
        }
    }

    fn search(&mut self, task: &Task, horizon: usize) {
        self.trails
            .iter_mut()
            .for_each(|trail| trail.copy(&task.present.start));
        self.common = [[0; WIDTH]; WIDTH];
        self.beam.clear();
        self.beam.push(Branch {
            trail: 0,
            end: task.present.head().site,
            paid: 0,
            promise: 0,
        });
        for time in 1..=horizon {
            self.nodes += self.beam.len() as u64;
            for index in 0..self.beam.len() {
                for exit in [STAY, CROSS] {
                    match self.shoot(task, self.beam[index], exit, time) {
                        Some(shoot) if shoot.end == task.apple => self.finish(task, shoot),
                        Some(shoot) => self.admit(shoot),
                        None => {}
                    }
                }
            }
            if self.shoots.is_empty() {
                return;
            }
            self.grow(task.present);
        }
    }

    /// One step on from `branch`, if that is legal and may yet beat the best route.
    #[inline]
    fn shoot(&self, task: &Task, branch: Branch, exit: usize, time: usize) -> Option<Branch> {
        let (lattice, trail) = (&task.present.lattice, &self.trails[branch.trail]);
        let exits = lattice[branch.end].exits;
        let end = exits[exit];
        if trail.opens(end) > time as i16 {
            return None;
        }
        let (to_pay, arrival) = self.forecast.at(end, time)?;
        let taken_for = trail.opens(exits[1 - exit]) - time as i16;
        let mut paid = branch.paid + i64::from(task.prices.step(taken_for));
        if taken_for <= 0 {
            let touched = trail.last_on_face(lattice, exit, end);
            let shut_for = trail.opens(touched) - arrival;
            if shut_for > 0 {
                let squares = trail.pocket(task.present, exit, end, touched);
                paid += task.prices.seal(squares.max(4), shut_for);
            }
        }
        let promise = paid + i64::from(to_pay);
        (promise < self.best_cost).then_some(Branch {
            trail: branch.trail,
            end,
            paid,
            promise,
        })
    }

    fn finish(&mut self, task: &Task, shoot: Branch) {
        let route = self.trails[shoot.trail]
            .steps
            .iter()
            .map(|step| step.site)
            .chain([shoot.end]);
        if task.tail == Tail::Vacates || self.inspector.is_safe_after(task.present, route.clone()) {
            self.best.clear();
            self.best.extend(route);
            self.best_cost = shoot.paid;
        }
    }

    /// Keeping one route to each site stops the beam from filling with near copies.
    #[inline]
    fn admit(&mut self, shoot: Branch) {
        let shoots = &mut self.shoots;
        let mut place = match shoots.iter().position(|rival| rival.end == shoot.end) {
            Some(rival) if shoots[rival].promise <= shoot.promise => return,
            Some(rival) => rival,
            None => {
                shoots.push(shoot);
                shoots.len() - 1
            }
        };
        while place > 0 && shoots[place - 1].promise > shoot.promise {
            shoots[place] = shoots[place - 1];
            place -= 1;
        }
        shoots[place] = shoot;
        shoots.truncate(WIDTH);
    }

    /// Makes the shoots the beam. A trail is copied only where both of its shoots live on.
    fn grow(&mut self, present: &Present) {
        let mut heirs = [0; WIDTH];
        self.shoots.iter().for_each(|shoot| heirs[shoot.trail] += 1);
        for shoot in &mut self.shoots {
            if heirs[shoot.trail] > 1 {
                let spare = heirs
                    .iter()
                    .position(|&count| count == 0)
                    .expect("a trail for each shoot");
                let [from, to] = self
                    .trails
                    .get_disjoint_mut([shoot.trail, spare])
                    .expect("two trails");
                to.follow(from, self.common[shoot.trail][spare]);
                self.common[shoot.trail][shoot.trail] = from.steps.len();
                self.common[spare] = self.common[shoot.trail];
                self.common
                    .iter_mut()
                    .for_each(|row| row[spare] = row[shoot.trail]);
                (heirs[shoot.trail], heirs[spare], shoot.trail) = (1, 1, spare);
            }
            self.trails[shoot.trail].extend(present, shoot.end);
        }
        self.beam.clear();
        self.beam.append(&mut self.shoots);
    }
}
