//! Definitions of a dialect's attributes and types.

use mlirbc_ir::{Attr, AttrKind, Context, Entity, TypeKind};

use super::{AttrClass, Encoding, HookData, Syntax};

/// One attribute or type of a dialect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntityDef {
    /// The dialect and the mnemonic, such as `llvm.ptr`.
    pub name: String,
    /// The parameters, without an attribute's own type.
    pub parameters: Vec<ParameterDef>,
    /// Whether an attribute has a type of its own, written after it as `: type`.
    pub typed: bool,
    /// Whether an attribute is the layout of a memref that has it, and not its memory space.
    pub layout: bool,
    /// Whether a type can be that of dense elements. Its first parameters are then its shape and its element type.
    pub shaped: bool,
    /// How what follows the mnemonic is spelled.
    pub syntax: Syntax,
    /// The alias that printed text gives it.
    pub alias: Option<Alias>,
    /// Its native forms in bytecode. A value takes the first that can hold it, or else is stored as text.
    pub encodings: Vec<Encoding>,
    /// What it mirrors: a builtin scalar's name, `complex` or `tensor` with their parameters, or a full name.
    pub stands_for: Option<String>,
    /// Whether the producer lacks it, so that it can only be read.
    pub absent: bool,
    /// Facts for the code that converts it.
    pub data: HookData,
}

/// Where the alias of an attribute or type comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Alias {
    /// It is always this name.
    Fixed(String),
    /// The Rust hook with this name chooses.
    Hook(String),
}

/// One parameter of an attribute or type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParameterDef {
    /// The name.
    pub name: String,
    /// What it holds.
    pub kind: ParameterKind,
    /// Whether it may be left out.
    pub optional: bool,
    /// The value, spelled as the parameter is, that counts as leaving it out.
    pub default: Option<String>,
    /// Whether the producer lacks it, so that it can only be read.
    pub absent: bool,
    /// Whether the producer takes only an integer type here, so that any other can only be read.
    pub integers_only: bool,
}

impl ParameterDef {
    /// Whether the producer cannot read this value of the parameter.
    pub fn is_beyond_producer(&self, ctx: &Context, value: Option<Attr>) -> bool {
        let is_other_type = |ty| !matches!(ctx[ty], TypeKind::Integer { .. });
        (self.absent && self.is_given(value))
            || (self.integers_only && value.and_then(|value| ctx.as_type(value)).is_some_and(is_other_type))
    }

    /// Whether a value says more than leaving the parameter out. An empty list does not, but the attribute `[]` does.
    #[inline]
    pub fn is_given(&self, value: Option<Attr>) -> bool {
        value.is_some_and(|value| value != Attr::EMPTY_ARRAY || !matches!(self.kind, ParameterKind::List(_)))
    }
}

/// What a parameter holds, and the attribute that stands for it in memory.
#[derive(Clone, Debug, PartialEq)]
pub enum ParameterKind {
    /// A number, held as an `i64` integer.
    Integer {
        /// The bits it must fit.
        width: u32,
        /// Whether it is printed with a sign.
        signed: bool,
    },
    /// `true` or `false`.
    Bool,
    /// A number, held as an `f64` float.
    Float,
    /// A quoted string.
    String,
    /// A case of the enum with this name, held as its `i64` value.
    Enum(String),
    /// An affine map without `affine_map<>` around it.
    AffineMap,
    /// A type, held as a type attribute. If it is always one dialect type, that name is dropped.
    Type(Option<String>),
    /// An attribute.
    Attribute(AttrClass),
    /// Values separated by commas, held as an array.
    List(Box<ParameterKind>),
    /// Whatever the Rust hook with this name parses and prints.
    Hook(String),
}

impl Default for ParameterKind {
    fn default() -> Self {
        Self::Attribute(AttrClass::Any)
    }
}

impl ParameterKind {
    fn enumeration(&self) -> Option<&str> {
        match self {
            Self::Enum(name) => Some(name),
            Self::Attribute(class) => class.enumeration(),
            Self::List(item) => item.enumeration(),
            _ => None,
        }
    }
}

impl EntityDef {
    /// The names of the enums that its parameters use.
    pub fn enums(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().filter_map(|parameter| parameter.kind.enumeration())
    }

    /// The position of the parameter with a name.
    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }
}

/// Whether an attribute or a type may be the one with a full name. One that is kept as text may be any of its dialect's.
pub fn may_be_named(ctx: &Context, entity: Entity, full_name: &str) -> bool {
    let dialect_name = || full_name.split('.').next().unwrap_or_default();
    let (found, expected) = match entity {
        Entity::Attr(attr) => match ctx[attr] {
            AttrKind::Dialect { name, .. } => (name, full_name),
            AttrKind::Verbatim { dialect, .. } => (dialect, dialect_name()),
            _ => return false,
        },
        Entity::Type(ty) => match ctx[ty] {
            TypeKind::Dialect { name, .. } => (name, full_name),
            TypeKind::Verbatim { dialect, .. } => (dialect, dialect_name()),
            _ => return false,
        },
    };
    ctx[found] == *expected.as_bytes()
}
