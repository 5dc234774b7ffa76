//! A module together with the dialects it is written in.

use std::fmt;
use std::io::Write;

use bytes::Bytes;
use mlirbc_bytecode::Origin;
use mlirbc_ir::{Module, Op};
use mlirbc_text::{Grammar, ModulePrinter, PrintError, PrintOptions};
use mlirbc_transform::SourcePaths;

use crate::source_map::SourceMap;
use crate::{DEFAULT_PROFILE, Dialects, Error, Escaped, LoadOptions, Result, artifact};

/// A module, and the profile that gives its ops their meaning.
///
/// ```
/// use mlirbc::{Document, LoadOptions, PrintOptions, SaveOptions};
///
/// let text = Document::load(r#""demo.op"() {n = 0x10} : () -> ()"#, &LoadOptions::default())?;
/// let bytes = text.save(&SaveOptions::default())?.to_vec()?;
///
/// let mut printed = Vec::new();
/// Document::load(bytes, &LoadOptions::default())?.print(&PrintOptions::default(), &mut printed)?;
/// assert_eq!(printed, b"module {\n  \"demo.op\"() {n = 16 : i64} : () -> ()\n}\n\n");
/// # Ok::<(), mlirbc::Error>(())
/// ```
#[derive(Clone)]
pub struct Document {
    /// The IR. [`Self::edit`] changes it safely.
    pub module: Module,
    pub(crate) grammar: Grammar,
    pub(crate) dialects: Dialects,
    pub(crate) source: Option<SourceMap>,
    /// The bytecode, if its locations were skipped. A message that needs one reads it again.
    pub(crate) unlocated: Option<Bytes>,
    pub(crate) gaps: Vec<mlirbc_container::Error>,
    /// The bytecode whose encoding is kept, unless a target is asked for.
    pub(crate) origin: Option<Origin>,
    /// What must not be in any file that it is saved as.
    pub(crate) stripped_paths: Vec<SourcePaths>,
}

impl Document {
    /// A document of IR that was built in memory, in the profile and dialects of `options`.
    pub fn new(module: Module, options: &LoadOptions) -> Result<Self> {
        let grammar = options.dialects().grammar(options.profile.as_deref().unwrap_or(DEFAULT_PROFILE))?;
        Ok(Self::with_grammar(module, grammar, &options.dialects()))
    }

    pub(crate) fn with_grammar(module: Module, grammar: Grammar, dialects: &Dialects) -> Self {
        Self {
            module,
            grammar,
            dialects: dialects.clone(),
            source: None,
            unlocated: None,
            gaps: Vec::new(),
            origin: None,
            stripped_paths: Vec::new(),
        }
    }

    /// The name of the profile.
    pub fn profile(&self) -> &str {
        self.grammar.profile.name()
    }

    /// The tables and hooks of the profile, for the crates below this one.
    #[doc(hidden)]
    pub fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    /// What the bytecode that was loaded holds and the profile does not describe. Those parts are opaque.
    pub fn gaps(&self) -> &[mlirbc_container::Error] {
        &self.gaps
    }

    /// Writes the module as text. Writes are large, so `out` needs no buffer.
    ///
    /// Custom syntax leaves out what follows from valid IR, so it would hide a fault. Invalid IR is
    /// printed in generic form, below a comment that gives the fault. A portable artifact is printed as StableHLO,
    /// and in generic form as the VHLO that it stores.
    pub fn print(&self, options: &PrintOptions, out: &mut dyn Write) -> Result<()> {
        if options.generic {
            return self.print_generic(options, out);
        }
        let program = match self.as_program() {
            Ok(program) => program,
            Err(fault) => return self.print_excused("it is not all known as StableHLO", fault, options, out),
        };
        match program.verify_beside(|| ModulePrinter::new(&program.module, &program.grammar, options)) {
            Ok(printer) => printer.print(out).map_err(|error| self.print_failure(error)),
            Err(fault @ (Error::Text(_) | Error::Invalid(_))) => {
                program.print_excused("it is not valid", fault, options, out)
            }
            Err(error) => Err(error),
        }
    }

    /// The module as text, in custom syntax.
    pub fn to_text(&self) -> Result<String> {
        let mut text = Vec::new();
        self.print(&PrintOptions::default(), &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn print_excused(&self, excuse: &str, fault: Error, options: &PrintOptions, out: &mut dyn Write) -> Result<()> {
        if options.strict {
            return Err(fault);
        }
        writeln!(out, "// This is in generic form because {excuse}: {}", Escaped(fault.to_string().as_bytes()))?;
        self.print_generic(&PrintOptions { generic: true, ..options.clone() }, out)
    }

    /// Generic form shows each op as the profile's producer has it.
    fn print_generic(&self, options: &PrintOptions, out: &mut dyn Write) -> Result<()> {
        let (module, grammar) = (mlirbc_bytecode::as_stored(&self.module, &self.grammar), self.grammar.as_stored());
        ModulePrinter::new(&module, &grammar, options).print(out).map_err(|error| self.print_failure(error))
    }

    fn print_failure(&self, error: PrintError) -> Error {
        match error {
            PrintError::Io(error) => Error::Io(error),
            PrintError::Unprintable(reason) => self.refuse(None, reason),
        }
    }

    /// The op that defines a symbol, such as `main`, `@main` or `@kernels::@gemm`. Outer names may be left out
    /// where that leaves no doubt.
    pub fn find_symbol(&self, name: &str) -> Result<Op> {
        let wanted = |part: &str| part.trim_start_matches('@').trim_matches('"').as_bytes().to_vec();
        let path: Vec<_> =
            if name.starts_with('@') { name.split("::@").map(wanted).collect() } else { vec![wanted(name)] };
        let (found, others): (Vec<_>, Vec<_>) = self
            .module
            .walk()
            .filter(|&op| artifact::symbol_name(op).is_some())
            .map(|op| op.id)
            .partition(|&op| self.symbol_names(op).take(path.len()).eq(path.iter().rev()));
        let at_top = found.iter().find(|&&op| self.module.body.parent_op(op) == Some(self.module.root));
        match (at_top, found.as_slice()) {
            (Some(&op), _) | (_, &[op]) => Ok(op),
            (_, []) => Err(Error::UnknownSymbol { name: name.into(), known: self.paths(&others) }),
            _ => Err(Error::AmbiguousSymbol { name: name.into(), candidates: self.paths(&found) }),
        }
    }

    /// The names of an op and of the symbols around it, innermost first.
    fn symbol_names(&self, op: Op) -> impl Iterator<Item = &[u8]> {
        std::iter::successors(Some(self.module.op(op)), |op| op.parent()).filter_map(artifact::symbol_name)
    }

    /// `@kernels::@gemm` for that function and for every op in it.
    pub(crate) fn symbol_path(&self, op: Op) -> String {
        const DEEPEST: usize = 8;
        let mut names: Vec<_> = self.symbol_names(op).take(DEEPEST).map(|name| format!("@{}", Escaped(name))).collect();
        names.reverse();
        names.join("::")
    }

    fn paths(&self, symbols: &[Op]) -> Vec<String> {
        symbols.iter().map(|&op| self.symbol_path(op)).collect()
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("profile", &self.profile()).field("module", &self.module).finish()
    }
}
