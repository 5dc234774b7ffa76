//! Definitions of ops.

use std::fmt;

use mlirbc_ir::{Attr, AttrKind, Context};

use super::{Constraint, Equation, HookData, Local, Syntax, TypesOf, may_be_named};

/// The property that says how many operands each operand group has.
pub const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
/// The property that says how many results each result group has.
pub const RESULT_SEGMENTS: &str = "resultSegmentSizes";

/// One op.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpDef {
    /// The full name, such as `arith.addi`.
    pub name: String,
    /// The operand groups.
    pub operands: Vec<ValueDef>,
    /// The result groups.
    pub results: Vec<ValueDef>,
    /// The regions. Only the last may be variadic.
    pub regions: Vec<PartDef>,
    /// The successors. Only the last may be variadic.
    pub successors: Vec<PartDef>,
    /// Inherent attributes and other properties in declaration order, then the segment sizes.
    pub properties: Vec<PropertyDef>,
    /// Structural traits.
    pub traits: Traits,
    /// The ops that may hold it, if not all may.
    pub parents: Vec<String>,
    /// The op that ends its single-block regions, and that custom syntax may leave out.
    pub implicit_terminator: Option<String>,
    /// The dialect whose ops go without a prefix directly inside this op.
    pub default_dialect: Option<String>,
    /// Its custom syntax.
    pub syntax: Syntax,
    /// Sets of slots that all have one type.
    pub same_types: Vec<Vec<Slot>>,
    /// Types that follow from other types.
    pub derived_types: Vec<DerivedType>,
    /// The variables that its format and its equations may name beside its parts.
    pub locals: Vec<Local>,
    /// What its format computes instead of spelling it.
    pub equations: Vec<Equation>,
    /// Whether the producer lacks it, so that it can only be read.
    pub absent: bool,
    /// The name that bytecode gives it, if the producer knows it by another.
    pub stored_name: Option<String>,
    /// Names of Rust hooks.
    pub hooks: OpHooks,
    /// Facts for those hooks, and for that of its syntax.
    pub data: HookData,
}

/// How many values, regions or successors a group has.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Arity {
    /// Exactly one.
    #[default]
    One,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
    /// Any number of lists, whose lengths are in the `array<i32>` property with this name.
    Nested(String),
}

/// A group of operands or results.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueDef {
    /// The name that formats and hooks use.
    pub name: String,
    /// How many values it has.
    pub arity: Arity,
    /// The only type that it can have, which a format may then leave out.
    pub fixed_type: Option<String>,
    /// The full name of the dialect type that it always is. Formats then drop that prefix.
    pub dialect_type: Option<String>,
    /// What its types must be.
    pub constraint: Option<Constraint>,
    /// For a result, its name in printed text, such as `alloc` for `%alloc`.
    pub printed_name: Option<String>,
    /// Whether the producer lacks this group, which must then be empty.
    pub absent: bool,
}

/// A region or a successor, or a variadic group of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartDef {
    /// The name that formats use.
    pub name: String,
    /// Whether there may be any number.
    pub variadic: bool,
}

/// An inherent attribute, or a property that is not an attribute.
///
/// In memory every property is the attribute that generic form shows for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropertyDef {
    /// The name.
    pub name: String,
    /// How bytecode stores it.
    pub storage: Storage,
    /// Whether it may be absent.
    pub presence: Presence,
    /// What kind of attribute it is.
    pub class: AttrClass,
    /// The type that its attribute always has, which a format then leaves out. It is `none` for
    /// classes that take no `: type`, such as strings and arrays.
    pub value_type: Option<String>,
    /// The version of the dialect that added it. It is then stored last, and only from that version on.
    pub since: Option<u64>,
    /// The name that bytecode gives it, if the producer knows it by another.
    pub stored_name: Option<String>,
    /// The class and the value type that it has in bytecode, if the producer keeps it as another kind of attribute.
    pub kept_as: Option<(AttrClass, Option<String>)>,
    /// Whether the producer stores it only if it is not at its default.
    pub omits_default: bool,
}

/// How bytecode stores a property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// As an attribute in the op's properties.
    #[default]
    Attribute,
    /// In the attribute dictionary, by a dialect that does not use properties.
    Dictionary,
    /// As one byte. Generic form shows `unit` or `true` when it is set, by class, and else `false`.
    Flag,
    /// As a count and a byte for each flag. Generic form shows `[true, false]`.
    Flags,
    /// As a varint. Generic form shows an integer of the value type.
    Integer,
    /// As a presence byte and a varint. Generic form shows `[]` or `[n]`.
    OptionalInteger,
    /// As an index into the string table.
    String,
    /// As a sparse array, from version 6 on. Generic form shows `array<i32>`.
    Segments,
    /// Not at all, since the producer lacks it. It must be absent or have its default. An attribute of that name in
    /// the op's dictionary is an ordinary one.
    Nowhere,
    /// Not at all, since it follows from the rest of the op. The op's `finish` hook puts it back.
    Derived,
}

/// Whether a property may be absent, and what that means.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Presence {
    /// It must be given.
    #[default]
    Required,
    /// It may be absent.
    Optional,
    /// If it is not given, this attribute is stored. Custom syntax leaves that value out.
    Filled(String),
    /// It may be absent, which means this attribute. Custom syntax leaves that value out.
    Implied(String),
}

/// The kinds of attribute that a property or a parameter may be.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum AttrClass {
    /// Any attribute.
    #[default]
    Any,
    /// `unit`
    Unit,
    /// `true` or `false`
    Bool,
    /// An integer.
    Integer,
    /// A float.
    Float,
    /// A string.
    String,
    /// A string that formats spell as `@name`.
    SymbolName,
    /// A symbol reference.
    SymbolRef,
    /// A type.
    Type,
    /// `[...]`
    Array,
    /// `{...}`
    Dictionary,
    /// `array<T: ...>` with this element type, which formats spell as `[1, 2]`.
    DenseArray(String),
    /// Dense, sparse or resource elements.
    Elements,
    /// An affine map.
    AffineMap,
    /// An integer set.
    IntegerSet,
    /// A location.
    Location,
    /// A fused location.
    FusedLocation,
    /// An integer that formats spell as a case of the enum with this name.
    Enum(String),
    /// The dialect attribute with this full name. Formats drop that prefix.
    Dialect(String),
}

/// An operand group, a result group or a property, by its position in the [`OpDef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// An operand group.
    Operand(usize),
    /// A result group.
    Result(usize),
    /// A property whose attribute has a type.
    Property(usize),
}

/// The types of `target` are what a hook makes of the (first) type of `source`.
#[derive(Clone, Debug, PartialEq)]
pub struct DerivedType {
    /// The group that gets its types this way.
    pub target: Slot,
    /// Where the hook's input comes from.
    pub source: Slot,
    /// The name of the type transform.
    pub hook: String,
}

/// Names of the hooks that an op has beside its syntax.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpHooks {
    /// Computes the result types that a format leaves out and no rule gives.
    pub infer: Option<String>,
    /// Changes the op after it is read, in whatever form, as the producer's verifier does.
    pub finish: Option<String>,
    /// Adds what this producer may leave out and others require, before the op moves to another profile.
    pub complete: Option<String>,
    /// Names results and block arguments in printed text.
    pub names: Option<String>,
    /// Verify the traits that are not structural, in this order.
    pub checks: Vec<String>,
    /// Verifies the op, before the ops inside it.
    pub verify: Option<String>,
    /// Verifies the op, after the ops inside it.
    pub verify_regions: Option<String>,
}

bitflags::bitflags! {
    /// Structural traits of an op.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// It must end its block.
        const TERMINATOR = 1;
        /// Its blocks need no terminator.
        const NO_TERMINATOR = 1 << 1;
        /// Its regions have at most one block.
        const SINGLE_BLOCK = 1 << 2;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 3;
        /// Uses in its regions need not follow their definitions.
        const GRAPH_REGIONS = 1 << 4;
        /// It defines the symbol in its `sym_name`.
        const SYMBOL = 1 << 5;
        /// The symbols directly inside it have different names.
        const SYMBOL_TABLE = 1 << 6;
        /// The entry blocks of its regions have no arguments.
        const NO_REGION_ARGUMENTS = 1 << 7;
        /// Slots that have the same type may differ where a shape is dynamic.
        const COMPATIBLE_SHAPES = 1 << 8;
    }
}

impl OpDef {
    /// The names of the enums that its properties use.
    pub fn enums(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().filter_map(|property| property.class.enumeration())
    }

    /// The property with a name.
    pub fn property(&self, name: &str) -> Option<&PropertyDef> {
        self.properties.iter().find(|property| property.name == name)
    }

    /// Whether the op has [`OPERAND_SEGMENTS`] or [`RESULT_SEGMENTS`], which come last.
    #[inline]
    pub fn has_segments(&self, name: &str) -> bool {
        // An op without segments may still be given an attribute of that name.
        let is_ordinary = |it: &PropertyDef| it.storage == Storage::Dictionary && it.presence == Presence::Optional;
        self.properties.iter().rev().take(2).any(|property| property.name == name && !is_ordinary(property))
    }

    /// The groups whose sizes a property of segment sizes holds.
    pub fn segment_groups(&self, segments: &PropertyDef) -> &[ValueDef] {
        if segments.name == RESULT_SEGMENTS { &self.results } else { &self.operands }
    }

    /// The name of an operand group, a result group or a property.
    pub fn slot_name(&self, slot: Slot) -> &str {
        match slot {
            Slot::Operand(index) => &self.operands[index].name,
            Slot::Result(index) => &self.results[index].name,
            Slot::Property(index) => &self.properties[index].name,
        }
    }

    /// The operand or result group that a directive names, unless it names them all.
    #[inline]
    pub fn group(&self, of: TypesOf) -> Option<&ValueDef> {
        match of {
            TypesOf::Operand(index) => self.operands.get(index),
            TypesOf::Result(index) => self.results.get(index),
            TypesOf::Operands | TypesOf::Results => None,
        }
    }
}

impl Storage {
    /// Whether MLIR counts the property among the op's attributes.
    #[inline]
    pub fn is_attribute(self) -> bool {
        !matches!(self, Self::Flag | Self::Flags | Self::Integer | Self::OptionalInteger | Self::String)
    }
}

impl fmt::Display for AttrClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Any => "an attribute",
            Self::Unit => "a unit attribute",
            Self::Bool => "'true' or 'false'",
            Self::Integer | Self::Enum(_) => "an integer",
            Self::Float => "a float",
            Self::String | Self::SymbolName => "a string",
            Self::SymbolRef => "a symbol reference",
            Self::Type => "a type",
            Self::Array => "an array",
            Self::Dictionary => "a dictionary",
            Self::DenseArray(element) => return write!(f, "a dense array of {element}"),
            Self::Elements => "dense, sparse or resource elements",
            Self::AffineMap => "an affine map",
            Self::IntegerSet => "an integer set",
            Self::Location => "a location",
            Self::FusedLocation => "a fused location",
            Self::Dialect(name) => return write!(f, "a #{name} attribute"),
        })
    }
}

impl PropertyDef {
    /// Its name in bytecode.
    pub fn name_in_bytecode(&self) -> &str {
        self.stored_name.as_ref().unwrap_or(&self.name)
    }

    /// Its class in bytecode.
    pub fn class_in_bytecode(&self) -> &AttrClass {
        self.kept_as.as_ref().map_or(&self.class, |(class, _)| class)
    }
}

impl AttrClass {
    pub(super) fn enumeration(&self) -> Option<&str> {
        if let Self::Enum(name) = self { Some(name) } else { None }
    }

    /// Whether an attribute may be of this class.
    pub fn admits(&self, ctx: &Context, attr: Attr) -> bool {
        match (self, ctx[attr]) {
            (Self::Any, _) | (_, AttrKind::Undecoded { .. }) => true,
            (Self::Unit, AttrKind::Unit)
            | (Self::Integer | Self::Enum(_), AttrKind::Integer { .. } | AttrKind::WideInteger { .. })
            | (Self::Float, AttrKind::Float { .. })
            | (Self::String | Self::SymbolName, AttrKind::String(_) | AttrKind::TypedString { .. })
            | (Self::SymbolRef, AttrKind::SymbolRef { .. })
            | (Self::Type, AttrKind::Type(_))
            | (Self::Array, AttrKind::Array(_))
            | (Self::Dictionary, AttrKind::Dictionary(_))
            | (Self::AffineMap, AttrKind::AffineMap(_))
            | (Self::IntegerSet, AttrKind::IntegerSet(_)) => true,
            (Self::Bool, _) => attr == Attr::TRUE || attr == Attr::FALSE,
            (Self::DenseArray(name), AttrKind::DenseArray { element, .. }) => {
                name.trim_start_matches(char::is_alphabetic).parse().ok() == ctx[element].bit_width()
            }
            (Self::Elements, kind) => kind.is_elements(),
            (Self::Location, kind) => kind.is_location(),
            (Self::FusedLocation, kind) => matches!(kind, AttrKind::FusedLocation { .. }),
            (Self::Dialect(name), _) => may_be_named(ctx, attr.into(), name),
            _ => false,
        }
    }
}

impl Presence {
    /// The value that custom syntax leaves out.
    pub fn default_value(&self) -> Option<&str> {
        match self {
            Self::Filled(value) | Self::Implied(value) => Some(value),
            Self::Required | Self::Optional => None,
        }
    }
}
