//! The kind `hex.random`: the winner and length of a game of random moves, both simulated and
//! exact.

use crate::games::hex::params::{MAX_SIDE, is_won_by_red, moves, red_wins, side};
use crate::games::hex::{bulk, exact};
use crate::model::experiment::{Batch, Cell, CellProperties, Experiment};
use crate::model::spec::{Chart, Kind, Theory};
use crate::support::error::Result;

/// One cell of `hex.random`.
pub struct RandomPlay {
    side: usize,
    /// Whether to avoid the wider vector instructions. The results are the same either way.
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
            let probabilities = exact::length_probabilities(self.side);
            let mean = probabilities
                .iter()
                .enumerate()
                .map(|(moves, probability)| moves as f64 * probability)
                .sum();
            let red = probabilities.iter().skip(1).step_by(2).sum();
            theory = theory
                .mean("moves", mean)
                .mean("red_wins", red)
                .distribution("moves", probabilities);
        }
        if self.side.is_multiple_of(2) {
            // With an even number of cells, a full board has equally many stones of each colour, so
            // by symmetry each player wins half of the games.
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
        let games = batch.trials();
        let mut stream = batch.stream();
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
            for (moves, count) in counts.into_iter().enumerate() {
                if count > 0 {
                    batch.count("moves", moves, count.into());
                    batch.count("red_wins", is_won_by_red(moves), count.into());
                }
            }
        }
    }
}
