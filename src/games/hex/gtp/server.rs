//! The command `hex gtp`, which serves any Hex agent as a GTP engine on standard input and output.

use std::io::{self, BufRead};

use super::stones::GtpBoard;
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

/// The commands that the server supports.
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

/// The text of a reply: a success, which follows `=`, or a refusal, which follows `?`.
type GtpAnswer = Result<String, String>;

/// The state of a GTP session.
struct GtpServer<'a> {
    setup: &'a PlaySetup,
    agent: &'a AgentSpec,
    board: GtpBoard,
    /// The board before each move, for `undo`.
    undo_stack: Vec<GtpBoard>,
    has_swap_rule: bool,
    clock: Option<MoveClock>,
    /// The number of moves generated so far. Each has its own random stream.
    moves_generated: u64,
}

/// Serves the agent in the first seat, until `quit` or the end of input.
pub fn serve(setup: &PlaySetup) -> Result<Exit> {
    let Seat::Agent(agent) = &setup.seats[0] else {
        return Err(Error::new(
            "a human cannot act as a GTP engine; name an agent, such as mcts",
        ));
    };
    let board = GtpBoard {
        side: setup.cell.get("side"),
        placed: Vec::new(),
    };
    let has_swap_rule = setup.cell.get("swap");
    let clock = MoveClock::of(agent, &setup.cell.values);
    let mut server = GtpServer {
        setup,
        agent,
        board,
        undo_stack: Vec::new(),
        has_swap_rule,
        clock,
        moves_generated: 0,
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

impl GtpServer<'_> {
    /// Carries out one command, given as its name and arguments.
    fn answer(&mut self, words: &[&str]) -> GtpAnswer {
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
            ["showboard"] => return Ok(format!("\n{}", self.board.to_game(Colour::Red).text())),
            ["final_score"] => return self.final_score(),
            ["reg_genmove", name] => return Ok(format_move(self.choose(parse_colour(name)?)?)),
            ["genmove", name] => {
                let mover = parse_colour(name)?;
                let chosen = self.choose(mover)?;
                if let Some(chosen) = chosen {
                    self.play(mover, chosen)?;
                }
                return Ok(format_move(chosen));
            }
            ["quit" | "hexgui-analyze_commands"] | ["time_left", ..] | ["play", _, "resign"] => {}
            ["play", name, SWAP | "swap"] => self.play(parse_colour(name)?, Move::Swap)?,
            ["play", name, cell] => {
                self.play(
                    parse_colour(name)?,
                    Move::Stone(Hexagon::parse(cell, self.board.side)?),
                )?;
            }
            ["undo"] => self.board = self.undo_stack.pop().ok_or("cannot undo")?,
            ["clear_board"] => self.clear(self.board.side),
            ["boardsize", width, ref heights @ ..] => self.clear(parse_side(width, heights)?),
            ["param_game", "allow_swap", flag @ ("0" | "1")] => self.has_swap_rule = flag == "1",
            ["time_settings", main, overtime, moves] => self.set_clock([main, overtime, moves])?,
            [name, ..] if COMMANDS.contains(&name) => return Err("syntax error".to_owned()),
            _ => return Err("unknown command".to_owned()),
        }
        Ok(String::new())
    }

    /// Starts a new game on an empty board.
    fn clear(&mut self, side: usize) {
        self.board = GtpBoard {
            side,
            placed: Vec::new(),
        };
        self.undo_stack.clear();
    }

    fn play(&mut self, colour: Colour, chosen: Move) -> Result<(), String> {
        let before = self.board.clone();
        self.board
            .play(colour, chosen)
            .map_err(|reason| format!("illegal move: {reason}"))?;
        self.undo_stack.push(before);
        Ok(())
    }

    /// Sets the time for each move from the arguments of `time_settings`: the main time, the
    /// overtime, and the moves in each overtime period. Without overtime, the main time is divided
    /// by the largest number of moves that a side can make.
    fn set_clock(&mut self, words: [&str; 3]) -> Result<(), String> {
        let number = |word: &str| word.parse::<f64>().ok().filter(|number| *number >= 0.0);
        let [Some(main), Some(overtime), Some(moves)] = words.map(number) else {
            return Err("syntax error".to_owned());
        };
        self.clock = MoveClock::from_seconds(match (overtime > 0.0, moves > 0.0) {
            (true, true) => overtime / moves,
            (true, false) => 0.0,
            (false, _) => main / self.board.side.pow(2).div_ceil(2) as f64,
        });
        Ok(())
    }

    fn final_score(&self) -> GtpAnswer {
        match self.board.to_game(Colour::Red).winner {
            Some(Colour::Red) => Ok("B+".to_owned()),
            Some(Colour::Blue) => Ok("W+".to_owned()),
            None => Err("cannot score".to_owned()),
        }
    }

    /// Asks the agent for a move for `mover`. `None` is a resignation.
    fn choose(&mut self, mover: Colour) -> Result<Option<Move>, String> {
        let (mut game, moves) = self.board.history(mover, self.has_swap_rule);
        if game.outcome().is_some() {
            return Ok(None);
        }
        self.moves_generated += 1;
        let stream = Stream::keyed(self.setup.seed, self.moves_generated);
        let side = self.board.side.into();
        let swap = game.position().has_swap_rule().into();
        let world = Values::from_iter([("side", &side), ("swap", &swap)]);
        let context = PlayerContext::new(&world, 1, mover as usize, stream);
        let context = PlayerContext {
            clock: self.clock,
            is_two_sided: true,
            ..context
        };
        let decide = || -> Result<_> {
            let mut player = Player::start(self.agent, &game, context)?;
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

/// Parses the arguments of `boardsize`. The height is optional, and must equal the width.
fn parse_side(width: &str, heights: &[&str]) -> Result<usize, String> {
    let is_square = heights.iter().all(|&height| height == width);
    match width.parse() {
        Ok(side) if is_square && (1..=MAX_SIDE).contains(&side) => Ok(side),
        _ => Err(format!(
            "unacceptable size: give equal sides from 1 to {MAX_SIDE}"
        )),
    }
}

fn parse_colour(name: &str) -> Result<Colour, String> {
    match name {
        "b" | "black" | "red" => Ok(Colour::Red),
        "w" | "white" | "blue" => Ok(Colour::Blue),
        _ => Err("syntax error: the colours are b and w".to_owned()),
    }
}

/// A move as GTP writes it. `None` is a resignation.
fn format_move(chosen: Option<Move>) -> String {
    match chosen {
        Some(Move::Stone(hexagon)) => hexagon.to_string(),
        Some(Move::Swap) => SWAP.to_owned(),
        None => "resign".to_owned(),
    }
}
