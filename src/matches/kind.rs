//! `NAME.match`: two agents play each opening of a game from both sides.

use xxhash_rust::xxh3::xxh3_64;

use super::clock::MoveClock;
use super::extension;
use super::game::{Game, Outcome, Side};
use super::game_records;
use super::metrics::{self, FAULTS, FORFEITS, TIMES};
use super::openings::{Opening, Openings};
use super::player::Player;
use super::record::GameEnding;
use super::referee::{self, GameSetup, PlayedGame, PlayerStats};
use super::seating::{AgentMetrics, PlayerContext};
use crate::model::experiment::{
    AgentSource, AgentSpec, Cell, CellProperties, Experiment, PLAY_HASH, Trial,
};
use crate::model::scene::Replay;
use crate::model::spec::{Chart, Keep, Kind, Param, Values};
use crate::pipeline::registry::RegisteredKind;
use crate::support::error::{Cause, Error, Result};

/// The pairs whose games are kept as samples.
const SAMPLE_TRIALS: u64 = 2;
/// Of the changes to this kind that bear on every game's results. It adds to the game's own revision.
const REVISIONS: u32 = 1;
const SEATS: [&str; 2] = ["agent", "opponent"];

pub struct Match<G: Game> {
    start: G,
    /// The agent, and its opponent.
    agents: [AgentSpec; 2],
    world: Values,
    openings: Openings<G>,
    clock: Option<MoveClock>,
    cycle: Option<u64>,
}

/// The two games of a trial, by the side that the agent has.
struct GamePair<G: Game>([PlayedGame<G>; 2]);

const SIDES: [Side; 2] = [Side::First, Side::Second];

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
            .param(Param::agent("opponent", "random").about("The player that it meets"));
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
        let (start, agents) = (G::start(cell)?, SEATS.map(|seat| cell.agent(seat).clone()));
        let openings = Openings::of(cell, &start)?;
        let is_random = agents
            .iter()
            .any(|agent| agent.source.builtin_name() == Some("random"));
        let cycle = openings.count(&start).filter(|_| !is_random);
        let (world, clock) = (cell.world.clone(), MoveClock::of(&cell.values));
        for agent in &agents {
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
            world,
            openings,
            clock,
            cycle,
        })
    }

    fn has_metric(&self, name: &str) -> bool {
        self.clock.is_some() || !TIMES.contains(&name)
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
        // Waiting out a silent start once is enough.
        if let Some(fault) = &first.fault
            && matches!(fault.cause, Cause::Agent { limit: Some(limit), .. } if limit.is_for_start)
            && !trial.is_proven
        {
            return Err(fault.clone());
        }
        let pair = GamePair([first, self.play(&opening, Side::Second, trial)?]);
        if let Some(fault) = pair.fault_of_a_mute_agent().filter(|_| !trial.is_proven) {
            return Err(fault.clone());
        }
        pair.record_results(trial);
        if self.is_unrepeatable() {
            self.record_player_stats(&pair, trial);
        }
        trial
            .row
            .faults
            .extend(pair.0.iter().filter_map(|game| game.fault.clone()));
        if self.cycle.is_some() {
            trial.record_extra(PLAY_HASH, pair.hash());
        }
        let position = opening.position_text();
        for (PlayedGame { record, .. }, side) in pair.0.iter().zip(SIDES) {
            if trial.number() <= SAMPLE_TRIALS {
                trial.show(|| {
                    Some(Replay {
                        transcript: (G::EXTRAS.transcript)(record),
                        ..(G::EXTRAS.replay)(record)?
                    })
                });
            }
            let is_lost = record.outcome == Outcome::Win(side.other());
            if trial.keep >= if is_lost { Keep::Lost } else { Keep::All } {
                trial
                    .row
                    .games
                    .push(game_records::keep(record, position, side));
            }
        }
        Ok(())
    }
}

impl<G: Game> Match<G> {
    /// The kind, together with its way of showing the games that it has kept.
    pub fn registered() -> RegisteredKind {
        RegisteredKind {
            review: |cell, game| game_records::review(G::start(cell)?, game),
            ..RegisteredKind::of::<Self>()
        }
    }

    /// Whether a clock or a user's program has a part in the games.
    fn is_unrepeatable(&self) -> bool {
        self.clock.is_some() || self.agents.iter().any(|agent| agent.source.is_program())
    }

    /// One game, in which the agent has `side`. The four seats of a pair have a stream each.
    fn play(&self, opening: &Opening<G>, side: Side, trial: &Trial) -> Result<PlayedGame<G>> {
        let agents = [0, 1].map(|seat| &self.agents[seat ^ side as usize]);
        let start = opening.start(&self.start);
        let player = |seat: usize| {
            let stream = trial.agent_stream(2 * side as usize + seat);
            let seating = PlayerContext::new(&self.world, trial.number(), seat, stream);
            let seating = PlayerContext {
                clock: self.clock,
                is_two_sided: true,
                ..seating
            };
            Player::start(agents[seat], start, seating)
        };
        let (labels, is_timed) = (
            agents.map(|agent| agent.label.as_str()),
            self.clock.is_some(),
        );
        let fixture = GameSetup {
            trial: trial.number(),
            start,
            opening: &opening.moves,
            labels,
            is_timed,
        };
        let played = referee::play(fixture, [player(0)?, player(1)?], |_, _| {})?;
        Ok(played.expect("only a person leaves a game"))
    }

    fn record_player_stats(&self, pair: &GamePair<G>, trial: &mut Trial) {
        for (seat, agent) in self.agents.iter().enumerate() {
            let [a, b] = pair.player_stats(seat);
            if a.timed_moves + b.timed_moves > 0 {
                trial.record(
                    TIMES[seat],
                    (a.seconds + b.seconds) / f64::from(a.timed_moves + b.timed_moves),
                );
            }
            let AgentSource::Program(pool, _) = &agent.source else {
                continue;
            };
            let mut sums = AgentMetrics::new();
            for (key, number) in a.metrics.iter().chain(&b.metrics) {
                *sums.entry(format!("{}_{key}", SEATS[seat])).or_default() += number;
            }
            for (name, sum) in sums {
                match [TIMES, FORFEITS, FAULTS].as_flattened().contains(&name.as_str()) {
                    true => pool.complain(
                        "clash",
                        format_args!("reports a number that would be `{name}`, which is a metric of ours, so it is left out"),
                    ),
                    false => trial.record_extra(&name, sum),
                }
            }
        }
    }
}

impl<G: Game> GamePair<G> {
    /// `seat` is 0 for the agent, and 1 for its opponent.
    fn player_stats(&self, seat: usize) -> [&PlayerStats; 2] {
        [0, 1].map(|game| &self.0[game].stats[game ^ seat])
    }

    fn lost_by(&self, seat: usize) -> impl Iterator<Item = &PlayedGame<G>> {
        let games = self.0.iter().enumerate();
        games.filter_map(move |(game, played)| {
            (played.record.outcome == Outcome::Win(SIDES[game ^ seat].other())).then_some(played)
        })
    }

    /// An agent that has never given a move is broken, and no loser.
    fn fault_of_a_mute_agent(&self) -> Option<&Error> {
        let is_mute = |&seat: &usize| {
            self.player_stats(seat)
                .iter()
                .all(|stats| !stats.has_answered)
        };
        let mut losses = (0..2).filter(is_mute).flat_map(|seat| self.lost_by(seat));
        losses.find_map(|game| game.fault.as_ref())
    }

    fn record_results(&self, trial: &mut Trial) {
        let records = || self.0.iter().map(|game| &game.record);
        let [losses, wins] = [0, 1].map(|seat| self.lost_by(seat).count());
        let forfeits = |seat| {
            self.lost_by(seat)
                .filter(|game| matches!(game.record.ending, GameEnding::Forfeit(_)))
                .count()
        };
        let faults = |seat| {
            self.lost_by(seat)
                .filter(|game| game.fault.is_some())
                .count()
        };
        trial.record("score", (2 + wins - losses) as f64 / 4.0);
        trial.record("wins", wins);
        trial.record("draws", 2 - wins - losses);
        trial.record("losses", losses);
        trial.record(FORFEITS[0], forfeits(0));
        trial.record(
            "plies",
            records()
                .map(|game| game.moves.len() - game.opening)
                .sum::<usize>(),
        );
        trial.record(FAULTS[0], faults(0));
        trial.record(FORFEITS[1], forfeits(1));
        trial.record(FAULTS[1], faults(1));
        let first_wins =
            records().filter(|game| game.outcome == Outcome::Win(game.start.to_move()));
        trial.record("first_wins", first_wins.count());
    }

    /// The same for two pairs just when they have the same moves and results, but for luck.
    fn hash(&self) -> f64 {
        let games = self
            .0
            .each_ref()
            .map(|game| (game.record.move_names(), game.record.outcome));
        f64::from(xxh3_64(format!("{games:?}").as_bytes()) as u32)
    }
}
