//! Calls of functions and intrinsics, and their operand bundles.

use mlirbc_ir::{Attr, AttrKind, Value};
use mlirbc_tables::{OPERAND_SEGMENTS, OpView};
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result};

use super::keywords::{CONVENTION, TAIL_CALL, VARARG};
use crate::common::function::{self, Signature};
use crate::common::successors::{self, Targets};

const BUNDLE_SIZES: &str = "op_bundle_sizes";
const BUNDLE_TAGS: &str = "op_bundle_tags";

/// `([ (string ( typed-operands? )),* ])?`. The op is given the tags. Bundles are like targets without blocks.
fn parse_bundles(p: &mut Parser<'_>, op: &mut OpState) -> Result<Targets> {
    let mut bundles = Targets::default();
    if p.at("[") {
        let tags = p.list_of("[", "]", |p| {
            let tag = p.string()?;
            bundles.parse_operands(p)?;
            Ok(p.ctx.string_attr(tag))
        })?;
        if !tags.is_empty() {
            let tags = p.ctx.array(&tags);
            p.set(op, BUNDLE_TAGS, tags);
        }
    }
    Ok(bundles)
}

/// `prefix[...]`, or nothing if there are no bundles.
fn print_bundles(p: &mut Printer<'_>, op: OpView<'_>, prefix: &str) -> Printed {
    let tags = op.ctx.as_array(op.get(BUNDLE_TAGS).unwrap_or(Attr::EMPTY_ARRAY))?;
    let bundles = op.operand_lists(op.def.operands.len().checked_sub(1)?).filter(|lists| lists.len() == tags.len())?;
    if bundles.is_empty() {
        return Some(());
    }
    p.text(prefix);
    p.between("[", "]", |p| {
        p.try_comma_separated(tags.iter().zip(bundles), |p, (&tag, operands)| {
            p.quoted(op.ctx.as_string(tag)?);
            successors::print_operands(p, operands);
            Some(())
        })
    })
}

pub(super) fn parse_bundles_directive(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let bundles = parse_bundles(p, op)?;
    arguments.set_nested_operands(p, op, 0, &bundles.operands, &bundles.sizes);
    arguments.set_types(op, 1, &bundles.types);
    Ok(())
}

pub(super) fn print_bundles_directive(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    print_bundles(p, op, "")
}

/// The operands of a call before its types are known.
struct Call {
    /// The arguments, after the pointer to the callee if there is one.
    operands: Operands,
    indirect: bool,
}

impl Call {
    /// `(@name | operand) ( operand,* )`
    fn parse(p: &mut Parser<'_>, op: &mut OpState) -> Result<Self> {
        let mut call = Self { operands: Operands::new(), indirect: p.at("%") };
        if call.indirect {
            call.operands.push(p.operand()?);
        } else {
            let name = p.symbol_name()?;
            let callee = p.ctx.symbol_ref(name);
            p.set(op, "callee", callee);
        }
        call.operands.extend(p.operands_in("(", ")")?);
        Ok(call)
    }

    /// `bundles attr-dict : (pointer-type ,)? signature`. `forwarded` is what the op passes to its successors.
    fn parse_rest(&self, p: &mut Parser<'_>, op: &mut OpState, forwarded: &Targets) -> Result<()> {
        let bundles = parse_bundles(p, op)?;
        p.attr_dict(op)?;
        p.expect(":")?;
        let pointer = if self.indirect { Some(p.ty()?) } else { None };
        if self.indirect {
            p.expect(",")?;
        }
        let signature = Signature::parse(p, false)?;
        let mut types = signature.input_types();
        types.splice(..0, pointer);
        p.resolve_each(op, &self.operands, &types)?;
        p.resolve_each(op, &forwarded.operands, &forwarded.types)?;
        p.resolve_each(op, &bundles.operands, &bundles.types)?;
        op.result_types.extend(signature.result_types());
        signature.set_attributes(p, op);
        let segments = [self.operands.len()].into_iter().chain(forwarded.sizes.iter().copied());
        p.set_sizes(op, OPERAND_SEGMENTS, segments.chain([bundles.operands.len()]));
        p.set_sizes(op, BUNDLE_SIZES, bundles.sizes);
        Ok(())
    }
}

/// The pointer to the callee, unless the call names it, and the arguments.
type Callee<'a> = (Option<Value>, &'a [Value]);

/// ` callee(arguments)`
fn print_callee<'a>(p: &mut Printer<'_>, op: OpView<'a>) -> Option<Callee<'a>> {
    let mut arguments = op.operand_group(0);
    let mut pointer = None;
    p.text(" ");
    match op.get("callee").map(|callee| op.ctx[callee]) {
        Some(AttrKind::SymbolRef { root, nested }) if op.ctx[nested].is_empty() => p.symbol_name(&op.ctx[root]),
        Some(_) => return None,
        None => {
            pointer = arguments.split_off_first().copied();
            p.value(pointer?);
        }
    }
    p.between("(", ")", |p| p.values(arguments));
    Some((pointer, arguments))
}

/// What [`Call::parse_rest`] reads. `spelled` names the properties that came before.
fn print_rest(p: &mut Printer<'_>, op: OpView<'_>, (pointer, arguments): Callee<'_>, spelled: &[&str]) -> Printed {
    print_bundles(p, op, " ")?;
    let mut elided = smallvec::SmallVec::<&str, 12>::from(spelled);
    elided.extend([OPERAND_SEGMENTS, BUNDLE_SIZES, BUNDLE_TAGS, "arg_attrs", "res_attrs"]);
    elided.extend(p.is_default(op, "fastmathFlags").then_some("fastmathFlags"));
    p.attr_dict(op, &elided);
    p.text(" : ");
    if let Some(pointer) = pointer {
        p.ty(op.body.value_type(pointer));
        p.text(", ");
    }
    function::print_call_signature(p, op, arguments)
}

/// `convention? tail-call? call vararg? rest`
pub(super) fn parse_call(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    if !p.peek_word().is_empty() {
        CONVENTION.parse(p, op);
        TAIL_CALL.parse(p, op);
    }
    let call = Call::parse(p, op)?;
    VARARG.parse(p, op)?;
    call.parse_rest(p, op, &Targets::default())
}

pub(super) fn print_call(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    CONVENTION.print_if_set(p, op)?;
    TAIL_CALL.print_if_set(p, op)?;
    let callee = print_callee(p, op)?;
    VARARG.print(p, op);
    print_rest(p, op, callee, &["CConv", "TailCallKind", "callee", "var_callee_type"])
}

/// `convention? call to destination unwind destination vararg? rest`
pub(super) fn parse_invoke(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    CONVENTION.parse(p, op);
    let call = Call::parse(p, op)?;
    let mut forwarded = Targets::default();
    for keyword in ["to", "unwind"] {
        p.expect(keyword)?;
        forwarded.parse_next(p)?;
    }
    op.successors.extend_from_slice(&forwarded.blocks);
    VARARG.parse(p, op)?;
    call.parse_rest(p, op, &forwarded)
}

pub(super) fn print_invoke(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    CONVENTION.print_if_set(p, op)?;
    let callee = print_callee(p, op)?;
    for (position, keyword) in [" to ", " unwind "].into_iter().enumerate() {
        p.text(keyword);
        successors::print_target(p, *op.successors().get(position)?, op.operand_group(1 + position));
    }
    VARARG.print(p, op);
    print_rest(p, op, callee, &["CConv", "callee", "var_callee_type"])
}

/// `string ( operand,* ) rest`
pub(super) fn parse_intrinsic(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    p.property(op, "intrin")?;
    Call { operands: p.operands_in("(", ")")?, indirect: false }.parse_rest(p, op, &Targets::default())
}

pub(super) fn print_intrinsic(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let arguments = op.operand_group(0);
    p.text(" ");
    p.property(op, "intrin")?;
    p.between("(", ")", |p| p.values(arguments));
    print_rest(p, op, (None, arguments), &["intrin"])
}
