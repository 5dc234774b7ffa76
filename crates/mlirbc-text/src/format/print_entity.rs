//! Printing a dialect's attribute or type by its declarative format.

use mlirbc_ir::Attr;
use mlirbc_tables::{Element, EntityDef, ParameterKind, Variable};

use super::datum::Datum;
use super::parse_entity::argument_values;
use super::steps::field_steps;
use super::{Step, parameter_index};
use crate::find_hook;
use crate::{ParameterValues, Printed, Printer, literal};

/// Whether an element spells a parameter that has a value.
fn has_value(element: &Element, values: &[Option<Attr>]) -> bool {
    match element.variable() {
        Some(variable) => value_of(variable, values).is_some(),
        None => element.parts().any(|part| has_value(part, values)),
    }
}

fn value_of(variable: Variable, values: &[Option<Attr>]) -> Option<Attr> {
    if let Variable::Parameter(index) = variable { *values.get(index)? } else { None }
}

impl Printer<'_> {
    pub(crate) fn entity_steps(&mut self, def: &EntityDef, values: &[Option<Attr>], steps: &[Step]) -> Printed {
        for step in steps {
            match step {
                Step::Text(text) => self.text(text),
                Step::Newline => self.newline(),
                Step::Element(element) => self.entity_element(def, values, element)?,
                Step::If { any_of, then, otherwise } => {
                    let present = any_of.iter().any(|element| has_value(element, values));
                    self.entity_steps(def, values, if present { then } else { otherwise })?;
                }
                &Step::Choice { variable, ref branches } => {
                    let branch = self.chosen(&Datum::of(self.ctx, value_of(variable, values)), branches)?;
                    self.entity_steps(def, values, branch)?;
                }
                Step::Rows(rows) => self.rows(
                    rows,
                    None,
                    |p, variable| Datum::of(p.ctx, value_of(variable, values)),
                    &mut Default::default(),
                )?,
            }
        }
        Some(())
    }

    fn entity_element(&mut self, def: &EntityDef, values: &[Option<Attr>], element: &Element) -> Printed {
        match *element {
            Element::Parameter { index, qualified } => {
                let parameter = &def.parameters[index];
                match (*values.get(index)?, &parameter.default) {
                    (Some(value), _) => self.parameter(&parameter.kind, value, qualified),
                    (None, default) => default.as_ref().map(|text| self.text(text)),
                }
            }
            Element::Custom { ref hook, ref arguments } => {
                self.parameters_by_hook(hook, &argument_values(arguments, values))
            }
            Element::Parameters(ref elements) | Element::Struct(ref elements) => {
                let fields =
                    elements.iter().filter_map(|field| Some((field, &def.parameters[parameter_index(field)?])));
                let shown = fields.filter(|(field, parameter)| !parameter.optional || has_value(field, values));
                self.try_comma_separated(shown, |p, (field, parameter)| {
                    if matches!(element, Element::Struct(_)) {
                        p.text(&parameter.name);
                        p.text(" = ");
                    }
                    p.entity_element(def, values, field)
                })
            }
            Element::Spelled { variable, ref spelling } => {
                self.spelled(spelling, &Datum::of(self.ctx, value_of(variable, values)))
            }
            // Only as a field of a struct are these not turned into steps before.
            Element::Group(_) | Element::Choice { .. } => self.entity_steps(def, values, &field_steps(def, element)),
            _ => Some(()),
        }
    }

    fn parameters_by_hook(&mut self, hook: &str, values: &ParameterValues) -> Printed {
        find_hook!(self.grammar, hook, Parameters(_parse, print))?.1(self, values)
    }

    /// The value of a parameter.
    pub fn parameter(&mut self, kind: &ParameterKind, value: Attr, qualified: bool) -> Printed {
        let ctx = self.ctx;
        match kind {
            &ParameterKind::Integer { width, signed } => {
                let unused = 64 - width.clamp(1, 64);
                let high = ctx.as_integer(value)? << unused;
                if signed { self.integer(high >> unused) } else { self.integer(high as u64 >> unused) }
            }
            ParameterKind::Bool => self.text(if ctx.as_integer(value)? == 0 { "false" } else { "true" }),
            ParameterKind::Float => self.attribute_without_type(value),
            ParameterKind::String => self.quoted(ctx.as_string(value)?),
            ParameterKind::Enum(name) => self.enum_case(name, ctx.as_unsigned(value)?)?,
            ParameterKind::AffineMap => literal::print_affine_map(self, ctx, ctx.as_affine_map(value)?),
            ParameterKind::Type(Some(name)) if !qualified => self.stripped_as(name, ctx.as_type(value)?),
            ParameterKind::Type(_) => self.ty(ctx.as_type(value)?),
            ParameterKind::Attribute(class) => self.attribute_in_format(class, value, false, qualified),
            ParameterKind::List(item) => {
                self.try_comma_separated(ctx.as_array(value)?, |p, &value| p.parameter(item, value, qualified))?;
            }
            ParameterKind::Hook(hook) => {
                let mut values = ParameterValues::default();
                values[0] = Some(value);
                self.parameters_by_hook(hook, &values)?;
            }
        }
        Some(())
    }
}
