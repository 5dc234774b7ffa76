//! What a table says, once decoded. Attributes and types inside it are MLIR text.

pub(crate) mod constraint;
mod encoding;
mod entity;
mod enumeration;
mod expression;
mod format;
mod hook_data;
mod op;

pub use constraint::Constraint;
pub use encoding::{Encoding, Wire};
pub use entity::{Alias, EntityDef, ParameterDef, ParameterKind, may_be_named};
pub use enumeration::{BitEnum, EnumCase, EnumDef};
pub use expression::{Equation, Expression, Function, Local};
pub use format::{ArgumentType, Branch, Element, OilistClause, Spelling, Syntax, TypesOf, Variable, Whitespace};
pub use hook_data::{HookData, Term};
pub use op::{
    Arity, AttrClass, DerivedType, OPERAND_SEGMENTS, OpDef, OpHooks, PartDef, Presence, PropertyDef, RESULT_SEGMENTS,
    Slot, Storage, Traits, ValueDef,
};

/// What holds for a whole dialect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DialectDef {
    /// The namespace, such as `arith`.
    pub name: String,
    /// Whether generic ops that the table does not list are accepted, as unregistered ones.
    pub open_ops: bool,
    /// Whether attributes and types that the table does not list are kept as they are written.
    pub open_entities: bool,
    /// Whether its ops go without their prefix everywhere, as those of the old `std` dialect did.
    pub bare_ops: bool,
    /// Whether the table gives only the layouts of its ops, so that they cannot be verified.
    pub layouts_only: bool,
    /// Whether its constraints hold in every release, so that the switch `structure_only` does not apply to it.
    pub always_verified: bool,
    /// Whether the producer lacks it, so that it can only be read.
    pub absent: bool,
    /// The version that bytecode states for it, if it states one.
    pub version: Option<u64>,
    /// Facts for the hooks of all its ops.
    pub data: HookData,
}
