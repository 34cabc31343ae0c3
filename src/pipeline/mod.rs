//! The steps from a config to conclusions: `config` → `plan` → `run` → `store` → `results` → `analysis`.

pub mod analysis;
pub mod caveat;
pub mod config;
pub mod extension;
pub mod fingerprint;
pub mod game_records;
pub mod nodes;
pub mod plan;
pub mod registry;
pub mod results;
pub mod run;
pub mod store;
