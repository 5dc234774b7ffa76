//! Branch targets with their operands, and the cases of a switch.

use mlirbc_ir::number::sign_extend;
use mlirbc_ir::{Attr, Block, Type, TypeKind, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result, Types};
use smallvec::SmallVec;

/// Parsed branch targets. Their operands and types are all in a row.
#[derive(Default)]
pub(crate) struct Targets {
    pub(crate) blocks: SmallVec<Block, 8>,
    pub(crate) operands: Operands,
    pub(crate) types: Types,
    /// How many operands each target has.
    pub(crate) sizes: SmallVec<usize, 8>,
}

impl Targets {
    /// `^name (( operand,* : type,+ ))?`, added to the targets
    pub(crate) fn parse_next(&mut self, p: &mut Parser<'_>) -> Result<()> {
        self.blocks.push(p.successor()?);
        if p.at("(") {
            return self.parse_operands(p);
        }
        self.sizes.push(0);
        Ok(())
    }

    /// `( (operand,+ : type,+)? )`, added as one more list of operands
    pub(crate) fn parse_operands(&mut self, p: &mut Parser<'_>) -> Result<()> {
        let start = p.cursor;
        p.expect("(")?;
        let operands = p.operand_list()?;
        if !operands.is_empty() {
            p.expect(":")?;
            self.types.extend(p.type_list()?);
        }
        self.sizes.push(operands.len());
        self.operands.extend(operands);
        if self.operands.len() != self.types.len() {
            return Err(start.error("this list needs one type for each of its operands"));
        }
        p.expect(")")
    }

    /// Fills three arguments of a directive from `first` on: successors, their operands and their types.
    pub(crate) fn give_to(&self, p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>, first: usize) {
        arguments.set_successors(op, first, &self.blocks);
        arguments.set_nested_operands(p, op, first + 1, &self.operands, &self.sizes);
        arguments.set_types(op, first + 2, &self.types);
    }
}

/// `^bb1(%a, %b : i32, i32)`
pub(crate) fn print_target(p: &mut Printer<'_>, block: Block, operands: &[Value]) {
    p.successor(block);
    if !operands.is_empty() {
        print_operands(p, operands);
    }
}

/// `(%a, %b : i32, i32)`, or `()`
pub(crate) fn print_operands(p: &mut Printer<'_>, operands: &[Value]) {
    if operands.is_empty() { p.text("()") } else { p.between("(", ")", |p| p.typed_values(operands)) }
}

/// The parsed cases of a switch.
pub(crate) struct Cases {
    flag: Type,
    width: u32,
    values: SmallVec<i64, 8>,
    targets: Targets,
}

/// One case of a switch that is to be printed.
pub(crate) struct Case<'a> {
    /// The value, zero-extended unless its type has more than 64 bits.
    pub(crate) bits: i128,
    /// The value, sign-extended.
    pub(crate) signed: i64,
    pub(crate) block: Block,
    pub(crate) operands: &'a [Value],
}

impl Cases {
    /// No cases yet, for the flag whose type is the directive's first argument.
    pub(crate) fn new(p: &Parser<'_>, op: &OpState, arguments: Arguments<'_>) -> Result<Self> {
        match arguments.parsed_types(op, 0).first().map(|&flag| (flag, p.ctx[flag])) {
            Some((flag, TypeKind::Integer { width, .. })) if width > 0 => {
                Ok(Self { flag, width, values: SmallVec::new(), targets: Targets::default() })
            }
            _ => Err(op.error("the flag of a switch must be an integer")),
        }
    }

    /// `(integer | true | false) : target`, added to the cases
    pub(crate) fn parse_next(&mut self, p: &mut Parser<'_>) -> Result<()> {
        let start = p.cursor;
        let boolean = ["false", "true"].into_iter().position(|word| p.eat(word));
        let value = boolean.map_or_else(|| p.expect_integer(), |value| Ok(value as i128))?;
        let end = if self.width > 64 { 1 << 63 } else { 1 << self.width };
        if !(-(1 << (self.width.min(64) - 1))..end).contains(&value) {
            return Err(start.error(format!("this case is out of range for a switch on {}", p.describe(self.flag))));
        }
        self.values.push(value as i64);
        p.expect(":")?;
        self.targets.parse_next(p)
    }

    /// Fills four arguments of a directive from `first` on: the values, and then the targets.
    pub(crate) fn give_to(&self, p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>, first: usize) {
        if let Some(values) = self.values_attribute(p) {
            arguments.set_property(op, first, values);
        }
        self.targets.give_to(p, op, arguments, first + 1);
    }

    fn values_attribute(&self, p: &mut Parser<'_>) -> Option<Attr> {
        if self.values.is_empty() {
            return None;
        }
        let ty = p.ctx.vector(&[self.values.len() as i64], &[], self.flag);
        p.ctx.dense_integers(ty, &self.values)
    }
}

/// Prints the cases that four arguments of a directive hold from `first` on.
pub(crate) fn print_cases(
    p: &mut Printer<'_>,
    op: OpView<'_>,
    arguments: Arguments<'_>,
    first: usize,
    mut print: impl FnMut(&mut Printer<'_>, Case<'_>),
) -> Printed {
    let (blocks, operands) = (arguments.successors(op, first + 1), arguments.nested_operands(op, first + 2)?);
    let Some(values) = arguments.property(op, first) else { return blocks.is_empty().then_some(()) };
    let values = op.ctx.as_elements(values).filter(|values| values.count == blocks.len() as u64)?;
    if operands.len() != blocks.len() || arguments.types(op, 0)[..] != [values.layout.scalar] {
        return None;
    }
    for (position, (&block, operands)) in (0..).zip(blocks.iter().zip(operands)) {
        let (bytes, low) = (values.get(position), values.bits(position));
        let signed = sign_extend(low, values.layout.bits);
        if bytes.iter().skip(8).any(|&byte| byte != (signed >> 63) as u8) {
            return None;
        }
        print(p, Case { bits: if bytes.len() > 8 { signed.into() } else { low.into() }, signed, block, operands });
    }
    Some(())
}
