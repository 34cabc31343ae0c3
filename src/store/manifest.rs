//! `manifest.json`: the config last run, resolved, and what ran it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::measure::Host;
use crate::spec::{MAX_ROWS, MAX_TRIALS, Study};

/// Of the whole run folder. Raise it only together with a migration from every earlier format.
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    pub version: String,
    pub build: String,
    pub host: Host,
    #[serde(rename = "config")]
    pub study: Study,
}

impl Manifest {
    pub fn new(study: Study) -> Self {
        let (version, build) = (env!("CARGO_PKG_VERSION").into(), env!("LUDOMETER_BUILD").into());
        Self { format: FORMAT, version, build, host: Host::this(), study }
    }

    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Label {
            format: u64,
        }
        let path = path.display();
        let damaged = |reason: String| {
            Error::new(format!(
                "{path} is damaged or is not ludometer's ({reason}); \
                 move it away and run the config again, which reuses the journal"
            ))
        };
        let Label { format } =
            serde_json::from_slice(bytes).map_err(|error| damaged(error.to_string()))?;
        if format > FORMAT {
            return Err(Error::new(format!(
                "{path} is of format {format}, from a newer ludometer; this one reads up to format {FORMAT}"
            )));
        }
        let manifest: Self =
            serde_json::from_slice(bytes).map_err(|error| damaged(error.to_string()))?;
        if !manifest.is_consistent() {
            return Err(damaged("its parts do not fit together".into()));
        }
        Ok(manifest)
    }

    fn is_consistent(&self) -> bool {
        let Study { factors, cells, claims, trials, .. } = &self.study;
        let claimed = claims
            .iter()
            .flat_map(|claim| claim.only.iter().map(|only| only.0).chain([claim.over]));
        let limit = if self.study.journals_rows() { MAX_ROWS } else { MAX_TRIALS };
        (1..=limit).contains(&trials.saturating_mul(cells.len() as u64))
            && cells.iter().all(|cell| cell.values.len() == factors.len())
            && claimed.into_iter().all(|factor| factor < factors.len())
    }
}
