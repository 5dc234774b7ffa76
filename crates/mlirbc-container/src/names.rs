//! The section that names dialects and ops.

use std::fmt;
use std::ops::Range;

use mlirbc_strings::{Str, StringTable, StringWriter};
use mlirbc_varint::{Cursor, PushVarint, Result, SectionId};

use crate::section::push_frame;
use crate::{Section, Version};

/// A dialect, with its name held as `S` and its version as `V`.
#[derive(Clone, Copy, Debug)]
pub struct Dialect<S, V> {
    /// The dialect's namespace.
    pub name: S,
    /// The dialect's own version, in an encoding private to it.
    pub version: Option<V>,
}

/// An op name, held as `S`.
#[derive(Clone, Copy, Debug)]
pub struct OpName<S> {
    /// The index of its dialect.
    pub dialect: u32,
    /// What follows the first dot; empty if there is none.
    pub name: S,
    /// Whether the writer knew the op. Versions without properties do not say, and read as `false`.
    pub registered: bool,
}

/// One record of the section.
#[derive(Clone, Copy, Debug)]
pub enum NameRecord<'a> {
    /// The number of dialects.
    DialectCount(usize),
    /// The next dialect.
    Dialect(Dialect<Str<'a>, Cursor<'a>>),
    /// The total number of op names.
    OpNameCount(u64),
    /// A dialect's index, and the number of its op names that follow.
    Group(u32, usize),
    /// The next op name.
    OpName(OpName<Str<'a>>),
}

/// The dialects and op names of a file.
#[derive(Clone, Debug, Default)]
pub struct NameTable<'a> {
    /// The dialects, by index.
    pub dialects: Vec<Dialect<Str<'a>, Cursor<'a>>>,
    /// The op names, by index.
    pub ops: Vec<OpName<Str<'a>>>,
}

impl<'a> NameTable<'a> {
    pub(crate) fn fill(&mut self, section: Cursor<'a>, version: Version, strings: &StringTable<'a>) -> Result<()> {
        visit_names(section, version, strings, |_, record| match record {
            NameRecord::Dialect(dialect) => self.dialects.push(dialect),
            NameRecord::OpName(name) => self.ops.push(name),
            _ => {}
        })
    }

    /// Shows the dialect at `index`, or that index if the file has lost it.
    pub fn dialect_name(&self, index: u32) -> impl fmt::Display + use<'a> {
        Label { index, item: "dialect", parts: self.dialects.get(index as usize).map(|dialect| (dialect.name, None)) }
    }

    /// Shows the op name at `index` as `dialect.name`, or that index if the file has lost it.
    pub fn full_name(&self, index: u32) -> impl fmt::Display + use<'a> {
        let parts = self.ops.get(index as usize).map(|op| (self.dialects[op.dialect as usize].name, Some(op.name)));
        Label { index, item: "op name", parts }
    }
}

struct Label<'a> {
    index: u32,
    item: &'static str,
    parts: Option<(Str<'a>, Option<Str<'a>>)>,
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts {
            Some((dialect, Some(name))) if name.is_lost() || !name.bytes().is_empty() => write!(f, "{dialect}.{name}"),
            Some((dialect, _)) => dialect.fmt(f),
            None => write!(f, "<{} {}>", self.item, self.index),
        }
    }
}

/// Calls `visit` with each record of the section and its place in the file.
// section ::= count dialect* op-name-count? (dialect-index count op-name*)*
// dialect ::= flagged(string, has-version) version-section?
// op-name ::= flagged(string, is-registered)
pub fn visit_names<'a>(
    mut section: Cursor<'a>,
    version: Version,
    strings: &StringTable<'a>,
    mut visit: impl FnMut(Range<usize>, NameRecord<'a>),
) -> Result<()> {
    let mut start = section.offset();
    let mut emit = |cursor: &Cursor<'a>, record| visit(std::mem::replace(&mut start, cursor.offset())..start, record);
    let read_name = |cursor: &mut Cursor<'a>, has_flag| {
        if has_flag { strings.read_flagged_ref(cursor) } else { strings.read_ref(cursor).map(|name| (name, false)) }
    };

    let dialect_count = section.count()?;
    emit(&section, NameRecord::DialectCount(dialect_count));
    for _ in 0..dialect_count {
        let (name, has_version) = read_name(&mut section, version.has_dialect_versions())?;
        let version = has_version.then(|| read_dialect_version(&mut section)).transpose()?;
        emit(&section, NameRecord::Dialect(Dialect { name, version }));
    }

    let total_at = section.offset();
    let total = version.has_op_name_count().then(|| section.varint()).transpose()?;
    if let Some(total) = total {
        emit(&section, NameRecord::OpNameCount(total));
    }
    let mut found = 0;
    while !section.is_empty() {
        let (dialect, count) = (section.index("dialect", dialect_count)? as u32, section.count()?);
        emit(&section, NameRecord::Group(dialect, count));
        for _ in 0..count {
            let (name, registered) = read_name(&mut section, version.has_properties())?;
            emit(&section, NameRecord::OpName(OpName { dialect, name, registered }));
        }
        found += count as u64;
    }
    match total {
        Some(total) if total != found => {
            Err(section.error_at(total_at, format!("{total} op names are announced, but {found} follow")))
        }
        _ => Ok(()),
    }
}

fn read_dialect_version<'a>(section: &mut Cursor<'a>) -> Result<Cursor<'a>> {
    let nested = Section::enter_nested(section, SectionId::DIALECT_VERSION)?;
    section.bytes(nested.len)?;
    Ok(nested.body)
}

/// Encodes the section, with both lists in their final order. A dialect version is left out if it is empty or the
/// container has no place for it.
pub fn write_names(
    version: Version,
    dialects: &[Dialect<&[u8], &[u8]>],
    ops: &[OpName<&[u8]>],
    strings: &mut StringWriter,
) -> Vec<u8> {
    let mut push_name = |out: &mut Vec<u8>, name, flag: Option<bool>| match flag {
        Some(flag) => out.push_flagged(strings.insert(name).into(), flag),
        None => out.push_varint(strings.insert(name).into()),
    };
    let mut out = Vec::new();
    out.push_varint(dialects.len() as u64);
    for dialect in dialects {
        let own_version = dialect.version.filter(|body| version.has_dialect_versions() && !body.is_empty());
        push_name(&mut out, dialect.name, version.has_dialect_versions().then_some(own_version.is_some()));
        if let Some(body) = own_version {
            push_frame(&mut out, SectionId::DIALECT_VERSION, body.len() as u64);
            out.extend_from_slice(body);
        }
    }
    if version.has_op_name_count() {
        out.push_varint(ops.len() as u64);
    }
    for group in ops.chunk_by(|a, b| a.dialect == b.dialect) {
        out.push_varint(group[0].dialect.into());
        out.push_varint(group.len() as u64);
        for op in group {
            push_name(&mut out, op.name, version.has_properties().then_some(op.registered));
        }
    }
    out
}
