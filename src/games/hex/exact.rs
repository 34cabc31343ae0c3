//! Computes the exact distribution of the length and winner of a random game, by counting the sets
//! of cells that join two edges.
//!
//! The count is a dynamic program that sweeps the board cell by cell. The rest of the board depends
//! on the swept part only through its [`SweepFrontier`], so colourings with the same frontier are
//! counted together.

use std::collections::HashMap;

/// The largest side that is solved exactly. Each side costs about four times as much as the one
/// before, and this one takes over half a second.
pub const MAX_SIDE: usize = 13;

/// The probability of each length of a random game, indexed by length. Red wins the games of odd
/// length.
pub fn length_probabilities(side: usize) -> Vec<f64> {
    // A chain blocks every chain of the other colour, so the game ends on a player's k-th move
    // exactly when that player's first k stones join their edges and the first k - 1 do not.
    let joins = joining_probabilities(side);
    let stones = (0..=side * side).map(|length| length.div_ceil(2));
    stones
        .map(|k| joins[k] - joins[k.saturating_sub(1)])
        .collect()
}

/// For each k up to the number of Red's moves, the probability that k random cells join top to
/// bottom.
fn joining_probabilities(side: usize) -> Vec<f64> {
    // One count for each number of Red cells, from 0.
    let terms = (side * side).div_ceil(2) + 1;
    let mut columns: Vec<ColumnFrontiers> = (0..side).map(|_| ColumnFrontiers::default()).collect();
    columns[0].number(SweepFrontier::top_edge(side));

    // `counts[frontier * terms + k]` is the number of colourings so far that have that frontier and
    // k Red cells.
    let mut counts = vec![0.0; terms];
    counts[0] = 1.0;
    let mut next = Vec::new();
    for swept in 0..side * side {
        let column = swept % side;
        let next_column = (column + 1) % side;
        for unexpanded in columns[column].successors.len()..counts.len() / terms {
            let frontier = columns[column].frontiers[unexpanded];
            let successors = [false, true].map(|red| {
                frontier
                    .advance(side, column, red)
                    .map(|after| columns[next_column].number(after))
            });
            columns[column].successors.push(successors);
        }

        next.clear();
        next.resize(columns[next_column].frontiers.len() * terms, 0.0);
        for (before, successors) in counts.chunks_exact(terms).zip(&columns[column].successors) {
            let before = &before[..terms.min(swept + 1)];
            for (red_cells_added, successor) in successors.iter().enumerate() {
                if let Some(number) = successor {
                    add_to(&mut next[number * terms..][red_cells_added..terms], before);
                }
            }
        }
        std::mem::swap(&mut counts, &mut next);
    }

    // A colouring still counted has a stone in the last row that is joined to the top.
    let mut joining = vec![0.0; terms];
    for count in counts.chunks_exact(terms) {
        add_to(&mut joining, count);
    }
    joining
        .iter()
        .zip(binomials(side * side))
        .map(|(joining, all)| joining / all)
        .collect()
}

/// Adds `terms` to `sums`, element by element.
fn add_to(sums: &mut [f64], terms: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

/// The number of ways to choose 0, 1, 2... of `n` things.
fn binomials(n: usize) -> impl Iterator<Item = f64> {
    (0..=n).scan(1.0, move |ways, k| {
        let current = *ways;
        *ways = current * (n - k) as f64 / (k + 1) as f64;
        Some(current)
    })
}

/// The frontiers that occur just before the sweep reaches one column, numbered in order of
/// discovery. Every row has the same ones, so the successors of each are computed once.
#[derive(Default)]
struct ColumnFrontiers {
    frontiers: Vec<SweepFrontier>,
    numbers: HashMap<SweepFrontier, usize>,
    /// For each frontier, its successor's number in the next column after a Blue cell and after a
    /// Red cell. `None` means that the top edge is cut off.
    successors: Vec<[Option<usize>; 2]>,
}

impl ColumnFrontiers {
    /// The number of `frontier`, which is assigned when it is first seen.
    fn number(&mut self, frontier: SweepFrontier) -> usize {
        *self.numbers.entry(frontier).or_insert_with(|| {
            self.frontiers.push(frontier);
            self.frontiers.len() - 1
        })
    }
}

/// The last cell swept in each column: either [`BLUE`], or the label of its Red group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SweepFrontier([u8; MAX_SIDE]);

/// The label of a Blue cell.
const BLUE: u8 = 0;
/// The label of the Red group that is joined to the top edge.
const TOP: u8 = 1;
/// A label that no group has yet.
const NEW: u8 = MAX_SIDE as u8 + 1;

impl SweepFrontier {
    /// The frontier before the sweep starts, which is the top edge itself.
    fn top_edge(side: usize) -> Self {
        Self(std::array::from_fn(
            |column| if column < side { TOP } else { BLUE },
        ))
    }

    /// The frontier after the next cell of `column` is coloured, or `None` if that cuts off the top
    /// edge.
    fn advance(mut self, side: usize, column: usize, red: bool) -> Option<Self> {
        let groups = &mut self.0[..side];
        if red {
            // The neighbours to the left, upper left and upper right.
            let mut touched = [false; NEW as usize];
            for &group in &groups[column.saturating_sub(1)..side.min(column + 2)] {
                touched[usize::from(group)] = group != BLUE;
            }
            let joined = if touched[usize::from(TOP)] { TOP } else { NEW };
            for group in groups.iter_mut() {
                if touched[usize::from(*group)] {
                    *group = joined;
                }
            }
            groups[column] = joined;
        } else {
            groups[column] = BLUE;
        }
        if !groups.contains(&TOP) {
            return None;
        }
        self.recolour_dead_cells(side, column);
        Some(self.canonical())
    }

    /// Recolours cells whose colour can no longer matter, which leaves far fewer frontiers.
    ///
    /// A cell touches at most two cells yet to be swept. They touch each other, and each touches
    /// one of the cell's neighbours on the frontier. Only the newest cell, in mid-row, touches a
    /// third.
    fn recolour_dead_cells(&mut self, side: usize, newest: usize) {
        let groups = &mut self.0[..side];
        let is_settled = |column: &usize| *column != newest || newest == side - 1;

        // The cells in these two columns each touch only one unswept cell, so a Red neighbour
        // already makes every link that they could make.
        for column in [0, newest + 1]
            .into_iter()
            .filter(is_settled)
            .filter(|&column| column < side)
        {
            let mut beside = [column.wrapping_sub(1), column + 1].into_iter();
            if beside.any(|other| groups.get(other).is_some_and(|&group| group != BLUE)) {
                groups[column] = BLUE;
            }
        }
        // A lone Red cell joins nothing.
        let mut sizes = [0; NEW as usize + 1];
        for &group in groups.iter() {
            sizes[usize::from(group)] += 1;
        }
        for column in (0..side).filter(is_settled) {
            if groups[column] != TOP && sizes[usize::from(groups[column])] == 1 {
                groups[column] = BLUE;
            }
        }
        // A Blue cell between two cells of the same Red group separates nothing.
        for column in (1..side - 1).filter(is_settled) {
            if groups[column] == BLUE && groups[column - 1] == groups[column + 1] {
                groups[column] = groups[column - 1];
            }
        }
    }

    /// Relabels the groups from left to right, so that equivalent frontiers compare equal.
    fn canonical(self) -> Self {
        let mut labels = [BLUE; NEW as usize + 1];
        labels[usize::from(TOP)] = TOP;
        let mut last = TOP;
        Self(self.0.map(|group| {
            let label = &mut labels[usize::from(group)];
            if group != BLUE && *label == BLUE {
                last += 1;
                *label = last;
            }
            *label
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::hex::board::Hexagon;
    use crate::games::hex::sets::{Uncounted, WinDetection};

    /// Side, Red's probability of winning, and the mean and standard deviation of the length,
    /// computed independently.
    const REFERENCE: [(usize, f64, f64, f64); 9] = [
        (1, 1.0, 1.0, 0.0),
        (2, 0.5, 3.5, 0.5),
        (3, 0.6666666667, 7.6190476190, 1.290116),
        (4, 0.5, 13.4730269730, 2.169520),
        (5, 0.5732825029, 21.1806430612, 3.172763),
        (7, 0.5441338603, 42.2639080395, 5.433028),
        (8, 0.5, 55.6760024177, 6.665209),
        (10, 0.5, 88.2930946411, 9.292601),
        (11, 0.5230185797, 107.5115486753, 10.676722),
    ];

    #[test]
    fn the_count_matches_the_reference() {
        for (side, red_wins, moves, deviation) in REFERENCE {
            let probabilities = length_probabilities(side);
            let moment = |power| -> f64 {
                probabilities
                    .iter()
                    .zip(0..)
                    .map(|(probability, n)| probability * f64::from(n).powi(power))
                    .sum()
            };
            let odd: f64 = probabilities.iter().skip(1).step_by(2).sum();
            assert!((odd - red_wins).abs() < 1e-10, "{side}");
            assert!((moment(1) - moves).abs() < 1e-10, "{side}");
            assert!(
                ((moment(2) - moment(1).powi(2)).sqrt() - deviation).abs() < 1e-6,
                "{side}"
            );
        }
    }

    /// The count does not assume that every game has a winner, so this checks the sides that have
    /// no reference values.
    #[test]
    fn the_probabilities_add_up_to_one() {
        for side in 1..=MAX_SIDE {
            assert!(
                (length_probabilities(side).iter().sum::<f64>() - 1.0).abs() < 1e-12,
                "{side}"
            );
        }
    }

    #[test]
    fn the_count_matches_playing_every_order_of_side_3() {
        const ORDERS: usize = 362_880;
        let mut games = [0.0; 10];
        for mut code in 0..ORDERS {
            let mut order: Vec<Hexagon> = Hexagon::all(3).collect();
            for choices in 1..=9 {
                order.swap(choices - 1, code % choices);
                code /= choices;
            }
            games[WinDetection::Tuned.play(3, &order, &mut Uncounted)] += 1.0;
        }
        for (games, probability) in games.into_iter().zip(length_probabilities(3)) {
            assert!((games / ORDERS as f64 - probability).abs() < 1e-14);
        }
    }
}
