//! The hooks of StableHLO and of the dialects that travel with it.

pub(crate) mod chlo;
pub(crate) mod sdy;
pub(crate) mod syntax;
pub(crate) mod verify;
pub(crate) mod vhlo;
