//! What the scripts in `tools/` need of the table parser and the library. Each command prints a JSON value per line.
//!
//! | Command | Prints |
//! |---|---|
//! | `entries` | The entries of the table on standard input |
//! | `cases PROFILE [DIALECT...]` | IR for each op, attribute and type, with each optional part present and absent |
//! | `convert` | The answer to each [`convert::Request`] on standard input |

mod cases;
mod convert;
mod op_cases;
mod samples;

use std::io::{self, BufWriter, Write};

use mlirbc::Dialects;
use mlirbc_tables::Layer;
use serde::Serialize;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let dialects = Dialects::default();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["entries"] => print_all(Layer::parse("<stdin>", io::read_to_string(io::stdin())?)?.outline()?),
        ["cases", profile, only @ ..] => print_all(cases::of_profile(&dialects.grammar(profile)?.as_stored(), only)),
        ["convert"] => {
            let requests = serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter();
            let requests = requests.collect::<serde_json::Result<Vec<convert::Request>>>()?;
            print_all(requests.into_iter().map(|request| request.answer(&dialects)))
        }
        _ => Err("expected `entries`, `cases PROFILE [DIALECT...]` or `convert`".into()),
    }
}

fn print_all(values: impl IntoIterator<Item = impl Serialize>) -> Result {
    let mut out = BufWriter::new(io::stdout().lock());
    for value in values {
        serde_json::to_writer(&mut out, &value)?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
