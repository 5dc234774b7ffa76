//! Huge pages for the few large vectors that hold a module.
//!
//! A page fault for every 4 kB of them takes a quarter of the time of loading one. Allocators that use huge pages for
//! everything double the peak memory, since they grow a vector by copying it, and they slow down small files.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;

use rustix::mm::{Advice, MapFlags, MremapFlags, ProtFlags, madvise, mmap_anonymous, mremap, munmap};

const HUGE_PAGE: usize = 2 << 20;
/// No page is smaller, so a mapping has this alignment at least.
const SMALL_PAGE: usize = 4 << 10;

/// Gives each large allocation a mapping of its own, and leaves the rest to the system's allocator.
struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// The length of the mapping for an allocation, if it gets one.
#[inline]
fn mapped_length(size: usize, align: usize) -> Option<usize> {
    (size >= HUGE_PAGE / 2 && align <= SMALL_PAGE).then(|| size.next_multiple_of(HUGE_PAGE))
}

// SAFETY: Whether a block is a mapping follows from its layout alone, which the caller must give again unchanged. So
// each block is resized and freed by what made it. A mapping is at least as long and as aligned as its layout asks.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match mapped_length(layout.size(), layout.align()) {
            None => unsafe { System.alloc(layout) },
            Some(length) => map(length),
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match mapped_length(layout.size(), layout.align()) {
            None => unsafe { System.alloc_zeroed(layout) },
            Some(length) => map(length),
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match mapped_length(layout.size(), layout.align()) {
            None => unsafe { System.dealloc(block, layout) },
            Some(length) => _ = unsafe { munmap(block.cast(), length) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        match [layout.size(), new_size].map(|size| mapped_length(size, layout.align())) {
            [None, None] => unsafe { System.realloc(block, layout, new_size) },
            [Some(old), Some(new)] => unsafe { mremap(block.cast(), old, new, MremapFlags::MAYMOVE) }
                .map_or(ptr::null_mut(), |new| new.cast()),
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

/// Zeroed memory, or null.
#[cold]
#[expect(unsafe_code)]
fn map(length: usize) -> *mut u8 {
    // SAFETY: The kernel chooses the address, and the advice changes no contents.
    unsafe {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        let Ok(block) = mmap_anonymous(ptr::null_mut(), length, access, MapFlags::PRIVATE) else {
            return ptr::null_mut();
        };
        // Without huge pages the memory works all the same.
        _ = madvise(block, length, Advice::LinuxHugepage);
        block.cast()
    }
}

#[cfg(test)]
mod tests {
    use super::HUGE_PAGE;

    #[test]
    fn a_vector_keeps_its_contents_across_both_kinds_of_block() {
        let mut numbers: Vec<usize> = Vec::new();
        (0..HUGE_PAGE).for_each(|number| numbers.push(number));
        for length in [HUGE_PAGE, HUGE_PAGE / 3, 100] {
            numbers.truncate(length);
            numbers.shrink_to_fit();
            assert!(numbers.iter().copied().eq(0..length));
        }
    }
}
