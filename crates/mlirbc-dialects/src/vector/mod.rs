//! The `vector` dialect.

mod contract;
mod transfer;

use mlirbc_ir::limits::MAX_IMPLIED_RESULTS;
use mlirbc_ir::{Context, Region, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Hook, HookSet, OpState, Parser, Printed, Printer, Result, Shape};
use smallvec::SmallVec;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "vector",
    hooks: &[
        ("contract", Hook::Op(contract::parse_contract, contract::print_contract)),
        ("mask", Hook::Op(parse_mask, print_mask)),
        ("outerproduct", Hook::Op(contract::parse_outer_product, contract::print_outer_product)),
        ("shuffle", Hook::Infer(infer_shuffle)),
        ("to_elements", Hook::Infer(infer_elements)),
        ("transfer_read", Hook::Op(transfer::parse_read, transfer::print_read)),
        ("transfer_write", Hook::Op(transfer::parse_write, transfer::print_write)),
    ],
};

/// A dimension of a vector: its size, and whether it is scalable.
type Dimension = (i64, bool);
type Dimensions = SmallVec<[Dimension; 8]>;

/// The dimensions of a type, if it is a vector.
fn dimensions(ctx: &Context, ty: Type) -> Option<Dimensions> {
    let TypeKind::Vector { shape, scalable, .. } = ctx[ty] else { return None };
    let scalable = ctx[scalable].iter().copied().chain(std::iter::repeat(false));
    Some(ctx[shape].iter().copied().zip(scalable).collect())
}

fn vector_of(ctx: &mut Context, dimensions: &[Dimension], element: Type) -> Type {
    let (shape, scalable): (Shape, SmallVec<[bool; 8]>) = dimensions.iter().copied().unzip();
    ctx.vector(&shape, &scalable, element)
}

/// The type of an op's first operand, which must be a vector.
fn first_vector(p: &Parser<'_>, op: &OpState) -> Result<Type> {
    let ty = op.operands.first().map(|&operand| p.body.value_type(operand));
    ty.filter(|&ty| matches!(p.ctx[ty], TypeKind::Vector { .. }))
        .ok_or_else(|| op.error("the first operand must be a vector"))
}

/// The first operand's type, with one row for each item of the mask.
fn infer_shuffle(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let source = first_vector(p, op)?;
    let rows = p.get(op, "mask").and_then(|mask| p.ctx.as_elements(mask)).map_or(0, |mask| mask.count);
    let mut shape = Shape::from_elem(rows.max(1) as i64, 1);
    shape.extend(p.ctx.shape(source).unwrap_or_default().iter().skip(1).copied());
    op.result_types.push(p.ctx.vector(&shape, &[], p.ctx.element_or_self(source)));
    Ok(())
}

/// One result for each element of the operand.
fn infer_elements(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let source = first_vector(p, op)?;
    let count = p.ctx.element_count(source).filter(|&count| count <= MAX_IMPLIED_RESULTS);
    let count = count.ok_or_else(|| op.error(format!("this op would have more than {MAX_IMPLIED_RESULTS} results")))?;
    op.result_types.resize(count as usize, p.ctx.element_or_self(source));
    Ok(())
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
    p.text(" ");
    p.values(op.operands());
    p.between(" { ", " }", |p| p.inline_op(op.at(shown)));
    p.attr_dict(op, &[]);
    p.colon_type(op.operand_types().next()?);
    p.optional_arrow_types(op.result_types());
    Some(())
}
