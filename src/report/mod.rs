//! Tables, charts and the page, from a run folder alone. Nothing here knows a game.

mod caveats;
mod chart;
mod claims;
mod comparisons;
mod digest;
mod draw;
mod findings;
mod page;
mod replays;
mod results;
mod sheet;
mod tables;
mod terminal;
mod theory;
mod wording;

use rayon::prelude::*;

use crate::console::outln;
use crate::error::Result;
use crate::spec::ClaimSpec;
use crate::stats::growth::Verdict;
use crate::store::{Manifest, Publisher};
use page::Drawn;
pub use page::write_index;
use replays::Gallery;
use results::Results;

/// Widths of a chart in pixels: in its files and on a desk, and on a phone.
const WIDE: f64 = 760.0;
const NARROW: f64 = 390.0;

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

impl Analysis<'_> {
    /// The rulings on one of the study's claims.
    fn rulings_on(&self, spec: &ClaimSpec) -> Vec<&claims::Ruling<'_>> {
        self.rulings.iter().filter(|ruling| std::ptr::eq(ruling.spec, spec)).collect()
    }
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
    let gallery = Gallery::gather(&results, &journal)?;
    let tables = tables::all(&analysis);
    let (tables_written, charts) = rayon::join(
        || {
            tables
                .par_iter()
                .try_for_each(|(name, table)| publisher.write(name, |out| table(&analysis, out)))
        },
        || {
            chart::plates(&analysis)
                .into_par_iter()
                .map(|plate| draw(plate, publisher))
                .collect::<Result<Vec<_>>>()
        },
    );
    tables_written?;
    let page = page::report(manifest, &analysis, &charts?, &gallery);
    for (name, text) in gallery.transcripts.iter().chain([(&"report.html".to_owned(), &page)]) {
        publisher.write(name, |out| out.write_all(text.as_bytes()))?;
    }
    publisher.retire_earlier()?;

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

fn draw(plate: chart::Plate, publisher: &Publisher) -> Result<Drawn> {
    let [wide, narrow] = [WIDE, NARROW].map(|width| draw::svg(&plate.figure, width));
    for (extension, bytes) in [("svg", wide.as_bytes()), ("png", &draw::png(&wide)?)] {
        publisher
            .write(&format!("charts/{}.{extension}", plate.name), |out| out.write_all(bytes))?;
    }
    Ok(Drawn { plate, wide, narrow })
}
