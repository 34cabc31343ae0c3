//! The GTP client, which lets an external Hex engine play one game of a match.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::connection::GtpConnection;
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

/// GTP as a protocol that external agents can choose with `protocol = "gtp"`.
pub fn protocol() -> ProtocolKind<Hex> {
    ProtocolKind {
        name: "gtp",
        title: "GTP",
        revisions: &["GTP command ids"],
        is_setup_command,
        connect: |pool, setup, settings, context| {
            Ok(Box::new(GtpClient::start(pool, setup, settings, &context)?))
        },
    }
}

/// Whether `line` is exactly one command. An engine does not answer a blank line or a comment.
fn is_setup_command(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('#') && !line.contains('\n')
}

/// An external engine as a player in one game.
struct GtpClient {
    connection: GtpConnection,
    timekeeper: Option<Timekeeper>,
    /// Whether the engine's last move was illegal.
    has_forfeited: bool,
    /// Commands for a newly started engine, which it may refuse.
    optional_commands: Vec<String>,
    /// Commands for a newly started engine that it must accept. They follow the optional commands.
    setup: Vec<String>,
    /// The number of the game's moves that are on the engine's board, or `None` before the board
    /// has been cleared for this game.
    moves_on_board: Option<usize>,
}

impl GtpClient {
    /// Takes an engine from the pool. Nothing is sent to it until its first move.
    fn start(
        pool: &Arc<Pool>,
        setup: &[String],
        settings: &Values,
        context: &PlayerContext,
    ) -> Result<Self> {
        let optional_commands = context.clock.map_or_else(Vec::new, time_control_commands);
        let mut setup: Vec<String> = setup
            .iter()
            .map(|line| fill_placeholders(line, settings))
            .collect();
        let side: usize = context.world.get("side");
        setup.push(format!("boardsize {side} {side}"));
        let engine = Lease::new(
            pool,
            &[&optional_commands[..], &setup].concat().join("\n"),
            context.trial,
        )?;
        Ok(Self {
            connection: GtpConnection::new(engine),
            timekeeper: context.clock.map(Timekeeper::new),
            has_forfeited: false,
            optional_commands,
            setup,
            moves_on_board: None,
        })
    }

    /// Sends a command that the engine may refuse.
    fn send_optional(&mut self, command: &str) -> Result<()> {
        self.connection.send(command, None).map(drop)
    }

    /// Sends a command and returns its answer. A refusal is an error.
    fn send_required(&mut self, command: &str, limit: Option<Duration>) -> Result<String> {
        let reply = self.connection.send(command, limit)?;
        let engine = &mut self.connection.engine;
        reply.map_err(|reason| engine.fail(format!("refused `{command}`: {reason:.200}")))
    }

    /// Sends the set-up commands to a newly started engine.
    fn send_setup(&mut self) -> Result<()> {
        for command in std::mem::take(&mut self.optional_commands) {
            self.send_optional(&command)?;
        }
        for command in std::mem::take(&mut self.setup) {
            self.send_required(&command, None)?;
        }
        Ok(())
    }

    /// Clears the engine's board and tells it whether a swap is still possible.
    fn clear_board(&mut self, game: &Hex) -> Result<()> {
        self.send_required("clear_board", None)?;
        let may_swap = game.position().has_swap_rule() && game.moves.len() < 2;
        self.send_optional(&format!("param_game allow_swap {}", u8::from(may_swap)))
    }
}

impl ExternalAgent<Hex, Move> for GtpClient {
    fn choose(&mut self, game: &Hex) -> Result<PlayerAction<Move>> {
        if self.moves_on_board.is_none() {
            self.connection.open()?;
        }
        if !self.has_moved() {
            self.send_setup()?;
        }
        // Engines disagree on what a swap does to the board, so none is ever sent one. After a swap
        // the board is cleared, and the mirrored stone is played as an ordinary move.
        let has_swapped = game.moves.get(1) == Some(&Move::Swap);
        let moves_in_sync = self
            .moves_on_board
            .filter(|&moves_on_board| !has_swapped || moves_on_board > 2);
        if moves_in_sync.is_none() {
            self.clear_board(game)?;
        }
        // The `play` commands are timed too, because an engine could otherwise think during them.
        let start = Instant::now();
        for ply in moves_in_sync.unwrap_or(usize::from(has_swapped))..game.moves.len() {
            let colour = COLOURS[Colour::to_move_after(ply) as usize].to_lowercase();
            self.send_required(&format!("play {colour} {}", stone_of_ply(game, ply)), None)?;
        }
        let genmove = format!("genmove {}", COLOURS[game.mover() as usize].to_lowercase());
        let reply =
            self.send_required(&genmove, self.timekeeper.as_ref().map(Timekeeper::limit))?;
        let engine = &mut self.connection.engine;
        if let Some(timekeeper) = &mut self.timekeeper
            && engine.has_moved()
        {
            timekeeper
                .record(start.elapsed())
                .map_err(|reason| engine.fail(reason))?;
        }
        engine.note_move();
        self.moves_on_board = Some(game.moves.len() + 1);
        let reply = if reply.eq_ignore_ascii_case(SWAP) {
            "swap"
        } else {
            &reply
        };
        let decision = matches::interpret_reply(game, reply, true, engine);
        self.has_forfeited = matches!(decision, PlayerAction::Illegal(_));
        Ok(decision)
    }

    fn has_moved(&self) -> bool {
        self.connection.engine.has_moved()
    }

    fn end(self: Box<Self>, _: &str, _: serde_json::Value) {
        self.connection.close(self.has_forfeited);
    }
}

/// The commands that tell an engine its time for each move.
fn time_control_commands(MoveClock(time): MoveClock) -> Vec<String> {
    let seconds = time.as_secs_f64();
    vec![
        format!("time_settings 0 {seconds} 1"),
        // MoHex obeys only its own commands, and by default spends 50% longer on a difficult move.
        format!("param_mohex max_time {seconds}"),
        "param_mohex extend_unstable_search 0".to_owned(),
    ]
}

/// Replaces each `{name}` in a set-up command with that setting's value, and keeps it on one line.
fn fill_placeholders(command: &str, settings: &Values) -> String {
    let mut command = command.to_owned();
    for (name, value) in settings.iter() {
        command = command.replace(&format!("{{{name}}}"), &value.to_string());
    }
    command.replace(char::is_control, " ")
}

/// The cell on which a ply put a stone. For a swap, that is the mirror image of the first stone.
fn stone_of_ply(game: &Hex, ply: usize) -> Hexagon {
    match game.moves[ply] {
        Move::Stone(hexagon) => hexagon,
        Move::Swap => stone_of_ply(game, 0).mirrored(),
    }
}
