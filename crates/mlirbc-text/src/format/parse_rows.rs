//! Parsing `each(...)`: rows that take one item from each of several lists.

use mlirbc_ir::{Attr, Block, Region, Type};
use mlirbc_tables::{ArgumentType, Element, OpDef, Spelling, TypesOf, Variable};

use super::{leader, walk};
use crate::{Argument, Operand, Parser, Result};

/// A list that rows take items from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Operands(usize),
    Types(TypesOf),
    Variable(Variable),
    Regions(usize),
    Successors(usize),
}

impl Column {
    pub(super) fn of(element: &Element) -> Option<Self> {
        Some(match *element {
            Element::Operand(index) => Self::Operands(index),
            Element::Type { of, .. } => Self::Types(of),
            Element::Region(index) => Self::Regions(index),
            Element::Successor(index) => Self::Successors(index),
            _ => Self::Variable(element.variable()?),
        })
    }

    /// The columns of a row, each once.
    pub(super) fn all(row: &[Element]) -> Vec<Self> {
        let mut columns = Vec::new();
        walk(row, &mut |element| columns.extend(Self::of(element).filter(|column| !columns.contains(column))));
        columns
    }
}

/// An argument of a region that is yet to be parsed.
pub(super) struct NamedArgument {
    pub(super) region: usize,
    pub(super) argument: Argument,
    pub(super) ty: ArgumentType,
    pub(super) row: usize,
}

/// The items of all rows, in the order of the text.
#[derive(Default)]
pub(super) struct Rows {
    pub(super) operands: Vec<(Column, Operand)>,
    pub(super) types: Vec<(Column, Type)>,
    pub(super) values: Vec<(Column, Option<Attr>)>,
    pub(super) regions: Vec<(Column, Region)>,
    pub(super) successors: Vec<(Column, Block)>,
    pub(super) arguments: Vec<NamedArgument>,
    count: usize,
}

/// The items of one column.
pub(super) fn items_of<T: Copy>(items: &[(Column, T)], column: Column) -> Vec<T> {
    items.iter().filter(|(of, _)| *of == column).map(|&(_, item)| item).collect()
}

impl Parser<'_> {
    /// `(row (, row)*)?`. A comma that no row follows is left for the rest of the format.
    pub(super) fn rows(&mut self, row: &[Element], def: Option<&OpDef>) -> Result<Rows> {
        let mut rows = Rows::default();
        let mut before_comma = self.cursor;
        while self.at_elements(row, &|_, _| false) {
            self.row(row, def, &mut rows)?;
            rows.count += 1;
            before_comma = self.cursor;
            if !self.eat(",") {
                break;
            }
        }
        self.cursor = before_comma;
        Ok(rows)
    }

    fn row(&mut self, elements: &[Element], def: Option<&OpDef>, rows: &mut Rows) -> Result<()> {
        for element in elements {
            match (element, Column::of(element)) {
                (Element::Literal(token), _) => self.expect(token)?,
                (Element::Group(inner), _) => self.row(inner, def, rows)?,
                (Element::Operand(_), Some(column)) => rows.operands.push((column, self.operand()?)),
                (&Element::Type { of, qualified }, Some(column)) => {
                    let ty = match def.and_then(|def| def.group(of)?.dialect_type.as_ref()) {
                        Some(name) if !qualified => self.stripped_type(name)?,
                        _ => self.ty()?,
                    };
                    rows.types.push((column, ty));
                }
                (Element::Region(_), Some(column)) => rows.regions.push((column, self.region(&[])?)),
                (Element::Successor(_), Some(column)) => rows.successors.push((column, self.successor()?)),
                (Element::Spelled { spelling: Spelling::ArgumentName, .. }, Some(column)) if !self.at("\"") => {
                    let name = rows.arguments.last().and_then(|last| last.argument.name);
                    rows.values.push((column, Some(self.value_name_at(name.map(|name| name.offset)))));
                }
                (Element::Spelled { spelling, .. }, Some(column)) => {
                    rows.values.push((column, self.spelled(spelling)?))
                }
                (Element::Choice { branches, .. }, Some(column)) => {
                    let (value, branch) = self.choose(branches, &|_, _| false)?;
                    rows.values.push((column, value));
                    self.row(branch, def, rows)?;
                }
                (Element::Optional { then, anchor, otherwise }, _) => {
                    let is_present = self.at_elements(&then[leader(then)..], &|_, _| false);
                    if !is_present {
                        rows.values.extend(Column::of(&then[*anchor]).map(|column| (column, None)));
                    }
                    self.row(if is_present { then } else { otherwise }, def, rows)?;
                }
                (&Element::Argument { region, ref ty }, _) => {
                    rows.arguments.push(self.named_argument(region, ty, rows.count)?);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `argument(...)` in the row with this number.
    pub(super) fn named_argument(&mut self, region: usize, ty: &ArgumentType, row: usize) -> Result<NamedArgument> {
        let is_typed = *ty == ArgumentType::Written;
        let argument = if is_typed { self.typed_argument()? } else { self.untyped_argument(Type::NONE)? };
        Ok(NamedArgument { region, argument, ty: ty.clone(), row })
    }

    /// The array of a column's values, where `unit` stands for none. There is no array if no row has a value.
    pub(super) fn array_of_column(&mut self, rows: &Rows, row: &[Element], variable: Variable) -> Option<Attr> {
        let values = items_of(&rows.values, Column::Variable(variable));
        let filler = super::filler(row, variable);
        let items: Vec<Attr> = values.iter().map(|value| value.unwrap_or(filler)).collect();
        values.iter().any(Option::is_some).then(|| self.ctx.array(&items))
    }
}
