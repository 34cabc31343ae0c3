//! What `growth` is asked to find out about functions.

use std::path::PathBuf;
use std::time::Duration;

use crate::programs::functions::arguments::Arguments;
use crate::stats::growth::Claim;
use crate::support::error::{Error, Result};

#[derive(Clone)]
pub struct FunctionRequest {
    /// The text of `--args`.
    pub arguments: Option<String>,
    pub setup: Option<String>,
    /// The only case to try.
    pub case: Option<String>,
    pub time_claim: Option<String>,
    pub space_claim: Option<String>,
    pub from: Option<u64>,
    pub to: Option<u64>,
    /// The time for each function.
    pub budget: Duration,
    /// The folder that paths start from.
    pub folder: PathBuf,
}

/// The claims of a request, read for one function's sizes.
pub struct Claims {
    pub time: Option<Claim>,
    pub space: Option<Claim>,
}

impl FunctionRequest {
    /// Finds the mistakes that do not depend on any function.
    pub fn check(&self) -> Result<()> {
        if let Some(arguments) = self.parse_arguments()? {
            return self.claims(&arguments.size_names()).map(drop);
        }
        // Any word could be a parameter's name, so each is taken for a size here.
        let words = self
            .claim_texts()
            .into_iter()
            .flat_map(|text| text.split(|letter: char| !letter.is_alphabetic()));
        let words: Vec<String> = words
            .filter(|word| word.len() > 1 && !word.contains("log"))
            .map(str::to_owned)
            .collect();
        for (flag, text) in [("--time", &self.time_claim), ("--space", &self.space_claim)] {
            let Some(text) = text else { continue };
            let mut sizes = Claim::size_names(text, &words);
            if sizes.is_empty() {
                sizes.push("n".to_owned());
            }
            Claim::parse(text, &sizes).map_err(|reason| Error::new(reason).at(flag))?;
        }
        Ok(())
    }

    pub fn parse_arguments(&self) -> Result<Option<Arguments>> {
        self.arguments.as_deref().map(Arguments::parse).transpose()
    }

    pub fn claim_texts(&self) -> Vec<&str> {
        self.time_claim
            .iter()
            .chain(&self.space_claim)
            .map(String::as_str)
            .collect()
    }

    pub fn claims(&self, sizes: &[String]) -> Result<Claims> {
        let parse = |flag: &str, text: &Option<String>| {
            let claim = text.as_ref().map(|text| Claim::parse(text, sizes));
            claim
                .transpose()
                .map_err(|reason| Error::new(reason).at(flag))
        };
        Ok(Claims {
            time: parse("--time", &self.time_claim)?,
            space: parse("--space", &self.space_claim)?,
        })
    }
}
