//! Keeping secrets, absolute paths and the host's name out of the files that people share.

mod host;
mod redactor;
mod secrets;

pub use host::{host_label, this_host_label};
pub use redactor::{Redactor, relative_path};
pub use secrets::{MASK, is_secret};
