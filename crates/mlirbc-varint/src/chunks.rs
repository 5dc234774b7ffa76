//! Output that refers to large data instead of copying it.

use std::io::{self, Read, Write};
use std::mem;

use crate::{Cursor, PADDING_BYTE, PushVarint, padding_len};

/// Data whose size is known now and whose bytes are produced when the file is written.
pub trait Payload {
    /// The number of bytes that [`Self::write_to`] writes.
    fn size(&self) -> u64;

    /// Streams the bytes into `out`.
    fn write_to(&self, out: &mut dyn Write) -> io::Result<()>;
}

impl Payload for &[u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self)
    }
}

/// The unread bytes. Unlike a plain slice, they can also be copied from file to file by their offsets.
impl Payload for Cursor<'_> {
    fn size(&self) -> u64 {
        self.rest().size()
    }

    fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        self.rest().write_to(out)
    }
}

/// One piece of [`Chunks`].
#[derive(Clone, Debug)]
pub enum Chunk<P> {
    /// Encoded bytes.
    Bytes(Vec<u8>),
    /// This many padding bytes.
    Padding(u64),
    /// Data that has not been copied.
    Payload(P),
}

impl<P: Payload> Payload for Chunk<P> {
    fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Padding(len) => *len,
            Self::Payload(payload) => payload.size(),
        }
    }

    fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes),
            Self::Padding(len) => io::copy(&mut io::repeat(PADDING_BYTE).take(*len), out).map(drop),
            Self::Payload(payload) => payload.write_to(out),
        }
    }
}

/// Output under construction: encoded bytes with payloads between them. Its length is always known.
#[derive(Clone, Debug)]
pub struct Chunks<P> {
    sealed: Vec<Chunk<P>>,
    sealed_len: u64,
    tail: Vec<u8>,
}

impl<P> Default for Chunks<P> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<P> From<Vec<u8>> for Chunks<P> {
    fn from(tail: Vec<u8>) -> Self {
        Self { sealed: Vec::new(), sealed_len: 0, tail }
    }
}

impl<P: Payload> Chunks<P> {
    /// The total number of bytes.
    #[inline]
    pub fn len(&self) -> u64 {
        self.sealed_len + self.tail.len() as u64
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The buffer at the end of the output, to append to.
    #[inline]
    pub fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.tail
    }

    /// Appends `payload`, without reading it.
    pub fn push_payload(&mut self, payload: P) {
        self.push(Chunk::Payload(payload));
    }

    /// Appends the size of `payload`, then `payload`.
    pub fn push_sized_payload(&mut self, payload: P) {
        self.tail.push_varint(payload.size());
        self.push_payload(payload);
    }

    /// Appends padding until the length is a multiple of `alignment`, which must not be zero.
    pub fn pad_to(&mut self, alignment: u32) {
        match padding_len(self.len(), alignment.into()) {
            0 => {}
            len => self.push(Chunk::Padding(len)),
        }
    }

    /// Appends `other`, by moving its buffers.
    pub fn append(&mut self, other: Self) {
        other.into_chunks().into_iter().for_each(|chunk| self.push(chunk));
    }

    /// The pieces in order, for a caller that writes them in parallel.
    pub fn into_chunks(mut self) -> Vec<Chunk<P>> {
        self.seal_tail();
        self.sealed
    }

    /// Writes everything. Pieces may be small, so `out` should be buffered.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        self.sealed.iter().try_for_each(|chunk| chunk.write_to(out))?;
        out.write_all(&self.tail)
    }

    /// Collects everything in memory. Fails only if a payload does.
    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.len() as usize);
        self.write_to(&mut bytes)?;
        Ok(bytes)
    }

    fn push(&mut self, chunk: Chunk<P>) {
        self.seal_tail();
        self.sealed_len += chunk.size();
        self.sealed.push(chunk);
    }

    fn seal_tail(&mut self) {
        if !self.tail.is_empty() {
            self.sealed_len += self.tail.len() as u64;
            self.sealed.push(Chunk::Bytes(mem::take(&mut self.tail)));
        }
    }
}
