//! `play`: one game in the terminal, or games in the browser.

mod live;
mod pacing;
mod saving;
mod terminal;
mod web;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::SystemTime;

use crate::model::experiment::{AgentSpec, PlaySetup, Playable, Roster, Seat};
use crate::model::session::Interface;
use crate::pipeline::config;
use crate::pipeline::registry::Registry;
use crate::support::console::{note, outln};
use crate::support::error::{Error, Exit, Result, unknown};
use saving::RecordSaver;
use terminal::TerminalGame;

#[derive(clap::Args)]
pub struct PlayArgs {
    /// The game: ladders, snake, checkers, hex, or another that this program adds
    game: String,
    /// The players in turn order; each is `human` or the name of an agent
    #[arg(value_name = "SEAT")]
    seats: Vec<String>,
    /// Set a parameter or an agent's setting, such as side=7 or mcts.playouts=5000
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Read parameters and agents from this config
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The random seed for the dice, the apples and the agents [default: a new seed each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play in the browser: print the page's address, and serve it until Ctrl-C
    #[arg(long)]
    web: bool,
    /// The port on 127.0.0.1 for --web [default: any free port]
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,
    /// With --web, do not start a browser
    #[arg(long, requires = "web")]
    no_open: bool,
    /// Let `save FILE` replace an existing file
    #[arg(long, conflicts_with = "web")]
    force: bool,
}

pub fn run(args: PlayArgs, registry: &Registry) -> Result<Exit> {
    let playable = find_game(&args.game, &registry.playables)?;
    let seats = fill_seats(playable, &args.seats)?;
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let roster = registry.roster_of(&playable.kind);
    let (mut setup, is_sweep) = config::play_setup(
        playable,
        &roster,
        args.config.as_deref(),
        &seats,
        &args.set,
        seed,
    )?;
    setup.adviser = adviser(playable, &roster);
    if is_sweep {
        note!("The config lists several values; this game uses the first value of each list.");
    }
    if args.seed.is_none() {
        note!("To play this game again, add --seed {seed}");
    }
    if args.web {
        web::serve(playable, setup, args.port, !args.no_open)
    } else {
        play_in_terminal(playable, &setup, args.force)
    }
}

fn play_in_terminal(playable: &Playable, setup: &PlaySetup, force: bool) -> Result<Exit> {
    let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let interface = if is_terminal {
        Interface::Terminal
    } else {
        Interface::Pipe
    };
    let mut session = (playable.start)(setup, interface)?;
    if session.real_time().is_some() {
        let exit = live::play(&mut *session, setup.has_person())?;
        outln!("{}", session.final_text());
        return Ok(exit);
    }
    let game = TerminalGame {
        session: &mut *session,
        asks_after_the_end: is_terminal && setup.has_person(),
        saver: RecordSaver::new(playable.name, force),
    };
    game.play()?;
    Ok(Exit::Done)
}

/// The agent that gives hints. It has its default settings, whatever the user set for an opponent.
/// There is none if the game names an agent that is not registered.
fn adviser(playable: &Playable, roster: &Roster) -> Option<AgentSpec> {
    let (mut setup, _) =
        config::play_setup(playable, roster, None, &[playable.adviser?], &[], 0).ok()?;
    match setup.seats.pop()? {
        Seat::Agent(agent) => Some(agent),
        Seat::Human => None,
    }
}

fn find_game<'a>(name: &str, games: &'a [Playable]) -> Result<&'a Playable> {
    let found = games
        .iter()
        .find(|game| game.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::new(unknown("game", name, games.iter().map(|game| game.name))))
}

/// The seats that the user named, followed by default seats if the game needs more.
fn fill_seats<'a>(game: &Playable, named: &'a [String]) -> Result<Vec<&'a str>> {
    if named.len() > game.max_seats {
        return Err(Error::new(format!(
            "the maximum number of players in {} is {}, but you named {}",
            game.name,
            game.max_seats,
            named.len()
        )));
    }
    if named.is_empty() {
        return Ok(game.default_seats.clone());
    }
    let mut seats: Vec<&str> = named.iter().map(String::as_str).collect();
    seats.extend(
        game.default_seats
            .iter()
            .take(game.min_seats)
            .skip(named.len()),
    );
    Ok(seats)
}

/// A seed from the clock, short enough for the user to type again.
pub fn fresh_seed() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .subsec_micros()
        .into()
}
