//! Unit attributes that are spelled as a keyword.

use mlirbc_ir::Attr;
use mlirbc_tables::OpView;
use mlirbc_text::{OpState, Parser, Printer};

/// `keyword?`, as the unit attribute `name`
pub(crate) fn parse(p: &mut Parser<'_>, op: &mut OpState, keyword: &str, name: &str) {
    if p.eat(keyword) {
        p.set(op, name, Attr::UNIT);
    }
}

/// A space and the keyword, if the op has the attribute `name`.
pub(crate) fn print(p: &mut Printer<'_>, op: OpView<'_>, keyword: &str, name: &str) {
    if op.get(name).is_some() {
        p.text(" ");
        p.text(keyword);
    }
}
