//! Gives a dialect of your own a piece of syntax and a verifier in Rust.
//!
//! `cargo run --example own_dialect`

use mlirbc::hooks::{
    Arguments, CheckSet, Checker, Fault, Hook, HookSet, OpState, OpView, ParseError, Parser, Printed, Printer,
};
use mlirbc::ir::Type;
use mlirbc::{Dialects, Document, LoadOptions, Table};

const TABLE: &str = "mlirbc-table 1
dialect timer
op timer.wait
  property seconds integer of=i64
  format custom<Duration>($seconds) attr-dict
  verify timer.wait
";

static HOOKS: &[HookSet] =
    &[HookSet { namespace: "timer", hooks: &[("Duration", Hook::Directive(parse_duration, print_duration))] }];
static CHECKS: &[CheckSet] = &[CheckSet { namespace: "timer", checks: &[("wait", verify_wait)] }];

/// `minutes : seconds`
fn parse_duration(p: &mut Parser<'_>, op: &mut OpState, arguments: Arguments<'_>) -> Result<(), ParseError> {
    let minutes: i32 = p.expect_integer()?;
    p.expect(":")?;
    let seconds: i32 = p.expect_integer()?;
    arguments.set_property(op, 0, p.ctx.integer(Type::I64, i64::from(minutes) * 60 + i64::from(seconds)));
    Ok(())
}

fn print_duration(p: &mut Printer<'_>, op: OpView<'_>, _: Arguments<'_>) -> Printed {
    let seconds = i32::try_from(op.integer("seconds")?).ok()?;
    p.text(format!("{}:{:02}", seconds / 60, seconds % 60));
    Some(())
}

fn verify_wait(_: &Checker<'_>, op: OpView<'_>) -> Result<(), Box<Fault>> {
    if op.integer("seconds") > Some(0) { Ok(()) } else { Err(Fault::new(*op, "must wait for some time")) }
}

fn load(text: &'static str) -> mlirbc::Result<Document> {
    let dialects = Dialects::shipped_and(vec![Table::parse("timer.table", TABLE)?]);
    let dialects = dialects.with_hooks(HOOKS).with_checks(CHECKS);
    Document::load(text, &LoadOptions { dialects, ..LoadOptions::default() })
}

fn main() -> mlirbc::Result<()> {
    print!("{}", load("timer.wait 1:75")?.to_text()?);
    Ok(())
}

#[test]
fn the_hooks_parse_print_and_verify() -> mlirbc::Result<()> {
    assert_eq!(load("timer.wait 1:75")?.to_text()?, "module {\n  timer.wait 2:15\n}\n\n");
    let fault = load("timer.wait 0:00")?.verify().unwrap_err();
    assert_eq!(fault.to_string(), "1:1: 'timer.wait' op must wait for some time");
    Ok(())
}
