//! One game between two programs, built in or the user's.

use super::{Agent, Game, Outcome, Session, Side, Spelled};
use crate::error::Result;
use crate::experiment::{AgentSource, AgentSpec};
use crate::random::Stream;
use crate::spec::Values;

/// A finished game.
pub struct Record<G: Game> {
    /// The position that the agents took over.
    pub start: G,
    pub moves: Vec<G::Move>,
    /// The agents' labels, by side.
    pub players: [String; 2],
    pub outcome: Outcome,
    /// Why the loser's last move was illegal, if that is how the game ended.
    pub forfeit: Option<String>,
}

impl<G: Game> Record<G> {
    /// Such as "Red wins".
    pub fn verdict(&self) -> String {
        match &self.forfeit {
            Some(reason) => format!("{} by forfeit: {reason}", verdict::<G>(self.outcome)),
            None => verdict::<G>(self.outcome),
        }
    }
}

pub(super) fn verdict<G: Game>(outcome: Outcome) -> String {
    match outcome {
        Outcome::Win(side) => format!("{} wins", G::SIDES[side as usize]),
        Outcome::Draw => "Draw".to_owned(),
    }
}

pub(super) enum Player<G> {
    Builtin(Box<dyn Agent<G>>),
    External(Session),
}

impl<G: Game> Player<G> {
    pub fn new(agent: &AgentSpec, world: &Values, mut stream: Stream) -> Result<Self> {
        Ok(match &agent.source {
            AgentSource::Builtin(name) => {
                Self::Builtin(G::builtin_agent(name, &agent.settings, stream))
            }
            AgentSource::External(pool) => {
                Self::External(Session::start(pool, G::NAME, world, &agent.settings, &mut stream)?)
            }
        })
    }

    /// The inner error is why the move chosen is illegal; the outer one is a broken program.
    pub fn choose(&mut self, game: &G) -> Result<Result<G::Move, String>> {
        match self {
            Self::Builtin(agent) => Ok(Ok(agent.choose(game))),
            Self::External(session) => {
                let legal =
                    game.legal_moves().into_iter().map(|each| Spelled(game.move_name(each)));
                let reply = session.ask(&game.state(), &legal.collect::<Vec<_>>())?;
                Ok(game.parse_move(&reply).inspect_err(|reason| session.reject(reason)))
            }
        }
    }

    pub fn finish(self, side: Side, outcome: Outcome) {
        if let Self::External(session) = self {
            match outcome {
                Outcome::Win(winner) if winner == side => session.end("won", 1),
                Outcome::Win(_) => session.end("lost", 0),
                Outcome::Draw => session.end("drawn", 0.5),
            }
        }
    }
}

/// Plays on from `start` to the end. `agents` and `streams` are by side.
pub(super) fn play<G: Game>(
    start: &G,
    world: &Values,
    agents: [&AgentSpec; 2],
    [first, second]: [Stream; 2],
) -> Result<Record<G>> {
    let mut players =
        [Player::new(agents[0], world, first)?, Player::new(agents[1], world, second)?];
    let mut game = start.clone();
    let mut moves = Vec::new();
    let (outcome, forfeit) = loop {
        if let Some(outcome) = game.outcome() {
            break (outcome, None);
        }
        let side = game.to_move();
        match players[side as usize].choose(&game)? {
            Ok(chosen) => {
                game.play(chosen);
                moves.push(chosen);
            }
            Err(reason) => break (Outcome::Win(side.other()), Some(reason)),
        }
    };
    for (player, side) in players.into_iter().zip([Side::First, Side::Second]) {
        player.finish(side, outcome);
    }
    let players = agents.map(|agent| agent.label.clone());
    Ok(Record { start: start.clone(), moves, players, outcome, forfeit })
}
