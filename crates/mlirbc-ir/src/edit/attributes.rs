//! Changing the attributes, types and location of an op.

use smallvec::SmallVec;

use super::{EditErrorKind, EditResult, Editor, symbols};
use crate::{Attr, Context, Dictionaries, Entity, NamedAttr, Op, OpName, Rewriter, Type, Value};

impl Editor<'_> {
    /// Sets an attribute. It becomes a property if the op has one of that name. A new `sym_name`
    /// [renames](Self::rename_symbol) the op.
    pub fn set_attribute(&mut self, op: Op, name: &str, value: Attr) -> EditResult {
        match symbols::as_name(&self.module.ctx, value).filter(|_| name == symbols::NAME) {
            Some(new_name) => self.set_symbol_name(op, new_name),
            None => self.change_attribute(op, name, Some(value)),
        }
    }

    /// Removes an attribute or a property, and gives what it was. A property with a default goes back to that.
    pub fn remove_attribute(&mut self, op: Op, name: &str) -> EditResult<Option<Attr>> {
        self.require_op(op)?;
        let old = self.op(op).get(name);
        self.change_attribute(op, name, None).map(|()| old)
    }

    fn change_attribute(&mut self, op: Op, name: &str, value: Option<Attr>) -> EditResult {
        self.require_op(op)?;
        if name == symbols::NAME {
            self.require_unreferenced("change", op)?;
        }
        self.store_attribute(op, name, value)
    }

    pub(super) fn store_attribute(&mut self, op: Op, name: &str, value: Option<Attr>) -> EditResult {
        let op_name = self.module.body.name(op);
        let given = self.module.body.dictionaries(op);
        let changed = self.with_attribute(op_name, given, name, value);
        let changed = changed.map_err(|(kind, cause)| self.cannot(kind, "change", op, cause))?;
        self.store(op, op_name, changed)?;
        if changed.0 != given.0 {
            self.schema.refresh(&mut self.module.ctx, &mut self.module.body, op);
        }
        Ok(())
    }

    /// The dictionaries of an op, with one attribute set or removed.
    pub(super) fn with_attribute(
        &mut self,
        op: OpName,
        (properties, attributes): Dictionaries,
        name: &str,
        value: Option<Attr>,
    ) -> Result<Dictionaries, (EditErrorKind, String)> {
        let ctx = &mut self.module.ctx;
        if properties.is_some_and(|properties| ctx.as_dictionary(properties).is_none()) {
            // Only a name with a dialect's prefix is certain to be none of them.
            if !name.contains('.') {
                let cause = format!("'{}' may be one of its properties, which are opaque", name.escape_debug());
                return Err((EditErrorKind::Opaque, cause));
            }
            return Ok((properties, with_entry(ctx, attributes, name, value)));
        }
        let is_inherent = self.schema.is_inherent(ctx, op, name, value);
        let is_inherent = is_inherent.map_err(|cause| (EditErrorKind::Attribute, cause))?;
        if !is_inherent && properties.is_none_or(|properties| ctx.lookup(properties, name).is_none()) {
            return Ok((properties, with_entry(ctx, attributes, name, value)));
        }
        let properties = with_entry(ctx, properties.unwrap_or(Attr::EMPTY_DICTIONARY), name, value);
        Ok((Some(properties).filter(|&it| it != Attr::EMPTY_DICTIONARY), with_entry(ctx, attributes, name, None)))
    }

    /// Turns an op into one with another name and other attributes, each of which goes where it belongs. Its operands,
    /// results and regions stay, and so does the order of every use list.
    pub fn convert_op(&mut self, op: Op, name: OpName, dictionaries: Dictionaries) -> EditResult {
        self.require_op(op)?;
        self.store(op, name, dictionaries)
    }

    fn store(&mut self, op: Op, name: OpName, given: Dictionaries) -> EditResult {
        let sorted = self.schema.sort_attributes(&mut self.module.ctx, name, given);
        let sorted = sorted.map_err(|cause| self.cannot(EditErrorKind::Attribute, "change", op, cause))?;
        self.module.body.set_name(op, name);
        self.module.body.set_dictionaries(op, sorted);
        self.index_symbols_of(op);
        Ok(())
    }

    /// Changes the location of an op.
    pub fn set_location(&mut self, op: Op, location: Attr) -> EditResult {
        self.require_op(op)?;
        if !self.module.ctx[location].is_location() {
            return Err(self.cannot(EditErrorKind::Attribute, "change", op, "the attribute is no location"));
        }
        self.module.body.set_location(op, location);
        Ok(())
    }

    /// Changes the type of a value.
    pub fn set_type(&mut self, value: Value, ty: Type) -> EditResult {
        self.require_value(value)?;
        self.module.body.set_value_type(value, ty);
        self.symbols = None;
        Ok(())
    }

    /// Rewrites all the attributes, types and locations of the module. A failure comes with the op that it arose at,
    /// and leaves the ops before that one rewritten.
    pub fn rewrite<E>(&mut self, change: impl FnMut(&mut Context, Entity) -> Result<Entity, E>) -> Result<(), (Op, E)> {
        self.symbols = None;
        let mut rewriter = Rewriter::new(change);
        self.ops().into_iter().try_for_each(|op| rewriter.op(self.module, op).map_err(|error| (op, error)))
    }
}

fn with_entry(ctx: &mut Context, dictionary: Attr, name: &str, value: Option<Attr>) -> Attr {
    let name = ctx.str(name);
    let others = ctx.as_dictionary(dictionary).unwrap_or_default().iter().filter(|entry| entry.name != name);
    let mut entries: SmallVec<_, 8> = others.copied().chain(value.map(|value| NamedAttr { name, value })).collect();
    ctx.dictionary(&mut entries)
}
