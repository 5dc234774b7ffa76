//! The frame of a section, at the top level of a file or nested in another section.

use mlirbc_varint::{Chunks, Cursor, Payload, PushVarint, Result, SectionId};

/// Set in the id byte when an alignment and padding follow the length.
const IS_PADDED: u8 = 0x80;

/// A section of a file.
#[derive(Clone, Copy, Debug)]
pub struct Section<'a> {
    /// What it holds.
    pub id: SectionId,
    /// The file offset of its id byte.
    pub offset: usize,
    /// The alignment that its frame states. A body that is aligned by luck states none.
    pub alignment: Option<u32>,
    /// The length that its frame states. Only in a damaged file is `body` shorter.
    pub len: u64,
    /// The contents.
    pub body: Cursor<'a>,
}

impl<'a> Section<'a> {
    /// Reads a frame and leaves `cursor` at the start of the body.
    // section ::= id-byte length (alignment padding)? body
    pub(crate) fn enter(cursor: &mut Cursor<'a>) -> Result<Self> {
        let offset = cursor.offset();
        let code = cursor.byte()?;
        let id = SectionId(code & !IS_PADDED);
        if id.name().is_none() {
            return Err(cursor.error_at(offset, format!("unknown section {id}")));
        }
        let len = cursor.varint()?;
        let alignment = (code & IS_PADDED != 0).then(|| cursor.alignment()).transpose()?;
        cursor.skip_padding(alignment.unwrap_or(1))?;
        let body = cursor.in_section(id).take(len.min(cursor.remaining() as u64))?;
        Ok(Self { id, offset, alignment, len, body })
    }

    /// Like [`Self::enter`], for a nested section that must have the id `expected`.
    pub(crate) fn enter_nested(cursor: &mut Cursor<'a>, expected: SectionId) -> Result<Self> {
        let section = Self::enter(cursor)?;
        if section.id != expected {
            let message = format!("expected a nested {expected} section, found {}", section.id);
            return Err(cursor.error_at(section.offset, message));
        }
        Ok(section)
    }
}

/// Appends the frame of a section that needs no padding.
pub(crate) fn push_frame(out: &mut Vec<u8>, id: SectionId, len: u64) {
    out.push(id.0);
    out.push_varint(len);
}

/// Appends a section to `file`, with its body at a multiple of `alignment`.
pub(crate) fn push_section<P: Payload>(file: &mut Chunks<P>, id: SectionId, alignment: u32, body: Chunks<P>) {
    let id_at = file.buffer().len();
    push_frame(file.buffer(), id, body.len());
    if !file.len().is_multiple_of(alignment.into()) {
        file.buffer()[id_at] |= IS_PADDED;
        file.buffer().push_varint(alignment.into());
        file.pad_to(alignment);
    }
    file.append(body);
}
