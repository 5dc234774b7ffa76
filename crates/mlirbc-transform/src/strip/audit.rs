//! Looking through a stripped module for what may still hold a source path.

use mlirbc_container::{Escaped, MAGIC};
use mlirbc_ir::{
    AttrKind, Context, EditError, EditErrorKind, EditResult, Entity, Module, Op, OpRef, ResourceValue, Search, TypeKind,
};

use super::SourcePaths;

pub(super) fn refusal(op: Option<Op>, cause: impl std::fmt::Display) -> EditError {
    EditError { kind: EditErrorKind::Refused, op, message: format!("cannot strip every location: {cause}") }
}

/// The magic number of bytecode, raw and in base64. A nested module has locations of its own.
const NESTED_BYTECODE: [&[u8]; 2] = [&MAGIC, b"TUzvU"];
/// The words that start a location or a path in the text of an attribute, each with the bracket or sign that follows.
const LOCATION_SYNTAX: [(&str, u8); 4] = [("loc", b'('), ("di_file", b'<'), ("includePath", b'='), ("apinotes", b'=')];

pub(super) struct Audit<'a> {
    pub paths: &'a SourcePaths,
}

impl Audit<'_> {
    pub fn check(&self, module: &Module) -> EditResult {
        let ctx = &module.ctx;
        let mut search = Search::new(|ctx: &Context, entity| self.own_obstacle(ctx, entity).is_some());
        let mut obstacle_in = |entity| self.own_obstacle(ctx, search.first(ctx, [entity])?);
        for op in module.walk() {
            if let Some(obstacle) = Self::obstacle_in_op(op, &mut obstacle_in) {
                return Err(refusal(Some(op.id), obstacle));
            }
        }
        for entry in module.external_resources.iter().flat_map(|group| &group.entries) {
            if let Some(ResourceValue::String(value)) = entry.value
                && let Some(obstacle) = self.obstacle_in_string(&ctx[value])
            {
                let key = Escaped(&ctx[entry.key]);
                return Err(refusal(None, format_args!("the external resource `{key}` holds {obstacle}")));
            }
        }
        Ok(())
    }

    fn obstacle_in_op(op: OpRef<'_>, obstacle_in: &mut impl FnMut(Entity) -> Option<String>) -> Option<String> {
        let (name, ctx) = (Escaped(op.name()), op.ctx);
        for entry in op.properties().iter().chain(op.attributes()) {
            if let Some(obstacle) = obstacle_in(entry.value.into()) {
                return Some(format!("`{}` of `{name}` holds {obstacle}", Escaped(&ctx[entry.name])));
            }
        }
        if let Some(obstacle) = op.body.properties(op.id).and_then(|properties| obstacle_in(properties.into())) {
            return Some(format!("the properties of `{name}` hold {obstacle}"));
        }
        if let Some(obstacle) = obstacle_in(op.body.attributes(op.id).into()) {
            return Some(format!("the names of the attributes of `{name}` hold {obstacle}"));
        }
        let mut values = op.results().iter().chain(op.body.block_arguments(op.id));
        let obstacle = values.find_map(|value| obstacle_in(op.body.value_type(value).into()))?;
        Some(format!("a type in `{name}` holds {obstacle}"))
    }

    fn own_obstacle(&self, ctx: &Context, entity: Entity) -> Option<String> {
        let undecoded = |dialect| Some(format!("bytes that only the dialect `{}` can decode", Escaped(&ctx[dialect])));
        match entity {
            Entity::Type(ty) => match ctx[ty] {
                TypeKind::Undecoded { dialect, .. } => undecoded(dialect),
                TypeKind::Verbatim { dialect, body } => self.obstacle_in_verbatim(&ctx[dialect], &ctx[body]),
                _ => None,
            },
            Entity::Attr(attr) => match ctx[attr] {
                AttrKind::Undecoded { dialect, .. } => undecoded(dialect),
                AttrKind::Verbatim { dialect, body, .. } => self.obstacle_in_verbatim(&ctx[dialect], &ctx[body]),
                AttrKind::String(value) | AttrKind::TypedString { value, .. } => self.obstacle_in_string(&ctx[value]),
                AttrKind::SymbolRef { root, .. } => self.obstacle_in_string(&ctx[root]),
                AttrKind::Dictionary(entries) => {
                    ctx[entries].iter().find_map(|entry| self.obstacle_in_string(&ctx[entry.name]))
                }
                AttrKind::DenseResource { resource, .. } => self.obstacle_in_string(&ctx[ctx[resource].key]),
                AttrKind::DenseStrings { strings, .. } => {
                    ctx[strings].iter().find_map(|&string| self.obstacle_in_string(&ctx[string]))
                }
                _ => None,
            },
        }
    }

    fn obstacle_in_verbatim(&self, dialect: &[u8], text: &[u8]) -> Option<String> {
        if LOCATION_SYNTAX.into_iter().any(|(word, sign)| has_construct(text, word, sign)) {
            return Some(format!("a location in text of the dialect `{}`, which no table describes", Escaped(dialect)));
        }
        self.obstacle_in_string(text)
    }

    fn obstacle_in_string(&self, string: &[u8]) -> Option<String> {
        if NESTED_BYTECODE.iter().any(|magic| memchr::memmem::find(string, magic).is_some()) {
            return Some("a string of nested bytecode, which has locations of its own".to_owned());
        }
        Some(format!("a string with the source path \"{}\"", Escaped(&self.paths.find_in_text(string)?)))
    }
}

/// Whether text has `word` and then `sign`, with any white space or a comment between. `loc(unknown)` does not count.
fn has_construct(text: &[u8], word: &str, sign: u8) -> bool {
    memchr::memmem::find_iter(text, word).any(|at| {
        let starts_word = !text[..at].last().is_some_and(|&byte| byte == b'_' || byte.is_ascii_alphanumeric());
        let rest = text[at + word.len()..].trim_ascii_start();
        starts_word && (rest.starts_with(b"//") || rest.starts_with(&[sign])) && !rest.starts_with(b"(unknown)")
    })
}
