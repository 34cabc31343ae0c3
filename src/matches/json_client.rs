//! The client of the JSON agent protocol, which talks to a user's program for one game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::clock::{MoveClock, Timekeeper};
use super::json_messages::{
    AsText, EndMessage, MoveReply, MoveRequest, PROTOCOL_VERSION, RequestState, StartMessage,
};
use super::player_interface::{
    AgentMetrics, ExternalAgent, MAX_QUOTED_CHARS, PlayerAction, PlayerContext, interpret_reply,
};
use super::state::GameState;
use crate::model::spec::Values;
use crate::support::child::{Lease, Pool};
use crate::support::error::Result;
use crate::support::input;

/// Each metric that a program reports becomes a column, so their number and names are bounded.
const MAX_METRICS: usize = 100;
const MAX_METRIC_NAME_BYTES: usize = 100;
/// The largest magnitude of a reported number. Its sum over any game is still a valid metric value.
const MAX_METRIC_VALUE: f64 = 1e100;
/// The wait for a suspected extra reply, as a multiple of the program's mean reply time.
const EXTRA_REPLY_WAIT_FACTOR: u32 = 4;

/// One game's conversation with a program that speaks the JSON protocol.
pub struct JsonClient {
    child: Lease,
    /// Messages not yet sent. `start` waits here for the first `move`, which saves waking the
    /// program once.
    outgoing: Vec<u8>,
    /// The names of the moves so far. They are kept only in a game of two sides whose own state
    /// does not list them.
    history: Option<Vec<String>>,
    clock: Option<MoveClock>,
    timekeeper: Option<Timekeeper>,
    may_resign: bool,
    metrics: AgentMetrics,
    last_reply: Option<String>,
    /// Whether two replies in a row were equal, which suggests that a line was written twice.
    has_repeated: bool,
    has_forfeited: bool,
    /// The number of replies since the program finished loading.
    timed_replies: u32,
    /// The total time of the `timed_replies`.
    reply_time: Duration,
}

impl JsonClient {
    /// Begins a game at `start`. The program's seed is drawn from the player's stream.
    pub fn start<S: GameState>(
        pool: &Arc<Pool>,
        start: &S,
        settings: &Values,
        mut context: PlayerContext,
    ) -> Result<Self> {
        let child = Lease::new(pool, "", context.trial)?;
        let message = StartMessage {
            protocol: PROTOCOL_VERSION,
            game: S::NAME,
            seed: context.stream.child_seed(),
            params: context.world,
            settings,
            trial: context.trial,
            seat: context.seat,
        };
        let mut outgoing = Vec::new();
        queue(&mut outgoing, &message);
        let keeps_history = context.is_two_sided && !state_lists_moves(start);
        Ok(Self {
            child,
            outgoing,
            history: keeps_history.then(Vec::new),
            clock: context.clock,
            timekeeper: context.clock.map(Timekeeper::new),
            may_resign: context.is_two_sided,
            metrics: AgentMetrics::new(),
            last_reply: None,
            has_repeated: false,
            has_forfeited: false,
            timed_replies: 0,
            reply_time: Duration::ZERO,
        })
    }

    /// Sends the queued messages, and returns the name of the move in the program's reply.
    fn exchange(&mut self) -> Result<String> {
        if self.child.has_spoken_unasked() {
            let reason = "wrote more than one line in reply to a move";
            return Err(self.child.fail(reason));
        }
        let start = Instant::now();
        let limit = self.timekeeper.as_ref().map(Timekeeper::limit);
        let line = self.child.exchange(&self.outgoing, limit, take_line)?;
        if self.child.has_moved() {
            self.record_time(start.elapsed())?;
        }
        self.outgoing.clear();
        let Ok(MoveReply { chosen, metrics }) = serde_json::from_slice(&line) else {
            return Err(self.child.fail(malformed_reply_message(&line)));
        };
        self.child.note_move();
        for (name, value) in metrics.as_object().into_iter().flatten() {
            self.add_metric(name, value);
        }
        Ok(chosen.to_string())
    }

    /// Counts the time of one reply. An error means that the program has lost on time.
    fn record_time(&mut self, elapsed: Duration) -> Result<()> {
        self.timed_replies = self.timed_replies.saturating_add(1);
        self.reply_time += elapsed;
        let Some(timekeeper) = &mut self.timekeeper else {
            return Ok(());
        };
        timekeeper
            .record(elapsed)
            .map_err(|reason| self.child.fail(reason))
    }

    /// Whether the program has written more replies than it was asked for. In every later game it
    /// would then answer each position with its move for the previous one.
    fn has_extra_reply(&mut self) -> bool {
        if !self.has_repeated {
            return self.child.has_spoken_unasked();
        }
        // If the repeat was a stray line, the program is still working on the last request.
        let mean = self.reply_time / self.timed_replies.max(1);
        self.child.speaks_within(mean * EXTRA_REPLY_WAIT_FACTOR)
    }

    /// Adds one entry of a reply's `metrics` to its sum, or warns that the entry is left out.
    fn add_metric(&mut self, name: &str, value: &serde_json::Value) {
        let number = value.as_f64().or(value.as_bool().map(f64::from));
        if let Some(number) = number
            && number.abs() <= MAX_METRIC_VALUE
        {
            if let Some(sum) = self.metrics.get_mut(name) {
                *sum += number;
                return;
            }
            if self.metrics.len() < MAX_METRICS && name.len() <= MAX_METRIC_NAME_BYTES {
                self.metrics.insert(name.to_owned(), number);
                return;
            }
        }
        self.child.pool.warn_once(
            "metrics",
            format_args!(
                "reports {name:.MAX_QUOTED_CHARS$}, which is left out: `metrics` takes up to {MAX_METRICS} numbers, \
                 within ±{MAX_METRIC_VALUE:e} and with names of up to {MAX_METRIC_NAME_BYTES} bytes"
            ),
        );
    }
}

impl<S: GameState> ExternalAgent<S, S::Move> for JsonClient {
    fn choose(&mut self, game: &S) -> Result<PlayerAction<S::Move>> {
        let legal: Vec<_> = game
            .legal_moves()
            .into_iter()
            .map(|legal_move| AsText(game.move_name(legal_move)))
            .collect();
        let history = self.history.as_deref();
        let (state, moves) = match game.protocol_state() {
            Some(state) => (RequestState::Custom(state), history),
            None => (RequestState::History { moves: history }, None),
        };
        let request = MoveRequest {
            state,
            legal,
            moves,
            time: self.clock.map(|MoveClock(time)| time.as_secs_f64()),
        };
        queue(&mut self.outgoing, &request);
        let reply = self.exchange()?;
        let action = interpret_reply(game, &reply, self.may_resign, &self.child);
        self.has_forfeited = matches!(action, PlayerAction::Illegal(_));
        self.has_repeated |= self.last_reply.as_ref() == Some(&reply);
        self.last_reply = Some(reply);
        Ok(action)
    }

    fn observe(&mut self, before: &S, played: S::Move) {
        if let Some(history) = &mut self.history {
            history.push(before.move_name(played).to_string());
        }
    }

    fn has_moved(&self) -> bool {
        self.child.has_moved()
    }

    fn take_metrics(&mut self) -> AgentMetrics {
        std::mem::take(&mut self.metrics)
    }

    fn end(mut self: Box<Self>, outcome: &str, score: serde_json::Value) {
        queue(&mut self.outgoing, &EndMessage { outcome, score });
        // Replies carry no ids, so an illegal move may be the answer to an earlier position.
        if self.has_forfeited {
            self.child.dismiss(&self.outgoing);
        } else if self.has_extra_reply() {
            self.child.pool.warn_once(
                "extra reply",
                format_args!(
                    "wrote more replies than it was asked for in trial {}, so some of its moves there \
                     may have been meant for earlier positions. It was restarted; answer each move with one line",
                    self.child.trial
                ),
            );
            self.child.dismiss(&self.outgoing);
        } else {
            self.child.release(&self.outgoing);
        }
    }
}

/// Whether the game's own protocol state has a list called `moves`, as Hex's does. Sending that
/// list a second time would slow every request.
fn state_lists_moves(game: &impl GameState) -> bool {
    serde_json::to_value(game.protocol_state()).is_ok_and(|state| state["moves"].is_array())
}

/// The fault of a program that replied with `line`, as a phrase that follows the agent's name.
fn malformed_reply_message(line: &[u8]) -> String {
    let quoted: String = input::decode(line).chars().take(MAX_QUOTED_CHARS).collect();
    let hint = if quoted.starts_with('{') {
        ""
    } else {
        " (print anything else on standard error)"
    };
    format!(
        "replied {:?}, which is not JSON of the form {{\"move\": \"…\"}}{hint}",
        quoted.trim_end()
    )
}

/// Appends `message` to `outgoing` as one line of JSON.
fn queue(outgoing: &mut Vec<u8>, message: &impl Serialize) {
    serde_json::to_writer(&mut *outgoing, message).expect("messages are plain data");
    outgoing.push(b'\n');
}

/// Removes and returns the first complete line of `output` that is not blank.
fn take_line(output: &mut Vec<u8>) -> Option<Vec<u8>> {
    let leading_whitespace = output.len() - output.trim_ascii_start().len();
    output.drain(..leading_whitespace);
    let end = output.iter().position(|&byte| byte == b'\n')?;
    Some(output.drain(..=end).collect())
}
