//! Attributes and types that no table describes, kept as text.

use mlirbc_ir::{AttrKind, Entity, TypeKind};

use super::Parser;
use crate::brackets::{scan_body, string_length};
use crate::entity_kind::EntityKind;
use crate::{EntryPrinter, ParseError, Result};

/// A body without the white space outside strings, but for one space between two words.
fn without_spacing(mut text: &[u8]) -> Vec<u8> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.".contains(byte);
    let mut kept = Vec::with_capacity(text.len());
    while let [first, ..] = text {
        if first.is_ascii_whitespace() {
            text = text.trim_ascii_start();
            kept.extend((kept.last().is_some_and(is_word) && text.first().is_some_and(is_word)).then_some(b' '));
        } else {
            let (token, rest) = text.split_at(if *first == b'"' { string_length(text).unwrap_or(1) } else { 1 });
            kept.extend_from_slice(token);
            text = rest;
        }
    }
    kept
}

impl Parser<'_> {
    /// The rest of `#dialect.mnemonic<...>` or `#dialect<...>`, from the bracket on if it has one.
    pub(super) fn verbatim(
        &mut self,
        entity_kind: EntityKind,
        dialect: &[u8],
        mnemonic: Option<&[u8]>,
        has_body: bool,
        is_described: bool,
    ) -> Result<Entity> {
        let mut bracketed = if has_body { self.expanded_body()? } else { Vec::new() };
        // The dialect's own parser would make one value of spellings that differ only in white space.
        if is_described {
            let key = [dialect, b".", mnemonic.unwrap_or_default(), &without_spacing(&bracketed)].concat();
            bracketed = self.aliases.first_spellings.entry(key).or_insert(bracketed).clone();
        }
        let body = match mnemonic {
            Some(mnemonic) => self.ctx.str([mnemonic, &bracketed].concat()),
            None => self.ctx.str(&bracketed[1..bracketed.len() - 1]),
        };
        let dialect = self.ctx.str(dialect);
        Ok(match entity_kind {
            EntityKind::Attr => self.ctx.attr(AttrKind::Verbatim { dialect, body, ty: None }).into(),
            EntityKind::Type => self.ctx.ty(TypeKind::Verbatim { dialect, body }).into(),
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
