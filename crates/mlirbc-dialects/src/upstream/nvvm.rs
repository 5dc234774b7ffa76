//! The `nvvm` dialect.

use mlirbc_ir::{Attr, Context, FloatKind, Type, TypeKind};
use mlirbc_tables::{AttrClass, OPERAND_SEGMENTS, OpDef, OpView, Profile, PropertyDef, Term};
use mlirbc_text::{Hook, HookSet, OpState, Parser, Printed, Printer, Result};

use crate::common::cases;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "nvvm",
    hooks: &[
        ("mma", Hook::Op(parse_multiply, |p, op| print_multiply(p, op, ""))),
        ("mma.ordered", Hook::Op(parse_ordered_multiply, |p, op| print_multiply(p, op, ""))),
        ("mma.sync", Hook::Op(parse_multiply, |p, op| print_multiply(p, op, " "))),
    ],
};

/// One pair of brackets: its keyword, the first operand group in it, and the types of all its
/// groups. A matrix is one variadic group, whose type is spelled at the end.
struct Bracket(&'static str, &'static str, &'static [Type]);

const SCALE: &[Type] = &[Type::I32, Type::I16, Type::I16];
const BRACKETS: [Bracket; 7] = [
    Bracket("A", "operandA", &[]),
    Bracket("B", "operandB", &[]),
    Bracket("C", "operandC", &[]),
    Bracket("sparseMetadata", "sparseMetadata", &[Type::I32]),
    Bracket("selector", "sparsitySelector", &[Type::I32]),
    Bracket("scaleA", "scaleAData", SCALE),
    Bracket("scaleB", "scaleBData", SCALE),
];
const MATRICES: usize = 3;
/// The properties that say what the elements of the first two matrices are.
const ELEMENT_TYPES: [&str; 2] = ["multiplicandAPtxType", "multiplicandBPtxType"];

fn brackets_of(def: &OpDef) -> Vec<&'static Bracket> {
    BRACKETS.iter().filter(|Bracket(_, first, _)| def.slot(first).is_some()).collect()
}

/// The value of `nvvm.MMATypes` that the type of a matrix's registers implies.
fn implied_elements(ctx: &Context, profile: &Profile, register: Type) -> Option<u64> {
    let case = match (ctx[ctx.element_or_self(register)], ctx.shape(register)) {
        (TypeKind::Float(FloatKind::F16), None | Some([2])) => "f16",
        (TypeKind::Float(FloatKind::F32), None) => "tf32",
        (TypeKind::Float(FloatKind::F64), None) => "f64",
        _ => return None,
    };
    profile.enumeration("nvvm.MMATypes")?.value_of(case.as_bytes())
}

/// The keyword and the property of each clause in the table's `with clauses` line, which later producers have.
fn clauses(def: &OpDef) -> impl Iterator<Item = (&str, &PropertyDef)> {
    def.data.get("clauses").unwrap_or_default().iter().filter_map(|clause| {
        let Term::List(words) = clause else { return None };
        Some((words.first()?.as_word()?, def.property(words.get(1)?.as_word()?)?))
    })
}

/// `(keyword (= (case | attribute))?),*`
fn parse_clauses(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let def = op.shared_def().unwrap_or_default();
    if !clauses(&def).any(|(keyword, _)| p.at(keyword)) {
        return Ok(());
    }
    p.comma_list(|p| {
        let (_, property) = clauses(&def).find(|(keyword, _)| p.eat(keyword)).ok_or_else(|| p.expected("a clause"))?;
        let value = match &property.class {
            AttrClass::Dialect(name) => {
                p.expect("=")?;
                if p.peek_word().is_empty() { p.stripped_attribute(name, None) } else { cases::parse(p, name) }?
            }
            _ => Attr::UNIT,
        };
        p.set(op, &property.name, value);
        Ok(())
    })
}

/// Prints the clauses of the properties that are not `elided` yet, and adds them to those.
fn print_clauses<'a>(p: &mut Printer<'_>, op: OpView<'a>, elided: &mut Vec<&'a str>) -> Printed {
    let mut separator = " ";
    for (keyword, PropertyDef { name, .. }) in clauses(op.def) {
        let Some(value) = op.get(name).filter(|_| !elided.contains(&name.as_str())) else { continue };
        p.text(std::mem::replace(&mut separator, ", "));
        p.text(keyword);
        if value != Attr::UNIT {
            p.text(" = ");
            cases::print::<false>(p, value).or_else(|| p.property(op, name))?;
        }
        elided.push(name);
    }
    Some(())
}

/// `(keyword [ operands ])+ clauses attr-dict : ( type, type, type ) -> type`
fn parse_multiply(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let mut lists = Vec::new();
    for &Bracket(keyword, _, types) in op.def().map(brackets_of).unwrap_or_default() {
        p.expect(keyword)?;
        lists.push((p.operands_in("[", "]")?, types));
    }
    parse_clauses(p, op)?;
    p.attr_dict(op)?;
    p.expect(":")?;
    let (registers, results) = p.signature()?;
    if registers.len() != MATRICES {
        return Err(op.error("expected one type for each of the three matrices"));
    }
    let mut sizes = Vec::new();
    for ((operands, _), &register) in lists.iter().zip(&registers) {
        p.resolve_as(op, operands, register)?;
        sizes.push(operands.len());
    }
    for (operands, types) in lists.iter().skip(MATRICES) {
        p.resolve_each(op, operands, types)?;
        sizes.extend(types.iter().map(|_| 1));
    }
    p.set_operand_segments(op, &sizes);
    op.result_types.extend(results);
    for (name, register) in ELEMENT_TYPES.into_iter().zip(registers) {
        if p.get(op, name).is_none() {
            let value = implied_elements(p.ctx, &p.grammar.profile, register);
            let value = value.ok_or_else(|| op.error(format!("'{name}' must be given for this type")))?;
            let value = cases::wrap(p, "nvvm.mma_type", value);
            p.set(op, name, value);
        }
    }
    Ok(())
}

fn parse_ordered_multiply(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    p.set(op, "orderedMetadata", Attr::UNIT);
    parse_multiply(p, op)
}

fn print_multiply(p: &mut Printer<'_>, op: OpView<'_>, after_bracket: &str) -> Printed {
    let (mut operands, mut registers) = (op.operands(), Vec::new());
    for &Bracket(keyword, first, types) in brackets_of(op.def) {
        let list = operands.split_off(..types.len().max(op.operands_named(first).len()))?;
        if types.is_empty() {
            let register = op.operand_type(first)?;
            if op.types_of(list).any(|ty| ty != register) {
                return None;
            }
            registers.push(register);
        }
        p.text(" ");
        p.text(keyword);
        p.between("[", "]", |p| p.values(list));
        p.text(after_bracket);
    }
    let is_implied = |&(name, &register): &(&str, &Type)| {
        op.get(name).and_then(|given| cases::unwrap(op.ctx, given))
            == implied_elements(op.ctx, &p.grammar.profile, register)
    };
    let implied = ELEMENT_TYPES.into_iter().zip(&registers).filter(is_implied).map(|(name, _)| name);
    let mut elided: Vec<&str> = implied.chain([OPERAND_SEGMENTS]).collect();
    print_clauses(p, op, &mut elided)?;
    p.attr_dict(op, &elided);
    p.text(" : ");
    p.functional_type(registers, op.result_types());
    Some(())
}
