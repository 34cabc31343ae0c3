//! The agent protocol: one game's conversation with a user's program.

use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::child::{Lease, Pool};
use crate::error::Result;
use crate::random::Stream;
use crate::spec::{Value, Values};

const PROTOCOL: u32 = 1;
const QUOTED_CHARS: usize = 120;

/// One game, from `start` to [`end`](Self::end). Dropped before the end, it stops the program.
pub struct Session {
    child: Lease,
    /// Messages not yet sent. `start` waits here for the first `move`, which saves a wake-up.
    outgoing: Vec<u8>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "start")]
struct Start<'a> {
    protocol: u32,
    game: &'a str,
    seed: u32,
    params: &'a Values,
    settings: &'a Values,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "move")]
struct Request<S, L> {
    state: S,
    legal: L,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "end")]
struct End<'a, S> {
    outcome: &'a str,
    score: S,
}

/// Sent as its text, with no string made on the way.
pub struct Spelled<T>(pub T);

impl<T: Display> Serialize for Spelled<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Deserialize)]
struct Reply {
    #[serde(rename = "move")]
    chosen: Value,
}

impl Session {
    /// Begins a game, with a seed for the program drawn from the agent's `stream`.
    pub fn start(
        pool: &Arc<Pool>,
        game: &str,
        params: &Values,
        settings: &Values,
        stream: &mut Stream,
    ) -> Result<Self> {
        let mut session = Self { child: pool.lease()?, outgoing: Vec::new() };
        let seed = stream.child_seed();
        session.queue(&Start { protocol: PROTOCOL, game, seed, params, settings });
        Ok(session)
    }

    /// The move that the program names, which the game must still judge.
    /// An error is a broken program, and should fail the trial.
    pub fn ask(&mut self, state: &impl Serialize, legal: &impl Serialize) -> Result<String> {
        self.queue(&Request { state, legal });
        let line = self.child.exchange(&self.outgoing)?;
        self.outgoing.clear();
        match serde_json::from_slice::<Reply>(&line) {
            Ok(reply) => Ok(reply.chosen.to_string()),
            Err(_) => {
                let said: String = crate::input::decode(&line).chars().take(QUOTED_CHARS).collect();
                Err(self.child.fail(format!(
                    "replied {:?}, which is not JSON of the form {{\"move\": \"…\"}} \
                     (print anything else on standard error)",
                    said.trim_end()
                )))
            }
        }
    }

    /// Tells the user why a reply loses the game.
    pub fn reject(&self, reason: &str) {
        let reason: String = reason.chars().take(2 * QUOTED_CHARS).collect();
        self.child.complain(format!("forfeits a game by an illegal move: {reason}"));
    }

    /// Ends the game, and frees the program for another.
    pub fn end(mut self, outcome: &str, score: impl Serialize) {
        self.queue(&End { outcome, score });
        self.child.release(&self.outgoing);
    }

    fn queue(&mut self, message: &impl Serialize) {
        serde_json::to_writer(&mut self.outgoing, message).expect("messages are plain data");
        self.outgoing.push(b'\n');
    }
}
