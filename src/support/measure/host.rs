//! The machine that results come from.

use std::fmt::{self, Display};

/// A description of a machine, stored with its results.
#[derive(Clone, Debug)]
pub struct Host {
    /// An anonymous label for the machine, never its real name.
    pub name: String,
    pub system: String,
    pub processor: Option<String>,
    pub cores: usize,
}

impl Host {
    /// Describes the current machine.
    pub fn this() -> Self {
        Self {
            name: crate::support::privacy::this_host_label(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            processor: processor(),
            cores: crate::support::threads::cores(),
        }
    }
}

/// The processor's model name, which is available only on Linux.
fn processor() -> Option<String> {
    let cpuinfo = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = cpuinfo
        .lines()
        .find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

impl Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}", self.name, self.system)?;
        if let Some(processor) = &self.processor {
            write!(f, ", {processor}")?;
        }
        write!(f, ", {} cores)", self.cores)
    }
}
