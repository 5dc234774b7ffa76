//! Ops that spell a pointer as its storage class and its pointee.

use mlirbc_ir::{Attr, Context, Type, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operand, Parser, Printed, Printer, Result};

use crate::common::cases;
use crate::common::parameters::wrapped_type;

const POINTER: &str = "spirv.ptr";
const STORAGE_CLASS: &str = "spirv.StorageClass";

/// The properties that hold the flags and the alignment of one access.
type Access = [&'static str; 2];
const ACCESS: Access = ["memory_access", "alignment"];
const SOURCE_ACCESS: Access = ["source_memory_access", "source_alignment"];

/// A pointer whose pointee is spelled later.
struct Pointer {
    storage_class: u64,
    operand: Operand,
}

impl Pointer {
    /// `"class" operand`
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        Ok(Self { storage_class: p.enum_case(STORAGE_CLASS)?, operand: p.operand()? })
    }

    fn resolve(self, p: &mut Parser<'_>, op: &mut OpState, pointee: Type) -> Result<()> {
        let parameters = [p.ctx.type_attr(pointee), p.ctx.integer(Type::I64, self.storage_class as i64)];
        let ty = p.ctx.dialect_type(POINTER, &parameters.map(Some));
        p.resolve(op, self.operand, ty)
    }
}

fn storage_class(ctx: &Context, pointer: Type) -> Option<u64> {
    ctx.as_unsigned((*ctx.type_parameters(pointer, POINTER)?.get(1)?)?)
}

/// Prints ` "class" %pointer`, and gives the pointee.
fn print_pointer(p: &mut Printer<'_>, pointer: Value) -> Option<Type> {
    let ty = p.body.value_type(pointer);
    let class = storage_class(p.ctx, ty)?;
    p.between(" \"", "\" ", |p| p.enum_case(STORAGE_CLASS, class))?;
    p.value(pointer);
    wrapped_type(p.ctx, POINTER, ty)
}

/// `([ "flags" (, alignment)? ])?`
fn parse_access(p: &mut Parser<'_>, op: &mut OpState, [flags, alignment]: Access) -> Result<()> {
    if !p.eat("[") {
        return Ok(());
    }
    let value = cases::parse(p, "spirv.memory_access")?;
    p.set(op, flags, value);
    if p.eat(",") {
        p.property(op, alignment)?;
    }
    p.expect("]")
}

fn print_access(p: &mut Printer<'_>, op: OpView<'_>, [flags, alignment]: Access) -> Printed {
    let Some(flags) = op.get(flags) else { return op.get(alignment).is_none().then_some(()) };
    p.between(" [", "]", |p| {
        cases::print::<true>(p, flags)?;
        if op.get(alignment).is_some() {
            p.text(", ");
            p.property(op, alignment)?;
        }
        Some(())
    })
}

/// `pointer access attr-dict : type`
pub(super) fn parse_load(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let pointer = Pointer::parse(p)?;
    parse_access(p, op, ACCESS)?;
    p.attr_dict(op)?;
    let ty = p.colon_type()?;
    op.result_types.push(ty);
    pointer.resolve(p, op, ty)
}

pub(super) fn print_load(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let ty = print_pointer(p, op.operand("ptr")?).filter(|&ty| op.result_types() == [ty])?;
    print_access(p, op, ACCESS)?;
    p.attr_dict(op, &ACCESS);
    p.colon_type(ty);
    Some(())
}

/// `pointer , operand access : type attr-dict`
pub(super) fn parse_store(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let pointer = Pointer::parse(p)?;
    p.expect(",")?;
    let value = p.operand()?;
    if op.def().is_some_and(|def| def.property(ACCESS[0]).is_some()) {
        parse_access(p, op, ACCESS)?;
    }
    let ty = p.colon_type()?;
    p.attr_dict(op)?;
    pointer.resolve(p, op, ty)?;
    p.resolve(op, value, ty)
}

pub(super) fn print_store(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let ty = print_pointer(p, op.operand("ptr")?).filter(|&ty| op.operand_type("value") == Some(ty))?;
    p.text(", ");
    p.value(op.operand("value")?);
    print_access(p, op, ACCESS)?;
    p.colon_type(ty);
    p.attr_dict(op, &ACCESS);
    Some(())
}

/// `pointer , pointer access (, access)? attr-dict : type attr-dict`
pub(super) fn parse_copy(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let target = Pointer::parse(p)?;
    p.expect(",")?;
    let source = Pointer::parse(p)?;
    parse_access(p, op, ACCESS)?;
    if p.eat(",") {
        parse_access(p, op, SOURCE_ACCESS)?;
    }
    p.attr_dict(op)?;
    let ty = p.colon_type()?;
    p.attr_dict(op)?;
    target.resolve(p, op, ty)?;
    source.resolve(p, op, ty)
}

pub(super) fn print_copy(p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
    let ty = p.between(" ", ", ", |p| print_pointer(p, op.operand("target")?))?;
    print_pointer(p, op.operand("source")?).filter(|&other| other == ty)?;
    print_access(p, op, ACCESS)?;
    p.text(", ");
    print_access(p, op, SOURCE_ACCESS)?;
    p.attr_dict(op, [ACCESS, SOURCE_ACCESS].as_flattened());
    p.colon_type(ty);
    Some(())
}

/// A pointer type, whose storage class is also a property.
pub(super) fn parse_variable_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let start = p.cursor;
    let ty = p.ty()?;
    let class = storage_class(p.ctx, ty).ok_or_else(|| start.expected("a '!spirv.ptr'"))?;
    let class: Attr = cases::wrap(p, "spirv.storage_class", class);
    arguments.set_types(op, 0, &[ty]);
    arguments.set_property(op, 1, class);
    Ok(())
}

pub(super) fn print_variable_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let ty = *arguments.types(op, 0).first()?;
    (storage_class(op.ctx, ty)? == cases::unwrap(op.ctx, arguments.property(op, 1)?)?).then(|| p.ty(ty))
}
