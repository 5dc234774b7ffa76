//! Files that are neither MLIR text nor MLIR bytecode.

use mlirbc_container::{Container, MAGIC, is_bytecode};

use crate::{Error, Result, Wrapper};

/// Formats that are mistaken for MLIR, by how they start.
const FORMATS: &[(&[u8], &str)] = &[
    (b"\x1F\x8B", "compressed with gzip; unpack it first"),
    (b"\xFD7zXZ", "compressed with xz; unpack it first"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"),
    (b"BZh", "compressed with bzip2; unpack it first"),
    (b"\x04\x22\x4D\x18", "compressed with lz4; unpack it first"),
    (b"PK\x03\x04", "a zip archive, as PyTorch's and IREE's files are; unpack it first"),
    (b"MPKG", "a Mojo package, whose MLIR is compressed with zstd"),
    (b"\x7FTileIR\0", "CUDA Tile IR bytecode, which is not MLIR's bytecode format"),
    (b"BC\xC0\xDE", "LLVM bitcode, not MLIR"),
    (b"\xDE\xC0\x17\x0B", "LLVM bitcode, not MLIR"),
    (b"; ModuleID", "LLVM IR, not MLIR"),
    (b"HloModule", "XLA's HLO text, not MLIR"),
    (b"\x03\x02\x23\x07", "a SPIR-V binary, not MLIR"),
    (b"\0asm", "WebAssembly, not MLIR"),
    (b"\x7FELF", "an ELF program or library, not MLIR"),
    (b"GGUF", "a GGUF model, not MLIR"),
    (b"\x93NUMPY", "a NumPy array, not MLIR"),
    (b"<!DOCTYPE", "a web page, not MLIR; download the raw file"),
    (b"<!doctype", "a web page, not MLIR; download the raw file"),
    (b"version https://git-lfs", "a Git LFS pointer; fetch its contents with `git lfs pull`"),
    (b"ML\xEF\xBF\xBDR", "bytecode that a text tool has re-encoded; it cannot be recovered"),
    (b"ML\xC3\xAFR", "bytecode that was read as Latin-1 and saved as UTF-8; copy it as binary"),
    (b"b'", PYTHON_BYTES),
    (b"b\"", PYTHON_BYTES),
    (b"bytearray(b", PYTHON_BYTES),
    (b"TUzvU", "bytecode in base64; decode it first"),
    (b"4d4cef52", "bytecode in hex; decode it first"),
    (b"4D4CEF52", "bytecode in hex; decode it first"),
];

const PYTHON_BYTES: &str = "bytes as Python prints them; write the bytes themselves, to a file opened with \"wb\"";

/// Refuses what the parser would take for an empty module, since NULs are white space to it.
pub(crate) fn refuse_false_blank(bytes: &[u8]) -> Result<()> {
    let what = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "UTF-32 text; save it as UTF-8",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..]
            if Wrapper::search(bytes).is_none() =>
        {
            "UTF-16 text; save it as UTF-8"
        }
        [0, ..] if bytes.iter().all(|&byte| byte == 0) => "nothing but zero bytes, as after a crash or a failed copy",
        _ => return Ok(()),
    };
    Err(Error::OtherFormat(what))
}

/// The error for a file that could not be read, if the reason is that it is no MLIR at all.
pub(crate) fn explain(bytes: &[u8]) -> Option<Error> {
    let named = || FORMATS.iter().find(|(start, _)| bytes.starts_with(start)).map(|&(_, what)| what);
    let what = || match bytes {
        [_, _, _, _, b'T', b'F', b'L', b'3', ..] => Some("a TensorFlow Lite model, not MLIR"),
        [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Some("a safetensors file, not MLIR"),
        [b'M', b'L', 0xEF] => Some("bytecode that is cut short"),
        _ if !starts_as_text(bytes) && head(bytes).contains(&0) => Some("binary, but not MLIR bytecode"),
        _ => None,
    };
    Wrapper::search(bytes).map(Error::Wrapped).or_else(|| named().or_else(what).map(Error::OtherFormat))
}

/// Enough to tell text from binary, up to any bytecode that follows.
fn head(bytes: &[u8]) -> &[u8] {
    let head = &bytes[..bytes.len().min(256)];
    &head[..memchr::memmem::find(head, &MAGIC).unwrap_or(head.len())]
}

/// Whether a file starts without the control characters that the header of any binary format has.
pub(crate) fn starts_as_text(bytes: &[u8]) -> bool {
    head(bytes).iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
}

/// Frames a file that has to be bytecode. If it is something else, the error says what.
pub fn require_bytecode(bytes: &[u8]) -> Result<Container<'_>> {
    if !is_bytecode(bytes) {
        refuse_false_blank(bytes)?;
        explain(bytes).map_or(Ok(()), Err)?;
    }
    Ok(Container::read(bytes)?)
}
