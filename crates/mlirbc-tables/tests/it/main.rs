//! Tests of table text, layers and the importer.

mod formats;
mod hook_data;
mod import;
mod layers;

use mlirbc_tables::{Layer, Profile, TABLE_HEADER, TableError};

/// A profile of tables that are named `0.table`, `1.table` and so on.
fn stack(tables: &[&str]) -> Result<Profile, TableError> {
    let layer = |(index, text)| Layer::parse(format!("{index}.table"), format!("{TABLE_HEADER}\n{text}"));
    Profile::default().with_tables(tables.iter().enumerate().map(layer).collect::<Result<Vec<_>, _>>()?)
}

fn error_of(tables: &[&str]) -> String {
    stack(tables).unwrap_err().to_string()
}
