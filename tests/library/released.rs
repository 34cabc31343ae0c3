//! Code written against the released API. Change it only for a break that the changelog lists.

use ludometer::*;

struct Walk {
    steps: usize,
}

fn read<'a, T: FromValue<'a>>(cell: &'a Cell, name: &str) -> T {
    cell.get(name)
}

fn record(trial: &mut Trial, metric: &str, value: impl Number) {
    trial.record(metric, value);
}

impl Experiment for Walk {
    fn kind() -> Kind {
        Kind::new("walk", "A random walk")
            .revision(2)
            .trials(10)
            .param(Param::int("steps", 9, 1..=99).about("How far"))
            .param(Param::float("bias", 0.5, 0.0..=1.0))
            .param(Param::flag("lazy", false).treatment())
            .param(Param::choice("walls", &["none", "both"]))
            .param(Param::text("map", ""))
            .metric(Metric::number("right", "Steps to the right", "steps").headline())
            .metric(Metric::yes_no("cut", "Cut short").marks_capped())
            .metric(Metric::time())
            .metric(Metric::heap())
            .fact("most", "The most")
            .chart(
                Chart::mean("right")
                    .x("steps")
                    .log_x()
                    .log_y()
                    .title("Drift"),
            )
            .chart(Chart::means("Both", &["right", "cut"]))
            .chart(Chart::boxes("right"))
            .chart(Chart::histogram("right"))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let _: (f64, bool, String) = (read(cell, "bias"), read(cell, "lazy"), read(cell, "walls"));
        if !read::<&str>(cell, "map").is_empty() {
            let map: std::sync::Arc<str> = cell.read_file("map")?;
            return Err(cell.reject("map", map.parse::<u8>()?));
        }
        Ok(Self {
            steps: cell.get("steps"),
        })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let (mut world, mut own): (Stream, Stream) = (trial.world(), trial.agent_stream(0));
        own.shuffle(&mut [Stream::new(trial.number()).next_u64(), 0]);
        let right: usize = trial.measure(|| (0..self.steps).map(|_| world.below(2)).sum());
        record(trial, "right", Some(right));
        record(trial, "cut", own.unit() > 1.0);
        if right > self.steps {
            Err(Error::new("too far"))
        } else {
            Ok(())
        }
    }

    fn theory(&self) -> Theory {
        Theory::default()
            .mean("right", self.steps as f64 / 2.0)
            .distribution("right", vec![])
            .fact("most", self.steps)
            .note("The coin is fair.")
    }

    fn has_metric(&self, _: &str) -> bool {
        true
    }
}

pub fn registry() -> Registry {
    fn is_data<T: Clone + Send + Sync>() {}
    fn is_sync<T: Sync>() {}
    fn can_unwind<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe + Send + Sync>() {}
    let _ = (
        is_data::<Chart>,
        is_data::<Metric>,
        is_data::<Theory>,
        CountingAllocator,
    );
    let _ = (
        can_unwind::<Kind>,
        can_unwind::<Param>,
        can_unwind::<Stream>,
        can_unwind::<Error>,
        can_unwind::<Analysis>,
        is_sync::<Trial>,
    );
    let _: fn(Registry) -> std::process::ExitCode = main;
    Registry::builtin().with::<Walk>()
}
