//! Keeping a large mapped file from filling the process's memory.

use std::sync::Arc;

use bytes::Bytes;
use memmap2::Mmap;

/// A smaller file may as well stay resident.
#[cfg(unix)]
const SMALLEST_TRIMMED: usize = 64 << 20;

struct Shared(Arc<Mmap>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// The bytes of a mapped file. However large it is, only the pages that were read lately stay resident.
pub fn share(map: Mmap) -> Bytes {
    let map = Arc::new(map);
    #[cfg(unix)]
    if map.len() >= SMALLEST_TRIMMED {
        let map = Arc::downgrade(&map);
        // Without the thread the file is read all the same.
        _ = std::thread::Builder::new().spawn(move || trim_while_mapped(&map));
    }
    Bytes::from_owner(Shared(map))
}

/// Weights are read front to back, so a page that is let go is seldom needed again, and then it is still cached.
#[cfg(unix)]
fn trim_while_mapped(map: &std::sync::Weak<Mmap>) {
    const INTERVAL: std::time::Duration = std::time::Duration::from_millis(5);
    loop {
        std::thread::sleep(INTERVAL);
        let Some(map) = map.upgrade() else { return };
        // SAFETY: The mapping is of a file and read-only, so a dropped page comes back with the same bytes.
        #[expect(unsafe_code)]
        let _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }
}
