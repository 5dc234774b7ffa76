//! Copying ops from one module into another, with their resources.

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::symbols::{self, SymbolIndex};
use super::{EditError, EditErrorKind, EditResult, Editor, Position};
use crate::{Block, Context, Entity, Importer, Module, NewOp, Op, Region, Search, Value, Values};

impl Editor<'_> {
    /// Inserts a copy of an op of another module, with all that is inside it and the resources that those name. It must
    /// use no value from outside. A resource whose key is taken by another gets a new one.
    pub fn insert_copy(&mut self, position: Position, source: &Module, op: Op) -> EditResult<Op> {
        let (block, next) = self.resolve(position)?;
        require_self_contained(source, op)?;
        let name = symbols::name_of(source.op(op)).map(|name| self.module.ctx.str(&source.ctx[name]));
        self.require_free_name(block, name)?;
        let importer = Importer::new(&source.ctx);
        let mut clashes = Search::new(|_: &Context, entity| importer.clashes(&self.module.ctx, entity));
        if source.body.walk(op).any(|inner| clashes.first(&source.ctx, source.op(inner).entities()).is_some()) {
            return Err(EditError::resource_clash());
        }
        let copy = Copier::new(source, self.module).tree(op);
        self.module.body.link_before(block, next, copy);
        for inner in self.module.body.walk(copy).collect::<Vec<_>>() {
            self.index_uses_of(inner);
            self.index_symbols_of(inner);
        }
        Ok(copy)
    }
}

impl Module {
    /// A new module with copies of some ops that lie directly inside one op, of the ops beside them whose symbols they
    /// need, and of the resources that all these name. It is a `builtin.module`, and has the attributes of the op
    /// around them if that is one too.
    pub fn extract(&self, ops: &[Op]) -> EditResult<Self> {
        let parent = ops.first().filter(|&&op| self.contains(op)).and_then(|&op| self.body.parent_op(op));
        let is_inside =
            |&parent: &Op| ops.iter().all(|&op| self.contains(op) && self.body.parent_op(op) == Some(parent));
        let Some(parent) = parent.filter(is_inside) else {
            return Err(EditError::without_op(EditErrorKind::OutOfScope, "the ops do not lie inside one op"));
        };
        let keeps_attributes = self.op(parent).is("builtin.module");
        let needed = self.needed_beside(parent, ops, keeps_attributes)?;

        let mut module = Self::empty();
        let (root, block) = (module.root, module.top_block().expect("an empty module has a block"));
        let mut copier = Copier::new(self, &mut module);
        if keeps_attributes {
            let NewOp { location, properties, attributes, .. } = copier.header(parent);
            copier.target.body.set_location(root, location);
            copier.target.body.set_dictionaries(root, (properties, attributes));
        }
        for op in self.op(parent).children().filter(|op| needed.contains(&op.id)) {
            let copy = copier.tree(op.id);
            copier.target.body.push_op(block, copy);
        }
        Ok(module)
    }

    /// `ops` and the symbols in `parent` that they lead to.
    fn needed_beside(&self, parent: Op, ops: &[Op], with_parent: bool) -> EditResult<HashSet<Op>> {
        let mut index = SymbolIndex::of(self);
        let mut pending = ops.to_vec();
        if with_parent {
            let named = index.named_by(self, parent).into_iter();
            pending.extend(named.filter(|&op| self.body.parent_op(op) == Some(parent)));
        }
        let mut needed = HashSet::new();
        while let Some(op) = pending.pop() {
            if !needed.insert(op) {
                continue;
            }
            require_self_contained(self, op)?;
            for symbol in self.body.walk(op).flat_map(|user| index.named_by(self, user)) {
                if self.body.parent_op(symbol) == Some(parent) {
                    pending.push(symbol);
                } else if symbol == parent || !self.body.is_within(symbol, parent) {
                    let cause = "it refers to a symbol outside of the op around it";
                    return Err(EditError::cannot(EditErrorKind::OutOfScope, "extract", self.op(op), cause));
                }
            }
        }
        Ok(needed)
    }
}

/// Fails if a copy of an op would need anything else of its module. An error names no op, as it is not the editor's.
fn require_self_contained(module: &Module, root: Op) -> EditResult {
    if !module.contains(root) {
        return Err(super::missing("op"));
    }
    let body = &module.body;
    let refusal = |kind, cause| Err(EditError { op: None, ..EditError::cannot(kind, "copy", module.op(root), cause) });
    let defined: HashSet<Value> =
        body.walk(root).flat_map(|op| body.results(op).iter().chain(body.block_arguments(op))).collect();
    if !body.successors(root).is_empty()
        || body.walk(root).flat_map(|op| body.operands(op)).any(|it| !defined.contains(it))
    {
        return refusal(EditErrorKind::OutOfScope, "it uses a value or a block from outside");
    }
    let mut undecoded = Search::new(|ctx: &Context, entity: Entity| ctx.is_undecoded(entity));
    if body.walk(root).any(|op| undecoded.first(&module.ctx, module.op(op).entities()).is_some()) {
        return refusal(EditErrorKind::Opaque, "it holds undecoded bytes, which mean nothing in another file");
    }
    Ok(())
}

struct Copier<'a> {
    source: &'a Module,
    target: &'a mut Module,
    importer: Importer<'a>,
    values: HashMap<Value, Value>,
    blocks: HashMap<Block, Block>,
}

impl<'a> Copier<'a> {
    fn new(source: &'a Module, target: &'a mut Module) -> Self {
        Self { source, target, importer: Importer::new(&source.ctx), values: HashMap::new(), blocks: HashMap::new() }
    }

    /// Copies a self-contained op. Uses are made in program order, as in MLIR's clones.
    fn tree(&mut self, root: Op) -> Op {
        let source = &self.source.body;
        // An op may name a value or a block that comes later.
        let declared: Vec<_> = source.walk(root).map(|op| (op, self.declare(op))).collect();
        let mut copies = declared.into_iter().map(|(op, (results, regions))| {
            let operands: SmallVec<_, 4> = source.operands(op).iter().map(|value| self.values[value]).collect();
            let successors: SmallVec<_, 2> = source.successors(op).iter().map(|block| self.blocks[block]).collect();
            let new =
                NewOp { operands: &operands, results, successors: &successors, regions: &regions, ..self.header(op) };
            let copy = self.target.body.add_op(new);
            if let Some(block) = source.parent_block(op).filter(|_| op != root) {
                self.target.body.push_op(self.blocks[&block], copy);
            }
            copy
        });
        let copy = copies.next().expect("a walk starts with its root");
        copies.for_each(drop);
        copy
    }

    fn header(&mut self, op: Op) -> NewOp<'static> {
        let (source, ctx, importer) = (&self.source.body, &mut self.target.ctx, &mut self.importer);
        NewOp {
            properties: source.properties(op).map(|properties| importer.attr(ctx, properties)),
            attributes: importer.attr(ctx, source.attributes(op)),
            ..NewOp::new(importer.op_name(ctx, source.name(op)), importer.attr(ctx, source.location(op)))
        }
    }

    /// Makes the results of an op's copy, and its regions with their empty blocks.
    fn declare(&mut self, op: Op) -> (Values, SmallVec<Region, 2>) {
        let source = &self.source.body;
        let regions = source.regions(op).iter().map(|&region| {
            let new_region = self.target.body.add_region();
            for &block in source.blocks(region) {
                let (new_block, arguments) = (self.target.body.add_block(), self.copy_values(source.arguments(block)));
                let Module { ctx, body, .. } = &mut *self.target;
                let locations =
                    source.arguments(block).iter().map(|it| self.importer.attr(ctx, source.value_location(it)));
                body.set_arguments(new_block, arguments, locations);
                body.push_block(new_region, new_block);
                self.blocks.insert(block, new_block);
            }
            new_region
        });
        let regions = regions.collect();
        (self.copy_values(source.results(op)), regions)
    }

    fn copy_values(&mut self, values: Values) -> Values {
        let Module { ctx, body, .. } = &mut *self.target;
        let copies = body.add_values(self.source.body.value_types(values).iter().map(|&ty| self.importer.ty(ctx, ty)));
        self.values.extend(values.iter().zip(copies.iter()));
        copies
    }
}
