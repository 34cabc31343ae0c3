//! What a worker is asked, and what it answers.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

/// The fields of a request apart from `trial` and `seed`, as JSON. Cloning is cheap, so make them
/// once for each cell where you can.
#[derive(Clone, PartialEq)]
pub struct Arguments(Arc<str>);

impl Arguments {
    /// Arguments with only `params`, which a Python function gets as keywords.
    pub fn new(params: &impl Serialize) -> Self {
        Self(format!("\"params\":{}", json(params)).into())
    }

    /// Adds a field after `params`, such as `players`. A Python function gets it as a keyword.
    pub fn with(&self, name: &str, value: &impl Serialize) -> Self {
        Self(format!("{},{}:{}", self.0, json(&name), json(value)).into())
    }

    /// The fields of a JSON object, without its braces.
    pub(super) fn fields(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("arguments are plain data")
}

/// One call of the user's code.
pub(super) struct Request {
    pub trial: u64,
    pub seed: u32,
    pub arguments: Arguments,
}

/// The replies to some requests.
pub(super) struct Answer {
    /// One line for each request, each with its line end.
    pub lines: Vec<u8>,
    /// The time from sending the requests to having the replies, without any start of a process.
    pub elapsed: Duration,
}

/// Some requests that go to one process together.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub requests: &'a [Request],
    /// The time limit for all the replies.
    pub limit: Duration,
    /// How long one request has taken lately.
    pub expected_each: Duration,
    /// Whether a Python function's calls are to be timed by the driver, without the round trip.
    pub is_timed: bool,
}

/// Appends a number to some JSON.
pub(super) fn push_number(json: &mut Vec<u8>, number: impl itoa::Integer) {
    json.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// The label of a batch's lines in the log.
pub(super) fn log_label(requests: &[Request]) -> String {
    let first = requests[0].trial;
    let last = requests[requests.len() - 1].trial;
    if first == last {
        format!("trial {first}")
    } else {
        format!("trials {first}-{last}")
    }
}
