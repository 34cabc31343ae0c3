//! Chooses which sets of players meet, in a game of several seats.
//!
//! The sample is built up one player at a time. A newcomer gets its even share of the tables, and
//! takes the place of as few old ones as it must. So a list that grows at its end needs no new
//! table without the new player.

use std::collections::HashSet;

use itertools::Itertools;

/// Every possible table is played if there are no more than this.
const MAX_TABLES: usize = 200;
/// A large field gets this many tables for each player instead, so that all stay well connected.
const TABLES_PER_PLAYER: usize = 4;

/// The tables for so many `players`, each as the ascending indices of its `seats` players.
pub fn choose(players: usize, seats: usize) -> Vec<Vec<usize>> {
    let mut field = seats;
    while field < players && possible_tables(field + 1, seats) <= table_limit(field + 1) as f64 {
        field += 1;
    }
    let mut sample = Sample {
        seats,
        tables: Vec::new(),
        appearances: vec![0; players],
        meetings: vec![vec![0; players]; players],
    };
    for table in (0..field).combinations(seats) {
        sample.add(table);
    }
    for newcomer in field..players {
        sample.admit(newcomer);
    }
    sample.tables.sort();
    sample.tables
}

/// The number of ways to choose `seats` of the `players`. It is exact up to 2⁵³.
pub fn possible_tables(players: usize, seats: usize) -> f64 {
    (0..seats).fold(1.0, |ways, taken| {
        ways * (players - taken) as f64 / (taken + 1) as f64
    })
}

fn table_limit(players: usize) -> usize {
    MAX_TABLES.max(TABLES_PER_PLAYER * players)
}

struct Sample {
    seats: usize,
    tables: Vec<Vec<usize>>,
    /// The number of tables that each player is at.
    appearances: Vec<i64>,
    /// The number of tables that each two players share.
    meetings: Vec<Vec<i64>>,
}

impl Sample {
    /// Gives the player `newcomer` its share of the tables, with the players before it.
    fn admit(&mut self, newcomer: usize) {
        let total = table_limit(newcomer + 1);
        let share = total * self.seats / (newcomer + 1);
        while self.tables.len() + share > total {
            self.remove_most_redundant();
        }
        let mut taken = HashSet::new();
        for _ in 0..share {
            let table = self
                .complete(&[newcomer], (0..newcomer).collect(), &taken)
                .expect("a newcomer's share is less than all its possible tables");
            taken.insert(table.clone());
            self.add(table);
        }
    }

    /// Fills the seats beside those `seated` with the `candidates` who have played least, and then
    /// with those who have met them least. Returns `None` if every such table is `taken`.
    fn complete(
        &self,
        seated: &[usize],
        mut candidates: Vec<usize>,
        taken: &HashSet<Vec<usize>>,
    ) -> Option<Vec<usize>> {
        if seated.len() == self.seats {
            let table: Vec<usize> = seated.iter().copied().sorted().collect();
            return (!taken.contains(&table)).then_some(table);
        }
        while let Some(best) = candidates
            .iter()
            .map(|&player| self.usage(player, seated))
            .position_min()
        {
            let with_best = [seated, &[candidates.remove(best)]].concat();
            if let Some(table) = self.complete(&with_best, candidates.clone(), taken) {
                return Some(table);
            }
        }
        None
    }

    fn usage(&self, player: usize, seated: &[usize]) -> Usage {
        Usage {
            appearances: self.appearances[player],
            meetings: seated
                .iter()
                .map(|&other| self.meetings[player][other])
                .sum(),
        }
    }

    /// Removes the table whose players have played most, and have met each other most.
    fn remove_most_redundant(&mut self) {
        let appearances =
            |table: &[usize]| -> i64 { table.iter().map(|&player| self.appearances[player]).sum() };
        let meetings = |table: &[usize]| -> i64 {
            table
                .iter()
                .map(|&player| self.usage(player, table).meetings)
                .sum()
        };
        let busiest =
            (0..self.tables.len()).max_set_by_key(|&index| appearances(&self.tables[index]));
        let index = busiest
            .into_iter()
            .max_by_key(|&index| meetings(&self.tables[index]));
        let table = self
            .tables
            .swap_remove(index.expect("the sample has tables"));
        self.count(&table, -1);
    }

    fn add(&mut self, table: Vec<usize>) {
        self.count(&table, 1);
        self.tables.push(table);
    }

    fn count(&mut self, table: &[usize], change: i64) {
        for &player in table {
            self.appearances[player] += change;
            for &other in table.iter().filter(|&&other| other != player) {
                self.meetings[player][other] += change;
            }
        }
    }
}

/// How much a player has been used, in the order in which that matters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Usage {
    appearances: i64,
    /// The player's meetings with those already at the table.
    meetings: i64,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least and the greatest number of `tables` that any `size` players share.
    fn range_of_counts(tables: &[Vec<usize>], players: usize, size: usize) -> (usize, usize) {
        let counts = tables
            .iter()
            .flat_map(|table| table.iter().copied().combinations(size))
            .counts();
        let all = (0..players)
            .combinations(size)
            .map(|set| counts.get(&set).copied().unwrap_or(0));
        all.minmax().into_option().unwrap()
    }

    #[test]
    fn a_small_field_plays_every_table() {
        assert_eq!(choose(4, 3), [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]);
        assert_eq!(choose(8, 8).len(), 1);
        assert_eq!(choose(11, 3).len(), 165);
    }

    #[test]
    fn a_sample_seats_everyone_equally_often_and_mixes_them() {
        for (players, seats) in [12, 13, 20, 33, 70].into_iter().cartesian_product(3..=8) {
            let tables = choose(players, seats);
            assert!(tables.iter().all_unique());
            assert!(
                tables
                    .iter()
                    .all(|table| table.iter().unique().count() == seats)
            );
            assert!(tables.len().abs_diff(table_limit(players)) <= 1);
            let (least, most) = range_of_counts(&tables, players, 1);
            let (rarest, commonest) = range_of_counts(&tables, players, 2);
            assert!(most - least <= 2, "{players} at {seats}: {least} to {most}");
            assert!(
                commonest - rarest <= 5,
                "{players} at {seats}: {rarest} to {commonest}"
            );
        }
    }

    #[test]
    fn a_player_added_at_the_end_is_at_every_new_table() {
        for (players, seats) in [9, 11, 12, 25, 60].into_iter().cartesian_product([3, 4, 8]) {
            let before = choose(players, seats);
            for table in choose(players + 1, seats) {
                assert!(table.contains(&players) || before.contains(&table));
            }
        }
    }
}
