//! What the data says, in plain sentences.
use super::results::Results;
pub fn known(_: &Results) -> Vec<String> {
    Vec::new()
}
pub fn rates(_: &Results) -> Vec<String> {
    Vec::new()
}
