//! Writing varints.

/// The byte that fills the gap before aligned data.
pub const PADDING_BYTE: u8 = 0xCB;

/// How many bytes lie between `offset` and the next multiple of `alignment`, which must not be zero.
pub fn padding_len(offset: u64, alignment: u64) -> u64 {
    offset.next_multiple_of(alignment) - offset
}

/// Maps 0, -1, 1, -2, … to 0, 1, 2, 3, …, so that small negative numbers have short varints.
#[inline]
pub const fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

/// The inverse of [`zigzag`].
#[inline]
pub const fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

/// The number of bytes, 1 to 9, in the varint of `value`.
#[inline]
pub const fn varint_len(value: u64) -> usize {
    if value >> 56 != 0 { 9 } else { (value | 1).ilog2() as usize / 7 + 1 }
}

/// Appends the format's primitives to a buffer.
pub trait PushVarint {
    /// Appends the shortest varint of `value`.
    fn push_varint(&mut self, value: u64);

    /// Appends the length of `bytes`, then `bytes`.
    fn push_blob(&mut self, bytes: &[u8]);

    /// Appends the varint of `value`'s zigzag form.
    #[inline]
    fn push_signed(&mut self, value: i64) {
        self.push_varint(zigzag(value));
    }

    /// Appends one varint that holds `flag` in its lowest bit and `value`, which must be below 2^63, above it.
    #[inline]
    fn push_flagged(&mut self, value: u64, flag: bool) {
        debug_assert!(value >> 63 == 0);
        self.push_varint(value << 1 | u64::from(flag));
    }

    /// Appends the number of `values`, then each of them.
    #[inline]
    fn push_list(&mut self, values: impl IntoIterator<Item = u32, IntoIter: ExactSizeIterator>) {
        let values = values.into_iter();
        self.push_varint(values.len() as u64);
        values.for_each(|value| self.push_varint(value.into()));
    }
}

impl PushVarint for Vec<u8> {
    #[inline]
    fn push_varint(&mut self, value: u64) {
        if value < 0x80 { self.push((value as u8) << 1 | 1) } else { push_long(self, value) }
    }

    #[inline]
    fn push_blob(&mut self, bytes: &[u8]) {
        self.push_varint(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }
}

#[inline]
fn push_long(out: &mut Vec<u8>, value: u64) {
    let len = varint_len(value);
    if len == 9 {
        out.push(0);
        out.extend_from_slice(&value.to_le_bytes());
    } else {
        // Storing a whole word and dropping its unused end is one unaligned store; a copy of `len` bytes is a call.
        let end = out.len() + len;
        out.extend_from_slice(&((value << 1 | 1) << (len - 1)).to_le_bytes());
        out.truncate(end);
    }
}
