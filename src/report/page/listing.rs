//! Shows source code with the class and the share of each line's cost.

use maud::{Markup, html};

use super::text::prose;
use crate::model::wording::share;
use crate::pipeline::extension::{Listing, ListingRow};

/// With more listings than this, each is folded under its caption.
const MAX_OPEN_LISTINGS: usize = 3;

pub fn listings(listings: &[Listing]) -> Markup {
    html! {
        @for listing in listings {
            @if listings.len() > MAX_OPEN_LISTINGS {
                details { summary { (prose(&listing.caption)) } (table(listing)) }
            } @else {
                p { (prose(&listing.caption)) }
                (table(listing))
            }
        }
    }
}

fn table(listing: &Listing) -> Markup {
    html! {
        div.scroll tabindex="0" role="group" aria-label="Cost of each part of the code" {
            table.listing {
                thead { tr { th.words { "grows as" } th { "share" } th { "place" } th.words { "code" } } }
                tbody { @for listed in &listing.rows { (row(listed)) } }
            }
        }
    }
}

fn row(row: &ListingRow) -> Markup {
    html! {
        tr {
            td.words { (row.class) }
            td.share style={ "--share: " (format!("{:.0}%", 100.0 * row.share)) } {
                @if !row.class.is_empty() { (share(row.share)) }
            }
            td.place { (row.place) }
            td.words { code { (row.code) } }
        }
    }
}
