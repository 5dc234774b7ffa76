//! The `spirv` dialect. ODS has none of its types, so `spirv.table` defines them.

mod memory;
mod structure;
mod types;

use mlirbc_ir::{Attr, AttrKind, Context, Type, TypeKind};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, Namer, OpState, Parser, Printed, Printer, Result};

use crate::common::cases;
use crate::common::constants::{Word, name_boolean};
use crate::common::parameters::types_at;

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "spirv",
    hooks: &[
        ("func", Hook::Op(structure::parse_function, structure::print_function)),
        ("GlobalVariable", Hook::Op(structure::parse_global, structure::print_global)),
        ("SpecConstant", Hook::Op(structure::parse_spec_constant, structure::print_spec_constant)),
        ("SpecConstantOperation", Hook::Op(structure::parse_wrapper, structure::print_wrapper)),
        ("Load", Hook::Op(memory::parse_load, memory::print_load)),
        ("Store", Hook::Op(memory::parse_store, memory::print_store)),
        ("CopyMemory", Hook::Op(memory::parse_copy, memory::print_copy)),
        ("VariableType", Hook::Directive(memory::parse_variable_type, memory::print_variable_type)),
        ("ConstantType", Hook::Directive(parse_constant_type, print_constant_type)),
        ("Control", Hook::Directive(parse_control, print_control)),
        ("ImageOperands", Hook::Directive(parse_image_operands, print_image_operands)),
        ("Items", Hook::Directive(parse_items::<false>, print_items::<false>)),
        ("TrailingItems", Hook::Directive(parse_items::<true>, print_items::<true>)),
        ("Count", Hook::Parameters(types::parse_count, types::print_count)),
        ("Device", Hook::Parameters(types::parse_device, types::print_device)),
        ("Struct", Hook::Parameters(types::parse_struct, types::print_struct)),
        ("TensorShape", Hook::Parameters(types::parse_tensor_shape, types::print_tensor_shape)),
        ("ImageType", Hook::Transform(types_at::<0>)),
        ("PointeeType", Hook::Transform(types_at::<0>)),
        ("FirstMember", Hook::Transform(|ctx, ty| Some([types::component(ctx, ty, 0)?].into_iter().collect()))),
        ("CompositeExtract", Hook::Infer(infer_component)),
        ("Constant", Hook::Names(name_constant)),
        ("mlir.addressof", Hook::Names(name_address)),
    ],
};

/// The type of a constant, if its value gives it.
fn type_of_value(ctx: &Context, value: Attr) -> Option<Type> {
    ctx[value].ty().filter(|&ty| ty != Type::NONE && !ctx[ty].is_tensor())
}

/// `(: type)?`, which is there if the value does not give it
fn parse_constant_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let ty = match arguments.parsed_property(p, op, 0).and_then(|value| type_of_value(p.ctx, value)) {
        Some(ty) if !p.at(":") => ty,
        _ => p.colon_type()?,
    };
    arguments.set_types(op, 1, &[ty]);
    Ok(())
}

fn print_constant_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let ty = *arguments.types(op, 1).first()?;
    if type_of_value(op.ctx, arguments.property(op, 0)?) != Some(ty) {
        p.colon_type(ty);
    }
    Some(())
}

/// `(control ( flags ))?`
fn parse_control(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if p.eat("control") {
        return p.between("(", ")", |p| cases::parse_directive(p, op, arguments));
    }
    let none = cases::wrap(p, &cases::attribute_name(op, arguments, 0)?, 0);
    arguments.set_property(op, 0, none);
    Ok(())
}

fn print_control(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let control = arguments.property(op, 0)?;
    if cases::unwrap(op.ctx, control)? == 0 {
        return Some(());
    }
    p.between(" control(", ")", |p| cases::print::<false>(p, control))
}

/// `([ "flags" ])?`
fn parse_image_operands(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if p.at("[") { p.between("[", "]", |p| cases::parse_directive(p, op, arguments)) } else { Ok(()) }
}

fn print_image_operands(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    arguments.property(op, 0).map_or(Some(()), |flags| p.between("[", "]", |p| cases::print::<true>(p, flags)))
}

/// An array of symbols or `i32` values without brackets: `item,*`, or `(, item)*` if `TRAILING`
fn parse_items<const TRAILING: bool>(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut items = Vec::new();
    let has_items = if TRAILING { p.eat(",") } else { p.at_attribute() };
    if has_items {
        p.comma_list(|p| p.attribute_of(Some(Type::I32)).map(|item| items.push(item)))?;
    }
    arguments.set_property(op, 0, p.ctx.array(&items));
    Ok(())
}

fn print_items<const TRAILING: bool>(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let items = op.ctx.as_array(arguments.property(op, 0)?)?;
    if TRAILING && !items.is_empty() {
        p.text(", ");
    }
    p.comma_separated(items, |p, &item| p.attribute_without_type(item));
    Some(())
}

fn infer_component(p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
    let component = || {
        let composite = p.body.value_type(*op.operands.first()?);
        let indices = p.ctx.as_integers(p.get(op, "indices")?)?;
        indices.iter().try_fold(composite, |ty, &index| types::component(p.ctx, ty, usize::try_from(index).ok()?))
    };
    let component = component().ok_or_else(|| op.error("the indices name no component of the composite"))?;
    op.result_types.push(component);
    Ok(())
}

/// `%true`, `%cst5_i32`, `%cst_f32`, `%cst_vec_2xi32` or `%cst`
fn name_constant(op: OpView<'_>, namer: &mut Namer) {
    let (&[ty], number) = (op.result_types(), op.integer("value")) else { return };
    if ty == Type::I1 && number.is_some() {
        return name_boolean(op, namer);
    }
    let mut name = Word::default().text("cst");
    if let Some(number) = number {
        name = name.integer(number);
    }
    let name = match op.ctx.shape(ty) {
        Some(&[size, ..]) => {
            name.text("_vec_").integer(size).text(scalar_name(op.ctx, "x", op.ctx.element_or_self(ty)))
        }
        _ => name.text(scalar_name(op.ctx, "_", ty)),
    };
    name.name_result(op, namer);
}

/// The spelling of an integer or float type after a prefix. Nothing for other types.
fn scalar_name(ctx: &Context, prefix: &str, ty: Type) -> String {
    match ctx[ty] {
        TypeKind::Integer { width, signedness } => format!("{prefix}{}{width}", signedness.prefix()),
        TypeKind::Float(kind) => format!("{prefix}{}", kind.name()),
        _ => String::new(),
    }
}

fn name_address(op: OpView<'_>, namer: &mut Namer) {
    if let Some(AttrKind::SymbolRef { root, .. }) = op.get("variable").map(|variable| op.ctx[variable]) {
        Word::default().text(&op.ctx[root]).text("_addr").name_result(op, namer);
    }
}
