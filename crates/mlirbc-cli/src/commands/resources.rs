//! `mlirbc resources`

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use clap::ValueEnum;
use mlirbc::resources::{self, Export, Resource};
use mlirbc::{Catalog, Error, Escaped};

use super::inspect::list_resources;
use crate::failure::{Failure, Result};
use crate::input::{Input, has_extension, is_standard_stream};
use crate::output::{self, Content};
use crate::subject::Subject;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  mlirbc resources list model.mlirbc
  mlirbc resources extract model.mlirbc -o weights.safetensors
  mlirbc resources extract model.mlirbc -o weights/ --format npy
  mlirbc resources extract model.mlirbc embedding -o embedding.npy
  mlirbc resources extract model.mlirbc embedding -o - | sha256sum";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List each resource with its size and type
    List(List),
    /// Write blobs as raw, NumPy or safetensors files
    Extract(Extract),
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
struct List {
    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    subject: Subject,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
struct Extract {
    #[command(flatten)]
    subject: Subject,

    /// The blobs to write, as KEY or OWNER.KEY [default: all]
    #[arg(value_name = "KEY", help_heading = None)]
    keys: Vec<String>,

    /// A .bin, .npy or .safetensors file, `-` for standard output, or else a folder
    #[arg(short, long, value_name = "OUT", help_heading = None)]
    output: PathBuf,

    /// The format to write [default: by the extension of OUT, else raw]
    #[arg(long, help_heading = None)]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Raw,
    Npy,
    Safetensors,
}

impl From<Format> for resources::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Raw => Self::Raw,
            Format::Npy => Self::Npy,
            Format::Safetensors => Self::Safetensors,
        }
    }
}

impl Args {
    pub fn run(self) -> Result {
        match self.action {
            Action::List(args) => args.subject.examine(|_, file| list_resources(file, args.json)),
            Action::Extract(args) => args.subject.examine(|input, file| args.run(input, file)),
        }
    }
}

impl Extract {
    fn run(&self, input: &Input, file: &Catalog<'_>) -> Result {
        input.refuse_as_output(&self.output)?;
        let by_extension = Format::value_variants()
            .iter()
            .map(|&format| resources::Format::from(format))
            .find(|format| has_extension(&self.output, format.extension()));
        let format = self.format.map(Into::into).or(by_extension).unwrap_or(resources::Format::Raw);
        let chosen = match self.choose(resources::list(file)) {
            Ok(chosen) => chosen,
            // Damage, if there is any, is why the blob is not there.
            Err(reason) => return Err(input.blame(file.damage().cloned().map_or(Error::Refused(reason), Error::from))),
        };
        let exports = resources::export(&chosen, format);
        let elided = chosen
            .iter()
            .filter(|resource| resource.elided)
            .map(|resource| format!("{} is elided, and left out", resource.key));
        elided.chain(exports.iter().flat_map(|export| export.notes.clone())).for_each(terminal::note);

        let is_special = self.output.exists() && !self.output.is_dir();
        if is_standard_stream(&self.output) || is_special || by_extension.is_some() && !self.output.is_dir() {
            let [export] = <[Export<'_>; 1]>::try_from(exports).map_err(|exports| {
                Failure::Usage(format!(
                    "{} blobs do not fit in one file; name a key, a folder or a .safetensors file",
                    exports.len()
                ))
            })?;
            return output::write_from(input, &self.output, Content::Weights, |out| {
                Ok(input.copy(export.contents, out)?)
            });
        }
        fs::create_dir_all(&self.output).map_err(|error| Failure::in_file(self.output.display(), error))?;
        for export in exports {
            let path = self.output.join(&export.file_name);
            input.refuse_as_output(&path)?;
            output::write_from(input, &path, Content::Weights, |out| Ok(input.copy(export.contents, out)?))?;
            output::print(|out| Ok(writeln!(out, "{}", Escaped(path.as_os_str().as_encoded_bytes()))?))?;
        }
        Ok(())
    }

    fn choose<'a>(&self, mut all: Vec<Resource<'a>>) -> Result<Vec<Resource<'a>>, String> {
        if self.keys.is_empty() {
            let has_data = all.iter().any(|resource| resource.data.is_some());
            return if has_data { Ok(all) } else { Err("there is no resource blob with data to extract".to_owned()) };
        }
        let names = |resource: &Resource<'_>| [resource.key.clone(), format!("{}.{}", resource.owner, resource.key)];
        let (wanted, known): (HashSet<_>, HashSet<_>) =
            (self.keys.iter().collect(), all.iter().flat_map(names).collect());
        if let Some(key) = self.keys.iter().find(|&key| !known.contains(key)) {
            return Err(format!("no resource is named {key}; `mlirbc resources list` shows the keys"));
        }
        all.retain(|resource| names(resource).iter().any(|name| wanted.contains(name)));
        match all.iter().find(|resource| resource.data.is_none()) {
            Some(Resource { key, elided: true, .. }) => {
                Err(format!("the resource {key} is elided: the file has no data for it"))
            }
            Some(Resource { key, kind, .. }) => Err(format!("the resource {key} is a {kind}, not a blob")),
            None => Ok(all),
        }
    }
}
