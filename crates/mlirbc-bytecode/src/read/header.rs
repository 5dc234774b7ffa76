//! What an op's name, property blob and dictionary come to together.

use hashbrown::HashMap;
use mlirbc_container::{self as wire, Error, Result, SectionId};
use mlirbc_ir::{Attr, AttrKind, Context, Dictionaries, OpName};
use mlirbc_tables::{AttrClass, OpDef, Presence, Profile, Storage};
use mlirbc_text::FinishHook;

use super::Decoder;
use crate::stored::{Adapter, case_of, is_adapted};

/// The indices that an op has in the file, and where it is.
#[derive(Clone, Copy)]
pub(crate) struct StoredHeader {
    pub name: u32,
    properties: Option<u32>,
    attributes: Option<u32>,
    offset: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub name: OpName,
    pub properties: Option<Attr>,
    pub attributes: Attr,
    pub finish: Option<FinishHook>,
}

/// The headers that were read so far. Most blobs and dictionaries belong to one, which is then found without hashing.
#[derive(Default)]
pub(super) struct Headers {
    all: Vec<(u128, Header)>,
    /// By the index of a blob, and of a dictionary, one more than the position of the first header that has it.
    first: [Vec<u32>; 2],
    others: HashMap<u128, u32>,
}

impl Headers {
    #[inline]
    pub fn get(&mut self, decoder: &mut Decoder<'_>, stored: &StoredHeader) -> Result<Header> {
        if !decoder.grammar.execution.uses_caches() {
            return decoder.header(stored);
        }
        let key = stored.key();
        let part = stored.properties.map(|blob| (0, blob)).or(stored.attributes.map(|dictionary| (1, dictionary)));
        let first = part.map(|(table, index)| {
            let (table, index) = (&mut self.first[table], index as usize);
            table.resize(table.len().max(index + 1), 0);
            &mut table[index]
        });
        let slot = match first {
            Some(first) if *first == 0 || self.all[*first as usize - 1].0 == key => first,
            _ => self.others.entry(key).or_default(),
        };
        if *slot == 0 {
            self.all.push((key, decoder.header(stored)?));
            *slot = self.all.len() as u32;
        }
        Ok(self.all[*slot as usize - 1].1)
    }
}

impl StoredHeader {
    #[inline]
    pub fn of(op: &wire::Op<'_>, offset: usize) -> Self {
        Self { name: op.name, properties: op.properties, attributes: op.attributes, offset }
    }

    /// The three indices as one number, which is quick to hash.
    #[inline]
    pub fn key(&self) -> u128 {
        let part = |index: Option<u32>| index.map_or(0, |index| u128::from(index) + 1);
        part(self.properties) << 80 | part(self.attributes) << 32 | u128::from(self.name)
    }

    pub fn has_blob(&self) -> bool {
        self.properties.is_some()
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(Some(SectionId::IR), self.offset, message.into())
    }
}

impl Decoder<'_> {
    fn header(&mut self, stored: &StoredHeader) -> Result<Header> {
        let (name, (properties, attributes)) = self.dictionaries_in_ir(stored)?;
        if let Some(AttrKind::Undecoded { .. }) = properties.map(|properties| self.ctx[properties]) {
            return Ok(Header { name, properties, attributes, finish: None });
        }
        let normalized = self.parser.normalize(&mut self.ctx, name, properties, attributes);
        let (properties, attributes) =
            normalized.map_err(|error| stored.error(format!("the op's table is faulty: {error}")))?;
        Ok(Header { name, properties, attributes, finish: self.op_kind(stored.name as usize)?.finish })
    }

    /// An op's name and dictionaries in the IR's vocabulary, without the defaults that the file does not hold.
    pub(crate) fn dictionaries_in_ir(&mut self, stored: &StoredHeader) -> Result<(OpName, Dictionaries)> {
        let (kind, profile) = (self.op_kind(stored.name as usize)?, self.profile());
        let attributes =
            stored.attributes.map_or(Ok(Attr::EMPTY_DICTIONARY), |index| self.attribute(index as usize))?;
        if self.ctx.as_dictionary(attributes).is_none() {
            return Err(stored.error("an op's attributes are not a dictionary"));
        }
        let properties =
            stored.properties.map(|blob| self.properties(stored.name as usize, blob as usize)).transpose()?;
        let mut held = (properties, attributes);
        let mut misfit = if properties.is_none() { kind.misfit_without_blob(profile) } else { None };
        match &kind.def {
            Some(def) => {
                if def.properties.iter().any(|property| is_adapted(def, property)) {
                    held = Adapter { def, profile, parser: &mut self.parser }.restore(&mut self.ctx, held);
                }
                misfit =
                    misfit.or_else(|| misfit_of(&self.ctx, profile, def, held, !self.tables.version.has_properties()));
            }
            None if !self.tables.version.has_properties() && self.is_missing_from_its_dialect(kind.name) => {
                misfit = Some(format!("{} does not have this op", profile.name()));
            }
            None => {}
        }
        if let Some(reason) = misfit {
            self.note_misfit(stored.name as usize, stored.error(reason));
        }
        Ok((kind.name, held))
    }

    fn is_missing_from_its_dialect(&self, name: OpName) -> bool {
        self.profile().dialect(&self.ctx[self.ctx.op_dialect(name)]).is_none_or(|dialect| !dialect.open_ops)
    }
}

/// What shows that an op is not this profile's, though it could be read. A blob's layout has checked all but the
/// enums, unless the op is stored `by_name`.
fn misfit_of(ctx: &Context, profile: &Profile, def: &OpDef, held: Dictionaries, by_name: bool) -> Option<String> {
    let mut checked = def.properties.iter().filter(|property| by_name || matches!(property.class, AttrClass::Enum(_)));
    checked.find_map(|property| {
        let name = &property.name;
        let value = held.0.into_iter().chain([held.1]).find_map(|dictionary| ctx.lookup(dictionary, name));
        let fault = match (value, &property.class) {
            (None, _)
                if by_name && property.presence == Presence::Required && property.storage == Storage::Attribute =>
            {
                "is missing"
            }
            (Some(value), class) if !class.admits(ctx, value) => "is an attribute of the wrong kind",
            (Some(value), class @ AttrClass::Enum(_)) if case_of(profile, ctx, class, value).is_none() => {
                "is no case of its enum"
            }
            _ => return None,
        };
        Some(format!("for {}, '{name}' {fault}", profile.name()))
    })
}
