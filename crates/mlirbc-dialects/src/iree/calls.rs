//! The operands and the types of calls and dispatches.

use mlirbc_ir::{Attr, Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result, Types};
use smallvec::SmallVec;

use super::rows::parse_lines;
use super::sized::{self, Encodings, PendingEncodings, Sizes};
use super::tied::{self, Results, Ties};

/// `CallResults(ref($operands), ref(type($operands)), type($results), $tied_operands)`: tied results without sizes
pub(super) fn parse_results(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (names, types) = (Operands::from(arguments.parsed_operands(op, 0)), Types::from(arguments.parsed_types(op, 1)));
    let mut results = Results::new(&names, &types);
    tied::parse_list(p, |p| results.parse_next(p).map(drop))?;
    arguments.set_types(op, 2, &results.types);
    results.set_ties(p, op, arguments, 3);
    Ok(())
}

pub(super) fn print_results(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let results = arguments.types(op, 2);
    let ties = Ties::of(op, &results, arguments.property(op, 3))?;
    ties.print_list(p, false, |p, result| ties.print(p, result, arguments.operands(op, 0)))
}

/// `SizedCallType(ref($operands), type($operands), $sizes, type($results), $result_sizes, $tied_operands)`:
/// `( (type sizes),* ) -> results`
pub(super) fn parse_sized_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (names, mut sizes) = (Operands::from(arguments.parsed_operands(op, 0)), Operands::new());
    let types: Types = p.list_of("(", ")", |p| sized::parse_type(p, &mut sizes))?;
    p.expect("->")?;
    let mut results = Results::new(&names, &types);
    let result_sizes = results.parse_sized(p)?;
    arguments.set_types(op, 1, &types);
    arguments.set_operands(op, 2, &sizes);
    arguments.set_types(op, 3, &results.types);
    arguments.set_operands(op, 4, &result_sizes);
    results.set_ties(p, op, arguments, 5);
    Ok(())
}

pub(super) fn print_sized_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (operands, mut sizes) = (arguments.operands(op, 0), Sizes(arguments.operands(op, 2)));
    p.between("(", ") -> ", |p| p.try_comma_separated(op.types_of(operands), |p, ty| sizes.print_type(p, ty)))?;
    sizes.finish()?;
    let results = arguments.types(op, 3);
    Ties::of(op, &results, arguments.property(op, 5))?.print_sized(p, operands, arguments.operands(op, 4))
}

/// As `SizedCallType`, with an encoding before each type. Its arguments have `$encodings, $dims` after each `$sizes`.
pub(super) fn parse_encoded_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let names = Operands::from(arguments.parsed_operands(op, 0));
    let (mut encodings, mut sizes) = (Encodings::default(), Operands::new());
    let types: Types = p.list_of("(", ")", |p| {
        encodings.parse_next(p)?;
        sized::parse_type(p, &mut sizes)
    })?;
    arguments.set_types(op, 1, &types);
    arguments.set_operands(op, 2, &sizes);
    encodings.set(p, op, arguments, 3);

    p.expect("->")?;
    let (mut results, mut encodings, mut sizes) = (Results::new(&names, &types), Encodings::default(), Operands::new());
    tied::parse_list(p, |p| {
        encodings.parse_next(p)?;
        results.parse_next(p).and_then(|ty| sized::parse_sizes(p, ty, &mut sizes))
    })?;
    arguments.set_types(op, 5, &results.types);
    arguments.set_operands(op, 6, &sizes);
    encodings.set(p, op, arguments, 7);
    results.set_ties(p, op, arguments, 9);
    Ok(())
}

pub(super) fn print_encoded_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let operands = arguments.operands(op, 0);
    let (mut encodings, mut sizes) = (PendingEncodings::of(op, arguments, 3)?, Sizes(arguments.operands(op, 2)));
    p.between("(", ") -> ", |p| {
        p.try_comma_separated(op.types_of(operands), |p, ty| {
            encodings.print_next(p)?;
            sizes.print_type(p, ty)
        })
    })?;
    sizes.finish().and(encodings.finish())?;

    let results = arguments.types(op, 5);
    let ties = Ties::of(op, &results, arguments.property(op, 9))?;
    let (mut encodings, mut sizes) = (PendingEncodings::of(op, arguments, 7)?, Sizes(arguments.operands(op, 6)));
    ties.print_list(p, false, |p, result| {
        encodings.print_next(p)?;
        ties.print(p, result, operands)?;
        sizes.print(p, results[result])
    })?;
    sizes.finish().and(encodings.finish())
}

/// How a command may use a resource, in the order of their numbers from 1.
const ACCESSES: [&str; 3] = ["ro", "wo", "rw"];

fn eat_access(p: &mut Parser<'_>) -> Option<i64> {
    (1..).zip(ACCESSES).find(|(_, word)| p.eat(word)).map(|(number, _)| number)
}

fn print_access(p: &mut Printer<'_>, access: Attr) -> Printed {
    let word = ACCESSES.get(p.ctx.as_unsigned(access)?.checked_sub(1)? as usize)?;
    p.text(word);
    p.text(" ");
    Some(())
}

/// `RangedOperands($operands, $offsets, $ends?, $lengths, $accesses?)`, with `""` for what the op lacks:
/// `( (operand | access? operand [ operand (to operand)? for operand ]),* )`. The resources are those with a range.
pub(super) fn parse_ranged_operands(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (has_ends, has_accesses) = (arguments.text(2).is_none(), arguments.text(4).is_none());
    let (mut groups, mut accesses) = (<[Operands; 4]>::default(), Vec::new());
    p.delimited("(", ")", |p| {
        let access = if has_accesses { eat_access(p) } else { None };
        accesses.extend(access);
        groups[0].push(p.operand()?);
        if access.is_some() || (!has_accesses && p.at("[")) {
            for (group, token) in [(1, "["), (2, "to"), (3, "for")] {
                if has_ends || token != "to" {
                    p.expect(token)?;
                    groups[group].push(p.operand()?);
                }
            }
            p.expect("]")?;
        }
        Ok(())
    })?;
    groups.iter().enumerate().for_each(|(position, group)| arguments.set_operands(op, position, group));
    if has_accesses {
        arguments.set_property(op, 4, p.ctx.integer_array(Type::I32, &accesses));
    }
    Ok(())
}

pub(super) fn print_ranged_operands(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (has_ends, has_accesses) = (arguments.text(2).is_none(), arguments.text(4).is_none());
    let mut ranges = [(1, "["), (2, " to "), (3, " for ")].map(|(at, token)| (token, arguments.operands(op, at)));
    let mut accesses = op.ctx.as_array(arguments.property(op, 4).unwrap_or(Attr::EMPTY_ARRAY))?;
    p.between("(", ")", |p| {
        p.try_comma_separated(arguments.operands(op, 0), |p, &operand| {
            let is_resource = sized::is_resource(op.ctx, op.body.value_type(operand));
            if is_resource && has_accesses {
                print_access(p, *accesses.split_off_first()?)?;
            }
            p.value(operand);
            if is_resource {
                for (token, values) in ranges.iter_mut().filter(|(token, _)| has_ends || *token != " to ") {
                    p.text(*token);
                    p.value(*values.split_off_first()?);
                }
                p.text("]");
            }
            Some(())
        })
    })?;
    (accesses.is_empty() && ranges.iter().all(|(_, values)| values.is_empty())).then_some(())
}

/// `Resources($resources, type($resources), $sizes, $offsets, $lengths, $accesses)`:
/// `(access operand [ operand for operand ] : type { operand }),*`. Most of a scheduled program is such rows, and
/// `each` takes several times as long for them.
pub(super) fn parse_resources(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let ([mut resources, mut sizes, mut offsets, mut lengths], mut types) = (<[Operands; 4]>::default(), Types::new());
    let mut accesses = SmallVec::<i64, 8>::new();
    parse_lines(p, |p| {
        accesses.push(eat_access(p).ok_or_else(|| p.expected("'ro', 'wo' or 'rw'"))?);
        resources.push(p.operand()?);
        offsets.push(p.between("[", "for", Parser::operand)?);
        lengths.push(p.operand()?);
        p.expect("]")?;
        types.push(p.colon_type()?);
        p.between("{", "}", Parser::operand).map(|size| sizes.push(size))
    })?;
    for (position, operands) in [(0, &resources), (2, &sizes), (3, &offsets), (4, &lengths)] {
        arguments.set_operands(op, position, operands);
    }
    arguments.set_types(op, 1, &types);
    arguments.set_property(op, 5, p.ctx.integer_array(Type::I32, &accesses));
    Ok(())
}

pub(super) fn print_resources(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let [resources, sizes, offsets, lengths] = [0, 2, 3, 4].map(|position| arguments.operands(op, position));
    let accesses = op.ctx.as_array(arguments.property(op, 5)?)?;
    if [sizes.len(), offsets.len(), lengths.len(), accesses.len()] != [resources.len(); 4] {
        return None;
    }
    for (row, &resource) in resources.iter().enumerate() {
        p.text(if row > 0 { "," } else { "" });
        p.indented(Printer::newline);
        print_access(p, accesses[row])?;
        p.value(resource);
        p.between("[", " for ", |p| p.value(offsets[row]));
        p.value(lengths[row]);
        p.between("] : ", "{", |p| p.ty(op.body.value_type(resource)));
        p.value(sizes[row]);
        p.text("}");
    }
    Some(())
}

/// What the extra operand of a collective is called, by the number of its kind.
fn param_keyword(ctx: &Context, collective: Option<Attr>) -> Option<&'static str> {
    match ctx.as_integer((*ctx.attr_parameters(collective?, "stream.collective")?.first()?)?)? {
        3 | 7 => Some("source"),
        4 | 6 => Some("target"),
        8 => Some("source_target_pair"),
        _ => None,
    }
}

/// `CollectiveParam(ref($op), $param)`: `(keyword ( operand ))?`, for the kinds that have a peer
pub(super) fn parse_collective_param(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if let Some(keyword) = param_keyword(p.ctx, arguments.parsed_property(p, op, 0)) {
        p.expect(keyword)?;
        arguments.set_operands(op, 1, &[p.between("(", ")", Parser::operand)?]);
    }
    Ok(())
}

pub(super) fn print_collective_param(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    match (param_keyword(op.ctx, arguments.property(op, 0)), arguments.operands(op, 1)) {
        (None, []) => {}
        (Some(keyword), &[param]) => {
            p.text(keyword);
            p.between("(", ") ", |p| p.value(param));
        }
        _ => return None,
    }
    Some(())
}
