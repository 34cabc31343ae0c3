//! The exact length and winner of a random game, by counting the sets of cells that join two edges.
//!
//! The count sweeps the board cell by cell. All that the rest of the board can tell about the part
//! swept is its [`Frontier`], so colourings with the same frontier are counted together.

use std::collections::HashMap;

/// Each side costs about four times the last, and this one takes over half a second.
pub const MAX_SIDE: usize = 13;

/// The chance that a random game has each length, from 0. Red wins those of odd length.
pub fn length_shares(side: usize) -> Vec<f64> {
    // A chain blocks every chain of the other colour, so the game ends on a player's k-th move
    // exactly when that player's first k stones join their edges and the first k - 1 do not.
    let joins = joining_chances(side);
    let stones = (0..=side * side).map(|length| length.div_ceil(2));
    stones
        .map(|k| joins[k] - joins[k.saturating_sub(1)])
        .collect()
}

/// For each k up to the number of Red's moves, the chance that k random cells join top to bottom.
fn joining_chances(side: usize) -> Vec<f64> {
    let terms = (side * side).div_ceil(2) + 1;
    let mut columns: Vec<Column> = (0..side).map(|_| Column::default()).collect();
    columns[0].number(Frontier::top_edge(side));

    // For each frontier in turn, its colourings so far by their number of Red cells.
    let mut counts = vec![0.0; terms];
    counts[0] = 1.0;
    let mut next = Vec::new();
    for (swept, column) in (0..side * side).map(|cell| (cell, cell % side)) {
        let following = (column + 1) % side;
        for known in columns[column].successors.len()..counts.len() / terms {
            let frontier = columns[column].frontiers[known];
            let successors = [false, true].map(|red| {
                frontier
                    .advance(side, column, red)
                    .map(|after| columns[following].number(after))
            });
            columns[column].successors.push(successors);
        }

        next.clear();
        next.resize(columns[following].frontiers.len() * terms, 0.0);
        for (before, successors) in counts.chunks_exact(terms).zip(&columns[column].successors) {
            let before = &before[..terms.min(swept + 1)];
            for (added, successor) in successors.iter().enumerate() {
                if let Some(number) = successor {
                    add_to(&mut next[number * terms..][added..terms], before);
                }
            }
        }
        std::mem::swap(&mut counts, &mut next);
    }

    // A colouring still counted has a stone in the last row that is joined to the top.
    let mut joining = vec![0.0; terms];
    counts
        .chunks_exact(terms)
        .for_each(|count| add_to(&mut joining, count));
    joining
        .iter()
        .zip(binomials(side * side))
        .map(|(joining, all)| joining / all)
        .collect()
}

fn add_to(sums: &mut [f64], terms: &[f64]) {
    sums.iter_mut()
        .zip(terms)
        .for_each(|(sum, term)| *sum += term);
}

/// The number of ways to choose 0, 1, 2... of `n` things.
fn binomials(n: usize) -> impl Iterator<Item = f64> {
    (0..=n).scan(1.0, move |ways, k| {
        Some(std::mem::replace(
            ways,
            *ways * (n - k) as f64 / (k + 1) as f64,
        ))
    })
}

/// The frontiers met just before a column's cell, numbered as they were found. Every row meets the
/// same ones, so where each leads is worked out once.
#[derive(Default)]
struct Column {
    frontiers: Vec<Frontier>,
    numbers: HashMap<Frontier, usize>,
    /// Numbers in the next column, after a Blue and after a Red cell.
    successors: Vec<[Option<usize>; 2]>,
}

impl Column {
    fn number(&mut self, frontier: Frontier) -> usize {
        *self.numbers.entry(frontier).or_insert_with(|| {
            self.frontiers.push(frontier);
            self.frontiers.len() - 1
        })
    }
}

/// The last cell swept in each column, as [`BLUE`] or the Red group it belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frontier([u8; MAX_SIDE]);

const BLUE: u8 = 0;
/// The group that is joined to the top edge.
const TOP: u8 = 1;
/// A name that no group has yet.
const NEW: u8 = MAX_SIDE as u8 + 1;

impl Frontier {
    fn top_edge(side: usize) -> Self {
        Self(std::array::from_fn(
            |column| if column < side { TOP } else { BLUE },
        ))
    }

    /// The frontier once the next cell of `column` is coloured, unless that cuts off the top edge.
    fn advance(mut self, side: usize, column: usize, red: bool) -> Option<Self> {
        let groups = &mut self.0[..side];
        if red {
            // The neighbours to the left, upper left and upper right.
            let mut touched = [false; NEW as usize];
            for &group in &groups[column.saturating_sub(1)..side.min(column + 2)] {
                touched[usize::from(group)] = group != BLUE;
            }
            let joined = if touched[usize::from(TOP)] { TOP } else { NEW };
            groups
                .iter_mut()
                .filter(|group| touched[usize::from(**group)])
                .for_each(|g| *g = joined);
            groups[column] = joined;
        } else {
            groups[column] = BLUE;
        }
        groups.contains(&TOP).then_some(())?;
        self.recolour_dead_cells(side, column);
        Some(self.renamed())
    }

    /// Recolours cells whose colour can no longer matter, which leaves far fewer frontiers.
    ///
    /// A cell touches at most two cells yet to be swept. They touch each other, and each touches one
    /// of the cell's neighbours on the frontier. Only the newest cell, in mid-row, touches a third.
    fn recolour_dead_cells(&mut self, side: usize, newest: usize) {
        let groups = &mut self.0[..side];
        let settled = |column: &usize| *column != newest || newest == side - 1;

        // These two touch one such cell, so a Red neighbour makes every link that they could.
        for column in [0, newest + 1]
            .into_iter()
            .filter(settled)
            .filter(|&column| column < side)
        {
            let mut beside = [column.wrapping_sub(1), column + 1].into_iter();
            if beside.any(|other| groups.get(other).is_some_and(|&group| group != BLUE)) {
                groups[column] = BLUE;
            }
        }
        // A lone Red cell joins nothing.
        let mut sizes = [0; NEW as usize + 1];
        groups
            .iter()
            .for_each(|&group| sizes[usize::from(group)] += 1);
        for column in (0..side).filter(settled) {
            if groups[column] != TOP && sizes[usize::from(groups[column])] == 1 {
                groups[column] = BLUE;
            }
        }
        // A Blue cell inside one Red group parts nothing.
        for column in (1..side - 1).filter(settled) {
            if groups[column] == BLUE && groups[column - 1] == groups[column + 1] {
                groups[column] = groups[column - 1];
            }
        }
    }

    /// Names the groups from left to right, so that equal frontiers look equal.
    fn renamed(self) -> Self {
        let mut names = [BLUE; NEW as usize + 1];
        names[usize::from(TOP)] = TOP;
        let mut last = TOP;
        Self(self.0.map(|group| {
            let name = &mut names[usize::from(group)];
            if group != BLUE && *name == BLUE {
                last += 1;
                *name = last;
            }
            *name
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::hex::board::Hexagon;
    use crate::games::hex::sets::{Sets, Uncounted};

    /// Side, Red's chance, and the mean and standard deviation of the length, computed independently.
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
            let shares = length_shares(side);
            let moment = |power| -> f64 {
                shares
                    .iter()
                    .zip(0..)
                    .map(|(share, n)| share * f64::from(n).powi(power))
                    .sum()
            };
            let odd: f64 = shares.iter().skip(1).step_by(2).sum();
            assert!((odd - red_wins).abs() < 1e-10, "{side}");
            assert!((moment(1) - moves).abs() < 1e-10, "{side}");
            assert!(
                ((moment(2) - moment(1).powi(2)).sqrt() - deviation).abs() < 1e-6,
                "{side}"
            );
        }
    }

    /// Nothing in the count knows that somebody must win, so this tests the sides with no reference.
    #[test]
    fn the_shares_add_up_to_one() {
        for side in 1..=MAX_SIDE {
            assert!(
                (length_shares(side).iter().sum::<f64>() - 1.0).abs() < 1e-12,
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
            games[Sets::Tuned.play(3, &order, &mut Uncounted)] += 1.0;
        }
        for (games, share) in games.into_iter().zip(length_shares(3)) {
            assert!((games / ORDERS as f64 - share).abs() < 1e-14);
        }
    }
}
