//! Reading `manifest.json` in any released format, and writing it in the latest.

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

/// The version of the run folder's format. Raise it only together with a migration from the one before.
const FORMAT: u64 = 3;

/// The study that was last run in a folder, with nothing private in it.
#[derive(Debug)]
pub struct Manifest {
    pub provenance: Provenance,
    pub study: Study,
    /// Masks the study's secrets and paths in the run's error messages too.
    pub redactor: Redactor,
}

/// The program and the machine that ran a study.
#[derive(Clone, Debug)]
pub struct Provenance {
    pub version: String,
    pub build: String,
    pub host: Host,
    /// Whether `--reuse` kept stored results that would otherwise have been checked or measured again.
    pub reused_unchecked: bool,
}

impl Manifest {
    /// The manifest for running `study` with this program on this machine.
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
        let format = parse_format(bytes, path)?;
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
            return Err(damaged(path, "its contents are inconsistent"));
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

    /// Parses only the name of the kind, which is in the same place in every format.
    pub(super) fn parse_kind(bytes: &[u8], path: &Path) -> Result<String> {
        #[derive(Deserialize)]
        struct ConfigOnly {
            config: KindOnly,
        }
        #[derive(Deserialize)]
        struct KindOnly {
            kind: String,
        }
        parse_format(bytes, path)?;
        Ok(parse::<ConfigOnly>(bytes, path)?.config.kind)
    }

    /// Writes the manifest as JSON, with the path of its config relative to `run_folder`.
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
                .and_then(|folder| relative_path(&folder, run_folder))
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

/// The version of a manifest's format. It is an error if that is newer than this program's.
fn parse_format(bytes: &[u8], path: &Path) -> Result<u64> {
    #[derive(Deserialize)]
    struct FormatOnly {
        format: u64,
    }
    match parse(bytes, path)? {
        FormatOnly { format } if format > FORMAT => Err(Error::new(format!(
            "{} is in format {format}, from a newer ludometer, and this version reads up to \
             format {FORMAT}; upgrade ludometer",
            path.display()
        ))),
        FormatOnly { format } => Ok(format),
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| damaged(path, error))
}

/// The error for a manifest that cannot be used.
fn damaged(path: &Path, reason: impl Display) -> Error {
    Error::new(format!(
        "{} is damaged or was not written by ludometer ({reason}); move it away and run the \
         config again, which reuses the journal",
        path.display()
    ))
}

/// Whether a parsed study keeps the rules that the rest of the program relies on.
fn is_consistent(study: &Study) -> bool {
    let max_trials = if study.keeps_rows() {
        MAX_ROWS
    } else {
        MAX_TRIALS
    };
    let trials = study.cells.iter().map(|cell| cell.trials);
    let total_trials = trials.fold(0, u64::saturating_add);
    let are_cells_valid = study.cells.iter().all(|cell| {
        cell.trials > 0
            && cell.values.factor_count() == study.factors.len()
            && cell.cycle != Some(0)
    });
    let mut factors_used = Vec::new();
    for claim in &study.claims {
        factors_used.extend(claim.over.iter().copied().chain(claim.worst_of));
        factors_used.extend(claim.only.iter().map(|&(factor, _)| factor));
    }
    for check in &study.checks {
        let conditions = check.only.iter().chain(&check.against);
        factors_used.extend(conditions.map(|&(factor, _)| factor));
    }
    (1..=max_trials).contains(&total_trials)
        && are_cells_valid
        && study.claims.iter().all(|claim| !claim.over.is_empty())
        && factors_used
            .iter()
            .all(|factor| factor.0 < study.factors.len())
}
