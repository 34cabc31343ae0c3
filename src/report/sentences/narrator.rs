//! What every sentence about a run needs to know of it.

use crate::model::spec::CellId;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::report::findings::Focus;

/// Words the findings of one run.
pub struct Narrator<'a> {
    pub analysis: &'a Analysis<'a>,
    pub results: &'a Results,
    pub focus: Focus,
}

impl Narrator<'_> {
    /// The name that tells `cell` from the other cells of the focus.
    pub fn name(&self, cell: CellId) -> String {
        self.results.study.nickname(cell, &self.focus.compared)
    }

    /// Where the focus is, such as ", at size = 30". It is empty if the focus is the whole run.
    pub fn at_focus(&self) -> String {
        if self.focus.fixed.is_empty() {
            return String::new();
        }
        let conditions = self
            .results
            .study
            .describe(self.focus.cells[0], &self.focus.fixed);
        format!(", at {conditions}")
    }
}
