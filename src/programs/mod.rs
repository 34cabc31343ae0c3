//! The kinds that run a user's own code: any command, one function, a simulation, or a referee.

mod allowances;
mod count_caveats;
mod count_coverage;
mod counter;
mod driver;
mod extension;
mod function_report;
pub mod functions;
mod growth_folder;
mod input_file;
mod json_metrics;
mod kind;
pub mod profile;
pub mod refereed;
mod reported;
mod runner;
mod runtimes;
mod shims;
pub mod simulation;
pub mod size_search;
mod time_limit;
mod timing_caveats;
mod valgrind;
pub mod workers;

pub use count_coverage::{heap_hides_growth, rss_hides_growth};
pub use counter::Counter;
pub use extension::ProgramExtension;
pub use extension::with_advice;
pub use function_report::{function_hotspots, size_factor};
pub use kind::{cpu_metric, rss_metric};
pub use runner::ProgramExperiment;
pub use runtimes::managed_runtime;
pub use valgrind::check_valgrind;
