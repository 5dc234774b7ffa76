//! Showing a file's strings to people.

use std::fmt::{self, Write};

/// A string of a file's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Str<'a> {
    /// Its place in the table.
    pub index: u32,
    pub(crate) bytes: Option<&'a [u8]>,
}

impl<'a> Str<'a> {
    /// The string's bytes. Empty if it lies in the lost part of a damaged table.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        self.bytes.unwrap_or_default()
    }

    /// Whether the string lies in the lost part of a damaged table.
    pub fn is_lost(self) -> bool {
        self.bytes.is_none()
    }
}

/// Shows the string [escaped](Escaped), or its index if it is lost.
impl fmt::Display for Str<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bytes {
            Some(bytes) => Escaped(bytes).fmt(f),
            None => write!(f, "<string {}>", self.index),
        }
    }
}

/// Shows bytes as text that is safe on a terminal: what is not printable UTF-8 becomes `\XX`, as in MLIR text.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escape = |f: &mut fmt::Formatter<'_>, bytes: &[u8]| bytes.iter().try_for_each(|b| write!(f, "\\{b:02X}"));
        for chunk in self.0.utf8_chunks() {
            for char in chunk.valid().chars() {
                // `escape_debug` knows which characters are invisible or redirect the text around them.
                if matches!(char, ' '..='~') || char.escape_debug().len() == 1 {
                    f.write_char(char)?;
                } else {
                    escape(f, char.encode_utf8(&mut [0; 4]).as_bytes())?;
                }
            }
            escape(f, chunk.invalid())?;
        }
        Ok(())
    }
}
