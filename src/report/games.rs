//! Whole games: a run's file of records, and one trial's games in any form.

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

/// Writes `games.sgf` or the like, where the config asks for more than the samples and has some.
pub fn write_records(publisher: &Publisher, results: &Results) -> Result<()> {
    let study = &results.study;
    let is_wanted = |game: &KeptGame| {
        study.games == Keep::All
            || game.is_lost
            || study.games == Keep::Decisive && game.winner.is_some()
    };
    let cells = study.cells.iter().filter(|_| study.games > Keep::Sample);
    let records = cells.flat_map(|cell| {
        results
            .journal
            .games(&cell.id, cell.all_trials(), study.kept(cell))
    });
    let wanted = records.map(|games| Ok(Vec::from_iter(games?.into_iter().filter(is_wanted))));
    let mut records =
        wanted.filter(|games: &Result<Vec<_>>| !games.as_ref().is_ok_and(Vec::is_empty));
    let Some(first) = records.next().transpose()? else {
        return Ok(());
    };
    let Some(name) = first[0].transcript.file_name() else {
        return Ok(());
    };
    publisher.write(&name, |out| {
        for games in [Ok(first)].into_iter().chain(records) {
            for game in games.map_err(Error::into_io)? {
                write!(out, "{}\n\n", game.transcript.text.trim_end())?;
            }
        }
        Ok(())
    })
}

pub fn print_games(games: &[Replay]) {
    let lines = |game: &Replay| format!("{}\n{}", game.title, game.as_text());
    outln!(
        "{}",
        games.iter().map(lines).collect::<Vec<_>>().join("\n\n")
    );
}

/// In the form that the extension of `file` names. `label` says which trial they are of.
pub fn save_games(games: Vec<Replay>, label: &str, file: &OutputFile) -> Result<()> {
    let path = file.path();
    let extension = render::extension(path);
    let records: Vec<_> = games
        .iter()
        .filter_map(|game| game.transcript.as_ref())
        .collect();
    let has_pictures = games.iter().all(|game| !game.frames.is_empty());
    let picture = Format::of(path).ok().filter(|_| has_pictures);
    let bytes = if records
        .first()
        .is_some_and(|record| record.extension == extension)
    {
        let texts: Vec<String> = records
            .iter()
            .map(|it| format!("{}\n", it.text.trim_end()))
            .collect();
        texts.join("\n").into_bytes()
    } else if has_pictures && extension == "html" {
        page::replays(label, &Gallery::of(games)?).into_bytes()
    } else if let Some(format) = picture {
        format.convert(&last_position(&games))?
    } else {
        let pictures = ["html", "svg", "png", "pdf"]
            .into_iter()
            .filter(|_| has_pictures);
        let forms = records
            .first()
            .map(|record| record.extension.as_str())
            .into_iter()
            .chain(pictures);
        let forms: Vec<String> = forms.map(|form| format!(".{form}")).collect();
        return Err(Error::new(format!(
            "cannot write these games as {}; the choices are {}",
            path.display(),
            listed(&forms)
        )));
    };
    file.write(&bytes)
}
