//! Any bytes can be inspected and dumped, and are refused or read, verified, printed, saved and compared.
#![no_main]

use libfuzzer_sys::fuzz_target;
use mlirbc::diff::{self, DiffOptions};
use mlirbc::inspect::{Report, Table};
use mlirbc::resources::{self, Format};
use mlirbc::{Bytes, Catalog, StripOptions};
use mlirbc_fuzz::{accept, exercise, shipped};

fuzz_target!(|input: &[u8]| {
    let (bytes, options) = (Bytes::copy_from_slice(input), shipped());
    let Some(catalog) = accept(Catalog::new(&bytes, &options)) else { return };
    Report::new(&catalog, 3);
    for table in [Table::Strings, Table::ATTRIBUTES, Table::TYPES, Table::Properties, Table::Resources] {
        table.list(&catalog);
    }
    accept(mlirbc::dump::dump(&catalog, |line| {
        assert!(input.get(line.range).is_some());
        Ok(())
    }));
    for format in [Format::Npy, Format::Safetensors] {
        resources::export(&resources::list(&catalog), format);
    }
    accept(mlirbc::strip(&bytes, &options, StripOptions { locations: false, resources: true }));

    if let Some(saved) = exercise(input, &options) {
        accept(diff::compare(bytes.clone(), saved, &options, &DiffOptions::default()));
    }
});
