//! Keeps the terminal from saying the same thing twice.

use std::collections::HashSet;

/// The sentences that have been printed so far.
#[derive(Default)]
pub struct Said(HashSet<String>);

impl Said {
    /// The sentences of `text` that have not been said yet. They count as said from now on.
    pub fn new_in(&mut self, text: &str) -> String {
        let sentences = text.split_inclusive(". ").map(str::trim_end);
        let new = sentences.filter(|&sentence| self.0.insert(sentence.to_owned()));
        new.collect::<Vec<_>>().join(" ")
    }

    /// The first sentence of `text`, which names its subject, and any others that are new.
    pub fn without_repeats(&mut self, text: &str) -> String {
        let Some((first, rest)) = text.split_once(". ") else {
            return text.to_owned();
        };
        format!("{first}. {}", self.new_in(rest))
            .trim_end()
            .to_owned()
    }
}
