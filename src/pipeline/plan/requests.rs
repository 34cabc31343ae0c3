//! What a config asks of its report: `[[claims]]` and `[[checks]]`.

use super::filter;
use super::kind_commands::KindCommands;
use crate::model::spec::{CheckSpec, ClaimSpec, FactorId, Param, Study, Value};
use crate::pipeline::nodes::{Checked, Node, pick};
use crate::stats::growth::{Claim, Stat};
use crate::support::error::{position, unknown_among};

/// Where `--set` has changed the sweep, a claim may be left with no cells.
pub fn claim(
    table: &Node,
    study: &Study,
    params: &[Param],
    program: Option<&KindCommands>,
    is_overridden: bool,
) -> Checked<ClaimSpec> {
    let [metric, over, is, stat, only] =
        table.fields("key of a claim", ["metric", "over", "is", "stat", "where"])?;
    let (metric_node, over_node) = (table.needs("metric", metric)?, table.needs("over", over)?);
    let metric = metric_name(metric_node, study, program.is_some())?;
    if study
        .metrics
        .iter()
        .any(|each| each.name == metric && each.is_derived())
    {
        return Err(metric_node
            .place
            .fault("a claim is about a count, a time or memory"));
    }
    let over: Vec<FactorId> = over_node
        .one_or_many()
        .iter()
        .map(|node| size(node, study, program))
        .collect::<Checked<_>>()?;
    if over.is_empty() {
        return Err(over_node
            .place
            .fault("this list is empty; name a parameter"));
    }
    let (names, is) = (study.names(&over), table.needs("is", is)?);
    Claim::parse(is.text()?, &names).map_err(|reason| is.place.fault(reason))?;
    let limit = |name: &String| params.iter().find(|param| param.name == *name)?.most();
    let limits = names.iter().map(limit).collect();
    let stat = stat.map_or(Ok(0), |node| pick(node, "stat", &["mean", "max"]))?;
    let stat = [Stat::Mean, Stat::Max][stat];
    let only = filter::read(only, study, is_overridden)?;
    Ok(ClaimSpec {
        metric,
        over,
        limits,
        text: is.text()?.to_owned(),
        stat,
        only,
    })
}

pub fn check(
    table: &Node,
    study: &Study,
    program: Option<&KindCommands>,
    is_overridden: bool,
) -> Checked<CheckSpec> {
    let keys = ["metric", "where", "against", "at_least", "at_most"];
    let [metric, only, against_node, at_least, at_most] = table.fields("key of a check", keys)?;
    let metric = metric_name(table.needs("metric", metric)?, study, program.is_some())?;
    let limit = |node: Option<&Node>| node.map(Node::any_number).transpose();
    let check = CheckSpec {
        metric,
        only: filter::read(only, study, is_overridden)?,
        against: filter::read(against_node, study, is_overridden)?,
        at_least: limit(at_least)?,
        at_most: limit(at_most)?,
    };
    let is_derived = study
        .metrics
        .iter()
        .any(|each| each.name == check.metric && each.is_derived());
    let (node, fault) = match (check.at_least, check.at_most, against_node) {
        (None, None, _) => (table, "a check needs `at_most`, `at_least` or both"),
        (Some(least), Some(most), _) if least > most => (
            table,
            "nothing can pass, since `at_least` is above `at_most`",
        ),
        (.., Some(node)) if check.against.is_empty() => (
            node,
            "this table is empty; give the values of the cells to divide by",
        ),
        (.., Some(node)) if is_derived => (
            node,
            "a ratio of ratings means nothing; limit the rating itself",
        ),
        _ => return Ok(check),
    };
    Err(node.place.fault(fault))
}

fn size(node: &Node, study: &Study, program: Option<&KindCommands>) -> Checked<FactorId> {
    let size = factor(node, study)?;
    let name = &study.factors[size].name;
    let is_size = |value: &Value| value.number().is_some_and(|number| number >= 0.0);
    if !study
        .cells
        .iter()
        .filter_map(|cell| cell.values[size].as_ref())
        .all(is_size)
    {
        return Err(node.place.fault(format!(
            "`{name}` is not a size, so nothing can grow with it"
        )));
    }
    if program.is_some_and(|program| !program.takes(name)) {
        return Err(node.place.fault(format!(
            "the command has no {{{name}}}, so nothing can grow with it"
        )));
    }
    Ok(size)
}

/// A program may report any number, so only its results can tell that a name is wrong.
pub fn metric_name(node: &Node, study: &Study, is_program: bool) -> Checked<String> {
    let is_a_seats = |seat: &String| {
        node.text()
            .is_ok_and(|name| name.starts_with(&format!("{seat}_")))
    };
    let is_an_agents =
        !study.own_agents.is_empty() && study.names(&study.seats()).iter().any(is_a_seats);
    let (name, names) = (
        node.text()?,
        study.metrics.iter().map(|metric| metric.name.as_str()),
    );
    match position(name, names.clone()) {
        Some(index) => Ok(study.metrics[index].name.clone()),
        None if is_program || is_an_agents => Ok(name.to_owned()),
        None => Err(node.place.fault(unknown_among("metric", name, names))),
    }
}

pub fn factor(node: &Node, study: &Study) -> Checked<FactorId> {
    filter::factor(node.text()?, &node.place, study)
}
