//! StableHLO.

mod constant;
mod convolution;
mod dot;
mod lists;
mod reduce;
mod signatures;
mod while_loop;

use mlirbc_ir::Type;
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, Hook, HookSet, OpState, Parser, Printed, Printer, Result};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "stablehlo",
    hooks: &[
        ("constant", Hook::Op(constant::parse, constant::print)),
        ("constant", Hook::Names(constant::name)),
        ("reduce", Hook::Op(reduce::parse, reduce::print)),
        ("while", Hook::Op(while_loop::parse, while_loop::print)),
        ("while", Hook::Names(while_loop::name)),
        ("SameTypes", Hook::Directive(signatures::parse_same, signatures::print_same)),
        ("ComplexTypes", Hook::Directive(signatures::parse_complex, signatures::print_complex)),
        ("SelectTypes", Hook::Directive(signatures::parse_select, signatures::print_select)),
        ("TupleTypes", Hook::Directive(signatures::parse_tuple, signatures::print_tuple)),
        ("PairedTypes", Hook::Directive(signatures::parse_paired, signatures::print_paired)),
        ("DotDimensions", Hook::Directive(dot::parse_dimensions, dot::print_dimensions)),
        ("DotOptions", Hook::Directive(dot::parse_options, dot::print_options)),
        ("Layouts", Hook::Directive(convolution::parse_directive, convolution::print_directive)),
        ("Window", Hook::Directive(convolution::parse_window, convolution::print_window)),
        ("Ranges", Hook::Directive(lists::parse_ranges, lists::print_ranges)),
        ("FloatFormat", Hook::Directive(parse_float_format, print_float_format)),
        ("conv", Hook::Attr(convolution::parse_attribute, convolution::print_attribute)),
        ("type_extensions", Hook::Attr(lists::parse_type_extensions, |_, _| None)),
        ("Sizes", Hook::Parameters(lists::parse_sizes, lists::print_sizes)),
    ],
};

/// `FloatFormat($exponent_bits, $mantissa_bits)`: one word, such as `e5m10`
fn parse_float_format(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let word = str::from_utf8(p.peek_word()).unwrap_or_default();
    let halves = word.strip_prefix('e').and_then(|rest| rest.split_once('m')).unwrap_or_default();
    for (position, digits) in [halves.0, halves.1].into_iter().enumerate() {
        let bits: i32 = digits.parse().map_err(|_| p.expected("the bits of a float, such as e5m10"))?;
        arguments.set_property(op, position, p.ctx.integer(Type::I32, bits.into()));
    }
    p.eat_word();
    Ok(())
}

fn print_float_format(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    for (position, letter) in ["e", "m"].into_iter().enumerate() {
        p.text(letter);
        p.integer(op.ctx.as_integer(arguments.property(op, position)?).filter(|&bits| bits >= 0)?);
    }
    Some(())
}
