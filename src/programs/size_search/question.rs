//! What `growth` is asked.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use crate::stats::growth::Claim;

pub struct Question {
    pub command: Vec<String>,
    pub generator: Option<Vec<String>>,
    /// Where both start.
    pub folder: PathBuf,
    pub time: Option<Claim>,
    pub space: Option<Claim>,
    pub sizes: RangeInclusive<u64>,
    /// Smaller sizes are often special cases, so they are tried only for want of larger ones.
    pub first: u64,
    pub budget: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Time,
    Space,
}

impl Question {
    pub fn claim(&self, aspect: Aspect) -> Option<&Claim> {
        match aspect {
            Aspect::Time => self.time.as_ref(),
            Aspect::Space => self.space.as_ref(),
        }
    }
}
