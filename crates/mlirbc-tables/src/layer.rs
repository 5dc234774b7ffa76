//! Table text with an index of its entries.
//!
//! The index is a sorted list of (key, offset) records, so a build script can make it and a program
//! can search it in place. A look-up touches a few records and the text of one entry.

use std::borrow::Cow;

use mlirbc_ir::Entity;

use crate::TableError;
use crate::limits::MAX_NAMES;
use crate::line::{GOES_ON, Line, lines};

/// The first line of every table.
pub const TABLE_HEADER: &str = "mlirbc-table 1";

/// The extension of a file that holds tables.
pub const TABLE_EXTENSION: &str = "table";

/// What an entry describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A whole dialect.
    Dialect,
    /// An op.
    Op,
    /// An attribute.
    Attribute,
    /// A type.
    Type,
    /// An enum.
    Enum,
    /// The profile's switches. This entry has no name.
    Switches,
    /// A directive of formats that is itself a format.
    Directive,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 7] =
        [Self::Dialect, Self::Op, Self::Attribute, Self::Type, Self::Enum, Self::Switches, Self::Directive];

    /// The kind of entry that describes an attribute or a type.
    pub fn of(entity: Entity) -> Self {
        match entity {
            Entity::Attr(_) => Self::Attribute,
            Entity::Type(_) => Self::Type,
        }
    }

    /// The word that starts an entry of this kind.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Dialect => "dialect",
            Self::Op => "op",
            Self::Attribute => "attr",
            Self::Type => "type",
            Self::Enum => "enum",
            Self::Switches => "switches",
            Self::Directive => "directive",
        }
    }
}

/// The dialect that the entry with this name belongs to. Like a hook, a directive needs none.
pub(crate) fn dialect_of(kind: Kind, name: &str) -> Option<&str> {
    (!matches!(kind, Kind::Switches | Kind::Directive))
        .then(|| name.split_once('.').map_or(name, |(dialect, _)| dialect))
}

/// What an entry does to the entries of the same name below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    Define,
    Patch,
    Remove,
}

/// A header line and the indented lines under it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    pub header: Line<'a>,
    pub action: Action,
    pub kind: Kind,
    names: &'a str,
}

impl<'a> Entry<'a> {
    /// header ::= (`patch` | `remove`)? kind name+ | `switches`
    fn parse(header: Line<'a>) -> Result<Self, TableError> {
        let (action, rest) = match header.keyword() {
            "patch" => (Action::Patch, header.rest()),
            "remove" => (Action::Remove, header.rest()),
            _ => (Action::Define, header),
        };
        let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.keyword() == rest.keyword()) else {
            return Err(
                header.error("expected an entry: `dialect`, `op`, `attr`, `type`, `enum`, `directive` or `switches`")
            );
        };
        let action = if kind == Kind::Switches { Action::Patch } else { action };
        Ok(Self { header, action, kind, names: rest.rest().text })
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        let words = self.names.split_ascii_whitespace().filter(|&word| word != GOES_ON);
        words.chain((self.kind == Kind::Switches).then_some(""))
    }

    /// Whether a patch takes in this name only by a pattern.
    pub fn has_by_pattern(self, name: &str) -> bool {
        self.names().all(|other| other != name) && self.names().any(|pattern| fits_pattern(pattern, name))
    }

    /// The indented lines. Patches that follow one another share those of the last.
    pub fn body(self) -> impl Iterator<Item = Line<'a>> {
        let is_patch = |line: &Line<'_>| !line.indented && line.keyword() == "patch";
        let shares = is_patch(&self.header);
        self.header.following().skip_while(move |line| shares && is_patch(line)).take_while(|line| line.indented)
    }

    fn check_names(self) -> Result<(), TableError> {
        if self.names().nth(MAX_NAMES).is_some() {
            return Err(self.header.error(format!("a header may have at most {MAX_NAMES} names")));
        }
        let is_misplaced = |name: &str| {
            name.contains('*') && (self.action != Action::Patch || name.split('.').next().is_some_and(is_pattern))
        };
        if self.names().any(is_misplaced) {
            return Err(self.header.error("only a patch may have `*` in a name, and only after the dialect"));
        }
        let is_dotted = |name: &str| name.split_once('.').is_some_and(|(dialect, _)| !dialect.is_empty());
        let (fits, expected) = match self.kind {
            Kind::Switches => (self.names.is_empty(), "no name"),
            Kind::Dialect => (!self.names.is_empty() && !self.names.contains('.'), "a name without a dot"),
            _ => (!self.names.is_empty() && self.names().all(is_dotted), "a name that starts with its dialect's"),
        };
        if fits { Ok(()) } else { Err(self.header.error(format!("`{}` takes {expected}", self.kind.keyword()))) }
    }
}

/// The text of one or more tables, which a [`Profile`](crate::Profile) stacks on others.
#[derive(Clone, Debug)]
pub struct Layer {
    name: Cow<'static, str>,
    text: Cow<'static, str>,
    index: Cow<'static, [u8]>,
}

/// A key, then the offset of a header line, both big-endian so that records sort as bytes.
type Record = [u8; 8];

/// The key of the dialects whose ops may go without a prefix. No entry has this kind and name.
const BARE_DIALECTS: u32 = key(Kind::Dialect, b"");

/// The kind in the top bits, above an FNV-1a hash of the name.
const fn key(kind: Kind, mut name: &[u8]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    while let [byte, rest @ ..] = name {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        name = rest;
    }
    (kind as u32) << KIND_SHIFT | hash >> (32 - KIND_SHIFT)
}

/// The key of the entries that bytecode knows by these words: a dialect and the code of an `encoding` line, or
/// `stored-as` and the name on such a line. No entry's name holds a space.
fn stored_key(kind: Kind, first: &str, second: &str) -> u32 {
    key(kind, [first, second].join(" ").as_bytes())
}

/// The key of the patches that name things of a dialect by pattern. No such thing has a name without a dot.
fn pattern_key(kind: Kind, name: &str) -> u32 {
    key(kind, name.split('.').next().unwrap_or_default().as_bytes())
}

pub(crate) fn is_pattern(name: &str) -> bool {
    name.contains('*')
}

/// Whether a name fits a pattern, in which `*` stands for any text.
pub(crate) fn fits_pattern(pattern: &str, name: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    rest.and_then(|rest| middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

const KIND_SHIFT: u32 = 29;

fn is_version(line: &Line<'_>) -> bool {
    line.keyword() == "mlirbc-table"
}

fn record(key: u32, offset: usize) -> Record {
    (u64::from(key) << 32 | offset as u64).to_be_bytes()
}

impl Layer {
    /// Finds the entries of table text. Their lines are checked when a profile takes the layer.
    pub fn parse(file: impl Into<String>, text: impl Into<String>) -> Result<Self, TableError> {
        let mut text: String = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let mut layer = Self { name: Cow::Owned(file.into()), text: text.into(), index: Cow::default() };
        layer.index = layer.make_index()?.into();
        Ok(layer)
    }

    /// A layer from the [`text`](Self::text) and [`index`](Self::index) that a build script saved.
    pub const fn embedded(name: &'static str, text: &'static str, index: &'static [u8]) -> Self {
        Self { name: Cow::Borrowed(name), text: Cow::Borrowed(text), index: Cow::Borrowed(index) }
    }

    /// The name that errors give as the file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The index, for [`embedded`](Self::embedded).
    pub fn index(&self) -> &[u8] {
        &self.index
    }

    pub(crate) fn error_at(&self, offset: usize, message: String) -> TableError {
        let line = 1 + self.text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count();
        TableError { file: self.name.to_string(), line, message }
    }

    fn make_index(&self) -> Result<Vec<u8>, TableError> {
        if u32::try_from(self.text.len()).is_err() {
            return Err(self.error_at(0, "a table must be smaller than 4 GiB".into()));
        }
        if !lines(self, 0).next().is_some_and(|line| is_version(&line)) {
            return Err(self.error_at(0, format!("a table starts with the line `{TABLE_HEADER}`")));
        }
        let mut records = Vec::new();
        let mut current = None::<Entry<'_>>;
        for line in lines(self, 0) {
            if is_version(&line) {
                if !line.text.split_ascii_whitespace().eq(TABLE_HEADER.split(' ')) {
                    return Err(line.error(format!("unknown table version; this program reads `{TABLE_HEADER}`")));
                }
                current = None;
            } else if !line.indented {
                let entry = Entry::parse(line)?;
                entry.check_names()?;
                let key_of = |name| {
                    if is_pattern(name) { pattern_key(entry.kind, name) } else { key(entry.kind, name.as_bytes()) }
                };
                records.extend(entry.names().map(|name| record(key_of(name), line.offset)));
                current = Some(entry);
            } else if let Some(entry) = current.filter(|entry| entry.action != Action::Remove) {
                if entry.kind == Kind::Dialect && line.text == "bare-ops" {
                    records.push(record(BARE_DIALECTS, entry.header.offset));
                } else if line.keyword() == "encoding" {
                    let dialects = entry.names().filter_map(|name| dialect_of(entry.kind, name));
                    let keys = dialects.map(|dialect| stored_key(entry.kind, dialect, line.rest().keyword()));
                    records.extend(keys.map(|key| record(key, entry.header.offset)));
                } else if line.keyword() == "stored-as" {
                    records.push(record(stored_key(entry.kind, "stored-as", line.rest().text), entry.header.offset));
                }
            } else {
                return Err(line.error("this indented line belongs to no definition or patch"));
            }
        }
        records.sort_unstable();
        records.dedup();
        Ok(records.concat())
    }

    /// The entries whose keys are in `first..=last`. Those of one key come in the order of the text.
    fn with_keys(&self, first: u32, last: u32) -> impl DoubleEndedIterator<Item = Entry<'_>> {
        let records: &[Record] = self.index.as_chunks().0;
        let key_of = |record: &Record| (u64::from_be_bytes(*record) >> 32) as u32;
        let records = &records[records.partition_point(|record| key_of(record) < first)..];
        let count = records.iter().take_while(|record| key_of(record) <= last).count();
        records[..count].iter().filter_map(|&record| {
            let offset = u64::from_be_bytes(record) as u32;
            Entry::parse(lines(self, offset as usize).next()?).ok()
        })
    }

    /// All entries, in the order of the text.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = Entry<'_>> {
        lines(self, 0).filter(|line| !line.indented && !is_version(line)).filter_map(|line| Entry::parse(line).ok())
    }

    /// The entries for one name, in the order of the text.
    pub(crate) fn find<'a>(&'a self, kind: Kind, name: &str) -> impl DoubleEndedIterator<Item = Entry<'a>> + use<'a> {
        let (key, patterns) = (key(kind, name.as_bytes()), pattern_key(kind, name));
        let mut found: Vec<_> = self.with_keys(key, key).filter(|entry| entry.names().any(|it| it == name)).collect();
        if name.contains('.') {
            found.extend(self.with_keys(patterns, patterns).filter(|entry| entry.has_by_pattern(name)));
            found.sort_by_key(|entry| entry.header.offset);
        }
        found.into_iter()
    }

    /// The entries of a kind in no particular order, each at least once.
    pub(crate) fn entries(&self, kind: Kind) -> impl Iterator<Item = Entry<'_>> {
        let first = (kind as u32) << KIND_SHIFT;
        self.with_keys(first, first | ((1 << KIND_SHIFT) - 1))
    }

    /// The names of the attributes or types that may have this code in a dialect's encodings.
    pub(crate) fn encoded_as(&self, kind: Kind, dialect: &str, code: u64) -> impl Iterator<Item = &str> + use<'_> {
        let key = stored_key(kind, dialect, &code.to_string());
        self.with_keys(key, key).flat_map(Entry::names)
    }

    /// The names of the ops that may be stored under this other name.
    pub(crate) fn stored_as(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let key = stored_key(Kind::Op, "stored-as", name);
        self.with_keys(key, key).flat_map(Entry::names)
    }

    /// The dialects that have a `bare-ops` line here.
    pub(crate) fn bare_dialects(&self) -> impl Iterator<Item = &str> {
        self.with_keys(BARE_DIALECTS, BARE_DIALECTS).flat_map(Entry::names)
    }
}
