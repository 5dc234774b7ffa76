//! MLIR in memory: interned attributes and types, and ops in arenas.
//!
//! A [`Module`] is a [`Context`] and a [`Body`]. The context interns strings, lists, attributes and
//! types, so each is a 32-bit id and equal things have equal ids. The body holds ops, values,
//! blocks and regions in vectors, and an [`Editor`] changes them safely. Nothing here knows text,
//! bytecode or any dialect but `builtin`.
//!
//! ```
//! use mlirbc_ir::{Context, Type, TypeKind};
//!
//! let mut ctx = Context::new();
//! let matrix = ctx.tensor(&[2, 3], Type::F32);
//! assert_eq!(matrix, ctx.tensor(&[2, 3], Type::F32));
//! let TypeKind::Tensor { shape, .. } = ctx[matrix] else { unreachable!() };
//! assert_eq!(ctx[shape], [2, 3]);
//! ```

pub mod affine;
mod attribute;
mod blob;
mod body;
mod context;
mod dense;
mod edit;
mod entity;
mod expansion;
mod id;
mod import;
mod intern;
pub mod limits;
mod list;
mod location;
mod module;
pub mod number;
mod op_ref;
pub mod parallel;
mod parts;
mod resource;
mod rewrite;
mod search;
mod signature;
pub mod stack;
mod types;
mod use_order;

pub use affine::{AffineExpr, AffineExprKind, AffineMap, AffineOp, IntegerSet};
pub use attribute::{Attr, AttrKind, NamedAttr};
pub use blob::{Blob, Data};
pub use body::{Block, Body, Definition, Dictionaries, NewOp, Op, Region, Shift, Use, Value, Values};
pub use context::{Context, OpName, Str};
pub use dense::{DenseShape, ElementLayout, Elements};
pub use edit::{EditError, EditErrorKind, EditResult, Editor, OpSpec, Operand, Position, Schema};
pub use entity::{DialectEntity, Entity, EntityMap};
pub use expansion::TooLarge;
pub use id::{Id, IdMap};
pub use import::{Importer, Mark};
pub use intern::SliceInterner;
pub use list::{List, ListItem};
pub use module::Module;
pub use number::FloatKind;
pub use op_ref::OpRef;
pub use resource::{ExternalResources, Resource, ResourceEntry, ResourceValue};
pub use rewrite::Rewriter;
pub use search::Search;
pub use signature::{Signature, Signatures};
pub use types::{DYNAMIC, Signedness, Type, TypeKind};
pub use use_order::UseOrders;
