//! Trains the experts' weights from scratch by self-play. `docs/methods/experts.md` describes the method.

mod adam;
mod checkers;
mod generations;
mod hex;

use std::io::{self, Write};
use std::path::Path;

use clap::{Parser, ValueEnum};
use generations::{Learner, train};

/// Writes the experts' weights into this checkout, for the next build to embed.
#[derive(Parser)]
struct Arguments {
    /// Whose weights to make
    #[arg(default_values = ["checkers", "hex"])]
    games: Vec<TrainedGame>,
}

#[derive(Clone, Copy, ValueEnum)]
enum TrainedGame {
    Checkers,
    Hex,
}

fn main() -> io::Result<()> {
    for game in Arguments::parse().games {
        match game {
            TrainedGame::Checkers => train_and_save("checkers", &checkers::CheckersLearner)?,
            TrainedGame::Hex => train_and_save("hex", &hex::HexLearner::new())?,
        }
    }
    Ok(())
}

/// Trains one game's expert, and writes the weights into that game's folder.
fn train_and_save<L: Learner>(game: &str, learner: &L) -> io::Result<()> {
    let weights = train(learner, &L::SCHEDULE, |done, loss| {
        let total = L::SCHEDULE.generations;
        // Ignore a failure to print, so that a closed pipe does not abort the training.
        let _ = writeln!(
            io::stderr(),
            "{game}: generation {done} of {total}, loss {loss:.4}"
        );
    });
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/games");
    let path = games.join(game).join("expert/weights.bin");
    std::fs::write(&path, weights)?;
    writeln!(io::stderr(), "{game}: wrote {}", path.display())
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::generations::TrainingSchedule;
    use super::*;

    /// Checks that training lowers the loss, and gives the same result on one thread as on three.
    fn assert_learns_deterministically<L: Learner>(learner: &L, games: u64) {
        let schedule = TrainingSchedule {
            generations: 2,
            games,
            batch: 64,
            ..L::SCHEDULE
        };
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| {
                let losses = RefCell::new(Vec::new());
                let weights = train(learner, &schedule, |_, loss| losses.borrow_mut().push(loss));
                (weights, losses.into_inner())
            })
        });
        assert!(one == three);
        let weights = learner.initial_weights(&mut ludometer::Stream::new(0));
        let untrained = learner.play(&learner.export(&weights), 0..games, 0.0);
        let mut gradient = weights.clone();
        let losses = untrained
            .iter()
            .map(|sample| learner.learn(&weights, sample, &mut gradient));
        assert!(one.1[0] < 0.9 * losses.sum::<f32>() / untrained.len() as f32);
    }

    #[test]
    fn checkers_learns_and_its_weights_do_not_depend_on_the_threads() {
        assert_learns_deterministically(&checkers::CheckersLearner, 30);
    }

    #[test]
    fn hex_learns_and_its_weights_do_not_depend_on_the_threads() {
        assert_learns_deterministically(&hex::HexLearner::new(), 4);
    }
}
