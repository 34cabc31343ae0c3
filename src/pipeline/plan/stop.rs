//! A config's `[stop]` table.

use super::node::{Node, pick};
use super::place::Checked;
use super::requests::metric_name;
use crate::model::spec::{StopRule, Study};
use crate::stats::sprt::Sprt;

const USUAL_ERROR_RATE: f64 = 0.05;
const MAX_ELO: f64 = 1_000.0;
/// Beyond this, no distribution of five scores need have the lead.
const MAX_NORMALIZED_ELO: f64 = 200.0;

pub fn read(table: &Node, study: &Study, is_program: bool) -> Checked<StopRule> {
    match table.fields("key of [stop]", ["sprt", "metric", "within"])? {
        [Some(sprt), None, None] if study.is_match() => read_sprt(sprt).map(StopRule::Sprt),
        [Some(sprt), None, None] => Err(sprt.place.fault(format!(
            "an SPRT is of a match, and {} is none; give `metric` and `within`",
            study.kind
        ))),
        [None, Some(node), Some(within)] => {
            let metric = metric_name(node, study, is_program)?;
            if study.counter(&metric).is_some() {
                return Err(node
                    .place
                    .fault("counts are taken after all the trials, so they cannot stop them"));
            }
            let width = within.any_number().ok().filter(|&width| width > 0.0);
            Ok(StopRule::Within {
                metric,
                within: width.ok_or_else(|| within.expected("a number above 0"))?,
            })
        }
        _ => Err(table
            .place
            .fault("[stop] takes either `sprt`, or both `metric` and `within`")),
    }
}

fn read_sprt(table: &Node) -> Checked<Sprt> {
    let [elo0, elo1, alpha, beta, model] =
        table.fields("key of an SPRT", ["elo0", "elo1", "alpha", "beta", "model"])?;
    let is_normalized = model.map_or(Ok(0), |node| {
        pick(node, "model", &["logistic", "normalized"])
    })? == 1;
    let most = if is_normalized {
        MAX_NORMALIZED_ELO
    } else {
        MAX_ELO
    };
    let lead = |key, node| table.needs(key, node)?.number(-most..=most);
    let rate =
        |node: Option<&Node>| node.map_or(Ok(USUAL_ERROR_RATE), |node| node.number(1e-6..=0.49));
    let (elo0, elo1) = (lead("elo0", elo0)?, lead("elo1", elo1)?);
    if elo1 <= elo0 {
        return Err(table.place.fault("`elo1` must be above `elo0`"));
    }
    Ok(Sprt {
        elo0,
        elo1,
        alpha: rate(alpha)?,
        beta: rate(beta)?,
        is_normalized,
    })
}
