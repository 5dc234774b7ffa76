//! Showing text that comes from a file.

use std::fmt::{self, Write};

/// Displays bytes so that they stay one line of text.
///
/// Control characters, characters that reorder text and bytes that are not UTF-8 appear as `\XX`, as in MLIR strings.
///
/// ```
/// assert_eq!(mlirbc::Escaped(b"red \x1b[31m\xff").to_string(), r"red \1B[31m\FF");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Escaped<T>(pub T);

impl<T: AsRef<[u8]>> fmt::Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        for chunk in self.0.as_ref().utf8_chunks() {
            for character in chunk.valid().chars() {
                if is_disruptive(character) {
                    push_hex(&mut text, character.encode_utf8(&mut [0; 4]).as_bytes())?;
                } else {
                    text.push(character);
                }
            }
            push_hex(&mut text, chunk.invalid())?;
        }
        f.pad(&text)
    }
}

fn is_disruptive(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

fn push_hex(text: &mut String, bytes: &[u8]) -> fmt::Result {
    bytes.iter().try_for_each(|byte| write!(text, "\\{byte:02X}"))
}
