//! MLIR dialects as data: tables, profiles and the ODS importer.
//!
//! A table describes one dialect's ops, attributes, types and enums. A [`Profile`] is the set of
//! tables of one producer, with the [`Switches`] in which its behaviour differs from others'.
//! Tables refer to Rust code only by name; the crates that run such hooks define their kinds.

mod decode;
mod error;
pub mod import;
mod layer;
mod limits;
mod line;
mod model;
mod op_view;
mod outline;
mod profile;
mod switches;

pub use error::TableError;
pub use layer::{Kind, Layer, TABLE_EXTENSION, TABLE_HEADER};
pub use model::*;
pub use op_view::OpView;
pub use outline::{OutlineEntry, OutlineLine};
pub use profile::Profile;
pub use switches::Switches;
