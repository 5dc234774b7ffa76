//! What the tables tell an editor.

use mlirbc_ir::{Attr, Body, Context, Dictionaries, Editor, Module, Op, OpName, Schema, Type};
use mlirbc_tables::{Presence, Traits};

use super::EntryParser;
use crate::Grammar;

impl Grammar {
    /// An editor of a module in this grammar.
    pub fn editor<'m>(&self, module: &'m mut Module) -> Editor<'m> {
        Editor::new(module, EntryParser::new(self))
    }
}

impl Schema for EntryParser {
    fn parse_attribute(&mut self, ctx: &mut Context, text: &str) -> Result<Attr, String> {
        self.attribute(ctx, text.as_bytes()).map_err(|error| error.to_string())
    }

    fn parse_type(&mut self, ctx: &mut Context, text: &str) -> Result<Type, String> {
        self.ty(ctx, text.as_bytes()).map_err(|error| error.to_string())
    }

    fn is_isolated(&mut self, ctx: &mut Context, op: OpName) -> bool {
        matches!(self.bound_op(ctx, op), Ok(Some(bound)) if bound.def.traits.contains(Traits::ISOLATED))
    }

    fn is_inherent(&mut self, ctx: &mut Context, op: OpName, name: &str, value: Option<Attr>) -> Result<bool, String> {
        let Some(bound) = self.bound_op(ctx, op).map_err(|error| error.to_string())? else { return Ok(false) };
        let key = ctx.str(name);
        let Some(property) = bound.property_index(ctx, key).map(|index| &bound.def.properties[index]) else {
            return Ok(false);
        };
        match value {
            _ if property.name != name => Err(format!("its property '{name}' is called '{}'", property.name)),
            None if property.presence == Presence::Required => Err(format!("it requires the property '{name}'")),
            // An unset flag is `false`, whatever its class.
            Some(Attr::FALSE) if !property.storage.is_attribute() => Ok(true),
            Some(value) if !property.class.admits(ctx, value) => {
                Err(format!("its property '{name}' must be {}", property.class))
            }
            _ => Ok(true),
        }
    }

    fn sort_attributes(&mut self, ctx: &mut Context, op: OpName, given: Dictionaries) -> Result<Dictionaries, String> {
        self.normalize(ctx, op, given.0, given.1).map_err(|error| error.to_string())
    }

    /// A `finish` hook adds only what is missing, so it runs without the op's attributes, and its own replace them.
    fn refresh(&mut self, ctx: &mut Context, body: &mut Body, op: Op) {
        let Some(finish) = self.finish_hook(ctx, body.name(op)) else { return };
        let mut entries = ctx.as_dictionary(body.attributes(op)).unwrap_or_default().to_vec();
        body.set_attributes(op, Attr::EMPTY_DICTIONARY);
        finish(ctx, body, op, &self.grammar.profile);
        let derived = ctx.as_dictionary(body.attributes(op)).unwrap_or_default();
        entries.retain(|entry| derived.iter().all(|other| other.name != entry.name));
        entries.extend(derived);
        body.set_attributes(op, ctx.dictionary(&mut entries));
    }
}
