//! Between integers of any width and their literals.

use std::fmt::NumBuffer;

use num_bigint::BigUint;

use crate::limits::MAX_DECIMAL_DIGITS;
use crate::{Signedness, TypeKind};

/// Reads the low `width` bits of a word as a signed number.
#[inline]
pub fn sign_extend(bits: u64, width: u32) -> i64 {
    match width {
        0 => 0,
        1..64 => (bits << (64 - width)) as i64 >> (64 - width),
        _ => bits as i64,
    }
}

/// The width and signedness of an integer type. `index` is a signed 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerFormat {
    /// The number of bits.
    pub width: u32,
    /// How they are read. A signless type takes the literals of both other kinds, and prints as signed.
    pub signedness: Signedness,
}

impl IntegerFormat {
    /// The format of an integer or `index` type.
    #[inline]
    pub fn of(ty: TypeKind) -> Option<Self> {
        match ty {
            TypeKind::Integer { width, signedness } => Some(Self { width, signedness }),
            TypeKind::Index => Some(Self { width: 64, signedness: Signedness::Signed }),
            _ => None,
        }
    }

    /// Whether a value is in range, from the bit length of its magnitude, less one if it is negative.
    #[inline]
    fn holds(self, negative: bool, bit_length: u64) -> bool {
        bit_length + u64::from(negative || (self.signedness == Signedness::Signed && self.width > 0))
            <= self.width.into()
    }

    /// The bits of a literal in a format of at most 64 bits, if it is in range. As in MLIR, `-0` is not.
    #[inline]
    pub fn narrow_bits(self, negative: bool, magnitude: u64) -> Option<u64> {
        let reduced = magnitude.checked_sub(negative.into())?;
        self.holds(negative, (64 - reduced.leading_zeros()).into())
            .then(|| if negative { !reduced & u64::MAX >> (64 - self.width) } else { reduced })
    }

    /// Reads an everyday literal from the front of `text` in one pass, and gives its bits and its
    /// length. `None` leaves the text to the lexer and the functions beside this one.
    #[inline]
    pub fn from_leading_decimal(self, text: &[u8]) -> Option<(u64, usize)> {
        const MOST_DIGITS: usize = 19;
        let negative = text.first() == Some(&b'-');
        let mut magnitude = 0u64;
        for (count, &byte) in text[negative.into()..].iter().take(MOST_DIGITS + 1).enumerate() {
            match byte {
                b'0'..=b'9' => magnitude = magnitude.wrapping_mul(10).wrapping_add((byte - b'0').into()),
                b'.' | b'x' => break,
                _ if count == 0 || self.width > 64 => break,
                _ => return Some((self.narrow_bits(negative, magnitude)?, usize::from(negative) + count)),
            }
        }
        None
    }

    /// The bits of a literal in any format, low word first, if it is in range.
    pub fn wide_bits(self, negative: bool, digits: &[u8], radix: u32) -> Option<Vec<u64>> {
        let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count().min(digits.len() - 1)..];
        // Every further digit adds three bits at least, so a vast literal is refused unread.
        if (digits.len() - 1) * 3 > self.width as usize {
            return None;
        }
        let magnitude = BigUint::parse_bytes(digits, radix)?;
        if !negative {
            return self.holds(false, magnitude.bits()).then(|| magnitude.to_u64_digits());
        }
        (magnitude != BigUint::ZERO && self.holds(true, (&magnitude - 1u8).bits()))
            .then(|| (self.modulus() - magnitude).to_u64_digits())
    }

    fn modulus(self) -> BigUint {
        BigUint::from(1u8) << self.width
    }

    /// Appends a value of at most 64 bits in decimal. Bits above the width are ignored.
    #[inline]
    pub fn write_narrow(self, bits: u64, out: &mut Vec<u8>) {
        if self.signedness == Signedness::Unsigned {
            let value = bits & u64::MAX.unbounded_shr(64 - self.width);
            out.extend_from_slice(value.format_into(&mut NumBuffer::new()).as_bytes());
        } else {
            out.extend_from_slice(sign_extend(bits, self.width).format_into(&mut NumBuffer::new()).as_bytes());
        }
    }

    /// Appends a value of more than 64 bits from its little-endian bytes: in decimal, unless that is too long.
    pub fn write_wide(self, bytes: &[u8], out: &mut Vec<u8>) {
        let mut value = BigUint::from_bytes_le(bytes);
        if value.bits() > self.width.into() {
            value &= self.modulus() - 1u8;
        }
        if self.signedness != Signedness::Unsigned && value.bits() == self.width.into() {
            out.push(b'-');
            value = self.modulus() - value;
        }
        let text = if value.bits() > 3 * MAX_DECIMAL_DIGITS as u64 { format!("{value:#X}") } else { value.to_string() };
        out.extend_from_slice(text.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_depends_on_the_signedness() {
        let byte = |signedness| IntegerFormat { width: 8, signedness };
        assert_eq!(byte(Signedness::Signless).narrow_bits(false, 255), Some(0xFF));
        assert_eq!(byte(Signedness::Signless).narrow_bits(true, 128), Some(0x80));
        assert_eq!(byte(Signedness::Signless).narrow_bits(true, 129), None);
        assert_eq!(byte(Signedness::Signed).narrow_bits(false, 128), None);
        assert_eq!(byte(Signedness::Unsigned).narrow_bits(false, 256), None);
    }

    #[test]
    fn wide_negative_values_are_in_twos_complement() {
        let format = IntegerFormat { width: 65, signedness: Signedness::Signless };
        assert_eq!(format.wide_bits(true, b"2", 10), Some(vec![u64::MAX - 1, 1]));
        let mut text = Vec::new();
        format.write_wide(&[0, 0, 0, 0, 0, 0, 0, 0, 1], &mut text);
        assert_eq!(text, b"-18446744073709551616");
    }
}
