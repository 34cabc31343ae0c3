//! `play --web`: a game in the browser.
//!
//! The game and its agents run on the main thread, in `host`. The threads of the `server` never touch
//! them. They hand out the latest state from the `exchange`, and leave the page's actions there, so
//! the page is answered however long an agent thinks.

mod exchange;
mod host;
mod messages;
mod server;

use std::sync::Arc;

use crate::model::experiment::{PlaySetup, Playable};
use crate::model::session::Interface;
use crate::support::console::{note, outln};
use crate::support::error::{Exit, Result};
use crate::support::{interrupt, panics};
use exchange::Exchange;
use host::Host;

/// Serves games until Ctrl-C. With no `port`, any free one is used.
pub fn serve(
    playable: &Playable,
    mut setup: PlaySetup,
    port: Option<u16>,
    opens_browser: bool,
) -> Result<Exit> {
    panics::install();
    interrupt::watch("Stopped.");
    let exchange = Arc::new(Exchange::default());
    // The first game begins before the server does, so that bad settings are an ordinary error.
    let mut session = (playable.start)(&setup, Interface::Browser)?;
    let mut host = Host::new(playable, &setup, &mut *session, &exchange);
    let address = server::start(port, playable.name, Arc::clone(&exchange))?;
    outln!("{address}");
    note!("Open that address to play. Press Ctrl-C to stop.");
    if opens_browser && let Err(error) = open::that_detached(&address) {
        note!("No browser could be started: {error}");
    }
    let mut request = host.run(&mut *session);
    drop(session);
    while let Some(new_game) = request {
        setup.seed = setup.seed.wrapping_add(1);
        if new_game.swaps_sides {
            setup.seats.reverse();
        }
        request = match (playable.start)(&setup, Interface::Browser) {
            Ok(mut session) => {
                host.begin_next_game(&mut *session, setup.seed);
                host.run(&mut *session)
            }
            Err(error) => host.report_failed_start(&error),
        };
    }
    Ok(Exit::Interrupted)
}
