//! One game's conversation with an engine.

use std::sync::Arc;

use crate::arena::{self, Clock, Decision, Outsider, Seating};
use crate::child::{Lease, Pool};
use crate::error::Result;
use crate::games::hex::board::{Colour, Hexagon};
use crate::games::hex::position::Move;
use crate::games::hex::sgf::{COLOURS, SWAP};
use crate::games::hex::state::Hex;
use crate::input;
use crate::spec::Values;

pub struct Client {
    engine: Lease,
    clock: Option<Clock>,
    /// For a new child: commands that it need not know, and then those that it must.
    offers: Vec<String>,
    setup: Vec<String>,
    /// How many of the game's moves are on its board, once that has been cleared.
    told: Option<usize>,
}

impl Client {
    pub fn start(
        pool: &Arc<Pool>,
        setup: &[String],
        settings: &Values,
        seating: &Seating,
    ) -> Result<Self> {
        // MoHex has only commands of its own, and by default takes half as long again over a hard move.
        let offers = seating.clock.map_or(Vec::new(), |Clock(time)| {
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
            settings.iter().fold(line.clone(), fill).replace(char::is_control, " ")
        };
        let setup: Vec<String> = setup.iter().map(filled).collect();
        let side: usize = seating.world.get("side");
        let setup = [setup, vec![format!("boardsize {side} {side}")]].concat();
        let engine = Lease::new(pool, &[&offers[..], &setup].concat().join("\n"), seating.trial)?;
        Ok(Self { engine, clock: seating.clock, offers, setup, told: None })
    }

    /// The inner error is a refusal.
    fn offer(&mut self, command: &str) -> Result<Result<String, String>> {
        let clock = self.clock.filter(|_| command.starts_with("genmove"));
        self.engine.exchange(
            format!("{command}\n").as_bytes(),
            clock.map(Clock::allowance),
            take_reply,
        )
    }

    fn demand(&mut self, command: &str) -> Result<String> {
        let reply = self.offer(command)?;
        reply.map_err(|reason| self.engine.fail(format!("refused `{command}`: {reason:.200}")))
    }

    fn greet(&mut self) -> Result<()> {
        for command in std::mem::take(&mut self.offers) {
            _ = self.offer(&command)?;
        }
        std::mem::take(&mut self.setup)
            .iter()
            .try_for_each(|command| self.demand(command).map(drop))
    }

    /// Engines differ on what a swap does to the board, so none is ever told of one.
    fn set_board(&mut self, game: &Hex) -> Result<()> {
        self.demand("clear_board")?;
        let may_swap = game.position().has_swap_rule() && game.moves.len() < 2;
        _ = self.offer(&format!("param_game allow_swap {}", u8::from(may_swap)))?;
        Ok(())
    }
}

impl Outsider<Hex, Move> for Client {
    fn choose(&mut self, game: &Hex) -> Result<Decision<Move>> {
        if !self.engine.has_moved() {
            self.greet()?;
        }
        let has_swapped = game.moves.get(1) == Some(&Move::Swap);
        let known = self.told.filter(|&told| !has_swapped || told > 2);
        if known.is_none() {
            self.set_board(game)?;
        }
        for ply in known.unwrap_or(usize::from(has_swapped))..game.moves.len() {
            let colour = COLOURS[Colour::after(ply) as usize].to_lowercase();
            self.demand(&format!("play {colour} {}", stone(game, ply)))?;
        }
        let reply =
            self.demand(&format!("genmove {}", COLOURS[game.mover() as usize].to_lowercase()))?;
        self.engine.note_move();
        self.told = Some(game.moves.len() + 1);
        let reply = if reply.eq_ignore_ascii_case(SWAP) { "swap" } else { &reply };
        Ok(arena::judge(game, reply, true, &self.engine))
    }

    fn is_loaded(&self) -> bool {
        self.engine.has_moved()
    }

    fn end(self: Box<Self>, _: &str, _: serde_json::Value) {
        self.engine.release(&[]);
    }
}

/// The cell that a ply put a stone on.
fn stone(game: &Hex, ply: usize) -> Hexagon {
    match game.moves[ply] {
        Move::Stone(hexagon) => hexagon,
        Move::Swap => stone(game, 0).mirrored(),
    }
}

/// The first line of the next reply, which ends with a blank line. Chatter before it is dropped.
fn take_reply(output: &mut Vec<u8>) -> Option<Result<String, String>> {
    let whole = |line: &&[u8]| line.ends_with(b"\n");
    let lines = || output.split_inclusive(|&byte| byte == b'\n').take_while(whole);
    let is_chatter = |line: &&[u8]| !matches!(line, [b'=' | b'?', next, ..] if next.is_ascii_whitespace() || next.is_ascii_alphanumeric());
    let chatter: usize = lines().take_while(is_chatter).map(<[u8]>::len).sum();
    let reply: Vec<&[u8]> = lines().skip_while(is_chatter).collect();
    let end = reply.iter().position(|line| line.trim_ascii().is_empty());
    let found = end.map(|_| {
        let words = input::decode(reply[0][1..].trim_ascii());
        if reply[0][0] == b'=' { Ok(words) } else { Err(words) }
    });
    let length: usize = reply[..end.map_or(0, |end| end + 1)].iter().map(|line| line.len()).sum();
    output.drain(..chatter + length);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_found_among_chatter_however_its_bytes_arrive() {
        let said = b"=== Engine 2 ===\r\nloading\n= \r\n\r\n\n? no such cell\n\nhm\n= a1\nmore\n\n";
        for size in 1..said.len() {
            let (mut output, mut replies) = (Vec::new(), Vec::new());
            for chunk in said.chunks(size) {
                output.extend(chunk);
                replies.extend(std::iter::from_fn(|| take_reply(&mut output)));
            }
            assert_eq!(replies, [Ok("".into()), Err("no such cell".into()), Ok("a1".into())]);
        }
    }
}
