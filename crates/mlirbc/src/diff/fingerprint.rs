//! Hashes that are equal for equal contents in two modules, however each numbers them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::discriminant;

use mlirbc_ir::{
    AffineExpr, AffineExprKind, Attr, AttrKind, Blob, Block, Body, Context, Definition, Entity, EntityMap, Id, IdMap,
    Module, Op, TypeKind, Value,
};

/// Chosen at random for each comparison, so that no input can aim for a collision.
pub type Seed = foldhash::quality::RandomState;

/// The hashes of one module.
///
/// They leave out what has no meaning by itself: the identity of a distinct attribute, and the bytes of an opaque one,
/// which hold table indices.
pub struct Fingerprints {
    entities: EntityMap<Print>,
    /// By op.
    pub ops: IdMap<Op, OpPrint>,
    /// The arguments and ops of each block.
    pub blocks: IdMap<Block, u64>,
    /// Whether anything in the module is opaque.
    pub has_opaque_parts: bool,
    seed: Seed,
}

#[derive(Clone, Copy, Default)]
struct Print {
    hash: u64,
    is_known: bool,
    holds_distinct: bool,
}

/// Hashes of an op that take in more and more. None takes in locations.
#[derive(Clone, Copy, Default)]
pub struct OpPrint {
    /// The name.
    pub name: u64,
    /// Also the attributes, the result types and the number of operands.
    pub head: u64,
    /// Also everything in the regions.
    pub whole: u64,
    /// Also what the operands come from and how often the results are used, which tells look-alikes apart.
    pub in_context: u64,
}

impl Fingerprints {
    pub fn of(module: &Module, seed: &Seed) -> Self {
        let mut prints = Self {
            entities: EntityMap::sized_for(&module.ctx),
            ops: IdMap::with_len(module.body.op_count()),
            blocks: IdMap::with_len(module.body.block_count()),
            has_opaque_parts: false,
            seed: seed.clone(),
        };
        prints.hash_entities(&module.ctx);
        prints.hash_ops(module);
        prints
    }

    pub fn entity(&self, entity: impl Into<Entity>) -> u64 {
        self.entities[entity.into()].hash
    }

    pub fn holds_distinct(&self, entity: impl Into<Entity>) -> bool {
        self.entities[entity.into()].holds_distinct
    }

    /// The types of some values.
    pub fn value_types(&self, body: &Body, values: impl Iterator<Item = Value>) -> u64 {
        self.hash_all(values.map(|value| self.entity(body.value_type(value))))
    }

    pub fn hash(&self, value: impl Hash) -> u64 {
        self.seed.hash_one(value)
    }

    fn hash_all(&self, values: impl Iterator<Item = impl Hash>) -> u64 {
        let mut hasher = self.seed.build_hasher();
        values.for_each(|value| (true, value).hash(&mut hasher));
        hasher.finish()
    }

    fn hash_entities(&mut self, ctx: &Context) {
        let mut expressions = IdMap::default();
        let mut pending = Vec::new();
        for entity in ctx.types().map(Entity::from).chain(ctx.attrs().map(Entity::from)) {
            pending.push(entity);
            while let Some(&entity) = pending.last() {
                if self.entities[entity].is_known {
                    pending.pop();
                    continue;
                }
                let waiting = pending.len();
                let mut children = self.seed.build_hasher();
                let mut holds_distinct = false;
                ctx.for_each_child(entity, |child| match self.entities[child] {
                    Print { is_known: false, .. } => pending.push(child),
                    print => {
                        children.write_u64(print.hash);
                        holds_distinct |= print.holds_distinct;
                    }
                });
                if pending.len() > waiting {
                    continue;
                }
                self.has_opaque_parts |= ctx.is_undecoded(entity);
                let own = match entity {
                    Entity::Attr(attr) => {
                        holds_distinct |= matches!(ctx[attr], AttrKind::Distinct { .. });
                        self.own_attr_fields(ctx, ctx[attr], &mut expressions)
                    }
                    Entity::Type(ty) => self.own_type_fields(ctx, ctx[ty]),
                };
                children.write_u64(own);
                self.entities[entity] = Print { hash: children.finish(), is_known: true, holds_distinct };
                pending.pop();
            }
        }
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

    fn hash_ops(&mut self, Module { ctx, body, root, .. }: &Module) {
        let ops: Vec<Op> = body.walk(*root).collect();
        let names: Vec<u64> = ctx.op_names().map(|name| self.hash(&ctx[name])).collect();
        let mut use_counts = IdMap::<Value, u32>::with_len(body.value_count());
        // Backwards, so that an op comes after all that it holds.
        for &op in ops.iter().rev() {
            body.operands(op).iter().for_each(|&operand| use_counts[operand] += 1);
            let name = names[body.name(op).index()];
            let attributes =
                (body.properties(op).map(|properties| self.entity(properties)), self.entity(body.attributes(op)));
            let counts = (body.operands(op).len(), body.successors(op).len(), body.regions(op).len());
            let head = self.hash((name, attributes, self.value_types(body, body.results(op).iter()), counts));
            let mut whole = head;
            for &block in body.regions(op).iter().flat_map(|&region| body.blocks(region)) {
                let contents = self.hash_all(body.ops(block).iter().map(|&op| self.ops[op].whole));
                self.blocks[block] = self.hash((self.value_types(body, body.arguments(block).iter()), contents));
                whole = self.hash((whole, self.blocks[block]));
            }
            self.ops[op] = OpPrint { name, head, whole, in_context: 0 };
        }
        for op in ops {
            let origins = self.hash_all(body.operands(op).iter().map(|&value| match body.definition(value) {
                Definition::Result(op) => (self.ops[op].head, body.results(op).position(value)),
                Definition::Argument { block, .. } => (0, body.arguments(block).position(value)),
                Definition::Pending => (0, None),
            }));
            let uses = self.hash_all(body.results(op).iter().map(|value| use_counts[value]));
            self.ops[op].in_context = self.hash((self.ops[op].whole, origins, uses));
        }
    }
}
