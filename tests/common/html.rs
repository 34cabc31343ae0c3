//! The text of a report, found by the ids of its parts.

use super::Lab;

/// The elements that have a line of text to themselves.
const BLOCK_TAGS: [&str; 6] = ["p", "li", "tr", "h1", "h2", "h3"];
const TABLE_CELL_TAGS: [&str; 2] = ["td", "th"];

/// The text of `html` without its tags, with a line for each paragraph, list item and table row.
pub fn html_text(html: &str) -> String {
    let mut text = String::new();
    for piece in html.split('<') {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        let name = tag.trim_start_matches('/').split(' ').next().unwrap();
        if BLOCK_TAGS.contains(&name) {
            text.push('\n');
        } else if TABLE_CELL_TAGS.contains(&name) {
            text.push(' ');
        }
        text += after;
    }
    text
}

/// The text of the element of `page` that has this `id`. It must not contain another of its tag.
pub fn element_text(page: &str, id: &str) -> Option<String> {
    let (before, after) = page.split_once(&format!(" id=\"{id}\""))?;
    let tag = before.rsplit('<').next()?.split(' ').next()?;
    let (_, rest) = after.split_once('>')?;
    let (content, _) = rest.split_once(&format!("</{tag}>"))?;
    Some(html_text(content))
}

impl Lab {
    /// The text of one part of the report in `results/x`, such as "answer" or "findings".
    #[track_caller]
    pub fn report_text(&self, id: &str) -> String {
        element_text(&self.read("results/x/report.html"), id)
            .unwrap_or_else(|| panic!("the report has no element with the id {id:?}"))
    }

    /// The caveats of the report in `results/x`, one to a line. Empty if it has none.
    pub fn caveats(&self) -> String {
        element_text(&self.read("results/x/report.html"), "caveats").unwrap_or_default()
    }

    /// The text of the page that lists the runs in `results`.
    pub fn index_text(&self) -> String {
        let page = self.read("results/index.html");
        let (_, rest) = page.split_once("<main>").unwrap();
        let (content, _) = rest.split_once("</main>").unwrap();
        html_text(content)
    }
}
