//! Times the standard library's two sorts on the same random lists.

use ludometer::{
    Cell, CountingAllocator, Experiment, Kind, Metric, Param, Registry, Result, Trial,
};

// Without this, `heap` is empty.
#[global_allocator]
static HEAP: CountingAllocator = CountingAllocator;

struct Sort {
    length: usize,
    is_stable: bool,
}

impl Experiment for Sort {
    fn kind() -> Kind {
        Kind::new("sort", "The standard library's sorts")
            .param(Param::int("length", 1_000, 0..=100_000_000))
            .param(Param::flag("stable", true).treatment())
            .metric(Metric::time())
            .metric(Metric::heap())
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        Ok(Self {
            length: cell.get("length"),
            is_stable: cell.get("stable"),
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let mut items: Vec<usize> = (0..self.length).collect();
        trial.world().shuffle(&mut items);
        trial.measure(|| {
            if self.is_stable {
                items.sort()
            } else {
                items.sort_unstable()
            }
        });
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    ludometer::main(Registry::builtin().with::<Sort>())
}
