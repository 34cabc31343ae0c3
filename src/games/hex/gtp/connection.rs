//! Sends one game's commands to a GTP engine, and matches each reply to its command.

use std::cell::Cell;
use std::time::Duration;

use super::reply::GtpReply;
use crate::support::child::Lease;
use crate::support::error::Result;

/// The id of each game's first command, whose reply shows whether the engine echoes ids.
const FIRST_ID: u64 = 1;

/// The link to an engine's process for one game.
pub struct GtpConnection {
    pub engine: Lease,
    /// The id for the next command, or `None` for an engine that does not echo ids and so is sent
    /// none.
    next_id: Option<u64>,
    /// Whether the engine has sent a reply that answered no command.
    has_stray_reply: bool,
}

impl GtpConnection {
    pub fn new(engine: Lease) -> Self {
        Self {
            engine,
            next_id: Some(FIRST_ID),
            has_stray_reply: false,
        }
    }

    /// Finds out whether the engine echoes ids. GTP requires that, but small engines often do not.
    pub fn open(&mut self) -> Result<()> {
        self.send("protocol_version", None).map(drop)
    }

    /// Sends a command and waits for its reply. The inner error is the engine's refusal, and the
    /// outer error is a failure of the process. A `limit` replaces the agent's `timeout`.
    pub fn send(
        &mut self,
        command: &str,
        limit: Option<Duration>,
    ) -> Result<Result<String, String>> {
        let id = self.next_id;
        let line = match id {
            Some(id) => format!("{id} {command}\n"),
            None => format!("{command}\n"),
        };
        let has_stray_reply = Cell::new(false);
        let reply = self.engine.exchange(line.as_bytes(), limit, |output| {
            while let Some(reply) = GtpReply::take(output) {
                if is_reply_to(&reply, id, command) {
                    return Some(reply);
                }
                has_stray_reply.set(true);
            }
            None
        });
        if has_stray_reply.get() {
            self.note_stray_reply(command);
        }
        let reply = reply?;
        let has_ids = id != Some(FIRST_ID) || reply.id.is_some();
        self.next_id = if has_ids { id.map(|id| id + 1) } else { None };
        Ok(reply.answer)
    }

    /// Returns the engine to the pool, or stops it if its replies may be out of step with the
    /// commands.
    pub fn close(self, has_forfeited: bool) {
        // Without ids, an illegal move may be the answer to an earlier command.
        if self.has_stray_reply || (has_forfeited && self.next_id.is_none()) {
            self.engine.dismiss(&[]);
        } else {
            self.engine.release(&[]);
        }
    }

    fn note_stray_reply(&mut self, command: &str) {
        self.has_stray_reply = true;
        self.engine.pool.warn_once(
            "stray reply",
            format_args!(
                "was sent `{command}` in trial {}, and gave a reply that does not match that command. \
                 Such a reply is ignored, and the engine is restarted after the game",
                self.engine.trial
            ),
        );
    }
}

/// Whether `reply` can be the one to `command`, which was sent with `id`.
fn is_reply_to(reply: &GtpReply, id: Option<u64>, command: &str) -> bool {
    match (id, reply.id) {
        (_, Some(_)) => reply.id == id,
        // Some engines leave the id out of a refusal.
        (Some(id), None) => id == FIRST_ID || reply.answer.is_err(),
        // `genmove` always gives a move, so an empty reply belongs to the preceding `play`.
        (None, None) => !(command.starts_with("genmove") && reply.answer.as_deref() == Ok("")),
    }
}
