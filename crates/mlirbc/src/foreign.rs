//! Files that are neither MLIR text nor MLIR bytecode, though they may hold some.

use std::ops::Range;

use mlirbc_container::{Container, MAGIC};

use crate::{Error, Result};

/// How many occurrences of the magic number are tried, so that a file full of them is refused quickly.
const MOST_CANDIDATES: usize = 1024;

/// Refuses what is often mistaken for MLIR, by name.
pub(crate) fn refuse_other_format(bytes: &[u8]) -> Result<()> {
    let what = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "UTF-32 text; save it as UTF-8",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..]
            if first_module(bytes).is_none() =>
        {
            "UTF-16 text; save it as UTF-8"
        }
        [0x1F, 0x8B, ..] => "compressed with gzip; unpack it first",
        [0xFD, b'7', b'z', b'X', b'Z', ..] => "compressed with xz; unpack it first",
        [0x28, 0xB5, 0x2F, 0xFD, ..] => "compressed with zstd; unpack it first",
        [b'B', b'C', 0xC0, 0xDE, ..] => "LLVM bitcode, not MLIR",
        [b'M', b'L', 0xEF, 0xBF, 0xBD, b'R', ..] => "bytecode that a text tool has re-encoded; it cannot be recovered",
        _ if bytes.starts_with(b"version https://git-lfs") => {
            "a Git LFS pointer; fetch its contents with `git lfs pull`"
        }
        _ => return Ok(()),
    };
    Err(Error::OtherFormat(what))
}

/// The error for a file that could not be read, if the reason is that it only wraps a module.
pub(crate) fn explain_wrapper(bytes: &[u8]) -> Option<Error> {
    first_module(bytes).map(|offset| Error::Wrapped { offset })
}

/// Frames a file that has to be bytecode. If it is something else, the error says what.
pub fn require_bytecode(bytes: &[u8]) -> Result<Container<'_>> {
    refuse_other_format(bytes)?;
    Container::read(bytes)
        .map_err(|error| explain_wrapper(bytes).filter(|_| !bytes.starts_with(&MAGIC)).unwrap_or(error.into()))
}

fn first_module(bytes: &[u8]) -> Option<usize> {
    memchr::memmem::find_iter(bytes, &MAGIC).take(MOST_CANDIDATES).find(|&offset| module_at(bytes, offset).is_ok())
}

/// The extent of the bytecode that starts at `offset` of a larger file, such as a serialized `jax.export`.
pub fn module_at(bytes: &[u8], offset: usize) -> Result<Range<usize>> {
    let rest = bytes.get(offset..).filter(|rest| rest.starts_with(&MAGIC));
    let rest = rest.ok_or_else(|| Error::Refused(format!("no bytecode starts at offset {offset}")))?;
    let (container, Some(damage)) = Container::salvage(rest)? else { return Ok(offset..bytes.len()) };
    // Bytecode does not say where it ends, and what follows it may look like one more section.
    let mut ends = container.sections.iter().rev().map(|section| section.body.range().end);
    let end = ends.find(|&end| Container::read(&rest[..end]).is_ok_and(|whole| whole.tables().is_ok()));
    Ok(offset..offset + end.ok_or(damage)?)
}
