//! What the verifier works out once for each op name.

use std::sync::Arc;

use mlirbc_ir::{Context, OpName, Str};
use mlirbc_tables::{AttrClass, EnumDef, OpDef, OpView, Profile, Traits};
use mlirbc_text::Grammar;

use crate::{Check, CheckSet, Checker, Fault, Result};

pub(crate) struct Rules {
    pub(crate) def: Arc<OpDef>,
    /// For each property, its name if the context has it, and its enum.
    pub(crate) properties: Vec<(Option<Str>, Option<Arc<EnumDef>>)>,
    /// Whether it has a constraint on its parent op.
    pub(crate) is_placed: bool,
    /// Whether its constraints on types are those of another release, and so are skipped.
    pub(crate) structure_only: bool,
    pub(crate) checks: Hooks,
    pub(crate) verify: Hooks,
    pub(crate) verify_regions: Hooks,
}

/// Hooks in order. One that does not exist is kept by name, to fail where it is needed.
pub(crate) struct Hooks(Vec<std::result::Result<Check, String>>);

impl Hooks {
    fn find<'n>(sets: &[CheckSet], names: impl IntoIterator<Item = &'n String>) -> Self {
        let find = |full_name: &str| {
            let (namespace, name) = full_name.split_once('.')?;
            let mut checks = sets.iter().filter(|set| set.namespace == namespace).flat_map(|set| set.checks);
            checks.find(|(known, _)| *known == name).map(|&(_, check)| check)
        };
        Self(names.into_iter().map(|name| find(name).ok_or_else(|| name.clone())).collect())
    }

    #[inline]
    pub(crate) fn run(&self, checker: &Checker<'_>, op: OpView<'_>) -> Result {
        self.0.iter().try_for_each(|hook| match hook {
            Ok(check) => check(checker, op),
            Err(name) => Err(Fault::new(*op, format_args!("has the verifier hook '{name}', which does not exist"))),
        })
    }
}

impl Rules {
    pub(crate) fn new(ctx: &Context, grammar: &Grammar, sets: &[CheckSet], name: OpName) -> Option<Self> {
        let profile = &grammar.profile;
        let dialect = profile.dialect(&ctx[ctx.op_dialect(name)]).filter(|dialect| !dialect.layouts_only)?;
        let structure_only = profile.switches().structure_only && !dialect.always_verified;
        let def = profile.op(&ctx[name])?;
        let properties = def.properties.iter().map(|property| {
            let enumeration =
                if let AttrClass::Enum(name) = &property.class { profile.enumeration(name) } else { None };
            (ctx.find_str(&property.name), enumeration)
        });
        Some(Self {
            properties: properties.collect(),
            is_placed: (!def.parents.is_empty() || def.traits.contains(Traits::SYMBOL)) && !structure_only,
            structure_only,
            checks: Hooks::find(sets, &def.hooks.checks),
            verify: Hooks::find(sets, &def.hooks.verify),
            verify_regions: Hooks::find(sets, &def.hooks.verify_regions),
            def: def.clone(),
        })
    }

    #[inline]
    pub(crate) fn has(&self, traits: Traits) -> bool {
        self.def.traits.intersects(traits)
    }
}

impl<'a> Checker<'a> {
    /// The tables that the module is verified against.
    pub fn profile(&self) -> &'a Profile {
        &self.grammar.profile
    }
}
