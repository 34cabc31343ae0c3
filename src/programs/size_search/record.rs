//! Leaving a survey as an ordinary run folder, with the config that would repeat it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use toml::Value;

use super::question::{Aspect, Question};
use super::search::Answer;
use super::survey::{Counted, Survey};
use crate::pipeline::config::{self, Overrides};
use crate::pipeline::plan::{Design, Plan};
use crate::pipeline::registry::Registry;
use crate::pipeline::store::{Manifest, Publisher, Record, RunFolder};
use crate::programs::counter::Count;
use crate::support::atomic_write::write_atomically;
use crate::support::console::quoted;
use crate::support::error::{Error, Result};
use crate::support::measure::Load;
use crate::support::privacy::{Redactor, relative_path};

const MAX_NAME_LETTERS: usize = 40;

/// The question's command at its first size, checked as a config's would be.
pub fn probe_plan(question: &Question, registry: &Registry) -> Result<Plan> {
    let mut design = Design::new("program").command(question.command.clone());
    if let Some(generator) = &question.generator {
        design = design.generator(generator.clone());
    }
    let design = design.param("n", [question.first as i64]);
    Plan::new(&design.timeout(question.budget.as_secs_f64()), registry)
}

/// Makes a new folder in `out`. Gives it, and the path of its config.
pub fn record(
    survey: &Survey,
    answer: &Answer,
    out: &Path,
    registry: &Registry,
) -> Result<(RunFolder, PathBuf)> {
    let question = survey.question;
    let text = config_text(survey, answer);
    let redactor = Redactor::new(Some(&question.folder), [text.as_str()]);
    let (name, folder) = new_folder(question, &redactor, out)?;
    let path = folder.path.join(format!("{name}.toml"));
    let frozen = frozen_table(question, &folder);
    let shared_text = redactor.redact_runnable(&text) + &frozen;
    write_atomically(&path, |file| file.write_all(shared_text.as_bytes()))?;
    let plan = config::parse(&(text + &frozen), &path, registry, &Overrides::default())?;
    let manifest = Manifest::new(plan.study);
    Publisher::of(&folder, false)?.write_manifest(&manifest)?;
    let (writer, host, mut load) = (
        folder.writer(&manifest.study),
        &manifest.provenance.host.name,
        Load::default(),
    );
    for (cell, n) in manifest.study.cells.iter().zip(&answer.sweep.sizes) {
        for (trial, timed) in cell.all_trials().zip(&survey.timed[n]) {
            let numbers = timed.sample.numbers.iter();
            let columns: Vec<_> = numbers
                .map(|(name, number)| (name.as_str(), std::slice::from_ref(number)))
                .collect();
            writer.append(&Record::rows(&cell.id, trial..trial + 1, host, &columns))?;
            load += timed.sample.load;
        }
        for &counter in &answer.sweep.counters {
            let Counted {
                value,
                is_incomplete,
                ..
            } = survey.counted[&(*n, counter)];
            let count = Count {
                value,
                is_incomplete,
            };
            let value = [count.value];
            let mut columns = vec![(counter.name(), &value[..])];
            if count.is_incomplete {
                columns.push((crate::programs::counter::INCOMPLETE_COLUMN, &[1.0]));
            }
            let id = counter
                .metric()
                .extra_pass_id(&cell.id)
                .expect("a count has its own pass");
            writer.append(&Record::rows(&id, 1..2, host, &columns))?;
        }
    }
    writer.append(&Record::load(load))?;
    writer.close()?;
    Ok((folder, path))
}

/// Named after the command, such as growth-python3-sort. An earlier one is never overwritten.
fn new_folder(question: &Question, redactor: &Redactor, out: &Path) -> Result<(String, RunFolder)> {
    let words: Vec<String> = question
        .command
        .iter()
        .map(|word| redactor.redact(word))
        .collect();
    let names = words
        .iter()
        .filter(|word| !word.starts_with('-') && !word.contains(['{', ' ']));
    let stems = names.filter_map(|word| Path::new(word).file_stem()?.to_str());
    let parts = stems.flat_map(|stem| stem.split(|sign: char| !sign.is_alphanumeric()));
    let parts: Vec<&str> = ["growth"]
        .into_iter()
        .chain(parts.filter(|part| !part.is_empty()))
        .collect();
    let stem: String = parts.join("-").chars().take(MAX_NAME_LETTERS).collect();
    fs::create_dir_all(out).map_err(Error::io("make", out))?;
    let mut name = stem.clone();
    for copy in 2.. {
        match fs::create_dir(out.join(&name)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                name = format!("{stem}-{copy}")
            }
            made => {
                made.map_err(Error::io("write in", out))?;
                break;
            }
        }
    }
    let folder = RunFolder::new(out.join(&name));
    Ok((name, folder))
}

fn config_text(survey: &Survey, answer: &Answer) -> String {
    let (question, sweep) = (survey.question, &answer.sweep);
    let shown = |word: &String| {
        if word.contains([' ', '"', '\'']) {
            quoted(word)
        } else {
            word.clone()
        }
    };
    let command: Vec<String> = question.command.iter().map(shown).collect();
    let counters: Vec<&str> = sweep
        .counters
        .iter()
        .map(|counter| counter.name())
        .collect();
    let keys = [
        ("kind", Some(Value::from("program"))),
        (
            "title",
            Some(format!("How does {} grow?", command.join(" ")).into()),
        ),
        ("command", Some(question.command.clone().into())),
        ("generator", question.generator.clone().map(Value::from)),
        ("measure", (!counters.is_empty()).then(|| counters.into())),
        ("trials", Some((sweep.trials as i64).into())),
        (
            "timeout",
            Some((survey.budget().max(60.0).ceil() as i64).into()),
        ),
    ];
    let mut text = table("# Written by `ludometer growth`.", keys);
    let sizes: Vec<i64> = sweep.sizes.iter().map(|&n| n as i64).collect();
    text += &table("\n[params]", [("n", Some(sizes.into()))]);
    for aspect in [Aspect::Time, Aspect::Space] {
        text += &claim_and_chart(survey, answer, aspect);
    }
    text
}

/// The table that leads from the config, which is in the run folder, to where its command starts.
fn frozen_table(question: &Question, run_folder: &RunFolder) -> String {
    let folder = relative_path(&question.folder, &run_folder.path)
        .unwrap_or_else(|| question.folder.display().to_string());
    table(
        "\n# Where the command starts.\n[frozen]",
        [("folder", Some(folder.into()))],
    )
}

/// With no claim to judge, the report is of the class that fits best.
fn claim_and_chart(survey: &Survey, answer: &Answer, aspect: Aspect) -> String {
    let metric = answer.metric(aspect);
    let best = survey
        .finding(&answer.sweep, metric, aspect)
        .growth()
        .best
        .clone();
    let is_exponential = best.as_deref() == Some("exponential");
    let found = best.map(|best| {
        if is_exponential {
            best
        } else {
            format!("Theta({best})")
        }
    });
    let (heading, claim) = match survey.question.claim(aspect) {
        Some(claim) => ("\n[[claims]]", Some(claim.to_string())),
        None => (
            "\n# Nothing was claimed, and this fitted best.\n[[claims]]",
            found,
        ),
    };
    let metric = || ("metric", Some(metric.name.as_str().into()));
    let claim = claim.map(|is| {
        table(
            heading,
            [
                metric(),
                ("over", Some("n".into())),
                ("is", Some(is.into())),
            ],
        )
    });
    let axes = [
        metric(),
        ("log_x", Some((!is_exponential).into())),
        ("log_y", Some(true.into())),
    ];
    claim.unwrap_or_default() + &table("\n[[charts]]", axes)
}

fn table<const N: usize>(heading: &str, keys: [(&str, Option<Value>); N]) -> String {
    let mut text = format!("{heading}\n");
    for (key, value) in keys {
        if let Some(value) = value {
            writeln!(text, "{key} = {value}").expect("a string takes any text");
        }
    }
    text
}
