//! What a format has parsed so far, and how a custom directive reads and fills it.

use std::ops::Range;

use mlirbc_ir::{Attr, Block, NamedAttr, Region, Type, Value};
use mlirbc_tables::{Arity, Element, OpView, PartDef, PropertyDef, TypesOf};

use crate::{OpState, Operand, Parser, Types};

/// Lists by position, filled in any order.
pub(super) struct Lists<T> {
    items: Vec<T>,
    spans: Vec<Range<usize>>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), spans: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    #[inline]
    pub(super) fn set(&mut self, index: usize, items: &[T]) {
        while self.spans.len() <= index {
            self.spans.push(0..0);
        }
        self.spans[index] = self.items.len()..self.items.len() + items.len();
        items.iter().for_each(|&item| self.items.push(item));
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &[T] {
        self.spans.get(index).map_or(&[], |span| &self.items[span.clone()])
    }

    /// All the items, list by list.
    #[inline]
    pub(super) fn in_order(&self) -> impl Iterator<Item = T> {
        self.spans.iter().flat_map(|span| &self.items[span.clone()]).copied()
    }

    #[inline]
    fn clear(&mut self) {
        self.items.clear();
        self.spans.clear();
    }
}

/// The parts of an op by group. What a format spells for all groups at once is in the first.
#[derive(Default)]
pub(crate) struct Groups {
    pub(super) operands: Lists<Operand>,
    pub(super) operand_types: Lists<Type>,
    pub(super) result_types: Lists<Type>,
    pub(super) regions: Lists<Region>,
    pub(super) successors: Lists<Block>,
    /// Whether the op took something from before its name, so that a like line may stand for another op.
    pub(crate) uses_result_name: bool,
}

impl Groups {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.operands.clear();
        self.operand_types.clear();
        self.result_types.clear();
        self.regions.clear();
        self.successors.clear();
        self.uses_result_name = false;
    }

    #[inline]
    pub(super) fn set_types(&mut self, of: TypesOf, types: &[Type]) {
        match of {
            TypesOf::Operand(index) => self.operand_types.set(index, types),
            TypesOf::Operands => self.operand_types.set(0, types),
            TypesOf::Result(index) => self.result_types.set(index, types),
            TypesOf::Results => self.result_types.set(0, types),
        }
    }

    fn types(&self, of: TypesOf) -> &[Type] {
        match of {
            TypesOf::Operand(index) => self.operand_types.get(index),
            TypesOf::Operands => self.operand_types.get(0),
            TypesOf::Result(index) => self.result_types.get(index),
            TypesOf::Results => self.result_types.get(0),
        }
    }
}

/// The group that an element fills.
#[inline]
pub(super) fn group_index(element: &Element) -> usize {
    match *element {
        Element::Operand(index) | Element::Region(index) | Element::Successor(index) => index,
        _ => 0,
    }
}

/// The operands that an element spells.
#[inline]
pub(super) fn operands_of<'a>(op: OpView<'a>, element: &Element) -> &'a [Value] {
    match *element {
        Element::Operand(index) => op.operand_group(index),
        Element::Operands => op.operands(),
        _ => &[],
    }
}

/// The types that a directive names.
#[inline]
pub(super) fn types_of(op: OpView<'_>, of: TypesOf) -> Types {
    match of {
        TypesOf::Operand(index) => op.types_of(op.operand_group(index)).collect(),
        TypesOf::Operands => op.operand_types().collect(),
        TypesOf::Result(index) => op.body.value_types(op.result_group(index)).iter().copied().collect(),
        TypesOf::Results => op.result_types().iter().copied().collect(),
    }
}

/// The regions that an element spells.
pub(super) fn regions_of<'a>(op: OpView<'a>, element: &Element) -> &'a [Region] {
    match *element {
        Element::Region(index) => part(op.regions(), &op.def.regions, index),
        Element::Regions => op.regions(),
        _ => &[],
    }
}

/// The successors that an element spells.
pub(super) fn successors_of<'a>(op: OpView<'a>, element: &Element) -> &'a [Block] {
    match *element {
        Element::Successor(index) => part(op.successors(), &op.def.successors, index),
        Element::Successors => op.successors(),
        _ => &[],
    }
}

fn part<'a, T>(all: &'a [T], parts: &[PartDef], index: usize) -> &'a [T] {
    all.get(index..if parts[index].variadic { all.len() } else { index + 1 }).unwrap_or_default()
}

/// The arguments of `custom<...>(a, b, ...)`, which a hook reads and fills by their positions.
///
/// An argument of another kind than the hook expects, or past the last, reads as empty.
#[derive(Clone, Copy, Debug)]
pub struct Arguments<'a>(pub(super) &'a [Element]);

impl<'a> Arguments<'a> {
    /// The argument at a position, seen through `ref`.
    pub fn get(self, position: usize) -> &'a Element {
        const NOTHING: &Element = &Element::PropDict;
        match self.0.get(position) {
            Some(Element::Ref(inner)) => inner,
            other => other.unwrap_or(NOTHING),
        }
    }

    /// The text of a constant argument.
    pub fn text(self, position: usize) -> Option<&'a str> {
        if let Element::Text(text) = self.get(position) { Some(text) } else { None }
    }
}

/// For printing.
impl Arguments<'_> {
    /// The operands of an argument.
    pub fn operands<'o>(self, op: OpView<'o>, position: usize) -> &'o [Value] {
        operands_of(op, self.get(position))
    }

    /// The lists of an operand group that is a list of lists.
    pub fn nested_operands<'o>(self, op: OpView<'o>, position: usize) -> Option<Vec<&'o [Value]>> {
        let &Element::Operand(index) = self.get(position) else { return None };
        op.operand_lists(index)
    }

    /// The types of an argument.
    pub fn types(self, op: OpView<'_>, position: usize) -> Types {
        if let Element::Type { of, .. } = *self.get(position) { types_of(op, of) } else { Types::new() }
    }

    /// The value of a property argument.
    pub fn property(self, op: OpView<'_>, position: usize) -> Option<Attr> {
        op.get(self.property_name(op, position)?)
    }

    /// The name of a property argument.
    pub fn property_name<'o>(self, op: OpView<'o>, position: usize) -> Option<&'o str> {
        if let Element::Property { index, .. } = *self.get(position) {
            Some(&op.def.properties[index].name)
        } else {
            None
        }
    }

    /// The regions of an argument.
    pub fn regions<'o>(self, op: OpView<'o>, position: usize) -> &'o [Region] {
        regions_of(op, self.get(position))
    }

    /// The successors of an argument.
    pub fn successors<'o>(self, op: OpView<'o>, position: usize) -> &'o [Block] {
        successors_of(op, self.get(position))
    }
}

/// For parsing.
impl Arguments<'_> {
    /// Gives an argument its operands.
    pub fn set_operands(self, op: &mut OpState, position: usize, operands: &[Operand]) {
        if let element @ (Element::Operand(_) | Element::Operands) = self.get(position) {
            op.groups.operands.set(group_index(element), operands);
        }
    }

    /// Gives a list of lists its operands, all in a row, and the size of each list.
    pub fn set_nested_operands(
        self,
        p: &mut Parser<'_>,
        op: &mut OpState,
        position: usize,
        operands: &[Operand],
        sizes: &[usize],
    ) {
        self.set_operands(op, position, operands);
        if let (Some(bound), &Element::Operand(index)) = (op.bound.clone(), self.get(position))
            && let Arity::Nested(name) = &bound.def.operands[index].arity
        {
            p.set_sizes(op, name, sizes.iter().copied());
        }
    }

    /// Gives an argument its types. Those of a list of lists come all in a row.
    pub fn set_types(self, op: &mut OpState, position: usize, types: &[Type]) {
        if let Element::Type { of, .. } = *self.get(position) {
            op.groups.set_types(of, types);
        }
    }

    /// Gives a property argument its value.
    pub fn set_property(self, op: &mut OpState, position: usize, value: Attr) {
        if let (Some(bound), &Element::Property { index, .. }) = (&op.bound, self.get(position)) {
            op.properties.push(NamedAttr { name: bound.properties[index].name, value });
        }
    }

    /// Gives an argument its regions.
    pub fn set_regions(self, op: &mut OpState, position: usize, regions: &[Region]) {
        if let element @ (Element::Region(_) | Element::Regions) = self.get(position) {
            op.groups.regions.set(group_index(element), regions);
        }
    }

    /// Gives an argument its successors.
    pub fn set_successors(self, op: &mut OpState, position: usize, successors: &[Block]) {
        if let element @ (Element::Successor(_) | Element::Successors) = self.get(position) {
            op.groups.successors.set(group_index(element), successors);
        }
    }

    /// The definition of a property argument.
    pub fn property_def(self, op: &OpState, position: usize) -> Option<&PropertyDef> {
        let Element::Property { index, .. } = *self.get(position) else { return None };
        op.def()?.properties.get(index)
    }

    /// The operands that a `ref` argument was given before.
    pub fn parsed_operands(self, op: &OpState, position: usize) -> &[Operand] {
        match self.get(position) {
            element @ (Element::Operand(_) | Element::Operands) => op.groups.operands.get(group_index(element)),
            _ => &[],
        }
    }

    /// The types that a `ref` argument was given before.
    pub fn parsed_types(self, op: &OpState, position: usize) -> &[Type] {
        if let Element::Type { of, .. } = *self.get(position) { op.groups.types(of) } else { &[] }
    }

    /// The value that a `ref` argument was given before.
    pub fn parsed_property(self, p: &Parser<'_>, op: &OpState, position: usize) -> Option<Attr> {
        let Element::Property { index, .. } = *self.get(position) else { return None };
        p.get(op, &op.def()?.properties[index].name)
    }
}
