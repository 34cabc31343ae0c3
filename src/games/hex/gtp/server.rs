//! `hex gtp`: any Hex agent as an engine, on standard input and output.

use std::io::{self, BufRead};

use super::stones::Stones;
use crate::games::hex::board::{Colour, Hexagon};
use crate::games::hex::position::{MAX_SIDE, Move};
use crate::games::hex::sgf::SWAP;
use crate::matches::{Game, MoveClock, Player, PlayerAction, PlayerContext};
use crate::model::experiment::{AgentSpec, PlaySetup, Seat};
use crate::model::spec::Values;
use crate::support::console::outln;
use crate::support::error::{Error, Exit, Result};
use crate::support::input;
use crate::support::random::Stream;

const COMMANDS: [&str; 18] = [
    "boardsize",
    "clear_board",
    "final_score",
    "genmove",
    "hexgui-analyze_commands",
    "known_command",
    "list_commands",
    "name",
    "param_game",
    "play",
    "protocol_version",
    "quit",
    "reg_genmove",
    "showboard",
    "time_left",
    "time_settings",
    "undo",
    "version",
];

/// What follows `=`, or else `?`.
type Answer = Result<String, String>;

struct Server<'a> {
    setup: &'a PlaySetup,
    agent: &'a AgentSpec,
    board: Stones,
    /// The board before each move.
    earlier: Vec<Stones>,
    has_swap_rule: bool,
    clock: Option<MoveClock>,
    /// How many moves it has been asked for. Each has a stream of its own.
    asked: u64,
}

/// Serves the agent in the first seat, until `quit` or the end of input.
pub fn serve(setup: &PlaySetup) -> Result<Exit> {
    let Seat::Agent(agent) = &setup.seats[0] else {
        return Err(Error::new(
            "a person cannot be served; name an agent, such as mcts",
        ));
    };
    let board = Stones {
        side: setup.cell.get("side"),
        placed: Vec::new(),
    };
    let (has_swap_rule, clock) = (setup.cell.get("swap"), MoveClock::of(&setup.cell.values));
    let mut server = Server {
        setup,
        agent,
        board,
        earlier: Vec::new(),
        has_swap_rule,
        clock,
        asked: 0,
    };
    for line in io::stdin().lock().split(b'\n') {
        let line = input::decode(&line?).to_lowercase();
        let words: Vec<&str> = line
            .split('#')
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .collect();
        let (id, words) = match &words[..] {
            [] => continue,
            [id, rest @ ..] if id.parse::<u64>().is_ok() => (*id, rest),
            all => ("", all),
        };
        match server.answer(words) {
            Ok(answer) => outln!("={id} {answer}\n"),
            Err(reason) => outln!("?{id} {reason}\n"),
        }
        if words == ["quit"] {
            break;
        }
    }
    Ok(Exit::Done)
}

impl Server<'_> {
    fn answer(&mut self, words: &[&str]) -> Answer {
        match *words {
            ["protocol_version"] => return Ok("2".to_owned()),
            ["name"] => {
                return Ok(format!(
                    "ludometer {}",
                    self.agent.label.replace(char::is_control, " ")
                ));
            }
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ["list_commands"] => return Ok(COMMANDS.join("\n")),
            ["known_command", name] => return Ok(COMMANDS.contains(&name).to_string()),
            ["showboard"] => return Ok(format!("\n{}", self.board.laid_out(Colour::Red).text())),
            ["final_score"] => return self.final_score(),
            ["reg_genmove", name] => return Ok(spelled(self.choose(colour(name)?)?)),
            ["genmove", name] => {
                let chosen = self.choose(colour(name)?)?;
                chosen.map_or(Ok(()), |chosen| self.play(colour(name)?, chosen))?;
                return Ok(spelled(chosen));
            }
            ["quit" | "hexgui-analyze_commands"] | ["time_left", ..] | ["play", _, "resign"] => {}
            ["play", name, SWAP | "swap"] => self.play(colour(name)?, Move::Swap)?,
            ["play", name, cell] => {
                self.play(
                    colour(name)?,
                    Move::Stone(Hexagon::parse(cell, self.board.side)?),
                )?;
            }
            ["undo"] => self.board = self.earlier.pop().ok_or("cannot undo")?,
            ["clear_board"] => self.clear(self.board.side),
            ["boardsize", width, ref height @ ..] => {
                let side = width
                    .parse()
                    .ok()
                    .filter(|side| (1..=MAX_SIDE).contains(side));
                let side = side.filter(|_| height.iter().all(|&height| height == width));
                self.clear(side.ok_or(format!(
                    "unacceptable size: give equal sides from 1 to {MAX_SIDE}"
                ))?);
            }
            ["param_game", "allow_swap", flag @ ("0" | "1")] => self.has_swap_rule = flag == "1",
            ["time_settings", main, extra, moves] => self.set_clock([main, extra, moves])?,
            [name, ..] if COMMANDS.contains(&name) => return Err("syntax error".to_owned()),
            _ => return Err("unknown command".to_owned()),
        }
        Ok(String::new())
    }

    fn clear(&mut self, side: usize) {
        (self.board, self.earlier) = (
            Stones {
                side,
                placed: Vec::new(),
            },
            Vec::new(),
        );
    }

    fn play(&mut self, colour: Colour, chosen: Move) -> Result<(), String> {
        let before = self.board.clone();
        self.board
            .play(colour, chosen)
            .map_err(|reason| format!("illegal move: {reason}"))?;
        self.earlier.push(before);
        Ok(())
    }

    /// With no time for each so many moves, the main time is shared among all that a side can have.
    fn set_clock(&mut self, words: [&str; 3]) -> Result<(), String> {
        let number = |word: &str| word.parse::<f64>().ok().filter(|number| *number >= 0.0);
        let [Some(main), Some(extra), Some(moves)] = words.map(number) else {
            return Err("syntax error".to_owned());
        };
        self.clock = MoveClock::from_seconds(match (extra > 0.0, moves > 0.0) {
            (true, true) => extra / moves,
            (true, false) => 0.0,
            (false, _) => main / self.board.side.pow(2).div_ceil(2) as f64,
        });
        Ok(())
    }

    fn final_score(&self) -> Answer {
        match self.board.laid_out(Colour::Red).winner {
            Some(Colour::Red) => Ok("B+".to_owned()),
            Some(Colour::Blue) => Ok("W+".to_owned()),
            None => Err("cannot score".to_owned()),
        }
    }

    /// `None` is a resignation.
    fn choose(&mut self, mover: Colour) -> Result<Option<Move>, String> {
        let (mut game, moves) = self.board.history(mover, self.has_swap_rule);
        if game.outcome().is_some() {
            return Ok(None);
        }
        self.asked += 1;
        let stream = Stream::keyed(self.setup.seed, self.asked);
        let (side, swap) = (
            self.board.side.into(),
            game.position().has_swap_rule().into(),
        );
        let world = Values::from_iter([("side", &side), ("swap", &swap)]);
        let seating = PlayerContext::new(&world, 1, mover as usize, stream);
        let seating = PlayerContext {
            clock: self.clock,
            is_two_sided: true,
            ..seating
        };
        let decide = || -> Result<_> {
            let mut player = Player::start(self.agent, &game, seating)?;
            for played in moves {
                player.observe(&game, played);
                game.play(played);
            }
            let decision = player.choose(&game)?;
            player.end("drawn", 0.5);
            Ok(decision)
        };
        match decide() {
            Ok(PlayerAction::Illegal(reason)) => {
                Err(format!("the agent chose an illegal move: {reason}"))
            }
            Ok(decision) => Ok(decision.chosen()),
            Err(error) => Err(error.to_string().replace(char::is_control, " ")),
        }
    }
}

fn colour(name: &str) -> Result<Colour, String> {
    match name {
        "b" | "black" | "red" => Ok(Colour::Red),
        "w" | "white" | "blue" => Ok(Colour::Blue),
        _ => Err("syntax error: the colours are b and w".to_owned()),
    }
}

fn spelled(chosen: Option<Move>) -> String {
    match chosen {
        Some(Move::Stone(hexagon)) => hexagon.to_string(),
        Some(Move::Swap) => SWAP.to_owned(),
        None => "resign".to_owned(),
    }
}
