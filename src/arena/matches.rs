//! `NAME.match`: two agents play each opening of a game from both sides.

use super::game::{Game, GameRecord, Outcome, Side};
use super::player::Player;
use super::referee;
use crate::error::Result;
use crate::experiment::{AgentSpec, Cell, Experiment, Trial};
use crate::spec::{Chart, Kind, Metric, Param, Scale, Values};

/// The pairs whose games are kept as samples.
const SAMPLE_TRIALS: u64 = 2;

pub struct Match<G> {
    start: G,
    agent: AgentSpec,
    opponent: AgentSpec,
    world: Values,
}

impl<G: Game> Experiment for Match<G> {
    fn kind() -> Kind {
        let about =
            format!("Two agents at {}, in colour-swapped pairs of games, with Elo", G::NAME);
        let mut kind =
            G::declare(Kind::new(&format!("{}.match", G::NAME), &about)).with_agents_of::<G>();
        // Our own games declare these themselves, for their own defaults and order of columns.
        if !kind.params.iter().any(Param::names_an_agent) {
            kind = kind
                .param(Param::agent("agent", "mcts").about("The player whose results are reported"))
                .param(Param::agent("opponent", "random").about("The player that it meets"));
        }
        let games = |name, label| Metric::number(name, label, "games of 2");
        let elo = Metric::new("elo", "The agent's lead", "Elo", Scale::Elo("score".into()));
        kind.metric(Metric::number("score", "The agent's score", "").headline())
            .metric(games("wins", "Wins"))
            .metric(games("draws", "Draws"))
            .metric(games("losses", "Losses"))
            .metric(games("forfeits", "Games lost by an illegal move").alarm())
            .metric(Metric::number("plies", "Length of both games", "plies"))
            .metric(elo.headline())
            .chart(Chart::mean("elo"))
            .chart(Chart::means("Results of a pair of games", &["wins", "draws", "losses"]))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let (agent, opponent) = (cell.agent("agent").clone(), cell.agent("opponent").clone());
        Ok(Self { start: G::start(cell)?, agent, opponent, world: cell.world.clone() })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let opening = self.start.opening(&mut trial.world());
        let games = [
            (Side::First, self.play(&opening, Side::First, trial)?),
            (Side::Second, self.play(&opening, Side::Second, trial)?),
        ];
        let (mut wins, mut draws, mut losses, mut forfeits, mut plies) = (0u8, 0u8, 0u8, 0u8, 0);
        for (side, record) in &games {
            match record.outcome {
                Outcome::Win(winner) if winner == *side => wins += 1,
                Outcome::Win(_) => losses += 1,
                Outcome::Draw => draws += 1,
            }
            forfeits += u8::from(record.forfeit.is_some());
            plies += record.moves.len() - record.opening;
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

impl<G: Game> Match<G> {
    /// One game, in which the agent has `side`. The four seats of a pair have a stream each.
    fn play(&self, opening: &[G::Move], side: Side, trial: &Trial) -> Result<GameRecord<G>> {
        let agents = match side {
            Side::First => [&self.agent, &self.opponent],
            Side::Second => [&self.opponent, &self.agent],
        };
        let player = |seat: usize| {
            let stream = trial.agent_stream(2 * side as usize + seat);
            Player::start(agents[seat], &self.start, &self.world, stream)
        };
        let labels = agents.map(|agent| agent.label.as_str());
        let record =
            referee::play(&self.start, opening, [player(0)?, player(1)?], labels, |_, _| {})?;
        Ok(record.expect("only a person leaves a game"))
    }
}
