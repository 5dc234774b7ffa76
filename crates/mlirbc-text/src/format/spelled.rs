//! `as<...>` and `choice(...)`, which spell an attribute in the same way for ops, attributes and types.

use mlirbc_ir::{Attr, AttrKind, Type};
use mlirbc_tables::{AttrClass, Branch, Element, ParameterKind, Spelling, may_be_named};

use super::datum::{Datum, fits_width, integer_width};
use super::{Step, leader};
use crate::{Cursor, Parser, Printed, Printer, Result};

/// Whether an operand, a property or a parameter is next, which only its owner can tell.
pub(super) type AtVariable<'f> = &'f dyn Fn(&Parser<'_>, &Element) -> bool;

impl Parser<'_> {
    /// Whether the first of some elements is next. It never is if they spell nothing.
    pub(super) fn at_elements(&self, elements: &[Element], at_variable: AtVariable<'_>) -> bool {
        let at = |elements: &[Element]| self.at_elements(elements, at_variable);
        let Some((first, rest)) = elements.get(leader(elements)..).and_then(<[_]>::split_first) else { return false };
        match first {
            Element::Literal(token) => self.at(token),
            Element::Whitespace(_) => false,
            Element::Operand(_) | Element::Operands | Element::Argument { .. } => self.at("%"),
            Element::Region(_) | Element::Regions => self.at("{"),
            Element::Successor(_) | Element::Successors => self.at("^"),
            Element::Type { .. } => self.at_type(),
            Element::Group(inner) | Element::Rows(inner) => at(inner),
            Element::Optional { then, otherwise, .. } => at(then) || at(otherwise) || at(rest),
            Element::Choice { branches, .. } => {
                branches.iter().any(|branch| at(if is_silent(branch) { rest } else { &branch.elements }))
            }
            Element::Spelled { spelling, .. } => match spelling {
                Spelling::Keyword => self.at("\"") || !self.peek_word().is_empty(),
                Spelling::Short => self.at_attribute(),
                Spelling::TypeIn(dialect) => self.at_type() || self.short_type_name(dialect).is_some(),
                Spelling::ArgumentName => self.at("\""),
                Spelling::ResultName => at(rest),
                Spelling::Symbol => self.at("@"),
                Spelling::Dictionary => self.at("{"),
                Spelling::Kind { kind, .. } => self.at_parameter(kind),
            },
            other => at_variable(self, other),
        }
    }

    /// The first branch that is next, or else the first that spells nothing, with its value.
    pub(super) fn choose<'e>(
        &mut self,
        branches: &'e [Branch],
        at_variable: AtVariable<'_>,
    ) -> Result<(Option<Attr>, &'e [Element])> {
        let next = branches.iter().find(|branch| self.at_elements(&branch.elements, at_variable));
        let branch = next.or_else(|| branches.iter().find(|branch| is_silent(branch))).ok_or_else(|| {
            let first_tokens = branches.iter().map(|branch| match &branch.elements[leader(&branch.elements)] {
                Element::Literal(token) => format!("'{token}'"),
                _ => "a value".to_owned(),
            });
            self.expected(format_args!("one of {}", first_tokens.collect::<Vec<_>>().join(", ")))
        })?;
        let value = branch.value.as_ref().map(|text| self.parse_other(text.as_bytes(), |p| p.attribute()));
        Ok((value.transpose()?, &branch.elements))
    }

    /// The full name of the dialect's type whose mnemonic is next.
    fn short_type_name(&self, dialect: &str) -> Option<String> {
        let name = [dialect, str::from_utf8(self.peek_word()).ok()?].join(".");
        (!self.at_type() && self.grammar.profile.ty(name.as_bytes()).is_some()).then_some(name)
    }

    /// The name of the value at an offset that is behind the cursor, as a string. A number counts as no name.
    pub(super) fn value_name_at(&mut self, offset: Option<usize>) -> Attr {
        let name = offset.map(|offset| Cursor::new(self.since(offset)).peek_name());
        let name = self.ctx.str(name.filter(|name| !name.first().is_some_and(u8::is_ascii_digit)).unwrap_or_default());
        self.ctx.string_attr(name)
    }

    pub(super) fn spelled(&mut self, spelling: &Spelling) -> Result<Option<Attr>> {
        Ok(match spelling {
            Spelling::Keyword => {
                let word = self.expect_word_or_string("a keyword or a string")?;
                let word = self.ctx.str(word);
                Some(self.ctx.string_attr(word))
            }
            Spelling::Short => Some(self.attribute()?),
            Spelling::TypeIn(dialect) => {
                let name = self.short_type_name(dialect).inspect(|_| _ = self.eat_word());
                let ty = self.nested(|p| if let Some(name) = &name { p.stripped_type(name) } else { p.ty() })?;
                Some(self.ctx.type_attr(ty))
            }
            Spelling::ArgumentName => self.parameter(&ParameterKind::String, false)?,
            Spelling::ResultName => None,
            Spelling::Symbol => Some(self.symbol_name()?).map(|name| self.ctx.string_attr(name)),
            Spelling::Dictionary => Some(self.optional_dictionary()?).filter(|&it| it != Attr::EMPTY_DICTIONARY),
            Spelling::Kind { kind, of, qualified } => match (kind, self.table_type(of.as_deref())?) {
                (ParameterKind::Attribute(class), ty @ Some(_)) => Some(self.attribute_in_format(class, ty, false)?),
                (_, Some(ty)) => {
                    let number = self.parameter(kind, *qualified)?.and_then(|value| self.ctx.as_integer(value));
                    let width = integer_width(self.ctx, ty);
                    let number = number.filter(|&number| width.is_some_and(|width| fits_width(number, width)));
                    let number = number.ok_or_else(|| self.error("the table's `of=` does not fit this value"))?;
                    Some(self.ctx.integer(ty, number))
                }
                (_, None) => self.parameter(kind, *qualified)?,
            },
        })
    }
}

fn is_silent(branch: &Branch) -> bool {
    branch.elements.iter().all(|element| matches!(element, Element::Whitespace(_)))
}

impl Printer<'_> {
    /// The steps of the first branch that has this value.
    pub(super) fn chosen<'s>(
        &mut self,
        value: &Datum,
        branches: &'s [(Option<String>, Vec<Step>)],
    ) -> Option<&'s [Step]> {
        let has_value = |(text, _): &&(Option<String>, _)| match (value, text) {
            (&Datum::Attr(value), Some(text)) => self.is_spelled(value.into(), text),
            (&Datum::Type(ty), Some(text)) => self.is_spelled(ty.into(), text),
            (value, text) => *value == Datum::Nothing && text.is_none(),
        };
        branches.iter().find(has_value).map(|(_, steps)| &steps[..])
    }

    /// Gives `None` unless the text would be read back as this very value.
    pub(super) fn spelled(&mut self, spelling: &Spelling, datum: &Datum) -> Printed {
        let kind = if let Spelling::Kind { kind, qualified, .. } = spelling { Some((kind, qualified)) } else { None };
        match (datum, kind) {
            (Datum::Nothing, _) => self.spelled_attribute(spelling, None)?,
            (&Datum::Attr(value), _) => self.spelled_attribute(spelling, Some(value))?,
            (&Datum::Number(number), Some((ParameterKind::Enum(name), _))) => self.enum_case(name, number as u64)?,
            (&Datum::Number(number), Some((ParameterKind::Integer { .. }, _))) => self.integer(number),
            (&Datum::Type(ty), Some((ParameterKind::Type(Some(name)), false))) => {
                may_be_named(self.ctx, ty.into(), name).then(|| self.stripped_as(name, ty))?;
            }
            (
                &Datum::Type(ty),
                Some((ParameterKind::Type(_) | ParameterKind::Attribute(AttrClass::Any | AttrClass::Type), _)),
            ) => self.ty(ty),
            (&Datum::Type(ty), None) if let Spelling::TypeIn(dialect) = spelling => self.type_in(dialect, ty),
            (&Datum::Type(ty), None) if *spelling == Spelling::Short => self.ty(ty),
            _ => return None,
        }
        Some(())
    }

    /// A type, without `!dialect.` if it is one of that dialect with parameters, and not named like a builtin one.
    fn type_in(&mut self, dialect: &str, ty: Type) {
        const BUILTIN: [&[u8]; 5] = [b"complex", b"memref", b"tensor", b"tuple", b"vector"];
        let ctx = self.ctx;
        let described = Datum::Type(ty).described(ctx).filter(|(.., values)| values.iter().any(Option::is_some));
        let mnemonic =
            described.and_then(|(_, name, _)| ctx[name].strip_prefix(dialect.as_bytes())?.strip_prefix(b"."));
        match mnemonic.filter(|mnemonic| !BUILTIN.contains(mnemonic)) {
            Some(mnemonic) => {
                self.text(mnemonic);
                self.stripped(ty);
            }
            None => self.ty(ty),
        }
    }

    fn spelled_attribute(&mut self, spelling: &Spelling, value: Option<Attr>) -> Printed {
        let ctx = self.ctx;
        let plain_string =
            || value.filter(|&it| matches!(ctx[it], AttrKind::String(_))).and_then(|it| ctx.as_string(it));
        let (kind, of, qualified) = match spelling {
            Spelling::Keyword => return plain_string().map(|text| self.word_or_string(text)),
            Spelling::Short => return value.map(|value| self.attribute_without_default_type(value)),
            Spelling::TypeIn(_) => return None,
            Spelling::ArgumentName => return plain_string().map(|text| self.quoted(text)),
            // The dictionary shows it.
            Spelling::ResultName => return value.map(drop),
            Spelling::Symbol => return plain_string().map(|name| self.symbol_name(name)),
            Spelling::Dictionary => {
                let entries = ctx.as_dictionary(value.unwrap_or(Attr::EMPTY_DICTIONARY));
                return entries.map(|entries| self.optional_dictionary(" ", entries));
            }
            Spelling::Kind { kind, of, qualified } => (kind, of, *qualified),
        };
        let (value, ty) = (value?, ctx[value?].ty());
        let fits = match (kind, of) {
            (_, Some(of)) => self.is_spelled(ty?.into(), of),
            (ParameterKind::Integer { .. } | ParameterKind::Enum(_), _) => ty == Some(Type::I64),
            (ParameterKind::Bool, _) => ty == Some(Type::I1),
            (ParameterKind::Float, _) => ty == Some(Type::F64),
            (ParameterKind::String, _) => plain_string().is_some(),
            _ => true,
        };
        match kind {
            _ if !fits => None,
            ParameterKind::Attribute(class) => {
                class.admits(ctx, value).then(|| self.attribute_in_format(class, value, of.is_some(), qualified))
            }
            &ParameterKind::Integer { width, .. } if !fits_width(ctx.as_integer(value)?, width) => None,
            _ => self.parameter(kind, value, qualified),
        }
    }
}
