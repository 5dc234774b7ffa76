//! Looking through a stripped module for what may still hold a source path.

use aho_corasick::AhoCorasick;
use mlirbc_container::{Escaped, MAGIC};
use mlirbc_ir::{
    AttrKind, Context, EditError, EditErrorKind, EditResult, Entity, IdMap, Module, Op, OpRef, ResourceValue, Search,
    Str, TypeKind,
};

fn refusal(op: Option<Op>, cause: impl std::fmt::Display) -> EditError {
    EditError { kind: EditErrorKind::Refused, op, message: format!("cannot strip every location: {cause}") }
}

pub(super) struct Audit {
    /// The paths that the locations held, and the starts of nested bytecode, which has locations of its own.
    patterns: AhoCorasick,
}

impl Audit {
    /// The magic number, raw and in base64.
    const NESTED_BYTECODE: [&[u8]; 2] = [&MAGIC, b"TUzvU"];

    /// An audit for the paths that a context holds before it is stripped.
    pub fn new(ctx: &Context) -> EditResult<Self> {
        let mut is_listed = IdMap::<Str, bool>::default();
        let files = ctx.attrs().filter_map(|attr| match ctx[attr] {
            AttrKind::FileLocation { file, .. } | AttrKind::FileRange { file, .. } => Some(file),
            _ => None,
        });
        let files = files.filter(|&file| !std::mem::replace(&mut is_listed[file], true)).map(|file| &ctx[file]);
        // A name with no folder, such as `-`, would be found in many an innocent string.
        let paths = files.filter(|file| file.len() > 1 && memchr::memchr2(b'/', b'\\', file).is_some());
        let patterns = AhoCorasick::new(Self::NESTED_BYTECODE.into_iter().chain(paths))
            .map_err(|error| refusal(None, format!("too many source paths to search for: {error}")))?;
        Ok(Self { patterns })
    }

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
                AttrKind::DenseStrings { strings, .. } => {
                    ctx[strings].iter().find_map(|&string| self.obstacle_in_string(&ctx[string]))
                }
                _ => None,
            },
        }
    }

    fn obstacle_in_verbatim(&self, dialect: &[u8], text: &[u8]) -> Option<String> {
        let starts_word =
            |at: usize| !text[..at].last().is_some_and(|&byte| byte == b'_' || byte.is_ascii_alphanumeric());
        let find = |word: &'static str| memchr::memmem::find_iter(text, word).filter(|&at| starts_word(at));
        if find("loc(").any(|at| !text[at..].starts_with(b"loc(unknown)")) || find("di_file<").next().is_some() {
            return Some(format!("a location in text of the dialect `{}`, which no table describes", Escaped(dialect)));
        }
        self.obstacle_in_string(text)
    }

    fn obstacle_in_string(&self, string: &[u8]) -> Option<String> {
        let found = &string[self.patterns.find(string)?.range()];
        Some(if Self::NESTED_BYTECODE.contains(&found) {
            "a string of nested bytecode, which has locations of its own".to_owned()
        } else {
            format!("a string with the source path \"{}\"", Escaped(found))
        })
    }
}
