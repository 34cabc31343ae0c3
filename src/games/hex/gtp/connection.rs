//! Sending an engine the commands of one game, and matching each reply to its command.

use std::cell::Cell;
use std::time::Duration;

use super::reply::Reply;
use crate::support::child::Lease;
use crate::support::error::Result;

/// The id of each game's first command, whose reply shows whether the engine repeats ids.
const FIRST_ID: u64 = 1;

pub struct Connection {
    pub engine: Lease,
    /// `None` for an engine that does not repeat ids, and so is sent none.
    next_id: Option<u64>,
    /// Whether the engine has sent a reply that answered no command.
    has_stray_reply: bool,
}

impl Connection {
    pub fn new(engine: Lease) -> Self {
        Self {
            engine,
            next_id: Some(FIRST_ID),
            has_stray_reply: false,
        }
    }

    /// Finds out whether the engine repeats ids. GTP requires that, but small engines often do not.
    pub fn open(&mut self) -> Result<()> {
        self.send("protocol_version", None).map(drop)
    }

    /// Gives the engine's answer, or as the inner error its refusal. A `limit` takes the place of
    /// the agent's `timeout`.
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
            while let Some(reply) = Reply::take(output) {
                if answers(&reply, id, command) {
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

    /// Frees the engine for another game, or stops it if it may be out of step.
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
        self.engine.pool.complain(
            "stray reply",
            format_args!(
                "was sent `{command}` in trial {}, and gave a reply that is not to that command. \
                 Such a reply is ignored, and the engine is restarted after the game",
                self.engine.trial
            ),
        );
    }
}

/// Whether `reply` can be the one to `command`, which was sent with `id`.
fn answers(reply: &Reply, id: Option<u64>, command: &str) -> bool {
    match (id, reply.id) {
        (_, Some(_)) => reply.id == id,
        // Some engines leave the id out of a refusal.
        (Some(id), None) => id == FIRST_ID || reply.answer.is_err(),
        // An empty reply is to the `play` before, since `genmove` gives a move.
        (None, None) => !(command.starts_with("genmove") && reply.answer.as_deref() == Ok("")),
    }
}
