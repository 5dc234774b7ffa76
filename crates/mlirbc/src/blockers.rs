//! What keeps files from being read, ranked by how many.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use mlirbc_tables::Syntax;
use mlirbc_text::{Cursor, Grammar};

use crate::{DEFAULT_PROFILE, Document, Error, LoadOptions, Result, SPLIT_MARKER, split};

/// Something that is missing, or a fault, with the files that it blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blocker {
    /// The op or the dialect and what it lacks, or else the error.
    pub cause: String,
    /// The files, in the order in which they were added.
    pub files: Vec<String>,
}

/// Collects what blocks each of many files.
///
/// ```
/// let mut blockers = mlirbc::Blockers::default();
/// blockers.add("a.mlir", &"%0 = toy.one\ntoy.print %0\narith.none".into(), &Default::default())?;
/// blockers.add("b.mlir", &"toy.halt".into(), &Default::default())?;
/// let ranked = blockers.ranked();
/// assert_eq!((ranked[0].cause.as_str(), ranked[0].files.len()), ("toy: no table has this dialect", 2));
/// assert_eq!((ranked[1].cause.as_str(), ranked[1].files.len()), ("arith.none: no table has this op", 1));
/// # Ok::<(), mlirbc::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Blockers(BTreeMap<String, Vec<String>>);

impl Blockers {
    /// Reads every part of a file, and says whether all could be read. It fails only if the options are at fault.
    pub fn add(&mut self, name: &str, input: &Bytes, options: &LoadOptions) -> Result<bool> {
        let grammar = options.dialects.grammar(options.profile.as_deref().unwrap_or(DEFAULT_PROFILE))?;
        let mut causes = BTreeSet::new();
        for part in split(input, SPLIT_MARKER) {
            match Document::load_part(&part, options) {
                Ok(_) => {}
                // The parser stops at the first op that it lacks, so the others are found by their lines.
                Err(Error::Text(diagnostic)) => {
                    let names: BTreeSet<_> = part.bytes().split(|&byte| byte == b'\n').filter_map(op_name).collect();
                    let missing: Vec<_> = names.into_iter().filter_map(|name| lack(&grammar, name)).collect();
                    causes.extend(if missing.is_empty() { vec![diagnostic.message] } else { missing });
                }
                Err(error) => _ = causes.insert(error.to_string()),
            }
        }
        let is_read = causes.is_empty();
        causes.into_iter().for_each(|cause| self.0.entry(cause).or_default().push(name.into()));
        Ok(is_read)
    }

    /// The blockers, from the one with the most files down.
    pub fn ranked(self) -> Vec<Blocker> {
        let mut all: Vec<_> = self.0.into_iter().map(|(cause, files)| Blocker { cause, files }).collect();
        all.sort_by_key(|blocker| std::cmp::Reverse(blocker.files.len()));
        all
    }
}

/// The full name of the op in custom syntax that a line starts, if it seems to start one.
fn op_name(line: &[u8]) -> Option<&str> {
    let mut cursor = Cursor::new(line);
    if cursor.at("%") {
        cursor = Cursor::new(&line[memchr::memchr(b'=', line)? + 1..]);
    }
    let word = cursor.eat_word().filter(|word| word.contains(&b'.'))?;
    // An entry of a dictionary may start a line too.
    str::from_utf8(word).ok().filter(|_| !cursor.at("=") && !cursor.at(",") && !cursor.at("}"))
}

/// What an op lacks for its custom syntax to be read.
fn lack(grammar: &Grammar, name: &str) -> Option<String> {
    let dialect = name.split('.').next()?;
    match grammar.profile.op(name.as_bytes()).or_else(|| grammar.profile.op_stored_as(name.as_bytes())) {
        Some(def) if def.syntax == Syntax::None => Some(format!("{name}: it has no custom syntax")),
        Some(def) => grammar.op_obstacle(&def).map(|reason| format!("{name}: {reason}")),
        None if grammar.profile.dialect(dialect.as_bytes()).is_some() => Some(format!("{name}: no table has this op")),
        None => Some(format!("{dialect}: no table has this dialect")),
    }
}
