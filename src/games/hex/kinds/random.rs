//! `hex.random`: who wins a game of random moves and how soon, simulated and exact.

use crate::games::hex::params::{MAX_SIDE, is_won_by_red, moves, red_wins, side};
use crate::games::hex::{bulk, exact};
use crate::model::experiment::{Batch, Cell, CellProperties, Experiment};
use crate::model::spec::{Chart, Kind, Theory};
use crate::support::error::Result;

pub struct RandomPlay {
    side: usize,
    portable: bool,
}

impl Experiment for RandomPlay {
    fn kind() -> Kind {
        Kind::new(
            "hex.random",
            "The first player's advantage, and the length of random Hex",
        )
        .trials(100_000)
        .param(side(MAX_SIDE))
        .metric(moves().headline())
        .metric(red_wins().headline())
        .chart(Chart::mean("red_wins").x("side"))
        .chart(Chart::mean("moves").x("side"))
        .chart(Chart::histogram("moves"))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        Ok(Self {
            side: cell.get("side"),
            portable: cell.portable,
        })
    }

    fn theory(&self) -> Theory {
        let mut theory = Theory::default();
        if self.side <= exact::MAX_SIDE {
            let shares = exact::length_probabilities(self.side);
            let mean = shares
                .iter()
                .enumerate()
                .map(|(moves, share)| moves as f64 * share)
                .sum();
            let red = shares.iter().skip(1).step_by(2).sum();
            theory = theory
                .mean("moves", mean)
                .mean("red_wins", red)
                .distribution("moves", shares);
        }
        if self.side.is_multiple_of(2) {
            // Played on until it is full, the board has as many stones of one colour as of the other.
            theory = theory.mean("red_wins", 0.5);
        }
        theory
    }

    fn properties(&self) -> CellProperties {
        CellProperties {
            is_batch: true,
            ..CellProperties::default()
        }
    }

    fn batch(&self, batch: &mut Batch) {
        let Self { side, portable } = *self;
        let (games, mut stream) = (batch.trials(), batch.stream());
        if batch.keeps_rows() {
            let mut lengths = Vec::with_capacity(games);
            bulk::play_random(side, games, &mut stream, portable, |moves| {
                lengths.push(moves as u32)
            });
            batch.record_rows(&lengths, |lengths, rows| {
                rows.record("moves", lengths.iter().copied());
                rows.record(
                    "red_wins",
                    lengths.iter().map(|&moves| is_won_by_red(moves as usize)),
                );
            });
        } else {
            let mut counts = vec![0u32; side * side + 1];
            bulk::play_random(side, games, &mut stream, portable, |moves| {
                counts[moves] += 1
            });
            for (moves, count) in counts
                .into_iter()
                .enumerate()
                .filter(|&(_, count)| count > 0)
            {
                batch.count("moves", moves, count.into());
                batch.count("red_wins", is_won_by_red(moves), count.into());
            }
        }
    }
}
