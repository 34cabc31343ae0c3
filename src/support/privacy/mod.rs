//! Keeping secrets, absolute paths and the host's name out of the files that people share.

mod host;
mod names;
mod paths;
mod redactor;
mod replace;
mod secrets;
#[cfg(test)]
mod tests;
mod words;

pub use host::{host_label, this_host_label};
pub use names::{is_readable_sweep, is_secret};
pub use paths::relative_path;
pub use redactor::Redactor;
pub use replace::MASK;
pub use secrets::has_masked_secret;
