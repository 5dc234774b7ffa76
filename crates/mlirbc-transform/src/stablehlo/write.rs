//! StableHLO into the VHLO of one version.

use std::convert::Infallible;
use std::rc::Rc;

use hashbrown::HashMap;
use mlirbc_ir::{
    Attr, AttrKind, Context, Dictionaries, EditError, EditResult, Entity, IdMap, Module, NamedAttr, Op, OpName, OpRef,
    Search,
};
use mlirbc_tables::{OpDef, OpView};
use mlirbc_text::{EntryParser, EntryPrinter, Grammar};

use super::entities::EntityWriter;
use super::hints::{has_idle_shardings, remove_idle_shardings};
use super::recipe::{Form, Recipe};
use super::{Obstacle, Outcome, Version, Versions, casts, fields, use_order};

/// Turns StableHLO and `func` into the VHLO of a version. Ops of other dialects stay, with casts around them. For a
/// version without other dialects, a program that is not sharded loses Shardy's hints.
///
/// # Errors
/// If that version cannot express the program.
pub fn to_vhlo(module: &mut Module, grammar: &Grammar, target: Version) -> EditResult {
    let mut writer = Writer::new(module, grammar)?;
    writer.entities.target = target;
    if target < writer.versions.other_dialects && has_idle_shardings(module) {
        remove_idle_shardings(module, grammar)?;
    }
    let (mut planned, mut foreign) = (Vec::with_capacity(module.body.op_count()), Vec::new());
    for op in module.body.walk(module.root).collect::<Vec<_>>() {
        match writer.plan(module, op).map_err(|obstacle| refusal(module.op(op), obstacle, target))? {
            Some(plan) => planned.push((op, plan)),
            None => foreign.push(op),
        }
    }

    let Module { ctx, body, .. } = &mut *module;
    let mut old_types = IdMap::with_len(body.value_count());
    let mut arguments = Vec::new();
    for &(op, plan) in &planned {
        body.set_name(op, plan.name);
        body.set_dictionaries(op, plan.dictionaries);
        arguments.extend(body.block_arguments(op));
        for value in body.results(op).iter().chain(arguments.drain(..)) {
            let ty = body.value_type(value);
            old_types[value] = Some(ty);
            body.set_value_type(value, writer.entities.ty(ctx, ty).unwrap_or(ty));
        }
    }
    let ops: Vec<_> = planned.iter().map(|&(op, _)| op).collect();
    use_order::as_converted(body, &ops);
    if foreign.iter().any(|&op| casts::has_values(module.op(op))) {
        let mut copy_of = |ctx: &mut Context, ty| writer.entities.ty(ctx, ty).unwrap_or(ty);
        casts::insert(&mut grammar.editor(module), &ops, &foreign, &old_types, &mut copy_of)?;
    }
    let downgraded: Vec<_> = planned.iter().filter(|(_, plan)| plan.is_downgraded).map(|&(op, _)| op).collect();
    use_order::as_replaced(&mut module.body, module.root, &downgraded);
    if target < writer.versions.location_ranges {
        shorten_ranges(module, grammar);
    }
    Ok(())
}

/// The oldest version whose VHLO can express a program in StableHLO.
///
/// # Errors
/// If no version that the tables describe can.
pub fn oldest_version(mut module: Module, grammar: &Grammar) -> EditResult<Version> {
    let module = &mut module;
    let mut writer = Writer::new(module, grammar)?;
    if has_idle_shardings(module) {
        remove_idle_shardings(module, grammar)?;
    }
    for op in module.body.walk(module.root).collect::<Vec<_>>() {
        while let Err(obstacle) = writer.plan(module, op) {
            match obstacle {
                Obstacle::TooNew { since, .. } if since != Version::LATER => writer.entities.target = since,
                _ => return Err(refusal(module.op(op), obstacle, writer.versions.newest)),
            }
            writer.plans.clear();
        }
    }
    Ok(writer.entities.target)
}

fn refusal(op: OpRef<'_>, obstacle: Obstacle, target: Version) -> EditError {
    EditError::refused("write", op, obstacle.explain(target))
}

/// Older readers fail on a location that is a range, so each becomes its start.
fn shorten_ranges(module: &mut Module, grammar: &Grammar) {
    if module.ctx.attrs().any(|attr| matches!(module.ctx[attr], AttrKind::FileRange { .. })) {
        let Ok(()) = grammar.editor(module).rewrite(|ctx, entity| match entity {
            Entity::Attr(attr) if let AttrKind::FileRange { file, line, column, .. } = ctx[attr] => {
                Ok::<_, Infallible>(ctx.attr(AttrKind::FileLocation { file, line, column }).into())
            }
            _ => Ok(entity),
        });
    }
}

/// What an op becomes.
#[derive(Clone, Copy)]
struct Plan {
    name: OpName,
    dictionaries: Dictionaries,
    /// Whether jaxlib would make a newer form of the op first, and then replace that.
    is_downgraded: bool,
}

struct Writer<'a> {
    grammar: &'a Grammar,
    versions: Versions,
    parser: EntryParser,
    entities: EntityWriter<'a>,
    recipes: IdMap<OpName, Option<Option<Rc<Recipe>>>>,
    plans: HashMap<(OpName, Dictionaries), Plan>,
}

impl<'a> Writer<'a> {
    /// A writer for the oldest version.
    fn new(module: &Module, grammar: &'a Grammar) -> EditResult<Self> {
        let no_tables =
            || EditError::refused("write", module.op(module.root), "no table describes StableHLO's versions");
        let versions = Versions::of(&grammar.profile).ok_or_else(no_tables)?;
        let entities = EntityWriter::new(grammar, versions.oldest, versions.other_dialects);
        let parser = EntryParser::new(grammar);
        Ok(Self { grammar, versions, parser, entities, recipes: IdMap::default(), plans: HashMap::new() })
    }

    /// Checks that the target can hold an op, and says what it becomes unless it stays.
    fn plan(&mut self, module: &mut Module, op: Op) -> Outcome<Option<Plan>> {
        let name = module.body.name(op);
        if self.recipes[name].is_none() {
            let full_name = module.ctx[name].to_vec();
            let recipe = Recipe::of(&full_name, &self.grammar.profile, &mut self.parser, &mut module.ctx)?;
            self.recipes[name] = Some(recipe.map(Rc::new));
        }
        let Some(Some(recipe)) = self.recipes[name].clone() else {
            return self.admit_foreign(module.op(op)).map(|()| None);
        };
        let target = self.entities.target;
        target.require(recipe.forms[0].since, || "this op".into())?;
        let position = recipe.forms.iter().rposition(|form| form.since <= target).unwrap_or_default();
        let (form, newer) = (&recipe.forms[position], &recipe.forms[position + 1..]);
        self.check_values(module.op(op), &recipe, form, newer)?;

        let Module { ctx, body, .. } = module;
        for &value in body.operands(op) {
            self.entities.ty(ctx, body.value_type(value))?;
        }
        for value in body.results(op).iter().chain(body.block_arguments(op)) {
            self.entities.ty(ctx, body.value_type(value))?;
        }
        let key = (name, body.dictionaries(op));
        if let Some(&plan) = self.plans.get(&key) {
            return Ok(Some(plan));
        }
        let dictionaries = self.dictionaries(ctx, &recipe, (form, newer), key.1)?;
        let is_downgraded = newer.first().is_some_and(|next| next.since <= self.versions.reference);
        Ok(Some(*self.plans.entry(key).or_insert(Plan { name: form.name, dictionaries, is_downgraded })))
    }

    /// Fails unless the target may hold an op as it is.
    fn admit_foreign(&self, op: OpRef<'_>) -> Outcome<()> {
        let (ctx, target) = (op.ctx, self.entities.target);
        let dialect = &ctx[ctx.op_dialect(op.body.name(op.id))];
        if let b"stablehlo" | b"func" | b"vhlo" = dialect {
            return target.require(Version::LATER, || "this op".into());
        }
        if !op.is("builtin.module") {
            let feature = || format!("ops of other dialects, such as '{}'", dialect.escape_ascii());
            return target.require(self.versions.other_dialects, feature);
        }
        let mut search = Search::new(|ctx: &Context, entity| ctx.dialect_entity(entity).is_some());
        let found = search.first(ctx, [op.body.attributes(op.id).into()]);
        found.map_or(Ok(()), |entity| self.entities.admit_foreign(ctx, entity))
    }

    /// The rules about an op's operands, results and regions.
    fn check_values(&self, op: OpRef<'_>, recipe: &Recipe, form: &Form, newer: &[Form]) -> Outcome<()> {
        let (ctx, target) = (op.ctx, self.entities.target);
        if !newer.is_empty()
            && let Some(feature) = misfit(op, &form.def)
        {
            let able = newer.iter().find(|form| misfit(op, &form.def).is_none());
            target.require(able.map_or(Version::LATER, |form| form.since), || feature.into())?;
        }
        let mut pairs = op.operand_types().zip(op.result_types());
        if target < recipe.promotion && pairs.any(|(from, &to)| ctx.element_or_self(from) != ctx.element_or_self(to)) {
            target.require(recipe.promotion, || "results of another element type than the operands'".into())?;
        }
        for (since, name) in recipe.new_types.iter().filter(|(since, _)| target < *since) {
            let mut types = op.operand_types().chain(op.result_types().iter().copied());
            if types.any(|ty| ctx.type_parameters(ty, name).is_some()) {
                target.require(*since, || format!("operands or results of the type !{name} in this op"))?;
            }
        }
        Ok(())
    }

    fn dictionaries(
        &mut self,
        ctx: &mut Context,
        recipe: &Recipe,
        (form, newer): (&Form, &[Form]),
        (properties, attributes): Dictionaries,
    ) -> Outcome<Dictionaries> {
        let target = self.entities.target;
        let entries = |dictionary| ctx.as_dictionary(dictionary).ok_or_else(|| "its properties are opaque".to_owned());
        let given = [entries(properties.unwrap_or(Attr::EMPTY_DICTIONARY))?, entries(attributes)?].concat();
        let has_rule =
            |entry: &NamedAttr| recipe.rules.iter().any(|rule| rule.name == entry.name && rule.property.is_some());
        let (inherent, mut others): (Vec<_>, Vec<_>) = given.into_iter().partition(has_rule);
        for &(since, name, value) in &recipe.new_values {
            if inherent.contains(&NamedAttr { name, value }) {
                let value = || EntryPrinter::new(ctx, self.grammar).describe(value);
                target.require(since, || format!("'{}' = {}", ctx.lossy(name), value()))?;
            }
        }

        let is_taken =
            |entry: &&NamedAttr| recipe.forms.iter().any(|form| form.def.property(&ctx.lossy(entry.name)).is_some());
        if let Some(entry) = others.iter().find(is_taken) {
            return Err(format!("VHLO would take its attribute '{}' for a property", ctx.lossy(entry.name)).into());
        }

        let mut stored = Vec::new();
        for field in fields::flatten(recipe, &inherent, &mut self.parser, ctx)? {
            let name = ctx.lossy(field.name).into_owned();
            if form.def.property(&name).is_some() {
                stored.push(NamedAttr { name: field.name, value: self.entities.attr(ctx, field.value)? });
            } else if field.is_default {
                // A property that is newer than the profile is an ordinary attribute there, and stays one.
                others.extend(ctx.lookup(attributes, &name).map(|value| NamedAttr { name: field.name, value }));
            } else {
                let since = newer.iter().find(|form| form.def.property(&name).is_some());
                target.require(since.map_or(Version::LATER, |form| form.since), || {
                    match ctx.lossy(field.property) {
                        property if property == name => format!("the property '{name}'"),
                        property => format!("'{name}' in the property '{property}'"),
                    }
                })?;
            }
        }
        for entry in &mut others {
            entry.value = self.entities.attr(ctx, entry.value)?;
        }
        Ok(((!stored.is_empty()).then(|| ctx.dictionary(&mut stored)), ctx.dictionary(&mut others)))
    }
}

/// What an op has that one of its forms has no place for.
fn misfit(op: OpRef<'_>, def: &OpDef) -> Option<&'static str> {
    let view = OpView { op, def };
    if !view.operands_fit() || !view.results_fit() {
        return Some("this op with that number of operands and results");
    }
    let takes_any = def.regions.last().is_some_and(|region| region.variadic);
    (!takes_any && op.regions().len() != def.regions.len()).then_some("this op with regions")
}
