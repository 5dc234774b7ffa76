//! One integer or float, alone or as an element.

use mlirbc_ir::limits::MAX_DECIMAL_DIGITS;
use mlirbc_ir::number::{BeyondDouble, FloatRounding, IntegerFormat};
use mlirbc_ir::{Attr, AttrKind, Context, FloatKind, Signedness, Type, TypeKind};
use mlirbc_tables::Switches;

use crate::{Cursor, Number, Output, ParseError, Result};

/// What the bits of a scalar mean.
#[derive(Clone, Copy, Debug)]
pub(super) enum ScalarFormat {
    Integer(IntegerFormat),
    Float(FloatKind),
}

impl ScalarFormat {
    #[inline]
    pub(super) fn of(ty: TypeKind) -> Option<Self> {
        match ty {
            TypeKind::Float(kind) => Some(Self::Float(kind)),
            _ => IntegerFormat::of(ty).map(Self::Integer),
        }
    }

    /// `true | false | scalar`, appended to `bytes`.
    #[inline(always)]
    pub(super) fn parse(self, cursor: &mut Cursor, rounding: FloatRounding, bytes: &mut Vec<u8>) -> Result<()> {
        let everyday = match self {
            Self::Float(kind) => kind.from_leading_decimal(cursor.rest()).map(|(bits, length)| (bits as u64, length)),
            Self::Integer(format) => format.from_leading_decimal(cursor.rest()),
        };
        let Some((bits, length)) = everyday else { return self.parse_any(cursor, rounding, bytes) };
        cursor.advance(length);
        // Copying all the bytes and dropping some is faster than a copy of variable length.
        let end = bytes.len() + self.size();
        bytes.extend_from_slice(&bits.to_le_bytes());
        bytes.truncate(end);
        Ok(())
    }

    #[inline]
    fn size(self) -> usize {
        let width = match self {
            Self::Integer(format) => format.width,
            Self::Float(kind) => kind.width(),
        };
        width.div_ceil(8) as usize
    }

    fn parse_any(self, cursor: &mut Cursor, rounding: FloatRounding, bytes: &mut Vec<u8>) -> Result<()> {
        if let b't' | b'f' = cursor.peek() {
            return self.parse_boolean(cursor).map(|value| bytes.push(value.into()));
        }
        let scalar = Scalar::parse(cursor)?;
        let end = bytes.len() + self.size();
        match self {
            Self::Float(kind) => bytes.extend(scalar.float_bits(kind, rounding)?.to_le_bytes()),
            Self::Integer(format) if format.width <= 64 => bytes.extend(scalar.narrow_bits(format)?.to_le_bytes()),
            Self::Integer(format) => bytes.extend(scalar.wide_bits(format)?.into_iter().flat_map(u64::to_le_bytes)),
        }
        bytes.resize(end, 0);
        Ok(())
    }

    fn parse_boolean(self, cursor: &mut Cursor) -> Result<bool> {
        let start = *cursor;
        let value = cursor.eat("true");
        if !value && !cursor.eat("false") {
            return Err(start.expected("a number"));
        }
        match self {
            Self::Integer(IntegerFormat { width: 1, .. }) => Ok(value),
            _ => Err(start.error("'true' and 'false' need the element type i1")),
        }
    }

    /// Prints an element from its little-endian bytes.
    #[inline]
    pub(super) fn print(self, out: &mut Vec<u8>, bytes: &[u8]) {
        let bits = || match *bytes {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]).into(),
            _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
        };
        match self {
            Self::Integer(IntegerFormat { width: 1, .. }) => print_boolean(out, bytes[0] & 1 == 1),
            Self::Integer(format) if format.width <= 64 => format.write_narrow(bits() as u64, out),
            Self::Integer(format) => format.write_wide(bytes, out),
            Self::Float(kind) => _ = kind.write(bits(), out),
        }
    }
}

fn print_boolean(out: &mut Vec<u8>, value: bool) {
    out.extend_from_slice(if value { b"true" } else { b"false" });
}

/// A number whose type is not known yet.
#[derive(Clone, Copy, Debug)]
pub struct Scalar<'a> {
    offset: usize,
    negative: bool,
    number: Number<'a>,
}

impl<'a> Scalar<'a> {
    /// `'-'? (integer | float)`
    #[inline]
    pub fn parse(cursor: &mut Cursor<'a>) -> Result<Self> {
        let offset = cursor.offset();
        let negative = cursor.eat("-");
        let number = cursor.eat_number().ok_or_else(|| cursor.expected("a number"))?;
        Ok(Self { offset, negative, number })
    }

    /// Whether it has a decimal point.
    pub fn is_float(&self) -> bool {
        matches!(self.number, Number::Float(_))
    }

    /// The integer or float attribute of a type.
    #[inline]
    pub fn build(&self, ctx: &mut Context, ty: Type, switches: &Switches) -> Result<Attr> {
        match ScalarFormat::of(ctx[ty]) {
            Some(ScalarFormat::Float(kind)) => Ok(ctx.float(ty, self.float_bits(kind, switches.float_rounding)?)),
            Some(ScalarFormat::Integer(format)) if self.negative && format.signedness == Signedness::Unsigned => {
                Err(self.error("a negative integer is not valid for an unsigned type"))
            }
            Some(ScalarFormat::Integer(format)) if format.width <= 64 => {
                Ok(ctx.attr(AttrKind::Integer { ty, bits: self.narrow_bits(format)? }))
            }
            Some(ScalarFormat::Integer(format)) => {
                let words = self.wide_bits(format)?;
                ctx.expand(words.len(), size_of::<u64>()).map_err(|limit| self.error(limit.to_string()))?;
                Ok(ctx.integer_from_words(ty, &words))
            }
            None if self.is_float() => Err(self.error("a float literal needs a float type")),
            None => Err(self.error("an integer literal needs an integer or index type")),
        }
    }

    #[cold]
    fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.offset, message)
    }

    #[inline]
    fn narrow_bits(&self, format: IntegerFormat) -> Result<u64> {
        let bits = self.number.to_u64().and_then(|magnitude| format.narrow_bits(self.negative, magnitude));
        bits.ok_or_else(|| self.does_not_fit(format))
    }

    fn wide_bits(&self, format: IntegerFormat) -> Result<Vec<u64>> {
        let words = match self.number {
            Number::Decimal(digits) if digits.len() > MAX_DECIMAL_DIGITS => {
                let message = format!("a decimal integer has at most {MAX_DECIMAL_DIGITS} digits");
                return Err(self.error(message).with_note(None, "write it in hex instead"));
            }
            Number::Decimal(digits) => format.wide_bits(self.negative, digits, 10),
            Number::Hex(digits) => format.wide_bits(self.negative, digits, 16),
            Number::Float(_) => None,
        };
        words.ok_or_else(|| self.does_not_fit(format))
    }

    #[cold]
    fn does_not_fit(&self, IntegerFormat { width, signedness }: IntegerFormat) -> ParseError {
        let signed = if signedness == Signedness::Signed { " with a sign" } else { "" };
        match self.number.to_u64() {
            _ if self.is_float() => self.error("expected an integer for this type, found a float"),
            Some(0) if self.negative => self.error("an integer cannot be -0"),
            _ => self.error(format!("integer is out of range for {width} bits{signed}")),
        }
    }

    #[inline]
    fn float_bits(&self, kind: FloatKind, rounding: FloatRounding) -> Result<u128> {
        let name = kind.name();
        match self.number {
            Number::Float(literal) if !kind.has_zero() && is_zero(literal) => Ok(kind.from_f64(0.0)),
            _ if self.negative && !kind.is_signed() => Err(self.error(format!("{name} has no sign"))),
            Number::Float(literal) => kind.from_decimal(self.negative, literal, rounding).map_err(|BeyondDouble| {
                let message = format!("this {name} is beyond the range of f64, through which this profile rounds it");
                self.error(message).with_note(None, "write its bit pattern in hex instead")
            }),
            Number::Decimal(_) => Err(self
                .error(format!("a decimal integer is not valid for {name}"))
                .with_note(None, "add a decimal point to make it a float")),
            Number::Hex(_) if self.negative => Err(self.error("the bit pattern of a float cannot have a minus sign")),
            Number::Hex(digits) => u128::from_str_radix(&String::from_utf8_lossy(digits), 16)
                .ok()
                .filter(|bits| bits.unbounded_shr(kind.width()) == 0)
                .map(|bits| kind.canonical(bits))
                .ok_or_else(|| self.error(format!("this bit pattern is too wide for {name}"))),
        }
    }
}

/// Whether a decimal literal has only zeros before its exponent.
fn is_zero(literal: &[u8]) -> bool {
    literal.iter().take_while(|byte| !matches!(byte, b'e' | b'E')).all(|byte| matches!(byte, b'0' | b'.'))
}

/// Prints an integer or float attribute without its type, and tells whether a float came out as hex.
#[inline]
pub fn print_number(out: &mut Output, ctx: &Context, attr: Attr) -> bool {
    match (ctx[attr], ctx[attr].ty().and_then(|ty| ScalarFormat::of(ctx[ty]))) {
        (AttrKind::Integer { ty: Type::I1, bits }, _) => print_boolean(out, bits != 0),
        (AttrKind::Integer { bits, .. }, Some(ScalarFormat::Integer(format))) => format.write_narrow(bits, out),
        (AttrKind::WideInteger { words, .. }, Some(ScalarFormat::Integer(format))) => {
            format.write_wide(&ctx[words].iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(), out);
        }
        (AttrKind::Float { bits: [low, high], .. }, Some(ScalarFormat::Float(kind))) => {
            return kind.write(u128::from(high) << 64 | u128::from(low), out);
        }
        _ => {}
    }
    false
}

/// Prints a bare double.
pub fn print_f64(out: &mut Output, value: f64) {
    FloatKind::F64.write(value.to_bits().into(), out);
}
