//! Printing `each(...)` and `argument(...)`.

use mlirbc_ir::{Attr, Block, Context, Region, Type, Value};
use mlirbc_tables::{ArgumentType, Element, OpView, Variable};

use super::arguments::{regions_of, successors_of, types_of};
use super::datum::Datum;
use super::parse_rows::Column;
use super::steps::{RowSteps, Step};
use crate::{Printed, Printer};

/// The arguments that an op's format has shown so far.
#[derive(Default)]
pub(super) struct ShownArguments {
    /// Regions, each with how many.
    counts: Vec<(usize, usize)>,
    /// What their types were compared with.
    sources: Vec<(ArgumentType, Datum)>,
}

impl ShownArguments {
    pub(super) fn count(&self, region: usize) -> usize {
        self.counts.iter().filter(|(of, _)| *of == region).map(|(_, count)| count).sum()
    }

    pub(super) fn next(&self, op: OpView<'_>, region: usize) -> Option<Value> {
        op.body.entry_arguments(*op.regions().get(region)?).get(self.count(region))
    }

    fn add(&mut self, region: usize) {
        match self.counts.iter_mut().find(|(of, _)| *of == region) {
            Some((_, count)) => *count += 1,
            None => self.counts.push((region, 1)),
        }
    }
}

/// One item of a column.
enum Item {
    Value(Value),
    Type(Type),
    Datum(Datum),
    Region(Region),
    Successor(Block),
}

/// The rows that are left to print.
struct Table<'r, 'o> {
    op: Option<OpView<'o>>,
    /// The items of each column, last first. A variable without a value has no column.
    columns: Vec<(Column, Vec<Item>)>,
    shown: &'r mut ShownArguments,
    row: usize,
}

impl Table<'_, '_> {
    fn items(&mut self, column: Column) -> Option<&mut Vec<Item>> {
        self.columns.iter_mut().find(|(known, _)| *known == column).map(|(_, items)| items)
    }

    fn take(&mut self, column: Column) -> Option<Item> {
        self.items(column).map_or(Some(Item::Datum(Datum::Nothing)), Vec::pop)
    }

    /// Grows with every item and argument that is printed.
    fn progress(&self) -> isize {
        let shown: usize = self.shown.counts.iter().map(|(_, count)| count).sum();
        shown as isize - self.columns.iter().map(|(_, items)| items.len() as isize).sum::<isize>()
    }

    /// The columns say how many rows there are. Without any, the rows take all arguments that are left.
    fn has_row(&self, rows: &RowSteps) -> bool {
        match (self.op, rows.argument_region) {
            (Some(op), Some(region)) if self.columns.is_empty() => self.shown.next(op, region).is_some(),
            _ => self.columns.iter().any(|(_, items)| !items.is_empty()),
        }
    }
}

/// The items of a list or an array, or `None` if parsing them would not give it back.
fn items_of_list(ctx: &Context, list: &Datum, filler: Attr) -> Option<Vec<Item>> {
    let Some(items) = (if let &Datum::Attr(array) = list { ctx.as_array(array) } else { None }) else {
        return Some(list.items(ctx)?.iter().cloned().map(Item::Datum).collect());
    };
    let has_value = items.is_empty() || items.iter().any(|&item| item != filler);
    has_value.then(|| items.iter().map(|&item| Item::Datum(Datum::of(ctx, (item != filler).then_some(item)))).collect())
}

impl Printer<'_> {
    /// `row, row`. It gives `None` unless that shows every item of every column.
    pub(super) fn rows(
        &mut self,
        rows: &RowSteps,
        op: Option<OpView<'_>>,
        value_of: impl Fn(&Self, Variable) -> Datum,
        shown: &mut ShownArguments,
    ) -> Printed {
        let mut table = Table { op, columns: Vec::new(), shown, row: 0 };
        for &column in &rows.columns {
            let mut items: Vec<Item> = match column {
                Column::Operands(index) => op?.operand_group(index).iter().copied().map(Item::Value).collect(),
                Column::Types(of) => types_of(op?, of).into_iter().map(Item::Type).collect(),
                Column::Regions(index) => {
                    regions_of(op?, &Element::Region(index)).iter().copied().map(Item::Region).collect()
                }
                Column::Successors(index) => {
                    successors_of(op?, &Element::Successor(index)).iter().copied().map(Item::Successor).collect()
                }
                Column::Variable(variable) => match value_of(self, variable) {
                    Datum::Nothing => continue,
                    list => items_of_list(self.ctx, &list, super::filler(&rows.elements, variable))?,
                },
            };
            items.reverse();
            table.columns.push((column, items));
        }
        while table.has_row(rows) {
            if table.row > 0 {
                self.text(if matches!(rows.steps.first(), Some(Step::Newline)) { "," } else { ", " });
            }
            let before = table.progress();
            self.row(&rows.steps, &mut table)?;
            (table.progress() > before).then_some(())?;
            table.row += 1;
        }
        Some(())
    }

    fn row(&mut self, steps: &[Step], table: &mut Table<'_, '_>) -> Printed {
        for step in steps {
            match step {
                Step::Text(text) => self.text(text),
                Step::Newline => self.newline(),
                Step::Element(element) => self.row_item(element, table)?,
                Step::If { any_of, then, otherwise } => {
                    let anchor = Column::of(any_of.first()?)?;
                    let is_absent =
                        table.items(anchor).is_none_or(|it| matches!(it.last(), Some(Item::Datum(Datum::Nothing))));
                    if is_absent {
                        table.take(anchor);
                    }
                    self.row(if is_absent { otherwise } else { then }, table)?;
                }
                &Step::Choice { variable, ref branches } => {
                    let Item::Datum(value) = table.take(Column::Variable(variable))? else { return None };
                    let branch = self.chosen(&value, branches)?;
                    self.row(branch, table)?;
                }
                Step::Rows(_) => return None,
            }
        }
        Some(())
    }

    fn row_item(&mut self, element: &Element, table: &mut Table<'_, '_>) -> Printed {
        if let &Element::Argument { region, ref ty } = element {
            return self.region_argument(table.op?, region, ty, table.row, table.shown);
        }
        match (table.take(Column::of(element)?)?, element) {
            (Item::Value(value), _) => self.value(value),
            (Item::Type(ty), &Element::Type { of, qualified }) => {
                match table.op?.def.group(of).and_then(|group| group.dialect_type.as_ref()) {
                    Some(name) if !qualified => self.stripped_as(name, ty),
                    _ => self.ty(ty),
                }
            }
            (Item::Datum(datum), Element::Spelled { spelling, .. }) => self.spelled(spelling, &datum)?,
            (Item::Region(region), _) => self.region_in_format(table.op?, region, true),
            (Item::Successor(block), _) => self.successor(block),
            _ => return None,
        }
        Some(())
    }

    /// The next argument of a region.
    pub(super) fn region_argument(
        &mut self,
        op: OpView<'_>,
        region: usize,
        ty: &ArgumentType,
        row: usize,
        shown: &mut ShownArguments,
    ) -> Printed {
        let argument = shown.next(op, region)?;
        shown.add(region);
        if shown.sources.iter().all(|(known, _)| known != ty) {
            let datum = match *ty {
                ArgumentType::Written => {
                    self.argument(argument, &[]);
                    return Some(());
                }
                ArgumentType::Fixed(ref text) => Datum::Text(text.clone()),
                ArgumentType::Of(of) => Datum::list_of(&types_of(op, of)),
                ArgumentType::Local(index) => self.local(op, index),
            };
            shown.sources.push((ty.clone(), datum.items(op.ctx).map_or(datum, Datum::List)));
        }
        let expected = shown.sources.iter().find(|(known, _)| known == ty)?.1.in_row(row);
        self.is_described(&Datum::Type(op.body.value_type(argument)), expected).then(|| self.value(argument))
    }
}
