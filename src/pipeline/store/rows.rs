//! The trials that the journal holds one by one: which there are, and their values as a stream.

use std::collections::HashSet;
use std::io;
use std::ops::Range;

use super::journal::{Content, Journal, Stored};
use super::packed::Packed;
use super::runs::RunId;
use crate::support::error::Result;

/// Some of one cell's trials: stretches that do not touch, in order.
pub struct Coverage(Vec<Range<u64>>);

/// The values of an unbroken stretch of one cell's trials.
pub struct Rows<'a> {
    pub trials: Range<u64>,
    pub host: &'a str,
    pub run: RunId,
    /// By metric, a value for each trial, or NaN.
    pub columns: Vec<(String, Vec<f64>)>,
}

impl FromIterator<Range<u64>> for Coverage {
    /// The stretches must come in order of their starts.
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(stretches: I) -> Self {
        let mut joined: Vec<Range<u64>> = Vec::new();
        for stretch in stretches {
            match joined.last_mut() {
                Some(last) if last.end >= stretch.start => last.end = last.end.max(stretch.end),
                _ => joined.push(stretch),
            }
        }
        Self(joined)
    }
}

impl Coverage {
    pub fn into_stretches(self) -> Vec<Range<u64>> {
        self.0
    }

    /// The trials that are in both.
    pub fn and(&self, other: &Self) -> Self {
        let shared = |own: &Range<u64>| Self(other.gaps(own)).gaps(own);
        self.0.iter().flat_map(shared).collect()
    }

    /// With every trial up to `last`.
    pub fn or_up_to(self, last: u64) -> Self {
        std::iter::once(1..last + 1)
            .chain(self.0)
            .filter(|trials| !trials.is_empty())
            .collect()
    }

    pub fn has(&self, trial: u64) -> bool {
        self.gaps(&(trial..trial + 1)).is_empty()
    }

    /// The stretches of `trials` that are not covered.
    pub fn gaps(&self, trials: &Range<u64>) -> Vec<Range<u64>> {
        let from = self
            .0
            .partition_point(|covered| covered.end <= trials.start);
        let (mut gaps, mut next) = (Vec::new(), trials.start);
        for covered in self.0[from..]
            .iter()
            .take_while(|covered| covered.start < trials.end)
        {
            gaps.extend((next < covered.start).then_some(next..covered.start));
            next = covered.end;
        }
        gaps.extend((next < trials.end).then_some(next..trials.end));
        gaps
    }
}

impl Journal {
    /// The trials that have rows.
    pub fn coverage(&self, cell: &str) -> Coverage {
        self.row_records(cell, 1..u64::MAX)
            .map(|(_, trials, _)| trials)
            .collect()
    }

    /// The host of each record that [`rows`](Self::rows) reads.
    pub fn hosts(&self, cell: &str, trials: Range<u64>) -> impl Iterator<Item = &str> {
        self.row_records(cell, trials).map(|(.., host)| host)
    }

    /// The run that stored each of those records, and how many trials are read from it.
    pub fn runs(&self, cell: &str, trials: Range<u64>) -> impl Iterator<Item = (RunId, u64)> {
        self.row_records(cell, trials)
            .map(|(stored, used, _)| (stored.run, used.end - used.start))
    }

    /// In the order of the trials, one record at a time: for every metric, or `only` one.
    pub fn rows(
        &self,
        cell: &str,
        trials: Range<u64>,
        only: Option<&str>,
    ) -> impl Iterator<Item = Result<Rows<'_>>> {
        self.row_records(cell, trials)
            .map(move |(stored, trials, host)| {
                let mut columns =
                    self.parse_body(stored.run, &stored.body, |body| columns(body, stored, only))?;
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
            })
    }

    /// Each with the part of it to use, and its host.
    fn row_records(
        &self,
        cell: &str,
        trials: Range<u64>,
    ) -> impl Iterator<Item = (&Stored, Range<u64>, &str)> {
        let records = self.without_overlap(cell, trials, |it| matches!(it, Content::Rows { .. }));
        records.filter_map(|(stored, used)| {
            let Content::Rows { host, .. } = stored.content else {
                return None;
            };
            Some((stored, used, self.hosts[host].as_str()))
        })
    }

    /// Records, each with the part of it to use. Of a trial that was run twice, one is used.
    pub(super) fn without_overlap(
        &self,
        cell: &str,
        trials: Range<u64>,
        is_wanted: impl Fn(Content) -> bool,
    ) -> impl Iterator<Item = (&Stored, Range<u64>)> {
        let (mut next, records) = (trials.start, self.records(cell));
        let records = &records[..records.partition_point(|it| it.trials.start < trials.end)];
        records
            .iter()
            .filter(move |stored| is_wanted(stored.content))
            .filter_map(move |stored| {
                let new = next.max(stored.trials.start)..trials.end.min(stored.trials.end);
                (!new.is_empty()).then(|| {
                    next = new.end;
                    (stored, new)
                })
            })
    }
}

fn columns(
    body: &[u8],
    stored: &Stored,
    only: Option<&str>,
) -> io::Result<Vec<(String, Vec<f64>)>> {
    let is_wanted = |metric: &str| only.is_none_or(|only| only == metric);
    let columns: Vec<(String, Vec<f64>)> = if let Content::Rows {
        is_packed: true, ..
    } = stored.content
    {
        let packed: Vec<(String, Packed)> = serde_json::from_slice(body)?;
        let wanted = packed.into_iter().filter(|(metric, _)| is_wanted(metric));
        wanted
            .map(|(metric, packed)| (metric, packed.values().unwrap_or_default()))
            .collect()
    } else {
        let lists: Vec<(String, Vec<Option<f64>>)> = serde_json::from_slice(body)?;
        let plain =
            |list: Vec<Option<f64>>| list.into_iter().map(|value| value.unwrap_or(f64::NAN));
        let wanted = lists.into_iter().filter(|(metric, _)| is_wanted(metric));
        wanted
            .map(|(metric, list)| (metric, plain(list).collect()))
            .collect()
    };
    let count = stored.trials.end - stored.trials.start;
    if columns
        .iter()
        .any(|(_, values)| values.len() as u64 != count)
    {
        return Err(io::Error::other(
            "a record lacks the rows that its head promises",
        ));
    }
    let mut seen = HashSet::new();
    match columns.iter().find(|(metric, _)| !seen.insert(metric)) {
        Some((metric, _)) => Err(io::Error::other(format!("a record has `{metric}` twice"))),
        None => Ok(columns),
    }
}

impl Rows<'_> {
    /// `None` where no trial of the stretch has a value.
    pub fn column(&self, metric: &str) -> Option<&[f64]> {
        self.columns
            .iter()
            .find(|(name, _)| name == metric)
            .map(|(_, values)| values.as_slice())
    }
}
