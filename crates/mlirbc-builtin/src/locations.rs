//! Locations.

use mlirbc_ir::{Attr, AttrKind, Context, Str};
use mlirbc_varint::{Cursor, Result};

use crate::attribute_codes as code;
use crate::{Encodings, Fields, Sink, Source};

#[inline]
pub(crate) fn encode<S: Sink>(ctx: &Context, encodings: Encodings, location: AttrKind, sink: &mut S) {
    match location {
        AttrKind::FileRange { file, line, column, end_line, end_column, .. } if !encodings.no_file_ranges => {
            sink.varint(code::FILE_RANGE);
            sink.attr(ctx.string_attr(file));
            // MLIR also takes the form of one number for `line:0 to :end`, and so loses that end.
            let numbers: &[u32] = match (line == end_line, column == end_column) {
                (true, true) if line == 0 && column == 0 => &[],
                (true, true) if column == 0 => &[line],
                (true, true) => &[line, column],
                (true, false) => &[line, column, end_column],
                (false, _) => &[line, column, end_line, end_column],
            };
            sink.list(numbers, |sink, number| sink.varint(number.into()));
        }
        AttrKind::FileLocation { file, line, column } | AttrKind::FileRange { file, line, column, .. } => {
            sink.varint(code::FILE_LOCATION);
            sink.attr(ctx.string_attr(file));
            sink.varint(line.into());
            sink.varint(column.into());
        }
        AttrKind::NameLocation { name, child } => {
            sink.varint(code::NAME_LOCATION);
            sink.attr(ctx.string_attr(name));
            sink.attr(child);
        }
        AttrKind::CallSiteLocation { callee, caller } => {
            sink.varint(code::CALL_SITE);
            sink.attr(callee);
            sink.attr(caller);
        }
        AttrKind::FusedLocation { locations, metadata } => {
            sink.varint(if metadata.is_some() { code::FUSED_WITH_METADATA } else { code::FUSED });
            sink.list(&ctx[locations], S::attr);
            if let Some(metadata) = metadata {
                sink.attr(metadata);
            }
        }
        _ => sink.varint(code::UNKNOWN_LOCATION),
    }
}

#[inline]
pub(crate) fn decode<S: Source>(code: u64, fields: &mut Fields<'_, S>) -> Result<Attr> {
    let kind = match code {
        code::FILE_LOCATION => {
            let (file, line, column) = (fields.name()?, fields.varint32()?, fields.varint32()?);
            return Ok(fields.ctx().new_file_location(file, line, column));
        }
        code::FILE_RANGE => decode_range(fields.name()?, fields)?,
        code::NAME_LOCATION => AttrKind::NameLocation { name: fields.name()?, child: location(fields)? },
        code::CALL_SITE => AttrKind::CallSiteLocation { callee: location(fields)?, caller: location(fields)? },
        code::FUSED => {
            let (start, members) = (fields.cursor, fields.items(location)?);
            return fields.ctx().fused_location(&members, None).map_err(|limit| start.error(limit.to_string()));
        }
        // MLIR takes these members as they are, so an unknown one among them stays.
        code::FUSED_WITH_METADATA => {
            AttrKind::FusedLocation { locations: fields.list(location)?, metadata: Some(fields.attr()?) }
        }
        _ => AttrKind::UnknownLocation,
    };
    Ok(fields.ctx().attr(kind))
}

/// The index of the file's name, the line and the column, if a builtin entry is just those.
///
/// Most entries of a large file are, so a reader does well to try this before [`decode_attribute`](crate::decode_attribute).
#[inline]
pub fn as_file_location(mut body: Cursor<'_>) -> Option<(usize, u32, u32)> {
    let mut field = || u32::try_from(body.varint().ok()?).ok();
    field().filter(|&code| u64::from(code) == code::FILE_LOCATION)?;
    let place = (field()? as usize, field()?, field()?);
    body.is_empty().then_some(place)
}

fn decode_range<S: Source>(file: Str, fields: &mut Fields<'_, S>) -> Result<AttrKind> {
    let start = fields.cursor;
    let numbers = fields.items(Fields::varint32)?;
    let [line, column, end_line, end_column] = match *numbers {
        [] => [0; 4],
        [line] => [line, 0, line, 0],
        [line, column] => return Ok(AttrKind::FileLocation { file, line, column }),
        [line, column, end_column] => [line, column, line, end_column],
        [line, column, end_line, end_column] => [line, column, end_line, end_column],
        _ => return Err(start.error("a file range has more than four numbers")),
    };
    Ok(AttrKind::FileRange { file, line, column, end_line, end_column, spelled: numbers.len() as u8 })
}

/// Whether an attribute may stand where a location must. A dialect can define locations of its own.
#[inline]
pub fn may_be_location(kind: AttrKind) -> bool {
    kind.is_location()
        || matches!(kind, AttrKind::Dialect { .. } | AttrKind::Verbatim { .. } | AttrKind::Undecoded { .. })
}

fn location<S: Source>(fields: &mut Fields<'_, S>) -> Result<Attr> {
    let start = fields.cursor;
    let attr = fields.attr()?;
    if may_be_location(fields.ctx()[attr]) { Ok(attr) } else { Err(start.error("expected a location")) }
}
