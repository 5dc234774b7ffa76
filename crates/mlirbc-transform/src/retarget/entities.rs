//! Dialects' attributes and types, from one profile to another.

use hashbrown::HashMap;
use mlirbc_ir::{Attr, AttrKind, Context, DialectEntity, EditResult, Editor, Entity, Str, Type, TypeKind};
use mlirbc_tables::{AttrClass, EntityDef, Kind, ParameterDef, ParameterKind};
use mlirbc_text::EntryPrinter;

use super::{Outcome, Parsers, Route, refusal};

pub(super) fn retarget(editor: &mut Editor<'_>, route: Route<'_>) -> EditResult {
    let mut mover = Mover { route, parsers: route.parsers(), differs: HashMap::new() };
    let ctx = &editor.module().ctx;
    if !ctx.entities().any(|entity| mover.is_affected(ctx, entity)) {
        return Ok(());
    }
    let moved = editor.rewrite(|ctx, entity| {
        let moved = mover.entity(ctx, entity);
        moved.map_err(|cause| format!("in {}: {cause}", EntryPrinter::new(ctx, route.from).describe(entity)))
    });
    moved.map_err(|(op, cause)| refusal(editor.op(op), cause))
}

struct Mover<'a> {
    route: Route<'a>,
    parsers: Parsers,
    /// Whether the profiles disagree on the definition with a full name.
    differs: HashMap<(Kind, Str), bool>,
}

fn enum_name(kind: &ParameterKind) -> Option<&str> {
    match kind {
        ParameterKind::Enum(name) => Some(name),
        ParameterKind::List(item) => enum_name(item),
        _ => None,
    }
}

impl Mover<'_> {
    fn is_affected(&mut self, ctx: &Context, entity: Entity) -> bool {
        let (from, to) = (&self.route.from.profile, &self.route.to.profile);
        let kind = Kind::of(entity);
        match ctx.dialect_entity(entity) {
            None => false,
            Some(DialectEntity::Verbatim { dialect, .. }) => to.dialect(&ctx[dialect]).is_some(),
            Some(DialectEntity::Described { name, .. }) => *self.differs.entry((kind, name)).or_insert_with(|| {
                let (Some(ours), Some(theirs)) = (from.entity(kind, &ctx[name]), to.entity(kind, &ctx[name])) else {
                    return to.entity(kind, &ctx[name]).is_none();
                };
                let mut enums = ours.parameters.iter().filter_map(|parameter| enum_name(&parameter.kind));
                ours.parameters != theirs.parameters || enums.any(|name| from.enumeration(name) != to.enumeration(name))
            }),
        }
    }

    fn entity(&mut self, ctx: &mut Context, entity: Entity) -> Outcome<Entity> {
        let Route { from, to } = self.route;
        let kind = Kind::of(entity);
        match ctx.dialect_entity(entity).filter(|_| self.is_affected(ctx, entity)) {
            None => Ok(entity),
            Some(DialectEntity::Verbatim { .. }) => {
                let text = EntryPrinter::new(ctx, from).print(entity).map_err(|error| error.to_string())?.text.to_vec();
                let parsed = match entity {
                    Entity::Attr(_) => self.parsers.target.attribute(ctx, &text).map(Entity::from),
                    Entity::Type(_) => self.parsers.target.ty(ctx, &text).map(Entity::from),
                };
                parsed.map_err(|error| format!("{} does not accept it: {error}", to.profile.name()))
            }
            Some(DialectEntity::Described { name, parameters }) => {
                let defs = from.profile.entity(kind, &ctx[name]).zip(to.profile.entity(kind, &ctx[name]));
                let (ours, theirs) = defs.ok_or_else(|| format!("{} does not have it", to.profile.name()))?;
                let values = ctx[parameters].to_vec();
                let values = self.parameters(ctx, &ours, &theirs, &values)?;
                let parameters = ctx.list(&values);
                Ok(match entity {
                    Entity::Attr(attr) => ctx.attr(AttrKind::Dialect { name, parameters, ty: ctx[attr].ty() }).into(),
                    Entity::Type(_) => ctx.ty(TypeKind::Dialect { name, parameters }).into(),
                })
            }
        }
    }

    fn parameters(
        &mut self,
        ctx: &mut Context,
        ours: &EntityDef,
        theirs: &EntityDef,
        values: &[Option<Attr>],
    ) -> Outcome<Vec<Option<Attr>>> {
        let profile = self.route.to.profile.name();
        let mut moved = vec![None; theirs.parameters.len()];
        for (index, (parameter, &value)) in ours.parameters.iter().zip(values).enumerate() {
            let Some(position) = theirs.parameter(&parameter.name) else {
                if value.is_some() {
                    return Err(format!("{profile} does not have the parameter '{}'", parameter.name));
                }
                continue;
            };
            let default = self.parsers.source.parameter_default(ctx, ours, index).ok().flatten();
            let Some(value) = value.or(default) else { continue };
            let value = self.value(ctx, parameter, &theirs.parameters[position].kind, value)?;
            let default = self.parsers.target.parameter_default(ctx, theirs, position).ok().flatten();
            moved[position] = Some(value).filter(|&value| Some(value) != default);
        }
        // A hook may leave out a parameter that both tables require.
        let is_new_demand = |parameter: &ParameterDef| {
            !parameter.optional && ours.parameter(&parameter.name).is_none_or(|index| ours.parameters[index].optional)
        };
        match theirs
            .parameters
            .iter()
            .zip(&moved)
            .find(|(parameter, value)| value.is_none() && is_new_demand(parameter))
        {
            Some((parameter, _)) => Err(format!("{profile} requires the parameter '{}'", parameter.name)),
            None => Ok(moved),
        }
    }

    /// A parameter's value as another kind. One profile may wrap a case in an attribute, as its first parameter.
    fn value(&self, ctx: &mut Context, ours: &ParameterDef, kind: &ParameterKind, value: Attr) -> Outcome<Attr> {
        let target = &self.route.to.profile;
        let no_equal = || format!("{} has no equal for this '{}'", target.name(), ours.name);
        match (&ours.kind, kind) {
            (ParameterKind::Enum(from), ParameterKind::Attribute(AttrClass::Dialect(wrapper))) => {
                let def = target.attribute(wrapper.as_bytes()).ok_or_else(no_equal)?;
                let to = def.parameters.first().and_then(|first| enum_name(&first.kind)).ok_or_else(no_equal)?;
                let mut parameters = vec![None; def.parameters.len()];
                parameters[0] = Some(self.cases(ctx, from, to, value)?);
                Ok(ctx.dialect_attr(wrapper, &parameters))
            }
            // The wrapper has been moved already.
            (ParameterKind::Attribute(AttrClass::Dialect(wrapper)), ParameterKind::Enum(_)) => {
                match ctx.attr_parameters(value, wrapper) {
                    Some(&[Some(case), ref rest @ ..]) if rest.iter().all(Option::is_none) => Ok(case),
                    _ => Err(no_equal()),
                }
            }
            _ => match enum_name(&ours.kind).zip(enum_name(kind)) {
                Some((from, to)) => self.cases(ctx, from, to, value),
                None => Ok(value),
            },
        }
    }

    /// One enum case, or a list of them, by the target's numbers.
    fn cases(&self, ctx: &mut Context, from: &str, to: &str, value: Attr) -> Outcome<Attr> {
        if let Some(number) = ctx.as_integer(value) {
            return Ok(ctx.integer(Type::I64, self.route.case(from, to, number)?));
        }
        let Some(numbers) = ctx.as_integers(value) else { return Ok(value) };
        let numbers =
            numbers.into_iter().map(|number| self.route.case(from, to, number)).collect::<Outcome<Vec<_>>>()?;
        Ok(ctx.integer_array(Type::I64, &numbers))
    }
}
