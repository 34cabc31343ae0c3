//! Who sits at the terminal, and how each chooses at a fork.

use serde::Serialize;

use crate::arena::Session;
use crate::console::{outln, prompt};
use crate::error::Result;
use crate::experiment::{AgentSource, Seat, Sitting};
use crate::games::ladders::board::graph::{Graph, Piece, Walker};
use crate::games::ladders::board::{Board, State};
use crate::games::ladders::exact::shortest::Roll;
use crate::games::ladders::model::{Model, Status};
use crate::games::ladders::policy::Policy;
use crate::games::ladders::setup::Setup;
use crate::games::ladders::state::pick;
use crate::games::ladders::story::{Walk, inventory};
use crate::games::ladders::text::seat_name;
use crate::random::Stream;

pub enum Player {
    Human,
    /// The moves of its policy, and a stream for any random choice among them.
    Builtin(Model, Stream),
    Program(Session),
    Forfeited,
}

pub enum Reply<T> {
    Made(T),
    Illegal(String),
    Quit,
}

impl Player {
    /// Who takes a seat, and by what name. Seats beyond those named go to the cell's `policy`.
    pub fn seated(sitting: &Sitting, seat: usize) -> Result<(Self, &str)> {
        let (cell, mut stream) = (&sitting.cell, sitting.agent_stream(seat));
        let (policy, name) = match sitting.seats.get(seat) {
            None => (cell.get("policy"), cell.get("policy")),
            Some(human @ Seat::Human) => return Ok((Self::Human, human.name())),
            Some(Seat::Agent(agent)) => match &agent.source {
                AgentSource::Builtin(policy) => (*policy, agent.name.as_str()),
                AgentSource::External(pool) => {
                    let session =
                        Session::start(pool, "ladders", &cell.world, &agent.settings, &mut stream)?;
                    return Ok((Self::Program(session), &agent.name));
                }
            },
        };
        let model = Setup::read(cell, Policy::named(policy))?.played().clone();
        Ok((Self::Builtin(model, stream), name))
    }

    /// The moves that this player might make.
    pub fn model<'a>(&'a self, setup: &'a Setup) -> &'a Model {
        if let Self::Builtin(model, _) = self { model } else { &setup.allowed }
    }

    pub fn is_stuck(&self, setup: &Setup, state: State) -> bool {
        matches!(self, Self::Forfeited) || self.model(setup).status(state) == Status::Trapped
    }

    /// Plays a roll for the piece in `seat`.
    pub fn walk(
        &mut self,
        setup: &Setup,
        pieces: &[Piece],
        seat: usize,
        die: u8,
    ) -> Result<Reply<Walk>> {
        let from = setup.board.state(pieces[seat]);
        let taken = match (&mut *self, &setup.board) {
            (Self::Builtin(model, stream), _) => pick(model.moves(from, die), stream),
            (_, Board::Track(_)) => setup.allowed.moves(from, die)[0],
            (_, Board::Graph(graph)) => {
                let walker = Walker::new(pieces[seat], die, setup.rules.rolls_again(die));
                return self.walk_by_forks(Fork { graph, pieces, seat, die, walker });
            }
        };
        Ok(Reply::Made(Walk::of(setup, Roll { from, die, taken })))
    }

    fn walk_by_forks(&mut self, mut fork: Fork) -> Result<Reply<Walk>> {
        let mut route = Vec::new();
        loop {
            let reply = match (fork.graph.ways(fork.walker), &mut *self) {
                ([], _) => break,
                (&[only], _) => Reply::Made(only),
                (_, Self::Program(session)) => fork.ask_program(session)?,
                _ => fork.ask_person(),
            };
            match reply {
                Reply::Made(way) => {
                    fork.walker = fork.graph.step(fork.walker, way);
                    route.push(way);
                }
                Reply::Illegal(reason) => return Ok(Reply::Illegal(reason)),
                Reply::Quit => return Ok(Reply::Quit),
            }
        }
        let rest = fork.graph.settle(fork.walker);
        Ok(Reply::Made(Walk { from: fork.pieces[fork.seat], die: fork.die, route, rest }))
    }

    pub fn leave(self, has_won: bool) {
        if let Self::Program(session) = self {
            session.end(if has_won { "win" } else { "loss" }, u8::from(has_won));
        }
    }
}

/// A walk that has come to a choice.
struct Fork<'a> {
    graph: &'a Graph,
    pieces: &'a [Piece],
    seat: usize,
    die: u8,
    walker: Walker,
}

/// The `state` of the agent protocol.
#[derive(Serialize)]
struct Situation<'a> {
    space: &'a str,
    pips_left: u8,
    inventory: Vec<&'static str>,
    ends: Vec<End<'a>>,
}

/// One way that the roll can end.
#[derive(Serialize)]
struct End<'a> {
    /// The move that leads towards it.
    way: &'a str,
    space: &'a str,
    inventory: Vec<&'static str>,
    wait: u8,
    pips_to_goal: Option<u32>,
}

impl Fork<'_> {
    fn name(&self, place: u32) -> &str {
        &self.graph.space(place).name
    }

    fn legal(&self) -> Vec<&str> {
        self.graph.ways(self.walker).iter().map(|&way| self.name(way)).collect()
    }

    fn ends(&self) -> Vec<End<'_>> {
        let (pips, mut ends) = (self.graph.pips_to_goal(), Vec::new());
        for &way in self.graph.ways(self.walker) {
            let rests = self.graph.rests(self.graph.step(self.walker, way));
            ends.extend(rests.into_iter().map(|(rest, _)| End {
                way: self.name(way),
                space: self.name(rest.piece.place),
                inventory: inventory(rest.piece),
                wait: rest.wait,
                pips_to_goal:
                    Some(pips[rest.piece.place as usize]).filter(|&pips| pips != u32::MAX),
            }));
        }
        ends
    }

    /// Letter case matters only where two ids differ in nothing else.
    fn parse(&self, text: &str) -> Reply<u32> {
        let ways = || self.graph.ways(self.walker).iter().copied();
        let exact = ways().find(|&way| self.name(way) == text);
        match exact.or_else(|| ways().find(|&way| self.name(way).eq_ignore_ascii_case(text))) {
            Some(way) => Reply::Made(way),
            None => Reply::Illegal(format!(
                "{} does not lead to {text:?}",
                self.name(self.walker.piece.place)
            )),
        }
    }

    fn ask_program(&self, session: &mut Session) -> Result<Reply<u32>> {
        let Walker { piece, pips_left, .. } = self.walker;
        let state = Situation {
            space: self.name(piece.place),
            pips_left,
            inventory: inventory(piece),
            ends: self.ends(),
        };
        Ok(self.parse(&session.ask(&state, &self.legal())?))
    }

    fn ask_person(&self) -> Reply<u32> {
        let (name, legal) = (seat_name(self.seat), self.legal());
        let (space, pips) = (self.name(self.walker.piece.place), self.walker.pips_left);
        outln!("{name} rolled {} and is at the fork on {space}, with {pips} to walk:", self.die);
        for end in self.ends() {
            let mut notes = end.inventory;
            notes.extend([Some("another roll"), None, Some("a lost turn")][usize::from(end.wait)]);
            let with = if notes.is_empty() {
                String::new()
            } else {
                format!(", with: {}", notes.join(", "))
            };
            outln!("  {} can end on {}{with}", end.way, end.space);
        }
        loop {
            let question = format!("Which way, {}? (Enter for {}): ", legal.join(" or "), legal[0]);
            let Some(text) = prompt(&question) else { return Reply::Quit };
            match self.parse(if text.is_empty() { legal[0] } else { &text }) {
                Reply::Illegal(_) if text.eq_ignore_ascii_case("quit") => return Reply::Quit,
                Reply::Illegal(reason) => {
                    outln!("Illegal move: {reason}\nLegal moves: {}", legal.join(", "))
                }
                reply => return reply,
            }
        }
    }
}
