//! Taking secrets and absolute paths out of a study before it is stored or shown.

use std::collections::{HashMap, HashSet};

use super::{ByCell, ByFactor, CellSpec, Factor, FactorId, Filter, Role, Source, Study, Value};
use crate::support::privacy::{MASK, Redactor, is_readable_sweep};

impl Source {
    /// A redactor that knows this config's folder and its secrets.
    pub fn redactor(&self) -> Redactor {
        let texts = self.flags.iter().chain([&self.text]).map(String::as_str);
        Redactor::new(self.folder.as_deref(), texts)
    }
}

impl Study {
    /// Redacts the config, the title and every value. Returns the redactor, for the run's errors.
    pub(crate) fn redact(&mut self) -> Redactor {
        let redactor = match &self.source {
            Some(source) => source.redactor(),
            None => Redactor::new(std::env::current_dir().ok().as_deref(), []),
        };
        self.title = redactor.redact(&self.title);
        if let Some(source) = &mut self.source {
            for text in source.flags.iter_mut().chain([&mut source.text]) {
                *text = redactor.redact(text);
            }
        }

        let mut columns: ByFactor<FactorRedactor> = self
            .factors
            .iter_enumerated()
            .map(|(id, factor)| {
                FactorRedactor::new(factor, &swept_values(&self.cells, id), &redactor)
            })
            .collect();
        for cell in self.cells.iter_mut() {
            for (factor, value) in cell.values.present_mut() {
                columns[factor].redact(value);
            }
        }
        for claim in &mut self.claims {
            redact_filter(&mut claim.only, &mut columns);
        }
        for check in &mut self.checks {
            redact_filter(&mut check.only, &mut columns);
            redact_filter(&mut check.against, &mut columns);
        }
        for (name, values) in self.own_charts.iter_mut().flat_map(|chart| &mut chart.only) {
            if let Some(column) = columns
                .iter_mut()
                .find(|column| column.factor.name == *name)
            {
                for value in values {
                    column.redact(value);
                }
            }
        }
        redactor
    }
}

/// The distinct values of a factor, as text.
fn swept_values(cells: &ByCell<CellSpec>, factor: FactorId) -> Vec<String> {
    let values = cells.iter().filter_map(|cell| cell.values[factor].as_ref());
    let distinct: HashSet<String> = values.map(Value::to_string).collect();
    distinct.into_iter().collect()
}

fn redact_filter(filter: &mut Filter, columns: &mut ByFactor<FactorRedactor>) {
    for (factor, values) in filter {
        for value in values {
            columns[*factor].redact(value);
        }
    }
}

/// Redacts the values of one factor, so that equal values stay equal and different ones stay apart.
struct FactorRedactor<'a> {
    factor: &'a Factor,
    redactor: &'a Redactor,
    /// Whether the factor is swept over plain words, which are no secrets whatever its name.
    is_readable: bool,
    public_by_private: HashMap<String, String>,
    /// The public texts so far, which no other value may be given.
    used: HashSet<String>,
}

impl<'a> FactorRedactor<'a> {
    fn new(factor: &'a Factor, values: &[String], redactor: &'a Redactor) -> Self {
        Self {
            factor,
            redactor,
            is_readable: is_readable_sweep(&factor.name, values),
            public_by_private: HashMap::new(),
            used: HashSet::new(),
        }
    }

    fn redact(&mut self, value: &mut Value) {
        if self.factor.role == Role::Agent {
            return;
        }
        let private = value.to_string();
        if !self.public_by_private.contains_key(&private) {
            let public = self.new_public_text(&private);
            self.public_by_private.insert(private.clone(), public);
        }
        let public = &self.public_by_private[&private];
        if *public != private {
            *value = Value::Text(public.clone());
        }
    }

    fn new_public_text(&mut self, private: &str) -> String {
        let redacted = if !self.is_readable && self.redactor.is_secret(&self.factor.name, private) {
            MASK.to_owned()
        } else if private.parse::<f64>().is_ok() {
            return private.to_owned();
        } else {
            self.redactor.redact(private)
        };
        let mut public = redacted.clone();
        if self.used.contains(&public) {
            public = format!("{redacted} ({})", self.used.len() + 1);
        }
        self.used.insert(public.clone());
        public
    }
}
