//! The `let` and `derive ... =` lines of an op.

use super::hook_data::terms;
use super::{Faults, Result};
use crate::limits::{MAX_DEPTH, MAX_ELEMENTS, MAX_EQUATIONS};
use crate::line::Line;
use crate::{Element, Equation, Expression, Function, Local, OpDef, Slot, Syntax, Term, TypesOf, Variable};

/// Whether a `derive` line has a term in the place of a hook.
pub(super) fn is_equation(line: Line<'_>) -> bool {
    line.keyword() == "derive" && line.rest().rest().keyword() == "="
}

/// Names the locals, so that the format can refer to them.
pub(super) fn declare_locals(def: &mut OpDef, lets: &[Line<'_>]) {
    let local =
        |line: &Line<'_>| Local { name: line.rest().keyword().into(), term: Expression::Number(0), is_spelled: false };
    def.locals = lets.iter().map(local).collect();
}

/// Gives the locals their terms and the op its equations, once it has its format. A fault makes that unsupported.
pub(super) fn resolve(def: &mut OpDef, lets: &[Line<'_>], equations: &[Line<'_>], faults: &mut Faults) {
    if let Err(fault) = try_resolve(def, lets, equations) {
        def.syntax = Syntax::Unsupported(fault.message.clone());
        faults.push(fault);
    }
}

fn try_resolve(def: &mut OpDef, lets: &[Line<'_>], equations: &[Line<'_>]) -> Result<()> {
    if let Some(line) = lets.iter().chain(equations).nth(MAX_EQUATIONS) {
        return Err(line.error(format!("an op may have at most {MAX_EQUATIONS} lines with terms")));
    }
    let bodies = lets.iter().map(|line| only_term(line.rest().rest())).collect::<Result<Vec<_>>>()?;
    let compile = |def: &OpDef, term: &Term, visible: usize, for_printing: bool, line: &Line<'_>| {
        let mut compiler = Compiler { def, bodies: &bodies, for_printing, count: 0 };
        compiler.term(term, visible, 0).map_err(|problem| line.error(problem))
    };
    for (index, line) in lets.iter().enumerate() {
        let is_spelled = spells(def, |element| element.variable() == Some(Variable::Local(index)));
        def.locals[index].is_spelled = is_spelled;
        def.locals[index].term = compile(def, &bodies[index], index, is_spelled, line)?;
    }
    for line in equations {
        let name = line.rest().keyword();
        let target = def.slot(name).ok_or_else(|| line.error(unknown(name)))?;
        let term = compile(def, &only_term(line.rest().rest().rest())?, lets.len(), false, line)?;
        let is_spelled = spells(def, |element| is_about(element, target));
        def.equations.push(Equation { target, term, is_spelled });
    }
    Ok(())
}

fn unknown(name: &str) -> String {
    format!("no operand, result, property or earlier `let` is named `{}`", name.escape_debug())
}

fn only_term(mut line: Line<'_>) -> Result<Term> {
    let start = line;
    let only = <[Term; 1]>::try_from(terms(&mut line, 0)?).ok().filter(|_| line.text.is_empty());
    only.map(|[term]| term).ok_or_else(|| start.error("expected one term"))
}

fn spells(def: &OpDef, test: impl Fn(&Element) -> bool) -> bool {
    fn holds(element: &Element, test: &impl Fn(&Element) -> bool) -> bool {
        test(element) || element.parts().any(|part| holds(part, test))
    }
    matches!(&def.syntax, Syntax::Format(elements) if elements.iter().any(|element| holds(element, &test)))
}

fn is_about(element: &Element, slot: Slot) -> bool {
    let covers = |of: TypesOf| match (of, slot) {
        (TypesOf::Operand(a), Slot::Operand(b)) | (TypesOf::Result(a), Slot::Result(b)) => a == b,
        (of, slot) => matches!((of, slot), (TypesOf::Operands, Slot::Operand(_)) | (TypesOf::Results, Slot::Result(_))),
    };
    match *element {
        Element::Type { of, .. } => covers(of),
        Element::FunctionalType(inputs, results) => covers(inputs) || covers(results),
        _ => matches!(slot, Slot::Property(index) if element.variable() == Some(Variable::Property(index))),
    }
}

/// Resolves one line. A `let` is copied into each use, so the limits hold for all that a term makes the program do.
struct Compiler<'d> {
    def: &'d OpDef,
    bodies: &'d [Term],
    /// Whether the term is used only on a whole op, where even a spelled local is just its term.
    for_printing: bool,
    count: usize,
}

impl Compiler<'_> {
    /// The term may name the first `visible` locals.
    fn term(&mut self, term: &Term, visible: usize, depth: usize) -> std::result::Result<Expression, String> {
        self.count += 1;
        if depth > MAX_DEPTH || self.count > MAX_ELEMENTS {
            return Err(format!("a term may nest at most {MAX_DEPTH} deep, and have at most {MAX_ELEMENTS} parts"));
        }
        match term {
            &Term::Number(number) => Ok(Expression::Number(number)),
            Term::Word(name) => match self.def.locals[..visible].iter().rposition(|local| local.name == *name) {
                Some(index) if self.def.locals[index].is_spelled && !self.for_printing => Ok(Expression::Local(index)),
                Some(index) => self.term(&self.bodies[index], index, depth + 1),
                None => self.def.slot(name).map(Expression::Slot).ok_or_else(|| unknown(name)),
            },
            Term::List(items) => {
                let (function, arguments) = function(items)?;
                let arguments = arguments.iter().map(|argument| self.term(argument, visible, depth + 1));
                Ok(Expression::Call(function, arguments.collect::<std::result::Result<_, _>>()?))
            }
        }
    }
}

/// The function that a list calls, and the terms that it is given.
fn function(items: &[Term]) -> std::result::Result<(Function, &[Term]), String> {
    let [Term::Word(name), rest @ ..] = items else { return Err("a list starts with a function's name".into()) };
    let is_entity = |word: &str| word.starts_with(['!', '#']);
    let (function, arguments) = match (name.as_str(), rest) {
        ("type", [Term::Word(text)]) => (Function::Type(text.clone()), &[][..]),
        ("part", [Term::Word(part), _]) => (Function::Part(part.clone()), &rest[1..]),
        ("through", [Term::Word(part), _]) => (Function::Through(part.clone()), &rest[1..]),
        ("with", [Term::Word(part), _, _]) => (Function::With(part.clone()), &rest[1..]),
        ("make", [Term::Word(name), ..]) if is_entity(name) => (Function::Make(name.clone()), &rest[1..]),
        ("make-each", [Term::Word(name), _, ..]) if is_entity(name) => (Function::MakeEach(name.clone()), &rest[1..]),
        ("element", [_]) => (Function::Element, rest),
        ("with-element", [_, _]) => (Function::WithElement, rest),
        ("inputs", [_]) => (Function::Inputs, rest),
        ("results", [_]) => (Function::Results, rest),
        ("function", [_, _]) => (Function::Signature, rest),
        ("type-of", [_]) => (Function::TypeOf, rest),
        ("integer", [_]) => (Function::Integer, rest),
        ("width", [_]) => (Function::Width, rest),
        ("number", [_, _]) => (Function::Number, rest),
        ("count", [_]) => (Function::Count, rest),
        ("sum", [_]) => (Function::Sum, rest),
        ("max", [_, ..]) => (Function::Max, rest),
        ("log2", [_]) => (Function::Log2, rest),
        ("at", [_, _]) => (Function::At, rest),
        ("position", [_, _]) => (Function::Position, rest),
        ("or", _) => (Function::Or, rest),
        ("if", [_, _, _]) => (Function::If, rest),
        _ => return Err(format!("no function `{}` takes these arguments", name.escape_debug())),
    };
    Ok((function, arguments))
}
