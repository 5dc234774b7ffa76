//! The entry point on Linux with glibc, in place of the standard library's.
//!
//! That one reads `/proc` and maps a signal stack for each thread, to report a stack overflow by name. It takes a
//! twentieth of a small job, and recursion here [grows its stack](mlirbc::ir::stack) instead of overflowing it.

use std::process;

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
        // So little comes from the C library that a heap for each thread would not pay for its mapping.
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    crate::main()
}
