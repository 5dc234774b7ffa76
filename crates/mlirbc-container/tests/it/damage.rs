//! Damaged files: one for each error, and every cut and changed byte of a whole one.

use std::fmt::Write;

use mlirbc_container::{Container, PushVarint, SectionId, Tables, Version};

use crate::files::{read_all, sample, versions};

/// The sections of a version 6 file that holds one op, `x.y`.
const MINIMAL: [(SectionId, &[u8]); 8] = [
    (SectionId::DIALECTS, &[0x03, 0x01, 0x03, 0x01, 0x03, 0x05]),
    (SectionId::ENTRY_INDEX, &[0x03, 0x03, 0x01, 0x03, 0x07, 0x01, 0x03, 0x07]),
    (SectionId::ENTRY_DATA, &[0x1F, 0x03]),
    (SectionId::IR, &[0x05, 0x01, 0x00, 0x01]),
    (SectionId::RESOURCE_INDEX, &[0x01]),
    (SectionId::RESOURCE_DATA, &[]),
    (SectionId::STRINGS, b"\x05\x05\x05x\0y\0"),
    (SectionId::PROPERTIES, &[0x01]),
];

fn file_of(sections: impl IntoIterator<Item = (SectionId, &'static [u8])>) -> Vec<u8> {
    let mut file = b"ML\xEFR\x0Dp\0".to_vec();
    for (id, body) in sections {
        file.push(id.0);
        file.push_blob(body);
    }
    file
}

fn with(changes: &[(SectionId, &'static [u8])]) -> Vec<u8> {
    file_of(MINIMAL.map(|section| changes.iter().copied().find(|change| change.0 == section.0).unwrap_or(section)))
}

fn with_ir(body: &'static [u8]) -> Vec<u8> {
    with(&[(SectionId::IR, body)])
}

fn with_resource(index: &'static [u8], data: &'static [u8]) -> Vec<u8> {
    with(&[(SectionId::RESOURCE_INDEX, index), (SectionId::RESOURCE_DATA, data)])
}

fn followed_by(bytes: &[u8]) -> Vec<u8> {
    [&file_of(MINIMAL), bytes].concat()
}

#[test]
fn each_error() {
    assert_eq!(read_all(&file_of(MINIMAL)), Ok(2));
    let cases = [
        ("text", b"module {}".to_vec()),
        ("newer version", b"ML\xEFR\x0Ffuture\0".to_vec()),
        ("endless producer", b"ML\xEFR\x0Dp".to_vec()),
        ("unknown section", followed_by(&[0x09, 0x01])),
        ("repeated section", followed_by(&[0x08, 0x01])),
        ("cut frame", followed_by(&[0x07])),
        ("cut section", followed_by(&[0x07, 0x09, 0x00])),
        ("odd alignment", followed_by(&[0x87, 0x01, 0x07])),
        ("huge alignment", followed_by(&[0x87, 0x01, 0x10, 0, 0, 0, 0x20])),
        ("wrong padding", followed_by(&[0x87, 0x01, 0x11, 0, 0, 0, 0, 0, 0, 0])),
        ("missing section", file_of(MINIMAL[..7].iter().copied())),
        ("index without data", file_of(MINIMAL.into_iter().filter(|(id, _)| *id != SectionId::RESOURCE_DATA))),
        ("string count", with(&[(SectionId::STRINGS, &[0xFF])])),
        ("string of no length", with(&[(SectionId::STRINGS, &[0x03, 0x01])])),
        ("dialect name", with(&[(SectionId::DIALECTS, &[0x03, 0x15])])),
        ("dialect version", with(&[(SectionId::DIALECTS, &[0x03, 0x03, 0x04, 0x01])])),
        ("op name count", with(&[(SectionId::DIALECTS, &[0x03, 0x01, 0x03])])),
        ("entry group", with(&[(SectionId::ENTRY_INDEX, &[0x03, 0x01, 0x01, 0x05, 0x07, 0x07])])),
        ("short entry data", with(&[(SectionId::ENTRY_DATA, &[0x1F])])),
        ("long entry data", with(&[(SectionId::ENTRY_DATA, &[0x1F, 0x03, 0x03])])),
        ("property length", with(&[(SectionId::PROPERTIES, &[0x03, 0x09])])),
        ("resource kind", with_resource(&[0x01, 0x01, 0x03, 0x01, 0x01, 0x03], &[])),
        ("resource size", with_resource(&[0x01, 0x01, 0x03, 0x01, 0x05, 0x01], &[1, 1])),
        ("op count", with_ir(&[0xFD])),
        ("op name", with_ir(&[0x05, 0x03, 0x00, 0x01])),
        ("op mask", with_ir(&[0x05, 0x01, 0x80, 0x01])),
        ("location", with_ir(&[0x05, 0x01, 0x00, 0x03])),
        ("properties", with_ir(&[0x05, 0x01, 0x40, 0x01, 0x01])),
        ("result type", with_ir(&[0x05, 0x01, 0x02, 0x01, 0x03, 0x03])),
        ("operand", with_ir(&[0x05, 0x01, 0x04, 0x01, 0x03, 0x01])),
        ("successor", with_ir(&[0x05, 0x01, 0x08, 0x01, 0x03, 0x01])),
        ("order of nothing", with_ir(&[0x05, 0x01, 0x20, 0x01, 0x01])),
        ("too few values", with_ir(&[0x05, 0x01, 0x10, 0x01, 0x05, 0x03, 0x03, 0x01])),
        ("too many values", with_ir(&[0x05, 0x01, 0x10, 0x01, 0x05, 0x03, 0x01, 0x03, 0x03, 0x01, 0x00])),
        ("nested length", with_ir(&[0x05, 0x01, 0x10, 0x01, 0x07, 0x04, 0x05, 0x01])),
        ("after the root", with_ir(&[0x05, 0x01, 0x00, 0x01, 0x01])),
    ];
    let mut report = String::new();
    for (name, file) in cases {
        writeln!(report, "{name}: {}", read_all(&file).expect_err(name)).unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_cut_file_is_an_error_and_gives_every_event_before_the_cut() {
    let ends_of_events = |file: &[u8]| {
        let mut walk = Tables::salvage(&Container::salvage(file).ok()?.0).0.walk();
        Some(std::iter::from_fn(|| Some(walk.next_event().ok()??.0.end)).collect::<Vec<_>>())
    };
    let file = sample(Version::LATEST, 16);
    let all_ends = ends_of_events(&file).unwrap();
    for len in 0..file.len() {
        assert!(read_all(&file[..len]).is_err());
        let expected = &all_ends[..all_ends.partition_point(|&end| end <= len)];
        assert_eq!(ends_of_events(&file[..len]).unwrap_or_default(), expected, "cut at {len}");
    }
}

#[test]
fn a_changed_byte_is_read_or_blamed_on_a_place_in_the_file() {
    for file in versions().map(|version| sample(version, 16)) {
        for (offset, mask) in (0..file.len()).flat_map(|offset| [1, 2, 4, 16, 128, 255].map(|mask| (offset, mask))) {
            let mut changed = file.clone();
            changed[offset] ^= mask;
            assert!(read_all(&changed).err().is_none_or(|error| error.offset() <= file.len()));
        }
    }
}
