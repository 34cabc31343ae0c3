//! Reading a config's `[[claims]]` and `[[checks]]`.

use super::cells::CellMaker;
use super::filter;
use super::kind_commands::KindCommands;
use crate::model::spec::{CheckSpec, ClaimSpec, FactorId, Kind, Study, Value};
use crate::pipeline::nodes::{Checked, Node, pick};
use crate::stats::growth::{Claim, Stat};
use crate::support::error::{position, unknown_among};

/// Reads one `[[claims]]` table. If `--set` has changed the sweep (`is_overridden`), its `where`
/// may match no cell.
pub fn claim(
    table: &Node,
    study: &Study,
    kind: &Kind,
    maker: &CellMaker,
    is_overridden: bool,
) -> Checked<ClaimSpec> {
    let keys = [
        "metric", "over", "is", "stat", "where", "worst_of", "advice",
    ];
    let [metric, over, is, stat, only, worst_of, advice] = table.fields("key of a claim", keys)?;
    let CellMaker {
        params, program, ..
    } = maker;
    let metric_node = table.needs("metric", metric)?;
    let over_node = table.needs("over", over)?;
    let metric = metric_name(metric_node, study, kind.runs_user_code)?;
    if is_rating(&metric, study) {
        return Err(metric_node
            .place
            .fault("a claim cannot be about a rating; name a count, a time or a memory metric"));
    }
    let over: Vec<FactorId> = over_node
        .one_or_many()
        .iter()
        .map(|node| size_factor(node, study, program.as_ref()))
        .collect::<Checked<_>>()?;
    if over.is_empty() {
        return Err(over_node
            .place
            .fault("this list is empty; name a parameter"));
    }
    let names = study.names(&over);
    let is = table.needs("is", is)?;
    Claim::parse(is.text()?, &names).map_err(|reason| is.place.fault(reason))?;
    let limit = |name: &String| params.iter().find(|param| param.name == *name)?.max_value();
    let limits = names.iter().map(limit).collect();
    let stat = stat.map_or(Ok(0), |node| pick(node, "stat", &["mean", "max"]))?;
    let stat = [Stat::Mean, Stat::Max][stat];
    let only = filter::read(only, study, is_overridden)?;
    let worst_of = worst_of.map(|node| case_factor(node, &over, study));
    Ok(ClaimSpec {
        worst_of: worst_of.transpose()?,
        advice: advice.map(Node::text).transpose()?.map(str::to_owned),
        metric,
        over,
        limits,
        text: is.text()?.to_owned(),
        stat,
        only,
    })
}

/// Reads one `[[checks]]` table.
pub fn check(
    table: &Node,
    study: &Study,
    is_program: bool,
    is_overridden: bool,
) -> Checked<CheckSpec> {
    let keys = ["metric", "where", "against", "at_least", "at_most"];
    let [metric, only, against_node, at_least, at_most] = table.fields("key of a check", keys)?;
    let metric = metric_name(table.needs("metric", metric)?, study, is_program)?;
    let limit = |node: Option<&Node>| node.map(Node::any_number).transpose();
    let check = CheckSpec {
        metric,
        only: filter::read(only, study, is_overridden)?,
        against: filter::read(against_node, study, is_overridden)?,
        at_least: limit(at_least)?,
        at_most: limit(at_most)?,
    };
    match (check.at_least, check.at_most) {
        (None, None) => {
            return Err(table
                .place
                .fault("a check needs `at_most`, `at_least` or both"));
        }
        (Some(min), Some(max)) if min > max => {
            return Err(table
                .place
                .fault("nothing can pass, since `at_least` is above `at_most`"));
        }
        _ => {}
    }
    if let Some(node) = against_node {
        if check.against.is_empty() {
            return Err(node
                .place
                .fault("this table is empty; give the values of the cells to divide by"));
        }
        if is_rating(&check.metric, study) {
            return Err(node.place.fault(
                "a ratio of ratings is meaningless; remove `against` and set a limit on \
                    the rating itself",
            ));
        }
    }
    Ok(check)
}

/// Whether the metric called `name` is computed from another, as a rating is.
fn is_rating(name: &str, study: &Study) -> bool {
    let mut metrics = study.metrics.iter();
    metrics.any(|metric| metric.name == name && metric.is_rating())
}

/// The factor that `node` names, which must be a size: a number from 0 up that reaches the program.
fn size_factor(node: &Node, study: &Study, program: Option<&KindCommands>) -> Checked<FactorId> {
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
            "`{name}` is not a size; `over` needs a parameter whose values are numbers from 0 up"
        )));
    }
    if program.is_some_and(|program| !program.takes(name)) {
        return Err(node.place.fault(format!(
            "the command has no {{{name}}}, so the program never receives that size; add it to \
             the command"
        )));
    }
    Ok(size)
}

/// The factor whose values are the cases of a claim, which cannot also be one of its sizes.
fn case_factor(node: &Node, sizes: &[FactorId], study: &Study) -> Checked<FactorId> {
    let case = factor(node, study)?;
    if sizes.contains(&case) {
        return Err(node.place.fault("`worst_of` must differ from `over`"));
    }
    Ok(case)
}

/// The name of the metric in `node`, as it is declared. A program or an external agent may report
/// any number, so an unknown name is accepted if one of those could report it.
pub fn metric_name(node: &Node, study: &Study, is_program: bool) -> Checked<String> {
    let name = node.text()?;
    let names = study.metrics.iter().map(|metric| metric.name.as_str());
    let seats = study.names(&study.seats());
    let may_be_reported_by_an_agent = !study.own_agents.is_empty()
        && seats
            .iter()
            .any(|seat| name.starts_with(&format!("{seat}_")));
    match position(name, names.clone()) {
        Some(index) => Ok(study.metrics[index].name.clone()),
        None if is_program || may_be_reported_by_an_agent => Ok(name.to_owned()),
        None => Err(node.place.fault(unknown_among("metric", name, names))),
    }
}

/// The factor that `node` names.
pub fn factor(node: &Node, study: &Study) -> Checked<FactorId> {
    filter::factor(node.text()?, &node.place, study)
}
