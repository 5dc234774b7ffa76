//! The terms in which a table speaks of an op's counts and types.

use mlirbc_ir::{Attr, AttrKind, Context, DYNAMIC, Region, Type, TypeKind};
use mlirbc_tables::{Arity, OpView, Slot, Term};
use mlirbc_text::Types;
use mlirbc_verify::Fault;

/// Why a term has no value.
pub(super) enum Gap {
    /// The op does not tell, as with the rank of an unranked tensor. A rule about it holds.
    Unknown,
    /// The table is wrong.
    Malformed,
}

pub(super) type Value<T> = Result<T, Gap>;

/// The operator and the arguments of `(operator arguments)`.
pub(super) fn application(term: &Term) -> Value<(&str, &[Term])> {
    match term {
        Term::List(items) => match &items[..] {
            [Term::Word(operator), arguments @ ..] => Ok((operator, arguments)),
            _ => Err(Gap::Malformed),
        },
        _ => Err(Gap::Malformed),
    }
}

/// The fault of an op whose table has a term that means nothing.
pub(super) fn malformed(op: OpView<'_>, term: &Term) -> Box<Fault> {
    Fault::new(*op, format_args!("has `{}` in its table, which is malformed or names what it lacks", spelled(term)))
}

fn spelled(term: &Term) -> String {
    match term {
        Term::Number(number) => number.to_string(),
        Term::Word(word) => word.clone(),
        Term::List(items) => format!("({})", items.iter().map(spelled).collect::<Vec<_>>().join(" ")),
    }
}

/// The regions that go by a name.
fn regions<'a>(op: OpView<'a>, name: &str) -> Option<&'a [Region]> {
    let index = op.def.regions.iter().position(|region| region.name == name)?;
    if op.def.regions[index].variadic { op.regions().get(index..) } else { op.regions().get(index..=index) }
}

/// What a property holds, if `term` names one.
fn property(op: OpView<'_>, term: &Term) -> Option<Value<Attr>> {
    let Term::Word(name) = term else { return None };
    op.def.property(name).map(|_| op.get(name).ok_or(Gap::Unknown))
}

/// types ::= group | region | `index` | `i1` | `(elements` types `)` | `(repeat` count types `)`
///         | `(join` types* `)`
pub(super) fn types(op: OpView<'_>, term: &Term) -> Value<Types> {
    if let Term::Word(name) = term {
        return named_types(op, name);
    }
    let ctx = op.ctx;
    match application(term)? {
        ("elements", [inner]) => {
            let element = |ty: Type| ctx[ty].is_builtin().then_some(ctx.element_or_self(ty)).ok_or(Gap::Unknown);
            types(op, inner)?.into_iter().map(element).collect()
        }
        ("repeat", [times, inner]) => {
            let ty = *types(op, inner)?.first().ok_or(Gap::Unknown)?;
            // No list of the op is this long, so it differs from them all just as a longer one would.
            let most = op.operands().len() + op.results().len() + op.body.block_arguments(op.id).count() + 1;
            Ok(Types::from_iter(std::iter::repeat_n(ty, count(op, times)?.min(most as u64) as usize)))
        }
        ("join", parts) => parts.iter().try_fold(Types::new(), |mut all, part| {
            all.extend(&types(op, part)?);
            Ok(all)
        }),
        _ => Err(Gap::Malformed),
    }
}

fn named_types(op: OpView<'_>, name: &str) -> Value<Types> {
    Ok(match (op.def.slot(name), name) {
        (Some(Slot::Operand(index)), _) => {
            // Segment sizes may give more values to a group of one, of which MLIR sees the first.
            let most = if op.def.operands[index].arity == Arity::One { 1 } else { usize::MAX };
            op.types_of(op.operand_group(index)).take(most).collect()
        }
        (Some(Slot::Result(index)), _) => op.body.value_types(op.result_group(index)).into(),
        (_, "index") => Types::from(&[Type::INDEX]),
        (_, "i1") => Types::from(&[Type::I1]),
        _ => {
            let region = regions(op, name).ok_or(Gap::Malformed)?.first();
            let entry = region.and_then(|&region| op.body.entry_block(region)).ok_or(Gap::Unknown)?;
            op.body.value_types(op.body.arguments(entry)).into()
        }
    })
}

/// count ::= number | property | types | `(` measure property `)` | `(` measure types `)`
///         | `(blocks` region `)` | `(sum` count* `)`
pub(super) fn count(op: OpView<'_>, term: &Term) -> Value<u64> {
    let (ctx, known) = (op.ctx, |count: Option<usize>| count.map(|count| count as u64).ok_or(Gap::Unknown));
    if let Some(value) = property(op, term) {
        let value = value?;
        let elements = || Some(ctx.as_elements(value)?.count);
        return known(ctx.as_array(value).map(<[_]>::len)).or_else(|gap| elements().ok_or(gap));
    }
    let (operator, arguments) = match term {
        Term::Number(number) => return Ok(u64::from(*number)),
        Term::Word(name) => return known(Some(named_types(op, name)?.len())),
        Term::List(_) => application(term)?,
    };
    match (operator, arguments) {
        ("sum", parts) => parts.iter().try_fold(0_u64, |sum, part| Ok(sum.saturating_add(count(op, part)?))),
        ("blocks", [Term::Word(name)]) => {
            let regions = regions(op, name).ok_or(Gap::Malformed)?;
            Ok(regions.iter().map(|&region| op.body.blocks(region).len() as u64).sum())
        }
        (_, [subject]) => match property(op, subject) {
            Some(value) => measure_attribute(ctx, operator, value?),
            None => measure_type(ctx, operator, *types(op, subject)?.first().ok_or(Gap::Unknown)?),
        },
        _ => Err(Gap::Malformed),
    }
}

fn dynamic_in(sizes: &[i64]) -> u64 {
    sizes.iter().filter(|&&size| size == DYNAMIC).count() as u64
}

fn measure_attribute(ctx: &Context, measure: &str, value: Attr) -> Value<u64> {
    let measured = match (measure, ctx[value]) {
        ("dynamic", _) => ctx.as_integers(value).map(|sizes| dynamic_in(&sizes)),
        ("inputs", AttrKind::AffineMap(map)) => Some(u64::from(map.dims) + u64::from(map.symbols)),
        ("inputs", AttrKind::IntegerSet(set)) => Some(u64::from(set.dims) + u64::from(set.symbols)),
        ("inputs", AttrKind::Type(ty)) => ctx.as_function(ty).map(|(inputs, _)| inputs.len() as u64),
        ("results", AttrKind::AffineMap(map)) => Some(ctx[map.results].len() as u64),
        ("inputs" | "results", _) => None,
        _ => return Err(Gap::Malformed),
    };
    measured.ok_or(Gap::Unknown)
}

fn measure_type(ctx: &Context, measure: &str, ty: Type) -> Value<u64> {
    let measured = match measure {
        "rank" => ctx.shape(ty).map(|shape| shape.len() as u64).or(ctx[ty].bit_width().map(|_| 0)),
        "dynamic" => ctx.shape(ty).map(dynamic_in),
        "size" => ctx.element_count(ty),
        "width" => ctx[ctx.element_or_self(ty)].bit_width().map(u64::from),
        "symbols" => layout_symbols(ctx, ty),
        _ => return Err(Gap::Malformed),
    };
    measured.ok_or(Gap::Unknown)
}

fn layout_symbols(ctx: &Context, ty: Type) -> Option<u64> {
    let TypeKind::MemRef { layout, .. } = ctx[ty] else { return None };
    match ctx[layout] {
        AttrKind::AffineMap(map) => Some(map.symbols.into()),
        AttrKind::Strided { offset, strides } => Some(dynamic_in(&[offset]) + dynamic_in(&ctx[strides])),
        _ => None,
    }
}

/// A count in words, for a message.
pub(super) fn count_in_words(term: &Term) -> String {
    let Ok((operator, arguments)) = application(term) else {
        return if let Term::Word(name) = term { format!("the length of '{name}'") } else { spelled(term) };
    };
    let measure = match operator {
        "sum" => return arguments.iter().map(count_in_words).collect::<Vec<_>>().join(" plus "),
        "dynamic" => "number of dynamic sizes".into(),
        "size" => "number of elements".into(),
        "rank" | "width" => operator.to_owned(),
        _ => format!("number of {operator}"),
    };
    format!("the {measure} of {}", arguments.iter().map(types_in_words).collect::<String>())
}

/// A list of types in words, for a message.
pub(super) fn types_in_words(term: &Term) -> String {
    match application(term) {
        Ok(("join", parts)) => parts.iter().map(types_in_words).collect::<Vec<_>>().join(" and then "),
        Ok(("repeat", [times, inner])) => format!("{} as often as {}", types_in_words(inner), count_in_words(times)),
        Ok((operator, [inner])) => format!("the {operator} of {}", types_in_words(inner)),
        _ => format!("'{}'", spelled(term)),
    }
}
