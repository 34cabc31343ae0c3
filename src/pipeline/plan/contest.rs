//! The keys of a match: who meets whom, and which games are kept.

use super::agents::Agent;
use super::design::{Design, MATCH_KEYS};
use super::node::{Node, pick};
use super::place::Checked;
use super::sweep::levels;
use crate::model::spec::{Keep, Param, RoundRobin};

/// Their pairings are within the limit on cells.
const MAX_PLAYERS: usize = 400;
const SEATS: [&str; 2] = ["agent", "opponent"];

pub struct Contest {
    /// The design's, and in a round robin, each of those for each pairing.
    pub grids: Vec<Node>,
    pub round_robin: Option<RoundRobin>,
    pub games: Keep,
}

pub fn read(design: &Design, agents: &[Agent]) -> Checked<Contest> {
    let [players, anchor, games] = design.contest.fields("key", MATCH_KEYS)?;
    let games = games.map_or(Ok(0), |node| {
        pick(node, "choice of games", &["sample", "lost", "all"])
    })?;
    let games = [Keep::Sample, Keep::Lost, Keep::All][games];
    let Some(players) = players else {
        return match anchor {
            Some(anchor) => Err(anchor
                .place
                .fault("an `anchor` is one of the `players`, and there are none")),
            None => Ok(Contest {
                grids: design.grids.clone(),
                round_robin: None,
                games,
            }),
        };
    };
    let names: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    let entrants = levels(players, &Param::agent("players", ""), &names)?;
    if !(2..=MAX_PLAYERS).contains(&entrants.len()) {
        return Err(players.place.fault(format!(
            "a round robin takes from 2 to {MAX_PLAYERS} players"
        )));
    }
    let mut grids = Vec::new();
    for grid in &design.grids {
        let is_seat = |key: &str| SEATS.iter().any(|seat| seat.eq_ignore_ascii_case(key));
        if let Some(seat) = grid.entries()?.iter().find(|entry| is_seat(&entry.key)) {
            return Err(seat.place.fault(
                "`players` takes the place of `agent` and `opponent`; give one or the other",
            ));
        }
        for (place, agent) in entrants.iter().enumerate() {
            for opponent in &entrants[place + 1..] {
                let mut pairing = grid.clone();
                for (seat, player) in SEATS.into_iter().zip([agent, opponent]) {
                    pairing.put(seat, Node::value(player.value.clone(), &player.place));
                }
                grids.push(pairing);
            }
        }
    }
    let entered: Vec<String> = entrants
        .iter()
        .map(|level| level.value.to_string())
        .collect();
    let anchor = anchor
        .map(|node| read_anchor(node, &entered, agents))
        .transpose()?;
    Ok(Contest {
        grids,
        round_robin: Some(RoundRobin { anchor }),
        games,
    })
}

fn read_anchor(node: &Node, players: &[String], agents: &[Agent]) -> Checked<String> {
    let name = &players[pick(node, "player", players)?];
    match agents
        .iter()
        .any(|agent| agent.name == *name && agent.swept().is_some())
    {
        true => Err(node.place.fault(format!(
            "{name:?} has a swept setting, and so is several players; choose another"
        ))),
        false => Ok(name.clone()),
    }
}
