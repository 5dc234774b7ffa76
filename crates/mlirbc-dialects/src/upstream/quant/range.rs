//! The range of the values that a quantized type stores.

use std::ops::RangeInclusive;

use mlirbc_text::{Parser, Printer, Result};

pub(super) const WIDTHS: RangeInclusive<u32> = 1..=32;

/// The least and the greatest stored value.
pub(super) type Range = (i64, i64);

/// All integers of a width among [`WIDTHS`].
pub(super) fn integer_range(signed: bool, width: u32) -> Range {
    if signed { (-(1 << (width - 1)), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}

/// `< integer : integer >`
pub(super) fn parse_range(p: &mut Parser<'_>) -> Result<Range> {
    p.between("<", ">", |p| {
        let min = p.expect_integer()?;
        p.expect(":")?;
        Ok((min, p.expect_integer()?))
    })
}

pub(super) fn print_range(p: &mut Printer<'_>, (min, max): Range) {
    p.between("<", ":", |p| p.integer(min));
    p.integer(max);
    p.text(">");
}
