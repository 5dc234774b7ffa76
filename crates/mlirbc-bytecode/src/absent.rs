//! What a profile's tables can read, though its producer lacks it.

use hashbrown::HashMap;
use mlirbc_ir::{Context, DialectEntity, Entity, IdMap, Module, OpName, Search};
use mlirbc_tables::Kind;
use mlirbc_text::{EntryPrinter, Grammar};

use crate::WriteError;

/// Fails if the module holds a dialect, an op, an attribute, a type or a parameter that the tables mark `absent`.
pub fn refuse_absent(module: &Module, grammar: &Grammar) -> Result<(), WriteError> {
    let (ctx, profile) = (&module.ctx, &grammar.profile);
    let lacks_dialect_of = |name: &[u8]| {
        name.split(|&byte| byte == b'.').next().and_then(|name| profile.dialect(name)).is_some_and(|def| def.absent)
    };
    let lacks_op = |name: &[u8]| profile.op(name).is_some_and(|def| def.absent || lacks_dialect_of(name));
    let absent_ops: IdMap<OpName, bool> = ctx.op_names().map(|name| lacks_op(&ctx[name])).collect();
    let mut defs = HashMap::new();
    let mut is_absent = |ctx: &Context, entity: Entity| {
        let Some(DialectEntity::Described { name, parameters }) = ctx.dialect_entity(entity) else { return false };
        let kind = Kind::of(entity);
        let look_up = || (profile.entity(kind, &ctx[name]), lacks_dialect_of(&ctx[name]));
        let (def, lacks_dialect) = defs.entry((kind, name)).or_insert_with(look_up);
        def.as_ref().is_some_and(|def| {
            let mut given = def.parameters.iter().zip(&ctx[parameters]);
            *lacks_dialect || def.absent || given.any(|(parameter, &value)| parameter.is_beyond_producer(ctx, value))
        })
    };
    if !ctx.op_names().any(|name| absent_ops[name]) && !ctx.entities().any(|entity| is_absent(ctx, entity)) {
        return Ok(());
    }
    // The context may hold what no op refers to.
    let mut search = Search::new(is_absent);
    module.walk().try_for_each(|op| {
        let what = match search.first(ctx, op.entities()) {
            _ if absent_ops[module.body.name(op.id)] => "this op".to_owned(),
            Some(entity) => EntryPrinter::new(ctx, grammar).describe(entity),
            None => return Ok(()),
        };
        Err(WriteError::at(op, format_args!("{} does not have {what}", profile.name())))
    })
}
