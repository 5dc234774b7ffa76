//! The interpreter of declarative formats, for ops, attributes and types.

mod arguments;
mod datum;
mod parse_entity;
mod parse_extensions;
mod parse_op;
mod parse_rows;
mod parse_terms;
mod print_entity;
mod print_op;
mod print_rows;
mod spelled;
mod steps;
mod terms;
mod type_plan;

use mlirbc_ir::Attr;
use mlirbc_tables::{AttrClass, Element, OpDef, Spelling, Variable};

pub use self::arguments::Arguments;
pub(crate) use self::arguments::Groups;
pub(crate) use self::steps::{Step, entity_steps, op_steps};
pub(crate) use self::type_plan::{TypeOrigin, TypePlan};

/// Visits every element, and those inside it. What a `ref` refers to is spelled elsewhere.
pub(crate) fn walk<'a>(elements: &'a [Element], visit: &mut impl FnMut(&'a Element)) {
    fn descend<'a>(element: &'a Element, visit: &mut impl FnMut(&'a Element)) {
        visit(element);
        element.parts().for_each(|part| descend(part, visit));
    }
    elements.iter().for_each(|element| descend(element, visit));
}

/// What stands in an array for a row that has no value of a variable.
fn filler(row: &[Element], variable: Variable) -> Attr {
    let mut is_dictionary = false;
    walk(row, &mut |element| {
        is_dictionary |= *element == Element::Spelled { variable, spelling: Spelling::Dictionary }
    });
    if is_dictionary { Attr::EMPTY_DICTIONARY } else { Attr::UNIT }
}

/// The parameter that an element spells, by itself or through a directive.
pub(crate) fn parameter_index(element: &Element) -> Option<usize> {
    if let Variable::Parameter(index) = element.first_variable()? { Some(index) } else { None }
}

/// The position of a unit property. As an anchor it has no spelling: its group stands for it.
fn unit_property(def: &OpDef, element: &Element) -> Option<usize> {
    match *element {
        Element::Property { index, .. } if def.properties[index].class == AttrClass::Unit => Some(index),
        _ => None,
    }
}

/// The position of the element that decides whether an optional group is there.
fn leader(group: &[Element]) -> usize {
    group.iter().position(|element| !matches!(element, Element::Whitespace(_))).unwrap_or(0)
}
