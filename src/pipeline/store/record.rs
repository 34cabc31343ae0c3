//! One line of the journal: `checksum TAB head TAB body`.
//!
//! The checksum is XXH3-64 of the rest, in hexadecimal. Head and body are JSON. The head alone
//! says what is stored, so bodies are parsed only when they are needed.

use std::ops::Range;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::packed::Packed;
use crate::model::scene::{KeptGame, Replay};
use crate::model::spec::Keep;
use crate::stats::tally::Tally;
use crate::support::error::{Cause, Error, TimeLimit};
use crate::support::measure::Load;

/// The length of a checksum: 16 hexadecimal digits and a tab.
const CHECKSUM_BYTES: usize = 17;

/// The part of a record that says which cell and trials it is about, and what its body holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    pub cell: String,
    pub first: u64,
    pub count: u64,
    pub topic: Topic,
}

/// The type of a record. One that is about a whole run has an empty cell id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// The body pairs each metric with its values. All these trials succeeded.
    Rows {
        host: String,
        /// Whether the values are [`Packed`]. Format 1 had lists of numbers, with `null` for a missing one.
        #[serde(default)]
        packed: bool,
    },
    /// The body pairs each metric with its tally over one block of the grid, less the failed trials.
    Tallies { failed: u64 },
    /// The body is the error.
    Failure,
    /// The body is the error by which an agent lost a game. The trial has a result all the same.
    Fault {
        agent: String,
        limit: Option<TimeLimit>,
    },
    /// The body lists all the games of these trials that `kept` selects.
    Games { kept: Keep },
    /// The body is one trial's replay. `badness` ranks a trial that is shown for going badly.
    Replay { badness: Option<f64> },
    /// The body is data that one trial stored for its kind's extension, such as a profile.
    Attachment,
    /// The user has been told of the damaged line at byte `first` of the file named in `cell`.
    Damage,
    /// The seconds that all the timed trials of this file took.
    Load { wall: f64, cpu: f64 },
    /// The first record of a file.
    Start(RunContext),
    /// The body holds hashes of the environment and of the files near the run's outside code.
    Snapshot,
    /// The last record of a run that was not killed, with its time.
    End(SystemTime),
    /// The cell's results from these runs may have come from other code. Readers skip them.
    Replaced { runs: Vec<String> },
    /// A file that the cell depends on changed while this run's trials read it.
    InputChanged { file: String },
    /// The cell's trials use neither their number nor a random stream, so the seed cannot vary them.
    Unseeded,
}

/// Where a run came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunContext {
    /// The path of the config from the run folder. A study that was made in code has none.
    pub config: Option<String>,
}

/// One or more lines of the journal, ready to append.
pub struct Record(pub(super) Vec<u8>);

impl Head {
    pub fn trials(&self) -> Range<u64> {
        self.first..self.first.saturating_add(self.count)
    }
}

impl Record {
    pub(super) fn new(cell: &str, trials: Range<u64>, topic: Topic, body: &impl Serialize) -> Self {
        let head = Head {
            cell: cell.to_owned(),
            first: trials.start,
            count: trials.end - trials.start,
            topic,
        };
        let mut line = vec![0; CHECKSUM_BYTES];
        serde_json::to_writer(&mut line, &head).expect("a head is plain data");
        line.push(b'\t');
        serde_json::to_writer(&mut line, body).expect("a body is plain data");
        let checksum = checksum(&line[CHECKSUM_BYTES..]);
        line[..CHECKSUM_BYTES].copy_from_slice(checksum.as_bytes());
        line.push(b'\n');
        Self(line)
    }

    /// The values of `trials` for each metric, in which NaN stands for a missing value.
    pub fn rows(cell: &str, trials: Range<u64>, host: &str, columns: &[(&str, &[f64])]) -> Self {
        let columns: Vec<_> = columns
            .iter()
            .map(|&(name, values)| (name, Packed::new(values)))
            .collect();
        Self::new(
            cell,
            trials,
            Topic::Rows {
                host: host.to_owned(),
                packed: true,
            },
            &columns,
        )
    }

    pub fn tallies(
        cell: &str,
        trials: Range<u64>,
        failed: u64,
        tallies: &[(&str, &Tally)],
    ) -> Self {
        Self::new(cell, trials, Topic::Tallies { failed }, &tallies)
    }

    pub fn load(Load { wall, cpu }: Load) -> Self {
        Self::new("", 0..0, Topic::Load { wall, cpu }, &())
    }

    pub fn failure(cell: &str, trial: u64, error: &str) -> Self {
        Self::new(cell, trial..trial + 1, Topic::Failure, &error)
    }

    pub fn replaced(cell: &str, runs: Vec<String>) -> Self {
        Self::new(cell, 0..0, Topic::Replaced { runs }, &())
    }

    pub fn input_changed(cell: &str, file: &str) -> Self {
        Self::new(
            cell,
            0..0,
            Topic::InputChanged {
                file: file.to_owned(),
            },
            &(),
        )
    }

    pub fn snapshot(snapshot: &impl Serialize) -> Self {
        Self::new("", 0..0, Topic::Snapshot, snapshot)
    }

    pub fn unseeded(cell: &str) -> Self {
        Self::new(cell, 0..0, Topic::Unseeded, &())
    }

    /// The record of a game that was lost by `error`. `message` is that error, redacted.
    pub fn fault(cell: &str, trial: u64, error: &Error, message: &str) -> Self {
        let (agent, limit) = match error.cause.clone() {
            Cause::Agent { name, limit, .. } => (name, limit),
            _ => Default::default(),
        };
        Self::new(
            cell,
            trial..trial + 1,
            Topic::Fault { agent, limit },
            &message,
        )
    }

    pub fn games(cell: &str, trials: Range<u64>, kept: Keep, games: &[KeptGame]) -> Self {
        Self::new(cell, trials, Topic::Games { kept }, &games)
    }

    pub fn attachment(cell: &str, trial: u64, data: &impl Serialize) -> Self {
        Self::new(cell, trial..trial + 1, Topic::Attachment, data)
    }

    /// Joins the `earlier` records and this one, so that a single write stores them all.
    pub fn after(self, earlier: impl IntoIterator<Item = Self>) -> Self {
        let mut lines: Vec<u8> = earlier.into_iter().flat_map(|record| record.0).collect();
        if lines.is_empty() {
            return self;
        }
        lines.extend(self.0);
        Self(lines)
    }

    pub fn replay(cell: &str, trial: u64, badness: Option<f64>, replay: &Replay) -> Self {
        Self::new(cell, trial..trial + 1, Topic::Replay { badness }, replay)
    }
}

/// Parses a line that has no line end, and returns its head and the offset of its body.
/// A damaged line gives `None`.
pub(super) fn parse(line: &[u8]) -> Option<(Head, usize)> {
    let (stored_checksum, rest) = line.split_at_checked(CHECKSUM_BYTES)?;
    if stored_checksum != checksum(rest).as_bytes() {
        return None;
    }
    let tab = rest.iter().position(|&byte| byte == b'\t')?;
    let head = serde_json::from_slice(&rest[..tab]).ok()?;
    Some((head, CHECKSUM_BYTES + tab + 1))
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}\t", xxh3_64(bytes))
}
