//! Makes tables from ODS, as `llvm-tblgen --dump-json` writes it.
//!
//! A table gets names, layouts, grammar and numbers. C++ becomes MLIR text where it builds a
//! constant, and the name of a hook where it parses, prints or computes. The rest is reported.

mod constraint;
mod cpp;
mod cpp_syntax;
mod entity;
mod entry;
mod enumeration;
mod literal;
mod op;
mod op_traits;
mod property;
mod record;
mod type_rules;

use std::collections::BTreeMap;

use self::cpp::Classes;
use self::entry::EntryText;
use self::enumeration::{Enums, Quoting};
use self::record::Record;
use crate::{Kind, TABLE_EXTENSION, TABLE_HEADER};

pub use self::record::Dump;

/// The table of one dialect, fresh from ODS.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportedTable {
    /// The dialect's namespace.
    pub dialect: String,
    /// The table's text.
    pub text: String,
    /// What could not be mapped, one line each, starting with the entry that it concerns.
    pub notes: Vec<String>,
}

impl ImportedTable {
    /// The name to save it under, which is safe to join to a folder.
    pub fn file_name(&self) -> String {
        format!("{}.{TABLE_EXTENSION}", self.dialect)
    }
}

/// What becomes of an op, an attribute or a type of an imported dialect that its ODS does not list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unlisted {
    /// It is taken as it would be without the table, since C++ or another file may define it.
    #[default]
    Accepted,
    /// It is an error.
    Refused,
}

/// A table for each dialect that the dumps define, sorted by name. Dumps may overlap.
pub fn import<'a>(dumps: impl IntoIterator<Item = &'a Dump>, unlisted: Unlisted) -> Vec<ImportedTable> {
    let dumps: Vec<_> = dumps.into_iter().collect();
    let instances = |class| dumps.iter().flat_map(move |dump| dump.instances(class));
    let mut definitions = BTreeMap::new();
    for (kind, class) in [(Kind::Attribute, "AttrDef"), (Kind::Type, "TypeDef"), (Kind::Op, "Op")] {
        for (name, record) in instances(class).filter_map(|record| Some((record.full_name()?, record))) {
            // Builtin attributes and types are part of the language.
            if kind == Kind::Op || !name.starts_with("builtin.") {
                definitions.entry((kind != Kind::Attribute, kind, name)).or_insert(record);
            }
        }
    }
    let mut importer = Importer { classes: Classes::new(&dumps), enums: Enums::default() };
    let mut tables = BTreeMap::<&str, Table<'_>>::new();
    for ((_, kind, name), record) in definitions {
        let Some(dialect) = record.dialect().and_then(dialect_name) else { continue };
        let table = tables.entry(dialect).or_default();
        table.namespace = record.dialect().map(Record::namespace).unwrap_or_default();
        table.add(importer.entry(kind, name, record));
    }
    // Hooks need the enums that no definition refers to, too.
    for record in instances("EnumInfo").chain(instances("EnumAttrInfo")) {
        let is_owner = |table: &Table<'_>| table.namespace != "mlir" && table.namespace == record.namespace();
        for (dialect, _) in tables.iter().filter(|(_, table)| is_owner(table)) {
            let name = format!("{dialect}.{}", record.text("className").unwrap_or_default());
            if !importer.enums.0.contains_key(&name) {
                importer.enums.add(dialect, record, Quoting::AsDeclared);
            }
        }
    }
    for entry in importer.enums.0.into_values() {
        if let Some(table) = tables.get_mut(entry.dialect()) {
            table.add((entry, true));
        }
    }
    tables.into_iter().map(|(dialect, table)| table.finish(dialect, unlisted)).collect()
}

struct Importer<'a> {
    classes: Classes<'a>,
    enums: Enums,
}

impl<'a> Importer<'a> {
    /// An entry, and whether a table can describe it.
    fn entry(&mut self, kind: Kind, name: String, record: Record<'a>) -> (EntryText, bool) {
        let mut entry = EntryText::new(kind, name);
        if kind != Kind::Op {
            self.entity(&mut entry, record);
        }
        let is_whole = kind != Kind::Op || self.op(&mut entry, record).is_some();
        (entry, is_whole)
    }
}

/// A dialect's name, if it is one that MLIR allows. It is then safe as the name of a file, too.
fn dialect_name(dialect: Record<'_>) -> Option<&str> {
    dialect.text("name").filter(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte)))
}

/// Whether an attribute or a type is more than its mnemonic.
fn has_syntax(def: Record<'_>) -> bool {
    def.text("assemblyFormat").is_some() || def.flag("hasCustomAssemblyFormat")
}

#[derive(Default)]
struct Table<'a> {
    /// The C++ namespace.
    namespace: &'a str,
    entries: Vec<EntryText>,
    notes: Vec<String>,
    /// Whether an op was left out, which must then pass as an unknown one.
    lacks_ops: bool,
}

impl Table<'_> {
    fn add(&mut self, (mut entry, is_whole): (EntryText, bool)) {
        let fault = entry.decode().err();
        entry.notes.extend(fault.iter().map(|fault| format!("left out: {}", fault.message)));
        self.notes.extend(entry.notes.iter().map(|note| format!("{} {}: {note}", entry.kind.keyword(), entry.name)));
        if is_whole && fault.is_none() {
            self.entries.push(entry);
        } else {
            self.lacks_ops |= entry.kind == Kind::Op;
        }
    }

    fn finish(mut self, dialect: &str, unlisted: Unlisted) -> ImportedTable {
        self.entries.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        let open = match unlisted {
            Unlisted::Accepted => "  open-ops\n  open-entities\n",
            Unlisted::Refused if self.lacks_ops => "  open-ops\n",
            Unlisted::Refused => "",
        };
        let mut text =
            format!("{TABLE_HEADER}\n// Made from ODS by `mlirbc dialects import`.\n\ndialect {dialect}\n{open}");
        text.extend(self.entries.iter().map(|entry| format!("\n{}", entry.text())));
        ImportedTable { dialect: dialect.into(), text, notes: self.notes }
    }
}
