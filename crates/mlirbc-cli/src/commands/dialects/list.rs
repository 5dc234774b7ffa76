//! `mlirbc dialects list`

use std::io::Write;

use mlirbc::{Coverage, Escaped, Support};

use crate::columns::{Column, write_rows};
use crate::failure::{Failure, Result};
use crate::options::LoadArgs;
use crate::output;
use crate::terminal::Palette;

const EXAMPLES: &str = "\
Every listed op works in generic form and in bytecode. A count such as 50/51 says how many of the
ops that have a custom syntax can be parsed and printed in it. Without --from, each dialect
is shown as the first profile that has it knows it.

Examples:
  mlirbc dialects list
  mlirbc dialects list omp nvvm
  mlirbc dialects list --from jax-0.10 --dialects tables";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Show only these dialects, and name what they lack
    names: Vec<String>,

    #[command(flatten)]
    load: LoadArgs,
}

impl Args {
    pub fn run(self) -> Result {
        let options = self.load.options()?;
        let mut dialects = match &options.profile {
            Some(profile) => options.dialects.coverage(profile)?,
            None => options.dialects.coverage_of_all()?,
        };
        if let Some(name) = self.names.iter().find(|&name| dialects.iter().all(|dialect| dialect.name != *name)) {
            let lack = options.profile.map_or("no profile has a".into(), |profile| format!("{profile} has no"));
            return Err(Failure::Message(format!("{lack} dialect `{name}`")));
        }
        dialects.retain(|dialect| self.names.is_empty() || self.names.contains(&dialect.name));
        output::print(|out| {
            write_summary(out, &dialects)?;
            let detailed = dialects.iter().filter(|_| !self.names.is_empty());
            for (name, reason) in
                detailed.flat_map(|dialect| dialect.syntax.missing.iter().chain(&dialect.entities.missing))
            {
                writeln!(out, "{}: {}", Escaped(name.as_bytes()), Escaped(reason.as_bytes()))?;
            }
            Ok(())
        })
    }
}

fn write_summary(out: &mut dyn Write, dialects: &[Coverage]) -> Result {
    let share = |support: &Support| match support.total {
        0 => "-".into(),
        total => format!("{}/{total}", total - support.missing.len()),
    };
    let has_several = dialects.array_windows().any(|[first, second]| first.profile != second.profile);
    let if_several = |text: &str| if has_several { text.to_owned() } else { String::new() };
    let row = |dialect: &Coverage| {
        let name = Escaped(dialect.name.as_bytes()).to_string();
        [name, dialect.ops.to_string(), share(&dialect.syntax), share(&dialect.entities), if_several(&dialect.profile)]
    };
    let heading = ["dialect", "ops", "custom syntax", "attributes and types", &if_several("profile")].map(String::from);
    let rows: Vec<_> = [heading].into_iter().chain(dialects.iter().map(row)).collect();
    let columns = [Column::LEFT, Column::RIGHT, Column::RIGHT, Column::RIGHT, Column::LEFT];
    Ok(write_rows(out, 0, columns, Some(Palette::stdout().strong), &rows)?)
}
