//! The strings, attributes and types of a file, decoded on demand.

use std::rc::Rc;

use bytes::Bytes;
use hashbrown::{HashMap, HashSet};
use mlirbc_builtin::{Fields, Source, as_file_location, decode_attribute, decode_type};
use mlirbc_container::{Cursor, Entry, EntryKind, Error, Escaped, Result, SectionId, Tables};
use mlirbc_ir::stack::descend;
use mlirbc_ir::{Attr, AttrKind, Blob, Context, Entity, ExternalResources, IdMap, Resource, Str, Type, TypeKind};
use mlirbc_tables::{Kind, Profile};
use mlirbc_text::{EntryParser, Grammar};

use super::distinct::DistinctTexts;
use super::op_kind::OpKind;
use crate::native::{self, Codec, NativeSource};

/// Decodes the entries of a file's tables into a context, each once and only when it is asked for.
///
/// It also serves the [salvaged](Tables::salvage) tables of a damaged file. Large data is not copied.
pub struct Decoder<'a> {
    input: &'a Bytes,
    pub(super) tables: &'a Tables<'a>,
    pub(super) grammar: &'a Grammar,
    pub(super) ctx: Context,
    pub(super) parser: EntryParser,
    /// For text entries, which are in the producer's own spelling.
    text_parser: EntryParser,
    /// For text that the dialect's table does not accept, and that is then kept as it is.
    verbatim_parser: Option<EntryParser>,
    distinct_texts: DistinctTexts,
    strings: Vec<Option<Str>>,
    attrs: Vec<State<Attr>>,
    types: Vec<State<Type>>,
    /// Kept so that a long chain that ends in damage is not followed again from each of its links.
    failures: HashMap<(EntryKind, usize), Error>,
    /// The dialect resources, by index.
    pub(super) resources: Vec<Resource>,
    pub(super) external_resources: Vec<ExternalResources>,
    pub(super) op_kinds: Vec<Option<Rc<OpKind>>>,
    /// By table, dialect and code.
    codecs: HashMap<(EntryKind, u32, u64), Option<Rc<Codec>>>,
    builtin_dialect: Option<u32>,
    depth: usize,
    gaps: Vec<Gap>,
    gap_subjects: HashSet<Subject>,
}

#[derive(Clone, Copy)]
enum State<T> {
    Unread,
    /// Being read, or failed.
    Reading,
    Read(T),
}

/// Something in a file that its profile does not describe. It is noted once for each subject.
#[derive(Clone, Debug)]
pub(crate) struct Gap {
    pub dialect: Vec<u8>,
    pub subject: Subject,
    pub reason: Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    /// The properties of the op name with this index.
    Op(u32),
    /// The native entries with a code, in one table of the dialect with this index.
    Native(EntryKind, u32, u64),
    /// The text entries of the dialect with this index.
    Text(u32),
}

impl<'a> Decoder<'a> {
    /// A decoder of `tables`, which must have been read from `input`.
    pub fn new(input: &'a Bytes, tables: &'a Tables<'a>, grammar: &'a Grammar) -> Self {
        let builtin_dialect = tables.names.dialects.iter().position(|dialect| dialect.name.bytes() == b"builtin");
        let mut decoder = Self {
            input,
            tables,
            grammar,
            ctx: Context::new(),
            parser: EntryParser::new(grammar),
            text_parser: EntryParser::new(&grammar.as_stored()),
            verbatim_parser: None,
            distinct_texts: DistinctTexts::default(),
            strings: vec![None; tables.strings.iter().len()],
            attrs: vec![State::Unread; tables.attributes.len()],
            types: vec![State::Unread; tables.types.len()],
            failures: HashMap::new(),
            resources: Vec::new(),
            external_resources: Vec::new(),
            op_kinds: vec![None; tables.names.ops.len()],
            codecs: HashMap::new(),
            builtin_dialect: builtin_dialect.map(|index| index as u32),
            depth: 0,
            gaps: Vec::new(),
            gap_subjects: HashSet::new(),
        };
        decoder.ctx.admit_input(input.len());
        if !grammar.execution.uses_caches() {
            decoder.ctx.index_all_locations();
        }
        decoder.load_resources();
        decoder
    }

    /// The context that holds what was decoded so far.
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// Ends decoding, and gives the context.
    pub fn into_context(self) -> Context {
        self.ctx
    }

    /// The attribute at an index.
    #[inline]
    pub fn attribute(&mut self, index: usize) -> Result<Attr> {
        match self.attrs.get(index) {
            Some(&State::Read(attr)) => Ok(attr),
            _ => self.decode(EntryKind::Attribute, index, |this| &mut this.attrs, Self::decode_attribute),
        }
    }

    /// The attribute at an index, if it is a new `file:line:column` in a file that was met before.
    #[inline]
    pub(super) fn new_file_location(&mut self, index: usize) -> Option<Attr> {
        let entry = self.tables.attributes.get(index).filter(|_| matches!(self.attrs[index], State::Unread))?;
        let is_builtin = entry.is_native && Some(entry.dialect) == self.builtin_dialect;
        let (file, line, column) = is_builtin.then(|| as_file_location(entry.body))??;
        let State::Read(file) = *self.attrs.get(file)? else { return None };
        let AttrKind::String(file) = self.ctx[file] else { return None };
        let location = self.ctx.new_file_location(file, line, column);
        self.attrs[index] = State::Read(location);
        Some(location)
    }

    /// The type at an index.
    #[inline]
    pub fn type_at(&mut self, index: usize) -> Result<Type> {
        match self.types.get(index) {
            Some(&State::Read(ty)) => Ok(ty),
            _ => self.decode(EntryKind::Type, index, |this| &mut this.types, Self::decode_type),
        }
    }

    /// Decodes the attributes or the types of every dialect but builtin, to find the gaps among them.
    pub(crate) fn decode_dialect_entries(&mut self, kind: EntryKind) -> Result<()> {
        let builtin = self.builtin_dialect;
        let mut entries =
            self.tables.entries(kind).iter().enumerate().filter(|(_, entry)| Some(entry.dialect) != builtin);
        entries.try_for_each(|(index, _)| match kind {
            EntryKind::Attribute => self.attribute(index).map(drop),
            EntryKind::Type => self.type_at(index).map(drop),
        })
    }

    /// The index in the file of each attribute that was decoded so far.
    pub(crate) fn attribute_indices(&self) -> IdMap<Attr, Option<u32>> {
        let mut indices = IdMap::default();
        for (state, index) in self.attrs.iter().zip(0..) {
            if let State::Read(attr) = *state {
                indices[attr] = Some(index);
            }
        }
        indices
    }

    pub(super) fn profile(&self) -> &'a Profile {
        &self.grammar.profile
    }

    pub(super) fn dialect_name(&self, index: u32) -> &'a [u8] {
        self.tables.names.dialects.get(index as usize).map(|dialect| dialect.name.bytes()).unwrap_or_default()
    }

    pub(super) fn note_gap(&mut self, dialect: u32, subject: Subject, reason: Error) {
        if self.gap_subjects.insert(subject) {
            self.gaps.push(Gap { dialect: self.dialect_name(dialect).to_vec(), subject, reason });
        }
    }

    pub(crate) fn take_gaps(&mut self) -> Vec<Gap> {
        std::mem::take(&mut self.gaps)
    }

    /// What stands for bytes that cannot be decoded.
    pub(super) fn undecoded(&mut self, kind: EntryKind, dialect: u32, body: Cursor<'_>) -> Entity {
        let (dialect, bytes) =
            (self.ctx.str(self.dialect_name(dialect)), self.ctx.shared_data(self.share(body.rest())));
        match kind {
            EntryKind::Attribute => self.ctx.attr(AttrKind::Undecoded { dialect, bytes }).into(),
            EntryKind::Type => self.ctx.ty(TypeKind::Undecoded { dialect, bytes }).into(),
        }
    }

    #[inline(never)]
    fn decode<T: Copy>(
        &mut self,
        kind: EntryKind,
        index: usize,
        states: impl Fn(&mut Self) -> &mut Vec<State<T>>,
        decode: impl FnOnce(&mut Self, Entry<'a>) -> Result<T>,
    ) -> Result<T> {
        let lost = || Error::new(Some(SectionId::ENTRY_INDEX), 0, format!("{} {index} is lost", kind.name()));
        let entry = self.tables.entries(kind).get(index).ok_or_else(lost)?;
        if let State::Reading = std::mem::replace(&mut states(self)[index], State::Reading) {
            let failure = self.failures.get(&(kind, index)).cloned();
            return Err(failure.unwrap_or_else(|| entry.body.error(format!("{} {index} contains itself", kind.name()))));
        }
        self.depth += 1;
        let decoded = descend(self.depth, || decode(self, entry))
            .unwrap_or_else(|limit| Err(entry.body.error(limit.to_string())));
        self.depth -= 1;
        match &decoded {
            &Ok(value) => states(self)[index] = State::Read(value),
            Err(error) => _ = self.failures.insert((kind, index), error.clone()),
        }
        decoded
    }

    #[inline]
    fn decode_attribute(&mut self, entry: Entry<'a>) -> Result<Attr> {
        match self.decode_entry(
            EntryKind::Attribute,
            entry,
            |fields| Ok(decode_attribute(fields)?.map(Entity::from)),
        )? {
            Entity::Attr(attr) => Ok(attr),
            Entity::Type(_) => unreachable!("an entry is decoded as the kind of its table"),
        }
    }

    fn decode_type(&mut self, entry: Entry<'a>) -> Result<Type> {
        let encodings = self.profile().switches().builtin;
        match self
            .decode_entry(EntryKind::Type, entry, |fields| Ok(decode_type(encodings, fields)?.map(Entity::from)))?
        {
            Entity::Type(ty) => Ok(ty),
            Entity::Attr(_) => unreachable!("an entry is decoded as the kind of its table"),
        }
    }

    #[inline]
    fn decode_entry(
        &mut self,
        kind: EntryKind,
        entry: Entry<'a>,
        decode_builtin: impl FnOnce(&mut Fields<'_, Self>) -> Result<Option<Entity>>,
    ) -> Result<Entity> {
        if !entry.is_native {
            return self.decode_text(kind, entry);
        }
        if Some(entry.dialect) == self.builtin_dialect {
            let mut fields = Fields { cursor: entry.body, source: self };
            if let Some(entity) = decode_builtin(&mut fields)? {
                return fields.cursor.finish().map(|()| entity);
            }
        }
        Ok(self.decode_by_table(kind, entry))
    }

    /// A failure here may be a layout of another release and not damage, so it is no error.
    fn decode_by_table(&mut self, kind: EntryKind, entry: Entry<'a>) -> Entity {
        let mut cursor = entry.body;
        let code = cursor.varint().unwrap_or(u64::MAX);
        let decoded = self.codec(kind, entry, code).and_then(|codec| {
            let mut fields = Fields { cursor, source: self };
            let parameters = codec.decode(code, &mut fields)?;
            fields.cursor.finish()?;
            let name = self.ctx.str(&codec.def.name);
            Ok(match kind {
                EntryKind::Attribute => self.ctx.attr(AttrKind::Dialect { name, parameters, ty: None }).into(),
                EntryKind::Type => self.ctx.ty(TypeKind::Dialect { name, parameters }).into(),
            })
        });
        decoded.unwrap_or_else(|reason| {
            self.note_gap(entry.dialect, Subject::Native(kind, entry.dialect, code), reason);
            self.undecoded(kind, entry.dialect, entry.body)
        })
    }

    fn codec(&mut self, kind: EntryKind, entry: Entry<'a>, code: u64) -> Result<Rc<Codec>> {
        let (profile, dialect) = (self.profile(), self.dialect_name(entry.dialect));
        let codec = self.codecs.entry((kind, entry.dialect, code)).or_insert_with(|| {
            let table_kind = if kind == EntryKind::Type { Kind::Type } else { Kind::Attribute };
            let def = profile.encoded_as(table_kind, str::from_utf8(dialect).ok()?, code)?;
            Codec::bind(def, &mut self.parser, &mut self.ctx).ok().map(Rc::new)
        });
        codec.clone().ok_or_else(|| {
            let (profile, kind, dialect) = (profile.name(), kind.name(), Escaped(dialect));
            entry.body.error(format!("{profile} cannot decode the {kind} with code {code} of the dialect '{dialect}'"))
        })
    }

    fn decode_text(&mut self, kind: EntryKind, entry: Entry<'a>) -> Result<Entity> {
        let text = &*self.distinct_texts.keep_apart(entry.text()?);
        let parse = |parser: &mut EntryParser, ctx: &mut Context| match kind {
            EntryKind::Attribute => parser.attribute(ctx, text).map(Entity::from),
            EntryKind::Type => parser.ty(ctx, text).map(Entity::from),
        };
        let error = match parse(&mut self.text_parser, &mut self.ctx) {
            Ok(entity) => return Ok(entity),
            Err(error) => error,
        };
        let reason = entry.body.error_at(entry.body.offset() + error.offset(), format!("in a text entry: {error}"));
        self.note_gap(entry.dialect, Subject::Text(entry.dialect), reason);
        let parser = self.verbatim_parser.get_or_insert_with(|| {
            EntryParser::new(&Grammar { profile: self.grammar.profile.builtin_only(), ..self.grammar.clone() })
        });
        Ok(parse(parser, &mut self.ctx).unwrap_or_else(|_| self.undecoded(kind, entry.dialect, entry.body)))
    }
}

impl Source for Decoder<'_> {
    #[inline]
    fn ctx(&mut self) -> &mut Context {
        &mut self.ctx
    }

    fn string(&mut self, cursor: &mut Cursor<'_>) -> Result<Str> {
        let string = self.tables.strings.read_ref(cursor)?;
        let Some(interned) = self.strings.get_mut(string.index as usize) else {
            // Only a salvaged table lacks a string that it counts.
            return Ok(self.ctx.str(string.to_string()));
        };
        Ok(*interned.get_or_insert_with(|| self.ctx.str(string.bytes())))
    }

    #[inline]
    fn attr(&mut self, cursor: &mut Cursor<'_>) -> Result<Attr> {
        self.attribute(cursor.index("attribute", self.attrs.len())?)
    }

    fn optional_attr(&mut self, cursor: &mut Cursor<'_>) -> Result<Option<Attr>> {
        let start = *cursor;
        match cursor.flagged()? {
            (0, false) => Ok(None),
            (_, false) => Err(start.error("an absent attribute has an index")),
            (index, true) => {
                self.attribute(start.check_index(start.offset(), "attribute", index, self.attrs.len())?).map(Some)
            }
        }
    }

    #[inline]
    fn ty(&mut self, cursor: &mut Cursor<'_>) -> Result<Type> {
        self.type_at(cursor.index("type", self.types.len())?)
    }

    fn resource(&mut self, cursor: &mut Cursor<'_>) -> Result<Resource> {
        cursor.index("resource", self.resources.len()).map(|index| self.resources[index])
    }

    fn share(&self, bytes: &[u8]) -> Blob {
        Blob::Raw(self.input.slice_ref(bytes))
    }
}

impl NativeSource for Decoder<'_> {
    fn builtin_type(&mut self, ty: Type) -> Option<Type> {
        native::builtin_type(self.profile(), &mut self.parser, &mut self.ctx, ty)
    }
}
