//! Reads who plays whom from a config.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::columns::{self, Subject};
use crate::matches::round_robin::{SEATS, read_anchor, read_players};
use crate::matches::{MatchExtension, read_games};
use crate::model::spec::{Keep, Param, Study};
use crate::pipeline::extension::{ConfigView, Extension, Setup};
use crate::pipeline::nodes::{Checked, Entry, Node};
use crate::stats::table_sample;

/// The columns of `ratings.csv` and `seats.csv`, after which no parameter may be named.
const TABLE_COLUMNS: [&str; 10] = [
    "player",
    "seat",
    "games",
    "elo",
    "win_share",
    "win_share_low",
    "win_share_high",
    "mean_rank",
    "mean_rank_low",
    "mean_rank_high",
];

/// The values of a config's top-level keys of these names.
#[derive(Clone, Copy)]
pub struct SeatingKeys<'a> {
    pub players: Option<&'a Node>,
    pub anchor: Option<&'a Node>,
    pub games: Option<&'a Node>,
}

/// What a run folder stores about a match of more than two seats.
#[derive(Serialize, Deserialize)]
pub struct Tables {
    pub seats: usize,
    /// The player who is rated 0.
    pub anchor: Option<String>,
    /// The number of tables that are played, if those are only a sample.
    pub sampled: Option<usize>,
}

#[derive(Default, Deserialize)]
struct StoredSettings {
    tables: Option<Tables>,
}

impl Tables {
    /// The tables of `study`, unless it has two seats.
    pub fn of(study: &Study) -> Option<Self> {
        study.extension_settings::<StoredSettings>().tables
    }
}

/// Every name that the config gives a player. A value that is no name is refused later.
pub fn player_names(keys: &Node, grids: &[Node]) -> Vec<String> {
    let mut lists = entries_named(keys, &["players"]);
    lists.extend(grids.iter().flat_map(|grid| entries_named(grid, &SEATS)));
    let nodes = lists.into_iter().flat_map(|entry| entry.node.one_or_many());
    nodes
        .filter_map(|node| node.text().ok())
        .map(str::to_owned)
        .collect()
}

fn entries_named<'a>(table: &'a Node, keys: &[&str]) -> Vec<&'a Entry> {
    let entries = table.entries().unwrap_or_default().iter();
    entries
        .filter(|entry| keys.contains(&entry.key.as_str()))
        .collect()
}

/// Sets up a match of two seats, as one of a registered game is.
pub fn two_seats(keys: SeatingKeys, config: ConfigView) -> Checked<Setup> {
    for grid in config.grids {
        if keys.players.is_none() && entries_named(grid, &SEATS).len() < SEATS.len() {
            return Err(grid.place.fault(
                "name the players, with both `agent` and `opponent` under [params], or with players = [\"a\", \"b\"] above it",
            ));
        }
    }
    let mut match_keys = Node::empty_table(&config.keys.place);
    for (key, node) in [
        ("players", keys.players),
        ("anchor", keys.anchor),
        ("games", keys.games),
    ] {
        if let Some(node) = node {
            match_keys.put(key, node.clone());
        }
    }
    MatchExtension.read_config(ConfigView {
        keys: &match_keys,
        ..config
    })
}

/// Sets up a cell for each table of more than two `seats`, in each of the config's grids.
pub fn many_seats(seats: usize, keys: SeatingKeys, config: ConfigView) -> Checked<Setup> {
    let params: Vec<String> = (0..seats)
        .map(|index| Subject::Player.name(index))
        .collect();
    refuse_other_seating(&params, config)?;
    let too_few = format!(
        "{seats} seats need a list of at least {seats} `players`; to seat one twice, give it a second name"
    );
    let players = keys
        .players
        .ok_or_else(|| config.keys.place.fault(&too_few))?;
    if players.one_or_many().len() < seats {
        return Err(players.place.fault(too_few));
    }
    let entrants = read_players(players, config)?;
    let mut tables = table_sample::choose(entrants.len(), seats);
    // A table is the same cell wherever its players are in the list.
    for table in &mut tables {
        table.sort_by_key(|&player| entrants[player].value.to_string());
    }
    let mut grids = Vec::new();
    for grid in config.grids {
        for table in &tables {
            let mut seated = grid.clone();
            for (param, &player) in params.iter().zip(table) {
                seated.put(
                    param,
                    Node::value(entrants[player].value.clone(), &entrants[player].place),
                );
            }
            grids.push(seated);
        }
    }
    let is_sample = (tables.len() as f64) < table_sample::possible_tables(entrants.len(), seats);
    let stored = Tables {
        seats,
        anchor: keys
            .anchor
            .map(|node| read_anchor(node, &entrants, config.agents))
            .transpose()?,
        sampled: is_sample.then_some(tables.len()),
    };
    Ok(Setup {
        settings: json!({ "tables": stored }),
        grids: Some(grids),
        params: Some(params.iter().map(|name| Param::agent(name, "")).collect()),
        metrics: columns::metrics(seats),
        hidden_columns: columns::hidden(seats),
        table_columns: &TABLE_COLUMNS,
        games: match read_games(keys.games)? {
            Keep::Lost => Keep::Decisive,
            keep => keep,
        },
        entrants_key: Some("players"),
        ..Setup::default()
    })
}

/// Refuses a parameter that names a player, and an SPRT, which both need two seats.
fn refuse_other_seating(player_params: &[String], config: ConfigView) -> Checked<()> {
    let names: Vec<&str> = player_params
        .iter()
        .map(String::as_str)
        .chain(SEATS)
        .collect();
    if let Some(entry) = config
        .grids
        .iter()
        .flat_map(|grid| entries_named(grid, &names))
        .next()
    {
        return Err(entry.place.fault(format!(
            "with more than two seats, list the `players` above [params], in place of `{}`",
            entry.key
        )));
    }
    if let Some(entry) = config
        .stop
        .and_then(|stop| entries_named(stop, &["sprt"]).pop())
    {
        return Err(entry
            .place
            .fault("an SPRT needs two seats; with more, play a fixed number of `trials`"));
    }
    Ok(())
}
