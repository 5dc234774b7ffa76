//! The values of terms.
//!
//! A printer cannot add to its context, so a term gives a description of an attribute or a type. The parser makes what
//! is described, and the printer checks that the op has just that.

use std::rc::Rc;

use mlirbc_ir::number::sign_extend;
use mlirbc_ir::{Attr, AttrKind, Context, Entity, Signedness, Str, Type, TypeKind};

use crate::entity_kind::EntityKind;
use crate::{Parser, Printer, Result, Types};

/// What a term gives.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Datum {
    Nothing,
    Number(i64),
    /// Any attribute but a type.
    Attr(Attr),
    Type(Type),
    List(Rc<[Datum]>),
    /// The type with this text.
    Text(String),
    /// The signless type of this width.
    Integer(u32),
    /// An integer attribute of a type.
    Typed(i64, Rc<Datum>),
    /// A shaped type with another element.
    Shaped(Type, Rc<Datum>),
    /// The function type with these inputs and results.
    Function(Rc<[Datum; 2]>),
    /// A dialect's attribute or type, by its name and parameters.
    Made(EntityKind, String, Rc<[Datum]>),
}

impl Datum {
    pub(super) fn of(ctx: &Context, attr: Option<Attr>) -> Self {
        attr.map_or(Self::Nothing, |attr| ctx.as_type(attr).map_or(Self::Attr(attr), Self::Type))
    }

    pub(super) fn list_of(types: &[Type]) -> Self {
        Self::List(types.iter().copied().map(Self::Type).collect())
    }

    /// The item of a list for a row. What is no list is the same in every row.
    pub(super) fn in_row(&self, row: usize) -> &Self {
        if let Self::List(items) = self { items.get(row).unwrap_or(&Self::Nothing) } else { self }
    }

    pub(super) fn number(&self, ctx: &Context) -> Option<i64> {
        match *self {
            Self::Number(number) | Self::Typed(number, _) => Some(number),
            Self::Attr(attr) => ctx.as_integer(attr),
            _ => None,
        }
    }

    /// The items of a list or an array, in which `unit` stands for nothing.
    pub(super) fn items(&self, ctx: &Context) -> Option<Rc<[Self]>> {
        match *self {
            Self::List(ref items) => Some(items.clone()),
            Self::Attr(attr) if matches!(ctx[attr], AttrKind::DenseArray { .. }) => {
                Some(ctx.as_integers(attr)?.into_iter().map(Self::Number).collect())
            }
            Self::Attr(attr) => {
                let item = |&item: &Attr| Self::of(ctx, (item != Attr::UNIT).then_some(item));
                Some(ctx.as_array(attr)?.iter().map(item).collect())
            }
            _ => None,
        }
    }

    /// The name and the parameters of an attribute or type that a table describes.
    pub(super) fn described<'c>(&self, ctx: &'c Context) -> Option<(EntityKind, Str, &'c [Option<Attr>])> {
        match *self {
            Self::Attr(attr) if let AttrKind::Dialect { name, parameters, .. } = ctx[attr] => {
                Some((EntityKind::Attr, name, &ctx[parameters]))
            }
            Self::Type(ty) if let TypeKind::Dialect { name, parameters } = ctx[ty] => {
                Some((EntityKind::Type, name, &ctx[parameters]))
            }
            _ => None,
        }
    }
}

impl Parser<'_> {
    /// The attribute that a datum describes, if it describes one.
    pub(super) fn make_attribute(&mut self, datum: &Datum) -> Result<Option<Attr>> {
        Ok(match *datum {
            Datum::Nothing => None,
            Datum::Number(number) => Some(self.ctx.integer(Type::I64, number)),
            Datum::Attr(attr) => Some(attr),
            Datum::List(ref items) => {
                let items = items.iter().map(|item| Ok(self.make_attribute(item)?.unwrap_or(Attr::UNIT)));
                Some(items.collect::<Result<Vec<_>>>()?).map(|items| self.ctx.array(&items))
            }
            Datum::Typed(number, ref ty) => {
                let ty = self.make_type(ty)?;
                let width = ty.and_then(|ty| integer_width(self.ctx, ty)).filter(|&width| fits_width(number, width));
                ty.zip(width).map(|(ty, _)| self.ctx.integer(ty, number))
            }
            Datum::Made(EntityKind::Attr, ref name, ref parameters) => {
                if let Some(Entity::Attr(attr)) = self.make_entity(EntityKind::Attr, name, parameters)? {
                    Some(attr)
                } else {
                    None
                }
            }
            _ => self.make_type(datum)?.map(|ty| self.ctx.type_attr(ty)),
        })
    }

    /// The types of a list, or else the one type, that a datum describes.
    pub(super) fn make_types(&mut self, datum: &Datum) -> Result<Option<Types>> {
        let items = datum.items(self.ctx).unwrap_or_else(|| [datum.clone()].into());
        items.iter().map(|item| self.make_type(item)).collect()
    }

    pub(super) fn make_type(&mut self, datum: &Datum) -> Result<Option<Type>> {
        Ok(match *datum {
            Datum::Type(ty) => Some(ty),
            Datum::Text(ref text) => self.table_type(Some(text))?,
            Datum::Integer(width) => self.table_type(Some(&format!("i{width}")))?,
            Datum::Shaped(shaped, ref element) => {
                let kind = self.make_type(element)?.and_then(|element| self.ctx[shaped].with_element(element));
                kind.map(|kind| self.ctx.ty(kind))
            }
            Datum::Function(ref sides) => {
                let sides = self.make_types(&sides[0])?.zip(self.make_types(&sides[1])?);
                sides.map(|(inputs, results)| self.ctx.function_type(&inputs, &results))
            }
            Datum::Made(EntityKind::Type, ref name, ref parameters) => {
                if let Some(Entity::Type(ty)) = self.make_entity(EntityKind::Type, name, parameters)? {
                    Some(ty)
                } else {
                    None
                }
            }
            _ => None,
        })
    }

    /// There is none unless a table describes it, and it gets every parameter that it needs.
    fn make_entity(&mut self, kind: EntityKind, name: &str, parameters: &[Datum]) -> Result<Option<Entity>> {
        let def = kind.definition(&self.grammar.profile, name.as_bytes());
        let Some(def) = def.filter(|def| def.parameters.len() == parameters.len()) else { return Ok(None) };
        let mut values = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let value = self.make_attribute(parameter)?;
            if value.is_none() && !def.parameters[index].optional {
                return Ok(None);
            }
            let default = self.parameter_default(&def, index)?;
            values.push(value.filter(|_| value != default));
        }
        let name = self.ctx.str(name);
        Ok(Some(self.dialect_entity(kind, name, &values)))
    }
}

pub(super) fn integer_width(ctx: &Context, ty: Type) -> Option<u32> {
    if let TypeKind::Integer { width, .. } = ctx[ty] { Some(width) } else { (ty == Type::INDEX).then_some(64) }
}

/// Whether a number's bits fit, as signed or as unsigned.
pub(super) fn fits_width(number: i64, width: u32) -> bool {
    width >= 64 || (-((1 << width) / 2)..1 << width).contains(&i128::from(number))
}

impl Printer<'_> {
    /// Whether the parser would make `actual`, which the IR has, of `expected`.
    pub(super) fn is_described(&mut self, actual: &Datum, expected: &Datum) -> bool {
        let ctx = self.ctx;
        let mut all_match = |actual: &[Datum], expected: &[Datum]| {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| self.is_described(a, b))
        };
        match (actual, expected) {
            _ if actual == expected => true,
            (&Datum::Attr(attr), &Datum::Number(number)) => ctx.as_integer(attr) == Some(number),
            (&Datum::Attr(attr), &Datum::Typed(number, ref expected))
                if let AttrKind::Integer { ty, bits } = ctx[attr] =>
            {
                let same_bits = |width| sign_extend(bits, width) == sign_extend(number as u64, width);
                integer_width(ctx, ty).is_some_and(|width| width == 0 || same_bits(width.min(64)))
                    && self.is_described(&Datum::Type(ty), expected)
            }
            (&Datum::Type(ty), Datum::Text(text)) => self.is_spelled(ty.into(), text),
            (&Datum::Type(ty), &Datum::Integer(width)) => {
                ctx[ty] == TypeKind::Integer { width, signedness: Signedness::Signless }
            }
            (&Datum::Type(ty), Datum::Shaped(shaped, expected)) => ctx[ty].element().is_some_and(|element| {
                ctx[*shaped].with_element(element) == Some(ctx[ty])
                    && self.is_described(&Datum::Type(element), expected)
            }),
            (&Datum::Type(ty), Datum::Function(sides)) if let Some((inputs, results)) = ctx.as_function(ty) => {
                let lists = (**sides).clone().map(|side| Datum::List(side.items(ctx).unwrap_or_else(|| [side].into())));
                all_match(&[Datum::list_of(inputs), Datum::list_of(results)], &lists)
            }
            (_, Datum::Made(kind, name, expected)) if let Some((found, found_name, values)) = actual.described(ctx) => {
                let values: Vec<_> = values.iter().map(|&value| Datum::of(ctx, value)).collect();
                let is_typed = matches!(*actual, Datum::Attr(attr) if ctx[attr].ty().is_some());
                found == *kind && ctx[found_name] == *name.as_bytes() && !is_typed && all_match(&values, expected)
            }
            (Datum::List(_), _) | (_, Datum::List(_)) => actual
                .items(ctx)
                .zip(expected.items(ctx))
                .is_some_and(|(actual, expected)| all_match(&actual, &expected)),
            _ => false,
        }
    }
}
