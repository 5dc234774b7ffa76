//! The interpreter of declarative formats, for ops, attributes and types.

mod arguments;
mod parse_entity;
mod parse_op;
mod print_entity;
mod print_op;
mod steps;
mod type_plan;

use mlirbc_tables::{AttrClass, Element, OpDef};

pub use self::arguments::Arguments;
pub(crate) use self::arguments::Groups;
pub(crate) use self::steps::{Step, entity_steps, op_steps};
pub(crate) use self::type_plan::{TypeOrigin, TypePlan};

/// Visits every element, and those inside it. What a `ref` refers to is spelled elsewhere.
pub(crate) fn walk<'a>(elements: &'a [Element], visit: &mut impl FnMut(&'a Element)) {
    for element in elements {
        visit(element);
        match element {
            Element::Optional { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|part| walk(part, visit))
            }
            Element::Custom { arguments: inner, .. } | Element::Parameters(inner) | Element::Struct(inner) => {
                walk(inner, visit);
            }
            Element::Oilist(clauses) => clauses.iter().for_each(|clause| walk(&clause.elements, visit)),
            _ => {}
        }
    }
}

/// The parameter that an element spells, by itself or through a directive.
pub(crate) fn parameter_index(element: &Element) -> Option<usize> {
    match element {
        Element::Parameter { index, .. } => Some(*index),
        Element::Custom { arguments, .. } => arguments.iter().find_map(parameter_index),
        _ => None,
    }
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
