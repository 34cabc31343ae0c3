//! The trials that the journal holds one by one: which there are, and their values.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Journal, Topic};
use crate::error::Result;

/// Which of one cell's trials have rows: stretches that do not touch, in order.
pub struct Coverage(Vec<Range<u64>>);

/// The values of a stretch of one cell's trials.
pub struct Rows {
    /// For each trial, where in `hosts` its host is, or `None` if it has no row.
    pub ran_on: Vec<Option<u16>>,
    pub hosts: Vec<String>,
    /// By metric, a value for each trial, or NaN.
    pub columns: BTreeMap<String, Vec<f64>>,
}

impl Coverage {
    /// The stretches of `trials` that are not covered.
    pub fn gaps(&self, trials: &Range<u64>) -> Vec<Range<u64>> {
        let from = self.0.partition_point(|covered| covered.end <= trials.start);
        let (mut gaps, mut next) = (Vec::new(), trials.start);
        for covered in self.0[from..].iter().take_while(|covered| covered.start < trials.end) {
            gaps.extend((next < covered.start).then_some(next..covered.start));
            next = covered.end;
        }
        gaps.extend((next < trials.end).then_some(next..trials.end));
        gaps
    }
}

impl Journal {
    pub fn coverage(&self, cell: &str) -> Coverage {
        let mut stretches: Vec<Range<u64>> = Vec::new();
        for stored in
            self.records(cell).iter().filter(|stored| matches!(stored.topic, Topic::Rows { .. }))
        {
            match stretches.last_mut() {
                Some(last) if last.end >= stored.trials.start => {
                    last.end = last.end.max(stored.trials.end)
                }
                _ => stretches.push(stored.trials.clone()),
            }
        }
        Coverage(stretches)
    }

    /// Where a trial was run twice, one record of it is used and the other ignored.
    pub fn rows(&self, cell: &str, trials: &Range<u64>) -> Result<Rows> {
        let length = (trials.end - trials.start) as usize;
        let mut rows =
            Rows { ran_on: vec![None; length], hosts: Vec::new(), columns: BTreeMap::new() };
        let mut next = trials.start;
        for stored in self.records(cell) {
            let new = next.max(stored.trials.start)..trials.end.min(stored.trials.end);
            let Topic::Rows { host } = &stored.topic else { continue };
            if new.is_empty() {
                continue;
            }
            next = new.end;
            let place = (new.start - trials.start) as usize..(new.end - trials.start) as usize;
            let known = rows.hosts.iter().position(|each| each == host);
            rows.ran_on[place.clone()].fill(Some(known.unwrap_or(rows.hosts.len()) as u16));
            rows.hosts.extend(known.is_none().then(|| host.clone()));
            for (metric, values) in self.body::<Vec<(String, Vec<Option<f64>>)>>(stored)? {
                let column = rows.columns.entry(metric).or_insert_with(|| vec![f64::NAN; length]);
                let values = values.into_iter().skip((new.start - stored.trials.start) as usize);
                column[place.clone()]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(slot, value)| *slot = value.unwrap_or(f64::NAN));
            }
        }
        // A record may reach past `trials`, and have a metric only there.
        rows.columns.retain(|_, column| column.iter().any(|value| !value.is_nan()));
        Ok(rows)
    }
}

impl Rows {
    /// The values that a metric has, in the order of the trials.
    pub fn values(&self, metric: &str) -> impl Iterator<Item = f64> {
        self.columns.get(metric).into_iter().flatten().copied().filter(|value| !value.is_nan())
    }
}
