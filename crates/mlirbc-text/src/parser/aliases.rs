//! The aliases of a file, such as `#map` and `!row`.

use hashbrown::HashSet;
use mlirbc_ir::{Attr, Entity};

use super::Parser;
use super::spellings::Spelled;
use crate::Result;
use crate::name_set::NameSet;

/// Aliases by their spelling with its sigil. One has a slot from its first mention.
#[derive(Clone, Default)]
pub(super) struct Aliases<'a> {
    slots: NameSet<&'a [u8]>,
    values: Vec<Option<Entity>>,
    /// The slots that this parser has defined.
    defined: Vec<u32>,
    /// The names that were kept as written in an unknown dialect's attribute or type, since nothing defined them.
    pub(super) kept_as_written: HashSet<&'a [u8]>,
    /// The first spelling of each attribute or type whose hook is missing, by its text without needless white space.
    pub(super) first_spellings: hashbrown::HashMap<Vec<u8>, Vec<u8>>,
}

impl<'a> Aliases<'a> {
    pub(super) fn slot(&mut self, spelling: &'a [u8]) -> u32 {
        let (slot, _) = self.slots.insert_full(spelling);
        self.values.resize(self.slots.len(), None);
        slot as u32
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn attribute(&self, slot: u32) -> Option<Attr> {
        self.values[slot as usize].and_then(Attr::from_entity)
    }

    pub(super) fn get(&self, spelling: &[u8]) -> Option<Entity> {
        self.values[self.slots.get_index_of(spelling)?]
    }
}

/// The aliases of a parser that [works ahead](super::ahead).
pub(super) struct SecondHalfAliases<'a> {
    /// By slot.
    pub spellings: Vec<&'a [u8]>,
    pub definitions: Vec<(&'a [u8], Entity)>,
    kept_as_written: Vec<&'a [u8]>,
    first_spellings: hashbrown::HashMap<Vec<u8>, Vec<u8>>,
}

impl Aliases<'_> {
    pub(super) fn for_second_half(&self) -> Self {
        Self { slots: self.slots.clone(), values: self.values.clone(), ..Self::default() }
    }

    pub(super) fn into_second_half<'t>(self, in_text: impl Fn(&[u8]) -> &'t [u8]) -> SecondHalfAliases<'t> {
        let spellings: Vec<_> = self.slots.iter().map(|spelling| in_text(spelling)).collect();
        let definition = |&slot: &u32| Some((spellings[slot as usize], self.values[slot as usize]?));
        SecondHalfAliases {
            definitions: self.defined.iter().filter_map(definition).collect(),
            kept_as_written: self.kept_as_written.into_iter().map(in_text).collect(),
            first_spellings: self.first_spellings,
            spellings,
        }
    }

    /// Whether all that `half` took to be undefined still is, and it has chosen no spelling that this parser has not.
    pub(super) fn agree_with(&self, half: &SecondHalfAliases<'_>) -> bool {
        let defined = half.definitions.iter().map(|(spelling, _)| spelling);
        defined.chain(&half.kept_as_written).all(|spelling| self.get(spelling).is_none())
            && half.first_spellings.iter().all(|(key, text)| self.first_spellings.get(key) == Some(text))
    }
}

impl Parser<'_> {
    /// `#name = attribute | !name = type`
    pub(super) fn alias_definition(&mut self) -> Result<()> {
        let start = self.cursor;
        let sigil = self.peek();
        if self.expect_name(sigil, "an alias name")?.contains(&b'.') {
            return Err(start.error("an alias name cannot hold a '.', which is for the names of dialects"));
        }
        let spelling = self.since(start.offset());
        let slot = self.aliases.slot(spelling);
        if self.aliases.values[slot as usize].is_some() {
            return Err(start.error(format!("alias '{}' is defined twice", spelling.escape_ascii())));
        }
        self.expect("=")?;
        let entity = if sigil == b'#' { self.attribute()?.into() } else { self.ty()?.into() };
        self.define_alias(slot, entity);
        Ok(())
    }

    pub(super) fn define_alias(&mut self, slot: u32, entity: Entity) {
        let aliases = &mut self.aliases;
        aliases.values[slot as usize] = Some(entity);
        aliases.defined.push(slot);
        if !aliases.kept_as_written.is_empty() && aliases.kept_as_written.remove(aliases.slots[slot as usize]) {
            // A spelling that holds this name means something else from now on.
            (self.spellings, self.repeats) = Default::default();
        }
    }
}
