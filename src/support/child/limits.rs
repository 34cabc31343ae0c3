//! The user's resource limits (`ulimit`), which children inherit. `None` means no limit.

#[cfg(unix)]
use rustix::process::{Resource, getrlimit};

#[cfg(unix)]
pub fn max_file_bytes() -> Option<u64> {
    getrlimit(Resource::Fsize).current
}

#[cfg(unix)]
pub fn max_stack_bytes() -> Option<u64> {
    getrlimit(Resource::Stack).current
}

#[cfg(not(unix))]
pub fn max_file_bytes() -> Option<u64> {
    None
}

#[cfg(not(unix))]
pub fn max_stack_bytes() -> Option<u64> {
    None
}
