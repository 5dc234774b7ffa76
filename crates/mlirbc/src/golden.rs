//! Guarding a serialization: does this text still give the bytes that were checked in?
//!
//! ```
//! use mlirbc::golden::{self, Settings};
//!
//! let golden = golden::regenerate(&r#""demo.op"() {n = 800} : () -> ()"#.into(), None, &Settings::default())?;
//!
//! let changed = r#""demo.op"() {n = 801} : () -> ()"#;
//! let diff = golden::compare(changed, golden, &Settings::default())?;
//! assert_eq!(diff.findings[0].summary, "attribute n of demo.op changed");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use bytes::Bytes;

pub use crate::diff::conversion::Settings;
use crate::diff::conversion::{convert_to_compare, convert_to_store};
use crate::diff::{Diff, DiffError, Operand, Side, compare_converted};
use crate::{Error, LoadOptions, Result, label, require_bytecode};

/// Converts `source` and says how the result differs from `golden`, which is the old side.
pub fn compare(source: impl Into<Bytes>, golden: impl Into<Bytes>, settings: &Settings) -> Result<Diff, DiffError> {
    let golden = read_golden(golden.into(), settings).map_err(|error| Side::Old.blame(error))?;
    let converted = convert_to_compare(&source.into(), &golden, settings).map_err(|error| Side::New.blame(error))?;
    compare_converted(golden, converted, Side::New, &settings.diff)
}

/// The bytes that the golden file of `source` should have. An `existing` one that can be read passes on its settings.
pub fn regenerate(source: &Bytes, existing: Option<&Bytes>, settings: &Settings) -> Result<Vec<u8>> {
    let golden = match existing.map(|bytes| read_golden(bytes.clone(), settings)) {
        Some(Err(error @ Error::Ambiguous(_))) => return Err(error),
        read => read.and_then(Result::ok),
    };
    Ok(convert_to_store(source, golden.as_ref(), settings)?.bytecode.to_vec()?)
}

/// Asserts that `source` converts to `golden`, for use in a `#[test]`.
///
/// # Panics
///
/// With the explanation, if it does not.
#[track_caller]
pub fn assert_matches(source: impl AsRef<[u8]>, golden: impl AsRef<[u8]>) {
    match compare(source.as_ref().to_vec(), golden.as_ref().to_vec(), &Settings::default()) {
        Ok(diff) => assert!(diff.is_empty(), "the text no longer gives the golden file's bytes\n{diff}"),
        Err(DiffError { side: Side::Old, error }) => panic!("the golden file cannot be read: {error}"),
        Err(DiffError { side: Side::New, error }) => panic!("the text cannot be converted: {error}"),
    }
}

/// Reads a golden file in its own profile. Where it does not name that, the settings may.
fn read_golden(bytes: Bytes, settings: &Settings) -> Result<Operand> {
    let producer = require_bytecode(&bytes)?.producer;
    let read = |profile| Operand::load(bytes.clone(), &LoadOptions { profile, ..settings.load.clone() });
    let Some(hint) = settings.save.target.as_ref().or(settings.load.profile.as_ref()) else { return read(None) };
    match (read(None), read(Some(hint.clone()))) {
        (Ok(own), _) if label::names_release(producer, own.document.grammar()) => Ok(own),
        (Ok(own), Ok(hinted)) if own.document.gaps().len() < hinted.document.gaps().len() => Ok(own),
        (own, hinted) => hinted.or(own),
    }
}
