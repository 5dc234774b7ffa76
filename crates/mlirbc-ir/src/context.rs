//! The owner of everything interned.

use std::borrow::Cow;
use std::ops::Index;

use crate::affine::Facts;
use crate::blob::Blobs;
use crate::id::define_id;
use crate::intern::{Interner, SliceInterner};
use crate::limits::MAX_EXPANSION;
use crate::list::Pools;
use crate::location::FileIndexing;
use crate::resource::Resources;
use crate::{AffineExprKind, Attr, AttrKind, Data, Id, IdMap, List, NamedAttr, Type, TypeKind};

define_id! {
    /// An interned string. Strings are bytes: they may hold NULs and need not be UTF-8.
    Str
}

impl Str {
    /// The empty string, in every context.
    pub const EMPTY: Self = Self::at(0);
}

define_id! {
    /// The interned full name of an op, such as `arith.addi`.
    OpName
}

#[derive(Clone)]
struct OpNameParts {
    full: Str,
    dialect: Str,
}

/// The first attribute that was made of each part. Most parts have no other, so most attributes need no hashing.
#[derive(Clone, Default)]
struct Holders {
    dictionaries: IdMap<List<NamedAttr>, Option<Attr>>,
    arrays: IdMap<List<Attr>, Option<Attr>>,
    types: IdMap<Type, Option<Attr>>,
    data: IdMap<Data, Option<Attr>>,
    locations: IdMap<Attr, Option<Attr>>,
}

/// Interns strings, lists, attributes and types, and holds the dialect resources they refer to.
///
/// Index it with an id to see what the id stands for. Ids mean nothing in another context, except
/// the associated constants such as [`Type::I32`].
#[derive(Clone)]
pub struct Context {
    strings: SliceInterner<u8>,
    /// Every string has its attribute from the start, because bytecode stores names as attributes.
    string_attrs: Vec<Attr>,
    holders: Holders,
    op_names: Vec<OpNameParts>,
    op_name_ids: IdMap<Str, Option<OpName>>,
    types: Interner<TypeKind>,
    pub(crate) attrs: Interner<AttrKind>,
    pub(crate) expressions: Interner<AffineExprKind>,
    pub(crate) expression_facts: Vec<Facts>,
    pub(crate) lists: Pools,
    pub(crate) blobs: Blobs,
    pub(crate) resources: Resources,
    pub(crate) file_indexing: IdMap<Str, FileIndexing>,
    /// Whether every new location is looked up at once: see [`Self::index_all_locations`].
    pub(crate) indexes_all_locations: bool,
    pub(crate) expansion_budget: usize,
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl Context {
    /// A context that holds only the predefined attributes and types.
    pub fn new() -> Self {
        let mut ctx = Self {
            strings: SliceInterner::default(),
            string_attrs: Vec::new(),
            holders: Holders::default(),
            op_names: Vec::new(),
            op_name_ids: IdMap::default(),
            types: Interner::default(),
            attrs: Interner::default(),
            expressions: Interner::default(),
            expression_facts: Vec::new(),
            lists: Pools::default(),
            blobs: Blobs::default(),
            resources: Resources::default(),
            file_indexing: IdMap::default(),
            indexes_all_locations: false,
            expansion_budget: MAX_EXPANSION,
        };
        for kind in Type::PREDEFINED {
            ctx.types.intern(kind);
        }
        for kind in Attr::PREDEFINED {
            ctx.attr(kind);
        }
        ctx.add_string_attr(Str::EMPTY);
        ctx
    }

    /// Makes room for this many more attributes.
    pub fn reserve_attrs(&mut self, count: usize) {
        self.attrs.values.reserve(count);
    }

    /// Interns a string.
    #[inline]
    pub fn str(&mut self, bytes: impl AsRef<[u8]>) -> Str {
        let string = Str::at(self.strings.intern(bytes.as_ref()));
        if string.index() == self.string_attrs.len() {
            self.add_string_attr(string);
        }
        string
    }

    fn add_string_attr(&mut self, string: Str) {
        let attr = Attr::at(self.attrs.push_unindexed(AttrKind::String(string)));
        self.string_attrs.push(attr);
    }

    pub(crate) fn string_count(&self) -> usize {
        self.strings.len()
    }

    /// The integer attribute of at most 64 bits with these bits, if the context has it.
    pub fn find_integer(&self, ty: Type, bits: u64) -> Option<Attr> {
        self.attrs.find(&AttrKind::Integer { ty, bits }).map(Attr::at)
    }

    /// The string with these bytes, if the context has it.
    pub fn find_str(&self, bytes: impl AsRef<[u8]>) -> Option<Str> {
        self.strings.find(bytes.as_ref()).map(Str::at)
    }

    /// The untyped string attribute with this value.
    #[inline]
    pub fn string_attr(&self, string: Str) -> Attr {
        self.string_attrs[string.index()]
    }

    /// A string for use in a message.
    pub fn lossy(&self, string: Str) -> Cow<'_, str> {
        String::from_utf8_lossy(&self[string])
    }

    /// Interns an attribute as it is given. Kinds that have a canonical form name their constructor.
    #[inline]
    pub fn attr(&mut self, kind: AttrKind) -> Attr {
        let holder = match kind {
            AttrKind::String(string) => return self.string_attr(string),
            AttrKind::Dictionary(entries) => &mut self.holders.dictionaries[entries],
            AttrKind::Array(items) => &mut self.holders.arrays[items],
            AttrKind::Type(ty) => &mut self.holders.types[ty],
            AttrKind::Dense { data, .. } | AttrKind::DenseArray { data, .. } => &mut self.holders.data[data],
            AttrKind::NameLocation { child, .. } | AttrKind::CallSiteLocation { callee: child, .. } => {
                &mut self.holders.locations[child]
            }
            AttrKind::FileLocation { file, .. } => {
                self.index_locations_in(file);
                return Attr::at(self.attrs.intern(kind));
            }
            _ => return Attr::at(self.attrs.intern(kind)),
        };
        match *holder {
            None => *holder.insert(Attr::at(self.attrs.push_unindexed(kind))),
            Some(first) if self.attrs.values[first.index()] == kind => first,
            Some(_) => Attr::at(self.attrs.intern(kind)),
        }
    }

    /// Interns a type as it is given. Kinds that have a canonical form name their constructor.
    #[inline]
    pub fn ty(&mut self, kind: TypeKind) -> Type {
        Type::at(self.types.intern(kind))
    }

    /// Interns the full name of an op.
    #[inline]
    pub fn op_name(&mut self, full: impl AsRef<[u8]>) -> OpName {
        let full_bytes = full.as_ref();
        let full = self.str(full_bytes);
        self.op_name_ids[full].unwrap_or_else(|| {
            let dialect = self.str(full_bytes.split(|&byte| byte == b'.').next().unwrap_or_default());
            let name = OpName::at(self.op_names.len());
            self.op_names.push(OpNameParts { full, dialect });
            self.op_name_ids[full] = Some(name);
            name
        })
    }

    /// The full name of an op, as a string.
    #[inline]
    pub fn op_name_str(&self, name: OpName) -> Str {
        self.op_names[name.index()].full
    }

    /// What stands before the first dot of an op's name, or all of it.
    #[inline]
    pub fn op_dialect(&self, name: OpName) -> Str {
        self.op_names[name.index()].dialect
    }

    /// Every op name interned so far.
    pub fn op_names(&self) -> impl ExactSizeIterator<Item = OpName> + use<> {
        (0..self.op_names.len()).map(OpName::at)
    }

    /// Every attribute interned so far. An attribute comes after those it holds.
    pub fn attrs(&self) -> impl ExactSizeIterator<Item = Attr> + use<> {
        (0..self.attrs.values.len()).map(Attr::at)
    }

    /// Every type interned so far. A type comes after those it holds.
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type> + use<> {
        (0..self.types.values.len()).map(Type::at)
    }
}

impl Index<Str> for Context {
    type Output = [u8];

    #[inline]
    fn index(&self, string: Str) -> &[u8] {
        self.strings.get(string.index())
    }
}

impl Index<OpName> for Context {
    type Output = [u8];

    #[inline]
    fn index(&self, name: OpName) -> &[u8] {
        &self[self.op_names[name.index()].full]
    }
}

impl Index<Attr> for Context {
    type Output = AttrKind;

    #[inline]
    fn index(&self, attr: Attr) -> &AttrKind {
        &self.attrs.values[attr.index()]
    }
}

impl Index<Type> for Context {
    type Output = TypeKind;

    #[inline]
    fn index(&self, ty: Type) -> &TypeKind {
        &self.types.values[ty.index()]
    }
}
