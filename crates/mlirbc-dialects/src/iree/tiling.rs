//! How IREE's code generators tile ops and index the tiles, in `iree_codegen` and the dialects around it.

use mlirbc_ir::{Attr, DYNAMIC, Str, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{
    Arguments, Hook, HookSet, OpState, Operands, ParameterValues, Parser, Printed, Printer, Result, Types,
};

use crate::common::index_list::{self, IndexList, SQUARE};
use crate::common::parameters::{parse_entries, parse_named_entries};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "iree_codegen",
    hooks: &[
        ("Alignments", Hook::Parameters(parse_alignments, print_alignments)),
        ("IndexTypes", Hook::Directive(parse_index_types, print_index_types)),
        ("LaneStep", Hook::Parameters(parse_lane_step, print_lane_step)),
        ("Level", Hook::Parameters(parse_level, print_level)),
        ("NamedLevels", Hook::Parameters(parse_named_levels, print_named_levels)),
        ("NestedIndexList", Hook::Directive(parse_nested_indices, print_nested_indices)),
        ("Strides", Hook::Parameters(parse_strides, print_strides)),
    ],
};

/// `[ (integer | [ integer ]),* ]`, where brackets mark a scalable size
fn parse_tile_sizes(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let size = |p: &mut Parser<'_>| p.expect_integer::<i64>();
    let item = |p: &mut Parser<'_>| {
        Ok(if p.at("[") { (p.between("[", "]", size)?, Attr::TRUE) } else { (size(p)?, Attr::FALSE) })
    };
    let (sizes, scalable): (Vec<_>, Vec<_>) = p.list_of("[", "]", item)?.into_iter().unzip();
    values[0] = Some(p.ctx.integer_array(Type::I64, &sizes));
    values[2] = scalable.contains(&Attr::TRUE).then(|| p.ctx.array(&scalable));
    Ok(())
}

fn print_tile_sizes(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let (sizes, scalable) = (p.ctx.as_integers(values[0]?)?, p.ctx.as_array(values[2].unwrap_or(Attr::EMPTY_ARRAY))?);
    p.between("[", "]", |p| {
        p.comma_separated(sizes.iter().enumerate(), |p, (position, &size)| {
            let (open, close) = if scalable.get(position) == Some(&Attr::TRUE) { SQUARE } else { ("", "") };
            p.between(open, close, |p| p.integer(size));
        });
    });
    Some(())
}

/// `Level($sizes, $interchange, $scalable)`: `tile-sizes | { sizes = tile-sizes , interchange = [ integer,* ] }`
fn parse_level(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    if !p.eat("{") {
        return parse_tile_sizes(p, values);
    }
    ["sizes", "="].into_iter().try_for_each(|token| p.expect(token))?;
    parse_tile_sizes(p, values)?;
    [",", "interchange", "="].into_iter().try_for_each(|token| p.expect(token))?;
    let order = p.list_of("[", "]", |p| p.expect_integer::<i64>())?;
    values[1] = (!order.is_empty()).then(|| p.ctx.integer_array(Type::I64, &order));
    p.expect("}")
}

fn print_level(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let Some(order) = values[1] else { return print_tile_sizes(p, values) };
    p.between("{sizes = ", ", interchange = ", |p| print_tile_sizes(p, values))?;
    p.between("[", "]}", |p| p.ctx.as_integers(order).map(|order| p.integers(&order)))
}

const LEVEL: &str = "iree_codegen.lowering_config_level";

/// The entries of a CPU's configuration that are levels of tiling. Others may hold any attribute.
const CPU_LEVELS: [&str; 6] = [
    "distribution",
    "cache_parallel",
    "cache_reduction",
    "vector_common_parallel",
    "vector_reduction",
    "vector_inner_parallel",
];

fn is_cpu_level(name: &[u8]) -> bool {
    CPU_LEVELS.iter().any(|level| level.as_bytes() == name)
}

/// `name = value, ...`, from a dictionary
fn print_entries(
    p: &mut Printer<'_>,
    dictionary: Attr,
    print: impl Fn(&mut Printer<'_>, Str, Attr) -> Printed,
) -> Printed {
    let ctx = p.ctx;
    p.try_comma_separated(ctx.as_dictionary(dictionary)?, |p, entry| {
        p.between("", " = ", |p| p.word_or_string(&ctx[entry.name]));
        print(p, entry.name, entry.value)
    })
}

/// `(name = (level | attribute)),*`
fn parse_named_levels(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let value = |p: &mut Parser<'_>, name| {
        if is_cpu_level(&p.ctx[name]) { p.stripped_attribute(LEVEL, None) } else { p.attribute() }
    };
    values[0] = Some(if p.at(">") { Attr::EMPTY_DICTIONARY } else { parse_named_entries(p, value)? });
    Ok(())
}

fn print_named_levels(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    print_entries(p, values[0]?, |p, name, value| {
        if is_cpu_level(&p.ctx[name]) {
            p.stripped_as(LEVEL, value)
        } else {
            p.attribute(value)
        }
        Some(())
    })
}

const ALIGNMENTS: [&str; 3] = ["Unknown", "Multiple", "Equal"];

/// `(name = [ alignment,* ]),+`
fn parse_alignments(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let alignment = |p: &mut Parser<'_>| {
        let number = (0..).zip(ALIGNMENTS).find_map(|(number, word)| p.eat(word).then_some(number));
        number.ok_or_else(|| p.expected(format_args!("one of {}", ALIGNMENTS.join(", "))))
    };
    values[0] =
        Some(parse_entries(p, |p| p.list_of("[", "]", alignment).map(|all| p.ctx.dense_array(Type::I64, &all)))?);
    Ok(())
}

fn print_alignments(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    print_entries(p, values[0]?, |p, _, value| {
        let print =
            |p: &mut Printer<'_>, number| ALIGNMENTS.get(usize::try_from(number).ok()?).map(|word| p.text(word));
        p.between("[", "]", |p| p.try_comma_separated(p.ctx.as_integers(value)?, print))
    })
}

/// `LaneStep($step, $aligned)`: `(, (step = integer | aligned))*`. The step is 1 if it is left out.
fn parse_lane_step(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    while p.eat(",") {
        if p.eat("aligned") {
            values[1] = Some(Attr::TRUE);
        } else {
            p.expect("step")?;
            p.expect("=")?;
            values[0] = Some(p.expect_integer()?).filter(|&step| step != 1).map(|step| p.ctx.integer(Type::I64, step));
        }
    }
    Ok(())
}

fn print_lane_step(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    if let Some(step) = values[0] {
        p.text(", step = ");
        p.attribute_without_type(step);
    }
    p.text(if values[1] == Some(Attr::TRUE) { ", aligned" } else { "" });
    Some(())
}

/// `Strides(ref($tile), $strides)`: `[ integer,* ]`. Where the tile has one item, the stride becomes 0.
fn parse_strides(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    let mut strides = p.list_of("[", "]", |p| p.expect_integer::<i64>())?;
    let tile = values[0].and_then(|tile| p.ctx.as_integers(tile)).unwrap_or_default();
    strides.iter_mut().zip(tile).filter(|&(_, size)| size == 1).for_each(|(stride, _)| *stride = 0);
    values[1] = (!strides.is_empty()).then(|| p.ctx.integer_array(Type::I64, &strides));
    Ok(())
}

fn print_strides(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let strides = p.ctx.as_integers(values[1].unwrap_or(Attr::EMPTY_ARRAY))?;
    p.between("[", "]", |p| p.integers(&strides));
    Some(())
}

/// `IndexTypes(ref($indices), type($indices))`: `([ type,* ])?`, which is left out if all are `index`
fn parse_index_types(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let implied = std::iter::repeat_n(Type::INDEX, arguments.parsed_operands(op, 0).len());
    let types: Types = if p.at("[") { p.list_of("[", "]", Parser::ty)? } else { implied.collect() };
    arguments.set_types(op, 1, &types);
    Ok(())
}

fn print_index_types(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let types = arguments.types(op, 1);
    if types.iter().any(|&ty| ty != Type::INDEX) {
        p.between(" [", "]", |p| p.types(types));
    }
    Some(())
}

/// `NestedIndexList($values, $constants)`: `[ [ (integer | operand),* ],* ]`
fn parse_nested_indices(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut values = Operands::new();
    let lists = p.list_of("[", "]", |p| {
        let list = IndexList::parse(p, SQUARE, false)?;
        values.extend(&list.values);
        Ok(list.attribute(p))
    })?;
    arguments.set_operands(op, 0, &values);
    arguments.set_property(op, 1, p.ctx.array(&lists));
    Ok(())
}

fn print_nested_indices(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (mut values, lists) = (arguments.operands(op, 0), op.ctx.as_array(arguments.property(op, 1)?)?);
    p.between("[", "]", |p| {
        p.try_comma_separated(lists, |p, &list| {
            let constants = op.ctx.as_integers(list)?;
            let own = values.split_off(..constants.iter().filter(|&&constant| constant == DYNAMIC).count())?;
            index_list::print(p, SQUARE, own, &constants)
        })
    })?;
    values.is_empty().then_some(())
}
