//! The lines of table text, and the fields of a line.

use std::str::FromStr;

use crate::{Layer, TableError};

/// The last word of a header that the next line continues.
pub(crate) const GOES_ON: &str = "\\";

/// A line without its indentation, with the deeper lines that continue it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    layer: &'a Layer,
    pub text: &'a str,
    /// Where `text` starts in the layer.
    pub offset: usize,
    pub indented: bool,
}

/// The lines from an offset on, without blank ones and `//` comments.
pub(crate) fn lines(layer: &Layer, mut offset: usize) -> impl Iterator<Item = Line<'_>> {
    let source = layer.text();
    // Only the start of a line is looked at until it is taken, since most callers want one line.
    let peek = move |offset: usize| {
        let rest = source.as_bytes().get(offset..).filter(|rest| !rest.is_empty())?;
        let indent = rest.iter().take_while(|&&byte| byte != b'\n' && byte.is_ascii_whitespace()).count();
        Some((indent, !matches!(rest[indent..], [] | [b'\n', ..] | [b'/', b'/', ..])))
    };
    let after_line = move |offset: usize| {
        memchr::memchr(b'\n', &source.as_bytes()[offset..]).map_or(source.len(), |length| offset + length + 1)
    };
    std::iter::from_fn(move || {
        let indent = loop {
            match peek(offset)? {
                (indent, true) => break indent,
                _ => offset = after_line(offset),
            }
        };
        let start = offset + indent;
        loop {
            offset = after_line(offset);
            let text = source[start..offset].trim_ascii_end();
            // What is indented below a header is its body, unless the header says that it goes on.
            let may_go_on = indent > 0 || text.ends_with(GOES_ON);
            if !(may_go_on && peek(offset).is_some_and(|(deeper, has_content)| deeper > indent && has_content)) {
                return Some(Line { layer, text, offset: start, indented: indent > 0 });
            }
        }
    })
}

impl<'a> Line<'a> {
    /// The first word.
    pub fn keyword(self) -> &'a str {
        self.text.split_ascii_whitespace().next().unwrap_or_default()
    }

    /// What follows the first word.
    pub fn rest(self) -> Self {
        self.skip(self.keyword().len())
    }

    /// What follows the first `count` bytes and any space after them.
    pub fn skip(self, count: usize) -> Self {
        let text = self.text[count..].trim_ascii_start();
        Self { text, offset: self.offset + self.text.len() - text.len(), ..self }
    }

    /// The lines below this one.
    pub fn following(self) -> impl Iterator<Item = Line<'a>> {
        lines(self.layer, self.offset + self.text.len())
    }

    pub fn error(self, message: impl Into<String>) -> TableError {
        self.layer.error_at(self.offset, message.into())
    }

    /// The error for a line whose keyword means nothing where it stands.
    pub fn unknown(self, place: &str) -> TableError {
        self.error(format!("`{}` is not a line of {place}", self.keyword().escape_debug()))
    }

    /// Takes the next value off the line.
    ///
    /// value ::= word | '`' any text without a backtick '`'
    pub fn value(&mut self, what: &str) -> Result<&'a str, TableError> {
        let (value, length) = match self.text.strip_prefix('`') {
            Some(quoted) => {
                let length = quoted.find('`').ok_or_else(|| self.error("a closing backtick is missing"))?;
                (&quoted[..length], length + 2)
            }
            None if self.text.is_empty() => return Err(self.error(format!("expected {what}"))),
            None => (self.keyword(), self.keyword().len()),
        };
        *self = self.skip(length);
        Ok(value)
    }

    /// The one value that is left on the line.
    pub fn only(mut self, what: &str) -> Result<&'a str, TableError> {
        let value = self.value(what)?;
        if self.text.is_empty() { Ok(value) } else { Err(self.error(format!("expected only {what}"))) }
    }

    /// The one number that is left on the line.
    pub fn number<T: FromStr>(self) -> Result<T, TableError> {
        self.only("a number")?.parse().map_err(|_| self.error("expected a decimal number in range"))
    }

    /// Gives each field to `apply`, which says whether it knows it.
    ///
    /// field ::= word | word `=` value
    pub fn each_field(mut self, mut apply: impl FnMut(&'a str, Option<&'a str>) -> bool) -> Result<(), TableError> {
        while !self.text.is_empty() {
            let start = self;
            let (key, value) = match self.keyword().split_once('=') {
                Some((key, "")) => return Err(self.error(format!("`{}=` needs a value", key.escape_debug()))),
                Some((key, _)) => {
                    self = self.skip(key.len() + 1);
                    (key, Some(self.value("a value")?))
                }
                None => (self.value("a field")?, None),
            };
            if !apply(key, value) {
                let field = start.text[..self.offset - start.offset].trim_end();
                return Err(start.error(format!("`{}` is not a field of this line", field.escape_debug())));
            }
        }
        Ok(())
    }
}
