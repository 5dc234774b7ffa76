//! The string table.

use mlirbc_strings::{Escaped, StringTable, StringWriter};
use mlirbc_varint::Cursor;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn each_string_is_stored_once(strings in prop::collection::vec(prop::collection::vec(0..3_u8, 0..4), 0..60)) {
        let mut writer = StringWriter::default();
        let indices: Vec<_> = strings.iter().map(|string| writer.insert(string)).collect();
        let section = writer.finish();
        let table = StringTable::read(Cursor::new(&section))?;
        for (string, index) in strings.iter().zip(indices) {
            prop_assert_eq!(table.get(index as usize), Some(&string[..]));
        }
        prop_assert_eq!(table.len(), strings.iter().collect::<std::collections::HashSet<_>>().len());
        prop_assert_eq!(table.get(table.len()), None);
    }
}

#[test]
fn lengths_come_last_string_first() {
    let mut writer = StringWriter::default();
    writer.insert(b"abc");
    writer.insert(b"");
    assert_eq!(writer.finish(), b"\x05\x03\x09abc\0\0");
}

#[test]
fn a_cut_table_keeps_the_strings_before_the_cut() {
    let mut table = StringTable::lost();
    assert!(table.fill(Cursor::new(b"\x05\x07\x05a\0b")).is_err());
    let show = |reference| table.read_ref(&mut Cursor::new(&[reference])).unwrap().to_string();
    assert_eq!([show(0x01), show(0x03)], ["a", "<string 1>"]);
}

#[test]
fn what_could_steer_a_terminal_is_escaped() {
    assert_eq!(Escaped("é \"a\"\x1B[0m\n\u{202E}".as_bytes()).to_string(), r#"é "a"\1B[0m\0A\E2\80\AE"#);
    assert_eq!(Escaped(b"\xFF\0").to_string(), r"\FF\00");
}
