//! A column of a table together with its name.

use crate::import::table::{InputColumn, InputTable};

/// A column, with the name that the user knows it by.
#[derive(Clone, PartialEq)]
pub struct NamedColumn {
    pub name: String,
    pub column: InputColumn,
}

impl NamedColumn {
    /// A column under the name in its table's header.
    pub fn from_header(table: &InputTable, column: InputColumn) -> Self {
        Self {
            name: table.name(column),
            column,
        }
    }
}
