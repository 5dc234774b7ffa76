//! Lists that mix constants and values, such as `[0, %i, 4]`.
//!
//! The constants are one `array<i64>`, in which the dynamic marker stands for the next value.

use mlirbc_ir::{Attr, DYNAMIC, Type, Value};
use mlirbc_tables::{Element, OpView};
use mlirbc_text::{Arguments, OpState, Operands, Parser, Printed, Printer, Result, Types};
use smallvec::SmallVec;

/// The brackets around a list.
pub(crate) type Brackets = (&'static str, &'static str);
pub(crate) const SQUARE: Brackets = ("[", "]");
pub(crate) const ROUND: Brackets = ("(", ")");

/// A parsed list.
#[derive(Default)]
pub(crate) struct IndexList {
    pub(crate) values: Operands,
    pub(crate) constants: SmallVec<i64, 8>,
    /// For each item, 1 if it stood in brackets of its own, which marks a scalable size.
    scalable: SmallVec<i64, 8>,
    /// The types of the values, where the list spells them.
    types: Types,
}

impl IndexList {
    /// `open (index | [ index ]),* close`, where an index is `integer | operand (: type)?`
    pub(crate) fn parse(p: &mut Parser<'_>, (open, close): Brackets, typed: bool) -> Result<Self> {
        let mut list = Self::default();
        p.delimited(open, close, |p| {
            let scalable = p.eat("[");
            list.scalable.push(scalable.into());
            if p.at("%") {
                list.values.push(p.operand()?);
                list.constants.push(DYNAMIC);
                if typed {
                    list.types.push(p.colon_type()?);
                }
            } else if p.at_integer() {
                list.constants.push(p.expect_integer()?);
            } else {
                return Err(p.expected("a value or an integer"));
            }
            if scalable { p.expect("]") } else { Ok(()) }
        })?;
        Ok(list)
    }

    /// A list of `count` equal constants.
    pub(crate) fn repeated(constant: i64, count: usize) -> Self {
        Self { constants: std::iter::repeat_n(constant, count).collect(), ..Self::default() }
    }

    /// The constants as their attribute.
    pub(crate) fn attribute(&self, p: &mut Parser<'_>) -> Attr {
        p.ctx.dense_array(Type::I64, &self.constants)
    }
}

/// Prints a list with no types and no scalable sizes.
pub(crate) fn print(p: &mut Printer<'_>, brackets: Brackets, values: &[Value], constants: &[i64]) -> Printed {
    print_items(p, brackets, values, constants, &[], false)
}

fn print_items(
    p: &mut Printer<'_>,
    (open, close): Brackets,
    values: &[Value],
    constants: &[i64],
    scalable: &[i64],
    typed: bool,
) -> Printed {
    let mut values = values.iter();
    p.between(open, close, |p| {
        p.try_comma_separated(constants.iter().enumerate(), |p, (position, &constant)| {
            let (open, close) = if scalable.get(position) == Some(&1) { SQUARE } else { ("", "") };
            p.between(open, close, |p| {
                match constant {
                    DYNAMIC if typed => p.typed_value(*values.next()?),
                    DYNAMIC => p.value(*values.next()?),
                    _ => p.integer(constant),
                }
                Some(())
            })
        })
    })?;
    values.next().is_none().then_some(())
}

/// What may follow the values and the constants in the directive's arguments, in any order.
struct Extras {
    brackets: Brackets,
    scalable: Option<usize>,
    types: Option<usize>,
}

impl Extras {
    fn of(arguments: Arguments<'_>) -> Self {
        let find = |wanted: fn(&Element) -> bool| (2..5).find(|&position| wanted(arguments.get(position)));
        Self {
            brackets: find(|element| matches!(element, Element::Text(text) if text == "Paren"))
                .map_or(SQUARE, |_| ROUND),
            scalable: find(|element| matches!(element, Element::Property { .. })),
            types: find(|element| matches!(element, Element::Type { .. })),
        }
    }
}

pub(super) fn parse_directive(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let extras = Extras::of(arguments);
    let list = IndexList::parse(p, extras.brackets, extras.types.is_some())?;
    arguments.set_operands(op, 0, &list.values);
    arguments.set_property(op, 1, list.attribute(p));
    if let Some(position) = extras.scalable {
        arguments.set_property(op, position, p.ctx.dense_array(Type::I1, &list.scalable));
    }
    if let Some(position) = extras.types {
        arguments.set_types(op, position, &list.types);
    }
    Ok(())
}

pub(super) fn print_directive(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let extras = Extras::of(arguments);
    let integers =
        |position| arguments.property(op, position).map_or(Some(SmallVec::new()), |attr| op.ctx.as_integers(attr));
    let scalable = extras.scalable.map_or(Some(SmallVec::new()), integers)?;
    print_items(p, extras.brackets, arguments.operands(op, 0), &integers(1)?, &scalable, extras.types.is_some())
}
