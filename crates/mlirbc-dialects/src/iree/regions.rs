//! Regions whose arguments and results stand before them.

use mlirbc_ir::{Body, Region, Type, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, RegionStyle, Result, Types};

use super::rows::{parse_lines, print_lines};
use super::sized::{self, Sizes};
use super::tied::{Results, Ties};
use crate::common::assignments::BlockArguments;
use crate::common::regions::{arguments_of, is_implied_terminator};

/// What the op at the end of a region returns.
fn returned(body: &Body, region: Region) -> &[Value] {
    let last = body.blocks(region).last().and_then(|&block| body.ops(block).last());
    last.map_or(&[], |&last| body.operands(last))
}

/// `( (%name : type),* ) (-> result-types)? region`, with the region's function type
fn parse_closure(p: &mut Parser<'_>) -> Result<(Region, Type)> {
    let arguments: BlockArguments = p.list_of("(", ")", Parser::typed_argument)?;
    let (start, results) = (p.cursor, p.optional_arrow_types()?);
    let region = p.region(&arguments)?;
    if !returned(&p.body, region).iter().map(|&value| p.body.value_type(value)).eq(results.iter().copied()) {
        return Err(start.error("these are not the types that the region returns"));
    }
    let inputs: Types = arguments.iter().map(|argument| argument.ty).collect();
    Ok((region, p.ctx.function_type(&inputs, &results)))
}

fn print_closure(p: &mut Printer<'_>, op: OpView<'_>, region: Region) {
    let results: Types = op.types_of(returned(op.body, region)).collect();
    p.between("(", ")", |p| p.comma_separated(op.body.entry_arguments(region).iter(), |p, it| p.argument(it, &[])));
    p.optional_arrow_types(&results);
    p.text(" ");
    p.region(region, RegionStyle::BODY);
}

/// `Body($region, "keyword"?, $function_type?)`: `keyword closure`. With a keyword, the region may be left out.
pub(super) fn parse_body(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let keyword = arguments.text(1).unwrap_or_default().trim();
    if keyword.is_empty() || p.eat(keyword) {
        let (region, ty) = parse_closure(p)?;
        arguments.set_regions(op, 0, &[region]);
        if arguments.property_def(op, 2).is_some() {
            arguments.set_property(op, 2, p.ctx.type_attr(ty));
        }
    }
    Ok(())
}

pub(super) fn print_body(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (region, keyword) = (*arguments.regions(op, 0).first()?, arguments.text(1).unwrap_or_default());
    if op.body.blocks(region).is_empty() {
        return (!keyword.is_empty()).then_some(());
    }
    p.text(keyword);
    print_closure(p, op, region);
    Some(())
}

/// `IsolatedBody($region)`: `( (%name : type),* ) region`, which may reuse the names around it
pub(super) fn parse_isolated_body(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let named: BlockArguments = p.list_of("(", ")", Parser::typed_argument)?;
    arguments.set_regions(op, 0, &[p.shadowing_all(|p| p.region(&named))?]);
    Ok(())
}

pub(super) fn print_isolated_body(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let region = *arguments.regions(op, 0).first()?;
    p.between("(", ") ", |p| {
        p.comma_separated(op.body.entry_arguments(region).iter(), |p, argument| {
            p.between("", ": ", |p| p.value(argument));
            p.ty(op.body.value_type(argument));
        });
    });
    p.region(region, RegionStyle::BODY);
    Some(())
}

/// `ResourceRegion($operands, type($operands), $sizes, type($results), $result_sizes, $tied_operands, $body)`:
/// `( (operand as %name : type sizes),* ) (-> results)? region`. An op without results has `""` for those
/// three arguments, and its terminator is not shown.
pub(super) fn parse_resource_region(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut operands, mut sizes) = (Operands::new(), Operands::new());
    let captured: BlockArguments = p.list_of("(", ")", |p| {
        operands.push(p.operand()?);
        p.expect("as")?;
        let mut argument = p.untyped_argument(Type::NONE)?;
        p.expect(":")?;
        argument.ty = sized::parse_type(p, &mut sizes)?;
        Ok(argument)
    })?;
    let types: Types = captured.iter().map(|argument| argument.ty).collect();
    let mut results = Results::new(&operands, &types);
    let result_sizes =
        if arguments.text(3).is_none() && p.eat("->") { results.parse_sized(p)? } else { Operands::new() };
    let body = p.region(&captured)?;
    // An implied terminator is located at what follows the region.
    let after = p.location_at(p.position());
    let own = op.location.replace(after);
    p.ensure_terminator(op, body)?;
    op.location = own;
    arguments.set_operands(op, 0, &operands);
    arguments.set_types(op, 1, &types);
    arguments.set_operands(op, 2, &sizes);
    arguments.set_types(op, 3, &results.types);
    arguments.set_operands(op, 4, &result_sizes);
    results.set_ties(p, op, arguments, 5);
    arguments.set_regions(op, 6, &[body]);
    Ok(())
}

pub(super) fn print_resource_region(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (operands, body) = (arguments.operands(op, 0), *arguments.regions(op, 6).first()?);
    let (captured, mut sizes) = (arguments_of(op, body, op.types_of(operands))?, Sizes(arguments.operands(op, 2)));
    p.between("(", ")", |p| {
        p.try_comma_separated(operands.iter().zip(captured.iter()), |p, (&operand, argument)| {
            p.value(operand);
            p.between(" as ", ": ", |p| p.value(argument));
            sizes.print_type(p, op.body.value_type(argument))
        })
    })?;
    sizes.finish()?;
    let (results, result_sizes) = (arguments.types(op, 3), arguments.operands(op, 4));
    if !results.is_empty() || !result_sizes.is_empty() {
        p.text(" -> ");
        Ties::of(op, &results, arguments.property(op, 5))?.print_sized(p, operands, result_sizes)?;
    }
    let last = op.body.entry_block(body).and_then(|block| op.body.ops(block).last());
    let is_implied = arguments.text(3).is_some() && last.is_some_and(|&last| is_implied_terminator(op, op.at(last)));
    p.text(" ");
    p.region(body, RegionStyle { arguments: false, terminator: !is_implied });
    Some(())
}

/// `TargetObjects($targets, $ordinals, $objects, $conditions)`:
/// `(attribute (if closure)? ordinal ( integer ) = attribute),*`
pub(super) fn parse_target_objects(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut columns, mut conditions) = (<[Vec<_>; 3]>::default(), Vec::new());
    parse_lines(p, |p| {
        columns[0].push(p.attribute()?);
        conditions.push(if p.eat("if") { parse_closure(p)?.0 } else { p.body.add_region() });
        p.expect("ordinal")?;
        columns[1].push(p.between("(", ")", |p| p.attribute_of(Some(Type::INDEX)))?);
        p.expect("=")?;
        p.attribute().map(|objects| columns[2].push(objects))
    })?;
    for (position, column) in columns.iter().enumerate() {
        arguments.set_property(op, position, p.ctx.array(column));
    }
    arguments.set_regions(op, 3, &conditions);
    Ok(())
}

pub(super) fn print_target_objects(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let column = |position| op.ctx.as_array(arguments.property(op, position)?);
    let (targets, ordinals, objects, conditions) = (column(0)?, column(1)?, column(2)?, arguments.regions(op, 3));
    if [ordinals.len(), objects.len(), conditions.len()] != [targets.len(); 3] {
        return None;
    }
    print_lines(p, ",", 0..targets.len(), |p, row| {
        p.attribute(targets[row]);
        if !op.body.blocks(conditions[row]).is_empty() {
            p.text(" if");
            print_closure(p, op, conditions[row]);
        }
        p.between(" ordinal(", ") = ", |p| p.attribute_without_type(ordinals[row]));
        p.attribute(objects[row]);
        Some(())
    })
}
