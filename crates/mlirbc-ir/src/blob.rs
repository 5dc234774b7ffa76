//! Raw data of constants and resources, shared with the input instead of copied.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};
use std::ops::{Index, Range};

use bytes::Bytes;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use crate::id::define_id;
use crate::intern::Positions;
use crate::{Context, Id};

/// Bytes that may still lie in the input as hex text, to be decoded straight into the output.
#[derive(Clone, Debug)]
pub enum Blob {
    /// The bytes themselves.
    Raw(Bytes),
    /// Two hex digits per byte, with no prefix. Whoever makes this has checked the digits.
    Hex(Bytes),
}

impl Blob {
    /// How many bytes are decoded at a time: few enough to stay in cache.
    const PIECE: usize = 128 << 10;

    /// The number of bytes, once decoded.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Raw(bytes) => bytes.len(),
            Self::Hex(digits) => digits.len() / 2,
        }
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A part of the blob, not copied.
    pub fn slice(&self, range: Range<usize>) -> Self {
        match self {
            Self::Raw(bytes) => Self::Raw(bytes.slice(range)),
            Self::Hex(digits) => Self::Hex(digits.slice(range.start * 2..range.end * 2)),
        }
    }

    /// The bytes in a range. Hex is decoded into `buffer`.
    #[inline]
    pub fn read<'a>(&'a self, range: Range<usize>, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        match self {
            Self::Raw(bytes) => &bytes[range],
            Self::Hex(digits) => {
                buffer.resize(range.len(), 0);
                const_hex::decode_to_slice(&digits[range.start * 2..range.end * 2], buffer)
                    .expect("the digits of a hex blob are checked when it is made");
                buffer
            }
        }
    }

    /// All the bytes. Prefer [`Self::pieces`] for a blob that may be large.
    #[inline]
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Raw(bytes) => Cow::Borrowed(bytes),
            Self::Hex(_) => {
                let mut buffer = Vec::new();
                self.read(0..self.len(), &mut buffer);
                Cow::Owned(buffer)
            }
        }
    }

    /// Ranges that cover the blob, each small enough to [`Self::read`] at once.
    pub fn pieces(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let len = self.len();
        (0..len).step_by(Self::PIECE).map(move |start| start..len.min(start + Self::PIECE))
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        self.len() == other.len()
            && self.pieces().all(|piece| self.read(piece.clone(), &mut ours) == other.read(piece, &mut theirs))
    }
}

impl Eq for Blob {}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Raw(bytes.into())
    }
}

define_id! {
    /// Interned bytes. Index the context with it to get the [`Blob`].
    Data
}

/// Interns blobs without reading a large one whole, unless another starts and ends the same.
#[derive(Clone, Default)]
pub(crate) struct Blobs {
    blobs: Vec<Blob>,
    /// The first blob with each hash of length and ends.
    by_ends: Positions,
    /// Later blobs whose ends were taken, by the hash of all their bytes.
    by_content: HashMap<u64, Vec<Data>>,
    hasher: RandomState,
}

impl Blobs {
    /// How many bytes at each end of a blob its first hash covers.
    const END: usize = 256;

    fn ends(len: usize) -> [Range<usize>; 2] {
        let head = len.min(Self::END);
        [0..head, head.max(len.saturating_sub(Self::END))..len]
    }

    fn hash(&self, blob: &Blob, ranges: impl IntoIterator<Item = Range<usize>>) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        let mut buffer = Vec::new();
        hasher.write_usize(blob.len());
        for range in ranges {
            hasher.write(blob.read(range, &mut buffer));
        }
        hasher.finish()
    }

    /// The common case of small data seen before, found without making a blob of it.
    #[inline]
    fn find_by_ends(&self, bytes: &[u8]) -> Option<Data> {
        let hash = self.hash_ends(bytes.len(), Self::ends(bytes.len()).map(|range| &bytes[range]));
        self.by_ends.find(hash, |first| *self.blobs[first].bytes() == *bytes).map(Data::at)
    }

    #[inline]
    fn hash_ends(&self, len: usize, ends: [&[u8]; 2]) -> u32 {
        self.by_ends.hash((len, ends))
    }

    fn intern(&mut self, blob: Blob) -> Data {
        let fresh = Data::at(self.blobs.len());
        let [head, tail] = Self::ends(blob.len());
        let hash = self.hash_ends(blob.len(), [blob.read(head, &mut Vec::new()), blob.read(tail, &mut Vec::new())]);
        if let Some(first) = self.by_ends.find(hash, |_| true) {
            if self.blobs[first] == blob {
                return Data::at(first);
            }
            let candidates = self.by_content.entry(self.hash(&blob, blob.pieces())).or_default();
            if let Some(&equal) = candidates.iter().find(|data| self.blobs[data.index()] == blob) {
                return equal;
            }
            candidates.push(fresh);
        } else {
            self.by_ends.insert(hash, fresh.index());
        }
        self.blobs.push(blob);
        fresh
    }
}

impl Context {
    /// Interns a copy of some bytes.
    #[inline]
    pub fn data(&mut self, bytes: &[u8]) -> Data {
        self.blobs.find_by_ends(bytes).unwrap_or_else(|| self.blobs.intern(bytes.to_vec().into()))
    }

    /// Interns a blob without copying it.
    pub fn shared_data(&mut self, blob: Blob) -> Data {
        self.blobs.intern(blob)
    }
}

impl Index<Data> for Context {
    type Output = Blob;

    #[inline]
    fn index(&self, data: Data) -> &Blob {
        &self.blobs.blobs[data.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_and_raw_spellings_are_one_blob() {
        let mut ctx = Context::new();
        let hex = ctx.shared_data(Blob::Hex(Bytes::from_static(b"00fF10")));
        assert_eq!(hex, ctx.data(&[0x00, 0xff, 0x10]));
    }

    #[test]
    fn blobs_that_differ_only_in_the_middle_stay_apart() {
        let mut ctx = Context::new();
        let one_hot = |at| (0..4096).map(|position| u8::from(position == at)).collect::<Vec<_>>();
        let first: Vec<Data> = (2000..2004).map(|at| ctx.data(&one_hot(at))).collect();
        let again: Vec<Data> = (2000..2004).map(|at| ctx.data(&one_hot(at))).collect();
        assert_eq!(first, again);
        assert!(first.windows(2).all(|pair| pair[0] != pair[1]));
    }
}
