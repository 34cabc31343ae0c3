//! The manifest: the study last run and what ran it, read from any format and written in the latest.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{format1, format2};
use crate::error::{Error, Result};
use crate::measure::Host;
use crate::spec::{MAX_ROWS, MAX_TRIALS, Study};

/// Of the whole run folder. Raise it only together with a migration from the one before.
const FORMAT: u64 = 2;

#[derive(Debug)]
pub struct Manifest {
    pub provenance: Provenance,
    pub study: Study,
}

#[derive(Clone, Debug)]
pub struct Provenance {
    pub version: String,
    pub build: String,
    pub host: Host,
}

impl Manifest {
    pub fn new(study: Study) -> Self {
        let (version, build) = (env!("CARGO_PKG_VERSION").into(), env!("LUDOMETER_BUILD").into());
        Self { provenance: Provenance { version, build, host: Host::this() }, study }
    }

    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let stored: format2::Manifest = match format_of(bytes, path)? {
            1 => parse::<format1::Manifest>(bytes, path)?.into(),
            _ => parse(bytes, path)?,
        };
        let format2::Manifest { version, build, host, config, .. } = stored;
        let study = config.into();
        if !is_consistent(&study) {
            return Err(damaged(path, "its parts do not fit together"));
        }
        Ok(Self { provenance: Provenance { version, build, host: host.into() }, study })
    }

    /// The kind alone, which is where it is in every format.
    pub(super) fn parse_kind(bytes: &[u8], path: &Path) -> Result<String> {
        #[derive(Deserialize)]
        struct Outer {
            config: Inner,
        }
        #[derive(Deserialize)]
        struct Inner {
            kind: String,
        }
        format_of(bytes, path)?;
        Ok(parse::<Outer>(bytes, path)?.config.kind)
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Provenance { version, build, host } = self.provenance.clone();
        let (host, config) = (host.into(), (&self.study).into());
        let stored = format2::Manifest { format: FORMAT, version, build, host, config };
        serde_json::to_writer_pretty(&mut *out, &stored)?;
        writeln!(out)
    }
}

fn format_of(bytes: &[u8], path: &Path) -> Result<u64> {
    #[derive(Deserialize)]
    struct Label {
        format: u64,
    }
    match parse(bytes, path)? {
        Label { format } if format > FORMAT => Err(Error::new(format!(
            "{} is of format {format}, from a newer ludometer; this one reads up to format {FORMAT}",
            path.display()
        ))),
        Label { format } => Ok(format),
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| damaged(path, error))
}

fn damaged(path: &Path, reason: impl Display) -> Error {
    Error::new(format!(
        "{} is damaged or is not ludometer's ({reason}); \
         move it away and run the config again, which reuses the journal",
        path.display()
    ))
}

fn is_consistent(study: &Study) -> bool {
    let Study { factors, cells, claims, checks, .. } = study;
    let checked = checks.iter().flat_map(|check| check.only.iter().chain(&check.against));
    let claimed = claims
        .iter()
        .flat_map(|claim| claim.only.iter().map(|only| only.0).chain(claim.over.clone()));
    let limit = if study.keeps_rows() { MAX_ROWS } else { MAX_TRIALS };
    let total = cells.iter().fold(0, |total: u64, cell| total.saturating_add(cell.trials));
    (1..=limit).contains(&total)
        && cells.iter().all(|cell| cell.trials > 0 && cell.values.len() == factors.len())
        && cells.iter().all(|cell| cell.cycle != Some(0))
        && (study.round_robin.is_none() || study.seats().len() == 2)
        && claims.iter().all(|claim| !claim.over.is_empty())
        && claimed.chain(checked.map(|only| only.0)).all(|factor| factor.0 < factors.len())
}
