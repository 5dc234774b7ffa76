//! Writing, reading back and rewriting.

use std::io::{self, Write};

use mlirbc_container::resources::{Kind, Owner, Resource, Value};
use mlirbc_container::{Chunk, Container, Event, Op, Payload, Producer, Rewrite, Version};

use crate::files::{
    PLAIN_OP, assemble, blob_group, block, every_field, read_all, region, sample, swapped_uses, versions,
};

fn rewrite(file: &[u8], rewrite: Rewrite<'_>) -> Vec<u8> {
    rewrite.apply(&Container::read(file).unwrap()).unwrap().to_vec().unwrap()
}

#[test]
fn events_round_trip_and_cover_the_section_in_every_version() {
    for version in versions() {
        let file = sample(version, 4);
        let mut walk = Container::read(&file).unwrap().tables().unwrap().walk();
        let mut previous_end = None;
        for expected in every_field(version, &swapped_uses()) {
            let (range, event) = walk.next_event().unwrap().unwrap();
            assert_eq!(event, expected, "version {version}");
            assert_eq!(previous_end.replace(range.end).unwrap_or(range.start), range.start);
        }
        assert_eq!(walk.next_event(), Ok(None));
    }
}

#[test]
fn tables_round_trip_in_every_version() {
    for version in versions() {
        let file = sample(version, 4);
        let tables = Container::read(&file).unwrap().tables().unwrap();
        assert_eq!(tables.names.full_name(0).to_string(), "x.y");
        assert_eq!(tables.names.ops[0].registered, version.has_properties());
        assert_eq!(tables.names.dialects[0].version.is_some(), version.has_dialect_versions());
        assert_eq!(tables.attributes.get(0).unwrap().body.rest(), [0x1F]);
        assert_eq!(tables.types.get(0).unwrap().text().unwrap(), b"!x.t");
        assert_eq!(tables.properties.len(), usize::from(version.has_properties()));
    }
}

#[test]
fn deep_nesting_takes_no_stack() {
    const DEPTH: usize = 100_000;
    let level = [Event::Op(Op { region_count: 1, is_isolated: true, ..PLAIN_OP }), region(1, 0, 0), block(1)];
    let ends = [Event::EndRegion, Event::EndOp].repeat(DEPTH);
    let events = [vec![block(1)], level.repeat(DEPTH), vec![Event::Op(PLAIN_OP)], ends].concat();
    let file = assemble::<&[u8]>(Version::LATEST, &events, Vec::new()).to_vec().unwrap();
    assert_eq!(read_all(&file), Ok(events.len()));
}

#[test]
fn a_new_producer_keeps_blobs_aligned_and_the_old_one_restores_the_bytes() {
    for alignment in [1, 16, 64, 4096] {
        let original = sample(Version::LATEST, alignment);
        for len in 0..70 {
            let renamed = rewrite(&original, Rewrite { producer: Producer::new(&vec![b'p'; len]), drop_blobs: false });
            let tables = Container::read(&renamed).unwrap().tables().unwrap();
            let Value::Blob { data, .. } = tables.resources[0].resources[0].value else { panic!("not a blob") };
            assert_eq!((data.offset() % alignment as usize, data.rest()), (0, &[1, 2, 3, 4][..]));
            assert_eq!(rewrite(&renamed, Rewrite { producer: Producer::new(b"test"), drop_blobs: false }), original);
        }
    }
}

#[test]
fn dropping_blobs_keeps_only_the_keys_that_the_ir_can_name() {
    let mut external = blob_group(Owner::External("tool"), 8, &[1][..]);
    external.resources.push(Resource { key: "flag", value: Value::Bool(true) });
    let groups = vec![external, blob_group(Owner::Dialect(0), 64, &[2][..])];
    let file = assemble(Version::LATEST, &[block(1), Event::Op(PLAIN_OP)], groups).to_vec().unwrap();
    let stripped = rewrite(&file, Rewrite { producer: None, drop_blobs: true });
    let groups = Container::read(&stripped).unwrap().tables().unwrap().resources;
    let left: Vec<_> = groups.iter().flat_map(|group| &group.resources).map(|r| (r.key.bytes(), r.value)).collect();
    assert!(matches!(left[..], [(b"flag", Value::Bool(true)), (b"blob", Value::Elided(Kind::Blob))]), "{left:?}");
}

/// A payload that is never written.
struct Absent(u64);

impl Payload for Absent {
    fn size(&self) -> u64 {
        self.0
    }

    fn write_to(&self, _: &mut dyn Write) -> io::Result<()> {
        unreachable!("assembling reads no payload")
    }
}

#[test]
#[cfg_attr(not(all(unix, target_pointer_width = "64")), ignore = "needs 4 GiB of untouched address space")]
fn offsets_pass_4_gib() {
    const LEN: u64 = (1 << 32) + 1;
    let groups = [LEN, 1].map(|len| blob_group(Owner::Dialect(0), 64, Absent(len))).into();
    let chunks = assemble(Version::LATEST, &[block(1), Event::Op(PLAIN_OP)], groups);

    // Zeroed memory that is never touched takes no room.
    let (mut file, mut offset) = (vec![0; chunks.len() as usize], 0);
    for chunk in chunks.into_chunks() {
        if !matches!(chunk, Chunk::Payload(_)) {
            chunk.write_to(&mut &mut file[offset..]).unwrap();
        }
        offset += chunk.size() as usize;
    }
    let tables = Container::read(&file).unwrap().tables().unwrap();
    let last = tables.dialect_resources().last().unwrap();
    assert_eq!(last.key.bytes(), b"blob");
    assert!(matches!(last.value, Value::Blob { data, .. } if data.offset() as u64 > LEN && data.offset() % 64 == 0));
}
