//! Choosing the profile of text that needs dialects which the default one lacks.

use mlirbc_ir::{Context, DialectEntity, Str};
use mlirbc_text::{Grammar, ParseError, Parsed};

use crate::Dialects;

/// The profiles that such text is tried in, in this order.
const PROFILES: [&str; 3] = ["jax-0.10", "torch-mlir-2026.10", "iree-3.14"];

/// A profile, and what came of parsing in it.
pub(crate) type Attempt = (Grammar, Result<Parsed, ParseError>);

/// The full name of the op, attribute or type that an error is at, and its dialect.
pub(crate) fn name_at<'t>(error: &ParseError, text: &'t [u8]) -> (&'t [u8], &'t [u8]) {
    let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let rest = text.get(error.offset()..).unwrap_or_default();
    let name = rest.split_first().filter(|(sigil, _)| b"#!\"".contains(sigil)).map_or(rest, |(_, name)| name);
    let name = &name[..name.iter().take_while(|byte| is_name_byte(byte)).count()];
    (name, name.split(|&byte| byte == b'.').next().unwrap_or_default())
}

/// If `first` failed at a dialect that its profile lacks, the attempt in the first other profile that has all the text's
/// dialects. Failing that, it is the attempt that came farthest.
pub(crate) fn try_others(
    first: Attempt,
    text: &[u8],
    dialects: &Dialects,
    parse: impl Fn(&Grammar) -> Result<Parsed, ParseError>,
) -> Attempt {
    let Err(error) = &first.1 else { return first };
    let (_, missing) = name_at(error, text);
    if first.0.profile.dialect(missing).is_some() {
        return first;
    }
    let others = PROFILES.iter().filter_map(|name| dialects.grammar(name).ok());
    let others: Vec<_> = others.filter(|other| other.profile.dialect(missing).is_some()).collect();
    let progress = |(_, outcome): &Attempt| outcome.as_ref().map_or_else(ParseError::offset, |_| usize::MAX);
    let mut best = first;
    for (position, grammar) in others.iter().enumerate() {
        let attempt = (grammar.clone(), parse(grammar));
        if let Ok(Parsed { module, .. }) = &attempt.1 {
            let used = dialects_in(&module.ctx);
            let has = |grammar: &Grammar, &dialect: &Str| grammar.profile.dialect(&module.ctx[dialect]).is_some();
            let count = |grammar: &Grammar| used.iter().filter(|dialect| has(grammar, dialect)).count();
            if others[position + 1..].iter().all(|later| count(later) <= count(grammar)) {
                return attempt;
            }
        }
        // At the same place, a profile that has the dialect tells better what is wrong.
        if progress(&attempt) > progress(&best) || (position == 0 && progress(&attempt) == progress(&best)) {
            best = attempt;
        }
    }
    best
}

/// The dialects of ops, and of the attributes and types that were kept as text.
fn dialects_in(ctx: &Context) -> hashbrown::HashSet<Str> {
    let verbatim = ctx.entities().filter_map(|entity| match ctx.dialect_entity(entity)? {
        DialectEntity::Verbatim { dialect, .. } => Some(dialect),
        DialectEntity::Described { .. } => None,
    });
    ctx.op_names().map(|name| ctx.op_dialect(name)).chain(verbatim).collect()
}
