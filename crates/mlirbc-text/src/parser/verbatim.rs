//! Attributes and types that no table describes, kept as text.

use std::ops::Range;

use mlirbc_ir::{AttrKind, Entity, TypeKind};

use super::Parser;
use super::dialect_symbol::Sort;
use crate::{Cursor, EntryPrinter, ParseError, Result};

/// A body in angle brackets.
struct Body {
    length: usize,
    /// Where it has names that may be aliases, with their sigils.
    names: Vec<Range<usize>>,
}

/// Finds the end of the body at the start of `text`. An error has an offset into `text`.
fn scan_body(text: &[u8]) -> Result<Body> {
    let mut open = Vec::new();
    let mut names = Vec::new();
    let mut at = 0;
    loop {
        let mut length = 1;
        match text[at..] {
            [] => return Err(ParseError::new(open.last().copied().unwrap_or(0), "this bracket is never closed")),
            [b'-', b'>', ..] => length = 2,
            [b'<' | b'[' | b'(' | b'{', ..] => open.push(at),
            [close @ (b'>' | b']' | b')' | b'}'), ..] => {
                let pair = [open.pop().map_or(0, |start| text[start]), close];
                if !matches!(&pair, b"<>" | b"[]" | b"()" | b"{}") {
                    return Err(ParseError::new(at, format!("unbalanced '{}'", char::from(close))));
                }
                if open.is_empty() {
                    return Ok(Body { length: at + 1, names });
                }
            }
            [b'"', ..] => {
                length = string_length(&text[at..])
                    .map_err(|error| ParseError::new(at + error.offset(), error.message()))?;
            }
            [b'#' | b'!', ..] => {
                length += Cursor::new(&text[at..]).peek_name().len();
                // The minus of an arrow could pass for the end of a name.
                length -= usize::from(text[at + length - 1..].starts_with(b"->"));
                if text.get(at + length) != Some(&b'<') {
                    names.push(at..at + length);
                }
            }
            _ => {}
        }
        at += length;
    }
}

/// The length of the string at the start of `text`, with its quotes.
pub(crate) fn string_length(text: &[u8]) -> Result<usize> {
    let mut string = Cursor::new(text);
    string.expect_string()?;
    Ok(string.token_end())
}

/// The length of the brackets at the start of `text`, with what they hold.
pub(crate) fn bracketed_length(text: &[u8]) -> Option<usize> {
    scan_body(text).ok().map(|body| body.length)
}

/// Whether more text follows the bracket that closes the first one.
pub(crate) fn closes_early(text: &[u8]) -> bool {
    bracketed_length(text).is_some_and(|length| length < text.len())
}

impl Parser<'_> {
    /// The rest of `#dialect.mnemonic<...>` or `#dialect<...>`, from the bracket on if it has one.
    pub(super) fn verbatim(
        &mut self,
        sort: Sort,
        dialect: &[u8],
        mnemonic: Option<&[u8]>,
        has_body: bool,
    ) -> Result<Entity> {
        let bracketed = if has_body { self.expanded_body()? } else { Vec::new() };
        let body = match mnemonic {
            Some(mnemonic) => self.ctx.str([mnemonic, &bracketed].concat()),
            None => self.ctx.str(&bracketed[1..bracketed.len() - 1]),
        };
        let dialect = self.ctx.str(dialect);
        Ok(match sort {
            Sort::Attr => self.ctx.attr(AttrKind::Verbatim { dialect, body, ty: None }).into(),
            Sort::Type => self.ctx.ty(TypeKind::Verbatim { dialect, body }).into(),
        })
    }

    /// `<...>` with its aliases spelled out, since bytecode does not keep their definitions.
    fn expanded_body(&mut self) -> Result<Vec<u8>> {
        let start = self.offset();
        let body = scan_body(self.rest()).map_err(|error| ParseError::new(start + error.offset(), error.message()))?;
        let text = self.advance_over_lines(body.length);
        let mut expanded = Vec::with_capacity(text.len());
        let mut copied = 0;
        for name in body.names {
            let Some(entity) = self.aliases.get(&text[name.clone()]) else {
                self.aliases.kept_as_written.insert(&text[name]);
                continue;
            };
            let refuse = |why: &dyn std::fmt::Display| {
                let alias = text[name.clone()].escape_ascii();
                ParseError::new(
                    start + name.start,
                    format!("'{alias}' cannot be spelled out in an unknown dialect: {why}"),
                )
            };
            let mut printer = EntryPrinter::new(self.ctx, self.grammar);
            let entry = printer.print(entity).map_err(|error| refuse(&error))?;
            if !entry.distinct.is_empty() {
                return Err(refuse(&"the distinct attribute in it would lose its identity"));
            }
            let spelled = entry.text.to_vec();
            drop(printer);
            self.ctx.expand(1, spelled.len()).map_err(|limit| refuse(&limit))?;
            expanded.extend_from_slice(&text[copied..name.start]);
            expanded.extend_from_slice(&spelled);
            copied = name.end;
        }
        expanded.extend_from_slice(&text[copied..]);
        // A checkout with CRLF line ends must give the same bytes. No string can hold a raw CRLF.
        if expanded.contains(&b'\r') {
            let kept = |line: &[u8]| line.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1);
            let lines = expanded.split(|&byte| byte == b'\n').map(|line| &line[..kept(line)]);
            return Ok(lines.collect::<Vec<_>>().join(&b'\n'));
        }
        Ok(expanded)
    }
}
