//! The dictionary that ends an op's custom syntax, with what the syntax has not shown.

use mlirbc_ir::{Attr, NamedAttr, OpRef};
use mlirbc_tables::{OpView, Storage};
use smallvec::SmallVec;

use super::{OpStyle, Printer};

/// A short list of dictionary entries.
pub type Entries = SmallVec<NamedAttr, 8>;

impl Printer<'_> {
    /// An op's attributes, inherent or not, in the order of their names. `keep` gets each with the
    /// position of its property. Properties that are not attributes are left out.
    #[inline]
    pub(super) fn merged_attributes(
        &mut self,
        op: OpRef<'_>,
        style: &OpStyle,
        mut keep: impl FnMut(&mut Self, NamedAttr, Option<usize>) -> bool,
    ) -> Entries {
        let mut entries = Entries::new();
        for (position, &entry) in op.properties().iter().chain(op.attributes()).enumerate() {
            let is_inherent = |&index: &usize| {
                let storage = &style.def.properties[index].storage;
                position < op.properties().len() || (storage.is_attribute() && *storage != Storage::Nowhere)
            };
            let index = style.property_index(entry.name).filter(is_inherent);
            if index.is_none_or(|index| style.def.properties[index].storage.is_attribute()) && keep(self, entry, index)
            {
                entries.push(entry);
            }
        }
        if entries.len() > 1 && !op.attributes().is_empty() {
            entries.sort_by(|a, b| op.ctx[a.name].cmp(&op.ctx[b.name]));
        }
        entries
    }

    /// An op's attributes, inherent or not, except those with the `elided` names.
    #[inline]
    pub fn attributes_except(&mut self, op: OpView<'_>, elided: &[&str]) -> Entries {
        let Some(style) = self.style(op.body.name(op.id)) else { return Entries::new() };
        self.merged_attributes(*op, &style, |p, entry, _| {
            !elided.iter().any(|name| p.ctx[entry.name] == *name.as_bytes())
        })
    }

    /// ` {...}` with an op's attributes, except those with the `elided` names. Nothing if none is left.
    pub fn attr_dict(&mut self, op: OpView<'_>, elided: &[&str]) {
        let entries = self.attributes_except(op, elided);
        self.optional_dictionary(" ", &entries);
    }

    /// As [`Self::attr_dict`], after the keyword `attributes`.
    pub fn attr_dict_with_keyword(&mut self, op: OpView<'_>, elided: &[&str]) {
        let entries = self.attributes_except(op, elided);
        self.optional_dictionary(" attributes ", &entries);
    }

    /// `prefix{...}`, or nothing if there are no entries.
    #[inline]
    pub fn optional_dictionary(&mut self, prefix: &str, entries: &[NamedAttr]) {
        if !entries.is_empty() {
            self.text(prefix);
            self.dictionary(entries);
        }
    }

    /// Whether a format leaves a property to one of its dictionaries.
    #[inline]
    fn is_left_over(&mut self, style: &OpStyle, entry: NamedAttr, index: usize) -> bool {
        !style.properties[index].in_format && !self.is_default_at(style, index, entry.value)
    }

    /// `attr-dict`
    #[inline]
    pub(crate) fn format_attr_dict(&mut self, op: OpView<'_>, style: &OpStyle, keyword: bool) {
        let entries = self.merged_attributes(*op, style, |p, entry, index| {
            index.is_none_or(|index| !style.has_prop_dict && p.is_left_over(style, entry, index))
        });
        self.optional_dictionary(if keyword { " attributes " } else { " " }, &entries);
    }

    /// `prop-dict`
    pub(crate) fn format_prop_dict(&mut self, op: OpView<'_>, style: &OpStyle) {
        let mut entries = Entries::from(op.properties());
        entries.retain(|entry| {
            style.property_index(entry.name).is_none_or(|index| self.is_left_over(style, *entry, index))
        });
        if self.grammar.profile.switches_of(op.def).keyed_prop_dict {
            return self.keyed_properties(op, style, entries);
        }
        self.text(" ");
        if !entries.is_empty() {
            self.between("<", ">", |p| p.dictionary(&entries));
        }
    }

    /// ` <name = value, flag>` in the order of the definition, or nothing if there are no entries.
    fn keyed_properties(&mut self, op: OpView<'_>, style: &OpStyle, mut entries: Entries) {
        if entries.is_empty() {
            return;
        }
        entries.sort_by_key(|entry| style.property_index(entry.name));
        self.text(" <");
        self.comma_separated(entries, |p, entry| {
            p.text(&op.ctx[entry.name]);
            if entry.value != Attr::UNIT {
                p.text(" = ");
                if p.property(op, &op.ctx.lossy(entry.name)).is_none() {
                    p.attribute(entry.value);
                }
            }
        });
        self.text(">");
    }
}
