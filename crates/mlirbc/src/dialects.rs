//! Which dialects are known, under each profile.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use mlirbc_ir::parallel::Execution;
use mlirbc_tables::Layer;
use mlirbc_text::{Grammar, HookSet};
use mlirbc_verify::CheckSet;

use crate::{Error, Result, artifact};

/// The profile of text, and of bytecode that says nothing else.
pub const DEFAULT_PROFILE: &str = "mlir-22";

/// The dialect tables in use. The default is those that ship with mlirbc. Clones share what has been decoded.
///
/// ```
/// use mlirbc::{Dialects, Document, LoadOptions, Table};
///
/// let toy = Table::parse("toy.table", "mlirbc-table 1\ndialect toy\nop toy.print\n  operand input\n")?;
/// let options = LoadOptions { dialects: Dialects::shipped_and(vec![toy]), ..LoadOptions::default() };
/// assert!(Document::load(r#""toy.print"() : () -> ()"#, &options)?.verify().is_err());
/// # Ok::<(), mlirbc::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Dialects {
    shared: Arc<Inner>,
    /// What the grammars are given.
    execution: Execution,
}

#[derive(Default)]
struct Inner {
    builtin_only: bool,
    tables: Vec<Layer>,
    hooks: &'static [HookSet],
    checks: &'static [CheckSet],
    grammars: Mutex<Vec<Grammar>>,
}

impl Inner {
    fn without_grammars(&self) -> Self {
        Self { tables: self.tables.clone(), grammars: Mutex::default(), ..*self }
    }
}

impl Dialects {
    /// The shipped dialects, with `tables` ahead of them.
    pub fn shipped_and(tables: Vec<Layer>) -> Self {
        Self { shared: Arc::new(Inner { tables, ..Inner::default() }), execution: Execution::default() }
    }

    /// The builtin dialect and `tables`, and no others.
    pub fn builtin_and(tables: Vec<Layer>) -> Self {
        Self {
            shared: Arc::new(Inner { builtin_only: true, tables, ..Inner::default() }),
            execution: Execution::default(),
        }
    }

    /// These dialects, with the caller's own [hooks](crate::hooks) for syntax ahead of the shipped ones.
    pub fn with_hooks(self, hooks: &'static [HookSet]) -> Self {
        Self { shared: Arc::new(Inner { hooks, ..self.shared.without_grammars() }), ..self }
    }

    /// These dialects, with the caller's own [hooks](crate::hooks) for the verifier ahead of the shipped ones.
    pub fn with_checks(self, checks: &'static [CheckSet]) -> Self {
        Self { shared: Arc::new(Inner { checks, ..self.shared.without_grammars() }), ..self }
    }

    pub(crate) fn checks(&self) -> Vec<CheckSet> {
        [self.shared.checks, mlirbc_dialects::CHECKS].concat()
    }

    /// The tables and hooks of a profile, for the crates below this one.
    #[doc(hidden)]
    pub fn grammar(&self, profile: &str) -> Result<Grammar> {
        let profile = artifact::version_of_target(profile).map_or(profile, |_| artifact::PROFILE);
        let mut grammars = self.shared.grammars.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(grammar) = grammars.iter().find(|grammar| grammar.profile.name() == profile) {
            return Ok(Grammar { execution: self.execution.clone(), ..grammar.clone() });
        }
        let mut profile = mlirbc_dialects::profile(profile).ok_or_else(|| Error::UnknownProfile(profile.to_owned()))?;
        if self.shared.builtin_only {
            profile = profile.builtin_only();
        }
        if !self.shared.tables.is_empty() {
            profile = profile.with_tables(self.shared.tables.iter().cloned())?;
        }
        let grammar = Grammar {
            profile,
            hooks: mlirbc_dialects::HOOKS,
            own_hooks: self.shared.hooks,
            execution: self.execution.clone(),
        };
        grammars.push(grammar.clone());
        Ok(grammar)
    }

    /// These dialects, with `grammar` in the place of the profile of its name.
    pub(crate) fn with_grammar(&self, grammar: Grammar) -> Self {
        let shared = Arc::new(Inner { grammars: Mutex::new(vec![grammar]), ..self.shared.without_grammars() });
        Self { shared, execution: self.execution.clone() }
    }

    /// These dialects, giving grammars that work as `execution` says.
    pub(crate) fn with_execution(&self, execution: &Execution) -> Self {
        Self { shared: self.shared.clone(), execution: execution.clone() }
    }

    /// Whether the shipped dialects are left out.
    pub(crate) fn is_builtin_only(&self) -> bool {
        self.shared.builtin_only
    }

    /// The grammar of every profile that the user's tables fit, the default first. Each is made when it is reached.
    pub(crate) fn candidates(&self) -> Result<impl Iterator<Item = Grammar> + Clone> {
        self.grammar(DEFAULT_PROFILE)?;
        Ok(mlirbc_dialects::profile_names().filter_map(|name| self.grammar(name).ok()))
    }
}

impl fmt::Debug for Dialects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables: Vec<_> = self.shared.tables.iter().map(Layer::name).collect();
        f.debug_struct("Dialects").field("builtin_only", &self.shared.builtin_only).field("tables", &tables).finish()
    }
}

/// Fails unless a name is one of [`profile_names`](crate::profile_names), or `stablehlo-X.Y.Z` for a known version.
pub fn require_profile(name: &str) -> Result<()> {
    let is_known =
        mlirbc_dialects::profile_names().any(|known| known == name) || artifact::version_of_target(name).is_some();
    if is_known { Ok(()) } else { Err(Error::UnknownProfile(name.to_owned())) }
}
