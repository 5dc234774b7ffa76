//! Results that reuse the storage of an operand. Its name stands for their type: `-> (%buffer, %other as type)`.

use mlirbc_ir::{Attr, Type, TypeKind, Value};
use mlirbc_tables::OpView;
use mlirbc_text::{Arguments, OpState, Operand, Operands, Parser, Printed, Printer, Result, Types};
use smallvec::SmallVec;

use super::sized::{self, Sizes};

/// In `tied_operands`, the position of a result's operand if it has none.
const UNTIED: i64 = -1;

/// A list of results that is being parsed.
pub(super) struct Results<'a> {
    /// What they may be tied to.
    names: &'a [Operand],
    name_types: &'a [Type],
    pub(super) types: Types,
    ties: SmallVec<i64, 8>,
}

impl<'a> Results<'a> {
    pub(super) fn new(names: &'a [Operand], name_types: &'a [Type]) -> Self {
        Self { names, name_types, types: Types::new(), ties: SmallVec::new() }
    }

    /// `type | operand (as type)?`
    pub(super) fn parse_next(&mut self, p: &mut Parser<'_>) -> Result<Type> {
        let (tie, ty) = if p.at("%") {
            let (start, name) = (p.cursor, p.operand()?);
            let position = self.names.iter().position(|other| other.is_same_as(name));
            let tied = position.and_then(|position| Some((position, *self.name_types.get(position)?)));
            let (position, ty) = tied.ok_or_else(|| start.error("a result can be tied only to one of the operands"))?;
            (position as i64, if p.eat("as") { p.ty()? } else { ty })
        } else {
            (UNTIED, p.ty()?)
        };
        self.ties.push(tie);
        self.types.push(ty);
        Ok(ty)
    }

    /// A list of results, each with its sizes.
    pub(super) fn parse_sized(&mut self, p: &mut Parser<'_>) -> Result<Operands> {
        let mut sizes = Operands::new();
        parse_list(p, |p| self.parse_next(p).and_then(|ty| sized::parse_sizes(p, ty, &mut sizes)))?;
        Ok(sizes)
    }

    /// The value of `tied_operands`, which an op without results lacks.
    pub(super) fn ties(&self, p: &mut Parser<'_>) -> Option<Attr> {
        (!self.ties.is_empty()).then(|| p.ctx.integer_array(Type::INDEX, &self.ties))
    }

    pub(super) fn set_ties(&self, p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>, position: usize) {
        if let Some(ties) = self.ties(p) {
            arguments.set_property(op, position, ties);
        }
    }
}

/// `item,+ | ( item,* )`
pub(super) fn parse_list(p: &mut Parser<'_>, item: impl FnMut(&mut Parser<'_>) -> Result<()>) -> Result<()> {
    if p.at("(") { p.delimited("(", ")", item) } else { p.comma_list(item) }
}

/// The results of an op or a function, to be printed.
pub(super) struct Ties<'a> {
    pub(super) results: &'a [Type],
    /// For each result, the position of its operand.
    positions: SmallVec<i64, 8>,
}

impl<'a> Ties<'a> {
    /// `ties` is the value of `tied_operands`.
    pub(super) fn of(op: OpView<'_>, results: &'a [Type], ties: Option<Attr>) -> Option<Self> {
        let positions = ties.map_or(Some(SmallVec::new()), |ties| op.ctx.as_integers(ties))?;
        (positions.len() <= results.len()).then_some(Self { results, positions })
    }

    /// The items of all results, in parentheses if they need them or if `parenthesize` says so.
    pub(super) fn print_list(
        &self,
        p: &mut Printer<'_>,
        parenthesize: bool,
        item: impl FnMut(&mut Printer<'_>, usize) -> Printed,
    ) -> Printed {
        let is_bare = matches!(*self.results, [only] if !matches!(p.ctx[only], TypeKind::Function { .. }));
        let (open, close) = if is_bare && !parenthesize { ("", "") } else { ("(", ")") };
        p.between(open, close, |p| p.try_comma_separated(0..self.results.len(), item))
    }

    /// The result at a position. `name` prints the operand at a position and gives its type.
    pub(super) fn print_with(
        &self,
        p: &mut Printer<'_>,
        result: usize,
        name: impl FnOnce(&mut Printer<'_>, usize) -> Option<Type>,
    ) -> Printed {
        let ty = self.results[result];
        if let Some(&position) = self.positions.get(result).filter(|&&position| position != UNTIED) {
            if name(p, position.try_into().ok()?)? == ty {
                return Some(());
            }
            p.text(" as ");
        }
        p.ty(ty);
        Some(())
    }

    /// The result at a position, which may be tied to one of `operands`.
    pub(super) fn print(&self, p: &mut Printer<'_>, result: usize, operands: &[Value]) -> Printed {
        self.print_with(p, result, |p, position| {
            let operand = *operands.get(position)?;
            p.value(operand);
            Some(p.body.value_type(operand))
        })
    }

    /// The list of results, each with its sizes.
    pub(super) fn print_sized(&self, p: &mut Printer<'_>, operands: &[Value], sizes: &[Value]) -> Printed {
        let mut sizes = Sizes(sizes);
        self.print_list(p, false, |p, result| {
            self.print(p, result, operands)?;
            sizes.print(p, self.results[result])
        })?;
        sizes.finish()
    }
}

/// `TiedToTarget(type($result), $sizes, $tied_operands?)`: `(operand as)? type sizes`, for an op that updates `$target`
pub(super) fn parse_tied_to_target(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<()> {
    let is_tied = p.at("%");
    if is_tied {
        p.operand()?;
        p.expect("as")?;
    }
    let mut sizes = Operands::new();
    let ty = sized::parse_type(p, &mut sizes)?;
    arguments.set_types(op, 0, &[ty]);
    arguments.set_operands(op, 1, &sizes);
    if arguments.property_def(op, 2).is_some() {
        arguments.set_property(op, 2, p.ctx.integer_array(Type::INDEX, &[if is_tied { 0 } else { UNTIED }]));
    }
    Ok(())
}

pub(super) fn print_tied_to_target(p: &mut Printer<'_>, op: OpView<'_>, arguments: Arguments<'_>) -> Printed {
    let mut sizes = Sizes(arguments.operands(op, 1));
    p.value(op.operand("target")?);
    p.text(" as ");
    sizes.print_type(p, *arguments.types(op, 0).first()?)?;
    sizes.finish()
}
