//! Finds a driver's own lines in its output, where the runtime may print others.

/// Takes the first whole line that `is_wanted` out of `output`, and drops the lines before it.
pub fn take_line(output: &mut Vec<u8>, is_wanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
    while let Some(end) = output.iter().position(|&byte| byte == b'\n') {
        let line: Vec<u8> = output.drain(..=end).collect();
        if is_wanted(&line) {
            return Some(line);
        }
    }
    None
}
