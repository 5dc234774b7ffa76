//! What a profile's tables can read, though its producer lacks it.

use std::sync::Arc;

use hashbrown::HashMap;
use mlirbc_ir::{Context, Entity, EntityMap, IdMap, Module, OpName, OpRef, Str};
use mlirbc_tables::{EntityDef, Kind, Profile};
use mlirbc_text::{EntryPrinter, Grammar};

use crate::WriteError;
use crate::held::Held;

/// Fails if the module holds an op, an attribute, a type or a parameter that the tables mark `absent`.
pub fn refuse_absent(module: &Module, grammar: &Grammar) -> Result<(), WriteError> {
    let (ctx, profile) = (&module.ctx, &grammar.profile);
    let is_absent = |name| profile.op(&ctx[name]).is_some_and(|def| def.absent);
    let absent_ops: IdMap<OpName, bool> = ctx.op_names().map(is_absent).collect();
    let mut search = Search { ctx, profile, defs: HashMap::new(), seen: EntityMap::default() };
    let mut entities = ctx.attrs().map(Entity::from).chain(ctx.types().map(Entity::from));
    if !ctx.op_names().any(|name| absent_ops[name]) && !entities.any(|entity| search.is_absent(entity)) {
        return Ok(());
    }
    // The context may hold what no op refers to.
    module.walk().try_for_each(|op| {
        let what = match search.held_by(op) {
            _ if absent_ops[module.body.name(op.id)] => "this op".to_owned(),
            Some(entity) => EntryPrinter::new(ctx, grammar).describe(entity),
            None => return Ok(()),
        };
        Err(WriteError::at(op, format_args!("{} does not have {what}", profile.name())))
    })
}

struct Search<'a> {
    ctx: &'a Context,
    profile: &'a Profile,
    /// `None` where the producer has all of a definition.
    defs: HashMap<(Kind, Str), Option<Arc<EntityDef>>>,
    seen: EntityMap<bool>,
}

impl Search<'_> {
    /// The first absent entity that is anywhere inside what an op holds.
    fn held_by(&mut self, op: OpRef<'_>) -> Option<Entity> {
        let (ctx, body) = (self.ctx, op.body);
        let attrs = [op.location(), body.attributes(op.id)].into_iter().chain(body.properties(op.id));
        let values = op.results().iter().chain(body.block_arguments(op.id));
        let of_values = values.flat_map(|value| [body.value_type(value).into(), body.value_location(value).into()]);
        let mut pending: Vec<Entity> = attrs.map(Entity::from).chain(of_values).collect();
        while let Some(entity) = pending.pop() {
            if !std::mem::replace(&mut self.seen[entity], true) {
                if self.is_absent(entity) {
                    return Some(entity);
                }
                ctx.for_each_child(entity, |child| pending.push(child));
            }
        }
        None
    }

    #[inline]
    fn is_absent(&mut self, entity: Entity) -> bool {
        let Some(Held::Described { kind, name, parameters }) = Held::of(self.ctx, entity) else { return false };
        let def = self.defs.entry((kind, name)).or_insert_with(|| {
            let lacks_anything = |def: &Arc<EntityDef>| def.absent || def.parameters.iter().any(|part| part.absent);
            self.profile.entity(kind, &self.ctx[name]).filter(lacks_anything)
        });
        def.as_ref().is_some_and(|def| {
            let mut given = def.parameters.iter().zip(&self.ctx[parameters]);
            def.absent || given.any(|(parameter, &value)| parameter.absent && parameter.is_given(value))
        })
    }
}
