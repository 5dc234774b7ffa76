//! Which file name a golden file's source had when it was converted.

use hashbrown::{HashMap, HashSet};
use mlirbc_ir::{AttrKind, Context};

use crate::{Document, Result};

/// No file has this name, so it marks the locations that the parser has made up.
const PROBE: &[u8] = b"\0";

/// What mlirbc and mlir-opt call standard input.
const STANDARD_INPUT: [&[u8]; 2] = [b"<stdin>", b"-"];

type Position = (u32, u32);

/// Which of the files in the locations of `golden` was its source, which is now called `present`.
///
/// Where that is in doubt, `parse` is asked to parse the source under a name. The locations that the text spells out
/// explain themselves, and of the other files the source is the one that has locations where the ops are.
pub(crate) fn find<'c>(
    golden: &'c Context,
    present: &[u8],
    parse: impl FnOnce(&[u8]) -> Result<Document>,
) -> Result<Option<&'c [u8]>> {
    let is_likely = |file: &[u8]| base_name(file) == base_name(present) || STANDARD_INPUT.contains(&file);
    let mut files = file_locations(golden).map(|(file, _)| file);
    let Some(first) = files.next() else { return Ok(None) };
    if is_likely(first) && files.all(|file| file == first) {
        return Ok(Some(first));
    }

    let text = parse(PROBE)?;
    let in_text: HashSet<_> = file_locations(&text.module.ctx).collect();
    let spelled_files: HashSet<_> = in_text.iter().map(|&(file, _)| file).collect();
    let mut hits = HashMap::<_, usize>::new();
    for (file, position) in file_locations(golden).filter(|location| !in_text.contains(location)) {
        *hits.entry(file).or_default() += usize::from(in_text.contains(&(PROBE, position)));
    }
    // Without hits, every op has moved since, and the name must speak for itself.
    let is_plausible = |file: &[u8]| is_likely(file) || (file.ends_with(b".mlir") && !spelled_files.contains(file));
    let candidates = hits.into_iter().filter(|&(file, hits)| hits > 0 || is_plausible(file));
    let rank = |&(file, hits): &(&'c [u8], usize)| (is_plausible(file), hits, is_likely(file), file);
    Ok(candidates.max_by_key(rank).map(|(file, _)| file))
}

fn file_locations(ctx: &Context) -> impl Iterator<Item = (&[u8], Position)> {
    ctx.attrs().filter_map(|attr| match ctx[attr] {
        AttrKind::FileLocation { file, line, column } => Some((&ctx[file], (line, column))),
        _ => None,
    })
}

/// The last part of a path of any system.
pub(crate) fn base_name(path: &[u8]) -> &[u8] {
    path.rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or(path)
}
