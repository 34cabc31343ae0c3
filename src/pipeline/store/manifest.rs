//! The manifest: the study last run and what ran it, read from any format and written in the latest.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{format3, migrations};
use crate::model::spec::{MAX_ROWS, MAX_TRIALS, Study};
use crate::support::error::{Error, Result};
use crate::support::measure::Host;
use crate::support::privacy::{Redactor, host_label, relative_path};

/// Of the whole run folder. Raise it only together with a migration from the one before.
const FORMAT: u64 = 3;

/// The study that was last run in a folder, with nothing private in it.
#[derive(Debug)]
pub struct Manifest {
    pub provenance: Provenance,
    pub study: Study,
    /// Takes what is private out of the run's error messages too.
    pub redactor: Redactor,
}

#[derive(Clone, Debug)]
pub struct Provenance {
    pub version: String,
    pub build: String,
    pub host: Host,
    /// `--reuse` kept stored results that would otherwise have been checked or measured again.
    pub reused_unchecked: bool,
}

impl Manifest {
    pub fn new(mut study: Study) -> Self {
        let provenance = Provenance {
            version: env!("CARGO_PKG_VERSION").into(),
            build: env!("LUDOMETER_BUILD").into(),
            host: Host::this(),
            reused_unchecked: false,
        };
        let redactor = study.redact();
        Self {
            provenance,
            study,
            redactor,
        }
    }

    /// Parses the manifest at `path`, which may be of any released format.
    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let format = format_of(bytes, path)?;
        let stored: format3::Manifest = if format == FORMAT {
            parse(bytes, path)?
        } else {
            let mut json = parse(bytes, path)?;
            migrations::upgrade(&mut json, format)
                .ok_or_else(|| damaged(path, "a part of it is missing"))?;
            serde_json::from_value(json).map_err(|error| damaged(path, error))?
        };
        let mut study: Study = stored.config.into();
        if !is_consistent(&study) {
            return Err(damaged(path, "its parts do not fit together"));
        }
        if let Some(folder) = study
            .source
            .as_mut()
            .and_then(|source| source.folder.as_mut())
        {
            let joined = path.parent().unwrap_or(path).join(&*folder);
            *folder = joined.canonicalize().unwrap_or(joined);
        }
        // Earlier formats stored secrets, absolute paths and the host's name.
        let redactor = if format < FORMAT {
            study.redact()
        } else {
            Redactor::default()
        };
        let mut host: Host = stored.host.into();
        host.name = host_label(&host.name);
        let provenance = Provenance {
            version: stored.version,
            build: stored.build,
            host,
            reused_unchecked: stored.reused_unchecked,
        };
        Ok(Self {
            provenance,
            study,
            redactor,
        })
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

    pub(super) fn write(&self, out: &mut dyn Write, run_folder: &Path) -> io::Result<()> {
        let Provenance {
            version,
            build,
            host,
            reused_unchecked,
        } = self.provenance.clone();
        let mut config = format3::Study::from(&self.study);
        if let Some(source) = &mut config.source {
            let folder = source.folder.take();
            source.folder = folder
                .and_then(|it| relative_path(&it, run_folder))
                .map(Into::into);
        }
        let host = host.into();
        let stored = format3::Manifest {
            format: FORMAT,
            version,
            build,
            host,
            reused_unchecked,
            config,
        };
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
    let Study {
        factors,
        cells,
        claims,
        checks,
        ..
    } = study;
    let checked = checks
        .iter()
        .flat_map(|check| check.only.iter().chain(&check.against));
    let claimed = claims.iter().flat_map(|claim| {
        claim
            .only
            .iter()
            .map(|only| only.0)
            .chain(claim.over.clone())
    });
    let limit = if study.keeps_rows() {
        MAX_ROWS
    } else {
        MAX_TRIALS
    };
    let total = cells
        .iter()
        .fold(0, |total: u64, cell| total.saturating_add(cell.trials));
    (1..=limit).contains(&total)
        && cells
            .iter()
            .all(|cell| cell.trials > 0 && cell.values.len() == factors.len())
        && cells.iter().all(|cell| cell.cycle != Some(0))
        && claims.iter().all(|claim| !claim.over.is_empty())
        && claimed
            .chain(checked.map(|only| only.0))
            .all(|factor| factor.0 < factors.len())
}
