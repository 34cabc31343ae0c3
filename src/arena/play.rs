//! `play`: what a game offers at the terminal, and how any game of two sides is played there.

use super::game::{Game, GameState};
use super::matches::Match;
use super::person::Question;
use super::player::{Decision, Player};
use super::referee;
use crate::console::outln;
use crate::error::{Exit, Result};
use crate::experiment::{AgentSpec, Cell, Experiment};
use crate::random::Stream;
use crate::spec::Kind;

/// A game that `ludometer play` offers.
pub struct Playable {
    pub name: &'static str,
    /// Its parameters can be set and its agents seated. Treatments are left at their defaults.
    pub kind: Kind,
    /// Who plays where the user names nobody. Where the user names fewer seats than `min_seats`,
    /// the rest come from here.
    pub default_seats: Vec<&'static str>,
    pub min_seats: usize,
    pub max_seats: usize,
    /// Plays one game, ending with a line such as `Red wins`. The end of input is no error.
    pub play: fn(&PlaySetup) -> Result<Exit>,
}

/// A game about to be played in the terminal.
pub struct PlaySetup {
    pub cell: Cell,
    /// In turn order.
    pub seats: Vec<Seat>,
    pub seed: u64,
}

pub enum Seat {
    Human,
    Agent(AgentSpec),
}

impl Playable {
    pub fn two_sided<G: Game>() -> Self {
        Self {
            name: G::NAME,
            kind: Match::<G>::kind(),
            default_seats: vec!["human", G::OPPONENT],
            min_seats: 2,
            max_seats: 2,
            play: play_two_sided::<G>,
        }
    }
}

impl PlaySetup {
    pub fn world(&self) -> Stream {
        Stream::keyed(self.seed, 0)
    }

    pub fn agent_stream(&self, seat: usize) -> Stream {
        Stream::keyed(self.seed, 1 + seat as u64)
    }

    /// Whoever has `seat`. If that is a person, they are asked with `question`.
    pub fn player<S: GameState>(
        &self,
        seat: usize,
        start: &S,
        question: fn(&S) -> Question,
    ) -> Result<Player<S>> {
        match &self.seats[seat] {
            Seat::Human => Ok(Player::Person(question)),
            Seat::Agent(agent) => {
                Player::start(agent, start, &self.cell.world, self.agent_stream(seat))
            }
        }
    }
}

impl Seat {
    pub fn name(&self) -> &str {
        match self {
            Self::Human => "human",
            Self::Agent(agent) => &agent.name,
        }
    }
}

fn play_two_sided<G: Game>(setup: &PlaySetup) -> Result<Exit> {
    let start = G::start(&setup.cell)?;
    let labels = [0, 1].map(|seat| setup.seats[seat].name());
    let player = |seat: usize| {
        outln!("{}: {}", G::SIDES[seat], labels[seat]);
        setup.player(seat, &start, |game| Question {
            briefing: None,
            prompt: format!("{} to move: ", mover(game)),
        })
    };
    let players = [player(0)?, player(1)?];
    show(&start);
    match referee::play(&start, &[], players, labels, announce)? {
        Some(record) => outln!("{}", record.outcome.describe::<G>()),
        None => outln!("The game was left unfinished."),
    }
    Ok(Exit::Done)
}

fn announce<G: Game>(game: &G, decision: &Decision<G::Move>) {
    match decision {
        &Decision::Move(chosen) => {
            outln!("{} plays {}", mover(game), game.move_label(chosen));
            let mut after = game.clone();
            after.play(chosen);
            show(&after);
        }
        Decision::Illegal(reason) => {
            outln!("{} forfeits by an illegal move: {reason}", mover(game))
        }
        Decision::Quit => {}
    }
}

fn mover<G: Game>(game: &G) -> &'static str {
    G::SIDES[game.to_move() as usize]
}

fn show(game: &impl Game) {
    let board = game.text();
    if !board.is_empty() {
        outln!("\n{board}\n");
    }
}
