//! Chooses the replays that the page shows, from those that the journal holds.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::scene::Replay;
use crate::model::spec::{CellId, Keep};
use crate::pipeline::results::Results;
use crate::pipeline::store::{Content, Stored};
use crate::support::error::Result;

/// The total size of a page's replays, which keeps the page light enough to mail.
const MAX_BYTES: usize = 3_000_000;

/// The replays of one page.
#[derive(Default)]
pub struct Gallery {
    /// Each replay as the JSON that the page's script reads.
    pub shown: Vec<String>,
    /// The number of replays that did not fit.
    pub left_out: usize,
    /// The games in their own notation, by file name.
    pub transcripts: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct LabelledReplay<'a> {
    label: String,
    #[serde(flatten)]
    replay: &'a Replay,
}

impl Gallery {
    /// A gallery of just these games, however large they are.
    pub fn from_games(games: Vec<Replay>) -> Result<Self> {
        let mut gallery = Self::default();
        for mut replay in games {
            replay.text = None;
            gallery.shown.push(to_json(replay.title.clone(), &replay)?);
        }
        Ok(gallery)
    }

    /// A gallery of each cell's sample games and its worst game, as far as they fit.
    pub fn from_results(results: &Results) -> Result<Self> {
        let mut gallery = Self::default();
        let mut free_bytes = MAX_BYTES;
        for (cell, spec) in results.study.cells.iter_enumerated() {
            let mut seen = Vec::new();
            for stored in choose(results.journal.records(&spec.id), spec.trials) {
                let mut replay: Replay = results.journal.body(stored)?;
                replay.text = None;
                // In formats 1 and 2, a player's label has its secret settings.
                if let Some(transcript) = &mut replay.transcript {
                    transcript.text = results.redactor.redact_known(transcript.text.trim_end());
                }
                let json = to_json(label(results, cell, &replay, stored), &replay)?;
                let json = results.redactor.redact_known(&json);
                // A trial that was run twice has stored its games twice.
                if seen.contains(&json) {
                    continue;
                }
                seen.push(json.clone());
                if results.study.games == Keep::Sample
                    && let Some(transcript) = &replay.transcript
                    && let Some(name) = transcript.file_name()
                {
                    let file = gallery.transcripts.entry(name).or_default();
                    *file += &transcript.text;
                    *file += "\n\n";
                }
                // A game that is only text has nothing for the page to play.
                if replay.frames.is_empty() {
                    continue;
                }
                if json.len() <= free_bytes {
                    free_bytes -= json.len();
                    gallery.shown.push(json);
                } else {
                    gallery.left_out += 1;
                }
            }
        }
        Ok(gallery)
    }
}

fn to_json(label: String, replay: &Replay) -> Result<String> {
    Ok(serde_json::to_string(&LabelledReplay { label, replay })?)
}

/// A replay's name in the page's menu: its cell, its title and its trial.
fn label(results: &Results, cell: CellId, replay: &Replay, stored: &Stored) -> String {
    let mut parts = vec![results.label(cell), replay.title.clone()];
    if !results.study.cells[cell].is_batch {
        parts.push(format!("trial {}", stored.trials.start));
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" · ")
}

/// A cell's sample games, and then its worst game. The earliest wins a tie for the worst.
fn choose(records: &[Stored], trials: u64) -> Vec<&Stored> {
    let mut chosen = Vec::new();
    let mut worst: Option<(f64, &Stored)> = None;
    for stored in records
        .iter()
        .filter(|stored| stored.trials.start <= trials)
    {
        let Content::Replay { badness } = stored.content else {
            continue;
        };
        match badness {
            None => chosen.push(stored),
            Some(badness) if worst.is_none_or(|(max, _)| badness > max) => {
                worst = Some((badness, stored));
            }
            Some(_) => {}
        }
    }
    chosen.extend(worst.map(|(_, stored)| stored));
    chosen
}
