//! Upgrading the `manifest.json` of an earlier format, one format at a time.

use serde_json::{Map, Value, json};

type JsonObject = Map<String, Value>;

/// Upgrades a manifest of the given `format` to the latest. Returns `None` if it is malformed.
pub fn upgrade(manifest: &mut Value, format: u64) -> Option<()> {
    let config = manifest.get_mut("config")?;
    if format < 2 {
        format_1_to_2(config)?;
    }
    if format < 3 {
        format_2_to_3(config)?;
    }
    Some(())
}

/// Format 1 had one count of trials for all cells, and claims about one size only.
fn format_1_to_2(config: &mut Value) -> Option<()> {
    let trials = config.get("trials")?.clone();
    for cell in config.get_mut("cells")?.as_array_mut()? {
        cell.as_object_mut()?
            .insert("trials".into(), trials.clone());
    }
    for claim in config.get_mut("claims")?.as_array_mut()? {
        let claim = claim.as_object_mut()?;
        let size = claim.remove("over")?;
        claim.insert("over".into(), json!([[size, null]]));
        claim.insert("is_of_max".into(), json!(false));
    }
    Some(())
}

/// Format 2 had fields of its own for matches and programs, and knew a metric's meaning by its name.
fn format_2_to_3(config: &mut Value) -> Option<()> {
    let config = config.as_object_mut()?;
    let counters = config.remove("counters").unwrap_or(json!([]));
    let is_match = config
        .get("metrics")?
        .as_array()?
        .iter()
        .any(|metric| metric["scale"]["elo"].is_string());
    let is_race = config.get("kind")? == "ladders.race";
    for metric in config.get_mut("metrics")?.as_array_mut()? {
        let metric = metric.as_object_mut()?;
        let role = role_in_format_2(metric, is_match, is_race)?;
        metric.insert("role".into(), json!(role));
        describe_metric(metric, counters.as_array()?)?;
    }

    let round_robin = config.remove("round_robin");
    config.insert("compares_cells".into(), json!(round_robin.is_none()));
    if round_robin.is_some() && config.get("games") == Some(&json!("lost")) {
        config.insert("games".into(), json!("decisive"));
    }
    if is_match {
        let settings = json!({ "round_robin": round_robin });
        config.insert(
            "extension".into(),
            json!({ "name": "match", "settings": settings }),
        );
    } else if config.get("kind")? == "program" {
        let settings = json!({ "runtime": config.remove("runtime") });
        config.insert(
            "extension".into(),
            json!({ "name": "program", "settings": settings }),
        );
    }
    if let Some(stop) = config.get_mut("stop") {
        *stop = match stop.get("sprt") {
            Some(hypotheses) => json!({ "test": { "metric": "score", "hypotheses": hypotheses } }),
            None => json!({ "precision": stop.get("within")? }),
        };
    }
    rename_clashing_factors(config)
}

/// The role that format 2 implied by a metric's flags, name and scale.
fn role_in_format_2(metric: &JsonObject, is_match: bool, is_race: bool) -> Option<&'static str> {
    if metric.get("marks_capped")? == true {
        return Some("marks_capped");
    }
    if metric.get("is_alarm")? == true {
        return Some("alarm");
    }
    let name = metric.get("name")?.as_str()?;
    let scale = metric.get("scale")?.as_str();
    let role = match (name, scale) {
        ("score", _) if is_match => "score",
        ("faults" | "opponent_faults", _) if is_match => "counts_faults",
        ("unfinished", _) if is_race => "marks_unfinished",
        ("time", Some("time")) => "wall_time",
        ("cpu", Some("time")) => "cpu_time",
        ("heap", Some("memory")) => "peak_heap",
        ("stack", Some("memory")) => "peak_stack",
        ("rss", Some("memory")) => "peak_resident_memory",
        _ => "plain",
    };
    Some(role)
}

/// Adds the direction, the bounds and the extra pass that format 2 left implicit.
fn describe_metric(metric: &mut JsonObject, counters: &[Value]) -> Option<()> {
    let scale = metric.get("scale")?.clone();
    let mut direction = "neither";
    if let Some(score) = scale.get("elo") {
        metric.insert("scale".into(), json!({ "rating": score }));
        direction = "higher_is_better";
    } else if ["time", "memory", "work"].contains(&scale.as_str()?) {
        direction = "lower_is_better";
    }
    metric.insert("direction".into(), json!(direction));
    if metric.get("unit")? == "games of 2" {
        metric.insert("min".into(), json!(0.0));
        metric.insert("max".into(), json!(2.0));
    }
    let name = metric.get("name")?.clone();
    if counters.contains(&name) {
        metric.insert("extra_pass".into(), name);
    }
    Some(())
}

/// Format 2 allowed a parameter to be named like a column of some tables, where it became `param_NAME`.
/// Such a parameter now has that name in every table.
fn rename_clashing_factors(config: &mut JsonObject) -> Option<()> {
    let mut columns = Vec::new();
    let metrics = config.get("metrics")?.as_array()?;
    if metrics
        .iter()
        .any(|metric| metric["direction"] == "lower_is_better")
    {
        columns.extend(["ratio", "run"]);
    }
    if config.contains_key("checks") {
        columns.push("check");
    }
    if config.contains_key("stop") {
        columns.extend(["decision", "llr", "pairs"]);
    }
    if config.get("compares_cells")? == false {
        columns.extend(["player", "games"]);
    }
    for factor in config.get_mut("factors")?.as_array_mut()? {
        let name = factor.get_mut("name")?;
        if let Some(clashing) = name.as_str().filter(|name| columns.contains(name)) {
            *name = json!(format!("param_{clashing}"));
        }
    }
    Some(())
}
