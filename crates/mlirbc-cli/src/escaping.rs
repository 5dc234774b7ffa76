//! Keeping a file's characters from acting on the terminal that shows them.

use std::io::{self, Write};

use mlirbc::Escaped;

/// How a character that is invisible, or that moves the text around it, is written.
#[derive(Clone, Copy)]
pub enum Notation {
    /// `\1B`, for each byte.
    Mlir,
    /// `\u202e`. JSON has such characters only inside strings.
    Json,
}

/// A writer that lets only visible characters, tabs and line feeds through as they are. End with a flush.
pub struct Escaping<'w> {
    out: &'w mut dyn Write,
    notation: Notation,
    /// The start of a character whose end is yet to come.
    pending: Vec<u8>,
}

impl<'w> Escaping<'w> {
    pub fn new(out: &'w mut dyn Write, notation: Notation) -> Self {
        Self { out, notation, pending: Vec::new() }
    }

    fn character(&mut self) -> io::Result<()> {
        let escaped = Escaped(&self.pending).to_string();
        match (self.notation, str::from_utf8(&self.pending)) {
            (Notation::Json, Ok(text)) if text != escaped => {
                text.encode_utf16().try_for_each(|unit| write!(self.out, "\\u{unit:04x}"))?
            }
            _ => self.out.write_all(escaped.as_bytes())?,
        }
        self.pending.clear();
        Ok(())
    }
}

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let plain = bytes.iter().take_while(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')).count();
        if plain > 0 || bytes.is_empty() {
            if !self.pending.is_empty() {
                self.character()?;
            }
            return self.out.write(&bytes[..plain]);
        }
        self.pending.push(bytes[0]);
        if !str::from_utf8(&self.pending).is_err_and(|error| error.error_len().is_none()) {
            self.character()?;
        }
        Ok(1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.character()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn escaped(text: &[u8], notation: Notation, piece: usize) -> String {
        let mut bytes = Vec::new();
        let mut out = Escaping::new(&mut bytes, notation);
        text.chunks(piece).for_each(|piece| out.write_all(piece).unwrap());
        out.flush().unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn a_character_may_span_writes() {
        let text = ["\té\x1B[2J\r\u{202E}日\n".as_bytes(), b"\xE6a\xFF\xE6"].concat();
        for piece in [1, 2, 100] {
            assert_eq!(escaped(&text, Notation::Mlir, piece), "\té\\1B[2J\\0D\\E2\\80\\AE日\n\\E6a\\FF\\E6");
        }
    }

    #[test]
    fn json_keeps_its_value() {
        let value = "é\x7F\u{9B}\u{202E}\u{E0041}";
        let json = escaped(&serde_json::to_vec(value).unwrap(), Notation::Json, 3);
        assert_eq!(json, r#""é\u007f\u009b\u202e\udb40\udc41""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), value);
    }
}
