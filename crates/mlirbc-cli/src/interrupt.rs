//! Leaving no unfinished file behind on Ctrl-C.
//!
//! While there is no such file, a signal ends the program at once. Otherwise it is noted, and the next write acts on
//! it. That takes no thread, and nothing is deleted inside a signal handler.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { may_stop: Arc::new(AtomicBool::new(true)), signal: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        // If this fails, the signal keeps its usual effect.
        _ = flag::register_conditional_default(signal, flags.may_stop.clone())
            .and_then(|_| flag::register_usize(signal, flags.signal.clone(), signal as usize));
    }
    flags
});

struct Flags {
    /// Whether [`UNFINISHED`] is empty.
    may_stop: Arc<AtomicBool>,
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
}

/// While this lives, a signal deletes the file.
pub struct Unfinished(PathBuf);

impl Unfinished {
    /// Makes a file that does not exist yet.
    pub fn create(path: &Path) -> io::Result<(fs::File, Self)> {
        let mut paths = unfinished();
        FLAGS.may_stop.store(false, SeqCst);
        let created = fs::File::create_new(path).inspect(|_| paths.push(path.to_owned()));
        FLAGS.may_stop.store(paths.is_empty(), SeqCst);
        Ok((created?, Self(path.to_owned())))
    }

    /// Ends the program as the signal would have, if one has come.
    pub fn stop_if_interrupted() {
        let signal = FLAGS.signal.load(SeqCst);
        if signal != 0 {
            let _no_more = delete_unfinished();
            _ = low_level::emulate_default_handler(signal as _);
        }
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        let mut paths = unfinished();
        paths.retain(|path| *path != self.0);
        FLAGS.may_stop.store(paths.is_empty(), SeqCst);
        drop(paths);
        Self::stop_if_interrupted();
    }
}

/// Deletes the unfinished files. No thread can begin another while the guard lives.
pub fn delete_unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    let paths = unfinished();
    paths.iter().for_each(|path| _ = fs::remove_file(path));
    paths
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}
