//! Types that are followed by the values that complete them: `tensor<?x4xf32>{%rows}`, `!stream.resource<*>{%size}`.

use mlirbc_ir::{Attr, Context, DYNAMIC, Type, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result, Types};

/// Whether a type is `!stream.resource`.
pub(super) fn is_resource(ctx: &Context, ty: Type) -> bool {
    ctx.type_parameters(ty, "stream.resource").is_some()
}

/// How many values go with a type: its dynamic dimensions, or the size of a buffer.
fn size_count(ctx: &Context, ty: Type) -> usize {
    match ctx.shape(ty) {
        Some(shape) => shape.iter().filter(|&&size| size == DYNAMIC).count(),
        None => usize::from(is_resource(ctx, ty) || ctx.type_parameters(ty, "util.buffer").is_some()),
    }
}

/// `({ operand,+ })?`, as many as the type needs
pub(super) fn parse_sizes(p: &mut Parser<'_>, ty: Type, sizes: &mut Operands) -> Result<()> {
    let (start, count) = (p.cursor, size_count(p.ctx, ty));
    if count > 0 {
        let given = p.operands_in("{", "}")?;
        if given.len() != count {
            return Err(start.error(format!("{} needs {count} size(s), not {}", p.describe(ty), given.len())));
        }
        sizes.extend(given);
    }
    Ok(())
}

/// `type sizes`
pub(super) fn parse_type(p: &mut Parser<'_>, sizes: &mut Operands) -> Result<Type> {
    let ty = p.ty()?;
    parse_sizes(p, ty, sizes).map(|()| ty)
}

/// The sizes of a list of types that are yet to be printed.
pub(super) struct Sizes<'a>(pub(super) &'a [Value]);

impl Sizes<'_> {
    /// `{%a, %b}`, or nothing if the type needs none.
    pub(super) fn print(&mut self, p: &mut Printer<'_>, ty: Type) -> Printed {
        let sizes = self.0.split_off(..size_count(p.ctx, ty))?;
        if !sizes.is_empty() {
            p.between("{", "}", |p| p.values(sizes));
        }
        Some(())
    }

    pub(super) fn print_type(&mut self, p: &mut Printer<'_>, ty: Type) -> Printed {
        p.ty(ty);
        self.print(p, ty)
    }

    /// Gives `None` if the text has left some out.
    pub(super) fn finish(self) -> Printed {
        self.0.is_empty().then_some(())
    }
}

/// `SizedOperands($values, type($values), $sizes)`: `(operand : type sizes),*`
pub(super) fn parse_operands(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut values, mut types, mut sizes) = (Operands::new(), Types::new(), Operands::new());
    if p.at("%") {
        p.comma_list(|p| {
            values.push(p.operand()?);
            p.expect(":")?;
            parse_type(p, &mut sizes).map(|ty| types.push(ty))
        })?;
    }
    arguments.set_operands(op, 0, &values);
    arguments.set_types(op, 1, &types);
    arguments.set_operands(op, 2, &sizes);
    Ok(())
}

pub(super) fn print_operands(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let mut sizes = Sizes(arguments.operands(op, 2));
    p.try_comma_separated(arguments.operands(op, 0), |p, &value| {
        p.typed_value(value);
        sizes.print(p, op.body.value_type(value))
    })?;
    sizes.finish()
}

/// `SizedResults(type($results), $sizes)`: `(-> ( (type sizes),* ))?`
pub(super) fn parse_results(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    if p.eat("->") {
        let mut sizes = Operands::new();
        let types: Types = p.list_of("(", ")", |p| parse_type(p, &mut sizes))?;
        arguments.set_types(op, 0, &types);
        arguments.set_operands(op, 1, &sizes);
    }
    Ok(())
}

pub(super) fn print_results(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let mut sizes = Sizes(arguments.operands(op, 1));
    p.between("-> (", ")", |p| p.try_comma_separated(arguments.types(op, 0), |p, ty| sizes.print_type(p, ty)))?;
    sizes.finish()
}

/// What stands among the encodings for a value that holds no tensor.
const UNUSED: &str = "util.unused";

/// The tensors that a list of resources hold, each written before its resource as `tensor<?xf32>{%n} in`.
#[derive(Default)]
pub(super) struct Encodings {
    types: Vec<Attr>,
    dims: Operands,
}

impl Encodings {
    /// `(type sizes in)?`
    pub(super) fn parse_next(&mut self, p: &mut Parser<'_>) -> Result<()> {
        let (start, mut dims) = (p.cursor, Operands::new());
        let encoding = if p.at("%") { None } else { Some(parse_type(p, &mut dims)?) }.filter(|_| p.eat("in"));
        if encoding.is_some() {
            self.dims.extend(dims);
        } else {
            p.cursor = start;
        }
        let encoding = encoding.unwrap_or_else(|| p.ctx.dialect_type(UNUSED, &[]));
        self.types.push(p.ctx.type_attr(encoding));
        Ok(())
    }

    /// Gives the types to the argument at a position, and their dimensions to the next.
    pub(super) fn set(&self, p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>, position: usize) {
        arguments.set_property(op, position, p.ctx.array(&self.types));
        arguments.set_operands(op, position + 1, &self.dims);
    }
}

/// The encodings that are yet to be printed.
pub(super) struct PendingEncodings<'a> {
    types: &'a [Attr],
    dims: Sizes<'a>,
}

impl<'a> PendingEncodings<'a> {
    /// Those of the argument at a position, with the dimensions in the next.
    pub(super) fn of(op: OpView<'a>, arguments: Arguments<'_>, position: usize) -> Option<Self> {
        let types = op.ctx.as_array(arguments.property(op, position)?)?;
        Some(Self { types, dims: Sizes(arguments.operands(op, position + 1)) })
    }

    pub(super) fn print_next(&mut self, p: &mut Printer<'_>) -> Printed {
        let encoding = p.ctx.as_type(*self.types.split_off_first()?)?;
        if p.ctx.type_parameters(encoding, UNUSED).is_none() {
            self.dims.print_type(p, encoding)?;
            p.text(" in ");
        }
        Some(())
    }

    pub(super) fn finish(self) -> Printed {
        self.dims.finish().filter(|()| self.types.is_empty())
    }
}

/// `EncodedOperands($values, type($values), $sizes, $encodings, $dims)`: `(operand : encoding type sizes),+`
pub(super) fn parse_encoded_operands(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let (mut values, mut types, mut sizes) = (Operands::new(), Types::new(), Operands::new());
    let mut encodings = Encodings::default();
    p.comma_list(|p| {
        values.push(p.operand()?);
        p.expect(":")?;
        encodings.parse_next(p)?;
        parse_type(p, &mut sizes).map(|ty| types.push(ty))
    })?;
    arguments.set_operands(op, 0, &values);
    arguments.set_types(op, 1, &types);
    arguments.set_operands(op, 2, &sizes);
    encodings.set(p, op, arguments, 3);
    Ok(())
}

pub(super) fn print_encoded_operands(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (values, mut sizes) = (arguments.operands(op, 0), Sizes(arguments.operands(op, 2)));
    let mut encodings = PendingEncodings::of(op, arguments, 3).filter(|_| !values.is_empty())?;
    super::rows::print_lines(p, ",", values, |p, &value| {
        p.value(value);
        p.text(" : ");
        encodings.print_next(p)?;
        sizes.print_type(p, op.body.value_type(value))
    })?;
    sizes.finish().and(encodings.finish())
}

/// `TypeAlias($encoding, type($value))`: `type (as type)?`, where the two are the same without `as`
pub(super) fn parse_type_alias(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let encoding = p.ty()?;
    let ty = if p.eat("as") { p.ty()? } else { encoding };
    arguments.set_property(op, 0, p.ctx.type_attr(encoding));
    arguments.set_types(op, 1, &[ty]);
    Ok(())
}

pub(super) fn print_type_alias(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let (encoding, ty) = (op.ctx.as_type(arguments.property(op, 0)?)?, *arguments.types(op, 1).first()?);
    if encoding != ty {
        p.ty(encoding);
        p.text(" as ");
    }
    p.ty(ty);
    Some(())
}
