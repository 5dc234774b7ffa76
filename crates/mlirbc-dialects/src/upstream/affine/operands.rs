//! The two ways in which a map gets its operands: after it, as in `#map(%i)[%n]`, or inside its
//! expressions, as in `[%i + symbol(%n)]`. Either way the dimensions come before the symbols.

use mlirbc_ir::limits::MAX_AFFINE_INPUTS;
use mlirbc_ir::{AffineExpr, AffineExprKind, AffineMap, Attr, AttrKind, Context, Value};
use mlirbc_text::{Operands, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

/// `( operand,* ) ([ operand,* ])?`: `count` inputs in all, of which `dims` stand in parentheses
pub(super) fn parse_inputs(p: &mut Parser<'_>, dims: Option<u32>, count: u32) -> Result<Operands> {
    let start = p.cursor;
    let mut inputs = p.operands_in("(", ")")?;
    if let Some(dims) = dims.filter(|&dims| dims as usize != inputs.len()) {
        return Err(start.expected(format_args!("{dims} operand(s) in parentheses, one for each dimension")));
    }
    if p.at("[") {
        inputs.extend(p.operands_in("[", "]")?);
    }
    if inputs.len() != count as usize {
        return Err(start.expected(format_args!("{count} operand(s), one for each dimension and symbol")));
    }
    Ok(inputs)
}

/// The dimensions and the symbols, if there are that many of each.
fn split(inputs: &[Value], dims: u32, symbols: u32) -> Option<(&[Value], &[Value])> {
    inputs.split_at_checked(dims as usize).filter(|(_, rest)| rest.len() == symbols as usize)
}

/// `#map(%i)[%n]`, for a map or a set
pub(super) fn print_applied(p: &mut Printer<'_>, attr: Attr, inputs: &[Value]) -> Printed {
    let (dims, symbols) = match p.ctx[attr] {
        AttrKind::AffineMap(map) => split(inputs, map.dims, map.symbols)?,
        AttrKind::IntegerSet(set) => split(inputs, set.dims, set.symbols)?,
        _ => return None,
    };
    p.attribute(attr);
    p.between("(", ")", |p| p.values(dims));
    if !symbols.is_empty() {
        p.between("[", "]", |p| p.values(symbols));
    }
    Some(())
}

/// A parsed map whose expressions name values.
#[derive(Default)]
pub(super) struct InlineMap {
    pub(super) dims: Operands,
    pub(super) symbols: Operands,
    pub(super) results: SmallVec<AffineExpr, 8>,
}

impl InlineMap {
    /// `open expression,* close`
    pub(super) fn parse(p: &mut Parser<'_>, open: &str, close: &str) -> Result<Self> {
        let mut map = Self::default();
        p.delimited(open, close, |p| map.parse_result(p))?;
        Ok(map)
    }

    /// An expression, added to the results. A value stays what it was at its first mention.
    pub(super) fn parse_result(&mut self, p: &mut Parser<'_>) -> Result<()> {
        // Finding a value takes a search, so there is a limit. Past it the rest is only skipped.
        const MOST: usize = MAX_AFFINE_INPUTS as usize;
        let result = p.affine_expr_of_values(|operand, as_symbol| {
            if self.dims.len().max(self.symbols.len()) > MOST {
                return AffineExprKind::Constant(0);
            }
            let among = |known: &Operands| known.iter().position(|known| known.is_same_as(operand));
            match (among(&self.dims), among(&self.symbols)) {
                (Some(position), _) => AffineExprKind::Dim(position as u32),
                (_, Some(position)) => AffineExprKind::Symbol(position as u32),
                _ if as_symbol => {
                    self.symbols.push(operand);
                    AffineExprKind::Symbol(self.symbols.len() as u32 - 1)
                }
                _ => {
                    self.dims.push(operand);
                    AffineExprKind::Dim(self.dims.len() as u32 - 1)
                }
            }
        })?;
        if self.dims.len().max(self.symbols.len()) > MOST {
            return Err(p.error(format!("these are more dimensions or symbols than the limit of {MOST}")));
        }
        self.results.push(result);
        Ok(())
    }

    pub(super) fn attribute(&self, ctx: &mut Context) -> Attr {
        map_attribute(ctx, self.dims.len(), self.symbols.len(), &self.results)
    }

    pub(super) fn operands(&self) -> Operands {
        self.dims.iter().chain(&self.symbols).copied().collect()
    }
}

pub(super) fn map_attribute(ctx: &mut Context, dims: usize, symbols: usize, results: &[AffineExpr]) -> Attr {
    let map = AffineMap { dims: dims as u32, symbols: symbols as u32, results: ctx.list(results) };
    ctx.attr(AttrKind::AffineMap(map))
}

/// `%i + 1, symbol(%n)`: some `results` of a map, with its inputs in place
pub(super) fn print_inline(p: &mut Printer<'_>, map: AffineMap, results: &[AffineExpr], inputs: &[Value]) -> Printed {
    let (dims, symbols) = split(inputs, map.dims, map.symbols)?;
    p.try_comma_separated(results, |p, &result| p.affine_expr_of_values(result, dims, symbols))
}

/// `[%i + 1, symbol(%n)]`
pub(super) fn print_subscripts(p: &mut Printer<'_>, map: AffineMap, inputs: &[Value]) -> Printed {
    p.between("[", "]", |p| print_inline(p, map, &p.ctx[map.results], inputs))
}
