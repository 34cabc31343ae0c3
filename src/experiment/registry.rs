//! Everything that a program offers: its kinds, the games it can play, and their own commands.

use clap::{ArgMatches, Subcommand};

use super::{AgentSpec, Cell, Experiment};
use crate::error::{Exit, Result, unknown};
use crate::random::Stream;
use crate::spec::Kind;

/// The experiments that a program can run.
pub struct Registry {
    pub(crate) entries: Vec<Entry>,
    pub(crate) playables: Vec<Playable>,
    pub(crate) commands: Vec<GameCommand>,
}

pub struct Entry {
    pub kind: Kind,
    pub prepare: fn(&Cell) -> Result<Box<dyn Experiment>>,
}

type Action = Box<dyn Fn(&ArgMatches) -> Result<Exit>>;

pub struct GameCommand {
    pub definition: clap::Command,
    pub run: Action,
}

/// A game that `ludometer play` offers.
pub struct Playable {
    pub name: &'static str,
    /// Its parameters can be set and its agents seated. Treatments are left at their defaults.
    pub kind: fn() -> Kind,
    /// Who plays where the user names nobody. Where the user names fewer seats than `min_seats`,
    /// the rest come from here.
    pub default_seats: &'static [&'static str],
    pub min_seats: usize,
    pub max_seats: usize,
    /// Plays one game, ending with a line such as `Red wins`. The end of input is no error.
    pub play: fn(&Sitting) -> Result<Exit>,
}

/// A game about to be played in the terminal.
pub struct Sitting {
    pub cell: Cell,
    /// In turn order.
    pub seats: Vec<Seat>,
    pub seed: u64,
}

pub enum Seat {
    Human,
    Agent(AgentSpec),
}

impl Sitting {
    pub fn world(&self) -> Stream {
        Stream::keyed(self.seed, 0)
    }

    pub fn agent_stream(&self, seat: usize) -> Stream {
        Stream::keyed(self.seed, 1 + seat as u64)
    }
}

impl Seat {
    pub fn name(&self) -> &str {
        match self {
            Self::Human => "human",
            Self::Agent(agent) => &agent.name,
        }
    }
}

impl Registry {
    pub(crate) fn empty() -> Self {
        Self { entries: Vec::new(), playables: Vec::new(), commands: Vec::new() }
    }

    /// Adds an experiment. It replaces any other whose kind has the same name.
    ///
    /// # Panics
    /// If a parameter is named like a metric or like one of the tables' own columns.
    pub fn with<E: Experiment + 'static>(mut self) -> Self {
        let kind = E::kind();
        if let Some(param) = kind.params.iter().find(|param| kind.has_column(&param.name)) {
            panic!("rename the parameter {:?}: the results have such a column", param.name);
        }
        self.entries.retain(|entry| entry.kind.name != kind.name);
        self.entries.push(Entry { kind, prepare: |cell| Ok(Box::new(E::prepare(cell)?)) });
        self
    }

    pub(crate) fn with_playable(mut self, playable: Playable) -> Self {
        self.playables.push(playable);
        self
    }

    /// Adds `ludometer NAME …`, whose verbs are the variants of `C`.
    pub(crate) fn with_command<C: Subcommand + 'static>(
        mut self,
        name: &'static str,
        about: &'static str,
        run: fn(C) -> Result<Exit>,
    ) -> Self {
        let definition = C::augment_subcommands(clap::Command::new(name))
            .about(about)
            .long_about(None)
            .subcommand_required(true)
            .arg_required_else_help(true);
        let run = Box::new(move |matches: &ArgMatches| run(C::from_arg_matches(matches)?));
        self.commands.push(GameCommand { definition, run });
        self
    }

    pub(crate) fn entry(&self, name: &str) -> Result<&Entry, String> {
        let found = self.entries.iter().find(|entry| entry.kind.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| unknown("kind", name, self.entries.iter().map(|each| &each.kind.name)))
    }
}
