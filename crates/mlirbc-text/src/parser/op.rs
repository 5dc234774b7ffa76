//! Ops, in generic form and by way of their custom syntax.

use mlirbc_ir::{Attr, Op, OpName};
use smallvec::SmallVec;

use super::location::Owner;
use super::repeats::Line;
use super::{OpState, Operand, Parser};
use crate::grammar::OpSyntax;
use crate::{ParseError, Result};

/// The names on the left of `=`, each with how many results it stands for.
type ResultNames = SmallVec<(Operand, u32), 2>;

impl<'a> Parser<'a> {
    /// `(result-names =)? (generic-op | custom-op) trailing-location`. The op is in no block yet.
    pub fn op(&mut self) -> Result<Op> {
        let mut names = ResultNames::new();
        if self.at("%") {
            self.comma_list(|p| p.result_name().map(|name| names.push(name)))?;
            self.expect("=")?;
        }
        self.result_name = names.first().map(|(name, _)| name.offset);
        let line = self.scan_line();
        let id = match line.map_or(Ok(None), |line| self.repeated_op(line))? {
            Some(id) => id,
            None => self.new_op(line)?,
        };
        self.name_results(id, &names)?;
        Ok(id)
    }

    /// `(generic-op | custom-op) trailing-location`
    fn new_op(&mut self, line: Option<Line<'a>>) -> Result<Op> {
        let is_generic = self.at("\"");
        let mut op = if is_generic { self.generic_op()? } else { self.custom_op()? };
        let fills_line = line.is_some_and(|line| self.is_at_end_of(line)) && !op.groups.uses_result_name;
        let is_by_hook = !is_generic && op.has_hooks();
        let id = match self.trailing_location()? {
            Some(location) => {
                let id = self.create(op, Attr::UNKNOWN_LOCATION);
                self.locate(Owner::Op(id), location);
                id
            }
            None => {
                let location = self.op_location(&mut op);
                self.create(op, location)
            }
        };
        if fills_line {
            self.cache_line(id, is_by_hook);
        }
        Ok(id)
    }

    /// `%name (: count)?`
    #[inline]
    fn result_name(&mut self) -> Result<(Operand, u32)> {
        let name = self.value_name()?;
        match if self.eat(":") { self.expect_integer()? } else { 1 } {
            0 => Err(ParseError::new(name.offset, "a name must stand for at least one result")),
            count => Ok((name, count)),
        }
    }

    #[inline]
    fn name_results(&mut self, op: Op, names: &[(Operand, u32)]) -> Result<()> {
        let Some((first, _)) = names.first() else { return Ok(()) };
        let results = self.body.results(op);
        let named: usize = names.iter().map(|&(_, count)| count as usize).sum();
        if named != results.len() {
            let message = format!("the op has {} result(s), but {named} are named", results.len());
            return Err(ParseError::new(first.offset, message));
        }
        let mut start = 0;
        for &(name, count) in names {
            self.define(name, results.slice(start..start + count as usize))?;
            start += count as usize;
        }
        Ok(())
    }

    /// `string ( operands ) ([ successors ])? (< attribute >)? (( regions ))? dictionary? : function-type`
    fn generic_op(&mut self) -> Result<Box<OpState>> {
        let position = self.position();
        let name = self.expect_string()?;
        if name.is_empty() || name.contains(&0) {
            return Err(ParseError::new(position.offset, "an op's name cannot be empty or hold a NUL"));
        }
        let name = self.ctx.op_name(name);
        let mut op = self.begin_op(name, position)?;
        if !self.allow_unknown_dialects && op.bound.is_none() {
            self.require_dialect(&op)?;
        }
        self.in_custom_op = false;
        self.generic_op_after_name(&mut op)?;
        Ok(op)
    }

    /// All of an op's generic form but its name.
    #[inline]
    pub fn generic_op_after_name(&mut self, op: &mut OpState) -> Result<()> {
        let operands = self.operands_in("(", ")")?;
        if self.at("[") {
            self.delimited("[", "]", |p| p.successor().map(|block| op.successors.push(block)))?;
        }
        self.prop_dict(op)?;
        if self.at("(") {
            self.delimited("(", ")", |p| p.region(&[]).map(|region| op.regions.push(region)))?;
        }
        match op.bound {
            Some(_) => self.attr_dict(op)?,
            None => op.unregistered.1 = self.optional_dictionary()?,
        }
        self.expect(":")?;
        let (inputs, results) = self.signature()?;
        op.result_types.extend(results.iter().copied());
        self.resolve_each(op, &operands, &inputs)
    }

    fn require_dialect(&self, op: &OpState) -> Result<()> {
        let dialect = &self.ctx[self.ctx.op_dialect(op.name)];
        if self.grammar.profile.dialect(dialect).is_some() && self.ctx[op.name].contains(&b'.') {
            return Ok(());
        }
        let error = op.error(format!("op of the unknown dialect '{}'", dialect.escape_ascii()));
        Err(error.with_unknown_name(String::from_utf8_lossy(&self.ctx[op.name])))
    }

    /// An op's name without quotes, and whatever its syntax says.
    fn custom_op(&mut self) -> Result<Box<OpState>> {
        let position = self.position();
        let name = self.custom_op_name()?;
        let mut op = self.begin_op(name, position)?;
        let Some(bound) = op.bound.clone() else { return Err(self.unknown_op(&op)) };
        let outer_dialect = std::mem::replace(&mut self.default_dialect, bound.default_dialect);
        self.in_custom_op = true;
        match &bound.syntax {
            OpSyntax::Format(hooks) => self.op_format(&mut op, &bound, hooks)?,
            OpSyntax::Hook(parse, _) => parse(self, &mut op)?,
            OpSyntax::Generic => return Err(generic_only(&op, format!("'{}' has no custom syntax", bound.def.name))),
            OpSyntax::Unsupported(reason) => {
                let message = format!("the custom syntax of '{}' is not supported: {reason}", bound.def.name);
                return Err(generic_only(&op, message));
            }
        }
        self.in_custom_op = false;
        self.default_dialect = outer_dialect;
        Ok(op)
    }

    /// An op's name without quotes. One without a dot belongs to the enclosing op's default dialect.
    #[inline]
    pub fn custom_op_name(&mut self) -> Result<OpName> {
        let word = self.eat_word().ok_or_else(|| self.expected_op())?;
        if word.contains(&b'.') {
            return Ok(self.ctx.op_name(word));
        }
        let mut full_name = SmallVec::<u8, 64>::from(&self.ctx[self.default_dialect]);
        full_name.push(b'.');
        full_name.extend(word);
        let name = self.ctx.op_name(full_name);
        if self.bound_op(name)?.is_some() {
            return Ok(name);
        }
        Ok(match self.grammar.profile.bare_op(word) {
            Some(def) => self.ctx.op_name(&def.name),
            None => self.ctx.op_name(word),
        })
    }

    /// Nothing is missing from the line before, so the error belongs to the next token.
    #[cold]
    pub(super) fn expected_op(&self) -> ParseError {
        self.error(self.expected("an op").message())
    }

    #[cold]
    fn unknown_op(&self, op: &OpState) -> ParseError {
        let (name, dialect) = (String::from_utf8_lossy(&self.ctx[op.name]), self.ctx.op_dialect(op.name));
        let profile = &self.grammar.profile;
        let error = match profile.dialect(&self.ctx[dialect]) {
            _ if !name.contains('.') => op.error(format!("unknown op '{name}'; does it lack its dialect's prefix?")),
            Some(_) => op.error(format!("unknown op '{name}': {} has no such op", profile.name())),
            None => {
                generic_only(op, format!("unknown op '{name}': no table has the dialect '{}'", self.ctx.lossy(dialect)))
            }
        };
        error.with_unknown_name(name)
    }
}

#[cold]
fn generic_only(op: &OpState, message: String) -> ParseError {
    op.error(message)
        .with_note(None, "any op converts in generic form, which `mlir-opt --mlir-print-op-generic` writes")
}
