//! StableHLO to and from VHLO, the versioned dialect that portable artifacts hold.
//!
//! The tables of `vhlo` say which version brought each op, attribute and type, and how its ops hold StableHLO's
//! properties. A program moves from one version to another by way of StableHLO.

mod casts;
mod entities;
mod fields;
mod hints;
mod read;
mod recipe;
mod use_order;
mod version;
mod write;

pub use hints::{has_idle_shardings, remove_idle_shardings};
use mlirbc_ir::Module;
pub use read::from_vhlo;
pub use version::{Version, Versions};
pub use write::{oldest_version, to_vhlo};

const VHLO: &str = "vhlo";

/// Whether a module has ops of VHLO.
pub fn has_vhlo(Module { ctx, body, root, .. }: &Module) -> bool {
    // The context also has the names that ops had before they were converted.
    ctx.find_str(VHLO).is_some_and(|vhlo| body.walk(*root).any(|op| ctx.op_dialect(body.name(op)) == vhlo))
}

/// Why something cannot be converted.
#[derive(Debug)]
enum Obstacle {
    /// The target is older than the version that brought a feature.
    TooNew { feature: String, since: Version },
    /// Any other cause.
    Other(String),
}

type Outcome<T> = Result<T, Obstacle>;

impl From<String> for Obstacle {
    fn from(cause: String) -> Self {
        Self::Other(cause)
    }
}

impl Obstacle {
    fn explain(self, target: Version) -> String {
        match self {
            Self::TooNew { feature, since: Version::LATER } => {
                format!("StableHLO {target} does not have {feature}, nor does any version that is known")
            }
            Self::TooNew { feature, since } => {
                format!("StableHLO {target} does not have {feature}, which came with {since}")
            }
            Self::Other(cause) => cause,
        }
    }
}
