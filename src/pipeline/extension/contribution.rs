//! The parts that an extension adds to a report, as plain data.

use crate::model::spec::{CellId, Metric};
use crate::model::table::Tabular;
use crate::stats::growth::Finding;
use crate::stats::interval::Estimate;

/// In these sentences, `*word*` marks a term that is being defined, and backticks mark code.
#[derive(Default)]
pub struct Contribution {
    /// The run's answer, in place of the one that its claims, checks or leading metric would give.
    pub answer: Option<String>,
    /// What to say if the answer turns out to be about the run's rating.
    pub rating_statement: Option<String>,
    /// Sentences that come first among the findings.
    pub findings: Vec<String>,
    /// What the config asked for and could not have. These are shown with the caveats.
    pub omissions: Vec<String>,
    /// The words that follow "A trial is", where a trial is more than one repeat of a cell.
    pub trial_definition: Option<String>,
    /// Sentences that define the extension's own terms.
    pub definitions: Vec<String>,
    /// The main one comes first.
    pub leaderboards: Vec<Leaderboard>,
    /// A table that says more than the cells' means do. It takes their place in the terminal and
    /// among the findings, and opens the page.
    pub overview: Option<Tabular>,
    /// A row for each thing that was measured, under headings that are the same in every run. It is
    /// also the overview, unless there is another.
    pub subjects: Option<Tabular>,
    /// Further columns of `subjects`, which the analysis fills once it has judged the claims.
    pub verdict_columns: Vec<VerdictColumn>,
    /// Charts that compare how several series grow.
    pub growth_charts: Vec<GrowthComparison>,
    /// Code with the cost of each of its parts. It gets a section of the page.
    pub listings: Vec<Listing>,
}

impl Contribution {
    /// Whether the extension sums up the cells, so that their means need no findings of their own.
    pub fn replaces_means(&self) -> bool {
        !self.leaderboards.is_empty() || self.overview.is_some()
    }
}

/// A column with the verdict on each row of a table of subjects.
pub struct VerdictColumn {
    /// What the claims are about, such as "time".
    pub subject: &'static str,
    /// The series of the table's first rows. Any later rows get no verdict.
    pub rows: Vec<JudgedSeries>,
}

/// A metric in some cells, on which there may be a claim.
pub struct JudgedSeries {
    pub metric: String,
    pub cells: Vec<CellId>,
}

/// Several series of one metric, each with its fitted curve.
pub struct GrowthComparison {
    pub metric: Metric,
    /// The names of the size parameters.
    pub sizes: Vec<String>,
    /// The name and the fit of each series.
    pub series: Vec<(String, Finding)>,
    /// The cells that the series were fitted to.
    pub cells: Vec<CellId>,
}

/// Lines of source code, or names of functions, with how each one's cost grows.
pub struct Listing {
    /// A sentence that says what was measured, and at which size the shares were taken.
    pub caption: String,
    pub rows: Vec<ListingRow>,
}

pub struct ListingRow {
    /// Where the code is, such as `sorts.py:12`.
    pub place: String,
    pub code: String,
    /// The class of the row's cost. It is empty for code that did not run.
    pub class: String,
    /// The row's share of the whole cost, from 0 to 1.
    pub share: f64,
}

/// Entrants ranked by one estimate. It gets a section of the page, a chart and a CSV file, and takes
/// the place of the table of cells in the terminal.
pub struct Leaderboard {
    /// The id of the section, and the stem of the files.
    pub name: &'static str,
    pub title: &'static str,
    /// What an entrant is called, such as "player".
    pub entrant: &'static str,
    /// The metric that the entries are estimates of.
    pub metric: Metric,
    /// One ranking for each combination of the other parameters.
    pub rankings: Vec<Ranking>,
    /// All the rankings in full precision, as the CSV file has them.
    pub data: Tabular,
}

pub struct Ranking {
    /// What sets this ranking apart from the others. It is empty for the only one.
    pub label: String,
    /// A sentence that says what the estimates are relative to.
    pub origin: String,
    /// The best first.
    pub entries: Vec<RankingEntry>,
    /// A row for each entry.
    pub table: Tabular,
    /// How many of the table's last columns may be dropped where there is no room for them.
    pub optional_columns: usize,
    /// A sentence that explains those columns.
    pub optional_columns_note: &'static str,
}

pub struct RankingEntry {
    pub name: String,
    /// Entries of one family, such as the settings of one agent, share a colour.
    pub family: String,
    pub estimate: Estimate,
}
