//! The lexer. It has no token type: the parser asks for what it expects, straight from the bytes.

use std::borrow::Cow;

use crate::{ParseError, Result};

/// A place in the text. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Bytes from the start of the text.
    pub offset: usize,
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// The spelling of an unsigned number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number<'a> {
    /// `[0-9]+`
    Decimal(&'a [u8]),
    /// `0x[0-9a-fA-F]+`, without its prefix
    Hex(&'a [u8]),
    /// `[0-9]+ . [0-9]* ([eE] [-+]? [0-9]+)?`
    Float(&'a [u8]),
}

impl Number<'_> {
    /// The value of an integer that fits 64 bits.
    #[inline]
    pub fn to_u64(self) -> Option<u64> {
        let (digits, radix) = match self {
            Self::Decimal(digits) => (digits, 10),
            Self::Hex(digits) => (digits, 16),
            Self::Float(_) => return None,
        };
        digits.iter().try_fold(0u64, |value, &digit| {
            value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
        })
    }
}

const WORD_START: u8 = 1;
const WORD: u8 = 2;
const SUFFIX: u8 = 4;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => WORD_START | WORD | SUFFIX,
            b'0'..=b'9' | b'$' | b'.' => WORD | SUFFIX,
            b'-' => SUFFIX,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn is(class: u8, byte: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

/// Whether text can stand without quotes as a keyword, a symbol or an attribute's name.
pub(crate) fn is_bare_word(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| is(WORD_START, first)) && text.iter().all(|&byte| is(WORD, byte))
}

/// A place in the text that is always at the start of a token. Copy it to be able to go back.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    text: &'a [u8],
    offset: usize,
    /// Where the last token ended, before white space and comments.
    token_end: usize,
    line: u32,
    line_start: usize,
}

/// Position and errors.
impl<'a> Cursor<'a> {
    /// A cursor at the first token.
    pub fn new(text: &'a [u8]) -> Self {
        Self::starting_at(text, 0, 1)
    }

    /// A cursor at the first token from `offset` on, where the text starts with the line `first_line`.
    pub fn starting_at(text: &'a [u8], offset: usize, first_line: u32) -> Self {
        const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
        let start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut cursor = Self { text, offset: start, token_end: start, line: first_line, line_start: start };
        cursor.advance_over_lines(offset.saturating_sub(start));
        cursor
    }

    /// The offset of the next token.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The offset just past the last token.
    #[inline]
    pub fn token_end(&self) -> usize {
        self.token_end
    }

    /// The position of the next token.
    #[inline]
    pub fn position(&self) -> Position {
        Position { offset: self.offset, line: self.line, column: (self.offset - self.line_start + 1) as u32 }
    }

    /// The text from the next token on.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.offset..]
    }

    /// The text from an earlier offset to the end of the last token.
    #[inline]
    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.token_end.max(start)]
    }

    /// What stands before the next token on its line.
    pub(crate) fn line_so_far(&self) -> &'a [u8] {
        &self.text[self.line_start..self.offset]
    }

    /// Whether no token is left.
    #[inline]
    pub fn at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.offset, message)
    }

    /// An error that says what should have come next, and what came instead.
    ///
    /// If a line ended first, it points there, since that is where something is missing.
    #[cold]
    pub fn expected(&self, what: impl std::fmt::Display) -> ParseError {
        let line_ended = self.token_end < self.line_start && self.token_end > 0;
        let offset = if line_ended || self.at_end() { self.token_end } else { self.offset };
        ParseError::new(offset, format!("expected {what}, found {}", self.describe_next()))
    }

    fn describe_next(&self) -> String {
        const LONGEST_SHOWN: usize = 40;
        let rest = &self.rest()[..self.rest().len().min(LONGEST_SHOWN)];
        let Some(chunk) = rest.utf8_chunks().next() else { return "the end of the input".into() };
        match chunk.valid().chars().next() {
            Some('"') => "a string".into(),
            Some(first) if is(WORD, rest[0]) || "%#!@^".contains(first) => {
                let length = 1 + rest[1..].iter().take_while(|&&byte| is(WORD, byte)).count();
                format!("'{}'", rest[..length].escape_ascii())
            }
            Some(first) if first.is_ascii_graphic() => format!("'{first}'"),
            Some(first) => format!("the character U+{:04X}", u32::from(first)),
            None => format!("the byte 0x{:02X}", rest[0]),
        }
    }
}

/// Moving.
impl<'a> Cursor<'a> {
    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    /// A byte further on, or 0 past the end.
    #[inline]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.text.get(self.offset + distance).copied().unwrap_or(0)
    }

    /// Takes `length` bytes that hold no line break, and the white space after them.
    #[inline]
    pub fn advance(&mut self, length: usize) -> &'a [u8] {
        let taken = &self.text[self.offset..self.offset + length];
        self.offset += length;
        self.token_end = self.offset;
        if self.peek() == b' ' {
            self.offset += 1;
        }
        let next = self.peek();
        if next <= b' ' || next == b'/' {
            self.skip_trivia();
        }
        taken
    }

    /// Takes `length` bytes that may hold line breaks, and the white space after them.
    pub fn advance_over_lines(&mut self, length: usize) -> &'a [u8] {
        let passed = &self.rest()[..length];
        if let Some(last) = memchr::memrchr(b'\n', passed) {
            self.line = self.line.wrapping_add(memchr::memchr_iter(b'\n', passed).count() as u32);
            self.line_start = self.offset + last + 1;
        }
        self.advance(length)
    }

    fn skip_trivia(&mut self) {
        const SPACES: u64 = u64::from_le_bytes([b' '; 8]);
        loop {
            match self.rest() {
                rest @ [b' ', ..] => {
                    let run =
                        rest.first_chunk().map(|&bytes| (u64::from_le_bytes(bytes) ^ SPACES).trailing_zeros() / 8);
                    self.offset += run.unwrap_or(1) as usize;
                }
                [b'\n', ..] => {
                    self.offset += 1;
                    self.line = self.line.wrapping_add(1);
                    self.line_start = self.offset;
                }
                // MLIR takes a NUL for white space too.
                [b'\t' | b'\r' | 0, ..] => self.offset += 1,
                rest @ [b'/', b'/', ..] => self.offset += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                _ => return,
            }
        }
    }

    #[inline]
    fn run_length(&self, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
        let rest = self.rest();
        let mut length = from;
        while length < rest.len() && belongs(rest[length]) {
            length += 1;
        }
        length
    }
}

/// Tokens. An `eat` takes its token if it is next; an `expect` insists on it.
impl<'a> Cursor<'a> {
    /// Whether punctuation or a whole keyword is next.
    #[inline(always)]
    pub fn at(&self, token: &str) -> bool {
        match token.as_bytes() {
            [b'-'] => self.peek() == b'-' && self.peek_at(1) != b'>',
            [b'{'] => self.peek() == b'{' && !self.rest().starts_with(b"{-#"),
            &[only] if !is(WORD_START, only) => self.peek() == only,
            bytes @ &[first, ..] => {
                self.peek() == first
                    && self.rest().starts_with(bytes)
                    && !(is(WORD_START, first) && is(WORD, self.peek_at(bytes.len())))
            }
            [] => true,
        }
    }

    /// Takes punctuation or a whole keyword.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    /// Insists on punctuation or a whole keyword.
    #[inline(always)]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    #[cold]
    fn expected_token(&self, token: &str) -> ParseError {
        self.expected(format_args!("'{token}'"))
    }

    /// `[a-zA-Z_] [a-zA-Z0-9_$.]*`, not taken. It is empty if something else is next.
    #[inline]
    pub fn peek_word(&self) -> &'a [u8] {
        let length = if is(WORD_START, self.peek()) { self.run_length(1, |byte| is(WORD, byte)) } else { 0 };
        &self.rest()[..length]
    }

    /// Takes any keyword.
    #[inline]
    pub fn eat_word(&mut self) -> Option<&'a [u8]> {
        let length = self.peek_word().len();
        (length > 0).then(|| self.advance(length))
    }

    /// Insists on any keyword, which the error calls `what`.
    pub fn expect_word(&mut self, what: &str) -> Result<&'a [u8]> {
        self.eat_word().ok_or_else(|| self.expected(what))
    }

    /// `sigil ([0-9]+ | [a-zA-Z_$.-] [a-zA-Z0-9_$.-]*)`, not taken and without its sigil.
    #[inline]
    pub fn peek_name(&self) -> &'a [u8] {
        let length = match self.peek_at(1) {
            b'0'..=b'9' => self.run_length(2, |byte| byte.is_ascii_digit()),
            _ => self.run_length(1, |byte| is(SUFFIX, byte)),
        };
        self.rest().get(1..length).unwrap_or_default()
    }

    /// Insists on a name with a sigil, such as `%x` or `^bb0`, and gives it without the sigil.
    #[inline]
    pub fn expect_name(&mut self, sigil: u8, what: &str) -> Result<&'a [u8]> {
        let name = self.peek_name();
        if self.peek() != sigil || name.is_empty() {
            return Err(self.expected(what));
        }
        self.advance(1 + name.len());
        Ok(name)
    }

    /// Takes an unsigned number.
    #[inline]
    pub fn eat_number(&mut self) -> Option<Number<'a>> {
        let digits = |from| self.run_length(from, |byte| byte.is_ascii_digit());
        let mut length = digits(0);
        if length == 0 {
            return None;
        }
        if self.rest().starts_with(b"0x") && self.peek_at(2).is_ascii_hexdigit() {
            let length = self.run_length(2, |byte| byte.is_ascii_hexdigit());
            return Some(Number::Hex(&self.advance(length)[2..]));
        }
        if self.peek_at(length) != b'.' {
            return Some(Number::Decimal(self.advance(length)));
        }
        length = digits(length + 1);
        if matches!(self.peek_at(length), b'e' | b'E') {
            let exponent = length + 1 + usize::from(matches!(self.peek_at(length + 1), b'+' | b'-'));
            if self.peek_at(exponent).is_ascii_digit() {
                length = digits(exponent);
            }
        }
        Some(Number::Float(self.advance(length)))
    }

    /// Whether an integer or its minus sign is next.
    pub fn at_integer(&self) -> bool {
        self.peek().is_ascii_digit() || self.at("-")
    }

    /// Insists on an integer without a sign.
    #[inline]
    pub fn expect_u64(&mut self) -> Result<u64> {
        let start = *self;
        match self.eat_number() {
            None | Some(Number::Float(_)) => Err(start.expected("an integer")),
            Some(number) => number.to_u64().ok_or_else(|| start.error("integer is too large for 64 bits")),
        }
    }

    /// Insists on an integer that fits `T`, with or without a minus sign.
    #[inline]
    pub fn expect_integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let start = self.offset;
        let sign = if self.eat("-") { -1 } else { 1 };
        let value = sign * i128::from(self.expect_u64()?);
        T::try_from(value).map_err(|_| ParseError::new(start, format!("integer {value} is out of range")))
    }

    /// Insists on a quoted string, and resolves its escapes.
    #[inline]
    pub fn expect_string(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let inside = &self.rest()[1..];
        match memchr::memchr3(b'"', b'\\', b'\n', inside) {
            Some(length) if inside[length] == b'"' => {
                self.advance(length + 2);
                Ok(Cow::Borrowed(&inside[..length]))
            }
            _ => self.escaped_string().map(Cow::Owned),
        }
    }

    fn escaped_string(&mut self) -> Result<Vec<u8>> {
        let mut value = Vec::new();
        let mut rest = &self.rest()[1..];
        loop {
            let plain = memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
            value.extend_from_slice(&rest[..plain]);
            rest = &rest[plain..];
            let (byte, length) = match *rest {
                [b'"', ..] => break,
                [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', ..] => match rest.get(1..3).and_then(|digits| Number::Hex(digits).to_u64()) {
                    Some(byte) => (byte as u8, 3),
                    None => {
                        let message = r#"unknown escape in a string; there are \n, \t, \", \\ and two hex digits"#;
                        return Err(ParseError::new(self.text.len() - rest.len(), message));
                    }
                },
                _ => return Err(self.error("string is not closed before the end of its line")),
            };
            value.push(byte);
            rest = &rest[length..];
        }
        self.advance(self.rest().len() - rest.len() + 1);
        Ok(value)
    }

    /// Insists on a keyword or a quoted string, which the error calls `what`.
    #[inline]
    pub fn expect_word_or_string(&mut self, what: &str) -> Result<Cow<'a, [u8]>> {
        if self.peek() == b'"' { self.expect_string() } else { self.expect_word(what).map(Cow::Borrowed) }
    }
}
