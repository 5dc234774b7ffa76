//! Finding sources and their golden files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, Result};

const SOURCE_EXTENSION: &str = "mlir";
const GOLDEN_EXTENSION: &str = "mlirbc";

/// A source and its golden file, of which one exists at least.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    pub source: PathBuf,
    pub golden: PathBuf,
}

impl Case {
    /// The case that a source or a golden file belongs to.
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        (extension == SOURCE_EXTENSION || extension == GOLDEN_EXTENSION).then(|| Self {
            source: path.with_extension(SOURCE_EXTENSION),
            golden: path.with_extension(GOLDEN_EXTENSION),
        })
    }
}

/// Every case at or under `paths`, sorted. Hidden files and folders are passed over unless they are named.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Case>> {
    let mut cases = BTreeSet::new();
    for path in paths {
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let mut is_barren = true;
        for entry in WalkDir::new(path).into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|error| {
                let name = error.path().unwrap_or(path).display().to_string();
                Failure::in_file(name, error.into_io_error().unwrap_or_else(|| std::io::ErrorKind::Other.into()))
            })?;
            if let Some(case) = Case::of(entry.path()).filter(|_| !entry.file_type().is_dir()) {
                cases.insert(case);
                is_barren = false;
            }
        }
        if is_barren {
            let path = path.display();
            return Err(Failure::Message(format!("nothing to check: no .mlir or .mlirbc file at {path}")));
        }
    }
    Ok(cases.into_iter().collect())
}
