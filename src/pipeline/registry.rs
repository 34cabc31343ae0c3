//! Everything that a program offers: its kinds, agents, games to play, and the games' own commands.

use std::sync::Arc;

use clap::{ArgMatches, Subcommand};

use crate::model::experiment::{
    Cell, Experiment, Outline, Playable, RegisteredAgent, RegisteredProtocol, Roster,
};
use crate::model::scene::{KeptGame, Replay};
use crate::model::spec::{Kind, Param, Study};
use crate::pipeline::extension::{Extension, NoExtension};
use crate::support::error::{Error, Exit, Result, unknown};

/// The experiments, games and agents that a program can run.
///
/// ```no_run
/// # use ludometer::{Cell, Experiment, Kind, Registry, Result};
/// # struct Mine;
/// # impl Experiment for Mine {
/// #     fn kind() -> Kind { Kind::new("mine", "") }
/// #     fn prepare(_: &Cell) -> Result<Self> { Ok(Self) }
/// # }
/// # type MyGame = ludometer::hex::Hex;
/// fn main() -> std::process::ExitCode {
///     ludometer::main(Registry::builtin().with::<Mine>().with_game::<MyGame>())
/// }
/// ```
pub struct Registry {
    pub(crate) entries: Vec<RegisteredKind>,
    agents: Vec<Arc<RegisteredAgent>>,
    pub(crate) protocols: Vec<Arc<RegisteredProtocol>>,
    extensions: Vec<&'static dyn Extension>,
    pub(crate) playables: Vec<Playable>,
    pub(crate) commands: Vec<GameCommand>,
}

/// A kind's declaration, with the functions that make its cells.
#[derive(Clone)]
pub struct RegisteredKind {
    pub kind: Kind,
    /// The kind is ludometer's own, so its revision covers every change to its results.
    pub is_builtin: bool,
    /// Checks a cell without building its heavy tables. If this gives `None`, `prepare` checks the cell.
    pub outline: fn(&Cell) -> Result<Option<Outline>>,
    pub prepare: fn(&Cell) -> Result<Arc<dyn Experiment>>,
    /// Shows a game that a trial kept. The cell has its values, and no agents.
    pub replay_game: fn(&Cell, &KeptGame) -> Result<Replay>,
}

impl RegisteredKind {
    pub fn of<E: Experiment + 'static>() -> Self {
        Self {
            kind: E::kind(),
            is_builtin: false,
            outline: |_| Ok(None),
            prepare: |cell| Ok(Arc::new(E::prepare(cell)?)),
            replay_game: |_, _| Err(Error::failure("this experiment keeps no games")),
        }
    }
}

type CommandHandler = Box<dyn Fn(&ArgMatches) -> Result<Exit> + Sync>;

/// A command that a game adds, such as `ludometer ladders`.
pub struct GameCommand {
    pub definition: clap::Command,
    pub run: CommandHandler,
}

impl Registry {
    pub(crate) fn empty() -> Self {
        Self {
            entries: Vec::new(),
            agents: Vec::new(),
            protocols: Vec::new(),
            extensions: Vec::new(),
            playables: Vec::new(),
            commands: Vec::new(),
        }
    }

    /// Adds an experiment, in place of any other whose kind has the same name.
    ///
    /// # Panics
    /// If a parameter is named like a metric or like one of the tables' own columns.
    pub fn with<E: Experiment + 'static>(self) -> Self {
        self.with_kind(RegisteredKind::of::<E>())
    }

    pub(crate) fn with_kind(mut self, registered: RegisteredKind) -> Self {
        let kind = &registered.kind;
        if let Some(param) = kind
            .params
            .iter()
            .find(|param| kind.is_reserved_name(&param.name))
        {
            panic!(
                "rename the parameter {:?}: the result tables already have a column with that name",
                param.name
            );
        }
        self.entries
            .retain(|entry| !entry.kind.name.eq_ignore_ascii_case(&kind.name));
        self.entries.push(registered);
        self
    }

    pub(crate) fn with_extension(mut self, extension: &'static dyn Extension) -> Self {
        self.extensions.push(extension);
        self
    }

    /// The extension of this name. A kind that names none, or an unknown one, gets one that does nothing.
    pub(crate) fn extension(&self, name: Option<&str>) -> &'static dyn Extension {
        let mut known = self.extensions.iter().copied();
        known
            .find(|extension| Some(extension.name()) == name)
            .unwrap_or(&NoExtension)
    }

    /// The extension that a stored run was made with.
    pub(crate) fn extension_of(&self, study: &Study) -> &'static dyn Extension {
        self.extension(study.extension.as_ref().map(|data| data.name.as_str()))
    }

    /// Adds an agent, in place of any other of its game that has the same name.
    pub(crate) fn add_agent(&mut self, added: RegisteredAgent) {
        self.agents.retain(|agent| !agent.is_namesake_of(&added));
        self.agents.push(Arc::new(added));
    }

    /// Adds an agent, unless its game already has one of the same name.
    pub(crate) fn add_agent_if_absent(&mut self, added: RegisteredAgent) {
        if !self.agents.iter().any(|agent| agent.is_namesake_of(&added)) {
            self.agents.push(Arc::new(added));
        }
    }

    pub(crate) fn with_playable(mut self, playable: Playable) -> Self {
        self.playables.retain(|known| known.name != playable.name);
        self.playables.push(playable);
        self
    }

    /// Adds `ludometer NAME …`, whose subcommands are the variants of `C`.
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

    /// The kind with this name, in any letter case. The error suggests a similar name.
    pub(crate) fn entry(&self, name: &str) -> Result<&RegisteredKind, String> {
        let found = self
            .entries
            .iter()
            .find(|entry| entry.kind.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            unknown(
                "kind",
                name,
                self.entries.iter().map(|entry| &entry.kind.name),
            )
        })
    }

    /// The parameters of the kind with this name. There are none if it is not registered.
    pub(crate) fn params_of(&self, kind: &str) -> &[Param] {
        self.entry(kind).map_or(&[], |entry| &entry.kind.params)
    }

    /// The agents that a config of `kind` can seat, and the protocols that its programs can speak.
    pub(crate) fn roster_of(&self, kind: &Kind) -> Roster {
        let mut agents = self.agents.clone();
        agents.retain(|agent| Some(agent.game) == kind.game);
        let mut protocols = self.protocols.clone();
        protocols.retain(|protocol| Some(protocol.game) == kind.game);
        Roster { agents, protocols }
    }
}
