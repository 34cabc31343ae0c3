//! The controls of the replay player, with its script and its games.

use maud::{Markup, PreEscaped, html};

use crate::report::replays::Gallery;
use crate::support::console::counted;

/// The scripts that draw and animate a game. Play in the browser uses them too.
pub const RENDERER: &str = concat!(include_str!("board.js"), include_str!("playback.js"));
const CONTROLS_SCRIPT: &str = include_str!("player.js");
/// The playback speeds on offer, as multiples of the normal one.
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0];

/// The player for the games of `gallery`.
pub fn player(gallery: &Gallery) -> Markup {
    // `<` can stand only inside a JSON string, where its escape means the same and ends no element.
    let replays = format!("[{}]", gallery.shown.join(",")).replace('<', "\\u003c");
    html! {
        // Safari does not focus a button that is clicked, so the keys then go to this element.
        div #replay-player tabindex="-1" { (board_and_controls()) }
        @if gallery.left_out > 0 { p.about { (counted(gallery.left_out as u64, "more game")) " did not fit in this page." } }
        script #replay-data type="application/json" { (PreEscaped(replays)) }
        script type="module" { (PreEscaped(RENDERER)) (PreEscaped(CONTROLS_SCRIPT)) }
    }
}

/// `autocomplete` is off so that a browser restores no control behind the script's back.
fn board_and_controls() -> Markup {
    html! {
        select #replay-choice aria-label="Game" autocomplete="off" {}
        p #replay-title {}
        div.stage { svg #replay-board role="img" aria-label="Board" aria-describedby="replay-keys" tabindex="0" {} }
        div.caption { div #replay-spacers aria-hidden="true" {} p #replay-caption {} }
        div.controls {
            button #replay-back aria-label="Step back" { "‹ Back" }
            button #replay-play { "Play" }
            button #replay-step aria-label="Step forward" { "Step ›" }
            div.timeline {
                input #replay-slider type="range" min="0" value="0" aria-label="Position in the game" autocomplete="off";
                output #replay-count aria-live="off" {}
            }
        }
        div.controls {
            label { "Speed " select #replay-speed autocomplete="off" { @for speed in SPEEDS { option value=(speed) selected[speed == 1.0] { (speed) "×" } } } }
            button #replay-zoom-in { "Zoom in" }
            button #replay-zoom-out { "Zoom out" }
            button #replay-moment {}
            a #replay-record {}
            span #replay-overlays {}
        }
        p #replay-keys .about { "Space plays, ← and → step, + and − zoom, and once zoomed, the arrows move the view." }
    }
}
