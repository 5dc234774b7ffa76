//! C++ literals, as the values that a compiler gives them, in the text that MLIR prints for those.
//!
//! A printer recognises a default by its text, so each function gives the one spelling that is printed.

use mlirbc_ir::number::{FloatKind, sign_extend};

use super::cpp_syntax::{call, template_argument, unqualified};

/// The value of `{}`, `12`, `0644`, `0xf`, `0b11`, `1'000`, `true` or `static_cast<uint8_t>(-1)`.
pub(super) fn integer(expression: &str) -> Option<i64> {
    if let Some((callee, arguments)) = call(expression) {
        let ([argument], ty) = (&arguments[..], template_argument(callee, "static_cast")?) else { return None };
        let value = plain_integer(argument)?;
        let ty = match unqualified(ty) {
            "int" => "i32".into(),
            "unsigned" | "unsigned int" => "ui32".into(),
            "size_t" => "ui64".into(),
            name => name.strip_suffix("_t")?.replacen("int", "i", 1),
        };
        return wrapped(value, &ty).map(|value| value as i64);
    }
    plain_integer(expression)
}

fn plain_integer(literal: &str) -> Option<i64> {
    let literal = literal.trim().replace('\'', "").to_ascii_lowercase();
    let (negative, literal) = literal.strip_prefix('-').map_or((false, &*literal), |rest| (true, rest.trim_start()));
    let digits = literal.trim_end_matches(['u', 'l']);
    let magnitude = match (literal, digits.split_at_checked(2)) {
        ("{}" | "false", _) => Ok(0),
        ("true", _) => Ok(1),
        (_, Some(("0x", hex))) => u64::from_str_radix(hex, 16),
        (_, Some(("0b", binary))) => u64::from_str_radix(binary, 2),
        _ => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let magnitude = magnitude.ok()?;
    // Negating an `unsigned int` wraps at 32 bits. A literal that is not decimal is one if only that can hold it.
    let is_unsigned_int = magnitude <= u32::MAX.into()
        && !literal[digits.len()..].contains('l')
        && (literal.ends_with('u') || (digits.starts_with('0') && magnitude > i32::MAX as u64));
    Some(match negative {
        true if is_unsigned_int => (magnitude as u32).wrapping_neg().into(),
        true => magnitude.wrapping_neg() as i64,
        false => magnitude as i64,
    })
}

/// A value as an integer type of at most 64 bits holds it.
fn wrapped(value: i64, ty: &str) -> Option<i128> {
    let width = if ty == "index" { 64 } else { ty.trim_start_matches(['s', 'u']).strip_prefix('i')?.parse().ok()? };
    let bits = value as u64 & u64::MAX.checked_shr(64u32.checked_sub(width)?)?;
    Some(if ty.starts_with('u') { bits.into() } else { sign_extend(bits, width).into() })
}

/// The number that an integer expression is in a type such as `i32` or `ui8`.
pub(super) fn integer_in(expression: &str, ty: &str) -> Option<String> {
    Some(wrapped(integer(expression)?, ty)?.to_string())
}

/// `true` or `false`, for any integer expression.
pub(super) fn boolean(expression: &str) -> Option<String> {
    Some((integer(expression)? != 0).to_string())
}

/// The number that `1e-7`, `0.1f` or `3` is in a type such as `f32`.
pub(super) fn float_in(literal: &str, ty: &str) -> Option<String> {
    let value = match (integer(literal), literal.strip_suffix(['f', 'F'])) {
        (Some(whole), _) => whole as f64,
        (None, Some(single)) => single.parse::<f32>().ok()?.into(),
        (None, None) => literal.parse().ok()?,
    };
    let (kind, mut text) = (FloatKind::from_name(ty.as_bytes())?, Vec::new());
    kind.write(kind.from_f64(value), &mut text);
    String::from_utf8(text).ok().filter(|_| value.is_finite())
}

/// The string that `{}` or one literal in quotes is, if it has no escape but those of single characters.
pub(super) fn string(literal: &str) -> Option<String> {
    let body = if literal == "{}" { "" } else { literal.strip_prefix('"')?.strip_suffix('"')? };
    let (mut bytes, mut text) = (body.bytes(), String::from('"'));
    while let Some(byte) = bytes.next() {
        let byte = match byte {
            b'"' => return None,
            b'\\' => match bytes.next()? {
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                same @ (b'\\' | b'"' | b'\'' | b'?') => same,
                _ => return None,
            },
            other => other,
        };
        match byte {
            b'\\' => text.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => text.push(byte.into()),
            _ => text.push_str(&format!("\\{byte:02X}")),
        }
    }
    Some(text + "\"")
}

/// Whether an expression is `{}` or `T()` for this `T`, which is its zero. Any other call computes something.
pub(super) fn is_zero_of(expression: &str, cpp_type: &str) -> bool {
    expression == "{}" || expression.strip_suffix("()").is_some_and(|ty| unqualified(ty) == unqualified(cpp_type))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_have_the_values_of_cpp() {
        let cases = [
            ("0644", "i32", "420"),
            ("0", "i32", "0"),
            ("-0X1F", "i64", "-31"),
            ("0b101", "i8", "5"),
            ("1'000'000ULL", "index", "1000000"),
            ("0xFFFFFFFF", "i32", "-1"),
            ("-1", "ui16", "65535"),
            ("-1u", "i64", "4294967295"),
            ("static_cast<uint8_t>(-1)", "i32", "255"),
            ("true", "i32", "1"),
        ];
        for (cpp, ty, expected) in cases {
            assert_eq!(integer_in(cpp, ty).as_deref(), Some(expected), "{cpp}");
        }
        for cpp in ["089", "1 << 4", "kLimit", "static_cast<Mode>(1)", "size()", "1.5", ""] {
            assert_eq!(integer(cpp), None, "{cpp}");
        }
    }

    #[test]
    fn a_float_literal_is_rounded_before_it_is_widened() {
        assert_eq!(float_in("0.1f", "f64").unwrap(), "0.10000000149011612");
        assert_eq!(float_in("0.1", "f64").unwrap(), "1.000000e-01");
        assert_eq!(float_in("010", "f32").unwrap(), "8.000000e+00");
        assert_eq!(float_in("inf", "f32"), None);
    }

    #[test]
    fn a_string_is_escaped_as_mlir_does_or_not_at_all() {
        assert_eq!(string(r#""a\t\"b\"\\""#).unwrap(), r#""a\09\22b\22\\""#);
        for cpp in [r#""\101""#, r#""a" "b""#, "kName"] {
            assert_eq!(string(cpp), None, "{cpp}");
        }
    }
}
