//! The output of `go test -bench`: a name, a count of iterations, then values with their units.

use super::export::{Entry, Export, printed, seconds};
use crate::error::Result;

const TIME: &str = "ns/op";

pub fn is_result(line: &str) -> bool {
    line.starts_with("Benchmark")
        && line.split_whitespace().skip(3).step_by(2).any(|unit| unit == TIME)
}

pub fn read(text: &str) -> Result<Export> {
    let results = (1..).zip(text.lines()).filter(|(_, line)| is_result(line));
    let rows: Vec<(u64, Vec<&str>)> =
        results.map(|(line, row)| (line, row.split_whitespace().collect())).collect();
    // Go adds the number of processors to each name, unless it is 1. So it may be the size that is there.
    let has_size_besides = |(name, _): (&str, &str)| !Entry::named(0, name).parameters.is_empty();
    let has_processors =
        rows.iter().any(|(_, words)| split_processors(words[0]).is_some_and(has_size_besides));
    let entry = |(line, words): &(u64, Vec<&str>)| {
        let (name, processors) =
            split_processors(words[0]).filter(|_| has_processors).unwrap_or((words[0], "1"));
        let mut entry = Entry::named(*line, name);
        entry.parameters.push(("cpu".to_owned(), processors.to_owned()));
        for pair in words[2..].chunks_exact(2) {
            let value = match pair[1] {
                TIME => seconds(printed(*line, pair[0])?, "ns")?,
                _ => pair[0].to_owned(),
            };
            entry.values.push((pair[1].to_owned(), value));
        }
        Ok(entry)
    };
    Export::of(&rows.iter().map(entry).collect::<Result<Vec<_>>>()?, "name", &[TIME])
}

fn split_processors(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('-').filter(|(_, count)| count.parse::<u16>().is_ok())
}
