//! The numbers of values and blocks, and which ops are isolated.
//!
//! A region numbers its own values first, so an operand can refer forward. The regions inside it continue after all of
//! those, unless their op uses nothing from outside: then they start again at zero.

use mlirbc_ir::{Block, Body, IdMap, Module, Op, Region, Value, Values};

use super::{Result, WriteError};

/// The regions of a module, in the order in which MLIR visits them to number things.
pub(super) struct Scopes {
    /// The first stands for what is around the root op, and holds that op's results.
    scopes: Vec<Scope>,
    values: IdMap<Value, Option<Place>>,
    blocks: IdMap<Block, Option<Place>>,
    /// For an op with regions, whether they use a value from outside it.
    captures: IdMap<Op, bool>,
    value_counts: IdMap<Region, u32>,
}

#[derive(Clone, Copy)]
struct Scope {
    /// The region and the op that holds it.
    region: Option<(Region, Op)>,
    parent: u32,
    depth: u32,
    /// The least depth of a value that is used in the region, or anywhere inside it.
    outermost_use: u32,
    value_count: u32,
    first_value: u32,
}

/// Where a value or a block is.
#[derive(Clone, Copy)]
struct Place {
    scope: u32,
    position: u32,
}

impl Scopes {
    pub fn of(module: &Module) -> Result<Self> {
        let body = &module.body;
        let mut this = Self {
            scopes: Vec::new(),
            values: IdMap::with_len(body.value_count()),
            blocks: IdMap::with_len(body.block_count()),
            captures: IdMap::default(),
            value_counts: IdMap::default(),
        };
        let mut pending = vec![(None, 0, 0)];
        // The scopes that are around the current one, by depth.
        let mut path = Vec::new();
        while let Some((region, parent, depth)) = pending.pop() {
            let current = this.scopes.len() as u32;
            path.truncate(depth as usize);
            path.push(current);
            this.scopes.push(Scope { region, parent, depth, outermost_use: depth, value_count: 0, first_value: 0 });
            this.place_definitions(module, current)?;
            ops_in(module, region.map(|(region, _)| region)).try_for_each(|op| {
                this.check_uses(body, op, &path).map_err(|cause| WriteError::at(module.op(op), cause))?;
                pending.extend(body.regions(op).iter().map(|&inner| (Some((inner, op)), current, depth + 1)));
                Ok(())
            })?;
        }
        this.assign_first_values();
        Ok(this)
    }

    fn place_definitions(&mut self, module: &Module, scope: u32) -> Result<()> {
        let body = &module.body;
        let mut count = 0;
        let mut define = |values: Values| {
            for value in values.iter() {
                self.values[value] = Some(Place { scope, position: count });
                count += 1;
            }
        };
        match self.scopes[scope as usize].region {
            None => define(body.results(module.root)),
            Some((region, owner)) => {
                for (&block, position) in body.blocks(region).iter().zip(0..) {
                    if self.blocks[block].replace(Place { scope, position }).is_some() {
                        return Err(WriteError::at(module.op(owner), "one of its blocks is in two places"));
                    }
                    define(body.arguments(block));
                    body.ops(block).iter().for_each(|&op| define(body.results(op)));
                }
                self.value_counts[region] = count;
            }
        }
        self.scopes[scope as usize].value_count = count;
        Ok(())
    }

    #[inline]
    fn check_uses(&mut self, body: &Body, op: Op, path: &[u32]) -> std::result::Result<(), String> {
        let current = path[path.len() - 1];
        for (position, &operand) in body.operands(op).iter().enumerate() {
            let out_of_scope = || format!("operand {position} is defined in no region around the op");
            let scope = self.values[operand].ok_or_else(out_of_scope)?.scope;
            if scope != current {
                let depth = self.scopes[scope as usize].depth;
                if path.get(depth as usize) != Some(&scope) {
                    return Err(out_of_scope());
                }
                let outermost = &mut self.scopes[current as usize].outermost_use;
                *outermost = depth.min(*outermost);
            }
        }
        let is_elsewhere = |&block: &Block| self.blocks[block].is_none_or(|place| place.scope != current);
        match body.successors(op).iter().position(is_elsewhere) {
            Some(position) => Err(format!("successor {position} is not a block of the op's own region")),
            None => Ok(()),
        }
    }

    /// A scope comes after its parent, so uses spread outwards in one pass, and numbers inwards in another.
    fn assign_first_values(&mut self) {
        for index in (0..self.scopes.len()).rev() {
            if let Scope { region: Some((_, owner)), parent, depth, outermost_use, .. } = self.scopes[index]
                && outermost_use < depth
            {
                self.captures[owner] = true;
                let outer = &mut self.scopes[parent as usize].outermost_use;
                *outer = outermost_use.min(*outer);
            }
        }
        for index in 0..self.scopes.len() {
            if let Scope { region: Some((_, owner)), parent, .. } = self.scopes[index]
                && self.captures[owner]
            {
                let parent = self.scopes[parent as usize];
                self.scopes[index].first_value = parent.first_value + parent.value_count;
            }
        }
    }

    /// The blocks of every region, with the ops that hold them.
    pub fn blocks<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = (Op, Block)> {
        let regions = self.scopes.iter().filter_map(|scope| scope.region);
        regions.flat_map(|(region, owner)| body.blocks(region).iter().map(move |&block| (owner, block)))
    }

    pub fn is_isolated(&self, op: Op) -> bool {
        !self.captures[op]
    }

    /// The number of values that a region itself defines.
    pub fn value_count(&self, region: Region) -> u32 {
        self.value_counts[region]
    }

    #[inline]
    pub fn value_number(&self, operand: Value) -> u32 {
        let place = self.values[operand].expect("every operand was found in a scope");
        self.scopes[place.scope as usize].first_value + place.position
    }

    pub fn block_number(&self, successor: Block) -> u32 {
        self.blocks[successor].expect("every successor was found in a scope").position
    }
}

/// The ops directly in a region, or else the root op.
fn ops_in(module: &Module, region: Option<Region>) -> impl Iterator<Item = Op> {
    let blocks = region.map_or(&[][..], |region| module.body.blocks(region));
    region
        .is_none()
        .then_some(module.root)
        .into_iter()
        .chain(blocks.iter().flat_map(|&block| module.body.ops(block)).copied())
}
