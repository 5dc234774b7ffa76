//! Writing the IR section.

use mlirbc_varint::{PushVarint, SectionId, varint_len};

use super::{Block, Event, Op, mask};
use crate::Version;
use crate::section::push_frame;

/// Encodes the IR, in the order of [`Event`]'s grammar. Use-list orders are left out of versions that have none.
///
/// The frame of a nested section holds a length that is known only at its end, and is as wide as that length needs.
/// So frames are noted on the side and merged in at the end: one copy, however deep the nesting.
#[derive(Debug)]
pub struct IrWriter {
    version: Version,
    out: Vec<u8>,
    frames: Vec<Frame>,
    /// The total size of the frames of the sections that have ended.
    frame_bytes: usize,
    open_ops: Vec<Option<OpenSection>>,
}

#[derive(Debug)]
struct Frame {
    /// Where in `out` the frame belongs.
    at: usize,
    len: u64,
}

#[derive(Debug)]
struct OpenSection {
    frame: usize,
    size_at_start: usize,
}

impl IrWriter {
    /// An empty section of `version`.
    pub fn new(version: Version) -> Self {
        Self { version, out: Vec::new(), frames: Vec::new(), frame_bytes: 0, open_ops: Vec::new() }
    }

    /// The version being written.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Writes any event.
    pub fn event(&mut self, event: &Event<'_>) {
        match event {
            Event::Block(block) => self.block(block),
            Event::Op(op) => self.op(op),
            Event::Region(region) => self.region(region.block_count, region.value_count),
            Event::EndRegion => {}
            Event::EndOp => self.end_op(),
        }
    }

    /// Starts a block.
    ///
    /// # Panics
    /// If an argument has no location and the version requires one.
    pub fn block(&mut self, block: &Block<'_>) {
        let Self { version, out, .. } = self;
        out.push_flagged(block.op_count.into(), !block.arguments.is_empty());
        if block.arguments.is_empty() {
            return;
        }
        out.push_varint(block.arguments.len() as u64);
        for argument in block.arguments {
            if version.has_optional_argument_locations() {
                out.push_flagged(argument.ty.into(), argument.location.is_some());
            } else {
                assert!(argument.location.is_some(), "version {version} needs a location on every block argument");
                out.push_varint(argument.ty.into());
            }
            if let Some(location) = argument.location {
                out.push_varint(location.into());
            }
        }
        match (version.has_use_orders(), block.use_orders.is_empty()) {
            (false, _) => {}
            (true, true) => out.push(0),
            (true, false) => {
                out.push(mask::USE_ORDERS);
                block.use_orders.write(out, block.arguments.len());
            }
        }
    }

    /// Writes an op. If it has regions, they follow, and then [`Self::end_op`].
    ///
    /// # Panics
    /// If the op has properties and the version has none.
    #[inline]
    pub fn op(&mut self, op: &Op<'_>) {
        let Self { version, out, .. } = self;
        assert!(op.properties.is_none() || version.has_properties(), "version {version} has no properties");
        let has_use_orders = version.has_use_orders() && !op.use_orders.is_empty();
        let bit = |part, is_present| if is_present { part } else { 0 };
        out.push_varint(op.name.into());
        out.push(
            bit(mask::ATTRIBUTES, op.attributes.is_some())
                | bit(mask::PROPERTIES, op.properties.is_some())
                | bit(mask::RESULTS, !op.results.is_empty())
                | bit(mask::OPERANDS, !op.operands.is_empty())
                | bit(mask::SUCCESSORS, !op.successors.is_empty())
                | bit(mask::USE_ORDERS, has_use_orders)
                | bit(mask::REGIONS, op.region_count > 0),
        );
        out.push_varint(op.location.into());
        for index in [op.attributes, op.properties].into_iter().flatten() {
            out.push_varint(index.into());
        }
        for list in [op.results, op.operands, op.successors] {
            if !list.is_empty() {
                out.push_list(list.iter().copied());
            }
        }
        if has_use_orders {
            op.use_orders.write(out, op.results.len());
        }
        if op.region_count > 0 {
            out.push_flagged(op.region_count.into(), op.is_isolated);
            let section = (op.is_isolated && version.has_nested_sections()).then(|| self.open_section());
            self.open_ops.push(section);
        }
    }

    /// Starts a region. Its end needs no call.
    pub fn region(&mut self, block_count: u32, value_count: u32) {
        self.out.push_varint(block_count.into());
        if block_count > 0 {
            self.out.push_varint(value_count.into());
        }
    }

    /// Ends the innermost op that has regions.
    ///
    /// # Panics
    /// If there is none.
    pub fn end_op(&mut self) {
        if let Some(section) = self.open_ops.pop().expect("an op with regions is open") {
            let len = (self.size() - section.size_at_start) as u64;
            self.frames[section.frame].len = len;
            self.frame_bytes += 1 + varint_len(len);
        }
    }

    fn open_section(&mut self) -> OpenSection {
        self.frames.push(Frame { at: self.out.len(), len: 0 });
        OpenSection { frame: self.frames.len() - 1, size_at_start: self.size() }
    }

    fn size(&self) -> usize {
        self.out.len() + self.frame_bytes
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        assert!(self.open_ops.is_empty(), "every op with regions has ended");
        // A varint is stored as a whole word before it is cut to size.
        let mut section = Vec::with_capacity(self.size() + size_of::<u64>());
        let mut copied = 0;
        for frame in &self.frames {
            section.extend_from_slice(&self.out[copied..frame.at]);
            push_frame(&mut section, SectionId::IR, frame.len);
            copied = frame.at;
        }
        section.extend_from_slice(&self.out[copied..]);
        section
    }
}
