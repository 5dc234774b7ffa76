//! Rust code that tables name, for the syntax that a declarative format cannot express.

use mlirbc_ir::{Attr, Body, Context, EditResult, Editor, Entity, Op, Str, Type};
use mlirbc_tables::{OpView, Profile};

use crate::{Arguments, Namer, OpState, Parser, Printer, Result, Types};

/// The outcome of a print hook: `None` if the IR lacks the shape that the syntax needs. An op is
/// then printed in generic form, so hooks use `?` freely and never assume that IR is valid.
pub type Printed = Option<()>;

/// The hooks of one dialect. A table names one as `namespace.name`.
#[derive(Debug)]
pub struct HookSet {
    /// The part of the names before the first dot.
    pub namespace: &'static str,
    /// The hooks, by the rest of their names. Hooks of different kinds may share a name.
    pub hooks: &'static [(&'static str, Hook)],
}

/// The values of a parameter directive's arguments, in order. The rest are `None`.
pub type ParameterValues = [Option<Attr>; 8];

/// Changes an op once it is read.
pub type FinishHook = fn(&mut Context, &mut Body, Op, &Profile);

/// Rewrites an op that moves to another profile. It may insert, move and erase ops.
pub type RewriteHook = fn(&mut Editor<'_>, Op) -> EditResult;

/// Gives the types that follow from one type, or `None` if that is of the wrong kind.
pub type TransformHook = fn(&mut Context, Type) -> Option<Types>;

pub(crate) type ParseOp = fn(&mut Parser<'_>, &mut OpState) -> Result<()>;
pub(crate) type PrintOp = for<'a> fn(&mut Printer<'a>, OpView<'_>) -> Printed;
pub(crate) type ParseDirective = fn(&mut Parser<'_>, &mut OpState, Arguments<'_>) -> Result<()>;
pub(crate) type PrintDirective = fn(&mut Printer<'_>, OpView<'_>, Arguments<'_>) -> Printed;
pub(crate) type ParseParameters = fn(&mut Parser<'_>, &mut ParameterValues) -> Result<()>;
pub(crate) type PrintParameters = fn(&mut Printer<'_>, &ParameterValues) -> Printed;

/// One hook. Those that come in pairs hold the parser first and the printer second.
///
/// The syntax of an op without regions or successors may depend only on its [`Signature`](mlirbc_ir::Signature),
/// since ops that share one are parsed and printed as copies of the first. See [`Printer::forbid_copies`].
#[derive(Clone, Copy, Debug)]
pub enum Hook {
    /// All of an op after its name. The printer writes the first space too.
    Op(ParseOp, PrintOp),
    /// `custom<...>` in an op's format. If it opens an optional group, it takes no token when absent.
    Directive(ParseDirective, PrintDirective),
    /// All of an attribute after its mnemonic. The parser gets the attribute's full name.
    Attr(fn(&mut Parser<'_>, Str) -> Result<Attr>, fn(&mut Printer<'_>, Attr) -> Printed),
    /// All of a type after its mnemonic. The parser gets the type's full name.
    Type(fn(&mut Parser<'_>, Str) -> Result<Type>, fn(&mut Printer<'_>, Type) -> Printed),
    /// `custom<...>` in the format of an attribute or type, or the syntax of one parameter.
    Parameters(ParseParameters, PrintParameters),
    /// Derives the types that a format leaves out from another type.
    Transform(TransformHook),
    /// Adds the result types to an op whose operands and properties are set.
    Infer(ParseOp),
    /// Changes an op after it is read, in whatever form.
    Finish(FinishHook),
    /// Rewrites an op as it moves between profiles, or refuses to.
    Rewrite(RewriteHook),
    /// Names an op's results, and the arguments of its entry blocks.
    Names(fn(OpView<'_>, &mut Namer)),
    /// Chooses the alias of an attribute or type, if it should have one.
    Alias(fn(&Context, Entity) -> Option<String>),
}
