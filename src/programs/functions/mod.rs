//! The kind `function`, which measures calls of one Python, Java or JavaScript function.
//!
//! A [`target`] names the function, and [`user_function`] calls it through a driver. Its [`arguments`]
//! are written out or follow from its [`types`] by [`inference`], and [`inputs`] generates them.
//! [`search`] chooses the sizes for `growth`. [`findings`] reads a run's classes, and [`sentences`]
//! words them.

mod allowances;
mod arguments;
mod caveats;
mod extension;
pub mod findings;
mod inference;
mod inputs;
mod kind;
mod literals;
mod metrics;
mod protocol;
pub mod search;
pub mod sentences;
mod target;
mod types;
mod user_function;

pub use extension::FunctionExtension;
pub use kind::FunctionExperiment;
pub use target::{Language, Target};
