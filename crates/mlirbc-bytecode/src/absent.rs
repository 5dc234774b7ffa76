//! What a profile's tables can read, though its producer lacks it.

use hashbrown::HashMap;
use mlirbc_ir::{Context, DialectEntity, Entity, IdMap, Module, OpName, Search};
use mlirbc_tables::Kind;
use mlirbc_text::{EntryPrinter, Grammar};

use crate::WriteError;

/// Fails if the module holds an op, an attribute, a type or a parameter that the tables mark `absent`.
pub fn refuse_absent(module: &Module, grammar: &Grammar) -> Result<(), WriteError> {
    let (ctx, profile) = (&module.ctx, &grammar.profile);
    let absent_ops: IdMap<OpName, bool> =
        ctx.op_names().map(|name| profile.op(&ctx[name]).is_some_and(|def| def.absent)).collect();
    let mut defs = HashMap::new();
    let mut is_absent = |ctx: &Context, entity: Entity| {
        let Some(DialectEntity::Described { name, parameters }) = ctx.dialect_entity(entity) else { return false };
        let kind = Kind::of(entity);
        defs.entry((kind, name)).or_insert_with(|| profile.entity(kind, &ctx[name])).as_ref().is_some_and(|def| {
            let mut given = def.parameters.iter().zip(&ctx[parameters]);
            def.absent || given.any(|(parameter, &value)| parameter.absent && parameter.is_given(value))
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
