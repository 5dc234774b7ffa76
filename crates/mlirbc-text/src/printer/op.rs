//! Ops, in generic form and by way of their custom syntax.

use std::mem::replace;
use std::rc::Rc;

use mlirbc_ir::{Attr, Op, OpRef};
use mlirbc_tables::OpView;

use super::aliases::Usage;
use super::dictionaries::Entries;
use super::{OpStyle, Printer};
use crate::Printed;
use crate::grammar::OpSyntax;

impl Printer<'_> {
    /// An op with its results and its location.
    pub fn op(&mut self, id: Op) {
        let op = OpRef { ctx: self.ctx, body: self.body, id };
        if self.aliases.is_collecting() {
            return self.collect_from(op);
        }
        self.result_names(op.results());
        self.repeat_or(op, |p| p.op_without_results(op));
        if self.options.locations {
            self.between(" loc(", ")", |p| p.location(op.location()));
        }
    }

    #[inline]
    fn collect_from(&mut self, op: OpRef<'_>) {
        if self.options.locations {
            self.visit_for_alias(op.location().into(), Usage::InLocation);
        }
        // An op's syntax decides which of its regions are shown, and in which order.
        if !op.regions().is_empty() || !self.grammar.execution.uses_caches() || self.repeats.is_first_collected(op) {
            self.op_without_results(op);
        }
    }

    /// An op inside another op's line, from its name on. Its location is not shown, yet gets an alias.
    pub fn inline_op(&mut self, op: OpRef<'_>) {
        self.nested(|p| if p.aliases.is_collecting() { p.collect_from(op) } else { p.op_without_results(op) });
    }

    /// An op from its name on, without its location.
    fn op_without_results(&mut self, op: OpRef<'_>) {
        let style = self.style(op.body.name(op.id));
        if let Some(style) =
            style.as_ref().filter(|_| !self.options.generic && !self.generic_fallbacks.contains(&op.id))
        {
            let start = self.written();
            let printed = self.custom_op(OpView { op, def: &style.def }, style);
            if printed.is_some() || !self.take_back(start) {
                return printed.unwrap_or_else(|| self.fail_for_shape(op));
            }
            self.names.printed.retain(|(_, name)| name.start < start);
            if !op.regions().is_empty() {
                self.generic_fallbacks.insert(op.id);
            }
        }
        self.generic_op(op, style);
    }

    /// Gives `None` if the op is to be printed in generic form.
    #[inline]
    fn custom_op(&mut self, op: OpView<'_>, style: &Rc<OpStyle>) -> Printed {
        let printed = match &style.syntax {
            OpSyntax::Generic => return None,
            OpSyntax::Unsupported(reason) => {
                if self.options.strict {
                    self.fail(format_args!("the custom syntax of '{}' is not supported: {reason}", op.def.name));
                }
                return None;
            }
            _ if !style.fits(op) => None,
            OpSyntax::Hook(_, print) => {
                self.custom_op_name(*op, style);
                self.inside(*op, Some(style), |p| print(p, op))
            }
            OpSyntax::Format(_) => {
                self.custom_op_name(*op, style);
                self.inside(*op, Some(style), |p| p.op_steps(op, style, &style.steps))
            }
        };
        if printed.is_none() && self.options.strict {
            self.fail_for_shape(*op);
        }
        printed
    }

    #[cold]
    fn fail_for_shape(&mut self, op: OpRef<'_>) {
        let name = op.name().escape_ascii();
        self.fail(format_args!("a '{name}' lacks the shape that its custom syntax needs; print it in generic form"));
    }

    #[inline]
    fn custom_op_name(&mut self, op: OpRef<'_>, style: &OpStyle) {
        match &style.short_name {
            Some(short) if style.always_short || self.is_in_default_dialect(op) => self.text(short),
            _ => self.text(&style.def.name),
        }
    }

    /// Whether an op's dialect is the default one where it stands.
    #[inline]
    pub(super) fn is_in_default_dialect(&self, op: OpRef<'_>) -> bool {
        self.default_dialect == Some(op.ctx.op_dialect(op.body.name(op.id)))
    }

    /// Runs `print` with `op` as the op whose regions are printed.
    #[inline]
    fn inside<T>(&mut self, op: OpRef<'_>, style: Option<&Rc<OpStyle>>, print: impl FnOnce(&mut Self) -> T) -> T {
        if op.regions().is_empty() {
            return print(self);
        }
        let outer = replace(&mut self.default_dialect, style.and_then(|style| style.default_dialect));
        let printed = print(self);
        self.default_dialect = outer;
        printed
    }

    fn generic_op(&mut self, op: OpRef<'_>, style: Option<Rc<OpStyle>>) {
        self.inside(op, style.as_ref(), |p| {
            if p.aliases.is_collecting() {
                return p.collect_from_generic(op, style.as_deref());
            }
            p.attribute(op.ctx.string_attr(op.ctx.op_name_str(op.body.name(op.id))));
            p.generic_op_after_name(op);
        });
    }

    /// All of an op's generic form but its name.
    #[inline]
    pub fn generic_op_after_name(&mut self, op: OpRef<'_>) {
        self.between("(", ")", |p| p.values(op.operands()));
        if !op.successors().is_empty() {
            self.between("[", "]", |p| p.comma_separated(op.successors().iter().copied(), Self::successor));
        }
        if let Some(properties) = op.body.properties(op.id) {
            self.between(" <", ">", |p| p.attribute(properties));
        }
        if !op.regions().is_empty() {
            self.between(" (", ")", |p| p.comma_separated(op.regions().iter().copied(), Self::generic_region));
        }
        let attributes = op.body.attributes(op.id);
        if attributes != Attr::EMPTY_DICTIONARY {
            self.text(" ");
            self.attribute(attributes);
        }
        self.text(" : ");
        self.functional_type(op.operand_types(), op.result_types());
    }

    /// MLIR numbers the aliases of a generic op in another order than it prints them, and gives
    /// none for the sake of an unregistered op's properties.
    fn collect_from_generic(&mut self, op: OpRef<'_>, style: Option<&OpStyle>) {
        op.regions().iter().for_each(|&region| self.generic_region(region));
        self.types(op.operand_types().chain(op.result_types().iter().copied()));
        let entries = match style {
            Some(style) => self.merged_attributes(op, style, |_, _, _| true),
            None => Entries::from(op.attributes()),
        };
        entries.iter().for_each(|entry| self.attribute(entry.value));
    }
}
