//! The entry point on Linux with glibc, in place of the standard library's.
//!
//! That one reads `/proc` and maps a signal stack for each thread, to report a stack overflow by name. It takes a
//! twentieth of a small job, and recursion here [grows its stack](mlirbc::ir::stack) instead of overflowing it.

use std::process;

/// Room that the C library adds each time it grows a heap. By default a second thread asks the kernel page by page.
const HEAP_STEP: libc::c_int = 4 << 20;

#[expect(unsafe_code)]
#[unsafe(export_name = "main")]
extern "C" fn start() -> ! {
    // SAFETY: No other thread runs yet, and the path is a C string.
    unsafe {
        // A file must not take the place of a standard stream that is closed. `open` gives the lowest free number.
        for stream in [libc::STDIN_FILENO, libc::STDOUT_FILENO, libc::STDERR_FILENO] {
            if libc::fcntl(stream, libc::F_GETFD) < 0 && libc::open(c"/dev/null".as_ptr(), libc::O_RDWR) < 0 {
                process::abort();
            }
        }
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::mallopt(libc::M_TOP_PAD, HEAP_STEP);
    }
    crate::main()
}
