//! The declaration of the kind `match`, and the games of one of its trials.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::game::PlayedGame;
use super::{columns, records};
use crate::matches::metrics::{self, FAULTS};
use crate::matches::round_robin::SEATS;
use crate::model::experiment::{Cell, CellProperties, Experiment, PLAY_HASH, Trial};
use crate::model::spec::{Chart, Kind, Param, Values};
use crate::pipeline::registry::RegisteredKind;
use crate::programs::workers::{Arguments, CellWorker, Workers};
use crate::support::error::{Cause, Error, Result};
use crate::support::random::Stream;

/// The name of the kind's extension.
pub const EXTENSION: &str = "refereed";
pub const KEYS: [&str; 8] = [
    "function", "command", "inputs", "timeout", "seats", "players", "anchor", "games",
];

/// What all the cells of one design share.
pub struct Referee {
    pub workers: Arc<Workers>,
    /// The parameter that names each player of a cell.
    pub player_params: Vec<String>,
    /// The columns that a trial of more than two seats records.
    pub table_columns: Vec<String>,
    /// The names that the referee's own metrics cannot have.
    pub taken_names: Vec<String>,
}

/// A player as the referee is told it.
#[derive(Serialize)]
struct Player {
    name: String,
    settings: Values,
}

/// One cell of the kind `match`.
struct RefereedMatch {
    referee: Arc<Referee>,
    worker: CellWorker,
    /// The cell's parameters, without its players.
    params: Arguments,
    param_names: Vec<String>,
    players: Vec<Player>,
    labels: Vec<String>,
    seating: Seating,
}

/// How the players of a cell take their seats.
enum Seating {
    /// Two players swap seats. These are the requests of every trial.
    Swapped(Arc<[Arguments]>),
    /// The players rotate, from an order that each trial draws with this key. A fixed order would
    /// always put a player after the same neighbour.
    Rotated(u64),
}

/// The kind, together with its way of showing the games that it has kept.
pub fn registered() -> RegisteredKind {
    RegisteredKind {
        replay_game: records::review,
        ..RegisteredKind::of::<RefereedMatch>()
    }
}

impl Experiment for RefereedMatch {
    fn kind() -> Kind {
        let mut kind = Kind::new(
            "match",
            "Your own game of 2 to 8 players, played by a referee in any language, with Elo",
        )
        .extended_by(EXTENSION, &KEYS)
        .running_user_code()
        .param(
            Param::agent(SEATS[0], "")
                .about("With two seats, the player whose results are reported"),
        )
        .param(Param::agent(SEATS[1], "").about("The player that `agent` plays against"))
        .chart(Chart::mean("elo"))
        .chart(Chart::means(
            "Results of a pair of games",
            &["wins", "draws", "losses"],
        ));
        kind.metrics = metrics::of_results();
        kind
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let referee: Arc<Referee> = cell.shared();
        let agents = referee.player_params.iter().map(|param| cell.agent(param));
        let labels = agents.clone().map(|agent| agent.label.clone()).collect();
        let players: Vec<Player> = agents
            .map(|agent| Player {
                name: agent.name.clone(),
                settings: agent.settings.clone(),
            })
            .collect();
        let is_param = |name: &str| referee.player_params.iter().all(|param| param != name);
        let values: Values = cell
            .values
            .iter()
            .filter(|(name, _)| is_param(name))
            .collect();
        let params = Arguments::new(&values);
        let mut worker = CellWorker::new(referee.workers.clone(), cell);
        let seating = if players.len() == 2 {
            Seating::Swapped(requests(&params, &players, &[0, 1]))
        } else {
            // Tables with seeds of their own are independent, so many tables need few trials each.
            let key = xxh3_64(&serde_json::to_vec(&(cell.seed, &players))?);
            worker = worker.with_own_seeds(key);
            Seating::Rotated(key)
        };
        Ok(Self {
            param_names: values.iter().map(|(name, _)| name.to_owned()).collect(),
            referee,
            worker,
            params,
            players,
            labels,
            seating,
        })
    }

    fn properties(&self) -> CellProperties {
        CellProperties {
            is_batch: false,
            // Every trial of two seats asks for the same games, but for the seed, which a referee may ignore.
            cycle: matches!(self.seating, Seating::Swapped(_)).then_some(1),
            is_unrepeatable: true,
        }
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let order = self.order(trial.number());
        let mut games = Vec::with_capacity(order.len());
        self.worker.run(
            trial,
            |number| self.requests(number),
            |_, reply| {
                games.push(PlayedGame::parse(reply, rotated(&order, games.len()))?);
                Ok(())
            },
        )?;
        match self.seating {
            Seating::Swapped(_) => record_pair(&games, trial),
            Seating::Rotated(_) => columns::record(&games, &self.referee.table_columns, trial),
        }
        self.record_referees_metrics(&games, trial)?;
        for game in &games {
            let faults = game.faults.iter().map(|&seat| self.fault(game, seat));
            trial.row.faults.extend(faults);
            records::keep(game, &self.labels, trial);
        }
        Ok(())
    }
}

impl RefereedMatch {
    /// The player in each seat, in the first game of a trial.
    fn order(&self, trial: u64) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.players.len()).collect();
        if let Seating::Rotated(key) = self.seating {
            Stream::keyed(key, trial).shuffle(&mut order);
        }
        order
    }

    fn requests(&self, trial: u64) -> Arc<[Arguments]> {
        match &self.seating {
            Seating::Swapped(requests) => requests.clone(),
            Seating::Rotated(_) => requests(&self.params, &self.players, &self.order(trial)),
        }
    }

    /// Records the mean of each of the referee's numbers over the games that have it.
    fn record_referees_metrics(&self, games: &[PlayedGame], trial: &mut Trial) -> Result<()> {
        let mut columns = BTreeMap::<String, Vec<f64>>::new();
        for metric in games.iter().flat_map(|game| &game.metrics) {
            let column = match metric.player {
                Some(player) => format!("{}_{}", self.referee.player_params[player], metric.name),
                None => metric.name.clone(),
            };
            columns.entry(column).or_default().push(metric.value);
        }
        for (name, values) in columns {
            if self.referee.taken_names.contains(&name) || self.param_names.contains(&name) {
                return Err(Error::failure(format!(
                    "the referee's metric `{name}` has the same name as another column of the results; rename it"
                )));
            }
            trial.record_extra(&name, values.iter().sum::<f64>() / values.len() as f64);
        }
        Ok(())
    }

    fn fault(&self, game: &PlayedGame, seat: usize) -> Error {
        let name = self.players[game.players[seat]].name.clone();
        let message = format!("the referee says that player {name:?} crashed or ran out of time");
        Error::because(
            Cause::Agent {
                name,
                blame: 0,
                limit: None,
            },
            message,
        )
    }
}

/// The player in each seat, in the game with the index `game` of a trial that starts from `order`.
fn rotated(order: &[usize], game: usize) -> Vec<usize> {
    [&order[game..], &order[..game]].concat()
}

/// The request for each game of a trial that starts from `order`.
fn requests(params: &Arguments, players: &[Player], order: &[usize]) -> Arc<[Arguments]> {
    let mut requests = Vec::new();
    for game in 0..order.len() {
        let seated: Vec<&Player> = rotated(order, game)
            .into_iter()
            .map(|player| &players[player])
            .collect();
        requests.push(params.with("players", &seated));
    }
    requests.into()
}

/// Records the two games of a trial with two seats.
fn record_pair(games: &[PlayedGame], trial: &mut Trial) {
    let wins = |player| {
        games
            .iter()
            .filter(|game| game.winner() == Some(game.seat_of(player)))
            .count()
    };
    metrics::record_score(trial, wins(0), wins(1));
    for (player, metric) in FAULTS.into_iter().enumerate() {
        trial.record(
            metric,
            games.iter().filter(|game| game.has_fault(player)).count(),
        );
    }
    trial.record(
        "first_wins",
        games.iter().filter(|game| game.winner() == Some(0)).count(),
    );
    trial.record_extra(PLAY_HASH, records::hash(games, trial.number()));
}
