//! The agent protocol: one game's conversation with a user's program.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize, Serializer};

use super::clock::{MoveClock, Timekeeper};
use super::game::GameState;
use super::seating::{AgentMetrics, ExternalAgent, PlayerAction, PlayerContext};
use crate::model::spec::{Value, Values};
use crate::support::child::{Lease, Pool};
use crate::support::error::Result;

const PROTOCOL: u32 = 1;
const QUOTED_CHARS: usize = 120;
const MAX_NUMBERS: usize = 100;
const MAX_NAME_BYTES: usize = 100;
/// Summed over any game, it stays within what a metric may be.
const MAX_NUMBER: f64 = 1e100;
/// How many of its mean reply times a program is given to show that it has a reply too many.
const REPLY_TIMES_TO_LISTEN: u32 = 4;

pub struct JsonClient {
    child: Lease,
    /// Messages not yet sent. `start` waits here for the first `move`, which saves a wake-up.
    outgoing: Vec<u8>,
    /// The names of the moves so far, for a game whose own state leaves them out.
    history: Option<Vec<String>>,
    clock: Option<MoveClock>,
    timekeeper: Option<Timekeeper>,
    may_resign: bool,
    numbers: AgentMetrics,
    last_reply: Option<String>,
    /// Whether a reply was the same as the one before it, as a line that was written twice is.
    has_repeated: bool,
    has_forfeited: bool,
    /// The number of replies that came once the program had loaded, and their total time.
    timed_replies: u32,
    reply_time: Duration,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "start")]
struct Start<'a> {
    protocol: u32,
    game: &'a str,
    seed: u32,
    params: &'a Values,
    settings: &'a Values,
    trial: u64,
    seat: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "move")]
struct Request<'a, S, L> {
    state: S,
    legal: L,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
}

#[derive(Serialize)]
struct History<'a> {
    moves: Option<&'a [String]>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "end")]
struct End<'a> {
    outcome: &'a str,
    score: serde_json::Value,
}

/// Sent as its text, with no string made on the way.
pub struct AsText<T>(pub T);

impl<T: Display> Serialize for AsText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Deserialize)]
struct Reply {
    #[serde(rename = "move")]
    chosen: Value,
    /// Anything may stand here, since a reply could always have keys of its own.
    #[serde(default)]
    metrics: serde_json::Value,
}

impl JsonClient {
    /// Begins a game, with a seed for the program drawn from the agent's stream.
    pub fn start<S: GameState>(
        pool: &Arc<Pool>,
        settings: &Values,
        PlayerContext {
            world: params,
            trial,
            seat,
            mut stream,
            clock,
            is_two_sided,
        }: PlayerContext,
    ) -> Result<Self> {
        let child = Lease::new(pool, "", trial)?;
        let (seed, game, mut outgoing) = (stream.child_seed(), S::NAME, Vec::new());
        queue(
            &mut outgoing,
            &Start {
                protocol: PROTOCOL,
                game,
                seed,
                params,
                settings,
                trial,
                seat,
            },
        );
        let history = is_two_sided.then(Vec::new);
        Ok(Self {
            child,
            outgoing,
            history,
            clock,
            may_resign: is_two_sided,
            numbers: AgentMetrics::new(),
            last_reply: None,
            timekeeper: clock.map(Timekeeper::new),
            has_repeated: false,
            has_forfeited: false,
            timed_replies: 0,
            reply_time: Duration::ZERO,
        })
    }

    /// Sends what is queued, and gives the move that the program names.
    fn reply(&mut self) -> Result<String> {
        if self.child.has_spoken_unasked() {
            return Err(self
                .child
                .fail("wrote more than the one line that a move is answered with"));
        }
        let (start, limit) = (
            Instant::now(),
            self.timekeeper.as_ref().map(Timekeeper::limit),
        );
        let line = self.child.exchange(&self.outgoing, limit, take_line)?;
        if self.child.has_moved() {
            self.record_time(start.elapsed())?;
        }
        self.outgoing.clear();
        let Ok(Reply { chosen, metrics }) = serde_json::from_slice(&line) else {
            let said: String = crate::support::input::decode(&line)
                .chars()
                .take(QUOTED_CHARS)
                .collect();
            let hint = match said.starts_with('{') {
                true => "",
                false => " (print anything else on standard error)",
            };
            return Err(self.child.fail(format!(
                "replied {:?}, which is not JSON of the form {{\"move\": \"…\"}}{hint}",
                said.trim_end()
            )));
        };
        self.child.note_move();
        for (name, value) in metrics.as_object().into_iter().flatten() {
            self.add(name, value.as_f64().or(value.as_bool().map(f64::from)));
        }
        Ok(chosen.to_string())
    }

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

    /// Whether the program has written more replies than it was asked for. It would then answer
    /// each position with its move for the one before, in every later game.
    fn has_extra_reply(&mut self) -> bool {
        if !self.has_repeated {
            return self.child.has_spoken_unasked();
        }
        // If the repeat was a stray line, the program is still working on the last request.
        let mean = self.reply_time / self.timed_replies.max(1);
        self.child.speaks_within(mean * REPLY_TIMES_TO_LISTEN)
    }

    fn add(&mut self, name: &str, number: Option<f64>) {
        let has_room = self.numbers.len() < MAX_NUMBERS && name.len() <= MAX_NAME_BYTES;
        match (number.filter(|number| number.abs() <= MAX_NUMBER), self.numbers.get_mut(name)) {
            (Some(number), Some(sum)) => *sum += number,
            (Some(number), None) if has_room => _ = self.numbers.insert(name.to_owned(), number),
            _ => self.child.pool.complain(
                "metrics",
                format_args!(
                    "reports {name:.QUOTED_CHARS$}, which is left out: `metrics` takes up to {MAX_NUMBERS} numbers, \
                     within ±{MAX_NUMBER:e} and with names of up to {MAX_NAME_BYTES} bytes"
                ),
            ),
        }
    }
}

impl<S: GameState> ExternalAgent<S, S::Move> for JsonClient {
    fn choose(&mut self, game: &S) -> Result<PlayerAction<S::Move>> {
        let legal: Vec<_> = game
            .legal_moves()
            .into_iter()
            .map(|each| AsText(game.move_name(each)))
            .collect();
        let (moves, time) = (
            self.history.as_deref(),
            self.clock.map(|clock| clock.0.as_secs_f64()),
        );
        match game.protocol_state() {
            Some(state) => queue(
                &mut self.outgoing,
                &Request {
                    state,
                    legal,
                    moves,
                    time,
                },
            ),
            None => {
                let state = History { moves };
                queue(
                    &mut self.outgoing,
                    &Request {
                        state,
                        legal,
                        moves,
                        time,
                    },
                );
            }
        }
        let reply = self.reply()?;
        let decision = interpret_reply(game, &reply, self.may_resign, &self.child);
        self.has_forfeited = matches!(decision, PlayerAction::Illegal(_));
        self.has_repeated |= self.last_reply.as_ref() == Some(&reply);
        self.last_reply = Some(reply);
        Ok(decision)
    }

    fn observe(&mut self, before: &S, played: S::Move) {
        self.history
            .iter_mut()
            .for_each(|moves| moves.push(before.move_name(played).to_string()));
    }

    fn is_loaded(&self) -> bool {
        self.child.has_moved()
    }

    fn take_numbers(&mut self) -> AgentMetrics {
        std::mem::take(&mut self.numbers)
    }

    fn end(mut self: Box<Self>, outcome: &str, score: serde_json::Value) {
        queue(&mut self.outgoing, &End { outcome, score });
        // Replies carry no ids, so an illegal move may be the answer to an earlier position.
        if self.has_forfeited {
            self.child.dismiss(&self.outgoing);
        } else if self.has_extra_reply() {
            self.child.pool.complain(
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

/// What a program's `reply` comes to. The user is told of its first illegal move.
pub fn interpret_reply<S: GameState>(
    game: &S,
    reply: &str,
    may_resign: bool,
    child: &Lease,
) -> PlayerAction<S::Move> {
    match game.parse_reply(reply) {
        Ok(chosen) => PlayerAction::Move(chosen),
        Err(_) if may_resign && reply.trim().eq_ignore_ascii_case("resign") => PlayerAction::Resign,
        Err(reason) => {
            let complaint = format_args!(
                "forfeits a game by an illegal move, `{:.QUOTED_CHARS$}` in trial {}: {reason:.240}",
                reply.escape_debug().to_string(),
                child.trial
            );
            child.pool.complain("illegal move", complaint);
            PlayerAction::Illegal(reason)
        }
    }
}

fn queue(outgoing: &mut Vec<u8>, message: &impl Serialize) {
    serde_json::to_writer(&mut *outgoing, message).expect("messages are plain data");
    outgoing.push(b'\n');
}

/// The next line that is not blank.
fn take_line(output: &mut Vec<u8>) -> Option<Vec<u8>> {
    output.drain(..output.len() - output.trim_ascii_start().len());
    let end = output.iter().position(|&byte| byte == b'\n')?;
    Some(output.drain(..=end).collect())
}
