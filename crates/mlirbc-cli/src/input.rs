//! Reading files and standard input.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use memmap2::Mmap;
use mlirbc::Error;
use mlirbc::container::{Chunk, Chunks, Cursor, Payload};

use crate::failure::{Failure, Result};
use crate::{mapped, terminal};

/// Below this size, copying a file costs less than mapping it.
const SMALLEST_MAPPED: u64 = 128 << 10;
/// Small enough to stay in the processor's cache between being read and being written.
const COPY_BUFFER: usize = 256 << 10;

/// The contents of a file that was named on the command line.
pub struct Input {
    pub path: PathBuf,
    pub bytes: Bytes,
    /// The file, if `bytes` is a map of all of it.
    mapped: Option<File>,
}

impl Input {
    /// Reads or maps `path`; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let file = if is_standard_stream(path) { terminal::as_file(io::stdin()) } else { File::open(path) };
        let (bytes, mapped) = file.and_then(contents).map_err(|error| Failure::in_file(display_name(path), error))?;
        Ok(Self { path: path.to_owned(), bytes, mapped })
    }

    /// Bytes that go by the name of the file at `path`.
    pub fn in_memory(path: PathBuf, bytes: Bytes) -> Self {
        Self { path, bytes, mapped: None }
    }

    /// Writes `chunks`, whose payloads lie in this input. They are read from the file, because pages that are touched
    /// through the map would stay in the program's memory.
    pub fn copy(&self, chunks: Chunks<Cursor<'_>>, out: &mut dyn Write) -> io::Result<()> {
        chunks.into_chunks().into_iter().try_for_each(|chunk| match (chunk, self.mapped.as_ref()) {
            (Chunk::Payload(payload), Some(mut file)) => {
                file.seek(SeekFrom::Start(payload.offset() as u64))?;
                io::copy(&mut BufReader::with_capacity(COPY_BUFFER, file.take(payload.size())), out).map(drop)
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

// Where in a file its module is.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Offset {
    /// Read the bytecode that starts at this byte of a larger file
    #[arg(long, value_name = "N")]
    offset: Option<usize>,
}

impl Offset {
    /// Opens `path`, and narrows it to the module if there is an offset.
    pub fn open(&self, path: &Path) -> Result<Input> {
        let mut input = Input::open(path)?;
        if let Some(offset) = self.offset {
            let extent = mlirbc::module_at(&input.bytes, offset).map_err(|error| input.blame(error))?;
            input = Input::in_memory(input.path, input.bytes.slice(extent));
        }
        Ok(input)
    }
}

/// Whether `path` is `-`.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of the input at `path` in messages and locations.
pub fn display_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

fn contents(mut file: File) -> io::Result<(Bytes, Option<File>)> {
    let metadata = file.metadata()?;
    // Standard input may be a file of which someone has already read a part.
    if metadata.is_file() && metadata.len() >= SMALLEST_MAPPED && file.stream_position()? == 0 {
        // SAFETY: The file must not change while it is mapped. This program replaces files instead of writing into
        // them, and the manual asks the same of others.
        #[expect(unsafe_code)]
        return unsafe { Mmap::map(&file) }.map(|map| (mapped::share(map), Some(file)));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((bytes.into(), None))
}
