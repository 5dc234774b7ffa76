//! The `vector` dialect.

mod contract;
mod transfer;

use std::iter::{once, repeat};

use mlirbc_ir::limits::MAX_IMPLIED_RESULTS;
use mlirbc_ir::{Attr, Context, Region, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, Result, Shape, Types};
use smallvec::SmallVec;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "vector",
    hooks: &[
        ("contract", Hook::Op(contract::parse_contract, contract::print_contract)),
        ("mask", Hook::Op(parse_mask, print_mask)),
        ("outerproduct", Hook::Op(contract::parse_outer_product, contract::print_outer_product)),
        ("transfer_read", Hook::Op(transfer::parse_read, transfer::print_read)),
        ("transfer_write", Hook::Op(transfer::parse_write, transfer::print_write)),
        ("Elements", Hook::Directive(imply_elements, check_elements)),
        ("Shuffled", Hook::Directive(imply_shuffled, check_shuffled)),
    ],
};

/// A dimension of a vector: its size, and whether it is scalable.
type Dimension = (i64, bool);
type Dimensions = SmallVec<Dimension, 8>;

/// The dimensions of a type, if it is a vector.
fn dimensions(ctx: &Context, ty: Type) -> Option<Dimensions> {
    let TypeKind::Vector { shape, scalable, .. } = ctx[ty] else { return None };
    let scalable = ctx[scalable].iter().copied().chain(repeat(false));
    Some(ctx[shape].iter().copied().zip(scalable).collect())
}

/// A vector type that an op's text implies. A printer can compare it with a type without interning it.
struct Implied {
    dimensions: Dimensions,
    element: Type,
}

impl Implied {
    fn intern(&self, ctx: &mut Context) -> Type {
        let (shape, scalable): (Shape, SmallVec<bool, 8>) = self.dimensions.iter().copied().unzip();
        ctx.vector(&shape, &scalable, self.element)
    }

    fn is(&self, ctx: &Context, ty: Type) -> bool {
        ctx[ty].element() == Some(self.element) && dimensions(ctx, ty).as_ref() == Some(&self.dimensions)
    }
}

/// The type of the source, with one row for each item of the mask.
fn shuffled(ctx: &Context, source: &[Type], mask: Option<Attr>) -> Option<Implied> {
    let (source, rows) = (*source.first()?, ctx.as_elements(mask?)?.count.max(1));
    let inner = dimensions(ctx, source)?.into_iter().skip(1);
    Some(Implied { dimensions: once((rows as i64, false)).chain(inner).collect(), element: ctx[source].element()? })
}

/// No text: the result type of a shuffle.
fn imply_shuffled(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let result = shuffled(p.ctx, arguments.parsed_types(op, 0), arguments.parsed_property(p, op, 1));
    let result = result.ok_or_else(|| op.error("only vectors can be shuffled"))?;
    arguments.set_types(op, 2, &[result.intern(p.ctx)]);
    Ok(())
}

fn check_shuffled(_: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let result = shuffled(op.ctx, &arguments.types(op, 0), arguments.property(op, 1))?;
    result.is(op.ctx, *op.result_types().first()?).then_some(())
}

/// One type for each element of the source.
fn elements(ctx: &Context, source: &[Type]) -> Option<Types> {
    let source = *source.first()?;
    let count = ctx.element_count(source).filter(|&count| count <= MAX_IMPLIED_RESULTS)?;
    Some(Types::from_iter(std::iter::repeat_n(ctx[source].element()?, count as usize)))
}

/// No text: the result types of `vector.to_elements`.
fn imply_elements(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    const BYTES_PER_VALUE: usize = 64;
    let unfit = || op.error(format!("the operand must be a vector of at most {MAX_IMPLIED_RESULTS} elements"));
    let results = elements(p.ctx, arguments.parsed_types(op, 0)).ok_or_else(unfit)?;
    p.ctx.expand(results.len(), BYTES_PER_VALUE).map_err(|limit| op.error(limit.to_string()))?;
    arguments.set_types(op, 1, &results);
    Ok(())
}

fn check_elements(_: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    (elements(op.ctx, &arguments.types(op, 0))?[..] == *op.result_types()).then_some(())
}

/// `operand (, operand)? region attr-dict : type (-> result-types)?`
fn parse_mask(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mask = p.operand()?;
    let passthru = if p.eat(",") { Some(p.operand()?) } else { None };
    let region = p.region(&[])?;
    op.regions.push(region);
    yield_masked_results(p, op, region)?;
    p.attr_dict(op)?;
    let mask_type = p.colon_type()?;
    op.result_types.extend(p.optional_arrow_types()?);
    p.resolve(op, mask, mask_type)?;
    match (passthru, op.result_types.first()) {
        (None, _) => Ok(()),
        (Some(passthru), Some(&ty)) => p.resolve(op, passthru, ty),
        (Some(_), None) => Err(op.error("a mask with a passthru operand needs a result")),
    }
}

/// The implied terminator yields the results of the one op that is masked.
fn yield_masked_results(p: &mut Parser<'_>, op: &mut OpState, region: Region) -> Result<()> {
    let block = p.ensure_block(region)?;
    let results = if let &[masked] = p.body.ops(block) { p.body.results(masked) } else { Default::default() };
    p.ensure_terminator_with(op, region, "vector.yield", |_, terminator| {
        terminator.operands.extend(results.iter());
        Ok(())
    })
}

/// The masked op stands on the same line, without the names of its results.
fn print_mask(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let &[block] = op.body.blocks(*op.regions().first()?) else { return None };
    let shown = match *op.body.ops(block) {
        [only] => only,
        [masked, last] => {
            let (last, results) = (op.at(last), op.body.results(masked));
            (last.is("vector.yield") && last.operands().iter().copied().eq(results.iter())).then_some(masked)?
        }
        _ => return None,
    };
    if op.operand_type("passthru").is_some_and(|ty| op.result_types().first() != Some(&ty)) {
        return None;
    }
    p.text(" ");
    p.values(op.operands());
    p.between(" { ", " }", |p| p.inline_op(op.at(shown)));
    p.attr_dict(op, &[]);
    p.colon_type(op.operand_types().next()?);
    p.optional_arrow_types(op.result_types());
    Some(())
}
