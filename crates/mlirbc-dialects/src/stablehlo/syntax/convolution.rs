//! The layouts and the window of a convolution.
//!
//! `#stablehlo.conv` has three parameters for each of the input, the kernel and the output: the
//! positions of its two lettered dimensions, and the list of those of its spatial ones.

use mlirbc_ir::{Attr, Context, Str, Type};
use mlirbc_tables::{OpView, ParameterKind};
use mlirbc_text::{Arguments, OpState, Parser, Printed, Printer, Result, Shape};
use smallvec::SmallVec;

use super::lists::{parse_integers, print_integers};

const LAYOUTS: &str = "stablehlo.conv";

/// The letters of the input, the kernel and the output, and what follows each layout.
const TENSORS: [([&str; 2], &str); 3] = [(["b", "f"], "x"), (["i", "o"], "->"), (["b", "f"], "")];

/// `[ (letter | integer),* ]`, with each letter and each spatial dimension once
fn parse_layout(p: &mut Parser<'_>, letters: [&str; 2]) -> Result<[Option<Attr>; 3]> {
    let start = p.cursor;
    let roles = p.list_of("[", "]", |p| match letters.iter().position(|letter| p.eat(letter)) {
        Some(role) => Ok(role as i64),
        None => p.expect_integer::<u32>().map(|spatial| 2 + i64::from(spatial)),
    })?;
    let positions = inverse(&roles).filter(|positions| positions.len() >= 2).ok_or_else(|| {
        start.expected(format_args!("'{}', '{}' and the numbers from 0 up, each once", letters[0], letters[1]))
    })?;
    let [first, second] = [0, 1].map(|role| p.ctx.integer(Type::I64, positions[role]));
    Ok([first, second, p.ctx.integer_array(Type::I64, &positions[2..])].map(Some))
}

/// The inverse of a list, if it is a permutation.
fn inverse(permutation: &[i64]) -> Option<Shape> {
    let mut inverse: Shape = std::iter::repeat_n(-1, permutation.len()).collect();
    for (position, &target) in (0..).zip(permutation) {
        *inverse.get_mut(usize::try_from(target).ok()?)? = position;
    }
    (!inverse.contains(&-1)).then_some(inverse)
}

/// `layout x layout -> layout`
fn parse_layouts(p: &mut Parser<'_>) -> Result<Attr> {
    let mut parameters = [[None; 3]; 3];
    for (layout, (letters, separator)) in parameters.iter_mut().zip(TENSORS) {
        *layout = parse_layout(p, letters)?;
        if !separator.is_empty() {
            p.expect(separator)?;
        }
    }
    Ok(p.ctx.dialect_attr(LAYOUTS, parameters.as_flattened()))
}

/// The role of each dimension of each tensor, if each has exactly one: a letter is 0 or 1, and spatial ones follow.
fn roles(ctx: &Context, attr: Attr) -> Option<SmallVec<Shape, 3>> {
    let layouts = ctx.attr_parameters(attr, LAYOUTS)?.as_chunks().0.iter();
    let roles_of = |&[first, second, spatial]: &[Option<Attr>; 3]| {
        let mut positions = ctx.as_integers(spatial?)?;
        positions.splice(..0, [ctx.as_integer(first?)?, ctx.as_integer(second?)?]);
        inverse(&positions)
    };
    layouts.map(roles_of).collect()
}

fn print_layouts(p: &mut Printer<'_>, layouts: &[Shape]) {
    for (roles, (letters, separator)) in layouts.iter().zip(TENSORS) {
        p.between("[", "]", |p| {
            p.comma_separated(roles, |p, &role| match letters.get(role as usize) {
                Some(letter) => p.text(letter),
                None => p.integer(role - 2),
            });
        });
        p.text(separator);
    }
}

pub(super) fn parse_directive(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    parse_layouts(p).map(|layouts| arguments.set_property(op, 0, layouts))
}

pub(super) fn print_directive(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    roles(op.ctx, arguments.property(op, 0)?).map(|layouts| print_layouts(p, &layouts))
}

/// `< layouts > | < raw (name = value),* >`
pub(super) fn parse_attribute(p: &mut Parser<'_>, _: Str) -> Result<Attr> {
    p.between("<", ">", |p| if p.eat("raw") { parse_raw(p) } else { parse_layouts(p) })
}

/// `(name = (integer | [ integer,* ])),*`. A parameter that is left out is 0, or empty.
fn parse_raw(p: &mut Parser<'_>) -> Result<Attr> {
    let def = p.grammar.profile.attribute(LAYOUTS.as_bytes()).unwrap_or_default();
    let is_list = |index: usize| matches!(def.parameters[index].kind, ParameterKind::List(_));
    let mut values = vec![None; def.parameters.len()];
    while !p.at(">") {
        let index = (0..values.len()).find(|&index| values[index].is_none() && p.eat(&def.parameters[index].name));
        let index = index.ok_or_else(|| p.expected("the name of a dimension that is not given yet"))?;
        p.expect("=")?;
        values[index] = Some(if is_list(index) {
            parse_integers(p).map(|list| p.ctx.integer_array(Type::I64, &list))?
        } else {
            p.expect_integer().map(|position| p.ctx.integer(Type::I64, position))?
        });
        if !p.eat(",") {
            break;
        }
    }
    for (index, value) in values.iter_mut().enumerate() {
        value.get_or_insert_with(|| if is_list(index) { Attr::EMPTY_ARRAY } else { p.ctx.integer(Type::I64, 0) });
    }
    Ok(p.ctx.dialect_attr(LAYOUTS, &values))
}

pub(super) fn print_attribute(p: &mut Printer<'_>, attr: Attr) -> Printed {
    if let Some(layouts) = roles(p.ctx, attr) {
        p.between("<", ">", |p| print_layouts(p, &layouts));
        return Some(());
    }
    let def = p.grammar.profile.attribute(LAYOUTS.as_bytes())?;
    let parameters = def.parameters.iter().zip(p.ctx.attr_parameters(attr, LAYOUTS)?);
    p.between("<raw ", ">", |p| {
        p.try_comma_separated(parameters, |p, (parameter, &value)| {
            p.text(&parameter.name);
            p.text(" = ");
            match p.ctx.as_integer(value?) {
                Some(position) => p.integer(position),
                None => print_integers(p, &p.ctx.as_integers(value?)?),
            }
            Some(())
        })
    })
}

/// The keywords of a window, in the order of the directive's arguments.
const WINDOW: [&str; 5] = ["stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"];

/// `(keyword = [ item,* ]),*`
pub(super) fn parse_window(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut given = [false; WINDOW.len()];
    while !p.at("}") {
        let position = (0..WINDOW.len()).find(|&position| !given[position] && p.eat(WINDOW[position]));
        let position = position.ok_or_else(|| p.expected(format_args!("one of {}, each once", WINDOW.join(", "))))?;
        given[position] = true;
        p.expect("=")?;
        let value = match WINDOW[position] {
            "pad" => parse_padding(p)?,
            "reverse" => p.list_of("[", "]", parse_flag).map(|flags| p.ctx.dense_array(Type::I1, &flags))?,
            _ => parse_integers(p).map(|list| p.ctx.dense_array(Type::I64, &list))?,
        };
        arguments.set_property(op, position, value);
        if !p.eat(",") {
            break;
        }
    }
    Ok(())
}

/// `true | false | integer`
fn parse_flag(p: &mut Parser<'_>) -> Result<i64> {
    p.parameter(&ParameterKind::Bool, false).map(|flag| (flag == Some(Attr::TRUE)).into())
}

/// `[ [ integer , integer ],* ]`
fn parse_padding(p: &mut Parser<'_>) -> Result<Attr> {
    let start = p.cursor;
    let pairs = p.list_of("[", "]", |p| {
        let start = p.cursor;
        <[i64; 2]>::try_from(&parse_integers(p)?[..]).map_err(|_| start.expected("two numbers, low and high"))
    })?;
    let ty = p.ctx.tensor(&[pairs.len() as i64, 2], Type::I64);
    p.ctx.dense_integers(ty, pairs.as_flattened()).ok_or_else(|| start.expected("a padding"))
}

pub(super) fn print_window(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let given = (0..).zip(WINDOW).filter_map(|(position, keyword)| Some((keyword, arguments.property(op, position)?)));
    p.try_comma_separated(given, |p, (keyword, value)| {
        p.text(keyword);
        p.text(" = ");
        if keyword == "pad" {
            return print_padding(p, value);
        }
        p.stripped(value);
        Some(())
    })
}

fn print_padding(p: &mut Printer<'_>, padding: Attr) -> Printed {
    let ty = p.ctx[padding].ty()?;
    let is_pairs = matches!(p.ctx.shape(ty)?, [_, 2]) && p.ctx[ty].element() == Some(Type::I64);
    let numbers = p.ctx.as_integers(padding).filter(|_| is_pairs)?;
    p.between("[", "]", |p| p.comma_separated(numbers.chunks(2), print_integers));
    Some(())
}
