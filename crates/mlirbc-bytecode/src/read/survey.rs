//! What a file holds, found without decoding it.

use hashbrown::HashSet;
use mlirbc_builtin::Codes;
use mlirbc_container::{EntryKind, Event, Result, Tables};

use super::header::StoredHeader;

/// Each combination of a `wanted` op name, a property blob and a dictionary, where it first occurs.
pub(crate) fn distinct_headers(tables: &Tables<'_>, wanted: impl Fn(u32) -> bool) -> Result<Vec<StoredHeader>> {
    let (mut seen, mut headers) = (HashSet::new(), Vec::new());
    let mut walk = tables.walk();
    while let Some((range, event)) = walk.next_event()? {
        if let Event::Op(op) = event
            && wanted(op.name)
            && let header = StoredHeader::of(&op, range.start)
            && seen.insert(header.key())
        {
            headers.push(header);
        }
    }
    Ok(headers)
}

/// The dialect and the code of each native entry of the `wanted` dialects.
pub(crate) fn native_codes<'a>(
    tables: &Tables<'a>,
    kind: EntryKind,
    wanted: impl Fn(&[u8]) -> bool,
) -> impl Iterator<Item = (&'a [u8], u64)> {
    tables.entries(kind).iter().filter(|entry| entry.is_native).filter_map(move |mut entry| {
        let dialect = tables.names.dialects[entry.dialect as usize].name.bytes();
        wanted(dialect).then(|| Some((dialect, entry.body.varint().ok()?)))?
    })
}

/// The codes of the builtin attributes and types that a file has.
pub(crate) fn builtin_codes(tables: &Tables<'_>) -> Codes {
    let codes = |kind| native_codes(tables, kind, |dialect| dialect == b"builtin").map(|(_, code)| code);
    Codes::new(codes(EntryKind::Attribute), codes(EntryKind::Type))
}
