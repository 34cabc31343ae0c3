//! One seat of a race in `play`.

use std::rc::Rc;

use clap::ValueEnum;

use crate::games::ladders::agents::PolicyAgent;
use crate::games::ladders::board::StateId;
use crate::games::ladders::game::Fork;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::setup::RaceSetup;
use crate::games::ladders::traps::Fate;
use crate::matches::Player;
use crate::model::experiment::{PlaySetup, Seat};
use crate::support::error::Result;

pub struct Racer {
    /// The agent's name, or "human".
    pub name: String,
    pub is_person: bool,
    /// The agent in the seat, until the race is over for it.
    pub agent: Option<Player<Fork>>,
    pub has_forfeited: bool,
    /// Whether the seat is a built-in agent, whose choices are those of its `setup`.
    pub follows_policy: bool,
    /// The board and rules, with the moves that this player might make.
    pub setup: Rc<RaceSetup>,
}

impl Racer {
    /// Fills a seat. A seat that the command line does not name plays the cell's `policy`.
    pub fn seated(play: &PlaySetup, seat: usize, unrestricted: &Rc<RaceSetup>) -> Result<Self> {
        let (name, policy) = match play.seats.get(seat) {
            None => (play.cell.get("policy"), Some(play.cell.get("policy"))),
            Some(named @ Seat::Agent(agent)) => (named.name(), agent.source.builtin_name()),
            Some(human) => (human.name(), None),
        };
        let policy = policy.and_then(|name| Policy::from_str(name, false).ok());
        let setup = match policy {
            Some(policy) => Rc::new(RaceSetup::new(
                unrestricted.board.clone(),
                unrestricted.rules.clone(),
                policy,
            )?),
            None => unrestricted.clone(),
        };
        let agent = if seat < play.seats.len() {
            let model = &setup.allowed;
            let opening = Fork::new(setup.clone(), seat, model.start, model.throws()[0]);
            play.player(seat, &opening)?
        } else {
            Some(Player::Rust {
                agent: Box::new(PolicyAgent::new(play.agent_stream(seat))),
                clock: None,
                guest: None,
            })
        };
        Ok(Self {
            name: name.to_owned(),
            is_person: agent.is_none(),
            agent,
            has_forfeited: false,
            follows_policy: policy.is_some(),
            setup,
        })
    }

    pub fn fate(&self, state: StateId) -> Fate {
        if self.has_forfeited {
            Fate::Lost
        } else {
            self.setup.played().fate(state)
        }
    }

    /// Tells the agent its result, unless it has been told already.
    pub fn dismiss(&mut self, has_won: bool) {
        if let Some(agent) = self.agent.take() {
            agent.end(if has_won { "win" } else { "loss" }, u8::from(has_won));
        }
    }
}
