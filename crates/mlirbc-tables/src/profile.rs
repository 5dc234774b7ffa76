//! The tables and switches of one producer.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use hashbrown::{HashMap, HashSet};

use crate::decode::{Apply, Directive, Directives, Edit, EntityDecoder, Faults, OpDecoder};
use crate::layer::{Action, Entry, dialect_of, fits_pattern, is_pattern};
use crate::{DialectDef, EntityDef, EnumDef, Kind, Layer, OpDef, Switches, TableError};

/// The dialects that a producer knows, and how it behaves. Cheap to clone.
///
/// It is a stack of [`Layer`]s, where an entry replaces, patches or removes those below it. A
/// definition is decoded when it is first asked for.
///
/// ```
/// use mlirbc_tables::{Layer, Profile};
///
/// let text = "mlirbc-table 1\ndialect toy\nop toy.print\n  operand input\n";
/// let profile = Profile::default().with_tables([Layer::parse("toy.table", text)?])?;
/// assert_eq!(profile.op(b"toy.print").unwrap().operands[0].name, "input");
/// # Ok::<(), mlirbc_tables::TableError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profile(Arc<Inner>);

#[derive(Debug, Default)]
struct Inner {
    name: String,
    stack: Stack,
    switches: Switches,
    /// Those of the lender of each borrowed part.
    borrowed_switches: Vec<Switches>,
    as_stored: OnceLock<Profile>,
    dialects: Cache<DialectDef>,
    ops: Cache<OpDef>,
    attributes: Cache<EntityDef>,
    types: Cache<EntityDef>,
    enums: Cache<EnumDef>,
}

type Cache<T> = RwLock<HashMap<Box<[u8]>, Arc<T>>>;

/// How the producer string of a build of LLVM's main branch ends. One such string serves for half a year.
const MAIN_BRANCH: &[u8] = b"git";

/// Whether a producer string fits a pattern, in which a `*` at the end stands for any text.
fn matches(pattern: &str, producer: &[u8]) -> bool {
    pattern.strip_suffix('*').map_or(producer == pattern.as_bytes(), |start| producer.starts_with(start.as_bytes()))
}

#[derive(Clone, Debug, Default)]
struct Stack {
    /// From the bottom up.
    layers: Vec<Layer>,
    /// How many layers at the bottom give nothing but the builtin dialect and switches.
    builtin_only: usize,
    /// Whether the lines that start with `stored` apply.
    as_stored: bool,
    /// Whether the lines that start with `own` are skipped.
    without_own_syntax: bool,
    /// The dialects and ops that are as in another stack. A later one overrides an earlier.
    borrowed: Vec<(String, Stack)>,
}

impl Directives for Stack {
    fn directive(&self, name: &str) -> Option<Directive<'_>> {
        self.decode::<Directive<'_>>(Kind::Directive, name, &mut Faults::new())
    }
}

impl Stack {
    /// Its own layers and those that it borrows from.
    fn all_layers(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.layers.iter().chain(self.borrowed.iter().flat_map(|(_, lender)| &lender.layers))
    }

    fn switches(&self) -> Switches {
        self.decode::<Switches>(Kind::Switches, "", &mut Faults::new()).unwrap_or_default()
    }

    /// The position of the borrowed part that covers a name.
    fn borrowed_part(&self, kind: Kind, name: &str) -> Option<usize> {
        let covers = |part: &str| dialect_of(kind, name) == Some(part) || (kind == Kind::Op && name == part);
        self.borrowed.iter().rposition(|(part, _)| covers(part))
    }

    /// The definition of a name and the patches on it, from the bottom up. Empty if there is none.
    fn entries(&self, kind: Kind, name: &str) -> Vec<Entry<'_>> {
        if let Some(part) = self.borrowed_part(kind, name) {
            return self.borrowed[part].1.entries(kind, name);
        }
        let dialect = dialect_of(kind, name);
        let hidden = if dialect.is_none_or(|dialect| dialect == "builtin") { 0 } else { self.builtin_only };
        let mut entries = Vec::new();
        for layer in self.layers[hidden..].iter().rev() {
            for entry in layer.find(kind, name).rev() {
                match entry.action {
                    Action::Remove => return Vec::new(),
                    Action::Patch => entries.insert(0, entry),
                    Action::Define => return [entry].into_iter().chain(entries).collect(),
                }
            }
            let starts_anew = |entry: Entry<'_>| entry.action != Action::Patch;
            if dialect.is_some_and(|dialect| layer.find(Kind::Dialect, dialect).any(starts_anew)) {
                break;
            }
        }
        if kind == Kind::Switches { entries } else { Vec::new() }
    }

    fn decode<'a, D: Apply<'a>>(&'a self, kind: Kind, name: &str, faults: &mut Faults) -> Option<D::Def> {
        let entries = self.entries(kind, name);
        entries.first()?;
        let mut decoder = D::new(name);
        for entry in entries {
            let change = if entry.has_by_pattern(name) { Edit::ChangeIfPresent } else { Edit::Change };
            for line in entry.body() {
                let line = match line.keyword() {
                    "stored" if self.as_stored => line.rest(),
                    "own" if !self.without_own_syntax => line.rest(),
                    "stored" | "own" => continue,
                    _ => line,
                };
                let (line, edit) = match (entry.action, line.keyword()) {
                    (Action::Patch, "add") => (line.rest(), Edit::Add),
                    (Action::Patch, "remove") => (line.rest(), Edit::Remove),
                    (Action::Patch, _) => (line, change),
                    _ => (line, Edit::Add),
                };
                faults.extend(decoder.apply(line, edit).err());
            }
        }
        Some(decoder.finish(self, faults))
    }

    /// The names of a kind that fit a pattern, sorted.
    fn names(&self, kind: Kind, pattern: &str) -> Vec<&str> {
        let entries = self.layers.iter().flat_map(|layer| layer.entries(kind));
        let names: BTreeSet<&str> = entries.flat_map(Entry::names).filter(|name| fits_pattern(pattern, name)).collect();
        names.into_iter().filter(|name| self.has(kind, name)).collect()
    }

    fn has(&self, kind: Kind, name: &str) -> bool {
        let has_dialect = |dialect| !self.entries(Kind::Dialect, dialect).is_empty();
        !self.entries(kind, name).is_empty() && dialect_of(kind, name).is_none_or(has_dialect)
    }

    /// The faults of what one entry names, as the whole stack has it.
    fn check(&self, entry: Entry<'_>, name: &str, faults: &mut Faults) {
        let kind = entry.kind;
        let mut enums = Vec::new();
        let found = match kind {
            Kind::Dialect => self.decode::<DialectDef>(kind, name, faults).is_some(),
            Kind::Op => self
                .decode::<OpDecoder<'_>>(kind, name, faults)
                .inspect(|op| enums.extend(op.enums().map(String::from)))
                .is_some(),
            Kind::Attribute | Kind::Type => {
                let entity = self.decode::<EntityDecoder<'_>>(kind, name, faults);
                entity.inspect(|entity| enums.extend(entity.enums().map(String::from))).is_some()
            }
            Kind::Enum => self.decode::<EnumDef>(kind, name, faults).is_some(),
            Kind::Directive => self.decode::<Directive<'_>>(kind, name, faults).is_some(),
            Kind::Switches => self.decode::<Switches>(kind, name, faults).is_some(),
        };
        for missing in enums.iter().filter(|name| !self.has(Kind::Enum, name)) {
            faults.push(entry.header.error(format!("no table has the enum `{}`", missing.escape_debug())));
        }
        let name_shown = name.escape_debug();
        if entry.action == Action::Patch && !found {
            faults.push(entry.header.error(format!("there is no {} `{name_shown}` to patch", kind.keyword())));
        } else if entry.action == Action::Define && found && !self.has(kind, name) {
            faults.push(entry.header.error(format!("`{name_shown}` is in no dialect; a `dialect` entry declares one")));
        }
    }
}

impl Profile {
    /// A profile of layers, from the bottom up, whose lines are not checked. A faulty line is
    /// skipped, and a faulty format makes its syntax unsupported.
    pub fn new(name: impl Into<String>, layers: impl IntoIterator<Item = Layer>) -> Self {
        Self::of_stack(name.into(), Stack { layers: layers.into_iter().collect(), ..Stack::default() })
    }

    fn of_stack(name: String, stack: Stack) -> Self {
        let mut switches = stack.switches();
        switches.structure_only |= !stack.borrowed.is_empty();
        let borrowed_switches = stack.borrowed.iter().map(|(_, lender)| lender.switches()).collect();
        Self(Arc::new(Inner { name, stack, switches, borrowed_switches, ..Inner::default() }))
    }

    /// This profile with more tables on top, all of whose entries are checked.
    ///
    /// A table with a `dialect` entry takes the place of that dialect's earlier tables.
    pub fn with_tables(&self, tables: impl IntoIterator<Item = Layer>) -> Result<Self, TableError> {
        let mut stack = self.0.stack.clone();
        let first = stack.layers.len();
        stack.layers.extend(tables);
        let added = &stack.layers[first..];
        let mut checked = HashSet::new();
        for entry in added.iter().flat_map(Layer::in_order) {
            let mut faults = Faults::new();
            for name in entry.names().filter(|&name| checked.insert((entry.kind, entry.action, name))) {
                let matching = if is_pattern(name) { stack.names(entry.kind, name) } else { Vec::new() };
                // A pattern that nothing fits is reported as a name that nothing has.
                let names = if matching.is_empty() { &[name] } else { &matching[..] };
                names.iter().for_each(|name| stack.check(entry, name, &mut faults));
            }
            // A lower layer's lines may not fit what lies below them, and are not this table's fault.
            if let Some(fault) = faults.into_iter().find(|fault| added.iter().any(|layer| layer.name() == fault.file)) {
                return Err(fault);
            }
        }
        drop(checked);
        Ok(Self::of_stack(self.0.name.clone(), stack))
    }

    /// This profile with no dialect but builtin. Tables can still be added on top.
    pub fn builtin_only(&self) -> Self {
        let layers = self.0.stack.layers.clone();
        Self::of_stack(
            self.0.name.clone(),
            Stack { builtin_only: layers.len(), layers, borrowed: Vec::new(), ..self.0.stack },
        )
    }

    /// This profile with some dialects and ops, each given by its name, as another profile has them. That describes a
    /// build between releases. Only the structure of its ops is verified.
    pub fn mixed<'a>(&self, parts: impl IntoIterator<Item = (&'a str, &'a Self)>) -> Self {
        let borrowed = parts.into_iter().map(|(part, lender)| (part.to_owned(), lender.0.stack.clone())).collect();
        Self::of_stack(self.0.name.clone(), Stack { borrowed, ..self.0.stack.clone() })
    }

    /// Whether it was made by [`Self::mixed`], and so is not the profile of its name.
    pub fn is_mixed(&self) -> bool {
        !self.0.stack.borrowed.is_empty()
    }

    /// This profile with attributes and types spelled as the producer spells them in the text entries of bytecode.
    pub fn as_stored(&self) -> Self {
        let as_stored = || Self::of_stack(self.0.name.clone(), Stack { as_stored: true, ..self.0.stack.clone() });
        self.0.as_stored.get_or_init(as_stored).clone()
    }

    /// This profile with the syntax of release 22 in the place of its own, if it has one of its own.
    pub fn without_own_syntax(&self) -> Option<Self> {
        let stack = Stack { without_own_syntax: true, ..self.0.stack.clone() };
        let has_own = stack.all_layers().any(|layer| layer.text().contains("\n  own "));
        has_own.then(|| Self::of_stack(self.0.name.clone(), stack))
    }

    /// The name, such as `mlir-22`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether a file's producer string says that it is of this profile.
    pub fn is_named_by(&self, producer: &[u8]) -> bool {
        let names = |pattern: &String| {
            matches(pattern, producer) && (!pattern.ends_with('*') || !producer.ends_with(MAIN_BRANCH))
        };
        producer.strip_prefix(b"fixed ") == Some(self.name().as_bytes()) || self.switches().producers.iter().any(names)
    }

    /// Whether a producer string is that of builds which are near this profile in age, and may be like it in part.
    pub fn may_resemble(&self, producer: &[u8]) -> bool {
        self.switches().neighbours.iter().any(|pattern| matches(pattern, producer))
    }

    /// Whether a producer string that suggests a profile stands for one release, and not for any of many builds.
    pub fn is_release(producer: &[u8]) -> bool {
        producer != b"fixed" && !producer.ends_with(MAIN_BRANCH)
    }

    /// How the producer behaves.
    pub fn switches(&self) -> &Switches {
        &self.0.switches
    }

    /// The switches that go with an op's syntax: those of its lender, if it is borrowed.
    pub fn switches_of(&self, op: &OpDef) -> &Switches {
        self.0.stack.borrowed_part(Kind::Op, &op.name).map_or(self.switches(), |part| &self.0.borrowed_switches[part])
    }

    fn cached<'a, D: Apply<'a>>(&'a self, cache: &Cache<D::Def>, kind: Kind, name: &[u8]) -> Option<Arc<D::Def>> {
        if let Some(def) = cache.read().unwrap_or_else(PoisonError::into_inner).get(name) {
            return Some(def.clone());
        }
        let text = str::from_utf8(name).ok()?;
        if kind != Kind::Dialect {
            self.dialect(dialect_of(kind, text)?.as_bytes())?;
        }
        let def = Arc::new(self.0.stack.decode::<D>(kind, text, &mut Faults::new())?);
        Some(cache.write().unwrap_or_else(PoisonError::into_inner).entry(name.into()).or_insert(def).clone())
    }

    /// The dialect with a namespace.
    pub fn dialect(&self, name: &[u8]) -> Option<Arc<DialectDef>> {
        self.cached::<DialectDef>(&self.0.dialects, Kind::Dialect, name)
    }

    /// The op with a full name.
    pub fn op(&self, name: &[u8]) -> Option<Arc<OpDef>> {
        self.cached::<OpDecoder<'_>>(&self.0.ops, Kind::Op, name)
    }

    /// The op with this name after the prefix, in a dialect whose ops go without theirs.
    pub fn bare_op(&self, name: &[u8]) -> Option<Arc<OpDef>> {
        let candidates = self.0.stack.all_layers().rev().flat_map(Layer::bare_dialects).map(str::as_bytes);
        candidates
            .filter(|dialect| self.dialect(dialect).is_some_and(|dialect| dialect.bare_ops))
            .find_map(|dialect| self.op(&[dialect, b".", name].concat()))
    }

    /// The op that has this full name in bytecode, which may not be its name in text.
    pub fn op_stored_as(&self, name: &[u8]) -> Option<Arc<OpDef>> {
        self.op(name).filter(|def| def.stored_name.is_none()).or_else(|| {
            let name = str::from_utf8(name).ok()?;
            let candidates = self.0.stack.all_layers().flat_map(|layer| layer.stored_as(name));
            candidates
                .filter_map(|other| self.op(other.as_bytes()))
                .find(|def| def.stored_name.as_deref() == Some(name))
        })
    }

    /// The attribute with a full name.
    pub fn attribute(&self, name: &[u8]) -> Option<Arc<EntityDef>> {
        self.cached::<EntityDecoder<'_>>(&self.0.attributes, Kind::Attribute, name)
    }

    /// The type with a full name.
    pub fn ty(&self, name: &[u8]) -> Option<Arc<EntityDef>> {
        self.cached::<EntityDecoder<'_>>(&self.0.types, Kind::Type, name)
    }

    /// The attribute or type with a full name.
    pub fn entity(&self, kind: Kind, name: &[u8]) -> Option<Arc<EntityDef>> {
        if kind == Kind::Type { self.ty(name) } else { self.attribute(name) }
    }

    /// The attribute or type of a dialect that has an [`Encoding`](crate::Encoding) with this code.
    pub fn encoded_as(&self, kind: Kind, dialect: &str, code: u64) -> Option<Arc<EntityDef>> {
        let names = self.0.stack.all_layers().rev().flat_map(|layer| layer.encoded_as(kind, dialect, code));
        names
            .filter(|name| dialect_of(kind, name) == Some(dialect))
            .filter_map(|name| self.entity(kind, name.as_bytes()))
            .find(|def| def.encodings.iter().any(|encoding| encoding.code == code))
    }

    /// The enum with a full name.
    pub fn enumeration(&self, name: &str) -> Option<Arc<EnumDef>> {
        self.cached::<EnumDef>(&self.0.enums, Kind::Enum, name.as_bytes())
    }

    /// The names of all dialects, or the full names of all ops, attributes, types or enums, sorted.
    pub fn names(&self, kind: Kind) -> Vec<&str> {
        self.0.stack.names(kind, "*")
    }
}
