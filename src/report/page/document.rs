//! The HTML document around the body of every page.

use maud::{DOCTYPE, Markup, PreEscaped, html};

const STYLES: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// The content security policy. It has the browser refuse any request, whatever a config put in the page.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content="ludometer";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(STYLES)) }
            }
            body { main { (body) } script type="module" { (PreEscaped(SCRIPT)) } }
        }
    };
    page.into_string()
}
