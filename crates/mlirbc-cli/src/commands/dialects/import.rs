//! `mlirbc dialects import`

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use mlirbc::Escaped;
use mlirbc::import::{self, Records, Unlisted};

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::{self, Content};
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  mlirbc dialects import ToyOps.td -I llvm/include --dialect toy -o tables
  llvm-tblgen --dump-json ToyOps.td -I llvm/include | mlirbc dialects import - --dialect toy";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// `.td` files, or the JSON that `llvm-tblgen --dump-json` makes of them
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// Search this folder for included `.td` files
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    includes: Vec<PathBuf>,
    /// The program that evaluates `.td` files
    #[arg(long, value_name = "PROGRAM", default_value = "llvm-tblgen")]
    tblgen: OsString,
    /// Keep only this dialect [default: all that the inputs define or include]
    #[arg(long = "dialect", value_name = "NAME")]
    dialects: Vec<String>,
    /// Have the tables refuse ops, attributes and types that the inputs do not define
    #[arg(long)]
    complete: bool,
    /// Write a file per dialect into this folder [default: all to standard output]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result {
        let files: Vec<Records> =
            progress::map_files(&self.inputs, |path| self.records(path)).into_iter().collect::<Result<_>>()?;
        let unlisted = if self.complete { Unlisted::Refused } else { Unlisted::Accepted };
        let tables = import::tables(&files, &self.dialects, unlisted)?;
        for note in tables.iter().flat_map(|table| &table.notes) {
            writeln!(io::stderr(), "note: {}", Escaped(note.as_bytes()))?;
        }
        let Some(folder) = &self.output else {
            return output::print(|out| tables.iter().try_for_each(|table| Ok(out.write_all(table.text.as_bytes())?)));
        };
        fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder.display(), error))?;
        tables.iter().try_for_each(|table| {
            let path = folder.join(table.file_name());
            output::write(&path, Content::Text, |out| Ok(out.write_all(table.text.as_bytes())?))
        })
    }

    fn records(&self, path: &Path) -> Result<Records> {
        let is_source = path.extension().is_some_and(|extension| extension == "td");
        let json = if is_source { self.evaluate(path)?.into() } else { Input::open(path)?.bytes };
        Records::parse(&json).map_err(|error| Failure::in_file(path.display(), error))
    }

    /// The JSON of a `.td` file. What the program has to say goes straight to the user.
    fn evaluate(&self, path: &Path) -> Result<Vec<u8>> {
        let mut command = Command::new(&self.tblgen);
        let own_folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        for folder in self.includes.iter().map(PathBuf::as_path).chain(own_folder) {
            command.arg("-I").arg(folder);
        }
        let program = self.tblgen.display();
        let output =
            command.args(["--dump-json", "--"]).arg(path).stderr(Stdio::inherit()).output().map_err(|error| {
                Failure::Message(format!(
                    "cannot run `{program}`: {error}; name the program with --tblgen, or pass JSON"
                ))
            })?;
        if !output.status.success() {
            return Err(Failure::Message(format!("`{program}` failed on {}", path.display())));
        }
        Ok(output.stdout)
    }
}
