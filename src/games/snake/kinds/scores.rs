//! The `snake.scores` experiment: each trial plays one game and records its score and ending.

use crate::games::snake::first_routes::FirstRoutes;
use crate::games::snake::recorder::GameRecorder;
use crate::games::snake::referee::{SnakeEnding, SnakeReferee, SnakeRules};
use crate::games::snake::{agents, params};
use crate::matches::{Player, PlayerContext};
use crate::model::experiment::{AgentSpec, Cell, Experiment, Trial};
use crate::model::spec::{Chart, Kind, Metric, MetricRole, Theory, Values};
use crate::support::error::{Error, Result};
use crate::support::interrupt;

/// One cell of `snake.scores`: an agent and the rules that it plays under.
pub struct Scores {
    rules: SnakeRules,
    agent: AgentSpec,
    world: Values,
}

impl Experiment for Scores {
    fn kind() -> Kind {
        let kind = Kind::new("snake.scores", "Scores and endings of Snake agents");
        params::declare(kind)
            .metric(
                Metric::count("score", "Score", "apples")
                    .higher_is_better()
                    .headline(),
            )
            .metric(Metric::count("steps", "Game length", "steps").headline())
            .metric(
                Metric::yes_no("won", "The snake fills the board")
                    .higher_is_better()
                    .headline(),
            )
            .metric(Metric::yes_no("died", "The snake dies").lower_is_better())
            .metric(Metric::yes_no("looped", "The snake runs out of patience").marks_capped())
            .metric(
                Metric::count("steps_to_fill", "Length of a won game", "steps").lower_is_better(),
            )
            .metric(Metric::yes_no(
                "first_four_optimal",
                "The first four routes are shortest",
            ))
            .metric(Metric::count("nodes", "Search in a game", "nodes").lower_is_better())
            .metric(
                Metric::yes_no("forfeits", "The agent makes an illegal move")
                    .role(MetricRole::Alarm),
            )
            .chart(Chart::boxes("score"))
            .chart(Chart::histogram("score"))
            .chart(Chart::means("How games end", &["won", "died", "looped"]).x("agent"))
            .chart(Chart::mean("steps_to_fill").x("size").log_x().log_y())
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let rules = params::rules(cell);
        let agent = cell.agent("agent").clone();
        match agents::size_error(&agent, rules.size) {
            Some(size_error) => Err(cell.reject("size", size_error)),
            None => Ok(Self {
                rules,
                agent,
                world: cell.world.clone(),
            }),
        }
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let mut game = SnakeReferee::new(self.rules, trial.world());
        let context = PlayerContext::new(&self.world, trial.number(), 0, trial.agent_stream(0));
        let mut player = Player::start(&self.agent, game.board(), context)?;
        let mut first_routes = FirstRoutes::new(&game);
        let mut recorder = GameRecorder::new(&game);
        let ending = loop {
            if interrupt::requested() {
                return Err(Error::failure("interrupted"));
            }
            game.play(player.choose(game.board())?.chosen());
            if game.ending() != Some(SnakeEnding::Forfeited) {
                first_routes.observe(&game);
                recorder.observe(&game);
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
        trial.record(
            "steps_to_fill",
            (ending == SnakeEnding::Won).then(|| game.steps()),
        );
        trial.record("first_four_optimal", first_routes.was_optimal(&game));
        trial.record("nodes", player.nodes());
        trial.record(
            "forfeits",
            self.can_forfeit()
                .then_some(ending == SnakeEnding::Forfeited),
        );
        for (name, sum) in player.take_metrics() {
            trial.record_extra(&format!("agent_{name}"), sum);
        }
        player.end(ending.name(), game.score());

        if trial.is_sample(1) {
            let title = if trial.number() == 1 {
                "First game"
            } else {
                "Game"
            };
            trial.show(|| Some(recorder.replay(title, &game)));
        }
        trial.show_if_worst(badness(&game), || {
            Some(recorder.replay("Worst game", &game))
        });
        Ok(())
    }

    /// The exact means for the `hamilton` agent on an even board. When k squares are empty, they
    /// are the next k on the cycle, so the apple is (k + 1) / 2 steps away on average.
    fn theory(&self) -> Theory {
        let SnakeRules { size, patience, .. } = self.rules;
        let area = (size * size) as f64;
        let is_fixed_cycle = self.agent.source.builtin_name() == Some("hamilton");
        if !is_fixed_cycle || size % 2 == 1 || (patience as f64) < area - 1.0 {
            return Theory::default();
        }
        let steps = (area - 1.0) * (area + 2.0) / 4.0;
        let theory = Theory::default().mean("score", area - 1.0).mean("won", 1.0);
        theory.mean("steps", steps).mean("steps_to_fill", steps)
    }

    fn has_metric(&self, name: &str) -> bool {
        match name {
            "nodes" => !self.agent.source.is_program(),
            "forfeits" => self.can_forfeit(),
            _ => true,
        }
    }
}

impl Scores {
    /// Whether the agent might make an illegal move. Built-in agents never do.
    fn can_forfeit(&self) -> bool {
        self.agent.source.builtin_name().is_none()
    }
}

/// Ranks games for the "Worst game" replay. A lower score is worse, and more steps break ties.
fn badness(game: &SnakeReferee) -> f64 {
    // The steps are capped below 2³², so one apple outweighs any number of them.
    let steps = game.steps().min(u32::MAX.into());
    let weighted_score = game.score() as u64 * (1 << 32);
    steps as f64 - weighted_score as f64
}
