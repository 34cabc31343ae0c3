//! `manifest.json` in format 1, which has one count of trials for all cells, and its migration.

use serde::Deserialize;

use super::format2::{self, Chart, Factor, Host, Metric, Source, Theory};
use crate::spec::{Keep, Value};

#[derive(Deserialize)]
pub struct Manifest {
    version: String,
    build: String,
    host: Host,
    config: Study,
}

#[derive(Deserialize)]
struct Study {
    kind: String,
    title: String,
    seed: u64,
    trials: u64,
    rows: bool,
    source: Source,
    factors: Vec<Factor>,
    own_agents: Vec<Value>,
    metrics: Vec<Metric>,
    facts: Vec<(String, String)>,
    own_charts: Vec<Chart>,
    charts: Vec<Chart>,
    claims: Vec<Claim>,
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    id: String,
    values: Vec<Option<Value>>,
    #[serde(default)]
    implied: Vec<usize>,
    #[serde(default)]
    lacks: Vec<String>,
    is_batch: bool,
    theory: Theory,
}

impl From<Manifest> for format2::Manifest {
    fn from(Manifest { version, build, host, config: study }: Manifest) -> Self {
        let cell = |Cell { id, values, implied, lacks, is_batch, theory }| format2::Cell {
            id,
            trials: study.trials,
            values,
            implied,
            lacks,
            is_batch,
            cycle: None,
            is_unrepeatable: false,
            theory,
        };
        let config = format2::Study {
            kind: study.kind,
            revision: None,
            title: study.title,
            seed: study.seed,
            rows: study.rows,
            source: Some(study.source),
            factors: study.factors,
            own_agents: study.own_agents,
            metrics: study.metrics,
            counters: Vec::new(),
            count_revision: None,
            runtime: None,
            facts: study.facts,
            own_charts: study.own_charts,
            charts: study.charts,
            claims: study.claims.into_iter().map(Into::into).collect(),
            checks: Vec::new(),
            stop: None,
            round_robin: None,
            games: Keep::Sample,
            agent_limits: Vec::new(),
            cells: study.cells.into_iter().map(cell).collect(),
        };
        Self { format: 2, version, build, host, config }
    }
}

#[derive(Deserialize)]
struct Claim {
    metric: String,
    over: usize,
    text: String,
    only: Vec<(usize, Vec<Value>)>,
}

impl From<Claim> for format2::Claim {
    fn from(Claim { metric, over, text, only }: Claim) -> Self {
        Self { metric, over: vec![(over, None)], text, is_of_max: false, only }
    }
}
