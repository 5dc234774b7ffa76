//! The resource sections.

use mlirbc_resources::{FileValue, Group, Kind, Owner, Resource, Value, read_resources, write_resources};
use mlirbc_strings::{StringTable, StringWriter};
use mlirbc_varint::Cursor;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type TestValue<'a> = Value<&'a [u8], &'a [u8]>;

static DATA: [u8; 200] = [7; 200];

fn any_value() -> impl Strategy<Value = TestValue<'static>> {
    prop_oneof![
        (0..13, 0..DATA.len()).prop_map(|(shift, len)| Value::Blob { alignment: 1_u32 << shift, data: &DATA[..len] }),
        any::<bool>().prop_map(Value::Bool),
        (0..3_usize).prop_map(|len| Value::String(&DATA[..len])),
        Just(Value::Elided(Kind::Blob)),
    ]
}

fn resolve(value: FileValue<'_>) -> TestValue<'_> {
    match value {
        Value::Blob { alignment, data } => {
            assert!(data.offset().is_multiple_of(alignment as usize));
            Value::Blob { alignment, data: data.rest() }
        }
        Value::Bool(flag) => Value::Bool(flag),
        Value::String(string) => Value::String(string.bytes()),
        Value::Elided(kind) => Value::Elided(kind),
    }
}

fn group<'a>(owner: Owner<&'a [u8]>, values: &[TestValue<'a>]) -> Group<&'a [u8], &'a [u8]> {
    Group { owner, resources: values.iter().map(|&value| Resource { key: &b"key"[..], value }).collect() }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn values_round_trip_aligned(values in prop::collection::vec(any_value(), 2..8)) {
        let groups = vec![group(Owner::Dialect(0), &values[2..]), group(Owner::External(b"tool"), &values[..2])];
        let mut strings = StringWriter::default();
        let sections = write_resources(groups, |string| strings.insert(string));
        let (data, strings) = (sections.data.to_vec()?, strings.finish());

        let (strings, mut groups) = (StringTable::read(Cursor::new(&strings))?, Vec::new());
        read_resources(Cursor::new(&sections.index), Cursor::new(&data), &strings, 1, &mut groups)?;
        let read: Vec<_> = groups.iter().flat_map(|group| &group.resources).map(|r| resolve(r.value)).collect();
        prop_assert_eq!(read, values);
    }
}

#[test]
fn a_group_numbers_its_values_then_its_name_then_its_keys() {
    let mut strings = StringWriter::default();
    write_resources(vec![group(Owner::External(b"tool"), &[Value::String(b"value")])], |string| strings.insert(string));
    assert!(strings.iter().eq([&b"value"[..], b"tool", b"key"]));
}

#[test]
fn the_alignment_0_of_an_empty_blob_is_read_but_never_written() {
    let sections = write_resources(vec![group(Owner::Dialect(0), &[Value::Blob { alignment: 0, data: &[] }])], |_| 0);
    assert_eq!(sections.data.to_vec().unwrap(), [0x03, 0x01]);

    let mut groups = Vec::new();
    read_resources(Cursor::new(&sections.index), Cursor::new(&[0x01, 0x01]), &StringTable::lost(), 1, &mut groups)
        .unwrap();
    assert_eq!(resolve(groups[0].resources[0].value), Value::Blob { alignment: 1, data: &[][..] });
}
