//! Writes the rows of a table as JSON objects.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::model::spec::{CellId, Study};
use crate::model::table::{Getter, TableColumn};

/// A row as a JSON object that keeps its keys in the order of the columns.
pub struct JsonRow<'a>(Vec<(&'a str, Value)>);

impl<'a> JsonRow<'a> {
    /// The cell's value of every factor, and then the `columns` of `row`.
    pub fn new<R>(study: &'a Study, cell: CellId, columns: &[TableColumn<R>], row: &R) -> Self {
        let mut entries = Vec::new();
        for (factor, level) in study.factors.iter().zip(study.cells[cell].values.iter()) {
            entries.push((factor.name.as_str(), json!(level)));
        }
        for column in columns {
            let value = match column.getter {
                Getter::Text(get) => json!(get(row)),
                Getter::Count(get) => json!(get(row)),
                Getter::Number(get) => json!(get(row)),
                Getter::Formatted(get) => json!(get(row).text),
            };
            entries.push((column.heading, value));
        }
        Self(entries)
    }
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
