//! The kind `simulation`: a user's Python function or command, whose replies are each trial's metrics.

mod extension;
mod kind;
mod metrics;

pub use extension::SimulationExtension;
pub use kind::SimulationExperiment;
