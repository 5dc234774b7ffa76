//! Memory from the kernel, on huge pages unless they turn out to be slow.

use std::ptr;
use std::time::{Duration, Instant};

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous};
use rustix::thread::disable_transparent_huge_pages;

pub const HUGE_PAGE: usize = 2 << 20;

/// A huge page is ready in 0.1 ms, and as much in small ones in 1 ms. One that a virtual machine has handed back to its
/// host takes 7 ms, and so will the next.
const SLOW_HUGE_PAGE: Duration = Duration::from_millis(2);

/// Zeroed memory, or null.
#[cold]
pub fn map(length: usize) -> *mut u8 {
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
