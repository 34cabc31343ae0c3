//! One game's conversation with an engine.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::connection::Connection;
use crate::games::hex::board::{Colour, Hexagon};
use crate::games::hex::position::Move;
use crate::games::hex::sgf::{COLOURS, SWAP};
use crate::games::hex::state::Hex;
use crate::matches::{
    self, ExternalAgent, MoveClock, PlayerAction, PlayerContext, ProtocolKind, Timekeeper,
};
use crate::model::spec::Values;
use crate::support::child::{Lease, Pool};
use crate::support::error::Result;

/// GTP as a protocol that outside agents can choose with `protocol = "gtp"`.
pub fn protocol() -> ProtocolKind<Hex> {
    ProtocolKind {
        name: "gtp",
        title: "GTP",
        revisions: &["GTP command ids"],
        is_setup_command,
        connect: |pool, setup, settings, seating| {
            Ok(Box::new(Client::start(pool, setup, settings, &seating)?))
        },
    }
}

/// Whether `line` is exactly one command. An engine does not answer a blank line or a comment.
fn is_setup_command(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('#') && !line.contains('\n')
}

struct Client {
    connection: Connection,
    timekeeper: Option<Timekeeper>,
    has_forfeited: bool,
    /// For a new child: commands that it need not know, and then those that it must.
    offers: Vec<String>,
    setup: Vec<String>,
    /// How many of the game's moves are on its board, once that has been cleared.
    told: Option<usize>,
}

impl Client {
    fn start(
        pool: &Arc<Pool>,
        setup: &[String],
        settings: &Values,
        seating: &PlayerContext,
    ) -> Result<Self> {
        // MoHex has only commands of its own, and by default takes half as long again over a hard move.
        let offers = seating.clock.map_or(Vec::new(), |MoveClock(time)| {
            let seconds = time.as_secs_f64();
            vec![
                format!("time_settings 0 {seconds} 1"),
                format!("param_mohex max_time {seconds}"),
                "param_mohex extend_unstable_search 0".to_owned(),
            ]
        });
        let filled = |line: &String| {
            let fill = |line: String, (name, value)| {
                line.replace(&format!("{{{name}}}"), &format!("{value}"))
            };
            settings
                .iter()
                .fold(line.clone(), fill)
                .replace(char::is_control, " ")
        };
        let setup: Vec<String> = setup.iter().map(filled).collect();
        let side: usize = seating.world.get("side");
        let setup = [setup, vec![format!("boardsize {side} {side}")]].concat();
        let engine = Lease::new(
            pool,
            &[&offers[..], &setup].concat().join("\n"),
            seating.trial,
        )?;
        Ok(Self {
            connection: Connection::new(engine),
            timekeeper: seating.clock.map(Timekeeper::new),
            has_forfeited: false,
            offers,
            setup,
            told: None,
        })
    }

    /// Sends a command that the engine may refuse.
    fn offer(&mut self, command: &str) -> Result<()> {
        self.connection.send(command, None).map(drop)
    }

    /// Sends a command whose refusal is a fault.
    fn demand(&mut self, command: &str, limit: Option<Duration>) -> Result<String> {
        let reply = self.connection.send(command, limit)?;
        let engine = &mut self.connection.engine;
        reply.map_err(|reason| engine.fail(format!("refused `{command}`: {reason:.200}")))
    }

    fn greet(&mut self) -> Result<()> {
        for command in std::mem::take(&mut self.offers) {
            self.offer(&command)?;
        }
        std::mem::take(&mut self.setup)
            .iter()
            .try_for_each(|command| self.demand(command, None).map(drop))
    }

    /// Engines differ on what a swap does to the board, so none is ever told of one.
    fn set_board(&mut self, game: &Hex) -> Result<()> {
        self.demand("clear_board", None)?;
        let may_swap = game.position().has_swap_rule() && game.moves.len() < 2;
        self.offer(&format!("param_game allow_swap {}", u8::from(may_swap)))
    }
}

impl ExternalAgent<Hex, Move> for Client {
    fn choose(&mut self, game: &Hex) -> Result<PlayerAction<Move>> {
        if self.told.is_none() {
            self.connection.open()?;
        }
        if !self.is_loaded() {
            self.greet()?;
        }
        let has_swapped = game.moves.get(1) == Some(&Move::Swap);
        let known = self.told.filter(|&told| !has_swapped || told > 2);
        if known.is_none() {
            self.set_board(game)?;
        }
        // `play` is on the clock too, or an engine could do its thinking there.
        let start = Instant::now();
        for ply in known.unwrap_or(usize::from(has_swapped))..game.moves.len() {
            let colour = COLOURS[Colour::to_move_after(ply) as usize].to_lowercase();
            self.demand(&format!("play {colour} {}", stone(game, ply)), None)?;
        }
        let genmove = format!("genmove {}", COLOURS[game.mover() as usize].to_lowercase());
        let reply = self.demand(&genmove, self.timekeeper.as_ref().map(Timekeeper::limit))?;
        let engine = &mut self.connection.engine;
        if let Some(timekeeper) = &mut self.timekeeper
            && engine.has_moved()
        {
            timekeeper
                .record(start.elapsed())
                .map_err(|reason| engine.fail(reason))?;
        }
        engine.note_move();
        self.told = Some(game.moves.len() + 1);
        let reply = if reply.eq_ignore_ascii_case(SWAP) {
            "swap"
        } else {
            &reply
        };
        let decision = matches::interpret_reply(game, reply, true, engine);
        self.has_forfeited = matches!(decision, PlayerAction::Illegal(_));
        Ok(decision)
    }

    fn is_loaded(&self) -> bool {
        self.connection.engine.has_moved()
    }

    fn end(self: Box<Self>, _: &str, _: serde_json::Value) {
        self.connection.close(self.has_forfeited);
    }
}

/// The cell that a ply put a stone on.
fn stone(game: &Hex, ply: usize) -> Hexagon {
    match game.moves[ply] {
        Move::Stone(hexagon) => hexagon,
        Move::Swap => stone(game, 0).mirrored(),
    }
}
