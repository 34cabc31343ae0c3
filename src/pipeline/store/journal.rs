//! Reading the journal: an index of what its files hold.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::de::DeserializeOwned;

use super::record::{self, Head, Record, RunContext, Topic};
use super::runs::{RunId, RunInfo};
use super::writer::{EXTENSION, Writer};
use crate::model::spec::{AgentLimits, Keep, cell_of_extra_pass};
use crate::support::console::counted;
use crate::support::error::{Error, Result, TimeLimit};
use crate::support::measure::Load;
use crate::support::privacy::host_label;
use crate::support::warnings::warning;

/// A large buffer, so that indexing a long journal takes few system calls.
const READ_BUFFER_BYTES: usize = 1 << 16;

/// An index of all the records in a run folder. Their bodies stay on disk until they are asked for.
#[derive(Default)]
pub struct Journal {
    runs: Vec<RunInfo>,
    /// The records of each cell, sorted by their first trial.
    cells: HashMap<String, Vec<Stored>>,
    /// The trials of each cell in which an agent had a fault, with the run that played them.
    faults: HashMap<String, HashSet<(RunId, u64)>>,
    /// The labels of the hosts that stored rows.
    pub(super) hosts: Vec<String>,
    /// The ids under which a cell's extra passes are stored, by the cell's id.
    extra_pass_ids: HashMap<String, BTreeSet<String>>,
    /// The names of the runs whose results have been replaced, by the cell's id.
    replaced: HashMap<String, Vec<String>>,
    time_outs: Vec<LostOnTime>,
    /// The lines that fail their checksum and that the user has not been told of.
    damage: Vec<DamagedLine>,
    /// The file last read from. There can be more files than a process may have open.
    open: Mutex<Option<(RunId, File)>>,
}

/// The place of a line that fails its checksum.
#[derive(PartialEq, Eq, Hash)]
struct DamagedLine {
    file_name: String,
    offset: u64,
}

/// A game that an agent lost by exceeding one of its time limits.
struct LostOnTime {
    cell: String,
    run: RunId,
    trial: u64,
    agent: String,
    limit: TimeLimit,
}

/// One record in the index: what it holds, and where its body is.
pub struct Stored {
    pub trials: Range<u64>,
    pub content: Content,
    pub run: RunId,
    /// The bytes of the run's file that hold the body.
    pub(super) body: Range<u64>,
}

/// What a record holds, as its head says.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// A value for each trial and metric. `host` is an index into the journal's hosts.
    Rows { host: usize, is_packed: bool },
    /// A tally for each metric over a block of trials.
    Tallies { failed: u64 },
    /// The error of a failed trial, or of an agent's fault in one game.
    Failure,
    /// The games of some trials.
    Games { kept: Keep },
    /// One trial's replay for the report.
    Replay { badness: Option<f64> },
    /// The data that one trial attached.
    Attachment,
}

impl Journal {
    /// The journal files in `folder`, oldest first.
    pub(super) fn files(folder: &Path) -> Result<Vec<PathBuf>> {
        let listing = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing.and_then(Iterator::collect::<io::Result<Vec<_>>>),
        };
        let paths = listing
            .map_err(Error::io("read", folder))?
            .into_iter()
            .map(|entry| entry.path());
        let mut files: Vec<_> = paths
            .filter(|path| {
                path.extension()
                    .is_some_and(|extension| extension == EXTENSION)
            })
            .collect();
        files.sort();
        Ok(files)
    }

    /// The context of each run that stored one. It reads only the first line of each file.
    pub(super) fn contexts(folder: &Path) -> Result<Vec<RunContext>> {
        let mut contexts = Vec::new();
        for path in Self::files(folder)? {
            let mut line = Vec::new();
            File::open(&path)
                .and_then(|file| BufReader::new(file).read_until(b'\n', &mut line))
                .map_err(Error::io("read", &path))?;
            if let Some((head, _)) = record::parse(line.trim_ascii_end())
                && let Topic::Start(context) = head.topic
            {
                contexts.push(context);
            }
        }
        Ok(contexts)
    }

    /// Indexes all the journal files in `folder`.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let mut journal = Self::default();
        let mut reported = HashSet::new();
        for path in Self::files(folder)? {
            journal.runs.push(RunInfo::new(path.clone()));
            journal
                .index(&path, &mut reported)
                .map_err(Error::io("read", &path))?;
        }
        journal.forget_replaced();
        journal.damage.retain(|line| !reported.contains(line));
        // The sort is stable, so of two records of the same trials the older comes first.
        for records in journal.cells.values_mut() {
            records.sort_by_key(|stored| stored.trials.start);
            records.shrink_to_fit();
        }
        Ok(journal)
    }

    /// Adds the records of the latest run's file, which is at `path`.
    fn index(&mut self, path: &Path, reported: &mut HashSet<DamagedLine>) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(READ_BUFFER_BYTES, File::open(path)?);
        let mut line = Vec::new();
        let mut offset = 0;
        while reader.read_until(b'\n', &mut line)? > 0 {
            if let Some(content) = without_line_end(&line)
                && let Some((head, body_start)) = record::parse(content)
            {
                let body = offset + body_start as u64..offset + content.len() as u64;
                self.add(head, body, reported);
            } else {
                let file_name = path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into();
                self.damage.push(DamagedLine { file_name, offset });
            }
            offset += line.len() as u64;
            line.clear();
        }
        Ok(())
    }

    /// Adds one record of the latest run. `reported` collects the damage that the user knows of.
    fn add(&mut self, head: Head, body: Range<u64>, reported: &mut HashSet<DamagedLine>) {
        let trials = head.trials();
        let run = RunId(self.runs.len() - 1);
        let content = match head.topic {
            Topic::Rows { host, packed } => Content::Rows {
                host: self.host_index(host_label(&host)),
                is_packed: packed,
            },
            Topic::Tallies { failed } => Content::Tallies { failed },
            Topic::Failure => Content::Failure,
            Topic::Fault { agent, limit } => {
                self.faults
                    .entry(head.cell.clone())
                    .or_default()
                    .insert((run, head.first));
                if let Some(limit) = limit {
                    self.time_outs.push(LostOnTime {
                        cell: head.cell.clone(),
                        run,
                        trial: head.first,
                        agent,
                        limit,
                    });
                }
                Content::Failure
            }
            Topic::Games { kept } => Content::Games { kept },
            Topic::Replay { badness } => Content::Replay { badness },
            Topic::Attachment => Content::Attachment,
            Topic::Damage => {
                reported.insert(DamagedLine {
                    file_name: head.cell,
                    offset: head.first,
                });
                return;
            }
            Topic::Load { wall, cpu } => {
                self.runs[run.0].load = Some(Load { wall, cpu });
                return;
            }
            Topic::Start(context) => {
                self.runs[run.0].context = Some(context);
                return;
            }
            Topic::Snapshot => {
                self.runs[run.0].snapshot = Some(body);
                return;
            }
            Topic::End(time) => {
                self.runs[run.0].end = Some(time);
                return;
            }
            Topic::InputChanged { file } => {
                self.runs[run.0].changed_inputs.insert(head.cell, file);
                return;
            }
            Topic::Replaced { runs } => {
                self.replaced.entry(head.cell).or_default().extend(runs);
                return;
            }
            Topic::Unseeded => {
                self.runs[run.0].unseeded_cells.insert(head.cell);
                return;
            }
        };
        if let Some(cell) = cell_of_extra_pass(&head.cell) {
            self.extra_pass_ids
                .entry(cell.to_owned())
                .or_default()
                .insert(head.cell.clone());
        }
        let stored = Stored {
            trials,
            content,
            run,
            body,
        };
        self.cells.entry(head.cell).or_default().push(stored);
    }

    /// The index of `label` among the hosts, to which it is added if it is new.
    fn host_index(&mut self, label: String) -> usize {
        if let Some(index) = self.hosts.iter().position(|known| *known == label) {
            return index;
        }
        self.hosts.push(label);
        self.hosts.len() - 1
    }

    /// Forgets the records that a later run has replaced, together with their extra passes.
    fn forget_replaced(&mut self) {
        let ids_by_name: HashMap<String, RunId> = self
            .runs
            .iter()
            .enumerate()
            .map(|(index, run)| (run.name(), RunId(index)))
            .collect();
        for (cell, names) in std::mem::take(&mut self.replaced) {
            let runs = names.iter().filter_map(|name| ids_by_name.get(name));
            self.forget(&cell, &runs.copied().collect());
        }
    }

    /// Forgets what `runs` stored of a cell, as a later reading will once they are marked as replaced.
    pub fn forget(&mut self, cell: &str, runs: &BTreeSet<RunId>) {
        for journal_id in self.journal_ids(cell) {
            if let Some(records) = self.cells.get_mut(&journal_id) {
                records.retain(|stored| !runs.contains(&stored.run));
            }
        }
    }

    /// Forgets the results of games that were lost under lower limits than these.
    pub(super) fn forget_time_outs_below(&mut self, limits: &[AgentLimits]) {
        for game in &self.time_outs {
            if limits
                .iter()
                .any(|now| now.is_above(&game.agent, game.limit))
                && let Some(records) = self.cells.get_mut(&game.cell)
            {
                records.retain(|stored| {
                    stored.content == Content::Failure
                        || stored.run != game.run
                        || !stored.trials.contains(&game.trial)
                });
            }
        }
    }

    /// Warns of damaged lines. Given a `writer`, it records the warning, which then comes only once.
    pub fn warn_of_damage(&self, writer: Option<&Writer>) -> Result<()> {
        if let Some(DamagedLine { file_name, .. }) = self.damage.first() {
            let lines = counted(self.damage.len() as u64, "line");
            warning!(
                "the journal has {lines} damaged or cut short, starting in {file_name}; `run` \
                 recomputes the lost trials"
            );
        }
        let Some(writer) = writer else { return Ok(()) };
        for line in &self.damage {
            writer.append(&Record::new(
                &line.file_name,
                line.offset..line.offset,
                Topic::Damage,
                &(),
            ))?;
        }
        Ok(())
    }

    /// A cell's records, sorted by their first trial.
    pub fn records(&self, cell: &str) -> &[Stored] {
        self.cells.get(cell).map_or(&[], Vec::as_slice)
    }

    /// Every run that has written to the journal, oldest first.
    pub fn all_runs(&self) -> &[RunInfo] {
        &self.runs
    }

    pub fn run(&self, run: RunId) -> &RunInfo {
        &self.runs[run.0]
    }

    /// The runs that stored anything of a cell, including its extra passes.
    pub fn runs_of(&self, cell: &str) -> BTreeSet<RunId> {
        let journal_ids = self.journal_ids(cell);
        journal_ids
            .iter()
            .flat_map(|id| self.records(id))
            .map(|stored| stored.run)
            .collect()
    }

    /// The ids under which a cell's trials and its extra passes are stored.
    fn journal_ids(&self, cell: &str) -> Vec<String> {
        let mut ids = vec![cell.to_owned()];
        ids.extend(self.extra_pass_ids.get(cell).into_iter().flatten().cloned());
        ids
    }

    /// The name of a file that changed during a run whose results of `cell` are still in use.
    pub fn changed_input(&self, cell: &str) -> Option<&str> {
        if !self
            .runs
            .iter()
            .any(|run| run.changed_input(cell).is_some())
        {
            return None;
        }
        self.runs_of(cell)
            .into_iter()
            .find_map(|run| self.run(run).changed_input(cell))
    }

    /// Whether an agent had a fault in this trial, as `run` played it.
    pub fn has_fault(&self, cell: &str, run: RunId, trial: u64) -> bool {
        self.faults
            .get(cell)
            .is_some_and(|trials| trials.contains(&(run, trial)))
    }

    /// Whether the seed is known to have no part in a cell's trials.
    pub fn is_unseeded(&self, cell: &str) -> bool {
        self.runs
            .iter()
            .any(|run| run.unseeded_cells.contains(cell))
    }

    /// Whether any trial of a cell has succeeded.
    pub fn has_results(&self, cell: &str) -> bool {
        self.records(cell)
            .iter()
            .any(|stored| match stored.content {
                Content::Rows { .. } => true,
                Content::Tallies { failed } => failed < stored.trials.end - stored.trials.start,
                Content::Failure
                | Content::Games { .. }
                | Content::Replay { .. }
                | Content::Attachment => false,
            })
    }

    /// The record of tallies for exactly `block`, with its number of failed trials. Of several
    /// attempts at the block, the one with the fewest failures is chosen.
    pub fn block(&self, cell: &str, block: &Range<u64>) -> Option<(&Stored, u64)> {
        let records = self.records(cell);
        let from = records.partition_point(|stored| stored.trials.start < block.start);
        let candidates = records[from..]
            .iter()
            .take_while(|stored| stored.trials.start == block.start);
        let attempts = candidates.filter_map(|stored| match stored.content {
            Content::Tallies { failed } if stored.trials == *block => Some((stored, failed)),
            _ => None,
        });
        attempts.min_by_key(|&(_, failed)| failed)
    }

    /// Reads and parses the JSON body of a record.
    pub fn body<T: DeserializeOwned>(&self, stored: &Stored) -> Result<T> {
        self.parse_body(stored.run, &stored.body, parse_json)
    }

    /// The snapshot of its surroundings that `run` stored, if any.
    pub fn snapshot<T: DeserializeOwned>(&self, run: RunId) -> Result<Option<T>> {
        match &self.run(run).snapshot {
            Some(body) => self.parse_body(run, body, parse_json).map(Some),
            None => Ok(None),
        }
    }

    /// Reads the bytes `body` of the file of `run`, and passes them to `parse`.
    pub(super) fn parse_body<T>(
        &self,
        run: RunId,
        body: &Range<u64>,
        parse: impl FnOnce(&[u8]) -> io::Result<T>,
    ) -> Result<T> {
        self.read_bytes(run, body)
            .and_then(|bytes| parse(&bytes))
            .map_err(Error::io("read", &self.run(run).path))
    }

    fn read_bytes(&self, run: RunId, range: &Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let mut open = self.open.lock().expect("reading does not panic");
        let file = match &mut *open {
            Some((open_run, file)) if *open_run == run => file,
            open => &mut open.insert((run, File::open(&self.run(run).path)?)).1,
        };
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// A line without its `\n` or `\r\n`. A line that has neither was cut short, and gives `None`.
fn without_line_end(line: &[u8]) -> Option<&[u8]> {
    let content = line.strip_suffix(b"\n")?;
    Some(content.strip_suffix(b"\r").unwrap_or(content))
}

fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    Ok(serde_json::from_slice(bytes)?)
}
