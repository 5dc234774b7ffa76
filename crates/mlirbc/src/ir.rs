//! MLIR in memory: what [`Document::module`](crate::Document::module) is made of.
//!
//! A [`Module`] is a [`Context`], which interns attributes and types, and a [`Body`], which holds the ops. Everything is
//! a 32-bit id into one of the two. Read an op through an [`OpRef`], and change it through an [`Editor`].

// Attributes and types.
pub use mlirbc_ir::{
    AffineExpr, AffineExprKind, AffineMap, AffineOp, Attr, AttrKind, Blob, Context, DYNAMIC, Data, Elements, Entity,
    FloatKind, IntegerSet, List, NamedAttr, Signedness, Str, Type, TypeKind,
};
// Ops.
pub use mlirbc_ir::{Block, Body, Definition, Module, NewOp, Op, OpName, OpRef, Region, Value, Values};
// Editing.
pub use mlirbc_ir::{EditError, EditErrorKind, EditResult, Editor, Importer, OpSpec, Operand, Position, Search};
// Resources.
pub use mlirbc_ir::limits;
pub use mlirbc_ir::{ExternalResources, Resource, ResourceEntry, ResourceValue};
