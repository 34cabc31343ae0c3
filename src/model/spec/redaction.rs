//! Taking secrets and absolute paths out of a study before it is stored or shown.

use std::collections::{HashMap, HashSet};

use super::{ByFactor, Factor, Filter, Role, Source, Study, Value};
use crate::support::privacy::{MASK, Redactor, is_secret};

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

        let mut columns: ByFactor<Column> = self
            .factors
            .iter()
            .map(|factor| Column::new(factor, &redactor))
            .collect();
        for cell in self.cells.iter_mut() {
            for (column, value) in columns.iter_mut().zip(&mut cell.values) {
                if let Some(value) = value {
                    column.redact(value);
                }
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
                values.iter_mut().for_each(|value| column.redact(value));
            }
        }
        redactor
    }
}

fn redact_filter(filter: &mut Filter, columns: &mut ByFactor<Column>) {
    for (factor, values) in filter {
        values
            .iter_mut()
            .for_each(|value| columns[*factor].redact(value));
    }
}

/// Redacts the values of one factor, so that equal values stay equal and different ones stay apart.
struct Column<'a> {
    factor: &'a Factor,
    redactor: &'a Redactor,
    may_be_a_password: bool,
    public_by_private: HashMap<String, String>,
    used: HashSet<String>,
}

impl<'a> Column<'a> {
    fn new(factor: &'a Factor, redactor: &'a Redactor) -> Self {
        Self {
            factor,
            redactor,
            may_be_a_password: is_secret(&factor.name, "0"),
            public_by_private: HashMap::new(),
            used: HashSet::new(),
        }
    }

    fn redact(&mut self, value: &mut Value) {
        let is_text = matches!(value, Value::Text(_));
        if self.factor.role == Role::Agent || !is_text && !self.may_be_a_password {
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
        let redacted = if is_secret(&self.factor.name, private) {
            MASK.to_owned()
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
