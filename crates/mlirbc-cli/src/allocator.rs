//! Huge pages for the vectors that hold a module.
//!
//! A page fault for every 4 kB of them takes a quarter of the time of loading one. Allocators that use huge pages for
//! everything double the peak memory, since they grow a vector by copying it, and they slow down small files.
//! Where huge pages turn out to be slow, the rest of the run does without them.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::mm::{Advice, MapFlags, MremapFlags, ProtFlags, madvise, mmap_anonymous, mremap, munmap};
use rustix::thread::disable_transparent_huge_pages;

const HUGE_PAGE: usize = 2 << 20;
/// No page is smaller, so a mapping has this alignment at least.
const SMALL_PAGE: usize = 4 << 10;

/// A huge page is ready in 0.1 ms and as many small ones in 1 ms. One that a virtual machine has handed back to its host
/// takes 7 ms, and so will the next.
const SLOW_HUGE_PAGE: Duration = Duration::from_millis(2);

const SMALLEST_PIECE: usize = 8 << 10;
const LARGEST_PIECE: usize = HUGE_PAGE / 2;

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// Where a block comes from, which follows from its layout alone.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    System,
    /// A piece of the [`Pool`] of this length, which is a power of two.
    Piece(usize),
    /// A mapping of its own, of this length.
    Mapping(usize),
}

impl Origin {
    #[inline]
    fn of(size: usize, align: usize) -> Self {
        match size {
            _ if size < SMALLEST_PIECE || align > SMALL_PAGE => Self::System,
            ..=LARGEST_PIECE => Self::Piece(size.next_power_of_two()),
            _ => Self::Mapping(size.next_multiple_of(HUGE_PAGE)),
        }
    }
}

// SAFETY: The caller must give a block's layout again unchanged, so each block is resized and freed by what made it.
// A piece or a mapping is at least as long as its layout asks, and starts at a page.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match Origin::of(layout.size(), layout.align()) {
            Origin::System => unsafe { System.alloc(layout) },
            Origin::Piece(length) => Pool::lock().take(length),
            Origin::Mapping(length) => map(length),
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match Origin::of(layout.size(), layout.align()) {
            Origin::System => unsafe { System.alloc_zeroed(layout) },
            Origin::Piece(length) => {
                let piece = Pool::lock().take(length);
                if !piece.is_null() {
                    unsafe { piece.write_bytes(0, layout.size()) };
                }
                piece
            }
            Origin::Mapping(length) => map(length),
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match Origin::of(layout.size(), layout.align()) {
            Origin::System => unsafe { System.dealloc(block, layout) },
            Origin::Piece(length) => unsafe { Pool::lock().give_back(block, length) },
            Origin::Mapping(length) => _ = unsafe { munmap(block.cast(), length) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        match [layout.size(), new_size].map(|size| Origin::of(size, layout.align())) {
            [Origin::System, Origin::System] => unsafe { System.realloc(block, layout, new_size) },
            [old, new] if old == new => block,
            [Origin::Mapping(old), Origin::Mapping(new)] => {
                unsafe { mremap(block.cast(), old, new, MremapFlags::MAYMOVE) }
                    .map_or(ptr::null_mut(), |new| new.cast())
            }
            _ => unsafe {
                let new = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
                if !new.is_null() {
                    ptr::copy_nonoverlapping(block, new, layout.size().min(new_size));
                    self.dealloc(block, layout);
                }
                new
            },
        }
    }
}

/// Huge pages that are cut into pieces. What one growing vector leaves behind, the next one takes.
struct Pool {
    /// By the logarithm of their length, the first of the free pieces. Each starts with the address of the next.
    free: [*mut u8; HUGE_PAGE.ilog2() as usize],
    /// Where the latest mapping starts, and how much of it, from there on, was never given out. It may be untouched.
    latest: (*mut u8, usize),
}

// SAFETY: The pool alone refers to its free pieces.
#[expect(unsafe_code)]
unsafe impl Send for Pool {}

#[expect(unsafe_code)]
impl Pool {
    fn lock() -> MutexGuard<'static, Self> {
        static POOL: Mutex<Pool> =
            Mutex::new(Pool { free: [ptr::null_mut(); HUGE_PAGE.ilog2() as usize], latest: (ptr::null_mut(), 0) });
        POOL.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Null if there is no memory.
    fn take(&mut self, length: usize) -> *mut u8 {
        self.take_free(length).or_else(|| self.take_new(length)).unwrap_or_default()
    }

    /// A free piece, or else half of a longer one.
    fn take_free(&mut self, length: usize) -> Option<*mut u8> {
        let first = self.free.get_mut(length.ilog2() as usize)?;
        if !first.is_null() {
            // SAFETY: `give_back` wrote an address there.
            return Some(std::mem::replace(first, unsafe { first.cast::<*mut u8>().read() }));
        }
        let double = self.take_free(2 * length)?;
        // SAFETY: The upper half is within the piece, and nobody else gets it.
        unsafe { self.give_back(double.add(length), length) };
        Some(double)
    }

    fn take_new(&mut self, length: usize) -> Option<*mut u8> {
        if self.latest.1 < length {
            while let Some(leftover) = self.latest.1.checked_ilog2().map(|log| 1 << log) {
                let piece = self.take_new(leftover)?;
                // SAFETY: Nobody else gets it.
                unsafe { self.give_back(piece, leftover) };
            }
            // Half a huge page gets small pages, so a small file does not wait for a whole one to be cleared.
            let mapped = if self.latest.0.is_null() { LARGEST_PIECE } else { HUGE_PAGE };
            self.latest = (Some(map(mapped)).filter(|start| !start.is_null())?, mapped);
        }
        self.latest.1 -= length;
        // SAFETY: It is within the mapping.
        Some(unsafe { self.latest.0.add(self.latest.1) })
    }

    /// # Safety
    /// `piece` must be `length` bytes that start at a page, and that nothing refers to any more.
    unsafe fn give_back(&mut self, piece: *mut u8, length: usize) {
        let next = std::mem::replace(&mut self.free[length.ilog2() as usize], piece);
        unsafe { piece.cast::<*mut u8>().write(next) };
    }
}

/// Zeroed memory, or null.
#[cold]
#[expect(unsafe_code)]
fn map(length: usize) -> *mut u8 {
    // SAFETY: The kernel chooses the address, and neither the advice nor a zero changes the contents.
    unsafe {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        let Ok(block) = mmap_anonymous(ptr::null_mut(), length, access, MapFlags::PRIVATE) else {
            return ptr::null_mut();
        };
        if length >= HUGE_PAGE && madvise(block, length, Advice::LinuxHugepage).is_ok() {
            let start = Instant::now();
            block.cast::<u8>().write_volatile(0);
            if start.elapsed() > SLOW_HUGE_PAGE {
                _ = disable_transparent_huge_pages(true);
            }
        }
        block.cast()
    }
}

#[cfg(test)]
mod tests {
    use super::{HUGE_PAGE, SMALLEST_PIECE};

    #[test]
    fn a_vector_keeps_its_contents_across_every_kind_of_block() {
        let mut numbers: Vec<usize> = Vec::new();
        (0..HUGE_PAGE).for_each(|number| numbers.push(number));
        for length in [HUGE_PAGE, HUGE_PAGE / 3, HUGE_PAGE / 9, SMALLEST_PIECE, 100] {
            numbers.truncate(length);
            numbers.shrink_to_fit();
            assert!(numbers.iter().copied().eq(0..length));
        }
    }

    #[test]
    fn pieces_do_not_overlap_and_are_cleared_when_used_again() {
        let lengths = || (1..100u8).map(|fill| (fill, SMALLEST_PIECE * usize::from(fill) + 1));
        let filled: Vec<_> = lengths().map(|(fill, length)| vec![fill; length]).collect();
        assert!(filled.iter().zip(lengths()).all(|(piece, (fill, _))| piece.iter().all(|&byte| byte == fill)));
        drop(filled);
        assert!(lengths().all(|(_, length)| vec![0u8; length].iter().all(|&byte| byte == 0)));
    }
}
