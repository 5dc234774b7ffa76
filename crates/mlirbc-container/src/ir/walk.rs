//! Reading the IR section.

use std::mem;
use std::ops::Range;

use mlirbc_varint::{Cursor, Result, SectionId};

use super::{Argument, Block, Event, Op, Region, UseOrders, mask};
use crate::{Bounds, Section, Version};

/// Steps through the IR in file order, with its stack on the heap and no allocation per op.
///
/// Every index in an event has been checked: against its table, the values in scope or the blocks of its region. Each
/// region defines exactly the values that it announces, and all counts together are bounded by the section's size.
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    cursor: Cursor<'a>,
    version: Version,
    bounds: Bounds,
    /// How many more ops, blocks, regions and values may be announced. Each takes a byte of its own, and nested counts
    /// could otherwise all claim the same bytes.
    budget: u64,
    frame: Frame,
    outer_frames: Vec<Frame>,
    results: Vec<u32>,
    operands: Vec<u32>,
    successors: Vec<u32>,
    arguments: Vec<Argument>,
    use_orders: UseOrders,
}

/// How far the walk has come in the regions of one op.
#[derive(Clone, Debug, Default)]
struct Frame {
    /// The file offset at which the op's nested section says that it ends.
    section_end: Option<u64>,
    first_value: u32,
    regions_left: u32,
    is_in_region: bool,
    block_count: u32,
    blocks_left: u32,
    ops_left: u32,
    value_count: u32,
    values_defined: u32,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(cursor: Cursor<'a>, stated_len: u64, version: Version, bounds: Bounds) -> Self {
        Self {
            cursor,
            version,
            bounds,
            budget: stated_len.min(u32::MAX.into()),
            frame: Frame { blocks_left: 1, ..Frame::default() },
            outer_frames: Vec::new(),
            results: Vec::new(),
            operands: Vec::new(),
            successors: Vec::new(),
            arguments: Vec::new(),
            use_orders: UseOrders::default(),
        }
    }

    /// The next event and its place in the file, or `None` at the end. Stop after an error.
    #[inline]
    pub fn next_event(&mut self) -> Result<Option<(Range<usize>, Event<'_>)>> {
        let start = self.cursor.offset();
        let event = if self.frame.ops_left > 0 {
            let op = self.read_op()?;
            let (results, operands, successors) = (&self.results[..], &self.operands[..], &self.successors[..]);
            Event::Op(Op { results, operands, successors, use_orders: &self.use_orders, ..op })
        } else if self.frame.blocks_left > 0 {
            self.read_block()?;
            let op_count = self.frame.ops_left;
            Event::Block(Block { op_count, arguments: &self.arguments, use_orders: &self.use_orders })
        } else if self.frame.is_in_region {
            self.end_region()?;
            Event::EndRegion
        } else if self.frame.regions_left > 0 {
            Event::Region(self.read_region()?)
        } else if let Some(outer) = self.outer_frames.pop() {
            self.end_op(outer)?;
            Event::EndOp
        } else {
            return self.cursor.finish().map(|()| None);
        };
        Ok(Some((start..self.cursor.offset(), event)))
    }

    /// Reads an op, and leaves its lists in `self`.
    // op ::= name mask location dictionary? properties? results? operands? successors? orders? regions?
    #[inline]
    fn read_op(&mut self) -> Result<Op<'static>> {
        let Self { cursor, bounds, frame, .. } = self;
        frame.ops_left -= 1;
        let start = cursor.offset();
        let name = cursor.index("op name", bounds.op_names)? as u32;
        let mask = cursor.byte()?;
        if mask & !known_mask(self.version) != 0 {
            let message = format!("op mask {mask:#04x} has bits that version {} does not define", self.version);
            return Err(cursor.error_at(cursor.offset() - 1, message));
        }
        let has = |part| mask & part != 0;
        let location = cursor.index("attribute", bounds.attributes)? as u32;
        let mut optional = |part, item, len| has(part).then(|| cursor.index(item, len).map(|i| i as u32)).transpose();
        let attributes = optional(mask::ATTRIBUTES, "attribute", bounds.attributes)?;
        let properties = optional(mask::PROPERTIES, "property blob", bounds.properties)?;

        let values_in_scope = (frame.first_value + frame.value_count) as usize;
        read_list(cursor, &mut self.results, has(mask::RESULTS), "type", bounds.types)?;
        read_list(cursor, &mut self.operands, has(mask::OPERANDS), "value", values_in_scope)?;
        read_list(cursor, &mut self.successors, has(mask::SUCCESSORS), "block", frame.block_count as usize)?;
        self.use_orders.clear();
        if has(mask::USE_ORDERS) {
            self.use_orders.read(cursor, self.results.len())?;
        }
        self.define_values(start, self.results.len())?;

        let (region_count, is_isolated) = if has(mask::REGIONS) { self.enter_regions()? } else { (0, false) };
        Ok(Op {
            name,
            location,
            attributes,
            properties,
            results: &[],
            operands: &[],
            successors: &[],
            use_orders: UseOrders::NONE,
            region_count,
            is_isolated,
        })
    }

    // regions ::= flagged(count, is-isolated) (region* | nested-section(region*))
    fn enter_regions(&mut self) -> Result<(u32, bool)> {
        let (regions_left, is_isolated) = self.flagged_announcement("regions")?;
        if regions_left == 0 {
            return Ok((0, false));
        }
        let mut frame = Frame { regions_left, ..Frame::default() };
        if !is_isolated {
            frame.first_value = self.frame.first_value + self.frame.value_count;
        } else if self.version.has_nested_sections() {
            // The length is checked at the section's end, so that a file that is cut short can be walked up to the cut.
            let section = Section::enter_nested(&mut self.cursor, SectionId::IR)?;
            frame.section_end = Some(section.len.saturating_add(self.cursor.offset() as u64));
        }
        self.outer_frames.push(mem::replace(&mut self.frame, frame));
        Ok((regions_left, is_isolated))
    }

    fn end_op(&mut self, outer: Frame) -> Result<()> {
        match mem::replace(&mut self.frame, outer).section_end {
            Some(end) if end != self.cursor.offset() as u64 => {
                Err(self.cursor.error(format!("an op's regions end here, but their section ends at {end:#x}")))
            }
            _ => Ok(()),
        }
    }

    // region ::= block-count (value-count block+)?
    fn read_region(&mut self) -> Result<Region> {
        let block_count = self.announcement("blocks")?;
        let value_count = if block_count == 0 { 0 } else { self.announcement("values")? };
        self.frame = Frame {
            regions_left: self.frame.regions_left - 1,
            is_in_region: true,
            block_count,
            blocks_left: block_count,
            value_count,
            values_defined: 0,
            ..self.frame
        };
        Ok(Region { block_count, value_count, first_value: self.frame.first_value })
    }

    fn end_region(&mut self) -> Result<()> {
        let Frame { value_count, values_defined, .. } = self.frame;
        self.frame.is_in_region = false;
        if values_defined != value_count {
            return Err(self
                .cursor
                .error(format!("a region announces {value_count} values, but has {values_defined}")));
        }
        Ok(())
    }

    // block ::= flagged(op-count, has-arguments) (count argument* (has-orders-byte orders?)?)? op*
    fn read_block(&mut self) -> Result<()> {
        let start = self.cursor.offset();
        let (op_count, has_arguments) = self.flagged_announcement("ops")?;
        self.frame.blocks_left -= 1;
        self.frame.ops_left = op_count;
        self.arguments.clear();
        self.use_orders.clear();
        if has_arguments {
            for _ in 0..self.cursor.count()? {
                let argument = self.read_argument()?;
                self.arguments.push(argument);
            }
            if self.version.has_use_orders() && self.cursor.byte()? != 0 {
                self.use_orders.read(&mut self.cursor, self.arguments.len())?;
            }
        }
        self.define_values(start, self.arguments.len())
    }

    // argument ::= type location | flagged(type, has-location) location?
    fn read_argument(&mut self) -> Result<Argument> {
        let (ty, has_location) = if self.version.has_optional_argument_locations() {
            self.cursor.flagged_index("type", self.bounds.types)?
        } else {
            (self.cursor.index("type", self.bounds.types)?, true)
        };
        let location = has_location.then(|| self.cursor.index("attribute", self.bounds.attributes)).transpose()?;
        Ok(Argument { ty: ty as u32, location: location.map(|index| index as u32) })
    }

    #[inline]
    fn define_values(&mut self, start: usize, count: usize) -> Result<()> {
        if self.outer_frames.is_empty() {
            // No region announces the results of the root op.
            self.frame.value_count += self.spend(start, "values", count as u64)?;
        }
        let announced = self.frame.value_count;
        if count > (announced - self.frame.values_defined) as usize {
            return Err(self
                .cursor
                .error_at(start, format!("a region has more than the {announced} values it announces")));
        }
        self.frame.values_defined += count as u32;
        Ok(())
    }

    fn announcement(&mut self, items: &str) -> Result<u32> {
        let start = self.cursor.offset();
        let count = self.cursor.varint()?;
        self.spend(start, items, count)
    }

    fn flagged_announcement(&mut self, items: &str) -> Result<(u32, bool)> {
        let start = self.cursor.offset();
        let (count, flag) = self.cursor.flagged()?;
        Ok((self.spend(start, items, count)?, flag))
    }

    fn spend(&mut self, start: usize, items: &str, count: u64) -> Result<u32> {
        let too_many = || self.cursor.error_at(start, format!("the section has no room for {count} more {items}"));
        self.budget = self.budget.checked_sub(count).ok_or_else(too_many)?;
        Ok(count as u32)
    }
}

#[inline]
fn known_mask(version: Version) -> u8 {
    let always = mask::ATTRIBUTES | mask::RESULTS | mask::OPERANDS | mask::SUCCESSORS | mask::REGIONS;
    let use_orders = if version.has_use_orders() { mask::USE_ORDERS } else { 0 };
    let properties = if version.has_properties() { mask::PROPERTIES } else { 0 };
    always | use_orders | properties
}

// list ::= count index*
#[inline]
fn read_list(
    cursor: &mut Cursor<'_>,
    list: &mut Vec<u32>,
    is_present: bool,
    item: &'static str,
    len: usize,
) -> Result<()> {
    list.clear();
    if is_present {
        for _ in 0..cursor.count()? {
            list.push(cursor.index(item, len)? as u32);
        }
    }
    Ok(())
}
