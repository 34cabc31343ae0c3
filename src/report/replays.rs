//! Choosing, from the replays that the journal holds, those that the report shows.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::scene::Replay;
use crate::model::spec::Keep;
use crate::pipeline::results::Results;
use crate::pipeline::store::{Content, Stored};
use crate::support::error::Result;

/// Keeps a page light enough to mail.
const MAX_BYTES: usize = 3_000_000;

#[derive(Default)]
pub struct Gallery {
    /// Each as the JSON that the page's script reads.
    pub shown: Vec<String>,
    pub left_out: usize,
    /// The games in their own notation, by file name.
    pub transcripts: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Labelled<'a> {
    label: String,
    #[serde(flatten)]
    replay: &'a Replay,
}

impl Gallery {
    pub fn of(games: Vec<Replay>) -> Result<Self> {
        let json = |game: Replay| {
            let replay = &Replay {
                transcript: None,
                text: None,
                ..game
            };
            Ok(serde_json::to_string(&Labelled {
                label: replay.title.clone(),
                replay,
            })?)
        };
        Ok(Self {
            shown: games.into_iter().map(json).collect::<Result<_>>()?,
            ..Self::default()
        })
    }

    pub fn gather(results: &Results) -> Result<Self> {
        let mut gallery = Self::default();
        let (journal, mut room) = (&results.journal, MAX_BYTES);
        for (cell, spec) in results.study.cells.iter_enumerated() {
            let mut seen = Vec::new();
            for stored in choose(journal.records(&spec.id), spec.trials) {
                let mut replay: Replay = journal.body(stored)?;
                let transcript = replay
                    .transcript
                    .take()
                    .filter(|_| results.study.games == Keep::Sample);
                replay.text = None;
                let trial = if spec.is_batch {
                    String::new()
                } else {
                    format!("trial {}", stored.trials.start)
                };
                let parts = [results.label(cell), replay.title.clone(), trial];
                let label = parts
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .collect::<Vec<_>>()
                    .join(" · ");
                let json = serde_json::to_string(&Labelled {
                    label,
                    replay: &replay,
                })?;
                // In formats 1 and 2, a player's label has its secret settings.
                let json = results.redactor.redact_known(&json);
                // A trial that was run twice has offered its games twice.
                if seen.contains(&json) {
                    continue;
                }
                seen.push(json.clone());
                if let Some(transcript) = transcript
                    && let Some(name) = transcript.file_name()
                {
                    let file = gallery.transcripts.entry(name).or_default();
                    *file += &results.redactor.redact_known(transcript.text.trim_end());
                    *file += "\n\n";
                }
                match room.checked_sub(json.len()) {
                    Some(left) => {
                        room = left;
                        gallery.shown.push(json);
                    }
                    None => gallery.left_out += 1,
                }
            }
        }
        Ok(gallery)
    }
}

/// A cell's samples, then its worst game: the earliest of the most bad.
fn choose(records: &[Stored], trials: u64) -> Vec<&Stored> {
    let mut chosen = Vec::new();
    let mut worst: Option<(f64, &Stored)> = None;
    for stored in records
        .iter()
        .filter(|stored| stored.trials.start <= trials)
    {
        match stored.content {
            Content::Replay { badness: None } => chosen.push(stored),
            Content::Replay {
                badness: Some(badness),
            } if worst.is_none_or(|worst| badness > worst.0) => worst = Some((badness, stored)),
            _ => {}
        }
    }
    chosen.extend(worst.map(|worst| worst.1));
    chosen
}
