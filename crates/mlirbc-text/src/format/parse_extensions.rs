//! Parsing the elements of an op's format that ODS lacks.

use mlirbc_ir::{Attr, NamedAttr};
use mlirbc_tables::{ArgumentType, AttrClass, Element, Presence, Slot, Spelling, TypesOf, Variable};

use super::datum::Datum;
use super::parse_op::{OpFormat, at_variable};
use super::parse_rows::{Column, NamedArgument, items_of};
use crate::{Argument, Result, Types};

impl OpFormat<'_, '_> {
    /// An element that ODS lacks.
    #[inline(never)]
    pub(super) fn extension(&mut self, element: &Element) -> Result<()> {
        match *element {
            Element::Group(ref inner) => self.elements(inner)?,
            Element::Rows(ref row) => self.rows(row)?,
            Element::Spelled { variable, spelling: Spelling::ResultName } => {
                self.op.groups.uses_result_name = true;
                let name = self.p.value_name_at(self.result_name);
                self.set(variable, Some(name));
            }
            Element::Spelled { variable, ref spelling } => {
                let value = self.p.spelled(spelling)?;
                self.set(variable, value);
            }
            Element::Choice { variable, ref branches } => {
                let (value, branch) = self.p.choose(branches, &|p, element| at_variable(p, self.bound, element))?;
                self.set(variable, value);
                self.elements(branch)?;
            }
            Element::Argument { region, ref ty } => self.arguments.push(self.p.named_argument(region, ty, 0)?),
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, variable: Variable, value: Option<Attr>) {
        match (variable, value) {
            (Variable::Property(index), Some(value)) => {
                self.op.properties.push(NamedAttr { name: self.bound.properties[index].name, value });
            }
            (Variable::Local(index), _) => self.set_local(index, Datum::of(self.p.ctx, value)),
            _ => {}
        }
    }

    fn set_local(&mut self, index: usize, datum: Datum) {
        self.locals.resize(self.bound.def.locals.len(), Datum::Nothing);
        self.locals[index] = datum;
    }

    fn rows(&mut self, row: &[Element]) -> Result<()> {
        let mut rows = self.p.rows(row, Some(&self.bound.def))?;
        for column in Column::all(row) {
            match column {
                Column::Operands(index) => self.op.groups.operands.set(index, &items_of(&rows.operands, column)),
                Column::Types(of) => self.op.groups.set_types(of, &items_of(&rows.types, column)),
                Column::Successors(index) => self.op.groups.successors.set(index, &items_of(&rows.successors, column)),
                Column::Regions(index) => self.set_regions(index, &items_of(&rows.regions, column))?,
                Column::Variable(Variable::Local(index)) => {
                    let items = items_of(&rows.values, column).into_iter().map(|value| Datum::of(self.p.ctx, value));
                    self.set_local(index, Datum::List(items.collect()));
                }
                Column::Variable(variable) => {
                    let array = self.p.array_of_column(&rows, row, variable);
                    self.set_array(variable, array)?;
                }
            }
        }
        self.arguments.append(&mut rows.arguments);
        Ok(())
    }

    /// Gives a property the items of its column, as the kind of array that it is.
    fn set_array(&mut self, variable: Variable, array: Option<Attr>) -> Result<()> {
        let Variable::Property(index) = variable else { return Ok(()) };
        let def = &self.bound.def.properties[index];
        let mut array = array.or((def.presence == Presence::Required).then_some(Attr::EMPTY_ARRAY));
        if let (AttrClass::DenseArray(_), Some(element), Some(items)) =
            (&def.class, self.bound.properties[index].ty, array)
        {
            let numbers = self.p.ctx.as_integers(items);
            let dense = numbers.as_ref().map(|numbers| self.p.ctx.dense_array(element, numbers));
            let unfit = || self.op.error(format!("the numbers do not fit '{}', which is {}", def.name, def.class));
            array = Some(dense.filter(|&dense| self.p.ctx.as_integers(dense) == numbers).ok_or_else(unfit)?);
        }
        self.set(variable, array);
        Ok(())
    }

    /// The arguments that the text has named for a region, with their types.
    pub(super) fn take_arguments(&mut self, region: usize) -> Result<Vec<Argument>> {
        let named: Vec<_> = self.arguments.extract_if(.., |named| named.region == region).collect();
        let mut sources: Vec<(ArgumentType, Datum)> = Vec::new();
        let typed = named.into_iter().map(|NamedArgument { argument, ty, row, .. }| {
            if sources.iter().all(|(known, _)| *known != ty) {
                let datum = match ty {
                    ArgumentType::Written => return Ok(argument),
                    ArgumentType::Fixed(ref text) => Datum::Text(text.clone()),
                    ArgumentType::Of(of) => Datum::list_of(&self.types_so_far(of)?),
                    ArgumentType::Local(index) => self.local(index)?,
                };
                sources.push((ty.clone(), datum.items(self.p.ctx).map_or(datum, Datum::List)));
            }
            let datum =
                sources.iter().find(|(known, _)| *known == ty).map_or(&Datum::Nothing, |(_, it)| it.in_row(row));
            let ty = self.p.make_type(datum)?.ok_or_else(|| self.p.error("an argument of this region has no type"))?;
            Ok(Argument { ty, ..argument })
        });
        typed.collect()
    }

    /// The types of a group, one for each value, as far as the text has given them.
    pub(super) fn types_so_far(&mut self, of: TypesOf) -> Result<Types> {
        match of {
            TypesOf::Operand(index) => match *self.types_for(Slot::Operand(index))? {
                [ty] => Ok(std::iter::repeat_n(ty, self.op.groups.operands.get(index).len()).collect()),
                ref types => Ok(types.into()),
            },
            TypesOf::Result(index) => self.types_for(Slot::Result(index)),
            TypesOf::Operands => Ok(self.op.groups.operand_types.in_order().collect()),
            TypesOf::Results => Ok(self.op.groups.result_types.in_order().collect()),
        }
    }
}
