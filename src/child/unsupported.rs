//! Where there is no Unix, starting a child is refused.

use std::convert::Infallible;

use super::command::{Command, NoOutput, Usage};
use crate::error::{Error, Result};
use crate::measure::pauses::Countdown;

pub struct Process {
    never: Infallible,
    pub output: Vec<u8>,
    pub log: Option<super::log::LogWriter>,
}

impl Process {
    pub fn start(_: &Command) -> Result<Self> {
        Err(Error::failure("running other programs needs Linux, macOS or WSL"))
    }

    pub fn close_input(&mut self) {}

    pub fn send(&mut self, _: &mut &[u8]) {}

    pub fn pump(&mut self, _: &mut &[u8], _: &mut Countdown) -> Result<(), NoOutput> {
        match self.never {}
    }

    pub fn stop(&mut self) -> Usage {
        match self.never {}
    }

    pub fn last_words(&self) -> String {
        match self.never {}
    }
}
