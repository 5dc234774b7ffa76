//! Ops, from one profile to another.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use mlirbc_ir::{
    Attr, AttrKind, Context, Dictionaries, EditResult, Editor, IdMap, Module, NamedAttr, Op, OpName, OpSpec, Position,
};
use mlirbc_tables::{AttrClass, OPERAND_SEGMENTS, OpDef, OpView, Presence, PropertyDef, Storage};
use mlirbc_text::FinishHook;

use super::groups::Regrouping;
use super::{Outcome, Parsers, Route, refusal};

/// `completed` are ops that fitted the source's definitions before a hook changed them.
pub(super) fn retarget(editor: &mut Editor<'_>, route: Route<'_>, completed: &HashSet<Op>) -> EditResult {
    let mut mover = Mover { route, parsers: route.parsers(), moved: HashMap::new(), completed };
    let mut pairs = IdMap::<OpName, Option<Pair>>::default();
    let mut lost_results = HashMap::new();
    for op in editor.ops() {
        // A terminator that the target does not have went with its parent's move.
        if !editor.contains(op) {
            continue;
        }
        let name = editor.module().body.name(op);
        let pair = pairs[name].get_or_insert_with(|| mover.pair(editor.ctx(), name));
        let results = editor.op(op).results();
        mover.op(editor, op, pair)?;
        lost_results.extend(results.iter().skip(editor.op(op).results().len()).map(|result| (result, op)));
    }
    let mut operands = editor.module().walk().take_while(|_| !lost_results.is_empty()).flat_map(|op| op.operands());
    operands.find_map(|operand| lost_results.get(operand)).map_or(Ok(()), |&op| {
        let profile = route.to.profile.name();
        Err(refusal(editor.op(op), format_args!("{profile} does not have its result, which is in use")))
    })
}

pub(super) fn fits(op: OpView<'_>) -> bool {
    op.operands_fit() && op.results_fit()
}

/// What both profiles say about one op name.
#[derive(Clone)]
struct Pair {
    source: Option<Arc<OpDef>>,
    target: Option<Arc<OpDef>>,
    finish: Option<FinishHook>,
    regrouping: Option<Regrouping>,
}

struct Mover<'a> {
    route: Route<'a>,
    parsers: Parsers,
    moved: HashMap<(OpName, Dictionaries), Dictionaries>,
    completed: &'a HashSet<Op>,
}

impl Mover<'_> {
    fn pair(&mut self, ctx: &mut Context, name: OpName) -> Pair {
        let [source, target] = [self.route.from, self.route.to].map(|grammar| grammar.profile.op(&ctx[name]));
        let regrouping = source.as_ref().zip(target.as_ref()).map(|(source, target)| Regrouping::new(source, target));
        Pair { source, target, finish: self.parsers.target.finish_hook(ctx, name), regrouping }
    }

    fn op(&mut self, editor: &mut Editor<'_>, op: Op, pair: &Pair) -> EditResult {
        let Pair { source, target, finish, regrouping } = pair;
        let (profile, source) = (&self.route.to.profile, source.as_deref());
        let refuse = |editor: &Editor<'_>, cause: String| Err(refusal(editor.op(op), cause));
        let Module { ctx, body, .. } = editor.module();
        let key @ (name, given) = (body.name(op), body.dictionaries(op));
        let Some(target) = target else {
            if source.is_none() && profile.dialect(&ctx[ctx.op_dialect(name)]).is_none_or(|dialect| dialect.open_ops) {
                return Ok(());
            }
            return refuse(editor, format!("{} does not have this op", profile.name()));
        };
        let did_fit = self.completed.contains(&op) || source.is_some_and(|def| fits(OpView { op: editor.op(op), def }));
        let other_values = || format!("it has other operands or results in {}", profile.name());

        let mut operands = None;
        if let Some((def, regrouping)) = source.zip(regrouping.as_ref()) {
            let view = OpView { op: editor.op(op), def };
            if let Some(lost) = regrouping.lost_region(view) {
                return refuse(
                    editor,
                    format!("{} does not have its region '{}'", profile.name(), def.regions[lost].name),
                );
            }
            let Ok(regrouped) = regrouping.operands(view, target) else { return refuse(editor, other_values()) };
            operands = regrouped;
            regrouping.move_regions(editor, op)?;
        }
        let moved = match self.moved.get(&key) {
            Some(&moved) => moved,
            None => match self.dictionaries(editor.ctx(), source, target, given) {
                Ok(moved) => *self.moved.entry(key).or_insert(moved),
                Err(cause) => return refuse(editor, cause),
            },
        };
        editor.convert_op(op, name, moved)?;
        operands.map_or(Ok(()), |operands| operands.set(editor, op, target))?;
        if let Some(finish) = finish {
            let Module { ctx, body, .. } = editor.unchecked();
            finish(ctx, body, op, profile);
        }
        if let Some(source) = source.filter(|source| source.implicit_terminator != target.implicit_terminator) {
            replace_terminators(editor, op, source, target)?;
        }

        if did_fit && !fits(OpView { op: editor.op(op), def: target }) {
            return refuse(editor, other_values());
        }
        let is_missing = |property: &&PropertyDef| {
            property.presence == Presence::Required
                && property.storage == Storage::Attribute
                && editor.op(op).get(&property.name).is_none()
        };
        target.properties.iter().find(is_missing).map_or(Ok(()), |PropertyDef { name, .. }| {
            refuse(editor, format!("{} requires the property '{name}', and nothing gives its value", profile.name()))
        })
    }

    fn dictionaries(
        &mut self,
        ctx: &mut Context,
        source: Option<&OpDef>,
        target: &OpDef,
        given: Dictionaries,
    ) -> Outcome<Dictionaries> {
        let (properties, attributes) = ctx.map_entries(given, |ctx, entry| {
            let Some(ours) = source.and_then(|def| def.property(&ctx.lossy(entry.name))) else {
                return Ok(Some(entry));
            };
            // A `complete` hook may have made an ordinary attribute of a property.
            if ours.storage == Storage::Attribute && ctx.as_dictionary(given.1).is_some_and(|it| it.contains(&entry)) {
                return Ok(Some(entry));
            }
            let value = self.value(ctx, ours, target, entry.value);
            let value = value.map_err(|cause| format!("in its property '{}': {cause}", ours.name))?;
            Ok(value.map(|value| NamedAttr { value, ..entry }))
        })?;
        if properties.is_some_and(|properties| ctx.as_dictionary(properties).is_none()) {
            return Err("its properties were read in a layout that is not known".into());
        }
        Ok((properties, attributes))
    }

    /// The value that one property has in the target, unless it goes.
    fn value(&mut self, ctx: &mut Context, ours: &PropertyDef, target: &OpDef, value: Attr) -> Outcome<Option<Attr>> {
        let profile = self.route.to.profile.name();
        let Some(theirs) = target.property(&ours.name) else {
            return match ours.storage {
                _ if ours.name == OPERAND_SEGMENTS => Ok(None),
                Storage::Dictionary => Ok(Some(value)),
                _ if self.parsers.source.property_default(ctx, ours) == Some(value) => Ok(None),
                _ => Err(format!("{profile} does not have it, and it is not at its default")),
            };
        };
        Ok(Some(match (&ours.class, &theirs.class, ctx[value]) {
            (AttrClass::Enum(from), AttrClass::Enum(to), AttrKind::Integer { ty, bits }) => {
                ctx.integer(ty, self.route.case(from, to, bits as i64)?)
            }
            (_, class, _) if class.admits(ctx, value) || theirs.class_in_bytecode().admits(ctx, value) => value,
            // A flag that is false in the source is absent in the target.
            (AttrClass::Unit, AttrClass::Unit, _) if value == Attr::FALSE => {
                return Ok((theirs.presence != Presence::Optional).then_some(value));
            }
            // What is invalid already is left to the verifier.
            _ if !ours.class.admits(ctx, value) && !ours.class_in_bytecode().admits(ctx, value) => value,
            _ => return Err(format!("it is another kind of attribute in {profile}")),
        }))
    }
}

/// Exchanges the terminator that the source implies, where it holds nothing, for the target's.
fn replace_terminators(editor: &mut Editor<'_>, op: Op, source: &OpDef, target: &OpDef) -> EditResult {
    let body = &editor.module().body;
    for block in body.regions(op).iter().flat_map(|&region| body.blocks(region)).copied().collect::<Vec<_>>() {
        let last = editor.module().body.ops(block).last().map(|&last| editor.op(last));
        let is = |name: &Option<String>| last.filter(|last| name.as_ref().is_some_and(|name| last.is(name)));
        let implied =
            is(&source.implicit_terminator).filter(|last| last.operands().is_empty() && last.attributes().is_empty());
        if is(&target.implicit_terminator).is_some() || (implied.is_none() && source.implicit_terminator.is_some()) {
            continue;
        }
        let location = implied.unwrap_or(editor.op(op)).location();
        if let Some(implied) = implied {
            editor.erase(implied.id)?;
        }
        if let Some(name) = &target.implicit_terminator {
            editor.insert(Position::End(block), OpSpec { location, ..OpSpec::new(name, &[], &[]) })?;
        }
    }
    Ok(())
}
