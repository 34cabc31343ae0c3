//! A two-sided game in the terminal, with a person or an agent in each seat.

use super::bout::{Player, verdict};
use super::{Game, Outcome, Side};
use crate::console::{outln, prompt};
use crate::error::{Exit, Result};
use crate::experiment::{Seat, Sitting};

/// More would push the board off a small screen.
const MAX_LIST_LINES: usize = 7;
const LINE_WIDTH: usize = 76;

/// Plays `game` to its end, or to the end of input. The sitting has two seats, by side.
pub fn play_in_terminal<G: Game>(mut game: G, sitting: &Sitting) -> Result<Exit> {
    let mut players = Vec::new();
    for (index, seat) in sitting.seats.iter().enumerate() {
        outln!("{}: {}", G::SIDES[index], seat.name());
        players.push(match seat {
            Seat::Human => None,
            Seat::Agent(agent) => {
                Some(Player::<G>::new(agent, &sitting.cell.world, sitting.agent_stream(index))?)
            }
        });
    }
    let outcome = loop {
        outln!("\n{}\n", game.draw());
        if let Some(outcome) = game.outcome() {
            break outcome;
        }
        let side = game.to_move();
        let name = G::SIDES[side as usize];
        let choice = match &mut players[side as usize] {
            Some(player) => player.choose(&game)?,
            None => match ask(&game, name) {
                Some(chosen) => Ok(chosen),
                None => {
                    outln!("The game was left unfinished.");
                    return Ok(Exit::Done);
                }
            },
        };
        match choice {
            Ok(chosen) => {
                outln!("{name} plays {}", game.move_label(chosen));
                game.play(chosen);
            }
            Err(reason) => {
                outln!("{name} forfeits by an illegal move: {reason}");
                break Outcome::Win(side.other());
            }
        }
    };
    for (player, side) in players.into_iter().zip([Side::First, Side::Second]) {
        if let Some(player) = player {
            player.finish(side, outcome);
        }
    }
    outln!("{}", verdict::<G>(outcome));
    Ok(Exit::Done)
}

/// Asks until the move is legal. `None` is the end of input, or a wish to stop.
fn ask<G: Game>(game: &G, name: &str) -> Option<G::Move> {
    loop {
        let text = prompt(&format!("{name} to move: "))?;
        if text.eq_ignore_ascii_case("quit") {
            return None;
        }
        match game.parse_move(&text) {
            Ok(chosen) => return Some(chosen),
            Err(_) if text.is_empty() => {}
            Err(reason) => outln!("Illegal move: {reason}"),
        }
        outln!("{}", listing(game));
    }
}

fn listing<G: Game>(game: &G) -> String {
    let mut lines = vec!["Legal moves:".to_owned()];
    for label in game.legal_moves().into_iter().map(|each| game.move_label(each)) {
        match lines.last_mut().filter(|line| line.len() + label.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(" {label},"),
            None => lines.push(format!("{label},")),
        }
    }
    if lines.len() > MAX_LIST_LINES {
        lines.splice(MAX_LIST_LINES.., ["and more".to_owned()]);
    }
    lines.join("\n").trim_end_matches(',').to_owned()
}
