//! The order and forms of the properties in an op's blob, which holds no names and no tags.

use mlirbc_container::Version;
use mlirbc_tables::{OpDef, Presence, PropertyDef, RESULT_SEGMENTS, Storage, Switches};

/// One field of a blob.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    pub property: &'a PropertyDef,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Attribute,
    OptionalAttribute,
    Flag,
    Flags,
    Integer,
    OptionalInteger,
    String,
    /// A sparse array of this many sizes.
    Segments(usize),
}

/// What decides a layout, beside the op's definition.
#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    pub container: Version,
    pub dialect: Option<u64>,
    pub switches: &'a Switches,
}

/// The fields of an op's blob. It has none if these are none.
pub(crate) fn slots<'a>(def: &'a OpDef, versions: Versions<'_>) -> Vec<Slot<'a>> {
    /// The runs of a blob, in order.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Run<'a> {
        ByName(&'a str),
        AsDeclared,
        Segments,
    }

    let place = |property: &'a PropertyDef| {
        let name = Run::ByName(property.name_in_bytecode());
        let (run, form) = match property.storage {
            _ if property.since > versions.dialect => return None,
            Storage::Dictionary | Storage::Nowhere | Storage::Derived => return None,
            Storage::Attribute => {
                let form =
                    if property.presence == Presence::Required { Form::Attribute } else { Form::OptionalAttribute };
                (if property.since.is_some() { Run::AsDeclared } else { name }, form)
            }
            Storage::Flag => (Run::AsDeclared, Form::Flag),
            Storage::Flags => (Run::AsDeclared, Form::Flags),
            Storage::Integer => (Run::AsDeclared, Form::Integer),
            Storage::OptionalInteger => (Run::AsDeclared, Form::OptionalInteger),
            Storage::String => (Run::AsDeclared, Form::String),
            Storage::Segments if versions.container.has_sparse_segment_sizes() => (
                Run::Segments,
                Form::Segments(def.segment_groups(property).iter().filter(|group| !group.absent).count()),
            ),
            Storage::Segments if versions.switches.trailing_segment_attributes => (Run::Segments, Form::Attribute),
            // They sort under the names that they had when they were attributes.
            Storage::Segments if property.name == RESULT_SEGMENTS => {
                (Run::ByName("result_segment_sizes"), Form::Attribute)
            }
            Storage::Segments => (Run::ByName("operand_segment_sizes"), Form::Attribute),
        };
        Some((run, Slot { property, form }))
    };
    let mut placed: Vec<_> = def.properties.iter().filter_map(place).collect();
    placed.sort_by(|(a, _), (b, _)| a.cmp(b));
    placed.into_iter().map(|(_, slot)| slot).collect()
}

/// The most bits that a reader allows for a position in a sparse array.
pub(crate) const MAX_SPARSE_INDEX_BITS: u32 = 8;
