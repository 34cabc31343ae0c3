//! Plays a game in the terminal, one typed line at a time.

use super::saving::RecordSaver;
use crate::model::session::{MatchControls, Session, Turn, TypedCommand};
use crate::support::console::{outln, output_error, prompt};
use crate::support::error::{Error, Result};

const MATCH_COMMANDS: &str = "You can also type undo, hint, resign, or save FILE.";
const AFTER_THE_END: &str = "Type save FILE or undo, or press Enter to leave: ";

pub struct TerminalGame<'a> {
    pub session: &'a mut dyn Session,
    /// Whether a person is there to save or undo once the game is over.
    pub asks_after_the_end: bool,
    pub saver: RecordSaver,
}

/// What a typed command did to the game.
#[derive(PartialEq)]
enum Effect {
    Unchanged,
    Changed,
    Quit,
}

impl TerminalGame<'_> {
    /// Plays until the game ends or the person leaves. The end of input is not an error.
    pub fn play(mut self) -> Result<()> {
        while output_error().is_none() {
            if let Some(text) = self.session.latest_text() {
                outln!("{text}");
            }
            match self.session.turn() {
                Turn::Automatic => self.session.advance()?,
                Turn::Person => {
                    if self.ask_for_move() == Effect::Quit {
                        outln!("{}", self.session.final_text());
                        break;
                    }
                }
                Turn::Over => {
                    outln!("{}", self.session.final_text());
                    if self.ask_after_the_end() == Effect::Quit {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Asks until the person changes the game or quits.
    fn ask_for_move(&mut self) -> Effect {
        let texts = self.session.prompt();
        if let Some(briefing) = &texts.briefing {
            outln!("{briefing}");
        }
        while let Some(line) = prompt(&texts.prompt) {
            // A game may have a move with the name of a command, so moves are tried first.
            let Err(reason) = self.session.play(&line) else {
                return Effect::Changed;
            };
            match TypedCommand::parse(&line) {
                Some(TypedCommand::Help) => {
                    outln!("{}", texts.help);
                    if self.session.match_controls().is_some() {
                        outln!("{MATCH_COMMANDS}");
                    }
                    outln!("Type quit to stop.");
                }
                Some(command) => match self.obey(command) {
                    Effect::Unchanged => continue,
                    effect => return effect,
                },
                None if line.is_empty() => {}
                None => outln!("Illegal move: {reason}"),
            }
            if let Some(legal_moves) = &texts.legal_moves {
                outln!("{legal_moves}");
            }
        }
        Effect::Quit
    }

    /// Offers to save or undo a finished game, until the person undoes it or leaves.
    fn ask_after_the_end(&mut self) -> Effect {
        if !self.asks_after_the_end || self.session.match_controls().is_none() {
            return Effect::Quit;
        }
        while let Some(line) = prompt(AFTER_THE_END).filter(|line| !line.is_empty()) {
            let effect =
                TypedCommand::parse(&line).map_or(Effect::Unchanged, |command| self.obey(command));
            if effect != Effect::Unchanged {
                return effect;
            }
        }
        Effect::Quit
    }

    /// Carries out a command. If that fails, it says why and the game goes on.
    fn obey(&mut self, command: TypedCommand) -> Effect {
        let outcome = match (command, self.session.match_controls()) {
            (TypedCommand::Quit, _) => Ok(Effect::Quit),
            (TypedCommand::Help, _) => Ok(Effect::Unchanged),
            (_, None) => Err(Error::new(
                "undo, hint, resign and save work only in two-sided games, such as checkers and Hex",
            )),
            (TypedCommand::Undo, Some(controls)) => controls.undo().map(|()| Effect::Changed),
            (TypedCommand::Resign, Some(controls)) => resign(controls),
            (TypedCommand::Hint, Some(controls)) => controls.hint().map(|hint| {
                outln!("Hint: {}", hint.text);
                Effect::Unchanged
            }),
            (TypedCommand::Save(file), Some(controls)) => {
                self.saver.save(&controls.transcript(), file).map(|path| {
                    outln!("Saved the game to {}", path.display());
                    Effect::Unchanged
                })
            }
        };
        outcome.unwrap_or_else(|error| {
            outln!("Not done: {error}");
            Effect::Unchanged
        })
    }
}

fn resign(controls: &mut dyn MatchControls) -> Result<Effect> {
    if !controls.can_resign() {
        return Err(Error::new("the game is over"));
    }
    controls.resign();
    Ok(Effect::Changed)
}
