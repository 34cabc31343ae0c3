//! `ludometer play ladders`: a race in the terminal, with a person or an agent in each seat.

mod player;

use super::board::graph::Piece;
use super::model::{Move, Status};
use super::policy::Policy;
use super::rules::MAX_PLAYERS;
use super::setup::{Setup, with_params};
use super::state::{Game, roll_die, roll_for_start};
use super::text::{self, seat_name};
use crate::console::{outln, output_error, prompt};
use crate::error::{Exit, Result};
use crate::experiment::{Playable, Sitting};
use crate::random::Stream;
use crate::spec::{AgentKind, Kind};
use player::{Player, Reply};

pub(super) const PLAYABLE: Playable = Playable {
    name: "ladders",
    kind,
    default_seats: &["human", "optimal"],
    min_seats: 1,
    max_seats: MAX_PLAYERS,
    play,
};

fn kind() -> Kind {
    with_params(Kind::new("ladders.race", "Snakes and ladders"), 1, ["rolled", "fixed"])
        .agent(AgentKind::new("optimal", "Takes the forks that need the fewest turns on average"))
        .agent(AgentKind::new("greedy", "Ends each roll as near the goal as it can"))
        .agent(AgentKind::new("random", "Takes forks at random"))
}

/// How a game ended.
enum Verdict {
    Won(usize),
    Hopeless,
    Abandoned,
}

fn play(sitting: &Sitting) -> Result<Exit> {
    // Choosing at random rules out no move, so this setup serves people and programs too.
    let setup = Setup::read(&sitting.cell, Policy::Random)?;
    let mut table = Table { setup, players: Vec::new(), dice: sitting.world() };
    for seat in 0..sitting.seats.len().max(sitting.cell.get("players")) {
        let (player, name) = Player::seated(sitting, seat)?;
        outln!("{}: {name}", seat_name(seat));
        table.players.push(player);
    }
    let first =
        if sitting.cell.get::<&str>("order") == "rolled" { table.roll_for_start() } else { 0 };
    let mut game = Game::new(table.setup.allowed.start, table.players.len(), first);
    let verdict = table.play_out(&mut game)?;
    if !matches!(verdict, Verdict::Abandoned) {
        table.show(&game);
        for (seat, player) in table.players.into_iter().enumerate() {
            player.leave(matches!(verdict, Verdict::Won(winner) if winner == seat));
        }
    }
    match verdict {
        Verdict::Won(seat) => outln!("{} wins", seat_name(seat)),
        Verdict::Hopeless => outln!("Nobody can reach the goal, so nobody wins."),
        Verdict::Abandoned => outln!("The game was left unfinished."),
    }
    Ok(Exit::Done)
}

struct Table {
    setup: Setup,
    players: Vec<Player>,
    dice: Stream,
}

impl Table {
    fn roll_for_start(&mut self) -> usize {
        let first = roll_for_start(self.players.len(), &mut self.dice, |rolls| {
            let rolls: Vec<_> =
                rolls.iter().map(|&(seat, die)| format!("{} {die}", seat_name(seat))).collect();
            outln!("Rolling to start: {}", rolls.join(", "));
        });
        outln!("{} starts", seat_name(first));
        first
    }

    fn play_out(&mut self, game: &mut Game) -> Result<Verdict> {
        while !game.is_hopeless(|seat, state| self.players[seat].is_stuck(&self.setup, state)) {
            let (seat, name) = (game.mover, seat_name(game.mover));
            if matches!(self.players[seat], Player::Forfeited) {
                game.pass();
                continue;
            }
            if output_error().is_some() || !self.waits_for_roll(game) {
                return Ok(Verdict::Abandoned);
            }
            let (die, pieces) =
                (roll_die(&mut self.dice, self.setup.rules.faces), self.pieces(game));
            match self.players[seat].walk(&self.setup, &pieces, seat, die)? {
                Reply::Quit => return Ok(Verdict::Abandoned),
                Reply::Illegal(reason) => {
                    outln!("{name} forfeits by an illegal move: {reason}");
                    std::mem::replace(&mut self.players[seat], Player::Forfeited).leave(false);
                    if let Some(winner) = self.last_seated() {
                        return Ok(Verdict::Won(winner));
                    }
                }
                Reply::Made(walk) => {
                    outln!("{name} rolls {}: {}", walk.pips(), walk.tell(&self.setup.board));
                    let to = self.setup.board.state(walk.rest.piece);
                    let model = self.players[seat].model(&self.setup);
                    game.advance(model, die, Move { to, wait: walk.rest.wait, chance: 1.0 });
                    if model.status(to) == Status::Won {
                        return Ok(Verdict::Won(seat));
                    }
                }
            }
        }
        Ok(Verdict::Hopeless)
    }

    /// Lets a person see the board and throw the die. False if they would rather stop.
    fn waits_for_roll(&self, game: &Game) -> bool {
        if !matches!(self.players[game.mover], Player::Human) {
            return true;
        }
        self.show(game);
        let question = format!("{} to roll (Enter, or quit): ", seat_name(game.mover));
        prompt(&question).is_some_and(|answer| !answer.eq_ignore_ascii_case("quit"))
    }

    /// The one seat that has not forfeited, if there is just one.
    fn last_seated(&self) -> Option<usize> {
        let mut seated = (0..self.players.len())
            .filter(|&seat| !matches!(self.players[seat], Player::Forfeited));
        seated.next().filter(|_| seated.next().is_none())
    }

    fn pieces(&self, game: &Game) -> Vec<Piece> {
        game.states[..self.players.len()]
            .iter()
            .map(|&state| self.setup.board.piece(state))
            .collect()
    }

    fn show(&self, game: &Game) {
        outln!("\n{}\n", text::draw(&self.setup.board, &self.pieces(game)));
    }
}
