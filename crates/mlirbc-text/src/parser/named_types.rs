//! Types that are identified by a name, which the text defines anew at each use.

use hashbrown::HashMap;
use mlirbc_ir::{Context, Importer, Str, Type};

use super::Parser;
use crate::{Cursor, Result};

#[derive(Clone, Default)]
pub(super) struct NamedTypes {
    /// The definitions so far. That of a type being parsed is `None`.
    definitions: HashMap<Str, Option<Type>>,
    any_is_recursive: bool,
    /// How many definitions are being parsed.
    open: usize,
}

impl NamedTypes {
    /// Whether a type may be valid only here, or only elsewhere, because of the definitions around it.
    #[inline]
    pub(super) fn is_in_cycle(&self) -> bool {
        self.open > 0 && self.any_is_recursive
    }
}

/// For a parser that [works ahead](super::ahead).
impl NamedTypes {
    pub(super) fn agree_with(&self, half: &Self, importer: &mut Importer<'_>, ctx: &mut Context) -> bool {
        let is_same = |(name, ty)| self.definitions.get(&name).is_none_or(|&earlier| earlier == ty);
        (self.any_is_recursive || !half.any_is_recursive) && half.imported(importer, ctx).all(is_same)
    }

    pub(super) fn adopt(&mut self, half: &Self, importer: &mut Importer<'_>, ctx: &mut Context) {
        self.definitions.extend(half.imported(importer, ctx));
    }

    fn imported(&self, importer: &mut Importer<'_>, ctx: &mut Context) -> impl Iterator<Item = (Str, Option<Type>)> {
        self.definitions.iter().map(|(&name, ty)| (importer.str(ctx, name), ty.map(|ty| importer.ty(ctx, ty))))
    }
}

impl Parser<'_> {
    /// Parses the definition of the type called `name`, which must agree with any earlier one.
    ///
    /// A recursive type has several spellings, depending on where its cycle is entered. `outline` gives what they share.
    pub fn define_named_type(
        &mut self,
        name: Str,
        start: Cursor<'_>,
        outline: fn(&mut Context, Type) -> Type,
        parse: impl FnOnce(&mut Self) -> Result<Type>,
    ) -> Result<Type> {
        let earlier = self.named_types.definitions.insert(name, None);
        if earlier == Some(None) {
            return Err(start.error(format!("type '{}' is defined again inside itself", self.ctx[name].escape_ascii())));
        }
        self.named_types.open += 1;
        let ty = parse(self);
        self.named_types.open -= 1;
        let ty = ty?;
        self.named_types.definitions.insert(name, Some(ty));
        match earlier.flatten() {
            Some(earlier) if earlier != ty && outline(self.ctx, earlier) != outline(self.ctx, ty) => {
                Err(start.error(format!("this name already stands for the type {}", self.describe(earlier))))
            }
            _ => Ok(ty),
        }
    }

    /// Accepts a name without a definition, if it is that of a type being parsed.
    pub fn refer_to_enclosing_type(&mut self, name: Str, start: Cursor<'_>) -> Result<()> {
        if self.named_types.definitions.get(&name) != Some(&None) {
            return Err(start.error("only inside its own definition may a named type go without its body"));
        }
        self.named_types.any_is_recursive = true;
        Ok(())
    }
}
