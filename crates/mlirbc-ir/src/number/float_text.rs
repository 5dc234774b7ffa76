//! Between floats and decimal text, with MLIR's rounding and its choice of digits.

use std::fmt::NumBuffer;
use std::io::Write;

use num_bigint::BigUint;

use super::FloatKind;
use super::float_bits::Finite;

/// How a decimal literal becomes a float.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatRounding {
    /// To a double first, and from there to its type.
    #[default]
    ThroughDouble,
    /// Straight to its type.
    Once,
}

/// A literal that its type could hold would become zero or infinity on its way through a double.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BeyondDouble;

/// Reading.
impl FloatKind {
    /// The pattern for an unsigned decimal literal such as `1.5e-3`, negated if asked.
    #[inline]
    pub fn from_decimal(self, negative: bool, literal: &[u8], rounding: FloatRounding) -> Result<u128, BeyondDouble> {
        if rounding == FloatRounding::Once {
            return Ok(self.round_once(negative, literal));
        }
        let double = parse_double(literal);
        if self.width() > 64 && (double == 0.0 || double.is_infinite()) {
            let exact = self.decode(self.round_once(negative, literal));
            if exact.is_some_and(|finite| finite.significand != 0) {
                return Err(BeyondDouble);
            }
        }
        Ok(self.from_f64(if negative { -double } else { double }))
    }

    /// Reads an everyday literal such as `-1.5e-3` from the front of `text` in one pass, and gives
    /// its pattern and its length. `None` leaves the text to the lexer and [`Self::from_decimal`].
    #[inline]
    pub fn from_leading_decimal(self, text: &[u8]) -> Option<(u128, usize)> {
        // The signs of weights are random, so they are handled without a branch.
        let sign = usize::from(text.first() == Some(&b'-'));
        let unsigned = &text[sign..];
        let whole_digits = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if whole_digits == 0 || unsigned.get(whole_digits) != Some(&b'.') || !self.is_signed() {
            return None;
        }
        let (double, length) = fast_float2::parse_partial::<f64, _>(unsigned).ok()?;
        Some((self.round_through(f64::from_bits(double.to_bits() | (sign as u64) << 63))?, sign + length))
    }

    /// The pattern for a number, given the double nearest to it. Rounding twice can only differ from
    /// rounding once if the format is wider, or if the double lies halfway between two results.
    #[inline(always)]
    fn round_through(self, double: f64) -> Option<u128> {
        // Naming the common formats lets the compiler fold their constants in.
        let (bits, tie) = match self {
            Self::F32 => Self::F32.round_double(double),
            Self::F16 => Self::F16.round_double(double),
            Self::BF16 => Self::BF16.round_double(double),
            _ => self.round_double(double),
        };
        (!tie && self.width() <= 64).then_some(bits)
    }

    fn round_once(self, negative: bool, literal: &[u8]) -> u128 {
        let double = parse_double(literal);
        if let Some(bits) = self.round_through(if negative { -double } else { double }) {
            return bits;
        }
        exact_value(literal).map_or_else(|| self.overflow(negative), |exact| self.round(Finite { negative, ..exact }).0)
    }
}

/// A literal in more bits than any format has, the last of which records that further bits were
/// lost. Rounding that is as good as rounding the literal. Gives `None` if it is beyond every format.
#[cold]
fn exact_value(literal: &[u8]) -> Option<Finite> {
    const BITS: i64 = 120;
    const MOST_PLACES: i64 = 5000;
    // Numbers halfway between two floats have fewer digits, so the rest can only break a tie.
    const MOST_DIGITS: usize = 12_000;

    let text = String::from_utf8_lossy(literal);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: Vec<u8> = whole.bytes().chain(fraction.bytes()).skip_while(|&digit| digit == b'0').collect();
    let exponent = parse_double(exponent.as_bytes()) as i64;
    let places = exponent.saturating_add(digits.len() as i64 - fraction.len() as i64);
    if digits.is_empty() || places < -MOST_PLACES {
        return Some(Finite { negative: false, significand: 0, exponent: 0 });
    }
    if places > MOST_PLACES {
        return None;
    }

    let (digits, rest) = digits.split_at(digits.len().min(MOST_DIGITS));
    let power_of_ten = |power: i64| BigUint::from(10u8).pow(power.max(0) as u32);
    let numerator = BigUint::parse_bytes(digits, 10)? * power_of_ten(places - digits.len() as i64);
    let denominator = power_of_ten(digits.len() as i64 - places);
    let shift = BITS + denominator.bits() as i64 - numerator.bits() as i64;
    let (numerator, denominator) = (numerator << shift.max(0), denominator << (-shift).max(0));
    let quotient = &numerator / &denominator;
    let lost = &quotient * denominator != numerator || rest.iter().any(|&digit| digit != b'0');
    let significand = u128::try_from(quotient).ok()? | u128::from(lost);
    Some(Finite { negative: false, significand, exponent: -shift as i32 })
}

#[inline]
fn parse_double(literal: &[u8]) -> f64 {
    fast_float2::parse(literal).unwrap_or(f64::NAN)
}

/// The digits that a float is first tried with.
const SHORT: u32 = 6;

/// Writing.
impl FloatKind {
    /// Appends a float as MLIR prints it, and tells whether it came out as hex.
    ///
    /// That is six digits if they read back the same, else all the digits that the format can
    /// need, else the bit pattern, if the value is not finite or its digits would have no point.
    pub fn write(self, bits: u128, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        if self.decode(bits).is_some_and(|value| self.write_decimal(value, bits, out)) {
            return false;
        }
        out.truncate(start);
        write!(out, "0x{:X}", self.canonical(bits)).expect("a vector takes any bytes");
        true
    }

    /// Appends a float as `1.234570e+08`, whether or not that reads back the same, and tells whether it is finite.
    pub fn write_six_digits(self, bits: u128, out: &mut Vec<u8>) -> bool {
        let Some(value) = self.decode(bits) else { return false };
        if value.negative {
            out.push(b'-');
        }
        let short = if value.significand == 0 { Decimal { digits: 0, exponent: 0 } } else { Decimal::of(value, SHORT) };
        short.write_short(out);
        true
    }

    fn write_decimal(self, value: Finite, bits: u128, out: &mut Vec<u8>) -> bool {
        if value.negative {
            out.push(b'-');
        }
        if value.significand == 0 {
            out.extend_from_slice(b"0.000000e+00");
            return true;
        }
        let short = Decimal::of(value, SHORT);
        let read_back = short.to_f64().and_then(|double| self.round_through(double)).unwrap_or_else(|| {
            let mut text = Vec::new();
            short.write_short(&mut text);
            self.round_once(false, &text)
        });
        if read_back == self.canonical(bits) & !(u128::from(value.negative) << (self.width() - 1)) {
            short.write_short(out);
            return true;
        }
        let precision = 2 + digits_in(self.precision());
        Decimal::of(value, precision).write_long(precision, out)
    }
}

/// A little less than the number of decimal digits that so many bits make, by LLVM's ratio.
fn digits_in(bits: u32) -> u32 {
    bits * 59 / 196
}

macro_rules! powers {
    ($one:expr, $base:expr, $count:expr) => {{
        let mut powers = [$one; $count];
        let mut exponent = 1;
        while exponent < $count {
            powers[exponent] = powers[exponent - 1] * $base;
            exponent += 1;
        }
        powers
    }};
}

static POWERS_OF_FIVE: [u128; 56] = powers!(1, 5, 56);
static ROUGH_POWERS_OF_FIVE: [f64; 150] = powers!(1.0, 5.0, 150);
/// Those that a double holds exactly.
static POWERS_OF_TEN: [f64; 23] = powers!(1.0, 10.0, 23);

/// `digits * 10^exponent`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Decimal {
    digits: u128,
    exponent: i32,
}

impl Decimal {
    /// A value that is not zero, in at most `precision` digits with no zero at their end.
    ///
    /// This is not always the nearest such number. LLVM first cuts off as many digits as the bit
    /// length of the exact digits shows to be surplus, and then rounds what is left half up.
    #[inline]
    fn of(value: Finite, precision: u32) -> Self {
        let zeros = value.significand.trailing_zeros();
        let (odd, exponent) = (value.significand >> zeros, value.exponent + zeros as i32);
        let surplus = |bit_length: u32| digits_in(bit_length.saturating_sub((precision * 196).div_ceil(59)));
        let Self { mut digits, mut exponent } =
            Self::cut_small(odd, exponent, surplus).unwrap_or_else(|| Self::cut(odd, exponent, surplus));
        let limit = POWERS_OF_FIVE[precision as usize] << precision;
        let mut last_dropped = 0;
        while digits >= limit {
            (digits, last_dropped) = divide_by_ten(digits);
            exponent += 1;
        }
        digits += u128::from(last_dropped >= 5);
        while let (tenth, 0) = divide_by_ten(digits) {
            digits = tenth;
            exponent += 1;
        }
        Self { digits, exponent }
    }

    /// The exact digits of `odd * 2^exponent`, less those that `surplus` gives for their bit length.
    #[cold]
    fn cut(odd: u128, exponent: i32, surplus: impl Fn(u32) -> u32) -> Self {
        let exact = match exponent {
            0.. => BigUint::from(odd) << exponent,
            _ => BigUint::from(5u8).pow(exponent.unsigned_abs()) * odd,
        };
        let surplus = surplus(exact.bits() as u32);
        let digits = u128::try_from(exact / BigUint::from(10u8).pow(surplus));
        Self { digits: digits.expect("36 digits and a few more fit"), exponent: exponent.min(0) + surplus as i32 }
    }

    /// [`Self::cut`] for values of everyday size, without big integers.
    #[inline]
    fn cut_small(odd: u128, exponent: i32, surplus: impl Fn(u32) -> u32) -> Option<Self> {
        if exponent >= 0 {
            let exact = odd.checked_mul(1u128.checked_shl(exponent as u32)?)?;
            let surplus = surplus(exact.ilog2() + 1);
            return Some(Self { digits: exact / 10u128.pow(surplus), exponent: surplus as i32 });
        }
        // The digits are `odd * 5^fives`. A double shows their bit length, unless it is a close call.
        let fives = exponent.unsigned_abs();
        let estimate = (u64::try_from(odd).ok()? as f64 * ROUGH_POWERS_OF_FIVE.get(fives as usize)?).to_bits();
        if matches!(estimate >> 20 & 0xFFFF_FFFF, 0 | 0xFFFF_FFFF) {
            return None;
        }
        let surplus = surplus((estimate >> 52) as u32 - 1022);
        let digits = odd.checked_mul(*POWERS_OF_FIVE.get(fives.checked_sub(surplus)? as usize)?)?;
        Some(Self { digits: digits.checked_shr(surplus)?, exponent: exponent + surplus as i32 })
    }

    /// The nearest double, where one operation on exact operands gives it.
    fn to_f64(self) -> Option<f64> {
        let digits = f64::from(u32::try_from(self.digits).ok()?);
        let power = POWERS_OF_TEN.get(self.exponent.unsigned_abs() as usize)?;
        Some(if self.exponent < 0 { digits / power } else { digits * power })
    }

    /// `1.500000e+00`
    fn write_short(self, out: &mut Vec<u8>) {
        let mut buffer = NumBuffer::new();
        let digits = (self.digits as u32).format_into(&mut buffer).as_bytes();
        let mut text = *b"0.000000";
        text[0] = digits[0];
        text[2..=digits.len()].copy_from_slice(&digits[1..]);
        out.extend_from_slice(&text);
        write_exponent(b'e', self.exponent + digits.len() as i32 - 1, 2, out);
    }

    /// `1.2345678`, `0.0012345678` or `1.2345678E-5`. Tells whether there is such a form.
    fn write_long(self, precision: u32, out: &mut Vec<u8>) -> bool {
        const MOST_ZEROS: i32 = 3;
        let (mut narrow, mut wide) = (NumBuffer::new(), NumBuffer::new());
        let digits = match u64::try_from(self.digits) {
            Ok(digits) => digits.format_into(&mut narrow).as_bytes(),
            Err(_) => self.digits.format_into(&mut wide).as_bytes(),
        };
        let whole = self.exponent + digits.len() as i32;
        let mut write_parts = |parts: [&[u8]; 3]| parts.iter().for_each(|part| out.extend_from_slice(part));
        if self.exponent > MOST_ZEROS || whole > precision as i32 || whole <= -MOST_ZEROS {
            write_parts([&digits[..1], b".", if digits.len() > 1 { &digits[1..] } else { b"0" }]);
            write_exponent(b'E', whole - 1, 1, out);
        } else if self.exponent >= 0 {
            return false;
        } else if whole > 0 {
            write_parts([&digits[..whole as usize], b".", &digits[whole as usize..]]);
        } else {
            write_parts([b"0.", &b"00"[..-whole as usize], digits]);
        }
        true
    }
}

/// The quotient and the remainder. Most numbers fit the much faster division of 64 bits.
#[inline]
fn divide_by_ten(number: u128) -> (u128, u8) {
    match u64::try_from(number) {
        Ok(number) => ((number / 10).into(), (number % 10) as u8),
        Err(_) => (number / 10, (number % 10) as u8),
    }
}

fn write_exponent(letter: u8, exponent: i32, least_digits: usize, out: &mut Vec<u8>) {
    let mut buffer = NumBuffer::new();
    let digits = exponent.unsigned_abs().format_into(&mut buffer);
    out.extend_from_slice(&[letter, if exponent < 0 { b'-' } else { b'+' }]);
    if digits.len() < least_digits {
        out.push(b'0');
    }
    out.extend_from_slice(digits.as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(kind: FloatKind, value: f64) -> String {
        let mut out = Vec::new();
        kind.write(kind.from_f64(value), &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn prints_six_digits_else_more_else_hex() {
        assert_eq!(text(FloatKind::F32, -0.1), "-1.000000e-01");
        assert_eq!(text(FloatKind::F32, 0.7), "0.699999988");
        assert_eq!(text(FloatKind::F32, 1.0e-5), "9.99999974E-6");
        assert_eq!(text(FloatKind::F64, 1.0 / 3.0), "0.33333333333333331");
        assert_eq!(text(FloatKind::F32, 16_777_215.0), "0x4B7FFFFF");
        assert_eq!(text(FloatKind::F16, f64::INFINITY), "0x7C00");
    }

    #[test]
    fn rounding_twice_can_differ_from_rounding_once() {
        let parse = |rounding| FloatKind::F32.from_decimal(false, b"1.00000005960464477539062500001", rounding);
        assert_eq!(parse(FloatRounding::ThroughDouble), Ok(0x3F80_0000));
        assert_eq!(parse(FloatRounding::Once), Ok(0x3F80_0001));
        let far_tail = format!("0.296875{}1", "0".repeat(20_000));
        assert_eq!(FloatKind::F8E4M3.round_once(false, far_tail.as_bytes()), FloatKind::F8E4M3.from_f64(0.3125));
    }

    #[test]
    fn a_double_may_not_take_a_literal_out_of_its_range() {
        let parse = |kind: FloatKind, text: &str| kind.from_decimal(false, text.as_bytes(), FloatRounding::default());
        assert_eq!(parse(FloatKind::F128, "2.5e400"), Err(BeyondDouble));
        assert_eq!(parse(FloatKind::F80, "3.0e-400"), Err(BeyondDouble));
        assert_eq!(parse(FloatKind::F80, "0.0e-400"), Ok(0));
        assert_eq!(parse(FloatKind::F32, "2.5e400"), Ok(0x7F80_0000));
    }
}
