//! A format turned into steps for the printer, with its spacing worked out.
//!
//! ODS decides each space when it generates code, from the element before it in the format. So
//! a space does not depend on which optional parts an op has, and neither does it here.

use mlirbc_tables::{Element, EntityDef, OpDef, Spelling, Variable, Whitespace};

use super::parse_rows::Column;
use super::{leader, parameter_index, unit_property, walk};

/// One step of printing.
#[derive(Debug)]
pub(crate) enum Step {
    Text(String),
    Newline,
    /// A variable or a directive, without the space before it.
    Element(Element),
    /// `then` if any of some elements has a value, or else `otherwise`.
    If {
        any_of: Vec<Element>,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// The first branch whose value the variable has.
    Choice {
        variable: Variable,
        branches: Vec<(Option<String>, Vec<Step>)>,
    },
    Rows(Box<RowSteps>),
}

/// `each(...)`
#[derive(Debug)]
pub(crate) struct RowSteps {
    pub(super) elements: Vec<Element>,
    pub(super) steps: Vec<Step>,
    pub(super) columns: Vec<Column>,
    /// The region whose arguments the rows show.
    pub(super) argument_region: Option<usize>,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Op(&'a OpDef),
    Entity(&'a EntityDef),
}

#[derive(Clone, Copy)]
struct Spacer<'a> {
    subject: Subject<'a>,
    wants_space: bool,
    after_punctuation: bool,
    is_in_row: bool,
}

/// The steps of a field of a struct, which follow its `name = `.
pub(super) fn field_steps(def: &EntityDef, field: &Element) -> Vec<Step> {
    Spacer { wants_space: false, after_punctuation: true, ..Spacer::new(Subject::Entity(def)) }.steps([field])
}

pub(crate) fn op_steps(def: &OpDef, format: &[Element]) -> Vec<Step> {
    Spacer::new(Subject::Op(def)).steps(format)
}

pub(crate) fn entity_steps(def: &EntityDef, format: &[Element]) -> Vec<Step> {
    Spacer::new(Subject::Entity(def)).steps(format)
}

fn push_text(steps: &mut Vec<Step>, text: &str) {
    match steps.last_mut() {
        Some(Step::Text(last)) => last.push_str(text),
        _ => steps.push(Step::Text(text.into())),
    }
}

impl<'a> Spacer<'a> {
    fn new(subject: Subject<'a>) -> Self {
        Self { subject, wants_space: true, after_punctuation: false, is_in_row: false }
    }

    fn steps<'e>(&mut self, elements: impl IntoIterator<Item = &'e Element>) -> Vec<Step> {
        let mut steps = Vec::new();
        elements.into_iter().for_each(|element| self.add(&mut steps, element));
        steps
    }

    fn add(&mut self, steps: &mut Vec<Step>, element: &Element) {
        match element {
            Element::Literal(token) => self.literal(steps, token),
            &Element::Whitespace(whitespace) => self.whitespace(steps, whitespace),
            Element::Optional { then, anchor, otherwise } => {
                let unspelled = (*anchor != leader(then) && self.is_unit(&then[*anchor])).then_some(*anchor);
                let spelled = then.iter().enumerate().filter(|&(position, _)| Some(position) != unspelled);
                let any_of = vec![then[*anchor].clone()];
                let then = self.steps(spelled.map(|(_, element)| element));
                steps.push(Step::If { any_of, then, otherwise: self.steps(otherwise) });
            }
            Element::Oilist(clauses) => {
                for clause in clauses {
                    let keyword = Element::Literal(clause.keyword.clone());
                    let is_flag = matches!(&clause.elements[..], [only] if self.is_unit(only));
                    let then = self.steps([&keyword].into_iter().chain(clause.elements.iter().filter(|_| !is_flag)));
                    steps.push(Step::If { any_of: clause.elements.clone(), then, otherwise: Vec::new() });
                }
            }
            &Element::Choice { variable, ref branches } => {
                let start = *self;
                let branches = branches.iter().map(|branch| {
                    let mut spacer = start;
                    let steps = spacer.steps(&branch.elements);
                    if !steps.is_empty() {
                        *self = spacer;
                    }
                    (branch.value.clone(), steps)
                });
                steps.push(Step::Choice { variable, branches: branches.collect() });
            }
            Element::Spelled { spelling: Spelling::ResultName, .. } => steps.push(Step::Element(element.clone())),
            // A dictionary prints its own leading space.
            Element::AttrDict { .. } | Element::PropDict | Element::Spelled { spelling: Spelling::Dictionary, .. } => {
                steps.push(Step::Element(element.clone()));
                self.after_punctuation = false;
            }
            _ if self.may_vanish(element) => {
                let mut then = Vec::new();
                self.variable(&mut then, element);
                steps.push(Step::If { any_of: vec![element.clone()], then, otherwise: Vec::new() });
            }
            _ => self.variable(steps, element),
        }
    }

    fn is_unit(&self, element: &Element) -> bool {
        matches!(self.subject, Subject::Op(def) if unit_property(def, element).is_some())
    }

    /// Whether an element is made of optional parameters, so that its leading space is left out with it.
    fn may_vanish(&self, element: &Element) -> bool {
        let Subject::Entity(def) = self.subject else { return false };
        let is_optional =
            |element: &Element| parameter_index(element).is_some_and(|index| def.parameters[index].optional);
        match element {
            Element::Parameter { .. } | Element::Spelled { .. } if !self.is_in_row => is_optional(element),
            Element::Parameters(elements) | Element::Struct(elements) => elements.iter().all(is_optional),
            _ => false,
        }
    }

    fn variable(&mut self, steps: &mut Vec<Step>, element: &Element) {
        let starts_line = matches!(element, Element::Rows(row) if row[0] == Element::Whitespace(Whitespace::Newline));
        if (self.wants_space || !self.after_punctuation) && !starts_line {
            push_text(steps, " ");
        }
        let mut inside = Self { wants_space: false, after_punctuation: true, ..*self };
        match element {
            Element::Group(inner) => inner.iter().for_each(|element| inside.add(steps, element)),
            Element::Rows(row) => steps.push(Step::Rows(Box::new(Self { is_in_row: true, ..inside }.rows(row)))),
            _ => steps.push(Step::Element(element.clone())),
        }
        (self.wants_space, self.after_punctuation) = (true, false);
    }

    fn rows(mut self, row: &[Element]) -> RowSteps {
        let mut argument_region = None;
        walk(row, &mut |element| {
            if let Element::Argument { region, .. } = *element {
                argument_region = Some(region);
            }
        });
        RowSteps { elements: row.into(), steps: self.steps(row), columns: Column::all(row), argument_region }
    }

    fn literal(&mut self, steps: &mut Vec<Step>, token: &str) {
        let is_one_of = |characters: &str| token.len() == 1 && characters.contains(token);
        let clings = is_one_of(if self.after_punctuation { ">)}]," } else { "<>(){}[]," });
        if self.wants_space && !clings {
            push_text(steps, " ");
        }
        push_text(steps, token);
        self.wants_space = !is_one_of("<({[");
        self.after_punctuation = !token.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic());
    }

    fn whitespace(&mut self, steps: &mut Vec<Step>, whitespace: Whitespace) {
        let in_op = matches!(self.subject, Subject::Op(_));
        match whitespace {
            Whitespace::None => self.after_punctuation = true,
            Whitespace::Space => {
                push_text(steps, " ");
                self.after_punctuation &= !in_op;
            }
            Whitespace::Newline => steps.push(Step::Newline),
        }
        self.wants_space &= in_op && whitespace == Whitespace::Newline;
    }
}
