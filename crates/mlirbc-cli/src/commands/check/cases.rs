//! Finding sources and their golden files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, Result};
use crate::input::{BYTECODE_EXTENSION, TEXT_EXTENSION, has_extension};

/// A source and its golden file, of which one exists at least.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    pub source: PathBuf,
    pub golden: PathBuf,
}

/// Every case at or under `paths`, sorted. Hidden files and folders are passed over unless they are named.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Case>> {
    let mut files = BTreeSet::new();
    for path in paths {
        files.extend(files_at(path)?);
    }
    let (sources, goldens): (Vec<_>, Vec<_>) = files.iter().partition(|file| has_extension(file, TEXT_EXTENSION));
    // The partner that was found, or else one that exists, or else the one that should.
    let partner = |file: &Path, extension: &str| {
        let names = [file.with_extension(extension), file.with_extension(extension.to_uppercase())];
        let found = names.iter().find(|&name| files.contains(name));
        found.or_else(|| names.iter().find(|name| name.exists())).unwrap_or(&names[0]).clone()
    };
    let with_golden = |source: &PathBuf| Case { source: source.clone(), golden: partner(source, BYTECODE_EXTENSION) };
    let mut cases: Vec<_> = sources.into_iter().map(with_golden).collect();
    let paired: BTreeSet<_> = cases.iter().map(|case| case.golden.clone()).collect();
    let others = goldens.into_iter().filter(|&golden| !paired.contains(golden));
    cases.extend(others.map(|golden| Case { source: partner(golden, TEXT_EXTENSION), golden: golden.clone() }));
    cases.sort();
    Ok(cases)
}

/// The sources and golden files at or under `path`, which must have some.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(path).into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(|error| {
            let name = error.path().unwrap_or(path).display().to_string();
            Failure::in_file(name, error.into_io_error().unwrap_or_else(|| std::io::ErrorKind::Other.into()))
        })?;
        let is_mlir = has_extension(entry.path(), TEXT_EXTENSION) || has_extension(entry.path(), BYTECODE_EXTENSION);
        if is_mlir && !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() {
        return Err(Failure::Message(format!("nothing to check: no .mlir or .mlirbc file at {}", path.display())));
    }
    Ok(files)
}
