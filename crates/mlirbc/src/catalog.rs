//! A bytecode file as it lies on disk, with the meaning of each table entry.

use bytes::Bytes;
use hashbrown::HashMap;
use mlirbc_bytecode::{Decoder, Detection, Reason, detect};
use mlirbc_container::{Container, Cursor, EntryKind, Event, Op, Tables};
use mlirbc_ir::{Attr, Context, Entity, Type};
use mlirbc_text::{EntryPrinter, Grammar};

use crate::excerpt::{character_start, ellipsis, excerpt};
use crate::producer::profile_named_by;
use crate::{DEFAULT_PROFILE, LoadOptions, Result};

type Fault = mlirbc_container::Error;

/// How much of a long text is shown.
const LONGEST_TEXT: usize = 100;
/// How much of an undecoded entry is shown.
const LONGEST_HEX: usize = 24;

/// What [`inspect`](crate::inspect), [`dump`](crate::dump) and [`resources`](crate::resources) look at.
///
/// Unlike a [`Document`](crate::Document) it keeps the file's offsets and indices, builds no ops, and exists for a
/// damaged file too.
///
/// ```
/// use mlirbc::inspect::Report;
/// use mlirbc::{Bytes, Catalog, Document, LoadOptions, SaveOptions};
///
/// let options = LoadOptions::default();
/// let bytes = Bytes::from(Document::load("module {}", &options)?.save(&SaveOptions::default())?.to_vec()?);
/// let report = Report::new(&Catalog::new(&bytes, &options)?, 10);
/// assert_eq!((report.version, report.ops[0].name.as_str()), (6, "builtin.module"));
/// # Ok::<(), mlirbc::Error>(())
/// ```
pub struct Catalog<'a> {
    pub(crate) container: Container<'a>,
    pub(crate) tables: Tables<'a>,
    pub(crate) ctx: Context,
    pub(crate) profile_reason: String,
    /// What it was made from, for questions that need the IR.
    pub(crate) input: (&'a Bytes, LoadOptions),
    grammar: Grammar,
    /// The attributes, then the types.
    entries: [Vec<Result<Entity, Fault>>; 2],
    properties: Properties,
    damage: Option<Fault>,
}

/// Ops of different names may share a blob, and each reads it in its own way.
#[derive(Default)]
struct Properties {
    /// By op name and blob.
    meanings: HashMap<(u32, u32), Option<Attr>>,
    /// By blob, the name of the first op to use it.
    first_names: HashMap<u32, u32>,
}

impl<'a> Catalog<'a> {
    /// Decodes all that it can. Fails only if the header is unreadable; other faults are in [`Self::damage`].
    pub fn new(bytes: &'a Bytes, options: &LoadOptions) -> Result<Self> {
        let (container, frame_damage) = Container::salvage(bytes)?;
        let (tables, table_damage) = Tables::salvage(&container);
        let (grammar, profile_reason) = choose_grammar(bytes, &container, &tables, options)?;

        let mut decoder = Decoder::new(bytes, &tables, &grammar);
        let entries: [Vec<_>; 2] = [
            (0..tables.attributes.len()).map(|index| decoder.attribute(index).map(Entity::from)).collect(),
            (0..tables.types.len()).map(|index| decoder.type_at(index).map(Entity::from)).collect(),
        ];
        let entry_damage = entries.iter().flatten().find_map(|entry| entry.as_ref().err()).cloned();
        let (properties, op_damage) = decode_properties(&tables, &mut decoder);
        let ctx = decoder.into_context();

        let damage = frame_damage.or(table_damage).or(entry_damage).or(op_damage);
        let damage = damage.map(|fault| fault.with_producer(container.producer));
        Ok(Self {
            container,
            tables,
            ctx,
            profile_reason,
            input: (bytes, options.clone()),
            grammar,
            entries,
            properties,
            damage,
        })
    }

    /// The whole file.
    pub fn bytes(&self) -> &'a [u8] {
        self.container.bytes
    }

    /// The fault that the others, if there are more, are likely to follow from.
    pub fn damage(&self) -> Option<&Fault> {
        self.damage.as_ref()
    }

    pub(crate) fn profile_name(&self) -> &str {
        self.grammar.profile.name()
    }

    pub(crate) fn entity(&self, kind: EntryKind, index: usize) -> Option<Entity> {
        self.entries[kind as usize].get(index)?.as_ref().ok().copied()
    }

    /// An op's properties and its dictionary.
    pub(crate) fn attributes_of(&self, op: &Op<'_>) -> [Option<Attr>; 2] {
        let dictionary = op.attributes.and_then(|index| match self.entity(EntryKind::Attribute, index as usize)? {
            Entity::Attr(attr) => Some(attr),
            Entity::Type(_) => None,
        });
        [op.properties.and_then(|blob| *self.properties.meanings.get(&(op.name, blob))?), dictionary]
    }

    pub(crate) fn describer(&self) -> Describer<'_, 'a> {
        Describer { file: self, printer: EntryPrinter::new(&self.ctx, &self.grammar) }
    }
}

/// The grammar that loading would take, and why. Where loading would fail, there is still one to look at the file by.
fn choose_grammar(
    bytes: &Bytes,
    container: &Container<'_>,
    tables: &Tables<'_>,
    options: &LoadOptions,
) -> Result<(Grammar, String)> {
    if let Some(profile) = &options.profile {
        return Ok((options.dialects().grammar(profile)?, Reason::Chosen.to_string()));
    }
    let detection = detect(bytes, container, tables, options.dialects().candidates()?);
    Ok(match (detection, profile_named_by(container.producer)) {
        (Ok(Detection { grammar, doubt: Some(doubt), .. }), _) => {
            (grammar, format!("not certain: {}", doubt.reason.cause()))
        }
        (Ok(Detection { grammar, reason, gaps, .. }), _) => match gaps.len() {
            0 => (grammar, reason.to_string()),
            1 => (grammar, format!("{reason}; 1 kind of op or entry stays opaque")),
            count => (grammar, format!("{reason}; {count} kinds of op or entry stay opaque")),
        },
        (Err(_), Some(named)) => (options.dialects().grammar(named)?, Reason::Producer.to_string()),
        (Err(fault), None) => (
            options.dialects().grammar(DEFAULT_PROFILE)?,
            format!("the default, since none is certain: {}", fault.cause()),
        ),
    })
}

fn decode_properties(tables: &Tables<'_>, decoder: &mut Decoder<'_>) -> (Properties, Option<Fault>) {
    let (mut properties, mut damage) = (Properties::default(), None);
    let mut walk = tables.walk();
    loop {
        match walk.next_event() {
            Ok(Some((_, Event::Op(Op { name, properties: Some(blob), .. })))) => {
                properties.meanings.entry((name, blob)).or_insert_with(|| {
                    properties.first_names.entry(blob).or_insert(name);
                    let meaning = decoder.properties(name as usize, blob as usize);
                    meaning.map_err(|fault| damage.get_or_insert(fault.in_op(tables.names.full_name(name)))).ok()
                });
            }
            Ok(Some(_)) => {}
            Ok(None) => return (properties, damage),
            Err(fault) => return (properties, damage.or(Some(fault))),
        }
    }
}

/// Puts the parts of a file into short lines that are safe to show.
pub(crate) struct Describer<'f, 'a> {
    file: &'f Catalog<'a>,
    printer: EntryPrinter<'f>,
}

impl Describer<'_, '_> {
    pub fn entity(&mut self, entity: Entity) -> String {
        let (ctx, text) = (&self.file.ctx, self.printer.describe(entity));
        match (entity, text.split_once('<')) {
            // The type of a long constant says more than its first elements.
            (Entity::Attr(attr), Some((keyword, _))) if ctx[attr].is_elements() && text.len() > LONGEST_TEXT => {
                let ty = self.printer.describe(ctx[attr].ty().unwrap_or(Type::NONE));
                clipped(format!("{keyword}<...> : {ty}").as_bytes())
            }
            _ => clipped(text.as_bytes()),
        }
    }

    pub fn entry(&mut self, kind: EntryKind, index: usize) -> String {
        let Some(entry) = self.file.tables.entries(kind).get(index) else { return String::new() };
        match (entry.text(), &self.file.entries[kind as usize][index]) {
            (Ok(text), _) if !entry.is_native => clipped(text),
            (_, Err(fault)) => format!("<damaged: {}>", fault.cause()),
            (_, &Ok(entity)) if self.file.ctx.is_undecoded(entity) => {
                format!("{} {}", self.file.tables.names.dialect_name(entry.dialect), undecoded(entry.body))
            }
            (_, &Ok(entity)) => self.entity(entity),
        }
    }

    pub fn properties(&mut self, index: usize) -> String {
        let Catalog { tables, properties, .. } = self.file;
        let blob = tables.properties.get(index).unwrap_or_default();
        let Some(&name) = properties.first_names.get(&(index as u32)) else { return undecoded(blob) };
        let meaning =
            properties.meanings[&(name, index as u32)].filter(|&attr| !self.file.ctx.is_undecoded(attr.into()));
        let text = meaning.map_or_else(|| undecoded(blob), |attr| format!("<{}>", self.entity(attr.into())));
        format!("{} {text}", tables.names.full_name(name))
    }
}

fn undecoded(body: Cursor<'_>) -> String {
    let (shown, rest) = body.rest().split_at(body.remaining().min(LONGEST_HEX));
    format!("<undecoded: {}{}>", hex::encode_upper(shown), ellipsis(!rest.is_empty()))
}

/// `bytes`, escaped and cut to a line's length.
pub(crate) fn clipped(bytes: &[u8]) -> String {
    excerpt(bytes, 0..character_start(bytes, bytes.len().min(LONGEST_TEXT)))
}

/// [`clipped`], in quotes.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", clipped(bytes))
}
