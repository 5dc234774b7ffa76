//! Reading files and standard input.

use std::fs::{File, Metadata};
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use mlirbc::container::{Chunk, Chunks, Cursor, Payload};
use mlirbc::{Error, Wrapper};
use same_file::Handle;

use crate::failure::{Failure, Result};
use crate::{mapped, terminal};

pub const TEXT_EXTENSION: &str = "mlir";
pub const BYTECODE_EXTENSION: &str = "mlirbc";

/// Below this size, copying a file costs less than mapping it.
const SMALLEST_MAPPED: u64 = 128 << 10;
/// Small enough to stay in the processor's cache between being read and being written.
const COPY_BUFFER: usize = 256 << 10;

/// The contents of a file that was named on the command line.
pub struct Input {
    pub path: PathBuf,
    pub bytes: Bytes,
    file: File,
    /// The file as it was when it was opened.
    metadata: Metadata,
    /// Where in the file `bytes` starts, if it is mapped.
    mapped_at: Option<usize>,
    /// Whether the file holds more than the module that was taken from it.
    is_narrowed: bool,
}

impl Input {
    /// Reads or maps `path`; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(path).map_err(|error| Failure::in_file(display_name(path), error))
    }

    fn read(path: &Path) -> io::Result<Self> {
        let mut file = if is_standard_stream(path) { terminal::as_file(io::stdin()) } else { File::open(path) }?;
        let metadata = file.metadata()?;
        // Standard input may be a file of which someone has already read a part.
        let is_mapped = metadata.is_file() && metadata.len() >= SMALLEST_MAPPED && file.stream_position()? == 0;
        let bytes = if is_mapped {
            mapped::map(&file)?
        } else {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            bytes.into()
        };
        Ok(Self { path: path.to_owned(), bytes, file, metadata, mapped_at: is_mapped.then_some(0), is_narrowed: false })
    }

    /// One module of a wrapper.
    pub fn narrowed(self, module: Range<usize>) -> Self {
        let is_narrowed = self.is_narrowed || module.len() < self.bytes.len();
        let mapped_at = self.mapped_at.map(|start| start + module.start);
        Self { bytes: self.bytes.slice(module), mapped_at, is_narrowed, ..self }
    }

    /// Bytes that were made from this file, and go by its name.
    pub fn converted(self, bytes: Bytes) -> Self {
        Self { bytes, mapped_at: None, ..self }
    }

    /// Whether the file is a wrapper, of which this is only one module.
    pub fn is_narrowed(&self) -> bool {
        self.is_narrowed
    }

    /// Whether this was read from `file`, by whatever path or link.
    pub fn is_from(&self, file: &File) -> bool {
        let identity = |file: &File| file.try_clone().and_then(Handle::from_file).ok();
        self.metadata.is_file() && identity(&self.file).is_some_and(|ours| identity(file) == Some(ours))
    }

    /// Refuses if the file holds more than mlirbc could write back.
    pub fn allow_overwriting(&self) -> Result {
        if !self.is_narrowed && Wrapper::find(&self.bytes).is_none() {
            return Ok(());
        }
        let reason = "the file holds more than a module, and writing over it would lose the rest; name another output";
        Err(self.blame(Error::Refused(reason.into())))
    }

    /// Refuses an output that is this file, for a command whose output is no module.
    pub fn refuse_as_output(&self, path: &Path) -> Result {
        // Opening a pipe would wait for its other end.
        if path.is_file() && File::open(path).is_ok_and(|file| self.is_from(&file)) {
            return Err(Failure::Usage(format!("{} is the input, which would be lost", path.display())));
        }
        Ok(())
    }

    /// Fails if another program has written into the file while it was mapped.
    pub fn require_unchanged(&self) -> Result {
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        if self.mapped_at.is_none() || self.file.metadata().is_ok_and(|now| stamp(&now) == stamp(&self.metadata)) {
            return Ok(());
        }
        Err(self.blame(Error::Refused("the file changed while it was read".into())))
    }

    /// Writes `chunks`, whose payloads lie in this input. They are read from the file, because pages that are touched
    /// through the map would stay in the program's memory.
    pub fn copy(&self, chunks: Chunks<Cursor<'_>>, out: &mut dyn Write) -> io::Result<()> {
        chunks.into_chunks().into_iter().try_for_each(|chunk| match (chunk, self.mapped_at) {
            (Chunk::Payload(payload), Some(start)) => {
                let mut file = &self.file;
                file.seek(SeekFrom::Start((start + payload.offset()) as u64))?;
                let copied = io::copy(&mut BufReader::with_capacity(COPY_BUFFER, file.take(payload.size())), out)?;
                if copied == payload.size() { Ok(()) } else { Err(ErrorKind::UnexpectedEof.into()) }
            }
            (chunk, _) => chunk.write_to(out),
        })
    }

    /// The name in messages.
    pub fn name(&self) -> String {
        display_name(&self.path)
    }

    /// Makes `error` a fault of this file, unless it is a failure to write.
    pub fn blame(&self, error: impl Into<Error>) -> Failure {
        match error.into() {
            Error::Io(error) => Failure::Write(error),
            error @ Error::Table(_) => error.into(),
            error => Failure::in_file(self.name(), error),
        }
    }
}

/// Whether `path` is `-`.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `path` ends in `.extension`, in capitals or not.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The name of the input at `path` in messages and locations.
pub fn display_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}
