//! Makes the experts' weights again, from nothing, by self-play. `docs/experts.md` has the method.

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
    games: Vec<Game>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Game {
    Checkers,
    Hex,
}

fn main() -> io::Result<()> {
    Arguments::parse()
        .games
        .into_iter()
        .try_for_each(|game| match game {
            Game::Checkers => write("checkers", &checkers::Checkers),
            Game::Hex => write("hex", &hex::Hex::new()),
        })
}

fn write<L: Learner>(game: &str, learner: &L) -> io::Result<()> {
    let weights = train(learner, &L::SCHEDULE, |done, loss| {
        let all = L::SCHEDULE.generations;
        // A closed pipe is no reason to lose the work.
        let _ = writeln!(
            io::stderr(),
            "{game}: generation {done} of {all}, loss {loss:.4}"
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

    use super::generations::Schedule;
    use super::*;

    fn assert_learns_alike_on_any_threads<L: Learner>(learner: &L, games: u64) {
        let schedule = Schedule {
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
        let weights = learner.first_weights(&mut ludometer::Stream::new(0));
        let unlearnt = learner.play(&learner.export(&weights), 0..games, 0.0);
        let mut gradient = weights.clone();
        let losses = unlearnt
            .iter()
            .map(|sample| learner.learn(&weights, sample, &mut gradient));
        assert!(one.1[0] < 0.9 * losses.sum::<f32>() / unlearnt.len() as f32);
    }

    #[test]
    fn checkers_learns_and_its_weights_do_not_depend_on_the_threads() {
        assert_learns_alike_on_any_threads(&checkers::Checkers, 30);
    }

    #[test]
    fn hex_learns_and_its_weights_do_not_depend_on_the_threads() {
        assert_learns_alike_on_any_threads(&hex::Hex::new(), 4);
    }
}
