//! Reading `players` and `anchor`, which make a match into a round robin.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::model::spec::{Keep, Param, Study};
use crate::pipeline::extension::{AgentOutline, ConfigView, Setup};
use crate::pipeline::nodes::sweep::{Level, levels};
use crate::pipeline::nodes::{Checked, Node, pick};

/// The pairings of this many players are within the limit on cells.
const MAX_PLAYERS: usize = 400;
pub const SEATS: [&str; 2] = ["agent", "opponent"];
/// The columns of `ratings.csv`, after the parameters.
pub const COLUMNS: [&str; 6] = ["player", "games", "score", "elo", "ci_low", "ci_high"];

#[derive(Serialize, Deserialize)]
pub struct RoundRobin {
    /// The player who is rated 0.
    pub anchor: Option<String>,
}

/// What a run folder stores for the extension.
#[derive(Default, Deserialize)]
struct StoredSettings {
    round_robin: Option<RoundRobin>,
}

impl RoundRobin {
    /// The round robin that `study` is, if it is one.
    pub fn of(study: &Study) -> Option<Self> {
        let round_robin = study.extension_settings::<StoredSettings>().round_robin?;
        (study.seats().len() == SEATS.len()).then_some(round_robin)
    }
}

/// Gives `setup` a grid for each pairing of the `players`, in each of the config's grids.
pub fn set_up(
    players: &Node,
    anchor: Option<&Node>,
    config: ConfigView,
    setup: &mut Setup,
) -> Checked<()> {
    let entrants = read_players(players, config)?;
    let mut grids = Vec::new();
    for grid in config.grids {
        grids.extend(pairings(grid, &entrants)?);
    }
    let anchor = anchor
        .map(|node| read_anchor(node, &entrants, config.agents))
        .transpose()?;
    setup.settings = json!({ "round_robin": RoundRobin { anchor } });
    setup.grids = Some(grids);
    setup.entrants_key = Some("players");
    setup.table_columns = &COLUMNS;
    // A game that one seat wins is a loss for a player too.
    if setup.games == Keep::Lost {
        setup.games = Keep::Decisive;
    }
    Ok(())
}

/// Reads the key `players`.
pub fn read_players(players: &Node, config: ConfigView) -> Checked<Vec<Level>> {
    let names: Vec<&str> = config
        .agents
        .iter()
        .map(|agent| agent.name.as_str())
        .collect();
    let entrants = levels(players, &Param::agent("players", ""), &names)?;
    if !(2..=MAX_PLAYERS).contains(&entrants.len()) {
        return Err(players.place.fault(format!(
            "a round robin takes from 2 to {MAX_PLAYERS} players"
        )));
    }
    Ok(entrants)
}

/// A copy of `grid` for each two of the `entrants`, with those two in its seats.
fn pairings(grid: &Node, entrants: &[Level]) -> Checked<Vec<Node>> {
    let is_seat = |key: &str| SEATS.iter().any(|seat| seat.eq_ignore_ascii_case(key));
    if let Some(seat) = grid.entries()?.iter().find(|entry| is_seat(&entry.key)) {
        let message = "`players` takes the place of `agent` and `opponent`; give one or the other";
        return Err(seat.place.fault(message));
    }
    let mut pairings = Vec::new();
    for (position, agent) in entrants.iter().enumerate() {
        for opponent in &entrants[position + 1..] {
            let mut pairing = grid.clone();
            for (seat, player) in SEATS.into_iter().zip([agent, opponent]) {
                pairing.put(seat, Node::value(player.value.clone(), &player.place));
            }
            pairings.push(pairing);
        }
    }
    Ok(pairings)
}

/// Reads the key `anchor`, which names one of the `entrants`.
pub fn read_anchor(node: &Node, entrants: &[Level], agents: &[AgentOutline]) -> Checked<String> {
    let players: Vec<String> = entrants
        .iter()
        .map(|level| level.value.to_string())
        .collect();
    let name = &players[pick(node, "player", &players)?];
    if agents
        .iter()
        .any(|agent| agent.name == *name && agent.swept_setting.is_some())
    {
        let message = format!(
            "{name:?} has a swept setting, so it stands for several players; choose another anchor"
        );
        return Err(node.place.fault(message));
    }
    Ok(name.clone())
}
