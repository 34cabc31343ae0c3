//! How a result of growth analysis is written in the JSON of `fit` and `growth`.

use serde::Serialize;

use crate::stats::growth::{Growth, Verdict};

/// How some measurements grow, and the verdict on any claim about them.
#[derive(Default, Serialize)]
pub struct GrowthJson {
    pub best: Option<String>,
    pub plausible: Vec<String>,
    pub exponent: Option<f64>,
    pub base: Option<f64>,
    pub formula: Option<String>,
    pub verdict: Option<String>,
}

impl GrowthJson {
    /// `growth` is `None` if the measurements cannot show the class.
    pub fn new(growth: Option<&Growth>, verdict: Option<Verdict>) -> Self {
        let verdict = verdict.map(|verdict| verdict.to_string());
        let Some(growth) = growth else {
            return Self {
                verdict,
                ..Self::default()
            };
        };
        Self {
            best: growth.best.clone(),
            plausible: growth.plausible.clone(),
            exponent: growth.exponent,
            base: growth.base,
            formula: growth.formula(),
            verdict,
        }
    }
}
