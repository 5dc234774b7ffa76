//! `mlirbc inspect`

mod text;

use std::io;
use std::path::PathBuf;

use mlirbc::Catalog;
use mlirbc::inspect::{Report, Table};

use crate::failure::Result;
use crate::output::{self, Content};
use crate::subject::Subject;
use crate::terminal::Palette;

const EXAMPLES: &str = "\
Examples:
  mlirbc inspect model.mlirbc
  mlirbc inspect model.mlirbc --section strings | grep /home
  mlirbc inspect model.mlirbc --json | jq .ops
  mlirbc inspect model.mlirbc --html sizes.html

Of a damaged file it shows all that can be read, then the fault, and exits with status 1.";

const TOP_IN_TEXT: usize = 10;
const TOP_IN_HTML: usize = 200;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// List one table in full instead of the summary
    #[arg(long, value_name = "NAME")]
    section: Option<Section>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Write a self-contained page with a size map
    #[arg(long, value_name = "OUT", conflicts_with_all = ["section", "json"])]
    html: Option<PathBuf>,

    /// How many of the most frequent ops and the largest entries to show [default: 10, or 200 in HTML]
    #[arg(long, value_name = "N", conflicts_with = "section")]
    top: Option<usize>,

    #[command(flatten)]
    subject: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Section {
    Dialects,
    #[value(alias = "ir")]
    Ops,
    Attributes,
    Types,
    Properties,
    Strings,
    Resources,
}

impl Args {
    pub fn run(self) -> Result {
        self.subject.examine(|input, file| match (&self.html, self.section) {
            (Some(path), _) => {
                input.refuse_as_output(path)?;
                let report = Report::new(file, self.top.unwrap_or(TOP_IN_HTML));
                output::write_from(input, path, Content::Text, |out| Ok(report.write_html(&input.name(), out)?))
            }
            (None, Some(section)) => self.list(file, section),
            (None, None) => {
                let top = self.top.unwrap_or(TOP_IN_TEXT);
                show(&Report::new(file, top), self.json, |printer, report| printer.summary(&input.name(), report, top))
            }
        })
    }

    fn list(&self, file: &Catalog<'_>, section: Section) -> Result {
        let entries = |table: Table| show(&table.list(file), self.json, |printer, entries| printer.entries(entries));
        match section {
            Section::Dialects => show(&Report::new(file, 0).dialects, self.json, |printer, all| printer.dialects(all)),
            Section::Ops => show(&Report::new(file, 0).ops, self.json, |printer, all| printer.ops(all, all.len())),
            Section::Attributes => entries(Table::ATTRIBUTES),
            Section::Types => entries(Table::TYPES),
            Section::Properties => entries(Table::Properties),
            Section::Strings => entries(Table::Strings),
            Section::Resources => list_resources(file, self.json),
        }
    }
}

/// Prints the table of resources, which `mlirbc resources list` shows too.
pub fn list_resources(file: &Catalog<'_>, json: bool) -> Result {
    show(&mlirbc::resources::list(file), json, |printer, all| printer.resources(all))
}

fn show<T: serde::Serialize>(
    data: &T,
    json: bool,
    as_text: impl FnOnce(&mut text::Printer<'_>, &T) -> io::Result<()>,
) -> Result {
    output::print(|out| {
        if json {
            return Ok(output::json(out, data)?);
        }
        Ok(as_text(&mut text::Printer::new(out, Palette::stdout()), data)?)
    })
}
