//! The `nvvm` dialect.

use mlirbc_ir::{Context, FloatKind, Type, TypeKind};
use mlirbc_tables::{Arity, OPERAND_SEGMENTS, OpView};
use mlirbc_text::{Hook, HookSet, OpState, Parser, Printed, Printer, Result};

use crate::common::cases;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "nvvm",
    hooks: &[
        ("mma.sync", Hook::Op(parse_multiply, |p, op| print_multiply(p, op, " "))),
        ("mma.sp.sync", Hook::Op(parse_multiply, |p, op| print_multiply(p, op, ""))),
    ],
};

/// The keyword of each operand group. The first three are matrices, and the rest `i32` values.
const GROUPS: [&str; 5] = ["A", "B", "C", "sparseMetadata", "selector"];
const MATRICES: usize = 3;
/// The properties that say what the elements of the first two matrices are.
const ELEMENT_TYPES: [&str; 2] = ["multiplicandAPtxType", "multiplicandBPtxType"];

/// The case of `nvvm.MMATypes` that the type of a matrix's registers implies.
fn implied_elements(ctx: &Context, register: Type) -> Option<&'static str> {
    match (ctx[ctx.element_or_self(register)], ctx.shape(register)) {
        (TypeKind::Float(FloatKind::F16), None | Some([2])) => Some("f16"),
        (TypeKind::Float(FloatKind::F32), None) => Some("tf32"),
        (TypeKind::Float(FloatKind::F64), None) => Some("f64"),
        _ => None,
    }
}

/// `(keyword [ operands ])+ attr-dict : ( type, type, type ) -> type`
fn parse_multiply(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let count = op.def().map_or(0, |def| def.operands.len());
    let group = |keyword: &&str| p.expect(keyword).and_then(|()| p.operands_in("[", "]"));
    let groups: Vec<_> = GROUPS.iter().take(count).map(group).collect::<Result<_>>()?;
    p.attr_dict(op)?;
    p.expect(":")?;
    let (types, results) = p.signature()?;
    if types.len() != MATRICES {
        return Err(op.error("expected one type for each of the three matrices"));
    }
    for (position, operands) in groups.iter().enumerate() {
        p.resolve_as(op, operands, types.get(position).copied().unwrap_or(Type::I32))?;
    }
    for (name, &register) in
        ELEMENT_TYPES.into_iter().zip(&types).filter(|(name, _)| p.get(op, name).is_none()).collect::<Vec<_>>()
    {
        let cases = p.grammar.profile.enumeration("nvvm.MMATypes");
        let value = implied_elements(p.ctx, register).and_then(|case| cases?.value_of(case.as_bytes()));
        let value = value.ok_or_else(|| op.error(format!("'{name}' must be given for this type")))?;
        let value = cases::wrap(p, "nvvm.mma_type", value);
        p.set(op, name, value);
    }
    p.set_operand_segments(op, &groups.iter().map(|operands| operands.len()).collect::<Vec<_>>());
    op.result_types.extend(results);
    Ok(())
}

fn print_multiply(p: &mut Printer<'_>, op: OpView<'_>, after_group: &str) -> Printed {
    for (position, keyword) in GROUPS.iter().enumerate().take(op.def.operands.len()) {
        p.between(" ", "[", |p| p.text(keyword));
        p.between("", "]", |p| p.values(op.operand_group(position)));
        p.text(after_group);
    }
    let matrices = op.def.operands.iter().enumerate().filter(|(_, group)| group.arity == Arity::Variadic);
    let register = |(position, _)| Some(op.body.value_type(*op.operand_group(position).first()?));
    let types: Vec<Type> = matrices.map(register).collect::<Option<_>>()?;
    let cases = p.grammar.profile.enumeration("nvvm.MMATypes")?;
    let is_implied = |(name, register): &(&str, &Type)| {
        let given = op.get(name).and_then(|given| cases::unwrap(op.ctx, given));
        implied_elements(op.ctx, **register).is_some_and(|case| cases.value_of(case.as_bytes()) == given)
    };
    let implied = ELEMENT_TYPES.into_iter().zip(&types).filter(is_implied).map(|(name, _)| name);
    p.attr_dict(op, &implied.chain([OPERAND_SEGMENTS]).collect::<Vec<_>>());
    p.text(" : ");
    p.functional_type(types, op.result_types());
    Some(())
}
