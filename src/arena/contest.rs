//! A match between two agents, in pairs of games with colours swapped.

use super::{Game, Outcome, Side, bout};
use crate::error::Result;
use crate::experiment::{AgentSpec, Cell, Trial};
use crate::spec::{Chart, Kind, Metric, Scale, Values};

/// The pairs whose games are kept as samples.
const SAMPLE_TRIALS: u64 = 2;

/// What every match kind shares. The kind declares `agent` and `opponent` and supplies openings.
pub struct Contest {
    agent: AgentSpec,
    opponent: AgentSpec,
    world: Values,
}

impl Contest {
    /// Adds a match's metrics and charts to `kind`.
    pub fn declare(kind: Kind) -> Kind {
        let games = |name, label| Metric::number(name, label, "games of 2");
        kind.metric(Metric::number("score", "The agent's score", "").headline())
            .metric(games("wins", "Wins"))
            .metric(games("draws", "Draws"))
            .metric(games("losses", "Losses"))
            .metric(games("forfeits", "Games lost by an illegal move").alarm())
            .metric(Metric::number("plies", "Length of both games", "plies"))
            .metric(
                Metric::new("elo", "The agent's lead", "Elo", Scale::Elo("score".into()))
                    .headline(),
            )
            .chart(Chart::mean("elo"))
            .chart(Chart::means("Results of a pair of games", &["wins", "draws", "losses"]))
    }

    pub fn new(cell: &Cell) -> Self {
        let (agent, opponent) = (cell.agent("agent").clone(), cell.agent("opponent").clone());
        Self { agent, opponent, world: cell.world.clone() }
    }

    /// Plays `opening` once from each side, and records the pair as `trial`.
    pub fn play_pair<G: Game>(&self, opening: &G, trial: &mut Trial) -> Result<()> {
        let play = |agents, first_seat| {
            let streams = [first_seat, first_seat + 1].map(|seat| trial.agent_stream(seat));
            bout::play(opening, &self.world, agents, streams)
        };
        let games = [
            (Side::First, play([&self.agent, &self.opponent], 0)?),
            (Side::Second, play([&self.opponent, &self.agent], 2)?),
        ];
        let (mut wins, mut draws, mut losses, mut forfeits, mut plies) = (0u8, 0u8, 0u8, 0u8, 0);
        for (side, record) in &games {
            match record.outcome {
                Outcome::Win(winner) if winner == *side => wins += 1,
                Outcome::Win(_) => losses += 1,
                Outcome::Draw => draws += 1,
            }
            forfeits += u8::from(record.forfeit.is_some());
            plies += record.moves.len();
            if trial.number() <= SAMPLE_TRIALS {
                trial.show(|| G::replay(record));
            }
        }
        trial.record("score", f64::from(2 * wins + draws) / 4.0);
        trial.record("wins", wins);
        trial.record("draws", draws);
        trial.record("losses", losses);
        trial.record("forfeits", forfeits);
        trial.record("plies", plies);
        Ok(())
    }
}
