//! The tables of op names, attributes, types, dialects and resources: what is in them, and in which order.
//!
//! Things that are used most come first, so that their indices are short. Among those whose indices are equally long,
//! each dialect's stand together, so that the tables have few groups.

use std::cmp::Reverse;

use hashbrown::HashMap;
use mlirbc_builtin::Sink;
use mlirbc_container::Escaped;
use mlirbc_ir::limits::MAX_TEXT_ENTRIES;
use mlirbc_ir::stack::descend;
use mlirbc_ir::{Attr, AttrKind, Blob, Context, Entity, Id, IdMap, Module, Op, OpName, Resource, Str, Type, TypeKind};
use mlirbc_text::{EntryParser, EntryPrinter, Grammar, dialect_of};

use super::{EntryEncoder, Result, Scopes, StoredProperties, WriteError};

/// Everything that a file refers to by index.
pub(super) struct Numbering<'a> {
    pub ctx: &'a Context,
    /// In order of first use.
    pub dialects: Vec<&'a [u8]>,
    pub op_names: Table<OpName>,
    pub attrs: Table<Attr>,
    pub types: Table<Type>,
    pub resources: Table<Resource>,
    /// The entries that have no native form.
    pub texts: HashMap<Entity, Box<[u8]>>,
    /// Each distinct attribute that is inside a text entry, with that entry.
    pub distinct_in_text: Vec<(Attr, Entity)>,
}

pub(super) struct Table<K> {
    pub items: Vec<Item<K>>,
    /// One more than each key's position in `items`, or 0.
    slots: IdMap<K, u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Item<K> {
    pub key: K,
    pub dialect: u32,
    uses: u32,
}

impl<K: Id> Table<K> {
    /// A table for keys below `bound`, many of which will be in it.
    fn new(bound: usize) -> Self {
        Self { items: Vec::with_capacity(bound), slots: IdMap::with_len(bound) }
    }

    /// Counts a use of `key`, if it is in the table.
    #[inline]
    fn count(&mut self, key: K) -> bool {
        let Some(position) = self.slots[key].checked_sub(1) else { return false };
        self.items[position as usize].uses += 1;
        true
    }

    #[inline]
    fn add(&mut self, key: K, dialect: u32) {
        self.items.push(Item { key, dialect, uses: 1 });
        self.slots[key] = self.items.len() as u32;
    }

    pub fn contains(&self, key: K) -> bool {
        self.slots[key] != 0
    }

    /// The index of a key that was counted.
    #[inline]
    pub fn index(&self, key: K) -> u32 {
        self.slots[key] - 1
    }

    fn sort_by_uses(&mut self) {
        // Most entries are locations that are used once, and those are in order already.
        let mut shared: Vec<_> = self.items.extract_if(.., |item| item.uses > 1).collect();
        shared.sort_by_key(|item| Reverse(item.uses));
        self.items.splice(..0, shared);

        let (mut rest, mut band_len, mut preferred) = (&mut self.items[..], 0, 0);
        for index_bytes in 1.. {
            // These bands drift past the true limits of varints, as MLIR's do.
            band_len = (1u64 << (7 * index_bytes)) - band_len;
            let (band, later) = rest.split_at_mut(band_len.min(rest.len() as u64) as usize);
            group_by_dialect(band, preferred);
            let Some(last) = band.last() else { break };
            (rest, preferred) = (later, last.dialect);
        }
        self.renumber();
    }

    fn renumber(&mut self) {
        for (item, slot) in self.items.iter().zip(1..) {
            self.slots[item.key] = slot;
        }
    }
}

/// A stable sort by dialect, with `preferred` first. It counts, since there are few dialects and many items.
fn group_by_dialect<K: Copy>(items: &mut [Item<K>], preferred: u32) {
    let rank = |item: &Item<K>| if item.dialect == preferred { 0 } else { item.dialect as usize + 1 };
    if items.is_sorted_by_key(rank) {
        return;
    }
    let mut starts = vec![0; items.iter().map(rank).max().unwrap_or(0) + 2];
    items.iter().for_each(|item| starts[rank(item) + 1] += 1);
    (1..starts.len()).for_each(|rank| starts[rank] += starts[rank - 1]);
    let unsorted = items.to_vec();
    for item in unsorted {
        items[starts[rank(&item)]] = item;
        starts[rank(&item)] += 1;
    }
}

impl<'a> Numbering<'a> {
    pub fn of(
        module: &Module,
        scopes: &Scopes,
        stored: &StoredProperties,
        encoder: &'a EntryEncoder<'a>,
        grammar: &'a Grammar,
    ) -> Result<Self> {
        let (ctx, body) = (encoder.ctx, &module.body);
        let mut counter = Counter::new(encoder, grammar);
        counter.op(module, stored, module.root)?;
        for (owner, block) in scopes.blocks(body) {
            for argument in body.arguments(block).iter() {
                counter.location(body.value_location(argument));
                counter.ty(body.value_type(argument));
            }
            counter.check(module, owner)?;
            body.ops(block).iter().try_for_each(|&op| counter.op(module, stored, op))?;
        }
        // mlir-opt drops these. They come last, so that all others have the numbers that it gives them.
        for resource in std::mem::take(&mut counter.verbatim_resources).into_iter().chain(ctx.pinned_resources()) {
            counter.resource(resource);
        }

        let mut this = counter.numbering;
        this.op_names.sort_by_uses();
        this.attrs.sort_by_uses();
        this.types.sort_by_uses();
        this.resources.items.sort_by_key(|item| (item.dialect, ctx[item.key].value.is_none()));
        this.resources.renumber();
        Ok(this)
    }
}

/// The sink that counts. An entry's own fields are visited only when it is first met.
struct Counter<'a> {
    numbering: Numbering<'a>,
    encoder: &'a EntryEncoder<'a>,
    grammar: &'a Grammar,
    printer: EntryPrinter<'a>,
    dialect_indices: HashMap<&'a [u8], u32>,
    /// The dialect that was last asked for, which is nearly always the next one too.
    last_dialect: Option<(&'a [u8], u32)>,
    /// The resources that verbatim text may name.
    verbatim_resources: Vec<Resource>,
    /// The bytes of all text entries so far.
    text_size: usize,
    depth: usize,
    /// Why the current op cannot be written.
    obstacle: Option<String>,
}

impl<'a> Counter<'a> {
    fn new(encoder: &'a EntryEncoder<'a>, grammar: &'a Grammar) -> Self {
        let ctx = encoder.ctx;
        let numbering = Numbering {
            ctx,
            dialects: Vec::new(),
            op_names: Table::new(ctx.op_names().len()),
            attrs: Table::new(ctx.attrs().len()),
            types: Table::new(ctx.types().len()),
            resources: Table::new(ctx.resources().len()),
            texts: HashMap::new(),
            distinct_in_text: Vec::new(),
        };
        Self {
            numbering,
            encoder,
            grammar,
            printer: EntryPrinter::new(ctx, grammar),
            dialect_indices: HashMap::new(),
            last_dialect: None,
            verbatim_resources: Vec::new(),
            text_size: 0,
            depth: 0,
            obstacle: None,
        }
    }

    #[inline]
    fn op(&mut self, module: &Module, stored: &StoredProperties, op: Op) -> Result<()> {
        let (ctx, body) = (self.encoder.ctx, &module.body);
        let name = stored.stored_name(body.name(op));
        if !self.numbering.op_names.count(name) {
            if ctx[name].strip_prefix(&ctx[ctx.op_dialect(name)]) == Some(b".") {
                self.obstacle = Some("a name that ends at its first dot would be read back without the dot".into());
            }
            let dialect = self.dialect(&ctx[ctx.op_dialect(name)]);
            self.numbering.op_names.add(name, dialect);
        }
        body.value_types(body.results(op)).iter().for_each(|&ty| self.ty(ty));
        self.optional_attr(stored.dictionary(op));
        stored.encode_blob(op, self);
        self.location(body.location(op));
        self.check(module, op)
    }

    /// Most entries of a file are the places of its ops, which hold nothing to count but the name of their file.
    #[inline]
    fn location(&mut self, location: Attr) {
        let ctx = self.encoder.ctx;
        let (AttrKind::FileLocation { file, .. }, true) = (ctx[location], self.grammar.execution.uses_caches()) else {
            return self.attr(location);
        };
        if !self.numbering.attrs.count(location) {
            let dialect = self.dialect(dialect_of(ctx, location.into()));
            self.numbering.attrs.add(location, dialect);
            self.attr(ctx.string_attr(file));
        }
    }

    #[inline]
    fn check(&mut self, module: &Module, op: Op) -> Result<()> {
        self.obstacle.as_ref().map_or(Ok(()), |cause| Err(WriteError::at(module.op(op), cause)))
    }

    #[inline]
    fn dialect(&mut self, name: &'a [u8]) -> u32 {
        if let Some((last, index)) = self.last_dialect
            && std::ptr::eq(last, name)
        {
            return index;
        }
        let dialects = &mut self.numbering.dialects;
        let index = *self.dialect_indices.entry(name).or_insert_with(|| {
            dialects.push(name);
            dialects.len() as u32 - 1
        });
        self.last_dialect = Some((name, index));
        index
    }

    fn first_visit(&mut self, entity: Entity) {
        let encoder = self.encoder;
        let dialect = self.dialect(dialect_of(encoder.ctx, entity));
        match entity {
            Entity::Attr(attr) => self.numbering.attrs.add(attr, dialect),
            Entity::Type(ty) => self.numbering.types.add(ty, dialect),
        }
        self.depth += 1;
        let outcome = descend(self.depth, || if encoder.encode(entity, self) { Ok(()) } else { self.add_text(entity) });
        self.depth -= 1;
        if let Err(cause) = outcome.unwrap_or_else(|limit| Err(limit.to_string())) {
            self.obstacle.get_or_insert(cause);
        }
    }

    #[cold]
    fn add_text(&mut self, entity: Entity) -> std::result::Result<(), String> {
        if self.obstacle.is_some() {
            return Ok(());
        }
        let ctx = self.encoder.ctx;
        let undecoded = match entity {
            Entity::Attr(attr) => matches!(ctx[attr], AttrKind::Undecoded { .. }).then_some("an attribute"),
            Entity::Type(ty) => matches!(ctx[ty], TypeKind::Undecoded { .. }).then_some("a type"),
        };
        if let Some(what) = undecoded {
            let dialect = Escaped(dialect_of(ctx, entity));
            return Err(format!("it holds {what} of the dialect '{dialect}' in an encoding that is not known"));
        }
        let entry = self.printer.print(entity).map_err(|error| error.to_string())?;
        self.text_size += entry.text.len();
        if self.text_size > MAX_TEXT_ENTRIES {
            return Err(format!(
                "what is stored as text spells out to more than the limit of {MAX_TEXT_ENTRIES} bytes"
            ));
        }
        let (text, resources) = (Box::<[u8]>::from(entry.text), entry.resources.to_vec());
        self.verbatim_resources.extend(entry.verbatim_resources);
        self.numbering.distinct_in_text.extend(entry.distinct.iter().map(|&distinct| (distinct, entity)));
        self.check_readable(entity, &text)?;
        self.numbering.texts.insert(entity, text);
        resources.into_iter().for_each(|resource| self.resource(resource));
        Ok(())
    }

    fn check_readable(&mut self, entity: Entity, text: &[u8]) -> std::result::Result<(), String> {
        let profile = &self.grammar.profile;
        if let Some(missing) = profile.switches().missing_types.iter().find(|name| name.as_bytes() == text) {
            return Err(format!("{} does not have the type {missing}", profile.name()));
        }
        // An affine expression can fold to -2^63, which prints as a number that no parser of expressions takes.
        if memchr::memmem::find(text, b"9223372036854775808").is_none() {
            return Ok(());
        }
        let (mut parser, mut scratch) = (EntryParser::new(self.grammar), Context::new());
        let outcome = match entity {
            Entity::Attr(_) => parser.attribute(&mut scratch, text).map(drop),
            Entity::Type(_) => parser.ty(&mut scratch, text).map(drop),
        };
        outcome.map_err(|error| {
            format!("{} is stored as text, which could not be read back: {error}", self.printer.describe(entity))
        })
    }
}

impl Sink for Counter<'_> {
    fn varint(&mut self, _: u64) {}
    fn byte(&mut self, _: u8) {}
    fn blob(&mut self, _: &Blob) {}
    fn string(&mut self, _: Str) {}

    #[inline]
    fn attr(&mut self, attr: Attr) {
        if !self.numbering.attrs.count(attr) {
            self.first_visit(attr.into());
        }
    }

    #[inline]
    fn optional_attr(&mut self, attr: Option<Attr>) {
        attr.into_iter().for_each(|attr| self.attr(attr));
    }

    #[inline]
    fn ty(&mut self, ty: Type) {
        if !self.numbering.types.count(ty) {
            self.first_visit(ty.into());
        }
    }

    fn resource(&mut self, resource: Resource) {
        if !self.numbering.resources.count(resource) {
            let ctx = self.encoder.ctx;
            let dialect = self.dialect(&ctx[ctx.resource_dialect(resource)]);
            self.numbering.resources.add(resource, dialect);
        }
    }
}
