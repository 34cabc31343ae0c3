//! An experiment of one's own: how many people come in before two share a birthday?
//!
//! `cargo run --release --example birthday -- run examples/birthday`

use std::process::ExitCode;

use ludometer::{Cell, Experiment, Kind, Metric, Param, Registry, Result, Theory, Trial};

struct Birthday {
    days: usize,
}

impl Experiment for Birthday {
    fn kind() -> Kind {
        Kind::new("birthday", "People who come in until two share a birthday")
            .param(Param::int("days", 365, 1..=10_000_000).about("Days in a year"))
            .metric(Metric::number("people", "The crowd", "people"))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        Ok(Self {
            days: cell.get("days"),
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let mut random = trial.world();
        let mut taken = std::collections::HashSet::new();
        while taken.insert(random.below(self.days)) {}
        trial.record("people", taken.len() + 1);
        Ok(())
    }

    /// Optional: the exact mean is the sum of the chances that k people all differ.
    fn theory(&self) -> Theory {
        let (mut all_differ, mut mean) = (1.0, 1.0);
        for earlier in 0..self.days {
            all_differ *= 1.0 - earlier as f64 / self.days as f64;
            mean += all_differ;
        }
        Theory::default().mean("people", mean)
    }
}

fn main() -> ExitCode {
    ludometer::main(Registry::builtin().with::<Birthday>())
}
