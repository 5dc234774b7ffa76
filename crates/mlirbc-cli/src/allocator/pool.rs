//! Regions of memory that are cut into pieces. What one growing vector leaves behind, the next one takes.

use std::{mem, ptr};

/// Pieces whose lengths are powers of two, from 16 bytes up to `2^(CLASSES - 1)`. They are never joined again.
pub struct Pool<const CLASSES: usize> {
    /// By the logarithm of their length, the first of the free pieces. Each starts with the address of the next.
    free: [*mut u8; CLASSES],
    /// The start of the latest region, which is null before the first.
    region: *mut u8,
    /// How much of it, from its start on, was never given out. It is not written to, so its pages may not exist yet.
    unused: usize,
}

// SAFETY: The pool alone refers to its free pieces.
unsafe impl<const CLASSES: usize> Send for Pool<CLASSES> {}

impl<const CLASSES: usize> Pool<CLASSES> {
    pub const EMPTY: Self = Self { free: [ptr::null_mut(); CLASSES], region: ptr::null_mut(), unused: 0 };

    pub fn has_region(&self) -> bool {
        !self.region.is_null()
    }

    /// A piece, unless the pool needs another region for it.
    #[inline]
    pub fn take(&mut self, length: usize) -> Option<*mut u8> {
        self.take_free(length).or_else(|| self.take_unused(length))
    }

    /// A free piece, or else the start of a longer one.
    #[inline]
    fn take_free(&mut self, length: usize) -> Option<*mut u8> {
        let wanted = length.ilog2() as usize;
        let found = (wanted..CLASSES).find(|&class| !self.free[class].is_null())?;
        let piece = self.free[found];
        // SAFETY: `give_back` wrote an address there. The upper halves are within the piece, and nobody else gets them.
        unsafe {
            self.free[found] = piece.cast::<*mut u8>().read();
            (wanted..found).for_each(|class| self.give_back(piece.add(1 << class), 1 << class));
        }
        Some(piece)
    }

    #[inline]
    fn take_unused(&mut self, length: usize) -> Option<*mut u8> {
        self.unused = self.unused.checked_sub(length)?;
        // SAFETY: It is within the region.
        Some(unsafe { self.region.add(self.unused) })
    }

    /// Takes over another pool's free pieces of each length of which this one has none.
    pub fn fill_from(&mut self, other: &mut Self) {
        let lists = self.free.iter_mut().zip(&mut other.free);
        lists.filter(|(own, _)| own.is_null()).for_each(|(own, others)| mem::swap(own, others));
    }

    /// Goes on in another region, when [`Self::take`] has found the latest too short. Its rest becomes free pieces.
    ///
    /// # Safety
    /// As for [`Self::give_back`], but `length` may be any multiple of the longest piece.
    pub unsafe fn add_region(&mut self, region: *mut u8, length: usize) {
        while let Some(leftover) = self.unused.checked_ilog2().map(|class| 1 << class) {
            self.unused -= leftover;
            unsafe { self.give_back(self.region.add(self.unused), leftover) };
        }
        (self.region, self.unused) = (region, length);
    }

    /// # Safety
    /// `piece` must be `length` bytes that are aligned to 16, and that nothing refers to any more.
    #[inline]
    pub unsafe fn give_back(&mut self, piece: *mut u8, length: usize) {
        let next = mem::replace(&mut self.free[length.ilog2() as usize], piece);
        unsafe { piece.cast::<*mut u8>().write(next) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_given_out_once_and_again_through_another_pool() {
        let mut memory = [0u128; 64];
        let start = memory.as_mut_ptr().cast::<u8>();
        let (mut first, mut second) = (Pool::<9>::EMPTY, Pool::<9>::EMPTY);
        // SAFETY: Only the pools refer to `memory`.
        unsafe {
            first.add_region(start, 512);
            let taken = [16, 256].map(|length| (first.take(length).unwrap(), length));
            assert_eq!(first.take(256), None);
            first.add_region(start.add(512), 512);
            taken.into_iter().for_each(|(piece, length)| first.give_back(piece, length));
        }
        second.fill_from(&mut first);
        let mut offsets = Vec::new();
        for pool in [&mut second, &mut first] {
            offsets.extend(std::iter::from_fn(|| pool.take(16)).map(|piece| piece.addr() - start.addr()));
            assert!(offsets.len() >= 32);
        }
        offsets.sort_unstable();
        assert!(offsets.into_iter().eq((0..1024).step_by(16)));
    }
}
