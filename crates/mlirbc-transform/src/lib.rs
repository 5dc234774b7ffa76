//! Everything that turns IR into IR.
//!
//! A transformation changes a module in place, through an [`Editor`](mlirbc_ir::Editor). It either keeps the meaning,
//! or fails with an [`EditError`](mlirbc_ir::EditError) that names the op. After a failure the module is partly
//! changed, so a caller that still needs it transforms a clone.

mod retarget;
pub mod stablehlo;
mod strip;

pub use retarget::retarget;
pub use strip::{SourcePaths, strip_locations, strip_resources};
