//! Between bit patterns and values, for every float format.

use super::FloatKind;

/// Which patterns of a format are not numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    /// The highest exponent holds the infinities and NaNs.
    Ieee,
    /// There is no infinity, and all ones is NaN.
    AllOnesNan,
    /// There is no infinity, and NaN takes the place of negative zero.
    NegativeZeroNan,
    /// Every pattern is a number.
    None,
}

#[derive(Clone, Copy)]
struct Format {
    /// The bits of the significand, its leading one included.
    precision: u32,
    bias: i32,
    specials: Specials,
}

/// `significand * 2^exponent`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Finite {
    pub(super) negative: bool,
    pub(super) significand: u128,
    pub(super) exponent: i32,
}

const fn ones(count: u32) -> u128 {
    (1 << count) - 1
}

/// `f80` stores the leading bit of its significand, which every other format implies.
const F80_LEADING_BIT: u128 = 1 << 63;

impl FloatKind {
    #[inline]
    const fn format(self) -> Format {
        let (precision, bias, specials) = match self {
            Self::F4E2M1FN => (2, 1, Specials::None),
            Self::F6E2M3FN => (4, 1, Specials::None),
            Self::F6E3M2FN => (3, 3, Specials::None),
            Self::F8E3M4 => (5, 3, Specials::Ieee),
            Self::F8E4M3 => (4, 7, Specials::Ieee),
            Self::F8E4M3FN => (4, 7, Specials::AllOnesNan),
            Self::F8E4M3FNUZ => (4, 8, Specials::NegativeZeroNan),
            Self::F8E4M3B11FNUZ => (4, 11, Specials::NegativeZeroNan),
            Self::F8E5M2 => (3, 15, Specials::Ieee),
            Self::F8E5M2FNUZ => (3, 16, Specials::NegativeZeroNan),
            Self::F8E5M3FNU => (4, 15, Specials::AllOnesNan),
            Self::F8E8M0FNU => (1, 127, Specials::AllOnesNan),
            Self::BF16 => (8, 127, Specials::Ieee),
            Self::F16 => (11, 15, Specials::Ieee),
            Self::TF32 => (11, 127, Specials::Ieee),
            Self::F32 => (24, 127, Specials::Ieee),
            Self::F64 => (53, 1023, Specials::Ieee),
            Self::F80 => (64, 16383, Specials::Ieee),
            Self::F128 => (113, 16383, Specials::Ieee),
        };
        Format { precision, bias, specials }
    }

    /// The bits of the significand, its leading one included.
    pub const fn precision(self) -> u32 {
        self.format().precision
    }

    /// Whether the format has a sign.
    pub const fn is_signed(self) -> bool {
        !matches!(self, Self::F8E8M0FNU | Self::F8E5M3FNU)
    }

    /// Whether the format has a zero and subnormal numbers. Only `f8E8M0FNU`, a bare power of two, has neither.
    pub const fn has_zero(self) -> bool {
        !matches!(self, Self::F8E8M0FNU)
    }

    /// The width of the exponent and the fraction together, without a stored leading bit.
    #[inline]
    const fn magnitude_width(self) -> u32 {
        self.width() - self.is_signed() as u32 - matches!(self, Self::F80) as u32
    }

    /// The exponent and fraction of the largest number.
    #[inline]
    const fn largest_magnitude(self) -> u128 {
        let Format { precision, specials, .. } = self.format();
        ones(self.magnitude_width())
            - match specials {
                Specials::Ieee => 1 << (precision - 1),
                Specials::AllOnesNan => 1,
                Specials::NegativeZeroNan | Specials::None => 0,
            }
    }

    /// The pattern that MLIR keeps for `bits`. It differs only for the `f80` patterns whose stored
    /// leading bit contradicts their exponent.
    pub fn canonical(self, bits: u128) -> u128 {
        const EXPONENT: u128 = ones(15) << 64;
        match (self, bits & EXPONENT != 0, bits & F80_LEADING_BIT != 0) {
            (Self::F80, false, true) => bits | 1 << 64,
            (Self::F80, true, false) => bits | EXPONENT,
            _ => bits,
        }
    }

    /// The value of a pattern, unless it is an infinity or a NaN.
    #[inline]
    pub(super) fn decode(self, mut bits: u128) -> Option<Finite> {
        let Format { precision, bias, specials } = self.format();
        if self == Self::F80 {
            bits = self.canonical(bits) >> 64 << 63 | bits & ones(63);
        }
        let negative = bits >> self.magnitude_width() & 1 == 1;
        let magnitude = bits & ones(self.magnitude_width());
        if magnitude > self.largest_magnitude() || (specials == Specials::NegativeZeroNan && negative && magnitude == 0)
        {
            return None;
        }
        let fraction_width = precision - 1;
        let (fraction, stored_exponent) = (magnitude & ones(fraction_width), (magnitude >> fraction_width) as i32);
        let subnormal = stored_exponent == 0 && self.has_zero();
        Some(Finite {
            negative,
            significand: fraction | u128::from(!subnormal) << fraction_width,
            exponent: stored_exponent + i32::from(subnormal) - bias - fraction_width as i32,
        })
    }

    /// The pattern nearest to a value, and whether the value lay halfway between two.
    #[inline]
    pub(super) fn round(self, value: Finite) -> (u128, bool) {
        let Format { precision, bias, .. } = self.format();
        if value.significand == 0 {
            return (self.encode(value.negative, 0), false);
        }
        let lowest_normal = i32::from(self.has_zero()) - bias;
        let leading = (value.exponent + value.significand.ilog2() as i32).max(lowest_normal);
        let excess = leading - (precision as i32 - 1) - value.exponent;
        let (significand, tie) = match excess {
            ..=0 => (value.significand << -excess, false),
            1..128 => {
                let (kept, rest) = (value.significand >> excess, value.significand & ones(excess as u32));
                let half = 1 << (excess - 1);
                (kept + u128::from(rest + (kept & 1) > half), rest == half)
            }
            _ => (0, false),
        };
        // The leading one of a normal number carries into the exponent, and so does rounding up.
        let magnitude = (((leading - lowest_normal) as u128) << (precision - 1)) + significand;
        (self.encode(value.negative, magnitude.saturating_sub(u128::from(!self.has_zero()))), tie)
    }

    /// What stands for a value beyond the largest number: infinity, else NaN, else that number.
    pub(super) fn overflow(self, negative: bool) -> u128 {
        self.encode(negative, u128::MAX)
    }

    #[inline(always)]
    fn encode(self, negative: bool, magnitude: u128) -> u128 {
        let largest = self.largest_magnitude();
        let (negative, magnitude) = match self.format().specials {
            Specials::Ieee | Specials::AllOnesNan => (negative, magnitude.min(largest + 1)),
            Specials::NegativeZeroNan if magnitude > largest => (true, 0),
            Specials::NegativeZeroNan => (negative && magnitude != 0, magnitude),
            Specials::None => (negative, magnitude.min(largest)),
        };
        let bits = u128::from(negative && self.is_signed()) << self.magnitude_width() | magnitude;
        match self {
            Self::F80 if magnitude >> 63 != 0 => bits >> 63 << 64 | F80_LEADING_BIT | bits & ones(63),
            Self::F80 => bits >> 63 << 64 | bits & ones(63),
            _ => bits,
        }
    }

    /// The pattern nearest to a double, ties to even.
    #[inline]
    pub fn from_f64(self, value: f64) -> u128 {
        match self {
            Self::F32 => (value as f32).to_bits().into(),
            _ => self.round_double(value).0,
        }
    }

    /// [`Self::round`] for a double. A normal number of a narrower format needs only one word.
    #[inline(always)]
    pub(super) fn round_double(self, value: f64) -> (u128, bool) {
        const DOUBLE: Format = FloatKind::F64.format();
        let Format { precision, bias, .. } = self.format();
        if self == Self::F64 {
            return (value.to_bits().into(), false);
        }
        if self.width() < 64 && self.is_signed() && value.is_finite() {
            let rebiased =
                value.abs().to_bits().saturating_sub(((DOUBLE.bias - bias) as u64) << (DOUBLE.precision - 1));
            if rebiased >> (DOUBLE.precision - 1) != 0 {
                let excess = DOUBLE.precision - precision;
                let half = 1 << (excess - 1);
                let magnitude = (rebiased + half - 1 + (rebiased >> excess & 1)) >> excess;
                return (self.encode(value.is_sign_negative(), magnitude.into()), rebiased & (2 * half - 1) == half);
            }
        }
        self.round_any_double(value)
    }

    fn round_any_double(self, value: f64) -> (u128, bool) {
        match Self::F64.decode(value.to_bits().into()) {
            Some(finite) => self.round(finite),
            None if value.is_nan() && self.format().specials == Specials::Ieee => {
                (self.overflow(value.is_sign_negative()) | 1 << (self.precision() - 2), false)
            }
            None => (self.overflow(value.is_sign_negative()), false),
        }
    }

    /// The double nearest to the value of a pattern.
    pub fn to_f64(self, bits: u128) -> f64 {
        let is_infinity = |negative| self.format().specials == Specials::Ieee && bits == self.overflow(negative);
        match self.decode(bits) {
            Some(finite) => f64::from_bits(Self::F64.round(finite).0 as u64),
            None if is_infinity(false) => f64::INFINITY,
            None if is_infinity(true) => f64::NEG_INFINITY,
            None => f64::NAN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_of_the_narrow_formats_survives_a_double() {
        for &kind in FloatKind::ALL.iter().filter(|kind| kind.width() <= 16) {
            for bits in (0..1 << kind.width()).filter(|&bits| !kind.to_f64(bits).is_nan()) {
                assert_eq!(kind.from_f64(kind.to_f64(bits)), bits, "{kind:?}");
            }
        }
    }

    #[test]
    fn overflow_gives_infinity_else_nan_else_the_largest_number() {
        assert_eq!(FloatKind::F16.from_f64(65520.0), 0x7C00);
        assert_eq!(FloatKind::F8E4M3FN.from_f64(-1e3), 0xFF);
        assert_eq!(FloatKind::F8E4M3FNUZ.from_f64(1e3), 0x80);
        assert_eq!(FloatKind::F4E2M1FN.from_f64(1e3), 0x7);
    }

    #[test]
    fn f80_stores_its_leading_bit() {
        assert_eq!(FloatKind::F80.from_f64(-1.5), 0xBFFF_C000_0000_0000_0000);
        assert_eq!(FloatKind::F80.from_f64(f64::INFINITY), 0x7FFF_8000_0000_0000_0000);
    }
}
