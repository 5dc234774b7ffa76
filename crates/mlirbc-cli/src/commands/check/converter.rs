//! Running the user's own converter.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use bytes::Bytes;
use mlirbc::{Catalog, Error, LoadOptions};

use super::template::{Template, VARIABLE};
use crate::failure::{Failure, Result};
use crate::input::Input;

/// How much of what a failed command has said is passed on, in lines.
const MOST_LINES: usize = 20;

/// The bytecode that `command` prints for `source`, if it is whole.
pub fn run(command: &str, source: &Input, load: &LoadOptions) -> Result<Bytes> {
    let is_like_flag = source.path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = Path::new(if is_like_flag { "." } else { "" }).join(&source.path);
    let template = Template::new(command);
    let script = template.script(&path).ok_or_else(|| {
        source.blame(Error::Refused(format!(
            "the --run command might take a part of this name for code; make {{}} an argument of its own, or read the \
             name from the environment variable {VARIABLE}"
        )))
    })?;
    let stdin = if template.names_the_file() {
        Stdio::null()
    } else {
        File::open(&path).map_err(|error| Failure::in_file(source.name(), error))?.into()
    };
    let output = Command::new("sh").args(["-c", &script]).env(VARIABLE, path).stdin(stdin).output();
    let output = output.map_err(|error| Failure::Message(format!("cannot run `sh`: {error}")))?;
    let printed = Bytes::from(output.stdout);
    let cause = if !output.status.success() {
        format!("the --run command failed ({})", output.status)
    } else if !mlirbc::is_bytecode(&printed) {
        "the --run command printed no bytecode".to_owned()
    } else if let Some(damage) = damage(&printed, load) {
        format!("the --run command printed damaged bytecode: {damage}")
    } else {
        return Ok(printed);
    };
    let said = String::from_utf8_lossy(&output.stderr).lines().take(MOST_LINES).map(str::to_owned).collect();
    Err(Failure::Command { name: source.name(), cause, said })
}

fn damage(bytecode: &Bytes, load: &LoadOptions) -> Option<Error> {
    Catalog::new(bytecode, load).map_or_else(Some, |file| file.damage().cloned().map(Error::from))
}
