//! Attributes and types into VHLO.

use std::cell::OnceCell;
use std::sync::Arc;

use mlirbc_ir::{Attr, AttrKind, Context, Entity, EntityMap, List, Str, Type, TypeKind, stack};
use mlirbc_tables::{EntityDef, Kind, ParameterKind};
use mlirbc_text::{EntryParser, Grammar};

use super::{
    ARRAY, BOOL, BUFFER, COMPLEX, DICTIONARY, FLOAT, FUNCTION, INTEGER, STRING, TENSOR, TUPLE, TYPE, UNRANKED_TENSOR,
    as_tensor, describe, dialect_entity, positions,
};
use crate::stablehlo::{Obstacle, Outcome, Version};

/// Makes VHLO's copy of each attribute and type once. The target may be raised between calls.
pub(in crate::stablehlo) struct EntityWriter<'a> {
    pub target: Version,
    other_dialects: Version,
    grammar: &'a Grammar,
    parser: EntryParser,
    /// The definitions of VHLO that have a `stands-for` line.
    attribute_copies: OnceCell<Vec<Arc<EntityDef>>>,
    type_copies: OnceCell<Vec<Arc<EntityDef>>>,
    done: EntityMap<Option<Entity>>,
    depth: usize,
}

type Parameters = Vec<Option<Attr>>;

impl<'a> EntityWriter<'a> {
    pub fn new(grammar: &'a Grammar, target: Version, other_dialects: Version) -> Self {
        Self {
            target,
            other_dialects,
            grammar,
            parser: EntryParser::new(grammar),
            attribute_copies: OnceCell::new(),
            type_copies: OnceCell::new(),
            done: EntityMap::default(),
            depth: 0,
        }
    }

    pub fn attr(&mut self, ctx: &mut Context, attr: Attr) -> Outcome<Attr> {
        self.entity(ctx, attr.into()).map(|copy| if let Entity::Attr(copy) = copy { copy } else { attr })
    }

    #[inline]
    pub fn ty(&mut self, ctx: &mut Context, ty: Type) -> Outcome<Type> {
        self.entity(ctx, ty.into()).map(|copy| if let Entity::Type(copy) = copy { copy } else { ty })
    }

    /// Fails unless the target may hold something that is no part of VHLO.
    pub fn admit_foreign(&self, ctx: &Context, entity: Entity) -> Outcome<()> {
        let feature = || format!("attributes and types outside VHLO, such as {}", describe(ctx, self.grammar, entity));
        self.target.require(self.other_dialects, feature)
    }

    #[inline]
    fn entity(&mut self, ctx: &mut Context, entity: Entity) -> Outcome<Entity> {
        if let Some(copy) = self.done[entity] {
            return Ok(copy);
        }
        self.depth += 1;
        let copy = stack::descend(self.depth, || match entity {
            Entity::Attr(attr) => self.new_attr(ctx, attr),
            Entity::Type(ty) => self.new_type(ctx, ty),
        });
        self.depth -= 1;
        Ok(*self.done[entity].insert(copy.map_err(|error| error.to_string())??))
    }

    fn new_attr(&mut self, ctx: &mut Context, attr: Attr) -> Outcome<Entity> {
        let (name, parameters) = match ctx[attr] {
            AttrKind::Integer { ty: Type::I1, .. } => (BOOL, vec![Some(attr)]),
            AttrKind::Integer { ty, .. } => (INTEGER, vec![self.type_parameter(ctx, ty)?, Some(attr)]),
            AttrKind::Float { ty, .. } => (FLOAT, vec![self.type_parameter(ctx, ty)?, Some(attr)]),
            AttrKind::Dense { ty, .. } => {
                (TENSOR, vec![self.type_parameter(ctx, ty)?, Some(as_jaxlib_packs(ctx, attr))])
            }
            AttrKind::DenseArray { element: Type::I64 | Type::I1, .. } => {
                let tensor = as_tensor(ctx, attr);
                return self.entity(ctx, tensor.into());
            }
            AttrKind::String(_) => (STRING, vec![Some(attr)]),
            AttrKind::SymbolRef { root, nested: List::EMPTY } => (STRING, vec![Some(ctx.string_attr(root))]),
            AttrKind::Type(ty) => (TYPE, vec![self.type_parameter(ctx, ty)?]),
            AttrKind::Array(items) => (ARRAY, vec![self.attrs(ctx, ctx[items].to_vec())?]),
            AttrKind::Dictionary(entries) => {
                let items = ctx[entries].iter().flat_map(|entry| [ctx.string_attr(entry.name), entry.value]).collect();
                (DICTIONARY, vec![self.attrs(ctx, items)?])
            }
            AttrKind::Dialect { name, .. } if ctx[name].starts_with(b"vhlo.") => return Ok(attr.into()),
            AttrKind::Dialect { name, parameters, .. } if ctx[name].starts_with(b"stablehlo.") => {
                return self.described(ctx, attr.into(), name, parameters);
            }
            AttrKind::WideInteger { .. } | AttrKind::TypedString { .. } => return Err(self.lack(ctx, attr.into())),
            _ => return self.admit_foreign(ctx, attr.into()).map(|()| attr.into()),
        };
        self.make(ctx, attr.into(), name, &parameters)
    }

    fn new_type(&mut self, ctx: &mut Context, ty: Type) -> Outcome<Entity> {
        let dimensions = |ctx: &mut Context, shape: List<i64>| {
            let sizes = ctx[shape].to_vec();
            Some(ctx.integer_array(Type::I64, &sizes))
        };
        let (name, parameters) = match ctx[ty] {
            TypeKind::Tensor { shape, element, encoding } => {
                let encoding = match encoding {
                    Some(bounds) if ctx.attr_parameters(bounds, "stablehlo.bounds").is_some() => {
                        Some(self.attr(ctx, bounds)?)
                    }
                    Some(_) => return Err(self.lack(ctx, ty.into())),
                    None => None,
                };
                (TENSOR, vec![dimensions(ctx, shape), self.type_parameter(ctx, element)?, encoding])
            }
            TypeKind::MemRef { shape, element, layout, space: None } if ctx.is_identity_layout(layout) => {
                (BUFFER, vec![dimensions(ctx, shape), self.type_parameter(ctx, element)?])
            }
            TypeKind::UnrankedTensor { element } => (UNRANKED_TENSOR, vec![self.type_parameter(ctx, element)?]),
            TypeKind::Complex(element) => (COMPLEX, vec![self.type_parameter(ctx, element)?]),
            TypeKind::Tuple(types) => (TUPLE, vec![self.types(ctx, ctx[types].to_vec())?]),
            TypeKind::Function { inputs, results } => {
                (FUNCTION, vec![self.types(ctx, ctx[inputs].to_vec())?, self.types(ctx, ctx[results].to_vec())?])
            }
            TypeKind::Dialect { name, parameters } => return self.described(ctx, ty.into(), name, parameters),
            kind => {
                let is_it =
                    |original: &str| kind.is_spelled(original) || (kind == TypeKind::None && original == "none");
                let copy = self.copies(Kind::Type, is_it).pop().ok_or_else(|| self.lack(ctx, ty.into()))?;
                return self.make(ctx, ty.into(), &copy.name, &[]);
            }
        };
        self.make(ctx, ty.into(), name, &parameters)
    }

    /// A dialect's attribute or type becomes the first copy that has a place for each of its parameters.
    fn described(
        &mut self,
        ctx: &mut Context,
        entity: Entity,
        name: Str,
        values: List<Option<Attr>>,
    ) -> Outcome<Entity> {
        let (kind, values) = (Kind::of(entity), ctx[values].to_vec());
        let original = self.grammar.profile.entity(kind, &ctx[name]).ok_or_else(|| self.lack(ctx, entity))?;
        for copy in self.copies(kind, |name| name == original.name) {
            let Some(positions) = positions(&copy, &original) else { continue };
            let mut given = original.parameters.iter().zip(&values).enumerate();
            if given.any(|(index, (parameter, &value))| parameter.is_given(value) && !positions.contains(&index)) {
                continue;
            }
            self.require(ctx, entity, &copy)?;
            let mut parameters = Parameters::new();
            for (parameter, position) in copy.parameters.iter().zip(positions) {
                let default = self.parser.parameter_default(ctx, &original, position).ok().flatten();
                let value = values.get(position).copied().flatten().or(default);
                parameters.push(value.map(|value| self.parameter(ctx, &parameter.kind, value)).transpose()?);
            }
            return Ok(dialect_entity(ctx, kind, &copy.name, &parameters));
        }
        Err(self.lack(ctx, entity))
    }

    fn parameter(&mut self, ctx: &mut Context, kind: &ParameterKind, value: Attr) -> Outcome<Attr> {
        match (kind, ctx[value]) {
            (ParameterKind::Type(_), AttrKind::Type(ty)) => self.ty(ctx, ty).map(|ty| ctx.type_attr(ty)),
            (ParameterKind::Attribute(_), _) => self.attr(ctx, value),
            (ParameterKind::List(kind), AttrKind::Array(items)) => {
                let mut items = ctx[items].to_vec();
                items.iter_mut().try_for_each(|item| self.parameter(ctx, kind, *item).map(|copy| *item = copy))?;
                Ok(ctx.array(&items))
            }
            _ => Ok(value),
        }
    }

    fn type_parameter(&mut self, ctx: &mut Context, ty: Type) -> Outcome<Option<Attr>> {
        self.ty(ctx, ty).map(|ty| Some(ctx.type_attr(ty)))
    }

    fn types(&mut self, ctx: &mut Context, types: Vec<Type>) -> Outcome<Option<Attr>> {
        let items = types.into_iter().map(|ty| self.ty(ctx, ty).map(|ty| ctx.type_attr(ty)));
        items.collect::<Outcome<Vec<_>>>().map(|items| Some(ctx.array(&items)))
    }

    fn attrs(&mut self, ctx: &mut Context, attrs: Vec<Attr>) -> Outcome<Option<Attr>> {
        let items = attrs.into_iter().map(|attr| self.attr(ctx, attr));
        items.collect::<Outcome<Vec<_>>>().map(|items| Some(ctx.array(&items)))
    }

    /// The definitions whose `stands-for` line passes a test.
    fn copies(&self, kind: Kind, is_original: impl Fn(&str) -> bool) -> Vec<Arc<EntityDef>> {
        let profile = &self.grammar.profile;
        let all = if kind == Kind::Type { &self.type_copies } else { &self.attribute_copies }.get_or_init(|| {
            let names = profile.names(kind).into_iter().filter(|name| name.starts_with("vhlo."));
            names.filter_map(|name| profile.entity(kind, name.as_bytes())).collect()
        });
        all.iter().filter(|copy| copy.stands_for.as_deref().is_some_and(&is_original)).cloned().collect()
    }

    fn make(&self, ctx: &mut Context, original: Entity, name: &str, parameters: &[Option<Attr>]) -> Outcome<Entity> {
        let kind = Kind::of(original);
        let copy = self.grammar.profile.entity(kind, name.as_bytes()).ok_or_else(|| self.lack(ctx, original))?;
        self.require(ctx, original, &copy)?;
        Ok(dialect_entity(ctx, kind, name, parameters))
    }

    fn require(&self, ctx: &Context, original: Entity, copy: &EntityDef) -> Outcome<()> {
        self.target.require(Version::in_line(&copy.data, "since"), || describe(ctx, self.grammar, original))
    }

    fn lack(&self, ctx: &Context, entity: Entity) -> Obstacle {
        Obstacle::TooNew { feature: describe(ctx, self.grammar, entity), since: Version::LATER }
    }
}

/// A boolean splat is the byte 0 or 0xFF, but jaxlib stores a tensor of fewer than two elements bit for bit.
fn as_jaxlib_packs(ctx: &mut Context, attr: Attr) -> Attr {
    let AttrKind::Dense { ty, data, splat: true } = ctx[attr] else { return attr };
    let data = match (ctx.element_or_self(ty), ctx.element_count(ty)) {
        (Type::I1, Some(0)) => ctx.data(&[]),
        (Type::I1, Some(1)) if *ctx[data].bytes() != [0] => ctx.data(&[1]),
        _ => return attr,
    };
    ctx.attr(AttrKind::Dense { ty, data, splat: !ctx[data].is_empty() })
}
