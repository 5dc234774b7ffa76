//! Ops, from one profile to another.

use std::sync::Arc;

use hashbrown::HashMap;
use mlirbc_ir::{Attr, AttrKind, Context, IdMap, Module, NamedAttr, NewOp, Op, OpName, Type};
use mlirbc_tables::{AttrClass, OPERAND_SEGMENTS, OpDef, OpView, Presence, PropertyDef, Storage};
use mlirbc_text::{FinishHook, find_hook};
use smallvec::SmallVec;

use super::{Outcome, Parsers, Route};
use crate::WriteError;
use crate::layout::groups_of;
use crate::stored::{Dictionaries, default_of, map_entries};

pub(super) fn retarget(module: &mut Module, route: Route<'_>) -> Result<(), WriteError> {
    let mut mover = Mover { route, parsers: route.parsers(), moved: HashMap::new() };
    let mut pairs = IdMap::<OpName, Option<Pair>>::default();
    let mut lost_results = HashMap::new();
    for op in module.body.walk(module.root).collect::<Vec<_>>() {
        // A terminator that the target does not have went with its parent's move.
        if op != module.root && module.body.parent_block(op).is_none() {
            continue;
        }
        let name = module.body.name(op);
        let pair = pairs[name].get_or_insert_with(|| mover.pair(&mut module.ctx, name));
        let results = module.body.results(op);
        mover.op(module, op, pair).map_err(|cause| WriteError::at(module.op(op), cause))?;
        lost_results.extend(results.iter().skip(module.body.results(op).len()).map(|result| (result, op)));
    }
    let mut operands = module.walk().take_while(|_| !lost_results.is_empty()).flat_map(|op| op.operands());
    match operands.find_map(|operand| lost_results.get(operand)) {
        Some(&op) => {
            let cause = format!("{} does not have its result, which is in use", route.to.profile.name());
            Err(WriteError::at(module.op(op), cause))
        }
        None => Ok(()),
    }
}

/// What both profiles say about one op name.
#[derive(Clone)]
struct Pair {
    source: Option<Arc<OpDef>>,
    target: Option<Arc<OpDef>>,
    complete: Option<FinishHook>,
    finish: Option<FinishHook>,
}

struct Mover<'a> {
    route: Route<'a>,
    parsers: Parsers,
    moved: HashMap<(OpName, Dictionaries), Dictionaries>,
}

impl Mover<'_> {
    fn pair(&mut self, ctx: &mut Context, name: OpName) -> Pair {
        let source = self.route.from.profile.op(&ctx[name]);
        let complete = source
            .as_ref()
            .and_then(|def| def.hooks.complete.as_ref())
            .and_then(|name| find_hook!(self.route.from, name, Finish(hook)));
        Pair {
            source,
            target: self.route.to.profile.op(&ctx[name]),
            complete,
            finish: self.parsers.target.finish_hook(ctx, name),
        }
    }

    fn op(&mut self, module: &mut Module, op: Op, pair: &Pair) -> Outcome<()> {
        let profile = self.route.to.profile.name();
        let Some(target) = &pair.target else {
            let dialect = self.route.to.profile.dialect(&module.ctx[module.ctx.op_dialect(module.body.name(op))]);
            let is_foreign = pair.source.is_none() && dialect.is_none_or(|dialect| dialect.open_ops);
            return if is_foreign { Ok(()) } else { Err(format!("{profile} does not have this op")) };
        };
        let fits = |module: &Module, def| {
            let view = OpView { op: module.op(op), def };
            view.operands_fit() && view.results_fit()
        };
        let did_fit = pair.source.as_ref().is_some_and(|source| fits(module, source));
        let Module { ctx, body, .. } = module;
        if let Some(complete) = pair.complete {
            complete(ctx, body, op, &self.route.from.profile);
        }

        let key @ (name, held) = (body.name(op), (body.properties(op), body.attributes(op)));
        let (properties, attributes) = match self.moved.get(&key) {
            Some(&moved) => moved,
            None => {
                let moved = self.dictionaries(ctx, name, pair.source.as_deref(), target, held)?;
                self.moved.insert(key, moved);
                moved
            }
        };
        body.set_properties(op, properties);
        body.set_attributes(op, attributes);
        if let Some(finish) = pair.finish {
            finish(ctx, body, op, &self.route.to.profile);
        }

        if let Some(source) =
            pair.source.as_ref().filter(|source| source.implicit_terminator != target.implicit_terminator)
        {
            replace_terminators(module, op, source, target);
        }
        if did_fit && !fits(module, target) {
            return Err(format!("it has other operands or results in {profile}"));
        }
        let is_required =
            |property: &&PropertyDef| property.presence == Presence::Required && property.storage == Storage::Attribute;
        match target.properties.iter().filter(is_required).find(|property| module.op(op).get(&property.name).is_none())
        {
            Some(property) => {
                Err(format!("{profile} requires the property '{}', and nothing gives its value", property.name))
            }
            None => Ok(()),
        }
    }

    fn dictionaries(
        &mut self,
        ctx: &mut Context,
        name: OpName,
        source: Option<&OpDef>,
        target: &OpDef,
        held: Dictionaries,
    ) -> Outcome<Dictionaries> {
        let (properties, attributes) = map_entries(ctx, held, |ctx, entry| {
            let Some((source, ours)) = source.and_then(|def| Some((def, def.property(&ctx.lossy(entry.name))?))) else {
                return Ok(Some(entry));
            };
            // A `complete` hook may have made an ordinary attribute of a property.
            if ours.storage == Storage::Attribute && ctx.as_dictionary(held.1).is_some_and(|it| it.contains(&entry)) {
                return Ok(Some(entry));
            }
            let value = self.value(ctx, (source, ours), target, entry.value);
            let value = value.map_err(|cause| format!("in its property '{}': {cause}", ours.name))?;
            Ok(value.map(|value| NamedAttr { value, ..entry }))
        })?;
        if properties.is_some_and(|properties| ctx.as_dictionary(properties).is_none()) {
            return Err("its properties were read in a layout that is not known".into());
        }
        self.parsers.target.settle(ctx, name, properties, attributes).map_err(|error| error.to_string())
    }

    /// The value that one property has in the target, unless it goes.
    fn value(
        &mut self,
        ctx: &mut Context,
        (source, ours): (&OpDef, &PropertyDef),
        target: &OpDef,
        value: Attr,
    ) -> Outcome<Option<Attr>> {
        let profile = self.route.to.profile.name();
        let Some(theirs) = target.property(&ours.name) else {
            return match ours.storage {
                _ if ours.name == OPERAND_SEGMENTS => Ok(None),
                Storage::Dictionary => Ok(Some(value)),
                _ if default_of(ours, &mut self.parsers.source, ctx) == Some(value) => Ok(None),
                _ => Err(format!("{profile} does not have it, and it is not at its default")),
            };
        };
        Ok(Some(match (&ours.class, &theirs.class, ctx[value]) {
            (AttrClass::Enum(from), AttrClass::Enum(to), AttrKind::Integer { ty, bits }) => {
                ctx.integer(ty, self.route.case(from, to, bits as i64)?)
            }
            _ if ours.storage == Storage::Segments => {
                let sizes = regroup(ctx, value, (source, ours), (target, theirs));
                sizes.ok_or_else(|| format!("the op has other operand groups in {profile}"))?
            }
            (_, class, _) if class.admits(ctx, value) || !ours.class.admits(ctx, value) => value,
            _ => return Err(format!("it is another kind of attribute in {profile}")),
        }))
    }
}

/// Segment sizes for the target's groups. A group that only one side has must be empty.
fn regroup(
    ctx: &mut Context,
    sizes: Attr,
    source: (&OpDef, &PropertyDef),
    target: (&OpDef, &PropertyDef),
) -> Option<Attr> {
    let (ours, theirs) = (groups_of(source.0, source.1), groups_of(target.0, target.1));
    if ours.len() == theirs.len() {
        return Some(sizes);
    }
    let sizes = ctx.as_integers(sizes)?;
    let size_of =
        |name: &str| ours.iter().zip(&sizes).find(|(group, _)| group.name == name).map_or(0, |(_, &size)| size);
    let regrouped: SmallVec<i64, 8> = theirs.iter().map(|group| size_of(&group.name)).collect();
    let non_zero = |sizes: &SmallVec<i64, 8>| sizes.iter().copied().filter(|&size| size != 0).collect::<Vec<_>>();
    (non_zero(&sizes) == non_zero(&regrouped)).then(|| ctx.dense_array(Type::I32, &regrouped))
}

/// Exchanges the terminator that the source implies, where it holds nothing, for the target's.
fn replace_terminators(module: &mut Module, op: Op, source: &OpDef, target: &OpDef) {
    let blocks: Vec<_> =
        module.body.regions(op).iter().flat_map(|&region| module.body.blocks(region)).copied().collect();
    for block in blocks {
        let last = module.body.ops(block).last().map(|&last| module.op(last));
        let is = |name: &Option<String>| last.filter(|last| name.as_ref().is_some_and(|name| last.is(name)));
        let implied =
            is(&source.implicit_terminator).filter(|last| last.operands().is_empty() && last.attributes().is_empty());
        if is(&target.implicit_terminator).is_some() || (implied.is_none() && source.implicit_terminator.is_some()) {
            continue;
        }
        let location = implied.map_or(module.body.location(op), |implied| implied.location());
        if implied.is_some() {
            module.body.pop_op(block);
        }
        if let Some(name) = &target.implicit_terminator {
            let terminator = module.body.add_op(NewOp::new(module.ctx.op_name(name), location));
            module.body.push_op(block, terminator);
        }
    }
}
