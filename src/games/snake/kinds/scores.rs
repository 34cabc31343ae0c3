//! `snake.scores`: one game a trial, and how it went.

use crate::error::{Error, Result};
use crate::experiment::{AgentSource, AgentSpec, Cell, Experiment, Trial};
use crate::games::snake::agents;
use crate::games::snake::body::Tail;
use crate::games::snake::grid::Grid;
use crate::games::snake::opening::Opening;
use crate::games::snake::player::Player;
use crate::games::snake::scene::Recorder;
use crate::games::snake::state::{Ending, Game, Rules};
use crate::interrupt;
use crate::spec::{Chart, Kind, Metric, Param, Theory, Values};

const MOST_PATIENCE: i64 = 1_000_000_000;

pub struct Scores {
    rules: Rules,
    agent: AgentSpec,
    world: Values,
}

/// The rules that a cell of this kind sets.
pub fn rules(cell: &Cell) -> Rules {
    let tail = if cell.get::<&str>("tail") == "blocks" { Tail::Blocks } else { Tail::Vacates };
    Rules { size: cell.get("size"), tail, patience: cell.get("patience") }
}

impl Experiment for Scores {
    fn kind() -> Kind {
        let size = Param::int("size", 10, 2..=Grid::MAX_SIZE as i64);
        let tail = Param::choice("tail", &["vacates", "blocks"]);
        let usual = |earlier: &Values| Rules::usual_patience(earlier.get("size")) as i64;
        let patience = Param::derived_int("patience", "10 × size²", usual, 1..=MOST_PATIENCE);
        let kind = Kind::new("snake.scores", "Scores and endings of Snake agents")
            .param(size.about("Squares along a side of the board"))
            .param(Param::agent("agent", "greedy").about("Who steers the snake"))
            .param(tail.about("Whether the head may enter the square that the tail is leaving"))
            .param(patience.about("Steps without an apple after which a game ends as looped"))
            .metric(Metric::number("score", "Score", "apples").headline())
            .metric(Metric::number("steps", "Game length", "steps").headline())
            .metric(Metric::yes_no("won", "The snake fills the board").headline())
            .metric(Metric::yes_no("died", "The snake dies"))
            .metric(Metric::yes_no("looped", "The snake runs out of patience").marks_capped())
            .metric(Metric::number("steps_to_fill", "Length of a won game", "steps"))
            .metric(Metric::yes_no("first_four_optimal", "The first four routes are shortest"))
            .metric(Metric::number("nodes", "Search in a game", "nodes"))
            .metric(Metric::yes_no("forfeits", "The agent makes an illegal move").alarm())
            .chart(Chart::boxes("score"))
            .chart(Chart::histogram("score"))
            .chart(Chart::means("How games end", &["won", "died", "looped"]).x("agent"))
            .chart(Chart::mean("steps_to_fill").x("size").log_x().log_y());
        agents::kinds().into_iter().fold(kind, Kind::agent)
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let (rules, agent) = (rules(cell), cell.agent("agent").clone());
        match Player::objection(&agent, rules.size) {
            Some(objection) => Err(cell.reject("size", objection)),
            None => Ok(Self { rules, agent, world: cell.world.clone() }),
        }
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let mut game = Game::new(self.rules, trial.world());
        let mut player = Player::new(&self.agent, &self.world, &game, trial.agent_stream(0))?;
        let (mut opening, mut recorder) = (Opening::new(&game), Recorder::new(&game));
        let ending = loop {
            if interrupt::requested() {
                return Err(Error::failure("interrupted"));
            }
            game.play(player.choose(&game)?);
            if game.ending() != Some(Ending::Forfeited) {
                opening.watch(&game);
                recorder.watch(&game);
            }
            if let Some(ending) = game.ending() {
                break ending;
            }
        };
        trial.record("score", game.score());
        trial.record("steps", game.steps());
        for outcome in ["won", "died", "looped"] {
            trial.record(outcome, ending.name() == outcome);
        }
        trial.record("steps_to_fill", (ending == Ending::Won).then(|| game.steps()));
        trial.record("first_four_optimal", opening.was_optimal(&game));
        trial.record("nodes", player.nodes());
        trial.record("forfeits", self.is_external().then_some(ending == Ending::Forfeited));
        player.finish(ending, game.score());

        if trial.number() == 1 {
            trial.show(|| recorder.replay("First game", &game));
        }
        trial.show_if_worst(badness(&game), || recorder.replay("Worst game", &game));
        Ok(())
    }

    /// With k squares empty, they are the next k on the cycle, so the apple is (k + 1) / 2 steps away.
    fn theory(&self) -> Theory {
        let Rules { size, patience, .. } = self.rules;
        let area = (size * size) as f64;
        let is_fixed_cycle = matches!(self.agent.source, AgentSource::Builtin("hamilton"));
        if !is_fixed_cycle || size % 2 == 1 || (patience as f64) < area - 1.0 {
            return Theory::default();
        }
        let steps = (area - 1.0) * (area + 2.0) / 4.0;
        let theory = Theory::default().mean("score", area - 1.0).mean("won", 1.0);
        theory.mean("steps", steps).mean("steps_to_fill", steps)
    }

    fn has_metric(&self, name: &str) -> bool {
        match name {
            "nodes" => !self.is_external(),
            "forfeits" => self.is_external(),
            _ => true,
        }
    }
}

impl Scores {
    fn is_external(&self) -> bool {
        matches!(self.agent.source, AgentSource::External(_))
    }
}

/// A lower score is worse, and of equal scores the slower.
fn badness(game: &Game) -> f64 {
    game.steps().min(u32::MAX.into()) as f64 - (game.score() as u64 * (1 << 32)) as f64
}
