//! Printing an op by its declarative format.

use mlirbc_ir::{Attr, Region, Value};
use mlirbc_tables::{Arity, AttrClass, Element, EnumDef, OpView, Presence, Storage, TypesOf, Variable};

use super::arguments::{operands_of, regions_of, successors_of, types_of};
use super::datum::Datum;
use super::parse_rows::Column;
use super::print_rows::ShownArguments;
use super::steps::RowSteps;
use super::{Arguments, Step};
use crate::cursor::is_bare_word;
use crate::grammar::OpSyntax;
use crate::printer::OpStyle;
use crate::{Printed, Printer, RegionStyle};

impl Printer<'_> {
    pub(crate) fn op_steps(&mut self, op: OpView<'_>, style: &OpStyle, steps: &[Step]) -> Printed {
        if !op.def.equations.is_empty() && !self.follows_equations(op) {
            return None;
        }
        self.steps(op, style, steps, &mut ShownArguments::default())
    }

    fn steps(&mut self, op: OpView<'_>, style: &OpStyle, steps: &[Step], shown: &mut ShownArguments) -> Printed {
        for step in steps {
            match step {
                Step::Text(text) => self.text(text),
                Step::Newline => self.newline(),
                Step::Element(element) => self.op_element(op, style, element, shown)?,
                Step::If { any_of, then, otherwise } => {
                    let present = any_of.iter().any(|element| self.op_has(op, style, element, shown));
                    self.steps(op, style, if present { then } else { otherwise }, shown)?;
                }
                &Step::Choice { variable, ref branches } => {
                    let branch = self.chosen(&self.datum(op, style, variable), branches)?;
                    self.steps(op, style, branch, shown)?;
                }
                Step::Rows(rows) => self.op_rows(op, style, rows, shown)?,
            }
        }
        Some(())
    }

    fn datum(&self, op: OpView<'_>, style: &OpStyle, variable: Variable) -> Datum {
        match variable {
            Variable::Property(index) => Datum::of(op.ctx, style.property(*op, index)),
            Variable::Local(index) => self.local(op, index),
            Variable::Parameter(_) => Datum::Nothing,
        }
    }

    #[inline(never)]
    fn op_rows(&mut self, op: OpView<'_>, style: &OpStyle, rows: &RowSteps, shown: &mut ShownArguments) -> Printed {
        // No rows mean that an optional array is absent, so they cannot stand for an empty one.
        let would_vanish = |column: &Column| match *column {
            Column::Variable(Variable::Property(index)) if op.def.properties[index].presence == Presence::Optional => {
                style.property(*op, index).and_then(|array| op.ctx.as_integers(array)).is_some_and(|it| it.is_empty())
            }
            _ => false,
        };
        if rows.columns.iter().any(would_vanish) {
            return None;
        }
        self.rows(rows, Some(op), |p, variable| p.datum(op, style, variable), shown)
    }

    /// Whether an element has anything to show.
    fn op_has(&mut self, op: OpView<'_>, style: &OpStyle, element: &Element, shown: &ShownArguments) -> bool {
        match *element {
            Element::AttrDict { .. } => self.has_unspelled_attributes(op, style),
            Element::Argument { region, .. } => shown.next(op, region).is_some(),
            Element::Property { index, .. }
            | Element::Spelled { variable: Variable::Property(index), .. }
            | Element::Choice { variable: Variable::Property(index), .. } => {
                style.property(*op, index).is_some_and(|value| !self.is_default_at(style, index, value))
            }
            Element::Spelled { variable, .. } | Element::Choice { variable, .. } => {
                match self.datum(op, style, variable) {
                    Datum::Nothing => false,
                    datum => datum.items(op.ctx).is_none_or(|items| !items.is_empty()),
                }
            }
            Element::Operand(_) | Element::Operands => !operands_of(op, element).is_empty(),
            Element::Type { of, .. } | Element::FunctionalType(of, _) => !types_of(op, of).is_empty(),
            Element::Region(index) if !op.def.regions[index].variadic => {
                regions_of(op, element).iter().any(|&region| !op.body.blocks(region).is_empty())
            }
            Element::Region(_) | Element::Regions => !regions_of(op, element).is_empty(),
            Element::Successor(_) | Element::Successors => !successors_of(op, element).is_empty(),
            Element::Custom { arguments: ref inner, .. }
            | Element::Optional { then: ref inner, .. }
            | Element::Group(ref inner)
            | Element::Rows(ref inner) => inner.iter().any(|element| self.op_has(op, style, element, shown)),
            _ => false,
        }
    }

    fn op_element(
        &mut self,
        op: OpView<'_>,
        style: &OpStyle,
        element: &Element,
        shown: &mut ShownArguments,
    ) -> Printed {
        match *element {
            Element::Operand(index) if matches!(op.def.operands[index].arity, Arity::Nested(_)) => {
                self.nested_lists(op, index, Self::values)?;
            }
            Element::Operand(_) | Element::Operands => self.values(operands_of(op, element)),
            Element::Property { index, qualified } => self.property_at(op, style, index, qualified)?,
            Element::Type { of, qualified } => self.types_in_format(op, of, qualified)?,
            Element::FunctionalType(inputs, results) => {
                self.functional_type(types_of(op, inputs), &types_of(op, results))
            }
            Element::AttrDict { keyword } => self.format_attr_dict(op, style, keyword),
            Element::PropDict => self.format_prop_dict(op, style),
            Element::Spelled { variable, ref spelling } => self.spelled(spelling, &self.datum(op, style, variable))?,
            Element::Argument { region, ref ty } => self.region_argument(op, region, ty, 0, shown)?,
            Element::Region(index) if shown.count(index) > 0 => {
                let region = *op.regions().get(index)?;
                (op.body.entry_arguments(region).len() == shown.count(index)).then_some(())?;
                self.region_in_format(op, region, false);
            }
            Element::Region(_) | Element::Regions => {
                self.comma_separated(regions_of(op, element), |p, &region| p.region_in_format(op, region, true));
            }
            Element::Successor(_) | Element::Successors => {
                self.comma_separated(successors_of(op, element), |p, &block| p.successor(block));
            }
            Element::Custom { ref hook, ref arguments } => {
                let OpSyntax::Format(hooks) = &style.syntax else { return None };
                hooks.directive(hook)?.1(self, op, Arguments(arguments))?;
            }
            _ => {}
        }
        Some(())
    }

    /// `( list ), ( list )`
    fn nested_lists(&mut self, op: OpView<'_>, index: usize, list: impl Fn(&mut Self, &[Value])) -> Printed {
        let lists = Arguments(&[Element::Operand(index)]).nested_operands(op, 0)?;
        self.comma_separated(lists, |p, values| p.between("(", ")", |p| list(p, values)));
        Some(())
    }

    #[inline]
    fn types_in_format(&mut self, op: OpView<'_>, of: TypesOf, qualified: bool) -> Printed {
        match (op.def.group(of), of) {
            (Some(group), _) if group.arity == Arity::One => {
                let ty = match of {
                    TypesOf::Operand(index) => *op.operand_group(index).first()?,
                    TypesOf::Result(index) => op.result_group(index).get(0)?,
                    TypesOf::Operands | TypesOf::Results => return None,
                };
                let ty = op.body.value_type(ty);
                match &group.dialect_type {
                    Some(name) if !qualified => self.stripped_as(name, ty),
                    _ => self.ty(ty),
                }
            }
            (Some(group), TypesOf::Operand(index)) if matches!(group.arity, Arity::Nested(_)) => {
                self.nested_lists(op, index, Self::value_types)?;
            }
            _ => self.types(types_of(op, of)),
        }
        Some(())
    }

    pub(super) fn region_in_format(&mut self, op: OpView<'_>, region: Region, arguments: bool) {
        let last = op.body.entry_block(region).and_then(|block| op.body.ops(block).last()).map(|&last| op.at(last));
        let implied = op.def.implicit_terminator.is_some()
            && last.is_some_and(|last| {
                last.operands().is_empty()
                    && last.results().is_empty()
                    && last.attributes().is_empty()
                    && last.properties().is_empty()
            });
        self.region(region, RegionStyle { arguments, terminator: !implied });
    }

    /// The property with this name, spelled as a format would spell it.
    pub fn property(&mut self, op: OpView<'_>, name: &str) -> Printed {
        let index = op.def.properties.iter().position(|property| property.name == name)?;
        let style = self.style(op.body.name(op.id))?;
        self.property_at(op, &style, index, false)
    }

    fn property_at(&mut self, op: OpView<'_>, style: &OpStyle, index: usize, qualified: bool) -> Printed {
        let (def, value) = (&op.def.properties[index], style.property(*op, index)?);
        if let Some(enumeration) = &style.properties[index].enumeration {
            let value = self.ctx.as_unsigned(value)?;
            // ODS quotes the flags of an integer attribute unless there is exactly one. Syntax is that of release 22,
            // so a property that only another producer keeps as an attribute does not count.
            let is_attribute = def.storage == Storage::Attribute && def.kept_as.is_none();
            if is_attribute && enumeration.bits.is_some() && !value.is_power_of_two() {
                self.quoted(enumeration.spelling_of(value)?.as_bytes());
                return Some(());
            }
            return self.case_of(enumeration, value);
        }
        match def.class {
            _ if def.storage == Storage::OptionalInteger => match op.ctx.as_integers(value)?.first() {
                Some(&number) => self.integer(number),
                None => self.text("none"),
            },
            AttrClass::Unit if def.storage == Storage::Flag && value == Attr::FALSE => self.text("unit_absent"),
            AttrClass::SymbolName => self.symbol_name(self.ctx.as_string(value)?),
            ref class => self.attribute_in_format(class, value, def.value_type.is_some(), qualified),
        }
        Some(())
    }

    /// An attribute of a class, without the parts that its class implies.
    pub(super) fn attribute_in_format(&mut self, class: &AttrClass, attr: Attr, known_type: bool, qualified: bool) {
        match class {
            AttrClass::Dialect(name) if !qualified => self.stripped_as(name, attr),
            AttrClass::DenseArray(_) if !qualified => self.stripped(attr),
            _ if known_type => self.attribute_without_type(attr),
            _ => self.attribute(attr),
        }
    }

    /// A case of an enum, or some of its flags.
    pub fn case_of(&mut self, enumeration: &EnumDef, value: u64) -> Printed {
        let spelling = enumeration.spelling_of(value)?;
        if is_bare_word(spelling.as_bytes()) || enumeration.bits.as_ref().is_some_and(|bits| !bits.quoted) {
            self.text(&*spelling);
        } else {
            self.quoted(spelling.as_bytes());
        }
        Some(())
    }

    /// A case of the enum with this full name.
    pub fn enum_case(&mut self, name: &str, value: u64) -> Printed {
        self.case_of(&*self.grammar.profile.enumeration(name)?, value)
    }
}
