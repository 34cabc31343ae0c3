//! `NAME.match`: two agents play each opening of a game from both sides.

use super::clock::MoveClock;
use super::extension;
use super::game::Game;
use super::game_pair::{GamePair, SIDES};
use super::game_records;
use super::metrics::{self, FAULTS, FORFEITS, TIMES};
use super::openings::{Opening, Openings};
use super::player::Player;
use super::player_interface::{AgentMetrics, PlayerContext};
use super::record::GameRecord;
use super::referee::{self, GameSetup, PlayedGame};
use super::state::{Outcome, Side};
use crate::model::experiment::{
    AgentSource, AgentSpec, Cell, CellProperties, Experiment, PLAY_HASH, Trial,
};
use crate::model::scene::Replay;
use crate::model::spec::{Chart, Keep, Kind, Param, Values};
use crate::pipeline::registry::RegisteredKind;
use crate::support::error::{Cause, Result};

/// The pairs whose games are kept as samples.
const SAMPLE_TRIALS: u64 = 2;
/// The revision of the match rules that all games share. It is added to each game's own revision.
const REVISIONS: u32 = 1;
/// The parameters that name the two players.
const SEATS: [&str; 2] = ["agent", "opponent"];

/// One cell of a match.
pub struct Match<G: Game> {
    start: G,
    /// The agent, and its opponent.
    agents: [AgentSpec; 2],
    /// The values of the parameters that both players are told.
    world: Values,
    openings: Openings<G>,
    /// The clocks of the agent and of its opponent.
    clocks: [Option<MoveClock>; 2],
    /// The number of trials after which the openings repeat, if no player is random.
    cycle: Option<u64>,
}

impl<G: Game> Experiment for Match<G> {
    fn kind() -> Kind {
        let about = format!(
            "Two agents at {}, in colour-swapped pairs of games, with Elo",
            G::NAME
        );
        let agent = Param::agent("agent", G::EXTRAS.default_agent);
        let mut kind = G::declare(Kind::new(&format!("{}.match", G::NAME), &about))
            .with_agents_of::<G>()
            .param(agent.about("The player whose results are reported"))
            .param(
                Param::agent("opponent", "random").about("The player that `agent` plays against"),
            );
        kind.revision += REVISIONS;
        kind.metrics.extend(metrics::all());
        kind.extended_by(extension::NAME, &extension::KEYS)
            .param(Openings::<G>::param())
            .param(MoveClock::param())
            .chart(Chart::mean("elo"))
            .chart(Chart::means(
                "Results of a pair of games",
                &["wins", "draws", "losses"],
            ))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let start = G::start(cell)?;
        let agents = SEATS.map(|seat| cell.agent(seat).clone());
        let openings = Openings::of(cell, &start)?;
        let is_random = agents
            .iter()
            .any(|agent| agent.source.builtin_name() == Some("random"));
        let cycle = if is_random {
            None
        } else {
            openings.count(&start)
        };
        let clocks = agents
            .each_ref()
            .map(|agent| MoveClock::of(agent, &cell.values));
        for (agent, clock) in agents.iter().zip(clocks) {
            // A program's `move_time` was once only a setting that it was told.
            if agent.move_time.is_some() {
                cell.revise("an agent's own clock");
            }
            if clock.is_some() && agent.source.builtin_name().is_none() {
                cell.revise("one reserve of time for a game");
            }
            if let Some(protocol) = agent.source.registered_protocol() {
                for change in protocol.revisions {
                    cell.revise(change);
                }
            }
        }
        Ok(Self {
            start,
            agents,
            world: cell.world.clone(),
            openings,
            clocks,
            cycle,
        })
    }

    fn has_metric(&self, name: &str) -> bool {
        self.has_clock() || !TIMES.contains(&name)
    }

    fn properties(&self) -> CellProperties {
        CellProperties {
            is_batch: false,
            cycle: self.cycle,
            is_unrepeatable: self.is_unrepeatable(),
        }
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let opening = self
            .openings
            .for_trial(&self.start, trial.number(), trial.world())?;
        let first = self.play(&opening, Side::First, trial)?;
        // An agent that has never worked and does not start in time is not waited for a second time.
        if let Some(fault) = &first.fault
            && matches!(fault.cause, Cause::Agent { limit: Some(limit), .. } if limit.is_for_start)
            && !trial.is_proven
        {
            return Err(fault.clone());
        }
        let pair = GamePair([first, self.play(&opening, Side::Second, trial)?]);
        if !trial.is_proven
            && let Some(fault) = pair.fault_of_a_silent_player()
        {
            return Err(fault.clone());
        }
        pair.record_results(trial);
        if self.is_unrepeatable() {
            self.record_player_stats(&pair, trial);
        }
        if self.cycle.is_some() {
            trial.record_extra(PLAY_HASH, pair.hash());
        }
        for (game, side) in pair.0.iter().zip(SIDES) {
            trial.row.faults.extend(game.fault.clone());
            keep_game(&game.record, &opening, side, trial);
        }
        Ok(())
    }
}

/// Offers a game as a replay, and keeps its moves if the config asks for that. `side` is the agent's.
fn keep_game<G: Game>(record: &GameRecord<G>, opening: &Opening<G>, side: Side, trial: &mut Trial) {
    if trial.number() <= SAMPLE_TRIALS {
        trial.show(|| {
            Some(Replay {
                transcript: (G::EXTRAS.transcript)(&record.scoresheet()),
                ..(G::EXTRAS.replay)(record)?
            })
        });
    }
    let is_lost = record.outcome == Outcome::Win(side.other());
    if trial.keep == Keep::All || (trial.keep == Keep::Lost && is_lost) {
        trial
            .row
            .games
            .push(game_records::keep(record, opening.position_text(), side));
    }
}

impl<G: Game> Match<G> {
    /// The kind, together with its way of showing the games that it has kept.
    pub fn registered() -> RegisteredKind {
        RegisteredKind {
            replay_game: |cell, game| game_records::review(G::start(cell)?, game),
            ..RegisteredKind::of::<Self>()
        }
    }

    /// Whether either player has a clock.
    fn has_clock(&self) -> bool {
        self.clocks.iter().any(Option::is_some)
    }

    /// Whether a clock or a user's program has a part in the games.
    fn is_unrepeatable(&self) -> bool {
        self.has_clock() || self.agents.iter().any(|agent| agent.source.is_program())
    }

    /// One game, in which the agent has `side`. The four seats of a pair have a stream each.
    fn play(&self, opening: &Opening<G>, side: Side, trial: &Trial) -> Result<PlayedGame<G>> {
        let agents = [0, 1].map(|seat| &self.agents[seat ^ side as usize]);
        let start = opening.start(&self.start);
        let start_player = |seat: usize| {
            let stream = trial.agent_stream(2 * side as usize + seat);
            let context = PlayerContext {
                clock: self.clocks[seat ^ side as usize],
                is_two_sided: true,
                ..PlayerContext::new(&self.world, trial.number(), seat, stream)
            };
            Player::start(agents[seat], start, context)
        };
        let setup = GameSetup {
            trial: trial.number(),
            start,
            opening: &opening.moves,
            labels: agents.map(|agent| agent.label.as_str()),
            is_timed: self.has_clock(),
        };
        referee::play(setup, [start_player(0)?, start_player(1)?])
    }

    /// Records each player's time for a move, and the numbers that an external agent reports.
    fn record_player_stats(&self, pair: &GamePair<G>, trial: &mut Trial) {
        for (seat, agent) in self.agents.iter().enumerate() {
            let [first, second] = pair.player_stats(seat);
            let timed_moves = first.timed_moves + second.timed_moves;
            if timed_moves > 0 {
                trial.record(
                    TIMES[seat],
                    (first.seconds + second.seconds) / f64::from(timed_moves),
                );
            }
            let AgentSource::Program(pool, _) = &agent.source else {
                continue;
            };
            let mut sums = AgentMetrics::new();
            for (key, number) in first.metrics.iter().chain(&second.metrics) {
                *sums.entry(format!("{}_{key}", SEATS[seat])).or_default() += number;
            }
            for (name, sum) in sums {
                if [TIMES, FORFEITS, FAULTS]
                    .as_flattened()
                    .contains(&name.as_str())
                {
                    pool.warn_once(
                        "clash",
                        format_args!("reports a metric that clashes with the built-in `{name}`, so it is left out"),
                    );
                } else {
                    trial.record_extra(&name, sum);
                }
            }
        }
    }
}
