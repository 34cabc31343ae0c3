//! What the journal knows about each run that wrote to it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::record::RunContext;
use crate::support::atomic_write::stamped_time;
use crate::support::file_stamp::FileStamp;
use crate::support::measure::Load;

/// In format 2, an empty file with this extension marked a run whose input had changed under it.
pub(super) const CHANGED_INPUT_MARK: &str = "once";

/// A run that is under way updates the time of its file more often than this.
const MAX_HEARTBEAT_GAP: Duration = Duration::from_millis(500);

/// One run into the folder. Each has a file of its own, and this is its position among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(pub usize);

/// One run's journal file, and what that file says about the run as a whole.
pub struct RunInfo {
    pub(super) path: PathBuf,
    /// Where the run came from. Formats 1 and 2 did not store that.
    pub(super) context: Option<RunContext>,
    /// The bytes of the file that hold the body of the run's snapshot, if it stored one.
    pub(super) snapshot: Option<Range<u64>>,
    /// The wall and CPU time of the timed trials. It is unknown for a run that was killed.
    pub load: Option<Load>,
    /// When the run ended, unless it was killed.
    pub(super) end: Option<SystemTime>,
    /// The name of an input file that changed during the run, by the id of each cell that reads it.
    pub(super) changed_inputs: HashMap<String, String>,
    /// Whether a [`CHANGED_INPUT_MARK`] lies beside the file.
    has_changed_input_mark: bool,
    /// The ids of the cells whose trials made no use of the seed.
    pub(super) unseeded_cells: HashSet<String>,
}

impl RunInfo {
    pub(super) fn new(path: PathBuf) -> Self {
        Self {
            has_changed_input_mark: path.with_extension(CHANGED_INPUT_MARK).exists(),
            path,
            context: None,
            snapshot: None,
            load: None,
            end: None,
            changed_inputs: HashMap::new(),
            unseeded_cells: HashSet::new(),
        }
    }

    /// The name by which other journal files refer to the run: its start time and process id.
    pub fn name(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        stem.split('-').take(2).collect::<Vec<_>>().join("-")
    }

    /// The path that the run's config had, if the run folder has stayed in its place beside it.
    pub fn config_path(&self) -> Option<PathBuf> {
        let run_folder = self.path.parent()?.parent()?;
        Some(run_folder.join(self.context.as_ref()?.config.as_ref()?))
    }

    /// The time from the run's start to its end or, if it was killed, to just after its last heartbeat.
    pub fn period(&self) -> Option<Range<SystemTime>> {
        let start = stamped_time(&self.name())?;
        let end = self
            .end
            .or_else(|| Some(FileStamp::of(&self.path)?.1 + MAX_HEARTBEAT_GAP))?;
        Some(start..end)
    }

    /// The name of a file that `cell` depends on and that changed during the run.
    pub fn changed_input(&self, cell: &str) -> Option<&str> {
        if self.has_changed_input_mark {
            return Some("an input file");
        }
        self.changed_inputs.get(cell).map(String::as_str)
    }
}
