//! Making [dialect tables](crate::Table) from ODS, as `mlirbc dialects import` does.
//!
//! The input is what `llvm-tblgen --dump-json` writes for a `.td` file.
//!
//! ```
//! use mlirbc::Table;
//! use mlirbc::import::{self, Records, Unlisted};
//!
//! let json = r#"{
//!     "!instanceof": {"Op": ["Toy_NopOp"]},
//!     "Toy": {"name": "toy"},
//!     "Toy_NopOp": {"opDialect": {"def": "Toy"}, "opName": "nop", "assemblyFormat": "attr-dict"}
//! }"#;
//! let tables = import::tables(&[Records::parse(json.as_bytes())?], &["toy"], Unlisted::Accepted)?;
//! assert!(tables[0].text.ends_with("op toy.nop\n  format attr-dict\n"));
//! let table = Table::parse(tables[0].file_name(), &tables[0].text)?;
//! # Ok::<(), mlirbc::Error>(())
//! ```

use mlirbc_tables::import::Dump;
pub use mlirbc_tables::import::{ImportedTable, Unlisted};

use crate::{Error, Escaped, Result};

/// The records of one `.td` file and of all that it includes.
#[derive(Clone, Debug)]
pub struct Records(Dump);

impl Records {
    /// Reads the output of `llvm-tblgen --dump-json`.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let unfit = |error| Error::Refused(format!("expected a .td file, or the JSON of one: {error}"));
        Dump::parse(json).map(Self).map_err(unfit)
    }
}

/// The tables of `dialects`, sorted by name. With none named, those of all that the files define or include.
///
/// Give all the files of a dialect at once. They may overlap.
pub fn tables(files: &[Records], dialects: &[impl AsRef<str>], unlisted: Unlisted) -> Result<Vec<ImportedTable>> {
    let mut tables = mlirbc_tables::import::import(files.iter().map(|records| &records.0), unlisted);
    let wanted = || dialects.iter().map(AsRef::as_ref);
    if let Some(name) = wanted().find(|&name| tables.iter().all(|table| table.dialect != name)) {
        return Err(Error::Refused(format!("the inputs define nothing of a dialect `{}`", Escaped(name.as_bytes()))));
    }
    tables.retain(|table| dialects.is_empty() || wanted().any(|name| table.dialect == name));
    if tables.is_empty() {
        return Err(Error::Refused("the inputs define no op, attribute or type".into()));
    }
    Ok(tables)
}
