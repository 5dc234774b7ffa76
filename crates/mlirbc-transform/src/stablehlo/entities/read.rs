//! Attributes and types out of VHLO.

use mlirbc_ir::{Attr, AttrKind, Context, Entity, EntityMap, NamedAttr, Type, TypeKind, stack};
use mlirbc_tables::{EntityDef, Kind, ParameterKind, Term};
use mlirbc_text::{EntryParser, Grammar};

use super::{
    ARRAY, BOOL, BUFFER, COMPLEX, DICTIONARY, FLOAT, FUNCTION, INTEGER, STRING, TENSOR, TUPLE, TYPE, UNRANKED_TENSOR,
    as_symbols, describe, dialect_entity, positions,
};
use crate::stablehlo::{Outcome, VHLO};

/// Finds the original of each of VHLO's attributes and types once. Any other stays as it is.
pub(in crate::stablehlo) struct EntityReader<'a> {
    grammar: &'a Grammar,
    parser: EntryParser,
    done: EntityMap<Option<Entity>>,
    depth: usize,
    /// The innermost entity that had no original.
    culprit: Option<Entity>,
}

impl<'a> EntityReader<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        Self { grammar, parser: EntryParser::new(grammar), done: EntityMap::default(), depth: 0, culprit: None }
    }

    pub fn attr(&mut self, ctx: &mut Context, attr: Attr) -> Outcome<Attr> {
        self.inner_attr(ctx, attr).ok_or_else(|| self.failure(ctx, attr.into()).into())
    }

    #[inline]
    pub fn ty(&mut self, ctx: &mut Context, ty: Type) -> Outcome<Type> {
        self.inner_type(ctx, ty).ok_or_else(|| self.failure(ctx, ty.into()).into())
    }

    #[cold]
    fn failure(&mut self, ctx: &Context, outer: Entity) -> String {
        let culprit = describe(ctx, self.grammar, self.culprit.take().unwrap_or(outer));
        format!("{culprit} stands for nothing that is known in StableHLO")
    }

    fn inner_attr(&mut self, ctx: &mut Context, attr: Attr) -> Option<Attr> {
        if let Entity::Attr(original) = self.entity(ctx, attr.into())? { Some(original) } else { None }
    }

    #[inline]
    fn inner_type(&mut self, ctx: &mut Context, ty: Type) -> Option<Type> {
        if let Entity::Type(original) = self.entity(ctx, ty.into())? { Some(original) } else { None }
    }

    #[inline]
    fn entity(&mut self, ctx: &mut Context, entity: Entity) -> Option<Entity> {
        if self.done[entity].is_none() {
            self.depth += 1;
            self.done[entity] = stack::descend(self.depth, || self.new_entity(ctx, entity)).ok().flatten();
            self.depth -= 1;
            if self.done[entity].is_none() {
                self.culprit.get_or_insert(entity);
            }
        }
        self.done[entity]
    }

    fn new_entity(&mut self, ctx: &mut Context, entity: Entity) -> Option<Entity> {
        let (name, parameters) = match entity {
            Entity::Attr(attr) => match ctx[attr] {
                AttrKind::Dialect { name, parameters, .. } => (name, Some(parameters)),
                AttrKind::Verbatim { dialect, .. } | AttrKind::Undecoded { dialect, .. } => (dialect, None),
                _ => return Some(entity),
            },
            Entity::Type(ty) => match ctx[ty] {
                TypeKind::Dialect { name, parameters } => (name, Some(parameters)),
                TypeKind::Verbatim { dialect, .. } | TypeKind::Undecoded { dialect, .. } => (dialect, None),
                _ => return Some(entity),
            },
        };
        if ctx[name].split(|&byte| byte == b'.').next() != Some(VHLO.as_bytes()) {
            return Some(entity);
        }
        let values = ctx[parameters?].to_vec();
        let copy = self.grammar.profile.entity(Kind::of(entity), &ctx[name])?;
        match entity {
            Entity::Attr(attr) => self.new_attr(ctx, attr, &copy, &values),
            Entity::Type(_) => self.new_type(ctx, &copy, &values),
        }
    }

    fn new_attr(&mut self, ctx: &mut Context, attr: Attr, copy: &EntityDef, values: &[Option<Attr>]) -> Option<Entity> {
        let original = match (&*copy.name, values) {
            (BOOL | STRING, &[value]) | (INTEGER | FLOAT, &[_, value]) => value?,
            (TENSOR, &[ty, value]) => {
                // The value lacks the encoding of its type.
                let AttrKind::Dense { data, splat, .. } = ctx[value?] else { return value.map(Entity::from) };
                let ty = self.type_parameter(ctx, ty)?;
                ctx.attr(AttrKind::Dense { ty, data, splat })
            }
            (TYPE, &[ty]) => self.type_parameter(ctx, ty).map(|ty| ctx.type_attr(ty))?,
            (ARRAY, &[items]) => self.attrs(ctx, items).map(|items| ctx.array(&items))?,
            (DICTIONARY, &[items]) => self.attrs(ctx, items).and_then(|items| dictionary(ctx, &items))?,
            // An enum that StableHLO has as a plain integer is up to its op.
            _ if copy.stands_for.is_none() && copy.enums().next().is_some() => attr,
            _ => return self.described(ctx, Kind::Attribute, copy, values),
        };
        Some(original.into())
    }

    fn new_type(&mut self, ctx: &mut Context, copy: &EntityDef, values: &[Option<Attr>]) -> Option<Entity> {
        let dimensions = |ctx: &Context, shape: Option<Attr>| ctx.as_integers(shape.unwrap_or(Attr::EMPTY_ARRAY));
        let kind = match (&*copy.name, values) {
            (TENSOR, &[shape, element, encoding]) => TypeKind::Tensor {
                shape: dimensions(ctx, shape).map(|shape| ctx.list(&shape))?,
                element: self.type_parameter(ctx, element)?,
                encoding: if let Some(encoding) = encoding { Some(self.inner_attr(ctx, encoding)?) } else { None },
            },
            (BUFFER, &[shape, element]) => {
                let (shape, element) = (dimensions(ctx, shape)?, self.type_parameter(ctx, element)?);
                return Some(ctx.memref(&shape, element, None, None).into());
            }
            (UNRANKED_TENSOR, &[element]) => TypeKind::UnrankedTensor { element: self.type_parameter(ctx, element)? },
            (COMPLEX, &[element]) => TypeKind::Complex(self.type_parameter(ctx, element)?),
            (TUPLE, &[types]) => TypeKind::Tuple(self.types(ctx, types).map(|types| ctx.list(&types))?),
            (FUNCTION, &[inputs, results]) => {
                let (inputs, results) = (self.types(ctx, inputs)?, self.types(ctx, results)?);
                return Some(ctx.function_type(&inputs, &results).into());
            }
            _ if let Some(scalar) = copy.stands_for.as_ref().filter(|name| !name.contains('.')) => {
                return self.parser.ty(ctx, scalar.as_bytes()).ok().map(Entity::from);
            }
            _ => return self.described(ctx, Kind::Type, copy, values),
        };
        Some(ctx.ty(kind).into())
    }

    fn described(
        &mut self,
        ctx: &mut Context,
        kind: Kind,
        copy: &EntityDef,
        values: &[Option<Attr>],
    ) -> Option<Entity> {
        let original = self.grammar.profile.entity(kind, copy.stands_for.as_ref()?.as_bytes())?;
        let is_list = |kind: &ParameterKind| matches!(kind, ParameterKind::List(_));
        let left_out =
            original.parameters.iter().map(|it| (!it.optional && is_list(&it.kind)).then_some(Attr::EMPTY_ARRAY));
        let mut parameters: Vec<_> = left_out.collect();
        let symbols = copy.data.get("symbols").unwrap_or_default();
        for ((parameter, &value), position) in copy.parameters.iter().zip(values).zip(positions(copy, &original)?) {
            let Some(value) = value else { continue };
            let mut value = self.parameter(ctx, &parameter.kind, value)?;
            if symbols.iter().any(|name| Term::as_word(name) == Some(&parameter.name)) {
                value = as_symbols(ctx, value);
            }
            let default = self.parser.parameter_default(ctx, &original, position).ok()?;
            parameters[position] = Some(value).filter(|&value| Some(value) != default);
        }
        Some(dialect_entity(ctx, kind, &original.name, &parameters))
    }

    fn parameter(&mut self, ctx: &mut Context, kind: &ParameterKind, value: Attr) -> Option<Attr> {
        match kind {
            ParameterKind::Type(_) => self.type_parameter(ctx, Some(value)).map(|ty| ctx.type_attr(ty)),
            ParameterKind::Attribute(_) => self.inner_attr(ctx, value),
            ParameterKind::List(kind) => {
                let items = items(ctx, Some(value))?.into_iter().map(|item| self.parameter(ctx, kind, item));
                items.collect::<Option<Vec<_>>>().map(|items| ctx.array(&items))
            }
            _ => Some(value),
        }
    }

    fn type_parameter(&mut self, ctx: &mut Context, held: Option<Attr>) -> Option<Type> {
        self.inner_type(ctx, ctx.as_type(held?)?)
    }

    fn types(&mut self, ctx: &mut Context, list: Option<Attr>) -> Option<Vec<Type>> {
        items(ctx, list)?.into_iter().map(|item| self.type_parameter(ctx, Some(item))).collect()
    }

    fn attrs(&mut self, ctx: &mut Context, list: Option<Attr>) -> Option<Vec<Attr>> {
        items(ctx, list)?.into_iter().map(|item| self.inner_attr(ctx, item)).collect()
    }
}

fn items(ctx: &Context, list: Option<Attr>) -> Option<Vec<Attr>> {
    ctx.as_array(list.unwrap_or(Attr::EMPTY_ARRAY)).map(<[_]>::to_vec)
}

/// A dictionary of names and values by turns, if the names are strings and all differ.
fn dictionary(ctx: &mut Context, items: &[Attr]) -> Option<Attr> {
    let entry = |&[name, value]: &[Attr; 2]| match ctx[name] {
        AttrKind::String(name) => Some(NamedAttr { name, value }),
        _ => None,
    };
    let mut entries: Vec<_> = items.as_chunks().0.iter().map(entry).collect::<Option<_>>()?;
    let dictionary = ctx.dictionary(&mut entries);
    entries.array_windows().all(|[first, second]| first.name != second.name).then_some(dictionary)
}
