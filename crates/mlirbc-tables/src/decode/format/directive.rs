//! Directives that a table defines by a format. Each use is expanded where it stands.

use super::Parser;
use crate::Element;
use crate::decode::Directives;
use crate::decode::{Apply, Decoder, Edit, Faults, Result};
use crate::line::Line;

/// A `directive` entry. Its format is parsed anew for each use.
#[derive(Default)]
pub(crate) struct Directive<'a> {
    parameters: Vec<&'a str>,
    format: Option<Line<'a>>,
}

impl Decoder for Directive<'_> {
    type Def = Self;

    fn new(_: &str) -> Self {
        Self::default()
    }

    fn finish(self, _: &dyn Directives, _: &mut Faults) -> Self {
        self
    }
}

impl<'a> Apply<'a> for Directive<'a> {
    fn apply(&mut self, line: Line<'a>, edit: Edit) -> Result<()> {
        let rest = (edit != Edit::Remove).then(|| line.rest());
        match line.keyword() {
            "takes" => self.parameters = rest.iter().flat_map(|rest| rest.text.split_ascii_whitespace()).collect(),
            "format" => self.format = rest,
            _ => return Err(line.unknown("a directive")),
        }
        Ok(())
    }
}

impl<'a> Parser<'a, '_> {
    /// custom ::= `custom` `<` name `>` arguments
    pub(super) fn custom(&mut self) -> Result<Element> {
        let start = self.rest;
        self.expect("<")?;
        let name = self.word();
        self.expect(">")?;
        let name = match self.redirects.iter().find(|(other, _)| *other == name) {
            Some(&(_, other)) => other.into(),
            None if name.contains('.') => name.into(),
            None => [self.dialect.as_str(), name].join("."),
        };
        let arguments = self.arguments()?;
        match self.tables.directive(&name) {
            Some(directive) => self.expand(&name, &directive, arguments, start),
            None => Ok(Element::Custom { hook: name, arguments }),
        }
    }

    fn expand(&mut self, name: &str, def: &Directive<'a>, arguments: Vec<Element>, start: Line<'_>) -> Result<Element> {
        if arguments.len() != def.parameters.len() {
            return Err(start.error(format!("the directive `{name}` takes {} argument(s)", def.parameters.len())));
        }
        if !arguments.iter().all(is_simple) {
            return Err(start.error(format!("the arguments of `{name}` must be variables, their types or text")));
        }
        let Some(format) = def.format else { return Ok(Element::Group(Vec::new())) };
        let mut inner = Parser {
            rest: format,
            dialect: super::dialect_of(name),
            given: def.parameters.iter().copied().zip(arguments).collect(),
            ..*self
        };
        // The fault is this use's, which may be in another table than the directive.
        let elements = inner.format().map_err(|fault| {
            let is_placed = fault.message.starts_with("in the directive");
            start.error(if is_placed { fault.message } else { format!("in the directive `{name}`: {}", fault.message) })
        })?;
        self.count = inner.count;
        Ok(Element::Group(elements))
    }

    /// What the directive that is being expanded was given for a parameter.
    pub(super) fn given(&self, name: &str) -> Option<&Element> {
        self.given.iter().find(|(parameter, _)| *parameter == name).map(|(_, argument)| argument)
    }
}

/// Whether an element holds no others, so that copying it cannot make a format grow without bound.
fn is_simple(element: &Element) -> bool {
    match element {
        Element::Ref(inner) => !matches!(**inner, Element::Ref(_)) && is_simple(inner),
        _ => element.parts().next().is_none(),
    }
}
