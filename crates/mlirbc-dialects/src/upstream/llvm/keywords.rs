//! The optional keywords, such as `internal` or `fastcc`, of symbols and calls.

use mlirbc_ir::Type;
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Parser, Printed, Printer, Result};

use crate::common::cases;

/// A property that is spelled as a case of an enum, and is case 0 if the keyword is left out.
pub(super) struct Keyword {
    property: &'static str,
    enumeration: &'static str,
    /// The attribute that holds the case. Without one, the property is an `i64`.
    wrapper: Option<&'static str>,
}

pub(super) const LINKAGE: Keyword =
    Keyword { property: "linkage", enumeration: "llvm.Linkage", wrapper: Some("llvm.linkage") };
pub(super) const CONVENTION: Keyword =
    Keyword { property: "CConv", enumeration: "llvm.CConv", wrapper: Some("llvm.cconv") };
pub(super) const TAIL_CALL: Keyword =
    Keyword { property: "TailCallKind", enumeration: "llvm.TailCallKind", wrapper: Some("llvm.tailcallkind") };
pub(super) const VISIBILITY: Keyword =
    Keyword { property: "visibility_", enumeration: "llvm.Visibility", wrapper: None };
pub(super) const UNNAMED_ADDRESS: Keyword =
    Keyword { property: "unnamed_addr", enumeration: "llvm.UnnamedAddr", wrapper: None };

impl Keyword {
    /// `keyword?`. The property is set either way.
    pub(super) fn parse(&self, p: &mut Parser<'_>, op: &mut OpState) {
        let word = Some(p.peek_word()).filter(|word| !word.is_empty());
        let case = word.and_then(|word| p.grammar.profile.enumeration(self.enumeration)?.value_of(word));
        if case.is_some() {
            p.eat_word();
        }
        let value = match self.wrapper {
            Some(wrapper) => cases::wrap(p, wrapper, case.unwrap_or(0)),
            None => p.ctx.integer(Type::I64, case.unwrap_or(0) as i64),
        };
        p.set(op, self.property, value);
    }

    fn case(&self, op: OpView<'_>) -> Option<u64> {
        let Some(value) = op.get(self.property) else { return Some(0) };
        match self.wrapper {
            Some(wrapper) => cases::unwrap_named(op.ctx, value, wrapper),
            None => op.ctx.as_unsigned(value),
        }
    }

    /// The keyword, even for case 0.
    pub(super) fn print(&self, p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
        p.enum_case(self.enumeration, self.case(op)?)
    }

    /// A space and the keyword, or nothing for case 0.
    pub(super) fn print_if_set(&self, p: &mut Printer<'_>, op: OpView<'_>) -> Printed {
        if self.case(op)? == 0 {
            return Some(());
        }
        p.text(" ");
        self.print(p, op)
    }
}

/// An optional property that stands in parentheses after a keyword.
pub(super) struct Clause {
    keyword: &'static str,
    property: &'static str,
}

pub(super) const COMDAT: Clause = Clause { keyword: "comdat", property: "comdat" };
pub(super) const VARARG: Clause = Clause { keyword: "vararg", property: "var_callee_type" };

impl Clause {
    /// `(keyword ( property ))?`
    pub(super) fn parse(&self, p: &mut Parser<'_>, op: &mut OpState) -> Result<()> {
        if p.eat(self.keyword) {
            p.between("(", ")", |p| p.property(op, self.property))?;
        }
        Ok(())
    }

    pub(super) fn print(&self, p: &mut Printer<'_>, op: OpView<'_>) {
        if let Some(value) = op.get(self.property) {
            p.text(" ");
            p.text(self.keyword);
            p.between("(", ")", |p| p.attribute(value));
        }
    }
}
