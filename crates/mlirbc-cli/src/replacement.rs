//! Replacing a file in one step.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;

use crate::interrupt::Unfinished;

/// A hidden file beside the target. Dropping it deletes it.
pub struct Replacement {
    file: Arc<File>,
    temporary: TempPath,
    target: PathBuf,
    /// Last, so that it is dropped when the file is gone.
    _unfinished: Unfinished,
}

impl Replacement {
    /// Begins a file that has the owner and the permissions of the `old` one.
    pub fn begin(target: PathBuf, old: Option<&Metadata>) -> io::Result<Self> {
        let made = tempfile::Builder::new().prefix(".mlirbc-").make_in(folder_of(&target), Unfinished::create)?;
        let ((file, _unfinished), temporary) = made.into_parts();
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away. Others can still keep its group, if they are in it.
                _ = fchown(&file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&file, None, Some(old.gid())));
            }
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file: Arc::new(file), temporary, target, _unfinished })
    }

    pub fn writer(&self) -> impl Write + Send + use<> {
        Interruptible(self.file.clone())
    }

    /// Waits until the contents are on the disk, so that a power cut leaves the old file or the new.
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }

    /// Gives the file the target's name.
    pub fn commit(self) -> io::Result<()> {
        Unfinished::stop_if_interrupted();
        Ok(self.temporary.persist(&self.target)?)
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

struct Interruptible(Arc<File>);

impl Write for Interruptible {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Unfinished::stop_if_interrupted();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
