//! An allocator for a program that runs for milliseconds, when most of the cost of memory is in touching it first.
//!
//! Small blocks come from a pool for each thread, vectors pass their pages on to each other as they grow, and a large
//! job gets huge pages. Allocators that use those for everything double the peak memory, and slow down small files.

#![expect(unsafe_code)]

mod pages;
mod pool;

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::mm::{MremapFlags, mremap, munmap};

use self::pages::{HUGE_PAGE, LARGE_BLOCK};
use self::pool::Pool;

/// Every block has this length and alignment at least.
const GRAIN: usize = 16;
const LARGEST_SMALL: usize = 4 << 10;
const LARGEST_PIECE: usize = HUGE_PAGE / 2;
/// How much a thread takes for its small blocks at a time.
const SMALL_REGION: usize = 32 << 10;

type SmallPool = Pool<{ LARGEST_SMALL.ilog2() as usize + 1 }>;

/// A pool on cache lines of its own.
#[repr(align(128))]
struct Apart(Mutex<SmallPool>);

/// Threads take these in turn. The pools outlive them, so a thread leaves nothing behind.
static SMALL_POOLS: [Apart; 16] = [const { Apart(Mutex::new(Pool::EMPTY)) }; 16];
static SHARED_POOL: Mutex<Pool<{ LARGEST_PIECE.ilog2() as usize + 1 }>> = Mutex::new(Pool::EMPTY);

struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

/// Where a block comes from, which follows from its layout alone, and its length there.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Small(usize),
    Shared(usize),
    Mapping(usize),
    System,
}

impl Origin {
    #[inline]
    fn of(size: usize, align: usize) -> Self {
        if align > GRAIN {
            Self::System
        } else if size <= LARGEST_SMALL {
            Self::Small(size.max(GRAIN).next_power_of_two())
        } else if size <= LARGEST_PIECE {
            Self::Shared(size.next_power_of_two())
        } else {
            Self::Mapping(size.next_multiple_of(HUGE_PAGE))
        }
    }
}

// SAFETY: The caller must give a block's layout again unchanged, so each block goes back to the kind of place that made
// it. A piece or a mapping is at least as long and as aligned as its layout asks.
unsafe impl GlobalAlloc for HugePages {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match Origin::of(layout.size(), layout.align()) {
            Origin::Small(length) => take_small(length).unwrap_or_default(),
            Origin::Shared(length) => take_shared(length).unwrap_or_default(),
            Origin::Mapping(length) => pages::map(length),
            Origin::System => unsafe { System.alloc(layout) },
        }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() && !matches!(Origin::of(layout.size(), layout.align()), Origin::Mapping(_)) {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match Origin::of(layout.size(), layout.align()) {
            Origin::Small(length) => unsafe { own_pool().give_back(block, length) },
            Origin::Shared(length) => unsafe { lock(&SHARED_POOL).give_back(block, length) },
            Origin::Mapping(length) => _ = unsafe { munmap(block.cast(), length) },
            Origin::System => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        match [layout.size(), new_size].map(|size| Origin::of(size, layout.align())) {
            [Origin::System, _] => unsafe { System.realloc(block, layout, new_size) },
            [old, new] if old == new => block,
            [Origin::Mapping(old), Origin::Mapping(new)] if (old < LARGE_BLOCK) == (new < LARGE_BLOCK) => {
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

#[inline]
fn lock<T>(pool: &Mutex<T>) -> MutexGuard<'_, T> {
    pool.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
fn own_pool() -> MutexGuard<'static, SmallPool> {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static NUMBER: usize = THREADS.fetch_add(1, Ordering::Relaxed));
    lock(&SMALL_POOLS[NUMBER.with(|&number| number) % SMALL_POOLS.len()].0)
}

#[inline]
fn take_small(length: usize) -> Option<*mut u8> {
    let mut pool = own_pool();
    pool.take(length).or_else(|| refill(&mut pool, length))
}

#[cold]
fn refill(pool: &mut SmallPool, length: usize) -> Option<*mut u8> {
    // Blocks that one thread makes and another frees would otherwise pile up there.
    SMALL_POOLS.iter().filter_map(|other| other.0.try_lock().ok()).for_each(|mut other| pool.fill_from(&mut other));
    pool.take(length).or_else(|| {
        // SAFETY: Nobody else gets the piece.
        unsafe { pool.add_region(take_shared(SMALL_REGION)?, SMALL_REGION) };
        pool.take(length)
    })
}

#[inline(never)]
fn take_shared(length: usize) -> Option<*mut u8> {
    let mut pool = lock(&SHARED_POOL);
    pool.take(length).or_else(|| {
        // Some systems give huge pages unasked. A small file should not wait for one to be cleared.
        let mapped = if pool.has_region() { HUGE_PAGE } else { LARGEST_PIECE };
        let region = Some(pages::map(mapped)).filter(|region| !region.is_null())?;
        // SAFETY: Nobody else gets the mapping.
        unsafe { pool.add_region(region, mapped) };
        pool.take(length)
    })
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::{HUGE_PAGE, LARGEST_SMALL};

    #[test]
    fn a_vector_keeps_its_contents_across_every_kind_of_block() {
        let mut numbers: Vec<usize> = Vec::new();
        (0..HUGE_PAGE).for_each(|number| numbers.push(number));
        for length in [HUGE_PAGE, HUGE_PAGE / 3, HUGE_PAGE / 9, LARGEST_SMALL, 100, 1] {
            numbers.truncate(length);
            numbers.shrink_to_fit();
            assert!(numbers.iter().copied().eq(0..length));
        }
    }

    #[test]
    fn blocks_of_many_threads_do_not_overlap_and_are_cleared_when_used_again() {
        let lengths = || (1..=255u8).map(|fill| (fill, usize::from(fill).pow(3) / 100 + 1));
        let make = move || lengths().map(|(fill, length)| vec![fill; length]).collect::<Vec<_>>();
        let makers: Vec<_> = (0..20).map(|_| thread::spawn(make)).collect();
        for maker in makers {
            let blocks = maker.join().unwrap();
            assert!(blocks.iter().zip(lengths()).all(|(block, (fill, _))| block.iter().all(|&byte| byte == fill)));
        }
        assert!(lengths().all(|(_, length)| vec![0u8; length].iter().all(|&byte| byte == 0)));
    }
}
