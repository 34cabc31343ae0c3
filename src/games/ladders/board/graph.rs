//! A board that is a graph of spaces, with forks, power-ups and events, and a walk across it.

use std::collections::VecDeque;

use serde::Deserialize;

pub const MAX_SPACES: usize = 10_000;
/// What a bonus adds to the next roll.
pub const BONUS_PIPS: u8 = 2;

#[derive(Clone, Debug)]
pub struct Graph {
    pub spaces: Vec<Space>,
    pub start: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Space {
    pub name: String,
    /// Several make a fork, and none a dead end.
    pub next: Vec<u32>,
    pub jump: Option<Jump>,
    pub at: [f32; 2],
    pub power_up: Option<PowerUp>,
    pub event: Option<Event>,
    pub is_goal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    pub from: u32,
    pub to: u32,
    pub is_snake: bool,
}

/// Picked up by a piece that passes or stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PowerUp {
    /// Kept until it stops one snake.
    Shield,
    /// Kept until it lengthens the next roll.
    Bonus,
    /// Acts at once.
    ExtraRoll,
}

/// Befalls a piece that stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    LoseTurn,
}

/// Where a piece stands and its inventory, which holds at most one of each thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub place: u32,
    pub shield: bool,
    pub bonus: bool,
}

impl Piece {
    pub fn on(place: u32) -> Self {
        Self {
            place,
            ..Self::default()
        }
    }
}

/// A piece part of the way through a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Walker {
    pub piece: Piece,
    pub pips_left: u8,
    pub rolls_again: bool,
}

impl Walker {
    /// Sets out, spending any bonus.
    pub fn new(piece: Piece, die: u8, rolls_again: bool) -> Self {
        let pips_left = die + if piece.bonus { BONUS_PIPS } else { 0 };
        Self {
            piece: Piece {
                bonus: false,
                ..piece
            },
            pips_left,
            rolls_again,
        }
    }
}

/// How a roll leaves a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rest {
    pub piece: Piece,
    /// Turns until its next roll: 0 after an extra roll, 2 after a lost turn, and otherwise 1.
    pub wait: u8,
}

impl Graph {
    pub fn space(&self, place: u32) -> &Space {
        &self.spaces[place as usize]
    }

    /// Each as where it is from, and where it leads.
    pub fn roads(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(&self.spaces)
            .flat_map(|(from, space)| space.next.iter().map(move |&to| (from, to)))
    }

    /// The spaces that a walker can step to. There are none once its walk is over.
    pub fn ways(&self, walker: Walker) -> &[u32] {
        let space = self.space(walker.piece.place);
        if walker.pips_left == 0 || space.is_goal {
            &[]
        } else {
            &space.next
        }
    }

    /// Spends a pip, and picks up what lies on `place`.
    pub fn step(&self, mut walker: Walker, place: u32) -> Walker {
        walker.piece.place = place;
        walker.pips_left -= 1;
        match self.space(place).power_up {
            Some(PowerUp::Shield) => walker.piece.shield = true,
            Some(PowerUp::Bonus) => walker.piece.bonus = true,
            Some(PowerUp::ExtraRoll) => walker.rolls_again = true,
            None => {}
        }
        walker
    }

    /// Ends a walk with the event and the jump of its last space. Nothing fires at a jump's far end.
    pub fn settle(&self, walker: Walker) -> Rest {
        let mut piece = walker.piece;
        let space = self.space(piece.place);
        match space.jump {
            Some(jump) if jump.is_snake && piece.shield => piece.shield = false,
            Some(jump) => piece.place = jump.to,
            None => {}
        }
        let loses_turn = space.event == Some(Event::LoseTurn);
        Rest {
            piece,
            wait: 1 + u8::from(loses_turn) - u8::from(walker.rolls_again),
        }
    }

    /// Every way that a walk can end, with its chance if each fork is taken at random.
    pub fn rests(&self, walker: Walker) -> Vec<(Rest, f64)> {
        let mut rests = Vec::new();
        let mut walkers = vec![(walker, 1.0)];
        while !walkers.is_empty() {
            let mut further = Vec::new();
            for (walker, chance) in walkers {
                let ways = self.ways(walker);
                if ways.is_empty() {
                    rests.push((self.settle(walker), chance));
                }
                let share = chance / ways.len() as f64;
                further.extend(ways.iter().map(|&way| (self.step(walker, way), share)));
            }
            // Routes that meet go on as one, or their number would double at each fork.
            walkers = merged(further);
        }
        merged(rests)
    }

    /// The spaces of one walk that ends in `rest`, which must be one of the walker's `rests`.
    pub fn route(&self, mut walker: Walker, rest: Rest) -> Vec<u32> {
        let mut route = Vec::new();
        let leads_there = |next: &Walker| self.rests(*next).iter().any(|&(each, _)| each == rest);
        while let Some(next) = self
            .ways(walker)
            .iter()
            .map(|&way| self.step(walker, way))
            .find(leads_there)
        {
            route.push(next.piece.place);
            walker = next;
        }
        route
    }

    /// For each space, the pips to the nearest goal without a jump, or `u32::MAX`.
    pub fn pips_to_goal(&self) -> Vec<u32> {
        let mut before = vec![Vec::new(); self.spaces.len()];
        let mut pips = vec![u32::MAX; self.spaces.len()];
        let mut queue = VecDeque::new();
        for (place, space) in self.spaces.iter().enumerate() {
            space
                .next
                .iter()
                .for_each(|&next| before[next as usize].push(place));
            if space.is_goal {
                pips[place] = 0;
                queue.push_back(place);
            }
        }
        while let Some(place) = queue.pop_front() {
            for &earlier in &before[place] {
                if pips[earlier] == u32::MAX {
                    pips[earlier] = pips[place] + 1;
                    queue.push_back(earlier);
                }
            }
        }
        pips
    }
}

fn merged<T: Copy + Ord>(mut chances: Vec<(T, f64)>) -> Vec<(T, f64)> {
    chances.sort_by_key(|&(what, _)| what);
    chances.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        if same {
            earlier.1 += later.1;
        }
        same
    });
    chances
}
