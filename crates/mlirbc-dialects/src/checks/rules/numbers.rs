//! The terms that stand for a number or a list of numbers.

use std::ops::Range;

use mlirbc_ir::{Attr, AttrKind, Context, DYNAMIC, Type, TypeKind};
use mlirbc_tables::Term;

use super::number::{Number, Numbers};
use super::scope::{Gap, Scope, Value, application};
use crate::checks::broadcast::broadcast;

/// The longest `range`, so that a number in the input cannot exhaust the memory.
const MAX_RANGE: usize = 1 << 20;

fn operation(operator: &str) -> Option<fn(i64, i64) -> Option<i64>> {
    Some(match operator {
        "+" | "sum" => i64::checked_add,
        "-" => i64::checked_sub,
        "*" => i64::checked_mul,
        "/" => i64::checked_div_euclid,
        "max" => |a, b| Some(a.max(b)),
        _ => return None,
    })
}

/// The item at a position. A negative one counts from the end.
pub(super) fn item<T: Copy>(items: &[T], position: Number) -> Value<T> {
    let from_start = position.exact().map(|at| if at < 0 { at + items.len() as i64 } else { at });
    from_start.and_then(|at| items.get(usize::try_from(at).ok()?)).copied().ok_or(Gap::Unknown)
}

impl Scope<'_, '_> {
    /// numbers ::= number | `$`name | name | `(` operator numbers+ `)` | `(` measure (property | types) `)` | ...
    pub(super) fn numbers(self, term: &Term) -> Value<Numbers> {
        let (operator, arguments) = match term {
            Term::Number(number) => return Ok(i64::from(*number).into()),
            Term::Word(name) => return self.named_numbers(name),
            Term::List(_) => application(term)?,
        };
        match (operator, arguments) {
            (_, [first, rest @ ..]) if let Some(operation) = operation(operator) => {
                rest.iter().try_fold(self.numbers(first)?, |all, next| {
                    all.combine(&self.numbers(next)?, operation).ok_or(Gap::Unknown)
                })
            }
            ("join", parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.numbers(part)).collect::<Value<_>>()?;
                Ok(parts.iter().flat_map(|part| part.iter().copied()).collect())
            }
            ("each", [Term::List(names), inner]) => {
                let mut all = Vec::new();
                self.each(names, |scope| scope.numbers(inner).map(|numbers| all.extend_from_slice(&numbers)))?;
                Ok(all.into_iter().collect())
            }
            ("else", [given, fallback]) => match self.numbers(given) {
                Ok(numbers) if numbers.is_empty() => self.numbers(fallback),
                Err(Gap::Unknown) => self.numbers(fallback),
                numbers => numbers,
            },
            ("range", [end]) => Ok(self.range(end)?.map(|position| position as i64).collect()),
            ("length", [list]) => Ok(self.numbers(list)?.len().into()),
            ("total", [list]) => self.fold(list, 0, i64::checked_add),
            ("product", [list]) => self.fold(list, 1, i64::checked_mul),
            ("blocks", [Term::Word(name)]) => {
                let regions = self.regions(name).ok_or(Gap::Malformed)?;
                Ok(regions.iter().map(|&region| self.op.body.blocks(region).len()).sum::<usize>().into())
            }
            ("constant", [Term::Word(name)]) => self.constant(name).ok_or(Gap::Unknown),
            ("dynamic" | "inputs" | "results", [Term::Word(name)]) if self.op.def.property(name).is_some() => {
                measure_attribute(self.op.ctx, operator, self.op.get(name).ok_or(Gap::Unknown)?)
            }
            ("count", [types]) => Ok(self.types(types)?.len().into()),
            (measure, [types]) => self.measure_type(measure, self.first_type(types)?),
            (_, [list, other]) => select(operator, &self.numbers(list)?, &self.numbers(other)?),
            _ => Err(Gap::Malformed),
        }
    }

    /// One number that is known and not negative.
    pub(super) fn count(self, term: &Term) -> Value<usize> {
        let Numbers::One(number) = self.numbers(term)? else { return Err(Gap::Malformed) };
        number.exact().and_then(|number| usize::try_from(number).ok()).ok_or(Gap::Unknown)
    }

    pub(super) fn range(self, end: &Term) -> Value<Range<usize>> {
        Some(0..self.count(end)?).filter(|range| range.end <= MAX_RANGE).ok_or(Gap::Unknown)
    }

    fn fold(self, list: &Term, start: i64, operation: fn(i64, i64) -> Option<i64>) -> Value<Numbers> {
        let combine = |all: Number, &next| all.combine(next, operation);
        Ok(Numbers::One(self.numbers(list)?.iter().fold(Number::Exactly(start), combine)))
    }

    /// `$name` is what an attribute holds, and a bare name is the length of a list.
    fn named_numbers(self, name: &str) -> Value<Numbers> {
        let ctx = self.op.ctx;
        if let Some(name) = name.strip_prefix('$') {
            return contents(ctx, self.attribute(name).ok_or(Gap::Malformed)??).ok_or(Gap::Unknown);
        }
        if let Ok(negative) = name.parse::<i64>() {
            return Ok(negative.into());
        }
        if name == "position" && self.op.def.slot(name).is_none() {
            return Ok(self.position.into());
        }
        if let Some((scope, [term])) = self.definition(name) {
            return scope.numbers(term);
        }
        let Some(value) = self.attribute(name).transpose()? else { return Ok(self.named_types(name)?.len().into()) };
        let elements = || usize::try_from(ctx.as_elements(value)?.count).ok();
        ctx.as_array(value).map(<[_]>::len).or_else(elements).map(Numbers::from).ok_or(Gap::Unknown)
    }

    /// The integers of an operand that an op named `constant` gives.
    fn constant(self, operand: &str) -> Option<Numbers> {
        let definer = self.op.definer_of(self.op.operand(operand)?)?;
        contents(self.op.ctx, definer.get("value").filter(|_| definer.name().ends_with(b".constant"))?)
    }

    fn measure_type(self, measure: &str, ty: Type) -> Value<Numbers> {
        let ctx = self.op.ctx;
        let measured = match measure {
            "shape" => ctx.shape(ty).map(sizes),
            "rank" => ctx.shape(ty).map(<[_]>::len).or(ctx[ty].bit_width().map(|_| 0)).map(Numbers::from),
            "dynamic" => ctx.shape(ty).map(|shape| dynamic_in(shape).into()),
            "size" => ctx.element_count(ty).and_then(|count| i64::try_from(count).ok()).map(Numbers::from),
            "width" => ctx[ctx.element_or_self(ty)].bit_width().map(|width| i64::from(width).into()),
            "symbols" => layout_symbols(ctx, ty).map(Numbers::from),
            _ => return self.vocabulary.measure(ctx, measure, ty),
        };
        measured.ok_or(Gap::Unknown)
    }
}

/// The terms that make a list of two others.
fn select(operator: &str, list: &Numbers, other: &Numbers) -> Value<Numbers> {
    let is_among = || {
        let mut sorted = other.exact().ok_or(Gap::Unknown)?;
        sorted.sort_unstable();
        Ok(move |number: i64| sorted.binary_search(&number).is_ok())
    };
    match (operator, other) {
        ("at", &Numbers::One(position)) => item(list, position).map(Numbers::One),
        ("at", positions) => positions.iter().map(|&position| item(list, position)).collect(),
        ("without", _) => {
            let (is_among, length) = (is_among()?, list.len() as i64);
            Ok((0..)
                .zip(list.iter())
                .filter(|&(at, _)| !is_among(at) && !is_among(at - length))
                .map(|(_, &n)| n)
                .collect())
        }
        ("except", _) => {
            let is_among = is_among()?;
            Ok(list.iter().copied().filter(|number| !number.exact().is_some_and(&is_among)).collect())
        }
        ("before", _) => Ok(list.iter().copied().take_while(|number| !other.contains(number)).collect()),
        ("column", &Numbers::One(Number::Exactly(column @ (0 | 1)))) => {
            Ok(list.iter().copied().skip(column as usize).step_by(2).collect())
        }
        ("broadcast", _) => {
            let shape = |list: &Numbers| list.iter().map(|size| size.exact().unwrap_or(DYNAMIC)).collect::<Vec<_>>();
            broadcast(&shape(list), &shape(other)).map(|shape| sizes(&shape)).ok_or(Gap::Unknown)
        }
        _ => Err(Gap::Malformed),
    }
}

fn sizes(shape: &[i64]) -> Numbers {
    shape.iter().copied().map(Number::size).collect()
}

fn contents(ctx: &Context, value: Attr) -> Option<Numbers> {
    match value {
        Attr::FALSE => Some(0_i64.into()),
        Attr::TRUE | Attr::UNIT => Some(1_i64.into()),
        _ => ctx.as_integer(value).map(Numbers::from).or_else(|| Some(ctx.as_integers(value)?.into_iter().collect())),
    }
}

fn dynamic_in(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size == DYNAMIC).count()
}

fn measure_attribute(ctx: &Context, measure: &str, value: Attr) -> Value<Numbers> {
    let measured = match (measure, ctx[value]) {
        ("dynamic", _) => ctx.as_integers(value).map(|sizes| dynamic_in(&sizes)),
        ("inputs", AttrKind::AffineMap(map)) => Some(map.dims as usize + map.symbols as usize),
        ("inputs", AttrKind::IntegerSet(set)) => Some(set.dims as usize + set.symbols as usize),
        ("inputs", AttrKind::Type(ty)) => ctx.as_function(ty).map(|(inputs, _)| inputs.len()),
        ("results", AttrKind::AffineMap(map)) => Some(ctx[map.results].len()),
        _ => None,
    };
    measured.map(Numbers::from).ok_or(Gap::Unknown)
}

fn layout_symbols(ctx: &Context, ty: Type) -> Option<usize> {
    let TypeKind::MemRef { layout, .. } = ctx[ty] else { return None };
    match ctx[layout] {
        AttrKind::AffineMap(map) => Some(map.symbols as usize),
        AttrKind::Strided { offset, strides } => Some(dynamic_in(&[offset]) + dynamic_in(&ctx[strides])),
        _ => None,
    }
}
