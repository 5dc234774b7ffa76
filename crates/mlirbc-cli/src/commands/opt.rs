//! `mlirbc opt`

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::{Args as _, Command};
use mlirbc::{Document, LoadOptions, PrintOptions, SPLIT_MARKER, SaveOptions, UnknownProperties, Version};

use super::verify::load_verified;
use crate::failure::{self, Failure, Result};
use crate::input::Input;
use crate::options::{LoadArgs, bytes_of, parse_version};
use crate::output::{self, Content};

const EXAMPLES: &str = "\
Flags take one dash or two. There are no passes.

Examples:
  mlirbc opt -allow-unregistered-dialect -emit-bytecode a.mlir -o a.mlirbc
  // RUN: mlirbc opt -emit-bytecode %s | mlirbc opt -mlir-print-local-scope | FileCheck %s";

/// Flags of mlir-opt that change neither the output nor the exit status.
const WITHOUT_EFFECT: [&str; 6] = [
    "mlir-disable-threading",
    "mlir-disable-diagnostic-notes",
    "mlir-print-assume-verified",
    "mlir-print-op-on-diagnostic",
    "mlir-print-stacktrace-on-diagnostic",
    "verify-each",
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Args {
    /// A text or bytecode file
    #[arg(value_name = "IN", default_value = "-")]
    input: PathBuf,

    /// The file to write
    #[arg(short, long = "o", value_name = "OUT", default_value = "-", allow_hyphen_values = true)]
    output: PathBuf,

    /// Accept ops, attributes and types of unknown dialects
    #[arg(long)]
    allow_unregistered_dialect: bool,

    /// Do not wrap the input in a module
    #[arg(long)]
    no_implicit_module: bool,

    /// Treat each part between two markers as a file
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true, default_missing_value = SPLIT_MARKER)]
    split_input_file: Option<String>,

    /// The line between the outputs of two parts
    #[arg(long, value_name = "MARKER", default_value = SPLIT_MARKER)]
    output_split_marker: String,

    /// Succeed if the errors are exactly those that `expected-error` comments announce
    #[arg(long)]
    verify_diagnostics: bool,

    /// Write bytecode, not text
    #[arg(long)]
    emit_bytecode: bool,

    /// The version of the container, 0 to 6
    #[arg(long, value_name = "N", value_parser = parse_version, requires = "emit_bytecode")]
    emit_bytecode_version: Option<Version>,

    /// The producer string [default: that of bytecode input, else fixed]
    #[arg(long, value_name = "TEXT")]
    emit_bytecode_producer: Option<OsString>,

    /// Write bytecode without the data of resources
    #[arg(long)]
    elide_resource_data_from_bytecode: bool,

    /// Print every op in generic form
    #[arg(long)]
    mlir_print_op_generic: bool,

    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,

    /// Spell everything out in place: no aliases, and no resource section
    #[arg(long)]
    mlir_print_local_scope: bool,

    /// Leave out constants of more than N elements
    #[arg(long, value_name = "N")]
    mlir_elide_elementsattrs_if_larger: Option<u64>,

    /// Print constants of more than N elements in hex; -1 for never
    #[arg(long, value_name = "N", default_value_t = 100, allow_negative_numbers = true)]
    mlir_print_elementsattrs_with_hex_if_larger: i64,

    #[command(flatten)]
    load: LoadArgs,
}

impl Args {
    pub fn run(self) -> Result {
        let load = LoadOptions {
            implicit_module: !self.no_implicit_module,
            allow_unknown_dialects: self.allow_unregistered_dialect,
            ..self.load.options_for(&self.input)?
        };
        let input = Input::open(&self.input)?;
        let parts = mlirbc::split(&input.bytes, self.split_input_file.as_deref().unwrap_or_default());
        let content = if self.emit_bytecode { Content::Binary } else { Content::Text };
        output::write_from(&input, &self.output, content, |out| {
            let mut failures = Vec::new();
            for (index, part) in parts.into_iter().enumerate() {
                if index > 0 && !self.output_split_marker.is_empty() {
                    writeln!(out, "{}", self.output_split_marker)?;
                }
                let emitted = load_verified(&input, part, &load, self.verify_diagnostics).and_then(|document| {
                    document.map_or(Ok(()), |document| self.emit(document, out)).map_err(|error| input.blame(error))
                });
                match emitted {
                    Err(failure @ Failure::Write(_)) => return Err(failure),
                    result => failures.push(result),
                }
            }
            failure::report_all(failures)
        })
    }

    fn emit(&self, document: Document, out: &mut dyn Write) -> mlirbc::Result<()> {
        if !self.emit_bytecode {
            return document.print(&self.print_options(), out);
        }
        let producer = self.emit_bytecode_producer.as_ref().map(bytes_of);
        // The document was verified when it was loaded.
        let options = SaveOptions {
            producer,
            version: self.emit_bytecode_version,
            target: None,
            verify: false,
            unknown_properties: Some(UnknownProperties::AsAttribute),
        };
        let bytecode = document.save(&options)?;
        if !self.elide_resource_data_from_bytecode {
            return Ok(bytecode.write_to(out)?);
        }
        let blobs = mlirbc::StripOptions { resources: true, locations: false };
        Ok(mlirbc::strip(&bytecode.to_vec()?.into(), &LoadOptions::default(), blobs)?.write_to(out)?)
    }

    fn print_options(&self) -> PrintOptions {
        PrintOptions {
            generic: self.mlir_print_op_generic,
            locations: self.mlir_print_debuginfo,
            local_scope: self.mlir_print_local_scope,
            elide: self.mlir_elide_elementsattrs_if_larger,
            elide_only_attributes: true,
            hex_above: self.mlir_print_elementsattrs_with_hex_if_larger.try_into().ok(),
            ..PrintOptions::default()
        }
    }
}

/// Respells LLVM's flags as clap's: two dashes, and no `=true` or `=false` on a switch.
pub fn respell(words: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>> {
    let command = Args::augment_args(Command::new("opt"));
    let mut respelled = Vec::new();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let flag = word.to_str().and_then(|word| word.strip_prefix("--").or(word.strip_prefix('-')));
        let Some(flag) = flag.filter(|flag| flag.starts_with(char::is_alphabetic) && *flag != "h") else {
            respelled.push(word);
            continue;
        };
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let known = command.get_arguments().find(|argument| argument.get_long() == Some(name));
        let is_switch = known.is_some_and(|argument| !argument.get_action().takes_values());
        match value {
            _ if WITHOUT_EFFECT.contains(&name) => {}
            _ if known.is_none() && !matches!(name, "help" | "color") => {
                return Err(Failure::Usage(format!(
                    "`{}` is a pass or another flag that `mlirbc opt` lacks: it only reads and writes IR",
                    word.display()
                )));
            }
            Some("0" | "false" | "False" | "FALSE") if is_switch => {}
            Some("1" | "true" | "True" | "TRUE") if is_switch => respelled.push(format!("--{name}").into()),
            _ => respelled.push(format!("--{flag}").into()),
        }
        if value.is_none() && !is_switch && known.is_some_and(|argument| !argument.is_require_equals_set()) {
            respelled.extend(words.next());
        }
    }
    Ok(respelled)
}
