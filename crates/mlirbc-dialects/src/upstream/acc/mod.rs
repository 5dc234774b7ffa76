//! The `acc` dialect.

mod devices;

use mlirbc_ir::{Attr, AttrKind, Context, Type};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, RegionStyle, Result};

use self::devices::{parse_device, parse_keyword_devices, print_device, print_keyword_devices};
use crate::common::cases;

macro_rules! clause {
    ($clause:ident) => {
        Hook::Directive(
            |p, op, arguments| devices::$clause.parse(p, op, arguments),
            |p, op, arguments| devices::$clause.print(p, op, arguments),
        )
    };
}

const KEYWORD_OR_OPERANDS: Hook = Hook::Directive(parse_keyword_or_operands, print_keyword_or_operands);

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "acc",
    hooks: &[
        ("AccVar", Hook::Directive(parse_device_variable, print_device_variable)),
        ("BindName", Hook::Directive(parse_bindings, print_bindings)),
        ("CombinedConstructsLoop", Hook::Directive(parse_combined, print_combined)),
        ("DeviceTypeArrayAttr", Hook::Directive(parse_devices, print_devices)),
        ("DeviceTypeOperands", clause!(SINGLE)),
        ("DeviceTypeOperandsWithKeywordOnly", clause!(SINGLE_OR_KEYWORD)),
        ("DeviceTypeOperandsWithSegment", clause!(GROUPS)),
        ("GangClause", clause!(GANG)),
        ("LoopControl", Hook::Directive(parse_control, print_control)),
        ("NumGangs", clause!(GROUPS)),
        ("OperandWithKeywordOnly", KEYWORD_OR_OPERANDS),
        ("OperandsWithKeywordOnly", KEYWORD_OR_OPERANDS),
        (
            "RecipeSym",
            Hook::Directive(|p, op, _| p.property(op, "recipe").map(drop), |p, op, _| p.property(op, "recipe")),
        ),
        ("RoutineGangClause", Hook::Directive(parse_gang_dimensions, print_gang_dimensions)),
        (
            "Var",
            Hook::Directive(
                |p, op, arguments| parse_variable(p, op, arguments, HOST),
                |p, op, arguments| print_variable(p, op, arguments, HOST),
            ),
        ),
        ("VarPtrType", Hook::Directive(parse_variable_type, print_variable_type)),
        ("WaitClause", clause!(WAIT)),
    ],
};

/// The keywords of the constructs that a loop may be combined with, by their value less one.
const CONSTRUCTS: [&str; 3] = ["kernels", "parallel", "serial"];

fn is_pointer(ctx: &Context, ty: Type) -> bool {
    ctx[ty].is_memref() || ctx.type_parameters(ty, "llvm.ptr").is_some()
}

/// The type of a variable that goes without saying: a memref's element, or else the operand's own.
fn implied_variable_type(ctx: &Context, ty: Type) -> Type {
    ctx[ty].element().filter(|_| ctx[ty].is_memref()).unwrap_or(ty)
}

/// The keywords before a variable that is a pointer, and before any other.
type Keywords = [&'static str; 2];
const HOST: Keywords = ["varPtr", "var"];
const DEVICE: Keywords = ["accPtr", "accVar"];

/// `keyword ( operand`
fn parse_variable(
    p: &mut Parser<'_>,
    op: &mut OpState,
    arguments: Arguments<'_>,
    [pointer, other]: Keywords,
) -> Result<()> {
    if !p.eat(pointer) {
        p.expect(other)?;
    }
    p.expect("(")?;
    p.operand().map(|variable| arguments.set_operands(op, 0, &[variable]))
}

fn print_variable(
    p: &mut Printer<'_>,
    op: OpView<'_>,
    arguments: Arguments<'_>,
    [pointer, other]: Keywords,
) -> Printed {
    let variable = *arguments.operands(op, 0).first()?;
    p.text(if is_pointer(op.ctx, op.body.value_type(variable)) { pointer } else { other });
    p.text("(");
    p.value(variable);
    Some(())
}

/// `variable : type )`
fn parse_device_variable(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    parse_variable(p, op, arguments, DEVICE)?;
    p.between(":", ")", Parser::ty).map(|ty| arguments.set_types(op, 1, &[ty]))
}

fn print_device_variable(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_variable(p, op, arguments, DEVICE)?;
    p.between(" : ", ")", |p| p.types(arguments.types(op, 1)));
    Some(())
}

/// `type ) (varType ( type ))?`
fn parse_variable_type(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let ty = p.ty()?;
    p.expect(")")?;
    let variable = if p.eat("varType") { p.between("(", ")", Parser::ty)? } else { implied_variable_type(p.ctx, ty) };
    arguments.set_types(op, 0, &[ty]);
    arguments.set_property(op, 1, p.ctx.type_attr(variable));
    Ok(())
}

fn print_variable_type(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (ty, variable) = (*arguments.types(op, 0).first()?, op.ctx.as_type(arguments.property(op, 1)?)?);
    p.ty(ty);
    p.text(")");
    if variable != implied_variable_type(op.ctx, ty) {
        p.between(" varType(", ")", |p| p.ty(variable));
    }
    Some(())
}

/// `( operands : types )`, as the argument at a position and the next
fn parse_typed_operands(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>, position: usize) -> Result<()> {
    arguments.set_operands(op, position, &p.between("(", ":", Parser::operand_list)?);
    arguments.set_types(op, position + 1, &p.type_list()?);
    p.expect(")")
}

fn print_typed_operands(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>, position: usize) {
    let operands = arguments.operands(op, position);
    p.between("(", ")", |p| p.typed_values(operands));
}

/// `(( operands : types ))?`. Without them, a flag is set.
fn parse_keyword_or_operands(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if p.at("(") {
        return parse_typed_operands(p, op, arguments, 0);
    }
    arguments.set_property(op, 2, Attr::UNIT);
    Ok(())
}

fn print_keyword_or_operands(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    if arguments.property(op, 2).is_some() {
        return arguments.operands(op, 0).is_empty().then_some(());
    }
    print_typed_operands(p, op, arguments, 0);
    Some(())
}

fn parse_combined(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let construct = CONSTRUCTS.iter().position(|keyword| p.eat(keyword));
    let construct = construct.ok_or_else(|| p.expected("'kernels', 'parallel' or 'serial'"))?;
    arguments.set_property(op, 0, cases::wrap(p, "acc.combined_constructs", construct as u64 + 1));
    Ok(())
}

fn print_combined(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let construct = cases::unwrap(op.ctx, arguments.property(op, 0)?)?.checked_sub(1)?;
    CONSTRUCTS.get(construct as usize).map(|keyword| p.text(keyword))
}

/// `(control ( (%name : type),+ ) = bounds to bounds step bounds)? region`
fn parse_control(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut counters = Vec::new();
    if p.eat("control") {
        counters = p.list_of("(", ")", Parser::typed_argument)?.into_vec();
        for (keyword, position) in [("=", 1), ("to", 3), ("step", 5)] {
            p.expect(keyword)?;
            parse_typed_operands(p, op, arguments, position)?;
        }
    }
    p.region(&counters).map(|body| arguments.set_regions(op, 0, &[body]))
}

fn print_control(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let body = *arguments.regions(op, 0).first()?;
    let counters = op.body.entry_arguments(body);
    if !counters.is_empty() {
        p.between("control(", ")", |p| {
            p.comma_separated(counters.iter(), Printer::typed_value);
        });
        for (keyword, position) in [(" = ", 1), (" to ", 3), ("  step ", 5)] {
            p.text(keyword);
            print_typed_operands(p, op, arguments, position);
        }
        p.text(" ");
    }
    p.region(body, RegionStyle::BODY);
    Some(())
}

/// `(( [ device-type,+ ] ))?`
fn parse_devices(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let devices = parse_keyword_devices(p, |p| Err(p.expected("a list of device types")))?;
    arguments.set_property(op, 0, devices);
    Ok(())
}

fn print_devices(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_keyword_devices(p, arguments.property(op, 0), None::<fn(&mut Printer<'_>) -> Printed>)
}

/// Attributes, each for one type of device.
#[derive(Default)]
struct PerDevice {
    values: Vec<Attr>,
    devices: Vec<Attr>,
}

impl PerDevice {
    /// `device`, which is that of a value
    fn add(&mut self, p: &mut Parser<'_>, value: Attr) -> Result<()> {
        self.values.push(value);
        self.devices.push(parse_device(p)?);
        Ok(())
    }

    fn set(&self, p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>, [values, devices]: [usize; 2]) {
        arguments.set_property(op, values, p.ctx.array(&self.values));
        arguments.set_property(op, devices, p.ctx.array(&self.devices));
    }
}

/// The items of the arrays at two positions, in pairs.
fn per_device<'a>(op: OpView<'a>, arguments: Arguments<'_>, positions: [usize; 2]) -> Vec<(&'a Attr, &'a Attr)> {
    let array = |position| arguments.property(op, position).and_then(|array| op.ctx.as_array(array));
    let [values, devices] = positions.map(|position| array(position).unwrap_or_default());
    values.iter().zip(devices).collect()
}

fn print_per_device(p: &mut Printer<'_>, prefix: &str, pairs: &[(&Attr, &Attr)]) -> Printed {
    p.comma_separated(pairs, |p, &(&value, &device)| {
        p.text(prefix);
        p.attribute(value);
        print_device(p, device);
    });
    Some(())
}

/// `((@symbol | string) device),+`
fn parse_bindings(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut symbols, mut strings) = (PerDevice::default(), PerDevice::default());
    p.comma_list(|p| {
        let name = p.attribute()?;
        let list = if matches!(p.ctx[name], AttrKind::SymbolRef { .. }) { &mut symbols } else { &mut strings };
        list.add(p, name)
    })?;
    symbols.set(p, op, arguments, [0, 2]);
    strings.set(p, op, arguments, [1, 3]);
    Ok(())
}

fn print_bindings(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    print_per_device(p, "", &[per_device(op, arguments, [0, 2]), per_device(op, arguments, [1, 3])].concat())
}

/// The devices of a bare `gang`, and `(dim : attribute device),+`
fn parse_gang_dimensions(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let mut dimensions = PerDevice::default();
    let devices = parse_keyword_devices(p, |p| {
        p.expect("dim")?;
        p.expect(":")?;
        p.attribute().and_then(|dimension| dimensions.add(p, dimension))
    })?;
    arguments.set_property(op, 0, devices);
    if !dimensions.values.is_empty() {
        dimensions.set(p, op, arguments, [1, 2]);
    }
    Ok(())
}

fn print_gang_dimensions(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let dimensions = per_device(op, arguments, [1, 2]);
    let items = |p: &mut Printer<'_>| print_per_device(p, "dim: ", &dimensions);
    print_keyword_devices(p, arguments.property(op, 0), (!dimensions.is_empty()).then_some(items))
}
