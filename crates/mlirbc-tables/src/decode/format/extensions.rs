//! The elements that ODS lacks: `each`, `as`, `choice` and `argument`.

use super::{Parser, Scope};
use crate::decode::Result;
use crate::decode::entity::parameter_kind;
use crate::{ArgumentType, Arity, AttrClass, Branch, Element, ParameterKind, Spelling, Variable};

impl Parser<'_, '_> {
    /// each ::= `each` `(` element+ `)`
    pub(super) fn rows(&mut self) -> Result<Element> {
        let start = self.rest;
        let mut row = self.parenthesized(Self::alternative)?;
        self.make_row(&mut row).map_err(|problem| start.error(format!("a row of `each` {problem}")))?;
        if row.is_empty() { Err(start.error("a row of `each` cannot be empty")) } else { Ok(Element::Rows(row)) }
    }

    /// Checks that elements can stand for one item each, and gives every variable a spelling.
    fn make_row(&self, elements: &mut [Element]) -> std::result::Result<(), &'static str> {
        for element in elements {
            match (&mut *element, self.scope) {
                (Element::Group(inner), _) => self.make_row(inner)?,
                (Element::Optional { then, otherwise, anchor }, _) => {
                    self.make_row(then)?;
                    self.make_row(otherwise)?;
                    if !matches!(then[*anchor], Element::Spelled { .. }) {
                        return Err("can anchor a group only on a property or a parameter");
                    }
                }
                (Element::Choice { branches, .. }, _) => {
                    branches.iter_mut().try_for_each(|branch| self.make_row(&mut branch.elements))?;
                }
                (&mut Element::Property { index, .. }, Scope::Op(def)) => {
                    let kind = match def.properties[index].class {
                        AttrClass::DenseArray(_) => ParameterKind::Integer { width: 64, signed: true },
                        _ => ParameterKind::default(),
                    };
                    *element = spelled(Variable::Property(index), kind, true);
                }
                (&mut Element::Parameter { index, qualified }, Scope::Entity(def)) => {
                    let kind = match &def.parameters[index].kind {
                        ParameterKind::List(item) => (**item).clone(),
                        _ => ParameterKind::default(),
                    };
                    *element = spelled(Variable::Parameter(index), kind, qualified);
                }
                (&mut Element::Operand(index), Scope::Op(def)) if def.operands[index].arity == Arity::Variadic => {}
                (&mut Element::Region(index), Scope::Op(def)) if def.regions[index].variadic => {}
                (&mut Element::Successor(index), Scope::Op(def)) if def.successors[index].variadic => {}
                (Element::Literal(_) | Element::Whitespace(_) | Element::Type { .. }, _) => {}
                (Element::Spelled { .. } | Element::Argument { .. }, _) => {}
                _ => return Err("can hold only literals, variadic groups, types, arrays, arguments and choices"),
            }
        }
        Ok(())
    }

    /// as ::= `as` `<` (spelling | kind (`of=` type)?) `>` `(` variable `)`
    pub(super) fn spelled(&mut self) -> Result<Element> {
        self.expect("<")?;
        let start = self.rest;
        let spelling = match self.word() {
            "keyword" => Spelling::Keyword,
            "symbol" => Spelling::Symbol,
            "dictionary" => Spelling::Dictionary,
            "short" => Spelling::Short,
            "argument-name" => Spelling::ArgumentName,
            "result-name" => Spelling::ResultName,
            "type-in" if self.eat("=") => Spelling::TypeIn(self.word().into()),
            word => {
                let key = if self.eat(":") { [word, self.word()].join(":") } else { word.into() };
                let value = self.eat("=").then(|| self.word());
                let kind = parameter_kind(&key, value).ok_or_else(|| start.error("expected a kind of parameter"))?;
                Spelling::Kind { kind, of: self.eat("of=").then(|| self.word().into()), qualified: false }
            }
        };
        self.expect(">")?;
        Ok(Element::Spelled { variable: self.parenthesized(Self::attribute_variable)?, spelling })
    }

    /// choice ::= `choice` `(` variable `,` branch (`|` branch)* `)`
    /// branch ::= (value | `absent`) `=` element*
    pub(super) fn choice(&mut self) -> Result<Element> {
        let variable = self.attribute_variable()?;
        self.expect(",")?;
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat("|") {
            self.count_element()?;
            let value = match self.rest.text.as_bytes().first() {
                Some(b'`') => Some(self.quoted(b'`')?.into()),
                _ if self.eat("absent") => None,
                _ => return self.expected("a value in backticks, or `absent`"),
            };
            self.expect("=")?;
            branches.push(Branch { value, elements: self.alternative()? });
        }
        Ok(Element::Choice { variable, branches })
    }

    /// argument ::= `argument` `(` region (`,` (`type` `(` values `)` | text | local))? `)`
    pub(super) fn region_argument(&mut self) -> Result<Element> {
        let start = self.rest;
        let misuse =
            || start.error("`argument` takes a single region, and then perhaps `type(...)`, a quoted type or a `let`");
        let arguments = self.arguments()?;
        let (region, ty) = match (self.scope, &arguments[..]) {
            (Scope::Op(def), &[Element::Region(region), ref ty @ ..]) if !def.regions[region].variadic => (region, ty),
            _ => return Err(misuse()),
        };
        let ty = match ty {
            [] => ArgumentType::Written,
            &[Element::Type { of, .. }] => ArgumentType::Of(of),
            &[Element::Spelled { variable: Variable::Local(index), .. }] => ArgumentType::Local(index),
            [Element::Text(ty)] => ArgumentType::Fixed(ty.clone()),
            _ => return Err(misuse()),
        };
        Ok(Element::Argument { region, ty })
    }

    fn attribute_variable(&mut self) -> Result<Variable> {
        let start = self.rest;
        self.variable()?.variable().ok_or_else(|| start.error("expected a property or a parameter"))
    }
}

pub(super) fn spelled(variable: Variable, kind: ParameterKind, qualified: bool) -> Element {
    Element::Spelled { variable, spelling: Spelling::Kind { kind, of: None, qualified } }
}
