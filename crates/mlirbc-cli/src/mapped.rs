//! Mapping input into memory, which is the only job in the project that takes `unsafe` code.
#![expect(unsafe_code)]

use std::fs::File;
use std::io;
use std::sync::Arc;

use bytes::Bytes;
use memmap2::Mmap;

struct Shared(Arc<Mmap>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// The bytes of a file. However large it is, only the pages that were read lately stay resident.
pub fn map(file: &File) -> io::Result<Bytes> {
    // SAFETY: The file must not change while it is mapped. This program replaces files instead of writing into them,
    // and the manual asks the same of others. If one does it anyway, what was made from the file is thrown away.
    let map = Arc::new(unsafe { Mmap::map(file) }?);
    #[cfg(unix)]
    {
        unix::fail_on_lost_page();
        unix::keep_trimmed(&map);
    }
    Ok(Bytes::from_owner(Shared(map)))
}

/// Windows lets nobody shorten a mapped file, and trims a process by itself.
#[cfg(unix)]
mod unix {
    use std::sync::{Arc, Once};
    use std::thread;
    use std::time::Duration;

    use memmap2::{Mmap, UncheckedAdvice};
    use signal_hook::consts::SIGBUS;
    use signal_hook::low_level;

    use crate::failure::Failure;
    use crate::{execution, interrupt};

    /// A smaller file may as well stay resident.
    const SMALLEST_TRIMMED: usize = 64 << 20;
    const TRIM_INTERVAL: Duration = Duration::from_millis(5);

    /// Reading a page that the file no longer has raises `SIGBUS`. This makes that an error like any other.
    pub fn fail_on_lost_page() {
        static REGISTERED: Once = Once::new();
        let fail = || {
            let _no_more = interrupt::delete_unfinished();
            let failure = Failure::Message("an input was cut short, or its disk failed, while it was read".into());
            failure.report();
            low_level::exit(failure.exit_code())
        };
        // SAFETY: The signal is raised in the thread that reads the map, at that read. No code reads the map inside
        // the allocator or while it holds a lock that `fail` takes, and `fail` never returns to it.
        REGISTERED.call_once(|| _ = unsafe { low_level::register(SIGBUS, fail) });
    }

    /// Weights are read front to back, so a page that is let go is seldom needed again, and then it is still cached.
    pub fn keep_trimmed(map: &Arc<Mmap>) {
        if map.len() < SMALLEST_TRIMMED {
            return;
        }
        let map = Arc::downgrade(map);
        // Without the thread the file is read all the same.
        _ = execution::spawn(move || {
            while let Some(map) = map.upgrade() {
                // SAFETY: The mapping is of a file and read-only, so a dropped page comes back with the same bytes.
                _ = unsafe { map.unchecked_advise(UncheckedAdvice::DontNeed) };
                drop(map);
                thread::sleep(TRIM_INTERVAL);
            }
        });
    }
}
