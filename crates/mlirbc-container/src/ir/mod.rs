//! The IR section as a stream of events, which [`Walk`] reads and [`IrWriter`] writes.

mod use_orders;
mod walk;
mod writer;

pub use use_orders::{UseOrder, UseOrders};
pub use walk::Walk;
pub use writer::IrWriter;

/// The bits of the byte that says which parts an op has.
mod mask {
    pub const ATTRIBUTES: u8 = 0x01;
    pub const RESULTS: u8 = 0x02;
    pub const OPERANDS: u8 = 0x04;
    pub const SUCCESSORS: u8 = 0x08;
    pub const REGIONS: u8 = 0x10;
    pub const USE_ORDERS: u8 = 0x20;
    pub const PROPERTIES: u8 = 0x40;
}

/// One step through the IR. The section is one block, outside any region, that holds the root op.
///
/// ```text
/// section ::= block
/// block   ::= Block op*
/// op      ::= Op (region+ EndOp)?
/// region  ::= Region block* EndRegion
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// The start of a block.
    Block(Block<'a>),
    /// An op, less its regions.
    Op(Op<'a>),
    /// The start of a region.
    Region(Region),
    /// The end of a region.
    EndRegion,
    /// The end of an op that has regions.
    EndOp,
}

/// An op, with everything that it refers to as an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Op<'a> {
    /// Its name.
    pub name: u32,
    /// Its location, an attribute.
    pub location: u32,
    /// Its dictionary, an attribute.
    pub attributes: Option<u32>,
    /// Its property blob.
    pub properties: Option<u32>,
    /// The types of its results.
    pub results: &'a [u32],
    /// The numbers of the values that it uses. See [`Region::first_value`].
    pub operands: &'a [u32],
    /// The positions of its successors in its own region.
    pub successors: &'a [u32],
    /// The order of its results' uses.
    pub use_orders: &'a UseOrders,
    /// The number of its regions.
    pub region_count: u32,
    /// Whether its regions use no value from outside, and so number theirs from zero.
    pub is_isolated: bool,
}

/// The start of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The number of its blocks.
    pub block_count: u32,
    /// The number of arguments of its blocks and results of their ops, nested regions not counted.
    pub value_count: u32,
    /// The number of its first value: 0 in an isolated op, else one past all values of the enclosing region.
    pub first_value: u32,
}

/// The start of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block<'a> {
    /// The number of its ops.
    pub op_count: u32,
    /// Its arguments.
    pub arguments: &'a [Argument],
    /// The order of its arguments' uses.
    pub use_orders: &'a UseOrders,
}

/// An argument of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// Its type.
    pub ty: u32,
    /// Its location, an attribute. `None` is the unknown location, in the
    /// [versions that leave it out](crate::Version::has_optional_argument_locations).
    pub location: Option<u32>,
}
