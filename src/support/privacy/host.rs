//! Anonymous labels that tell machines apart without naming them.

use xxhash_rust::xxh3::xxh3_64;

const PREFIX: &str = "host-";
const HEX_DIGITS: usize = 8;

/// The name of this machine, which must not be stored.
pub(super) fn this_host_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}

/// The label of this machine, such as `host-3fa2c91b`.
pub fn this_host_label() -> String {
    host_label(&this_host_name())
}

/// The label of the machine called `name`. A label is returned as it is.
pub fn host_label(name: &str) -> String {
    let is_label = name.strip_prefix(PREFIX).is_some_and(|digits| {
        digits.len() == HEX_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    });
    if is_label {
        return name.to_owned();
    }
    format!("{PREFIX}{:0HEX_DIGITS$x}", xxh3_64(name.as_bytes()) as u32)
}
