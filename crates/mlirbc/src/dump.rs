//! Every byte of a file, beside its meaning.

use std::fmt::{self, Display, Write as _};
use std::io;
use std::ops::Range;

use mlirbc_container::resources::{IndexEntry, IndexRecord, Owner, Value, visit_index};
use mlirbc_container::{
    Block, Cursor, EntryKind, EntryRecord, Event, MAGIC, NameRecord, Op, Section, SectionId, UseOrders,
    visit_entry_index, visit_names,
};

use crate::catalog::{Catalog, Describer, quoted};

/// Some bytes and what they mean. The lines of a dump cover the file in order, with no gap.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// Where the bytes are in the file.
    pub range: Range<usize>,
    /// How the line should stand out.
    pub role: Role,
    /// How deep in sections, groups and regions the bytes lie.
    pub depth: usize,
    /// The meaning, on one line and safe to show.
    pub meaning: fmt::Arguments<'a>,
}

/// The part that a [`Line`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The frame of a section.
    Heading,
    /// A field or a record.
    Record,
    /// Bytes that damage made unreadable.
    Unread,
}

/// Calls `emit` with each line, until it fails. Damage ends only its own section; [`Catalog::damage`] says what it is.
pub fn dump(file: &Catalog<'_>, emit: impl FnMut(Line<'_>) -> io::Result<()>) -> io::Result<()> {
    let container = &file.container;
    let mut dump = Dump { file, describer: file.describer(), position: 0, emit };
    dump.record(MAGIC.len(), 0, format_args!("magic number"))?;
    let producer_at = container.header_len - container.producer.len() - 1;
    dump.record(producer_at, 0, format_args!("version {}", container.version))?;
    dump.record(container.header_len, 0, format_args!("producer {}", quoted(container.producer)))?;
    container.sections.iter().try_for_each(|section| dump.section(section))?;
    dump.unread(container.bytes.len(), 0)
}

struct Dump<'f, 'a, F> {
    file: &'f Catalog<'a>,
    describer: Describer<'f, 'a>,
    position: usize,
    emit: F,
}

/// The records that a visit gives before any damage, each with the offset of its end.
fn collect<R>(visit: impl FnOnce(&mut dyn FnMut(Range<usize>, R)) -> mlirbc_container::Result<()>) -> Vec<(usize, R)> {
    let mut records = Vec::new();
    // The catalog has met the same error, and the bytes after it are shown as unread.
    let _ = visit(&mut |range, record| records.push((range.end, record)));
    records
}

impl<'a, F: FnMut(Line<'_>) -> io::Result<()>> Dump<'_, 'a, F> {
    fn line(&mut self, end: usize, role: Role, depth: usize, meaning: fmt::Arguments<'_>) -> io::Result<()> {
        let range = std::mem::replace(&mut self.position, end)..end;
        (self.emit)(Line { range, role, depth, meaning })
    }

    fn record(&mut self, end: usize, depth: usize, meaning: fmt::Arguments<'_>) -> io::Result<()> {
        self.line(end, Role::Record, depth, meaning)
    }

    fn unread(&mut self, end: usize, depth: usize) -> io::Result<()> {
        if self.position == end {
            return Ok(());
        }
        self.line(end, Role::Unread, depth, format_args!("unreadable because of damage"))
    }

    fn section(&mut self, &Section { id, len, alignment, body, .. }: &Section<'a>) -> io::Result<()> {
        let aligned = alignment.map(|alignment| format!(", aligned to {alignment}")).unwrap_or_default();
        self.line(body.offset(), Role::Heading, 0, format_args!("section {} ({id}), size {len}{aligned}", id.0))?;
        match id {
            SectionId::STRINGS => self.strings(body)?,
            SectionId::DIALECTS => self.names(body)?,
            SectionId::ENTRY_INDEX => self.entry_index(body)?,
            SectionId::ENTRY_DATA => self.entry_data()?,
            SectionId::IR => self.ir()?,
            SectionId::RESOURCE_INDEX => self.resource_index(body)?,
            SectionId::RESOURCE_DATA => self.resource_data(body)?,
            SectionId::PROPERTIES => self.properties(body)?,
            _ => self.record(body.range().end, 1, format_args!("ignored outside the dialects section"))?,
        }
        self.unread(body.range().end, 1)
    }

    fn strings(&mut self, mut body: Cursor<'a>) -> io::Result<()> {
        let Ok(count) = body.count() else { return Ok(()) };
        self.record(body.offset(), 1, format_args!("string count {count}"))?;
        for index in (0..count).rev() {
            let Ok(size) = body.varint() else { return Ok(()) };
            self.record(body.offset(), 2, format_args!("size of string {index}: {size}"))?;
        }
        for (index, (range, string)) in self.file.tables.strings.iter().enumerate() {
            self.record(range.end, 1, format_args!("string {index}: {}", quoted(string)))?;
        }
        Ok(())
    }

    fn names(&mut self, body: Cursor<'a>) -> io::Result<()> {
        let tables = &self.file.tables;
        let (mut dialects, mut ops) = (0.., 0..);
        for (end, record) in collect(|visit| visit_names(body, tables.version, &tables.strings, visit)) {
            match record {
                NameRecord::DialectCount(count) => self.record(end, 1, format_args!("dialect count {count}"))?,
                NameRecord::Dialect(dialect) => {
                    let index = dialects.next().unwrap_or_default();
                    let version = if dialect.version.is_some() { ", and its version section" } else { "" };
                    self.record(end, 2, format_args!("dialect {index}: {}{version}", dialect.name))?;
                }
                NameRecord::OpNameCount(count) => self.record(end, 1, format_args!("op name count {count}"))?,
                NameRecord::Group(dialect, count) => self.group(end, tables.names.dialect_name(dialect), count)?,
                NameRecord::OpName(op) => {
                    let index = ops.next().unwrap_or_default();
                    let known = if tables.version.has_properties() && !op.registered { ", unregistered" } else { "" };
                    self.record(end, 2, format_args!("op name {index}: {}{known}", tables.names.full_name(index)))?;
                }
            }
        }
        Ok(())
    }

    fn group(&mut self, end: usize, owner: impl Display, count: usize) -> io::Result<()> {
        self.record(end, 1, format_args!("group of {count} from {owner}"))
    }

    fn entry_index(&mut self, body: Cursor<'a>) -> io::Result<()> {
        let tables = &self.file.tables;
        let mut indices = [0_usize.., 0..];
        for (end, record) in collect(|visit| visit_entry_index(body, tables.bounds.dialects, infallible(visit))) {
            match record {
                EntryRecord::Count(kind, count) => {
                    self.record(end, 1, format_args!("{} count {count}", kind.name()))?
                }
                EntryRecord::Group(dialect, count) => self.group(end, tables.names.dialect_name(dialect), count)?,
                EntryRecord::Entry { kind, size, is_native, .. } => {
                    let index = indices[kind as usize].next().unwrap_or_default();
                    let encoding = if is_native { "native" } else { "text" };
                    self.record(end, 2, format_args!("{} {index}: size {size}, {encoding}", kind.name()))?;
                }
            }
        }
        Ok(())
    }

    fn entry_data(&mut self) -> io::Result<()> {
        for kind in [EntryKind::Attribute, EntryKind::Type] {
            for (index, entry) in self.file.tables.entries(kind).iter().enumerate() {
                let text = self.describer.entry(kind, index);
                self.record(entry.body.range().end, 1, format_args!("{} {index}: {text}", kind.name()))?;
            }
        }
        Ok(())
    }

    fn properties(&mut self, mut body: Cursor<'a>) -> io::Result<()> {
        let Ok(count) = body.count() else { return Ok(()) };
        self.record(body.offset(), 1, format_args!("property blob count {count}"))?;
        for (index, blob) in self.file.tables.properties.iter().enumerate() {
            let text = self.describer.properties(index);
            self.record(blob.range().end, 1, format_args!("properties {index}: {text}"))?;
        }
        Ok(())
    }

    fn resource_records(&self, body: Cursor<'a>) -> Vec<(usize, IndexRecord<'a>)> {
        let tables = &self.file.tables;
        collect(|visit| visit_index(body, &tables.strings, tables.bounds.dialects, infallible(visit)))
    }

    fn resource_index(&mut self, body: Cursor<'a>) -> io::Result<()> {
        for (end, record) in self.resource_records(body) {
            match record {
                IndexRecord::ExternalGroupCount(count) => {
                    self.record(end, 1, format_args!("external group count {count}"))?;
                }
                IndexRecord::Group(Owner::External(name), count) => self.group(end, name, count)?,
                IndexRecord::Group(Owner::Dialect(dialect), count) => {
                    self.group(end, self.file.tables.names.dialect_name(dialect), count)?;
                }
                IndexRecord::Entry(IndexEntry { key, size, kind }) => {
                    self.record(end, 2, format_args!("resource {key}: {}, size {size}", kind.name()))?;
                }
            }
        }
        Ok(())
    }

    fn resource_data(&mut self, mut data: Cursor<'a>) -> io::Result<()> {
        let Some(index) = self.file.container.section(SectionId::RESOURCE_INDEX) else { return Ok(()) };
        for (_, record) in self.resource_records(index.body) {
            let IndexRecord::Entry(entry @ IndexEntry { key, .. }) = record else { continue };
            let Ok(value) = entry.read_value(&mut data, &self.file.tables.strings) else { break };
            let end = data.offset();
            match value {
                Value::Blob { alignment, data: blob } => {
                    let size = blob.remaining();
                    self.record(blob.offset(), 1, format_args!("resource {key}: alignment {alignment}, size {size}"))?;
                    self.record(end, 2, format_args!("bytes of {key}"))?;
                }
                Value::Bool(flag) => self.record(end, 1, format_args!("resource {key}: {flag}"))?,
                Value::String(string) => {
                    self.record(end, 1, format_args!("resource {key}: string {}", string.index))?
                }
                Value::Elided(_) => {}
            }
        }
        Ok(())
    }

    fn ir(&mut self) -> io::Result<()> {
        let mut walk = self.file.tables.walk();
        let (mut scope, mut outer_scopes) = (Scope::default(), Vec::new());
        let mut text = String::new();
        while let Ok(Some((range, event))) = walk.next_event() {
            let depth = 1 + 2 * outer_scopes.len();
            match event {
                Event::Region(region) => {
                    let (blocks, values) = (region.block_count, region.value_count);
                    let meaning = format_args!("region, block count {blocks}, value count {values}");
                    self.record(range.end, depth + 1, meaning)?;
                    outer_scopes.push(std::mem::replace(&mut scope, Scope { value: region.first_value, block: 0 }));
                }
                Event::EndRegion => scope = outer_scopes.pop().unwrap_or_default(),
                Event::EndOp => {}
                Event::Block(block) => {
                    scope.write_block(&mut text, &block).map_err(io::Error::other)?;
                    self.record(range.end, (depth - 1).max(1), format_args!("{text}"))?;
                }
                Event::Op(op) => {
                    let name = self.file.tables.names.full_name(op.name);
                    scope.write_op(&mut text, name, &op).map_err(io::Error::other)?;
                    self.record(range.end, depth, format_args!("{text}"))?;
                }
            }
            text.clear();
        }
        Ok(())
    }
}

fn infallible<R>(
    mut visit: impl FnMut(Range<usize>, R),
) -> impl FnMut(Range<usize>, R) -> mlirbc_container::Result<()> {
    move |range, record| {
        visit(range, record);
        Ok(())
    }
}

/// The numbers of a region's next value and next block.
#[derive(Default)]
struct Scope {
    value: u32,
    block: u32,
}

impl Scope {
    fn define(&mut self) -> u32 {
        self.value += 1;
        self.value - 1
    }

    fn write_block(&mut self, out: &mut String, block: &Block<'_>) -> fmt::Result {
        write!(out, "^bb{}, op count {}", self.block, block.op_count)?;
        self.block += 1;
        for argument in block.arguments {
            write!(out, "; %{}: type {}", self.define(), argument.ty)?;
            argument.location.map_or(Ok(()), |location| write!(out, ", location {location}"))?;
        }
        write_use_orders(out, block.use_orders)
    }

    fn write_op(&mut self, out: &mut String, name: impl Display, op: &Op<'_>) -> fmt::Result {
        write_list(out, "", "%", op.results.iter().map(|_| self.define()), " = ")?;
        write!(out, "{name}")?;
        write_list(out, "(", "%", op.operands.iter().copied(), ")")?;
        write_list(out, " [", "^bb", op.successors.iter().copied(), "]")?;
        write_list(out, " : ", "type ", op.results.iter().copied(), "")?;
        write!(out, "; location {}", op.location)?;
        write_list(out, "; ", "dictionary ", op.attributes, "")?;
        write_list(out, "; ", "properties ", op.properties, "")?;
        write_use_orders(out, op.use_orders)?;
        match (op.region_count, op.is_isolated) {
            (0, _) => Ok(()),
            (count, false) => write!(out, "; region count {count}"),
            (count, true) => write!(out, "; region count {count}, isolated"),
        }
    }
}

fn write_use_orders(out: &mut String, orders: &UseOrders) -> fmt::Result {
    orders.iter().try_for_each(|order| {
        let form = if order.is_pairs { "pairs " } else { "" };
        write!(out, "; use order of #{}: {form}{:?}", order.position, order.numbers)
    })
}

/// Writes `open`, then each number after `sigil`, then `close`; or nothing if there are no numbers.
fn write_list(
    out: &mut String,
    open: &str,
    sigil: &str,
    numbers: impl IntoIterator<Item = u32>,
    close: &str,
) -> fmt::Result {
    let mut numbers = numbers.into_iter();
    let Some(first) = numbers.next() else { return Ok(()) };
    write!(out, "{open}{sigil}{first}")?;
    numbers.try_for_each(|number| write!(out, ", {sigil}{number}"))?;
    out.write_str(close)
}
