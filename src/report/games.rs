//! Writes whole games: a run's file of game records, and one trial's games in any format.

use super::page;
use super::replays::Gallery;
use crate::model::scene::{KeptGame, Replay, last_position};
use crate::model::spec::Keep;
use crate::model::wording::listed;
use crate::pipeline::results::Results;
use crate::pipeline::store::Publisher;
use crate::report::output_file::OutputFile;
use crate::report::render::{self, Format};
use crate::support::console::outln;
use crate::support::error::{Error, Result};

/// Writes `games.sgf` or the like, if the config asks for more than the sample games and the run
/// has some.
pub fn write_records(publisher: &Publisher, results: &Results) -> Result<()> {
    let study = &results.study;
    if study.games <= Keep::Sample {
        return Ok(());
    }
    // The games are read a batch at a time, because they may not all fit in memory.
    let mut batches = study
        .cells
        .iter()
        .flat_map(|cell| {
            results
                .journal
                .games(&cell.id, cell.all_trials(), study.kept(cell))
        })
        .map(|batch| batch.map(|games| wanted_games(games, study.games)))
        .filter(|batch| !batch.as_ref().is_ok_and(Vec::is_empty));
    let Some(first) = batches.next().transpose()? else {
        return Ok(());
    };
    let Some(name) = first[0].transcript.file_name() else {
        return Ok(());
    };
    publisher.write(&name, |out| {
        for batch in [Ok(first)].into_iter().chain(batches) {
            for game in batch.map_err(Error::into_io)? {
                write!(out, "{}\n\n", game.transcript.text.trim_end())?;
            }
        }
        Ok(())
    })
}

fn wanted_games(mut games: Vec<KeptGame>, keep: Keep) -> Vec<KeptGame> {
    games.retain(|game| {
        keep == Keep::All || game.is_lost || (keep == Keep::Decisive && game.winner.is_some())
    });
    games
}

pub fn print_games(games: &[Replay]) {
    let text = |game: &Replay| format!("{}\n{}", game.title, game.as_text());
    let texts: Vec<String> = games.iter().map(text).collect();
    outln!("{}", texts.join("\n\n"));
}

/// Saves the `games` in the format that the extension of `file` names. `label` names their trial.
pub fn save_games(games: Vec<Replay>, label: &str, file: &OutputFile) -> Result<()> {
    let path = file.path();
    let extension = render::extension(path);
    let transcripts: Vec<_> = games
        .iter()
        .filter_map(|game| game.transcript.as_ref())
        .collect();
    let notation = transcripts.first().map(|first| first.extension.as_str());
    if notation == Some(&extension) {
        let texts: Vec<String> = transcripts
            .iter()
            .map(|transcript| format!("{}\n", transcript.text.trim_end()))
            .collect();
        return file.write(texts.join("\n").as_bytes());
    }
    let mut choices: Vec<&str> = notation.into_iter().collect();
    if games.iter().all(|game| !game.frames.is_empty()) {
        if extension == "html" {
            return file.write(page::replays(label, &Gallery::from_games(games)?).as_bytes());
        }
        if let Ok(format) = Format::of(path) {
            return file.write(&format.convert(&last_position(&games))?);
        }
        choices.extend(["html", "svg", "png", "pdf"]);
    }
    let choices: Vec<String> = choices.iter().map(|choice| format!(".{choice}")).collect();
    Err(Error::new(format!(
        "cannot write these games as {}; the choices are {}",
        path.display(),
        listed(&choices)
    )))
}
