//! Memory from the kernel, on huge pages once a job is large, unless they turn out to be slow.

use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous};
use rustix::thread::disable_transparent_huge_pages;

pub const HUGE_PAGE: usize = 2 << 20;

/// A huge page is ready in 0.1 ms, and as much in small ones in 1 ms. One that a virtual machine has handed back to its
/// host takes 7 ms, and so will the next.
const SLOW_HUGE_PAGE: Duration = Duration::from_millis(2);
/// A job with no block this long is over so soon that one slow page would cost more than all the quick ones save.
pub const LARGE_BLOCK: usize = 8 << 20;

/// Zeroed memory, or null.
#[cold]
pub fn map(length: usize) -> *mut u8 {
    static IS_LARGE_JOB: AtomicBool = AtomicBool::new(false);
    IS_LARGE_JOB.fetch_or(length >= LARGE_BLOCK, Ordering::Relaxed);
    // SAFETY: The kernel chooses the address, and neither the advice nor a zero changes the contents.
    unsafe {
        let access = ProtFlags::READ | ProtFlags::WRITE;
        let Ok(block) = mmap_anonymous(ptr::null_mut(), length, access, MapFlags::PRIVATE) else {
            return ptr::null_mut();
        };
        if IS_LARGE_JOB.load(Ordering::Relaxed) && madvise(block, length, Advice::LinuxHugepage).is_ok() {
            let start = Instant::now();
            block.cast::<u8>().write_volatile(0);
            if start.elapsed() > SLOW_HUGE_PAGE {
                _ = disable_transparent_huge_pages(true);
            }
        }
        block.cast()
    }
}
