//! The one encoder of attributes and types, which both counting and emitting run.

use std::borrow::Cow;

use hashbrown::HashMap;
use mlirbc_builtin::{Encodings, Sink, encode_attribute, encode_type};
use mlirbc_ir::{AttrKind, Context, Entity, Str, TypeKind};
use mlirbc_tables::Kind;
use mlirbc_text::{EntryParser, Grammar};

use super::{Result, Target, WriteError};
use crate::native::Codec;

/// The codecs of dialects' attributes and types by full name. `None` is for one that is stored as text.
type Codecs = HashMap<(Kind, Str), Option<Codec>>;

pub(super) struct EntryEncoder<'a> {
    pub ctx: &'a Context,
    pub builtin: Encodings,
    pub codecs: Codecs,
}

impl EntryEncoder<'_> {
    /// Puts an entry's native form into `sink`. Gives `false`, and puts nothing, if it has none.
    #[inline]
    pub fn encode(&self, entity: Entity, sink: &mut impl Sink) -> bool {
        let ctx = self.ctx;
        let (kind, name, parameters) = match entity {
            Entity::Attr(attr) => match ctx[attr] {
                AttrKind::Dialect { name, parameters, ty: None } => (Kind::Attribute, name, parameters),
                _ => return encode_attribute(ctx, self.builtin, attr, sink),
            },
            Entity::Type(ty) => match ctx[ty] {
                TypeKind::Dialect { name, parameters } => (Kind::Type, name, parameters),
                _ => return encode_type(ctx, self.builtin, ty, sink),
            },
        };
        let codec = self.codecs.get(&(kind, name)).and_then(Option::as_ref);
        codec.is_some_and(|codec| codec.encode(ctx, self.builtin, &ctx[parameters], sink))
    }
}

/// Finds the codec of every dialect attribute and type in `ctx`, which gains their parameters' defaults.
pub(super) fn bind_codecs(grammar: &Grammar, target: &Target<'_>, ctx: &mut Cow<'_, Context>) -> Result<Codecs> {
    let mut parser = EntryParser::new(grammar);
    let mut codecs = Codecs::new();
    // A default may be a dialect attribute itself, so this goes on until it adds nothing.
    let mut seen = (0, 0);
    while seen != (ctx.attrs().len(), ctx.types().len()) {
        let attrs = ctx.attrs().skip(seen.0).filter_map(|attr| match ctx[attr] {
            AttrKind::Dialect { name, .. } => Some((Kind::Attribute, name)),
            _ => None,
        });
        let types = ctx.types().skip(seen.1).filter_map(|ty| match ctx[ty] {
            TypeKind::Dialect { name, .. } => Some((Kind::Type, name)),
            _ => None,
        });
        let names: Vec<(Kind, Str)> = attrs.chain(types).collect();
        seen = (ctx.attrs().len(), ctx.types().len());
        for key @ (kind, name) in names {
            if codecs.contains_key(&key) {
                continue;
            }
            let def = grammar
                .profile
                .entity(kind, &ctx[name])
                .filter(|def| !def.encodings.is_empty() && target.may_be_native(kind, &ctx[name]));
            let codec = def.map(|def| match Codec::find(&def, grammar, ctx) {
                Some(codec) => Ok(codec),
                None => Codec::bind(def, &mut parser, ctx.to_mut()),
            });
            let faulty =
                |error| WriteError::new(format!("a default in the table of '{}' is faulty: {error}", ctx.lossy(name)));
            codecs.insert(key, codec.transpose().map_err(faulty)?);
        }
    }
    Ok(codecs)
}
