//! The types of the `quant` dialect. `quant.table` lists their parameters.

mod quantile;
mod range;
mod scales;
mod storage;
mod uniform;

use mlirbc_text::{Hook, HookSet};

pub(crate) const HOOKS: HookSet = HookSet {
    namespace: "quant",
    hooks: &[
        ("Storage", Hook::Parameters(|p, values| storage::parse(p, values), |p, values| storage::print(p, values))),
        ("quantile", Hook::Type(quantile::parse, quantile::print)),
        ("uniform", Hook::Type(uniform::parse, uniform::print)),
    ],
};
