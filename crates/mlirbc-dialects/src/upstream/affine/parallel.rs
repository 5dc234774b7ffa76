//! `affine.parallel`. The bounds of all its dimensions share one map for each end, and a list of
//! group sizes says how many results belong to each dimension.

use std::iter::repeat_n;

use mlirbc_ir::{AffineExpr, AffineExprKind, Attr, Type, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Operand, Parser, Printed, Printer, Result};
use smallvec::SmallVec;

use super::operands::{self, InlineMap, map_attribute};
use crate::common::regions;

const REDUCTION_ENUM: &str = "arith.AtomicRMWKind";

/// One end of the ranges.
struct Bounds {
    /// What stands before it.
    token: &'static str,
    /// The keyword around a group of several results.
    extreme: &'static str,
    map: &'static str,
    groups: &'static str,
}

const LOWER: Bounds = Bounds { token: "=", extreme: "max", map: "lowerBoundsMap", groups: "lowerBoundsGroups" };
const UPPER: Bounds = Bounds { token: "to", extreme: "min", map: "upperBoundsMap", groups: "upperBoundsGroups" };

type Integers = SmallVec<i64, 8>;
type Expressions = SmallVec<AffineExpr, 8>;

/// The distinct values that stand for the dimensions, or for the symbols, of a shared map.
struct Inputs {
    values: SmallVec<Value, 8>,
    expression: fn(u32) -> AffineExprKind,
}

impl Inputs {
    /// What stands for each of some operands in the shared map.
    fn share(&mut self, p: &mut Parser<'_>, operands: &[Operand]) -> Result<Expressions> {
        let mut share = |&operand: &Operand| {
            let value = p.value(operand, Type::INDEX)?;
            let position = self.values.iter().position(|&known| known == value).unwrap_or_else(|| {
                self.values.push(value);
                self.values.len() - 1
            });
            Ok(p.ctx.affine_expr((self.expression)(position as u32)))
        };
        operands.iter().map(&mut share).collect()
    }
}

impl Bounds {
    /// `token ( (expression | extreme ( inline-map )),* )`
    fn parse(&self, p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
        let [mut dims, mut symbols] = [AffineExprKind::Dim, AffineExprKind::Symbol]
            .map(|expression| Inputs { values: SmallVec::new(), expression });
        let (mut results, mut sizes, rules) = (Expressions::new(), Integers::new(), p.switches().affine);
        p.expect(self.token)?;
        p.delimited("(", ")", |p| {
            let group = self.parse_group(p)?;
            let (dims, symbols) = (dims.share(p, &group.dims)?, symbols.share(p, &group.symbols)?);
            results.extend(group.results.iter().map(|&result| p.ctx.affine_substitute(rules, result, &dims, &symbols)));
            sizes.push(group.results.len() as i64);
            Ok(())
        })?;
        op.operands.extend(dims.values.iter().chain(&symbols.values));
        let map = map_attribute(p.ctx, dims.values.len(), symbols.values.len(), &results);
        p.set(op, self.map, map);
        let ty = p.ctx.tensor(&[sizes.len() as i64], Type::I32);
        let sizes = p.ctx.dense_integers(ty, &sizes).ok_or_else(|| op.error("there are too many bounds"))?;
        p.set(op, self.groups, sizes);
        Ok(())
    }

    fn parse_group(&self, p: &mut Parser<'_>) -> Result<InlineMap> {
        if p.eat(self.extreme) {
            return InlineMap::parse(p, "(", ")");
        }
        let mut group = InlineMap::default();
        group.parse_result(p)?;
        Ok(group)
    }

    /// Takes its inputs from the front of `rest`.
    fn print(&self, p: &mut Printer<'_>, op: OpView<'_>, rest: &mut &[Value]) -> Printed {
        let map = op.ctx.as_affine_map(op.get(self.map)?)?;
        let inputs = rest.split_off(..map.dims as usize + map.symbols as usize)?;
        let mut results = &op.ctx[map.results];
        p.between(" ", " (", |p| p.text(self.token));
        p.try_comma_separated(op.integers(self.groups)?, |p, size| {
            let group = results.split_off(..usize::try_from(size).ok()?)?;
            if size == 1 {
                return operands::print_inline(p, map, group, inputs);
            }
            p.text(self.extreme);
            p.between("(", ")", |p| operands::print_inline(p, map, group, inputs))
        })?;
        p.text(")");
        results.is_empty().then_some(())
    }
}

/// `(step ( constant-expression,* ))?`
fn parse_steps(p: &mut Parser<'_>, rank: usize) -> Result<Attr> {
    let mut steps = Integers::from_iter(std::iter::repeat_n(1, rank));
    if p.eat("step") {
        let start = p.cursor;
        let constant = |kind| if let AffineExprKind::Constant(step) = kind { Some(step) } else { None };
        let results = InlineMap::parse(p, "(", ")")?.results;
        let constants: Option<_> = results.iter().map(|&result| constant(p.ctx[result])).collect();
        steps = constants.ok_or_else(|| start.error("steps must be constant integers"))?;
    }
    Ok(p.ctx.integer_array(Type::I64, &steps))
}

/// `induction-variables bounds bounds steps (reduce ( string,+ ))? (-> result-types)? body attr-dict`
pub(super) fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let variables = regions::parse_induction_variables(p)?;
    LOWER.parse(p, op)?;
    UPPER.parse(p, op)?;
    let steps = parse_steps(p, variables.len())?;
    p.set(op, "steps", steps);
    let reductions = if p.eat("reduce") {
        p.list_of("(", ")", |p| p.enum_case(REDUCTION_ENUM).map(|kind| kind as i64))?
    } else {
        Integers::new()
    };
    let reductions = p.ctx.integer_array(Type::I64, &reductions);
    p.set(op, "reductions", reductions);
    op.result_types.extend(p.optional_arrow_types()?);
    regions::parse_body(p, op, &variables)?;
    p.attr_dict(op)
}

pub(super) fn print(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let (region, steps, reductions) = (*op.regions().first()?, op.integers("steps")?, op.integers("reductions")?);
    let mut rest = op.operands();
    regions::print_induction_variables(p, regions::arguments_of(op, region, repeat_n(Type::INDEX, steps.len()))?);
    LOWER.print(p, op, &mut rest)?;
    UPPER.print(p, op, &mut rest).filter(|()| rest.is_empty())?;
    if steps.iter().any(|&step| step != 1) {
        p.between(" step (", ")", |p| p.integers(&steps));
    }
    if !reductions.is_empty() {
        let print_kind =
            |p: &mut Printer<'_>, kind| p.between("\"", "\"", |p| p.enum_case(REDUCTION_ENUM, kind as u64));
        p.between(" reduce (", ")", |p| p.try_comma_separated(reductions, print_kind))?;
    }
    regions::print_result_tuple(p, op.result_types());
    regions::print_body(p, op, region);
    p.attr_dict(op, &[LOWER.map, LOWER.groups, UPPER.map, UPPER.groups, "steps", "reductions"]);
    Some(())
}
