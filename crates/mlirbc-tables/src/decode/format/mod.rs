//! The parser of declarative formats, which are written as in ODS.

mod directive;
mod extensions;

pub(crate) use self::directive::Directive;
use super::{Edit, Faults, Result};
use crate::decode::Directives;
use crate::limits::{MAX_DEPTH, MAX_ELEMENTS};
use crate::line::Line;
use crate::{
    Element, EntityDef, OilistClause, OpDef, ParameterKind, PartDef, Slot, Syntax, TypesOf, Variable, Whitespace,
};

/// The lines that say how an op, attribute or type is spelled.
#[derive(Default)]
pub(super) struct SyntaxLines<'a> {
    /// The last `format`, `syntax` or `unsupported` line.
    line: Option<Line<'a>>,
    /// The `clauses` line, whose elements go before the format's `attr-dict`.
    clauses: Option<Line<'a>>,
    /// Directives that `directive` lines send to another hook.
    redirects: Vec<(&'a str, &'a str)>,
}

/// What the variables of a format refer to.
#[derive(Clone, Copy)]
pub(super) enum Scope<'d> {
    Op(&'d OpDef),
    Entity(&'d EntityDef),
}

impl<'a> SyntaxLines<'a> {
    pub fn apply(&mut self, line: Line<'a>, edit: Edit, place: &str) -> Result<()> {
        match line.keyword() {
            "format" | "syntax" | "unsupported" => {
                (self.line, self.clauses) = ((edit != Edit::Remove).then_some(line), None);
            }
            "clauses" => self.clauses = (edit != Edit::Remove).then_some(line),
            "directive" => {
                let mut rest = line.rest();
                let name = rest.value("the name of a directive")?;
                self.redirects.retain(|(other, _)| *other != name);
                if edit != Edit::Remove {
                    self.redirects.push((name, rest.only("the name of a hook")?));
                }
            }
            _ => return Err(line.unknown(place)),
        }
        Ok(())
    }

    /// The syntax, which is unsupported if its line is faulty.
    pub fn resolve(&self, scope: Scope<'_>, tables: &dyn Directives, faults: &mut Faults) -> Syntax {
        let Some(line) = self.line else { return Syntax::None };
        let syntax = match line.keyword() {
            "syntax" => line.rest().only("the name of a hook").map(|hook| Syntax::Hook(hook.into())),
            "unsupported" => Ok(Syntax::Unsupported(line.rest().text.into())),
            _ => {
                let (Scope::Op(OpDef { name, .. }) | Scope::Entity(EntityDef { name, .. })) = scope;
                let (rest, redirects, dialect) = (line.rest(), &self.redirects, dialect_of(name));
                let mut parser =
                    Parser { rest, scope, tables, redirects, dialect, given: Vec::new(), depth: 0, count: 0 };
                parser.format().and_then(|format| parser.with_clauses(format, self.clauses)).map(Syntax::Format)
            }
        };
        syntax.unwrap_or_else(|fault| {
            let syntax = Syntax::Unsupported(fault.message.clone());
            faults.push(fault);
            syntax
        })
    }
}

fn dialect_of(name: &str) -> String {
    name.split('.').next().unwrap_or_default().into()
}

struct Parser<'a, 'd> {
    rest: Line<'a>,
    scope: Scope<'d>,
    redirects: &'d [(&'a str, &'a str)],
    tables: &'a dyn Directives,
    /// The dialect of a directive whose name has no dot.
    dialect: String,
    /// The parameters of the directive that is being expanded, with their arguments.
    given: Vec<(&'a str, Element)>,
    depth: usize,
    /// How many elements there are so far.
    count: usize,
}

impl<'a> Parser<'a, '_> {
    /// format ::= element*
    fn format(&mut self) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        while !self.rest.text.is_empty() {
            elements.push(self.element()?);
        }
        Ok(elements)
    }

    fn with_clauses(&mut self, mut format: Vec<Element>, clauses: Option<Line<'a>>) -> Result<Vec<Element>> {
        let Some(line) = clauses else { return Ok(format) };
        let place = format.iter().position(|element| matches!(element, Element::AttrDict { .. }));
        let place = place.ok_or_else(|| line.error("`clauses` needs a format with `attr-dict`"))?;
        self.rest = line.rest();
        format.splice(place..place, self.format()?);
        Ok(format)
    }

    /// The elements up to the next `|` or `)`.
    fn alternative(&mut self) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        while !self.rest.text.starts_with(['|', ')']) {
            elements.push(self.element()?);
        }
        Ok(elements)
    }

    fn count_element(&mut self) -> Result<()> {
        self.count += 1;
        if self.count > MAX_ELEMENTS {
            return Err(self.rest.error(format!("a format may have at most {MAX_ELEMENTS} elements")));
        }
        Ok(())
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.text.starts_with(token);
        if found {
            self.rest = self.rest.skip(token.len());
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        Err(self.rest.error(match self.rest.keyword() {
            "" => format!("expected {what} at the end of the format"),
            found => format!("expected {what} in the format, found `{}`", found.escape_debug()),
        }))
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.text;
        let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(byte)).count();
        self.rest = self.rest.skip(length);
        &text[..length]
    }

    /// The text between the next character and its next unescaped occurrence.
    fn quoted(&mut self, quote: u8) -> Result<&'a str> {
        let text = self.rest.text;
        let closes = |pair: &[u8]| pair[1] == quote && pair[0] != b'\\';
        let Some(length) = text.as_bytes().windows(2).position(closes) else { return self.expected("a closing quote") };
        self.rest = self.rest.skip(length + 2);
        Ok(&text[1..=length])
    }

    fn element(&mut self) -> Result<Element> {
        if self.depth == MAX_DEPTH {
            return Err(self.rest.error(format!("a format may nest at most {MAX_DEPTH} deep")));
        }
        self.count_element()?;
        self.depth += 1;
        let element = match self.rest.text.as_bytes().first() {
            Some(b'`') => self.literal(),
            Some(b'"') => self.quoted(b'"').map(|text| Element::Text(text.replace("\\\"", "\""))),
            Some(b'(') => self.optional_group(),
            Some(b'$') => self.variable().map(|element| match element {
                Element::Text(text) if !text.is_empty() => Element::Literal(text),
                other => other,
            }),
            _ => self.directive(),
        };
        self.depth -= 1;
        element
    }

    fn literal(&mut self) -> Result<Element> {
        Ok(match self.quoted(b'`')? {
            "" => Element::Whitespace(Whitespace::None),
            " " => Element::Whitespace(Whitespace::Space),
            "\\n" => Element::Whitespace(Whitespace::Newline),
            text => Element::Literal(text.into()),
        })
    }

    /// group ::= `(` (element `^`?)+ `)` (`:` `(` (element `^`?)+ `)`)? `?`
    fn optional_group(&mut self) -> Result<Element> {
        let start = self.rest;
        let (then, anchor) = self.branch()?;
        let (otherwise, inverted) = if self.eat(":") { self.branch()? } else { (Vec::new(), None) };
        self.expect("?")?;
        match (anchor, inverted) {
            (Some(anchor), None) => Ok(Element::Optional { then, anchor, otherwise }),
            (None, Some(anchor)) => Ok(Element::Optional { then: otherwise, anchor, otherwise: then }),
            _ => Err(start.error("an optional group needs one anchor `^`")),
        }
    }

    fn branch(&mut self) -> Result<(Vec<Element>, Option<usize>)> {
        self.expect("(")?;
        let (mut elements, mut anchor) = (Vec::new(), None);
        while !self.eat(")") {
            elements.push(self.element()?);
            if anchor.is_none() && self.eat("^") {
                anchor = Some(elements.len() - 1);
            }
        }
        Ok((elements, anchor))
    }

    /// variable ::= `$` name
    fn variable(&mut self) -> Result<Element> {
        let start = self.rest;
        self.expect("$")?;
        let name = self.word();
        if let Some(argument) = self.given(name) {
            return Ok(argument.clone());
        }
        let element = match self.scope {
            Scope::Entity(def) => def.parameter(name).map(|index| Element::Parameter { index, qualified: false }),
            Scope::Op(def) if let Some(index) = def.locals.iter().rposition(|local| local.name == name) => {
                Some(extensions::spelled(Variable::Local(index), ParameterKind::default(), true))
            }
            Scope::Op(def) => {
                let among = |parts: &[PartDef]| parts.iter().position(|part| part.name == name);
                match def.slot(name) {
                    Some(Slot::Operand(index)) => Some(Element::Operand(index)),
                    Some(Slot::Property(index)) => Some(Element::Property { index, qualified: false }),
                    Some(Slot::Result(_)) => return Err(start.error(format!("write `type(${name})` for a result"))),
                    None => among(&def.regions).map(Element::Region).or(among(&def.successors).map(Element::Successor)),
                }
            }
        };
        element.ok_or_else(|| start.error(format!("the format names `${name}`, which the entry does not have")))
    }

    fn directive(&mut self) -> Result<Element> {
        let start = self.rest;
        Ok(match (self.word(), self.scope) {
            ("custom", _) => self.custom()?,
            ("each", _) => self.rows()?,
            ("as", _) => self.spelled()?,
            ("choice", _) => self.parenthesized(Self::choice)?,
            ("argument", Scope::Op(_)) => self.region_argument()?,
            ("ref", _) => Element::Ref(Box::new(self.parenthesized(Self::element)?)),
            ("qualified", _) => {
                let mut element = self.parenthesized(Self::element)?;
                qualify(&mut element).ok_or_else(|| start.error("`qualified` takes a type, property or parameter"))?;
                element
            }
            ("attr-dict", Scope::Op(_)) => Element::AttrDict { keyword: false },
            ("attr-dict-with-keyword", Scope::Op(_)) => Element::AttrDict { keyword: true },
            ("prop-dict", Scope::Op(_)) => Element::PropDict,
            ("operands", Scope::Op(_)) => Element::Operands,
            ("regions", Scope::Op(_)) => Element::Regions,
            ("successors", Scope::Op(_)) => Element::Successors,
            ("oilist", Scope::Op(_)) => Element::Oilist(self.parenthesized(Self::clauses)?),
            ("type", Scope::Op(def)) => {
                Element::Type { of: self.parenthesized(|parser| parser.types_of(def))?, qualified: false }
            }
            ("functional-type", Scope::Op(def)) => self.parenthesized(|parser| {
                let inputs = parser.types_of(def)?;
                parser.expect(",")?;
                Ok(Element::FunctionalType(inputs, parser.types_of(def)?))
            })?,
            ("params", Scope::Entity(def)) => {
                let parameter = |index| Element::Parameter { index, qualified: false };
                Element::Parameters((0..def.parameters.len()).map(parameter).collect())
            }
            ("struct", Scope::Entity(_)) => self.structure()?,
            _ => {
                self.rest = start;
                return self.expected("a literal, a variable, a group or a directive");
            }
        })
    }

    fn parenthesized<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let value = parse(self)?;
        self.expect(")")?;
        Ok(value)
    }

    /// arguments ::= `(` (element (`,` element)*)? `)`
    fn arguments(&mut self) -> Result<Vec<Element>> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(if self.rest.text.starts_with('$') { self.variable() } else { self.element() }?);
        }
        Ok(arguments)
    }

    /// struct ::= `struct` arguments
    fn structure(&mut self) -> Result<Element> {
        let start = self.rest;
        let mut fields = Vec::new();
        for argument in self.arguments()? {
            match argument {
                Element::Parameters(parameters) => fields.extend(parameters),
                Element::Parameter { .. } | Element::Spelled { .. } | Element::Choice { .. } => fields.push(argument),
                Element::Group(_) if argument.first_variable().is_some() => fields.push(argument),
                Element::Custom { ref arguments, .. } if matches!(arguments[..], [Element::Parameter { .. }]) => {
                    fields.push(argument);
                }
                _ => return Err(start.error("`struct` takes parameters, or directives on one parameter")),
            }
        }
        Ok(Element::Struct(fields))
    }

    /// clauses ::= literal element* (`|` literal element*)*
    fn clauses(&mut self) -> Result<Vec<OilistClause>> {
        let mut clauses = Vec::new();
        while clauses.is_empty() || self.eat("|") {
            let Element::Literal(keyword) = self.element()? else {
                return Err(self.rest.error("a clause of `oilist` starts with a keyword"));
            };
            clauses.push(OilistClause { keyword, elements: self.alternative()? });
        }
        Ok(clauses)
    }

    /// values ::= `operands` | `results` | variable
    fn types_of(&mut self, def: &OpDef) -> Result<TypesOf> {
        let start = self.rest;
        let of = match (self.eat("$"), self.word()) {
            (false, "operands") => Some(TypesOf::Operands),
            (false, "results") => Some(TypesOf::Results),
            (false, _) => None,
            (true, name) if let Some(argument) = self.given(name) => match *argument {
                Element::Operand(index) => Some(TypesOf::Operand(index)),
                Element::Operands => Some(TypesOf::Operands),
                Element::Type { of, .. } => Some(of),
                _ => None,
            },
            (true, name) => match def.slot(name) {
                Some(Slot::Operand(index)) => Some(TypesOf::Operand(index)),
                Some(Slot::Result(index)) => Some(TypesOf::Result(index)),
                _ => None,
            },
        };
        let Some(of) = of else {
            self.rest = start;
            return self.expected("an operand, a result, `operands` or `results`");
        };
        Ok(of)
    }
}

fn qualify(element: &mut Element) -> Option<()> {
    match element {
        Element::Property { qualified, .. }
        | Element::Type { qualified, .. }
        | Element::Parameter { qualified, .. } => *qualified = true,
        Element::Parameters(parameters) => parameters.iter_mut().try_for_each(qualify)?,
        _ => return None,
    }
    Some(())
}
