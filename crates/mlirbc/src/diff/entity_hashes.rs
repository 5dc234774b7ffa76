//! Hashes of attributes and types that are equal for equal contents in two contexts.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::discriminant;

use mlirbc_ir::{AffineExpr, AffineExprKind, Attr, AttrKind, Blob, Context, Entity, EntityMap, IdMap, TypeKind};

/// Chosen at random for each comparison, so that no input can aim for a collision.
pub type Seed = foldhash::quality::RandomState;

/// The hashes of all attributes and types of a context.
///
/// They leave out what has no meaning by itself: the identity of a distinct attribute, and the bytes of an undecoded
/// one, which hold table indices.
pub struct EntityHashes {
    hashes: EntityMap<Option<Hashes>>,
    /// Whether anything in the context is undecoded.
    pub has_opaque_parts: bool,
    seed: Seed,
}

/// What is known of one attribute or type, with all that it holds.
#[derive(Clone, Copy, Default)]
pub struct Hashes {
    /// The hash in which all locations count as the same.
    pub without_locations: u64,
    pub with_locations: u64,
    pub holds_distinct: bool,
    pub holds_location: bool,
}

impl EntityHashes {
    pub fn of(ctx: &Context, seed: &Seed) -> Self {
        let mut this = Self { hashes: EntityMap::sized_for(ctx), has_opaque_parts: false, seed: seed.clone() };
        let mut expressions = IdMap::default();
        let mut pending = Vec::new();
        for entity in ctx.types().map(Entity::from).chain(ctx.attrs().map(Entity::from)) {
            pending.push(entity);
            while let Some(&entity) = pending.last() {
                let height = pending.len();
                if this.hashes[entity].is_none() {
                    ctx.for_each_child(entity, |child| pending.extend(this.hashes[child].is_none().then_some(child)));
                    if pending.len() > height {
                        continue;
                    }
                    this.hashes[entity] = Some(this.combine(ctx, entity, &mut expressions));
                    this.has_opaque_parts |= ctx.is_undecoded(entity);
                }
                pending.pop();
            }
        }
        this
    }

    pub fn get(&self, entity: impl Into<Entity>) -> Hashes {
        self.hashes[entity.into()].unwrap_or_default()
    }

    pub fn hash(&self, value: impl Hash) -> u64 {
        self.seed.hash_one(value)
    }

    pub fn hash_all(&self, values: impl Iterator<Item = impl Hash>) -> u64 {
        let mut hasher = self.seed.build_hasher();
        values.for_each(|value| (true, value).hash(&mut hasher));
        hasher.finish()
    }

    /// The hashes of an entity whose children have theirs.
    fn combine(&self, ctx: &Context, entity: Entity, expressions: &mut IdMap<AffineExpr, Option<u64>>) -> Hashes {
        let (own, is_distinct, is_location) = match entity {
            Entity::Attr(attr) => {
                let kind = ctx[attr];
                (
                    self.own_attr_fields(ctx, kind, expressions),
                    matches!(kind, AttrKind::Distinct { .. }),
                    kind.is_location(),
                )
            }
            Entity::Type(ty) => (self.own_type_fields(ctx, ctx[ty]), false, false),
        };
        let mut all = Hashes {
            without_locations: own,
            with_locations: own,
            holds_distinct: is_distinct,
            holds_location: is_location,
        };
        ctx.for_each_child(entity, |child| {
            let child = self.get(child);
            all.without_locations = self.hash((all.without_locations, child.without_locations));
            all.with_locations = self.hash((all.with_locations, child.with_locations));
            all.holds_distinct |= child.holds_distinct;
            all.holds_location |= child.holds_location;
        });
        if is_location { Hashes { without_locations: 0, ..all } } else { all }
    }

    /// Everything about an attribute but the attributes and types that it holds.
    fn own_attr_fields(&self, ctx: &Context, kind: AttrKind, memo: &mut IdMap<AffineExpr, Option<u64>>) -> u64 {
        let mut expressions =
            |list: &[AffineExpr]| self.hash_all(list.iter().map(|&expr| self.affine(ctx, expr, memo)));
        let fields = match kind {
            AttrKind::Integer { bits, .. } => bits,
            AttrKind::WideInteger { words, .. } => self.hash(&ctx[words]),
            AttrKind::Float { bits, .. } => self.hash(bits),
            AttrKind::String(name)
            | AttrKind::TypedString { value: name, .. }
            | AttrKind::SymbolRef { root: name, .. }
            | AttrKind::NameLocation { name, .. }
            | AttrKind::Undecoded { dialect: name, .. } => self.hash(&ctx[name]),
            AttrKind::Dictionary(entries) => self.hash_all(ctx[entries].iter().map(|entry| &ctx[entry.name])),
            AttrKind::AffineMap(map) => self.hash((map.dims, map.symbols, expressions(&ctx[map.results]))),
            AttrKind::IntegerSet(set) => {
                self.hash((set.dims, set.symbols, expressions(&ctx[set.constraints]), &ctx[set.equalities]))
            }
            AttrKind::Strided { offset, strides } => self.hash((offset, &ctx[strides])),
            AttrKind::DenseArray { data, .. } => self.blob(&ctx[data]),
            AttrKind::Dense { data, splat, .. } => self.hash((splat, self.blob(&ctx[data]))),
            AttrKind::DenseStrings { strings, .. } => self.hash_all(ctx[strings].iter().map(|&string| &ctx[string])),
            AttrKind::DenseResource { resource, .. } => self.hash(&ctx[ctx[resource].key]),
            AttrKind::FileLocation { file, line, column } => self.hash((&ctx[file], line, column)),
            AttrKind::FileRange { file, line, column, end_line, end_column, .. } => {
                self.hash((&ctx[file], line, column, end_line, end_column))
            }
            AttrKind::FusedLocation { metadata, .. } => metadata.is_some().into(),
            AttrKind::Dialect { name, parameters, .. } => self.dialect_entity(&ctx[name], &ctx[parameters]),
            AttrKind::Verbatim { dialect, body, .. } => self.hash((&ctx[dialect], &ctx[body])),
            AttrKind::Unit
            | AttrKind::Type(_)
            | AttrKind::Array(_)
            | AttrKind::Sparse { .. }
            | AttrKind::Distinct { .. }
            | AttrKind::UnknownLocation
            | AttrKind::CallSiteLocation { .. } => 0,
        };
        self.hash((discriminant(&kind), fields))
    }

    /// Everything about a type but the attributes and types that it holds.
    fn own_type_fields(&self, ctx: &Context, kind: TypeKind) -> u64 {
        let fields = match kind {
            TypeKind::Integer { .. } | TypeKind::Float(_) => self.hash(kind),
            TypeKind::Function { inputs, .. } | TypeKind::Graph { inputs, .. } => ctx[inputs].len() as u64,
            TypeKind::Vector { shape, scalable, .. } => self.hash((&ctx[shape], &ctx[scalable])),
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => self.hash(&ctx[shape]),
            TypeKind::Dialect { name, parameters } => self.dialect_entity(&ctx[name], &ctx[parameters]),
            TypeKind::Verbatim { dialect, body } => self.hash((&ctx[dialect], &ctx[body])),
            TypeKind::Undecoded { dialect, .. } => self.hash(&ctx[dialect]),
            TypeKind::Index
            | TypeKind::None
            | TypeKind::Token
            | TypeKind::MxInt8
            | TypeKind::Complex(_)
            | TypeKind::Tuple(_)
            | TypeKind::UnrankedTensor { .. }
            | TypeKind::UnrankedMemRef { .. } => 0,
        };
        self.hash((discriminant(&kind), fields))
    }

    fn dialect_entity(&self, name: &[u8], parameters: &[Option<Attr>]) -> u64 {
        self.hash((name, self.hash_all(parameters.iter().map(Option::is_some))))
    }

    fn blob(&self, blob: &Blob) -> u64 {
        let mut buffer = Vec::new();
        self.hash_all(blob.pieces().map(|piece| self.hash(blob.read(piece, &mut buffer))))
    }

    fn affine(&self, ctx: &Context, root: AffineExpr, memo: &mut IdMap<AffineExpr, Option<u64>>) -> Option<u64> {
        let mut pending = vec![root];
        while let Some(expression) = pending.pop() {
            match ctx[expression] {
                AffineExprKind::Binary(op, left, right) => match (memo[left], memo[right]) {
                    (None, _) => pending.extend([expression, left]),
                    (_, None) => pending.extend([expression, right]),
                    operands => memo[expression] = Some(self.hash((op, operands))),
                },
                leaf => memo[expression] = Some(self.hash(leaf)),
            }
        }
        memo[root]
    }
}
