//! What is known of an op name, before any op of it is read.

use std::sync::Arc;

use mlirbc_ir::{OpName, Str, Type};
use mlirbc_tables::{AttrClass, OpDef, Profile};
use mlirbc_text::FinishHook;

use crate::layout::Form;

/// An op name of the file, with what the profile says about it.
pub(super) struct OpKind {
    pub name: OpName,
    pub def: Option<Arc<OpDef>>,
    pub finish: Option<FinishHook>,
    pub dialect: u32,
    pub layout: Layout,
}

impl OpKind {
    /// Why an op of this name that has no blob cannot be one of the profile's.
    pub fn misfit_without_blob(&self, profile: &Profile) -> Option<String> {
        match &self.layout {
            Layout::Slots(slots) if !slots.is_empty() => {
                Some(format!("the op lacks the properties that it has in {}", profile.name()))
            }
            Layout::Unknown(reason) => Some(reason.clone()),
            _ => None,
        }
    }
}

pub(super) enum Layout {
    /// The writer did not know the op, so a blob is one attribute.
    Unregistered,
    /// The writer knew the op, but the profile does not, for this reason.
    Unknown(String),
    Slots(Vec<BoundSlot>),
}

pub(super) struct BoundSlot {
    pub name: Str,
    pub form: Form,
    pub class: AttrClass,
    /// The type of a number that is stored as a varint.
    pub number_type: Type,
}
