//! Parsing a dialect's attribute or type by its declarative format.

use mlirbc_ir::{Attr, Entity, Str, Type};
use mlirbc_tables::{AttrClass, Element, EntityDef, ParameterKind, Syntax, Variable};
use smallvec::SmallVec;

use super::parse_rows::Column;
use super::{leader, parameter_index};
use crate::entity_kind::EntityKind;
use crate::find_hook;
use crate::literal::Scalar;
use crate::parser::BoundEntity;
use crate::{ParameterValues, Parser, Result};

/// One run of a format.
struct EntityFormat<'r, 'a> {
    p: &'r mut Parser<'a>,
    def: &'r EntityDef,
    values: SmallVec<Option<Attr>, 8>,
}

impl Parser<'_> {
    /// What follows the mnemonic of an attribute or a type.
    pub(crate) fn entity_body(&mut self, entity_kind: EntityKind, name: Str, bound: &BoundEntity) -> Result<Entity> {
        let def = &*bound.def;
        let elements = match &def.syntax {
            Syntax::Hook(hook) => return self.entity_by_hook(entity_kind, name, hook),
            Syntax::Format(elements) => &elements[..],
            Syntax::None | Syntax::Unsupported(_) => &[],
        };
        let mut format =
            EntityFormat { p: self, def, values: std::iter::repeat_n(None, def.parameters.len()).collect() };
        format.elements(elements)?;
        let mut values = format.values;
        for (value, default) in values.iter_mut().zip(&bound.defaults) {
            value.take_if(|value| Some(*value) == *default);
        }
        Ok(self.dialect_entity(entity_kind, name, &values))
    }

    fn entity_by_hook(&mut self, entity_kind: EntityKind, name: Str, hook: &str) -> Result<Entity> {
        let parsed = match entity_kind {
            EntityKind::Attr => {
                find_hook!(self.grammar, hook, Attr(parse, _print)).map(|(parse, _)| Ok(parse(self, name)?.into()))
            }
            EntityKind::Type => {
                find_hook!(self.grammar, hook, Type(parse, _print)).map(|(parse, _)| Ok(parse(self, name)?.into()))
            }
        };
        parsed.unwrap_or_else(|| Err(self.error(format!("the hook '{hook}' is of another kind"))))
    }

    fn parameters_by_hook(&mut self, hook: &str, values: &mut ParameterValues) -> Result<()> {
        match find_hook!(self.grammar, hook, Parameters(parse, _print)) {
            Some((parse, _)) => parse(self, values),
            None => Err(self.error(format!("there is no hook '{hook}'"))),
        }
    }

    /// The value of a parameter. Only a hook can find that there is none.
    pub fn parameter(&mut self, kind: &ParameterKind, qualified: bool) -> Result<Option<Attr>> {
        Ok(Some(match kind {
            &ParameterKind::Integer { width, .. } => {
                let start = self.cursor;
                let value: i128 = self.expect_integer()?;
                // As in MLIR, a number fits if its bits do, whatever the signedness.
                if !(-(1 << (width.clamp(1, 64) - 1))..1 << width.min(64)).contains(&value) {
                    return Err(start.error(format!("{value} does not fit {width} bits")));
                }
                self.ctx.integer(Type::I64, value as i64)
            }
            ParameterKind::Bool if self.eat("true") => Attr::TRUE,
            ParameterKind::Bool if self.eat("false") => Attr::FALSE,
            ParameterKind::Bool if self.at_integer() => (self.expect_u64()? != 0).into(),
            ParameterKind::Bool => return Err(self.expected("'true' or 'false'")),
            ParameterKind::Float => Scalar::parse(self)?.build(self.ctx, Type::F64, self.grammar.profile.switches())?,
            ParameterKind::String => {
                let string = self.string()?;
                self.ctx.string_attr(string)
            }
            ParameterKind::Enum(name) => {
                let value = self.enum_case(name)?;
                self.ctx.integer(Type::I64, value as i64)
            }
            ParameterKind::AffineMap => self.affine_map()?,
            ParameterKind::Type(name) => {
                let ty = match name {
                    Some(name) if !qualified => self.stripped_type(name)?,
                    _ => self.ty()?,
                };
                self.ctx.type_attr(ty)
            }
            ParameterKind::Attribute(class) => {
                let element = if let AttrClass::DenseArray(element) = class { Some(element.as_str()) } else { None };
                let element = self.table_type(element)?;
                self.attribute_in_format(class, element, qualified)?
            }
            ParameterKind::List(item) => {
                let mut items = SmallVec::<Attr, 8>::new();
                let mut more = !matches!(self.peek(), b']' | b'>' | b')' | b'}' | 0);
                while more {
                    items.extend(self.parameter(item, qualified)?);
                    let ends_field = matches!(**item, ParameterKind::Attribute(_)) && self.at_next_field();
                    more = !ends_field && self.eat(",");
                }
                self.ctx.array(&items)
            }
            ParameterKind::Hook(hook) => {
                let mut values = ParameterValues::default();
                self.parameters_by_hook(hook, &mut values)?;
                return Ok(values[0]);
            }
        }))
    }

    /// Whether `, name =` is next, which ends a list that is a field of a struct.
    fn at_next_field(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat(",") && ahead.eat_word().is_some() && ahead.at("=")
    }

    /// Whether a parameter of some kind may be next.
    pub(super) fn at_parameter(&self, kind: &ParameterKind) -> bool {
        match kind {
            ParameterKind::Integer { .. } | ParameterKind::Float => self.at_integer(),
            ParameterKind::Bool => self.at("true") || self.at("false") || self.at_integer(),
            ParameterKind::String => self.at("\""),
            ParameterKind::Enum(name) => {
                self.grammar.profile.enumeration(name).is_some_and(|def| self.at_case_of(&def))
            }
            ParameterKind::AffineMap => self.at("("),
            ParameterKind::Type(name) => self.at_type() || (name.is_some() && self.at("<")),
            ParameterKind::Attribute(AttrClass::Dialect(_)) => {
                matches!(self.peek(), b'<' | b'#' | b'[' | b'{' | b'(') || !self.peek_word().is_empty()
            }
            ParameterKind::Attribute(class) => self.at_class(class),
            ParameterKind::List(item) => self.at_parameter(item),
            ParameterKind::Hook(_) => true,
        }
    }
}

impl EntityFormat<'_, '_> {
    fn elements(&mut self, elements: &[Element]) -> Result<()> {
        elements.iter().try_for_each(|element| self.element(element))
    }

    fn element(&mut self, element: &Element) -> Result<()> {
        match element {
            // In `4xi8` the `x` is no word of its own.
            Element::Literal(token) if token == "x" => self.p.dimension_separator(),
            Element::Literal(token) => self.p.expect(token),
            &Element::Parameter { index, .. } => {
                let def = &self.def.parameters[index];
                if def.optional && !self.p.at_parameter(&def.kind) { Ok(()) } else { self.value(element) }
            }
            &Element::Spelled { variable: Variable::Parameter(index), .. }
                if self.def.parameters[index].optional && !self.is_next(element) =>
            {
                Ok(())
            }
            Element::Custom { .. }
            | Element::Group(_)
            | Element::Rows(_)
            | Element::Spelled { .. }
            | Element::Choice { .. } => self.value(element),
            Element::Parameters(elements) => self.positional(elements),
            Element::Struct(fields) => self.fields(fields),
            Element::Optional { then, otherwise, .. } => self.optional(then, otherwise),
            _ => Ok(()),
        }
    }

    /// A parameter, or a directive on some.
    fn value(&mut self, element: &Element) -> Result<()> {
        match *element {
            // As in MLIR, `qualified` changes only how a parameter is printed.
            Element::Parameter { index, .. } => {
                let def = &self.def.parameters[index];
                let value = self.p.parameter(&def.kind, false)?;
                self.values[index] = value.filter(|_| !def.optional || def.is_given(value));
            }
            Element::Custom { ref hook, ref arguments } => {
                let mut values = argument_values(arguments, &self.values);
                self.p.parameters_by_hook(hook, &mut values)?;
                for (argument, value) in arguments.iter().zip(values) {
                    if let Element::Parameter { index, .. } = *argument {
                        self.values[index] = value;
                    }
                }
            }
            Element::Group(ref inner) => self.elements(inner)?,
            Element::Spelled { variable: Variable::Parameter(index), ref spelling } => {
                self.values[index] = self.p.spelled(spelling)?;
            }
            Element::Choice { variable: Variable::Parameter(index), ref branches } => {
                let (value, branch) = self.p.choose(branches, &|p, element| at_variable(p, self.def, element))?;
                self.values[index] = value;
                self.elements(branch)?;
            }
            Element::Rows(ref row) => {
                let rows = self.p.rows(row, None)?;
                for column in Column::all(row) {
                    if let Column::Variable(variable @ Variable::Parameter(index)) = column {
                        let empty = (!self.def.parameters[index].optional).then_some(Attr::EMPTY_ARRAY);
                        self.values[index] = self.p.array_of_column(&rows, row, variable).or(empty);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn is_next(&self, element: &Element) -> bool {
        self.p.at_elements(std::slice::from_ref(element), &|p, element| at_variable(p, self.def, element))
    }

    fn is_required(&self, element: &Element) -> bool {
        parameter_index(element).is_some_and(|index| !self.def.parameters[index].optional)
    }

    /// `value (, value)*`, where optional values at the end may be left out
    fn positional(&mut self, elements: &[Element]) -> Result<()> {
        for (position, element) in elements.iter().enumerate() {
            let after_value = position.checked_sub(1).and_then(|previous| parameter_index(&elements[previous]));
            if after_value.is_some_and(|index| self.values[index].is_some()) {
                if !self.p.at(",") && !elements[position..].iter().any(|element| self.is_required(element)) {
                    break;
                }
                self.p.expect(",")?;
            }
            self.element(element)?;
        }
        Ok(())
    }

    /// `name = value (, name = value)*`, in any order. StableHLO also takes a comma before the closing `>`.
    fn fields(&mut self, fields: &[Element]) -> Result<()> {
        let def = self.def;
        let name_of = |field: &Element| parameter_index(field).map_or("", |index| def.parameters[index].name.as_str());
        let all_required = fields.iter().all(|field| self.is_required(field));
        let mut missing: SmallVec<&Element, 16> = fields.iter().collect();
        let mut more = !self.p.peek_word().is_empty();
        while more {
            let Some(position) = missing.iter().position(|field| self.p.at(name_of(field))) else {
                let names: Vec<&str> = missing.iter().map(|field| name_of(field)).collect();
                return Err(self.p.expected(format_args!("one of the fields {}", names.join(", "))));
            };
            self.p.eat_word();
            self.p.expect("=")?;
            self.value(missing.remove(position))?;
            more = !(all_required && missing.is_empty()) && self.p.eat(",") && !self.p.at(">");
        }
        match missing.into_iter().find(|field| self.is_required(field)) {
            Some(field) => Err(self.p.expected(format_args!("the field '{}'", name_of(field)))),
            None => Ok(()),
        }
    }

    fn optional(&mut self, then: &[Element], otherwise: &[Element]) -> Result<()> {
        let Some((first, rest)) = then[leader(then)..].split_first() else { return Ok(()) };
        let start = self.p.offset();
        let needs_look =
            matches!(first, Element::Literal(_) | Element::Group(_) | Element::Spelled { .. } | Element::Choice { .. });
        if !needs_look || self.is_next(first) {
            self.element(first)?;
        }
        self.elements(if self.p.offset() == start { otherwise } else { rest })
    }
}

/// Whether a parameter or a directive may be next.
fn at_variable(p: &Parser<'_>, def: &EntityDef, element: &Element) -> bool {
    if let Element::Parameter { index, .. } = *element { p.at_parameter(&def.parameters[index].kind) } else { true }
}

/// The values of the parameters that a directive's arguments name.
pub(super) fn argument_values(arguments: &[Element], parameters: &[Option<Attr>]) -> ParameterValues {
    let mut values = ParameterValues::default();
    for (value, argument) in values.iter_mut().zip(arguments) {
        let argument = if let Element::Ref(inner) = argument { inner } else { argument };
        *value = parameter_index(argument).and_then(|index| *parameters.get(index)?);
    }
    values
}
