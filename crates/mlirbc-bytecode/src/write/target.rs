//! The producer that a file is written for. It does what its own file shows, and otherwise what its profile says.

use std::sync::Arc;

use mlirbc_builtin::Encodings;
use mlirbc_container::{Cursor, PushVarint, Version};
use mlirbc_tables::{Kind, OpDef, Profile};

use super::UnknownProperties;
use crate::origin::{Conventions, OpConventions};

pub(super) struct Target<'a> {
    pub profile: &'a Profile,
    pub version: Version,
    pub conventions: Option<Conventions>,
    pub unknown_properties: UnknownProperties,
}

/// Where the properties of an op go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// Into a blob, field by field, as its table says.
    Layout,
    /// Into a blob as one attribute. Only a reader that does not know the op can read that.
    Attribute,
    /// Among its other attributes, which every reader takes.
    Dictionary,
}

/// How the ops of one name are written.
pub(super) struct OpTarget<'a> {
    pub def: Option<Arc<OpDef>>,
    pub placement: Placement,
    pub is_registered: bool,
    /// How the original file had them, if that was not in the table's layout.
    pub original: Option<&'a OpConventions>,
}

impl Target<'_> {
    pub fn builtin(&self) -> Encodings {
        self.conventions.as_ref().map_or(self.profile.switches().builtin, |conventions| conventions.builtin)
    }

    /// The body of a dialect's version section. It is empty if there is none.
    pub fn dialect_version(&self, dialect: &[u8]) -> Vec<u8> {
        if let Some(stated) = self.conventions.as_ref().and_then(|conventions| conventions.dialect_version(dialect)) {
            return stated.to_vec();
        }
        let mut body = Vec::new();
        if let Some(number) = self.profile.dialect(dialect).and_then(|def| def.version) {
            body.push_varint(number);
        }
        body
    }

    pub fn dialect_version_number(&self, dialect: &[u8]) -> Option<u64> {
        Cursor::new(&self.dialect_version(dialect)).varint().ok()
    }

    pub fn may_be_native(&self, kind: Kind, name: &[u8]) -> bool {
        self.conventions.as_ref().is_none_or(|conventions| conventions.may_be_native(kind, name))
    }

    pub fn spelling<'t>(&'t self, text: &'t [u8]) -> &'t [u8] {
        self.conventions.as_ref().map_or(text, |conventions| conventions.spelling(text))
    }

    /// How to write the ops that have this name in the IR.
    pub fn op(&self, name: &[u8]) -> OpTarget<'_> {
        let def = self.profile.op(name);
        let stored_name = def.as_ref().and_then(|def| def.stored_name.as_deref()).map_or(name, str::as_bytes);
        let conventions = self.conventions.as_ref();
        let original = conventions.and_then(|conventions| conventions.op(stored_name));
        let is_shown = conventions.is_some_and(Conventions::shows_properties);
        let is_certain = conventions.is_none_or(|conventions| conventions.is_certain);
        let (placement, is_registered) = match original.filter(|_| is_shown) {
            Some(&OpConventions { is_registered, has_blob: false, .. }) => (Placement::Dictionary, is_registered),
            Some(OpConventions { is_registered: false, .. }) => (Placement::Attribute, false),
            Some(_) if def.is_some() => (Placement::Layout, true),
            Some(_) => (Placement::Dictionary, true),
            None if def.is_some() && is_certain => (Placement::Layout, true),
            None if def.is_none() && self.unknown_properties == UnknownProperties::AsAttribute => {
                (Placement::Attribute, false)
            }
            None => (Placement::Dictionary, false),
        };
        let placement = if self.version.has_properties() { placement } else { Placement::Dictionary };
        let had_layout = |original: &&OpConventions| original.is_registered && original.has_blob;
        let original = original.filter(|original| !had_layout(original) && placement != Placement::Layout);
        OpTarget { def, placement, is_registered, original }
    }
}
