//! Varints, the cursor and chunked output.

use mlirbc_varint::{Cause, Chunks, Cursor, Error, PushVarint, SectionId, varint_len};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn encode(value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.push_varint(value);
    bytes
}

/// Uniform values are nearly all nine bytes long, so the width is drawn too.
fn any_width() -> impl Strategy<Value = u64> {
    (any::<u64>(), 0..64).prop_map(|(value, shift)| value >> shift)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn sequences_round_trip(values in prop::collection::vec((any_width(), any::<bool>()), 0..20)) {
        let signed = |value: u64, flag: bool| if flag { !value } else { value }.cast_signed();
        let mut bytes = Vec::new();
        for &(value, flag) in &values {
            bytes.push_varint(value);
            bytes.push_flagged(value >> 1, flag);
            bytes.push_signed(signed(value, flag));
        }
        let mut cursor = Cursor::new(&bytes);
        for &(value, flag) in &values {
            prop_assert_eq!(cursor.varint()?, value);
            prop_assert_eq!(cursor.flagged()?, (value >> 1, flag));
            prop_assert_eq!(cursor.signed()?, signed(value, flag));
        }
        cursor.finish()?;
    }

    #[test]
    fn is_as_short_as_leb128_and_at_most_nine_bytes(value in any_width()) {
        let leb128_len = leb128::write::unsigned(&mut Vec::new(), value)?;
        prop_assert_eq!(encode(value).len(), leb128_len.min(9));
        prop_assert_eq!(encode(value).len(), varint_len(value));
    }

    #[test]
    fn a_cut_varint_is_an_error(value in any_width()) {
        let bytes = encode(value);
        for remaining in 1..bytes.len() {
            let error = Cursor::new(&bytes[..remaining]).varint().unwrap_err();
            prop_assert_eq!(error.cause(), &Cause::Truncated { needed: bytes.len() as u64, remaining });
        }
    }
}

#[test]
fn known_encodings() {
    assert_eq!(encode(0), [0x01]);
    assert_eq!(encode(127), [0xFF]);
    assert_eq!(encode(128), [0x02, 0x02]);
    assert_eq!(encode(1 << 14), [0x04, 0x00, 0x02]);
    assert_eq!(encode((1 << 56) - 1), [0x80, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF]);
    assert_eq!(encode(1 << 56), [0, 0, 0, 0, 0, 0, 0, 0, 1]);
}

#[test]
fn overlong_forms_are_accepted() {
    assert_eq!(Cursor::new(&[0x16, 0x00]).varint(), Ok(5));
    assert_eq!(Cursor::new(&[0, 5, 0, 0, 0, 0, 0, 0, 0]).varint(), Ok(5));
}

#[test]
fn a_nested_cursor_reports_file_offsets() {
    let mut file = Cursor::new(&[0, 0, 0, 0x09, 0x01, 0]);
    file.bytes(3).unwrap();
    let error = file.take(2).unwrap().in_section(SectionId::IR).count().unwrap_err();
    assert_eq!(error, Error::new(Some(SectionId::IR), 3, Cause::CountTooLarge { count: 4, remaining: 1 }));
    assert_eq!(
        error.in_op("x.y").with_producer(b"tool\n").to_string(),
        r#"a count of 4 does not fit in the 1 byte left (IR section, offset 0x3, op "x.y", producer "tool\n")"#
    );
}

#[test]
fn chunks_keep_their_order() {
    let mut inner = Chunks::from(vec![2]);
    inner.push_sized_payload(&[7, 8][..]);
    let mut outer = Chunks::from(vec![1]);
    outer.pad_to(4);
    outer.append(inner);
    outer.buffer().push(9);
    assert_eq!(outer.len(), 9);
    assert_eq!(outer.to_vec().unwrap(), [1, 0xCB, 0xCB, 0xCB, 2, 0x05, 7, 8, 9]);
}
