//! One view of the attributes and types of dialects.

use mlirbc_ir::{Attr, AttrKind, Context, Entity, List, Str, TypeKind};
use mlirbc_tables::Kind;

/// How the IR holds an attribute or a type of a dialect.
pub(crate) enum Held {
    Described { kind: Kind, name: Str, parameters: List<Option<Attr>> },
    Verbatim { dialect: Str },
}

impl Held {
    #[inline]
    pub fn of(ctx: &Context, entity: Entity) -> Option<Self> {
        match entity {
            Entity::Attr(attr) => match ctx[attr] {
                AttrKind::Dialect { name, parameters, .. } => {
                    Some(Self::Described { kind: Kind::Attribute, name, parameters })
                }
                AttrKind::Verbatim { dialect, .. } => Some(Self::Verbatim { dialect }),
                _ => None,
            },
            Entity::Type(ty) => match ctx[ty] {
                TypeKind::Dialect { name, parameters } => Some(Self::Described { kind: Kind::Type, name, parameters }),
                TypeKind::Verbatim { dialect, .. } => Some(Self::Verbatim { dialect }),
                _ => None,
            },
        }
    }
}
