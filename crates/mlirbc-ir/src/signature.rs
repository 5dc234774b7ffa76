//! Which ops are alike.

use crate::id::define_id;
use crate::intern::Positions;
use crate::{Body, Id, Op};

define_id! {
    /// An op's name, properties, attributes, operand and result types, number of successors, and
    /// for each region its number of blocks and its argument types, interned.
    Signature
}

/// Interns the signatures of ops.
///
/// A real module has far fewer signatures than ops, so work that depends on nothing else, such as
/// checking types or spelling them, is worth doing once for each.
#[derive(Clone, Default)]
pub struct Signatures {
    positions: Positions,
    /// The ids that make up each signature, one signature after another.
    parts: Vec<u32>,
    starts: Vec<usize>,
}

impl Signatures {
    /// The signature of an op.
    #[inline]
    pub fn of(&mut self, body: &Body, op: Op) -> Signature {
        let (operands, results) = (body.operands(op), body.value_types(body.results(op)));
        let properties = body.properties(op).map_or(0, |properties| properties.index() + 1);
        let (name, attributes) = (body.name(op).index(), body.attributes(op).index());
        let (successors, regions) = (body.successors(op), body.regions(op));
        let head = [name, properties, attributes, operands.len(), results.len(), successors.len(), regions.len()];
        // The parts are written where a new signature would go, and taken back if it is an old one.
        let start = self.parts.len();
        self.parts.extend(head.map(|part| part as u32));
        self.parts.extend(operands.iter().map(|&operand| body.value_type(operand).index() as u32));
        self.parts.extend(results.iter().map(|ty| ty.index() as u32));
        for &region in regions {
            let arguments = body.value_types(body.entry_arguments(region));
            self.parts.extend([body.blocks(region).len() as u32, arguments.len() as u32]);
            self.parts.extend(arguments.iter().map(|ty| ty.index() as u32));
        }
        let new = &self.parts[start..];
        let hash = self.positions.hash(new);
        let old = self.positions.find(hash, |position| self.parts[self.starts[position]..].starts_with(new));
        if old.is_some() {
            self.parts.truncate(start);
        } else {
            self.positions.insert(hash, self.starts.len());
            self.starts.push(start);
        }
        Signature::at(old.unwrap_or(self.starts.len() - 1))
    }
}
