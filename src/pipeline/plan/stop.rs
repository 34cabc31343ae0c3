//! Reading a `[stop]` table that asks for a narrow interval.

use super::requests::metric_name;
use crate::model::spec::{StopRule, Study};
use crate::pipeline::nodes::{Checked, Node};

/// Reads a `[stop]` table of `metric` and `within` into a rule.
pub fn read(table: &Node, study: &Study, is_program: bool) -> Checked<StopRule> {
    let what = format!("{} [stop] key", study.kind);
    let [Some(metric_node), Some(within)] = table.fields(&what, ["metric", "within"])? else {
        return Err(table.place.fault("[stop] needs both `metric` and `within`"));
    };
    let metric = metric_name(metric_node, study, is_program)?;
    if study.extra_pass_metrics().any(|known| known.name == metric) {
        let message = "[stop] cannot use this metric, because it is counted only after all the \
            trials have run; choose another metric";
        return Err(metric_node.place.fault(message));
    }
    match within.any_number() {
        Ok(within) if within > 0.0 => Ok(StopRule::Precision { metric, within }),
        _ => Err(within.expected("a number above 0")),
    }
}
