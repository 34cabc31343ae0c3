//! A verdict on a claim or a check, in words, and which of many are shown.

use serde::{Deserialize, Serialize};

use crate::pipeline::analysis::{CheckVerdict, ClaimVerdict};
use crate::stats::growth::Verdict;

#[derive(Serialize, Deserialize)]
pub struct Judged {
    pub verdict: Verdict,
    pub statement: String,
    pub note: String,
}

impl Judged {
    pub fn of_claim(claim: &ClaimVerdict) -> Self {
        Self {
            verdict: claim.verdict(),
            statement: claim.statement(),
            note: claim.note().into(),
        }
    }

    pub fn of_check(check: &CheckVerdict) -> Self {
        Self {
            verdict: check.verdict,
            statement: check.statement(),
            note: check.note.clone(),
        }
    }

    /// Where there are more than `most`, those that would fail a CI job come first.
    pub fn shown(all: impl Iterator<Item = Self>, most: usize) -> Vec<Self> {
        let mut all = Vec::from_iter(all);
        if all.len() > most {
            all.sort_by_key(|each| each.verdict == Verdict::Supported);
            all.truncate(most);
        }
        all
    }
}
