//! Where printed text goes.

use std::fmt::NumBuffer;
use std::io::{self, Write};
use std::ops::{Deref, DerefMut};

/// A buffer that is emptied into a sink now and then. Appending to it cannot fail: the first error
/// of the sink is kept for [`Output::finish`].
#[derive(Default)]
pub struct Output<'a> {
    buffer: Vec<u8>,
    sink: Option<&'a mut dyn Write>,
    flushed: u64,
    /// How many callers need the text to stay in the buffer for now.
    pub(crate) holds: usize,
    error: Option<io::Error>,
}

impl<'a> Output<'a> {
    /// Small enough to stay in cache, large enough to make system calls rare.
    const FULL: usize = 128 << 10;

    /// An output that writes to `sink`. The default one keeps all its text.
    pub fn to(sink: &'a mut dyn Write) -> Self {
        Self { sink: Some(sink), ..Self::default() }
    }

    /// Appends text.
    #[inline]
    pub fn text(&mut self, text: impl AsRef<[u8]>) {
        self.buffer.extend_from_slice(text.as_ref());
    }

    /// Appends an integer in decimal.
    #[inline]
    pub fn integer(&mut self, value: impl Integer) {
        value.write_decimal(&mut self.buffer);
    }

    /// Appends a string in quotes, with MLIR's escapes.
    pub fn quoted(&mut self, mut text: &[u8]) {
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        self.buffer.push(b'"');
        while let Some(special) = text.iter().position(|byte| !is_plain(byte)) {
            self.text(&text[..special]);
            match text[special] {
                b'\\' => self.text(r"\\"),
                byte => {
                    self.buffer.push(b'\\');
                    self.text(const_hex::Buffer::<1>::new().format_upper(&[byte]));
                }
            }
            text = &text[special + 1..];
        }
        self.text(text);
        self.buffer.push(b'"');
    }

    /// How many bytes were appended in all, flushed or not.
    #[inline]
    pub fn written(&self) -> u64 {
        self.flushed + self.buffer.len() as u64
    }

    /// What was appended since [`Self::written`] gave `mark`, unless some of it has been flushed.
    pub fn since(&self, mark: u64) -> Option<&[u8]> {
        self.buffer.get(mark.checked_sub(self.flushed)? as usize..)
    }

    /// Takes back what was appended since `mark`, and says whether it could.
    pub fn take_back(&mut self, mark: u64) -> bool {
        let Some(length) = mark.checked_sub(self.flushed) else { return false };
        self.buffer.truncate(length as usize);
        true
    }

    /// Whether the sink has failed, so that there is no point in going on.
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Empties the buffer into the sink if it has grown large. Call it inside long loops.
    #[inline]
    pub fn flush_if_full(&mut self) {
        if self.buffer.len() >= Self::FULL && self.holds == 0 {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let Some(sink) = &mut self.sink else { return };
        if self.error.is_none() {
            self.error = sink.write_all(&self.buffer).err();
        }
        self.flushed += self.buffer.len() as u64;
        self.buffer.clear();
    }

    /// Flushes the rest, and reports the sink's first error.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.error.map_or(Ok(()), Err)
    }
}

impl Deref for Output<'_> {
    type Target = Vec<u8>;

    #[inline]
    fn deref(&self) -> &Vec<u8> {
        &self.buffer
    }
}

impl DerefMut for Output<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.buffer
    }
}

/// A primitive integer.
pub trait Integer {
    /// Appends it in decimal.
    fn write_decimal(self, out: &mut Vec<u8>);
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Integer for $integer {
            #[inline]
            fn write_decimal(self, out: &mut Vec<u8>) {
                out.extend_from_slice(self.format_into(&mut NumBuffer::new()).as_bytes());
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, usize, i32, i64, i128);
