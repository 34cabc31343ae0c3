//! Reading the trials that the journal holds as rows: which there are, and their values.

use std::collections::HashSet;
use std::io;
use std::ops::Range;

use super::journal::{Content, Journal, Stored};
use super::packed::Packed;
use super::runs::RunId;
use crate::support::error::Result;

/// A set of one cell's trials, as sorted ranges that neither overlap nor touch.
pub struct Coverage(Vec<Range<u64>>);

/// The values of a range of one cell's trials.
pub struct Rows<'a> {
    pub trials: Range<u64>,
    pub host: &'a str,
    pub run: RunId,
    /// Each metric's name and its value in each trial. NaN stands for a missing value.
    pub columns: Vec<(String, Vec<f64>)>,
}

/// A record of rows, with the trials to take from it.
struct RowRecord<'a> {
    stored: &'a Stored,
    used: Range<u64>,
    host: &'a str,
}

impl FromIterator<Range<u64>> for Coverage {
    /// Merges ranges, which must be sorted by their starts.
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut joined: Vec<Range<u64>> = Vec::new();
        for range in ranges {
            match joined.last_mut() {
                Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
                _ => joined.push(range),
            }
        }
        Self(joined)
    }
}

impl Coverage {
    pub fn into_stretches(self) -> Vec<Range<u64>> {
        self.0
    }

    /// The trials that are in both this set and `other`.
    pub fn and(&self, other: &Self) -> Self {
        let shared = |own: &Range<u64>| Self(other.gaps(own)).gaps(own);
        self.0.iter().flat_map(shared).collect()
    }

    /// This set together with every trial up to `last`.
    pub fn or_up_to(self, last: u64) -> Self {
        std::iter::once(1..last + 1)
            .chain(self.0)
            .filter(|trials| !trials.is_empty())
            .collect()
    }

    pub fn has(&self, trial: u64) -> bool {
        self.gaps(&(trial..trial + 1)).is_empty()
    }

    /// The ranges of `trials` that are not in this set.
    pub fn gaps(&self, trials: &Range<u64>) -> Vec<Range<u64>> {
        let from = self
            .0
            .partition_point(|covered| covered.end <= trials.start);
        let mut gaps = Vec::new();
        let mut next = trials.start;
        for covered in self.0[from..]
            .iter()
            .take_while(|covered| covered.start < trials.end)
        {
            if next < covered.start {
                gaps.push(next..covered.start);
            }
            next = covered.end;
        }
        if next < trials.end {
            gaps.push(next..trials.end);
        }
        gaps
    }
}

impl Journal {
    /// The trials of a cell that have rows.
    pub fn coverage(&self, cell: &str) -> Coverage {
        self.row_records(cell, 1..u64::MAX)
            .map(|record| record.used)
            .collect()
    }

    /// The host of each record that [`rows`](Self::rows) reads.
    pub fn hosts(&self, cell: &str, trials: Range<u64>) -> impl Iterator<Item = &str> {
        self.row_records(cell, trials).map(|record| record.host)
    }

    /// The run that stored each record that [`rows`](Self::rows) reads, and how many trials are read from it.
    pub fn runs(&self, cell: &str, trials: Range<u64>) -> impl Iterator<Item = (RunId, u64)> {
        self.row_records(cell, trials)
            .map(|RowRecord { stored, used, .. }| (stored.run, used.end - used.start))
    }

    /// The values of `trials` in order, one record at a time, for every metric or for `only` one.
    pub fn rows(
        &self,
        cell: &str,
        trials: Range<u64>,
        only: Option<&str>,
    ) -> impl Iterator<Item = Result<Rows<'_>>> {
        self.row_records(cell, trials).map(
            move |RowRecord {
                      stored,
                      used: trials,
                      host,
                  }| {
                let mut columns = self.parse_body(stored.run, &stored.body, |body| {
                    parse_columns(body, stored, only)
                })?;
                for (_, values) in &mut columns {
                    values.drain(..(trials.start - stored.trials.start) as usize);
                    values.truncate((trials.end - trials.start) as usize);
                }
                Ok(Rows {
                    trials,
                    host,
                    run: stored.run,
                    columns,
                })
            },
        )
    }

    /// The records that hold the rows of `trials`, in order.
    fn row_records(&self, cell: &str, trials: Range<u64>) -> impl Iterator<Item = RowRecord<'_>> {
        let records = self.without_overlap(cell, trials, |content| {
            matches!(content, Content::Rows { .. })
        });
        records.filter_map(|(stored, used)| {
            let Content::Rows { host, .. } = stored.content else {
                return None;
            };
            Some(RowRecord {
                stored,
                used,
                host: &self.hosts[host],
            })
        })
    }

    /// The wanted records that cover `trials`, each with the trials to take from it. A trial that
    /// was run twice is taken from only one record.
    pub(super) fn without_overlap(
        &self,
        cell: &str,
        trials: Range<u64>,
        is_wanted: impl Fn(Content) -> bool,
    ) -> impl Iterator<Item = (&Stored, Range<u64>)> {
        let mut next = trials.start;
        let records = self.records(cell);
        let records =
            &records[..records.partition_point(|stored| stored.trials.start < trials.end)];
        records
            .iter()
            .filter(move |stored| is_wanted(stored.content))
            .filter_map(move |stored| {
                let new = next.max(stored.trials.start)..trials.end.min(stored.trials.end);
                if new.is_empty() {
                    return None;
                }
                next = new.end;
                Some((stored, new))
            })
    }
}

/// Parses the body of a record of rows, for every metric or for `only` one.
fn parse_columns(
    body: &[u8],
    stored: &Stored,
    only: Option<&str>,
) -> io::Result<Vec<(String, Vec<f64>)>> {
    let is_wanted = |metric: &str| only.is_none_or(|only| only == metric);
    let mut columns = Vec::new();
    if matches!(
        stored.content,
        Content::Rows {
            is_packed: true,
            ..
        }
    ) {
        for (metric, packed) in serde_json::from_slice::<Vec<(String, Packed)>>(body)? {
            if is_wanted(&metric) {
                columns.push((metric, packed.values().unwrap_or_default()));
            }
        }
    } else {
        for (metric, list) in serde_json::from_slice::<Vec<(String, Vec<Option<f64>>)>>(body)? {
            if is_wanted(&metric) {
                let values = list.into_iter().map(|value| value.unwrap_or(f64::NAN));
                columns.push((metric, values.collect()));
            }
        }
    }
    let count = stored.trials.end - stored.trials.start;
    if columns
        .iter()
        .any(|(_, values)| values.len() as u64 != count)
    {
        return Err(io::Error::other(
            "a journal record lacks the rows that its header lists",
        ));
    }
    let mut seen = HashSet::new();
    match columns.iter().find(|(metric, _)| !seen.insert(metric)) {
        Some((metric, _)) => Err(io::Error::other(format!("a record has `{metric}` twice"))),
        None => Ok(columns),
    }
}

impl Rows<'_> {
    /// The values of `metric`, or `None` if none of these trials has one.
    pub fn column(&self, metric: &str) -> Option<&[f64]> {
        self.columns
            .iter()
            .find(|(name, _)| name == metric)
            .map(|(_, values)| values.as_slice())
    }
}
