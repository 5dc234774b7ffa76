//! Removing locations and the data of resources.

use std::convert::Infallible;

use aho_corasick::AhoCorasick;
use bytes::Bytes;
use mlirbc_container::{Container, Escaped, MAGIC, Rewrite, is_bytecode};
use mlirbc_ir::{
    Attr, AttrKind, Context, Entity, EntityMap, IdMap, Module, Op, OpRef, ResourceValue, Rewriter, Str, TypeKind,
};

use crate::{Bytecode, Document, Error, LoadOptions, Result, SaveOptions};

/// LLVM's debug info names source files outside of locations, with this attribute.
const DEBUG_FILE: &str = "llvm.di_file";

/// What [`strip`] removes.
#[derive(Clone, Copy, Debug, Default)]
pub struct StripOptions {
    /// See [`Document::strip_locations`].
    pub locations: bool,
    /// See [`Document::strip_resources`].
    pub resources: bool,
}

/// Strips text or bytecode, as `mlirbc strip` does. Bytecode keeps its producer and version, and if it keeps its
/// locations too it is not decoded, so that works on any file.
pub fn strip<'a>(input: &'a Bytes, load: &LoadOptions, what: StripOptions) -> Result<Bytecode<'a>> {
    let (mut load, mut save) = (load.clone(), SaveOptions::default());
    if is_bytecode(input) {
        let container = Container::read(input)?;
        if !what.locations {
            return Ok(Rewrite { producer: None, drop_blobs: what.resources }.apply(&container)?.into());
        }
        load.implicit_module = false;
        (save.producer, save.version) = (Some(container.producer.to_vec()), Some(container.version));
    }
    let mut document = Document::load(input.clone(), &load)?;
    if what.locations {
        document.strip_locations()?;
    }
    if what.resources {
        document.strip_resources();
    }
    document.save(&save)
}

impl Document {
    /// Drops the bytes of all blobs. A dialect's blob keeps its key, and an external one goes altogether.
    pub fn strip_resources(&mut self) {
        let Module { ctx, external_resources, .. } = &mut self.module;
        let is_blob = |value: &Option<ResourceValue>| matches!(value, Some(ResourceValue::Blob { .. }));
        for resource in ctx.resources() {
            if is_blob(&ctx[resource].value) {
                ctx.set_resource_value(resource, None);
            }
        }
        for group in external_resources {
            group.entries.retain(|entry| entry.value.is_some() && !is_blob(&entry.value));
        }
    }

    /// Makes every location unknown, those inside attributes too, and blanks the file names of LLVM debug info.
    ///
    /// Fails, naming the place, if a source path may be left in something that cannot be changed.
    pub fn strip_locations(&mut self) -> Result<()> {
        let mut audit = Audit::new(&self.module.ctx)?;
        let mut eraser = Rewriter::new(|ctx: &mut Context, entity| Ok::<_, Infallible>(erase(ctx, entity)));
        for op in self.module.body.walk(self.module.root).collect::<Vec<_>>() {
            let Ok(()) = eraser.op(&mut self.module, op);
        }
        match audit.find_obstacle(&self.module) {
            None => Ok(()),
            Some((op, obstacle)) => Err(self.refuse(op, format!("cannot strip every location: {obstacle}"))),
        }
    }
}

fn erase(ctx: &mut Context, entity: Entity) -> Entity {
    let Entity::Attr(attr) = entity else { return entity };
    match ctx[attr] {
        kind if kind.is_location() => Attr::UNKNOWN_LOCATION.into(),
        AttrKind::Dialect { name, .. } if ctx[name] == *DEBUG_FILE.as_bytes() => {
            let empty = Some(ctx.string_attr(Str::EMPTY));
            ctx.dialect_attr(DEBUG_FILE, &[empty, empty]).into()
        }
        _ => entity,
    }
}

/// Looks through a stripped module for what may still hold a source path.
struct Audit {
    /// The paths that the locations held, and the starts of nested bytecode, which has locations of its own.
    telltales: AhoCorasick,
    seen: EntityMap<bool>,
}

impl Audit {
    /// The magic number, raw and in base64.
    const NESTED_BYTECODE: [&[u8]; 2] = [&MAGIC, b"TUzvU"];

    fn new(ctx: &Context) -> Result<Self> {
        let mut is_listed = IdMap::<Str, bool>::default();
        let files = ctx.attrs().filter_map(|attr| match ctx[attr] {
            AttrKind::FileLocation { file, .. } | AttrKind::FileRange { file, .. } => Some(file),
            _ => None,
        });
        let files = files.filter(|&file| !std::mem::replace(&mut is_listed[file], true)).map(|file| &ctx[file]);
        // A name with no folder, such as `-`, would be found in many an innocent string.
        let paths = files.filter(|file| file.len() > 1 && memchr::memchr2(b'/', b'\\', file).is_some());
        let telltales = AhoCorasick::new(Self::NESTED_BYTECODE.into_iter().chain(paths))
            .map_err(|error| Error::Refused(format!("too many source paths to search for: {error}")))?;
        Ok(Self { telltales, seen: EntityMap::default() })
    }

    fn find_obstacle(&mut self, module: &Module) -> Option<(Option<Op>, String)> {
        let ctx = &module.ctx;
        let in_op = module.walk().find_map(|op| Some((Some(op.id), self.obstacle_in_op(op)?)));
        in_op.or_else(|| {
            module.external_resources.iter().flat_map(|group| &group.entries).find_map(|entry| {
                let Some(ResourceValue::String(value)) = entry.value else { return None };
                let obstacle = self.obstacle_in_string(&ctx[value])?;
                Some((None, format!("the external resource `{}` holds {obstacle}", Escaped(&ctx[entry.key]))))
            })
        })
    }

    fn obstacle_in_op(&mut self, OpRef { ctx, body, id }: OpRef<'_>) -> Option<String> {
        let name = Escaped(&ctx[body.name(id)]);
        for attr in body.properties(id).into_iter().chain([body.attributes(id)]) {
            let Some(entries) = ctx.as_dictionary(attr) else {
                match self.obstacle_in(ctx, attr.into()) {
                    Some(obstacle) => return Some(format!("the properties of `{name}` hold {obstacle}")),
                    None => continue,
                }
            };
            for entry in entries {
                if let Some(obstacle) = self.obstacle_in(ctx, entry.value.into()) {
                    return Some(format!("`{}` of `{name}` holds {obstacle}", Escaped(&ctx[entry.name])));
                }
            }
        }
        let mut values = body.results(id).iter().chain(body.block_arguments(id));
        let obstacle = values.find_map(|value| self.obstacle_in(ctx, body.value_type(value).into()))?;
        Some(format!("a type in `{name}` holds {obstacle}"))
    }

    fn obstacle_in(&mut self, ctx: &Context, root: Entity) -> Option<String> {
        let (mut next, mut stack) = (Some(root), Vec::new());
        while let Some(entity) = next {
            if !std::mem::replace(&mut self.seen[entity], true) {
                if let Some(obstacle) = self.own_obstacle(ctx, entity) {
                    return Some(obstacle);
                }
                ctx.for_each_child(entity, |child| stack.push(child));
            }
            next = stack.pop();
        }
        None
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
        let found = &string[self.telltales.find(string)?.range()];
        Some(if Self::NESTED_BYTECODE.contains(&found) {
            "a string of nested bytecode, which has locations of its own".to_owned()
        } else {
            format!("a string with the source path \"{}\"", Escaped(found))
        })
    }
}
