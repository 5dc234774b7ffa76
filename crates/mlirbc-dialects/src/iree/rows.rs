//! Lists with a line for each item, between the brackets of an op's format.

use mlirbc_ir::{Type, Value};
use mlirbc_tables::{Arity, Element, OpDef, OpView};
use mlirbc_text::{Arguments, OpState, Operand, Operands, Parser, Printed, Printer, Result, Types};

/// `(item ,)*` up to a closing bracket. The last comma is optional.
pub(super) fn parse_lines(p: &mut Parser<'_>, mut item: impl FnMut(&mut Parser<'_>) -> Result<()>) -> Result<()> {
    while !p.at("]") && !p.at("}") {
        item(p)?;
        if !p.eat(",") {
            break;
        }
    }
    Ok(())
}

/// Each item on a deeper line of its own, and then a new line for the closing bracket.
pub(super) fn print_lines<T>(
    p: &mut Printer<'_>,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    mut print: impl FnMut(&mut Printer<'_>, T) -> Printed,
) -> Printed {
    p.indented(|p| {
        p.newline();
        items.into_iter().enumerate().try_for_each(|(position, item)| {
            if position > 0 {
                p.text(separator);
                p.newline();
            }
            print(p, item)
        })
    })?;
    p.newline();
    Some(())
}

/// One argument of `Rows`.
#[derive(Clone, Copy)]
enum Cell<'a> {
    /// A token, with the spaces around it.
    Token(&'a str),
    /// An operand for each row.
    Operands,
    /// One operand, which every row repeats.
    Repeated,
    /// The same for an optional one, which is followed by `::`.
    Scope,
    /// A type for each row.
    Types,
    RepeatedType,
}

/// The cells of a row, each with the position of its argument.
fn cells<'a>(def: &OpDef, arguments: Arguments<'a>) -> Vec<(usize, Cell<'a>)> {
    let cell = |position| match *arguments.get(position) {
        Element::Text(ref token) => Some(Cell::Token(token)),
        Element::Operand(index) => Some(match def.operands[index].arity {
            Arity::One => Cell::Repeated,
            Arity::Optional => Cell::Scope,
            _ => Cell::Operands,
        }),
        Element::Type { of, .. } if def.group(of)?.arity == Arity::One => Some(Cell::RepeatedType),
        Element::Type { .. } => Some(Cell::Types),
        _ => None,
    };
    (1..).map_while(|position| Some((position, cell(position)?))).collect()
}

/// `(operand ::)?`
fn parse_scope(p: &mut Parser<'_>) -> Result<Option<Operand>> {
    let (start, scope) = (p.cursor, p.operand()?);
    if p.eat("::") {
        return Ok(Some(scope));
    }
    p.cursor = start;
    Ok(None)
}

fn print_scope(p: &mut Printer<'_>, scope: &[Value]) {
    if let &[scope] = scope {
        p.value(scope);
        p.text("::");
    }
}

/// `Rows("separator", cell, ...)`: `row,*`. Unlike `each`, it lets every row repeat an operand that the op has once.
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let cells = op.def().map(|def| cells(def, arguments)).unwrap_or_default();
    let mut columns = vec![(Operands::new(), Types::new()); cells.len()];
    let mut is_first = true;
    parse_lines(p, |p| {
        for (&(_, cell), (operands, types)) in cells.iter().zip(&mut columns) {
            let start = p.cursor;
            let (operand, ty) = match cell {
                Cell::Token(token) => p.expect(token.trim()).map(|()| (None, None))?,
                Cell::Operands | Cell::Repeated => (Some(p.operand()?), None),
                Cell::Scope => (parse_scope(p)?, None),
                Cell::Types | Cell::RepeatedType => (None, Some(p.ty()?)),
            };
            let is_same = match (operand, operands.first()) {
                (Some(operand), Some(&first)) => operand.is_same_as(first),
                (operand, first) => operand.is_none() && first.is_none() && ty == types.first().copied(),
            };
            if is_first || matches!(cell, Cell::Operands | Cell::Types) {
                operands.extend(operand);
                types.extend(ty);
            } else if !is_same {
                return Err(start.error("this must be the same as in the first row"));
            }
        }
        is_first = false;
        Ok(())
    })?;
    if is_first && cells.iter().any(|(_, cell)| matches!(cell, Cell::Repeated)) {
        return Err(p.expected("at least one row"));
    }
    for (&(position, _), (operands, types)) in cells.iter().zip(&columns) {
        arguments.set_operands(op, position, operands);
        arguments.set_types(op, position, types);
    }
    Ok(())
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let cells = cells(op.def, arguments).into_iter();
    let columns: Vec<_> = cells.map(|(at, cell)| (cell, arguments.operands(op, at), arguments.types(op, at))).collect();
    let mut lengths = columns.iter().filter_map(|(cell, operands, types)| {
        matches!(cell, Cell::Operands | Cell::Types).then_some(operands.len() + types.len())
    });
    let count = lengths.next().filter(|&count| lengths.all(|other| other == count))?;
    if count == 0 && columns.iter().any(|(_, operands, _)| !operands.is_empty()) {
        return None;
    }
    print_lines(p, arguments.text(0)?, 0..count, |p, row| {
        for (cell, operands, types) in &columns {
            match *cell {
                Cell::Token(token) => p.text(token),
                Cell::Operands => p.value(operands[row]),
                Cell::Repeated => p.value(*operands.first()?),
                Cell::Scope => print_scope(p, operands),
                Cell::Types => p.ty(types[row]),
                Cell::RepeatedType => p.ty(*types.first()?),
            }
        }
        Some(())
    })
}

/// `Again(ref($operand))`: an operand that the format has spelled before
pub(super) fn parse_again(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (start, operand) = (p.cursor, p.operand()?);
    let is_same = arguments.parsed_operands(op, 0).iter().all(|first| first.is_same_as(operand));
    is_same.then_some(()).ok_or_else(|| start.error("this must be the same value as before"))
}

pub(super) fn print_again(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    arguments.operands(op, 0).first().map(|&operand| p.value(operand))
}

/// `ParameterKey($scope, $key)`: `(operand ::)? operand`
pub(super) fn parse_key(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    arguments.set_operands(op, 0, parse_scope(p)?.as_slice());
    arguments.set_operands(op, 1, &[p.operand()?]);
    Ok(())
}

pub(super) fn print_key(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_scope(p, arguments.operands(op, 0));
    p.values(arguments.operands(op, 1));
    Some(())
}

/// `Lifetimes($intervals, $sizes, type($offsets))`: `([ integer , integer ] = operand),*`, with a result for each
pub(super) fn parse_lifetimes(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut bounds, mut sizes) = (Vec::new(), Operands::new());
    parse_lines(p, |p| {
        bounds.push(p.between("[", ",", |p| p.expect_integer())?);
        bounds.push(p.expect_integer()?);
        p.expect("]")?;
        p.expect("=")?;
        p.operand().map(|size| sizes.push(size))
    })?;
    arguments.set_property(op, 0, p.ctx.integer_array(Type::INDEX, &bounds));
    arguments.set_operands(op, 1, &sizes);
    arguments.set_types(op, 2, &vec![Type::INDEX; sizes.len()]);
    Ok(())
}

pub(super) fn print_lifetimes(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (bounds, sizes) = (op.ctx.as_integers(arguments.property(op, 0)?)?, arguments.operands(op, 1));
    if bounds.len() != 2 * sizes.len() || arguments.types(op, 2).len() != sizes.len() {
        return None;
    }
    if sizes.is_empty() {
        return Some(());
    }
    print_lines(p, ",", bounds.chunks(2).zip(sizes), |p, (interval, &size)| {
        p.between("[", "] = ", |p| p.comma_separated(interval, |p, &bound| p.integer(bound)));
        p.value(size);
        Some(())
    })
}
