//! Files that hold several modules, with a marker between them.

use bytes::Bytes;
use mlirbc_container::is_bytecode;

/// The line between the parts of a file that holds several modules.
pub const SPLIT_MARKER: &str = "// -----";

/// One module's share of a file. It knows its first line, so that nothing need count from the start of the file.
#[derive(Clone, Debug)]
pub struct Part {
    /// From the start of the part's first line, which the marker is on, to the end of the part.
    pub(crate) lines: Bytes,
    /// Where in `lines` the part starts.
    pub(crate) start: usize,
    /// How many lines of the file precede `lines`.
    pub(crate) lines_before: usize,
}

impl Part {
    /// All of a file.
    pub fn whole(input: Bytes) -> Self {
        Self { lines: input, start: 0, lines_before: 0 }
    }

    /// The text or the bytecode.
    pub fn bytes(&self) -> &[u8] {
        &self.lines[self.start..]
    }
}

/// The parts of `input` between occurrences of `marker`, as a rule [`SPLIT_MARKER`]. An empty marker splits nothing.
pub fn split(input: &Bytes, marker: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let (mut start, mut line_start, mut lines_before) = (0, 0, 0);
    let mut markers = memchr::memmem::find_iter(input, marker).filter(|_| !marker.is_empty());
    loop {
        let end = markers.find(|&end| end >= start);
        let lines = input.slice(line_start..end.unwrap_or(input.len()));
        parts.push(Part { lines, start: start - line_start, lines_before });
        let Some(end) = end else { return parts };
        let mut next = end + marker.len();
        // Bytecode must start its part, and is written on the line after a marker.
        if input[next..].strip_prefix(b"\n").is_some_and(is_bytecode) {
            next += 1;
        }
        for newline in memchr::memchr_iter(b'\n', &input[start..next]) {
            (line_start, lines_before) = (start + newline + 1, lines_before + 1);
        }
        start = next;
    }
}
