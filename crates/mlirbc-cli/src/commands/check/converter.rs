//! Running the user's own converter.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use bytes::Bytes;

use crate::failure::{Failure, Result};
use crate::input::Input;

/// How much of what a failed command has said is passed on, in lines.
const MOST_LINES: usize = 20;

/// The bytecode that `command` prints for `source`.
pub fn run(command: &str, source: &Input) -> Result<Bytes> {
    let cannot_run = |error| Failure::Message(format!("cannot run `sh`: {error}"));
    // The name reaches the shell as an argument and never as code, whatever it holds.
    let script = command.replace("'{}'", "{}").replace("\"{}\"", "{}").replace("{}", "\"$1\"");
    let is_like_flag = source.path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = Path::new(if is_like_flag { "." } else { "" }).join(&source.path);
    let stdin = if command.contains("{}") {
        Stdio::null()
    } else {
        File::open(&path).map_err(|error| Failure::in_file(source.name(), error))?.into()
    };
    let output = Command::new("sh").args(["-c", &script, "sh"]).arg(path).stdin(stdin).output().map_err(cannot_run)?;
    if output.status.success() && mlirbc::is_bytecode(&output.stdout) {
        return Ok(output.stdout.into());
    }
    let cause = if output.status.success() {
        "the --run command printed no bytecode".to_owned()
    } else {
        format!("the --run command failed ({})", output.status)
    };
    let said = String::from_utf8_lossy(&output.stderr).lines().take(MOST_LINES).map(str::to_owned).collect();
    Err(Failure::Command { name: source.name(), cause, said })
}
