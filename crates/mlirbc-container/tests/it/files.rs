//! Files for the other tests to read.

use mlirbc_container::resources::{Group, Owner, Resource, Value, write_resources};
use mlirbc_container::{
    Argument, Block, Chunks, Container, Dialect, EntryKind, EntryWriter, Event, IrWriter, Op, OpName, Payload,
    Producer, PropertyWriter, Region, Result, Sections, StringWriter, UseOrders, Version, write_names,
};

pub const PLAIN_OP: Op<'static> = Op {
    name: 0,
    location: 0,
    attributes: None,
    properties: None,
    results: &[],
    operands: &[],
    successors: &[],
    use_orders: UseOrders::NONE,
    region_count: 0,
    is_isolated: false,
};

pub fn block(op_count: u32) -> Event<'static> {
    Event::Block(Block { op_count, arguments: &[], use_orders: UseOrders::NONE })
}

pub fn region(block_count: u32, value_count: u32, first_value: u32) -> Event<'static> {
    Event::Region(Region { block_count, value_count, first_value })
}

/// IR that has every field of `version`. `orders` must be one record for position 0.
pub fn every_field(version: Version, orders: &UseOrders) -> Vec<Event<'_>> {
    let use_orders = if version.has_use_orders() { orders } else { UseOrders::NONE };
    let arguments: &[Argument] = match version.has_optional_argument_locations() {
        true => &[Argument { ty: 0, location: None }, Argument { ty: 0, location: Some(0) }],
        false => &[Argument { ty: 0, location: Some(0) }; 2],
    };
    let properties = version.has_properties().then_some(0);
    vec![
        block(1),
        Event::Op(Op { attributes: Some(0), properties, region_count: 1, is_isolated: true, ..PLAIN_OP }),
        region(2, 3, 0),
        Event::Block(Block { op_count: 1, arguments, use_orders }),
        Event::Op(Op { results: &[0], operands: &[0, 0], successors: &[1], use_orders, region_count: 2, ..PLAIN_OP }),
        region(0, 0, 3),
        Event::EndRegion,
        region(1, 1, 3),
        block(1),
        Event::Op(Op { results: &[0], operands: &[2, 2, 3], ..PLAIN_OP }),
        Event::EndRegion,
        Event::EndOp,
        block(0),
        Event::EndRegion,
        Event::EndOp,
    ]
}

pub fn swapped_uses() -> UseOrders {
    let mut orders = UseOrders::default();
    orders.push(0, &[1, 0]);
    orders
}

pub fn blob_group<P>(owner: Owner<&'static str>, alignment: u32, data: P) -> Group<&'static str, P> {
    Group { owner, resources: vec![Resource { key: "blob", value: Value::Blob { alignment, data } }] }
}

/// A file with `events`, `groups`, and one item in each other table.
pub fn assemble<P: Payload>(version: Version, events: &[Event<'_>], groups: Vec<Group<&str, P>>) -> Chunks<P> {
    let mut strings = StringWriter::default();
    let dialect = Dialect { name: &b"x"[..], version: Some(&[0x03][..]) };
    let names = write_names(version, &[dialect], &[OpName { dialect: 0, name: b"y", registered: true }], &mut strings);
    let mut entries = EntryWriter::default();
    entries.body().buffer().push(0x1F);
    entries.end_entry(EntryKind::Attribute, 0, true);
    entries.body().buffer().extend_from_slice(b"!x.t");
    entries.end_entry(EntryKind::Type, 0, false);
    let mut properties = PropertyWriter::default();
    properties.insert(&[0x01]);
    let mut ir = IrWriter::new(version);
    events.iter().for_each(|event| ir.event(event));
    let resources = write_resources(groups, |string| strings.insert(string.as_bytes()));
    Sections { names, entries, ir, resources, strings, properties }.assemble(Producer::new(b"test").unwrap())
}

/// A file with every field of `version`, and a blob of this alignment.
pub fn sample(version: Version, alignment: u32) -> Vec<u8> {
    let groups = vec![blob_group(Owner::Dialect(0), alignment, &[1, 2, 3, 4][..])];
    assemble(version, &every_field(version, &swapped_uses()), groups).to_vec().unwrap()
}

pub fn versions() -> impl Iterator<Item = Version> {
    (0..).map_while(Version::new)
}

/// Reads all of `file`, and counts its events.
pub fn read_all(file: &[u8]) -> Result<usize> {
    let (mut walk, mut count) = (Container::read(file)?.tables()?.walk(), 0);
    while walk.next_event()?.is_some() {
        count += 1;
    }
    Ok(count)
}
