//! `mlirbc convert`

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};

use mlirbc::{Document, Escaped, LoadOptions, SPLIT_MARKER, SaveOptions};

use crate::failure::{self, Failure, Result};
use crate::input::{BYTECODE_EXTENSION, Input, has_extension, is_standard_stream};
use crate::module_choice::ModuleChoice;
use crate::options::{LoadArgs, SaveArgs};
use crate::output::{self, Content};
use crate::{progress, terminal};

const EXAMPLES: &str = "\
Bytecode is copied without decoding it, unless --target or --bytecode-version is given.

Examples:
  mlirbc convert model.mlir                          Write model.mlirbc
  mlirbc convert tests/*.mlir --source-root tests    Many files, with no path of this machine in them
  mlirbc convert old.mlirbc --target mlir-22 -o new.mlirbc
  mlirbc convert model.mlir --target stablehlo-1.9.3
  mlirbc convert model.mlirbc --producer my-tool     Change only the producer, in place";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Text or bytecode files
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,

    /// The file to write [default: X.mlirbc beside each X.mlir]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Convert each part between `// -----` lines: to X.1.mlirbc and so on, or with -o to one stream as mlir-opt does
    #[arg(long)]
    split_input_file: bool,

    #[command(flatten)]
    save: SaveArgs,

    #[command(flatten)]
    load: LoadArgs,

    #[command(flatten)]
    module: ModuleChoice,
}

impl Args {
    pub fn run(self) -> Result {
        self.refuse_clashing_outputs()?;
        let (load, save) = (self.load.options()?, self.save.options());
        failure::report_all(progress::map_files(&self.inputs, |path| {
            let (input, load) = (self.module.open_as_filter(path)?, self.load.named(&load, path)?);
            let output = self.output_for(path);
            if !is_standard_stream(&output) && !has_extension(&output, BYTECODE_EXTENSION) {
                self.module.require_given_for(&input)?;
            }
            if self.split_input_file {
                self.convert_parts(&input, &load, &save)
            } else {
                self.convert(&input, &load, &save)
            }
        }))
    }

    fn convert(&self, input: &Input, load: &LoadOptions, save: &SaveOptions) -> Result {
        let converted = mlirbc::convert(&input.bytes, load, save).map_err(|error| input.blame(error))?;
        if let Some(document) = &converted.document
            && load.profile.is_none()
            && save.target.is_none()
            && document.profile() != load.text_profile
            && !mlirbc::is_bytecode(&input.bytes)
        {
            let name = input.name();
            terminal::note(format_args!(
                "{} is written for {}, which has its dialects",
                Escaped(name.as_bytes()),
                document.profile()
            ));
        }
        output::write_from(input, &self.output_for(&input.path), Content::Binary, |out| {
            match converted.bytecode.as_copy() {
                Some(chunks) => Ok(input.copy(chunks.clone(), out)?),
                None => Ok(converted.bytecode.write_to(out)?),
            }
        })?;
        if self.inputs.len() == 1 {
            // The process is about to end, which frees the IR faster.
            mem::forget(converted);
        }
        Ok(())
    }

    fn convert_parts(&self, input: &Input, load: &LoadOptions, save: &SaveOptions) -> Result {
        let mut parts = Vec::new();
        failure::report_all(mlirbc::split(&input.bytes, SPLIT_MARKER).into_iter().map(|part| {
            let load = save.load_options(part.bytes(), load.clone());
            let saved = Document::load_part(&part, &load).and_then(|document| document.save(save));
            saved.map(|bytecode| parts.push(bytecode)).map_err(|error| input.blame(error))
        }))?;
        let path = self.output_for(&input.path);
        if self.output.is_none() && !is_standard_stream(&path) {
            return parts.iter().zip(1..).try_for_each(|(part, number)| {
                let path = path.with_extension(format!("{number}.{BYTECODE_EXTENSION}"));
                output::write_from(input, &path, Content::Binary, |out| Ok(part.write_to(out)?))
            });
        }
        output::write_from(input, &path, Content::Binary, |out| {
            for (index, part) in parts.iter().enumerate() {
                if index > 0 {
                    writeln!(out, "{SPLIT_MARKER}")?;
                }
                part.write_to(out)?;
            }
            Ok(())
        })
    }

    fn output_for(&self, input: &Path) -> PathBuf {
        let is_own_output = is_standard_stream(input) || has_extension(input, BYTECODE_EXTENSION);
        let beside = || if is_own_output { input.to_owned() } else { input.with_extension(BYTECODE_EXTENSION) };
        self.output.clone().unwrap_or_else(beside)
    }

    fn refuse_clashing_outputs(&self) -> Result {
        if self.inputs.len() == 1 {
            return Ok(());
        }
        let mut writers = HashMap::new();
        for input in &self.inputs {
            let output = self.output_for(input);
            if let Some(other) = writers.insert(output.clone(), input) {
                let (first, second, output) = (other.display(), input.display(), output.display());
                return Err(Failure::Usage(format!("{first} and {second} would both be written to {output}")));
            }
        }
        Ok(())
    }
}
