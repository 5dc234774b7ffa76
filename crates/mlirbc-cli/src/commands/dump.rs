//! `mlirbc dump`

use std::io::{self, Write};

use anstyle::Style;
use mlirbc::dump::{Line, Role};

use crate::columns::grouped;
use crate::failure::Result;
use crate::output;
use crate::subject::Subject;
use crate::terminal::Palette;

const EXAMPLES: &str = "\
Examples:
  mlirbc dump model.mlirbc | less
  mlirbc dump weights.mlirbc --elide 32

Of a damaged file it shows all that can be read, then the fault, and exits with status 1.";

const BYTES_PER_ROW: usize = 12;
/// Deeper lines are indented no further, or the output would grow with the square of the depth.
const DEEPEST_INDENT: usize = 24;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Show only the first N bytes of each item
    #[arg(long, value_name = "N")]
    elide: Option<usize>,

    #[command(flatten)]
    subject: Subject,
}

impl Args {
    pub fn run(self) -> Result {
        self.subject.examine(|_, file| {
            let bytes = file.bytes();
            let offset_width = format!("{:#x}", bytes.len()).len();
            output::print(|out| {
                let limit = self.elide.unwrap_or(usize::MAX);
                let mut printer = Printer { out, palette: Palette::stdout(), offset_width, limit };
                Ok(mlirbc::dump::dump(file, |line| printer.line(&bytes[line.range.clone()], &line))?)
            })
        })
    }
}

struct Printer<'w> {
    out: &'w mut dyn Write,
    palette: Palette,
    offset_width: usize,
    limit: usize,
}

impl Printer<'_> {
    fn line(&mut self, bytes: &[u8], line: &Line<'_>) -> io::Result<()> {
        let (shown, elided) = bytes.split_at(bytes.len().min(self.limit));
        let (first, rest) = shown.split_at(shown.len().min(BYTES_PER_ROW));
        let style = match line.role {
            Role::Heading => self.palette.strong,
            Role::Record => Style::new(),
            Role::Unread => self.palette.bad,
        };
        self.row(line.range.start, first)?;
        let gap = 3 * (BYTES_PER_ROW - first.len()) + 2 + 2 * line.depth.min(DEEPEST_INDENT);
        writeln!(self.out, "{:gap$}{style}{}{style:#}", "", line.meaning)?;
        for (row, offset) in rest.chunks(BYTES_PER_ROW).zip((line.range.start + first.len()..).step_by(BYTES_PER_ROW)) {
            self.row(offset, row)?;
            self.out.write_all(b"\n")?;
        }
        if !elided.is_empty() {
            self.row(line.range.start + shown.len(), &[])?;
            writeln!(self.out, " ... {} more", grouped(elided.len()))?;
        }
        Ok(())
    }

    fn row(&mut self, offset: usize, bytes: &[u8]) -> io::Result<()> {
        let (dim, width) = (self.palette.dim, self.offset_width);
        write!(self.out, "{dim}{offset:#0width$x}{dim:#} ")?;
        let mut text = [[b' '; 3]; BYTES_PER_ROW];
        for (cell, byte) in text.iter_mut().zip(bytes) {
            hex::encode_to_slice([*byte], &mut cell[1..]).map_err(io::Error::other)?;
        }
        self.out.write_all(text[..bytes.len()].as_flattened())
    }
}
