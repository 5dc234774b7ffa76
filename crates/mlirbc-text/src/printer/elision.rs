//! Leaving out weights: of dense attributes, of resources, and inside what no table describes.

use std::borrow::Cow;
use std::ops::Range;

use mlirbc_ir::{Attr, AttrKind, Context, IdMap, Resource};

use super::PrintOptions;
use crate::brackets::{bracketed_length, string_length};

/// What stands for the literal of dense or sparse elements, as in mlir-opt.
pub(super) const ELIDED_ELEMENTS: &str = "dense_resource<__elided__>";
/// What stands for a hex string.
pub(super) const ELIDED_STRING: &str = "\"__elided__\"";

impl PrintOptions {
    /// The limit for the data that mlir-opt never elides.
    pub(super) fn elide_other_data(&self) -> Option<u64> {
        self.elide.filter(|_| !self.elide_only_attributes)
    }

    /// Whether to leave out a resource or opaque bytes. Data whose type is not known has an element for each byte.
    pub(super) fn elides_data(&self, elements: u64) -> bool {
        self.elide_other_data().is_some_and(|most| elements > most)
    }
}

/// Whether an attribute stores more than `most` elements, in one of its parts if it is sparse.
pub(super) fn stores_more_than(ctx: &Context, attr: Attr, most: u64) -> bool {
    match ctx[attr] {
        AttrKind::Dense { ty, splat, .. } => !splat && ctx.dense_shape(ty).is_none_or(|shape| shape.count > most),
        AttrKind::DenseStrings { strings, .. } => ctx[strings].len() as u64 > most.max(1),
        AttrKind::Sparse { indices, values, .. } => {
            stores_more_than(ctx, indices, most) || stores_more_than(ctx, values, most)
        }
        _ => false,
    }
}

/// The most elements that a `dense_resource` attribute sees in each resource.
pub(super) fn element_counts(ctx: &Context) -> IdMap<Resource, Option<u64>> {
    let mut counts = IdMap::<Resource, Option<u64>>::default();
    for attr in ctx.attrs() {
        if let AttrKind::DenseResource { ty, resource } = ctx[attr] {
            counts[resource] = counts[resource].max(ctx.element_count(ty));
        }
    }
    counts
}

/// Verbatim text without its literals of more than `most` elements, and its hex strings of more than `most` bytes.
pub(super) fn without_weights(text: &[u8], most: u64) -> Cow<'_, [u8]> {
    let (mut kept, mut copied, mut at) = (Vec::new(), 0, 0);
    while let Some((span, replacement)) = next_literal(text, at, most) {
        if let Some(replacement) = replacement {
            kept.extend_from_slice(&text[copied..span.start]);
            kept.extend_from_slice(replacement.as_bytes());
            copied = span.end;
        }
        at = span.end;
    }
    if copied == 0 { text.into() } else { [&kept, &text[copied..]].concat().into() }
}

/// The next string or elements literal from `start` on, and what replaces it if it is too large.
fn next_literal(text: &[u8], start: usize, most: u64) -> Option<(Range<usize>, Option<&'static str>)> {
    let mut at = start;
    loop {
        at += memchr::memchr2(b'"', b'<', &text[at..])?;
        if text[at] == b'"' {
            let length = string_length(&text[at..]).ok()?;
            let is_large = text[at..].starts_with(b"\"0x") && (length as u64 - 4) / 2 > most;
            return Some((at..at + length, is_large.then_some(ELIDED_STRING)));
        }
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_$.#!@".contains(byte);
        let word = at - text[start..at].iter().rev().take_while(is_in_name).count();
        if matches!(&text[word..at], b"dense" | b"sparse") {
            let end = at + bracketed_length(&text[at..])?;
            let is_large = stored_elements(&text[at + 1..end - 1], &text[end..]) > most;
            return Some((word..end, is_large.then_some(ELIDED_ELEMENTS)));
        }
        at += 1;
    }
}

/// How many elements the inside of `dense<...>` spells out. For hex, that takes the type in the text `after` it.
fn stored_elements(literal: &[u8], after: &[u8]) -> u64 {
    match literal.trim_ascii_start() {
        [b'[', ..] if !literal.contains(&b'"') => memchr::memchr_iter(b',', literal).count() as u64 + 1,
        [b'[' | b'"', ..] => {
            let bytes = literal.len().saturating_sub(4) as u64 / 2;
            // Hex may hold one element that stands for all, and eight booleans in a byte.
            element_count(after).map_or(bytes, |count| if count > bytes * 8 { 1 } else { count })
        }
        _ => 1,
    }
}

/// The product of the sizes in the `: tensor<2x3xf32>` that `text` starts with.
fn element_count(text: &[u8]) -> Option<u64> {
    let ty = text.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
    let shape = ty.strip_prefix(b"tensor<").or_else(|| ty.strip_prefix(b"vector<"))?;
    let shape = &shape[..shape.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'x').count()];
    let sizes = shape.split(|&byte| byte == b'x').map_while(|size| str::from_utf8(size).ok()?.parse().ok());
    Some(sizes.fold(1, u64::saturating_mul))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn elided(text: &str) -> String {
        String::from_utf8(without_weights(text.as_bytes(), 2).into_owned()).unwrap()
    }

    #[test]
    fn large_literals_go() {
        assert_eq!(
            elided(r#"w<dense<[1, 2, 3]> : tensor<3xi8>, dense<"0x010203"> : tensor<3xi8>, "0x010203">"#),
            r#"w<dense_resource<__elided__> : tensor<3xi8>, dense_resource<__elided__> : tensor<3xi8>, "__elided__">"#
        );
    }

    #[test]
    fn small_literals_splats_and_other_text_stay() {
        for text in [
            r#"w<dense<"0x0100000002000000"> : tensor<2xi32>, dense<1.0> : tensor<99xf32>, dense<[1, 2]>>"#,
            r#"w<"dense<[1, 2, 3]>", #x.dense<[1, 2, 3]>, condense<[1, 2, 3]>, "0x">"#,
        ] {
            assert_eq!(elided(text), text);
        }
    }
}
