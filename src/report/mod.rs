//! Tables, charts and the page, from a run folder alone. Nothing here knows a game.

mod caveats;
mod claims;
mod comparisons;
mod digest;
mod findings;
mod results;
mod sheet;
mod tables;
mod terminal;
mod wording;

use crate::console::outln;
use crate::error::Result;
use crate::stats::growth::Verdict;
use crate::store::{Manifest, Publisher};
use results::Results;

/// What a report found, as far as the exit status depends on it.
pub struct Standing {
    /// Every trial has a result.
    pub is_complete: bool,
    pub are_claims_supported: bool,
}

/// All that is drawn from the results.
struct Analysis<'a> {
    results: &'a Results<'a>,
    comparisons: Vec<comparisons::Comparison<'a>>,
    rulings: Vec<claims::Ruling<'a>>,
    caveats: Vec<String>,
}

/// Writes the report of `manifest`'s study into its folder, and prints its short form.
pub fn publish(publisher: &Publisher, manifest: &Manifest) -> Result<Standing> {
    let folder = publisher.folder;
    let journal = folder.journal()?;
    journal.warn_of_damage(None)?;
    let results = Results::gather(&manifest.study, &journal)?;
    let analysis = Analysis {
        results: &results,
        comparisons: comparisons::compare(&results),
        rulings: claims::judge(&results)?,
        caveats: caveats::caveats(&results),
    };
    let mut written = Vec::new();
    for (name, table) in tables::all(&analysis) {
        publisher.write(name, |out| table(&analysis, out))?;
        written.push(name.to_owned());
    }
    publisher.retire_all_but(&written)?;

    terminal::print(&analysis);
    if !manifest.study.rows {
        outln!(
            "  No rows were kept, so there is no trials.csv and no comparisons; `rows = true` keeps them."
        );
    }
    outln!("  Tables, charts and report.html are in {}", folder.path.display());
    Ok(Standing {
        is_complete: results.is_complete(),
        are_claims_supported: analysis
            .rulings
            .iter()
            .all(|ruling| ruling.judgement.verdict == Verdict::Supported),
    })
}
