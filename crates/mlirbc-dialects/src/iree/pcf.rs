//! `pcf`, IREE's parallel control flow.

use mlirbc_ir::{Attr, Context, Region, Type, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{
    Arguments, Hook, HookSet, Namer, OpState, Operands, ParameterValues, Parser, Printed, Printer, RegionStyle, Result,
    Types,
};

use super::sized::{self, Sizes};
use crate::common::assignments::BlockArguments;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "pcf",
    hooks: &[
        ("Execute", Hook::Directive(parse_execute, print_execute)),
        ("Scopes", Hook::Parameters(parse_scopes, print_scopes)),
        ("arguments", Hook::Names(name_arguments)),
    ],
};

const SYNC_ON_RETURN: &str = "pcf.sync_on_return";

/// `Scopes($scope, $sync_scope)`: `sync ( attribute ) | attribute (, attribute)?`
fn parse_scopes(p: &mut Parser<'_>, values: &mut ParameterValues) -> Result<()> {
    if p.eat("sync") {
        values[0] = Some(p.between("(", ")", Parser::attribute)?);
        values[1] = Some(p.ctx.dialect_attr(SYNC_ON_RETURN, &[]));
    } else {
        values[0] = Some(p.attribute()?);
        values[1] = p.eat(",").then(|| p.attribute()).transpose()?;
    }
    Ok(())
}

fn print_scopes(p: &mut Printer<'_>, values: &ParameterValues) -> Printed {
    let scope = values[0]?;
    match values[1] {
        Some(sync) if p.ctx.attr_parameters(sync, SYNC_ON_RETURN).is_some() => {
            p.between("sync(", ")", |p| p.attribute(scope));
        }
        sync => p.comma_separated([scope].into_iter().chain(sync), Printer::attribute),
    }
    Some(())
}

/// Only `pcf.generic` has these. In `pcf.loop` nothing leads, and the indices are the arguments that remain.
const LEADING_COUNT: &str = "num_leading_args";
const INDEX_COUNT: &str = "num_index_args";

/// The arguments of an op's last region.
struct Parts {
    body: Region,
    /// What the initializer yields.
    leading: Vec<Value>,
    /// One for each result.
    references: Vec<Value>,
    indices: Vec<Value>,
}

impl Parts {
    fn of(op: OpView<'_>) -> Option<Self> {
        let body = *op.regions().last()?;
        let arguments: Vec<_> = op.body.arguments(op.body.entry_block(body)?).iter().collect();
        let (leading, rest) = arguments.split_at_checked(op.integer(LEADING_COUNT).unwrap_or(0).try_into().ok()?)?;
        let (references, indices) = rest.split_at_checked(op.results().len())?;
        let parts = Self { body, leading: leading.into(), references: references.into(), indices: indices.into() };
        op.integer(INDEX_COUNT).is_none_or(|count| count == indices.len() as i64).then_some(parts)
    }
}

/// `%ref` and `%id`. The second half of the indices of `pcf.generic` are each a `%count`.
fn name_arguments(op: OpView<'_>, namer: &mut Namer) {
    let Some(Parts { references, indices, .. }) = Parts::of(op) else { return };
    let (ids, counts) = indices.split_at(indices.len() / if op.get(INDEX_COUNT).is_some() { 2 } else { 1 });
    for (values, word) in [(ids, "id"), (counts, "count"), (&references[..], "ref")] {
        values.iter().for_each(|&value| namer.name(value, word));
    }
}

fn boolean_array(ctx: &mut Context, flags: impl Iterator<Item = bool>) -> Attr {
    ctx.array(&flags.map(Attr::from).collect::<Vec<_>>())
}

/// `Execute($inits, type($inits), $sizes, type($results), $is_tied, $region, $num_leading_args?, $num_index_args?)`:
/// `(-> ( argument,* ))? execute (( (%name (= operand)?),* ))? [ argument,* ] (: ( type,* ) -> ( (type sizes),* ))?
/// region`. Only a result that is not tied to an operand has sizes.
fn parse_execute(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let has_counts = arguments.property_def(op, 6).is_some();
    let mut all = BlockArguments::new();
    if has_counts && p.eat("->") {
        all.extend(p.list_of("(", ")", Parser::typed_argument)?);
    }
    let leading_count = all.len();
    p.expect("execute")?;
    let mut inits = Vec::new();
    if p.at("(") {
        p.delimited("(", ")", |p| {
            all.push(p.untyped_argument(Type::NONE)?);
            inits.push(p.eat("=").then(|| p.operand()).transpose()?);
            Ok(())
        })?;
    }
    let indices = p.list_of("[", "]", Parser::typed_argument)?;
    let (mut results, mut sizes) = (Types::new(), Operands::new());
    if !inits.is_empty() {
        p.expect(":")?;
        let (start, types) = (p.cursor, p.list_of("(", ")", Parser::ty)?);
        p.expect("->")?;
        let mut is_tied = inits.iter().map(Option::is_some);
        let result =
            |p: &mut Parser<'_>| if is_tied.next() == Some(true) { p.ty() } else { sized::parse_type(p, &mut sizes) };
        results.extend(p.list_of("(", ")", result)?);
        if [types.len(), results.len()] != [inits.len(); 2] {
            return Err(start.error("each reference needs one type and one result"));
        }
        all[leading_count..].iter_mut().zip(types).for_each(|(reference, ty)| reference.ty = ty);
    }
    let (tied, tied_types): (Operands, Types) =
        inits.iter().zip(&results).filter_map(|(&init, &ty)| Some((init?, ty))).unzip();
    arguments.set_operands(op, 0, &tied);
    arguments.set_types(op, 1, &tied_types);
    arguments.set_operands(op, 2, &sizes);
    arguments.set_types(op, 3, &results);
    arguments.set_property(op, 4, boolean_array(p.ctx, inits.iter().map(Option::is_some)));
    if has_counts {
        arguments.set_property(op, 6, p.ctx.integer(Type::I64, leading_count as i64));
        arguments.set_property(op, 7, p.ctx.integer(Type::I64, indices.len() as i64));
    }
    all.extend(indices);
    let body = p.region(&all)?;
    arguments.set_regions(op, 5, &[body]);
    p.ensure_terminator(op, body)
}

fn print_execute(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let Parts { body, leading, references, indices } = Parts::of(op)?;
    let (mut tied, mut sizes) = (arguments.operands(op, 0), Sizes(arguments.operands(op, 2)));
    let (results, is_tied) = (op.result_types(), op.ctx.as_array(arguments.property(op, 4)?)?);
    (is_tied.len() == results.len()).then_some(())?;
    let typed = |p: &mut Printer<'_>, values: &[Value]| p.comma_separated(values, |p, &value| p.argument(value, &[]));
    let line = |p: &mut Printer<'_>, start: &str| {
        p.newline();
        p.text(start);
    };
    if !leading.is_empty() {
        p.between("-> (", ")", |p| typed(p, &leading));
    }
    line(p, "  execute");
    if !references.is_empty() {
        p.between("(", ")", |p| {
            p.try_comma_separated(0..results.len(), |p, result| {
                p.value(references[result]);
                if is_tied[result] == Attr::TRUE {
                    let init = tied.split_off_first().filter(|&&init| op.body.value_type(init) == results[result])?;
                    p.between(" = ", "", |p| p.value(*init));
                }
                Some(())
            })
        })?;
    }
    p.between("[", "]", |p| typed(p, &indices));
    if !references.is_empty() {
        line(p, "       : ");
        p.between("(", ")", |p| p.value_types(&references));
        line(p, "      -> ");
        p.between("(", ")", |p| {
            p.try_comma_separated(results.iter().zip(is_tied), |p, (&ty, &is_tied)| {
                p.ty(ty);
                if is_tied == Attr::TRUE { Some(()) } else { sizes.print(p, ty) }
            })
        })?;
    }
    p.text(" ");
    p.region(body, RegionStyle::BODY);
    sizes.finish().filter(|()| tied.is_empty())
}
