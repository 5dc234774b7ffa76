//! Reports as text.

use std::io::{Result, Write};

use mlirbc::Escaped;
use mlirbc::inspect::{Dialect, Entry, OpKind, Report, User, Users};
use mlirbc::resources::Resource;

use crate::columns::{Column, byte_size, grouped, write_rows};
use crate::terminal::Palette;

const LEFT: Column = Column::LEFT;
const RIGHT: Column = Column::RIGHT;
const BAR_WIDTH: usize = 30;

pub struct Printer<'w> {
    out: &'w mut dyn Write,
    palette: Palette,
    /// Tables are indented below a heading, and not when they stand alone.
    indent: usize,
}

impl<'w> Printer<'w> {
    pub fn new(out: &'w mut dyn Write, palette: Palette) -> Self {
        Self { out, palette, indent: 0 }
    }

    pub fn summary(&mut self, name: &str, report: &Report<'_>, top: usize) -> Result<()> {
        let Palette { strong, dim, .. } = self.palette;
        let (name, size) = (Escaped(name.as_bytes()), byte_size(report.size));
        writeln!(self.out, "{strong}{name}{strong:#}: MLIR bytecode version {}, {size}", report.version)?;
        self.indent = 2;
        let mut facts = vec![
            ["producer".to_owned(), Escaped(report.producer.as_bytes()).to_string()],
            ["profile".to_owned(), format!("{} ({})", report.profile, report.profile_reason)],
            ["ops".to_owned(), grouped(report.ops.iter().map(|op| op.count).sum())],
        ];
        let oldest = |version| ["StableHLO".to_owned(), format!("{version} and later can hold it")];
        facts.extend(report.oldest_stablehlo.as_ref().map(oldest));
        write_rows(self.out, self.indent, [LEFT.styled(dim), LEFT], None, &facts)?;

        self.heading("Sections", None)?;
        self.shares(report.sections.iter().map(|section| (section.name, section.size)), report.size)?;
        self.heading("Contents", None)?;
        self.shares(report.contents.iter().map(|sum| (sum.category.name(), sum.size)), report.size)?;
        if !report.dialects.is_empty() {
            self.heading("Dialects", None)?;
            self.dialects(&report.dialects)?;
        }
        if top.min(report.ops.len()) > 0 {
            self.heading("Ops", rest(top, report.ops.len(), "ops"))?;
            self.ops(&report.ops, top)?;
        }
        if top.min(report.largest.len()) > 0 {
            self.heading("Largest entries", None)?;
            self.largest(&report.largest[..top.min(report.largest.len())])?;
        }
        if top.min(report.resources.len()) > 0 {
            self.heading("Resources", rest(top, report.resources.len(), "resources"))?;
            self.resources(&report.resources[..top.min(report.resources.len())])?;
        }
        Ok(())
    }

    pub fn dialects(&mut self, dialects: &[Dialect]) -> Result<()> {
        let version = if dialects.iter().any(|dialect| dialect.version.is_some()) { "version bytes" } else { "" };
        let rows = dialects.iter().map(|Dialect { name, version, ops, attributes, types }| {
            [name.clone(), grouped(*ops), grouped(*attributes), grouped(*types), version.clone().unwrap_or_default()]
        });
        self.table([("name", LEFT), ("ops", RIGHT), ("attributes", RIGHT), ("types", RIGHT), (version, LEFT)], rows)
    }

    pub fn ops(&mut self, ops: &[OpKind], top: usize) -> Result<()> {
        let rows = ops.iter().take(top).map(|op| [grouped(op.count), byte_size(op.size), op.name.clone()]);
        self.table([("count", RIGHT), ("size", RIGHT), ("name", LEFT)], rows)
    }

    pub fn entries(&mut self, entries: &[Entry]) -> Result<()> {
        let row = |entry: &Entry| {
            [entry.index.to_string(), format!("{:#x}", entry.offset), entry.size.to_string(), entry.text.clone()]
        };
        self.table([("index", RIGHT), ("offset", RIGHT), ("size", RIGHT), ("value", LEFT)], entries.iter().map(row))
    }

    pub fn resources(&mut self, resources: &[Resource<'_>]) -> Result<()> {
        let rows = resources.iter().map(|resource| {
            let no_size = if resource.elided { "elided" } else { "" };
            [
                resource.owner.clone(),
                resource.key.clone(),
                resource.size.map_or(no_size.to_owned(), byte_size),
                resource.alignment.map(|alignment| alignment.to_string()).unwrap_or_default(),
                resource.ty.clone().or(resource.value.clone()).unwrap_or_default(),
            ]
        });
        let columns = [("owner", LEFT), ("key", LEFT), ("size", RIGHT), ("alignment", RIGHT), ("type or value", LEFT)];
        self.table(columns, rows)
    }

    fn largest(&mut self, entries: &[Entry]) -> Result<()> {
        let dim = self.palette.dim;
        let mut rows = Vec::new();
        for entry in entries {
            let name = format!("{} {}", entry.table.item_name(), entry.index);
            rows.push([byte_size(entry.size), name, entry.text.clone()]);
            let users = entry.users.as_ref().and_then(used_by);
            rows.extend(users.map(|users| [String::new(), String::new(), format!("{dim}{users}{dim:#}")]));
        }
        write_rows(self.out, self.indent, [RIGHT, LEFT, LEFT], None, &rows)
    }

    fn shares<'n>(&mut self, parts: impl Iterator<Item = (&'n str, usize)>, total: usize) -> Result<()> {
        let row = |(name, size): (&str, usize)| {
            let share = size as f64 / total as f64;
            [name.to_owned(), byte_size(size), format!("{:.1}%", 100.0 * share), bar(share)]
        };
        let columns = [LEFT, RIGHT, RIGHT, LEFT.styled(self.palette.accent)];
        write_rows(self.out, self.indent, columns, None, &parts.map(row).collect::<Vec<_>>())
    }

    fn heading(&mut self, title: &str, remark: Option<String>) -> Result<()> {
        let Palette { strong, dim, .. } = self.palette;
        let remark = remark.map(|remark| format!(" {dim}({remark}){dim:#}")).unwrap_or_default();
        writeln!(self.out, "\n{strong}{title}{strong:#}{remark}")
    }

    fn table<const N: usize>(
        &mut self,
        columns: [(&str, Column); N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Result<()> {
        let rows: Vec<_> = std::iter::once(columns.map(|(name, _)| name.to_owned())).chain(rows).collect();
        write_rows(self.out, self.indent, columns.map(|(_, column)| column), Some(self.palette.dim), &rows)
    }
}

fn rest(shown: usize, total: usize, section: &str) -> Option<String> {
    (shown < total).then(|| format!("{shown} of {}; `--section {section}` lists all", grouped(total)))
}

/// A bar to an eighth of a character.
fn bar(share: f64) -> String {
    let eighths = (share * 8.0 * BAR_WIDTH as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn used_by(users: &Users) -> Option<String> {
    let User { op, symbol, location } = users.first.first()?;
    let symbol = symbol.as_ref().map(|symbol| format!(" in @{symbol}")).unwrap_or_default();
    let location = location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
    let others = if users.count > 1 { format!(", and {} more", grouped(users.count - 1)) } else { String::new() };
    Some(format!("used by {op}{symbol}{location}{others}"))
}
