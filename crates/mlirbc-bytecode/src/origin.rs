//! How a file was encoded, so that its IR can be written for whoever wrote it.
//!
//! Most files come from builds that no profile describes. All that is known of such a build is what its file shows.
//! Whatever the file does not show is written in the form that every build reads: attributes and types as text, and
//! properties in the op's dictionary.

use bytes::Bytes;
use hashbrown::{HashMap, HashSet};
use mlirbc_builtin::Encodings;
use mlirbc_container::{Container, EntryKind, Result, Tables, Version};
use mlirbc_ir::{Attr, AttrKind, Context, Entity, TypeKind};
use mlirbc_tables::Kind;
use mlirbc_text::{EntryParser, EntryPrinter, Grammar};

use crate::read::{Decoder, builtin_codes, distinct_headers, native_codes, stored_name};

/// The file that some IR was read from. It is examined only when the IR is written.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The whole file.
    pub bytes: Bytes,
    /// Whether the profile is known to be its producer's, and so holds for what the file does not show.
    pub is_certain: bool,
}

/// What a file shows of its producer's ways.
pub(crate) struct Conventions {
    pub is_certain: bool,
    pub builtin: Encodings,
    version: Version,
    /// Each dialect's version, which is empty if it states none.
    dialect_versions: HashMap<Vec<u8>, Vec<u8>>,
    /// By the name in the file.
    ops: HashMap<Vec<u8>, OpConventions>,
    /// Whether the attributes or types of a name were native. `false` if all were text.
    native_names: HashMap<(Kind, Vec<u8>), bool>,
    native_dialects: HashSet<Vec<u8>>,
    /// The text entries that we would spell in another way, by our spelling.
    spellings: HashMap<Vec<u8>, Vec<u8>>,
}

/// How the ops of one name were stored.
#[derive(Default)]
pub(crate) struct OpConventions {
    pub is_registered: bool,
    pub has_blob: bool,
    /// The names that they had in their properties and in their dictionaries, unless they had a table's layout.
    pub properties: HashSet<Vec<u8>>,
    pub attributes: HashSet<Vec<u8>>,
}

impl Conventions {
    pub fn of(origin: &Origin, grammar: &Grammar) -> Result<Self> {
        let tables = Container::read(&origin.bytes)?.tables()?;
        let versions = tables.names.dialects.iter().map(|dialect| {
            (dialect.name.bytes().to_vec(), dialect.version.map(|body| body.rest().to_vec()).unwrap_or_default())
        });
        let mut this = Self {
            is_certain: origin.is_certain,
            builtin: grammar.profile.switches().builtin.limited_to(builtin_codes(&tables)),
            version: tables.version,
            dialect_versions: versions.filter(|_| tables.version.has_dialect_versions()).collect(),
            ops: ops_of(&origin.bytes, &tables, grammar)?,
            native_names: HashMap::new(),
            native_dialects: HashSet::new(),
            spellings: HashMap::new(),
        };
        this.note_text_entries(&tables, &grammar.as_stored());
        this.note_native_entries(&tables, grammar);
        Ok(this)
    }

    fn note_text_entries(&mut self, tables: &Tables<'_>, grammar: &Grammar) {
        let (mut ctx, mut parser) = (Context::new(), EntryParser::new(grammar));
        ctx.admit_input(tables.attributes.iter().chain(tables.types.iter()).map(|entry| entry.body.remaining()).sum());
        let mut parsed = Vec::new();
        for kind in [EntryKind::Attribute, EntryKind::Type] {
            for text in tables.entries(kind).iter().filter(|entry| !entry.is_native).flat_map(|entry| entry.text()) {
                let entity = match kind {
                    EntryKind::Attribute => parser.attribute(&mut ctx, text).map(Entity::from),
                    EntryKind::Type => parser.ty(&mut ctx, text).map(Entity::from),
                };
                parsed.extend(entity.map(|entity| (entity, text)));
            }
        }
        let mut printer = EntryPrinter::new(&ctx, grammar);
        for (entity, text) in parsed {
            self.native_names.extend(name_of(&ctx, entity).map(|name| (name, false)));
            if let Ok(ours) = printer.print(entity)
                && ours.text != text
            {
                self.spellings.insert(ours.text.to_vec(), text.to_vec());
            }
        }
    }

    fn note_native_entries(&mut self, tables: &Tables<'_>, grammar: &Grammar) {
        for (table, kind) in [(EntryKind::Attribute, Kind::Attribute), (EntryKind::Type, Kind::Type)] {
            for (dialect, code) in native_codes(tables, table, |dialect| dialect != b"builtin").collect::<HashSet<_>>()
            {
                let def = str::from_utf8(dialect).ok().and_then(|name| grammar.profile.encoded_as(kind, name, code));
                self.native_names.extend(def.map(|def| ((kind, def.name.clone().into_bytes()), true)));
                self.native_dialects.insert(dialect.to_vec());
            }
        }
    }

    /// The body of a dialect's version section, if the file shows it.
    pub fn dialect_version(&self, dialect: &[u8]) -> Option<&[u8]> {
        self.dialect_versions.get(dialect).map(Vec::as_slice).or((!self.is_certain).then_some(&[]))
    }

    /// How ops of a name were stored, if the file has any.
    pub fn op(&self, stored_name: &[u8]) -> Option<&OpConventions> {
        self.ops.get(stored_name)
    }

    /// Whether the file shows which ops have properties.
    pub fn shows_properties(&self) -> bool {
        self.version.has_properties()
    }

    /// Whether the producer can be trusted to read the native form of a dialect's attribute or type.
    pub fn may_be_native(&self, kind: Kind, name: &[u8]) -> bool {
        let dialect = name.split(|&byte| byte == b'.').next().unwrap_or_default();
        let seen = self.native_names.get(&(kind, name.to_vec())).copied();
        seen.unwrap_or_else(|| self.is_certain || self.native_dialects.contains(dialect))
    }

    /// The producer's spelling of what we spell as `text`.
    pub fn spelling<'a>(&'a self, text: &'a [u8]) -> &'a [u8] {
        self.spellings.get(text).map_or(text, Vec::as_slice)
    }
}

fn ops_of(input: &Bytes, tables: &Tables<'_>, grammar: &Grammar) -> Result<HashMap<Vec<u8>, OpConventions>> {
    let names = (0..tables.names.ops.len()).map(|index| stored_name(tables, index));
    let is_described: Vec<_> = names.clone().map(|name| grammar.profile.op_stored_as(&name).is_some()).collect();
    let new =
        |name: &mlirbc_container::OpName<_>| OpConventions { is_registered: name.registered, ..Default::default() };
    let mut ops: Vec<_> = tables.names.ops.iter().map(new).collect();
    let mut decoder = Decoder::new(input, tables, grammar);
    for header in distinct_headers(tables, |_| true)? {
        let op = &mut ops[header.name as usize];
        op.has_blob |= header.has_blob();
        if !is_described[header.name as usize] || (op.is_registered && op.has_blob) {
            continue;
        }
        let (_, (properties, attributes)) = decoder.dictionaries_in_ir(&header)?;
        let ctx = decoder.context();
        let keys =
            |held: Attr| ctx.as_dictionary(held).unwrap_or_default().iter().map(|entry| ctx[entry.name].to_vec());
        op.properties.extend(properties.into_iter().flat_map(keys));
        op.attributes.extend(keys(attributes));
    }
    Ok(names.zip(ops).collect())
}

/// The full name of an attribute or a type that a table describes.
fn name_of(ctx: &Context, entity: Entity) -> Option<(Kind, Vec<u8>)> {
    match entity {
        Entity::Attr(attr) if let AttrKind::Dialect { name, .. } = ctx[attr] => {
            Some((Kind::Attribute, ctx[name].to_vec()))
        }
        Entity::Type(ty) if let TypeKind::Dialect { name, .. } = ctx[ty] => Some((Kind::Type, ctx[name].to_vec())),
        _ => None,
    }
}
