//! What a profile's tables can read, though its producer lacks it.

use hashbrown::HashMap;
use mlirbc_ir::{Attr, Context, Entity, EntityMap, IdMap, Module, OpName, OpRef, Str};
use mlirbc_tables::{Kind, Profile};
use mlirbc_text::{EntryPrinter, Grammar};

use crate::WriteError;
use crate::held::Held;

/// Fails if the module holds an op, an attribute, a type or a parameter that the tables mark `absent`.
pub fn refuse_absent(module: &Module, grammar: &Grammar) -> Result<(), WriteError> {
    let (ctx, profile) = (&module.ctx, &grammar.profile);
    let is_absent = |name| profile.op(&ctx[name]).is_some_and(|def| def.absent);
    let absent_ops: IdMap<OpName, bool> = ctx.op_names().map(is_absent).collect();
    let mut search = Search { ctx, profile, lacks: HashMap::new(), seen: EntityMap::default() };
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
    lacks: HashMap<(Kind, Str), Lack>,
    seen: EntityMap<bool>,
}

/// What the producer lacks of one definition.
enum Lack {
    All,
    Parameters(Vec<usize>),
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
        let lack = self.lacks.entry((kind, name)).or_insert_with(|| match self.profile.entity(kind, &self.ctx[name]) {
            Some(def) if def.absent => Lack::All,
            Some(def) => Lack::Parameters((0..def.parameters.len()).filter(|&at| def.parameters[at].absent).collect()),
            None => Lack::Parameters(Vec::new()),
        });
        let is_given = |&at: &usize| {
            self.ctx[parameters].get(at).is_some_and(|value| value.is_some_and(|value| value != Attr::EMPTY_ARRAY))
        };
        match lack {
            Lack::All => true,
            Lack::Parameters(positions) => positions.iter().any(is_given),
        }
    }
}
